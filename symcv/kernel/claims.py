"""A claim as the user wrote it, and the goals that settle it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from symcv.core.derivatives import derivative, without_derivatives
from symcv.core.errors import InputError
from symcv.core.tree import (
    BINDERS,
    CONDITIONS,
    INFINITIES,
    INFINITY,
    Node,
    add,
    apply,
    links,
    substitute,
    subterms,
    variable,
)
from symcv.kernel.goals import ABSURD, Fact, Goal
from symcv.kernel.rules.domains import with_domains

_NEGATION = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
Point = Mapping[str, Node]


@dataclass(frozen=True)
class Claim:
    """`statement` holds for all real values of the variables, whole ones for `integers`, that meet `given`."""

    statement: Node
    given: tuple[Node, ...] = ()
    integers: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self.statement.op not in CONDITIONS or any(condition.op not in CONDITIONS for condition in self.given):
            raise InputError("a claim and its hypotheses must be relations, such as x >= 0")
        for link in self.links + self.hypotheses:
            for term in subterms(link):
                operands = term.args[:1] if term.op in BINDERS else () if term in INFINITIES else term.args
                if any(operand in INFINITIES or operand.op in CONDITIONS for operand in operands):
                    raise InputError("infinity can only end a range, and a relation cannot stand for a number")

    @cached_property
    def links(self) -> list[Node]:
        return _finite_links([self.statement])

    @cached_property
    def hypotheses(self) -> list[Node]:
        whole = [apply("integer", variable(name)) for name in sorted(self.integers & self.variables)]
        return [*_finite_links(self.given), *whole]

    @cached_property
    def variables(self) -> frozenset[str]:
        return self.statement.variables.union(*(condition.variables for condition in self.given))

    @cached_property
    def contradiction(self) -> Goal:
        """The goal that the hypotheses cannot hold."""
        whole = whole_variables(self.hypotheses)
        narrowed = _finite_links(link for condition in self.given for link in links(condition) if _has_gaps(link))
        facts = [Fact.of(h) for h in self.hypotheses if h not in whole and h not in narrowed]
        return with_domains(Goal.make(facts, frozenset(whole.values()), ABSURD), [fact.term for fact in facts])

    @cached_property
    def definedness(self) -> Goal:
        return self.contradiction.asking(add(side for link in self.links for side in link.args), "defined")

    @cached_property
    def goals(self) -> list[Goal]:
        """Together, these say that the claim is defined and true."""
        facts = [Fact.of(link) for link in self.links]
        within = with_domains(self.contradiction, [fact.term for fact in facts])
        return [self.definedness, *(within.asking(*fact) for fact in facts)]

    def denial(self, link: int, point: Point) -> "Claim":
        """The claim that the hypotheses hold at a point, that the statement is defined there, and that a link fails."""
        failing = self.links[link]
        opposite = Node(_NEGATION[failing.op], failing.args) if failing.op in _NEGATION else apply(">", 0, 0)
        defined = [apply("=", side, side) for each in self.links for side in each.args]
        return Claim(substitute(apply("and", opposite, *self.hypotheses, *defined), point))


def whole_variables(hypotheses: Iterable[Node]) -> dict[Node, str]:
    """The hypotheses that say that a variable is an integer, with its name."""
    return {h: h.args[0].value for h in hypotheses if h.op == "integer" and h.args[0].op == "variable"}


def _has_gaps(condition: Node) -> bool:
    """Whether a derivative may exist where its formula is undefined, as that of x*abs(x) does at 0.

    As a hypothesis, the formula would shut such a point out, so a proof has to do without it.
    """
    for part in subterms(condition):
        if part.op == "derivative":
            body = without_derivatives(part.args[0])
            within = with_domains(Goal.make([Fact(body, "defined")], frozenset(), ABSURD), [body])
            if not within.context.is_evident(Fact(derivative(body, part.args[1].value), "defined")):
                return True
    return False


def _finite_links(conditions: Iterable[Node]) -> list[Node]:
    """The single conditions, without those that only say that a variable is finite."""

    def says_nothing(link: Node) -> bool:
        low, high = link.args[0], link.args[-1]
        low, high = (low, high) if "<" in link.op else (high, low)
        ends = (low.op == "variable" and high is INFINITY) or (high.op == "variable" and low is -INFINITY)
        return ends and link.op in ("<", "<=", ">", ">=")

    return [without_derivatives(link) for whole in conditions for link in links(whole) if not says_nothing(link)]
