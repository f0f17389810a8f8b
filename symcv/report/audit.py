"""The audit as text for a terminal, and as JSON fields."""

from collections.abc import Iterator
from typing import Any

from symcv.catalog import Kind
from symcv.checking.derivations import Role
from symcv.checking.findings import Audit, Finding, Step
from symcv.report import sections as parts
from symcv.report.terminal import MARGIN, prose, row, width
from symcv.syntax import to_text

_MORE = "The summary is at the top. `symcv audit ID` gives any statement in full, and `--tex FILE` writes the errata."


def fields(audit: Audit) -> dict[str, Any]:
    """A user's file has the fields of a checked manuscript too."""
    statements = {"statements": [_finding_fields(finding) for finding in audit]}
    if audit.source is None:
        return statements
    claims = [
        {"file": audit.source, "line": finding.line, "read_as": text, "verdict": part.verdict, "witness": part.witness}
        for finding in audit
        for text, part in _claims(finding)
    ]
    return {"claims": claims, "skipped": [], **statements}


def _claims(finding: Finding) -> list[tuple[str, Finding | Step]]:
    concluded = " and ".join(step.claim for step in finding.judgement.steps)
    return [(concluded or finding.id, finding), *((step.claim, step) for step in finding.faults)]


def _finding_fields(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "verdict": finding.verdict,
        "repaired": finding.repaired,
        "assumes": finding.assumes,
        "witness": finding.witness,
        "reason": finding.judgement.reason or None,
        "reading": (finding.entry and finding.entry.reading) or None,
        "established": finding.corrected and {"verdict": finding.established, "assumes": finding.corrected.assumes},
        "uses": finding.uses,
        "steps": [_step_fields(step) for step in finding.steps],
        "computed": [{"note": s.note, "formula": s.claim} for s in finding.lines if s.role is Role.COMPUTED],
    }


def _step_fields(step: Step) -> dict[str, Any]:
    given = [to_text(hypothesis) for hypothesis in step.given]
    return {
        "claim": step.claim,
        "verdict": step.verdict,
        "given": given,
        "witness": step.witness,
        "role": step.role,
        "note": step.note,
    }


def text(audit: Audit) -> str:
    if not parts.is_whole(audit):
        details = [detail(finding) for finding in audit]
        return "\n\n".join(details + [parts.tally(audit)] * (len(details) > 1))
    lines = [*_summary(audit), *_findings(audit)]
    shown: set[Step] = set()
    for finding in map(audit.__getitem__, parts.WORKED):
        lines += _title(f"In full, {finding.id}: {parts.heading(finding)}")
        lines += _derivation(finding, shown)
    # A terminal ends up showing the last lines, so they say where to look.
    return "\n".join([*lines, "", _rule(), parts.tally(audit), *prose(_MORE)])


def _summary(audit: Audit) -> Iterator[str]:
    """The whole result on one screen, between two rules."""
    groups = parts.sections(audit)._asdict()
    yield from [_rule(), *prose(f"Audit of {parts.PAPER} ({parts.VERSION})"), "", parts.tally(audit)]
    if groups["errors"]:
        yield from ["", f"{parts.HEADINGS['errors']} ({len(groups['errors'])}):"]
    for finding in groups["errors"]:
        yield from prose(f"{finding.id:19}{finding.entry and finding.entry.reason}", "  ", hang=19)
    yield ""
    for name in ("misprints", "repaired", "sentences", "open"):
        if findings := groups[name]:
            ids = ", ".join(finding.id for finding in findings)
            yield from prose(f"{parts.HEADINGS[name]} ({len(findings)}): {ids}", hang=2)
    yield _rule()


