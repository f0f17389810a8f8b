"""Find the formulas that introduce a variable with no `let`: `there are N >= 2 arms`, `blocks of size B = n/k`."""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import CALL, Chain, arguments_in, is_name
from symcv.checking.manuscripts.facts import Context
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.wording import Role

_DERIVES = re.compile(
    rf"{wording.CONSEQUENCE.pattern}|\b(?:by|from|since|because|find|see|know|shows?|note that|observe)\b"
)
_NAMES_IT = re.compile(r"(?:is|are|denotes?) (?:the|its|an?|called)\b|the \w+")


def recast_introductions(sentence: Sentence, here: Context) -> None:
    """A range or a value for a name that is new can't be checked, and is what a reader carries on with."""
    if wording.DISOWNS.search(sentence.words):
        return
    said, seen = "", frozenset[str]()
    for index, phrase in enumerate(sentence.phrases):
        said += f" {phrase.lead}"
        later = [other.chain.text for other in sentence.phrases[index + 1 :] if other.role in (Role.WHERE, Role.LET)]
        later = [text.partition("=")[0] for text in later if "=" in text]  # the names that it goes on to define
        chain = phrase.chain
        if (
            phrase.role in (Role.CLAIM, Role.REASON)
            and not phrase.is_derivation
            and not wording.DENIAL.search(phrase.lead)
        ):
            is_derived = bool(_DERIVES.search(said.replace("that is ", "")))
            if _names_a_value(chain, here, seen | letters_of(*later)) and (
                not is_derived or _NAMES_IT.match(phrase.trail)
            ):
                phrase.role = Role.LET
            elif (
                phrase.role is Role.CLAIM
                and _gives_a_range(phrase, here, seen, letters_of(*later))
                and (not is_derived or chain.is_bounding or re.search(r"satisf\w+$", phrase.lead))
            ):
                phrase.role = Role.LET
                if is_derived:
                    here.doubt(
                        map(name_of, chain.subjects), f"line {chain.place.line} derives its range", only_narrows=True
                    )
        seen |= letters_of(chain.text) if chain.signs else frozenset()


def is_new(chain: Chain, here: Context) -> bool:
    """Whether it gives a range to variables that have none."""
    is_value = chain.signs[:1] in (["="], [":="]) and "," not in chain.text
    return (chain.is_range or not chain.signs) and not is_value and _are_new(chain.subjects, here)


def _are_new(names: list[str], here: Context) -> bool:
    return bool(names) and not any(here.knows(name_of(name)) for name in names)


def _gives_a_range(phrase: Phrase, here: Context, seen: frozenset[str], later: frozenset[str]) -> bool:
    chain = phrase.chain
    subjects = frozenset(map(name_of, chain.subjects))
    ends = letters_of(chain.text) - subjects - {"e", "pi"}
    is_plain = not chain.displayed and all(name in seen or here.knows(name) for name in ends)
    is_comparison = set(chain.signs) <= {"<", "<=", ">", ">=", "in"} and not re.search(
        r"[|]|\\(?:sum|math)[^b]", chain.text
    )
    return (
        is_plain
        and is_comparison
        and chain.is_range
        and is_new(chain, here)
        and not subjects & (seen | later | {"e", "pi"})
    )


def _names_a_value(chain: Chain, here: Context, seen: frozenset[str]) -> bool:
    if chain.signs != ["="]:
        return False
    target, value = chain.sides
    if call := CALL.fullmatch(target):
        name, parameters = name_of(call["name"]).replace("prime", ""), arguments_in(call["parameters"])
        is_general = all(is_name(each) and name_of(each.strip()) in letters_of(value) for each in parameters)
        is_known = name in here.notation.called or name in here.notation.functions or name in letters_of(value)
        return is_general and not is_known and not re.search(r"\\(?:math|sum|int|Pr)|^[EP]\b", f"{value}{target[0]}")
    name = name_of(target) if is_name(target) else "e"
    return name not in ("e", "pi", *seen, *letters_of(value)) and bool(letters_of(value)) and not here.knows(name)
