"""The normal form of a tree, given what is known of signs.

Wherever the known signs hold and the tree is defined, its normal form is defined and has the same value.
"""

from collections.abc import Callable
from fractions import Fraction
from math import floor

from symcv.algebra import special
from symcv.algebra.factors import Powers, factor, prime_powers
from symcv.algebra.polynomials import (
    MOST_BITS,
    Monomial,
    Poly,
    Rational,
    atom,
    constant,
    expand,
    is_compound,
    magnitude,
    monomial_tree,
    product,
    term,
    total,
)
from symcv.core.functions import exp, log, unfold
from symcv.core.tree import BINDERS, E, Node, apply, number, subterms

Signs = frozenset[int]  # the signs that a term may have
POSITIVE, NEGATIVE, NULL = Signs({1}), Signs({-1}), Signs({0})
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY = POSITIVE | NULL, NEGATIVE | NULL, POSITIVE | NEGATIVE, Signs({-1, 0, 1})
ALLOWED = {">": POSITIVE, ">=": NONNEGATIVE, "<": NEGATIVE, "<=": NONPOSITIVE, "=": NULL, "!=": NONZERO}


class Algebra:
    def __init__(self, known_signs: Callable[[Node], Signs], integers: frozenset[str] = frozenset()) -> None:
        self._known_signs = known_signs
        self._integers = integers
        self._polys: dict[Node, Poly] = {}

    def normal(self, node: Node) -> Node:
        return self.cancel(self.poly(node)).tree

    def poly(self, node: Node) -> Poly:
        if node not in self._polys:
            self._polys[node] = self._convert(node)
        return self._polys[node]

    def _convert(self, node: Node) -> Poly:
        op, args = node.op, node.args
        if node.rational is not None or not args:
            return expand(node)
        if op == "add":
            return total(map(self.poly, args))
        if op == "neg":
            return -self.poly(args[0])
        if op == "mul":
            return product(map(self.poly, args))
        if op == "div":
            return self.poly(args[0]) * self.power(self.poly(args[1]), constant(-1))
        if op in BINDERS:
            return special.binder(self, node)
        if (unfolded := unfold(node)) is not node:
            return self.poly(unfolded)
        operands = [self.cancel(self.poly(arg)) for arg in args]
        known = _LAWS[op](self, *operands) if op in _LAWS else None
        return atom(op, *operands) if known is None else known

    def cancel(self, poly: Poly) -> Poly:
        """Add up fractions wherever that leaves fewer terms."""
        denominators = {b for monomial in poly.terms for b, exponent in monomial if exponent < 0 and is_compound(b)}
        if not denominators or len(poly.terms) == 1:
            return poly
        involved = set(subterms(*denominators))
        groups: dict[Monomial, list[tuple[Monomial, Rational]]] = {}
        for monomial, c in poly.terms.items():
            rest = frozenset(power for power in monomial if power[0] not in involved)
            groups.setdefault(rest, []).append((monomial, c))
        parts = []
        for part in map(Poly, groups.values()):
            if len(part.terms) > 1 and denominators.intersection(part.bases):
                coefficient, powers = self.factors(part)
                part = min(part, term(powers) * coefficient, key=lambda p: len(p.terms))
            parts.append(part)
        return total(parts)

    def factors(self, poly: Poly) -> tuple[Rational, Powers]:
        """A factorisation in which each sum of known sign is turned to be nonnegative."""
        coefficient, powers = factor(poly.tree)
        turned: Powers = {}
        for base, exponent in powers.items():
            if base.op == "add" and exponent.denominator == 1 and self._known_signs(base) <= NONPOSITIVE:
                base, coefficient = (-expand(base)).tree, -coefficient if exponent % 2 else coefficient
            turned[base] = turned.get(base, 0) + exponent
        return coefficient, {base: exponent for base, exponent in turned.items() if exponent}

    def signs(self, poly: Poly) -> Signs:
        whole = self._known_signs(poly.tree)
        if len(whole) <= 1:
            return whole
        coefficient, powers = factor(poly.tree)
        signs = Signs({(coefficient > 0) - (coefficient < 0)})
        for base, exponent in powers.items():
            signs = Signs(a * b for a in signs for b in self.signs_of_power(base, exponent))
        return whole & signs

    def signs_of_power(self, base: Node, exponent: Rational) -> Signs:
        signs = self._known_signs(base) - (NULL if exponent < 0 else Signs())
        return signs if exponent % 2 == 1 else Signs(map(abs, signs))

    def is_integer(self, poly: Poly) -> bool:
        def whole(base: Node) -> bool:
            return base.op == "floor" or (base.op == "variable" and base.value in self._integers)

        return all(
            c.denominator == 1 and all(whole(base) and q.denominator == 1 and q > 0 for base, q in monomial)
            for monomial, c in poly.terms.items()
        )

    def abs(self, poly: Poly) -> Poly:
        signs = self.signs(poly)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return poly if signs <= NONNEGATIVE else -poly
        coefficient, powers = self.factors(poly)
        return product(term({self._magnitude(base, q): q}) for base, q in powers.items()) * magnitude(coefficient)

    def _magnitude(self, base: Node, exponent: Rational) -> Node:
        signs = self._known_signs(base)
        if signs <= NONNEGATIVE or exponent.denominator > 1:
            return base
        return (-expand(base)).tree if signs <= NONPOSITIVE else apply("abs", base)

    def _nonnegative_powers(self, poly: Poly, nonzero: bool) -> Powers:
        """Write a polynomial that is >= 0 (and `nonzero`, if so) as a product of powers of bases that each are."""
        coefficient, powers = self.factors(poly)
        signs = {base: self.signs_of_power(base, q) for base, q in powers.items()}
        mixed = [base for base in powers if signs[base] >= NONZERO]
        if mixed and not nonzero:
            # Where another factor vanishes, nothing follows about the sign of these.
            mixed = [base for base in powers if signs[base] >= NONZERO or 0 in signs[base]]
        parts = [(self._magnitude(base, q), q) for base, q in powers.items() if base not in mixed]
        if mixed:
            flips = (coefficient < 0) + sum(-1 in signs[base] for base in powers if base not in mixed)
            rest = term({base: powers[base] if len(mixed) > 1 else 1 for base in mixed}) * (-1) ** flips
            parts.append((rest.tree, 1 if len(mixed) > 1 else powers[mixed[0]]))
        result = dict(prime_powers(magnitude(coefficient)))
        for base, q in parts:
            result[base] = result.get(base, 0) + q
        return result

    def power(self, base: Poly, exponent: Poly) -> Poly:
        q = exponent.rational
        if q is None:
            if self.signs(base) <= POSITIVE:
                return self.exp(self.cancel(exponent * self.log(base)))
            if not base and self.signs(exponent) <= NONZERO:
                return base
            if self.signs(base) <= NEGATIVE:
                # The exponent is whole, so only its parity matters to the sign.
                odd = Poly(
                    item for item in exponent.terms.items() if not self.is_integer(Poly([item]) * Fraction(1, 2))
                )
                flips = odd.offset if odd.offset.denominator == 1 else 0
                sign = term({number(-1) ** (odd - flips).tree: 1}) if odd - flips else constant(1)
                return sign * self.power(-base, exponent) * (-1 if flips else 1)
            return term({base.tree**exponent.tree: 1})
        if q.denominator == 1 and q >= 0 and len(base.terms) > 1:
            return base ** int(q)
        if not factor(base.tree)[0]:
            return constant(q == 0)
        if q.denominator > 1:
            return term({b: e * q for b, e in self._nonnegative_powers(base, nonzero=q < 0).items()})
        coefficient, powers = self.factors(base)
        raised = term({b: e * q for b, e in powers.items()}) * (-1 if coefficient < 0 and q % 2 else 1)
        if magnitude(q) * (coefficient.numerator.bit_length() + coefficient.denominator.bit_length()) <= MOST_BITS:
            return raised * abs(Fraction(coefficient)) ** int(q)
        return raised * term({prime: e * q for prime, e in prime_powers(magnitude(coefficient)).items()})

    def exp(self, poly: Poly) -> Poly:
        parts = []
        for monomial, c in poly.terms.items():
            body = monomial_tree(monomial)
            parts.append(term({E if not monomial else body.args[0] if body.op == "log" else exp(body): c}))
        return product(parts)

    def log(self, poly: Poly) -> Poly:
        if not factor(poly.tree)[0]:
            return poly  # undefined, so any value will do
        return total(
            (constant(1) if base is E else expand(base.args[0] if base.op == "exp" else log(base))) * exponent
            for base, exponent in self._nonnegative_powers(poly, nonzero=True).items()
        )

    def floor(self, poly: Poly) -> Poly:
        whole = Poly(item for item in poly.terms.items() if item[0] and self.is_integer(Poly([item])))
        whole += floor(poly.offset)
        rest = poly - whole
        return whole if rest.rational is not None else whole + atom("floor", rest)


_LAWS: dict[str, Callable[..., Poly | None]] = special.LAWS | {
    "pow": Algebra.power,
    "exp": Algebra.exp,
    "log": Algebra.log,
    "abs": Algebra.abs,
    "floor": Algebra.floor,
}
