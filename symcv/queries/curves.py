"""Estimation curves: a bound, or its half-width, against the test share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cache, partial
from html import escape
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import arb, ctx

from symcv.catalog import ENTRIES, Scheme, notation
from symcv.catalog.bounds import Bound, bound_or_formula
from symcv.core.errors import InputError
from symcv.core.tree import Node, number
from symcv.numeric.balls import precision, to_ball
from symcv.numeric.digits import Digits, checked_digits, rounded
from symcv.numeric.exact import Undecidable
from symcv.queries import branches
from symcv.queries.answers import Answer, Status
from symcv.queries.grids import Tabular, as_list, axes_of
from symcv.queries.inverses import Inverse
from symcv.queries.search.lattices import Lattice, Run, within
from symcv.queries.search.surfaces import Surface, Value, Values
from symcv.queries.settings import SCHEME_NAMES, Setting, role, scheme_named, setting, value_of
from symcv.queries.solving import checked_level, has_level, level_position

if TYPE_CHECKING:
    from symcv.report.tables import Table

MOST_POINTS = 10_000
MOST_PANELS = 12
MOST_DIGITS = 1000
TRUTH = "majority vote"
_PLOTTED = 160  # points
_TRUE_POINTS = 40  # beyond so many they are thinned out, since the exact laws are slow

# The bound from which the paper draws each curve, and the sharper one: in probability, and in the mean.
_USUAL = {
    Scheme.SYMMETRIC: (("thm-4.5", "sharp"), ("cor-4.2", "sharp-mean")),
    Scheme.K_FOLD: (("thm-4.9", "sharp"), ("cor-4.2", "sharp-mean")),
    Scheme.HOLDOUT: (("thm-4.10", "sharp-holdout"), ("sharp-holdout-mean",)),
}


class Ordinate(StrEnum):
    PROBABILITY = "probability"
    MEAN = "mean"
    HALF_WIDTH = "half-width"


class Point(NamedTuple):
    p: Fraction
    value: Digits | None  # rounded up; None where there is none
    terms: Mapping[str, Digits | None] = {}
    branch: str = ""
    is_undecided: bool = False


class Region(NamedTuple):
    first: Fraction  # its least p
    last: Fraction
    branch: str


@dataclass(frozen=True)
class Series:
    """One bound, or the truth, for one scheme at one set of values."""

    bound: str
    scheme: Scheme | None
    given: dict[str, Value]
    points: list[Point]
    regions: list[Region] = field(default_factory=list)
    optimum: Answer | None = None
    can_be_vacuous: bool = False
    notes: tuple[str, ...] = ()

    @property
    def n(self) -> int | None:
        return _size(self.given)

    @property
    def is_undecided(self) -> bool:
        has_open_optimum = self.optimum is not None and self.optimum.status is Status.UNDECIDED
        return has_open_optimum or any(point.is_undecided for point in self.points)

    @property
    def is_on_the_error(self) -> bool:
        """Whether it is known to be about |R_CV - Rtilde_n|."""
        entry = ENTRIES.get(self.bound)
        return self.bound == TRUTH or bool(entry and entry.targets in (notation.ERROR_TAIL, notation.ERROR_MEAN))


@dataclass(frozen=True, repr=False)
class Curve(Tabular):
    ordinate: Ordinate
    series: list[Series]
    finer: Callable[[], Curve]  # the same curves at enough points to draw

    def table(self) -> Table:
        from symcv.report.curves import curve_table

        return curve_table(self)

    def __repr__(self) -> str:
        from symcv.report.curves import curve_text

        return curve_text(self).rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"

    def plot(self, path: str | os.PathLike[str] | None = None) -> Any:
        """A matplotlib figure, which is also saved if a path is given."""
        from symcv.report.plots import plot

        return plot(self, path)


def curve(
    *,
    bound: Any = None,
    scheme: Any = None,
    digits: int = 6,
    points: int | None = None,
    truth: bool | None = None,
    **values: Any,
) -> Curve:
    """The bound at `eps`, the half-width at `alpha`, or with neither the mean error, against the test share.

    `bound`, `scheme` and each value may be a list. A list for `p` or `k` names the points. `truth` adds the exact
    values for majority vote; left as None, it does so in a plot of the half-width, if n is small enough.

    >>> [series] = curve(n=10**8, V=1, eps=1, bound="thm-4.5").series
    >>> [(region.last * 10**8, region.branch) for region in series.regions]
    [(Fraction(70, 1), 'polynomial'), (Fraction(99999999, 1), 'Hoeffding')]
    """
    if points is not None and (type(points) is not int or not 2 <= points <= MOST_POINTS):
        raise InputError(f"points must be a whole number from 2 to {MOST_POINTS:,}, not {points!r}")
    splits = {key: given for key, given in values.items() if role(key) in ("p", "k")}
    axes = axes_of({key: given for key, given in values.items() if key not in splits}, MOST_PANELS)
    listed = axes_of(splits, MOST_POINTS)
    roles, digits = [role(key) for key in axes], checked_digits(digits)
    if digits > MOST_DIGITS:
        raise InputError(f"a curve has at most {MOST_DIGITS:,} digits; solve and eval give more")
    ordinate = Ordinate.HALF_WIDTH if has_level(roles) else Ordinate.PROBABILITY if "eps" in roles else Ordinate.MEAN
    keys, level_at = tuple(key for key in axes if role(key) != "alpha"), level_position(roles)
    settings = list(_settings(bound, scheme, keys, ordinate, "k" in map(role, listed)))
    series: list[Series] = []
    for point in product(*([value_of(key, x) for x in axis] for key, axis in axes.items())):
        given, others = dict(zip(roles, point, strict=True)), [x for i, x in enumerate(point) if i != level_at]
        for each in settings:
            level = None if level_at is None else checked_level(point[level_at], each)
            series.append(_Tracer(each, each.point(others), level, digits).series(given, _shares(listed), points))
        for kind in dict.fromkeys(each.scheme or Scheme.SYMMETRIC for each in settings) if truth else ():
            like = next(each for each in series if each.given is given and (each.scheme or Scheme.SYMMETRIC) is kind)
            series.append(_truth(kind, given, like, digits))
    with_truth = (
        all(_has_truth(each) for each in series) if truth is None and ordinate is Ordinate.HALF_WIDTH else truth
    )
    again: dict[str, Any] = {"bound": bound, "scheme": scheme, **axes, **listed}
    finer = partial(curve, points=points or _PLOTTED, truth=bool(with_truth), **again)
    return Curve(ordinate, series, finer)


def _settings(bound: Any, scheme: Any, keys: tuple[str, ...], ordinate: Ordinate, by_folds: bool) -> Iterator[Setting]:
    named = [scheme_named(name) for name in as_list(scheme)]
    if Scheme.LEAVE_ONE_OUT in named:
        raise InputError("leave-one-out is one point, p = 1/n, at the start of the curves for symmetric and k-fold")
    sought = ("k" if by_folds and not scheme else "p", *["eps"] * (ordinate is Ordinate.HALF_WIDTH))
    usual = Scheme.K_FOLD if by_folds else Scheme.SYMMETRIC
    pairs: list[tuple[Any, Scheme | None]] = []
    if bound is None:
        pairs = [(id, kind) for kind in named for id in _USUAL[kind or usual][ordinate is Ordinate.MEAN]]
    else:
        for source in dict.fromkeys(bound_or_formula(x.strip()) if isinstance(x, str) else x for x in as_list(bound)):
            own = source.entry.scheme if isinstance(source, Bound) else None
            covered = [kind for kind in named if not own or not kind or own.covers(kind)]
            pairs += [(source, kind) for kind in covered or named[:1]]
    if not pairs:
        raise InputError("the list of bounds or of schemes is empty")
    return (setting(source, keys, sought, kind) for source, kind in pairs)


def _size(given: Values) -> int | None:
    n = given.get("n")
    return int(n) if isinstance(n, Fraction) else None


def _shares(listed: Mapping[str, list[Any]]) -> list[Fraction]:
    shares = []
    for key, axis in listed.items():
        for value in map(partial(value_of, key), axis):
            if isinstance(value, Node) or value <= 0:
                raise InputError(f"{key} must be a positive fraction")
            shares.append(1 / value if role(key) == "k" else value)
    return shares


class _Tracer:
    def __init__(self, of: Setting, values: Values, level: Value | None, digits: int) -> None:
        self._setting, self._values, self._level, self._digits = of, values, level, digits
        self._inverse, self._name = Inverse("p", of, values, level, digits), of.unknowns[0]

    def series(self, given: dict[str, Value], shares: list[Fraction], count: int | None) -> Series:
        of, notes = self._setting, (*self._setting.notes, *branches.legend(self._setting))
        scored = self._inverse.solve()
        assert scored
        with precision(self._inverse.bits):
            lattice, runs = of.wholes(self._values)
            if runs[-1][1] is None:
                raise InputError("give n, so that the curve has an end")
            stretches = []
            try:
                stretches = [] if self._level else branches.stretches(of, lattice, runs, self._values)
            except Undecidable as error:
                notes += (f"the transitions are undecided: {error}",)
            chosen = {self._place(lattice, runs, p) for p in shares}
            if not chosen:
                chosen = {*_sample(lattice, runs, self._name, count), *(i for ends in stretches for i in ends[:2])}
                if scored[0].status is Status.SOLVED:
                    chosen.add(self._place(lattice, runs, scored[0].value))
            points = list(self._points(lattice, chosen, stretches))
        ends = [(sorted(self._share(lattice.at(end)) for end in (i, j)), name) for i, j, name in stretches]
        regions = sorted(Region(first, last, name) for (first, last), name in ends)
        is_capped = of.is_about_errors if self._level else of.can_be_vacuous
        return Series(of.label, of.scheme, given, points, regions, scored[0], is_capped, notes)

    def _share(self, x: Fraction) -> Fraction:
        return x if self._name == "p" else 1 / x

    def _place(self, lattice: Lattice, runs: list[Run], p: Fraction) -> int:
        x = self._share(p)
        near = lattice.near(to_ball(x))
        for i in near, near + 1:
            if within(i, runs) and lattice.at(i) == x:
                return i
        needs = "0 < p < 1 and a whole test size n*p" if self._name == "p" else "an admissible number of folds"
        raise InputError(f"{self._name} = {x} is not on the curve of {self._setting.label}, which needs {needs}")

    def _points(self, lattice: Lattice, chosen: set[int], stretches: list[branches.Stretch]) -> Iterator[Point]:
        of, values = self._setting, self._values

        @cache
        def surface(tree: Node) -> Surface:
            return Surface(tree, {self._name: lattice}, values)

        def value_at(i: int, p: Fraction) -> Point:
            if (height := surface(whole).rounded_up(i, self._digits)) is None:
                return Point(p, None)
            parts = {name: surface(tree).rounded_up(i, self._digits) for name, tree in terms.items()}
            branch = next((name for first, last, name in stretches if first <= i <= last), None)
            return Point(p, height, parts, branch or branches.active(of, lattice, i, values))

        def width_at(i: int, p: Fraction) -> Point:
            if (width := self._inverse.width_at(lattice.at(i))) is None or not width.mantissa:
                return Point(p, width)
            eps = width.mantissa * Fraction(10) ** width.exponent
            return Point(p, width, {}, branches.active(of, lattice, i, {**values, "eps": eps}))

        whole, terms = of.tree_at(values), self._terms()
        for i in sorted(chosen, reverse=self._name == "k"):
            p = self._share(lattice.at(i))
            try:
                yield width_at(i, p) if self._level else value_at(i, p)
            except Undecidable:
                yield Point(p, None, is_undecided=True)

    def _terms(self) -> dict[str, Node]:
        source = self._setting.source
        if isinstance(source, Bound):
            return {name: self._setting.part(term.tree) for name, term in source.terms.items()}
        tree = self._setting.tree_at(self._values)
        return {f"term {i}": term for i, term in enumerate(tree.args, 1)} if tree.op == "add" else {}


def _sample(lattice: Lattice, runs: list[Run], name: str, count: int | None) -> set[int]:
    """Round values by default. Otherwise so many points, evenly spaced in the logarithm, and for p in p too."""
    first, last = runs[0][0] or 0, runs[-1][1] or 0
    if last - first < (count or 24):
        return {i for i in range(first, last + 1) if within(i, runs)}
    low, high = lattice.ball(first), lattice.ball(last)
    if count:
        even = count // 3 if name == "p" else 0
        targets = [low * (high / low) ** (arb(i) / (count - even - 1)) for i in range(1, count - even - 1)]
        targets += [low + (high - low) * i / (even + 1) for i in range(1, even + 1)]
    else:
        decades = range(int(float(low.log()) / 2.3) - 2, int(float(high.log()) / 2.3) + 1)
        leading = (1, 2, 5) if len(decades) < 10 else (1,)
        targets = [digit * arb(10) ** decade for decade in decades for digit in leading]
        targets += [arb(i) / 10 if name == "p" else arb(i) for i in range(1, 10)]
    nudge = 1 + arb(2) ** (16 - ctx.prec)  # so that a target on the lattice is not rounded below itself
    found = {lattice.near((x * nudge).mid()) for x in targets}
    return {i for i in (first, last, *found) if within(i, runs)}


def _has_truth(series: Series) -> bool:
    # The limit is imported late, since the learning problems are slow to load.
    from symcv.queries.truth import LARGEST_SAMPLE

    is_rational = all(isinstance(x, Fraction) for x in series.given.values())
    return bool(series.is_on_the_error and is_rational and series.n and series.n <= LARGEST_SAMPLE)


def _truth(scheme: Scheme, given: dict[str, Value], like: Series, digits: int) -> Series:
    from symcv.queries.truth import LARGEST_SAMPLE, majority_truth

    n, eps, alpha = _size(given), given.get("eps"), given.get("alpha")
    if not n or n > LARGEST_SAMPLE or isinstance(eps, Node) or isinstance(alpha, Node):
        raise InputError(f"the exact truth needs n up to {LARGEST_SAMPLE:,}, and a rational eps or alpha")
    shares = [point.p for point in like.points if (point.p * n).denominator == 1]
    points: list[Point] = []
    for p in shares:
        if (
            len(shares) > _TRUE_POINTS
            and points
            and p < min(points[-1].p * 13 / 10, points[-1].p + Fraction(2, 25), shares[-1])
        ):
            continue
        low, high = (rounded(number(end), digits, "up") for end in majority_truth(scheme, n, int(n * p), eps, alpha))
        points.append(Point(p, high if low.tree is high.tree else None))
    splits = "leave-v-out" if scheme is Scheme.SYMMETRIC else SCHEME_NAMES[scheme]
    note = f"exact, on a fair coin under {splits}; a value too small for the law's accuracy of 10^-15 is left out"
    return Series(TRUTH, scheme, given, points, notes=(note,))
