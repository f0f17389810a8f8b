"""Sums of monomials in opaque bases, with rational coefficients and rational exponents.

Every operation returns a polynomial that is defined, with the right value, wherever its operands are.
No sign is needed for that: a base under a fractional exponent is nonnegative wherever the power is defined.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor

from symcv.core.errors import InputError
from symcv.core.tree import Node, add, apply, multiply, number

Rational = Fraction | int
Monomial = frozenset[tuple[Node, Rational]]
UNIT: Monomial = frozenset()

LARGEST_EXPANDED_POWER = 16
MOST_PRODUCTS = 40_000
MOST_BITS = 1 << 16


class TooLarge(InputError):
    """An expansion would not fit in reasonable time or memory."""


class Poly:
    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        collected: dict[Monomial, Rational] = {}
        for monomial, coefficient in terms:
            collected[monomial] = collected[monomial] + coefficient if monomial in collected else coefficient
        self.terms = {monomial: plain(c) for monomial, c in collected.items() if c}

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly | Rational) -> Poly:
        return total([self, other if isinstance(other, Poly) else constant(other)])

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return Poly((monomial, c * other) for monomial, c in self.terms.items())
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS:
            raise TooLarge("a product has too many terms to expand")
        return Poly(
            (monomial, a * b if c == 1 else a * b * c)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
            for monomial, c in _times(left, right)
        )

    def __pow__(self, exponent: int) -> Poly:
        """A power with a whole exponent >= 0."""
        if exponent > LARGEST_EXPANDED_POWER:
            return term({self.tree: exponent})
        return product([self] * exponent)

    @property
    def offset(self) -> Rational:
        return self.terms.get(UNIT, 0)

    @property
    def rational(self) -> Rational | None:
        return None if self.terms.keys() - {UNIT} else self.offset

    @cached_property
    def bases(self) -> list[Node]:
        return sorted({base for monomial in self.terms for base, _ in monomial}, key=lambda base: base.key)

    @cached_property
    def ordered(self) -> list[tuple[Monomial, Rational]]:
        """The terms, largest monomial first."""
        return sorted(self.terms.items(), key=lambda item: monomial_tree(item[0]).key, reverse=True)

    @cached_property
    def tree(self) -> Node:
        return add(_term_tree(monomial, c) for monomial, c in self.ordered)


def plain(q: Rational) -> Rational:
    """Whole numbers as ints, which are many times faster than fractions."""
    return q.numerator if q.denominator == 1 else q


def magnitude(q: Rational) -> Rational:
    return -q if q < 0 else q


def constant(value: Rational) -> Poly:
    return Poly([(UNIT, value)])


def total(polys: Iterable[Poly]) -> Poly:
    return Poly(item for poly in polys for item in poly.terms.items())


def product(polys: Iterable[Poly]) -> Poly:
    result = None
    for poly in polys:
        result = poly if result is None else result * poly
    return constant(1) if result is None else result


def coefficient(poly: Poly, base: Node) -> Poly:
    """What the first power of a base is multiplied by."""
    return Poly((monomial - {(base, 1)}, c) for monomial, c in poly.terms.items() if (base, 1) in monomial)


def is_compound(base: Node) -> bool:
    """Whether a base is itself arithmetic, as under a root or in a denominator."""
    if base.op == "pow":
        return base.args[1].rational is not None
    return base.op in ("add", "neg", "mul") or (base.op == "div" and base.rational is not None)


def term(powers: Mapping[Node, Rational]) -> Poly:
    """The product of the powers, with all that can be multiplied out of them multiplied out."""
    kept, expanded = [], []
    for base, exponent in powers.items():
        whole = floor(exponent)
        if base.op == "number" and base.value:
            if whole and abs(whole) * base.value.numerator.bit_length() <= MOST_BITS:
                expanded.append(constant(base.value**whole))
                exponent -= whole
        elif 1 <= whole <= LARGEST_EXPANDED_POWER:
            if is_compound(base):
                expanded.append(expand(base) ** whole)
                exponent -= whole
            elif base.op in ("abs", "sin") and exponent == whole > 1:
                square = expand(base.args[0]) ** 2 if base.op == "abs" else -term({apply("cos", *base.args): 2}) + 1
                expanded.append(square ** (whole // 2))
                exponent = whole % 2
        if exponent:
            kept.append((base, plain(exponent)))
    return product([Poly([(frozenset(kept), 1)]), *expanded])


def atom(op: str, *operands: Poly) -> Poly:
    """A function to which no law applies, as an opaque base."""
    return term({apply(op, *(operand.tree for operand in operands)): 1})


@lru_cache(maxsize=1 << 16)
def _times(left: Monomial, right: Monomial) -> tuple[tuple[Monomial, Rational], ...]:
    powers = dict(left)
    for base, exponent in right:
        powers[base] = powers.get(base, 0) + exponent
    if len(powers) == len(left) + len(right):
        return ((left | right, 1),)
    return tuple(term(powers).terms.items())


@lru_cache(maxsize=1 << 14)
def expand(node: Node) -> Poly:
    """Read a tree's sums, products and rational powers. All else is an opaque base."""
    if node.rational is not None:
        return constant(node.rational)
    if node.op == "add":
        return total(map(expand, node.args))
    if node.op == "neg":
        return -expand(node.args[0])
    if node.op == "mul":
        return product(map(expand, node.args))
    if node.op == "pow" and (exponent := node.args[1].rational) is not None:
        return term({node.args[0]: exponent})
    return term({node: 1})


@lru_cache(maxsize=1 << 16)
def monomial_tree(monomial: Monomial) -> Node:
    powers = sorted(monomial, key=lambda power: power[0].key)
    return multiply(base if exponent == 1 else base**exponent for base, exponent in powers)


@lru_cache(maxsize=1 << 16)
def _term_tree(monomial: Monomial, coefficient: Rational) -> Node:
    if coefficient < 0:
        return -_term_tree(monomial, -coefficient)
    body = monomial_tree(monomial)
    return multiply([number(coefficient), *(body.args if body.op == "mul" else [body])])
