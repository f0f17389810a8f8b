"""What a file of proofs is written in: a function for each result, which records steps and returns a conclusion.

>>> @derivation("A bound on the logarithm")  # a catalog id, or any title
... def logarithm(d):
...     d.assume("x > 0")
...     d.printed("The draft drops the 1.", "log(1 + x) <= x - 1")
...     return d.instead("The tangent at 0.", "log(1 + x) <= x")
>>> [str(step.verdict) for step in logarithm.run().steps]
['refuted', 'proved']

The function returns its conclusion, and never a verdict:

| The statement | The conclusion |
|---|---|
| about probabilities | a sealed fact of the calculus, or a tuple of them, judged against the catalog by `matching` |
| a constant, or a sentence | a function from the formula under test to the `Criterion` that decides the statement |
| a user's own | a fact, the result of a step, or a tuple of them |

A statement is proved only if its conclusion gives the formula under test and every step other than a `printed` one
is proved. Files in `proofs/` use the public API alone, and import one another relatively to pass to `Derivation.use`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from traceback import extract_tb
from typing import Any, Generic, NoReturn, TypeVar

from symcv.calculus.conditions import Unproved
from symcv.calculus.facts import Fact, genuine
from symcv.core.errors import InputError
from symcv.core.tree import ZERO, Node, tied_names
from symcv.core.verdicts import Verdict
from symcv.formulas import Formula, formula
from symcv.numeric.exact import Undecidable
from symcv.parameters.binding import names_in
from symcv.prover.api import Names, read_claim
from symcv.prover.results import Result
from symcv.prover.store import discharge, recording

Conclusion = TypeVar("Conclusion", covariant=True)
Kept = TypeVar("Kept")


class Incomplete(InputError):
    """The argument is well formed, and cannot go on."""


class Role(StrEnum):
    STEP = "step"
    PRINTED = "printed"  # the paper's own line, which may be false
    REPLACEMENT = "replacement"  # takes the place of a faulty line
    COMPUTED = "computed"  # a calculation by sympy, which proves nothing by itself
    FACT = "fact"
    NOTE = "note"
    USE = "use"  # where another derivation's conclusion comes in


@dataclass(frozen=True)
class Record:
    """One line of a derivation. `subject` is a `Result`, a `Formula`, a fact, a `Recipe`, or None for a note."""

    role: Role
    note: str
    subject: Any = None
    side_conditions: tuple[Result, ...] = ()  # what the rules asked of the prover since the line before

    @property
    def verdict(self) -> Verdict | None:
        if isinstance(self.subject, Result):
            return self.subject.verdict
        return Verdict.PROVED if self.role is Role.FACT else None


class Derivation:
    """What a derivation's function receives. A claim is text, LaTeX, a sympy relation, a formula or a result."""

    def __init__(self, done: dict[Recipe[Any], Derivation], heard: list[Result]) -> None:
        self.steps: list[Record] = []
        self.repairs: list[str] = []
        self.conclusion: Any = None
        self.failure: str | None = None  # why the function stopped early
        self._done, self._heard = done, heard
        self._standing: tuple[Node, ...] = ()

    def assume(self, *given: Any, integers: Names = ()) -> None:
        """Set the hypotheses of the steps that follow, in place of any earlier ones.

        A step takes those that are connected to its variables, beside its own `given`.
        """
        self._standing = formula(ZERO, given=given, integers=integers).hypotheses

    def step(self, note: str, claim: Any, given: Names = (), integers: Names = ()) -> Result:
        """A claim on which the argument rests."""
        return self._decide(Role.STEP, note, claim, given, integers)

    def printed(self, note: str, claim: Any, given: Names = (), integers: Names = ()) -> Result:
        """A line as the paper prints it. If it is refuted, the report lists it as a slip, and the argument goes on."""
        return self._decide(Role.PRINTED, note, claim, given, integers)

    def instead(self, note: str, claim: Any, given: Names = (), integers: Names = ()) -> Result:
        """The right claim in the place of the printed line before it."""
        return self._decide(Role.REPLACEMENT, note, claim, given, integers)

    def computed(self, note: str, value: Any) -> Formula:
        """Show a formula, or what sympy calculated, and return it as a formula."""
        return self._record(Role.COMPUTED, note, formula(value))

    def fact(self, note: str, fact: Fact) -> Fact:
        """Show a fact of the calculus, and return it."""
        return self._record(Role.FACT, note, genuine(fact))

    def note(self, words: str) -> None:
        self._record(Role.NOTE, words, None)

    def repair(self, why: str) -> None:
        """Record that this argument is not the paper's, and why. It shows as `repaired` if the statement is proved."""
        self.repairs.append(why)

    def give_up(self, why: str) -> NoReturn:
        """End the derivation here, and leave its statement undecided."""
        raise Incomplete(why)

    def use(self, other: Recipe[Kept]) -> Kept:
        """The conclusion of another derivation, which is run once however many use it."""
        finished = other.run(self._done)
        if gap := finished.gap:
            self.give_up(f"it rests on {other.title}, where {gap}")
        self.steps.append(Record(Role.USE, other.title, other))
        conclusion: Kept = finished.conclusion
        return conclusion

    @property
    def gap(self) -> str | None:
        """What keeps the conclusion from counting."""
        needed = (step for step in self.steps if step.role is not Role.PRINTED and step.verdict is not None)
        open_steps = (f"a step is {step.verdict} ({step.note})" for step in needed if step.verdict != Verdict.PROVED)
        return self.failure or next(open_steps, None)

    def _decide(self, role: Role, note: str, claim: Any, given: Names, integers: Names) -> Result:
        if isinstance(claim, Result):  # only its claim is taken, since anyone can build a result
            asked = claim.claim
        else:
            own = formula(claim, given=given, integers=integers)
            names = tied_names(
                frozenset(names_in(own.tree, *own.hypotheses)), (each.variables for each in self._standing)
            )
            standing = (hypothesis for hypothesis in self._standing if hypothesis.variables & names)
            asked = read_claim(Formula(own.tree, (*standing, *own.hypotheses)))
        with recording():
            result = discharge(asked)
        return self._record(role, note, result)

    def _record(self, role: Role, note: str, subject: Kept) -> Kept:
        self.steps.append(Record(role, note, subject, tuple(dict.fromkeys(self._heard))))
        self._heard.clear()
        return subject


