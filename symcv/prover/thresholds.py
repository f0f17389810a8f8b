"""Find the value of a constant at which a claim turns from false to true.

Quick hunts for counterexamples locate the threshold. Only then is a proof tried, first at an exact guess.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count
from math import ceil, floor

from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, links, substitute, variable
from symcv.core.verdicts import Verdict
from symcv.kernel.certificates import Certificate
from symcv.kernel.claims import Claim, Point
from symcv.kernel.goals import Fact
from symcv.numeric.balls import precision, to_ball, to_fraction
from symcv.numeric.exact import ball, holds
from symcv.prover.curves import recognise
from symcv.prover.decide import Attempt
from symcv.prover.refuting.numbers import length, tidy, written
from symcv.prover.roots import roots
from symcv.syntax import to_text

_PROBES = [Fraction(q) for q in ("1", "10", "1/10", "1000", "1/1000", "1e6", "1e-6", "1e12", "1e40", "1e300")]
_TOLERANCE, _NEAR = Fraction(1, 10**12), Fraction(1, 10**8)
_REACH = to_ball(10**4000)


def _between(low: Fraction, high: Fraction) -> Fraction:
    """The shortest decimal in an interval."""
    size = max(abs(low), abs(high))
    unit = Fraction(10) ** len(str(floor(size)))
    while ceil(low / unit) * unit > high:
        unit /= 10
    return ceil(low / unit) * unit


def _is_in_reach(guess: Node) -> bool:
    """Whether it exists, and is short enough to be written as a fraction."""
    size = abs(ball(guess, 256).mid())
    return ball(guess, 256).is_finite() and bool(size.is_zero() or 1 / _REACH < size < _REACH)


class Threshold:
    def __init__(self, claim: Claim, name: str, checkpoint: Callable[[], None]) -> None:
        self.claim, self.name, self.checkpoint = claim, name, checkpoint
        self.own = [h for h in claim.hypotheses if h.variables == {name}]  # they limit the constant itself
        self.is_whole = name in claim.integers or self._only_bounds_integers()
        self.side = 0  # 1 if large values work, -1 if small ones do
        self.bad: Fraction | None = None  # the last value refuted
        self.good: Fraction | None = None  # the last value that survived a hunt
        self.refutation: Certificate | None = None
        self.proof: Certificate | None = None
        self.holds_at: Node | None = None

    def _only_bounds_integers(self) -> bool:
        """As in n >= n0, where nothing happens between two integers."""
        uses = [link for link in self.claim.hypotheses if self.name in link.variables and link not in self.own]
        simple = all(side.op == "variable" for link in uses for side in link.args)
        whole = all(link.variables - {self.name} <= self.claim.integers for link in uses)
        return self.name not in self.claim.statement.variables and simple and whole

    def at(self, value: Node) -> Claim:
        given = [link for h in self.claim.given for link in links(h) if link.variables != {self.name}]
        statement, *given = (substitute(part, {self.name: value}) for part in (self.claim.statement, *given))
        return Claim(statement, tuple(given), self.claim.integers - {self.name})

    def allows(self, value: Fraction) -> bool:
        return (value.denominator == 1 or not self.is_whole) and self._meets_own(written(value))

    def _meets_own(self, value: Node) -> bool:
        with suppress(InputError):
            return all(holds(substitute(h, {self.name: value})) for h in self.own)
        return False

    def attempt(self, value: Node, rounds: int, refute_only: bool = False) -> Certificate | None:
        return Attempt(self.at(value), self.checkpoint).run(refute_only, rounds)

    def survives(self, value: Fraction, rounds: int) -> bool | None:
        """None where the claim makes no sense at the value."""
        found = self.attempt(written(value), rounds, refute_only=True)
        if found is not None and found.verdict() is Verdict.ILL_POSED:
            return None
        if found is not None:
            self.bad, self.refutation = value, found
        return found is None

    def bracket(self) -> bool:
        """Find a value that fails beside one that seems to work."""
        outcomes: dict[Fraction, bool] = {}
        for value in filter(self.allows, [*_PROBES, Fraction(0), *(-q for q in _PROBES)]):
            if (survives := self.survives(value, 2)) is not None:
                outcomes[value] = survives
            if len(set(outcomes.values())) == 2:
                other = min((q for q in outcomes if outcomes[q] != survives), key=lambda q: abs(q - value))
                self.good, bad = (value, other) if survives else (other, value)
                self.side = 1 if self.good > bad else -1
                return self.survives(bad, 2) is False
        return False

    def thresholds(self) -> Iterator[Node]:
        """The exact values of the constant at which the last witness is just on the edge."""
        assert self.refutation and self.refutation.witness is not None
        for link in [*self.claim.links, *self.claim.hypotheses]:
            with suppress(InputError):
                term = substitute(Fact.of(link).term, self.refutation.witness)
                if self.name in term.variables and link.op != "integer":
                    term = self.claim.contradiction.context.algebra.normal(term)
                    yield from (x for root in roots(term, self.name) if _is_in_reach(x := tidy(root)))

    def narrow(self, rounds: int) -> None:
        """Bisect. Between steps, try either side of where the last witness stops failing: that is often the answer."""
        for turn in count():
            if self.bad is None or self.good is None or self._is_narrow(self.bad, self.good):
                return
            low, high = sorted((self.bad, self.good))
            side = (-self.side, self.side, 0)[turn % 3]
            trials = [self._just_past(edge, side) for edge in self.thresholds()] if side else [self._middle(low, high)]
            for trial in [q for q in trials if low < q < high][:1]:
                if self.survives(trial, rounds) is not False:
                    self.good = trial

    def _is_narrow(self, a: Fraction, b: Fraction) -> bool:
        return abs(a - b) <= (1 if self.is_whole else max(_TOLERANCE * max(abs(a), abs(b)), _TOLERANCE**2))

    def _just_past(self, edge: Node, side: int) -> Fraction:
        value = to_fraction(ball(edge, 4096)) if edge.rational is None else edge.rational
        if self.is_whole:
            last = floor(value * self.side) * self.side
            return Fraction(last + self.side if side == self.side else last)
        slack = max(abs(value) * _TOLERANCE, _TOLERANCE**2) * side / 2
        return _between(*sorted((value + slack / 100, value + slack)))

    def _middle(self, low: Fraction, high: Fraction) -> Fraction:
        small, large = sorted((abs(low), abs(high)))
        if small and large > 100 * small and low * high > 0:
            with precision(64):
                centre = to_fraction((to_ball(low) * to_ball(high)).sqrt()) * (1 if low > 0 else -1)
            low, high = sorted((centre / 2, centre * 2))
        middle = _between((11 * low + 9 * high) / 20, (9 * low + 11 * high) / 20)
        return Fraction(floor(middle)) if self.is_whole else middle

    def candidates(self) -> Iterator[tuple[Node, Fraction]]:
        """Values at which to try a proof, best first, each with a decimal on its safe side."""
        assert self.bad is not None and self.good is not None
        # Near a tight constant a hunt misses the last failures, so a simple value a little further on is a good guess.
        low, high = sorted((self.bad, self.good + self.side * abs(self.good) * _NEAR))
        with precision(256):
            guesses = {written(_between(low, high)), *self.thresholds(), *recognise(to_ball(self.good), float(_NEAR))}
        guesses = set(filter(_is_in_reach, guesses))
        for guess in sorted(guesses, key=lambda x: (length(x), x.key))[:3] if not self.is_whole else ():
            value = to_fraction(ball(guess, 256)) if guess.rational is None else guess.rational
            is_within = (value - self.good) * self.side <= 0
            if low <= value <= high and value != self.bad and (is_within or length(guess) < 6):
                is_decimal = guess.rational is not None and 10**40 % value.denominator == 0
                yield guess, value if is_decimal else self._just_past(guess, self.side)
        yield written(self.good), self.good
        for share in (Fraction(1, 10**6), Fraction(1, 10**3), Fraction(1, 10), Fraction(1)):
            step = self.side * max(abs(self.good) * share, Fraction(self.is_whole))
            if step:
                near, far = self.good + step, self.good + 2 * step
                looser = Fraction(round(near)) if self.is_whole else _between(*sorted((near, far)))
                yield written(looser), looser

    def settle(self) -> None:
        rounds = 1
        while self.proof is None:
            self.narrow(rounds)
            for value, decimal in self.candidates():
                found = self.attempt(value, 3) if self._meets_own(value) else None
                if found is not None and found.verdict() is Verdict.PROVED:
                    self.proof, self.holds_at, self.good = found, value, decimal
                    return
                if found is not None and found.verdict() is Verdict.REFUTED and value.rational == decimal:
                    # The quick hunts missed something: look further out, and harder.
                    self.bad, self.refutation, rounds = decimal, found, 2
                    self.good = self._next_survivor(decimal)
                    break
            else:
                return
            if self.good is None:
                return

    def _next_survivor(self, start: Fraction) -> Fraction | None:
        size = max(abs(start), Fraction(self.is_whole), _TOLERANCE)
        for share in Fraction(1, 10**6), Fraction(1, 100), 1, 10**3, 10**12, 10**100:
            value = _between(*sorted(start + self.side * size * share * k for k in (1, 2)))
            value = Fraction(ceil(value) if self.side > 0 else floor(value)) if self.is_whole else value
            if self.allows(value) and self.survives(value, 2):
                return value
        return None

    def fails_for_all(self, bounds: list[Node], witness: Point) -> bool:
        """Prove that a witness, which may depend on the constant, refutes every value within some bounds."""
        own = Claim(self.claim.statement, self.at(variable(self.name)).given, self.claim.integers - {self.name})
        for link in range(len(own.links)):
            denial = Claim(own.denial(link, witness).statement, (*self.own, *bounds))
            found = Attempt(denial, self.checkpoint).run(rounds=1)
            if found is not None and found.verdict() is Verdict.PROVED:
                return True
        return False

    def scope(self) -> str | None:
        """For which values beyond the refuted one the same witness is shown to serve."""
        assert self.bad is not None and self.refutation and self.refutation.witness is not None
        x, sign = variable(self.name), "<=" if self.side > 0 else ">="
        beyond = apply(sign, x, written(self.bad))
        if self.fails_for_all([beyond], self.refutation.witness):
            return f"every {self.name} {sign}"
        if self.side > 0 < self.bad and self.fails_for_all([apply(">", x, 0), beyond], self.refutation.witness):
            return f"every positive {self.name} <="
        return None

    def never_holds(self) -> str | None:
        """Look for a witness, as a function of the constant, that refutes every value."""
        if self.refutation is None or self.refutation.witness is None:
            return None
        size, last = apply("abs", variable(self.name)), dict(self.refutation.witness)
        large = [size + 2, 100 * (size + 2) ** 2, apply("exp", 10 * (size + 2) ** 2)]
        options = [last]
        for name in sorted(last):
            start = self.claim.contradiction.box().get(name)
            ends = [written(Fraction(end)) for end in (start[:2] if start else ()) if not isinstance(end, float)]
            if name in self.claim.integers:
                values = [apply("ceiling", x) + end for x in large for end in ends[:1] or [written(Fraction(0))]]
            else:
                values = [
                    y
                    for x in large
                    for y in (x, -x, 1 / x, *(end + step / x for end in ends if end.rational for step in (1, -1)))
                ]
            options += [last | {name: value} for value in values]
        for witness in options:
            if self.fails_for_all([], witness):
                return ", ".join(f"{name} = {to_text(value)}" for name, value in witness.items())
        return None
