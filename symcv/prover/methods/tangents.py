"""Pass to a smaller and simpler term: drop a part, or put a tangent or a Taylor polynomial for it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from symcv.algebra.polynomials import coefficient, expand, monomial_tree, total
from symcv.core.derivatives import derivative
from symcv.core.functions import exp, log
from symcv.core.tree import HALF, ONE, ZERO, Node, add, apply, fresh_variable, substitute, variable
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.rules import Forget, Let, Product, Substitute, Sum
from symcv.prover.grouping import grouped, is_varying_exponential, weights
from symcv.prover.plans import EVIDENT, Move, Plan, chain, have
from symcv.prover.regions import is_tiny, region_of
from symcv.prover.shapes import atoms, hardness, is_algebraic_power

_HIGHEST_DEGREE = 8


class _Replacement(NamedTuple):
    slack: Node  # what the claim's term loses
    proof: Plan


def _logarithms(goal: Goal) -> Iterator[tuple[Node, Node]]:
    """Weights w and operands z of terms w ln z: each logarithm, and those with proportional weights joined."""
    poly, algebra = expand(goal.claim.term), goal.context.algebra
    logs = {base: w for base in poly.bases if base.op == "log" and (w := coefficient(poly, base))}
    for base, weight in logs.items():
        if base.variables:
            yield weight.tree, base.args[0]
            leading, c = weight.ordered[0]
            ratios = {other: Fraction(w.terms.get(leading, 0)) / c for other, w in logs.items()}
            joined = [expand(other) * q for other, q in ratios.items() if not logs[other] - weight * q]
            if len(joined) > 1:
                yield weight.tree, algebra.exp(total(joined)).tree


def _exponentials(goal: Goal) -> Iterator[tuple[Node, Node]]:
    for key, weight in weights(expand(goal.claim.term), is_varying_exponential).items():
        if key:
            yield weight.tree, goal.context.algebra.log(expand(monomial_tree(key))).tree


def _replacements(goal: Goal) -> Iterator[_Replacement]:
    u, region = fresh_variable("u", goal.variables), region_of(goal)
    # For each sign of the weight: a gap that is nonnegative wherever a condition is positive.
    logarithm = {1: (log(u) - 1 + 1 / u, u), -1: (u - 1 - log(u), u)}
    exponential = {1: (exp(u) - 1 - u, exp(u)), -1: (1 / (1 - u) - exp(u), 1 - u)}
    tail = {1: (apply("erfc", u), exp(u)), -1: (exp(-(u**2)) - apply("erfc", u), u)}
    tails = [(coefficient(expand(goal.claim.term), atom).tree, *atom.args) for atom in atoms(goal.claim.term, "erfc")]
    for terms, gaps in (_logarithms(goal), logarithm), (_exponentials(goal), exponential), (tails, tail):
        for weight, operand in dict.fromkeys(terms):
            if side := region.side(weight):
                gap, condition = gaps[side]
                at = {u.value: operand}
                lemma = have(gap, ">=", Plan(Forget((Fact(u - operand, "="),))))
                instance = chain(
                    Let(u.value, operand), have(condition, ">"), lemma, Substitute(u.value, operand), EVIDENT
                )
                if region.signs(substitute(condition, at)) == {1}:
                    gap = substitute(gap, at)
                    yield _Replacement(weight * side * gap, chain(Product(weight * side, gap), instance))


def _nonnegative_parts(goal: Goal) -> Iterator[_Replacement]:
    names = goal.claim.term.variables
    for key, poly in grouped(expand(goal.claim.term), lambda base, q: not is_algebraic_power(base, q, names)).items():
        if key and goal.context.is_evident(Fact(poly.tree, ">=")):
            yield _Replacement(poly.tree, EVIDENT)


def replace_by_tangent(goal: Goal) -> Iterator[Move]:
    term, options = goal.claim.term, []
    for slack, proof in [*_nonnegative_parts(goal), *_replacements(goal)] if len(goal.variables) > 1 else ():
        if -1 not in region_of(goal).signs(term - slack):
            rest = goal.context.algebra.normal(term - slack)
            options.append((hardness(rest), Plan(Sum(slack, rest), (proof, None))))
    for rank, (left, plan) in enumerate(sorted(options, key=lambda option: option[0])[:3]):
        if left < hardness(term):
            yield Move(1 + min(rank, 1) + (left > hardness(term) * 0.7), plan)


def replace_by_taylor(goal: Goal) -> Iterator[Move]:
    """Expand in all variables about a simple point where the claim is tight, until the polynomial is nonnegative."""
    term, region, algebra = goal.claim.term, region_of(goal), goal.context.algebra
    names = sorted(term.variables)
    if len(names) != 2 or goal.claim.relation != ">=" or term.size > 300:
        return
    for values in product((ZERO, HALF, ONE), repeat=2):
        centre = dict(zip(names, values, strict=True))
        inside = all(len(region.signs(variable(name) - value)) > 1 for name, value in centre.items())
        if not inside or not is_tiny(region.values(substitute(term, centre))[0]):
            continue
        partials, polynomial = [term], ZERO
        for degree in range(1, _HIGHEST_DEGREE + 1):
            # Each is a partial derivative over the factorials of its orders, the first variable's order falling.
            last = derivative(partials[-1], names[1]) / degree
            partials = [derivative(each, names[0]) / (degree - i) for i, each in enumerate(partials)] + [last]
            partials = list(map(algebra.normal, partials))
            if partials[0].size > 800:
                break
            x, y = (variable(name) - value for name, value in centre.items())
            layer = (substitute(each, centre) * x ** (degree - i) * y**i for i, each in enumerate(partials))
            polynomial = algebra.normal(polynomial + add(layer))
            if region.side(polynomial) > 0 and region.side(term - polynomial) > 0:
                yield Move(1, Plan(Sum(term - polynomial, polynomial)))
                break
