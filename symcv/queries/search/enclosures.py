"""The range of a formula over a box, and the range of its difference quotients, which kinks and jumps have too."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from symcv.core.errors import InputError
from symcv.core.functions import FUNCTIONS, unfold
from symcv.core.tree import ONE, Node, add, apply, multiply, subterms, variable
from symcv.numeric.balls import compile_ball
from symcv.numeric.exact import resolve
from symcv.queries.products import factors
from symcv.queries.search import intervals as iv
from symcv.queries.search.intervals import Interval, X

_FOLDS = {"add": iv.add, "mul": iv.multiply, "min": iv.least, "max": iv.greatest}
_TOTAL = {"exp": iv.exp, "floor": iv.floor, "abs": iv.magnitude}


class Step(NamedTuple):
    op: str
    operands: tuple[int, ...]  # places among the unknowns, the constants and the earlier steps, in that order
    term: Node


class Enclosure(NamedTuple):
    ranges: list[Interval]  # of every place; the last is the formula's
    is_defined: bool  # throughout the box. If not, the ranges cover the points at which it is


class Program:
    """A formula as a few kinds of step from its unknowns and its largest constant parts."""

    def __init__(self, tree: Node, unknowns: tuple[str, ...]) -> None:
        self.unknowns = unknowns
        self._names: dict[Node, Node] = {}
        self._lowered: dict[Node, Node] = {}
        body = self._lower(tree)
        body = body if body.args else Node("add", (body, self._constant(ONE - ONE)))
        self.constants = list(self._names)
        names = [*unknowns, *(name.value for name in self._names.values())]
        self.ball = compile_ball(body, names)
        places = {variable(name): i for i, name in enumerate(names)}
        self.steps: list[Step] = []
        for term in subterms(body):
            if term.args and term.variables:
                operands = tuple(places[arg] for arg in term.args if arg.variables)
                op = "power" if term.op == "pow" and len(operands) == 1 else term.op
                self.steps.append(Step(op, operands, term))
                places[term] = len(places)

    def _constant(self, term: Node) -> Node:
        return self._names.setdefault(term, variable(f"#{len(self._names)}"))

    def _varies(self, term: Node) -> bool:
        return not term.variables.isdisjoint(self.unknowns)

    def _lower(self, term: Node) -> Node:
        if term not in self._lowered:
            self._lowered[term] = self._rewrite(term) if self._varies(term) else self._constant(term)
        return self._lowered[term]

    def _rewrite(self, term: Node) -> Node:
        op, args = term.op, term.args
        if op == "variable":
            return term
        if op == "div" and args[0] is ONE:
            return ONE / self._lower(args[1])
        if op in ("add", "mul", "div", "neg"):
            parts, join = (list(args), add) if op == "add" else (factors(term), multiply)
            fixed = [part for part in parts if not self._varies(part)]
            return join(map(self._lower, [join(fixed)] * bool(fixed) + list(filter(self._varies, parts))))
        if op == "pow" and args[0].op == "e":
            return apply("exp", self._lower(args[1]))
        if op == "pow" and args[1].rational is not None:
            return self._lower(args[0]) ** args[1]
        if op in FUNCTIONS and FUNCTIONS[op].definition:
            return self._lower(unfold(term))
        if op == "polygamma" and not args[0].variables:
            return apply(op, resolve(args[0]), self._lower(args[1]))
        if op not in (*FUNCTIONS, "pow") or op == "polygamma":
            raise InputError(f"cannot search along a formula in which {' or '.join(self.unknowns)} is inside a {op}")
        return Node(op, tuple(map(self._lower, args)))

    def enclose(self, inputs: Sequence[Interval]) -> Enclosure | None:
        """None if the formula is defined nowhere in the box."""
        ranges, is_defined = list(inputs), True
        for op, operands, term in self.steps:
            a = ranges[operands[0]]
            if fold := _FOLDS.get(op):
                for i in operands[1:]:
                    a = fold(a, ranges[i])
            elif total := _TOTAL.get(op):
                a = total(a)
            elif op == "div":
                is_defined &= a[0] > 0 or a[1] < 0
                a = iv.invert(a)
            elif op == "log":
                if a[1] <= 0:
                    return None
                is_defined &= a[0] > 0
                a = iv.log(a)
            elif op == "power":
                if (exponent := _exponent(term)).denominator > 1 and a[1] < 0:
                    return None
                is_defined &= iv.has_power(a, exponent)
                a = iv.power(a, exponent)
            else:
                b = ranges[operands[-1]]
                a, exists = _pow(a, b) if op == "pow" else _rare(term, a, b)
                is_defined &= exists
            ranges.append(a)
        return Enclosure(ranges, is_defined)

    def direction(self, enclosure: Enclosure, axis: int) -> int:
        """1 if the formula certainly never falls along this unknown, -1 if it never rises, and otherwise 0."""
        if not enclosure.is_defined:
            return 0
        ranges = enclosure.ranges
        slopes: list[Interval | None] = [None] * (len(ranges) - len(self.steps))
        slopes[axis] = iv.ONE
        for step in self.steps:
            slopes.append(_slope(step, ranges, slopes))
        low, high = slopes[-1] or iv.ZERO
        return 1 if low >= 0 else -1 if high <= 0 else 0


program = lru_cache(maxsize=256)(Program)


def _exponent(term: Node) -> Fraction:
    assert term.args[1].rational is not None
    return term.args[1].rational


def _whole(a: Interval) -> Fraction | None:
    return Fraction(int(a[0].unique_fmpz())) if a[0] == a[1] and a[0].is_integer() and abs(a[0]) < 1 << 30 else None


def _pow(base: Interval, exponent: Interval) -> tuple[Interval, bool]:
    if (whole := _whole(exponent)) is not None:
        return iv.power(base, whole), iv.has_power(base, whole)
    if base[0] >= 0 and base[1] > 0:
        return iv.exp(iv.multiply(exponent, iv.log(base))), base[0] > 0 or exponent[0] > 0
    return iv.WHOLE_LINE, False


def of_x(term: Node) -> Node:
    return Node(term.op, (*term.args[:-1], X))


def _rare(term: Node, a: Interval, b: Interval) -> tuple[Interval, bool]:
    if term.op != "binomial":
        found = iv.image(of_x(term), a)
        return found or iv.WHOLE_LINE, found is not None
    if not (b[0] >= 0 and a[0] >= b[1]):
        return iv.WHOLE_LINE, False
    # It rises with its upper argument, and falls as the lower one leaves the middle.
    choose = compile_ball(apply("binomial", X, variable("y")), "xy")
    peak = min(max(iv.down(a[1] / 2), b[0]), b[1]) if a[1].is_finite() else b[1]
    return (min(iv.down(choose(a[0], k)) for k in b), iv.up(choose(a[1], peak))), True


def _slope(step: Step, ranges: list[Interval], slopes: list[Interval | None]) -> Interval | None:
    """None stands for zero."""
    op, operands, _ = step
    value = ranges[len(slopes)]
    if op in ("min", "max"):
        active = [i for i in operands if (ranges[i][0] <= value[1] if op == "min" else ranges[i][1] >= value[0])]
        return reduce(iv.hull, [slopes[i] or iv.ZERO for i in active]) if any(slopes[i] for i in active) else None
    total = None
    for place, i in enumerate(operands):
        if part := slopes[i]:
            if op == "mul":
                for other in operands[:place] + operands[place + 1 :]:
                    part = iv.multiply(part, ranges[other])
            elif op != "add":
                part = iv.multiply(part, _partial(step, place, [ranges[j] for j in operands], value))
            total = iv.add(total, part) if total else part
    return total


def _partial(step: Step, place: int, operands: list[Interval], value: Interval) -> Interval:
    a, b = operands[0], operands[-1]
    match step.op:
        case "exp":
            return value
        case "log":
            return iv.invert(a)
        case "div":
            return iv.negate(iv.multiply(value, value))
        case "power":
            return _power_slope(a, _exponent(step.term))
        case "pow" if place == 0 and (whole := _whole(b)) is not None:
            return _power_slope(a, whole)
        case "pow" if a[0] > 0:
            return iv.multiply(value, iv.log(a) if place else iv.multiply(b, iv.invert(a)))
        case "floor":
            return iv.ZERO if value[0] == value[1] else iv.NONNEGATIVE
        case "abs":
            return iv.ONE if a[0] >= 0 else iv.negate(iv.ONE) if a[1] <= 0 else iv.hull(iv.ONE, iv.negate(iv.ONE))
        case "binomial" if place == 0:
            return iv.NONNEGATIVE
    if step.op not in FUNCTIONS or not (derivative := FUNCTIONS[step.op].derivative):
        return iv.WHOLE_LINE
    rate = program(derivative(*of_x(step.term).args), ("x",))
    found = rate.enclose([a, *(iv.around(compile_ball(constant, ())()) for constant in rate.constants)])
    return found.ranges[-1] if found else iv.WHOLE_LINE


def _power_slope(base: Interval, exponent: Fraction) -> Interval:
    factor, lowered = _rule(exponent)
    return iv.multiply(factor or iv.exactly(exponent), iv.power(base, lowered))


@lru_cache(maxsize=256)
def _rule(exponent: Fraction) -> tuple[Interval | None, Fraction]:
    """The exponent as an interval if that is the same at every precision, and the exponent less one."""
    factor = iv.exactly(exponent)
    return factor if factor[0] == factor[1] else None, exponent - 1
