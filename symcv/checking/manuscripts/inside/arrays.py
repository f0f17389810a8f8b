"""Open what is made of vectors and matrices: norms, inner products, traces and products in order."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from symcv.checking.manuscripts.chains import group_end, inside_of, split_at_commas
from symcv.checking.manuscripts.facts import stem
from symcv.checking.manuscripts.notation import letters_of, spelling_of
from symcv.checking.manuscripts.transposes import TRANSPOSED, USUAL_MATRICES
from symcv.checking.operators import words
from symcv.checking.operators.trees import LINEAR, Bound, kind, letter_of
from symcv.core.errors import InputError
from symcv.core.tree import PI, Node, apply, multiply, number, subterms

if TYPE_CHECKING:
    from symcv.checking.manuscripts.inside.opener import Opener

_NORM = re.compile(r"(?:\\lVert|\\Vert|\\\|)(?P<vector>.*)(?:\\rVert|\\Vert|\\\|)\s*(?:_(?P<kind>.*))?", re.DOTALL)
_NORM_NAMES = {r"\infty": "oo", r"\ast": "*", r"\star": "*", r"\mathrm F": "F"}
_OPERATOR_NORM = re.compile(r"(?:\\[a-z]+ \{ )?o p")
_SURELY_A_NORM = re.compile(r"[12*]?|oo|op|(?:\\mathcal )?[A-Z]|L \^ [12](?: \( \\Omega \))?")
# Any other is one too, unless it may be an exponent below 1 or vary with an index.
_MAY_BE_NO_NORM = re.compile(r"(?<![A-Za-z\\])[0ijkmpqrst](?![A-Za-z])|alpha|beta|gamma|frac|[/.\-]|infty|weak")
_TRACE = re.compile(r"\\[a-z]+\*?\s*\{\s*[tT]r(?:ace)?\s*\}\s*([(\[].*)", re.DOTALL)


def of_vectors(opener: Opener, text: str, bound: Bound) -> Node | None:
    if norm := _NORM.fullmatch(text):
        return _norm(opener, norm["vector"], norm["kind"] or "", bound)
    if (trace := _TRACE.fullmatch(text)) and group_end(trace[1], 0) == len(trace[1]):
        opener.know_matrices(name for name in letters_of(trace[1]) if name[0] in USUAL_MATRICES)
        return apply("trace:", opener.argument(inside_of(trace[1]), bound))
    inner = re.fullmatch(r"\\langle(.*)\\rangle", text, re.DOTALL)
    vectors = split_at_commas(inner[1]) if inner else []
    return apply("inner:", *(opener.argument(vector, bound) for vector in vectors)) if len(vectors) == 2 else None


def _norm(opener: Opener, vector: str, subscript: str, bound: Bound) -> Node:
    """With a matrix V as its subscript, it is the Euclidean norm of V^(1/2) x."""
    name = spelling_of(subscript).strip("{} ")
    name = "op" if _OPERATOR_NORM.fullmatch(name) else _NORM_NAMES.get(name, name)
    capitals = [letter for letter in letters_of(subscript) if letter[0].isupper()]
    if r"\|" in vector:
        raise InputError("it is unclear where the norm ends")
    if name.endswith("^ { - 1") and len(capitals) == 1:
        opener.know_matrices(capitals)
    if name not in ("F", "op") and capitals and opener.notation.matrices >= set(map(stem, capitals)):
        weight = opener.argument(
            subscript.strip().removeprefix("{").removesuffix("}" * subscript.strip().startswith("{")), bound
        )
        opener.weights.add(weight.args[0] if kind(weight) == "power" else weight)
        if words.is_column(column := opener.argument(vector, bound), opener.notation.matrices):
            return apply("norm:2", words.word([apply(words.ROOT, weight, number(1) / 2), column]))
    is_norm = _SURELY_A_NORM.fullmatch(name) or not _MAY_BE_NO_NORM.search(subscript)
    if not is_norm or not letters_of(subscript * (name != "op")).isdisjoint(bound):
        raise InputError("it may be no norm, or one that varies")
    return apply(f"norm:{name}", opener.argument(vector, bound))


def in_order(opener: Opener, node: Node) -> Node:
    """A product or a power whose operands have been opened. With a matrix among them, their order counts."""
    matrices = opener.notation.matrices
    if node.op == "pow" and (node.args[1].value == TRANSPOSED or _has_matrix(node.args[0], matrices)):
        return _raised(opener, *node.args)
    if node.op != "mul" or not _has_matrix(node, matrices):
        return node
    if PI in (factors := _flat(node)):
        raise InputError("pi may be a distribution")
    _note_matrices(opener, (each.args[0] for each in factors if each.op == "pow" and each.args[1].rational == -1))
    numbers, rest = words.with_inner_products(factors, matrices)
    return multiply([*numbers, *([words.word(rest)] if any(_has_matrix(each, matrices) for each in rest) else rest)])


def _raised(opener: Opener, base: Node, exponent: Node) -> Node:
    if "other algebra" in opener.notation.marks:
        raise InputError("it may not be the usual transpose or power")
    if exponent.value == TRANSPOSED:
        _note_matrices(opener, subterms(base))
        return words.transposed(base)
    return apply(words.LABELLED if exponent.rational is None else "power:", base, exponent)


def _note_matrices(opener: Opener, terms: Iterable[Node]) -> None:
    """The capitals among them, but for those that are usually numbers."""
    opener.know_matrices(name for name in map(letter_of, terms) if name[:1].isupper() and name[0] not in "LNT")


def _flat(node: Node) -> list[Node]:
    return [each for arg in node.args for each in _flat(arg)] if node.op in ("mul", "word:") and node.args else [node]


def _has_matrix(node: Node, matrices: frozenset[str]) -> bool:
    if kind(node) in words.ARRAYS or letter_of(node).rstrip("_") in matrices:
        return "∇" not in node.op
    if kind(node) in LINEAR or node.op == "div":
        return _has_matrix(node.args[0], matrices)
    return node.op in ("add", "neg", "mul") and any(_has_matrix(arg, matrices) for arg in node.args)
