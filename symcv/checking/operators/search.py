"""Prove a claim with operators, by looking inside them.

For sums and means, let the claim be F(m) >= 0, where each m is the average of some b. Since b - m averages to 0, the
claim follows from F(m) + sum of F'(m) (b - m) >= 0 at every point. Linearity, monotonicity and the inequalities of
Markov, Chebyshev and Jensen are all of this kind. An inner product is a sum over coordinates.
"""

import time
from collections.abc import Iterator
from itertools import product
from math import ceil

from symcv.algebra.polynomials import expand
from symcv.checking.operators.arithmetic import claim_of, verdict_on, where_defined
from symcv.checking.operators.laws import sizes
from symcv.checking.operators.normal import Normal, Space
from symcv.checking.operators.premises import Premise, calls_in
from symcv.checking.operators.trees import (
    LINEAR,
    OUTCOME,
    Range,
    binds,
    body_at,
    fresh,
    kind,
    operators,
    put,
    range_of,
)
from symcv.core.derivatives import derivative
from symcv.core.errors import InputError
from symcv.core.functions import exp, log
from symcv.core.tree import INFINITIES, ONE, ZERO, Node, add, apply, number, subterms
from symcv.core.verdicts import Verdict
from symcv.kernel.claims import Claim
from symcv.prover.decide import OutOfTime

Given = tuple[Node, ...]

_DEEPEST = 4
_MOST_EVENTS, _MOST_PAIRS, _MOST_TERMS = 4, 4, 4
_PATIENCE = 5  # the part of the time that one claim on real numbers may take
_WEAK = {"<": "<=", ">": ">=", "<=": "<=", ">=": ">=", "=": "="}
_JUMPS = ("floor", "ceiling", "holds:>=", "holds:=")


