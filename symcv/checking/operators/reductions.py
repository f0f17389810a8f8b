"""Reduce a claim to claims on one case, one point or one step.

For sums and means, let the claim be F(m) >= 0, where each m is the average of some b. Since b - m averages to 0, the
claim follows from F(m) + sum of F'(m) (b - m) >= 0 at every point. Linearity, monotonicity and the inequalities of
Markov, Chebyshev and Jensen are all of this kind. An inner product is a sum over coordinates.
"""

from __future__ import annotations

from itertools import permutations, product
from math import ceil
from typing import TYPE_CHECKING

from symcv.algebra.polynomials import Rational, expand
from symcv.checking.operators.arithmetic import Given, where_defined
from symcv.checking.operators.laws import sizes
from symcv.checking.operators.normal import Normal
from symcv.checking.operators.premises import WEAK, calls_in
from symcv.checking.operators.trees import (
    LINEAR,
    Range,
    binds,
    body_at,
    fresh,
    kind,
    operators,
    put,
    range_of,
    replaced,
    slope,
)
from symcv.core.tree import INFINITY, ONE, ZERO, Node, add, apply, number, subterms

if TYPE_CHECKING:
    from symcv.checking.operators.search import Search

_MOST_EVENTS, _MOST_EVENTS_GIVEN, _MOST_SUPREMA = 4, 2, 4
_NEGATED = {">=": "<", "=": "!="}


def in_terms_of_operators(goal: Node, given: Given) -> Node:
    """With the mean or sum that a term is known to equal, as the variance does sigma^2, in the place of that term."""
    equations = (each.args[::step] for each in given if each.op == "=" for step in (1, -1))
    return put(goal, {name: term for name, term in equations if binds(term) and name.variables and not operators(name)})


def by_cases(search: Search, goal: Node, given: Given, depth: int) -> bool:
    """Each indicator is 1 or 0. A case that cannot occur needs no proof, as long as some case can."""
    form = search.normal(given).shallow(goal)
    events = _indicators(form)
    if not 0 < len(events) <= _MOST_EVENTS:
        return False
    events += [each for each in _indicators(*given) if each not in events][:_MOST_EVENTS_GIVEN]
    joined = (term for term in subterms(goal, form, *given) if term.op in ("mul", "max"))
    has_guard = any(sum(bool(_indicators(arg)) for arg in term.args) > 1 for term in joined)
    if has_guard and not all(search.meets(where_defined(event), given) for event in (*events, *_indicators(goal))):
        return False  # where a guarded term is undefined, neither its relation nor the opposite holds
    on_all = add(event.args[0] for event in events)
    proved = False
    for outcomes in product((ONE, ZERO), repeat=len(events)):
        case, known = form, given
        for event, outcome in zip(events, outcomes, strict=True):
            sign = event.op.partition(":")[2]
            case = replaced(case, event, outcome)
            known += apply("=", event, outcome), apply(sign if outcome is ONE else _NEGATED[sign], event.args[0], 0)
        if search.proves(case, known, depth):
            proved = True
        elif search.verdict(apply("<=", on_all, on_all), known) is not None:
            return False
    return proved


def _indicators(*roots: Node) -> list[Node]:
    return [each for each in operators(*roots) if kind(each) == "holds"]


def by_sign(search: Search, goal: Node, given: Given, depth: int) -> bool:
    """The absolute value of a sum or mean is that, or its negative."""
    size = next((each for each in sizes(goal) if each.op == "abs" and any(map(binds, operators(each)))), None)
    if size is None or goal.op == "=":
        return False
    return all(search.proves(replaced(goal, size, side), given, depth + 1) for side in (size.args[0], -size.args[0]))


def point_by_point(search: Search, goal: Node, given: Given, depth: int) -> bool:
    forms = dict.fromkeys(search.normal(given, means_outside=outside).shallow(goal) for outside in (False, True))
    ways = ((form, range_of(each)) for form in forms for each in operators(form) if kind(each) in LINEAR)
    return any(_at_each_point(search, goal, form, over, given, depth) for form, over in dict.fromkeys(ways))


def _at_each_point(search: Search, goal: Node, form: Node, over: Range, given: Given, depth: int) -> bool:
    """A range of unknown size may have any, and may be empty, so it keeps no strict inequality."""
    terms = [each for each in operators(form) if kind(each) in LINEAR and range_of(each) == over]
    runs_backwards = over.name == "span" and (over.parts[0] is INFINITY or over.parts[1] is -INFINITY)
    if (over.size is None and goal.op in ("<", ">")) or runs_backwards or set(terms) <= set(search.entered):
        return False
    size = fresh() if over.size is None else over.size
    point, known = search.enter(over, goal, (*given, apply(">", size, 0)))
    claim = _tangent(form, {each: size * body_at(each, point) for each in terms}, search.normal(known))
    search.entered += terms
    try:
        if not search.proves(claim, known, depth):
            return False
    finally:
        del search.entered[-len(terms) :]
    if over.size is None or size is ONE or search.follows(apply(">", size, 0), given):
        return True
    empty = (*given, apply("=", size, 0), *(apply("=", each, 0) for each in terms))
    return search.follows(apply(">=", size, 0), given) and search.proves(form, empty, depth)


