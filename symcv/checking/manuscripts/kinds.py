"""Keep track of what kind of thing a name stands for: a random variable, a function, a space."""

import re
from dataclasses import replace

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import MAPPING, Chain
from symcv.checking.manuscripts.facts import Context, Fact, stem
from symcv.checking.manuscripts.notation import Notation, leading_names, letters_of, name_of
from symcv.checking.manuscripts.sentences import Phrase
from symcv.checking.manuscripts.wording import ASSERTED, Role

_ON_A_SET = re.compile(r"(?:be|is|are)\b.*(?:convex|concave|lipschitz|smooth|continuous) (?:on|in|over|near)\b")
_STEADY_BEFORE = re.compile(r"\b(?:(?:fixed|real|true) parameters?|(?:an?|the|some) constants?|deterministic)$")
_STEADY_AFTER = re.compile(
    r"(?:be|is|are) (?:an? )?(?:(?:fixed|real|positive|absolute|universal) )*"
    r"(?:deterministic|non-?random|constants?)(?:$|\.|,? and)"
)
_INTO_VECTORS = re.compile(r"(?P<names>[^:]*):.*\\(?:to|rightarrow)\b.*\^.*")


def note(names: list[str], first: Phrase, last: Phrase, head: str, notation: Notation, *, is_conditional: bool) -> None:
    """`head` is the part of their description that says what they are."""
    lead = re.sub(r"^(?:be|is|are)\b.*(?:\b(?:and|with)\b|,)", "", first.lead)  # less what is said of the one before
    lead = first.introduction if first.role is Role.ALL else lead  # not `uniformly for all`
    may_be_random = wording.RANDOM.search(f"{lead} {last.trail}") or r"\sim" in first.chain.text
    is_steady = not may_be_random and _is_steady(first, last)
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
    if re.search(r"\bevents?\b", head) and not first.chain.signs:
        notation.events |= frozenset(names)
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


def note_other_than_numbers(
    names: list[str], first: Phrase, last: Phrase, head: str, description: str, notation: Notation
) -> bool:
    """Say whether they are."""
    is_other = wording.NOT_NUMBERS.search(head) and ("random variable" not in description or "complex" in description)
    if not (is_other or "root of unity" in last.trail):
        return False
    others = frozenset(names or leading_names(first.chain.sides[0]))
    notation.not_numbers |= others
    if re.search(r"matri|vector(?! space)", head) and "complex" not in description:
        notation.arrays |= others
    if re.search(r"(?<!\blinear )operator", description):
        notation.maps |= others
    if re.search(r"matri|operator|\brow", description):
        notation.matrices |= others
    return True


def note_numbers(names: list[str], first: Phrase, head: str, description: str, notation: Notation) -> None:
    """A matrix stays one, unless it is plainly made a number."""
    chain = first.chain
    is_ranged = (
        first.role in (Role.LET, Role.ALL) and chain.is_range and not notation.matrices & letters_of(*chain.sides[1:])
    )
    is_number = is_ranged or wording.TYPES.search(head) or wording.AMOUNTS.search(head)
    if not re.search(r"\b(?:with|such that|satisfying)$", first.lead):  # a vector with x >= 0
        notation.not_numbers -= {name for name in names if is_number or name not in notation.matrices}
    notation.variables |= {name for name in names if name not in ("e", "pi") or _renames(chain, description)}
    if chain.signs or wording.TYPES.search(description) or wording.AMOUNTS.search(head):
        notation.numbers |= set(names)
    elif wording.unexplained(description):  # the sigmoid, the loss
        notation.numbers -= set(names)


def _renames(chain: Chain, description: str) -> bool:
    """Whether a statement about e or pi makes a variable of it."""
    return (
        bool(chain.signs or description)
        and not re.search(r"euler|base of|circle|constant", description)
        and not re.search(r"2\.71|3\.14|\\lim|\\sum", chain.text)
    )


def _is_steady(first: Phrase, last: Phrase) -> bool:
    if first.role in (Role.LET, Role.WHERE) and _STEADY_AFTER.match(last.trail):
        return True
    return first.is_condition and bool(_STEADY_BEFORE.search(first.lead)) and not re.search("depend|given", last.trail)


def forget_properties(names: list[str], first: Phrase, last: Phrase, context: Context) -> None:
    """Those of what is introduced afresh. Any condition on a variable may take it out of its set."""
    notation, mapping = context.notation, MAPPING.match(first.chain.text)
    stems = set(map(stem, [name_of(mapping["name"])] if mapping else names))
    is_object = re.search(r"\b(?:of|on|in|to|from|at|with|by|over)(?: the)?(?: \w+)?$", first.lead)
    if first.role in ASSERTED or last.trail.startswith("-") or (is_object and not first.chain.signs):
        return
    adds = re.search(r"\b(?:also|further)\b", f"{first.lead} {last.trail}")
    introduces = (first.role in (Role.LET, Role.ALL) or re.search(r"\bfor\b", first.lead)) and not adds
    replaces = r"\sim" in first.chain.text or "instead" in first.lead
    if introduces:
        notation.dimensions = frozenset(each for each in notation.dimensions if each[0] not in stems)

    def is_ended(fact: Fact) -> bool:
        letters = notation.letters(fact.node) if introduces or replaces else fact.subjects
        return bool(notation.said_by(fact.node) and stems & set(map(stem, letters)))

    context.facts = [replace(f, sure=False, lingers=False) if is_ended(f) else f for f in context.facts]
