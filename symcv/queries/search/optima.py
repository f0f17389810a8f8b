"""Branch and bound: the least value along a line, and a point of a plane at which a threshold holds."""

from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count

from flint import arb, ctx

from symcv.core.tree import Node
from symcv.numeric.exact import Undecidable, ball, sign
from symcv.queries.search import intervals
from symcv.queries.search.crossings import grazing
from symcv.queries.search.lattices import Decimals, End, Lattice, Run
from symcv.queries.search.surfaces import Surface, Threshold


def minimum(surface: Surface, runs: Iterable[Run], ceiling: arb = intervals.ABOVE) -> int | None:
    """A point at which the value is no more than at any other. None if no value is below the ceiling."""
    [lattice], order = surface.lattices, count()
    values: dict[int, arb | None] = {}
    outdone: set[int] = set()  # each is no better than the far end of a stretch on which the formula is monotone
    best = ceiling
    pending: list[tuple[arb, int, End, End]] = []

    def consider(i: End, j: End, floor: arb) -> None:
        nonlocal best
        for end in i, j:
            if end is not None and end not in values:
                value = values[end] = _value(surface, end)
                best = best if value is None else min(best, intervals.up(value))
        if i != j:
            heappush(pending, (floor, next(order), i, j))

    for run in runs:
        consider(*run, intervals.BELOW)
    while pending and not pending[0][0] > best:
        *_, i, j = heappop(pending)
        assert i is not None
        if j is None:
            floor = (surface.tail(i) or intervals.WHOLE_LINE)[0]
        elif (enclosure := surface.enclose([(i, j)])) is None or (floor := enclosure.ranges[-1][0]) > best:
            continue
        elif direction := surface.program.direction(enclosure, 0):
            outdone.add(j if direction > 0 else i)
            continue
        if j != i + 1 and not floor >= best:
            middle = lattice.middle(i, j)
            consider(i, middle, floor)
            consider(middle, j, floor)
    if not best < ceiling and ceiling.is_finite():
        return None
    rivals = sorted(i for i, value in values.items() if value is not None and not value > best and i not in outdone)
    return _least(surface, rivals)


def _value(surface: Surface, i: int) -> arb | None:
    value = surface.ball(i)
    if value.is_finite() and value.rel_accuracy_bits() > 32:
        return value
    exact = surface.exact(i)
    return exact and ball(exact, 2 * ctx.prec)


def _least(surface: Surface, rivals: list[int]) -> int | None:
    if len(rivals) < 2:
        return rivals[0] if rivals else None
    winner: tuple[int, Node] | None = None
    for i in rivals:
        if (value := surface.exact(i)) and (winner is None or sign(value - winner[1]) < 0):
            winner = i, value
    return winner[0] if winner else None


def descend(surface: Surface, runs: Iterable[Run], start: int) -> int:
    """A nearby point that is about the lowest of its valley. Nothing is certified."""
    i, j = next((i, j) for i, j in runs if i is not None and i <= start and (j is None or start <= j))
    last = 2 * start if j is None else j
    value, stride = surface.ball(start), 1 << (last - i).bit_length()
    while stride := stride // 2:
        for probe in start - stride, start + stride:
            if i <= probe <= last and (lower := surface.ball(probe)) < value:
                start, value = probe, lower
                break
    return start


def holding_point(threshold: Threshold, boxes: Iterable[tuple[Run, ...]]) -> tuple[int, ...] | None:
    """A point of these boxes at which the threshold holds. None certifies that there is none."""
    surface, pending = threshold.surface, [(box, 0) for box in boxes]
    while pending:
        box, turn = pending.pop()
        if any(j is None for _, j in box):
            raise Undecidable("the range to search has no upper end; give n, or a hypothesis that limits it")
        if not (wide := [axis for axis, (i, j) in enumerate(box) if i != j]):
            if threshold.holds(*(point := tuple(j or 0 for _, j in box))):
                return point
            continue
        enclosure = surface.enclose(box)
        if enclosure is None or threshold.judge(enclosure.ranges[-1], enclosure.is_defined) is False:
            continue
        # Where the formula is monotone in an unknown, its least value lies on a face.
        face = list(box)
        for axis in wide:
            direction = surface.program.direction(enclosure, axis)
            if direction and (end := box[axis][direction < 0]) is not None:
                face[axis] = end, end
        if tuple(face) != box:
            pending.append((tuple(face), turn))
            continue
        cuts = [(axis, halves) for axis in wide if (halves := _halves(surface.lattices[axis], *box[axis]))]
        if not cuts:
            if threshold.holds(*(point := tuple(j or 0 for _, j in box))):
                return point
            decimals = surface.lattices[wide[0]]
            assert isinstance(decimals, Decimals)
            raise grazing(decimals, point[wide[0]])
        axis, halves = cuts[turn % len(cuts)]
        pending += [((*box[:axis], half, *box[axis + 1 :]), turn + 1) for half in halves]
    return None


def _halves(lattice: Lattice, i: End, j: End) -> list[Run]:
    if i is not None and j == i + 1:
        return [] if isinstance(lattice, Decimals) else [(i, i), (j, j)]
    middle = lattice.middle(i, j)
    return [(i, middle), (middle, j)]
