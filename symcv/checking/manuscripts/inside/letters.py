"""Tell from the way that letters are used which of them are random, and which are vectors."""

import re
from collections.abc import Iterable, Iterator

from symcv.checking.manuscripts.facts import Fact, Kind, stem
from symcv.checking.manuscripts.inside.opener import Opener
from symcv.checking.manuscripts.terms import Notation
from symcv.checking.operators.normal import Space
from symcv.checking.operators.trees import free_variables, kind
from symcv.core.tree import Node, subterms

_ESTIMATE = ".*(?:hat|bar|tilde|check).*"
_LOOKS_RANDOM = re.compile(f"(?:[NSUVWXYZguvwxyz]|theta|xi|tau|zeta|omega|phi)(?:prime|bold)*(?:_.*)?|{_ESTIMATE}")
_STEP_SIZES = ("eta", "alpha", "gamma")
_WEIGHTS = (*_STEP_SIZES, "beta", "lambda")


def not_random(goal: Node, others: list[Node], opener: Opener, facts: list[Fact]) -> frozenset[str] | None:
    """The letters that are taken as the same for every outcome, or None if nothing is averaged.

    The trees were read with no letter as random. `x_` stands for a whole sequence.
    """
    means, all_means = (_of_kind("mean", roots) for roots in ([goal], [goal, *others]))
    if not all_means:
        return None
    indices = {name for call in _of_kind("call", [goal]) if "." in call.op for name in call.args[0].variables}
    indices |= range_letters(goal, ":run", ":set")
    placed = {name for fact in facts if fact.kind is not Kind.LINE for name in fact.subjects if "_" not in name}
    outside = set(map(letter_of, _outside(goal, "mean"))) if means else set()
    names = outside | placed | indices | opener.indices | {f"{name}_" for name in _STEP_SIZES}
    fixed = {name for name in names if not _LOOKS_RANDOM.fullmatch(name)}
    # An author who writes random variables as capitals shows that the small letters are not random.
    if means and all(any(x[0].isupper() and _LOOKS_RANDOM.fullmatch(x) for x in _letters(mean)) for mean in means):
        variables = goal.variables.union(*(node.variables for node in others))
        fixed |= {name for name in variables if re.fullmatch("[a-z]+", name) and not re.fullmatch(_ESTIMATE, name)}
    random = set(map(stem, opener.notation.random | opener.drawn))
    fixed = {name for name in fixed if name and stem(name) not in random}
    for letters in (_letters(mean.args[0]) for mean in all_means):  # something in each is random
        fixed -= letters - indices if letters <= fixed else set()
    return frozenset(fixed)


def averaged(goal: Node) -> set[str]:
    """The letters under the means."""
    return {name for mean in _of_kind("mean", [goal]) for name in _letters(mean)}


def range_letters(node: Node, *ranges: str) -> frozenset[str]:
    parts = (part for term in subterms(node) if term.op.endswith(ranges) for part in term.args[1:])
    return frozenset().union(*map(free_variables, parts))


def letter_of(term: Node) -> str:
    """The name of a variable or a function, or the stem of a sequence with its `_`."""
    if kind(term) != "call":
        return term.value if term.op == "variable" else ""
    name, _, shape = term.op.removeprefix("call:").partition("_")
    return f"{name}_" if shape.startswith(".") else name


def space_of(goal: Node, others: list[Node], notation: Notation) -> Space:
    """A letter is a scalar if it is compared, divided by or named as a step size, and never stands alone in a norm."""
    terms = list(subterms(goal, *others))
    numbers = [goal, *(node for node in others if node.op != "=")]
    numbers += [term.args[-1] for term in terms if term.op in ("div", "sqrt")]
    scalars = {term.value or term.op for node in numbers for term in _outside(node, "call", "norm", "inner", ends=True)}
    scalars |= {term.value or term.op for term in terms if stem(letter_of(term)) in _WEIGHTS}
    scalars -= {
        name for term in terms if kind(term) in ("norm", "inner") for arg in term.args for name in _summands(arg)
    }
    is_own = notation.marks - {"P"} == {"inner product"} and not any(term.op == "norm:2" for term in subterms(goal))
    return Space(
        frozenset(scalars),
        frozenset(f"call:{name}_." for name in notation.independent),
        frozenset({"norm:2", "norm:"} if is_own else {"norm:2"}),
    )


def _of_kind(wanted: str, roots: Iterable[Node]) -> list[Node]:
    return [term for term in subterms(*roots) if kind(term) == wanted]


def _letters(node: Node) -> set[str]:
    return {name for name in map(letter_of, subterms(node)) if name and name[0] not in "#~"}


def _outside(node: Node, *kinds: str, ends: bool = False) -> Iterator[Node]:
    """The terms that no operator of these kinds encloses. With `ends`, the outermost such operators too."""
    if ends or kind(node) not in kinds:
        yield node
    for arg in node.args if kind(node) not in kinds else ():
        yield from _outside(arg, *kinds, ends=ends)


def _summands(vector: Node) -> Iterator[str]:
    if vector.op in ("add", "neg"):
        yield from (name for arg in vector.args for name in _summands(arg))
    else:
        yield vector.value or vector.op
