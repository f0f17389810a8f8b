"""What holds of products of matrices and vectors."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

from symcv.checking.operators.normal import Normal
from symcv.checking.operators.trees import is_trivial, kind, letter_of, operators
from symcv.checking.operators.words import (
    IDENTITY,
    Factors,
    combination,
    factors_of,
    is_column,
    transposed,
    with_inner_products,
    word,
)
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, subterms

# The norm of a matrix, and one in which it stretches nothing by more than that.
_COMPATIBLE = {("norm:", "norm:"), ("norm:op", "norm:")}
_COMPATIBLE |= set(product(("norm:2", "norm:op", "norm:F"), ("norm:2", "norm:op", "norm:F")))
_ROUNDS, _MOST_EQUATIONS, _MOST_MATRICES = 3, 40, 3


def of_norms(norms: list[Node], normal: Normal) -> Iterator[Node]:
    matrices = [norm for norm in norms if _is_matrix(norm.args[0], normal)][:_MOST_MATRICES]
    bounded = [(norm, norm) for norm in norms]
    for _ in range(min(len(matrices), 2)):
        bounded = [
            (apply(inner.op, Node("word:", (matrix.args[0], inner.args[0]))), matrix * bound)
            for matrix, (inner, bound) in product(matrices, bounded)
            if (matrix.op, inner.op) in _COMPATIBLE
        ]
        yield from (apply("<=", *pair) for pair in bounded)
    weighted = [norm for norm in norms if norm.op in normal.space.euclidean and _powers_in(norm)]
    for first, second in combinations(weighted, 2):
        inner = apply("inner:", *first.args, *second.args)
        yield from (apply("<=", inner, first * second), apply(">=", inner, -first * second))


def of_products(known: list[Node], normal: Normal) -> Iterator[Node]:
    """A matrix may move across an inner product or round a trace, and an equation may be multiplied on both sides."""
    atoms = operators(*map(normal.shallow, known))
    factors = {each for atom in atoms if kind(atom) in ("word", "trace", "inner") for each in subterms(atom)}
    equations = (each for each in known if each.op == "=" and not is_trivial(each) and _may_be_on_arrays(each))
    zeros = [
        each.args[0] - each.args[1] for each in equations if not factors.isdisjoint(subterms(normal.shallow(each)))
    ]
    if not zeros and not any(kind(each) in ("word", "trace") for each in factors):
        return
    for inverse in (each for each in _powers_in(*atoms) if each.args[1].rational == -1 and not letter_of(each.args[0])):
        zeros += [word(pair) - IDENTITY for pair in ((inverse, inverse.args[0]), (inverse.args[0], inverse))]
    zeros += map(transposed, list(zeros))
    patterns = [(part, zero) for zero in zeros for part, _ in combination(zero, normal) if part]
    found: dict[Node, None] = {}
    for _ in range(_ROUNDS):
        new = [
            equation for atom in atoms for equation in _equations_on(atom, patterns, normal) if equation not in found
        ]
        found |= dict.fromkeys(new[: _MOST_EQUATIONS - len(found)])
        atoms = operators(*new)
    yield from found


def _equations_on(atom: Node, patterns: list[tuple[Factors, Node]], normal: Normal) -> Iterator[Node]:
    for zero in _zeros_with(atom, patterns, normal):
        with suppress(InputError):
            if poly := normal.poly(zero):
                yield apply("=", poly.tree, 0)


def _zeros_with(atom: Node, patterns: list[tuple[Factors, Node]], normal: Normal) -> Iterator[Node]:
    capitals = normal.space.capitals
    if kind(atom) == "word":
        yield from _multiples(atom.args, patterns)
    elif kind(atom) == "inner" and all(is_column(vector, capitals) for vector in atom.args):
        yield from (atom - word((transposed(left), right)) for left, right in (atom.args, atom.args[::-1]))
        row = (normal.normal(transposed(factor)) for factor in reversed(factors_of(atom.args[0])))
        yield from _multiples((*row, *factors_of(atom.args[1])), patterns)
    elif kind(atom) == "trace":
        spelt = factors_of(atom.args[0])
        yield atom - apply("trace:", transposed(atom.args[0]))
        yield from (apply("trace:", each) for each in _multiples(spelt, patterns))
        for turned in (word((*spelt[at:], *spelt[:at])) for at in range(1, len(spelt))):
            if not is_column(turned, capitals):
                yield atom - apply("trace:", turned)
            elif not with_inner_products(turned.args, capitals)[1]:
                yield atom - turned


def _multiples(factors: Factors, patterns: list[tuple[Factors, Node]]) -> Iterator[Node]:
    """The product, with what is zero in the place of a part of it that is a term of that."""
    for (part, zero), at in product(patterns, range(len(factors))):
        if factors[at : at + len(part)] == part:
            yield Node("word:", (*factors[:at], zero, *factors[at + len(part) :]))


def _may_be_on_arrays(equation: Node) -> bool:
    kinds = set(map(kind, operators(equation)))
    return "word" in kinds or kinds.isdisjoint({"inner", "norm", "trace", "holds"})


def _is_matrix(array: Node, normal: Normal) -> bool:
    letters = (letter_of(each).rstrip("_") for each in subterms(array))
    is_square = all(not is_column(unit, normal.space.capitals) for unit in normal.coordinates(array))
    return is_square and not normal.space.matrices.isdisjoint(letters)


def _powers_in(*roots: Node) -> list[Node]:
    return [each for each in subterms(*roots) if kind(each) == "power"]
