"""Decide a step. It is refuted only if it fails on the most charitable reading of its context."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from symcv.checking.manuscripts.facts import Fact, Kind, connected, ends, is_real_type
from symcv.checking.manuscripts.inside.attempt import prove_inside
from symcv.checking.manuscripts.inside.context import Problem
from symcv.checking.manuscripts.notation import UNKNOWN, name_of
from symcv.checking.manuscripts.results import Checked, Skipped
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.steps import Step
from symcv.core.errors import InputError
from symcv.core.functions import domain
from symcv.core.tree import BINDERS, Node, apply, subterms, variable
from symcv.core.verdicts import Verdict
from symcv.kernel.claims import Claim
from symcv.prover import workers
from symcv.prover.api import search_time, settle
from symcv.prover.results import Result
from symcv.syntax import to_text

Lines = Collection[tuple[object, Node]]  # places with their statements

_OPPOSITES = {"<": [">="], "<=": [">"], ">": ["<="], ">=": ["<"], "=": ["<", ">"], "!=": ["="]}
_MOST_PREMISES = 6
_INSIDE = 2  # by which the time is multiplied for a look inside the terms, which asks many questions
_HASTE = 3  # by which the time is divided for a second try, which succeeds at once or hardly ever
_CANNOT_OPEN = "it turns on terms that cannot be opened"


class Decision:
    """First `alone`, and then `finish`, once it is known which earlier lines are proved or false."""

    def __init__(self, step: Step, timeout: float) -> None:
        self.step, self.timeout = step, timeout
        self.is_opaque = not step.statement.variables.isdisjoint(step.unknowns)
        self.counts = _counts(step)
        self.notes: list[str] = []
        self.first: Result | None = None
        self.outcome: Checked | Skipped | None = None

    def alone(self) -> None:
        step = self.step
        try:
            if self._has_footing(step.statement, step.given.values()):
                self.first = self._settle(step.statement, step.given.values(), self.notes)
                if self.first.verdict is Verdict.PROVED and self._is_meant_elsewhere():
                    self.outcome = self._checked(
                        Verdict.UNDECIDED, "it is undefined where its definitions are said to lie"
                    )
                elif self.first.verdict is Verdict.PROVED:
                    self.outcome = self._checked(Verdict.PROVED)
                elif self.first.verdict is Verdict.REFUTED and not self.is_opaque and not step.denial:
                    self.outcome = self._judge_failure(self.first)
                elif self.first.verdict is Verdict.UNDECIDED and step.written is not step.statement:
                    self.outcome = self._as_written()
        except InputError as error:
            self.outcome = Skipped(*step.place, str(error), step.source)

    def _is_meant_elsewhere(self) -> bool:
        """As after `d = b^2 - c < 0`, where a claim on the root of d is on a complex number."""
        step, places = self.step, {fact.place for fact in self.step.definitions}
        bounds = [node for fact, node in step.possible.items() if fact.place in places]
        if not (self.notes and bounds):
            return False
        return self._settle(step.statement, [*step.given.values(), *bounds], []).verdict is Verdict.ILL_POSED

    def _as_written(self) -> Checked | None:
        """With its definitions put in, a plain identity can grow out of reach."""
        given = connected(self.step.written.variables, {fact: fact.node for fact in self.step.given})
        if self._settle(self.step.written, given.values(), notes := list[str](), _HASTE).verdict is not Verdict.PROVED:
            return None
        self.notes = notes
        return self._checked(Verdict.PROVED, given=given)

    def finish(self, settled: Lines, failing: Lines) -> Checked | Skipped:
        """The `settled` lines add nothing. The `failing` ones may excuse a failure, but support no proof."""
        step, outcome = self.step, self._with_lines(settled, failing)
        if step.denial and not (isinstance(outcome, Checked) and outcome.verdict is Verdict.PROVED):
            reason = f"it may not be asserted, as {step.denial}"
            if self.first is not None and self.first.verdict is Verdict.REFUTED and not self.is_opaque:
                reason += f"; it fails at {self._point(self.first)}" if self.first.witness_text else "; it is false"
            return Skipped(*step.place, reason, step.source)
        return outcome

    def _with_lines(self, settled: Lines, failing: Lines) -> Checked | Skipped:
        step, outcome = self.step, self.outcome
        if isinstance(outcome, Skipped) or (outcome is not None and outcome.verdict is Verdict.PROVED):
            return outcome
        usable = {f: node for f, node in step.earlier.items() if (f.place, f.node) not in settled}
        support = connected(step.statement.variables, step.given | usable)
        lines = [fact for fact in support if fact.kind is Kind.LINE]
        sound = _helpful(step, {fact: node for fact, node in support.items() if (fact.place, fact.node) not in failing})
        try:
            if (proved := self._from_lines(sound)) is not None or (proved := self._from_inside(failing)) is not None:
                return proved
            if lines and outcome is not None and outcome.verdict is Verdict.REFUTED and self.first is not None:
                return self._judge_failure(self.first, support.values())
        except InputError:
            outcome = None
        if outcome is not None:
            return outcome
        for name, unknown in step.unknowns.items():
            if (unknown.is_function or unknown.refusal) and name in step.statement.variables:
                return Skipped(*step.place, unknown.refusal or f"{unknown.source} is not a known function", step.source)
        if self.is_opaque:
            return self._checked(Verdict.UNDECIDED, _CANNOT_OPEN)
        if self.first is None:
            return self._checked(Verdict.UNDECIDED, "it bounds a variable of which too little is known")
        return self._checked(Verdict.UNDECIDED, *self.first.explanation[-2:])

    def _from_lines(self, support: dict[Fact, Node]) -> Checked | None:
        def proves(chosen: list[Fact], notes: list[str]) -> bool:
            facts = {fact: node for fact, node in support.items() if fact.kind is not Kind.LINE or fact in chosen}
            nodes = connected(statement.variables, facts).values()
            if not self._has_footing(statement, nodes):
                return False
            return self._settle(statement, nodes, notes, haste=_HASTE).verdict is Verdict.PROVED

        statement = self.step.statement
        lines = [fact for fact in support if fact.kind is Kind.LINE][-_MOST_PREMISES:]
        notes: list[str]
        # The last line is the usual one, and by itself it makes a quicker proof and a shorter list.
        for chosen in [lines[-1:], lines][: len(lines)]:
            if proves(chosen, notes := []):
                for line in chosen if len(chosen) > 1 else ():
                    fewer = [other for other in chosen if other is not line]
                    chosen = fewer if fewer and proves(fewer, []) else chosen
                self.notes = notes
                kept = {fact: node for fact, node in support.items() if fact.kind is not Kind.LINE or fact in chosen}
                given = [fact for fact in connected(statement.variables, kept) if fact not in chosen]
                return self._checked(Verdict.PROVED, given=given, premises=chosen)
        return None

    def _from_inside(self, failing: Lines) -> Checked | None:
        step, (facts, equations, notation) = self.step, self.step.surroundings
        has_inside = any(t.op in BINDERS or "_" in str(t.value) for t in subterms(step.statement)) or self.is_opaque
        if not has_inside:
            return None
        facts = [f for f in facts if (f.place, f.node) not in failing and set(f.node.args) != set(step.written.args)]
        facts += [Fact(node, step.place, Kind.INTRODUCED) for node in self.counts]
        defined = {fact.defines for fact in facts} | notation.functions.keys() | {"e", "pi"}
        equations = [e for e in equations if name_of(e.left.partition("(")[0]) not in defined]
        nodes = [step.written, *(node for fact in facts for node in (fact.node, *fact.under))]
        nodes += [node for equation in equations for node in equation.under]
        problem, limit = Problem(step.written, facts, equations, notation.part_for(*nodes)), self.timeout * _INSIDE
        try:
            found = workers.run(prove_inside, problem, search_time(limit), seconds=limit)
        except workers.Stopped:
            return None
        if found is None:
            return None
        used = [facts[i] for i in found.used if i < len(facts) and facts[i].node not in self.counts]
        given, lines = ([fact for fact in used if (fact.kind is Kind.LINE) == is_line] for is_line in (False, True))
        self.notes = []
        checked = self._checked(Verdict.PROVED, found.note, given=given, premises=lines)
        for each in (equations[i - len(facts)] for i in dict.fromkeys(found.used) if i >= len(facts)):
            cited = (self._cited_as(f"⟨{each.left} = {each.right}⟩", each.place),)
            checked = replace(
                checked,
                given=checked.given + cited * each.defines,
                premises=checked.premises + cited * (not each.defines),
            )
        return checked

    def _has_footing(self, statement: Node, given: Iterable[Node]) -> bool:
        """Nothing bounds an unknown, or a variable that is a whole side, unless something is said of it."""
        known = frozenset().union(*(node.variables for node in given))
        lonely = (statement.args[0].variables ^ statement.args[1].variables) - known
        signed = (t.variables for t in subterms(statement) if t.op in ("pow", "exp", "abs", "sqrt"))
        lonely, unknowns = lonely.difference(*signed), self.step.unknowns
        return not any(not unknowns[n].bounds if n in unknowns else variable(n) in statement.args for n in lonely)

    def _settle(self, statement: Node, given: Iterable[Node], notes: list[str], haste: int = 1) -> Result:
        """Where the claim is undefined somewhere, the verdict is on the rest of its range."""
        conditions = [*given, *self.counts]
        names = statement.variables.union(*(node.variables for node in conditions))
        conditions += [
            c for name, unknown in self.step.unknowns.items() if name in names for c in unknown.conditions(name)
        ]
        whole = frozenset(c.args[0].value for c in conditions if c.op == "integer" and c.args[0].op == "variable")
        conditions = [c for c in conditions if not _is_type(c)]
        ways = [domain(term) for term in subterms(statement, within_binders=False)]
        plain = [c for way in ways if len(way) == 1 for c in way[0] if c.variables]
        usual = [c for way in ways if len(way) > 1 for c in way[0] if c.variables]
        for more in ([], plain, plain + usual) if plain and usual else ([], plain + usual):
            claim = Claim(statement, tuple(dict.fromkeys([*conditions, *more])), whole)
            result = settle(claim, self.timeout / haste)
            if result.verdict is not Verdict.ILL_POSED or not result.witness_text:
                break
            shown = ", ".join(
                self._shown(condition) for condition in dict.fromkeys(plain if not more and plain else plain + usual)
            )
            notes[:] = [
                f"it is undefined at {self._point(result)}" + (f", so it was checked where {shown}" if shown else "")
            ]
        return result

    def _judge_failure(self, failure: Result, lines: Iterable[Node] = ()) -> Checked:
        step = self.step
        stated = [*step.given.values(), *step.possible.values()]
        ranged = frozenset().union(*(node.variables for node in step.given.values()))
        doubts = [doubt.reason for doubt in step.doubts if not doubt.only_narrows]
        if loose := sorted(step.statement.variables - ranged):
            doubts.insert(0, f"no range is stated for {', '.join(loose)}")
        if any(not node.variables.isdisjoint(step.unknowns) for node in stated):
            doubts.append("a condition on it has a term that cannot be opened")
        names = sorted(step.statement.variables.union(*(node.variables for node in stated)) - step.unknowns.keys())
        positive = [apply(">", variable(name), 0) for name in names if _may_be_positive(name, stated)]
        whole = [apply("integer", variable(name)) for name in names if _may_be_whole(name, [*stated, *self.counts])]
        stated += lines
        readings = [
            (stated, "it may rest on an earlier condition or line", len(stated) > len(step.given)),
            (stated + positive, "it was not seen to fail for positive values", bool(positive)),
            (stated + positive + whole, "it was seen to fail only at non-integers", bool(whole)),
        ]
        advice = "given " + (", ".join(f"{name} > 0" for name in loose) or "...")
        for conditions, reason, differs in readings:
            if differs:
                result = self._settle(step.statement, conditions, [])
                if result.verdict is Verdict.REFUTED:
                    failure = result
                    continue
                if result.verdict is Verdict.ILL_POSED and not result.witness_text and "integers" in reason:
                    continue  # the range holds no integers
                doubts.append(reason)
                names = [c.args[0].value for c in (whole if "integers" in reason else positive)]
                if "integers" in reason:
                    advice = f"integer {', '.join(names)}' or 'symcv: given {names[0]} in R"
                elif "positive" in reason:
                    advice = f"given {', '.join(f'{name} > 0' for name in names)}"
                break
        if not doubts and step.log_is_unsettled:
            binary = self._settle(_binary(step.statement), map(_binary, stated + positive), [])
            if binary.verdict is not Verdict.REFUTED:
                doubts, advice = ["it was not seen to fail if log is to base 2"], "log 2' or 'symcv: log e"
        narrowing = [doubt.reason for doubt in step.doubts if doubt.only_narrows]
        if narrowing and (doubts or not self._fails_throughout(list(step.given.values()))):
            doubts += narrowing
        values = [line for line in failure.explanation if not UNKNOWN.search(line)]
        point = {name: value for name, value in (failure.witness_text or {}).items() if name not in step.unknowns}
        if not doubts:
            return replace(self._checked(Verdict.REFUTED, *values), witness=point)
        why = f"not called refuted, since {'; '.join(list(dict.fromkeys(doubts))[:3])}"
        checked = self._checked(Verdict.UNDECIDED, why, f"to settle it, add a comment such as 'symcv: {advice}'")
        return replace(checked, witness=point)

    def _fails_throughout(self, conditions: list[Node]) -> bool:
        statement = self.step.statement
        for sign in _OPPOSITES[statement.op]:
            opposite = apply(sign, *statement.args)
            if self._settle(opposite, conditions, []).verdict is Verdict.PROVED:
                return True
        return False

    def _checked(
        self, verdict: Verdict, *notes: str, given: Iterable[Fact] | None = None, premises: Collection[Fact] = ()
    ) -> Checked:
        step = self.step
        facts = list(step.given if given is None else given)
        names = step.written.variables.union(*(fact.node.variables for fact in (*facts, *premises)))
        while needed := [fact for fact in step.definitions if fact.defines in names and fact not in facts]:
            facts, names = needed + facts, names.union(*(fact.node.variables for fact in needed))
        bounded = frozenset().union(*(fact.node.variables for fact in facts if not fact.is_type))
        cited = [
            self._cited(fact) for fact in facts if not is_real_type(fact.node) or not fact.node.variables <= bounded
        ]
        cited += [f"{self._shown(node)} (as it counts)" for node in self.counts]
        undefined = self.notes if verdict is not Verdict.UNDECIDED else []
        if verdict is Verdict.PROVED and self.is_opaque and not notes:
            notes = (*notes, "each term in ⟨ ⟩ stands as an unknown real")
        return Checked(
            *step.place,
            self._shown(step.written),
            verdict,
            tuple(dict.fromkeys(cited)),
            tuple(dict.fromkeys(map(self._cited, premises))),
            notes=(*undefined, *notes),
        )

    def _cited(self, fact: Fact) -> str:
        return self._cited_as(self._shown(fact.node), fact.place)

    def _cited_as(self, text: str, place: Place) -> str:
        return f"{text} ({place.cited_from(self.step.place)})"

    def _shown(self, node: Node) -> str:
        if self.step.surroundings.notation.said_by(node):
            return self._with_sources(node.args[0].value)
        if _is_type(node):
            return f"{to_text(node.args[0])} {'an integer' if node.op == 'integer' else 'real'}"
        return self._with_sources(to_text(node))

    def _point(self, result: Result) -> str:
        return self._with_sources(", ".join(f"{name} = {value}" for name, value in (result.witness_text or {}).items()))

    def _with_sources(self, text: str) -> str:
        unknowns = self.step.surroundings.notation.unknowns
        return UNKNOWN.sub(lambda name: f"⟨{unknowns[name[0]].source}⟩" if name[0] in unknowns else name[0], text)


def _helpful(step: Step, support: dict[Fact, Node]) -> dict[Fact, Node]:
    """Without the lines that some other variable can always meet, and which so say nothing of the step."""
    needed = step.statement.variables.union(*(n.variables for f, n in support.items() if f.kind is not Kind.LINE))
    for name in sorted(frozenset().union(*(node.variables for node in support.values())) - needed):
        holding = {fact: node for fact, node in support.items() if name in node.variables}
        directions = {_direction(name, node) for node in holding.values()}
        if directions in ({"<"}, {">"}) or (len(holding) == 1 and (name in step.unknowns or directions == {"="})):
            return _helpful(step, {fact: node for fact, node in support.items() if fact not in holding})
    return connected(step.statement.variables, support)


def _direction(name: str, line: Node) -> str | None:
    """Whether the line bounds the variable from above (<) or below (>), or gives its value (=)."""
    (left, right), sign = line.args, line.op[0]
    if left is variable(name) and name not in right.variables:
        return sign
    if right is variable(name) and name not in left.variables:
        return {"<": ">", ">": "<"}.get(sign, sign)
    return None


def _is_type(node: Node) -> bool:
    return (node.op == "integer" or is_real_type(node)) and node.args[0].op == "variable"


def _counts(step: Step) -> list[Node]:
    """That a variable of no stated type is a natural number, where it stands as in n! or ends a sum."""
    typed = {node.args[0] for node in step.given.values() if _is_type(node)}
    found = []
    for term in subterms(step.statement):
        operands = term.args if term.op == "factorial" else term.args[2:] if term.op in ("sum", "product") else ()
        for name in sorted(frozenset().union(*(operand.variables for operand in operands)) & step.statement.variables):
            if variable(name) not in typed and re.fullmatch("[j-nNTKM]", name):
                found.append(apply("integer", variable(name)))
    return list(dict.fromkeys(found))


def _may_be_positive(name: str, stated: list[Node]) -> bool:
    """Whether the author may be taking it for granted, as in `for eps < 1` or `for every integer q`."""
    low, high = ends(name, stated)
    x = variable(name)
    is_placed = any(is_real_type(node) and node.args[0] is x for node in stated) or any(
        term is apply("abs", x) for node in stated for term in node.args
    )
    return low is None and not is_placed and (high is None or high > 0)


def _may_be_whole(name: str, stated: list[Node]) -> bool:
    low, high = ends(name, stated)
    if any(_is_type(node) and node.args[0].value == name for node in stated):
        return False
    if any(
        node.args[0] is apply("abs", variable(name)) and "<" in node.op and (node.args[-1].rational or 2) <= 1
        for node in stated
    ):
        return False
    if any(end is not None and end.denominator > 1 for end in (low, high)):
        return False
    return high is None or high - (low or 0) > 1 and high > 1


def _binary(node: Node) -> Node:
    arguments = tuple(map(_binary, node.args))
    return apply("logbase", *arguments, 2) if node.op == "log" else Node(node.op, arguments, node.value)
