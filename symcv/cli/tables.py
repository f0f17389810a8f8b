"""Lists of values in, and tables out."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symcv.cli.common import BAD_INPUT, UNDECIDED, assignments, print_json, warn, writable
from symcv.core.errors import InputError

if TYPE_CHECKING:
    from symcv.queries.grids import Grid
    from symcv.report.tables import Table

Csv = Annotated[
    str | None,
    typer.Option("--csv", metavar="[FILE]", callback=writable, help="Write the table as CSV, or print it."),
]
Tex = Annotated[
    str | None,
    typer.Option("--tex", metavar="[FILE]", callback=writable, help="Write the table as LaTeX, or print it."),
]


def complete_table_options(words: list[str]) -> list[str]:
    """Read `--csv` or `--tex` with no file as printing the table.

    >>> complete_table_options(["eval", "x", "--csv", "x=1,2", "--tex", "table.tex"])
    ['eval', 'x', '--csv', '-', 'x=1,2', '--tex', 'table.tex']
    """
    result = []
    for word, following in zip(words, [*words[1:], "--"], strict=True):
        is_bare = word in ("--csv", "--tex") and re.match(r"--|\w+=(?!.*\.(csv|tex)$)", following)
        result += [word, "-"] if is_bare and words[0] in ("eval", "solve", "curve") else [word]
    return result


def lists(values: Mapping[str, str]) -> dict[str, list[str]]:
    """Each value cut at the commas that no bracket encloses.

    >>> lists({"n": "1e3,1e4", "V": "max(1,2)"})
    {'n': ['1e3', '1e4'], 'V': ['max(1,2)']}
    """
    found = {}
    for name, text in values.items():
        items, depth = [""], 0
        for before, character in zip(" " + text, text, strict=False):
            depth += (character in "([{") - (character in ")]}")
            if character == "," and not depth and before != "\\":
                items.append("")
            else:
                items[-1] += character
        found[name] = items = [item.strip() for item in items]
        if not all(items):
            raise InputError(f"the list {name}={text} has an empty place")
        if any(re.match(r"0\d", item) for item in items[1:]):
            raise InputError(f"a comma makes a list, so {name}={text} is ambiguous; write numbers as 10_000 or 0.05")
    return found


def put_table(
    table: "Table", csv: str | None, tex: str | None, fields: Mapping[str, object] | None, text: str = ""
) -> None:
    """Write the files asked for. Standard output gets JSON `fields`, a format whose file is -, or plain text."""
    from symcv.report.files import write_file

    outputs = [(path, render) for path, render in ((csv, table.csv), (tex, table.latex)) if path is not None]
    printed = [render for path, render in outputs if path == "-"]
    if len(printed) + (fields is not None) > 1:
        raise InputError("only one of --json, --csv and --tex can print; give the others a file")
    if csv not in (None, "-") and csv == tex:
        raise InputError("--csv and --tex name the same file")
    for path, render in outputs:
        if path != "-":
            write_file(path, render())
    if fields is not None:
        print_json(fields)
    else:
        print((printed[0]() if printed else text or table.text()).rstrip("\n"))


def parameters(words: list[str] | None, options: tuple[str, ...]) -> Mapping[str, Any]:
    """The lists of values by name. A name that is also an option's gets the underscore that Python needs."""
    values = lists(assignments(words))
    if mistaken := [name for name in values if name in options and name not in ("digits", "round", "points")]:
        raise InputError(f"{mistaken[0]} is an option: write --{mistaken[0]} {','.join(values[mistaken[0]])}")
    return {f"{name}_" if name in options else name: axis for name, axis in values.items()}


def finish_grid(grid: "Grid") -> None:
    """Say how many points had no value, and exit as the worst of them would alone."""
    from symcv.numeric.exact import Undecidable

    if grid.errors:
        warn(
            f"{len(grid.errors)} of the {len(grid)} points have no value; the first: {next(iter(grid.errors.values()))}"
        )
        raise typer.Exit(UNDECIDED if all(isinstance(x, Undecidable) for x in grid.errors.values()) else BAD_INPUT)
