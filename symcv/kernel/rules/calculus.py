"""The mean value theorem, in two forms. The other variables stay fixed, and the moving one runs through the reals."""

from dataclasses import dataclass

from symcv.core.derivatives import derivative
from symcv.core.tree import INFINITIES, ZERO, Node
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.proofs import Rule, require
from symcv.kernel.rules.lines import beyond, far_bounds, require_continuous, value_at


def _lies_beyond(goal: Goal, name: str, end: Node, side: int, strictly: bool) -> list[Goal]:
    facts = beyond(name, end, side, ">" if strictly else ">=")
    return [premise for fact in facts for premise in (goal.defining(end), goal.asking(*fact))]


def _relations(goal: Goal, strict_inside: bool) -> tuple[str, str]:
    """What is needed at the ends, and of the derivative. Strictness may come from either."""
    relation = goal.claim.relation
    require(relation in (">", ">=") or (relation == "=" and not strict_inside), "the claim must be a comparison")
    return (">=", ">") if strict_inside else (relation, relation if relation == "=" else ">=")


@dataclass(frozen=True)
class Monotone(Rule):
    """The claim holds at an end, and its term grows on the way from there to the point."""

    name: str
    end: Node
    side: int
    by_limit: bool = False
    strict_inside: bool = False

    def premises(self, goal: Goal) -> list[Goal]:
        name, end, side, term = self.name, self.end, self.side, goal.claim.term
        at_end, inside = _relations(goal, self.strict_inside)
        require_continuous(term, name)
        apart = self.by_limit or self.strict_inside
        others, far = goal.without(name), far_bounds(goal, name, side)
        on_the_way = others.assuming(*beyond(name, end, side, ">"), *(Fact(bound, ">") for bound, _ in far))
        reached = [] if end in INFINITIES else [Fact(bound, ">" if apart else r).at(name, end) for bound, r in far]
        start = others.assuming(*reached)
        exists, value = value_at(start, term, name, end, side, self.by_limit)
        slope = derivative(term, name)
        return [
            *_lies_beyond(goal, name, end, side, apart),
            on_the_way.asking(term + slope, "defined"),
            exists,
            start.asking(value, at_end),
            on_the_way.asking(slope * side, inside),
        ]


@dataclass(frozen=True)
class Arch(Rule):
    """The claim holds at both ends, and its term first rises, then falls: its derivative over `scale` decreases.

    With a scale of 1 this is concavity.
    """

    name: str
    low: Node
    high: Node
    scale: Node
    low_by_limit: bool = False
    high_by_limit: bool = False
    strict_inside: bool = False

    def premises(self, goal: Goal) -> list[Goal]:
        name, term = self.name, goal.claim.term
        require(goal.claim.relation != "=", "the claim must be an inequality")
        at_ends, inside = _relations(goal, self.strict_inside)
        require_continuous(term, name)
        ends = (self.low, 1, self.low_by_limit), (self.high, -1, self.high_by_limit)
        others = goal.without(name)
        between = others.assuming(*(fact for end, side, _ in ends for fact in beyond(name, end, side, ">")))
        width = ZERO if self.low in INFINITIES or self.high in INFINITIES else self.high - self.low
        apart = self.low_by_limit or self.high_by_limit or self.strict_inside
        start = others.assuming(Fact(width, ">" if apart and width is not ZERO else ">="))
        values = [value_at(start, term, name, *end) for end in ends]
        slope = derivative(term, name)
        bend = derivative(between.context.algebra.normal(slope / self.scale), name)
        return [
            *_lies_beyond(goal, name, self.low, 1, self.low_by_limit or self.strict_inside),
            *_lies_beyond(goal, name, self.high, -1, self.high_by_limit or self.strict_inside),
            between.asking(term + slope + self.scale, "defined"),
            between.asking(self.scale, ">"),
            between.asking(bend, "defined"),
            *(exists for exists, _ in values),
            *(start.asking(value, at_ends) for _, value in values),
            between.asking(-bend, inside),
        ]
