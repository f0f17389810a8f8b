"""What a fact can say. These are plain data, and believing one takes a `Fact`."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias, TypeVar

from symcv.core.tree import Node
from symcv.syntax import to_text


class Sure(NamedTuple):
    """A relation that holds with probability 1. With no random quantity in it, it is plain algebra."""

    relation: Node


class Tail(NamedTuple):
    quantity: Node
    threshold: Node
    bound: Node


class Mean(NamedTuple):
    """Moments and moment-generating functions are means too, of `max(Y, 0)^q` and of `exp(s*Y)`."""

    quantity: Node
    bound: Node


class Area(NamedTuple):
    """The area under the lower tail, between -1 and 0."""

    quantity: Node
    bound: Node


class SubGaussian(NamedTuple):
    """log E exp(s*quantity) <= s*shift + entropy + s^2*spread/8 for every s >= 0."""

    quantity: Node
    shift: Node
    entropy: Node
    spread: Node
    given_training: bool = False


class Independent(NamedTuple):
    quantity: Node
    terms: Node
    given_training: bool = False


class Trained(NamedTuple):
    quantity: Node


class Differences(NamedTuple):
    quantity: Node
    points: Node
    step: Node


class Copies(NamedTuple):
    quantity: Node
    original: Node
    copies: Node


class Supremum(NamedTuple):
    quantity: Node
    points: Node


class Shatter(NamedTuple):
    points: Node
    bound: Node


class Packing(NamedTuple):
    distance: Node
    bound: Node


Bounded: TypeAlias = Tail | Mean | Area | Shatter | Packing
Statement: TypeAlias = Bounded | Sure | SubGaussian | Independent | Trained | Differences | Copies | Supremum
Said = TypeVar("Said", bound=Statement)

_WORDING = {
    Sure: "{relation}",
    Tail: "P({quantity} >= {threshold}) <= {bound}",
    Mean: "E[{quantity}] <= {bound}",
    Area: "the integral of P({quantity} <= -x) for x from 0 to 1 is at most {bound}",
    SubGaussian: "{quantity} is subgaussian with shift {shift}, entropy {entropy} and spread {spread}",
    Independent: "{quantity} is the centred mean of {terms} independent terms in [0, 1]",
    Trained: "{quantity} is a function of the training data",
    Differences: "{quantity} is a function of {points} independent points, each of which moves it by at most {step}",
    Copies: "{quantity} is the average of {copies} independent copies of {original}",
    Supremum: "{quantity} is the largest gap in one direction, over the class, between risk and error on {points} "
    "independent points",
    Shatter: "the shatter coefficient S({points}) <= {bound}",
    Packing: "the log of the number of level sets that differ pairwise on over {distance} of a sample is at most "
    "{bound}",
}


def formulas(statement: Statement) -> list[Node]:
    return [part for part in statement if isinstance(part, Node)]


def rewritten(statement: Said, change: Callable[[Node], Node]) -> Said:
    parts = (change(part) if isinstance(part, Node) else part for part in statement)
    return type(statement)._make(parts)  # type: ignore[return-value]


def wording(statement: Statement, show: Callable[[Node], str] = to_text) -> str:
    texts = {name: show(part) for name, part in statement._asdict().items() if isinstance(part, Node)}
    conditional = ", given the training data" if getattr(statement, "given_training", False) else ""
    return _WORDING[type(statement)].format(**texts) + conditional


class Assumption(NamedTuple):
    """A statement that is supposed for every value of the `quantified` names that meets `over`."""

    statement: Statement
    kind: type  # tuples of different kinds may be equal
    over: frozenset[Node]
    quantified: frozenset[str]

    @staticmethod
    def of(statement: Statement, over: tuple[Node, ...] = ()) -> "Assumption":
        """The quantified names are those of `over` that stand on the left side: a threshold, an order, a size."""
        left = formulas(statement)[: 2 if isinstance(statement, Tail) else 1]
        names = {name for condition in over for name in condition.variables}
        quantified = frozenset(name for node in left for name in node.variables & names)
        return Assumption(statement, type(statement), frozenset(over), quantified)

    def __str__(self) -> str:
        scope = f" whenever {' and '.join(sorted(map(to_text, self.over)))}" if self.over else ""
        return wording(self.statement) + scope
