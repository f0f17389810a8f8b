"""The command check."""

from os.path import realpath
from pathlib import Path
from typing import Annotated

import typer

from symcv.cli.auditing import Tex, present
from symcv.cli.common import BAD_INPUT, EXIT_STATUS, UNDECIDED, Json, print_json, progress_bar, warn
from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Manuscripts (.tex, .md), or one .py file.")],
    root: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder in which included files must lie; by default, the manuscript's."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds for each try at a claim: 2, or 10 in a .py file.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 3 if a claim is undecided.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="List only the claims that fail.")] = False,
    tex: Tex = None,
    json: Json = False,
) -> None:
    """Check the claims of your own manuscript or derivations.

    \b
    symcv check paper.tex
    symcv check my_proofs.py

    A .py file is run as Python. The exit status is 1 if a claim is refuted, and 2 if a file cannot be read.
    """
    if tex and any(realpath(tex) == realpath(file) for file in files):
        raise InputError(f"--tex names the report to write, and would overwrite {tex}")
    limit = {} if timeout is None else {"timeout": timeout}
    unreadable = False
    if any(file.suffix == ".py" for file in files):
        from symcv.checking.scripts import audit_file

        if len(files) > 1:
            raise InputError("check a .py file by itself, apart from other files")
        if root or quiet:
            raise InputError("--root and --quiet are for manuscripts, not for a .py file")
        audit = audit_file(files[0], **limit)
        present(audit, tex, json)
        verdicts = {finding.verdict for finding in audit} | {Verdict.REFUTED for finding in audit if finding.faults}
    else:
        verdicts, unreadable = _manuscripts(files, root, limit, quiet, tex, json)
    if unreadable:
        raise typer.Exit(BAD_INPUT)
    if Verdict.REFUTED in verdicts:
        raise typer.Exit(EXIT_STATUS[Verdict.REFUTED])
    raise typer.Exit(UNDECIDED if strict and verdicts - {Verdict.PROVED, Verdict.CITED} else 0)


def _manuscripts(
    files: list[Path], root: Path | None, limit: dict[str, float], quiet: bool, tex: Path | None, json: bool
) -> tuple[set[Verdict], bool]:
    """The verdicts, and whether a file could not be read. One such file does not stop the others."""
    from symcv.checking.manuscripts import api
    from symcv.report import manuscripts
    from symcv.report.files import write_file

    items, failures = [], 0
    for file in dict.fromkeys(files):
        try:
            items += api.read(file, root)
        except InputError as error:
            warn(str(error))
            failures += 1
    if failures == len(set(files)):
        return set(), True
    with progress_bar("Checking") as update:
        progress = update and (lambda done, total: update(completed=done, total=total))
        report = api.decide(items, progress=progress, **limit)
    if tex:
        write_file(tex, manuscripts.document(report))
    if json:
        print_json(manuscripts.fields(report))
    else:
        print(manuscripts.text(report, quiet=quiet))
    return {claim.verdict for claim in report.claims}, failures > 0
