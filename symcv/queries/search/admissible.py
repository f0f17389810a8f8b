"""The values of an unknown that the hypotheses allow."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm, prod

from flint import fmpq, fmpq_poly, fmpz

from symcv.algebra.normal import ALLOWED
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, substitute
from symcv.numeric.exact import Undecidable, resolve
from symcv.queries.search.crossings import holding
from symcv.queries.search.lattices import Lattice, Listed, Multiples, Run
from symcv.queries.search.surfaces import Surface, Threshold, Values, as_node
from symcv.syntax import to_text

MOST_DIVISORS = 200_000
_FACTORED = 140  # bits of a number that is left once its small prime factors are gone

Quotient = tuple[fmpq_poly, fmpq_poly]


def whole_values(name: str, hypotheses: Iterable[Node], values: Values) -> Multiples | Listed:
    """The positive values that make whole every term that must be. Each is a multiple of the unknown or its inverse."""
    steps, wholes = [], []
    for term in (hypothesis.args[0] for hypothesis in hypotheses if hypothesis.op == "integer"):
        top, bottom = _quotient(term, name, values) or (fmpq_poly([0, 0, 1]), fmpq_poly([1]))
        if bottom == 1 and top.degree() < 2 and top[0].q == 1:
            steps += [abs(1 / _fraction(top[1]))] if top[1] else []
        elif bottom == fmpq_poly([0, 1]) and top.degree() == 0:
            wholes.append(abs(_fraction(top[0])))
        else:
            raise InputError(f"cannot list the values of {name} at which {to_text(term)} is a whole number")
    if not steps:
        raise InputError(f"give n, so that {name} runs over whole test sizes")
    step = Fraction(lcm(*(x.numerator for x in steps)), gcd(*(x.denominator for x in steps)))
    if not wholes:
        return Multiples(step)
    counts = [whole / step for whole in wholes]
    shared = gcd(*(count.numerator for count in counts)) if all(count.denominator == 1 for count in counts) else None
    return Listed(step, _divisors(shared) if shared else ())


def allowed(name: str, lattice: Lattice, hypotheses: Iterable[Node], values: Values) -> list[Run]:
    """The runs of the lattice on which every comparison holds."""
    runs = [] if lattice.everything == (0, -1) else [lattice.everything]
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: hypothesis.size):
        if hypothesis.op == "integer":
            if isinstance(lattice, Multiples | Listed):
                continue
            raise InputError(f"{name} is found to any number of digits, so no term in it can be required to be whole")
        relation, (left, right) = hypothesis.op, hypothesis.args
        gap = right - left if relation in (">", ">=") else left - right
        gap = apply("abs", gap) if relation == "=" else -apply("abs", gap) if relation == "!=" else gap
        is_strict = relation in ("<", ">", "!=")
        # No interval shows that n*(1/n) >= 1, or that 1/n > 0 for ever.
        if (known := _plain_sign(_quotient(left - right, name, values))) is not None:
            runs = runs if known in ALLOWED[relation] else []
        else:
            runs = holding(Threshold(Surface(gap, {name: lattice}, values), Fraction(0), is_strict), runs)
    return runs


def without_idle_floors(tree: Node, name: str, lattice: Lattice, values: Values) -> Node:
    """The same on the lattice, less each floor or ceiling of a term that is whole there, as n*p is."""
    if name not in tree.variables or not tree.args or not isinstance(lattice, Multiples):
        return tree
    args = tuple(without_idle_floors(arg, name, lattice, values) for arg in tree.args)
    if tree.op in ("floor", "ceiling") and args[0].variables <= {name, *values}:
        top, bottom = _quotient(args[0], name, values) or (None, None)
        if top and bottom == 1 and top(fmpq_poly([0, fmpq(*lattice.step.as_integer_ratio())])).denom() == 1:
            return args[0]
    return Node(tree.op, args)


def _plain_sign(quotient: Quotient | None) -> int | None:
    """Its sign at every positive point, if the signs of the coefficients show it."""
    if quotient is None or any(c < 0 for c in quotient[1].coeffs()):
        return None
    signs = {1 if c > 0 else -1 for c in quotient[0].coeffs() if c}
    return None if len(signs) > 1 else sum(signs)


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _quotient(term: Node, name: str, values: Values) -> Quotient | None:
    """The term as a ratio of polynomials in lowest terms with a monic denominator, if the four operations make it."""
    one = fmpq_poly([1])
    if name not in term.variables:
        value = resolve(substitute(term, {other: as_node(values[other]) for other in term.variables})).rational
        return None if value is None else (fmpq_poly([fmpq(*value.as_integer_ratio())]), one)
    if term.op == "variable":
        return fmpq_poly([0, 1]), one
    parts = [part for arg in term.args if (part := _quotient(arg, name, values))]
    if term.op not in ("add", "neg", "mul", "div") or len(parts) < len(term.args):
        return None
    top, bottom = parts[0]
    for c, d in parts[1:]:
        c, d = (d, c) if term.op == "div" else (c, d)
        top, bottom = top * d + c * bottom if term.op == "add" else top * c, bottom * d
    if bottom == 0:
        return None
    common = top.gcd(bottom) * bottom.leading_coefficient()
    return (-top if term.op == "neg" else top) // common, bottom // common


@lru_cache(maxsize=1)  # each bound that is tried asks for the same ones
def _divisors(whole: int) -> tuple[int, ...]:
    rough = fmpz(whole).factor_smooth(24)
    if any(factor.bit_length() > _FACTORED for factor, _ in rough):
        raise Undecidable("n has a factor that is too large to split, so the fold counts cannot be listed")
    powers = [(int(prime), more * power) for factor, power in rough for prime, more in factor.factor()]
    if prod(power + 1 for _, power in powers) > MOST_DIVISORS:
        raise InputError(f"n has more than {MOST_DIVISORS:,} divisors, which is past the limit")
    ladders = ([prime**i for i in range(power + 1)] for prime, power in powers)
    return tuple(sorted({*reduce(lambda found, ladder: [a * b for a in found for b in ladder], ladders, [1])}))
