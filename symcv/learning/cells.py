"""Cells: a separate majority vote in each of V equally likely cells, on labels that are fair coins."""

from fractions import Fraction
from itertools import product
from typing import Any

from flint import arb

from symcv.core.errors import InputError
from symcv.learning.arguments import whole
from symcv.learning.chances import even_excess
from symcv.learning.members import Member
from symcv.learning.problems import MOST_LISTED_DIMENSION, Problem
from symcv.learning.splittings import Splitting, require_splitting


class Cells(Member):
    """The class holds all 2^V labellings of the cells, and each has risk 1/2. 2V must divide n.

    >>> from symcv.learning import k_fold
    >>> Cells(k_fold(6 * 10**18, 6 * 10**10), 3 * 10**8).tail_at_least(0.3).log().str(4, radius=False)
    '-7.459e+9'
    """

    closed_form = (
        "cells: with probability n!/(h!^(2*V)*(2*V)^n) every (cell, label) occurs h = n/(2*V) times, and then "
        "R_CV - 1/2 is the mean over the splits of the sum over the cells of abs(d)/(2*t), with d for a cell's "
        "hypergeometric label imbalance in the test set"
    )

    def __init__(self, scheme: Splitting, V: Any) -> None:
        require_splitting(scheme)
        self.scheme, self.V = scheme, whole(V, "V", 1)
        if scheme.n % (2 * self.V):
            raise InputError(f"the closed form for cells needs 2V to divide n; here V = {self.V} and n = {scheme.n}")

    @property
    def setting(self) -> str:
        return f"a majority vote (0-1 loss, ties predict 0) in each of {self.V} equally likely cells, on a fair coin"

    def problem(self) -> Problem:
        """Point 2x + y is cell x with label y."""
        if self.V > MOST_LISTED_DIMENSION:
            raise InputError(f"the 2^V predictors are written out only for V <= {MOST_LISTED_DIMENSION}")
        losses = ([y ^ guess for guess in guesses for y in (0, 1)] for guesses in product((0, 1), repeat=self.V))
        return Problem([Fraction(1, 2 * self.V)] * (2 * self.V), losses)

    def _tail(self, eps: Fraction, sign: int, risk: str, strict: bool) -> arb:
        if sign > 0:
            return even_excess(self.scheme, self.V, eps, strict)
        # If every label is 0, so is every prediction, and R_CV = 0.
        reached = 2 * eps < 1 if strict else 2 * eps <= 1
        return arb(2) ** -self.scheme.n if reached else arb(0)
