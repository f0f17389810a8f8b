"""A formula as written. Building a node never rewrites anything, so `x/x` keeps its domain.

| op | args |
|---|---|
| `number`, `variable` | none; `value` is a terminating decimal >= 0, or the name |
| `e`, `pi`, `oo` | none |
| `add`, `mul` | two or more; `a - b` is `add(a, neg(b))` |
| `neg`, `div`, `pow`, a function of the table | its operands |
| `sum`, `product`, `integral` | body, bound variable, lower end, upper end |
| `limit` | body, bound variable, point; taken where the body is defined, from both sides |
| `derivative` | body, variable |
| `<`, `<=`, `>`, `>=`, `=`, `!=` | the two sides |
| `integer` | the term that is a whole number |
| `and` | two or more conditions; a chain is the `and` of its links |
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count
from threading import RLock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from symcv.core.errors import InputError

RELATIONS = frozenset({"<", "<=", ">", ">=", "=", "!="})
CONDITIONS = RELATIONS | {"integer", "and"}
BINDERS = frozenset({"sum", "product", "integral", "limit"})
_LARGEST_QUOTIENT = 10_000

Operand: TypeAlias = "Node | int | Fraction"


class Node:
    """An immutable tree. Equal trees are one object, so comparing and hashing cost nothing."""

    __slots__ = ("__weakref__", "args", "key", "op", "rational", "size", "value", "variables")
    _interned: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()
    _lock = RLock()

    op: str
    args: tuple[Node, ...]
    value: Any
    variables: frozenset[str]  # the free ones
    rational: Fraction | None  # the value of a literal such as 2, -0.5 or 1/3
    size: int
    key: tuple[Any, ...]  # an order that is the same in every process

    def __new__(cls, op: str, args: tuple[Node, ...] = (), value: Any = None) -> Node:
        # Plain integers, since fractions are slow to hash and cannot be compared while Python shuts down.
        identity = (op, value.as_integer_ratio() if op == "number" else value, args)
        if (node := cls._interned.get(identity)) is not None:
            return node
        node = super().__new__(cls)
        node.op, node.args, node.value = op, args, value
        node.variables = _free_variables(node)
        node.rational = _literal(node)
        node.size = 1 + sum([arg.size for arg in args])
        order = value.numerator if op == "number" and value.denominator == 1 else 0 if value is None else value
        node.key = (node.size, op, order, *[arg.key for arg in args])
        with cls._lock:
            return cls._interned.setdefault(identity, node)

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.op, self.args, self.value)

    def __repr__(self) -> str:
        if not self.args:
            return self.op if self.value is None else str(self.value)
        return f"{self.op}({', '.join(map(repr, self.args))})"

    def __add__(self, other: Operand) -> Node:
        return apply("add", self, other)

    def __radd__(self, other: Operand) -> Node:
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> Node:
        return apply("add", self, apply("neg", other))

    def __rsub__(self, other: Operand) -> Node:
        return apply("add", other, -self)

    def __neg__(self) -> Node:
        return apply("neg", self)

    def __mul__(self, other: Operand) -> Node:
        return apply("mul", self, other)

    def __rmul__(self, other: Operand) -> Node:
        return apply("mul", other, self)

    def __truediv__(self, other: Operand) -> Node:
        return apply("div", self, other)

    def __rtruediv__(self, other: Operand) -> Node:
        return apply("div", other, self)

    def __pow__(self, other: Operand) -> Node:
        return apply("pow", self, other)

    def __rpow__(self, other: Operand) -> Node:
        return apply("pow", other, self)


def _free_variables(node: Node) -> frozenset[str]:
    if node.op == "variable":
        return frozenset({node.value})
    if node.op in BINDERS:
        body, bound, *ends = node.args
        return (body.variables - bound.variables).union(*(end.variables for end in ends))
    return frozenset().union(*(arg.variables for arg in node.args))


def _literal(node: Node) -> Fraction | None:
    if node.op == "number":
        return Fraction(node.value)
    if node.op == "neg" and node.args[0].rational is not None:
        return -node.args[0].rational
    if node.op == "div" and node.args[0].rational is not None and node.args[1].rational:
        return node.args[0].rational / node.args[1].rational
    return None


def apply(op: str, *operands: Operand) -> Node:
    return Node(op, tuple(x if isinstance(x, Node) else number(x) for x in operands))


def variable(name: str) -> Node:
    return Node("variable", value=name)


@lru_cache(maxsize=1 << 12)
def number(value: int | Fraction) -> Node:
    """A rational in lowest terms. Only the reader makes decimals, to keep 0.1 as it was typed."""
    if value < 0:
        return -number(-value)
    numerator = Node("number", value=Fraction(value.numerator))
    return numerator if value.denominator == 1 else numerator / value.denominator


ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))
E, PI, INFINITY = Node("e"), Node("pi"), Node("oo")
INFINITIES = INFINITY, -INFINITY


def add(terms: Iterable[Node]) -> Node:
    kept = tuple(term for term in terms if term is not ZERO)
    return Node("add", kept) if len(kept) > 1 else kept[0] if kept else ZERO


def multiply(factors: Iterable[Node]) -> Node:
    kept = tuple(factor for factor in factors if factor is not ONE)
    return Node("mul", kept) if len(kept) > 1 else kept[0] if kept else ONE


def links(condition: Node) -> list[Node]:
    """The single conditions that make up a chain or a conjunction."""
    return [link for part in condition.args for link in links(part)] if condition.op == "and" else [condition]


def subterms(*roots: Node, within_binders: bool = True) -> Iterator[Node]:
    """Each distinct subtree once, operands before what is made of them."""
    seen: set[Node] = set()

    def visit(node: Node) -> Iterator[Node]:
        if node not in seen:
            seen.add(node)
            for arg in node.args if within_binders or node.op not in BINDERS else node.args[2:]:
                yield from visit(arg)
            yield node

    for root in roots:
        yield from visit(root)


def tied_names(names: frozenset[str], groups: Iterable[frozenset[str]]) -> frozenset[str]:
    """These names, and those that share a group with them, directly or in turn."""
    groups = list(groups)
    while (wider := names.union(*(group for group in groups if group & names))) != names:
        names = wider
    return names


def fresh_variable(stem: str, taken: Iterable[str]) -> Node:
    names = set(taken)
    return variable(next(name for i in count() if (name := f"{stem}_{i}" if i else stem) not in names))


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace free variables all at once, renaming a bound variable that would capture one.

    >>> k, n = variable("k"), variable("n")
    >>> substitute(apply("sum", k * n, k, 1, n), {"n": k})
    sum(mul(k_1, k), k_1, 1, k)
    """
    done: dict[Node, Node] = {}

    def visit(term: Node) -> Node:
        if term.variables.isdisjoint(values):
            return term
        if term not in done:
            done[term] = rebuild(term)
        return done[term]

    def rebuild(term: Node) -> Node:
        if term.op == "variable":
            return values[term.value]
        if term.op not in BINDERS and term.op != "derivative":
            return Node(term.op, tuple(map(visit, term.args)))
        body, bound, *ends = term.args
        inner = {name: values[name] for name in body.variables - bound.variables if name in values}
        incoming = frozenset().union(*(value.variables for value in inner.values()))
        renamed = fresh_variable(bound.value, incoming | body.variables) if bound.value in incoming else bound
        body = substitute(body, inner | {bound.value: renamed})
        if term.op in BINDERS:
            return Node(term.op, (body, renamed, *map(visit, ends)))
        point = visit(bound)
        if point is renamed:
            return apply("derivative", body, renamed)
        # A derivative at a point is the limit of its difference quotient.
        step = fresh_variable("h", body.variables | point.variables)
        after, at = (substitute(body, {renamed.value: x}) for x in (point + step, point))
        if after.size > _LARGEST_QUOTIENT:  # each order doubles it
            raise InputError("a derivative of so high an order at a point is past the limit")
        return apply("limit", (after - at) / step, step, ZERO)

    return visit(node)


def replace(node: Node, old: Node, new: Node) -> Node:
    """Put `new` for each `old` that no binder encloses."""
    done = {old: new}
    for term in subterms(node, within_binders=False):
        if term not in done:
            kept = 2 if term.op in BINDERS else 0
            done[term] = Node(term.op, (*term.args[:kept], *(done[arg] for arg in term.args[kept:])), term.value)
    return done[node]
