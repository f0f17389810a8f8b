"""Keep the arithmetic of real numbers away from vectors, matrices and complex numbers."""

from collections.abc import Container

from symcv.checking.manuscripts.facts import stem
from symcv.checking.manuscripts.notation import Notation
from symcv.checking.operators.trees import LINEAR, kind, letter_of
from symcv.checking.operators.words import ARRAYS, KINDS, is_column
from symcv.core.errors import InputError
from symcv.core.tree import Node, subterms


def checked(node: Node, notation: Notation) -> Node:
    """They may be added, scaled and averaged, and a matrix may act on a vector."""
    # Where x is in R^n, the x_i of a sum up to n are its coordinates.
    ends = {term.args[-1].value for term in subterms(node) if term.op.endswith(":run")}
    listed = {f"{name}_" for name, dimension in notation.listed_vectors if dimension in ends}
    declared = {each for name in map(stem, notation.not_numbers) for each in (name, f"{name}_")} - listed
    for term in subterms(node):
        inside = [_vectors_in(arg, declared) for arg in term.args]
        if term.op == "mul":
            is_allowed = all(sum(is_matrix in each for each in inside) <= 1 for is_matrix in (False, True))
        elif term.op == "log":
            is_allowed = True not in inside[0]
        elif term.op == "div":
            is_allowed = not inside[1]
        else:
            is_allowed = term.op in ("add", "neg", "=") or kind(term) in (*LINEAR, *KINDS, "call", "norm", "inner")
        if any(inside) and not is_allowed:
            raise InputError("it is not a real number")
    return node


def _vectors_in(node: Node, declared: Container[str]) -> set[bool]:
    """For each that a term is made of, whether it is a capital, and so may be a matrix."""
    if kind(node) in ARRAYS:
        return {not is_column(node, frozenset())}
    if name := letter_of(node):
        return (
            {name[0].isupper()}
            if (name if name.endswith("_") else stem(name)) in declared or "bold" in name or "∇" in node.op
            else set()
        )
    parts = node.args[:1] if kind(node) in LINEAR else () if kind(node) else node.args
    return set().union(*(_vectors_in(part, declared) for part in parts))
