"""What a property in words means, as relations that hold at all points."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symcv.checking.manuscripts.chains import is_name, split_at_commas
from symcv.checking.manuscripts.facts import stem
from symcv.checking.manuscripts.inside.opener import Opener
from symcv.checking.manuscripts.notation import OF_RANDOM_VARIABLES, Property, name_of
from symcv.checking.manuscripts.sets import within
from symcv.checking.operators.distributions import has_law
from symcv.checking.operators.normal import Space
from symcv.checking.operators.trees import OUTCOME, bind, body_at, fresh, is_unconfined, kind, letter_of, range_of
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, number, subterms, variable

_LAW = re.compile(
    r"(?:\\(?:math[a-z]+|text[a-z]*|operatorname)\s*)?\{?\s*(?P<name>[A-Za-z]+)\s*\}?\s*\(?[(\[](?P<parameters>[^][]*?)[)\]]\)?"
)
# With the number of parameters, and the ends of the values that are taken.
_LAWS: dict[str, tuple[str, int, tuple[int, ...]]] = {
    spelling: law
    for spellings, law in {
        "n normal": ("normal", 2, ()),
        "poisson poi": ("Poisson", 1, (0,)),
        "bernoulli bern ber": ("Bernoulli", 1, (0, 1)),
        "binomial binom bin": ("binomial", 2, (0,)),
        "laplace lap": ("Laplace", 1, ()),
        "uniform unif": ("uniform", 2, ()),
    }.items()
    for spelling in spellings.split()
}
# A covariance matrix or a standard deviation, and ends that whole numbers may run between.
_UNCLEAR_PARAMETERS = {
    "normal": r",.*(?:I|Sigma|\\b[mo]|\\math|sqrt|sigma(?!\s*(?:_\s*\S+\s*)?\^\s*\{?2))",
    "uniform": r"^\s*1\s*,|,\s*[k-nKN]\b",
}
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
    elif said.name == "symmetric":
        yield Meaning(apply("=", *[opener.name(name, {})] * 2))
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

    is_real = "other algebra" not in opener.notation.marks
    pairs = (frozenset(map(name_of, said[1:])) for said in properties if said.name == "independent of")
    return replace(
        space,
        pairs=frozenset(pair for pair in pairs if len(pair) == 2),
        metrics=ops("(,", "a metric"),
        symmetric=space.symmetric
        | {
            opener.name(name_of(said.subject), {})
            for said in properties
            if said.name == "symmetric" and is_real and is_name(said.subject)
        },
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
    if outcome.value not in value.variables or ("_" in said.value and "," in said.subject):
        raise InputError("it is not read as random, or the value may vary with the index")
    anywhere = opener.name(name, {})
    if said.name == "Rademacher":
        yield from (apply("=", mean, 0), apply("=", anywhere**2, 1), has_law("Rademacher", mean))
    elif said.name == "with values in":
        for condition in within("Value", said.value, opener.notation):
            yield opener.tree(condition, {"Value": anywhere})
    elif said.name in ("standard normal", "distributed as"):
        yield from _of_law(said.value or "N(0, 1)", anywhere, mean, opener)
    else:
        moment = mean if said.name == "of mean" else bind("mean:plain", outcome, (value - mean) ** 2)
        yield apply("=", moment, opener.read(said.value, {}))


def _of_law(text: str, value: Node, mean: Node, opener: Opener) -> Iterator[Node]:
    """Laws whose parameters authors give in more than one way, such as the exponential, are left out."""
    found = _LAW.fullmatch(text)
    law, count, support = _LAWS.get(found["name"].lower(), ("", 0, ())) if found else ("", 0, ())
    written = split_at_commas(found["parameters"]) if found else []
    is_vector = stem(letter_of(value)) in opener.declared.not_numbers or "bold" in value.op
    is_unclear = _UNCLEAR_PARAMETERS.get(law, "$^")
    if not law or len(written) != count or is_vector or re.search(is_unclear, ",".join(written)):
        return
    parameters = [opener.read(each, {}) for each in written]
    if all(OUTCOME.value not in each.variables for each in parameters):
        yield has_law(law, mean, *parameters)
        ends = parameters if law == "uniform" else list(map(number, support))
        yield from (apply(sign, value, end) for sign, end in zip((">=", "<="), ends, strict=False))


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
    elif said.name == "bounded below by":
        yield apply(">=", at_u, opener.read(said.value, {}))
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