class Search:
    def __init__(self, space: Space, seconds: float) -> None:
        self.space, self.end, self.patience = space, time.monotonic() + seconds, seconds / _PATIENCE
        self.premises: list[Premise] = []
        self._verdicts: dict[Claim, Verdict | None] = {}
        self._points: set[Node] = set()
        self._entered: list[Node] = []  # the atoms whose tangent is being taken

    def run(self, goal: Node, premises: list[Premise]) -> bool:
        """Whether the goal holds wherever it is defined. Raises `OutOfTime`."""
        self.premises = sorted([*premises, *_averaged(goal, premises)], key=lambda premise: bool(premise.conditions))
        try:
            return goal.op in _WEAK and self._prove(goal, (*where_defined(goal), *_forwards(goal)), _DEEPEST)
        except (InputError, RecursionError):
            return False

    def _prove(self, goal: Node, given: Given, depth: int) -> bool:
        given = self._with_instances(goal, given)
        if self._follows(goal, given):
            return True
        if not depth or not operators(goal):
            return False
        ways = (
            self._by_cases,
            self._by_sign,
            self._pointwise,
            self._by_coordinates,
            self._by_supremum,
            self._by_lemmas,
            self._by_induction,
        )
        return any(way(goal, given, depth - 1) for way in ways)

    def _verdict(self, goal: Node, given: Given) -> Verdict | None:
        """None where the hypotheses cannot hold."""
        if (left := self.end - time.monotonic()) <= 0:
            raise OutOfTime
        claim = claim_of(goal, given, Normal(given, self.space))
        if claim not in self._verdicts:
            self._verdicts[claim] = verdict_on(claim, min(left, self.patience))
        return self._verdicts[claim]

    def _follows(self, goal: Node, given: Given) -> bool:
        return goal in given or self._verdict(goal, given) is Verdict.PROVED

    def _with_instances(self, goal: Node, given: Given) -> Given:
        calls = calls_in(goal, *given)
        for premise in self.premises:
            for each in premise.instances(calls, self._points):
                if each.node not in given and all(self._follows(condition, given) for condition in each.conditions):
                    given = (*given, each.node)
        return given

    def _enter(self, over: Range, goal: Node, given: Given) -> tuple[Node, Given]:
        """A point of a range, and what is known there. The terms over that range are defined, so their bodies are."""
        self._points.add(point := fresh())
        written = operators(goal, *(each for each in given if each.op == "=" and each.args[0] is each.args[1]))
        bodies = [body_at(each, point) for each in written if binds(each) and _same_range(range_of(each), over)]
        defined = [each for body in bodies for each in (apply("=", body, body), *where_defined(body), *_forwards(body))]
        return point, (*given, *over.conditions(point), *defined)

    def _by_cases(self, goal: Node, given: Given, depth: int) -> bool:
        goal = Normal(given, self.space).shallow(goal)
        events = [each for each in operators(goal) if kind(each) == "holds"]
        if not 0 < len(events) <= _MOST_EVENTS:
            return False
        events += [each for each in operators(*given) if kind(each) == "holds" and each not in events][:2]
        proved = False
        for outcomes in product((ONE, ZERO), repeat=len(events)):
            case, known = goal, list(given)
            for event, outcome in zip(events, outcomes, strict=True):
                sign = event.op.partition(":")[2]
                sign = sign if outcome is ONE else {">=": "<", "=": "!="}[sign]
                case = _outside(case, event, outcome)
                known += [apply("=", event, outcome), apply(sign, event.args[0], 0)]
            if self._prove(case, tuple(known), depth):
                proved = True
            elif self._verdict(apply("<=", *[add(event.args[0] for event in events)] * 2), tuple(known)) is not None:
                return False
        return proved

    def _by_sign(self, goal: Node, given: Given, depth: int) -> bool:
        """The absolute value of a sum or mean is that, or its negative."""
        size = next((each for each in sizes(goal) if each.op == "abs" and any(map(binds, operators(each)))), None)
        if size is None or goal.op == "=":
            return False
        return all(self._prove(_outside(goal, size, side), given, depth + 1) for side in (size.args[0], -size.args[0]))

    def _pointwise(self, goal: Node, given: Given, depth: int) -> bool:
        tried = set()
        for means_outside in False, True:
            normal = Normal(given, self.space, means_outside=means_outside)
            form = normal.shallow(goal)
            for over in dict.fromkeys(range_of(each) for each in operators(form) if kind(each) in LINEAR):
                if (form, over) not in tried and self._at_each_point(goal, form, over, given, depth):
                    return True
                tried.add((form, over))
        return False

    def _at_each_point(self, goal: Node, form: Node, over: Range, given: Given, depth: int) -> bool:
        atoms = [each for each in operators(form) if kind(each) in LINEAR and range_of(each) == over]
        if (over.size is None and goal.op in ("<", ">")) or set(atoms) <= set(self._entered):
            return False
        if (
            over.op == "total:span"
            and over.size is None
            and (over.parts[0] is INFINITIES[0] or over.parts[1] is INFINITIES[1])
        ):
            return False
        size = over.size if over.size is not None else fresh()
        point, known = self._enter(over, goal, (*given, apply(">", size, 0)))
        claim = _tangent(form, {atom: size * body_at(atom, point) for atom in atoms}, Normal(known, self.space))
        self._entered += atoms
        try:
            if not self._prove(claim, known, depth):
                return False
        finally:
            del self._entered[-len(atoms) :]
        if over.size is None or size is ONE or self._follows(apply(">", size, 0), given):
            return True
        empty = (*given, apply("=", size, 0), *(apply("=", atom, 0) for atom in atoms))
        return self._follows(apply(">=", size, 0), given) and self._prove(form, empty, depth)

    def _by_coordinates(self, goal: Node, given: Given, depth: int) -> bool:
        normal = Normal(given, self.space)
        form = normal.shallow(goal)
        products = [each for each in operators(form) if kind(each) == "inner"]
        if goal.op not in ("<=", ">=") or len(products) < 2:
            return False
        size, coordinate = fresh(), {vector: fresh() for each in products for vector in each.args}
        values = {each: size * coordinate[each.args[0]] * coordinate[each.args[1]] for each in products}
        return self._follows(_tangent(form, values, normal), (*given, apply(">", size, 0)))

    def _by_supremum(self, goal: Node, given: Given, depth: int) -> bool:
        """The values of a body come as close to its supremum as we please, while the other suprema stay above theirs."""
        form = Normal(given, self.space).shallow(goal)
        tops = [each for each in operators(form) if kind(each) == "sup"][:_MOST_TERMS]
        if not tops or goal.op in ("<", ">") or any(each.op in _JUMPS[:2] for each in subterms(form)):
            return False
        if goal.op == "=":
            return all(self._by_supremum(apply(sign, *goal.args), given, depth) for sign in ("<=", ">="))
        for top in tops:
            point, known = self._enter(range_of(top), goal, given)
            above = [apply(">=", each, body_at(each, point)) for each in tops if range_of(each) == range_of(top)]
            claim = _outside(form, top, body_at(top, point))
            if self._prove(claim, (*known, *above, *where_defined(claim)), depth):
                return True
        return False

    def _by_lemmas(self, goal: Node, given: Given, depth: int) -> bool:
        known = given
        for finder in self._summed, self._compared, self._signed:
            found = tuple(lemma for lemma in finder(goal, known, depth) if lemma not in known)
            known += found
            if found and self._follows(goal, known):
                return True
        return False

    def _summed(self, goal: Node, given: Given, depth: int) -> Iterator[Node]:
        """What holds at each index, summed."""
        for over in dict.fromkeys(
            range_of(each) for each in operators(goal) if kind(each) in ("total", "times") and each.op != "total:span"
        ):
            point, known = self._enter(over, goal, given)
            for premise in self.premises:
                for name in sorted((premise.for_all | premise.for_each) & premise.node.variables - {OUTCOME.value}):
                    each = premise.changed({Node("variable", value=name): point})
                    signs = [apply(">=", side, 0) for side in each.node.args if over.op.startswith("times")]
                    if each.node.op in _WEAK and all(self._follows(c, known) for c in (*each.conditions, *signs)):
                        yield apply(_WEAK[each.node.op], *(over.over(point, side) for side in each.node.args))

    def _compared(self, goal: Node, given: Given, depth: int) -> Iterator[Node]:
        """Relations between the terms that stand in like places on the two sides."""
        for left, right in list(dict.fromkeys(_counterparts(*goal.args)))[:_MOST_PAIRS]:
            for sign in ("=",) if goal.op == "=" or kind(left) == "call" else ("<=", ">="):
                if self._compares(sign, left, right, goal, given, depth):
                    yield apply(sign, left, right)
                    break

    def _compares(self, sign: str, left: Node, right: Node, goal: Node, given: Given, depth: int) -> bool:
        if left.op == right.op and kind(left) == "call":
            pairs = zip(left.args, right.args, strict=True)
            return all(a is b or self._prove(apply("=", a, b), given, depth) for a, b in pairs)
        if left.op == right.op and kind(left) == "times" and range_of(left) == range_of(right):
            point, known = self._enter(range_of(left), goal, given)
            a, b = (body_at(each, point) for each in (left, right))
            claims = [apply(sign, a, b)] + [apply(">=", a if sign == "<=" else b, 0)] * (sign != "=")
            return all(self._prove(claim, known, depth) for claim in claims)
        return (left, right) != goal.args and self._prove(apply(sign, left, right), given, depth)

    def _signed(self, goal: Node, given: Given, depth: int) -> Iterator[Node]:
        """What follows where all the terms of a sum or product are nonnegative, and what a supremum is above."""
        terms = [each for each in operators(goal) if binds(each) and each.op != "total:span"][:_MOST_TERMS]
        for each in terms:
            over = range_of(each)
            point, known = self._enter(over, goal, given)
            body = body_at(each, point)
            members = self._members(over, Premise(body, for_all=frozenset({point.value})), goal, given)
            if kind(each) == "sup":
                yield from (apply(">=", each, member) for member in members)
            if not self._prove(apply(">=", body, 0), known, min(depth, 1)):
                continue
            yield apply(">=", each, 0)
            if kind(each) == "times":
                yield apply("<=", each, exp(over.over(point, body - 1, "total")))
                if self._follows(apply(">", body, 0), self._with_instances(body, known)):
                    yield apply("=", each, exp(over.over(point, log(body), "total")))
            if kind(each) == "total":
                yield from (apply(">=", each, member) for member in members)
                for part in terms if over.name == "run" else ():
                    if part is not each and part.op == each.op and body_at(part, point) is body:
                        inside = (*given, *range_of(part).conditions(point))
                        if all(self._follows(condition, inside) for condition in over.conditions(point)):
                            yield apply("<=", part, each)

    def _members(self, over: Range, body: Premise, goal: Node, given: Given) -> Iterator[Node]:
        """The values of a body at those points of its range that the goal speaks of."""
        [name] = body.for_all
        point = Node("variable", value=name)
        if over.name in ("run", "where"):
            ends = [end for end in over.parts if over.name == "run" and end not in INFINITIES]
            pattern = Premise(body.node, tuple(over.conditions(point)), body.for_all)
            for each in (*pattern.instances(calls_in(goal), ()), *(pattern.changed({point: end}) for end in ends)):
                if name not in each.node.variables and all(self._follows(c, given) for c in each.conditions):
                    yield each.node

    def _by_induction(self, goal: Node, given: Given, depth: int) -> bool:
        runs = [range_of(each).parts for each in operators(goal) if each.op in ("total:run", "times:run")]
        for low, high in runs[:1] if depth == _DEEPEST - 1 else ():
            names = [base for base in expand(high).bases if base.op == "variable"]
            offset = (expand(high) - expand(names[0])).rational if names else None
            if offset is None or low.rational is None:
                return False
            n, k = names[0], fresh()
            for first in (ceil(low.rational - offset) + step for step in (1, 0, -1)):
                if self._follows(apply(">=", n, first), given):
                    self._points.add(k)
                    between = (*given, apply("integer", k), apply(">=", k, first), apply("<=", k, n - 1))
                    before, after = (put(goal, {n: value}) for value in (k, k + 1))
                    gain = apply(_WEAK[goal.op], after.args[0] - before.args[0], after.args[1] - before.args[1])
                    return self._prove(put(goal, {n: number(first)}), given, 0) and (
                        self._prove(gain, between, 0) or self._prove(after, (*between, before), 0)
                    )
        return False


