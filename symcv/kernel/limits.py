"""Finite limits, from asymptotic expansions whose errors are tracked.

The variable follows a path in t -> 0+. With L = ln(1/t), the order (a, b, c) stands for t^a / (L^b (ln L)^c), so that
of two orders the greater is the smaller in size. An expansion holds for small t wherever its term is defined.
"""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from math import factorial
from typing import NamedTuple

from symcv.algebra.factors import factor
from symcv.algebra.normal import ANY, NEGATIVE, NONZERO, POSITIVE, Algebra, Signs
from symcv.algebra.polynomials import Monomial, Poly, Rational, constant, expand, term, total
from symcv.core.derivatives import derivative
from symcv.core.functions import FUNCTIONS, exp, log
from symcv.core.tree import INFINITIES, PI, Node, number, substitute, variable
from symcv.kernel.goals import Context, Fact, Rejected
from symcv.kernel.proofs import require
from symcv.kernel.stirling import stirling

Order = tuple[Rational, ...]
CONSTANT, LOG, LOGLOG = (0, 0, 0), (0, -1, 0), (0, 0, -1)
# Something that vanishes faster than every power of t, or of 1/L, is in particular of these orders.
_BELOW_POWERS, _BELOW_LOGS = (1000, 0, 0), (0, 1000, 0)
_LENGTHS = 1, 3, 6, 10
_U = variable("u")


class Series(NamedTuple):
    terms: dict[Order, Poly]  # largest first
    error: Order | None = None  # the rest is O(this); None where there is no rest

    @property
    def size(self) -> Order | None:
        return next(iter(self.terms), self.error)


class _TooShort(Rejected):
    """More terms might settle it."""


def limit(node: Node, name: str, end: Node, side: int, context: Context) -> Node:
    """The limit of a term in normal form as the variable comes to `end` from above (side 1) or below (side -1)."""
    reason = Rejected()
    # The second path, 1/L or L, turns exp(-1/x) or exp(x) into powers of t.
    for small in (1, 0, 0), (0, 1, 0):
        if end in INFINITIES:
            path = [(_scaled(small, -1), constant(-side))]
        else:
            path = [(CONSTANT, context.algebra.poly(end)), (small, constant(side))]
        for length in _LENGTHS:
            try:
                return _Expansion(context, name, path, length).limit(node)
            except Rejected as error:
                reason = error
                if not isinstance(error, _TooShort):
                    break
    raise Rejected(f"no finite limit was found: {reason}")


def _sum(a: Order, b: Order) -> Order:
    return tuple(x + y for x, y in zip(a, b, strict=True))


def _scaled(order: Order, by: Rational) -> Order:
    return tuple(x * by for x in order)


@lru_cache(maxsize=1 << 10)
def _derivative(function: Node, times: int) -> Node:
    return Algebra(lambda _: ANY).normal(derivative(_derivative(function, times - 1), "u")) if times else function


