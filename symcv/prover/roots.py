"""Guess exact zeros of a term in one variable. A guess may be undefined or no zero at all: callers check it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from symcv.algebra.factors import factor
from symcv.algebra.normal import ANY, POSITIVE, Algebra
from symcv.algebra.polynomials import UNIT, Poly, TooLarge, expand, monomial_tree
from symcv.core.functions import exp, log, sqrt
from symcv.core.tree import PI, ZERO, Node, apply, number
from symcv.prover.grouping import coefficients

_DEEPEST = 6


@lru_cache(maxsize=1 << 12)
def roots(term: Node, name: str) -> tuple[Node, ...]:
    try:
        return tuple(dict.fromkeys(_roots(term, name, _DEEPEST)))
    except TooLarge:
        return ()


def _roots(term: Node, name: str, depth: int) -> Iterator[Node]:
    for base in factor(term)[1] if depth else ():
        if name in base.variables and base.op != "exp":
            poly = expand(base)
            yield from _invert(base, ZERO, name, depth) if poly.bases == [base] else _solve(poly, name, depth)


def _solve(poly: Poly, name: str, depth: int) -> Iterator[Node]:
    groups = coefficients(poly, name)
    rest = groups.pop(UNIT, Poly()).tree
    bases = {base for monomial in groups for base, _ in monomial}
    hopeful = Algebra(lambda part: ANY if part.op == "add" else POSITIVE)
    if len(bases) == 1:
        (base,) = bases
        by_power = {Fraction(q): c.tree for monomial, c in groups.items() for _, q in monomial}
        q = min(by_power, key=abs)
        values = []
        if len(by_power) == 1:
            values = [-rest / by_power[q]]
        elif by_power.keys() == {q, 2 * q}:
            a, b = by_power[2 * q], by_power[q]
            values = [(sign * sqrt(b**2 - 4 * a * rest) - b) / (2 * a) for sign in (1, -1)]
        for value in values:
            root = value if q == 1 else value ** number(1 / q)
            for each in [root, -root] if q % 2 == 0 else [root]:
                yield from _invert(base, each, name, depth)
    elif all(monomial_tree(monomial).op == "log" for monomial in groups):
        scale = hopeful.power(next(iter(groups.values())), expand(number(-1)))
        yield from _roots(hopeful.normal(exp(hopeful.cancel(poly * scale).tree) - 1), name, depth - 1)
    elif len(groups) + (rest is not ZERO) == 2 and any(base.op == "exp" for base in bases):
        left = monomial_tree(first := next(iter(groups))) * groups[first].tree
        ratio = hopeful.normal(left / (left - poly.tree))
        yield from _roots(hopeful.normal(log(ratio)), name, depth - 1)


def _invert(base: Node, value: Node, name: str, depth: int) -> Iterator[Node]:
    """Where a base takes a value."""
    if base.op == "variable":
        yield value
        return
    asin, acos = apply("asin", value), apply("acos", value)
    inverses = {
        "log": [exp(value)],
        "exp": [log(value)],
        "abs": [value, -value],
        "atan": [apply("tan", value)],
        "asin": [apply("sin", value)],
        "sin": [asin, PI - asin, -PI - asin, 2 * PI + asin],
        "cos": [acos, -acos, 2 * PI - acos],
    } | {op: [value] for op in ("min", "max", "floor")}
    if base.op in inverses:
        differences = [operand - inner for operand in base.args for inner in inverses[base.op]]
    else:
        differences = [base - value] if expand(base).bases != [base] else []
    for difference in differences:
        yield from _roots(expand(difference).tree, name, depth - 1)
