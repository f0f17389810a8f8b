"""What the methods ask about the shape of a goal."""

from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from flint import arb

from symcv.algebra.polynomials import Rational, expand, is_compound
from symcv.core.tree import INFINITY, Node, number, subterms, variable
from symcv.kernel.goals import Goal
from symcv.numeric.balls import to_fraction
from symcv.prover.grouping import grouped
from symcv.prover.regions import region_of
from symcv.prover.roots import roots

PIECEWISE = ("abs", "min", "max", "floor")


def is_small_exponent(exponent: Rational) -> bool:
    """Whether a power is better treated as algebra than as an exponential."""
    return exponent.denominator <= 6 and -40 <= exponent <= 40


def is_algebraic_power(base: Node, exponent: Rational, names: frozenset[str]) -> bool:
    if base.variables.isdisjoint(names):
        return True
    if not is_small_exponent(exponent):
        return False
    if is_compound(base) or base.op in PIECEWISE:
        return all(is_algebraic(part, names) for part in ([base] if is_compound(base) else base.args))
    return base.op == "variable"


def is_algebraic(term: Node, names: frozenset[str]) -> bool:
    return all(is_algebraic_power(*power, names) for monomial in expand(term).terms for power in monomial)


def atoms(term: Node, *ops: str) -> list[Node]:
    """The applications of some functions, inner ones first, outside binders."""
    return [part for part in subterms(term, within_binders=False) if part.op in ops]


@lru_cache(maxsize=1 << 12)
def difficulty(term: Node, name: str) -> int:
    """A rough count of what has yet to be differentiated away."""
    names = frozenset({name})
    groups = grouped(expand(term), lambda base, q: not is_algebraic_power(base, q, names))
    if not any(groups):
        return 0
    degrees = [1 + sum(1 if base.op == "exp" else ceil(q) if q > 0 else 2 for base, q in key) for key in groups]
    weight = sum(len(poly.terms) for poly in groups.values())
    return 6 * sum(degrees) + 10 * len([x for x in subterms(term) if name in x.variables and _is_hard(x)]) + weight


def hardness(term: Node) -> int:
    return sum(difficulty(term, name) for name in term.variables)


def _is_hard(part: Node) -> bool:
    return bool(part.args) and not is_compound(part)


@lru_cache(maxsize=1 << 10)
def ends(goal: Goal, name: str, side: int) -> list[Node]:
    """The terms that seem to bound a variable most tightly from below (side 1) or above (side -1)."""
    region, x, algebra = region_of(goal), variable(name), goal.context.algebra
    edge = goal.box()[name][0 if side > 0 else 1]
    found = [root for term, relation in goal.given if relation in (">", ">=") for root in roots(term, name)]
    found = [algebra.normal(root) for root in found] + ([] if isinstance(edge, float) else [number(edge)])
    bounds = [end for end in dict.fromkeys(found) if all(v.is_finite() for v in region.values(end)[::7])]
    kept: list[Node] = []
    for end in bounds:
        if -side not in region.signs(x - end) and all(_beats(goal, end, other, side) for other in kept):
            kept = [other for other in kept if _beats(goal, other, end, side)] + [end]
    return kept or [-INFINITY if side > 0 else INFINITY]


def _beats(goal: Goal, end: Node, other: Node, side: int) -> bool:
    """Whether one bound is clearly the tighter somewhere."""
    return any(value * side > 1e-40 for value in region_of(goal).values(end - other))


def simplest_between(low: arb, high: arb) -> Fraction:
    """A rational with few digits between two numbers."""
    return _simplest(*sorted((to_fraction(low), to_fraction(high))))


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    if high < 0:
        return -_simplest(-high, -low)
    if low <= 0:
        return Fraction(0)
    if low > 1000 or high < Fraction(1, 1000):
        power = Fraction(10) ** ((low.numerator.bit_length() - low.denominator.bit_length()) * 30103 // 100000 + 2)
        for _ in range(4):
            if ceil(low / power) * power <= high:
                return ceil(low / power) * power
            power /= 10
    # The common start of the two continued fractions.
    wholes = []
    while ceil(low) > high:
        wholes.append(floor(low))
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    result = Fraction(ceil(low))
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result
