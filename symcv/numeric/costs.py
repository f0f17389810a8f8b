"""What a formula would cost, judged beforehand, since a call into Arb or sympy cannot be interrupted."""

from collections.abc import Iterable
from functools import cache, lru_cache

from flint import arb

from symcv.core.errors import InputError
from symcv.core.functions import FUNCTIONS
from symcv.core.tree import Node, fresh_variable, subterms
from symcv.numeric.balls import compile_ball, precision

# Rough seconds for one call at 2^16 bits. They grow about as the square of the precision.
_SECONDS = dict.fromkeys([*FUNCTIONS, "pow"], 0.01) | dict.fromkeys(["sqrt", "abs", "min", "max", "floor"], 0.0)
_SECONDS |= {"erf": 0.05, "erfc": 0.05, "gamma": 0.3, "loggamma": 0.3, "factorial": 0.3, "binomial": 0.9}
_SECONDS |= {"digamma": 4.0, "polygamma": 4.0}
_FOR_A_RETRY, _FOR_A_REQUEST = 2, 20
_HUGE = 20_000  # bits before or after the point


@lru_cache(maxsize=256)
def _weight(node: Node) -> float:
    return sum(_SECONDS.get(x.op, 0) for x in subterms(node) if x.op != "pow" or x.args[1].rational not in (2, -1))


def is_worth_a_retry(node: Node, bits: int) -> bool:
    """Whether to go to this precision in the hope that cancellation ends."""
    return bits <= 1024 or _weight(node) * (bits / 2**16) ** 2 <= _FOR_A_RETRY


def require_affordable(node: Node, bits: int, times: int = 1) -> None:
    if bits > 1024 and (weight := times * _weight(node)) * (bits / 2**16) ** 2 > _FOR_A_REQUEST:
        most = int(18_000 * (_FOR_A_REQUEST / weight) ** 0.5)  # a little under the digits in 2^16 bits, scaled
        rough = round(most, 2 - len(str(most)))
        raise InputError(f"so many digits of this formula are past the limit; ask for up to about {rough:,}")


def without_huge_constants(tree: Node, names: Iterable[str] = ()) -> tuple[Node, dict[str, Node]]:
    """The formula with a new variable for each constant that sympy would try to write out, and what each stands for.

    The new variables differ from `names` too.
    """
    holding: set[Node] = set()
    for term in subterms(tree):
        if not holding.isdisjoint(term.args) or (term.op in _SECONDS and not term.variables and _is_huge(term)):
            holding.add(term)
    taken, hidden = {term.value for term in subterms(tree)}.union(names), dict[str, Node]()

    @cache
    def hide(term: Node) -> Node:
        if term not in holding:
            return term
        if term.variables:
            return Node(term.op, tuple(map(hide, term.args)))
        name = fresh_variable("huge", taken | hidden.keys())
        hidden[name.value] = term
        return name

    return hide(tree), hidden


def _is_huge(constant: Node) -> bool:
    with precision(128):
        x = compile_ball(constant, ())()
        return bool(x.abs_upper() > arb(2) ** _HUGE or 0 < abs(x) < arb(2) ** -_HUGE) and x.is_finite()
