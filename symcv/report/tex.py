"""Plain text and decimals, written so that LaTeX prints them as they are."""

import re
import unicodedata
from contextlib import suppress

from symcv.core.errors import InputError
from symcv.syntax import read, to_latex

_SCIENTIFIC = re.compile(r"(?<=\d)e\+?(-?\d+)")
_SIGNS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}


def powers_of_ten(latex: str) -> str:
    r"""The same mathematics with no number in e notation.

    >>> print(powers_of_ten("1.5e-14"))
    1.5 \times 10^{-14}
    """
    return _SCIENTIFIC.sub(r" \\times 10^{\1}", latex)


def tex_text(plain: str) -> str:
    """Any text, in LaTeX that needs no package."""
    return "".join(map(_tex_character, plain))


def _tex_character(character: str) -> str:
    if character in _SIGNS:
        return rf"\{_SIGNS[character]}{{}}"
    if character.isascii():
        return f"\\{character}" if character in "#$%&_{}" else character if character.isprintable() else " "
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    with suppress(InputError):
        return f"${to_latex(read(character))}$"
    return {"≤": r"$\le$", "≥": r"$\ge$", "–": "--", "—": "---", "’": "'"}.get(character, f"[U+{ord(character):04X}]")
