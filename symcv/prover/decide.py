"""Decide a claim: look for an undefined point, a counterexample and a proof in turn, with ever more effort."""

import time
from collections.abc import Callable
from typing import Any

from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict
from symcv.kernel.certificates import Certificate
from symcv.kernel.claims import Claim
from symcv.kernel.goals import Goal, Rejected
from symcv.kernel.proofs import Proof
from symcv.prover.explanations import describe, explain
from symcv.prover.refuting.hunt import Hunt
from symcv.prover.refuting.target import Target
from symcv.prover.results import Result
from symcv.prover.saving import from_data, to_data
from symcv.prover.search import Search

_STEPS = 25, 60, 250, 400, 800, 2000, 6000, 20_000  # of proof search in each round, after its hunt
ROUNDS = len(_STEPS)


class OutOfTime(BaseException):
    """Like an interrupt, it passes through the libraries' own handlers."""


def deadline(seconds: float) -> Callable[[], None]:
    """A function that raises once the time is up."""
    end = time.monotonic() + seconds

    def checkpoint() -> None:
        if time.monotonic() > end:
            raise OutOfTime

    return checkpoint


class Attempt:
    def __init__(self, claim: Claim, checkpoint: Callable[[], None]) -> None:
        self.claim = claim
        self.search = Search(checkpoint)
        self.undefined = Hunt(Target(claim, Verdict.ILL_POSED, checkpoint))
        self.failures = Hunt(Target(claim, Verdict.REFUTED, checkpoint))
        self.has_points = bool(self.failures.target.region.samples)

    def run(self, refute_only: bool = False, rounds: int = ROUNDS) -> Certificate | None:
        claim = self.claim
        for effort, steps in enumerate(_STEPS[:rounds]):
            if not self.has_points and (proof := self.search.prove(claim.contradiction, steps)):
                return Certificate(claim, (proof,), contradictory=True)
            if not self.search.prove(claim.definedness, steps // 2) and (found := self.undefined.round(effort)):
                return found
            if found := self.failures.round(effort) or self._deny(steps):
                return found
            self.has_points = self.has_points or self.failures.target.points_seen > 0
            if self.has_points and not refute_only and (proofs := self._prove(claim.goals, steps)):
                return Certificate(claim, proofs)
        return None

    def _prove(self, goals: list[Goal], steps: int) -> tuple[Proof, ...] | None:
        proofs = []
        for goal in goals:
            if (proof := self.search.prove(goal, steps)) is None:
                return None
            proofs.append(proof)
        return tuple(proofs)

    def _deny(self, steps: int) -> Certificate | None:
        """Where a point cannot be evaluated, as under an integral, prove that the claim fails there."""
        for point in self.failures.beyond_evaluation:
            for link in range(len(self.claim.links)):
                if proofs := self._prove(self.claim.denial(link, point).goals, steps // 4):
                    return Certificate(self.claim, proofs, point, link=link)
        return None

    def account(self) -> list[str]:
        """What was tried."""
        if not self.has_points:
            return ["No point that meets the hypotheses was found, nor a contradiction among them."]
        stuck = self.search.stuck_at
        return [
            f"No counterexample among {self.failures.target.points_seen:,} points.",
            *([f"The proof got stuck at: {describe(stuck)}"] if stuck else []),
        ]


def replay(data: Any) -> Result:
    """The result that a certificate, read afresh from its data, earns from the kernel."""
    certificate = from_data(data)
    try:
        verdict = certificate.verdict()
    except Rejected as reason:
        return Result(certificate.claim, Verdict.UNDECIDED, (f"The certificate does not hold: {reason}.",))
    return Result(certificate.claim, verdict, explain(certificate), to_data(certificate), certificate.witness)


def decide(claim: Claim, seconds: float, refute_only: bool = False) -> Result:
    attempt, ending = None, "Every method was tried."
    try:
        attempt = Attempt(claim, deadline(seconds))
        if certificate := attempt.run(refute_only, rounds=5 if refute_only else ROUNDS):
            return replay(to_data(certificate))
    except OutOfTime:
        ending = "The time ran out."
    except (InputError, RecursionError, MemoryError) as error:
        ending = f"The search stopped at a limit: {error}."
    if refute_only:
        ending = "Surviving a search is no proof."
    return Result(claim, Verdict.UNDECIDED, (*(attempt.account() if attempt else ()), ending))
