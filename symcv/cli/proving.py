"""The commands prove, fuzz, replay and best."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symcv.cli.common import EXIT_STATUS, Given, Json, print_json, warn, writable

if TYPE_CHECKING:
    from symcv.prover.results import Result

Claim = Annotated[str, typer.Argument(metavar="CLAIM", help="An inequality, an equation or a chain, in text or LaTeX.")]
Integers = Annotated[
    list[str] | None,
    typer.Option("--integer", metavar="NAME ...", help="Variables that are whole numbers. The others are real."),
]
Timeout = Annotated[float, typer.Option(metavar="S", help="The time limit in seconds.")]


def _names(words: list[str] | None) -> list[str]:
    return [name for word in words or () for name in word.replace(",", " ").split()]


def _start_worker() -> None:
    """Before the imports, which take as long as the worker's."""
    from symcv.prover import workers

    workers.start_early()


def _finish(result: "Result", json: bool) -> None:
    from symcv.report.proofs import fields

    if json:
        print_json(fields(result))
    else:
        print(result)
    raise typer.Exit(EXIT_STATUS[result.verdict])


def prove(
    claim: Claim,
    given: Given = None,
    integers: Integers = None,
    timeout: Timeout = 5,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=writable, help="Save the evidence, for `symcv replay`.")
    ] = None,
    json: Json = False,
) -> None:
    """Prove or refute a claim for all values that meet the hypotheses.

    \b
    symcv prove '1 + x <= exp(x)'
    symcv prove '2^n >= n^2' --given 'n >= 1' --integer n
    """
    _start_worker()
    from symcv.prover import api
    from symcv.report.files import write_file

    result = api.prove(claim, given or (), _names(integers), timeout)
    if certificate and result.certificate:
        write_file(certificate, dumps(result.certificate, indent=1) + "\n")
    elif certificate:
        warn("an undecided claim has no certificate, so none was written")
    _finish(result, json)


def fuzz(
    claim: Claim, given: Given = None, integers: Integers = None, timeout: Timeout = 5, json: Json = False
) -> None:
    """Search for a counterexample, and not for a proof.

    \b
    symcv fuzz '2^n >= n^2' --given 'n >= 1' --integer n
    """
    _start_worker()
    from symcv.prover import api

    _finish(api.fuzz(claim, given or (), _names(integers), timeout), json)


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `symcv prove --certificate` wrote.")],
    timeout: Timeout = 60,
    json: Json = False,
) -> None:
    """Check a saved certificate, with no search."""
    _start_worker()
    from symcv.prover import api

    _finish(api.replay(file, timeout), json)


def best(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The constant. It may stand in a hypothesis.")],
    claim: Claim,
    given: Given = None,
    integers: Integers = None,
    timeout: Timeout = 30,
    json: Json = False,
) -> None:
    """Find the best value of a constant for which a claim holds.

    \b
    symcv best C 'x*exp(-x) <= C' --given 'x > 0'
    """
    _start_worker()
    from symcv.prover import api
    from symcv.report.proofs import best_fields

    found = api.best(name, claim, given or (), _names(integers), timeout)
    if json:
        print_json(best_fields(found))
    else:
        print(found)
    raise typer.Exit(EXIT_STATUS[found.verdict])