class _Expansion:
    def __init__(self, context: Context, name: str, path: list[tuple[Order, Poly]], length: int) -> None:
        self.context, self.algebra, self.name, self.length = context, context.algebra, name, length
        self.done = {variable(name): Series({order: c for order, c in path if c})}

    def limit(self, node: Node) -> Node:
        series = self.of(node)
        require(all(order >= CONSTANT for order in series.terms), "the term may be unbounded")
        return self.split(series)[1].tree

    def series(self, terms: Iterable[tuple[Order, Poly]], errors: Iterable[Order | None] = ()) -> Series:
        error = min((order for order in errors if order is not None), default=None)
        parts: dict[Order, list[Poly]] = {}
        for order, c in terms:
            parts.setdefault(order, []).append(c)
        kept: dict[Order, Poly] = {}
        for order in sorted(parts):
            if error is not None and order >= error:
                break
            if len(kept) > self.length:
                return Series(kept, order)
            c = self.algebra.cancel(total(parts[order]))
            if c and (kept or factor(c.tree)[0]):
                kept[order] = c
        return Series(kept, error)

    def add(self, parts: list[Series]) -> Series:
        return self.series((item for part in parts for item in part.terms.items()), (part.error for part in parts))

    def times(self, a: Series, b: Series) -> Series:
        if a.size is None or b.size is None:
            return Series({})
        errors = [x.error and _sum(x.error, size) for x, size in ((a, b.size), (b, a.size))]
        return self.series(((_sum(i, j), c * d) for i, c in a.terms.items() for j, d in b.terms.items()), errors)

    def single(self, c: Poly, order: Order = CONSTANT) -> Series:
        return self.series([(order, c)])

    def split(self, series: Series) -> tuple[dict[Order, Poly], Poly, Series]:
        """The unbounded terms, the constant, and the part that vanishes."""
        if series.error is not None and series.error <= CONSTANT:
            raise _TooShort("the expansion does not reach the constant term")
        small = Series({order: c for order, c in series.terms.items() if order > CONSTANT}, series.error)
        return {o: c for o, c in series.terms.items() if o < CONSTANT}, series.terms.get(CONSTANT, Poly()), small

    def leading(self, series: Series, allowed: Signs) -> tuple[Order, Poly, Series]:
        """Write a series as c * order * (1 + small)."""
        if not series.terms:
            raise _TooShort("a leading term is unknown")
        order, c = next(iter(series.terms.items()))
        require(self.algebra.signs(c) <= allowed, "the sign of a leading coefficient is unknown")
        rest = Series(dict(list(series.terms.items())[1:]), series.error)
        return order, c, self.times(rest, self.single(self.algebra.power(c, constant(-1)), _scaled(order, -1)))

    def taylor(self, function: Node, centre: Poly, small: Series) -> Series:
        """A function of u, near a point where it and its derivative are defined: the table's are analytic there."""
        at = {"u": centre.tree}
        smooth = Fact(substitute(function + derivative(function, "u"), at), "defined")
        require(self.context.is_evident(smooth), f"{function.op} may be singular at the limit")
        parts, power = [], self.single(constant(1))
        for j in range(self.length + 1):
            c = self.algebra.poly(substitute(_derivative(function, j), at)) * Fraction(1, factorial(j))
            parts.append(self.times(self.single(c), power))
            power = self.times(power, small)
        return self.add([*parts, Series({}, power.size)])

    def of(self, node: Node) -> Series:
        if node not in self.done:
            poly = expand(node)
            if self.name not in node.variables:
                self.done[node] = self.single(self.algebra.poly(node))
            elif poly.bases == [node] and node.op != "exp":
                self.done[node] = self.function(node)
            else:
                self.done[node] = self.add([self.monomial(m, c) for m, c in poly.ordered])
        return self.done[node]

    def monomial(self, monomial: Monomial, c: Rational) -> Series:
        powers = sorted(monomial, key=lambda power: power[0].key)
        varying = [(base, q) for base, q in powers if self.name in base.variables]
        fixed = self.single(self.algebra.poly((term(dict(monomial.difference(varying))) * c).tree))
        rest = reduce(self.times, (self.power(self.of(b), q) for b, q in varying if b.op != "exp"), fixed)
        # The exponentials are joined first, since their growth may cancel.
        exponent = total(expand(base.args[0]) * q for base, q in varying if base.op == "exp")
        return self.times_exp(rest, self.of(exponent.tree)) if exponent else rest

    def power(self, base: Series, q: Rational) -> Series:
        if q.denominator == 1 and 0 < q <= 16:
            return reduce(self.times, [base] * int(q))
        if q > 0 and not base.terms:
            return Series({}, base.error and _scaled(base.error, q))
        order, c, small = self.leading(base, NONZERO if q.denominator == 1 else POSITIVE)
        scale = self.single(self.algebra.power(c, constant(q)), _scaled(order, q))
        return self.times(scale, self.taylor(_U ** number(q), constant(1), small))

    def times_exp(self, rest: Series, exponent: Series) -> Series:
        order, c = next(iter(exponent.terms.items()), (CONSTANT, Poly()))
        if rest.size is None:
            return rest
        if order < LOG:
            require(self.algebra.signs(c) <= NEGATIVE, "an exponential may grow faster than any power")
            return self.times(rest, Series({}, _BELOW_POWERS))
        with suppress(Rejected):
            return self.times(rest, self.exp(exponent))
        if order == LOG and self.algebra.signs(c - rest.size[0]) <= NEGATIVE:
            return Series({}, _BELOW_LOGS)  # a positive power of t, though it depends on other variables
        if LOG < order < LOGLOG and self.algebra.signs(c) <= NEGATIVE:
            return self.times(rest, Series({}, _BELOW_LOGS))
        return self.times(rest, self.exp(exponent))

    def exp(self, exponent: Series) -> Series:
        large, centre, small = self.split(exponent)
        a, b = (large.pop(order, Poly()).rational for order in (LOG, LOGLOG))
        if large or a is None or b is None:
            raise Rejected("an exponential is not of the size of a rational power")
        return self.times(self.single(constant(1), (-a, -b, 0)), self.taylor(exp(_U), centre, small))

    def function(self, node: Node) -> Series:
        op = node.op
        require(op in FUNCTIONS and all(arg.rational is not None for arg in node.args[:-1]), f"{op} has no expansion")
        operand = self.of(node.args[-1])
        if op == "log":
            (a, b, c), scale, small = self.leading(operand, POSITIVE)
            require(c == 0, "logarithms are nested too deeply")
            growth = self.series([(LOG, constant(-a)), (LOGLOG, constant(-b)), (CONSTANT, self.algebra.log(scale))])
            return self.add([growth, self.taylor(log(_U), constant(1), small)])
        if op == "floor":
            return self.add([operand, Series({}, CONSTANT)])
        if op == "abs":
            return self.times(operand, self.single(constant(self.sign(operand)))) if operand.terms else operand
        require(FUNCTIONS[op].derivative, f"{op} has no expansion")
        if operand.terms and (order := next(iter(operand.terms))) < CONSTANT:
            return self.at_infinity(node, operand, order)
        _, centre, small = self.split(operand)
        if op == "asin" and centre.rational in (1, -1):
            rest = self.power(Series({}, small.size), Fraction(1, 2))
            return self.add([self.single(expand(PI) * centre * Fraction(1, 2)), rest])
        return self.taylor(Node(op, (*node.args[:-1], _U)), centre, small)

    def sign(self, series: Series) -> int:
        signs = self.algebra.signs(self.leading(series, NONZERO)[1])
        require(len(signs) == 1, "the sign of a leading coefficient is unknown")
        return min(signs)

    def at_infinity(self, node: Node, operand: Series, order: Order) -> Series:
        if node.op in ("sin", "cos"):
            return Series({}, CONSTANT)
        sign = self.sign(operand)
        if node.op == "atan":
            rest = self.taylor(-Node("atan", (_U,)), Poly(), self.power(operand, -1))
            return self.add([self.single(expand(PI) * Fraction(sign, 2)), rest])
        if node.op == "erfc":
            # |erfc(u) - 1 + sign(u)| <= exp(-u^2)
            error = _BELOW_POWERS if _scaled(order, 2) < LOG else _scaled(order, -1000)
            return self.add([self.single(constant(1 - sign)), Series({}, error)])
        terms = (self.length + 1) // 2
        known = stirling(Node(node.op, (*node.args[:-1], _U)), terms)
        if known is None or sign < 0:
            raise Rejected(f"{node.op} has no expansion at infinity")
        in_u = _Expansion(self.context, "u", [], self.length)
        in_u.done[_U] = operand
        series = in_u.of(Algebra(lambda x: POSITIVE if x is _U else ANY).normal(known[0]))
        return self.add([series, Series({}, _scaled(order, -2 * terms - 1))])
