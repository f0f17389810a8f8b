"""Goals that hold as statements about polynomials, decided by z3.

Every base that is not a variable becomes an unknown within its range. Roots, reciprocals, abs, min, max and floor are
tied to their operands by polynomial conditions, so z3 sees no division and no function.
"""

from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, lcm

from flint import fmpz

from symcv.algebra.factors import factor
from symcv.algebra.normal import ALLOWED
from symcv.algebra.polynomials import Rational, expand, is_compound
from symcv.core.tree import Node, apply, subterms
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.proofs import Rule, require

LARGEST_DEGREE = 64
MOST_EFFORT = 10**9
# Some steps of z3 are slow yet count for little, so a search may also limit its seconds. A replay does not.
patience: ContextVar[float | None] = ContextVar("patience", default=None)


@dataclass(frozen=True)
class Polynomial(Rule):
    """`effort` is z3's resource limit, which does not depend on the machine's load."""

    effort: int
    use_integers: bool = False
    digits: int = 4  # of the bounds on each unknown

    def premises(self, goal: Goal) -> list[Goal]:
        require(goal.claim.relation in ALLOWED, "the claim must be a comparison")
        require(0 < self.effort <= MOST_EFFORT and 0 <= self.digits <= 60, "the budget is out of range")
        problem = _Encoding(goal, self).problem()
        _refute(problem, self.effort, self.use_integers)
        return []


@lru_cache(maxsize=1 << 10)
def _refute(problem: str, effort: int, use_integers: bool) -> None:
    import z3

    context = z3.Context()  # a fresh one, so that the answer does not depend on earlier problems
    solver = z3.SimpleSolver(context) if use_integers else z3.Tactic("qfnra-nlsat", context).solver()
    solver.set("rlimit", effort)
    solver.from_string(problem)
    if seconds := patience.get():
        solver.set("timeout", int(1000 * seconds))
    require(solver.check() == z3.unsat, "z3 does not confirm a polynomial step")


def _numeral(q: Rational) -> str:
    return f"(- {_numeral(-q)})" if q < 0 else f"(/ {fmpz(q.numerator)}.0 {fmpz(q.denominator)}.0)"


class _Encoding:
    def __init__(self, goal: Goal, rule: Polynomial) -> None:
        self.goal, self.rule = goal, rule
        self.lines: list[str] = []
        self.names: dict[tuple[Node, Rational], str] = {}
        self.roots: dict[Node, int] = {}
        for part in subterms(*(fact.term for fact in (goal.claim, *goal.given))):
            if part.op == "pow" and (q := part.args[1].rational) is not None and q.denominator <= 12:
                self.roots[part.args[0]] = lcm(self.roots.get(part.args[0], 1), q.denominator)

    def problem(self) -> str:
        for fact in self.goal.given:
            if fact.relation in ALLOWED:
                self.state(self.fact(fact))
            elif fact.relation == "integer" and self.rule.use_integers:
                self.state(f"(= {self.term(fact.term)} {self.unknown(whole=True)})")
        self.state(f"(not {self.fact(self.goal.claim)})")
        return "\n".join(self.lines)

    def state(self, condition: str) -> None:
        self.lines.append(f"(assert {condition})")

    def unknown(self, whole: bool = False) -> str:
        name = f"x{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {'Int' if whole else 'Real'})")
        return f"(to_real {name})" if whole else name

    def fact(self, fact: Fact) -> str:
        # Dividing and multiplying by a nonzero factor give the same sign.
        coefficient, powers = factor(fact.term)
        factors = [self.power(base, -q if q < 0 else q) for base, q in powers.items()]
        for base in (base for base, q in powers.items() if q < 0):
            self.state(f"(distinct {self.power(base, 1)} 0.0)")
        return f"({fact.relation.replace('!=', 'distinct')} (* {_numeral(coefficient)} 1.0 {' '.join(factors)}) 0.0)"

    def term(self, node: Node) -> str:
        products = (
            f"(* {_numeral(c)} 1.0 {' '.join(self.power(b, q) for b, q in sorted(m, key=lambda p: p[0].key))})"
            for m, c in expand(node).ordered
        )
        return f"(+ 0.0 0.0 {' '.join(products)})"

    def power(self, base: Node, q: Rational) -> str:
        if (base, q) not in self.names:
            self.names[base, q] = self._power(base, q)
        return self.names[base, q]

    def _power(self, base: Node, q: Rational) -> str:
        root = self.roots.get(base, 1) if q.denominator > 1 else 1
        times = q * root
        if times.denominator > 1 or not -LARGEST_DEGREE <= times <= LARGEST_DEGREE or root > LARGEST_DEGREE:
            return self.opaque(base**q)
        if q < 0:
            self.state(f"(= (* {(name := self.unknown())} {self.power(base, -q)}) 1.0)")
            return name
        if times != 1:
            return f"(* 1.0 1.0 {' '.join([self.power(base, Fraction(1, root))] * int(times))})"
        if root > 1:
            name = self.unknown()
            self.state(f"(and (>= {name} 0.0) (= (* {' '.join([name] * root)}) {self.power(base, 1)}))")
            return name
        return self.term(base) if is_compound(base) or base.rational is not None else self.atom(base)

    def atom(self, node: Node) -> str:
        if node.op not in ("abs", "min", "max", "floor", "sin"):
            return self.opaque(node)
        name, operands = self.opaque(node), [self.term(arg) for arg in node.args]
        if node.op == "floor":
            self.state(f"(and (<= {name} {operands[0]}) (< {operands[0]} (+ {name} 1.0)))")
        elif node.op == "sin":
            cosine = self.power(apply("cos", *node.args), 2)
            self.state(f"(= (+ (* {name} {name}) {cosine}) 1.0)")
        else:
            operands += [f"(- {operands[0]})"] if node.op == "abs" else []
            self.state(f"(or {' '.join(f'(= {name} {operand})' for operand in operands)})")
            for operand in operands:
                self.state(f"({'<=' if node.op == 'min' else '>='} {name} {operand})")
        return name

    def opaque(self, node: Node) -> str:
        context = self.goal.context
        name = self.unknown(self.rule.use_integers and context.algebra.is_integer(expand(node)))
        values, scale = context.ranges(node), 10**self.rule.digits
        for end, is_open, side in (values.low, values.low_open, ">"), (values.high, values.high_open, "<"):
            if not isinstance(end, float) and abs(end.numerator) < end.denominator << 1024:
                # Short numerals keep z3 quick.
                outwards = floor if side == ">" else ceil
                short = end if end.denominator <= scale else Fraction(outwards(end * scale), scale)
                self.state(f"({side if is_open or short != end else side + '='} {name} {_numeral(short)})")
        return name
