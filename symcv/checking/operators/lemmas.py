"""Relations between the operators of a claim that take a proof of their own."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product, starmap
from typing import TYPE_CHECKING

from symcv.algebra.polynomials import total
from symcv.checking.operators.arithmetic import Given
from symcv.checking.operators.estimates import hoeffding, in_proportion, with_bounded_terms
from symcv.checking.operators.laws import weights_of
from symcv.checking.operators.premises import WEAK, Premise, calls_in
from symcv.checking.operators.trees import (
    LINEAR,
    OUTCOME,
    binds,
    body_at,
    fresh,
    is_unconfined,
    kind,
    operators,
    put,
    range_of,
)
from symcv.core.functions import exp, log
from symcv.core.tree import INFINITIES, ONE, Node, add, apply, variable

if TYPE_CHECKING:
    from symcv.checking.operators.search import Search

_MOST_PAIRS, _MOST_TERMS = 4, 4


def by_lemmas(search: Search, goal: Node, given: Given, depth: int) -> bool:
    for finder in _summed, _jensen, _compared, _signed, with_bounded_terms, in_proportion, hoeffding:
        found = tuple(lemma for lemma in finder(search, goal, given, depth) if lemma not in given)
        given += found
        if found and search.follows(goal, given):
            return True
    return False


def _summed(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """What holds at each index, summed or multiplied."""
    atoms = operators(goal, search.normal(given).shallow(goal))
    terms = (each for each in atoms if kind(each) in ("total", "times") and each.op != "total:span")
    for over in dict.fromkeys(map(range_of, terms)):
        point, known = search.enter(over, goal, given)
        for premise in (each for each in search.premises if each.node.op in WEAK):
            for name in sorted((premise.for_all | premise.for_each) & premise.node.variables - {OUTCOME.value}):
                each = premise.changed({variable(name): point})
                signs = [apply(">=", side, 0) for side in each.node.args if over.op.startswith("times")]
                if search.meets((*each.conditions, *signs), known):
                    yield apply(WEAK[each.node.op], *(over.over(point, side) for side in each.node.args))


def _jensen(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """A convex function of a weighted average is at most the average of its values."""
    normal, space = search.normal(given), search.space
    atoms = operators(normal.shallow(goal))
    for call in (each for each in atoms if each.op in space.convex | space.concave):
        sign = "<=" if call.op in space.convex else ">="
        for pair in combinations(_other_values(call, atoms)[:_MOST_TERMS], 2):
            weights = weights_of(*(normal.coordinates(each.args[0]) for each in (call, *pair))) or []
            if not total(weights) - 1 and all(search.follows(apply(">=", w.tree, 0), given) for w in weights):
                yield apply(sign, call, add(w.tree * value for w, value in zip(weights, pair, strict=True)))
        for average in (each for each in atoms if kind(each) in LINEAR and each.op != "total:span"):
            point, known = search.enter(over := range_of(average), goal, given)
            body = body_at(average, point)
            for value in _other_values(call, operators(body))[:1]:
                weight = put(body, {value: ONE})
                size, centre = over.over(point, weight), over.over(point, weight * value.args[0])
                needs = (apply("=", body, weight * value), known), (apply("=", call.args[0] * size, centre), given)
                if all(starmap(search.follows, (*needs, (apply(">=", weight, 0), known)))):
                    yield apply(sign, call * size, average)


def _other_values(call: Node, terms: list[Node]) -> list[Node]:
    return [each for each in terms if each.op == call.op and each.args[1:] == call.args[1:] and each is not call]


def _compared(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """Between the terms that stand in like places on the two sides."""
    products = (each for each in operators(goal) if kind(each) == "times")
    as_sums = put(
        goal, {each: form for each in products if (form := _as_exponential(search, each, goal, given)) is not None}
    )
    for left, right in list(dict.fromkeys([*_counterparts(*goal.args), *_counterparts(*as_sums.args)]))[:_MOST_PAIRS]:
        for sign in ("=",) if goal.op == "=" or kind(left) == "call" else ("<=", ">="):
            if _holds(search, relation := apply(sign, left, right), goal, given, depth):
                yield relation
                break


def _as_exponential(search: Search, node: Node, goal: Node, given: Given) -> Node | None:
    over = range_of(node)
    point, known = search.enter(over, goal, given)
    body = body_at(node, point)
    is_positive = over.is_finite and search.proves(apply(">", body, 0), known, 0)
    return exp(over.over(point, log(body), "total")) if is_positive else None


def _holds(search: Search, relation: Node, goal: Node, given: Given, depth: int) -> bool:
    sign, (left, right) = relation.op, relation.args
    if left.op == right.op and kind(left) == "call":
        pairs = zip(left.args, right.args, strict=True)
        return all(a is b or search.proves(apply("=", a, b), given, depth) for a, b in pairs)
    if left.op == right.op and kind(left) == "times" and range_of(left) == range_of(right):
        point, known = search.enter(range_of(left), goal, given)
        a, b = (body_at(each, point) for each in (left, right))
        claims = [apply(sign, a, b)] + [apply(">=", a if sign == "<=" else b, 0)] * (sign != "=")
        return all(search.proves(claim, known, depth) for claim in claims)
    return relation.args != goal.args and search.proves(relation, given, depth)


def _counterparts(left: Node, right: Node) -> Iterator[tuple[Node, Node]]:
    """Operators with one op, and the operands of one function, that stand on one side only."""

    def parts(node: Node) -> Iterator[Node]:
        if operators(node) and node.op not in ("add", "mul", "div", "neg"):
            yield node
        for arg in node.args if not kind(node) else ():
            yield from parts(arg)

    ours, theirs = list(parts(left)), list(parts(right))
    only_ours = [each for each in ours if each not in theirs]
    only_theirs = [each for each in theirs if each not in ours]
    for a, b in product(only_ours or ours, only_theirs or theirs) if only_ours or only_theirs else ():
        if a.op == b.op and len(a.args) == len(b.args) and kind(a) not in ("norm", "inner", "holds"):
            pairs = [(a, b)] if kind(a) else zip(a.args, b.args, strict=True)
            yield from ((u, v) for u, v in pairs if u is not v and operators(u, v))


def _signed(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """What a supremum is above, and what follows where all the terms of a sum or product are nonnegative."""
    terms = [each for each in operators(goal) if binds(each) and kind(each) != "limit" and each.op != "total:span"][
        :_MOST_TERMS
    ]
    for each in terms:
        over, above = range_of(each), [apply(">=", each, member) for member in _members(search, each, goal, given)]
        yield from above if kind(each) == "sup" else ()
        point, known = search.enter(over, goal, given)
        body = body_at(each, point)
        if not search.proves(apply(">=", body, 0), known, min(depth, 1)):
            continue
        yield apply(">=", each, 0)
        if kind(each) == "times" and over.is_finite:
            yield apply("<=", each, exp(over.over(point, body - 1, "total")))
            if (form := _as_exponential(search, each, goal, given)) is not None:
                yield apply("=", each, form)
        yield from above if each.op in ("total:run", "total:set") else ()
        if each.op == "total:run":
            for part in (other for other in terms if other.op == each.op and body_at(other, point) is body):
                inside = (*given, *range_of(part).conditions(point))
                if part is not each and search.meets(over.conditions(point), inside):
                    yield apply("<=", part, each)


def _members(search: Search, node: Node, goal: Node, given: Given) -> Iterator[Node]:
    """The values of a body at those points of its range that the goal speaks of."""
    over, point = range_of(node), fresh()
    yield from (
        body_at(node, each) for each, its in search.points.items() if its == over and each.value in goal.variables
    )
    if over.is_unnamed and (index := over.parts[0].op.removeprefix("call:")) in goal.variables:
        yield body_at(node, variable(index))
    if over.name in ("run", "where", "set", "endless", "everywhere"):
        ends = [end for end in over.parts if over.name == "run" and end not in INFINITIES]
        ends += [each.args[0].args[0] for each in given if each.args[0].op == "call:∈"]
        conditions = () if is_unconfined(node) else tuple(over.conditions(point))
        body = Premise(body_at(node, point), conditions, frozenset({point.value}))
        for each in (*body.instances(calls_in(goal), {}), *(body.changed({point: end}) for end in ends)):
            if point.value not in each.node.variables and search.meets(each.conditions, given):
                yield each.node
