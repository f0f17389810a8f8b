"""Decide things about one number: whether it exists, its sign, and whether it is exactly zero."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import ceil, comb, factorial, floor, prod
from operator import neg

from flint import arb, fmpz

from symcv.algebra.factors import factor
from symcv.algebra.normal import ALLOWED, ANY, NEGATIVE, POSITIVE, Algebra, Signs
from symcv.algebra.polynomials import TooLarge
from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.functions import domain
from symcv.core.tree import (
    BINDERS,
    INFINITIES,
    INFINITY,
    ZERO,
    Node,
    add,
    apply,
    multiply,
    number,
    substitute,
    subterms,
)
from symcv.numeric.balls import compile_ball, precision
from symcv.numeric.costs import is_worth_a_retry

MOST_BITS = 1 << 16  # of precision, in deciding a sign
MOST_RATIONAL_BITS = 1 << 18
MOST_TERMS = 20_000
MOST_WRITTEN_OUT = 1_500_000  # nodes, where each 500 bits of an exact value count as one more
TOO_LARGE = "a number is too large to work with at any precision within the limit"
_OF_ALL: dict[str, Callable[..., Fraction | int]] = {"add": sum, "mul": prod, "min": min, "max": max}
_OF_ONE: dict[str, Callable[..., Fraction | int]] = {"neg": neg, "abs": abs, "floor": floor, "ceiling": ceil}


class Undefined(InputError):
    def __init__(self, term: Node, condition: Node) -> None:
        super().__init__("a term of the formula is undefined")
        self.term, self.condition = term, condition


class Undecidable(InputError):
    """No precision within the limit settles the question, and no exact law does."""


def ball(node: Node, bits: int) -> arb:
    with precision(bits):
        return compile_ball(node, ())()


def _quick_signs(node: Node) -> Signs:
    value = ball(node, 256) if node.rational is None else node.rational
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ANY


def simplify(node: Node) -> Node:
    """The normal form of a resolved number, which is rational if the laws of the functions show that it is."""
    with suppress(TooLarge):
        node = Algebra(_quick_signs).normal(node)
        coefficient, powers = factor(node)
        if not powers:
            return number(coefficient)
    return node


def _enclosures(node: Node) -> Iterator[arb | Fraction]:
    """Ever tighter enclosures of a resolved number, ending in its exact value if that is found."""
    if node.rational is None:
        yield ball(node, 128)
        yield ball(node, 1024)
        node = simplify(node)
    if node.rational is not None:
        yield node.rational
    for bits in 256, 4096, 16384, MOST_BITS:
        if is_worth_a_retry(node, bits):
            yield ball(node, bits)


def _unsettled(value: arb | Fraction, near: str) -> Undecidable:
    is_narrow = isinstance(value, Fraction) or value.rad() < 0.5
    return Undecidable(f"a number is too close to {near}" if is_narrow else TOO_LARGE)


def _sign(node: Node) -> int:
    for value in _enclosures(node):
        if value > 0 or value < 0 or value == 0:
            return 1 if value > 0 else -1 if value < 0 else 0
    raise _unsettled(value, "zero to decide its sign")


def _floor(node: Node) -> Node:
    for value in _enclosures(node):
        if isinstance(value, Fraction):
            return number(floor(value))
        if value.is_finite() and value.abs_lower() > arb(2) ** MOST_BITS:
            return apply("floor", node)
        with precision(MOST_BITS + 64):
            if value.is_finite() and (whole := value.floor().unique_fmpz()) is not None:
                return number(int(whole))
    raise _unsettled(value, "a whole number to decide which side it is on")


def sign(node: Node) -> int:
    """The sign of a number.

    >>> from symcv.core.functions import log
    >>> sign(log(6) - log(2) - log(3))
    0
    """
    return _sign(resolve(node))


def holds(condition: Node) -> bool:
    if condition.op == "and":
        return all(map(holds, condition.args))
    if condition.op == "integer":
        value = resolve(condition.args[0])
        return _is_plainly_whole(value) or holds(apply("=", value, apply("floor", value)))
    return sign(condition.args[0] - condition.args[1]) in ALLOWED[condition.op]


def _is_plainly_whole(node: Node) -> bool:
    """By its form, for a number too long to write out."""
    if node.rational is not None:
        return node.rational.denominator == 1
    if node.op == "pow" and (node.args[1].rational or 0) <= 0:
        return False
    return node.op == "floor" or (node.op in ("add", "neg", "mul", "pow") and all(map(_is_plainly_whole, node.args)))


def resolve(node: Node) -> Node:
    """The same number with its domains checked, its rational arithmetic done and its cases and finite sums settled."""
    return _resolve(without_derivatives(node))


@lru_cache(maxsize=1 << 12)
def _resolve(node: Node) -> Node:
    if node is INFINITY:
        raise Undecidable("infinity is not a number")
    if not node.args:
        return node if node.rational is None else number(node.rational)
    if node.op in BINDERS:
        return _unroll(node)
    op, args = node.op, tuple(map(_resolve, node.args))
    resolved = Node(op, args)
    ways = domain(resolved)
    if not any(all(map(holds, way)) for way in ways):
        raise Undefined(node, next(condition for condition in ways[0] if not holds(condition)))
    values = [arg.rational for arg in args if arg.rational is not None]
    if len(values) == len(args) and (value := _rational(op, values)) is not None:
        return number(value)
    if op in ("floor", "ceiling"):
        return _floor(args[0]) if op == "floor" else _negative(_floor(_negative(args[0])))
    if op in ("min", "max"):
        return _extreme(op, args)
    if op == "mul" and ZERO in args:
        return ZERO
    if ways != [[]] and op != "div":
        # On the edge of a domain Arb needs the exact operand: the root of a ball around zero is nan.
        return resolved if ball(resolved, 128).is_finite() else Node(op, tuple(map(simplify, args)))
    return resolved


def _negative(node: Node) -> Node:
    return -node if node.rational is None else number(-node.rational)


def _extreme(op: str, args: tuple[Node, ...]) -> Node:
    try:
        best = args[0]
        for arg in args[1:]:
            best = arg if _sign(arg - best) == (1 if op == "max" else -1) else best
    except Undecidable:
        return Node(op, args)  # a near tie costs no digits
    return best


def _unroll(node: Node) -> Node:
    if _length(node) > MOST_WRITTEN_OUT:
        raise Undecidable(f"written out, this {node.op} has over {MOST_WRITTEN_OUT:,} parts, which is past the limit")
    parts = [_term(node, k) for k in indices(node)]
    return _resolve(add(parts) if node.op == "sum" else multiply(parts))


def _term(node: Node, index: int) -> Node:
    return substitute(node.args[0], {node.args[1].value: number(index)})


def _length(node: Node) -> int:
    """About how long a number is once it is written out, judging each sum by its first, middle and last term."""
    ranges = {part: indices(part) for part in subterms(node, within_binders=False) if part.op in BINDERS}
    if not ranges:
        return node.size + max(_bits(_resolve(x).rational or Fraction(0)) for x in subterms(node)) // 500
    samples = {part: sorted({ks[0], ks[len(ks) // 2], ks[-1]}) for part, ks in ranges.items() if ks}
    return node.size + sum(len(ranges[x]) * max(_length(_term(x, k)) for k in ks) for x, ks in samples.items())


def indices(node: Node) -> range:
    ends = node.args[2:]
    if node.op not in ("sum", "product") or set(INFINITIES).intersection(ends):
        raise Undecidable("an integral, a limit or an infinite series can be proved about, but not evaluated")
    for end in ends:
        if not holds(apply("integer", end)):
            raise Undefined(node, apply("integer", end))
    low, high = (_floor(_resolve(end)).rational for end in ends)
    if low is None or high is None or high - low >= MOST_TERMS:
        raise Undecidable(f"a {node.op} of more than {MOST_TERMS:,} terms is past the limit")
    return range(int(low), int(high) + 1)


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _rational(op: str, values: list[Fraction]) -> Fraction | int | None:
    """Exact arithmetic on operands that lie in the domain, where the result is rational and not huge."""
    x, y = values[0], values[-1]
    if sum(map(_bits, values)) > 4 * MOST_RATIONAL_BITS:
        return None
    if op in _OF_ALL:
        return _OF_ALL[op](values)
    if op in _OF_ONE:
        return _OF_ONE[op](x)
    match op:
        case "div":
            return x / y
        case "pow" | "sqrt":
            return _rational_power(x, y if op == "pow" else Fraction(1, 2))
        case "factorial" | "gamma" if x.denominator == 1 and x <= 10_000:
            return factorial(int(x) - (op == "gamma"))
        case "binomial" if x.denominator == y.denominator == 1 and x >= 0:
            if not 0 <= y <= x:
                return 0
            return comb(int(x), int(y)) if min(x, min(y, x - y) * _bits(x)) <= MOST_RATIONAL_BITS // 8 else None
    return None


def _rational_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    if base in (0, 1) or exponent == 0:
        return base if exponent else Fraction(1)
    if base == -1:
        return base ** (exponent.numerator % 2)
    if exponent.denominator > _bits(base) or abs(exponent) * _bits(base) > MOST_RATIONAL_BITS:
        return None
    if exponent.denominator == 1:
        return base**exponent.numerator
    root = Fraction(*(int(fmpz(whole).root(exponent.denominator)) for whole in base.as_integer_ratio()))
    return root**exponent.numerator if root**exponent.denominator == base else None
