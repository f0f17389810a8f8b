"""Look inside an expectation, a probability, a sum or a norm: what is averaged, and over what."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from symcv.checking.manuscripts.chains import (
    COMPARISONS,
    NAME,
    Chain,
    group_end,
    is_name,
    past_scripts,
    split_at_commas,
)
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.terms import (
    EXPECTATION,
    PROBABILITY,
    Notation,
    letters_of,
    name_of,
    read_term,
)
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, variable

_VARIANCE = re.compile(r"\\[a-z]+\*?\s*\{\s*[Vv]ar\s*\}(?=\s*[(\[])")
_NORM = re.compile(
    r"(?:\\lVert|\\Vert|\\\|)(?P<vector>.*)(?:\\rVert|\\Vert|\\\|)\s*(?P<two>_\s*(?:2|\{\s*2\s*\}))?", re.S
)
_INNER_PRODUCT = re.compile(r"\\langle(.*)\\rangle", re.S)
_LIMITS = re.compile(r"\s*_\s*\{([^=]*)=([^=]*)\}\s*\^(.*)", re.S)


@dataclass(frozen=True)
class Over:
    kind: Literal["chance", "terms", "coordinates"]
    scripts: str = ""
    bound: frozenset[str] = frozenset()
    count: Node | None = None  # of the terms
    conditions: tuple[Node, ...] = ()  # on the index


@dataclass(frozen=True)
class Operand:
    over: Over
    body: Node  # for a probability, the event
    symbol: str = ""  # how its E or P is written
    is_norm: bool = False  # then the body adds up to its square
    is_euclidean: bool = False


def operand_of(name: str, notation: Notation) -> Operand | None:
    if name not in notation.unknowns:
        return None
    text, scratch = notation.unknowns[name].source, _scratch(notation)
    try:
        return _of_chance(text, scratch) or _of_sum(text, scratch) or _of_vectors(text, scratch)
    except InputError:
        return None


def read_vector(text: str, notation: Notation) -> Node:
    """One coordinate of it, if it is a linear combination of vectors."""
    return read_term(text, replace(_scratch(notation), not_numbers=frozenset(), reads_vectors=True))


def _scratch(notation: Notation) -> Notation:
    """A look inside must not change how the rest of the manuscript is read."""
    return replace(notation, called=set(notation.called), standing_alone=set(notation.standing_alone))


def _of_chance(text: str, notation: Notation) -> Operand | None:
    probability, variance = PROBABILITY.match(text) or re.match(r"P(?=\()", text), _VARIANCE.match(text)
    if not (head := probability or variance or EXPECTATION.match(text)):
        return None
    start = past_scripts(text, head.end())
    scripts, rest = text[head.end() : start], text[start:].strip()
    if rest.startswith(("(", "[", r"\{")) and group_end(rest, 0) == len(rest):
        rest = rest.removeprefix("\\")[1:-1].removesuffix("\\")
    elif not is_name(rest):
        return None  # E[X]^2 is the square of either
    chain = Chain(rest, Place("", 0))
    if "^" in scripts or len(chain.signs) != bool(probability) or not set(chain.signs) <= set(COMPARISONS):
        return None
    if any(side.count("|") % 2 for side in chain.sides):
        return None  # conditional
    sides = [read_term(side, notation, chain.sides) for side in chain.sides]
    body = apply(chain.signs[0], *sides) if probability else sides[0]
    if variance:
        usual = next(filter(None, (EXPECTATION.match(each.source) for each in notation.unknowns.values())), None)
        body = (body - read_term(f"{usual[0] if usual else 'E'}[{rest}]", notation)) ** 2
    return Operand(Over("chance", scripts, letters_of(scripts)), body, "" if variance else head[0])


def _of_sum(text: str, notation: Notation) -> Operand | None:
    if not text.startswith(r"\sum"):
        return None
    start = past_scripts(text, len(r"\sum"))
    scripts = text[len(r"\sum") : start]
    lower = re.match(
        rf"\s*_\s*\{{?\s*(?P<index>{NAME.pattern})\s*(?:[=<>,}}^]|\\(?:in|[lg]eq?|neq?)\b|$)", scripts, re.X
    )
    if not lower or re.search(r"\\(?:sum|prod)", text[start:]) and re.search("[-+]", text[start:]):
        return None
    index, limits = name_of(lower["index"]), _LIMITS.fullmatch(scripts)
    over = Over("terms", re.sub(r"\{(\\?\w+)\}", r"\1", scripts), letters_of(scripts))
    if limits and is_name(limits[1]) and "," not in scripts:
        over = replace(over, bound=frozenset({index}))
        if r"\infty" not in scripts:
            low, high, i = read_term(limits[2], notation), read_term(limits[3], notation), variable(index)
            if index not in notation.letters(low) | notation.letters(high) and low.rational in (0, 1):
                over = replace(over, count=high - low + 1, conditions=(apply(">=", i, low), apply("<=", i, high)))
    return Operand(over, read_term(text[start:], notation))


def _of_vectors(text: str, notation: Notation) -> Operand | None:
    norm, inner = _NORM.fullmatch(text), _INNER_PRODUCT.fullmatch(text)
    parts = [norm["vector"]] * 2 if norm else split_at_commas(inner[1]) if inner else []
    if len(parts) != 2:
        return None
    factors = tuple(read_vector(part, notation) for part in parts)
    return Operand(Over("coordinates"), Node("mul", factors), "", bool(norm), bool(norm and norm["two"]))
