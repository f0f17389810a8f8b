"""What is to be shown, and what is evident without a rule.

A goal says: at each point where every hypothesis is defined and holds, and the claim is defined, the claim holds.
So a rule may take the goal's own terms as defined, and must have every new term shown to be.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import lcm
from typing import NamedTuple

from symcv.algebra.normal import ALLOWED, ANY, Algebra, Signs
from symcv.algebra.polynomials import Poly, coefficient, expand, magnitude, monomial_tree
from symcv.core.functions import domain
from symcv.core.tree import BINDERS, CONDITIONS, HALF, INFINITIES, PI, ZERO, Node, substitute, subterms, variable
from symcv.numeric.ranges import NONNEGATIVE_REALS, POSITIVE_REALS, REALS, Range, Ranges, affine, point

_RANGE_OF = {">": POSITIVE_REALS, ">=": NONNEGATIVE_REALS, "=": point(0)}
_PROPAGATION_ROUNDS, _MOST_REGROUPED = 3, 5
FACT_RELATIONS = ">", ">=", "=", "!=", "integer", "defined"
NOT_BY_OPERANDS = BINDERS | CONDITIONS | {"oo", "derivative"}  # defined operands do not make these defined


class Rejected(Exception):
    """A rule does not apply. The message says why."""


class Fact(NamedTuple):
    """`term > 0`, `>= 0`, `= 0` or `!= 0`, or that the term is `defined` or an `integer`."""

    term: Node
    relation: str

    @staticmethod
    def of(condition: Node) -> Fact:
        if condition.op == "integer":
            return Fact(condition.args[0], condition.op)
        if condition.op not in ALLOWED:
            raise Rejected(f"{condition.op} is not a relation")
        left, right = condition.args[:: -1 if "<" in condition.op else 1]
        return Fact(left if right is ZERO else left - right, condition.op.replace("<", ">"))

    def at(self, name: str, value: Node) -> Fact:
        return Fact(substitute(self.term, {name: value}), self.relation)


ABSURD = Fact(ZERO, ">")


class Context:
    """What follows cheaply from some hypotheses: ranges, signs, and the normal forms that these allow."""

    def __init__(self, given: tuple[Fact, ...], integers: frozenset[str]) -> None:
        self.given, self.integers = given, integers
        self.algebra = Algebra(self.signs, integers)
        self._signs: dict[Node, Signs] = {}
        parts = subterms(*(fact.term for fact in given), within_binders=False)
        self._defined = {part: True for part in parts if part not in INFINITIES}
        self._relations = [(expand(term), relation) for term, relation in given if relation in ALLOWED]
        self.ranges = self._propagate()

    def _propagate(self) -> Ranges:
        known: dict[Node, Range] = {}

        def learn(term: Node, values: Range) -> None:
            core, scale, offset = affine(term)
            values = values.plus(point(-offset)).times(point(1 / Fraction(scale))).meet(known.get(core, REALS))
            known[core] = values.whole() if self.algebra.is_integer(expand(core)) else values

        bounds = [(poly, _RANGE_OF[relation]) for poly, relation in self._relations if relation != "!="]
        for poly, values in bounds:
            learn(poly.tree, values)
        for _ in range(_PROPAGATION_ROUNDS):
            ranges = Ranges(dict(known))
            for poly, values in bounds:
                for monomial, c in poly.ordered if len((poly - poly.offset).terms) > 1 else ():
                    if monomial_tree(monomial).op == "variable":
                        part = Poly([(monomial, c)])
                        learn(part.tree, values.plus(ranges((part - poly).tree)))
            if known == ranges.known:
                break
        return Ranges(known)

    @cached_property
    def is_contradictory(self) -> bool:
        return any(self.ranges(core).is_empty for core in self.ranges.known) or any(
            not self.algebra.signs(poly) & ALLOWED[relation] for poly, relation in self._relations
        )

    def signs(self, term: Node) -> Signs:
        if term not in self._signs:
            signs, poly = self.ranges(term).signs, expand(term)
            for hypothesis, relation in self._relations:
                if len(signs) > 1 and (relation == "!=" or len(hypothesis.terms) - bool(hypothesis.offset) > 1):
                    signs &= self._signs_beside(poly, hypothesis, ALLOWED[relation])
            if len(signs) > 1 and 2 < len(poly.terms) <= _MOST_REGROUPED:
                signs &= self._signs_regrouped(poly)
            if term.op in ("sin", "cos"):
                # sin is positive between 0 and pi, and cos is sin a quarter turn on.
                angle = expand(term.args[0] + (PI * HALF if term.op == "cos" else ZERO))
                within = self.signs(angle.tree) | self.signs((expand(PI) - angle).tree)
                signs &= within | {1} if -1 not in within else signs
            self._signs[term] = signs
        return self._signs[term]

    def _signs_regrouped(self, poly: Poly) -> Signs:
        """Take a variable out of the terms that have it, as in n - n*p + 1, which tightens the range."""
        signs = ANY
        for base in (base for base in poly.bases if base.op == "variable"):
            inner = coefficient(poly, base)
            if len(inner.terms) > 1:
                signs &= self.ranges(base * inner.tree + (poly - expand(base) * inner).tree).signs
        return signs

    def _signs_beside(self, poly: Poly, hypothesis: Poly, its_signs: Signs) -> Signs:
        """Write `poly` as a multiple of the hypothesis plus a rest, in each way that cancels a term."""
        signs = ANY
        shared = poly.terms.keys() & hypothesis.terms.keys()
        for multiple in {Fraction(poly.terms[m]) / hypothesis.terms[m] for m in shared if m}:
            first = its_signs if multiple > 0 else Signs(-sign for sign in its_signs)
            second = self.ranges((poly - hypothesis * multiple).tree).signs
            if not any(a * b < 0 for a in first for b in second):
                signs &= Signs(a or b for a in first for b in second)
        return signs

    def normal(self, fact: Fact) -> Fact:
        return fact if fact.relation == "defined" else Fact(self.algebra.normal(fact.term), fact.relation)

    def hypothesis(self, fact: Fact) -> Fact:
        """The normal form, in which a positive integer is at least 1."""
        term, relation = fact = self.normal(fact)
        if relation == ">":
            whole = expand(term) * lcm(*(c.denominator for c in expand(term).terms.values()))
            if self.algebra.is_integer(whole):
                term, relation = (whole - 1).tree, ">="
        if relation in ALLOWED and (poly := expand(term)):
            leading = poly.ordered[0][1]
            return Fact((poly * (1 / Fraction(magnitude(leading) if ">" in relation else leading))).tree, relation)
        return fact

    def is_evident(self, fact: Fact) -> bool:
        term, relation = fact
        if relation == "defined":
            return self._is_defined(term)
        poly = self.algebra.poly(term)
        if relation == "integer":
            return self.algebra.is_integer(poly) or Fact(poly.tree, relation) in self.given
        return self.algebra.signs(poly) <= ALLOWED[relation]

    def _is_defined(self, term: Node) -> bool:
        if term not in self._defined:
            self._defined[term] = (
                term.op not in NOT_BY_OPERANDS
                and all(map(self._is_defined, term.args))
                and any(all(self.is_evident(Fact.of(condition)) for condition in way) for way in domain(term))
            )
        return self._defined[term]


context = lru_cache(maxsize=1 << 10)(Context)


@lru_cache(maxsize=1 << 12)
def _tidy(given: frozenset[Fact], integers: frozenset[str]) -> tuple[Fact, ...]:
    """Normalise each hypothesis in the light of all of them."""
    current = context((), integers)
    for _ in range(3):
        ordered = _strongest(map(current.hypothesis, given), integers)
        if ordered == current.given:
            break
        current, given = context(ordered, integers), frozenset(ordered)
    return current.given


def _strongest(facts: Iterable[Fact], integers: frozenset[str]) -> tuple[Fact, ...]:
    """The hypotheses in a fixed order, without those that say less than another, or than the variables' bounds."""
    best: dict[object, Fact] = {}
    for fact in sorted(facts, key=_order):
        if fact.relation in (">", ">="):
            core, scale, offset = affine(fact.term)
            rival = best.get((core, scale), fact)
            best[core, scale] = fact if (offset, fact.relation) <= (affine(rival.term)[2], rival.relation) else rival
        else:
            best[fact] = fact
    bounds = tuple(f for f in best.values() if f.relation in (">", ">=") and affine(f.term)[0].op == "variable")
    ranges = context(bounds, integers).ranges
    kept = (f for f in best.values() if f in bounds or not ranges(f.term).signs <= ALLOWED.get(f.relation, set()))
    return tuple(sorted(kept, key=_order))


