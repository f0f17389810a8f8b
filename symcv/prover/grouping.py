"""Collect the terms of a polynomial by some of their factors."""

from collections.abc import Callable

from symcv.algebra.polynomials import Monomial, Poly, Rational
from symcv.core.tree import Node

Marking = Callable[[Node, Rational], bool]  # which powers of a base count


def grouped(poly: Poly, marks: Marking) -> dict[Monomial, Poly]:
    """The terms by the product of their marked powers, which are left in."""
    groups: dict[Monomial, list[tuple[Monomial, Rational]]] = {}
    for monomial, c in poly.ordered:
        groups.setdefault(frozenset(power for power in monomial if marks(*power)), []).append((monomial, c))
    return {key: Poly(terms) for key, terms in groups.items()}


def weights(poly: Poly, marks: Marking) -> dict[Monomial, Poly]:
    """What each product of marked powers is multiplied by."""
    return {key: Poly((m - key, c) for m, c in part.terms.items()) for key, part in grouped(poly, marks).items()}


def coefficients(poly: Poly, name: str) -> dict[Monomial, Poly]:
    """The weight of each part that depends on a variable."""
    return weights(poly, lambda base, _: name in base.variables)


def is_varying_exponential(base: Node, _: Rational) -> bool:
    return base.op == "exp" and bool(base.variables)