def _same_range(first: Range, second: Range) -> bool:
    return first.op == second.op and all(
        a is b or not expand(a) - expand(b) for a, b in zip(first.parts, second.parts, strict=False)
    )


def _forwards(node: Node) -> Iterator[Node]:
    """That the ends of its sums are whole, that none runs backwards, and that one from 1 to n is not empty."""
    for each in subterms(node):
        if each.op.endswith(":run") and all(name[0] != "#" for end in each.args[1:] for name in end.variables):
            over = range_of(each)
            low, high = over.parts
            yield from (apply("integer", end) for end in over.parts if end.op == "variable")
            names = [base for base in expand(high).bases if base.op == "variable"]
            yield from (apply("integer", name) for name in names if (expand(high) - expand(name)).rational in (-1, 1))
            if over.size is not None and over.size.variables:
                is_whole = low.rational in (0, 1) and expand(over.size).tree.op == "variable"
                yield apply(">=", expand(over.size).tree, int(is_whole or kind(each) == "sup"))


def _averaged(goal: Node, premises: list[Premise]) -> Iterator[Premise]:
    """What holds for every outcome holds on average."""
    for op in dict.fromkeys(each.op for each in subterms(goal) if each.op.startswith("mean:plain")):
        for each in premises:
            if OUTCOME.value in each.for_all & each.node.variables and each.node.op in _WEAK:
                if not any(OUTCOME.value in condition.variables for condition in each.conditions):
                    sides = (Range(op, ()).over(OUTCOME, side) for side in each.node.args)
                    yield Premise(apply(_WEAK[each.node.op], *sides), each.conditions, each.for_all, each.for_each)


