"""Find where the operand of a sum, a supremum or a mean ends, where no bracket shows it."""

import re

from symcv.checking.manuscripts.chains import TOKEN, nesting, past_scripts, sign_of
from symcv.checking.manuscripts.notation import letters_of
from symcv.core.errors import InputError

_ENDS_BARS = re.compile(r"\s*(?:$|[-+/^)\]}])")


def bound_by(scripts: str) -> frozenset[str]:
    return letters_of(re.split(r"=|\\in\b|\\to\b", scripts)[0])


def _free_letters(text: str) -> frozenset[str]:
    """Without the index of a sum or the like, where it stands in that only."""
    if not (head := re.search(r"\\(?:sum|prod|sup|inf|max|min|lim)(?=\s*_)", text)):
        return letters_of(text)
    start = past_scripts(text, head.end())
    end = term_end(text, start, None)
    inside = letters_of(text[head.end() : end]) - bound_by(text[head.end() : start])
    return letters_of(text[: head.start()]) | inside | _free_letters(text[end:])


def term_end(text: str, start: int, bound: frozenset[str] | None) -> int:
    """Where an operator's operand ends: at a + or -, unless a later term has a `bound` variable (None: unknown)."""
    cuts, depth, in_bars, previous = [], 0, False, ""
    end, is_enclosed = len(text), TOKEN.findall(text[:start]).count("|") % 2 == 1
    for token in TOKEN.finditer(text, start):
        depth += nesting(token[0])
        if depth == 0 and token[0] == "|" and is_enclosed and not in_bars and _ENDS_BARS.match(text, token.end()):
            end = token.start()
            break
        in_bars ^= depth == 0 and token[0] in ("|", r"\|")
        if depth < 0 or (depth == 0 and not in_bars and (token[0] in (",", r"\over", r"\choose") or sign_of(token[0]))):
            end = token.start()
            break
        if depth == 0 and not in_bars and token[0] in "+-" and previous not in ("", "^", "_", r"\cdot"):
            cuts.append(token.start())
        previous = token[0]
    if in_bars:
        raise InputError("cannot tell where a term between bars ends")
    while cuts and bound is not None and bound.isdisjoint(_free_letters(text[cuts[-1] : end])):
        end = cuts.pop()
    return end
