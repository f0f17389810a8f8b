"""Bounds on a sum or a mean that come from the bounds on what stands inside it, or on another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from symcv.checking.operators import series
from symcv.checking.operators.arithmetic import Given
from symcv.checking.operators.distributions import power_and_rate
from symcv.checking.operators.independence import MEAN, random_in
from symcv.checking.operators.premises import WEAK
from symcv.checking.operators.trees import LINEAR, OUTCOME, binds, body_at, kind, operators, put, range_of
from symcv.core.functions import exp
from symcv.core.tree import ZERO, Node, apply

if TYPE_CHECKING:
    from symcv.checking.operators.search import Search

_MOST_KNOWN = 2


def with_bounded_terms(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """A sum, with a factor of its terms replaced by a bound on it."""
    for each in (each for each in operators(goal) if each.op == "total:run" and each.args[0].op == "mul"):
        point, known = search.enter(over := range_of(each), goal, given)
        body = body_at(each, point)
        known = search.with_instances(body, known)
        for factor, bound in _compared_in(known):
            if factor in body.args and point.value in factor.variables - bound.variables and bound is not ZERO:
                simpler = put(body, {factor: bound})
                whole, conditions = series.summed(over, point, simpler, search.normal(known))
                sign = next((sign for sign in ("<=", ">=") if search.follows(apply(sign, body, simpler), known)), None)
                if sign and search.meets(conditions, given):
                    yield apply(sign, each, whole)


def in_proportion(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """A mean is at most c if it is at most c/m times one that is at most m, as in Markov's inequality."""
    small, large = _rising(goal)
    if goal.op == "=" or kind(small) not in LINEAR or _has_binder(large):
        return
    known = (_rising(each) for each in reversed(given) if each.op in WEAK)
    alike = ((a, b) for a, b in known if a.op == small.op and a is not small and b is not ZERO and not _has_binder(b))
    relations = (apply("<=", small * bound, large * other) for other, bound in islice(alike, _MOST_KNOWN))
    yield from islice((relation for relation in relations if search.proves(relation, given, depth)), 1)


def hoeffding(search: Search, goal: Node, given: Given, depth: int) -> Iterator[Node]:
    """His lemma, on the mean of e^(sX) for an X between two bounds."""
    for each in (each for each in operators(search.normal(given).shallow(goal)) if each.op == MEAN.op):
        point, known = search.enter(MEAN, goal, given)
        random = list(random_in(body := body_at(each, point), point))
        form = len(random) == 1 and power_and_rate(body, random[0], search.normal(known))
        if form and not form[0] and (width := _width(search, random[0], point, known)) is not None:
            yield apply("<=", each, exp(form[1] * MEAN.over(point, random[0]) + (form[1] * width) ** 2 / 8))


def _width(search: Search, x: Node, outcome: Node, known: Given) -> Node | None:
    """That of an interval which holds a random variable, whatever the outcome."""
    known = search.with_instances(x, known)
    bounds = (bound for term, bound in _compared_in(known) if term in (x, apply("abs", x)))
    ends = [end for b in bounds if b.variables.isdisjoint({outcome.value, OUTCOME.value}) for end in (b, -b)]
    low, high = (
        next((end for end in ends if search.follows(apply(sign, x, end), known)), None) for sign in (">=", "<=")
    )
    return None if low is None or high is None else high - low


def _compared_in(known: Given) -> Iterator[tuple[Node, ...]]:
    """The sides of each inequality, in both orders."""
    return (each.args[::step] for each in known if each.op in ("<", "<=", ">", ">=") for step in (1, -1))


def _rising(relation: Node) -> tuple[Node, ...]:
    return relation.args[::-1] if ">" in relation.op else relation.args


def _has_binder(node: Node) -> bool:
    return any(map(binds, operators(node)))
