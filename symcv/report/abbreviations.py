"""Name some parts of a long formula, so that it fits a page."""

from collections import Counter
from collections.abc import Iterator, Sequence

from symcv.core.tree import BINDERS, Node, fresh_variable, replace, subterms

_SHORTEST_PART = 12
_MOST_STOREYS = 3  # fractions within fractions, past which the type is too small to read


def _occurrences(node: Node) -> Iterator[Node]:
    yield node
    for arg in () if node.op in BINDERS else node.args:
        yield from _occurrences(arg)


def abbreviate(trees: Sequence[Node], taken: frozenset[str] = frozenset()) -> tuple[list[Node], dict[Node, Node]]:
    """The trees with new variables for their long repeated parts, and what each of those stands for.

    >>> from symcv.syntax import read, to_text
    >>> (short,), parts = abbreviate([read("sqrt(V*log(2*n + 1)/(2*n))/(1 + sqrt(V*log(2*n + 1)/(2*n)))")])
    >>> to_text(short), [to_text(part) for part in parts.values()]
    ('G/(1 + G)', ['sqrt(V*ln(2*n + 1)/(2*n))'])
    """
    short, parts = list(trees), {}
    for stem in "GHK":
        counts = Counter(part for tree in short for part in _occurrences(tree) if part.size >= _SHORTEST_PART)
        repeated = [part for part, count in counts.items() if count > 1]
        if part := max(repeated, key=lambda part: part.size * (counts[part] - 1), default=None):
            name = fresh_variable(stem, taken.union(*(tree.variables for tree in trees)))
            short, parts[name] = [replace(tree, part, name) for tree in short], part
    return short, parts


def _storeys(node: Node) -> int:
    return max(map(_storeys, node.args), default=0) + (node.op == "div" and node.rational is None)


def lowered(tree: Node, beside: Sequence[Node] = ()) -> tuple[Node, dict[Node, Node]]:
    """The same for a tower of fractions, whose storeys get names too. No new name stands in the trees `beside`.

    >>> from symcv.syntax import read, to_text
    >>> low, parts = lowered(read("1/(1 + x/(2 + x/(3 + x/(4 + x))))"))
    >>> to_text(low), [to_text(part) for part in parts.values()]
    ('1/(1 + x/D)', ['2 + x/(3 + x/(4 + x))'])
    """
    if _storeys(tree) <= _MOST_STOREYS or any(term.op in (*BINDERS, "derivative") for term in subterms(tree)):
        return tree, {}
    taken = tree.variables.union(*(each.variables for each in beside))
    (low,), parts = abbreviate([tree], taken)
    while _storeys(low) > _MOST_STOREYS:
        sides = (side for term in subterms(low) if term.op == "div" for side in term.args)
        part = next(side for side in sides if _storeys(side) == _MOST_STOREYS - 1)
        name = fresh_variable("D", taken.union(each.value for each in parts))
        low, parts[name] = replace(low, part, name), part
    return low, parts
