"""What a sentence says of the norm in use. A plain one is Euclidean only where nothing speaks against that."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symcv.checking.manuscripts.chains import TOKEN
from symcv.checking.manuscripts.sentences import Sentence
from symcv.checking.manuscripts.wording import Role

_EUCLIDEAN = re.compile(r"euclid|hilbert|inner product|(?:ell|[lL])\s*[_^]\s*\{?2")
_NORM = re.compile(r"(?:\\?\||\\lVert)\s*(?:\\cdot|\w)\s*(?:\\?\||\\rVert)(?:\s*_.*)?|\\langle.*\\rangle")
_OWN_NORM = re.compile(
    r"(?:⋄|sup|\bmax\w*|any|arbitrary|general|normali[sz]ed|infinity|supremum"
    r"|manhattan|weighted|uniform)[ -]+(?:semi)?norms?\b"
)
_WELL_KNOWN = re.compile(r"(?:\||Vert)\s*_\s*(?:F|\{\s*(?:\\[a-z]+\s*)?\{?\s*(?:F|op)\s*\}?\s*\})\s*$")
_SUBSCRIPTED = re.compile(r"(?:\||Vert)\s*_")


def marks_of(sentence: Sentence, words: str, sources: str) -> Iterator[str]:
    """`sources` is the sentence with its formulas as they are written."""
    unnamed = (phrase.chain.text for phrase in sentence.phrases if not _WELL_KNOWN.search(phrase.chain.text))
    names_the_norm = any(map(_has_empty_norm, unnamed))
    if names_the_norm and "euclidean norm" in words and not re.search("matri|operator|spectral|other|_", sources):
        yield "inner product"
    if names_the_norm and not _EUCLIDEAN.search(sources):
        yield "other 2-norm" if re.search("spectral|operator", words) and "_2" in sources else "other norm"
    named = (p.chain for p in sentence.phrases if p.role is Role.LET and p.chain.signs in ([], ["="], [":="]))
    named = (chain for chain in named if chain.signs or not _WELL_KNOWN.search(chain.text))
    redefined = [chain for chain in named if _NORM.fullmatch(chain.sides[0]) and not chain.sides[-1].isdigit()]
    is_described = _OWN_NORM.search(words) and not re.search(r"(?:ell|[lL])\s*_\s*\{?2", sources)
    if is_described or (redefined and "euclidean" not in words):
        yield "own norm"
        is_plain = any(not _SUBSCRIPTED.search(chain.sides[0]) and "angle" not in chain.text for chain in redefined)
        if is_plain or (is_described and not _SUBSCRIPTED.search(sources)):
            yield "other norm"
    if "sobolev" in words and re.search(r"(?:\||Vert)\s*_\s*\{?2", sources):
        yield "other 2-norm"


def _has_empty_norm(text: str) -> bool:
    """A dot after a bar that opens, unlike the dot between two norms."""
    tokens = TOKEN.findall(text.replace("||", r"\|")) if r"\cdot" in text else []
    return any(
        after == r"\cdot" and (bar == r"\lVert" or (bar in ("|", r"\|", r"\Vert") and tokens[:at].count(bar) % 2 == 0))
        for at, (bar, after) in enumerate(pairwise(tokens))
    )
