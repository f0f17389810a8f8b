"""The positive values that an unknown may take, numbered in rising order. An end of None is 0 or infinity."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from math import floor, isqrt, log

from flint import arb

from symcv.numeric.balls import to_ball
from symcv.numeric.digits import Digits
from symcv.numeric.exact import Undecidable

End = int | None
Run = tuple[End, End]  # the numbers of its first and last points

FARTHEST = 5000  # decades


def within(i: int, runs: Sequence[Run]) -> bool:
    return any((first is None or first <= i) and (last is None or i <= last) for first, last in runs)


def _floor(x: arb) -> int:
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa << exponent if exponent >= 0 else mantissa >> -exponent)


class TooFar(Undecidable):
    """The search passed the farthest point."""


class Multiples:
    def __init__(self, step: Fraction) -> None:
        self.step = step
        self.everything: Run = 1, None

    def at(self, i: int) -> Fraction:
        return i * self.step

    def ball(self, i: int) -> arb:
        return arb(i * self.step.numerator) / self.step.denominator

    def near(self, x: arb) -> int:
        return _floor(x / to_ball(self.step))

    def middle(self, i: End, j: End) -> int:
        assert i is not None
        if j is None and i.bit_length() > 4 * FARTHEST:
            raise TooFar("how the formula behaves towards infinity could not be settled")
        return 16 * i * i if j is None else isqrt(i * j) if j > 4 * i else (i + j) // 2


class Listed:
    """Some multiples of a step, by their counts in rising order."""

    def __init__(self, step: Fraction, counts: Sequence[int]) -> None:
        self._all, self._counts = Multiples(step), counts
        self.everything: Run = 0, len(counts) - 1

    def at(self, i: int) -> Fraction:
        return self._all.at(self._counts[i])

    def ball(self, i: int) -> arb:
        return self._all.ball(self._counts[i])

    def near(self, x: arb) -> int:
        return bisect_right(self._counts, self._all.near(x)) - 1

    def middle(self, i: End, j: End) -> int:
        assert i is not None and j is not None
        return (i + j) // 2


class Decimals:
    """The numbers with so many significant digits. Number 0 is 1.

    >>> print(*map(Decimals(2).digits, (-1, 0, 1, 90)))
    0.99 1.0 1.1 10
    """

    everything: Run = None, None

    def __init__(self, length: int) -> None:
        self.length = length
        self._least: int = 10 ** (length - 1)
        self.decade: int = 9 * self._least

    def digits(self, i: int) -> Digits:
        decade, offset = divmod(i, self.decade)
        return Digits(self._least + offset, decade + 1 - self.length)

    def at(self, i: int) -> Fraction:
        decimal = self.digits(i)
        return decimal.mantissa * Fraction(10) ** decimal.exponent

    def ball(self, i: int) -> arb:
        decade, offset = divmod(i, self.decade)
        places = self.length - 1 - decade
        return arb(self._least + offset) / 10**places if places >= 0 else arb((self._least + offset) * 10**-places)

    def near(self, x: arb) -> int:
        decade: int = floor(float(x.log()) / log(10))
        return decade * self.decade + _floor(x * arb(10) ** (self.length - 1 - decade)) - self._least

    def middle(self, i: End, j: End) -> int:
        if i is not None and j is not None:
            return (i + j) // 2
        if i is None and j is None:
            return 0
        known = i or j or 0
        if abs(known) > FARTHEST * self.decade:
            raise TooFar(f"how the formula behaves towards {'0' if i is None else 'infinity'} could not be settled")
        stride = max(abs(known), self.decade)
        return known + stride if j is None else known - stride

    def rounded_up(self, i: int, length: int) -> int:
        """The first point from this one on that has only `length` digits."""
        unit: int = 10 ** (self.length - length)
        return i + -i % unit


Lattice = Multiples | Listed | Decimals
