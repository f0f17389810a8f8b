"""What checking a manuscript answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

from symcv.core.verdicts import Judged, Verdict


@dataclass(frozen=True)
class Skipped:
    """Something that was passed over, and why."""

    file: str
    line: int
    reason: str
    source: str = ""
    is_file: bool = False


@dataclass(frozen=True)
class Checked(Judged):
    """One link of a formula. An undecided one has a `witness` too, if it fails there as it was read."""

    file: str
    line: int
    statement: str
    verdict: Verdict
    given: tuple[str, ...] = ()  # the hypotheses and definitions, each with its line
    premises: tuple[str, ...] = ()  # the earlier lines that the proof takes on trust
    witness: Mapping[str, str] | None = None
    notes: tuple[str, ...] = ()

    @property
    def read_as(self) -> str:
        parts = {"given": self.given, "using": self.premises}
        return "  ".join([self.statement, *(f"{word} {', '.join(part)}" for word, part in parts.items() if part)])


@dataclass(frozen=True, repr=False)
class Report:
    entries: tuple[Checked | Skipped, ...]  # by file and line

    @property
    def claims(self) -> list[Checked]:
        return [entry for entry in self.entries if isinstance(entry, Checked)]

    @property
    def skipped(self) -> list[Skipped]:
        return [entry for entry in self.entries if isinstance(entry, Skipped)]

    def having(self, verdict: Verdict) -> list[Checked]:
        return [claim for claim in self.claims if claim.verdict is verdict]

    def __bool__(self) -> NoReturn:
        raise TypeError("a report is neither true nor false; look at the verdicts of its .claims")

    def __repr__(self) -> str:
        from symcv.report.manuscripts import text

        return text(self)
