"""What a property in words means, as relations that hold at all points."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symcv.checking.manuscripts.chains import is_name, split_at_commas
from symcv.checking.manuscripts.inside.opener import Opener
from symcv.checking.manuscripts.notation import OF_RANDOM_VARIABLES, Property, name_of
from symcv.checking.operators.normal import Space
from symcv.checking.operators.trees import OUTCOME, bind, body_at, fresh, is_unconfined, kind, range_of
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, subterms, variable

POINTS = _U, _V = variable("u'"), variable("v'")


class Meaning(NamedTuple):
    relation: Node
    conditions: tuple[Node, ...] = ()


def meanings(said: Property, opener: Opener, goal: Node) -> Iterator[Meaning]:
    """Of a list, only the first member is spoken of."""
    name = name_of(split_at_commas(said.subject)[0].strip())
    if said.name == "the point of":
        yield from _of_optimum(opener.argument(said.subject, {}), opener.unknown(said.value, {}))
    elif said.name in OF_RANDOM_VARIABLES:
        yield from map(Meaning, _of_random_variable(said, name, opener))
    elif said.name in ("increasing", "decreasing") and "_" not in name:  # f_n may increase with n
        low, high = (opener.name(name, {}, "(", point) for point in POINTS)
        yield Meaning(apply("<=" if said.name == "increasing" else ">=", low, high), (apply("<=", _U, _V),))
    elif said.name in ("a metric", "independent of"):  # the laws know what follows, so these only name the terms
        terms = (
            opener.name(name, {}, "(,", _U, _V) if not said.value else opener.read(f"{said.subject} + {said.value}", {})
        )
        yield Meaning(apply("=", terms, terms))
    else:
        yield from map(Meaning, _of_function(said, name, opener, goal))


def with_properties(space: Space, properties: list[Property], opener: Opener) -> Space:
    def ops(mark: str, *names: str) -> frozenset[str]:
        subjects = (name_of(said.subject) for said in properties if said.name in names and is_name(said.subject))
        return frozenset(opener.name(name, {}, mark, _U).op for name in subjects if "_" not in name)

    pairs = (frozenset(map(name_of, said[1:])) for said in properties if said.name == "independent of")
    return replace(
        space,
        pairs=frozenset(pair for pair in pairs if len(pair) == 2),
        metrics=ops("(,", "a metric"),
        convex=ops("(", "convex", "strongly convex"),
        concave=ops("(", "concave"),
    )


def _of_optimum(point: Node, optimum: Node) -> Iterator[Meaning]:
    top = optimum.args[0] if optimum.op == "neg" else optimum
    if kind(top) != "sup":
        raise InputError("it is unclear what is optimised")
    over = range_of(top)
    yield Meaning(
        apply("<=", body_at(top, _U), body_at(top, point)), () if is_unconfined(top) else tuple(over.conditions(_U))
    )
    yield Meaning(apply("=", top, body_at(top, point)))
    yield from map(Meaning, over.conditions(point))


def _of_random_variable(said: Property, name: str, opener: Opener) -> Iterator[Node]:
    outcome = fresh()
    value = opener.name(name, {OUTCOME.value: outcome})
    mean = bind("mean:plain", outcome, value)
    if outcome.value not in value.variables or (
        said.name != "Rademacher" and "_" in said.value and "," in said.subject
    ):
        raise InputError("it is not read as random, or the value may vary with the index")
    if said.name == "Rademacher":
        yield from (apply("=", mean, 0), apply("=", opener.name(name, {}) ** 2, 1))
    else:
        moment = mean if said.name == "of mean" else bind("mean:plain", outcome, (value - mean) ** 2)
        yield apply("=", moment, opener.read(said.value, {}))


def _of_function(said: Property, name: str, opener: Opener, goal: Node) -> Iterator[Node]:
    """In the notation of the goal: that of vectors if it has a norm or an inner product, and of numbers if not."""
    ops = {term.op for term in subterms(goal)}
    is_euclidean = opener.notation.has_usual_norms
    norm = "norm:2" if "norm:2" in ops and is_euclidean else "norm:" if ops & {"norm:", "inner:"} else "abs"
    derived = (name_of(f"{said.subject}'"), "(") if norm == "abs" else (name, "∇(")
    at_u, at_v = (opener.name(name, {}, "(", point) for point in POINTS)
    slope_u, slope_v = (opener.name(derived[0], {}, derived[1], point) for point in POINTS)
    above_tangent = at_v - at_u - (slope_u * (_V - _U) if norm == "abs" else apply("inner:", slope_u, _V - _U))
    distance = apply(norm, _V - _U)
    if said.name == "nonnegative":
        yield apply(">=", at_u, 0)
    elif said.name in ("convex", "concave"):
        yield apply(">=" if said.name == "convex" else "<=", above_tangent, 0)
    elif said.value:
        yield apply(">=", constant := opener.read(said.value, {}), 0)
        if said.name == "strongly convex":
            yield apply(">=", above_tangent, constant / 2 * distance**2)
        if said.name == "smooth":
            yield apply("<=", above_tangent, constant / 2 * distance**2)
            yield apply(">=", above_tangent, -constant / 2 * distance**2)
            yield from [apply("<=", apply(norm, slope_u - slope_v), constant * distance)] * is_euclidean
        if said.name == "Lipschitz":
            yield from (apply("<=", apply(size, at_u - at_v), constant * distance) for size in sorted({"abs", norm}))
            yield from [apply("<=", apply(norm, slope_u), constant)] * is_euclidean
