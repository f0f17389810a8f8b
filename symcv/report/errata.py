"""The audit as a document: in LaTeX for an author, and in Markdown for the docs and for notebooks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from symcv.calculus.quantities import AVERAGES, ERRORS, SUPREMA
from symcv.calculus.statements import Sure, formulas, wording
from symcv.catalog import Entry, Scheme
from symcv.checking.derivations import Role
from symcv.checking.findings import Audit, Finding, Judgement, Step, Witness
from symcv.core.tree import Node, apply, variable
from symcv.report import mathematics
from symcv.report import sections as parts
from symcv.report.abbreviations import lowered
from symcv.report.markup import Markdown, Markup, Tex
from symcv.syntax import read

_METHOD = (
    "Each statement is judged as it is printed in that version. Other versions were not examined. A statement is "
    "proved when its formula follows, for every value of its parameters, from a derivation that rests only on the "
    "listed assumptions. It is refuted when it fails on an exact point, law or learning problem, confirmed in exact or "
    "ball arithmetic. A claim made in words is tested under the reading given with it, and may hold under another. "
    "Here p is the test share, V the VC dimension and S a bound on the shatter coefficient."
)
_SCHEMES = {
    Scheme.SYMMETRIC: "for symmetric schemes",
    Scheme.K_FOLD: "for k-fold",
    Scheme.LEAVE_ONE_OUT: "for leave-one-out",
    Scheme.HOLDOUT: "for hold-out",
}


def document(audit: Audit) -> str:
    writer = _Writer(Tex())
    body = "\n\n".join([*writer.audit(audit), *(writer.appendix(audit) if parts.is_whole(audit) else ())])
    return f"{Tex.PREAMBLE}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def markdown(audit: Audit) -> str:
    """For the whole paper it leaves out the derivations, which each finding shows."""
    return "\n\n".join(_Writer(Markdown()).audit(audit)) + "\n"


def markdown_detail(finding: Finding) -> str:
    return "\n\n".join(_Writer(Markdown()).in_full(finding))


class _Writer:
    def __init__(self, markup: Markup) -> None:
        self.m = markup
        self.shown: dict[Step, str] = {}  # each line that is written already, and under which statement
        self.numbers: dict[str, int] = {}  # of the assumptions, where the document lists them

    def audit(self, audit: Audit) -> Iterator[str]:
        m = self.m
        if audit.source is not None:
            yield m.heading(0, f"Derivations in {m.code(Path(audit.source).name)}")
        else:
            yield m.heading(0, m.text(f"Errata for {parts.VERSION}"))
            yield m.words(f"This is symcv's audit of {parts.PAPER} ({parts.VERSION}). {_METHOD}")
        yield m.strong(m.text(parts.tally(audit)))
        if not parts.is_whole(audit):
            yield from (block for finding in audit for block in self.in_full(finding))
            return
        # The commonest first, so that a statement's numbers run together.
        assumed = Counter(each for f in audit for _, judgement in parts.judgements(f) for each in judgement.assumes)
        self.numbers = {each: i for i, (each, _) in enumerate(assumed.most_common(), 1)}
        groups = parts.sections(audit)._asdict()
        yield m.words("These errors change a result:")
        yield m.items([f"{m.strong(self._heading(f))}. {m.words(f.entry.reason)}" for f in groups["errors"] if f.entry])
        for name, findings in groups.items():
            yield from self._section(name, findings, list(parts.slips(audit)) if name == "misprints" else [])
        yield m.heading(1, "Assumptions")
        yield m.items([f"A{i}: {m.words(words)}." for words, i in self.numbers.items()])

    def appendix(self, audit: Audit) -> Iterator[str]:
        m = self.m
        yield m.heading(1, "Notation of the derivations")
        yield m.items([f"{m.math(mathematics.latex(variable(name)))}: {meaning}." for name, meaning in _glossary()])
        yield m.heading(1, "Derivations")
        yield m.words("Each line with a verdict is checked for all values that meet its hypotheses.")
        for finding in parts.worked_first(audit):
            if finding.lines or finding.judgement.steps:
                yield self._title(finding)
                yield from self._derivation(finding)

    def in_full(self, finding: Finding) -> Iterator[str]:
        yield from self._finding(finding)
        yield from self._derivation(finding)

    def _section(self, name: str, findings: list[Finding], slips: list[tuple[Finding, Step]]) -> Iterator[str]:
        m = self.m
        if findings or slips:
            yield m.heading(1, parts.HEADINGS[name])
        if findings and name in ("cited", "proved"):
            yield m.items([self._in_a_line(finding) for finding in findings])
            return
        for finding in findings:
            yield from self._finding(finding)
        if slips:
            yield m.heading(2, parts.SLIPS)
        for finding, step in slips:
            yield m.field(m.text("Refuted"), f"{m.words(step.note)} ({m.code(finding.id)})", *self._claim(step))

    def _heading(self, finding: Finding) -> str:
        return self.m.words(f"{finding.entry.place}: {finding.entry.title}" if finding.entry else finding.id)

    def _title(self, finding: Finding) -> str:
        return self.m.heading(2, self._heading(finding) + (f" ({self.m.code(finding.id)})" if finding.entry else ""))

    def _in_a_line(self, finding: Finding) -> str:
        reading = self.m.words(finding.entry.reading) if finding.entry else ""
        assumes = finding.assumes and f"It assumes {self._assumptions(finding.judgement)}."
        return " ".join(
            filter(None, [f"{self._heading(finding)} ({self.m.code(finding.id)}).", reading, assumes or ""])
        )

    def _finding(self, finding: Finding) -> Iterator[str]:
        m, entry = self.m, finding.entry
        yield self._title(finding)
        if entry and entry.printed:
            formula = finding.against or read(entry.printed.text)
            yield m.field(parts.formula_label(finding), *self._statement(entry, formula))
        if entry and entry.reading:
            yield m.field("Reading", m.words(entry.reading))
        fault = entry.reason if entry and finding.corrected else ""
        why = m.words(" ".join([fault, finding.judgement.reason, *finding.repairs * finding.repaired]))
        yield m.field("Verdict", f"{m.strong(m.text(parts.verdict_words(finding).capitalize()) + '.')} {why}".strip())
        yield from self._grounds(finding.judgement)
        if entry and entry.corrected and entry.printed and finding.corrected:
            added = [read(h) for h in entry.corrected.hypotheses if h not in entry.printed.hypotheses]
            *displays, _ = self._statement(entry, read(entry.corrected.text))
            verdict = f"{self._given(added)} {m.strong(f'This is {finding.established}.')}".strip()
            yield m.field("Corrected", *displays, verdict)
            yield from self._grounds(finding.corrected)

    def _statement(self, entry: Entry, formula: Node) -> Iterator[str]:
        m = self.m
        for left in [mathematics.target_latex(target) for target in entry.targets] or [""]:
            yield from self._displays(formula, left, entry.relation)
        premises = (m.math(mathematics.premise_latex(each)) for each in entry.premises)
        scope = [_SCHEMES[entry.scheme]] if entry.scheme and entry.targets else []
        yield ", ".join([*scope, *([f"if {' and '.join(premises)}"] if entry.premises else [])])

    def _displays(
        self, formula: Node, left: str = "", relation: str = "<=", given: Sequence[Node] = ()
    ) -> Iterator[str]:
        """The formula, after its left side if it has one, and then each part of it that needed a name."""
        low, named = lowered(formula, given)
        pieces = mathematics.pieces(low)
        yield self.m.display([left, *mathematics.after(relation, pieces)] if left else pieces)
        for i, (name, part) in enumerate(named.items()):
            word = "and" if i else "where"
            yield self.m.display([rf"\text{{{word}}}\enspace", *mathematics.pieces(apply("=", name, part))])

    def _grounds(self, judgement: Judgement) -> Iterator[str]:
        m = self.m
        if failure := self._failure(judgement.counterexample):
            yield m.field("Witness", failure)
        if judgement.assumes:
            yield m.field("Assumes", f"{self._assumptions(judgement)}.")

    def _assumptions(self, judgement: Judgement) -> str:
        if not self.numbers:
            return self.m.words("; ".join(judgement.assumes))
        numbers = sorted(self.numbers[each] for each in judgement.assumes)
        runs = ([i for _, i in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
        return ", ".join(f"A{run[0]} to A{run[-1]}" if run[2:] else ", ".join(f"A{i}" for i in run) for run in runs)

    def _derivation(self, finding: Finding) -> Iterator[str]:
        m = self.m
        if finding.uses:
            yield m.field("Uses", ", ".join(map(m.code, finding.uses)))
        elsewhere = dict.fromkeys(self.shown[step] for step in finding.lines if step in self.shown)
        if elsewhere:
            yield m.field("Shares", f"steps that are given under {', '.join(map(m.code, elsewhere))}.")
        lines = [(step, "") for step in finding.lines if step not in self.shown]
        self.shown.update((step, finding.id) for step, _ in lines)
        lines += [(s, f"{label}: ") for label, j in parts.judgements(finding) for s in j.steps if s.tree or s.said]
        for step, label in lines:
            role = f" ({parts.ROLES[step.role]})" if step.role in parts.ROLES else ""
            name = step.verdict or ("computed" if step.role is Role.COMPUTED else "note")
            yield m.field(
                f"Step, {name}" if step.verdict else name.capitalize(),
                m.words(label + step.note) + role,
                *self._claim(step),
            )

    def _claim(self, step: Step) -> list[str]:
        said, claim = step.said, [self.m.words(step.claim)]
        if tree := said.relation if isinstance(said, Sure) else step.tree:
            claim = [*self._displays(tree, given=step.given)]
        elif said and (left := mathematics.left_side(said)):
            claim = [*self._displays(formulas(said)[-1], left, given=(*step.given, *formulas(said)))]
        elif said:
            claim = [wording(said, lambda part: self.m.math(mathematics.latex(part)))]
        return [*claim, " ".join(filter(None, [self._given(step.given), self._failure(step.counterexample)]))]

    def _given(self, hypotheses: Sequence[Node]) -> str:
        return f"Given {', '.join(self.m.math(mathematics.latex(h)) for h in hypotheses)}." if hypotheses else ""

    def _failure(self, witness: Witness | None) -> str:
        return parts.failure(witness, self.m.words, lambda target: self.m.math(mathematics.target_latex(target)))


def _glossary() -> Iterator[tuple[str, str]]:
    data = {"population": "the true law", "sample": "the whole sample", "train": "a training set", "test": "a test set"}
    for learnt_on, errors in ERRORS.items():
        for tested_on, name in errors.items():
            yield name, f"the error on {data[tested_on]} of the predictor that is best on {data[learnt_on]}"
    for name, (first, second) in SUPREMA.items():
        yield name, f"the supremum over the class of the error on {data[first]} less that on {data[second]}"
    for name, average in AVERAGES.items():
        yield average, f"the average of ${mathematics.latex(variable(name))}$ over the splits"
