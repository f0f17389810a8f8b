r"""Rewrite a row times a column, such as x^\top A y, as an inner product, and mark the other transposes."""

import re
from collections.abc import Callable, Sequence

from symcv.checking.manuscripts.chains import NAME, TOKEN, group_end
from symcv.checking.manuscripts.facts import stem
from symcv.checking.manuscripts.notation import Notation, letters_of, name_of

TRANSPOSED = "Transposed"
USUAL_MATRICES = "ABCHMPQUVWX"

_MARK = re.compile(r"\^\s*(?:\\top(?![A-Za-z])|(?P<letter>T|\{\s*T\s*\}))\s*(?:\\cdot(?![A-Za-z])\s*)?")
_FACTOR = re.compile(rf"\s*(?P<gradient>\\nabla\s*)?{NAME.pattern}(?:\s*\^\s*\{{\s*\([^()]*\)\s*\}})?", re.VERBOSE)
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec|nabla)(?![A-Za-z])")
_HEAD = re.compile(r"(?:[A-Za-z}'*]|[_^]\s*\d)$")
_COEFFICIENT = re.compile(r"(?:\\(?:eta|alpha|cdot)|\}\s*\{(?:[^{}]|\{[^{}]*\})*\})$")
_ENDS = re.compile(r"\s*(?:$|[-+/)\]},|]|\\(?:r[a-zV]+|\}|\|)(?![A-Za-z])|d\s*[\\st])")
_GRADIENT_AT = re.compile(r"nabla\s*\w+\s*\(\s*(\w)\s*\)")
_NORMED = re.compile(r"(?:\\\||\\lVert)\s*([a-z])(?:_\w)?\s*(?:\\\||\\rVert)")


def with_transposes_read(text: str, notation: Notation, neighbours: Sequence[str]) -> str:
    """A plain T is a transpose only on what is known, or likely, to be a vector or a matrix."""
    if re.search(r"(?<![\^A-Za-z])T(?![A-Za-z])", re.sub(r"\^\s*\{?\s*T\s*\}?(?=\s*[A-Za-z(\\])", "", text)):
        notation.marks.add("T as a number")
    likely = "" if "T as a number" in notation.marks or "T" in notation.variables else "uvwxyz"
    likely += "".join(_NORMED.findall(" ".join([text, *neighbours]))) * bool(likely)

    def is_vector(name: str) -> bool:
        return name_of(name) in notation.not_numbers | notation.arrays or name[0] in likely

    def is_array(name: str) -> bool:
        return (name[0] in USUAL_MATRICES or is_vector(name)) if likely else is_vector(name) and not _is_capital(name)

    # Matrices that the spelling would pass off as columns: a small letter, a Jacobian, a gradient at a matrix.
    disguised = {name for name in notation.matrices if name.islower() or re.search(rf"nabla\s*{re.escape(name)}", text)}
    has_disguised = not set(map(stem, disguised)).isdisjoint(map(stem, letters_of(text)))
    if not has_disguised and notation.matrices.isdisjoint(_GRADIENT_AT.findall(text)):
        text = _with_inner_products(text, is_vector)
    if notation.reads_vectors and not any(name.isupper() for name in disguised):
        text = _with_marks(text, is_array)
    return text


def _with_inner_products(text: str, is_vector: Callable[[str], bool]) -> str:
    """A capital is taken for a matrix."""
    at = 0
    while mark := _MARK.search(text, at):
        start, end, at = _row_start(text, mark.start()), _column_end(text, mark.end()), mark.end()
        if start is None or end is None or not _ENDS.match(text, end):
            continue
        row, column = text[start : mark.start()], text[mark.end() : end]
        names = [name[0] for name in NAME.finditer(row)]
        is_transposed = (
            not mark["letter"]
            or _BOLD.search(row)
            or (any(map(is_vector, names)) and not re.search(r"\||[vV]ert", row))
        )
        if is_transposed and not any(map(_is_capital, names[:1] if row[0] != "(" else names[-1:])):
            text, at = rf"{text[:start]}\langle {row}, {column} \rangle {text[end:]}", start
    return text


def _with_marks(text: str, is_array: Callable[[str], bool]) -> str:
    """Each of the others as a power, to an exponent that no author has."""

    def marked(mark: re.Match[str]) -> str:
        before = text[: mark.start()]
        start = before.rfind("(") if before.rstrip().endswith(")") else _row_start(text, mark.start())
        base = before[start:] if start is not None else ""
        if mark["letter"] and not (_BOLD.search(base) or any(is_array(name[0]) for name in NAME.finditer(base))):
            return mark[0]
        return rf"^{{\mathit{{{TRANSPOSED}}}}} " + r"\cdot " * text[mark.end() :].startswith("(")

    return _MARK.sub(marked, text)


def _row_start(text: str, end: int) -> int | None:
    """The start of the name, gradient or bracket that ends there."""
    for token in TOKEN.finditer(text, 0, end):
        if text[: token.start()].rstrip()[-1:] not in ("_", "^") or not token.start():
            factor_end = _factor_end(text, token.start())
            if factor_end is not None and not text[factor_end:end].strip() and factor_end <= end:
                before = text[: token.start()].rstrip()
                is_argument = token[0] == "(" and _HEAD.search(before) and not _COEFFICIENT.search(before)
                return None if is_argument else token.start()
    return None


def _factor_end(text: str, start: int) -> int | None:
    if text[start:].lstrip().startswith("("):
        return group_end(text, start)
    if not (factor := _FACTOR.match(text, start)):
        return None
    is_applied = factor["gradient"] and text[factor.end() :].lstrip().startswith("(")
    return group_end(text, factor.end()) if is_applied else factor.end()


def _column_end(text: str, start: int) -> int | None:
    """Past any matrices, the end of the first factor that is none."""
    while (end := _factor_end(text, start)) is not None:
        factor = _FACTOR.match(text, start)
        if not factor or factor["gradient"] or not _is_capital(factor["stem"]):
            return end
        start = end
    return None


def _is_capital(name: str) -> bool:
    return re.sub(r"\\(?:math[a-z]+|boldsymbol|bm|vec|(?:wide)?(?:hat|tilde)|bar|nabla)\b|[\\{\s]", "", name)[
        :1
    ].isupper()
