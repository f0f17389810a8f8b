"""Hand polynomial goals to z3."""

from collections.abc import Iterator
from itertools import permutations

from symcv.algebra.normal import ALLOWED
from symcv.algebra.polynomials import expand, is_compound
from symcv.core.tree import Node, subterms
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.rules import Apply, Polynomial
from symcv.prover.plans import EVIDENT, Move, Plan, chain, have
from symcv.prover.shapes import atoms, is_algebraic

QUICK, _THOROUGH = 60_000, 1_500_000
_MOST_UNKNOWNS, _MOST_TERMS = 9, 150


def _unknowns(*terms: Node) -> set[Node]:
    parts = (
        base
        for term in terms
        for part in subterms(term)
        if is_compound(part) or part is term
        for base in expand(part).bases
    )
    return {part for part in parts if part.op != "number"}


def _is_small(goal: Goal) -> bool:
    """z3 takes any number of unknowns that occur linearly, but few of the others."""
    terms = [fact.term for fact in (goal.claim, *goal.given) if fact.relation in ALLOWED]
    products = [part for part in subterms(*terms) if part.op in ("mul", "pow") and not _is_linear(part)]
    return len(_unknowns(*products)) <= _MOST_UNKNOWNS and sum(len(expand(x).terms) for x in terms) <= _MOST_TERMS


def _is_linear(part: Node) -> bool:
    return all(sum(q if q > 0 else 2 for _, q in monomial) in (0, 1) for monomial in expand(part).terms)


def algebraic(goal: Goal) -> Iterator[Move]:
    term = goal.claim.term
    if is_algebraic(term, term.variables) and goal.variables and _is_small(goal):
        yield Move(0, Plan(Polynomial(QUICK)))
        if any(not part.variables for part in _unknowns(*(fact.term for fact in (goal.claim, *goal.given)))):
            yield Move(1, Plan(Polynomial(QUICK, digits=24)))
        if goal.integers & goal.variables or atoms(term, "floor"):
            yield Move(0 if atoms(term, "floor") else 2, Plan(Polynomial(QUICK, use_integers=True)))
        yield Move(4, Plan(Polynomial(_THOROUGH)))


def opaque(goal: Goal) -> Iterator[Move]:
    """Functions stand as unknowns, of which the hypotheses or their ranges may say enough."""
    term = goal.claim.term
    if not is_algebraic(term, term.variables) and _is_small(goal):
        known = _unknowns(*(fact.term for fact in goal.given))
        shared = any(not is_algebraic(part, part.variables) for part in _unknowns(term) & known)
        cost = 0 if shared else 1 if len(term.variables) > 1 or atoms(term, "sin", "cos") else 2
        yield Move(cost, Plan(Polynomial(QUICK)))


def with_ordered_logarithms(goal: Goal) -> Iterator[Move]:
    """The normal form splits a hypothesis's ln(a/b) in two, so z3 has to be told that ln(a) > ln(b) where a > b."""
    term = goal.claim.term
    if not is_algebraic(term, term.variables) or not _is_small(goal):
        return
    logs = dict.fromkeys(atom for fact in goal.given for atom in atoms(fact.term, "log") if atom.variables)
    evident, lemmas = goal.context.is_evident, []
    for larger, smaller in permutations(logs, 2):
        relation = next((r for r in (">", ">=") if evident(Fact(larger.args[0] - smaller.args[0], r))), None)
        if relation and not evident(Fact(larger - smaller, relation)):
            lemmas.append(have(larger - smaller, relation, chain(Apply("exp", larger, smaller), EVIDENT)))
    if lemmas:
        yield Move(0, chain(*lemmas, Polynomial(QUICK)))
