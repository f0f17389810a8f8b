"""Products of matrices and vectors, whose factors keep their order.

In normal form such a term is a combination of words. A word's factors are letters, transposed letters and powers, and
the empty word is the identity matrix. A capital is a matrix, and any other letter a column.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from symcv.algebra.polynomials import Poly, constant, monomial_tree, term, total
from symcv.algebra.polynomials import product as multiplied
from symcv.checking.operators.trees import LINEAR, body_at, fresh, kind, letter_of, range_of
from symcv.core.errors import InputError
from symcv.core.tree import ONE, Node, apply

if TYPE_CHECKING:
    from symcv.checking.operators.normal import Normal

Factors = tuple[Node, ...]

ARRAYS = ("word", "transposed", "power")
KINDS = (*ARRAYS, "trace")
IDENTITY = Node("word:", ())
ROOT = "power:symmetric"  # the one with which a weighted norm is a Euclidean one
LABELLED = "power:label"  # as W^t is, which may be an iterate
SIZE_UNKNOWN = "the size of an identity matrix is not known"
_MOST_REPEATS, _MOST_WORDS = 4, 100


def word(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("word:", tuple(factors))


def factors_of(unit: Node) -> Factors:
    return unit.args if kind(unit) == "word" else (unit,)


def transposed(node: Node) -> Node:
    return node.args[0] if kind(node) == "transposed" else apply("transposed:", node)


def is_column(node: Node, matrices: frozenset[str]) -> bool:
    if kind(node) == "word" or node.op == "mul":
        return bool(node.args) and is_column(node.args[-1], matrices)
    if node.op in ("add", "neg", "div") or kind(node) in LINEAR:
        return is_column(node.args[0], matrices)
    letter = letter_of(node).rstrip("_")
    if "∇" in node.op and not matrices.isdisjoint(letter_of(arg).rstrip("_") for arg in node.args):
        return False
    return bool(letter) and letter not in matrices and (letter[0].islower() or letter[0] == "~" or "∇" in node.op)


def with_inner_products(factors: Sequence[Node], matrices: frozenset[str]) -> tuple[list[Node], list[Node]]:
    """The stretches from a row to the next column, which are numbers, and the factors that are left."""
    numbers, rest = list[Node](), list[Node]()
    for factor in factors:
        rest.append(factor)
        rows = [i for i, each in enumerate(rest) if kind(each) == "transposed" and is_column(each.args[0], matrices)]
        if rows and is_column(factor, matrices):
            numbers.append(apply("inner:", rest[rows[-1]].args[0], word(rest[rows[-1] + 1 :])))
            del rest[rows[-1] :]
    return numbers, rest


def normal_form(node: Node, normal: Normal) -> Poly:
    if kind(node) == "word":
        choices = list(product(*(list(combination(factor, normal)) for factor in node.args)))
        if len(choices) > _MOST_WORDS:
            raise InputError("a product of matrices has too many terms")
        return total(
            multiplied(c for _, c in choice) * _joined([each for part, _ in choice for each in part], normal)
            for choice in choices
        )
    if node.op == LABELLED:
        return term({Node(LABELLED, tuple(map(normal.normal, node.args))): 1})
    parts = list(combination(node.args[0], normal))
    if kind(node) == "power":
        return _power(node.op, parts, normal.normal(node.args[0]), normal.poly(node.args[1]), normal)
    change = _trace if kind(node) == "trace" else _transposed
    return total(c * (_inside_sum(node.op, factors, normal) or change(factors, normal)) for factors, c in parts)


def combination(array: Node, normal: Normal) -> Iterator[tuple[Factors, Poly]]:
    """Each word with its coefficient."""
    for monomial, c in normal.poly(array).terms.items():
        basic = frozenset(power for power in monomial if not normal.is_scalar(power[0]))
        yield factors_of(ordered(monomial_tree(basic))) if basic else (), Poly([(monomial - basic, c)])


def ordered(unit: Node) -> Node:
    """In a plain product of a capital and a small letter, the capital acts on the other."""
    letters = [letter_of(factor)[:1] for factor in unit.args] if unit.op == "mul" else []
    if len(letters) == 2 and all(letters) and letters[0].isupper() != letters[1].isupper():
        return word(unit.args if letters[0].isupper() else unit.args[::-1])
    return unit


def _inside_sum(op: str, factors: Factors, normal: Normal) -> Poly | None:
    """With a linear operation taken inside the first sum or mean among the factors."""
    for at, factor in enumerate(factors):
        if kind(factor) in LINEAR:
            inner = word((*factors[:at], body_at(factor, point := fresh()), *factors[at + 1 :]))
            return normal.poly(range_of(factor).over(point, inner if op == "word:" else apply(op, inner)))
    return None


def _joined(factors: list[Node], normal: Normal) -> Poly:
    if (summed := _inside_sum("word:", tuple(factors), normal)) is not None:
        return summed
    numbers, rest = with_inner_products(factors, normal.space.capitals)
    if numbers:
        return multiplied(map(normal.poly, numbers)) * (_joined(rest, normal) if rest else constant(1))
    for at in range(len(rest) - 1):
        (base, first), (other, second) = ((x.args if _is_power(x) else (x, ONE)) for x in rest[at : at + 2])
        if base is other and not (first is second and first.rational in (1, -1)):
            return normal.poly(Node("word:", (*rest[:at], apply("power:", base, first + second), *rest[at + 2 :])))
    return term({word(rest): 1})


def _is_power(node: Node) -> bool:
    return kind(node) == "power" and node.op != LABELLED


def _power(op: str, parts: list[tuple[Factors, Poly]], base: Node, exponent: Poly, normal: Normal) -> Poly:
    times = exponent.rational
    if times in range(_MOST_REPEATS + 1):
        return normal.poly(Node("word:", (base,) * int(times or 0)))
    if times in range(-_MOST_REPEATS, -1):
        return normal.poly(word([apply("power:", base, -1)] * -int(times or 0)))
    if len(parts) == 1:
        [(factors, c)] = parts
        if times == -1 and c.rational != 1:
            return normal.poly(apply("power:", word(factors), -1) / c.tree)
        if base is IDENTITY:
            return term({IDENTITY: 1})
        if _is_power(base) and base.args[1].rational == -1:
            return normal.poly(apply(op, base.args[0], (-exponent).tree))
    return term({apply(op, base, exponent.tree): 1})


def _transposed(factors: Factors, normal: Normal) -> Poly:
    def turned(factor: Node) -> Node:
        if factor.op == ROOT or factor in normal.space.symmetric:
            return factor
        if _is_power(factor):
            return normal.normal(apply(factor.op, transposed(factor.args[0]), factor.args[1]))
        return transposed(factor)

    return _joined([turned(factor) for factor in reversed(factors)], normal) if factors else term({IDENTITY: 1})


def _trace(factors: Factors, normal: Normal) -> Poly:
    if not factors:
        raise InputError(SIZE_UNKNOWN)
    return term({apply("trace:", word(factors)): 1})
