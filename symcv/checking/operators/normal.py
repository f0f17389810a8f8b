"""The normal form of a tree with operators: sums and means split into monomials, and inner products multiplied out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from symcv.algebra.normal import ALLOWED, ANY, NONNEGATIVE, POSITIVE, Algebra, Signs
from symcv.algebra.polynomials import Monomial, Poly, constant, monomial_tree, product, term, total
from symcv.checking.operators import words
from symcv.checking.operators.trees import LINEAR, Range, body_at, fresh, kind, range_of
from symcv.core.errors import InputError
from symcv.core.functions import exp, log
from symcv.core.tree import CONDITIONS, ONE, Node, apply

_MOST_UNROLLED = 4
_POWER_SUMS: dict[int, Callable[[Node], Node]] = {
    1: lambda n: n * (n + 1) / 2,
    2: lambda n: n * (n + 1) * (2 * n + 1) / 6,
}


@dataclass(frozen=True)
class Space:
    """What the text shows of its vectors and random variables."""

    scalars: frozenset[str] = frozenset()  # the names of variables, and the ops of calls
    independent: frozenset[tuple[str, tuple[Node, ...]]] = frozenset()  # the ops of sequences, and any ends
    euclidean: frozenset[str] = frozenset({"norm:2"})  # the norms that come from the inner product
    pairs: frozenset[frozenset[str]] = frozenset()  # the letters of two independent random variables
    dimensions: frozenset[tuple[str, str, str]] = frozenset()  # a vector, the op of its coordinates, and their number
    matrices: frozenset[str] = frozenset()  # their letters
    capitals: frozenset[str] = frozenset()  # the letters that are no columns
    symmetric: frozenset[Node] = frozenset()
    metrics: frozenset[str] = frozenset()  # the ops of their calls, like the next two
    convex: frozenset[str] = frozenset()
    concave: frozenset[str] = frozenset()


class Normal(Algebra):
    def __init__(self, given: Iterable[Node], space: Space, *, means_outside: bool = False) -> None:
        super().__init__(self._signs_of)
        self.space, self.means_outside = space, means_outside
        self._known: dict[Node, Signs] = {}
        self._done: dict[Node, Poly] = {}
        self.shallow = cache(self._shallow)
        self._signs_of_binder = cache(self._signs_of_body)
        for condition in given:
            self._learn(condition)

    def _shallow(self, node: Node) -> Node:
        """With its operators in normal form, and all else as written."""
        if kind(node) or self._is_squared_norm(node):
            return self.normal(node)
        return Node(node.op, tuple(map(self.shallow, node.args)), node.value)

    def poly(self, node: Node) -> Poly:
        if self._is_squared_norm(node):
            vector = node.args[0].args[0]
            return self.poly(apply("inner:", vector, vector) ** (node.args[1] / 2))
        if not kind(node):
            return super().poly(node)
        if node not in self._done:
            self._done[node] = self._operator(node)
        return self._done[node]

    def is_nonnegative(self, node: Node) -> bool:
        """By its form, as it stands."""
        return self._signs_of(node) <= NONNEGATIVE

    def is_positive(self, node: Node) -> bool:
        return self._signs_of(node) <= POSITIVE

    def coordinates(self, vector: Node) -> dict[Node, Poly]:
        """A vector as a combination of those that cannot be taken apart."""
        found: dict[Node, Poly] = {}
        for monomial, c in self.poly(vector).terms.items():
            basic = frozenset(power for power in monomial if not self.is_scalar(power[0])) or monomial
            unit = words.ordered(monomial_tree(basic))
            found[unit] = found.get(unit, constant(0)) + Poly([(monomial - basic, c)])
        return found

    def _is_squared_norm(self, node: Node) -> bool:
        if node.op != "pow" or node.args[0].op not in self.space.euclidean:
            return False
        exponent = node.args[1].rational
        return exponent is not None and exponent % 2 == 0

    def _operator(self, node: Node) -> Poly:
        if kind(node) == "norm":
            return self._norm(node)
        if kind(node) in words.KINDS:
            return words.normal_form(node, self)
        if kind(node) == "inner":
            left, right = (self.coordinates(vector).items() for vector in node.args)
            return total(a * b * self._inner(u, v) for u, a in left for v, b in right)
        if kind(node) in ("call", "holds"):
            operands = [self.normal(arg) for arg in node.args]
            if kind(node) == "holds" and (value := operands[0].rational) is not None:
                return constant(value == 0 or (value > 0 and node.op == "holds:>="))
            return term({Node(node.op, tuple(operands)): 1})
        over = range_of(node)
        over = Range(over.op, tuple(map(self._part, over.parts)))
        point = self._point_of(over)
        body, size = body_at(node, point), over.size and self.poly(over.size).rational
        if over.name == "run" and kind(node) != "sup" and size in range(_MOST_UNROLLED + 1):
            values = (self.poly(body_at(node, over.parts[0] + i)) for i in range(int(size or 0)))
            return total(values) if kind(node) == "total" else product(values)
        if kind(node) == "limit":
            return term({over.over(point, self.normal(body)): 1})
        if kind(node) in LINEAR:
            return self._linear(over, point, body)
        return self._supremum(over, point, body) if kind(node) == "sup" else self._product(over, point, body)

    def _part(self, part: Node) -> Node:
        return Node(part.op, tuple(map(self._part, part.args))) if part.op in CONDITIONS else self.normal(part)

    def _point_of(self, over: Range) -> Node:
        point = fresh()
        for condition in over.conditions(point) if over.name != "span" else ():  # its ends may be exchanged
            self._learn(condition, point)
        return point

    def _linear(self, over: Range, point: Node, body: Node) -> Poly:
        parts = []
        for monomial, c in self.poly(body).terms.items():
            varying = frozenset(power for power in monomial if point.value in power[0].variables)
            parts.append(Poly([(monomial - varying, c)]) * self._of_monomial(over, point, varying))
        return total(parts)

    def _of_monomial(self, over: Range, point: Node, monomial: Monomial) -> Poly:
        body = monomial_tree(monomial)
        if over.size is not None and body is ONE:
            return self.poly(over.size)
        for degree, power_sum in _POWER_SUMS.items() if over.name == "run" and over.size is not None else ():
            if monomial == {(point, degree)}:
                return self.poly(power_sum(over.parts[1]) - power_sum(over.parts[0] - 1))
        if over.name == "span" and over.size is not None and len(monomial) == 1:
            [(base, power)], (low, high) = monomial, over.parts
            if base is point and power > 0 and power.denominator == 1:
                return self.poly((high ** (power + 1) - low ** (power + 1)) / (power + 1))
        if over.op.startswith("mean:plain") and body.op == over.op.replace("plain", "field"):  # the tower rule
            inner = body_at(body, other := fresh())
            if point.value not in inner.variables:
                return self._linear(over, other, inner)
        for base, exponent in sorted(monomial, key=lambda power: power[0].key):
            if kind(base) in LINEAR and exponent == 1 and self._goes_outside(range_of(base), over, point):
                other, rest = fresh(), monomial_tree(monomial - {(base, 1)})
                commutes = over.is_finite or range_of(base).is_finite or self.is_nonnegative(body)
                if commutes and (base.op.startswith("total") or self.means_outside):
                    return self.poly(range_of(base).over(other, over.over(point, rest * body_at(base, other))))
        return term({over.over(point, body): 1})

    def _goes_outside(self, inner: Range, outer: Range, point: Node) -> bool:
        """Whether two operators commute, and are in the wrong order."""

        def rank(over: Range) -> tuple[object, ...]:
            return over.op.startswith("mean") != self.means_outside, over.op, [part.key for part in over.parts]

        is_free = all(point.value not in part.variables for part in inner.parts)
        return is_free and (inner.op.startswith("total") or outer.op.startswith("total")) and rank(inner) < rank(outer)

    def _supremum(self, over: Range, point: Node, body: Node) -> Poly:
        terms = self.poly(body).terms.items()
        varying = Poly(item for item in terms if any(point.value in base.variables for base, _ in item[0]))
        if not varying:
            return Poly(terms)
        monomial, c = varying.ordered[0]
        shared = {b: q for b, q in monomial if all((b, q) in other for other in varying.terms)}
        scale = term(
            {b: q for b, q in shared.items() if point.value not in b.variables and self._signs_of(b) <= POSITIVE}
        )
        scale *= abs(Fraction(c))
        rest = varying * self.power(scale, constant(-1))
        return Poly(terms) - varying + scale * term({over.over(point, rest.tree): 1})

    def _product(self, over: Range, point: Node, body: Node) -> Poly:
        poly = self.poly(body)
        if over.is_finite and self.signs(poly) <= POSITIVE:
            return self.poly(exp(over.over(point, log(poly.tree), "total")))
        if point.value not in poly.tree.variables and over.size is not None:
            return self.poly(poly.tree**over.size)
        return term({over.over(point, poly.tree): 1})

    def _norm(self, node: Node) -> Poly:
        coordinates = sorted(self.coordinates(node.args[0]).items(), key=lambda item: item[0].key)
        if node.op == "norm:F" and words.IDENTITY in dict(coordinates):
            raise InputError(words.SIZE_UNKNOWN)
        if len(coordinates) <= 1:
            return total(self.abs(c) * term({Node(node.op, (unit,)): 1}) for unit, c in coordinates)
        vector = total(c * self.poly(unit) for unit, c in coordinates)
        scale = Fraction(vector.ordered[0][1])
        return term({Node(node.op, ((vector * (1 / scale)).tree,)): 1}) * abs(scale)

    def _inner(self, left: Node, right: Node) -> Poly:
        for summed, other in (left, right), (right, left):
            if kind(summed) in LINEAR and kind(other) not in LINEAR:
                point = fresh()
                return self.poly(range_of(summed).over(point, apply("inner:", body_at(summed, point), other)))
        return term({apply("inner:", *sorted((left, right), key=lambda vector: vector.key)): 1})

    def is_scalar(self, base: Node) -> bool:
        if base.op == "variable" or kind(base) == "call":
            is_counter = base.op == "variable" and base.value[0] == "~" and base in self._known
            return is_counter or (base.value or base.op) in self.space.scalars
        return kind(base) in ("norm", "inner", "trace") or (not kind(base) and all(map(self.is_scalar, base.args)))

    def _learn(self, condition: Node, point: Node | None = None) -> None:
        """With a `point`, only what concerns it, since its range may be empty."""
        if condition.op in ("<", "<=", ">", ">="):
            large, small = condition.args if condition.op[0] == ">" else condition.args[::-1]
            if (
                not large.rational
                and (not point or point.value in large.variables)
                and (below := self._signs_of(small)) <= NONNEGATIVE
            ):
                signs = POSITIVE if below <= POSITIVE else ALLOWED[condition.op.replace("<", ">")]
                self._known[large] = self._known.get(large, ANY) & signs or signs

    def _signs_of_body(self, node: Node) -> Signs:
        return self._signs_of(body_at(node, self._point_of(range_of(node))))

    def _signs_of(self, node: Node) -> Signs:
        op, args = node.op, node.args
        if node.rational is not None:
            return Signs({(node.rational > 0) - (node.rational < 0)})
        if node in self._known:
            return self._known[node]
        if op in ("exp", "cosh", "e", "pi"):
            return POSITIVE
        if op in ("abs", "sqrt") or kind(node) in ("norm", "holds") or (op == "inner:" and args[0] is args[1]):
            return POSITIVE if op == "sqrt" and self._signs_of(args[0]) <= POSITIVE else NONNEGATIVE
        if op == "pow":
            signs, exponent = self._signs_of(args[0]), args[1].rational
            if signs <= POSITIVE:
                return POSITIVE
            return NONNEGATIVE if signs <= NONNEGATIVE or (exponent or 1) % 2 == 0 else ANY
        if op in ("add", "mul", "div", "min", "max"):
            parts = [self._signs_of(arg) for arg in args]
            is_positive = (any if op in ("add", "max") else all)(part <= POSITIVE for part in parts)
            return ANY if not all(part <= NONNEGATIVE for part in parts) else POSITIVE if is_positive else NONNEGATIVE
        if kind(node) in (*LINEAR, "times", "sup") and range_of(node).name != "span":
            signs = self._signs_of_binder(node)
            if signs <= NONNEGATIVE:
                return POSITIVE if signs <= POSITIVE and kind(node) == "mean" else NONNEGATIVE
        return ANY
