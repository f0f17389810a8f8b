"""What the rules that move one variable along a line have in common."""

from symcv.algebra.polynomials import Poly, coefficient, expand
from symcv.core.tree import BINDERS, INFINITIES, INFINITY, Node, substitute, subterms, variable
from symcv.kernel.goals import Fact, Goal
from symcv.kernel.limits import limit
from symcv.kernel.proofs import require


def beyond(name: str, end: Node, side: int, relation: str) -> list[Fact]:
    """That the variable lies above (side 1) or below (side -1) an end."""
    require(side in (1, -1) and name not in end.variables, "the end of a range cannot depend on its variable")
    if end in INFINITIES:
        require((end is INFINITY) == (side < 0), "nothing lies beyond infinity")
        return []
    return [Fact((variable(name) - end) * side, relation)]


def slope_in(term: Node, name: str) -> Poly | None:
    """The coefficient of a variable in a term that is affine in it."""
    poly, x = expand(term), variable(name)
    varying = {(base, q) for monomial in poly.terms for base, q in monomial if name in base.variables}
    return coefficient(poly, x) if varying <= {(x, 1)} else None


def far_bounds(goal: Goal, name: str, side: int) -> list[Fact]:
    """The hypotheses that only gain as the variable moves down (side 1) or up (side -1)."""
    algebra = goal.without(name).context.algebra
    slopes = {fact: slope_in(fact.term, name) for fact in goal.given if fact.relation in (">", ">=")}
    return [fact for fact, slope in slopes.items() if slope and algebra.signs(slope) <= {-side}]


def require_continuous(term: Node, name: str) -> None:
    """Every other operation is continuous on its domain."""
    for part in subterms(term):
        if name in part.variables:
            jumps = part.op in ("floor", "ceiling", "binomial", "root", *BINDERS)
            require(not jumps and not (part.op == "pow" and name in part.args[1].variables), f"{part.op} may jump")


def value_at(goal: Goal, term: Node, name: str, end: Node, side: int, by_limit: bool) -> tuple[Goal, Node]:
    """What a continuous term tends to at an end, and the side condition for that. `goal` is on the other variables."""
    value = limit(term, name, end, side, goal.context) if by_limit else substitute(term, {name: end})
    require(by_limit or end not in INFINITIES, "only a limit reaches infinity")
    return goal.asking(value, "defined"), value
