"""Read a step as a tree with operators, and its context as premises."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from symcv.checking.manuscripts.facts import Equation, Fact, Kind, is_real_type, stem
from symcv.checking.manuscripts.inside.letters import (
    free_letters,
    free_letters_in,
    not_random,
    range_letters,
    space_of,
    subscript_letters,
)
from symcv.checking.manuscripts.inside.meanings import POINTS, meanings, with_properties
from symcv.checking.manuscripts.inside.opener import Opener
from symcv.checking.manuscripts.inside.vectors import checked
from symcv.checking.manuscripts.notation import Notation, name_of
from symcv.checking.operators.arithmetic import where_defined
from symcv.checking.operators.premises import Premise, recurrences
from symcv.checking.operators.trees import (
    OUTCOME,
    binds,
    free_variables,
    is_trivial,
    kind,
    letter_of,
    operators,
    range_of,
)
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, subterms, tied_names, variable
from symcv.syntax import to_latex

_COUNTERS = frozenset("ijknst")


@dataclass(frozen=True)
class Problem:
    statement: Node
    facts: list[Fact]  # the sure ones, with the lines that may serve
    equations: list[Equation]
    notation: Notation


class Source(NamedTuple):
    position: int
    premise: Premise
    is_line: bool
    is_definition: bool


class Reading:
    def __init__(self, problem: Problem) -> None:
        self.problem, notation = problem, problem.notation
        definitions = {f.defines: free_letters_in(f.node.args[1], notation) for f in problem.facts if f.defines}
        definitions |= {name_of(e.left): free_letters(e.right) for e in problem.equations if not e.parameters}
        self.opener = Opener(
            notation,
            definitions,
            [
                to_latex(variable(name)) if name not in notation.unknowns else notation.unknowns[name].source
                for name in sorted(problem.statement.variables)
            ],
        )
        # A first reading shows how the letters are used, and so what they are in the second.
        self.tree = cache(self._tree)
        self.goal = self.tree(problem.statement)
        for fact in problem.facts:
            if fact.defines:
                self.tree(fact.node)
        reals = frozenset().union(*(fact.node.variables for fact in problem.facts if is_real_type(fact.node)))
        if "not real" in notation.marks or reals & range_letters(self.goal, ":run"):
            raise InputError("the laws of real sums and positive measures may not hold")
        self.indices = frozenset(self.opener.indices)
        self.sources = self._sources()
        self.fixed = not_random(self.goal, [s.premise.node for s in self.sources], self.opener, problem.facts)
        if self.fixed is not None:
            self.opener.is_random = self._is_random
        self.tree.cache_clear()
        self.goal = self.tree(problem.statement)
        self.sources = self._sources()
        space = space_of(self.goal, [s.premise.node for s in self.sources], self.opener)
        plain = (problem.facts[s.position] for s in self.sources if s.position < len(problem.facts))
        properties = [said for fact in plain if not fact.under and (said := notation.said_by(fact.node))]
        self.space = with_properties(space, properties, self.opener)

    def _tree(self, node: Node) -> Node:
        """Only an equation may be one between vectors."""
        tree, unknowns = self.opener.tree(node, {}), self.problem.notation.unknowns
        has_vectors = any(unknowns[name].refusal for name in node.variables if name in unknowns)
        return checked(tree, self.opener.declared) if has_vectors else tree

    def _is_random(self, name: str) -> bool:
        sequence = f"{stem(name)}_" if "_" in name else name
        is_defined = any(name == each or each.startswith(sequence) and "_" in name for each in self.opener.definitions)
        return is_defined or {name, sequence}.isdisjoint(self.fixed or ())

    def _sources(self) -> list[Source]:
        facts, found = self.problem.facts, []
        for position, fact in enumerate(facts):
            with suppress(InputError):
                for premise in self._of_fact(fact):
                    for each in (premise, *self._of_list(premise, fact.listed)):
                        found.append(Source(position, each, fact.kind is Kind.LINE, bool(fact.defines)))
        for position, equation in enumerate(self.problem.equations, len(facts)):
            with suppress(InputError):
                found.append(Source(position, self._of_equation(equation), not equation.defines, equation.defines))
        others = [s for s in found if not s.is_line or set(s.premise.node.args) != set(self.goal.args)]
        return linked(self.goal, others)

    def _of_fact(self, fact: Fact) -> Iterator[Premise]:
        said = self.opener.notation.said_by(fact.node)
        if not said or said.name == "in":
            yield self._of_relation(self.tree(fact.node), fact)
            return
        for relation, conditions in meanings(said, self.opener, self.goal):
            premise, points = self._of_relation(relation, fact), relation.variables & {x.value for x in POINTS}
            yield replace(premise, conditions=premise.conditions + conditions, for_all=premise.for_all | points)

    def _of_list(self, premise: Premise, listed: tuple[str, ...]) -> Iterator[Premise]:
        """What holds for the first of a list holds for all, and a sum that gives no range runs over them."""
        ends, index = [self.opener.name(name, {}) for name in listed], variable("k'")
        if not ends or any(not end.op.endswith("_.") for end in ends):
            return
        node = _with_index(premise.node, ends[0], index)
        between = (apply(sign, index, end.args[0]) for sign, end in zip((">=", "<="), ends, strict=False))
        unnamed = {range_of(each) for each in subterms(self.goal) if binds(each) and range_of(each).is_unnamed}
        named = {x for fact in self.problem.facts for x in fact.subjects if x.startswith(f"{stem(listed[0])}_")}
        if any(not re.fullmatch("[2ij]", name.partition("_")[2]) for name in named - set(listed)):
            unnamed = set()
        for conditions in (tuple(between), *(tuple(over.conditions(index)) for over in unnamed)):
            yield Premise(node, premise.conditions + conditions, premise.for_all | {index.value}, premise.for_each)

    def _of_relation(self, node: Node, fact: Fact) -> Premise:
        for_all = (fact.for_all | _shared(node) if fact.defines else fact.for_all) - self.opener.notation.particular
        under = sorted(fact.under, key=lambda condition: condition.key)
        is_everywhere = fact.kind is not Kind.LOCAL and not fact.is_occasional
        premise = self._premise(node, for_all, under, is_everywhere=is_everywhere, defines=bool(fact.defines))
        if fact.is_confined:
            return replace(premise, for_all=frozenset(), for_each=frozenset())
        if fact.kind is Kind.SUPPOSED:  # f(x) > 1 may be one case, at one point
            return replace(premise, for_each=premise.for_each & subscript_letters(node))
        return premise

    def _of_equation(self, equation: Equation) -> Premise:
        parameters = {name: variable(f"{name}'") for name in equation.parameters}
        node = apply("=", *(self.opener.read(side, parameters) for side in (equation.left, equation.right)))
        checked(node, self.opener.declared)
        for_all = _shared(node) - self.opener.notation.particular if equation.defines else frozenset()
        return self._premise(
            node,
            for_all | {each.value for each in parameters.values()},
            list(equation.under),
            is_everywhere=True,
            defines=True,
        )

    def _premise(
        self, node: Node, for_all: frozenset[str], under: list[Node], *, is_everywhere: bool, defines: bool
    ) -> Premise:
        """An index that was not singled out stands for any, within the range that was given for it."""
        calls = [term for term in subterms(node) if kind(term) == "call"]
        indices = frozenset().union(*map(free_variables, calls)) - self.opener.definitions.keys() - {OUTCOME.value}
        for_all &= indices
        stepping = {name for _, name in recurrences(node) if name in _COUNTERS}
        general = (self.indices - range_letters(self.goal, ":run")) | stepping
        for_each = (indices & general) - for_all - self.opener.notation.particular
        in_force = {f.node: self.tree(f.node) for f in self.problem.facts if f.kind is not Kind.LINE and not f.under}
        ranges = [each for each, tree in in_force.items() if _gives_range(tree, for_all | for_each)]
        if is_everywhere and {stem(letter_of(call)) for call in calls}.isdisjoint(map(stem, self.opener.drawn)):
            for_all |= {OUTCOME.value}
        trees = {each: self.tree(each) for each in under + ranges if not is_trivial(each)}
        conditions = (
            tree for each, tree in trees.items() if each not in in_force or tree.variables & (for_all | for_each)
        )
        defined = (
            each for each in where_defined(node) if each.variables & (for_all | for_each) and not operators(each)
        )
        return Premise(node, (*conditions, *(defined if not defines else ())), for_all, for_each)


def _gives_range(condition: Node, names: frozenset[str]) -> bool:
    """Unlike `a_t > 0`, which says something of a sequence, `t > t_0` says which t are meant."""
    sides = condition.args[0].args[:1] if condition.args[0].op == "call:∈" else condition.args
    is_side = any(not operators(side) and side.variables & names for side in sides)
    is_on_term = any(each.variables & names for each in operators(*sides))
    return is_side and not is_on_term


def _with_index(node: Node, term: Node, index: Node) -> Node:
    """With another index in one term of a sequence."""
    if node.op.replace("∇", "").startswith(term.op) and node.args[0] is term.args[0]:
        return Node(node.op, (index, *node.args[1:]))
    return Node(node.op, tuple(_with_index(arg, term, index) for arg in node.args), node.value)


def _shared(definition: Node) -> frozenset[str]:
    """A definition whose two sides show an index defines a whole sequence."""
    return definition.args[0].variables & definition.args[1].variables


def linked(goal: Node, sources: list[Source]) -> list[Source]:
    """Those that share a name with the goal, directly or through one another."""

    def leaves(node: Node) -> frozenset[str]:
        names = {term.value or term.op for term in subterms(node) if kind(term) == "call" or term.op == "variable"}
        return frozenset(name for name in names if name[0] not in "#~" and name[-1] not in "'∈")

    theirs = [leaves(source.premise.node) for source in sources]
    names = tied_names(leaves(goal), theirs)
    return [source for source, each in zip(sources, theirs, strict=True) if each & names]
