"""Sums, products, integrals and limits."""

from dataclasses import dataclass

from symcv.core.derivatives import derivative
from symcv.core.functions import domain
from symcv.core.tree import INFINITIES, INFINITY, Node, add, apply, fresh_variable, replace, substitute, subterms
from symcv.kernel.goals import ABSURD, Fact, Goal
from symcv.kernel.proofs import Rule, require
from symcv.kernel.rules.lines import beyond, require_continuous, value_at


def open_binder(
    goal: Goal, binder: Node, taken: frozenset[str] = frozenset(), closed: bool = False
) -> tuple[Goal, Node, Node]:
    """The hypotheses within a sum, product or integral, its body, and its variable under a new name."""
    require(binder.op in ("sum", "product", "integral"), "the term is no sum, product or integral")
    body, bound, low, high = binder.args
    new = fresh_variable(bound.value, goal.variables | goal.integers | binder.variables | taken)
    is_integral = binder.op == "integral"
    relation = ">" if is_integral and not closed else ">="
    within = [*beyond(new.value, low, 1, relation), *beyond(new.value, high, -1, relation)]
    integers = goal.integers if is_integral else goal.integers | {new.value}
    return Goal.make([*goal.given, *within], integers, ABSURD), substitute(body, {bound.value: new}), new


def _ends_are_sound(goal: Goal, binder: Node) -> list[Goal]:
    finite = [end for end in binder.args[2:] if end not in INFINITIES]
    whole = [] if binder.op == "integral" else [goal.asking(end, "integer") for end in finite]
    return [goal.asking(add(finite), "defined"), *whole]


def _growth(goal: Goal, binder: Node, total: Node) -> tuple[list[Goal], Goal, Node, Node, Node]:
    """Set a running total, written in the bound variable, beside a sum or an integral.

    Returns side conditions, the hypotheses within, the body, and the total's rate of growth and whole growth.
    """
    require(binder.op != "product", "a product has no running total")
    inside, body, x = open_binder(goal, binder, total.variables)
    _, bound, low, high = binder.args
    total = substitute(total, {bound.value: x})
    conditions, is_finite = _ends_are_sound(goal, binder), low not in INFINITIES and high not in INFINITIES
    if binder.op == "sum":
        rate, high = substitute(total, {x.value: x + 1}) - total, high if high in INFINITIES else high + 1
    else:
        rate = derivative(total, x.value)
    conditions.append(inside.asking(body + total + rate, "defined"))
    if is_finite:
        conditions.append(goal.asking(high - low, ">="))
    simple = inside.context.algebra.normal(total)
    if binder.op == "integral":
        require_continuous(inside.context.algebra.normal(body) + simple, x.value)
        conditions.append(inside.asking(simple, "defined"))
    values = []
    for end, side in (high, -1), (low, 1):
        by_limit = end in INFINITIES or binder.op == "integral"
        exists, value = value_at(goal, simple if by_limit else total, x.value, end, side, by_limit)
        conditions.append(exists)
        values.append(value)
    if binder.op == "integral" and is_finite:
        conditions.append(goal.asking(high - low, ">"))
    return conditions, inside, body, rate, values[0] - values[1]


@dataclass(frozen=True)
class Finite(Rule):
    """A finite sum or product of defined terms is defined, as is the integral of a continuous function."""

    def premises(self, goal: Goal) -> list[Goal]:
        binder, relation = goal.claim
        inside, body, x = open_binder(goal, binder, closed=True)
        require(relation == "defined" and set(INFINITIES).isdisjoint(binder.args[2:]), "the range must be finite")
        conditions = [*_ends_are_sound(goal, binder), inside.asking(body, "defined")]
        if binder.op == "integral":
            require_continuous(inside.context.algebra.normal(body), x.value)
            conditions.append(goal.asking(binder.args[3] - binder.args[2], ">="))
        return conditions


@dataclass(frozen=True)
class Dominated(Rule):
    """A series or an integral converges if its terms are no larger than the growth of a total with finite limits."""

    total: Node

    def premises(self, goal: Goal) -> list[Goal]:
        require(goal.claim.relation == "defined", "the claim is not about convergence")
        conditions, inside, body, rate, _ = _growth(goal, goal.claim.term, self.total)
        return [*conditions, inside.asking(rate + body, ">="), inside.asking(rate - body, ">=")]


@dataclass(frozen=True)
class Telescope(Rule):
    """A sum or an integral is at most (side 1), at least (-1) or just (0) the growth of a total, term by term."""

    binder: Node
    total: Node
    side: int

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.side in (1, 0, -1), "the side must be 1, 0 or -1")
        conditions, inside, body, rate, growth = _growth(goal, self.binder, self.total)
        sign, relation = (self.side, ">=") if self.side else (1, "=")
        termwise = inside.asking((rate - body) * sign, relation)
        compared = goal.assuming(Fact((growth - self.binder) * sign, relation))
        return [goal.defining(self.binder), *conditions, termwise, compared]


@dataclass(frozen=True)
class Peel(Rule):
    """Take the last `count` terms out of a sum or a product in the claim; if `count` is negative, the first ones."""

    binder: Node
    count: int = 1

    def premises(self, goal: Goal) -> list[Goal]:
        (term, relation), op, count = goal.claim, self.binder.op, self.count
        require(op in ("sum", "product") and relation != "defined", "the term is no sum or product")
        body, bound, low, high = self.binder.args
        require((high if count > 0 else low) not in INFINITIES, "an infinite end has no term")
        if count > 0:
            kept, taken = (low, high - count), (high - count + 1, high)
        else:
            kept, taken = (low - count, high), (low, low - count - 1)
        peeled = apply("add" if op == "sum" else "mul", *(apply(op, body, bound, *ends) for ends in (kept, taken)))
        enough = [] if low in INFINITIES or high in INFINITIES else [goal.asking(high - low + 1 - abs(count), ">=")]
        return [goal.defining(self.binder), *enough, goal.asking(replace(term, self.binder, peeled), relation)]


@dataclass(frozen=True)
class Limit(Rule):
    """Find a limit from each side on which its body is defined, within `reach` of the point (or beyond 1/reach)."""

    binder: Node
    reach: Node

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.binder.op == "limit", "the term is no limit")
        (body, bound, end), reach = self.binder.args, self.reach
        x = fresh_variable(bound.value, goal.variables | goal.integers | self.binder.variables | reach.variables)
        body = substitute(body, {bound.value: x})
        conditions = [goal.asking(reach if end in INFINITIES else reach + end, "defined"), goal.asking(reach, ">")]
        values = []
        for side in [-1] if end is INFINITY else [1] if end in INFINITIES else [1, -1]:
            far = -side / reach if end in INFINITIES else end + side * reach
            close = [*beyond(x.value, end, side, ">"), *beyond(x.value, far, -side, ">")]
            near = Goal.make([*goal.given, *close], goal.integers, ABSURD)
            if not _is_nowhere_defined(near, body):
                exists, value = value_at(goal, near.context.algebra.normal(body), x.value, end, side, by_limit=True)
                conditions += [near.asking(body, "defined"), exists]
                values.append(value)
        require(values, "the body is defined on neither side")
        agree = goal.asking(values[0] - values[-1], "=")
        return [*conditions, agree, goal.assuming(Fact(self.binder - values[0], "="), Fact(self.binder, "defined"))]


def _is_nowhere_defined(goal: Goal, term: Node) -> bool:
    for part in subterms(term, within_binders=False):
        ways = domain(part)
        if len(ways) == 1 and ways[0] and goal.assuming(*map(Fact.of, ways[0])).context.is_contradictory:
            return True
    return False
