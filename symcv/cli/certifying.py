"""The command certify."""

from typing import Annotated, Literal

import typer

from symcv.cli.common import Json, assignments, print_json
from symcv.core.errors import InputError

_NAMES = ("error", "accuracy", "n", "k", "settings", "alpha", "loss_bound")
_MOST_DIGITS = 100


def certify(
    values: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME=VALUE",
            help="Give error (or accuracy), the sample size n and the number of folds k. You may add the number of "
            "settings that were tried (1 by default), alpha (0.05) and loss_bound, the largest possible loss (1).",
        ),
    ] = None,
    digits: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"Up to {_MOST_DIGITS} significant digits. By default, enough to show the width."
        ),
    ] = None,
    method: Annotated[
        Literal["kl", "hoeffding"],
        typer.Option(
            metavar="kl|hoeffding", help="The inequality behind the interval. Choose it before you see the error."
        ),
    ] = "kl",
    json: Json = False,
) -> None:
    """Give an interval that holds for a reported k-fold error.

    \b
    symcv certify error=0.1 n=10000 k=10 settings=20 alpha=0.05
    """
    from symcv.report.selection import fields, summary
    from symcv.selection.arguments import rational
    from symcv.selection.intervals import reported

    if digits is not None and not 1 <= digits <= _MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {_MOST_DIGITS}, not {digits}")
    given: dict[str, object] = dict(assignments(values))
    if unknown := [name for name in given if name not in _NAMES]:
        raise InputError(f"certify takes {', '.join(_NAMES)}, but not {unknown[0]}")
    if "accuracy" in given:
        accuracy = rational("accuracy", given.pop("accuracy"))
        if "error" in given or "loss_bound" in given or not 0 <= accuracy <= 1:
            raise InputError("accuracy lies between 0 and 1, or is written as 90%, and replaces error and loss_bound")
        given["error"] = 1 - accuracy
    if missing := [name for name in ("error", "n", "k") if name not in given]:
        raise InputError(f"certify needs a value for {', '.join(missing)}, as in: symcv certify error=0.1 n=10000 k=10")
    error, design = reported(**given, method=method)
    answer = fields(error, design, digits)
    if json:
        print_json(answer)
    else:
        print(summary(answer, design))
