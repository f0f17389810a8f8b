"""The arguments, exit statuses and output that commands share."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

import typer

from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict

BAD_INPUT, UNDECIDED, CLOSED_PIPE = 2, 3, 141
EXIT_STATUS = {Verdict.PROVED: 0, Verdict.REFUTED: 1, Verdict.ILL_POSED: BAD_INPUT, Verdict.UNDECIDED: UNDECIDED}
_LONGEST_MESSAGE = 600

Subject = Annotated[
    str, typer.Argument(metavar="ID|FORMULA", help="An id such as cor-4.1 or cor-4.1:B, or a formula in text or LaTeX.")
]
Assignments = Annotated[
    list[str] | None, typer.Argument(metavar="NAME=VALUE", help="Values such as n=1e6, p=1/10 or eps=5%.")
]
Given = Annotated[
    list[str] | None, typer.Option(metavar="H ...", help="Hypotheses for your formula, such as '0 < p < 1'.")
]
AsPrinted = Annotated[bool, typer.Option("--as-printed", help="Use the paper's own form, even where it is false.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, with numbers as strings.")]
SignificantDigits = Annotated[int, typer.Option("--digits", metavar="N", help="The number of significant digits.")]


def assignments(words: Sequence[str] | None) -> dict[str, str]:
    """The values by name, allowing spaces around the equals sign and a comma after a value.

    >>> assignments(["n=1e6,", "p", "=", "1/10"])
    {'n': '1e6', 'p': '1/10'}
    """
    joined: list[str] = []
    for word in map(str.strip, words or ()):
        if joined and (word.startswith("=") or joined[-1].endswith("=") and "=" not in word):
            joined[-1] += word
        else:
            joined.append(word)
    for i in range(len(joined) - 1, 0, -1):  # a list may have spaces beside its commas
        if "=" not in joined[i] and (joined[i].startswith(",") or joined[i - 1].endswith(",")):
            joined[i - 1 : i + 1] = [joined[i - 1] + joined[i]]
    values: dict[str, str] = {}
    for word in joined:
        match = re.fullmatch(r"([^=]+?)\s*=\s*(.+?),?", word, re.DOTALL)
        if match is None:
            raise InputError(f"expected name=value but got {word!r}; a formula with spaces needs quotes")
        if match[1] in values:
            raise InputError(f"{match[1]} is given twice")
        values[match[1]] = match[2]
    return values


def print_json(fields: Mapping[str, object]) -> None:
    print(json.dumps(fields, indent=2))


def warn(message: str | None) -> None:
    if message and len(message) > _LONGEST_MESSAGE:  # it quotes a long input, with the cause before or after it
        message = f"{message[: _LONGEST_MESSAGE // 3]} ... {message[-_LONGEST_MESSAGE // 3 :]}"
    if message:
        print(f"symcv: {message}", file=sys.stderr)


def writable(path: Any) -> Any:
    """For an option that names a file to write: refuse a bad one before any work is done or any file is written."""
    if path not in (None, "-"):
        from symcv.report.files import require_writable

        require_writable(path)
    return path


@contextmanager
def progress_bar(description: str, total: int | None = None) -> Iterator[Callable[..., None] | None]:
    """What updates a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        bar.console.show_cursor()  # Ctrl-C ends the process at once, and would leave it hidden
        yield partial(bar.update, bar.add_task(description, total=total))
