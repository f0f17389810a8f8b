"""Recognise the signs of a probability, an expectation and an indicator."""

import re

from symcv.checking.manuscripts.chains import group_end, outermost, sign_of
from symcv.checking.manuscripts.notation import FONT, Notation, letters_of

PROBABILITY = re.compile(rf"\\Pr(?![A-Za-z])|(?:{FONT})(?:\{{\s*(?:P|Pr|Prob)\s*\}}|P)|Pr(?=\s*[(\[])")
EXPECTATION = re.compile(rf"(?:{FONT})(?:\{{\s*E+\s*\}}|E)|E(?=\s*\[)")
_EVENT = r"\s*[(\[](?:[^(),;]|\([^()]*\))*?(?:[<>=]|\\(?:[lgn]eq?|in)\b)"
INDICATOR = re.compile(  # an I before anything else may be an information
    rf"""\\math(?:bbm?|bf|ds)\s*(?:(?:\{{\s*1\s*\}}|1)(?=\s*[(\[])|(?:\{{\s*[1I]\s*\}}|1)(?=\s*(?:_|\\\{{))
        |\{{\s*I\s*\}}(?={_EVENT}|\s*[(\[]\s*[A-EG]\b|\s*[(\[]\s*[A-EG]_))|I(?=\s*\([^(),;]*(?:[<>]|\\[lg]e))""",
    re.VERBOSE,
)
_PLAIN_MEAN = re.compile(r"E(?=\s*\()")


def indicator(text: str, at: int, notation: Notation) -> re.Match[str] | None:
    head = INDICATOR.match(text, at)
    return None if head and "I" in head[0] and "own I" in notation.marks else head


def plain_mean(text: str, at: int, notation: Notation) -> re.Match[str] | None:
    """An E before a round bracket, where the text is on chance and the operand looks random, unlike that of E(G)."""
    head = _PLAIN_MEAN.match(text, at) if "chance" in notation.marks and "own E" not in notation.marks else None
    letters = letters_of(text[at + 1 : group_end(text, at + 1)]) if head else frozenset()
    return head if any(name[0] in "XYZ" for name in letters) and not any(name[0] in "GH" for name in letters) else None


def may_be_event(text: str) -> bool:
    """Unlike the operand of an empirical mean, P_n(f - g), or of an information, I(X; Y)."""
    tokens = {token[0] for token in outermost(text)}
    is_term = tokens & {"+", "-", ";"} or text.strip() in ("f", "g", "h", r"\ell")
    return not is_term or any(map(sign_of, tokens))
