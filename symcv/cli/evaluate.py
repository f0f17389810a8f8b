"""The command eval."""

from typing import Annotated, Literal

import typer

from symcv.cli.common import (
    UNDECIDED,
    AsPrinted,
    Assignments,
    Json,
    SignificantDigits,
    Subject,
    assignments,
    print_json,
    warn,
)
from symcv.cli.tables import Csv, Tex, finish_grid, parameters, put_table


def evaluate(
    subject: Subject,
    values: Assignments = None,
    digits: SignificantDigits = 15,
    rounding: Annotated[
        Literal["nearest", "up", "down"],
        typer.Option("--round", metavar="nearest|up|down", help="How to round the last digit."),
    ] = "nearest",
    as_printed: AsPrinted = False,
    csv: Csv = None,
    tex: Tex = None,
    json: Json = False,
) -> None:
    """Evaluate a bound or a formula to correctly rounded digits.

    \b
    symcv eval cor-4.1 n=1e5 k=10 V=1 eps=0.2
    symcv eval 'sqrt(log(2/delta)/(2*n))' n=1000 delta=5% --digits 30

    A list of values, such as n=1e3,1e4, makes a table.
    """
    from symcv.catalog.bounds import bound_or_formula
    from symcv.report.values import evaluation, summary

    formula = bound_or_formula(subject.strip(), as_printed=as_printed)
    axes = parameters(values, ("digits", "round"))
    if csv or tex or any(len(axis) > 1 for axis in axes.values()):
        from symcv.queries.grids import grid
        from symcv.report.grids import value_fields

        found = grid(formula, digits=digits, round=rounding, **axes)
        put_table(found.table(), csv, tex, value_fields(found) if json else None)
        warn(getattr(formula, "caveat", None))
        finish_grid(found)
        return
    fields = evaluation(formula, assignments(values), digits, rounding)
    if json:
        print_json(fields)
    else:
        print(summary(fields))
    warn(fields.get("caveat"))
    if fields["value"] is None:
        raise typer.Exit(UNDECIDED)