def by_coordinates(search: Search, goal: Node, given: Given, depth: int) -> bool:
    normal = search.normal(given)
    form = normal.shallow(goal)
    products = [each for each in operators(form) if kind(each) == "inner"]
    if goal.op not in ("<=", ">=") or len(products) < 2:
        return False
    dimension, coordinate = fresh(), {vector: fresh() for each in products for vector in each.args}
    values = {each: dimension * coordinate[each.args[0]] * coordinate[each.args[1]] for each in products}
    return search.follows(_tangent(form, values, normal), (*given, apply(">", dimension, 0)))


def by_supremum(search: Search, goal: Node, given: Given, depth: int) -> bool:
    """A body comes as close to its supremum as we please, while the other suprema stay above their bodies."""
    normal = search.normal(given)
    form = normal.shallow(goal)
    tops = [each for each in operators(form) if kind(each) == "sup"][:_MOST_SUPREMA]
    if not tops or goal.op in ("<", ">") or any(_may_jump(each, normal) for each in subterms(form)):
        return False
    if goal.op == "=":
        return all(by_supremum(search, apply(sign, *goal.args), given, depth) for sign in ("<=", ">="))
    for top in tops:
        point, known = search.enter(range_of(top), goal, given)
        above = [apply(">=", each, body_at(each, point)) for each in tops if range_of(each) == range_of(top)]
        claim = replaced(form, top, body_at(top, point))
        nearby = [condition for condition in where_defined(claim) if condition.op in (">", "!=")]
        if search.proves(claim, (*known, *above, *nearby), depth):
            return True
    return False


def by_limit(search: Search, goal: Node, given: Given, depth: int) -> bool:
    """A weak inequality that holds on the way holds in the limit."""
    limits = [each for each in operators(goal) if kind(each) == "limit"]
    may_jump = any(_may_jump(each, search.normal(given)) for each in subterms(goal))
    if len(set(map(range_of, limits))) != 1 or goal.op in ("<", ">") or may_jump:
        return False
    point, known = search.enter(range_of(limits[0]), goal, given)
    claim = goal
    for each in limits:
        claim = replaced(claim, each, body_at(each, point))
    nearby = [condition for condition in where_defined(claim) if condition.op in (">", "!=")]
    return search.proves(claim, (*known, *nearby), depth)


def _may_jump(node: Node, normal: Normal) -> bool:
    is_power_of_zero = node.op == "pow" and operators(node.args[1]) and not normal.is_positive(node.args[0])
    return node.op in ("floor", "ceiling") or bool(is_power_of_zero)


def by_induction(search: Search, goal: Node, given: Given) -> bool:
    """On the upper end n of the first sum or product, or the index n of a recurrence, up to the hypotheses' n."""
    if not (start := _start_of_sum(search, goal, given) or _start_of_recurrence(search, goal, given)):
        return False
    (n, first), k = start, fresh()
    search.points[k] = Range("total:run", (number(first), n - 1))
    given = (*given, apply("integer", n), apply(">=", n, first))
    between = (*given, *search.points[k].conditions(k))
    lengths = (range_of(each).size for each in subterms(goal) if each.op.endswith(":run"))
    forward = [apply(">=", length, 0) for length in lengths if length is not None and n.value in length.variables]
    for value, known in (number(first), given), (k, between):  # no other sum may run backwards on the way
        if not all(search.follows(put(each, {n: value}), known) for each in forward):
            return False
    before, after = (put(goal, {n: value}) for value in (k, k + 1))
    gain = apply(WEAK[goal.op], *(new - old for new, old in zip(after.args, before.args, strict=True)))
    return search.proves(put(goal, {n: number(first)}), given, 0) and (
        search.proves(gain, between, 0) or search.proves(after, (*between, before), 0)
    )


def _start_of_sum(search: Search, goal: Node, given: Given) -> tuple[Node, int] | None:
    run = next((range_of(each) for each in operators(goal) if each.op in ("total:run", "times:run")), None)
    if run is None or (low := run.parts[0].rational) is None or not (end := _variable_and_offset(run.parts[1])):
        return None
    recurs = any(premise.steps for premise in search.premises)  # then the start with no terms needs no step
    starts = (ceil(low - end[1]) + step for step in ((-1,) if recurs else (1, 0, -1)))
    return next(((end[0], start) for start in starts if search.follows(apply(">=", end[0], start), given)), None)


def _start_of_recurrence(search: Search, goal: Node, given: Given) -> tuple[Node, int] | None:
    """A claim on a_n and a_0 is for n from 0, unless something is said of n."""
    recurrences = [premise for premise in search.premises if premise.steps]
    ops = {op for premise in recurrences for op in premise.steps}
    for late, early in permutations([call for call in calls_in(goal) if call.op in ops], 2):
        start, end = early.args[0].rational, _variable_and_offset(late.args[0])
        if late.op == early.op and start in (0, 1) and end:
            n, first = end[0], ceil((start or 0) - end[1])
            is_free = all(n.value not in each.variables for each in given if not operators(each))
            is_usual = first <= (not any(premise.conditions for premise in recurrences))
            if (is_free and is_usual) or search.follows(apply(">=", n, first), given):
                return n, first
    return None


def _variable_and_offset(index: Node) -> tuple[Node, Rational] | None:
    n = next(iter(expand(index).bases), ZERO)
    offset = (expand(index) - expand(n)).rational
    return (n, offset) if n.op == "variable" and offset is not None else None


def _tangent(form: Node, values: dict[Node, Node], normal: Normal) -> Node:
    """The relation, with its sides replaced by their tangents at some terms, and those taken at other values."""
    difference = form.args[0] - form.args[1]
    line = sum((slope(difference, each) * (values[each] - each) for each in values), difference)
    return apply(form.op, normal.normal(line), 0)
