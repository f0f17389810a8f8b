"""A formula as a plain mpmath function, by way of sympy. Only huge constants come from the certified route."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import sympy
from mpmath import mp, mpf

from symcv.core.errors import InputError
from symcv.core.tree import ONE, Node
from symcv.numeric.costs import without_huge_constants
from symcv.numeric.digits import to_mpf
from symcv.numeric.inputs import exact, ratio
from symcv.numeric.quick import compile_point
from symcv.parameters.binding import Binding
from symcv.parameters.checks import exact_values, require
from symcv.syntax.symbolic import to_sympy


def lambdify(bind: Callable[[Iterable[str]], Binding]) -> Callable[..., mpf]:
    @cache
    def prepare(keys: tuple[str, ...]) -> Callable[..., mpf]:
        binding = bind(keys).complete()
        ranges = [hypothesis for hypothesis in binding.hypotheses if hypothesis.op != "integer"]
        return _function(binding.tree, ranges, binding.names)

    return lambda **values: prepare(tuple(values))(*values.values())


def _function(tree: Node, ranges: list[Node], names: tuple[str, ...]) -> Callable[..., mpf]:
    tree, huge = without_huge_constants(tree, names)
    # The symbols are renamed, since a variable may be called lambda, or gamma beside the function.
    symbols = {name: sympy.Symbol(f"x{i}", real=True) for i, name in enumerate([*names, *huge])}
    try:
        plain = sympy.lambdify(list(symbols.values()), to_sympy(tree, symbols), "mpmath")
    except NotImplementedError:
        raise InputError("sympy has no mpmath form for a part of this formula; call the formula itself") from None
    in_range = compile_point(ONE, tuple(ranges), names, 128)

    def function(*values: Any) -> mpf:
        if in_range(*values) is None:
            require(ranges, exact_values(names, values))
        arguments = [*map(_as_mpf, values), *(to_mpf(constant, mp.dps + 5) for constant in huge.values())]
        try:
            result = mp.mpmathify(plain(*arguments))
        except (ZeroDivisionError, ValueError):
            result = mp.nan
        if isinstance(result, mp.mpc) or not mp.isfinite(result):
            raise InputError("the formula has no real value at this point")
        return +result

    return function


def _as_mpf(value: Any) -> mpf:
    """Left as an int or a float, a value would be divided in double precision."""
    pair = ratio(value)
    return mp.fdiv(*pair) if pair else to_mpf(exact(value), mp.dps + 5)
