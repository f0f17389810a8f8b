"""Tell the conditions that an author adopts from those that are only spoken of, as in `with equality if a = b`."""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.facts import Context
from symcv.checking.manuscripts.introductions import is_new
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.terms import letters_of, name_of
from symcv.checking.manuscripts.wording import Role


def recast_asides(sentence: Sentence, here: Context, *, states_theorem: bool) -> None:
    """An aside supports no proof and rules out a refutation, since its opposite may be what holds."""
    phrases = sentence.phrases
    asserts = any(phrase.is_claim for phrase in phrases)
    is_paired = sum(phrase.is_claim for phrase in phrases) > 1 and re.search(r"\bresp(?:ectively)?\b", sentence.words)
    defines = any(phrase.role is Role.LET and phrase.chain.signs for phrase in phrases)
    claimed = sets_scene = in_aside = False
    for index, phrase in enumerate(phrases):
        if phrase.is_condition and phrase.chain.signs:
            in_aside = (
                (in_aside and not wording.cues(phrase.lead))
                or bool(is_paired)
                or _is_only_entertained(phrase, here)
                or _is_remarked_on(phrase, claimed=claimed, is_first=not index)
                or (not sets_scene and (asserts or not states_theorem) and _qualifies_words(phrase, here))
                or (
                    not asserts
                    and not states_theorem
                    and _is_dismissed(
                        phrase, sentence.ending, sets_scene or defines or _gives_first_range(phrase, here)
                    )
                )
            )
            phrase.role = Role.MENTION if in_aside else phrase.role
        sets_scene = not phrase.is_claim and (sets_scene or phrase.role in (Role.LET, Role.SUPPOSE))
        claimed = claimed or phrase.is_claim


def _is_only_entertained(phrase: Phrase, here: Context) -> bool:
    """Whether an assumption comes with words that are not known to adopt it: `one might suppose`."""
    before = re.split(r"[,;:.()¶]|\b(?:and|so)\b", phrase.lead.removesuffix(phrase.introduction))[-1]
    verb = re.search(r"\b(?:assum(?:e|ing)|suppos(?:e|ing)|let|take|set|choose|fix|put)$", before)
    return (
        bool(verb)
        and not (before.endswith(f"we {verb and verb[0]}") and _defines_anew(phrase, here))
        and not wording.adopts(before)
    )


def _gives_first_range(phrase: Phrase, here: Context) -> bool:
    is_case = re.search(r"\b(?:if|when|whenever|provided|once|case)$", phrase.lead.removesuffix(phrase.introduction))
    return not is_case and is_new(phrase.chain, here)


def _defines_anew(phrase: Phrase, here: Context) -> bool:
    return phrase.chain.signs == ["="] and not here.knows(name_of(phrase.chain.sides[0]))


def _is_remarked_on(phrase: Phrase, *, claimed: bool, is_first: bool) -> bool:
    """Whether it is an example, or a value that is put in afterwards."""
    if not is_first and wording.EXAMPLE.search(phrase.lead) or wording.SETS_ASIDE.search(phrase.lead):
        return True
    if "case" in phrase.lead and wording.SETS_ASIDE.search(re.split("[,;.]", phrase.trail)[0]):
        return True
    is_value = phrase.chain.signs == ["="] and not letters_of(phrase.chain.sides[1]) and "dots" not in phrase.chain.text
    says_more = wording.unfamiliar(re.split("[,;.(]", phrase.lead)[-1]) or wording.unfamiliar(
        re.split("[,;.]", phrase.trail)[0]
    )
    return claimed and is_value and bool(says_more) and (phrase.role is not Role.WHERE or "case" in phrase.lead)


def _qualifies_words(phrase: Phrase, here: Context) -> bool:
    """Whether it is the condition of a statement in words: `the derivative vanishes when x = 1`."""
    before = phrase.lead.removesuffix(phrase.introduction)
    is_defining = phrase.role is Role.WHERE and not before.endswith("with")
    if phrase.role not in (Role.IF, Role.WHERE) or is_defining:
        return False
    if _gives_first_range(phrase, here) or (before.endswith("with") and _defines_anew(phrase, here)):
        return False
    words = re.split(r"[,;:.(¶]|\b(?:then|that|since|because)\b", re.sub(r"in the case (?=\w+$)", "", before))[-1]
    return bool(
        wording.unfamiliar(words) or re.search(r"\b(?:which|even|obvious|clear|useful|known|equality)\b", words)
    )


def _is_dismissed(phrase: Phrase, ending: str, sets_scene: bool) -> bool:
    """Whether its case is dealt with in words: `if x < 2 we are done`."""
    is_case = phrase.role is Role.SUPPOSE and re.search(r"\b(?:the|this) case$", phrase.lead)
    if not (is_case or phrase.role is Role.IF and not sets_scene):
        return False
    return bool(wording.unfamiliar(ending) or wording.DISMISSES.search(ending))
