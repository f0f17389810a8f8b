"""The inverse questions, put to one bound. Each gives its answer and a score, which is lower for a tighter bound."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from symcv.core.errors import InputError
from symcv.numeric.balls import precision
from symcv.numeric.digits import Digits, working_bits
from symcv.numeric.exact import Undecidable, sign
from symcv.queries.answers import Answer, Status
from symcv.queries.search import intervals
from symcv.queries.search.admissible import without_idle_floors
from symcv.queries.search.crossings import first_width, pieces
from symcv.queries.search.lattices import Decimals, Lattice, Run, within
from symcv.queries.search.optima import descend, holding_point, minimum
from symcv.queries.search.surfaces import Surface, Threshold, Value, Values, as_node
from symcv.queries.search.tails import settled_tail
from symcv.queries.settings import Setting, size_of

Scored = tuple[Answer, arb]

_FINE = 20  # digits, at least, to which a half-width is found before it is rounded up
_WIDEST = 100  # decades of eps in which a split that works at all is sought
_MOST_ROUNDS = 60
_LONGEST_IN_A_PLANE = 400  # bits of a value where p and eps are both sought; the time grows with the cube


class Inverse:
    def __init__(self, unknown: str, setting: Setting, values: Values, level: Value | None, digits: int) -> None:
        self._unknown, self._setting, self._values, self._digits = unknown, setting, values, digits
        self._level: Value = Fraction(0) if level is None else level
        self._tree, size = setting.tree_at(values), size_of(values)
        if setting.unknowns == ("p", "eps") and size > _LONGEST_IN_A_PLANE:
            raise InputError("the p of the least half-width is sought only for values of up to about 120 digits")
        # The half-widths of neighbouring splits may agree to twice as many digits as n has.
        self._decimals = Decimals(max(digits, _FINE + (size * 2 // 3 if len(setting.unknowns) > 1 else 0)))
        self.bits = working_bits(self._decimals.length) + 2 * size // 64 * 64

    def solve(self, to_beat: arb = intervals.ABOVE) -> Scored | None:
        """None if it is certain that the score would be above `to_beat`."""
        unknowns = self._setting.unknowns
        try:
            if unknowns == ("n",):
                return self._size()
            with precision(self.bits):
                if len(unknowns) > 1:
                    return self._narrowest(to_beat)
                return self._width(to_beat) if unknowns == ("eps",) else self._split(to_beat)
        except Undecidable as error:
            return self._answer(Status.UNDECIDED, str(error)), intervals.ABOVE

    def _answer(self, status: Status, reason: str, **fields: Any) -> Answer:
        setting = self._setting
        return Answer(self._unknown, status, setting.label, setting.scheme, reason, notes=setting.notes, **fields)

    def _none(self, reason: str) -> Scored:
        return self._answer(Status.NO_ANSWER, reason), intervals.ABOVE

    def _wholes(self) -> tuple[Lattice, list[Run]]:
        lattice, runs = self._setting.wholes(self._values)
        if not runs:
            raise InputError(f"no value of {self._unknown} meets the hypotheses at these values")
        self._tree = without_idle_floors(self._tree, self._setting.unknowns[0], lattice, self._values)
        return lattice, runs

    def _given_width_is_vacuous(self) -> bool:
        eps = self._values.get("eps")
        return self._setting.is_about_errors and eps is not None and sign(as_node(eps) - 1) >= 0

    def _least_width(self, values: Values) -> tuple[Threshold, list[Run], Run | None]:
        threshold = Threshold(Surface(self._tree, {"eps": self._decimals}, values), self._level)
        runs = self._setting.runs("eps", self._decimals, values)
        # The admissible numbers may go a little past the last admissible decimal.
        return threshold, runs, first_width(threshold, [(i, None if j is None else j + 1) for i, j in runs])

    def _shown_width(self, threshold: Threshold, runs: list[Run], least: int | None) -> Digits:
        """The least half-width rounded up, where it must hold too. None stands for a bound that holds down to 0."""
        if least is None:
            return Digits(0, 0)
        shown = self._decimals.rounded_up(least, self._digits)
        if not within(least, runs):
            raise Undecidable("the bound meets alpha at the very edge of what the hypotheses allow")
        if not (within(shown, runs) and threshold.holds(shown)):
            exact = self._decimals.digits(least)
            raise Undecidable(f"the bound holds at eps = {exact}, but not once that is rounded up; ask for more digits")
        return self._decimals.digits(shown).trimmed(self._decimals.length - self._digits)

    def width_at(self, split: Fraction) -> Digits | None:
        """The least half-width with the first unknown fixed. Call under `precision`."""
        threshold, runs, found = self._least_width({**self._values, self._setting.unknowns[0]: split})
        return self._shown_width(threshold, runs, found[0]) if found else None

    def _width(self, to_beat: arb) -> Scored | None:
        if to_beat.is_finite() and to_beat > 0:
            threshold = Threshold(Surface(self._tree, {"eps": self._decimals}, self._values), self._level)
            narrower = _up_to(self._decimals.near(to_beat) + 2, self._setting.runs("eps", self._decimals, self._values))
            if first_width(threshold, narrower) is None:
                return None
        threshold, runs, found = self._least_width(self._values)
        if found is None:
            return self._none("the bound is above alpha at every admissible eps")
        least = found[0]
        shown = self._shown_width(threshold, runs, least)
        if least is None:
            reason = "the bound is at most alpha at every small enough eps, so there is no smallest"
        else:
            is_power = shown.mantissa == 10 ** (self._digits - 1)
            below = Digits(shown.mantissa * 10**is_power - 1, shown.exponent - is_power)
            kind = "eps" if runs == [(None, None)] else "admissible eps"
            reason = f"the bound is at most alpha here, and at no {kind} up to {below}"
        eps = shown.to_mpf(self._digits, "up")
        vacuous = self._setting.is_about_errors and least is not None and least >= 0
        answer = self._answer(Status.SOLVED, reason, value=eps, eps=eps, vacuous=vacuous, texts={"value": str(shown)})
        return answer, arb(0) if least is None else self._decimals.ball(least).upper()

    def _size(self) -> Scored:
        with precision(self.bits):
            lattice, runs = self._wholes()
            threshold = Threshold(Surface(self._tree, {"n": lattice}, self._values), self._level)
        start, end = runs[-1]
        if end is None:
            end, holds = settled_tail(threshold, start or 1, self.bits)
            if not holds:
                return self._none("the bound is above alpha for every large enough n")
        with precision(self.bits + end.bit_length() // 64 * 64):
            return self._size_within(lattice, runs, end)

    def _size_within(self, lattice: Lattice, runs: list[Run], end: int) -> Scored:
        """Work back from a point beyond which nothing fails."""
        surface = Surface(self._tree, {"n": lattice}, self._values)
        threshold, first, failing = Threshold(surface, self._level), None, None
        for i, j, holds in (piece for run in _up_to(end, runs)[::-1] for piece in pieces(threshold, run, True)):
            if not holds:
                failing = j
                break
            first = i
        if first is None:
            return self._none("the bound is above alpha at the largest n that the hypotheses allow")
        n, step = int(lattice.at(first)), lattice.at(first + 1) - lattice.at(first) if runs[-1][1] is None else 0
        among = f"multiple of {step}" if step > 1 else "admissible n"
        reason = f"the bound is at most alpha here and at every larger {among}"
        neighbours = {}
        if failing is None:
            reason += "; the hypotheses allow no smaller n"
        else:
            neighbours[int(lattice.at(failing))] = self._text(surface, failing)
        answer = self._answer(
            Status.SOLVED,
            reason,
            value=n,
            vacuous=self._given_width_is_vacuous(),
            texts={"value": str(n)},
            neighbours=neighbours,
        )
        return answer, arb(n)

    def _text(self, surface: Surface, i: int) -> str:
        return str(surface.rounded_up(i, self._digits) or "undefined")

    def _split(self, to_beat: arb) -> Scored | None:
        lattice, runs = self._wholes()
        surface = Surface(self._tree, {self._setting.unknowns[0]: lattice}, self._values)
        if (best := minimum(surface, runs, to_beat)) is None and to_beat.is_finite():
            return None
        if best is None or (least := surface.rounded_up(best, self._digits)) is None:
            return self._none(f"the formula is undefined at every admissible {self._unknown}")
        value = surface.ball(best)
        is_one = self._setting.can_be_vacuous and not Threshold(surface, Fraction(1), strict=True).holds(best)
        answer = self._chosen(
            lattice,
            best,
            f"no other {self._choices(lattice)} gives a smaller bound",
            {i: self._text(surface, i) for i in _beside(best, runs)},
            "minimum",
            least,
            is_one or self._given_width_is_vacuous(),
        )
        return answer, intervals.up(value)

    def _choices(self, lattice: Lattice) -> str:
        if self._setting.unknowns[0] == "p":
            return "whole test size"
        return "fold count that divides n" if lattice.everything[1] is not None else "fold count"

    def _chosen(
        self, lattice: Lattice, best: int, reason: str, beside: dict[int, str], name: str, least: Digits, vacuous: bool
    ) -> Answer:
        def value(i: int) -> int | Fraction:
            x = lattice.at(i)
            return int(x) if self._unknown == "k" else x if self._setting.unknowns[0] == "p" else 1 / x

        n = self._values.get("n")
        size = value(best) * n if self._unknown == "p" and isinstance(n, Fraction) else None
        return self._answer(
            Status.SOLVED,
            reason,
            value=value(best),
            vacuous=vacuous,
            test_size=int(size) if size and size.denominator == 1 else None,
            texts={"value": str(value(best)), name: str(least)},
            neighbours={value(i): text for i, text in beside.items()},
            **{name: least.to_mpf(self._digits, "up")},
        )

    def _narrowest(self, to_beat: arb) -> Scored | None:
        """Find the half-width of one split, then the split with the least bound at that half-width, and so on."""
        (lattice, runs), name, decimals = self._wholes(), self._setting.unknowns[0], self._decimals
        plane = Threshold(Surface(self._tree, {name: lattice, "eps": decimals}, self._values), self._level)
        widths = self._setting.runs("eps", decimals, self._values)

        def reaching(width: int, splits: list[Run]) -> int | None:
            boxes = [(split, below) for split in splits for below in _up_to(width, widths)]
            point = holding_point(plane, boxes)
            return point[0] if point else None

        def least_width(i: int) -> tuple[Threshold, list[Run], Run | None]:
            return self._least_width({**self._values, name: lattice.at(i)})

        best: int | None
        best = lattice.middle(*runs[0])
        if to_beat.is_finite():
            if not to_beat > 0 or (best := reaching(decimals.near(to_beat) + 2, runs)) is None:
                return None
        elif least_width(best)[2] is None and (best := reaching(_WIDEST * decimals.decade, runs)) is None:
            return self._none(f"the bound is above alpha at every {self._unknown}, for every eps up to 10^{_WIDEST}")
        for _ in range(_MOST_ROUNDS):
            assert best is not None
            threshold, _, found = least_width(best)
            assert found
            if (width := found[0]) is None:
                break
            narrower = {**self._values, "eps": decimals.at(width - 1)}
            line = Threshold(Surface(self._tree, {name: lattice}, narrower), self._level)
            rival = descend(line.surface, runs, best)
            # A bound need not fall with eps, so the whole plane below this half-width is searched before it stands.
            if within(width - 1, widths) and line.holds(rival):
                best = rival
            elif (elsewhere := reaching(width - 1, runs)) is not None:
                best = elsewhere
            else:
                break
        else:
            raise Undecidable(f"the half-width still fell after {_MOST_ROUNDS} rounds")
        agreement = f"to {decimals.length} digits"
        answer = self._chosen(
            lattice,
            best,
            f"the bound is at most alpha here, and no other {self._choices(lattice)} has a smaller eps, {agreement}",
            {i: str(self.width_at(lattice.at(i)) or "unattainable") for i in _beside(best, runs)},
            "eps",
            self._shown_width(threshold, widths, width),
            self._setting.is_about_errors and width is not None and width >= 0,
        )
        return answer, arb(0) if width is None else decimals.ball(width).upper()


def _beside(i: int, runs: list[Run]) -> Iterator[int]:
    return filter(partial(within, runs=runs), (i - 1, i + 1))


def _up_to(end: int, runs: list[Run]) -> list[Run]:
    return [(i, end if j is None else min(j, end)) for i, j in runs if i is None or i <= end]
