"""Sums, integrals and limits. sympy guesses running totals, and the kernel checks them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from symcv.algebra.polynomials import monomial_tree
from symcv.core.derivatives import derivative
from symcv.core.functions import exp
from symcv.core.tree import (
    BINDERS,
    HALF,
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Node,
    fresh_variable,
    number,
    replace,
    substitute,
    variable,
)
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.proofs import Rule
from symcv.kernel.rules import Cases, Dominated, EulerIntegral, Finite, Forget, Let, Limit, Peel, Telescope
from symcv.kernel.rules.binders import open_binder
from symcv.prover.grouping import coefficients
from symcv.prover.plans import EVIDENT, Move, Plan, chain
from symcv.prover.regions import region_of
from symcv.prover.shapes import atoms


@lru_cache(maxsize=256)
def _total(op: str, body: Node, bound: Node) -> Node | None:
    """An antiderivative, or a closed form for the sum of the terms before the bound variable."""
    import sympy
    from sympy.concrete.gosper import gosper_term

    from symcv.syntax.symbolic import from_sympy, to_sympy

    symbols = {name: sympy.Symbol(name, positive=True) for name in body.variables | bound.variables}
    term, x = to_sympy(body, symbols), symbols[bound.value]
    try:
        if op == "integral":
            found = sympy.integrate(term, x, conds="none", risch=False, heurisch=False)
        elif (ratio := gosper_term(term, x)) is not None:
            found = ratio * term
        else:
            # A rational term sums to derivatives of log-gamma. Any constant may be dropped from a total.
            k = sympy.Dummy(integer=True, positive=True)
            found = sympy.summation(term, (x, 1, k - 1)).rewrite(sympy.polygamma).subs({k: x, sympy.EulerGamma: 0})
        return None if found.has(sympy.Integral, sympy.Sum) else from_sympy(found)
    except Exception:  # sympy gives up in many ways, and a guess is all that is lost
        return None


def _euler(goal: Goal, binder: Node) -> EulerIntegral | None:
    """Read the constants off the logarithm of the body, which should be a + b ln y - c y^d."""
    if binder.op != "integral" or binder.args[2:] != (ZERO, INFINITY):
        return None
    inside, body, y = open_binder(goal, binder)
    algebra = inside.context.algebra
    groups = {
        monomial_tree(m): c.tree
        for m, c in coefficients(algebra.poly(derivative(body, y.value) / body * y), y.value).items()
    }
    power = algebra.normal(groups.pop(ONE, ZERO) + 1)
    if len(groups) != 1:
        return None
    ((decay, c),) = groups.items()
    shape = algebra.normal(derivative(decay, y.value) / decay * y)
    rate = algebra.normal(-c / shape)
    scale = algebra.normal(substitute(body, {y.value: ONE}) * exp(rate))
    return None if y.value in shape.variables else EulerIntegral(binder, scale, power, rate, shape)


def _values(goal: Goal, binder: Node) -> Iterator[Rule]:
    """Rules that add an equation for a binder."""
    if binder.op == "limit":
        yield Limit(binder, number(Fraction(1, 1000)))
        positive = [variable(name) for name in sorted(binder.variables) if goal.box()[name].signs == {1}]
        yield from (Limit(binder, scale / 1000) for x in positive for scale in (1 / x, x))
    elif binder.op != "product":
        if euler := _euler(goal, binder):
            yield euler
        if total := _total(binder.op, *binder.args[:2]):
            yield Telescope(binder, total, 0)


def _bounding_totals(binder: Node) -> Iterator[Node]:
    """Totals whose growth may dominate the terms: the integral test, and the body times simple factors."""
    body, bound = binder.args[:2]
    if binder.op == "sum" and (total := _total("integral", body, bound)):
        yield from (substitute(total, {bound.value: bound - shift}) for shift in (ZERO, ONE, HALF))
    if INFINITY in binder.args[2:]:
        decay = (
            -derivative(body, bound.value) / body
            if binder.op == "integral"
            else 1 - substitute(body, {bound.value: bound + 1}) / body
        )
        yield -body / decay
        yield -body / substitute(decay, {bound.value: binder.args[2]})


def converge(goal: Goal) -> Iterator[Move]:
    binder = goal.claim.term
    if binder.op not in BINDERS:
        return
    if binder.op != "limit" and set(INFINITIES).isdisjoint(binder.args[2:]):
        yield Move(0, Plan(Finite()), final=binder.op != "integral")
    for rule in _values(goal, binder):
        yield Move(1, Plan(Dominated(rule.total)) if isinstance(rule, Telescope) else chain(rule, EVIDENT))
        if isinstance(rule, Telescope):
            yield Move(1, Plan(Dominated(-rule.total)))
    if binder.op in ("sum", "integral"):
        bound = binder.args[1]
        tails = [*_bounding_totals(binder), *(-c / (bound - binder.args[2] + 1) for c in (2, 100))]
        yield from (Move(2, Plan(Dominated(total))) for total in tails)


def _named(goal: Goal, binder: Node) -> Plan:
    """Go on with a variable in the binder's place, of which only the new hypothesis speaks."""
    new = fresh_variable("S", goal.variables | binder.args[1].variables)
    return chain(Let(new.value, binder), Forget((Fact(new - binder, "="),)))


def evaluate(goal: Goal) -> Iterator[Move]:
    for binder in atoms(goal.claim.term, *BINDERS)[-1:]:
        if not any(binder in atoms(fact.term, binder.op) for fact in goal.given if fact.relation != "defined"):
            for rule in _values(goal, binder):
                yield Move(1, chain(*_nonempty(goal, binder), rule, _named(goal, binder)))


def _nonempty(goal: Goal, binder: Node) -> list[Rule]:
    if binder.op != "integral" or not set(INFINITIES).isdisjoint(binder.args[2:]):
        return []
    width = binder.args[3] - binder.args[2]
    return [] if goal.context.is_evident(Fact(width, ">")) else [Cases(width, zero_apart=True)]


def compare(goal: Goal) -> Iterator[Move]:
    term = goal.claim.term
    for binder in atoms(term, "sum", "integral")[:1]:
        mark = fresh_variable("w", goal.variables)
        marked = replace(term, binder, mark)
        weight = goal.context.algebra.normal(derivative(marked, mark.value))
        side = -region_of(goal).side(substitute(weight, {mark.value: binder}))
        totals = list(_bounding_totals(binder))
        if mark.value not in weight.variables:
            # The claim's own bound, as a function of one end.
            bound = -substitute(marked, {mark.value: ZERO}) / weight
            for end, sign in zip(binder.args[2:], (-1, 1), strict=True):
                if end.op == "variable":
                    shift = 1 if binder.op == "sum" and sign > 0 else 0
                    totals.insert(0, sign * substitute(bound, {end.value: binder.args[1] - shift}))
        for total in totals if side else ():
            yield Move(1, chain(*_nonempty(goal, binder), Telescope(binder, total, side), _named(goal, binder)))
        if binder.op == "sum" and binder.args[3] is INFINITY and (start := binder.args[2].rational) in range(100):
            # The comparison is closer once the first terms are added up exactly.
            yield Move(1, Plan(Peel(binder, -8 if start in range(8) else -90)))
