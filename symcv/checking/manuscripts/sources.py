"""The files of a manuscript as TeX tokens that know their lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

from symcv.checking.manuscripts.markdown import as_latex
from symcv.core.errors import InputError

LARGEST_FILE = 5_000_000  # bytes; reading takes about a hundred times as much memory
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
PARAGRAPH = "\n\n"

_PLAIN = re.compile(r"[^\W\d_]+|\s+")
_LITERAL = re.compile(
    r"\\begin\s*\{(verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?)\}.*?(?:\\end\s*\{\1\}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^\w\s{\[])[^\n]*?(?:\2|$)|\\(?:url|href)\s*\{[^{}]*\}",
    re.DOTALL | re.MULTILINE,
)
_AFTER_COMMENT = re.compile(r"\n[ \t]*+(?!\n)")
_COMMENT = re.compile(r"%[^\n]*")
_INTERNAL = re.compile(r"\\[A-Za-z]*@[A-Za-z][A-Za-z@]*")


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def cited_from(self, other: "Place") -> str:
        return f"line {self.line}" if self.file == other.file else str(self)


class Token(NamedTuple):
    """A command, a run of letters, a space, `PARAGRAPH`, a comment for symcv, or one other character."""

    text: str
    place: Place
    depth: int = 0  # how many macros it came through
    primitive: bool = False  # a command that \let has tied to its built-in meaning


def spelt(tokens: list[Token]) -> str:
    return "".join(token.text + " " * (token.text[0] == "\\" and token.text[-1].isalpha()) for token in tokens).strip()


def made(place: Place, spellings: str = "}") -> list[Token]:
    return [Token(text, place) for text in spellings.split()]


def tokens_of(path: Path) -> list[Token]:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read {path}: it is not a file")
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is over the limit of {LARGEST_FILE:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if "\0" in text:
        raise InputError(f"cannot read {path}: it is not UTF-8 text")
    return list(_tokens(as_latex(text) if path.suffix.lower() in MARKDOWN else text, str(path)))


def _tokens(text: str, file: str) -> Iterator[Token]:
    walker = LatexWalker(text)
    at, place = 0, Place(file, 1)
    while at < len(text):
        spelling, end = _next(walker, text, at)
        if spelling:
            yield Token(spelling, place)
        if lines := text.count("\n", at, end):
            place = Place(file, place.line + lines)
        at = end


def _next(walker: LatexWalker, text: str, at: int) -> tuple[str, int]:
    """The spelling of the token at a position, which is empty if TeX ignores it, and its end."""
    if plain := _PLAIN.match(text, at):
        return plain[0] if not plain[0].isspace() else PARAGRAPH if plain[0].count("\n") > 1 else " ", plain.end()
    if literal := _LITERAL.match(text, at):
        return " ", literal.end()
    if comment := _COMMENT.match(text, at):
        swallowed = _AFTER_COMMENT.match(text, comment.end()) or comment
        return comment[0] if re.match(r"%+\s*symcv\s*:", comment[0], re.IGNORECASE) else "", swallowed.end()
    if internal := _INTERNAL.match(text, at):
        return internal[0], internal.end()
    try:
        token = walker.get_token(at, environments=False)
    except (LatexWalkerError, IndexError):  # a backslash ends the file
        return "", len(text)
    if token.tok == "macro":
        name = re.split("(?<=.)[^A-Za-z]", token.arg)[0]
        return "\\ " if name.isspace() else "\\" + name, at + 1 + len(name)
    length = 2 if text[at] == "\\" else 1
    return text[at : at + length], at + length
