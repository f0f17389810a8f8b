"""The command audit."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symcv.cli.common import EXIT_STATUS, Given, Json, print_json, progress_bar, warn, writable
from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict

if TYPE_CHECKING:
    from symcv.checking.findings import Audit


def _report_file(path: Path | None) -> Path | None:
    """In `symcv check --tex a.tex b.tex`, the first file may well be a manuscript."""
    if writable(path) and path and path.is_file():
        from symcv.report.markup import Tex

        text = path.read_bytes()
        if text and not text.startswith(Tex.PREAMBLE.partition("\n")[0].encode()):
            raise InputError(f"--tex names the report to write, and would overwrite {path}, which is not one")
    return path


Tex = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_report_file, help="Write the report as a LaTeX document.")
]


def audit(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="Ids from `symcv list`. By default, the whole paper.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="FORMULA", help="Judge the statement with this formula in place of the paper's."),
    ] = None,
    given: Given = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds for a claim about your formula.")] = 10,
    tex: Tex = None,
    json: Json = False,
) -> None:
    """Decide the paper's statements, or one with your formula in it.

    \b
    symcv audit
    symcv audit prop-4.3 lemma-4.5
    symcv audit lemma-4.6 --against '2*sigma^2*(1 + log(c))'
    """
    from symcv.catalog import ENTRIES
    from symcv.checking import audits

    names = _whole_ids(ids or [])
    with progress_bar("Auditing", len(names) or len(ENTRIES)) as update:
        advance = update and (lambda finding: update(advance=1, description=f"{finding.id:22}"))
        result = audits.audit(names, against=against, given=given or (), timeout=timeout, progress=advance)
    present(result, tex, json)
    if against is not None:
        raise typer.Exit(EXIT_STATUS[result.statements[0].verdict])
    if result.broken:
        warn(f"an established form is refuted, which is a fault in symcv: {', '.join(f.id for f in result.broken)}")
        raise typer.Exit(EXIT_STATUS[Verdict.REFUTED])


def present(result: "Audit", tex: Path | None, json: bool) -> None:
    from symcv.report.audit import fields, text

    if tex:
        from symcv.report.errata import document
        from symcv.report.files import write_file

        write_file(tex, document(result))
    if json:
        print_json(fields(result))
    else:
        print(text(result))


def _whole_ids(words: list[str]) -> list[str]:
    """The ids, allowing commas between them and a space before a number.

    >>> _whole_ids(["Lemma", "4.6,", "gamma,p-star"])
    ['Lemma 4.6', 'gamma', 'p-star']
    """
    ids: list[str] = []
    for word in filter(None, map(str.strip, ",".join(words).split(","))):
        if ids and word.lstrip("(")[:1].isdigit() and ids[-1].rstrip(".").isalpha():
            ids[-1] += f" {word}"
        else:
            ids.append(word)
    return ids
