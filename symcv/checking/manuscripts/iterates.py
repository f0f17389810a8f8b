"""Tell the iterate x^k from a power, and write it as x^{(k)}."""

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


def with_iterates(items: Iterable[Item]) -> Iterator[Item]:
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
        elif isinstance(item, Chain):
            points.update(found["point"] for sign in _SIGNS_OF_ITERATES for found in sign.finditer(item.text))
            if points:
                item = replace(item, text=_RAISED.sub(marked, item.text), carried=_RAISED.sub(marked, item.carried))
        yield item
