"""The laws of the functions beyond exp, log and powers. Each returns None where none of them applies."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import ceil, factorial, floor
from typing import TYPE_CHECKING

from symcv.algebra.polynomials import Poly, atom, constant, expand, product, term, total
from symcv.core.functions import sqrt
from symcv.core.tree import HALF, INFINITIES, ONE, PI, ZERO, Node, number, substitute, subterms

if TYPE_CHECKING:
    from symcv.algebra.normal import Algebra

MOST_UNROLLED = 100
LARGEST_ANGLE_MULTIPLE = 6
# By the angle, in multiples of pi.
_SINES = {Fraction(k, 12): sine for k, sine in {0: ZERO, 2: HALF, 3: sqrt(2) / 2, 4: sqrt(3) / 2, 6: ONE}.items()}
_PI_MONOMIAL = frozenset({(PI, 1)})


def _positive(algebra: Algebra, poly: Poly) -> bool:
    return algebra.signs(poly) <= {1}


def _leans_negative(algebra: Algebra, poly: Poly) -> bool:
    """Choose one of x and -x, the same for both: the nonnegative one where that is known."""
    signs = algebra.signs(poly)
    return bool(poly) and (poly.ordered[0][1] < 0 if (1 in signs) == (-1 in signs) else -1 in signs)


def _extreme(op: str, algebra: Algebra, *operands: Poly) -> Poly:
    losing = -1 if op == "min" else 1
    kept: list[Poly] = []
    for operand in sorted(operands, key=lambda poly: poly.tree.key):
        if all(losing in algebra.signs(operand - other) for other in kept):
            kept = [other for other in kept if losing in algebra.signs(other - operand)] + [operand]
    return kept[0] if len(kept) == 1 else atom(op, *kept)


def _sine_and_cosine(algebra: Algebra, angle: Poly) -> tuple[Poly, Poly]:
    turns = angle.terms.get(_PI_MONOMIAL, 0)
    if quarters := floor(2 * turns):
        sine, cosine = _sine_and_cosine(algebra, angle - expand(PI) * Fraction(quarters, 2))
        return [(sine, cosine), (cosine, -sine), (-sine, -cosine), (-cosine, sine)][quarters % 4]
    if angle.terms.keys() <= {_PI_MONOMIAL} and turns in _SINES:
        return algebra.poly(_SINES[Fraction(turns)]), algebra.poly(_SINES[Fraction(1, 2) - turns])
    monomial, c = angle.ordered[0]
    if len(angle.terms) == 1 and c < 0:
        sine, cosine = _sine_and_cosine(algebra, -angle)
        return -sine, cosine
    if len(angle.terms) > 1 or (monomial and c.denominator == 1 and 1 < c <= LARGEST_ANGLE_MULTIPLE):
        first = Poly([(monomial, c if len(angle.terms) > 1 else 1)])
        (s1, c1), (s2, c2) = _sine_and_cosine(algebra, first), _sine_and_cosine(algebra, angle - first)
        return s1 * c2 + c1 * s2, c1 * c2 - s1 * s2
    if angle.tree.op in ("asin", "atan"):
        x = angle.tree.args[0]
        cosine = algebra.poly(sqrt(1 - x**2) if angle.tree.op == "asin" else 1 / sqrt(1 + x**2))
        return expand(x) if angle.tree.op == "asin" else expand(x) * cosine, cosine
    return atom("sin", angle), atom("cos", angle)


def _inverse_trigonometric(op: str, algebra: Algebra, x: Poly) -> Poly:
    sign = -1 if _leans_negative(algebra, x) else 1
    for turns, sine in _SINES.items() if not x.tree.variables else ():
        adjacent = ONE if op == "asin" else _SINES[Fraction(1, 2) - turns]
        if not x * sign * algebra.poly(adjacent) - algebra.poly(sine):
            return expand(PI) * turns * sign
    return atom(op, x * sign) * sign


def _erfc(algebra: Algebra, x: Poly) -> Poly | None:
    if not x:
        return constant(1)
    return -atom("erfc", -x) + 2 if _leans_negative(algebra, x) else None


def _recur(algebra: Algebra, z: Poly, value: Callable[[Poly], Poly], rise: Callable[[Poly], Poly]) -> Poly:
    """Move z > 0 by whole steps, staying positive, towards an offset in (0, 1]. `rise(z)` is f(z + 1) - f(z)."""
    change = constant(0)
    if abs(ceil(z.offset)) <= MOST_UNROLLED:
        while z.offset <= 0:
            z, change = z + 1, change - rise(z)
        while z.offset > 1 and _positive(algebra, z - 1):
            z, change = z - 1, change + rise(z - 1)
    return value(z) + change


def _loggamma(algebra: Algebra, z: Poly) -> Poly:
    def value(z: Poly) -> Poly:
        if z.rational in (1, Fraction(1, 2)):
            return algebra.log(expand(PI)) * (1 - z.rational)
        return atom("loggamma", z)

    return _recur(algebra, z, value, algebra.log)


def _polygamma(algebra: Algebra, order: Poly, z: Poly) -> Poly | None:
    m = order.rational
    if not isinstance(m, int) or not 0 <= m <= MOST_UNROLLED or not _positive(algebra, z):
        return None

    def value(z: Poly) -> Poly:
        return algebra.poly(PI**2 / 6) if m == z.rational == 1 else atom("polygamma", order, z)

    return _recur(algebra, z, value, lambda z: algebra.power(z, constant(-m - 1)) * ((-1) ** m * factorial(m)))


def _gamma(algebra: Algebra, z: Poly) -> Poly | None:
    return algebra.exp(_loggamma(algebra, z)) if _positive(algebra, z) else None


def _binomial(algebra: Algebra, n: Poly, k: Poly) -> Poly | None:
    if isinstance(k.rational, int) and 0 <= k.rational <= MOST_UNROLLED:
        return product((n - i) * Fraction(1, i + 1) for i in range(k.rational))
    if not _positive(algebra, n + 1):
        return None
    below = k + 1, n - k + 1
    if all(_positive(algebra, z) for z in below):
        return algebra.exp(_loggamma(algebra, n + 1) - total(_loggamma(algebra, z) for z in below))
    return constant(0) if any(algebra.is_integer(z) and 1 not in algebra.signs(z) for z in below) else None


def _nesting(node: Node) -> int:
    inner = (part for part in subterms(node.args[0], within_binders=False) if part.op in ("sum", "product"))
    return 1 + max(map(_nesting, inner), default=0)


def binder(algebra: Algebra, node: Node) -> Poly:
    """Unroll a short sum or product. The body stays as written, since no sign is known of the bound variable."""
    body, bound, *ends = node.args
    ends = [end if end in INFINITIES else algebra.normal(end) for end in ends]
    if node.op == "integral" and ends[0] is ends[1]:
        return constant(0)
    if node.op in ("sum", "product") and not set(INFINITIES).intersection(ends):
        length = expand(ends[1]) - expand(ends[0]) + 1
        count = length.rational if 1 in algebra.signs(length) else 0
        if isinstance(count, int) and count <= MOST_UNROLLED and count ** _nesting(node) <= MOST_UNROLLED**2:
            parts = (algebra.poly(substitute(body, {bound.value: ends[0] + number(i)})) for i in range(count))
            return total(parts) if node.op == "sum" else product(parts)
    return term({Node(node.op, (body, bound, *ends)): 1})


LAWS: dict[str, Callable[..., Poly | None]] = {
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    "sin": lambda algebra, x: _sine_and_cosine(algebra, x)[0],
    "cos": lambda algebra, x: _sine_and_cosine(algebra, x)[1],
    "asin": partial(_inverse_trigonometric, "asin"),
    "atan": partial(_inverse_trigonometric, "atan"),
    "erfc": _erfc,
    "loggamma": _loggamma,
    "polygamma": _polygamma,
    "gamma": _gamma,
    "binomial": _binomial,
}
