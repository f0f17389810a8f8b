"""Words and labelled rows, laid out for a terminal."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator

MARGIN = 14  # the room for a row's label


def width() -> int:
    return min(max(shutil.get_terminal_size().columns, 60), 120)


def prose(words: str, indent: str = "", hang: int = 0) -> list[str]:
    """No line ends beside a relation."""
    wrapper = textwrap.TextWrapper(width(), indent, indent + " " * hang, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in wrapper.wrap(re.sub(" ([<>]?=) ", "\0\\1\0", words))]


def row(label: str, texts: Iterable[str], is_prose: bool = True) -> Iterator[str]:
    """A formula stays on one line, so that it can be copied."""
    margin = " " * MARGIN
    lines = [line for text in texts if text for line in (prose(text, margin) if is_prose else [margin + text])]
    for i, line in enumerate(lines):
        yield line if i else f"{label:{MARGIN}}{line[MARGIN:]}"
