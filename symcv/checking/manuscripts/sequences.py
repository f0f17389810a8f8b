r"""Give sequences one spelling: x^{(k)} for an iterate x^k, and a_1, \dots, a_n for (a_i)_{i=1}^n."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from symcv.checking.manuscripts.chains import Chain
from symcv.checking.manuscripts.displays import Item
from symcv.checking.manuscripts.walking import Break

_POINT = r"(?<![A-Za-z\\_])(?P<point>[u-z]|\\theta|\\(?:mathbf|boldsymbol|bm)\s*(?:\{\s*\\?[a-z]+\s*\}|[a-z]))"
_INDEX = r"\s*\^\s*(?:(?P<bare>[kt0])|\{\s*(?P<braced>[kt](?:\s*[-+]\s*1)?|0)\s*\})"
_RAISED = re.compile(_POINT + _INDEX)
_SIGNS_OF_ITERATES = (
    re.compile(rf"(?:\\nabla\s*\w+\s*\(|\\\||\\lVert|\\langle)\s*{_POINT}\s*\^\s*\{{?\s*[kt]\b"),
    re.compile(
        rf"^\s*{_POINT}\s*\^\s*\{{\s*([kt])\s*\+\s*1\s*\}}[\s:]*=\s*(?P=point)\s*\^\s*\{{?\2\}}?\s*[-+].*\\nabla"
    ),
)
_BRACKETED = re.compile(
    r"""\s*(?:\(|\\\{)\s*(?P<letter>\\?[A-Za-z]+)\s*_\s*\{?(?P<index>[ijknst])\}?\s*(?:\)|\\\})
    (?:\s*_\s*\{\s*(?P=index)\s*(?:=|\\geq?)\s*(?P<first>[01])\s*\}(?:\s*\^\s*\{?\s*(?:(?P<last>[A-Za-z])|\\infty)\s*\}?)?)?\s*""",
    re.VERBOSE,
)


def _is_in_time(found: re.Match[str]) -> bool:
    """From 0, t may be continuous."""
    return found["index"] in "st" and found["first"] == "0"


def _as_list(found: re.Match[str]) -> str:
    letter, first = found["letter"], found["first"]
    if not first:
        return f"{letter}_{found['index']}"
    return (
        rf"{letter}_{first}, \dots, {letter}_{found['last']}"
        if found["last"]
        else rf"{letter}_{first}, {letter}_{int(first) + 1}, \dots"
    )


def with_sequences(items: Iterable[Item]) -> Iterator[Item]:
    """A point counts as an iterate from where it stands in a gradient or a norm to the end of the section."""
    points: set[str] = set()

    def marked(raised: re.Match[str]) -> str:
        index = raised["bare"] or raised["braced"]
        return (
            f"{raised['point']}^{{({index})}}" + "\n" * raised[0].count("\n")
            if raised["point"] in points
            else raised[0]
        )

    for item in items:
        if isinstance(item, Break) and item.kind == "section":
            points.clear()
        elif isinstance(item, Chain) and (sequence := _BRACKETED.fullmatch(item.text)) and not _is_in_time(sequence):
            item = replace(item, text=_as_list(sequence))
        elif isinstance(item, Chain):
            points.update(found["point"] for sign in _SIGNS_OF_ITERATES for found in sign.finditer(item.text))
            if points:
                item = replace(item, text=_RAISED.sub(marked, item.text), carried=_RAISED.sub(marked, item.carried))
        yield item
