"""The commands list, show and latex."""

from typing import Annotated

import typer

from symcv.cli.common import AsPrinted, Assignments, Json, Subject, assignments, print_json, warn


def list_statements(json: Json = False) -> None:
    """List the statements of the catalog, with their ids."""
    from symcv.catalog import ENTRIES
    from symcv.report.statements import fields, listing

    if json:
        print_json({"statements": [fields(entry) for entry in ENTRIES.values()]})
    else:
        print(listing(ENTRIES.values()))


def show(id: Annotated[list[str], typer.Argument(metavar="ID", help='An id such as cor-4.1, or "Lemma 4.6".')]) -> None:
    """Show one statement with its verdict and its derivation."""
    from symcv.catalog import find
    from symcv.checking.audits import audit
    from symcv.report.audit import outcome
    from symcv.report.statements import description

    entry = find(" ".join(id).partition(":")[0])
    print(description(entry), flush=True)
    print("\n".join(outcome(audit(entry.id).statements[0])))


def latex(
    subject: Subject,
    values: Assignments = None,
    as_printed: AsPrinted = False,
    short: Annotated[bool, typer.Option("--short", help="Name the long parts that repeat.")] = False,
) -> None:
    """Print LaTeX, with any values substituted.

    \b
    symcv latex cor-4.1 V=1
    symcv latex 'sqrt(log(2/delta)/(2*n))'
    """
    from symcv.catalog import find, is_id
    from symcv.catalog.bounds import Bound, bound_or_formula
    from symcv.report.statements import latex_of

    if is_id(subject) and not values and ":" not in subject and (entry := find(subject)).printed is None:
        print(rf"\text{{{entry.title}}}")
        return
    formula = bound_or_formula(subject.strip(), as_printed=as_printed)
    print(latex_of(formula, assignments(values), short))
    warn(formula.caveat if isinstance(formula, Bound) else None)
