"""Tell from the way that letters are used which of them are random, and which are vectors."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from symcv.checking.manuscripts.chains import is_balanced, split_at
from symcv.checking.manuscripts.facts import Fact, Kind, stem
from symcv.checking.manuscripts.inside.opener import Opener
from symcv.checking.manuscripts.notation import OF_FUNCTIONS, Notation, letters_of, name_of
from symcv.checking.operators.normal import Space
from symcv.checking.operators.trees import free_variables, kind, letter_of
from symcv.checking.operators.words import ARRAYS, IDENTITY, KINDS, is_column
from symcv.core.tree import Node, number, subterms, variable

_ESTIMATE = ".*(?:hat|bar|tilde|check).*"
_LOOKS_RANDOM = re.compile(f"(?:[NSUVWXYZguvwxyz]|theta|xi|tau|zeta|omega|phi)(?:prime|bold)*(?:_.*)?|{_ESTIMATE}")
_STEP_SIZES = ("eta", "alpha", "gamma")
_VECTORS = frozenset("fghuvwxyz")
_MATRICES = (*"ABCDHIKMPQW", "Sigma", "Lambda", "Delta")
_WEIGHTS = (*_STEP_SIZES, "beta", "lambda")
_SUM = re.compile(r"(.*?)\\sum\s*_\s*\{\s*([a-z])\s*=\s*[01]\s*\}\s*\^\s*(\w|\{[^{}]*\})(.*)", re.DOTALL)


def free_letters(text: str) -> frozenset[str]:
    """Less the index of a sum that runs to the end of the text, and the terms that have no other."""
    found = _SUM.fullmatch(text)
    if not found or not is_balanced(found[4]) or len(split_at(found[4], "+", "-", r"\pm")) > 1:
        return letters_of(text)
    before, index, end, body = found.groups()
    return letters_of(before, end).union(n for n in letters_of(body) if index not in (n, n.partition("_")[2]))


def free_letters_in(node: Node, notation: Notation) -> frozenset[str]:
    unknowns = (notation.unknowns[name] for name in node.variables if name in notation.unknowns)
    return node.variables.union(*(free_letters(unknown.source) for unknown in unknowns))


def not_random(goal: Node, others: list[Node], opener: Opener, facts: list[Fact]) -> frozenset[str] | None:
    """The letters that are taken as the same for every outcome, or None if nothing is averaged.

    The trees were read with no letter as random. `x_` stands for a whole sequence.
    """
    means, all_means = (_of_kind("mean", roots) for roots in ([goal], [goal, *others]))
    if not all_means:
        return None
    indices = subscript_letters(goal) | range_letters(goal, ":run", ":set", ":endless")
    placed = {name for fact in facts if fact.kind is not Kind.LINE for name in fact.subjects if "_" not in name}
    outside = set(map(letter_of, _outside(goal, "mean"))) if means else set()
    names = outside | placed | indices | opener.indices | {f"{name}_" for name in _STEP_SIZES}
    fixed = {name for name in names if not _LOOKS_RANDOM.fullmatch(name)} | opener.notation.steady
    # An author who writes random variables as capitals shows that the small letters are not random.
    if means and all(any(x[0].isupper() and _LOOKS_RANDOM.fullmatch(x) for x in _letters(mean)) for mean in means):
        variables = goal.variables.union(*(node.variables for node in others))
        fixed |= {name for name in variables if re.fullmatch("[a-z]+", name) and not re.fullmatch(_ESTIMATE, name)}
    described = (said for fact in facts if (said := opener.notation.said_by(fact.node)) and said.name in OF_FUNCTIONS)
    fixed |= {name for said in described if re.fullmatch("[fghuF]|[pP][hs]i", name := name_of(said.subject))}
    random = set(map(stem, opener.notation.random | opener.drawn))
    fixed = {name for name in fixed if name[:1].isalpha() and stem(name) not in random}
    for letters in (_letters(mean.args[0]) for mean in all_means):  # something in each is random
        fixed -= letters - indices if letters <= fixed else set()
    return frozenset(fixed)


def averaged(goal: Node) -> set[str]:
    """The letters under the means."""
    return {name for mean in _of_kind("mean", [goal]) for name in _letters(mean)}


def subscript_letters(node: Node) -> frozenset[str]:
    sequences = (call for call in _of_kind("call", [node]) if letter_of(call).endswith("_"))
    return frozenset().union(*(index.variables for call in sequences for index in call.args[:1]))


def range_letters(node: Node, *ranges: str) -> frozenset[str]:
    parts = (part for term in subterms(node) if term.op.endswith(ranges) for part in term.args[1:])
    return frozenset().union(*map(free_variables, parts))


def space_of(goal: Node, others: list[Node], opener: Opener) -> Space:
    terms, known = list(subterms(goal, *others)), frozenset(map(stem, opener.notation.matrices))
    notation = replace(
        opener.declared, not_numbers=opener.declared.not_numbers | known, matrices=opener.declared.matrices | known
    )
    has_functions = any(term.op.startswith("norm:L") for term in terms)  # then any letter may be one
    scalars = _scalars(goal, [] if has_functions else _likely_scalars(terms, others), terms, notation)
    is_standard = notation.has_usual_norms
    ends = range_letters(goal, ":run") if is_standard else frozenset()
    matrices = {*map(stem, notation.matrices), *(() if has_functions else ("A", "W", "Sigma"))}
    return Space(
        scalars,
        frozenset(map(_sequence, notation.independent)),
        _euclidean(goal, terms, scalars, notation),
        dimensions=frozenset(
            (x, f"call:{x.removesuffix('bold')}_.", n) for x, n in notation.listed_vectors if n in ends
        ),
        matrices=frozenset(matrices if is_standard else ()),
        capitals=known,
        symmetric=frozenset(opener.weights),
    )


def _likely_scalars(terms: list[Node], others: list[Node]) -> list[Node]:
    """Those that are compared, divided by or named as a step size."""
    compared = [term for term in _bare(*(node for node in others if node.op != "=")) if letter_of(term).islower()]
    divisors = _bare(*(term.args[-1] for term in terms if term.op in ("div", "sqrt")))
    guessed = [*compared, *divisors, *(term for term in terms if stem(letter_of(term)) in _WEIGHTS)]
    acted_on = {
        b
        for term in terms
        if term.op in ("mul", "word:")
        for a, b in pairwise(term.args)
        if letter_of(a)[:1].isupper() or kind(a) in KINDS
    }
    return [term for term in guessed if term not in acted_on and stem(letter_of(term)) not in _VECTORS]


def _scalars(goal: Node, likely: list[Node], terms: list[Node], notation: Notation) -> frozenset[str]:
    """None of them stands alone in a norm."""
    declared = set(map(stem, notation.not_numbers))
    vectors = (arg for term in terms if kind(term) in ("norm", "inner") for arg in term.args)
    has_arrays = any(kind(term) in ARRAYS for term in _bare(goal))
    bare = _coefficients(terms) + ([] if has_arrays else _bare(goal))
    names = (term.value or term.op for term in (*bare, *likely) if stem(letter_of(term)) not in declared)
    return frozenset(names).difference(*map(_summands, vectors))


def _coefficients(terms: list[Node]) -> list[Node]:
    """What stands before the identity matrix."""
    return [
        each
        for term in terms
        if term.op == "word:" and term.args[-1:] == (IDENTITY,)
        for each in _bare(*term.args[:-1])
        if letter_of(each).islower()
    ]


def _euclidean(goal: Node, terms: list[Node], scalars: frozenset[str], notation: Notation) -> frozenset[str]:
    """No norm of a matrix is, and the plain norm is only beside an inner product."""
    normed = [_bare(*term.args) for term in terms if term.op in ("norm:2", "norm:")]
    whole = (
        x for term in terms if term.op in ("norm:2", "norm:") for x in _outside(term.args[0], "call", *KINDS, ends=True)
    )
    if any(kind(x) in ARRAYS and not is_column(x, notation.matrices) for x in whole):
        return frozenset()
    numbers = {"", "h", "s", "t", "eps", "tau"} - notation.not_numbers
    letters = [{stem(letter_of(x)) for x in bare if (x.value or x.op) not in scalars} - numbers for bare in normed]
    matrices = {*map(stem, notation.not_numbers), *_MATRICES}
    if "other 2-norm" in notation.marks or any(
        all(x[0].isupper() or x in notation.matrices for x in names) and names & matrices for names in letters
    ):
        return frozenset()
    is_own = "inner product" in notation.marks and notation.marks.isdisjoint({"dual norm", "other norm"})
    return frozenset({"norm:2", "norm:"} if is_own and all(t.op != "norm:2" for t in subterms(goal)) else {"norm:2"})


def _sequence(listed: tuple[str, ...]) -> tuple[str, tuple[Node, ...]]:
    """From its letter and the ends that it was listed with."""
    return f"call:{listed[0]}_.", tuple(number(int(end)) if end.isdigit() else variable(end) for end in listed[1:])


def _bare(*roots: Node) -> list[Node]:
    return [term for root in roots for term in _outside(root, "call", "norm", "inner", "trace", ends=True)]


def _of_kind(wanted: str, roots: Iterable[Node]) -> list[Node]:
    return [term for term in subterms(*roots) if kind(term) == wanted]


def _letters(node: Node) -> set[str]:
    return {name for name in map(letter_of, subterms(node)) if name[:1].isalpha()}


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
