"""Keep track of what kind of thing a name stands for: a random variable, a function, a space."""

import re
from dataclasses import replace

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import MAPPING
from symcv.checking.manuscripts.facts import Context, Fact, stem
from symcv.checking.manuscripts.notation import Notation, letters_of, name_of
from symcv.checking.manuscripts.sentences import Phrase
from symcv.checking.manuscripts.wording import ASSERTED, Role

_ON_A_SET = re.compile(r"(?:be|is|are)\b.*(?:convex|concave|lipschitz|smooth|continuous) (?:on|in|over|near)\b")
_STEADY = wording.any_of(
    "deterministic, non-?random, (?:fixed|real|true) parameter, constants?, (?:function|hypothesis) class"
)
_SYMMETRIC = re.compile(r"(?<![\w-])(?<!skew )(?<!anti )(?<!non )(?:symmetric|covariance matri)")
_INTO_VECTORS = re.compile(r"(?P<names>[^:]*):.*\\(?:to|rightarrow)\b.*\^.*")


def note(names: list[str], first: Phrase, last: Phrase, head: str, notation: Notation, *, is_conditional: bool) -> None:
    """`head` is the part of their description that says what they are."""
    lead = re.sub(r"^(?:be|is|are)\b.*(?:\b(?:and|with)\b|,)", "", first.lead)  # less what is said of the one before
    may_be_random = wording.RANDOM.search(f"{lead} {last.trail}") or r"\sim" in first.chain.text
    is_steady = first.is_condition and _STEADY.search(head) and not may_be_random
    if may_be_random or (first.is_condition and wording.unexplained(wording.MAPS.sub("", head)) and not is_steady):
        notation.random |= frozenset(names)
    notation.steady = (
        notation.steady.union(names) if is_steady else notation.steady.difference(names * first.is_condition)
    )
    stems = {stem(name) for name in names if "_" in name}
    if first.role is Role.LET:
        notation.independent = frozenset(each for each in notation.independent if each[0] not in stems)
    is_stated = first.role in (Role.LET, Role.SUPPOSE, Role.WHERE, Role.CLAIM) and len(stems) == 1
    if is_stated and wording.INDEPENDENT.match(last.trail) and not is_conditional:
        ends = [name.partition("_")[2] for name in names]
        is_whole = len(ends) == 1 or first.chain.text.rstrip().endswith("dots")
        has_gaps = len(ends) > 2 and ends[:2] not in (["0", "1"], ["1", "2"])
        notation.independent |= set() if has_gaps else {(*stems, *(() if is_whole else (ends[0], ends[-1])))}
    if _SYMMETRIC.search(head) and first.is_condition and not wording.DENIAL.search(head):
        notation.symmetric |= frozenset(names)
    elif first.role in (Role.LET, Role.ALL):
        notation.symmetric -= frozenset(names)
    if _ON_A_SET.match(last.trail):
        notation.partly_described |= frozenset(names)
    if wording.STRUCTURES.search(head):
        notation.structures |= frozenset(names)
    if first.is_condition and not first.chain.signs and wording.MAPS.search(head):
        notation.maps |= frozenset(names)
    elif first.role in (Role.LET, Role.ALL) and first.chain.signs:
        notation.maps -= frozenset(names)
    if mapping := MAPPING.match(first.chain.text):
        notation.domains[name_of(mapping["name"])] = mapping["domain"]
    if into_vectors := _INTO_VECTORS.fullmatch(first.chain.text):  # its gradient is a matrix
        notation.matrices |= frozenset(filter(str.isupper, letters_of(into_vectors["names"])))


def forget_properties(names: list[str], first: Phrase, last: Phrase, context: Context) -> None:
    """Those of what is introduced afresh. Any condition on a variable may take it out of its set."""
    notation, mapping = context.notation, MAPPING.match(first.chain.text)
    stems = set(map(stem, [name_of(mapping["name"])] if mapping else names))
    is_object = re.search(r"\b(?:of|on|in|to|from|at|with|by|over)(?: the)?(?: \w+)?$", first.lead)
    if first.role in ASSERTED or last.trail.startswith("-") or (is_object and not first.chain.signs):
        return
    adds = re.search(r"\b(?:also|further)\b", f"{first.lead} {last.trail}")
    introduces = (first.role in (Role.LET, Role.ALL) or re.search(r"\bfor\b", first.lead)) and not adds
    if introduces:
        notation.dimensions = frozenset(each for each in notation.dimensions if each[0] not in stems)

    def is_ended(fact: Fact) -> bool:
        letters = notation.letters(fact.node) if introduces else fact.subjects
        return bool(notation.said_by(fact.node) and stems & set(map(stem, letters)))

    context.facts = [replace(f, sure=False, lingers=False) if is_ended(f) else f for f in context.facts]