@dataclass(frozen=True, eq=False)
class Recipe(Generic[Conclusion]):
    """A function that `derivation` has marked. `names` are catalog ids, or one free title, or none for a helper."""

    names: tuple[str, ...]
    function: Callable[[Derivation], Conclusion]

    @property
    def title(self) -> str:
        return self.names[0] if self.names else self.function.__name__.strip("_").replace("_", " ")

    def run(self, done: dict[Recipe[Any], Derivation] | None = None) -> Derivation:
        """Carry it out. `done` holds the derivations that need not be run again. Bad input raises."""
        done = {} if done is None else done
        if self not in done:
            with recording() as heard:
                record = done[self] = Derivation(done, heard)
                record.failure = "the argument is circular"
                try:
                    record.conclusion, record.failure = self.function(record), None
                except (Incomplete, Unproved, Undecidable) as error:
                    own = self.function.__code__.co_filename
                    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == own]
                    record.failure = f"{error} ({Path(own).name}, line {lines[-1]})"
                except BaseException:
                    del done[self]
                    raise
        return done[self]


def derivation(*names: str) -> Callable[[Callable[[Derivation], Kept]], Recipe[Kept]]:
    """Mark a module-level function as the derivation of the catalog entries with these ids.

    A user's own may have any title. With no name it is a shared lemma, shown with the derivations that use it.
    """
    if not all(isinstance(name, str) for name in names):
        raise InputError('derivation takes an id or a title, as in @derivation("My lemma")')
    return lambda function: Recipe(names, function)
