"""Trees with operators. The op of such a node is its kind, a colon, and what else tells it from others of its kind.

| op | args |
|---|---|
| `call:f` | those of an unknown function. `x_t` is a call, and a random variable is a call on the outcome |
| `holds:>=`, `holds:=` | a term. The value is 1 if the term so compares with 0, and 0 if not |
| `norm:2`, `inner:` | vectors |
| `word:`, `transposed:`, `power:`, `trace:` | the factors of a product in order, a matrix, or that and an exponent |
| `total:`, `mean:`, `times:`, `sup:`, `limit:` | the body, then the parts of the range. They bind one variable |

| Range | Parts |
|---|---|
| `run`, `span` | the two ends, of whole numbers or of an interval |
| `where` | a condition on the bound variable |
| `given` | the indicator of the event that a mean is conditioned on |
| `set` (finite), `endless` | the set, as a call on the terms that it depends on |
| `everywhere` | none |
| any other | the terms that it depends on |

The bound variable is named after the node's height, so that terms which differ only in its name are one tree.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from symcv.core.derivatives import derivative
from symcv.core.tree import INFINITIES, ONE, Node, apply, substitute, subterms, variable

Bound = Mapping[str, Node]  # the points that binders have put for letters, and for the outcome

OUTCOME = variable("~outcome")
KNOWING = "call:knowing"  # the variables that a mean is conditioned on
LINEAR = ("total", "mean")
_BINDING = (*LINEAR, "times", "sup", "limit")
_POINT = variable("#0")
_serial = count()


class Range(NamedTuple):
    op: str
    parts: tuple[Node, ...]

    def over(self, point: Node, body: Node, kind: str = "") -> Node:
        """With a `kind`, the same range under another operator."""
        return bind(f"{kind}:{self.name}" if kind else self.op, point, body, *self.at(point))

    def at(self, point: Node) -> list[Node]:
        return [substitute(part, {_POINT.value: point}) for part in self.parts]

    def conditions(self, point: Node) -> list[Node]:
        """What is known of a point in it."""
        if self.name in ("run", "span"):
            signs = (">=", "<=") if self.name == "run" else (">", "<")  # two points add nothing to an integral
            ends = [
                apply(sign, point, end) for sign, end in zip(signs, self.parts, strict=True) if end not in INFINITIES
            ]
            return ends + [apply("integer", point)] * (self.name == "run")
        if self.name.startswith("given"):
            return list(_happening(self.at(point)[0]))
        if self.name in ("set", "endless"):
            return [apply("=", belongs(point, *self.at(point)), 1)]
        return self.at(point) if self.name == "where" else []

    @property
    def name(self) -> str:
        return self.op.partition(":")[2]

    @property
    def is_finite(self) -> bool:
        """Whether it has finitely many points, as a set is taken to."""
        return self.name == "set" or (self.name == "run" and self.size is not None)

    @property
    def is_discrete(self) -> bool:
        return self.name in ("run", "set", "endless")

    @property
    def is_unnamed(self) -> bool:
        """Whether only its index is shown, as under the sum over i."""
        return self.name == "set" and self.parts[0].op.removeprefix("call:").isidentifier()

    @property
    def size(self) -> Node | None:
        """The total of the constant 1, where that is known."""
        if self.op.startswith("mean"):
            return ONE
        if self.name not in ("run", "span") or set(self.parts) & set(INFINITIES):
            return None
        low, high = self.parts
        return high - low + 1 if self.name == "run" else high - low


def kind(node: Node) -> str:
    return node.op.partition(":")[0] if ":" in node.op else ""


def letter_of(term: Node) -> str:
    """The name of a variable or a function, or the stem of a sequence with its `_`."""
    if kind(term) != "call":
        return term.value if term.op == "variable" else ""
    name, _, shape = term.op.removeprefix("call:").partition("_")
    return f"{name}_" if shape.startswith(".") else name


def binds(node: Node) -> bool:
    return kind(node) in _BINDING


def is_trivial(relation: Node) -> bool:
    """`t = t` says only that a term is defined."""
    return relation.op == "=" and relation.args[0] is relation.args[1]


def is_unconfined(node: Node) -> bool:
    """Whether its variable may be any argument. An index with no stated range may still leave out a_0 or a_(n+1)."""
    point = variable(f"#{_height(node)}")
    is_index = any(letter_of(term).endswith("_") and point.value in term.variables for term in subterms(node))
    return range_of(node).is_unnamed and not is_index


def fresh() -> Node:
    return variable(f"~{next(_serial):09}")


def holds(sign: str, left: Node, right: Node) -> Node:
    """The indicator of a relation."""
    if sign in ("<", ">", "!="):
        return 1 - holds({"<": ">=", ">": "<=", "!=": "="}[sign], left, right)
    return apply("holds:>=", right - left) if sign == "<=" else apply(f"holds:{sign}", left - right)


def belongs(point: Node, members: Node) -> Node:
    """It is 1 if the point lies in the set."""
    return apply("call:∈", point, members)


def bind(op: str, point: Node, *args: Node) -> Node:
    bound = variable(f"#{1 + max(map(_height, args))}")
    return Node(op, tuple(substitute(arg, {point.value: bound}) for arg in args))


def body_at(node: Node, point: Node) -> Node:
    return substitute(node.args[0], {f"#{_height(node)}": point})


@lru_cache(maxsize=1 << 12)
def range_of(node: Node) -> Range:
    return Range(node.op, tuple(substitute(part, {f"#{_height(node)}": _POINT}) for part in node.args[1:]))


def with_args(node: Node, change: Callable[[Node], Node]) -> Node:
    """Each argument changed. Under a binder, its variable is then a free one."""
    if not binds(node):
        return Node(node.op, tuple(map(change, node.args)), node.value)
    point = fresh()
    return bind(node.op, point, *map(change, [body_at(node, point), *range_of(node).at(point)]))


def put(node: Node, values: dict[Node, Node]) -> Node:
    """Replace variables or whole terms, under binders too."""
    names = frozenset().union(*(free_variables(term) or {""} for term in values))
    if node in values or ("" not in names and node.variables.isdisjoint(names)):
        return values.get(node, node)
    return with_args(node, lambda arg: put(arg, values))


def replaced(node: Node, old: Node, new: Node) -> Node:
    """Except inside an operator."""
    if node is old or kind(node):
        return new if node is old else node
    return Node(node.op, tuple(replaced(arg, old, new) for arg in node.args), node.value)


def slope(node: Node, term: Node) -> Node:
    """The derivative in a variable or an operator, with the other operators held fixed."""
    names = {each: fresh() for each in operators(node, term)}
    for each, name in names.items():
        node = replaced(node, each, name)
    return put(derivative(node, names.get(term, term).value), {name: each for each, name in names.items()})


def free_variables(node: Node) -> frozenset[str]:
    return frozenset(name for name in node.variables if name[0] != "#")


def is_closed(node: Node) -> bool:
    """Whether no binder around it has a variable in it."""
    return all(int(name[1:]) in range(1, _height(node) + 1) for name in node.variables if name[0] == "#")


def operators(*roots: Node, within: tuple[str, ...] = ()) -> list[Node]:
    """The outermost operators, and those inside the kinds given."""
    return list(dict.fromkeys(found for root in roots for found in _operators(root, within)))


@lru_cache(maxsize=1 << 14)
def _operators(node: Node, within: tuple[str, ...]) -> tuple[Node, ...]:
    inner = operators(*node.args, within=within) if kind(node) in ("", *within) else ()
    return (node, *inner) if kind(node) else tuple(inner)


def _happening(event: Node) -> Iterator[Node]:
    """That an indicator is 1, and the relations that then hold."""
    yield apply("=", event, 1)
    if kind(event) == "holds":
        yield apply(event.op.partition(":")[2], event.args[0], 0)
    elif event.op == "mul":
        yield from (relation for factor in event.args for relation in _happening(factor))


@lru_cache(maxsize=1 << 14)
def _height(node: Node) -> int:
    return binds(node) + max(map(_height, node.args), default=0)
