"""The catalog's entries as text, JSON fields and LaTeX."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from symcv.catalog import Entry, Form, Kind, Measure, Quantity, Scheme, selection
from symcv.catalog.bounds import Bound
from symcv.core.tree import apply, variable
from symcv.formulas import Formula
from symcv.report.abbreviations import abbreviate
from symcv.report.terminal import row
from symcv.syntax import read, to_latex, to_text

_HEADINGS = {
    Kind.RESULT: "The paper's results",
    Kind.CONSTANT: "Its constants and splitting rules",
    Kind.DISPLAY: "Its unnumbered bounds",
    Kind.CLAIM: "Its claims in words, whether true or not",
    Kind.CLASSICAL: "Classical results that it quotes",
    Kind.SHARPER: "Not in the paper: symcv's own bounds",
}
_SECOND_TEXT = "Not in the paper: the claims of a second text, on K-fold, whether true or not"
_SCHEMES = {
    Scheme.SYMMETRIC: "any symmetric scheme: k-fold, leave-one-out, leave-v-out",
    Scheme.K_FOLD: "k-fold, with folds of equal size",
    Scheme.LEAVE_ONE_OUT: "leave-one-out",
    Scheme.HOLDOUT: "hold-out",
}
_PARAMETERS = {
    "n": "the sample size",
    "p": "the test share (k=10 sets p = 1/10)",
    "k": "the number of folds",
    "V": "the VC dimension",
    "S": "an upper bound on the shatter coefficient (V= sets it by Sauer's lemma)",
}
_LONGEST_TERM = 200  # characters; past that, repeated parts get names


def listing(entries: Iterable[Entry]) -> str:
    entries = list(entries)
    width = max(len(entry.id) for entry in entries)
    lines = []
    for heading in (*_HEADINGS.values(), _SECOND_TEXT):
        rows = (e for e in entries if heading == (_SECOND_TEXT if e in selection.ENTRIES else _HEADINGS[e.kind]))
        lines += [heading, *(f"  {e.id:{width}} {'*' if e.corrected else ' '} {e.title}" for e in rows), ""]
    return "\n".join([*lines, "* The id stands for a corrected form. `symcv show ID` gives it beside the printed one."])


def fields(entry: Entry) -> dict[str, Any]:
    form = entry.established
    return {
        "id": entry.id,
        "kind": entry.kind,
        "place": entry.place,
        "title": entry.title,
        "bounds": [str(target) for target in entry.targets],
        "scheme": entry.scheme,
        "formula": form and form.text,
        "terms": form.terms if form else {},
        "hypotheses": form.hypotheses if form else [],
        "printed": entry.printed and entry.printed.text,
        "corrected": entry.corrected is not None,
    }


def description(entry: Entry) -> str:
    return "\n".join([f"{entry.id}: {entry.title} ({entry.place})", "", *_rows(entry)])


def _rows(entry: Entry) -> Iterator[str]:
    if form := entry.established:
        label = "Established" if entry.corrected else "Statement" if entry.targets else "Formula"
        yield from row(label, _statement(entry, form), is_prose=False)
        yield from row("Given", [_hypotheses(form), *map(str, entry.premises)])
    if entry.scheme:
        yield from row("Scheme", [_SCHEMES[entry.scheme]])
    if entry.corrected and entry.printed:
        same = entry.printed.text == entry.corrected.text
        printed = [f"the same, given {_hypotheses(entry.printed)}"] if same else _statement(entry, entry.printed)
        yield from row("Printed", printed, is_prose=same)
        yield from row("Fault", [entry.reason])
    yield from row("Claim read as" if entry.kind is Kind.CLAIM else "Reading", [entry.reading])
    yield from row("Where", _glossary(entry))


def _statement(entry: Entry, form: Form) -> list[str]:
    is_sum = list(form.terms) in (["B", "V"], ["upper", "lower"]) and bool(entry.targets)
    right = " + ".join(form.terms) if is_sum else form.text
    lines = [f"{target} {entry.relation} {right}" for target in entry.targets] or [right]
    terms = {f"{'term ' * is_sum}{name}": text for name, text in form.terms.items()}
    if any(len(text) > _LONGEST_TERM for text in terms.values()):
        short, parts = abbreviate([read(text) for text in terms.values()])
        terms = dict(zip([*terms, *map(to_text, parts)], map(to_text, [*short, *parts.values()]), strict=True))
    return lines + [f"  {name} = {text}" for name, text in terms.items()]


def _hypotheses(form: Form) -> str:
    return ", ".join(form.hypotheses)


def _glossary(entry: Entry) -> Iterator[str]:
    quantities = [quantity for target in entry.targets for quantity in (target.quantity, target.minus) if quantity]
    names = Bound(entry).variables if entry.printed else ()
    quantities += [quantity for quantity in Quantity if quantity in names]
    yield from (f"{quantity} is {quantity.meaning}" for quantity in dict.fromkeys(quantities))
    if entry.scheme or not entry.premises or "S" in names:  # in a lemma on any random variable, V is something else
        yield "; ".join(f"{name} is {meaning}" for name, meaning in _PARAMETERS.items() if name in names)


def latex_of(formula: Formula, values: Mapping[str, str], short: bool = False) -> str:
    """The formula with the values put in. A statement that compares two quantities is given whole."""
    tree = formula.subs(values).tree
    if isinstance(formula, Bound):
        for target in formula.entry.targets:
            if target.measure is Measure.VALUE:
                tree = apply(formula.entry.relation, variable(str(target)), tree)
    (tree,), parts = abbreviate([tree]) if short else ([tree], {})
    return ",\n".join([to_latex(tree), *(rf"\quad {to_latex(apply('=', *part))}" for part in parts.items())])
