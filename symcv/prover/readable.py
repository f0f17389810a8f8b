"""Normal forms as a person would write them."""

from symcv.algebra.factors import factor
from symcv.algebra.normal import ALLOWED
from symcv.algebra.polynomials import Monomial, Poly, Rational, constant, expand, is_compound, magnitude, total
from symcv.core.functions import exp, sqrt
from symcv.core.tree import BINDERS, ONE, ZERO, Node, add, apply, multiply, number
from symcv.kernel.goals import Fact
from symcv.syntax import to_text


def readable(node: Node) -> Node:
    """A normal form with fractions, roots and one exponential to a term, positive terms first."""
    terms = sorted(expand(node).ordered, key=lambda item: item[1] < 0)
    return add(_product(m, c) if c > 0 else -_product(m, -c) for m, c in terms)


def _product(monomial: Monomial, coefficient: Rational) -> Node:
    above, below = [number(coefficient.numerator)], [number(coefficient.denominator)]
    for base, q in sorted(monomial, key=lambda power: power[0].key):
        if base.op != "exp":
            (above if q > 0 else below).append(_power(base, magnitude(q)))
    if exponent := total(expand(base.args[0]) * q for base, q in monomial if base.op == "exp"):
        above.append(exp(readable(exponent.tree)))
    return multiply(above) if multiply(below) is ONE else multiply(above) / multiply(below)


def _power(base: Node, exponent: Rational) -> Node:
    if base.args and base.op not in BINDERS:
        base = readable(base) if is_compound(base) else apply(base.op, *map(readable, base.args))
    return base if exponent == 1 else sqrt(base) if 2 * exponent == 1 else base ** number(exponent)


def factored(node: Node) -> Node:
    """A normal form as one product, or over one denominator."""
    coefficient, powers = factor(node)
    product = _product(frozenset(powers.items()), magnitude(coefficient))
    return -product if coefficient < 0 else product


def say(fact: Fact) -> str:
    """A fact in normal form, with its negative terms taken to the other side, or else its constant."""
    term, relation = fact
    if relation not in ALLOWED:
        return f"{to_text(term)} is {'defined' if relation == 'defined' else 'an integer'}"
    poly = expand(term)
    left = Poly(item for item in poly.terms.items() if item[1] > 0)
    if len(poly.terms) == 2 and poly.offset and len(left.terms) != 1:
        left = poly - poly.offset if left else constant(poly.offset)
    sides = readable(left.tree), readable((left - poly).tree)
    if factored(term).size < 0.7 * (sides[0].size + sides[1].size):
        sides = factored(term), ZERO
    if not sides[0].variables and sides[1].variables:
        sides, relation = sides[::-1], relation.replace(">", "<")
    return to_text(Node(relation, sides))