def _findings(audit: Audit) -> Iterator[str]:
    for name, findings in parts.sections(audit)._asdict().items():
        if findings:
            yield from _title(parts.HEADINGS[name])
        if name in ("proved", "cited", "sharper"):
            yield from prose(", ".join(finding.id for finding in findings), "  ")
            continue
        for finding in findings:
            if name == "second":
                yield from prose(f"{finding.id}, {finding.verdict}: {finding.entry and finding.entry.title}", "  ", 4)
            else:
                yield from prose(f"{finding.id}: {parts.heading(finding)}", "  ", hang=4)
                yield from _in_brief(finding, name, " " * 6)
        if name == "misprints" and (slips := list(parts.slips(audit))):
            yield from _title(parts.SLIPS)
            for finding, step in slips:
                yield from prose(f"{finding.id}: {step.note}", "  ", hang=4)
                yield f"      It needs {step.claim}"
                yield from prose(parts.failure(step.counterexample), " " * 6)


def _in_brief(finding: Finding, section: str, indent: str) -> Iterator[str]:
    entry, judgement = finding.entry, finding.judgement
    assert entry is not None
    if section == "repaired":
        yield from prose(" ".join(finding.repairs), indent)
        return
    if entry.kind is Kind.CLAIM:
        yield from prose(f"Reading: {entry.reading}", indent)
    yield from prose(entry.reason * (section != "open"), indent)
    yield from prose(f"{judgement.reason} {parts.failure(judgement.counterexample)}".strip(), indent)
    if finding.corrected:
        yield f"{indent}The corrected form is {finding.established}."


def detail(finding: Finding) -> str:
    """One statement in full."""
    title = f"{finding.id}: {parts.heading(finding)}" if finding.entry else finding.id
    return "\n".join([title, "", *_statement(finding), *outcome(finding)])


def _statement(finding: Finding) -> Iterator[str]:
    if (entry := finding.entry) is None:
        return
    if entry.printed:
        formula = entry.printed.text if finding.against is None else to_text(finding.against)
        statements = [f"{target} {entry.relation} {formula}" for target in entry.targets] or [formula]
        yield from row(parts.formula_label(finding), statements, is_prose=False)
    yield from row("Reading", [entry.reading])
    if entry.corrected and entry.printed and finding.corrected:
        added = [h for h in entry.corrected.hypotheses if h not in entry.printed.hypotheses]
        yield from row("Fault", [entry.reason])
        yield from row(
            "Corrected", [entry.corrected.text + f"  given {', '.join(added)}" * bool(added)], is_prose=False
        )


def outcome(finding: Finding) -> Iterator[str]:
    """The verdict with its grounds, and the derivation."""
    judgement, corrected = finding.judgement, finding.corrected
    yield from row("Verdict", [parts.verdict_words(finding), judgement.reason, *finding.repairs * finding.repaired])
    yield from row("Witness", [parts.failure(judgement.counterexample)])
    yield from row("Assumes", judgement.assumes)
    if corrected:
        yield from row("If corrected", [corrected.verdict, corrected.reason, parts.failure(corrected.counterexample)])
        yield from row("Assumes", corrected.assumes)
    yield from row("Uses", [", ".join(finding.uses)])
    if lines := list(_derivation(finding, set())):
        yield from ["", "Derivation", *lines]


def _derivation(finding: Finding, shown: set[Step]) -> Iterator[str]:
    """`shown` holds the lines that the report has given already."""
    was_shown = False
    for step in finding.lines:
        if step in shown and not was_shown:
            yield f"{'':{MARGIN}}... the steps shown above ..."
        if not (was_shown := step in shown):
            yield from _step(step)
    shown.update(finding.lines)
    for label, judgement in parts.judgements(finding):
        for step in judgement.steps:
            yield from _step(step, f"{label}: ")


def _step(step: Step, label: str = "") -> Iterator[str]:
    role = f" [{parts.ROLES[step.role]}]" if step.role in parts.ROLES else ""
    yield from row(f"  {step.verdict or ('computed' if step.claim else '')}", [f"{label}{step.note}{role}"])
    indent = " " * (MARGIN + 2)
    if step.claim:
        yield f"{indent}{step.claim}"
    if step.given:
        yield from prose(f"given {', '.join(map(to_text, step.given))}", indent)
    yield from prose(parts.failure(step.counterexample), indent)


def _rule() -> str:
    return "=" * width()


def _title(words: str) -> list[str]:
    return ["", words, "-" * min(len(words), width())]