def _tangent(form: Node, values: dict[Node, Node], normal: Normal) -> Node:
    """The relation, with each side replaced by its tangent at the given atoms and taken at their values."""
    names = {each: fresh() for each in operators(form)}
    difference = form.args[0] - form.args[1]
    for each, name in names.items():
        difference = _outside(difference, each, name)
    line = sum((derivative(difference, names[atom].value) * (values[atom] - atom) for atom in values), difference)
    return apply(form.op, normal.normal(put(line, {name: each for each, name in names.items()})), 0)


def _outside(node: Node, old: Node, new: Node) -> Node:
    """Replace a term, but not inside an operator."""
    if node is old or kind(node):
        return new if node is old else node
    return Node(node.op, tuple(_outside(arg, old, new) for arg in node.args), node.value)


def _counterparts(left: Node, right: Node) -> Iterator[tuple[Node, Node]]:
    """Operators with one op, and the operands of one function, that stand on one side only."""

    def parts(node: Node) -> Iterator[Node]:
        if operators(node) and node.op not in ("add", "mul", "div", "neg"):
            yield node
        for arg in node.args if not kind(node) else ():
            yield from parts(arg)

    ours, theirs = list(parts(left)), list(parts(right))
    for a, b in product([each for each in ours if each not in theirs], [each for each in theirs if each not in ours]):
        if a.op == b.op and len(a.args) == len(b.args) and kind(a) not in ("norm", "inner", "holds"):
            pairs = [(a, b)] if kind(a) else zip(a.args, b.args, strict=True)
            yield from ((u, v) for u, v in pairs if u is not v and operators(u, v))
