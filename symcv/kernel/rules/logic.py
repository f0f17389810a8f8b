"""Rules that know no function: cases, lemmas and names."""

from dataclasses import dataclass

from symcv.core.tree import Node, replace, variable
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.proofs import Rule, require


@dataclass(frozen=True)
class Evident(Rule):
    """The claim follows from the normal form and the ranges, or the hypotheses cannot hold."""

    def premises(self, goal: Goal) -> list[Goal]:
        require(goal.context.is_evident(goal.claim) or goal.context.is_contradictory, "a step is not evident")
        return []


@dataclass(frozen=True)
class Cases(Rule):
    """term < 0 or term >= 0; with `zero_apart`, term < 0, term = 0 or term > 0."""

    term: Node
    zero_apart: bool = False

    def premises(self, goal: Goal) -> list[Goal]:
        cases = [Fact(-self.term, ">"), *(Fact(self.term, r) for r in (("=", ">") if self.zero_apart else (">=",)))]
        return [goal.defining(self.term), *map(goal.assuming, cases)]


@dataclass(frozen=True)
class Have(Rule):
    """Show a fact, then use it."""

    fact: Fact

    def premises(self, goal: Goal) -> list[Goal]:
        return [goal.defining(self.fact.term), goal.asking(*self.fact), goal.assuming(self.fact)]


@dataclass(frozen=True)
class Forget(Rule):
    """Do without some hypotheses."""

    facts: tuple[Fact, ...]

    def premises(self, goal: Goal) -> list[Goal]:
        dropped = {*self.facts, *map(goal.context.hypothesis, self.facts)}
        return [Goal.make((fact for fact in goal.given if fact not in dropped), goal.integers, goal.claim)]


@dataclass(frozen=True)
class Let(Rule):
    """Name a term with a new variable."""

    name: str
    term: Node

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.name not in goal.variables | self.term.variables, f"{self.name} is not a new name")
        new, value = variable(self.name), goal.context.algebra.poly(self.term)
        is_whole = goal.context.is_evident(Fact(self.term, "integer"))
        integers = goal.integers | {self.name} if is_whole else goal.integers - {self.name}
        claim, *given = (Fact(replace(term, value.tree, new), relation) for term, relation in (goal.claim, *goal.given))
        return [goal.defining(self.term), Goal.make([*given, Fact(new - self.term, "=")], integers, claim)]


@dataclass(frozen=True)
class Substitute(Rule):
    """Replace a variable by a term that equals it."""

    name: str
    term: Node

    def premises(self, goal: Goal) -> list[Goal]:
        claim, *given = (fact.at(self.name, self.term) for fact in (goal.claim, *goal.given))
        if self.name in goal.integers and not goal.context.is_evident(Fact(self.term, "integer")):
            given.append(Fact(self.term, "integer"))
        equal = goal.asking(variable(self.name) - self.term, "=")
        return [goal.defining(self.term), equal, Goal.make(given, goal.integers, claim)]
