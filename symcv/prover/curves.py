"""Find exact curves, such as x = 1 or x = y, along which a claim is tight."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from flint import arb

from symcv.algebra.polynomials import expand, monomial_tree
from symcv.core.derivatives import derivative
from symcv.core.functions import exp, log, sqrt
from symcv.core.tree import HALF, ONE, PI, ZERO, E, Node, number, variable
from symcv.kernel.goals import Goal
from symcv.numeric.balls import precision, to_fraction
from symcv.prover.grouping import coefficients
from symcv.prover.regions import evaluator, is_tiny, region_of, sign_of
from symcv.prover.roots import roots
from symcv.prover.shapes import atoms
from symcv.prover.slopes import slopes

# Pairs of a function and its inverse: a tight point is often the image of a simple rational.
_DISGUISES: tuple[tuple[Callable[[arb], arb], Callable[[Node], Node]], ...] = (
    (lambda x: x, lambda q: q),
    (lambda x: x * abs(x), lambda q: sqrt(q) if (q.rational or 0) >= 0 else -sqrt(-q)),
    (lambda x: x.exp(), log),
    (lambda x: x.log(), exp),
    (lambda x: x / arb.pi(), lambda q: q * PI),
    (lambda x: x * arb.pi(), lambda q: q / PI),
    (lambda x: x * x / arb.pi(), lambda q: sqrt(q * PI)),
    (lambda x: x * x * arb.pi(), lambda q: sqrt(q / PI)),
    (lambda x: (1 / x).exp(), lambda q: 1 / log(q)),
    (lambda x: x * arb.const_e(), lambda q: q / E),
    (lambda x: x - arb.const_e(), lambda q: E + q),
)


def landmarks(term: Node, name: str) -> list[Node]:
    """Values of a variable at which something special happens in a term."""
    others = [variable(other) for other in sorted(term.variables - {name})]
    found = [ZERO, ONE, *others, HALF, -ONE, *(x for y in others for x in (-y, 1 - y, 1 / y))]
    for atom in atoms(term, "log", "exp", "sin", "cos", "erfc", "atan"):
        found += roots(atom.args[0] - (ONE if atom.op == "log" else ZERO), name)
    for atom in atoms(term, "log"):
        # The logarithm of a sum of exponentials bends where they balance, and is symmetric about that point.
        parts = [monomial_tree(m) * c.tree for m, c in coefficients(expand(atom.args[0]), name).items()]
        if len(parts) == 2 and atoms(atom, "exp"):
            found += [x for root in roots(expand(parts[0] - parts[1]).tree, name) for x in (root, 2 * root)]
    return list(dict.fromkeys(found))


def recognise(value: arb, tolerance: float = 1e-13) -> Iterator[Node]:
    """Simple closed forms that match a value to a relative tolerance, simplest first."""
    found = []
    for image, inverse in _DISGUISES:
        seen = image(value)
        if 1e-300 < abs(seen) < 10**9:
            q = to_fraction(seen).limit_denominator(10**4)
            if abs(seen - arb(q.numerator) / q.denominator) < 4 * tolerance * (abs(seen) + 1):
                found.append((abs(q.numerator) * q.denominator, inverse(number(q))))
    return (form for _, form in sorted(found, key=lambda item: item[0]))


def _minima(goal: Goal, name: str) -> Iterator[Node]:
    """Exact guesses at the interior zeros of a nonnegative function of one variable."""
    region, term = region_of(goal, relaxed=True), goal.claim.term
    slope = derivative(term, name)
    signed = [(p[name], s) for p, v in zip(region.samples, region.values(slope), strict=True) if (s := sign_of(v))]
    turns = [(a, b) for (a, before), (b, after) in pairwise(signed) if before < after]
    for low, high in turns[:6]:
        for _ in range(60):
            middle = ((low + high) / 2).mid()
            low, high = (middle, high) if evaluator(slope)({name: middle}) < 0 else (low, middle)
        yield from recognise(low)


def crosses(goal: Goal, name: str, curve: Node) -> bool:
    region = region_of(goal)
    return all(v.is_finite() for v in region.values(curve)[::5]) and region.signs(variable(name) - curve) >= {1, -1}


def tight_curves(goal: Goal, name: str) -> list[Node]:
    term, region = goal.claim.term, region_of(goal)
    guesses = landmarks(term, name)
    if any(value < 1e-2 for value in region.values(term)) or len(goal.variables) == 1:
        guesses += [root for slope in slopes(goal, name)[:3] for root in roots(slope.derivative, name)]
    with precision(region.bits):
        if len(goal.variables) == 1 and slopes(goal, name):
            guesses += _minima(goal, name)
            if name in goal.integers:
                zeros = (p[name] for p, v in zip(region.samples, region.values(term), strict=True) if is_tiny(v))
                guesses += [number(to_fraction(x)) for x in zeros if abs(x) < 1000]
        found = []
        for curve in dict.fromkeys(guesses):
            trials = [point | {name: evaluator(curve)(point)} for point in region.samples[:18:3]]
            values = [value for value in map(evaluator(term), trials) if value.is_finite()]
            if len(values) * 2 > len(trials) and all(map(is_tiny, values)):
                found.append(curve)
    return found
