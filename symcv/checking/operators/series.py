"""What is known of a sum or an integral from its ends and the form of its terms."""

from collections.abc import Iterator
from itertools import combinations, permutations

from symcv.algebra.polynomials import expand
from symcv.checking.operators.normal import Normal
from symcv.checking.operators.trees import Range, body_at, fresh, kind, put, range_of
from symcv.core.functions import exp
from symcv.core.tree import INFINITIES, INFINITY, ONE, ZERO, E, Node, apply, multiply, subterms

_MOST_PEELED, _MOST_PARTS = 3, 6


def shifts(atoms: list[Node], normal: Normal) -> Iterator[Node]:
    """The sum of a(t + 1) is a sum of a(t)."""
    for atom in atoms:
        if atom.op == "total:run" and range_of(atom).is_finite:  # a part of a convergent series may diverge
            body = body_at(atom, point := fresh())
            indices = (arg for call in subterms(body) if kind(call) == "call" for arg in call.args)
            offsets = {offset for index in indices if (offset := (expand(index) - expand(point)).rational) is not None}
            if offsets and (shift := max(offsets)) and shift.denominator == 1:
                ends = tuple(end + shift for end in range_of(atom).parts)
                yield apply("=", atom, Range(atom.op, ends).over(point, put(body, {point: point - shift})))


def ends(atoms: list[Node], normal: Normal) -> Iterator[Node]:
    """Two sums or products of one term, whose ends are a few steps apart, differ by a few terms."""
    point = fresh()
    for first, second in combinations([atom for atom in atoms if atom.op in ("total:run", "times:run")], 2):
        if first.op != second.op or body_at(first, point) is not body_at(second, point):
            continue
        sides = [[first], [second]]
        for edge, (a, b) in enumerate(zip(range_of(first).parts, range_of(second).parts, strict=True)):
            gap = 0 if a is b else None if {a, b} & set(INFINITIES) else normal.poly(a - b).rational
            if gap is None or gap.denominator != 1 or not -_MOST_PEELED <= gap <= _MOST_PEELED:
                break
            start = (b if gap > 0 else a) + edge
            sides[(gap > 0) == bool(edge)] += [body_at(first, start + i) for i in range(abs(int(gap)))]
        else:
            op = "add" if kind(first) == "total" else "mul"
            yield apply("=", *(Node(op, tuple(side)) if len(side) > 1 else side[0] for side in sides))


def splits(written: list[Node], normal: Normal) -> Iterator[Node]:
    """Over two ranges that meet, it adds up to that over both."""

    def are_same(a: Node, b: Node) -> bool:
        return a is b or ({a, b}.isdisjoint(INFINITIES) and not normal.poly(a - b))

    point = fresh()
    terms = [each for each in written if each.op in ("total:run", "total:span")][:_MOST_PARTS]
    for first, second in permutations(terms, 2):
        (low, middle), (start, high) = range_of(first).parts, range_of(second).parts
        body, is_run = body_at(first, point), first.op == "total:run"
        meet = first.op == second.op and middle not in INFINITIES and are_same(middle + 1 if is_run else middle, start)
        if meet and are_same(body, body_at(second, point)):
            yield apply("=", first + second, Range(first.op, (low, high)).over(point, body))


def geometric(written: list[Node], normal: Normal) -> Iterator[Node]:
    k = fresh()
    for each in (each for each in written if each.op == "total:run" and range_of(each).is_finite):
        low, high = range_of(each).parts
        if k.value in (body := body_at(each, k)).variables and (ratio := _ratio(body, k, normal)) is not None:
            yield apply("=", (ratio - 1) * each, body_at(each, high + 1) - body_at(each, low))


def summed(over: Range, k: Node, body: Node, normal: Normal) -> tuple[Node, list[Node]]:
    """A sum, and what it takes for it to converge. Of the endless ones, only the geometric are known to."""
    if over.is_finite:
        return over.over(k, body), []
    ratio = _ratio(body, k, normal) if over.parts[0] not in INFINITIES else None
    if ratio is None:
        return ZERO, [apply("<", 0, 0)]
    return put(body, {k: over.parts[0]}) / (1 - ratio), [apply("<", apply("abs", ratio), 1)]


def classical(written: list[Node], normal: Normal) -> Iterator[Node]:
    """The exponential series and the binomial theorem."""
    k = fresh()
    for each in (each for each in written if each.op == "total:run" and range_of(each).parts[0] is ZERO):
        body, n = body_at(each, k), range_of(each).parts[1]
        factorial, binomial = apply("factorial", k), apply("binomial", n, k)
        if n is INFINITY and (ratio := _ratio(rest := put(body, {factorial: ONE}), k, normal)) is not None:
            if not normal.poly(body * factorial - rest):
                yield apply("=", each, put(rest, {k: ZERO}) * exp(ratio))
        elif n is not INFINITY and (factors := _factors(body)).count(binomial) == 1:
            powers = [factor for factor in factors if factor.op == "pow" and k.value not in factor.args[0].variables]
            rising, falling = ([p for p in powers if not expand(p.args[1] - times)] for times in (k, n - k))
            if len(rising) + len(falling) + 1 == len(factors):
                a, b = (multiply(power.args[0] for power in group) for group in (rising, falling))
                yield apply("=", each, normal.normal((a + b) ** n))


def _factors(node: Node) -> list[Node]:
    return [factor for arg in node.args for factor in _factors(arg)] if node.op == "mul" else [node]


def _ratio(term: Node, k: Node, normal: Normal) -> Node | None:
    """That of each term to the one before, if by their form they grow geometrically."""
    if k.value not in term.variables:
        return ONE
    if term.op in ("mul", "div"):
        ratios = tuple(ratio for arg in term.args if (ratio := _ratio(arg, k, normal)) is not None)
        return Node(term.op, ratios) if len(ratios) == len(term.args) else None
    base = E if term.op == "exp" else term.args[0] if term.op == "pow" else k
    if k.value in base.variables:
        return None
    step = expand(put(term.args[-1], {k: k + 1}) - term.args[-1]).tree
    is_defined = normal.is_positive(base) or (step.rational or -1) > 0  # q^(n - k) is defined at q = 0
    return base**step if is_defined and k.value not in step.variables else None
