"""Products taken apart, so that the factors that stay fixed in a search or a grid are multiplied only once."""

from functools import lru_cache

from symcv.core.tree import ONE, Node, multiply


def factors(term: Node) -> list[Node]:
    """A sign counts as a factor, and so does the reciprocal of a denominator."""
    if term.op == "mul":
        return [factor for arg in term.args for factor in factors(arg)]
    if term.op == "neg":
        return [-ONE, *factors(term.args[0])]
    return [*factors(term.args[0]), ONE / term.args[1]] if term.op == "div" else [term]


@lru_cache(maxsize=256)
def with_flat_exponents(term: Node) -> Node:
    """Only under `exp`: elsewhere a reciprocal would blur a quotient that has to be exact, as in floor(n/10)."""
    args = tuple(map(with_flat_exponents, term.args))
    return Node(term.op, (multiply(factors(*args)),) if term.op == "exp" else args, term.value)
