r"""Rewrite `a_1 + \dots + a_n` as a sum, and the like for unions and intersections."""

import re
from collections.abc import Iterator
from itertools import cycle

from symcv.checking.manuscripts.chains import TOKEN, nesting, sign_of

_DOTS = re.compile(r"(?P<sign>\+|\\c[ua]p\b)\s*(?:\\[lc]?dots[bm]?\b|\.\.\.)\s*(?P=sign)")
_OPERATORS = {"+": r"\sum", r"\cup": r"\bigcup", r"\cap": r"\bigcap"}
_SEPARATORS = ("+", "-", ",", r"\pm", r"\mp", r"\cup", r"\cap")
_BARS = ("|", r"\|")
_SUBSCRIPT = re.compile(r"_\s*(?:(\w)|\{([^{}]*)\})")
_INDEX = r"\iota"


def without_ellipses(text: str) -> str:
    """Only where the first terms and the last differ in nothing but one subscript, which counts up from 0 or 1."""
    at = 0
    while dots := _DOTS.search(text, at):
        at, sign = dots.end(), dots["sign"]
        tokens = list(_with_nesting(text))
        before = _terms([pair for pair in tokens[::-1] if pair[0].end() <= dots.start()], sign, dots.start(), -1)
        last = _terms([pair for pair in tokens if pair[0].start() >= dots.end()], sign, dots.end(), 1)[:1]
        for count in (3, 2, 1) if last and _INDEX not in text else ():
            first = before[:count][::-1]
            if len(first) == count and (general := _general([text[start:end] for start, end in (*first, *last)])):
                operator = _OPERATORS[sign] + general
                text = (
                    text[: first[0][0]] + (f" ({operator}) " if sign == "+" else f" {operator} ") + text[last[0][1] :]
                )
                at = 0
                break
    return text


def _with_nesting(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Bars open and close in turn. Where they do not, the terms come out in different shapes."""
    bars = {bar: cycle((1, -1)) for bar in _BARS}
    for token in TOKEN.finditer(text):
        yield token, next(bars[token[0]]) if token[0] in bars else nesting(token[0])


def _terms(tokens: list[tuple[re.Match[str], int]], sign: str, start: int, direction: int) -> list[tuple[int, int]]:
    """The spans of the terms that this sign joins, from the dots outwards. One after a minus is left out."""
    spans, depth, edge = [], 0, start
    for token, change in tokens:
        depth += change * direction
        near, far = token.span()[::direction]
        if depth < 0 or (depth == 0 and (token[0] in _SEPARATORS or sign_of(token[0]))):
            is_unclear = direction < 0 and token[0] in ("-", r"\pm", r"\mp")
            spans += [(min(start, near), max(start, near))] * (not is_unclear)
            if token[0] != sign:
                return spans
            start = far
        edge = far
    return [*spans, (min(start, edge), max(start, edge))]


def _general(terms: list[str]) -> str:
    """The range and the general term."""
    *first, last = terms
    shapes = {"".join(_SUBSCRIPT.sub("_", term).split()) for term in terms}
    scripts = [[(found[1] or found[2]).strip() for found in _SUBSCRIPT.finditer(term)] for term in terms]
    columns = list(zip(*scripts, strict=False))
    varying = {column for column in columns if len(set(column)) > 1}
    if len(shapes) != 1 or len(varying) != 1:
        return ""
    [(*starts, end)] = varying
    if starts not in ([str(i + low) for i in range(len(first))] for low in (0, 1)) or "," in end:
        return ""
    indices = iter(column[0] if column not in varying else _INDEX for column in columns)
    return rf"_{{{_INDEX}={starts[0]}}}^{{{end}}} ({_SUBSCRIPT.sub(lambda _: f'_{{{next(indices)}}}', last)})"
