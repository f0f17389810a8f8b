"""Derivatives and simplification of trees, done by sympy."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import comb, prod
from typing import Any

import sympy

from symcv.core.errors import InputError
from symcv.core.functions import FUNCTIONS
from symcv.core.tree import Node, fresh_variable, substitute, subterms
from symcv.numeric.costs import without_huge_constants
from symcv.parameters.nearest import limits
from symcv.syntax.symbolic import from_sympy, one_at_a_time, to_sympy

_LARGEST_UNFOLDED = 100  # simplifying gamma(x + n) or x^n - 1 takes n steps, and each is slow
_LARGEST_EXPONENT = 10_000  # of a number, as when n*log(2) becomes log(2^n)
_MOST_TERMS = 1000
# sympy unfolds these as many times as a number in their arguments says.
_COUNTING = {"product", *FUNCTIONS} - {"log", "logbase", "sqrt", "abs", "min", "max", "floor", "ceiling"}


def differentiate(tree: Node, name: str, order: int) -> Node:
    """At a kink of abs, min or max the result is undefined, as the derivative is."""
    symbol = sympy.Symbol(name, real=True)

    def derivative(expr: Any) -> Any:
        for _ in range(order):
            expr = expr.diff(symbol)
            expr = expr.replace(sympy.Heaviside, lambda x, *_: (1 + x / sympy.Abs(x)) / 2)
            expr = expr.replace(sympy.sign, lambda x: x / sympy.Abs(x))
        if expr.has(sympy.Derivative):
            raise InputError(f"the formula has no derivative in {name} that can be written down")
        return expr

    return _calculate(derivative, tree, {name: symbol}, expands=False)


def simplify(tree: Node, hypotheses: Sequence[Node]) -> Node:
    symbols = {name: symbol_for(name, hypotheses) for name in tree.variables}
    return _calculate(sympy.simplify, tree, symbols, expands=True)


def symbol_for(name: str, hypotheses: Sequence[Node]) -> sympy.Symbol:
    lower = [(end, relation == ">") for relation, end in limits(name, {}, hypotheses) if relation in (">", ">=")]
    end, strict = max(lower, default=(-1, False))
    sign = "real" if end < 0 else "positive" if end > 0 or strict else "nonnegative"
    return sympy.Symbol(name, **{sign: True})


@one_at_a_time
def _calculate(operation: Callable[[Any], Any], tree: Node, symbols: Mapping[str, sympy.Symbol], expands: bool) -> Node:
    """sympy cannot be interrupted, so it gets a letter for each number that would keep it busy."""

    def evaluated(node: Node) -> Node:
        return from_sympy(to_sympy(node, symbols), merge_roots=False)

    tree, huge = without_huge_constants(tree, symbols)
    general, counts = _without_counts(evaluated(tree), {*symbols, *huge}, expands)
    if not counts:
        return substitute(from_sympy(operation(to_sympy(tree, symbols))), huge)
    letters = {name: sympy.Symbol(name, positive=True, integer=True) for name in counts}
    result = operation(to_sympy(general, {**symbols, **letters}))
    # Left apart, (2*x)^n/x would be undefined at 0.
    result = sympy.powsimp(sympy.expand_power_base(result), combine="exp", deep=True)
    return substitute(evaluated(substitute(from_sympy(result), counts)), huge)


def _without_counts(tree: Node, taken: set[str], expands: bool) -> tuple[Node, dict[str, Node]]:
    """The formula with a new variable for each number that sympy would count up to, and what each stands for."""
    taken, letters = taken | {term.value for term in subterms(tree)}, dict[Node, Node]()
    largest_count = _LARGEST_UNFOLDED if expands else _LARGEST_EXPONENT

    @cache
    def hide(term: Node, largest: float) -> Node:
        if term.op == "number" and term.value > largest:
            return letters.setdefault(term, fresh_variable("count", taken | {x.value for x in letters.values()}))
        if term.op == "pow":
            base = hide(term.args[0], largest)
            is_long = expands and _terms(base ** term.args[1]) > _MOST_TERMS
            return base ** hide(term.args[1], 1 if is_long else largest_count)
        if term.op in _COUNTING:
            largest = largest_count
        elif term.op == "mul" and any(part.op == "log" for part in subterms(term)):
            largest = min(largest, _LARGEST_EXPONENT)
        return Node(term.op, tuple(hide(arg, largest) for arg in term.args), term.value)

    return hide(tree, float("inf")), {letter.value: count for count, letter in letters.items()}


def _terms(node: Node) -> int:
    """At most how many terms a formula has once it is multiplied out."""
    if node.op == "pow" and (q := node.args[1].rational) is not None:
        times = min(int(abs(q)), _MOST_TERMS)
        return comb(_terms(node.args[0]) + times - 1, times)
    if node.op in ("add", "neg", "mul", "div"):
        return sum(map(_terms, node.args)) if node.op == "add" else prod(map(_terms, node.args))
    return 1
