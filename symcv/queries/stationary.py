"""Where a minimum may lie. The candidates come from sympy, and are trusted for nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from symcv.core.derivatives import NotDifferentiable, derivative
from symcv.core.errors import InputError
from symcv.core.tree import INFINITIES, Node
from symcv.parameters.binding import names_in

_MOST_PIECES = 32


class Candidate(NamedTuple):
    point: Node
    value: Node  # sympy's simplest form of the formula there


class End(NamedTuple):
    """`x relation place`, for a variable x."""

    relation: str
    place: Node


def is_smooth(tree: Node, name: str) -> bool:
    try:
        derivative(tree, name)
    except NotDifferentiable:
        return False
    return True


def ends(conditions: Sequence[Node], name: str) -> list[End] | None:
    """The conditions as bounds on the variable, if each has it alone on one side, so that the range is an interval."""
    found = []
    for condition in conditions:
        left, right, relation = condition.args[0], condition.args[-1], condition.op
        if name in right.variables:
            left, right, relation = right, left, relation.translate(str.maketrans("<>", "><"))
        if relation not in ("<", "<=", ">", ">=") or left.op != "variable" or name in right.variables:
            return None
        found.append(End(relation, right))
    return found


def candidates(tree: Node, hypotheses: Sequence[Node], name: str) -> list[Candidate]:
    """The stationary points, the kinks and the closed ends of the range, in closed form."""
    import sympy

    from symcv.calculation import symbol_for
    from symcv.syntax.symbolic import from_sympy, to_sympy

    symbols = {other: symbol_for(other, hypotheses) for other in names_in(tree, *hypotheses)}
    f, x = to_sympy(tree, symbols), symbols[name]
    bounds = [
        end for h in hypotheses if name in h.variables for end in ends([h], name) or () if end.place not in INFINITIES
    ]
    low, high = (next((to_sympy(e.place, symbols) for e in bounds if side in e.relation), None) for side in "><")
    # With the range mapped to u > 0, sympy can take roots apart. Without that, `solve` may never return.
    u = sympy.Dummy("u", **{"real" if low is None and high is None else "positive": True})
    path = (u if high is None else high - u) if low is None else low + (u if high is None else (high - low) / (1 + u))
    along = _factored(f.subs(x, path))
    places = [(path.subs(u, root), along.subs(u, root)) for root in _roots(along, u)]
    closed = (to_sympy(end.place, symbols) for end in bounds if "=" in end.relation)
    places += [(end, f.subs(x, end)) for end in closed]
    found = []
    for point, value in places:
        with suppress(InputError):
            simplest = min(value, sympy.simplify(value), sympy.factor(_factored(value)), key=sympy.count_ops)
            tidy = from_sympy(point.replace(lambda term: term.is_Add, sympy.logcombine))
            found.append(Candidate(_under_the_root(tidy), from_sympy(simplest)))
    return found


def _under_the_root(node: Node) -> Node:
    """With (x/24)^(1/3) in place of (x/3)^(1/3)/2, which has two numbers where one will do."""
    if node.op == "div" and (root := node.args[0]).op == "pow" and (divisor := node.args[1].rational):
        base, exponent = root.args[0], root.args[1].rational
        if exponent and exponent.numerator == 1 and base.op == "div" and (inner := base.args[1].rational):
            return (base.args[0] / (inner * divisor**exponent.denominator)) ** exponent
    return Node(node.op, tuple(map(_under_the_root, node.args)), node.value)


def _factored(expr: Any) -> Any:
    """With each root's operand as a product, so that the root splits over its positive factors."""
    import sympy

    return expr.replace(
        lambda e: e.is_Pow and e.exp.is_Rational and not e.exp.is_Integer, lambda e: sympy.factor(e.base) ** e.exp
    )


def _roots(f: Any, u: Any) -> Iterator[Any]:
    """Where the derivative of a smooth piece vanishes, and where two pieces meet."""
    import sympy

    pieces, joints = [f], []
    for kink in sorted(f.atoms(sympy.Abs, sympy.Min, sympy.Max), key=sympy.count_ops, reverse=True):
        branches = (kink.args[0], -kink.args[0]) if kink.func is sympy.Abs else kink.args
        pieces = [piece.xreplace({kink: branch}) for piece in pieces for branch in branches][:_MOST_PIECES]
        joints += [a - b for a, b in combinations(branches, 2)]
    roots = []
    for expr, order in [*((piece, 1) for piece in pieces), *((joint, 0) for joint in joints)]:
        with suppress(NotImplementedError, ValueError, TypeError, sympy.PolynomialError):
            roots += sympy.solve(sympy.numer(sympy.factor(expr.diff(u, order))), u)
    yield from dict.fromkeys(root for root in roots if not root.has(sympy.I, u, sympy.Derivative))