def _order(fact: Fact) -> tuple[object, str]:
    return fact.term.key, fact.relation


@dataclass(frozen=True)
class Goal:
    given: tuple[Fact, ...]
    integers: frozenset[str]
    claim: Fact

    @staticmethod
    def make(given: Iterable[Fact], integers: frozenset[str], claim: Fact) -> Goal:
        return Goal(_tidy(frozenset(given), integers), integers, ABSURD).asking(*claim)

    @property
    def context(self) -> Context:
        return context(self.given, self.integers)

    @property
    def variables(self) -> frozenset[str]:
        return self.claim.term.variables.union(*(fact.term.variables for fact in self.given))

    def asking(self, term: Node, relation: str) -> Goal:
        """The same hypotheses with another claim."""
        return Goal(self.given, self.integers, self.context.normal(Fact(term, relation)))

    def assuming(self, *facts: Fact) -> Goal:
        return Goal.make([*self.given, *facts], self.integers, self.claim)

    def defining(self, term: Node) -> Goal:
        """The goal that a new term is defined."""
        if self.claim.relation == "defined":
            return self.asking(term, "defined")
        new = set(subterms(term))
        known = [x for x in subterms(self.claim.term, within_binders=False) if x.op in BINDERS and x in new]
        return Goal.make([*self.given, *(Fact(x, "defined") for x in known)], self.integers, Fact(term, "defined"))

    def without(self, name: str) -> Goal:
        """The hypotheses on the other variables."""
        others = [fact for fact in self.given if name not in fact.term.variables]
        return Goal.make(others, self.integers - {name}, ABSURD)

    def box(self) -> dict[str, Range]:
        ranges = {name: self.context.ranges(variable(name)) for name in sorted(self.variables)}
        return {name: values.whole() if name in self.integers else values for name, values in ranges.items()}
