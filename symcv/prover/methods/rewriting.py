"""Clear factors of known sign, and pass to logarithms or back."""

from collections.abc import Iterator
from fractions import Fraction

from symcv.algebra.polynomials import Poly, Rational, expand, magnitude, monomial_tree, total
from symcv.core.tree import ZERO, Node, multiply, number
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.rules import Apply, Cases, Forget, Product
from symcv.prover.grouping import grouped
from symcv.prover.plans import Move, Plan, chain, have
from symcv.prover.plausibility import positive
from symcv.prover.regions import region_of
from symcv.prover.shapes import atoms, hardness, is_algebraic, is_small_exponent
from symcv.prover.slopes import numerator


def factorise(goal: Goal) -> Iterator[Move]:
    term, relation = goal.claim
    algebra, region = goal.context.algebra, region_of(goal)
    coefficient, powers = algebra.factors(expand(term))
    known, unknown, sign = [], {}, 1 if coefficient > 0 else -1
    for base, q in sorted(powers.items(), key=lambda power: power[0].key):
        signs = algebra.signs_of_power(base, q)
        if len(signs - {0} if relation == ">=" else signs) == 1 and signs != {0}:
            known.append(base ** number(q) * sum(signs))
            sign *= sum(signs)
        else:
            unknown[base] = q
    if known and unknown:
        rest = multiply(base ** number(q) for base, q in unknown.items()) * sign
        yield Move(0, Plan(Product(multiply(known) * number(magnitude(coefficient)), rest)), final=True)
    elif unknown and relation != "=" and list(unknown.values()) != [1]:
        base, q = next(iter(unknown.items()))
        if side := region.side(base):
            yield Move(0, have(base * side, ">" if q < 0 or relation != ">=" else ">="), final=True)
        yield Move(2 if side else 0, Plan(Cases(base, zero_apart=bool(side) or relation != ">=")))


def take_logarithms(goal: Goal) -> Iterator[Move]:
    """Compare the positive terms with the negative ones, where at least one side is a product of exponentials."""
    region, algebra = region_of(goal), goal.context.algebra
    groups = grouped(expand(goal.claim.term), _is_exponential)
    if not any(groups):
        return
    nested = any(base.op != "exp" or atoms(base, "log", "loggamma") for key in groups for base, _ in key)
    sides: dict[int, list[Poly]] = {1: [], -1: [], 0: []}
    for poly in groups.values():
        sides[region.side(poly.tree)].append(poly)
    if sides[0] and len(groups) == 2:
        mixed = numerator(goal, sides[0][0].tree)
        yield Move(0 if nested and not hardness(mixed) else 3, Plan(Cases(mixed, zero_apart=True)))
    elif not sides[0] and min(len(sides[1]), len(sides[-1])) == 1:
        left, right = total(sides[1]), -total(sides[-1])
        bases = [base for side in (left, right) for base, q in algebra.factors(side)[1].items() if q > 0]
        edges = [base * region.side(base) if region.side(base) else base**2 for base in bases]
        plan = chain(*positive(goal, edges), Apply("log", left.tree, right.tree))
        yield Move((not nested) + (len(groups) > 2), plan, final=nested and len(groups) == 2)


def _is_exponential(base: Node, exponent: Rational) -> bool:
    return bool(base.variables) and (base.op == "exp" or not is_small_exponent(exponent))


def square(goal: Goal) -> Iterator[Move]:
    """Get rid of a square root of something transcendental: a - b has the sign of a^2 - b^2 where a + b > 0."""
    poly, region = expand(goal.claim.term), region_of(goal)
    roots = [base for monomial in poly.terms for base, q in monomial if q.denominator == 2 and base.op != "exp"]
    if root := max(
        (base for base in roots if not is_algebraic(base, base.variables)), key=lambda x: x.key, default=None
    ):
        parts = list(grouped(poly, lambda base, q: base is root and q.denominator == 2).values())
        if len(parts) == 2:
            conjugate = parts[0] - parts[1]
            if side := region.side(conjugate.tree):
                scale, rest = (conjugate * side).tree, (conjugate * poly * side).tree
                nonnegative = [(parts[0] * side).tree, (parts[1] * -side).tree]
                steps = [have(part, ">=") for part in nonnegative if region.side(part) > 0]
                cost = 0 if len(expand(rest).terms) <= 2 * len(poly.terms) else 3
                spent = Forget((Fact(scale, ">"), *(Fact(part, ">=") for part in nonnegative)))
                yield Move(cost, chain(*steps, *positive(goal, [scale]), Product(1 / scale, rest), spent))
            else:
                yield from (Move(1, Plan(Cases(part.tree))) for part in parts if not region.side(part.tree))


def exponentiate(goal: Goal) -> Iterator[Move]:
    """Undo logarithms that have rational coefficients."""
    poly = expand(goal.claim.term)
    logs = Poly(item for item in poly.terms.items() if monomial_tree(item[0]).op == "log")
    rest = poly - logs
    if logs and not any(atom.variables for atom in atoms(rest.tree, "log")):
        if not rest.tree.variables:
            scale = 1 / min(abs(Fraction(c)) for c in logs.terms.values())
            yield Move(1, _scaled_exp(poly, number(scale)))
        elif any(atoms(fact.term, "exp") for fact in goal.given) or not logs.tree.variables:
            yield Move(2, Plan(Apply("exp", poly.tree, ZERO)))


def _scaled_exp(poly: Poly, scale: Node) -> Plan:
    return chain(Product(1 / scale, poly.tree * scale), Apply("exp", poly.tree * scale, ZERO))
