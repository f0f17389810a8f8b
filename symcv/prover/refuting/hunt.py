"""The hunt itself: special points, scatter on all scales, descent, and hypothesis; then the simplest witness."""

import random
from collections.abc import Iterator
from functools import partial
from math import inf

from flint import arb

from symcv.core.tree import BINDERS, Node, number, substitute
from symcv.kernel.certificates import Certificate
from symcv.kernel.claims import Point
from symcv.numeric.balls import precision
from symcv.prover.refuting.descent import descend
from symcv.prover.refuting.numbers import SIMPLEST, length, simple_numbers_near, tidy
from symcv.prover.refuting.special import closed, ridges, special_points
from symcv.prover.refuting.target import Target
from symcv.prover.regions import GRID, Place, evaluator, meets
from symcv.prover.shapes import atoms

_SCALES = (1.5,), (1.5, 5, inf), (1.5, 8, 30, inf, inf), (0.01, 1.5, 30, 150, inf), (1.5, 400, 4000, inf, inf)
_MOST_FALSE_ALARMS = 3  # points that seem to fail, but yield no exact witness
_FINE_GRID = [sign * 1.09**i / 20 for i in range(140) for sign in (1, -1)]

Measured = list[tuple[arb, list[Place]]]


class Hunt:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.beyond_evaluation: list[Point] = []  # simple points at which an integral or a series hides the value
        self._generator = random.Random(0)

    def round(self, effort: int) -> Certificate | None:
        """Round 0 is a quick look; each later one is longer, and draws new points."""
        target = self.target
        if effort in (1, 2) and len(target.region.order) > 1:
            target.region = target.marked(ridges(target, with_centres=effort > 1))
        measured: Measured = []
        return (
            (self._special(thorough=effort > 0) if effort < 2 else None)
            or self._scatter(effort, measured)
            or self._polish(effort, measured)
            or (self._count_up(200 * 10**effort) if effort in (1, 2) else None)
            or (self._ask_hypothesis() if effort == 3 else None)
        )

    def glimpses_failure(self) -> bool:
        """A look at a few points, for a caller that needs no witness."""
        region = self.target.region
        sightings = (self.target.look(region.random_places(self._generator, scales)) for scales in _SCALES[:2] * 10)
        return any(seen and seen.fails for seen in sightings)

    def _special(self, thorough: bool) -> Certificate | None:
        target, order = self.target, self.target.region.order
        is_strict = any(fact.relation in (">", "!=") for fact in target.facts)
        with precision(target.region.bits):
            seen = [(point, values, target.fails(values)) for point, values in special_points(target, thorough)]
            if atoms(target.claim.statement, *BINDERS):
                hidden = [closed(order, point) for point, values, _ in seen[:3] if not target.is_finite(values)]
                self.beyond_evaluation = [{name: tidy(value) for name, value in point.items()} for point in hidden]
        # A plain failure at an unwieldy point is left to the scatter, which simplifies what it finds.
        suspects = [
            closed(order, point)
            for point, _, fails in seen
            if (fails is None and is_strict) or (fails and all(value.size < 16 for value in point))
        ]
        return next(filter(None, map(target.confirm, suspects[:40])), None)

    def _scatter(self, effort: int, measured: Measured) -> Certificate | None:
        region = self.target.region
        if len(region.order) == 1 and effort < 2:
            with precision(region.bits):
                cells = len(region.cells(region.order[0], {}))
            positions = sorted(_FINE_GRID if effort else GRID, key=abs)
            trials = [[Place((i + 0.5) / cells, u)] for u in positions for i in range(cells)]
        else:
            count = (600 if effort else 100) if region.order else 1
            trials = [region.random_places(self._generator, _SCALES[len(_SCALES) * i // count]) for i in range(count)]
        false_alarms = 0
        for places in trials:
            margin = self.target.margin(places)
            if margin is not None and margin > 0:
                measured.append((margin, places))
            elif margin is not None and false_alarms < _MOST_FALSE_ALARMS:
                if found := self._simplest(places):
                    return found
                false_alarms += 1
        return None

    def _polish(self, effort: int, measured: Measured) -> Certificate | None:
        """Walk downhill from the closest calls."""
        if len(self.target.region.order) == 1:
            line = sorted(measured, key=lambda item: item[1])
            dips = [b[1] for a, b, c in zip(line, line[1:], line[2:], strict=False) if b[0] < a[0] and b[0] < c[0]]
            starts = sorted(dips, key=lambda places: abs(places[0].position))[: 2 + 4 * effort]
        else:
            ranked = [places for _, places in sorted(measured, key=lambda item: item[0])]
            # The closest calls of all tend to lie where the claim is tight but true, so moderate points come first.
            moderate = [places for places in ranked if all(abs(place.position) < 4 for place in places)]
            on_edge = [places for places in ranked if _is_moderate_or_edge(places) and places not in moderate]
            groups = (moderate, 2), (on_edge, 2), (ranked, 1)
            starts = [places for group, share in groups for places in group[: share * min(effort, 2)]]
            starts += self._generator.sample([*moderate, *on_edge], min(3 * effort, len(moderate)))
        for i, start in enumerate(starts):
            height = partial(self._height, start, i % 3 != 2 or len(start) == 1)
            end = descend(height, [max(-60.0, min(60.0, place.position)) for place in start])
            if found := self._simplest(_moved(start, end)):
                return found
        return None

    def _height(self, start: list[Place], relative: bool, positions: list[float]) -> arb | None:
        return self.target.margin(_moved(start, positions), relative)

    def _count_up(self, reach: int) -> Certificate | None:
        """Try a lone integer's values in turn: a failure may be too isolated for any other search."""
        target, region = self.target, self.target.region
        if len(region.order) != 1 or region.order[0] not in region.integers:
            return None
        (name,) = region.order
        for whole in (sign * size for size in range(reach) for sign in (1, -1)):
            target.checkpoint()
            with precision(region.bits):
                fails = region.allows(name, {name: arb(whole)}) and target.fails({name: arb(whole)})
            if fails and (found := target.confirm({name: number(whole)})):
                return found
        return None

    def _ask_hypothesis(self) -> Certificate | None:
        """Its own mix of extreme, repeated and mutated values, steered by the margin, covers what the grids miss."""
        import hypothesis
        from hypothesis import strategies

        position = strategies.floats(-4, 4) | strategies.floats(-3000, 3000) | strategies.sampled_from([-inf, inf])
        place = strategies.builds(Place, strategies.floats(0, 1, exclude_max=True), position)
        size = len(self.target.region.order)
        failures: list[list[Place]] = []

        @hypothesis.settings(
            max_examples=250,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(strategies.lists(place, min_size=size, max_size=size))
        def probe(places: list[Place]) -> None:
            margin = None if failures else self.target.margin(places)
            if margin is not None and margin > 0:
                hypothesis.target(-max(-1e9, min(1e9, float(margin.log()))))
            elif margin is not None:
                failures.append(places)

        probe()
        return self._simplest(failures[0]) if failures else None

    def _simplest(self, places: list[Place]) -> Certificate | None:
        """Fix the variables in turn, each at the simplest value with which the claim still fails."""
        target, region = self.target, self.target.region
        chosen: dict[str, Node] = {}
        for name in region.order:
            seen = target.look(places, chosen)
            if seen is None or not seen.fails:
                return None
            options = _options(seen.values[name], [substitute(cut, chosen) for cut in region.cuts[name]], seen.bits)
            values = (x for x in options if name not in region.integers or _is_whole(x, seen.bits))
            still = (
                value for value in values if (there := target.look(places, chosen | {name: value})) and there.fails
            )
            if (value := next(still, None)) is None:
                return None
            chosen[name] = value
        return target.confirm(chosen)


def _options(value: arb, edges: list[Node], bits: int) -> Iterator[Node]:
    """The simplest first, as they mostly do and the others are slow to find."""
    yield from SIMPLEST
    with precision(bits):
        nearby = list(simple_numbers_near(value))
        plain_edges = [edge for edge in map(tidy, edges) if length(edge) < 9]
    yield from (x for x in dict.fromkeys([*nearby[:-100], *plain_edges, *nearby, *edges]) if x not in SIMPLEST)


def _is_whole(value: Node, bits: int) -> bool:
    with precision(bits):
        return bool(meets(evaluator(value)({}), "integer"))


def _is_moderate_or_edge(places: list[Place]) -> bool:
    return all(abs(place.position) < 3 or abs(place.position) == inf for place in places)


def _moved(places: list[Place], positions: list[float]) -> list[Place]:
    return [Place(place.cell, u) for place, u in zip(places, positions, strict=True)]
