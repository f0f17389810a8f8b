"""Derivatives of a claim after dividing it by something that makes a function disappear."""

from functools import lru_cache
from typing import NamedTuple

from symcv.algebra.factors import Powers
from symcv.algebra.polynomials import coefficient, expand
from symcv.algebra.polynomials import term as power_product
from symcv.core.derivatives import NotDifferentiable, derivative
from symcv.core.tree import Node, multiply, number, variable
from symcv.kernel.goals import Goal
from symcv.prover.grouping import grouped
from symcv.prover.regions import region_of
from symcv.prover.shapes import difficulty, is_algebraic_power

_MOST_DIVISORS = 5


class Slope(NamedTuple):
    name: str
    divisor: Node  # positive in the region, but perhaps not on its edge
    edges: tuple[Node, ...]  # the divisor's factors, each turned to be positive
    quotient: Node
    derivative: Node
    difficulty: int


def divisors(goal: Goal, term: Node, name: str) -> list[Powers]:
    """For each kind of term, the factors that keep it from vanishing or simplifying under differentiation."""
    names, algebra = frozenset({name}), goal.context.algebra
    groups = grouped(expand(term), lambda base, q: not is_algebraic_power(base, q, names))
    found: list[Powers] = [{}]
    for key, poly in groups.items():
        kept = {base: q for base, q in key if base.op != "exp" and q.denominator == 1 and q > 0}
        weight = algebra.cancel(poly * power_product({base: -q for base, q in kept.items()}))
        powers = {base: q for base, q in algebra.factors(weight)[1].items() if name in base.variables}
        whole = {base: q for base, q in powers.items() if region_of(goal).side(base) or q % 2 == 0}
        for option in powers, {base: q for base, q in powers.items() if base.op == "exp"}, whole:
            if option not in found:
                found.append(option)
    # Dividing by what multiplies the variable itself takes it out from between the functions.
    beside = coefficient(expand(term), variable(name))
    if any(groups) and name in beside.tree.variables:
        powers = {base: q for base, q in algebra.factors(beside)[1].items() if name in base.variables}
        found += [powers] * (powers not in found and all(base.op == "add" for base in powers))
    return found


@lru_cache(maxsize=1 << 10)
def slopes(goal: Goal, name: str) -> list[Slope]:
    """The simplest first."""
    term, algebra, region = goal.claim.term, goal.context.algebra, region_of(goal)
    found = []
    options = divisors(goal, term, name)
    for powers in sorted(options, key=lambda powers: sum(base.size for base in powers))[: _MOST_DIVISORS + 2]:
        if not all(region.side(base) for base in powers):
            continue
        edges = tuple(base if region.side(base) > 0 else -base for base in powers)
        divisor = multiply(edge ** number(q) for edge, q in zip(edges, powers.values(), strict=True))
        quotient = algebra.normal(term / divisor) if powers else term
        try:
            slope = algebra.normal(derivative(quotient, name))
        except NotDifferentiable:
            return []
        found.append(Slope(name, divisor, edges, quotient, slope, difficulty(numerator(goal, slope), name)))
    return sorted(found, key=lambda slope: (slope.difficulty, slope.derivative.size))[:_MOST_DIVISORS]


def numerator(goal: Goal, term: Node) -> Node:
    """What is left to decide of a term's sign once its factors of known sign are cleared."""
    algebra = goal.context.algebra
    powers = algebra.factors(expand(term))[1]
    unknown = [base for base, q in powers.items() if q % 2 and algebra.signs(expand(base)) >= {1, -1}]
    return multiply(sorted(unknown, key=lambda base: base.key))
