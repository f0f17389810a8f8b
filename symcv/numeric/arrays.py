"""Balls over a product of axes. Each part of a formula is worked out once for the axes that it depends on."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from flint import arb

from symcv.core.tree import Node, add, multiply, variable
from symcv.numeric.balls import NAN, QUICK_EXPONENTS, compile_ball
from symcv.numeric.savings import fewer_exponentials

Item = TypeVar("Item")


def spread(items: list[Item], over: Sequence[str], sizes: Mapping[str, int]) -> list[Item]:
    """A table over some of the axes as a table over all of them. The last axis varies fastest.

    >>> spread(["a", "b"], ["x"], {"x": 2, "y": 2}), spread(["a", "b"], ["y"], {"x": 2, "y": 2})
    (['a', 'a', 'b', 'b'], ['a', 'b', 'a', 'b'])
    """
    block = 1
    for axis, size in reversed(list(sizes.items())):
        if axis not in over and size > 1:
            blocks, items = [items[i : i + block] for i in range(0, len(items), block)], []
            for each in blocks:
                items += each * size
        block *= size
    return items


def balls_over(tree: Node, axes: Mapping[str, list[arb]]) -> list[arb]:
    """The formula at every point, under `precision`. A ball that is not finite decides nothing."""
    sizes = {name: len(balls) for name, balls in axes.items() if len(balls) > 1}
    varying = tuple(sizes)

    @cache
    def table(term: Node) -> list[arb]:
        if term.op == "variable":
            return axes[term.value]
        function, parts = _stage(term, varying)
        own, tables = {name: sizes[name] for name in _span(term, varying)}, list(map(table, parts))
        columns = [spread(each, _span(part, varying), own) for each, part in zip(tables, parts, strict=True)]
        if all(all(map(arb.is_finite, each)) for each in tables):
            return list(map(function, *columns)) if columns else [function()]
        return [function(*row) if all(map(arb.is_finite, row)) else NAN for row in zip(*columns, strict=True)]

    found = spread(table(fewer_exponentials(tree)), _span(tree, varying), sizes)
    table.cache_clear()
    return found


def _span(term: Node, varying: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in varying if name in term.variables)


@lru_cache(maxsize=1024)
def _stage(term: Node, varying: tuple[str, ...]) -> tuple[Callable[..., arb], list[Node]]:
    """The term as a function of its variables and of its largest parts that depend on fewer axes."""
    own, operands = _span(term, varying), dict[Node, Node]()

    def rest(part: Node) -> Node:
        if not part.variables and (part.rational in QUICK_EXPONENTS or not own):
            return part
        if part.op == "variable" or _span(part, varying) != own:
            return operands.setdefault(part, variable(f"v{len(operands)}"))
        return Node(part.op, tuple(map(rest, _grouped(part, varying))))

    return compile_ball(rest(term), [name.value for name in operands.values()]), list(operands)


def _grouped(term: Node, varying: tuple[str, ...]) -> Sequence[Node]:
    """Its operands, with those of a sum or a product that vary together joined."""
    groups: dict[tuple[str, ...], list[Node]] = {}
    for arg in term.args if term.op in ("add", "mul") else ():
        groups.setdefault(_span(arg, varying), []).append(arg)
    return list(map(add if term.op == "add" else multiply, groups.values())) if len(groups) > 1 else term.args
