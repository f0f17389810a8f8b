"""Bring hypotheses into the form of bounds on variables, and put them to use."""

from collections.abc import Iterator

from symcv.algebra.normal import ALLOWED, NEGATIVE, POSITIVE
from symcv.algebra.polynomials import coefficient, expand
from symcv.algebra.polynomials import term as power_product
from symcv.core.functions import log
from symcv.core.tree import BINDERS, number, subterms, variable
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.rules import Apply, Cases, Forget, Have, Polynomial, Product, Sum, WhereDefined
from symcv.kernel.rules.lines import slope_in
from symcv.prover.grouping import grouped, is_varying_exponential
from symcv.prover.methods.contradiction import by_contradiction
from symcv.prover.methods.polynomials import QUICK
from symcv.prover.plans import EVIDENT, Move, Plan, chain, have, without
from symcv.prover.plausibility import looks_false
from symcv.prover.regions import region_of
from symcv.prover.roots import roots
from symcv.prover.shapes import atoms, hardness, is_algebraic


def _is_bound(fact: Fact) -> bool:
    """Whether a hypothesis compares one variable with a constant."""
    return len(fact.term.variables) == 1 and slope_in(fact.term, min(fact.term.variables)) is not None


def tidy(goal: Goal) -> Iterator[Move]:
    if looks_false(goal.asking(goal.claim.term, "defined")):
        yield Move(0, Plan(WhereDefined()), final=True)
    elif plan := _drop_unrelated(goal) or _simplify_one(goal):
        yield Move(0, plan, final=True)
    elif idle := next((fact for fact in goal.given if _is_idle(goal, fact)), None):
        # Samples can miss the corner in which it matters, if there are several variables.
        is_safe = len(goal.variables) == 1 or idle.relation == "integer"
        yield Move(0 if is_safe else 2, Plan(Forget((idle,))), final=is_safe)


def _drop_unrelated(goal: Goal) -> Plan | None:
    """Forget what is said of variables that the claim does not mention, if their effect on the others can be kept."""
    names = goal.claim.term.variables
    others = [fact for fact in goal.given if not fact.term.variables <= names]
    if not others:
        return None
    wider = without(goal, *others)
    bounds = [
        Fact((variable(name) - number(end)) * side, ">" if is_open else ">=")
        for name, values in goal.box().items()
        for end, is_open, side in ((values.low, values.low_open, 1), (values.high, values.high_open, -1))
        if name in names and not isinstance(end, float)
    ]
    lost = [bound for bound in bounds if not wider.context.is_evident(bound)]
    return None if looks_false(wider.assuming(*lost)) else chain(*map(Have, lost), Forget(tuple(others)))


def _simplify_one(goal: Goal) -> Plan | None:
    for fact in goal.given:
        if fact.relation not in ALLOWED or (_is_bound(fact) and fact.relation != "!="):
            continue
        if fact.term is goal.claim.term or not fact.term.variables or atoms(fact.term, *BINDERS):
            continue
        rest = without(goal, fact)
        if rest.context.is_evident(fact):
            return Plan(Forget((fact,)))
        if fact.relation == "!=":
            return Plan(Cases(fact.term, zero_apart=True), (Plan(Forget((fact,))), EVIDENT, Plan(Forget((fact,)))))
        if plan := _without_signed_factors(rest, fact) or _as_bounds(goal, rest, fact) or _logged(rest, fact):
            return plan
    return None


def _is_idle(goal: Goal, fact: Fact) -> bool:
    """Whether an awkward hypothesis narrows the region, although the claim holds beyond it."""
    if fact.relation == "defined" or atoms(fact.term, *BINDERS):
        return False
    if fact.relation != "integer" and is_algebraic(fact.term, fact.term.variables):
        return False
    rest = without(goal, fact)
    if not looks_false(rest.asking(*fact)):
        return False
    return not looks_false(rest) and all(value.is_finite() for value in region_of(rest).values(rest.claim.term))


def _without_signed_factors(rest: Goal, fact: Fact) -> Plan | None:
    algebra = rest.context.algebra
    coefficient, powers = algebra.factors(expand(fact.term))
    signed = {base: q for base, q in powers.items() if q > 0 and base.variables and algebra.signs(expand(base)) == {1}}
    if not signed:
        return None
    simpler = (power_product({base: q for base, q in powers.items() if base not in signed}) * coefficient).tree
    return chain(have(simpler, fact.relation, Plan(Polynomial(QUICK))), Forget((fact,)))


def _logged(rest: Goal, fact: Fact) -> Plan | None:
    """Take logarithms of a comparison between two products of exponentials."""
    groups = grouped(expand(fact.term), is_varying_exponential)
    sides = {rest.context.algebra.signs(poly): poly for poly in groups.values()}
    is_shared = not set(atoms(fact.term, "exp")).isdisjoint(atoms(rest.claim.term, "exp"))
    is_explicit = any(slope_in(fact.term, name) for name in fact.term.variables)
    if len(groups) != 2 or sides.keys() != {POSITIVE, NEGATIVE} or (is_shared and is_explicit):
        return None
    left, right = log(sides[POSITIVE].tree), log((-sides[NEGATIVE]).tree)
    return chain(have(left - right, fact.relation, chain(Apply("exp", left, right), EVIDENT)), Forget((fact,)))


def _as_bounds(goal: Goal, rest: Goal, fact: Fact) -> Plan | None:
    """Trade a nonlinear condition on one variable for the ends of its range."""
    if len(fact.term.variables) > 1 or fact.relation == "=":
        return None
    (name,) = fact.term.variables
    x, region = variable(name), region_of(goal)
    found = [goal.context.algebra.normal(root) for root in roots(fact.term, name)]
    found = [root for root in found if region.values(root)[0].is_finite()]
    if found and goal.claim.term.variables == {name} and _is_bound(goal.claim):
        return None  # this may be the very goal that the trade sets
    for root in found:
        if region.signs(x - root) >= {1, -1}:
            return Plan(Cases(x - root))
    bounds = [Fact((x - root) * side, fact.relation) for root in found if (side := region.side(x - root))]
    bounds = [bound for bound in bounds if not rest.context.is_evident(bound)]
    # The sign of something in the claim stays useful, even where the bounds imply it.
    is_useful = not set(subterms(goal.claim.term)).isdisjoint({fact.term, (-expand(fact.term)).tree})
    if (is_useful and not bounds) or looks_false(rest.assuming(*bounds).asking(*fact)):
        return None
    return chain(
        *(have(*bound, by_contradiction(bound, fact)) for bound in bounds), Forget(() if is_useful else (fact,))
    )


def subtract(goal: Goal) -> Iterator[Move]:
    """Take a multiple of a hypothesis from the claim, so that a function cancels."""
    term, relation = goal.claim
    for fact in (fact for fact in goal.given if fact.relation in (">", ">=", "=")):
        shared = [x for x in expand(fact.term).bases if x in expand(term).bases and not is_algebraic(x, x.variables)]
        for base in shared[-2:]:
            a, b = (coefficient(expand(x), base).tree for x in (term, fact.term))
            if region_of(goal).side(b) and (fact.relation == "=" or region_of(goal).side(a * b) > 0):
                rest = goal.context.algebra.normal(term - a / b * fact.term)
                used, alone = Plan(Product(a / b, fact.term)), Plan(Forget((fact,)))
                cost = 0 if hardness(rest) < hardness(term) / 2 else 1
                yield Move(cost, Plan(Sum(term - rest, rest), (used, alone)))
                if relation == fact.relation == ">":
                    yield Move(cost, Plan(Sum(rest, term - rest), (alone, used)))
