"""Prove a step from what stands inside its unknown terms. The search runs in a worker."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from symcv.checking.manuscripts.facts import Equation, Fact, Kind, stem
from symcv.checking.manuscripts.opening import Opener
from symcv.checking.manuscripts.terms import Notation, letters_of, name_of
from symcv.checking.operators.normal import Space
from symcv.checking.operators.premises import Premise, calls_in, unfolded
from symcv.checking.operators.search import Search
from symcv.checking.operators.trees import OUTCOME, binds, free_variables, kind, operators
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, subterms, variable
from symcv.prover.decide import OutOfTime

_LOOKS_RANDOM = re.compile(
    "(?:[NSUVWXYZ]|[guvwxyz]|theta|xi|tau|zeta|omega|phi)(?:prime|bold)*(?:_.*)?|.*(?:hat|bar|tilde|check).*"
)
_STEP_SIZES = ("eta", "alpha", "gamma", "beta", "lambda")
_EVERYWHERE = (Kind.INTRODUCED, Kind.SUPPOSED, Kind.STANDING, Kind.COMMENT, Kind.LINE)


@dataclass(frozen=True)
class Problem:
    statement: Node
    facts: list[Fact]  # the sure ones, with the lines that may serve
    equations: list[Equation]
    notation: Notation


class Found(NamedTuple):
    used: list[int]  # the positions of the facts, and past them of the equations
    note: str


class _Source(NamedTuple):
    position: int
    premise: Premise
    is_line: bool
    is_definition: bool


def prove_inside(problem: Problem, seconds: float) -> Found | None:
    try:
        attempt = _Attempt(problem, seconds)
    except (InputError, RecursionError):
        return None
    conditions = [source for source in attempt.sources if not source.is_line]
    lines = [source for source in attempt.sources if source.is_line]
    best = None
    with suppress(OutOfTime, InputError, RecursionError):
        # The last line is the usual one, and by itself it makes a quicker proof and a shorter list.
        best = next(
            (some for some in [[], lines[-1:], lines][: len(lines) + 1] if attempt.proves(conditions + some)), None
        )
        for line in best if best and len(best) > 1 else ():
            fewer = [other for other in best or () if other is not line]
            best = fewer if fewer and attempt.proves(conditions + fewer) else best
    if best is None:
        return None
    return Found([source.position for source in _linked(attempt.goal, conditions + best)], attempt.note())


class _Attempt:
    def __init__(self, problem: Problem, seconds: float) -> None:
        self.problem, self.notation = problem, problem.notation
        definitions = {fact.defines: self.notation.letters(fact.node.args[1]) for fact in problem.facts if fact.defines}
        definitions |= {name_of(e.left): letters_of(e.right) for e in problem.equations if not e.parameters}
        self.opener = Opener(self.notation, definitions=definitions)
        goal = self.opener.tree(problem.statement, {})
        for fact in problem.facts:
            if fact.defines:
                self.opener.tree(fact.node, {})  # a sum in a definition may come to stand in the goal
        self.indices = frozenset(self.opener.indices)
        self.goal = goal
        others = [source.premise.node for source in _linked(goal, list(self._sources()))]
        self.fixed: set[str] | None = None
        self.fixed = _not_random(goal, others, self.opener, problem)
        if self.fixed is not None:
            self.opener.is_random = self._is_random
        self.goal = self.opener.tree(problem.statement, {})
        sources = {s for s in self._sources() if set(s.premise.node.args) != set(self.goal.args)}
        self.sources = _linked(self.goal, sorted(sources))
        self.search = Search(
            _space(self.goal, [source.premise.node for source in self.sources], self.notation), seconds
        )

    def proves(self, sources: list[_Source]) -> bool:
        """Equations that are no plain definitions are put in only on a second try, as they may hide a pattern."""
        equations = [source for source in sources if _is_rule(source.premise)]
        plain = [source for source in equations if source.is_definition and not _recurs(source.premise.node)]
        goals = set()
        for chosen in plain, equations:
            rules = [source.premise for source in reversed(chosen)]
            goal = unfolded(self.goal, rules)
            premises = [_unfolded(source.premise, rules) for source in sources if source not in chosen]
            if goal not in goals and self.search.run(goal, premises):
                return True
            goals.add(goal)
        return False

    def note(self) -> str:
        terms = list(subterms(self.goal))
        kinds = {kind(term) for term in terms}
        inside = frozenset().union(*(term.variables for term in terms if kind(term) == "mean"))
        fixed = sorted(
            name for name in self.fixed or () if name in inside or any(t.op.startswith(f"call:{name}_") for t in terms)
        )
        taken = ["that they are defined and finite"] * any(map(binds, terms))
        taken += [f"{', '.join(fixed)} as not random"] * bool(fixed)
        taken += ["the inner product as real and the norm as its own"] * (
            "inner" in kinds or "norm" in kinds and "norm:" in self.search.space.euclidean
        )
        return "proved from what stands inside its terms" + (f", taking {'; '.join(taken)}" if taken else "")

    def _is_random(self, name: str) -> bool:
        return name in self.opener.definitions or not {name, f"{stem(name)}_"} & (self.fixed or set())

    def _sources(self) -> Iterator[_Source]:
        facts = self.problem.facts
        for position, fact in enumerate(facts):
            with suppress(InputError):
                yield _Source(position, self._premise(fact), fact.kind is Kind.LINE, bool(fact.defines))
        for position, equation in enumerate(self.problem.equations, len(facts)):
            plain = {name: variable(name) for name in equation.parameters}
            with suppress(InputError):
                node = apply("=", *(self.opener.read(side, plain) for side in (equation.left, equation.right)))
                premise = self._generalised(
                    node,
                    [],
                    equation.parameters,
                    is_everywhere=True,
                    defines=equation.defines,
                    parameters=equation.parameters,
                )
                yield _Source(position, premise, not equation.defines, equation.defines)

    def _premise(self, fact: Fact) -> Premise:
        is_everywhere = fact.kind in _EVERYWHERE and not fact.is_occasional
        under = sorted(fact.under, key=lambda node: node.key)
        node = self.opener.tree(fact.node, {})
        return self._generalised(node, under, fact.for_all, is_everywhere=is_everywhere, defines=bool(fact.defines))

    def _generalised(
        self,
        node: Node,
        under: list[Node],
        for_all: frozenset[str],
        *,
        is_everywhere: bool,
        defines: bool,
        parameters: frozenset[str] = frozenset(),
    ) -> Premise:
        """An index that was not singled out stands for any, within the range that was given for it."""
        indices = frozenset().union(*(free_variables(call) for call in subterms(node) if kind(call) == "call"))
        indices -= (self.notation.particular | self.opener.definitions.keys() | {OUTCOME.value}) - parameters
        for_all = indices & (for_all | (node.args[0].variables & node.args[1].variables if defines else frozenset()))
        for_each = indices & self.indices - for_all - _ends(self.goal)
        is_drawn = any(
            each.op.startswith(f"call:{stem(name)}_") for name in self.opener.drawn for each in subterms(node)
        )
        if (is_everywhere and not is_drawn) or (
            defines and OUTCOME.value not in node.args[1].variables and is_everywhere
        ):
            for_all |= {OUTCOME.value}
        in_force = [fact.node for fact in self.problem.facts if fact.kind is not Kind.LINE and not fact.under]
        general = (for_all | for_each) - parameters - {OUTCOME.value}
        ranges = [
            each
            for each in in_force
            if each.variables & general and not operators(Opener(self.notation).tree(each, {}))
        ]
        conditions = [
            self.opener.tree(each, {})
            for each in dict.fromkeys(under + ranges)
            if len(set(each.args)) == len(each.args)
        ]
        met = {self.opener.tree(each, {}) for each in in_force if each in under}
        conditions = [each for each in conditions if each not in met or each.variables & (for_all | for_each)]
        return Premise(node, tuple(conditions), for_all, for_each)


def _not_random(goal: Node, others: list[Node], opener: Opener, problem: Problem) -> set[str] | None:
    """The names that are taken as the same for every outcome, or None if there is no chance in the statement.

    `x_` stands for a whole sequence.
    """
    means = [term for term in subterms(goal) if kind(term) == "mean"]
    all_means = [term for term in subterms(goal, *others) if kind(term) == "mean"]
    if not all_means:
        return None
    notation = problem.notation
    outside = {_letter(term) for term in _outside_means(goal)} if means else set()
    indices = {
        name for term in subterms(goal) if kind(term) == "call" and "." in term.op for name in term.args[0].variables
    } | _ends(goal)
    indices |= {name for term in subterms(goal) if term.op.endswith(":set") for name in free_variables(term.args[1])}
    names = outside | indices | opener.indices | {f"{name}_" for name in _STEP_SIZES[:3]}
    # An author who writes random variables as capitals shows that the small letters are not random.
    if means and all(
        any(
            re.match("(?:call:)?[A-Z]", str(t.value or t.op)) and _LOOKS_RANDOM.fullmatch(_letter(t))
            for t in subterms(mean)
        )
        for mean in means
    ):
        letters = frozenset().union(
            *(notation.letters(node) for node in (problem.statement, *(f.node for f in problem.facts)))
        )
        small = {
            name for name in letters if re.fullmatch("[a-z]+", name) and not re.search("hat|bar|tilde|check", name)
        }
    else:
        small = set()
    placed = {name for fact in problem.facts if fact.kind is not Kind.LINE for name in fact.subjects if "_" not in name}
    plain = {name for name in names | placed if not _LOOKS_RANDOM.fullmatch(name)} | small
    random = {stem(name) for name in notation.random | opener.drawn}
    fixed = {name for name in plain if name and stem(name) not in random}
    for mean in all_means:  # something in each is random
        letters = {name for term in subterms(mean.args[0]) if (name := _letter(term)) and name[0] != "#"}
        fixed -= letters - indices if letters <= fixed else set()
    return fixed


def _letter(term: Node) -> str:
    """The name of a variable or a function, or the stem of a sequence with its `_`."""
    if kind(term) != "call":
        return term.value if term.op == "variable" else ""
    name, _, shape = term.op.removeprefix("call:").partition("_")
    return f"{name}_" if shape.startswith(".") else name


def _outside_means(node: Node) -> Iterator[Node]:
    if kind(node) != "mean":
        yield node
        for arg in node.args:
            yield from _outside_means(arg)


def _ends(goal: Node) -> frozenset[str]:
    return frozenset().union(
        *(free_variables(end) for term in subterms(goal) if term.op.endswith(":run") for end in term.args[1:])
    )


def _leaves(node: Node) -> set[str]:
    return {term.value or term.op for term in subterms(node) if kind(term) == "call" or term.op == "variable"}


def _linked(goal: Node, sources: list[_Source]) -> list[_Source]:
    """Those that share a name with the goal, directly or through one another."""
    leaves = {s.position: {name for name in _leaves(s.premise.node) if name[0] not in "#~"} for s in sources}
    names = _leaves(goal)
    while (wider := names.union(*(each for each in leaves.values() if each & names))) != names:
        names = wider
    return [source for source in sources if leaves[source.position] & names]


def _is_rule(premise: Premise) -> bool:
    left, *rest = premise.node.args
    is_named = left.op == "variable" or kind(left) == "call"
    return premise.node.op == "=" and is_named and not premise.conditions and left not in subterms(*rest)


def _recurs(equation: Node) -> bool:
    return any(call.op == equation.args[0].op for call in calls_in(equation.args[1]))


def _unfolded(premise: Premise, rules: list[Premise]) -> Premise:
    conditions = (unfolded(condition, rules) for condition in premise.conditions)
    return replace(
        premise,
        node=unfolded(premise.node, rules),
        conditions=tuple(c for c in conditions if len(set(c.args)) == len(c.args)),
    )


def _space(goal: Node, others: list[Node], notation: Notation) -> Space:
    def numbers(node: Node) -> Iterator[str]:
        if node.op == "variable" or kind(node) == "call":
            yield node.value or node.op
        for arg in node.args if kind(node) not in ("call", "norm", "inner") else ():
            yield from numbers(arg)

    def vectors(node: Node) -> Iterator[str]:
        if node.op in ("add", "neg"):
            yield from (name for arg in node.args for name in vectors(arg))
        else:
            yield node.value or node.op

    terms = list(subterms(goal, *others))
    measured = [term for term in terms if kind(term) in ("norm", "inner")]
    scalars = {name for node in (goal, *(each for each in others if each.op != "=")) for name in numbers(node)}
    scalars |= {term.value or term.op for term in terms if stem(_letter(term)) in _STEP_SIZES}
    scalars |= {name for term in terms if term.op in ("div", "sqrt") for name in numbers(term.args[-1])}
    scalars -= {name for term in measured for arg in term.args for name in vectors(arg)}
    is_own = notation.marks - {"P"} == {"inner product"} and not any(term.op == "norm:2" for term in subterms(goal))
    independent = frozenset(f"call:{name}_." for name in notation.independent)
    return Space(frozenset(scalars), independent, frozenset({"norm:2", "norm:"} if is_own else {"norm:2"}))
