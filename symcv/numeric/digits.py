"""Correctly rounded decimal digits of a closed formula."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log2, log10
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from flint import arb, fmpz

from symcv.core.errors import InputError, shown
from symcv.core.tree import Node, number
from symcv.numeric.balls import precision
from symcv.numeric.costs import is_worth_a_retry, require_affordable
from symcv.numeric.exact import MOST_BITS, Undecidable, ball, resolve, sign, simplify

if TYPE_CHECKING:
    from mpmath import mpf

Rounding = Literal["nearest", "up", "down"]  # ties go to the even digit; up and down are towards the infinities

MOST_DIGITS = 100_000
_LONGEST_EXPONENT = 1000  # digits
_GUARD = 20  # bits that an mpf carries beyond its digits
_LOG10_2 = log10(2)


@dataclass(frozen=True)
class Digits:
    """The number mantissa * 10^exponent, where the exponent may be too large for `decimal`.

    >>> print(Digits(1250, -4), Digits(-15, -10**9), Digits(3, 2))
    0.1250 -1.5e-999999999 3e+2
    """

    mantissa: int
    exponent: int

    def __str__(self) -> str:
        minus, text = "-" * (self.mantissa < 0), str(fmpz(abs(self.mantissa)))
        point = len(text) + self.exponent
        if self.exponent > 0 or point < -4:
            return f"{minus}{text[0]}{'.' * (len(text) > 1)}{text[1:]}e{point - 1:+}"
        text = text.rjust(1 - self.exponent, "0")
        return minus + (f"{text[: self.exponent]}.{text[self.exponent :]}" if self.exponent else text)

    def __neg__(self) -> Digits:
        return Digits(-self.mantissa, self.exponent)

    def trimmed(self, most: int) -> Digits:
        """The same number with up to `most` trailing zeros dropped."""
        text = str(fmpz(self.mantissa))
        zeros = max(0, min(most, len(text) - len(text.rstrip("0")), len(text) - 1))
        return Digits(self.mantissa // 10**zeros, self.exponent + zeros)

    @property
    def decade(self) -> int:
        """The power of ten of the first digit."""
        return len(str(fmpz(abs(self.mantissa)))) - 1 + self.exponent

    @property
    def tree(self) -> Node:
        short = self.trimmed(MOST_DIGITS)
        return number(short.mantissa) * number(10) ** short.exponent

    def to_mpf(self, digits: int, rounding: Rounding) -> mpf:
        """A binary number that prints as this one, and lies on the side of it that the rounding names."""
        from mpmath import libmp, mp

        bits = _bits(digits) + _GUARD
        with precision(bits + 32 + self.exponent.bit_length()):
            scale = arb(10) ** abs(self.exponent)
            x = self.mantissa * scale if self.exponent >= 0 else self.mantissa / scale
            end, mode = {"nearest": (x.mid(), "n"), "up": (x.upper(), "c"), "down": (x.lower(), "f")}[rounding]
        return mp.make_mpf(libmp.from_man_exp(*map(int, end.man_exp()), bits, mode))


class Enclosure(NamedTuple):
    lower: mpf
    upper: mpf


class Unrounded(Undecidable):
    """No precision within the limit settles the digits. The value lies between `lower` and `upper`."""

    def __init__(self, lower: Digits, upper: Digits) -> None:
        super().__init__(f"no precision within the limit settles the digits; the value is between {lower} and {upper}")
        self.lower, self.upper = lower, upper

    def __reduce__(self) -> tuple[type[Unrounded], tuple[Digits, Digits]]:
        return Unrounded, (self.lower, self.upper)


def _bits(digits: int) -> int:
    return int(digits * log2(10)) + 1


def checked_digits(digits: int, rounding: str = "nearest") -> int:
    if isinstance(digits, bool) or not hasattr(digits, "__index__") or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {shown(digits)}")
    if rounding not in get_args(Rounding):
        raise InputError(f"round must be 'nearest', 'up' or 'down', not {rounding!r}")
    return operator.index(digits)


def working_bits(digits: int) -> int:
    """A first precision, in whole limbs, that leaves room for some cancellation."""
    return (_bits(checked_digits(digits)) + _GUARD + 24) // 64 * 64 + 64


@lru_cache(maxsize=64)
def rounder(digits: int) -> Callable[[arb], mpf | None]:
    """What turns a ball into an mpf that prints correctly, unless the ball is too wide for that or holds a tie."""
    from mpmath import libmp, mp

    kept, top, overflow = _bits(digits) + _GUARD, digits - 1, 10**digits << 12
    normalise, make = libmp.from_man_exp, mp.make_mpf
    integer = libmp.MPZ if digits > 100 else int  # GMP, if it is there, multiplies long numbers more quickly

    @lru_cache(maxsize=2048)
    def power_of_ten(power: int) -> tuple[int, int]:
        with precision(kept + 64):
            mantissa, exponent = (arb(10) ** power).mid().man_exp()
        return integer(int(mantissa)), int(exponent)

    def to_nearest(x: arb) -> mpf | None:
        if x.rel_accuracy_bits() < kept or not x.is_finite():
            return None
        middle, shift = x.mid().man_exp()
        mantissa, exponent = int(middle), int(shift)
        if not -0x100_0000_0000 < exponent < 0x100_0000_0000:  # past this, a float misjudges the decimal exponent
            return None
        # Scale to `digits` digits and 12 binary places. The power of ten is split, so that small tables serve.
        power = top - floor((exponent + mantissa.bit_length() - 1.01) * _LOG10_2)
        factor, places = power_of_ten(low := (power + 256 & 511) - 256)
        if power != low:
            high, more = power_of_ten(power - low)
            factor, places = factor * high, places + more
        places += exponent + 12
        scaled = abs(mantissa) * factor << places if places > 0 else abs(mantissa) * factor >> -places
        # mpmath prints from three more digits, cut off, so it needs some room on both sides of a tie.
        if 2045 < (scaled if scaled < overflow else scaled // 10) & 4095 < 2050:
            decimal = from_ball(x, digits, "nearest")
            return None if decimal is None else decimal.to_mpf(digits, "nearest")
        return make(normalise(mantissa, exponent, kept, "n"))

    return to_nearest


def _floor(x: arb) -> int:
    mantissa, exponent = map(int, x.man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


def _scale(positive: arb, digits: int) -> tuple[arb, int]:
    """A narrow ball as scaled * 10^exponent, where `scaled` has `digits` digits before the point, or one more."""
    mantissa, shift = positive.mid().man_exp()
    if shift.bit_length() > _bits(_LONGEST_EXPONENT):
        raise _out_of_range()
    with precision(64 + shift.bit_length() + mantissa.bit_length().bit_length()):
        exponent = _floor((positive.mid().log() / arb(10).log() - 0.25).mid()) + 1 - digits
    with precision(_bits(digits) + 64 + exponent.bit_length()):
        power = arb(10) ** abs(exponent)
        return positive / power if exponent > 0 else positive * power, exponent


def _out_of_range() -> InputError:
    return InputError(f"the value is too large or too small: its exponent has over {_LONGEST_EXPONENT} digits")


def _neighbours(x: arb, digits: int, rounding: Rounding) -> tuple[Digits, list[Digits]]:
    """For a narrow ball that excludes 0: a point, and how a value in the ball rounds if below, at or above it."""
    if x < 0:
        mirrored: Rounding = "up" if rounding == "down" else "down" if rounding == "up" else rounding
        point, results = _neighbours(-x, digits, mirrored)
        return -point, [-result for result in reversed(results)]
    scaled, exponent = _scale(x, digits)
    halves = _floor((2 * scaled + 0.5).mid())
    gap = 2 * scaled - halves
    sides = [1] if gap > 0 else [-1] if gap < 0 else [0] if gap.is_zero() else [-1, 0, 1]

    def result(side: int) -> Digits:
        # Every boundary is a multiple of 1/2, so the odd quarter beside it stands for all values on that side.
        extra = int(2 * halves + side >= 4 * 10**digits)
        value = Fraction(2 * halves + side, 4 * 10**extra)
        mantissa = round(value) if rounding == "nearest" else floor(value) if rounding == "down" else ceil(value)
        return Digits(mantissa, exponent + extra).trimmed(mantissa == 10**digits)

    return Digits(5 * halves, exponent - 1), [result(side) for side in sides] * (3 // len(sides))


def _narrow(resolved: Node, digits: int) -> arb:
    """A ball with bits to spare beyond the digits, which is exact if the value is 0."""
    forms, extra = [resolved], 64
    require_affordable(resolved, _bits(digits))
    while extra <= MOST_BITS and (extra <= 1024 or is_worth_a_retry(resolved, extra)):
        if extra == 1024:  # terms may cancel exactly, which no precision shows
            forms.append(simplify(resolved))
        balls = [x for form in forms if (x := ball(form, _bits(digits) + extra)).is_finite()]
        for x in balls:
            if x.rel_accuracy_bits() >= _bits(digits) + _GUARD:
                return x
        extra *= 4
    if not balls:
        raise Undecidable("no precision within the limit encloses the value; a part of it may be too large")
    raise _unrounded(min(balls, key=arb.rad), digits)


def _unrounded(x: arb, digits: int) -> Unrounded:
    def outwards(end: arb, rounding: Rounding, pick: int) -> Digits:
        return Digits(0, 0) if end.is_zero() else _neighbours(end, digits, rounding)[1][pick]

    with precision(_bits(digits) + 64):
        return Unrounded(outwards(x.lower(), "down", 0), outwards(x.upper(), "up", 2))


def _round(resolved: Node, x: arb, digits: int, rounding: Rounding) -> Digits:
    if x.is_zero():
        return Digits(0, 0)
    with precision(_bits(digits) + 64):
        point, results = _neighbours(x, digits, rounding)
    if results[0] == results[2]:
        return results[0]
    try:
        return results[sign(resolved - point.tree) + 1]
    except Undecidable:
        raise _unrounded(x, digits + (rounding == "nearest")) from None


def from_ball(x: arb, digits: int, rounding: Rounding) -> Digits | None:
    """The digits to which every number in the ball rounds, unless it is wide or holds a number that has no more."""
    if not x.is_finite() or x.is_zero() or x.rel_accuracy_bits() < _bits(digits) + _GUARD:
        return None
    with precision(_bits(digits) + 64):
        scaled, _ = _scale(abs(x), digits)
        return None if (2 * scaled).contains_integer() else _neighbours(x, digits, rounding)[1][1]


def rounded(node: Node, digits: int = 15, rounding: Rounding = "nearest") -> Digits:
    """The value to so many significant digits. Zeros after the point are dropped only where that is the exact value.

    >>> print(rounded(number(1) / 8, 2), rounded(number(1) / 8), rounded(number(2) / 3, 3, "down"))
    0.12 0.125 0.666
    """
    digits, resolved = checked_digits(digits, rounding), resolve(node)
    result = _round(resolved, _narrow(resolved, digits), digits, rounding)
    value = resolved.rational
    exact = value is not None and value == result.mantissa * Fraction(10) ** result.exponent
    return result.trimmed(-result.exponent) if exact else result


def to_mpf(node: Node, digits: int = 15, rounding: Rounding = "nearest") -> mpf:
    """The value as a number of which `mpmath.nstr(x, digits)` prints the correctly rounded digits."""
    digits, resolved = checked_digits(digits, rounding), resolve(node)
    x = _narrow(resolved, digits)
    if rounding == "nearest" and (result := rounder(digits)(x)) is not None:
        return result
    return _round(resolved, x, digits, rounding).to_mpf(digits, rounding)


def enclose(node: Node, digits: int = 15) -> Enclosure:
    """Two numbers with the value between them, which print as the value rounded down and up where that is known."""
    try:
        lower, upper = rounded(node, digits, "down"), rounded(node, digits, "up")
    except Unrounded as unsettled:
        lower, upper = unsettled.lower, unsettled.upper
    return Enclosure(lower.to_mpf(digits, "down"), upper.to_mpf(digits, "up"))
