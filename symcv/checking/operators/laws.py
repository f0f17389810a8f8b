"""What holds of operators whatever stands inside them."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, permutations, product

from symcv.algebra.polynomials import Poly, constant
from symcv.checking.operators import distributions, independence, matrices, series, words
from symcv.checking.operators.normal import Normal
from symcv.checking.operators.trees import (
    KNOWING,
    LINEAR,
    Range,
    body_at,
    fresh,
    kind,
    letter_of,
    operators,
    put,
    range_of,
)
from symcv.core.tree import ONE, ZERO, Node, add, apply, subterms, variable

_DUALS = [("norm:", "norm:*"), ("norm:1", "norm:oo")]
_COORDINATES: dict[str, Callable[..., tuple[str, Node]]] = {
    "norm:1": lambda x: ("total", apply("abs", x)),
    "norm:2": lambda x: ("total", x**2),
    "norm:oo": lambda x: ("sup", apply("abs", x)),
    "inner:": lambda x, y: ("total", x * y),
}
_MOST_NORMS, _MOST_MOMENTS = 7, 6


def laws(roots: list[Node], normal: Normal) -> Iterator[Node]:
    """On the operators of some relations, both as they are written and as they are in normal form."""
    written = operators(*roots)
    atoms = operators(*map(normal.shallow, roots))
    terms = list(dict.fromkeys(written + atoms))
    shifted = list(series.shifts(atoms, normal))
    atoms = operators(*atoms, *map(normal.shallow, shifted))
    yield from shifted
    yield from series.ends(atoms, normal)
    yield from series.splits(written, normal)
    yield from series.geometric(written, normal)
    yield from series.classical(written, normal)
    yield from (sized := list(_of_sized_terms(written)))
    atoms = operators(*atoms, *map(normal.shallow, sized))
    yield from _norms(terms, [atom for atom in atoms if kind(atom) == "norm"][:_MOST_NORMS], normal)
    yield from _squares_at_ends(written, normal)
    yield from _of_two_averages(atoms)
    yield from _triangles([atom for atom in atoms if atom.op in normal.space.metrics][:_MOST_NORMS])
    yield from (of_sizes := list(_of_sizes(roots)))
    averaged = operators(*roots, *map(normal.shallow, of_sizes))
    yield from _moments([each for each in averaged if kind(each) in LINEAR][:_MOST_MOMENTS], atoms, normal)
    yield from _in_coordinates(written, normal)
    yield from _unions(terms, normal)
    yield from _conditioned(written)
    yield from _of_two_events(written)
    yield from independence.of_sequences(terms, normal)
    yield from (paired := list(independence.of_pairs(terms, normal)))
    yield from distributions.of_known_laws(roots, operators(*terms, *map(normal.shallow, paired)), normal)


def bounds(terms: list[Node], normal: Normal) -> Iterator[Node]:
    for each in terms:
        if each.op in normal.space.euclidean:
            yield apply(">=", each**2, 0)
        if normal.is_nonnegative(each):
            yield apply(">" if normal.is_positive(each) else ">=", each, 0)
        if _is_chance(each):
            yield from (apply(">=", each, 0), apply("<=", each, 1))


def _is_chance(node: Node) -> bool:
    """Whether it is an indicator, or a mean of one."""
    if node.op == "add" and len(node.args) == 2 and node.args[0] is ONE and node.args[1].op == "neg":
        return _is_chance(node.args[1].args[0])
    if kind(node) in ("mean", "sup"):
        return _is_chance(node.args[0])
    return kind(node) == "holds" or (node.op in ("mul", "max") and all(map(_is_chance, node.args)))


def _norms(terms: list[Node], norms: list[Node], normal: Normal) -> Iterator[Node]:
    """The triangle inequality, and those of Cauchy, Schwarz and Hölder."""
    for whole in norms:
        if whole.op in normal.space.euclidean:
            yield apply("=", whole * whole, whole**2)
        others = [norm for norm in norms if norm.op == whole.op and norm is not whole]
        for parts in (*combinations(others, 2), *combinations(others, 3)):
            weights = weights_of(*(normal.coordinates(norm.args[0]) for norm in (whole, *parts)))
            if weights and all(weights):
                yield apply("<=", whole, add(apply("abs", w.tree) * p for w, p in zip(weights, parts, strict=True)))
    yield from matrices.of_norms(norms, normal)
    used = {norm.op for norm in norms}
    has_matrix = any(
        letter_of(each)[:1].isupper()
        or (kind(each) in words.KINDS and not words.is_column(each, normal.space.capitals))
        for norm in norms
        for each in normal.coordinates(norm.args[0])
    )
    duals = {
        pair for pair in (*_DUALS * (not has_matrix), *((op, op) for op in normal.space.euclidean)) if used >= set(pair)
    }
    for inner in (each for each in terms if kind(each) == "inner" and each.args[0] is not each.args[1]):
        for first, second in sorted({order for pair in duals for order in permutations(pair)}):
            size = apply(first, inner.args[0]) * apply(second, inner.args[1])
            yield from (apply("<=", inner, size), apply(">=", inner, -size))


def _squares_at_ends(written: list[Node], normal: Normal) -> Iterator[Node]:
    """What is left of a telescoping sum of squared norms, whose signs are lost once they are expanded."""
    point = fresh()
    for each in (each for each in written if each.op == "total:run" and range_of(each).is_finite):
        norms = [norm for norm in operators(body_at(each, point)) if norm.op in normal.space.euclidean]
        for norm, end in product(norms, range_of(each).parts) if len(norms) > 1 else ():
            yield apply(">=", put(norm, {point: end}) ** 2, 0)


def _of_two_averages(atoms: list[Node]) -> Iterator[Node]:
    """An inner product of two sums or means is a double one."""
    point = fresh()
    for inner in (each for each in atoms if each.op == "inner:" and all(kind(arg) in LINEAR for arg in each.args)):
        left, right = inner.args
        yield apply("=", inner, range_of(left).over(point, apply("inner:", body_at(left, point), right)))


def _in_coordinates(written: list[Node], normal: Normal) -> Iterator[Node]:
    """A norm or an inner product of vectors whose dimension is known, as a sum or a maximum."""
    point, known = fresh(), {variable(name): (op, variable(n)) for name, op, n in normal.space.dimensions}
    values = {vector: apply(op, point) for vector, (op, _) in known.items()}
    for each in (each for each in written if each.op in _COORDINATES and known):
        units = {unit for vector in each.args for unit in normal.coordinates(vector)}
        if units <= known.keys() and len(ends := {known[unit][1] for unit in units}) == 1:
            over, body = _COORDINATES[each.op](*(put(vector, values) for vector in each.args))
            whole = Range(f"{over}:run", (ONE, *ends)).over(point, body)
            yield apply("=", each**2 if each.op == "norm:2" else each, whole)


def _triangles(distances: list[Node]) -> Iterator[Node]:
    """A distance is at most the length of any path between its points. A capital may be a set."""
    distances = [each for each in distances if not any(letter_of(t)[:1].isupper() for t in subterms(*each.args))]
    for whole in distances:
        yield apply("=" if whole.args[0] is whole.args[1] else ">=", whole, 0)
        others = [each for each in distances if each.op == whole.op and each is not whole]
        for path in (path for length in (1, 2, 3) for path in combinations(others, length)):
            if set(Counter(point for each in (whole, *path) for point in each.args).values()) == {2}:
                yield apply("<=", whole, add(path))


def weights_of(whole: dict[Node, Poly], *parts: dict[Node, Poly]) -> list[Poly] | None:
    """Those with which some vectors add up to another, by elimination with rational pivots."""
    zero = constant(0)
    units = sorted({unit for vector in (whole, *parts) for unit in vector}, key=lambda unit: unit.key)
    rows = [[vector.get(unit, zero) for vector in (*parts, whole)] for unit in units]
    for column in range(len(parts)):
        found = next((i for i in range(column, len(rows)) if rows[i][column].rational), None)
        if found is None:
            return None
        rows[column], rows[found] = rows[found], rows[column]
        pivot = [entry * (1 / Fraction(rows[column][column].rational or 1)) for entry in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[column] = pivot
    return None if any(row[-1] for row in rows[len(parts) :]) else [row[-1] for row in rows[: len(parts)]]


def _of_sizes(roots: list[Node]) -> Iterator[Node]:
    """The size of a sum or mean is at most the sum or mean of the sizes."""
    for size in dict.fromkeys(found for root in roots for found in sizes(root)):
        inside = [each for each in operators(size.args[0]) if kind(each) in LINEAR and each.op != "total:span"]
        factors = size.args[0].args if size.args[0].op == "mul" else size.args
        if [factor for factor in factors if operators(factor)] == inside[:1] and inside:
            point = fresh()
            yield apply("<=", size, range_of(inside[0]).over(point, put(size, {inside[0]: body_at(inside[0], point)})))


def _of_sized_terms(written: list[Node]) -> Iterator[Node]:
    """The same, where the claim has the sum of the sizes."""
    point = fresh()
    for each in (each for each in written if kind(each) in LINEAR and each.op != "total:span"):
        if (size := body_at(each, point)).op == "abs" or kind(size) == "norm":
            yield apply("<=", apply(size.op, range_of(each).over(point, size.args[0])), each)


def sizes(node: Node) -> Iterator[Node]:
    if node.op == "abs" or kind(node) == "norm":
        yield node
    for arg in node.args if not kind(node) else ():
        yield from sizes(arg)


def _moments(terms: list[Node], atoms: list[Node], normal: Normal) -> Iterator[Node]:
    """The inequality of Cauchy and Schwarz, for sums and means."""
    point = fresh()
    for over in dict.fromkeys(range_of(each) for each in terms if each.op != "total:span"):
        bodies = {each: body_at(each, point) for each in terms if range_of(each) == over}
        squares = {each: body for each, body in bodies.items() if normal.is_nonnegative(body)}
        roots = (body for body in bodies.values() if body.op == "sqrt" or kind(body) == "norm")
        for root in roots:
            if set(operators(normal.shallow(square := over.over(point, root**2)))) <= set(atoms):
                squares[square] = root**2
        squares |= {over.over(point, ONE): ONE} if over.size is not None else {}
        for (mixed, root), (a, b) in product(bodies.items(), combinations(squares, 2)):
            if mixed not in (a, b) and not normal.poly(root**2 - squares[a] * squares[b]):
                yield apply("<=", mixed**2, a * b)


def _conditioned(terms: list[Node]) -> Iterator[Node]:
    """P(A) E[X | A] = E[X 1_A], and given X, that is no longer random."""
    point = fresh()
    for each in terms:
        if each.op == "mean:field" and (known := range_of(each).parts[0]).op == KNOWING:
            outside = {Node(x.op, (*x.args[:-1], point)): x for x in known.args if kind(x) == "call" and x.args}
            yield apply("=", each, range_of(each).over(point, put(body_at(each, point), outside)))
        if each.op == "mean:given":
            [event], plain = range_of(each).at(point), Range("mean:plain", ())
            yield apply("=", plain.over(point, event) * each, plain.over(point, event * body_at(each, point)))


def _of_two_events(terms: list[Node]) -> Iterator[Node]:
    """The four parts into which they cut the outcomes have nonnegative probabilities."""
    point = fresh()
    for each in (each for each in terms if kind(each) == "mean" and _is_chance(each)):
        if (body := body_at(each, point)).op in ("mul", "max") and len(body.args) == 2:
            over, (a, b) = range_of(each), body.args
            yield from (apply(">=", over.over(point, x * y), 0) for x, y in product((a, 1 - a), (b, 1 - b)))
            if (
                body.op == "max"
                and len(operators(a)) == len(operators(b)) == 1
                and all(kind(x) == "holds" for x in operators(a, b))
            ):
                yield apply("=", each, over.over(point, a + b - a * b))


def _unions(terms: list[Node], normal: Normal) -> Iterator[Node]:
    """A supremum of nonnegative terms is at most their sum, and an event on a maximum is one on some term."""
    point = fresh()
    for each in terms:
        body = body_at(each, point) if kind(each) == "sup" else ZERO
        if kind(each) == "sup" and range_of(each).is_discrete and (_is_chance(body) or normal.is_nonnegative(body)):
            yield apply("<=", each, range_of(each).over(point, body, "total"))
        for top in operators(*each.args) if kind(each) == "holds" else ():
            if kind(top) == "sup" and range_of(top).is_finite:
                for event in each, 1 - each:
                    yield apply("<=", event, range_of(top).over(point, put(event, {top: body_at(top, point)}), "total"))
