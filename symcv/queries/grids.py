"""A formula, or an inverse question, at every combination of some lists of values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any

from flint import arb

from symcv.catalog.bounds import bound_or_formula
from symcv.core.errors import InputError
from symcv.core.tree import BINDERS, CONDITIONS, Node, subterms
from symcv.formulas import Formula, formula
from symcv.numeric.arrays import balls_over, spread
from symcv.numeric.balls import NAN, precision
from symcv.numeric.costs import require_affordable
from symcv.numeric.digits import Rounding, checked_digits, rounder, working_bits
from symcv.numeric.inputs import ratio
from symcv.numeric.quick import compile_test
from symcv.parameters.binding import names_in
from symcv.parameters.checks import exact_values, require
from symcv.queries.products import with_flat_exponents

if TYPE_CHECKING:
    from symcv.queries.answers import Answer
    from symcv.report.tables import Table

MOST_POINTS = 1_000_000
MOST_QUESTIONS = 10_000
MOST_DIGITS_IN_ALL = 100_000_000


class Tabular(ABC):
    """A result that prints as a table."""

    @abstractmethod
    def table(self) -> Table: ...

    def csv(self) -> str:
        return self.table().csv()

    def latex(self) -> str:
        return self.table().latex()

    def __repr__(self) -> str:
        return self.table().text().rstrip()

    def _repr_html_(self) -> str:
        return self.table().html()


@dataclass(frozen=True, repr=False)
class Grid(Tabular):
    """`values` has one entry per point, with the last axis varying fastest. It is None where there is no value."""

    axes: dict[str, list[Any]]
    values: list[Any]
    errors: dict[int, InputError]  # by position, where a point is outside the hypotheses or its digits are unsettled

    def point(self, position: int) -> dict[str, Any]:
        places = []
        for axis in reversed(self.axes.values()):
            position, place = divmod(position, len(axis))
            places.append(axis[place])
        return dict(zip(self.axes, reversed(places), strict=True))

    def __iter__(self) -> Iterator[tuple[dict[str, Any], Any]]:
        return ((self.point(i), value) for i, value in enumerate(self.values))

    def __len__(self) -> int:
        return len(self.values)


@dataclass(frozen=True, repr=False)
class ValueGrid(Grid):
    formula: Formula
    digits: int
    rounding: Rounding

    def table(self) -> Table:
        from symcv.report.grids import value_table

        return value_table(self)


@dataclass(frozen=True, repr=False)
class AnswerGrid(Grid):
    unknown: str
    answers: list[Answer | None]

    def table(self) -> Table:
        from symcv.report.grids import answer_table

        return answer_table(self)


def as_list(given: Any) -> list[Any]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) > 0
    return list(islice(given, MOST_POINTS + 1)) if is_many else [given]


def axes_of(values: Mapping[str, Any], most: int) -> dict[str, list[Any]]:
    axes = {name: as_list(given) for name, given in values.items()}
    if empty := [name for name, axis in axes.items() if not axis]:
        raise InputError(f"the list for {empty[0]} is empty")
    if prod(map(len, axes.values())) > most:
        raise InputError(f"a grid of more than {most:,} points is past the limit")
    return axes


def grid(subject: Any, /, *, digits: int = 15, round: Rounding = "nearest", **values: Any) -> ValueGrid:
    """An id or a formula at every combination of the values, each of which is one number or a list.

    >>> print(grid("exp(-n*eps^2)", n=[100, 10_000], eps=0.1, digits=4))
        n  eps      value
      100  0.1     0.3679
    10000  0.1  3.720e-44
    """
    source = bound_or_formula(subject.strip()) if isinstance(subject, str) else subject
    source = source if isinstance(source, Formula) else formula(source)
    if source.tree.op in CONDITIONS:
        raise InputError("the formula is a statement; a grid takes a formula whose value is a number")
    axes, digits = axes_of(values, MOST_POINTS), checked_digits(digits, round)
    names, tree, hypotheses, _ = source._bind(axes).complete()
    results: list[Any] = [None] * prod(map(len, axes.values()))
    if len(results) * digits > MOST_DIGITS_IN_ALL:
        raise InputError(f"a grid of more than {MOST_DIGITS_IN_ALL:,} digits in all is past the limit")
    require_affordable(tree, working_bits(digits))
    if round == "nearest" and not any(term.op in BINDERS or term.op == "derivative" for term in subterms(tree)):
        results = _quickly(tree, hypotheses, dict(zip(names, axes.values(), strict=True)), digits)
    found = ValueGrid(axes, results, {}, source, digits, round)
    for i in [i for i, result in enumerate(results) if result is None]:
        point = found.point(i)
        exact = exact_values(names, point.values())  # what is no number spoils the grid, not one point
        try:
            require(hypotheses, exact, advise=not found.errors)
            results[i] = source(digits=digits, round=round, **point)
        except InputError as error:
            found.errors[i] = error
    _require_some(found)
    return found


def _quickly(tree: Node, hypotheses: tuple[Node, ...], axes: dict[str, list[Any]], digits: int) -> list[Any]:
    """None at each point that needs the exact route."""
    pairs = {name: list(map(ratio, axis)) for name, axis in axes.items()}
    with precision(working_bits(digits)):
        balls = {
            name: [NAN if not x else arb(x[0]) / x[1] if x[1] > 1 else arb(x[0]) for x in axis]
            for name, axis in pairs.items()
        }
        results = list(map(rounder(digits), balls_over(with_flat_exponents(tree), balls)))
    groups: dict[tuple[str, ...], list[Node]] = {(name,): [] for name, axis in pairs.items() if None in axis}
    for hypothesis in hypotheses:
        over = tuple(name for name in axes if name in hypothesis.variables and len(axes[name]) > 1)
        groups.setdefault(over, []).append(hypothesis)
    for varying, group in groups.items():
        over = tuple(name for name in axes if name in varying or name in names_in(*group))
        passed = compile_test(tuple(group), over)(product(*(pairs[name] for name in over)))
        if not all(passed):
            mask = spread(passed, over, {name: len(axis) for name, axis in axes.items()})
            results = [result if passes else None for result, passes in zip(results, mask, strict=True)]
    return results


def solve_grid(
    unknown: str, /, *, bound: Any = None, scheme: str | None = None, digits: int = 15, **values: Any
) -> AnswerGrid:
    """`solve` at every combination of the values, each of which is one number or a list."""
    from symcv.queries.settings import value_of
    from symcv.queries.solving import Question

    axes = axes_of(values, MOST_QUESTIONS)
    question = Question(unknown, tuple(axes), bound, scheme, digits)
    answers: list[Answer | None] = []
    errors: dict[int, InputError] = {}
    for i, point in enumerate(product(*([value_of(name, x) for x in axis] for name, axis in axes.items()))):
        try:
            answers.append(question.answer(point, advise=not errors))
        except InputError as error:
            answers.append(None)
            errors[i] = error
    results = [None if answer is None else answer.value for answer in answers]
    found = AnswerGrid(axes, results, errors, question.unknown, answers)
    _require_some(found)
    return found


def _require_some(found: Grid) -> None:
    if len(found.errors) == len(found):
        raise found.errors[0]
