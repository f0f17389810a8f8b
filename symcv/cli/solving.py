"""The commands solve and curve."""

from typing import Annotated, Any

import typer

from symcv.cli.common import (
    UNDECIDED,
    AsPrinted,
    Assignments,
    Given,
    Json,
    SignificantDigits,
    print_json,
    writable,
)
from symcv.cli.tables import Csv, Tex, finish_grid, parameters, put_table
from symcv.core.errors import InputError

_SCHEMES = "symmetric, k-fold, loo or holdout. By default k= means k-fold, and p= any symmetric scheme."


def _bounds(texts: list[str] | None, given: list[str] | None, as_printed: bool) -> list[Any] | None:
    from symcv.catalog import is_id
    from symcv.catalog.bounds import bound_or_formula, formula

    if not texts:
        if given or as_printed:
            raise InputError(f"{'--given' if given else '--as-printed'} needs --bound")
        return None
    if not given:
        return [bound_or_formula(text.strip(), as_printed=as_printed) for text in texts]
    if as_printed or any(map(is_id, texts)):
        raise InputError("--given goes with a formula of your own; a statement of the paper has its hypotheses")
    return [formula(text.strip(), given=given) for text in texts]


def solve(
    unknown: Annotated[
        str,
        typer.Argument(
            metavar="eps|n|p|k",
            help="What to find: the half-width, the sample size, the test share or the number of folds.",
        ),
    ],
    values: Assignments = None,
    bound: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID|FORMULA ...", help="Use the tightest of these bounds. By default, all that apply are tried."
        ),
    ] = None,
    scheme: Annotated[str | None, typer.Option(metavar="NAME", help=_SCHEMES)] = None,
    given: Given = None,
    digits: SignificantDigits = 15,
    as_printed: AsPrinted = False,
    csv: Csv = None,
    tex: Tex = None,
    json: Json = False,
) -> None:
    """Find the smallest half-width or sample size, or the best split.

    \b
    symcv solve eps n=1e4 k=10 V=5 alpha=0.05     how wide?
    symcv solve n eps=0.1 k=10 V=5 alpha=0.05     how many?
    symcv solve k n=1e4 V=5 alpha=0.05            which k gives the least width?
    symcv solve p n=1e4 V=5 eps=0.1               which p gives the least bound?
    symcv solve p n=1e4 V=5                       and the least mean error?

    V is the VC dimension, and alpha the chance that the error exceeds eps. A list of values, such as n=1e3,1e4, makes
    a table.
    """
    from symcv.queries.answers import Status
    from symcv.queries.grids import solve_grid
    from symcv.report import answers, grids

    if "=" in unknown:
        raise InputError("first say what to find: eps, n, p or k, as in `symcv solve eps n=1e4 k=10 V=5 alpha=0.05`")
    axes = parameters(values, ("bound", "scheme", "digits"))
    found = solve_grid(unknown, bound=_bounds(bound, given, as_printed), scheme=scheme, digits=digits, **axes)
    [first, *others] = found.answers
    fields = None if not json else grids.answer_fields(found) if others or first is None else answers.fields(first)
    if others or csv or tex:
        put_table(found.table(), csv, tex, fields)
    elif fields:
        print_json(fields)
    else:
        print(first)
    finish_grid(found)
    if any(answer is not None and answer.status is Status.UNDECIDED for answer in found.answers):
        raise typer.Exit(UNDECIDED)


def curve(
    values: Assignments = None,
    bound: Annotated[
        list[str] | None,
        typer.Option(metavar="ID|FORMULA ...", help="The bounds to trace. By default, the paper's and a sharper one."),
    ] = None,
    scheme: Annotated[
        list[str] | None, typer.Option(metavar="NAME ...", help="symmetric (the default), k-fold or holdout.")
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", callback=writable, help="Draw to a .png, .pdf or .svg file.")
    ] = None,
    truth: Annotated[
        bool | None,
        typer.Option(help="Add the exact values for majority vote. By default, only a plot of half-widths has them."),
    ] = None,
    points: Annotated[
        int | None, typer.Option(metavar="N", help="Take about so many test shares, in place of round ones.")
    ] = None,
    given: Given = None,
    digits: SignificantDigits = 6,
    as_printed: AsPrinted = False,
    csv: Csv = None,
    tex: Tex = None,
    json: Json = False,
) -> None:
    """Trace a bound against the test share, with its optimum.

    \b
    symcv curve n=1e5 V=1 eps=0.3                              in probability
    symcv curve n=1e5 V=1                                      in the mean
    symcv curve n=1000,10000 V=1 alpha=0.05 --plot width.pdf   the half-width

    V is the VC dimension, and alpha the chance that the error exceeds the half-width eps.
    """
    from symcv.queries import curves
    from symcv.report import plots
    from symcv.report.curves import fields

    if plot is not None:
        plots.plot_format(plot)
    found = curves.curve(
        bound=_bounds(bound, given, as_printed),
        scheme=[name for word in scheme for name in word.split(",")] if scheme else None,
        digits=digits,
        points=points,
        truth=truth,
        **parameters(values, ("bound", "scheme", "digits", "points", "truth")),
    )
    if plot is not None:
        found.plot(plot)
    put_table(found.table(), csv, tex, fields(found) if json else None, str(found))
    if any(series.is_undecided for series in found.series):
        raise typer.Exit(UNDECIDED)
