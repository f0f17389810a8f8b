"""Search for a proof inside the terms of a step, from as few earlier lines as will do. This runs in a worker."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from symcv.checking.manuscripts.inside.context import Problem, Reading, Source, linked
from symcv.checking.manuscripts.inside.letters import averaged
from symcv.checking.operators.arithmetic import Given
from symcv.checking.operators.premises import Premise, calls_in, unfolded
from symcv.checking.operators.search import Search
from symcv.checking.operators.trees import (
    OUTCOME,
    binds,
    is_trivial,
    operators,
)
from symcv.core.errors import InputError
from symcv.core.tree import subterms
from symcv.prover.decide import OutOfTime

_LAST_LINES = 1, 3


class Found(NamedTuple):
    used: list[int]  # positions among the facts and then the equations
    note: str


def prove_inside(problem: Problem, seconds: float) -> Found | None:
    found = None
    with suppress(OutOfTime, InputError, RecursionError):
        attempt = _Attempt(Reading(problem), seconds)
        for found in attempt.proofs():  # noqa: B007  (the last one that there is time for)
            pass
    return found


class _Attempt:
    def __init__(self, reading: Reading, seconds: float) -> None:
        self.goal, self.sources, self.fixed = reading.goal, reading.sources, reading.fixed
        self.search = Search(reading.space, seconds)
        self.at_a_glance = True  # without opening any operator
        plain = [s for s in self.sources if not (s.is_line or s.premise.conditions or operators(s.premise.node))]
        given = tuple(source.premise.node for source in plain)
        if not self.search.may_hold(given):  # they cannot all be meant here
            self.sources, given = [source for source in self.sources if source not in plain], ()
        self.sources = [each for source in self.sources for each in self._with_special_cases(source, given)]

    def _with_special_cases(self, source: Source, given: Given) -> Iterator[Source]:
        """An equation for a range of indices can be put in at those that are known to be in that range."""
        yield source
        premise = source.premise
        is_ranged = premise.conditions and (premise.for_all | premise.for_each) - {OUTCOME.value}
        for each in premise.instances(calls_in(self.goal), {}) if premise.node.op == "=" and is_ranged else ():
            if self.search.meets(each.conditions, given):
                yield source._replace(premise=Premise(each.node, for_all=premise.for_all & {OUTCOME.value}))

    def proofs(self) -> Iterator[Found]:
        """With ever fewer of the earlier lines, and at last without the definitions."""
        lines = [source for source in self.sources if source.is_line]
        # The last line is the usual one, and by itself it makes a quicker proof.
        for at_a_glance, chosen in product(
            (True, False), [lines[-count:] for count in _LAST_LINES if count < len(lines)] + [lines]
        ):
            self.at_a_glance = at_a_glance
            if self._proves(chosen):
                break
        else:
            return
        yield self._found(chosen)
        for line in chosen:
            fewer = [other for other in chosen if other is not line]
            if self._proves(fewer):
                yield self._found(chosen := fewer)
        if any(source.is_definition for source in self.sources):
            self.sources = [source for source in self.sources if not source.is_definition]
            if self._proves(chosen):
                yield self._found(chosen)

    def _with(self, lines: list[Source]) -> list[Source]:
        return [source for source in self.sources if not source.is_line or source in lines]

    def _proves(self, lines: list[Source]) -> bool:
        """Putting in equations may hide a pattern, so it tries the plain definitions, then all, then none."""
        sources = self._with(lines)
        equations = [source for source in sources if source.premise.is_rule]
        plain = [source for source in equations if source.is_definition and not source.premise.recurs]
        goals = set()
        for chosen in plain, equations, []:
            rules = [source.premise for source in reversed(chosen)]
            goal = unfolded(self.goal, rules)
            premises = [_unfolded(source.premise, rules) for source in sources if source not in chosen]
            if goal not in goals and self.search.run(goal, premises, at_a_glance=self.at_a_glance):
                return True
            goals.add(goal)
        return False

    def _found(self, lines: list[Source]) -> Found:
        used, terms = linked(self.goal, self._with(lines)), list(subterms(self.goal))
        inside = averaged(self.goal).union(*(averaged(source.premise.node) for source in used))
        fixed = sorted(name.rstrip("_") for name in inside & (self.fixed or frozenset()))
        is_euclidean = any(term.op == "inner:" or term.op == "norm:" in self.search.space.euclidean for term in terms)
        taken = ["them as defined and finite"] * any(map(binds, terms))
        taken += [f"{', '.join(fixed)} as not random"] * bool(fixed)
        taken += ["the inner product as real and the norm as its own"] * is_euclidean
        note = "proved from what stands inside its terms" + (f", taking {'; '.join(taken)}" if taken else "")
        return Found([source.position for source in used], note)


def _unfolded(premise: Premise, rules: list[Premise]) -> Premise:
    conditions = (unfolded(condition, rules) for condition in premise.conditions)
    return replace(
        premise, node=unfolded(premise.node, rules), conditions=tuple(c for c in conditions if not is_trivial(c))
    )
