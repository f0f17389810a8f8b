"""What `best` answers: the extreme value of a constant, proved on one side and refuted on the other."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symcv.core.errors import InputError
from symcv.core.tree import Node
from symcv.core.verdicts import Judged, Verdict
from symcv.kernel.claims import Claim
from symcv.prover.decide import OutOfTime, deadline, replay
from symcv.prover.refuting.numbers import written
from symcv.prover.results import Result
from symcv.prover.saving import to_data
from symcv.prover.thresholds import Threshold
from symcv.syntax import to_text


@dataclass(frozen=True, repr=False)
class Best(Judged):
    """The best value lies in [lower, upper]. An end is None where nothing was established on that side."""

    name: str
    verdict: Verdict  # `proved` if both sides are settled, `refuted` if no value works
    ends: tuple[Fraction | None, Fraction | None] = None, None
    holds_at: Node | None = None  # an exact value at which the claim is proved
    proof: Result | None = None
    refutation: Result | None = None
    summary: tuple[str, ...] = ()

    @property
    def lower(self) -> Any:
        """An mpmath number, rounded down."""
        return _to_mpf(self.ends[0], "f")

    @property
    def upper(self) -> Any:
        """An mpmath number, rounded up."""
        return _to_mpf(self.ends[1], "c")

    def __repr__(self) -> str:
        return "\n  ".join(self.summary)

    def _repr_markdown_(self) -> str:
        return "\n".join(f"    {line}" for line in self.summary)


def decimal_text(value: Fraction) -> str:
    """A terminating decimal, in full."""
    places = next(k for k in range(value.denominator.bit_length() + 1) if 10**k % value.denominator == 0)
    digits = str(abs(value.numerator) * 10**places // value.denominator).rjust(places + 1, "0")
    return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def _to_mpf(value: Fraction | None, rounding: str) -> Any:
    from mpmath import libmp, mp

    if value is None:
        return None
    return mp.make_mpf(libmp.from_rational(*value.as_integer_ratio(), 128 + value.numerator.bit_length(), rounding))


def enclose_best(claim: Claim, name: str, seconds: float) -> Best:
    search = Threshold(claim, name, deadline(seconds))
    scope = hopeless = None
    with suppress(OutOfTime, InputError, RecursionError, MemoryError):
        if search.bracket():
            search.settle()
            scope = search.scope() if search.good is not None else None
        if search.good is None:
            hopeless = search.never_holds()
    return _report(search, scope, hopeless)


def _report(search: Threshold, scope: str | None, hopeless: str | None) -> Best:
    name, bad, good = search.name, search.bad, search.good if search.proof else None
    refutation, proof = (
        None if found is None else replay(to_data(found)) for found in (search.refutation, search.proof)
    )
    if hopeless is not None:
        where = f": the claim fails at {hopeless}" if hopeless else ""
        return Best(name, Verdict.REFUTED, refutation=refutation, summary=(f"No value of {name} works{where}.",))
    if not search.side or bad is None or refutation is None:
        tried = "no value tried is refuted" if refutation is None else "every value tried is refuted"
        return Best(name, Verdict.UNDECIDED, summary=(f"undecided: no threshold for {name} was found; {tried}.",))
    lower, upper = (bad, good) if search.side > 0 else (good, bad)
    ends = ["?" if end is None else decimal_text(end) for end in (lower, upper)]
    settled = proof is not None and scope is not None
    extreme = "greatest" if search.side < 0 else "least positive" if "every positive " in (scope or "") else "least"
    heading = f"The {extreme} {name} that works lies in [{ends[0]}, {ends[1]}]."
    if settled and search.is_whole and good is not None and abs(good - bad) == 1:
        heading = f"The {extreme} whole {name} that works is {decimal_text(good)}."
    lines = [heading if settled else f"undecided: {name} is only known to fail at one end of [{ends[0]}, {ends[1]}]."]
    if proof is not None and search.holds_at is not None:
        shown = (
            decimal_text(good) if good is not None and search.holds_at is written(good) else to_text(search.holds_at)
        )
        lines.append(f"Proved for {name} = {shown}.")
    elif search.good is not None:
        lines.append(f"No counterexample was found for {name} = {decimal_text(search.good)}, but no proof either.")
    lines.append(f"Refuted for {scope or f'{name} ='} {decimal_text(bad)}. {refutation.explanation[0]}")
    verdict = Verdict.PROVED if settled else Verdict.UNDECIDED
    return Best(name, verdict, (lower, upper), search.holds_at, proof, refutation, tuple(lines))
