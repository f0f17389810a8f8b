"""A formula with all its parameters given, as a function of one or two unknowns that run over lattices."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from flint import arb, ctx

from symcv.core.errors import InputError
from symcv.core.tree import Node, add, multiply, number, substitute
from symcv.numeric.balls import compile_ball, to_ball
from symcv.numeric.digits import Digits, Unrounded, from_ball, rounded
from symcv.numeric.exact import Undecidable, Undefined, ball, resolve, sign
from symcv.parameters.checks import defined
from symcv.queries.search import growth, intervals
from symcv.queries.search.enclosures import Enclosure, program
from symcv.queries.search.intervals import Interval
from symcv.queries.search.lattices import Lattice, Run

Value = Fraction | Node  # a tree only where the number is not rational
Values = Mapping[str, Value]

MOST_WORK = 400_000  # steps of interval arithmetic in one search
_SPARE = 48  # bits that a constant may lose before it is worked out exactly


def as_node(value: Value) -> Node:
    return value if isinstance(value, Node) else number(value)


def as_ball(value: Value) -> arb:
    return ball(value, ctx.prec) if isinstance(value, Node) else to_ball(value)


class Surface:
    def __init__(self, tree: Node, lattices: Mapping[str, Lattice], values: Values) -> None:
        self.tree, self.lattices, self._values = tree, tuple(lattices.values()), values
        self.program = program(tree, tuple(lattices))
        names, balls = tuple(values), [as_ball(value) for value in values.values()]
        self._constants = [compile_ball(term, names)(*balls) for term in self.program.constants]
        for i, constant in enumerate(self._constants):
            if not constant.is_finite() or constant.rel_accuracy_bits() < ctx.prec - _SPARE:
                self._constants[i] = ball(self._exact_constant(i), 2 * ctx.prec)
                if not self._constants[i].is_finite():
                    raise Undecidable("a part of the formula is too large to enclose")
        self._ranges = [(constant.lower(), constant.upper()) for constant in self._constants]
        self._work = 0

    @cached_property
    def _given(self) -> dict[str, Node]:
        return {name: as_node(value) for name, value in self._values.items()}

    def _exact_constant(self, i: int) -> Node:
        return defined(self.program.constants[i], self._given)

    def substituted(self) -> Node:
        return substitute(self.tree, self._given)

    def between(self, *unknowns: arb) -> arb:
        """The value anywhere, on the lattices or off them. It is not finite if balls cannot show that it exists."""
        return self.program.ball(*unknowns, *self._constants)

    def ball(self, *point: int) -> arb:
        return self.between(*[lattice.ball(i) for lattice, i in zip(self.lattices, point, strict=True)])

    def exact(self, *point: int) -> Node | None:
        """The value as a closed tree, or None where there is none."""
        at = {x: number(on.at(i)) for x, on, i in zip(self.program.unknowns, self.lattices, point, strict=True)}
        try:
            return resolve(substitute(self.tree, self._given | at))
        except Undefined:
            return None

    def rounded_up(self, i: int, length: int) -> Digits | None:
        """None where there is no value. Where no precision settles the digits, they are still above the value."""
        if found := from_ball(self.ball(i), length, "up"):
            return found
        try:
            exact = self.exact(i)
            return None if exact is None else rounded(exact, length, "up")
        except Unrounded as unsettled:
            return unsettled.upper

    def enclose(self, box: Sequence[Run]) -> Enclosure | None:
        """None if the formula is defined nowhere in the box."""
        self._work += len(self.program.steps) + 8
        if self._work > MOST_WORK:
            raise Undecidable("the search reached its limit of work; the formula may oscillate, or be nearly flat")
        sides = [
            (
                intervals.NOUGHT if i is None else on.ball(i).lower(),
                intervals.ABOVE if j is None else on.ball(j).upper(),
            )
            for on, (i, j) in zip(self.lattices, box, strict=True)
        ]
        return self.program.enclose([*sides, *self._ranges])

    def tail(self, i: int) -> Interval | None:
        """The range from this point to infinity, if the formula certainly exists there."""
        start = self.lattices[0].ball(i).lower()
        if start < growth.EARLIEST:
            return None
        return growth.tail_range(self.program, self._ranges, lambda c: self._exact_constant(c).rational, start)


class Threshold:
    """Whether a surface is at most a level, or below it if `strict`. It does not hold where it is undefined."""

    def __init__(self, surface: Surface, level: Value, strict: bool = False) -> None:
        self.surface, self.level, self._exact_level, self._strict = surface, as_ball(level), level, strict
        self._known: dict[tuple[int, ...], bool] = {}

    @property
    def exact_level(self) -> Node:
        return as_node(self._exact_level)

    def holds(self, *point: int) -> bool:
        if (known := self._known.get(point)) is None:
            value = self.surface.ball(*point)
            if value.is_finite() and ((known := value < self.level) or value > self.level):
                known = bool(known)
            elif (exact := self.surface.exact(*point)) is None:
                known = False
            else:
                known = sign(exact - self.exact_level) < (0 if self._strict else 1)
            self._known[point] = known
        return known

    def judge(self, values: Interval, is_defined: bool) -> bool | None:
        """Whether it holds everywhere or nowhere, given the range of the surface."""
        low, high = values
        if low >= self.level if self._strict else low > self.level:
            return False
        return True if is_defined and (high < self.level if self._strict else high <= self.level) else None


def unrolled(tree: Node, values: Values) -> Node:
    """The formula with each finite sum or product written out, where the values fix its ends."""
    if tree.op not in ("sum", "product"):
        return Node(tree.op, tuple(unrolled(arg, values) for arg in tree.args), tree.value)
    body, index, *ends = tree.args
    if not all(end.variables.issubset(values) for end in ends):
        return tree
    low, high = (defined(end, {name: as_node(values[name]) for name in end.variables}).rational for end in ends)
    if low is None or high is None or low.denominator > 1 or high.denominator > 1 or high - low > 200:
        raise InputError(f"a {tree.op} can be searched along only if it has whole ends and at most 200 terms")
    parts = [unrolled(substitute(body, {index.value: number(i)}), values) for i in range(int(low), int(high) + 1)]
    return add(parts) if tree.op == "sum" else multiply(parts)
