"""The search: put a claim to the prover, and failing that try each way of reducing it."""

import time
from collections.abc import Iterable
from functools import cache

from symcv.algebra.polynomials import expand
from symcv.checking.operators import lemmas, reductions
from symcv.checking.operators.arithmetic import Given, claim_of, forwards, verdict_on, where_defined
from symcv.checking.operators.normal import Normal, Space
from symcv.checking.operators.premises import WEAK, Premise, averaged, calls_in
from symcv.checking.operators.trees import Range, binds, body_at, fresh, is_trivial, kind, operators, range_of
from symcv.core.errors import InputError
from symcv.core.tree import ZERO, Node, add, apply, variable
from symcv.core.verdicts import Verdict
from symcv.kernel.claims import Claim
from symcv.prover.decide import OutOfTime

_DEEPEST = 4
_PATIENCE = 5  # the part of the time that one claim on real numbers may take
_WAYS = (
    reductions.by_cases,
    reductions.by_sign,
    reductions.point_by_point,
    reductions.by_coordinates,
    reductions.by_supremum,
    reductions.by_limit,
    lemmas.by_lemmas,
)


class Search:
    def __init__(self, space: Space, seconds: float) -> None:
        self.space, self.end, self.patience = space, time.monotonic() + seconds, seconds / _PATIENCE
        self.premises: list[Premise] = []
        self.points: dict[Node, Range] = {}  # the variables of the binders that have been opened
        self.entered: list[Node] = []  # the terms whose tangent is being taken
        self.normal = cache(lambda given, means_outside=False: Normal(given, space, means_outside=means_outside))
        self._claim = cache(lambda goal, given: claim_of(goal, given, self.normal(given)))
        self._verdicts: dict[Claim, Verdict | None] = {}

    def run(self, goal: Node, premises: list[Premise], *, at_a_glance: bool) -> bool:
        """Whether the goal holds wherever it is defined. Raises `OutOfTime`."""
        self.premises = sorted([*premises, *averaged(goal, premises)], key=lambda premise: bool(premise.conditions))
        if goal.op not in WEAK:
            return False
        try:
            from_zero = {each.node.args[each.node.op == "<="] for each in premises if _is_from_zero(each.node)}
            usual = (each for each in forwards(goal) if each.op != ">=" or each.args[0] not in from_zero)
            given = self.with_instances(goal, (*_surely_defined(goal), *usual))
            if at_a_glance:
                whole = claim_of(goal, given, self.normal(given), as_written=True)
                return self._decide(whole) is Verdict.PROVED or self.follows(goal, given)
            goals = dict.fromkeys([goal, reductions.in_terms_of_operators(goal, given)])
            is_proved = any(self.proves(each, given, _DEEPEST) for each in goals)
            return is_proved or reductions.by_induction(self, goal, given) or self._by_closed_form(goal, given)
        except (InputError, RecursionError):
            return False

    def proves(self, goal: Node, given: Given, depth: int) -> bool:
        given = self.with_instances(goal, given)
        if self.follows(goal, given):
            return True
        return bool(depth and operators(goal)) and any(way(self, goal, given, depth - 1) for way in _WAYS)

    def follows(self, goal: Node, given: Given) -> bool:
        """With each operator as a real number."""
        return goal in given or self.verdict(goal, given) is Verdict.PROVED

    def meets(self, conditions: Iterable[Node], given: Given) -> bool:
        """Those on plain numbers are judged by plain hypotheses, and membership must be stated."""
        plain = tuple(each for each in given if not operators(each))
        return all(
            each in given or (each.args[0].op != "call:∈" and self.follows(each, given if operators(each) else plain))
            for each in conditions
        )

    def may_hold(self, given: Given) -> bool:
        """Unless these hypotheses on plain numbers are seen to contradict one another."""
        names = add(map(variable, sorted(frozenset().union(*(each.variables for each in given)))))
        return len(given) < 2 or self.verdict(apply("<=", names, names), given) is not None

    def verdict(self, goal: Node, given: Given) -> Verdict | None:
        """None where the hypotheses cannot hold."""
        return self._decide(self._claim(goal, given))

    def _by_closed_form(self, goal: Node, given: Given) -> bool:
        """The prover has its own ways with a sum or an integral whose terms are elementary."""
        if not any(each.op in ("total:run", "total:span") for each in operators(goal)):
            return False
        claim = claim_of(goal, given, self.normal(given), opens_sums=True)
        return claim != self._claim(goal, given) and self._decide(claim) is Verdict.PROVED

    def _decide(self, claim: Claim) -> Verdict | None:
        if (left := self.end - time.monotonic()) <= 0:
            raise OutOfTime
        if claim not in self._verdicts:
            self._verdicts[claim] = verdict_on(claim, min(left, self.patience))
        return self._verdicts[claim]

    def with_instances(self, goal: Node, given: Given) -> Given:
        calls = calls_in(goal, *given)
        for premise in self.premises:
            for each in premise.instances(calls, self.points):
                if each.node not in given and self.meets(each.conditions, given):
                    given = (*given, each.node)
        return given

    def enter(self, over: Range, goal: Node, given: Given) -> tuple[Node, Given]:
        """A point of a range, and what is known there. The terms over that range are defined, so their bodies are."""
        self.points[point := fresh()] = over
        written = operators(goal, *filter(is_trivial, given))
        bodies = [body_at(each, point) for each in written if binds(each) and _are_alike(range_of(each), over)]
        known = (*given, *over.conditions(point))
        for each in (each for body in bodies for each in forwards(body, may_be_empty=True)):
            if (
                each.op == ">="
                and point.value in each.variables
                and not operators(each)
                and not self.follows(each, known)
            ):
                raise InputError("an inner sum may run backwards")
            known += (each,)
        return point, (*known, *(each for body in bodies for each in (apply("=", body, body), *_surely_defined(body))))


def _is_from_zero(node: Node) -> bool:
    """As `n >= 0` is, which lets a sum from 1 to n be empty."""
    return node.op in ("<=", ">=") and node.args[node.op == ">="] is ZERO


def _surely_defined(node: Node) -> list[Node]:
    """An indicator may be there to guard a term that is not defined."""
    return [] if any(kind(each) == "holds" for each in operators(node)) else where_defined(node)


def _are_alike(first: Range, second: Range) -> bool:
    pairs = zip(first.parts, second.parts, strict=False)
    return first.name == second.name and all(a is b or not expand(a) - expand(b) for a, b in pairs)
