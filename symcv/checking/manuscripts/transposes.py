r"""Rewrite a row times a column, such as x^\top A y, as an inner product."""

import re
from collections.abc import Callable

from symcv.checking.manuscripts.chains import NAME, TOKEN, group_end

TRANSPOSED = "Transposed"

_MARK = re.compile(r"\^\s*(?:\\top(?![A-Za-z])|(?P<letter>T|\{\s*T\s*\}))\s*(?:\\cdot(?![A-Za-z])\s*)?")
_FACTOR = re.compile(rf"\s*(?P<gradient>\\nabla\s*)?{NAME.pattern}(?:\s*\^\s*\{{\s*\([^()]*\)\s*\}})?", re.VERBOSE)
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec|nabla)(?![A-Za-z])")
_HEAD = re.compile(r"(?:[A-Za-z}'*]|[_^]\s*\d)$")
_COEFFICIENT = re.compile(r"(?:\\(?:eta|alpha|cdot)|\}\s*\{(?:[^{}]|\{[^{}]*\})*\})$")
_ENDS = re.compile(r"\s*(?:$|[-+/)\]},|]|\\(?:r[a-zV]+|\}|\|)(?![A-Za-z])|d\s*[\\st])")


def with_inner_products(text: str, is_vector: Callable[[str], bool]) -> str:
    """A plain T is a transpose only on what is known to be a vector. A capital is taken for a matrix."""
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


def with_marked_transposes(text: str, is_array: Callable[[str], bool]) -> str:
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
