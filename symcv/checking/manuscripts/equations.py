"""Keep the equations that name something, as update rules do, for a look inside later steps."""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import CALL, ITERATE, arguments_in, is_name
from symcv.checking.manuscripts.declarations import Declaration
from symcv.checking.manuscripts.facts import Context, Equation, Kind
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.restrictions import is_confined
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.wording import LOCAL, Role
from symcv.core.tree import Node


def note_equations(sentence: Sentence, words: str, here: Context) -> None:
    is_firm = not wording.DENIAL.search(words) and not wording.CONDITIONAL.search(words)
    ranges = [p for p in sentence.phrases if p.role in LOCAL and p.chain.is_range and p.chain.signs != ["="]]
    for phrase in sentence.phrases:
        chain, call = phrase.chain, CALL.fullmatch(phrase.chain.sides[0])
        is_named = call or is_name(ITERATE.sub("", chain.sides[0]))
        if chain.signs[:1] not in (["="], [":="]) or not is_named or chain.carried:
            continue
        left, right = chain.sides[:2]
        name, defines = name_of(call["name"] if call else left), phrase.role in (Role.LET, Role.WHERE)
        parameters = arguments_in(call["parameters"]) if call else []
        if call and not (defines and all(map(is_name, parameters))):
            continue
        here.equations.pop(name, None)
        is_stated = defines or (phrase.role in (Role.CLAIM, Role.REASON) and bool(letters_of(right)))
        names, letters = frozenset(name_of(each.strip()) for each in parameters), letters_of(right)
        under = _ranges_of_index(left, ranges, here)
        is_partial = (
            under is None or (names and not names & letters) or is_confined(phrase, sentence.phrases, sentence.words)
        )
        if is_firm and is_stated and not is_partial and not chain.flaw and name not in letters:
            here.equations[name] = Equation(left, right, chain.place, names, defines, under or ())


def _ranges_of_index(left: str, ranges: list[Phrase], here: Context) -> tuple[Node, ...] | None:
    """The conditions under which an equation is given, or None if it may be one case among others."""
    stated, indices = Declaration(here.inner("item")), letters_of(left) - {name_of(left)}
    for each in ranges:
        is_on_index = set(map(name_of, each.chain.subjects)) <= indices
        if is_on_index and (each.role is Role.ALL or each.lead.endswith("for")) and "(" not in ITERATE.sub("", left):
            stated.state(each.chain, Kind.LOCAL, Role.IF)
        elif is_on_index or each.role is not Role.WHERE or re.search(r"\b(?:if|when|for)\b", each.lead):
            return None
    is_in_pieces = len({tuple(each.chain.subjects) for each in ranges}) < len(ranges)
    return None if stated.doubts or is_in_pieces else tuple(fact.node for fact in stated.facts)
