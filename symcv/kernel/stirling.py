"""Stirling's series for log-gamma and its derivatives.

For z > 0 the function lies between any two consecutive partial sums (DLMF 5.11(ii); Alzer 1997, Theorem 8).
"""

from fractions import Fraction
from functools import cache

from flint import fmpq

from symcv.algebra.normal import ANY, POSITIVE, Algebra
from symcv.core.derivatives import derivative
from symcv.core.functions import log
from symcv.core.tree import HALF, PI, Node, add, number, substitute, variable

MOST_TERMS = 12
_Z = variable("z")


@cache
def _series(derivatives: int, terms: int) -> Node:
    if derivatives:
        of_z = Algebra(lambda term: POSITIVE if term is _Z else ANY)
        return of_z.normal(derivative(_series(derivatives - 1, terms), "z"))
    corrections = []
    for j in range(2, 2 * terms + 1, 2):
        bernoulli = fmpq.bernoulli(j)
        corrections.append(number(Fraction(int(bernoulli.p), int(bernoulli.q) * j * (j - 1))) * _Z ** (1 - j))
    return add([(_Z - HALF) * log(_Z), -_Z, log(2 * PI) / 2, *corrections])


def stirling(function: Node, terms: int) -> tuple[Node, int] | None:
    """For a loggamma or polygamma term: the series with so many corrections, and the sign of the function minus it."""
    if function.op == "loggamma":
        derivatives = 0
    elif function.op == "polygamma" and (order := function.args[0].rational) in range(MOST_TERMS):
        derivatives = int(order or 0) + 1
    else:
        return None
    if not 0 <= terms <= MOST_TERMS:
        return None
    return substitute(_series(derivatives, terms), {"z": function.args[-1]}), (-1) ** (derivatives + terms)
