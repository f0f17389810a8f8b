"""Which branch of each minimum or maximum is active, and exactly where that changes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from symcv.catalog import notation
from symcv.core.tree import Node, apply, subterms
from symcv.queries.search.crossings import pieces
from symcv.queries.search.lattices import Lattice, Run
from symcv.queries.search.surfaces import Surface, Threshold, Values
from symcv.queries.settings import Setting
from symcv.syntax import read, to_text

_HOEFFDING = {read(notation.HOEFFDING), read(notation.HOEFFDING_IN_K)}
_SHORT = 32  # characters of a branch that can serve as its name

Stretch = tuple[int, int, str]  # its first and last points, and the names of the branches that are active on it


def choices(term: Node, is_summand: bool = True) -> Iterator[Node]:
    """The outermost minima and maxima that depend on the split. One that only clips an inner part is not a phase."""
    if term.variables.isdisjoint("pk"):
        return
    if term.op in ("min", "max") and (is_summand or all(arg.variables for arg in term.args)):
        yield term
    else:
        for arg in term.args:
            yield from choices(arg, is_summand and term.op == "add")


@lru_cache(maxsize=64)
def names(choice: Node) -> list[str]:
    """A name for each branch: how it falls with eps if that tells them apart, or else its text or its number."""

    def kind(branch: Node) -> str:
        if branch in _HOEFFDING:
            return "Hoeffding"
        if "eps" not in branch.variables:
            return ""
        if not any(term.op == "exp" and "eps" in term.variables for term in subterms(branch)):
            return "polynomial"
        return "k-fold" if _HOEFFDING.intersection(choice.args) else "exponential"

    kinds, texts = [kind(arg) for arg in choice.args], [to_text(arg) for arg in choice.args]
    if all(kinds) and len(set(kinds)) == len(kinds):
        return kinds
    return texts if max(map(len, texts)) <= _SHORT else [f"branch {i}" for i in range(1, len(texts) + 1)]


def legend(setting: Setting) -> Iterator[str]:
    """What each numbered branch is."""
    for choice in dict.fromkeys(choices(setting.source.tree)):
        for name, branch in zip(names(choice), choice.args, strict=True):
            if name.startswith("branch "):
                yield f"{name} is {to_text(branch)}"


def _contests(setting: Setting, choice: Node, lattice: Lattice, values: Values) -> Iterator[tuple[str, Threshold]]:
    """Each branch but the last, with the test that it beats all the later ones. So of two that tie, the first wins."""
    for label, gap in _gaps(choice, setting.part(choice)):
        surface = Surface(setting.tree_at(values, gap), {setting.unknowns[0]: lattice}, values)
        yield label, Threshold(surface, Fraction(0))


@lru_cache(maxsize=64)
def _gaps(written: Node, choice: Node) -> list[tuple[str, Node]]:
    found = []
    for place, (label, branch) in enumerate(zip(names(written), choice.args[:-1], strict=False), 1):
        rest = apply(choice.op, *choice.args[place:]) if choice.args[place + 1 :] else choice.args[-1]
        found.append((label, branch - rest if choice.op == "min" else rest - branch))
    return found


def active(setting: Setting, lattice: Lattice, i: int, values: Values) -> str:
    """The names of the branches at one point."""
    return ", ".join(
        next((name for name, wins in _contests(setting, choice, lattice, values) if wins.holds(i)), names(choice)[-1])
        for choice in dict.fromkeys(choices(setting.source.tree))
    )


def stretches(setting: Setting, lattice: Lattice, runs: list[Run], values: Values) -> list[Stretch]:
    """The longest stretches on which the active branches are the same."""
    found = [(i, j, "") for i, j in runs if i is not None and j is not None]
    for choice in dict.fromkeys(choices(setting.source.tree)):
        settled = []
        for label, wins in _contests(setting, choice, lattice, values):
            parts = [(a or 0, b or 0, name, won) for i, j, name in found for a, b, won in pieces(wins, (i, j))]
            settled += [(i, j, f"{name}, {label}") for i, j, name, won in parts if won]
            found = _joined([(i, j, name) for i, j, name, won in parts if not won])
        found = _joined(sorted(settled + [(i, j, f"{name}, {names(choice)[-1]}") for i, j, name in found]))
    return [(i, j, name.removeprefix(", ")) for i, j, name in found if name]


def _joined(parts: list[Stretch]) -> list[Stretch]:
    joined = parts[:1]
    for (_, last, before), (i, j, name) in pairwise(parts):
        joined.append((joined.pop()[0] if name == before and i <= last + 1 else i, j, name))
    return joined
