"""Turn a relation that is put in words, such as `$m$ is at least $d$`, into the formula that it stands for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from symcv.checking.manuscripts.chains import Chain, is_name_list
from symcv.checking.manuscripts.displays import Item
from symcv.checking.manuscripts.walking import Words

_RELATIONS = {
    r"\le": "(?:is|be) (?:at most|no (?:more|larger) than|less than or equal to)|never exceeds|(?:it )?does not exceed",
    r"\ge": "(?:is|be) (?:at least|no (?:less|smaller) than|greater than or equal to)",
    "<": "(?:is|be) (?:strictly )?(?:less|smaller) than",
    ">": "(?:is|be) (?:strictly )?(?:greater|larger|bigger) than|exceeds",
    r"\in": "(?:(?:(?:is|be|are|is (?:always )?(?:taken|chosen)|lies?|lives?) )?in|belongs? to)(?: the interval)?",
}
_NUMBERS = {
    "one half": "1/2",
    "a half": "1/2",
    "one quarter": "1/4",
    "zero": "0",
    "one": "1",
    "unity": "1",
    "two": "2",
    "three": "3",
}
_NUMBERS |= {"the unit interval": "[0,1]"}
_SIGNS = {"positive": "0 <", "nonnegative": r"0 \le", "non-negative": r"0 \le"}
_PHRASE = re.compile(
    rf"""\s*(?:is\s(?P<sign>{"|".join(_SIGNS)})\sand\s)?
    (?P<relation>{"|".join(_RELATIONS.values()).replace(" ", "[ ]")})
    (?:\s(?P<number>{"|".join(_NUMBERS).replace(" ", "[ ]")}|[0-9]+(?:\.[0-9]+)?)\b(?P<rest>.*)|\s*)""",
    re.VERBOSE | re.DOTALL,
)
_ENDS = re.compile(r"\s*(?:[,;:)]|\.(?![0-9])|(?:and|then|we|one has|it|throughout|for the whole)\b)")
_CLAUSE = re.compile(
    r"[,;:.(]|\b(?:that|and|if|when|whenever|provided|since|let|suppose|assume|where|for (?:all|any))\b"
)
_PREPOSITION = re.compile(r"\b(?:of|in|to|at|on|for|from|with|by|under|over|between|than|not|or)\b")


def with_verbal_relations(items: Iterable[Item]) -> Iterator[Item]:
    window: list[Item] = []  # the words before a name, the name, and the three items after it
    for item in items:
        window.append(item)
        if len(window) == 5:
            window = _joined(window)
            yield from window[:-4]
            del window[:-4]
    while window:
        first, *window = _joined(window)
        yield first


def _joined(window: list[Item]) -> list[Item]:
    before, name, words, bound, after = [*window, *[Words(".")] * 4][:5]
    if not (
        isinstance(before, Words) and isinstance(name, Chain) and isinstance(words, Words) and is_name_list(name.text)
    ):
        return window
    phrase = _PHRASE.fullmatch(re.sub(r"\s+", " ", words.text))
    # In `the degree of $p$ is at most $n$`, the bound is not on p.
    if not phrase or _PREPOSITION.search(_CLAUSE.split(before.text.lower())[-1]):
        return window
    sign = next(sign for sign, pattern in _RELATIONS.items() if re.fullmatch(pattern, phrase["relation"]))
    if phrase["number"]:
        value, rest = _NUMBERS.get(phrase["number"], phrase["number"]), [Words(phrase["rest"]), *window[3:]]
    elif isinstance(bound, Chain) and not bound.signs and not bound.displayed:
        value, rest = bound.text, window[4:]
    else:
        return window
    following = next(iter(rest), after)
    is_interval = bool(re.fullmatch(r"\s*[(\[].*,.*[)\]]\s*", value))
    if not (isinstance(following, Words) and _ENDS.match(following.text)) or is_interval != (sign == r"\in"):
        return window
    if phrase["sign"] and sign not in ("<", r"\le"):
        return window
    return [before, replace(name, text=f"{_SIGNS.get(phrase['sign'], '')} {name.text} {sign} {value}"), *rest]
