"""Split into the cases of abs, min, max, floor, and of powers and binomials whose laws depend on a sign."""

from collections.abc import Iterator

from symcv.core.tree import Node, fresh_variable, number
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.rules import Cases, Polynomial
from symcv.prover.methods.polynomials import QUICK
from symcv.prover.plans import Move, Plan, chain, generalise, have
from symcv.prover.shapes import atoms


def split(goal: Goal) -> Iterator[Move]:
    terms = [goal.claim.term, *(fact.term for fact in goal.given if fact.relation != "defined")]
    for atom in (atom for term in terms for atom in atoms(term, "abs", "min", "max", "pow", "gamma", "binomial")):
        if rule := _cases(goal, atom):
            yield Move(0, Plan(rule), final=True)
            return
    for atom in (atom for term in terms for atom in atoms(term, "floor")):
        whole, inside = fresh_variable("m", goal.variables), atom.args[0]
        if not inside.variables:
            value = number(int(goal.context.ranges(atom).low))
            yield Move(0, generalise(whole, atom, [Fact(whole - value, "=")]))
        by_definition = Plan(Polynomial(QUICK))
        bounds = have(inside - atom, ">=", by_definition), have(atom + 1 - inside, ">", by_definition)
        yield Move(0, chain(*bounds, generalise(whole, atom, [])))
        return


def _cases(goal: Goal, atom: Node) -> Cases | None:
    first, last = atom.args[0], atom.args[-1]
    if atom.op == "pow" and last.rational is not None:
        return None
    if atom.op in ("abs", "min", "max"):
        options, zero_apart = [first if atom.op == "abs" else first - last], False
    else:
        deciding = {"pow": [first, last], "gamma": [first], "binomial": [first + 1, last + 1, first - last + 1]}
        options, zero_apart = deciding[atom.op], True
    algebra = goal.context.algebra
    for term in options:
        signs = algebra.signs(algebra.poly(term))
        if len(signs - (set() if zero_apart else {0})) > 1:
            return Cases(term, zero_apart)
        if atom.op == "pow" and signs == {-1}:
            break
    return None
