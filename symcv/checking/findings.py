"""What an audit answers. All of it is plain data, so it passes between processes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from symcv.calculus.statements import Statement as Said
from symcv.catalog import ENTRIES, Entry, Target, find
from symcv.checking.derivations import Role
from symcv.core.errors import InputError
from symcv.core.tree import Node
from symcv.core.verdicts import Judged, Verdict
from symcv.numeric.digits import Rounding, rounded
from symcv.numeric.exact import sign
from symcv.syntax import to_text

_DIGITS = range(5, 60)


@dataclass(frozen=True)
class Witness:
    """A point at which a statement fails, with the learning problem or the law, if it is about probabilities."""

    point: Mapping[str, Node] = field(hash=False)
    setting: str = ""
    comparison: str = ""  # the two sides there, in digits; a sentence that lacks its subject
    subject: Target | str = "the left side"

    @property
    def fields(self) -> dict[str, str]:
        words = {"problem": self.setting, "comparison": self.comparison and f"{self.subject} {self.comparison}"}
        return {name: to_text(value) for name, value in self.point.items()} | {k: v for k, v in words.items() if v}


def apart(left: Node, right: Node, towards: bool = False) -> tuple[str, str]:
    """Two numbers, to as many digits as it takes for them to differ. `towards` rounds each towards the other."""
    side = sign(left - right)
    inwards: tuple[Rounding, ...] = ("down", "up") if side > 0 else ("up", "down")
    ways: tuple[Rounding, ...] = inwards if towards else ("nearest", "nearest")
    for digits in _DIGITS:
        a, b = (rounded(node, digits, way) for node, way in zip((left, right), ways, strict=True))
        if sign(a.tree - b.tree) == side:
            break
    return str(a.trimmed(max(0, -a.exponent))), str(b.trimmed(max(0, -b.exponent)))


@dataclass(frozen=True)
class Step:
    """One line of a derivation. A note or a calculation has no verdict."""

    role: Role
    note: str
    claim: str = ""
    verdict: Verdict | None = None
    tree: Node | None = None  # the claim, where it is a formula
    given: tuple[Node, ...] = ()
    counterexample: Witness | None = None
    side_conditions: int = 0  # how many the prover settled for the rules behind a fact
    said: Said | None = None  # the claim, where it is a fact

    @property
    def witness(self) -> dict[str, str] | None:
        return self.counterexample.fields if self.counterexample else None


@dataclass(frozen=True)
class Judgement:
    """The verdict on one formula. `steps` are the claims that set it beside the derivation's conclusion."""

    verdict: Verdict
    reason: str = ""
    assumes: tuple[str, ...] = ()
    counterexample: Witness | None = None
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, repr=False)
class Finding(Judged):
    """One statement. `verdict` is on the printed formula, or on `against` if one was given."""

    id: str  # a catalog id, or the title of a user's derivation
    judgement: Judgement
    lines: tuple[Step, ...] = ()
    uses: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()  # how the derivation departs from the paper's argument
    corrected: Judgement | None = None  # on the catalog's corrected form, where it has one
    against: Node | None = None  # the whole formula under test, if it is not the printed one
    line: int | None = None  # where a user's derivation starts

    @property
    def entry(self) -> Entry | None:
        return ENTRIES.get(self.id)

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def repaired(self) -> bool:
        """Whether it is proved, but not by the printed argument."""
        return self.verdict is Verdict.PROVED and bool(self.repairs)

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.judgement.assumes

    @property
    def witness(self) -> dict[str, str] | None:
        return self.judgement.counterexample.fields if self.judgement.counterexample else None

    @property
    def steps(self) -> tuple[Step, ...]:
        """The lines that have a verdict, and then the claims that decided the formula."""
        return tuple(step for step in (*self.lines, *self.judgement.steps) if step.verdict is not None)

    @property
    def slips(self) -> tuple[Step, ...]:
        """The printed lines that are false."""
        return tuple(line for line in self.lines if line.role is Role.PRINTED and line.verdict is Verdict.REFUTED)

    @property
    def faults(self) -> tuple[Step, ...]:
        """The false steps on which the argument rests, where the verdict does not already say so."""
        false = (line for line in self.lines if line.role is not Role.PRINTED and line.verdict is Verdict.REFUTED)
        return () if self.verdict is Verdict.REFUTED else tuple(false)

    @property
    def established(self) -> Verdict:
        """The verdict on the form that the id stands for."""
        return (self.corrected or self.judgement).verdict

    def __repr__(self) -> str:
        from symcv.report.audit import detail

        return detail(self)

    def _repr_markdown_(self) -> str:
        from symcv.report.errata import markdown_detail

        return markdown_detail(self)


@dataclass(frozen=True, repr=False)
class Audit(Judged):
    statements: tuple[Finding, ...]
    source: str | None = None  # the file, for a user's own derivations

    @property
    def broken(self) -> tuple[Finding, ...]:
        """The statements whose established form is refuted. Each is a fault in symcv, not in the paper."""
        relied_on = (f for f in self.statements if f.entry and f.entry.is_established and f.against is None)
        return tuple(finding for finding in relied_on if finding.established is Verdict.REFUTED)

    def __getitem__(self, id: str) -> Finding:
        by_id = {finding.id: finding for finding in self.statements}
        if id not in by_id and (id := find(id).id) not in by_id:
            raise InputError(f"{id} is not part of this audit")
        return by_id[id]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.statements)

    def __repr__(self) -> str:
        from symcv.report.audit import text

        return text(self)

    def _repr_markdown_(self) -> str:
        from symcv.report.errata import markdown

        return markdown(self)
