"""Tell the conditions that an author adopts from those that are only spoken of, as in `with equality if a = b`."""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import CALL, arguments_in, is_name
from symcv.checking.manuscripts.facts import Context
from symcv.checking.manuscripts.introductions import is_new
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.wording import Role

_RESTATES = re.compile(
    r"\W*(?:which (?:implies|means|gives)(?: that)?|(?:or )?equivalently|that is|ie|in other words)\W*"
)
_JUSTIFIES = re.compile(
    r"\bwhere\b.*\b(?:follows? from|appl(?:y|ied)|invoked?|due to|comes from|relies on|holds (?:by|since))\b[^,]*$"
)
_GIVES_REASON = re.compile(r"by (?!(?:our |the )?(?:assum|hypo|defin|choice|constr))")
_PASSES_ON = re.compile(  # from one value to others
    rf"(?:as for|from|holds for) ⋄|⋄ to\b|⋄ [^,;]*{wording.DISMISSES.pattern}[^,;]*[,;] (?:and|while|but|in|otherwise)"
)
_OF_OTHER_CLAIMS = re.compile(  # on what others have done, or on how good a bound is
    r"\b(?:unlike|previous (?:\w+s|work)|prior work|with equality|(?:is|are) (?:sharp|tight|needed|necessary))\b"
    r"|(?<!\bis )(?<!are )(?<!\bwe )(?<!have )(?<!\bbe )(?<!\bas )\bassumed(?: that)?$"
)
_PICKS = re.compile(r"\bthe (?:first|last|earliest|latest|least|\w+est|minim\w+|maxim\w+|number of|set of)[\w -]*$")
_GUARDS = re.compile(r"^\W*(?:such that|with|(?:for|at|in|on) which|satisfying|where|when|that satisf\w+)$")
_SPEAKS_OF = re.compile(
    r"\b(?:statement|assertion|predicate|property|(?:probability|event|chance) (?:that|of)|indicator (?:\w+ )?of):?$"
)


def recast_asides(sentence: Sentence, here: Context, *, states_theorem: bool) -> None:
    """An aside supports no proof and rules out a refutation, since its opposite may be what holds."""
    phrases = sentence.phrases
    asserts = any(phrase.is_claim for phrase in phrases)
    is_paired = re.search(r"\bresp(?:ectively)?\b" + " ⋄" * (sum(p.is_claim for p in phrases) < 2), sentence.words)
    defines = any(phrase.role is Role.LET and phrase.chain.signs for phrase in phrases)
    claimed = sets_scene = in_aside = in_alternatives = False
    for index, phrase in enumerate(phrases):
        in_alternatives = (in_alternatives and not phrase.is_claim) or bool(wording.ALTERNATIVES.search(phrase.lead))
        if phrase.is_condition and phrase.chain.signs and (role := _as_assertion(phrase, phrases[:index], here)):
            phrase.role = role
        elif phrase.is_condition and phrase.chain.signs:
            lasts = sets_scene or defines or _gives_first_range(phrase, here)
            in_aside = (
                (in_aside and not wording.cues(phrase.lead))
                or bool(is_paired or in_alternatives or _SPEAKS_OF.search(phrase.lead))
                or _is_one_possibility(phrase, phrases[:index])
                or (states_theorem and not (asserts or sets_scene) and _may_be_concluded(phrase, sentence))
                or (not (asserts or sets_scene or states_theorem) and _is_put_on_show(phrase))
                or _picks_out(phrase, phrases[:index])
                or _is_only_entertained(phrase, here)
                or _is_remarked_on(phrase, claimed=claimed, is_first=not index)
                or (not sets_scene and (asserts or not states_theorem) and _qualifies_words(phrase, here))
                or (not (asserts or states_theorem) and _is_dismissed(phrase, sentence.ending, lasts=lasts))
            )
            phrase.role = Role.MENTION if in_aside else phrase.role
        sets_scene = not phrase.is_claim and (sets_scene or phrase.role in (Role.LET, Role.SUPPOSE))
        claimed = claimed or phrase.is_claim


def _as_assertion(phrase: Phrase, before: list[Phrase], here: Context) -> Role | None:
    """What stands where a condition would is a claim if it is said to follow, or comes with a reason."""
    if phrase.chain.signs[0] in ("=", ":=") and phrase.chain.is_range:
        return None
    call = CALL.fullmatch(phrase.chain.sides[0]) if phrase.role is Role.WHERE and phrase.chain.signs[0] == "=" else None
    if call and "'" in call["name"] and name_of(call["name"].replace("'", "")) in here.notation.functions:
        is_formula = all(map(is_name, arguments_in(call["parameters"]))) and letters_of(phrase.chain.sides[1])
        is_derived = any("differentiable" in each.lead for each in (*before, phrase))
        return Role.CLAIM if is_formula and is_derived else None  # f is differentiable, with f'(x) = ...
    if before and before[-1].chain.signs and _RESTATES.fullmatch(phrase.lead):
        return Role.CLAIM
    is_range, is_inequality = phrase.chain.is_range, phrase.chain.signs[0] in ("<", "<=", ">", ">=")
    if re.fullmatch(r"\W*here", phrase.lead) and is_inequality and not is_range:
        return Role.CLAIM
    if _JUSTIFIES.search(phrase.lead) and phrase.role is not Role.ALL and any(other.is_claim for other in before):
        return Role.REASON
    has_reason = _GIVES_REASON.match(phrase.trail) or " which by " in phrase.lead
    may_follow = (not is_range or phrase.role in (Role.WHERE, Role.LET)) and phrase.lead != "let"
    return Role.CLAIM if has_reason and may_follow else None


def _is_one_possibility(phrase: Phrase, before: list[Phrase]) -> bool:
    """Whether it speaks, in words that are not known to adopt it, of a variable whose range was just given."""
    ranged = {name for other in before if other.is_condition and other.chain.signs for name in other.chain.subjects}
    if not phrase.chain.is_range or not ranged.issuperset(phrase.chain.subjects) or any(p.is_claim for p in before):
        return False
    lead = re.split(r"\b(?:and|but)\b|[,(] ?(?=where|with|let|assume|suppose|such that|so that)", phrase.lead)[-1]
    trail = re.split(r"[,;.)]|\b(?:and|then)\b", phrase.trail)[0] * (phrase.chain.signs == ["="])
    words = re.sub(r"\b(?:small|large|enough|sufficiently|fine|chosen)\b", "", f"{lead} {trail}")
    return not wording.adopts(words) or bool(
        re.search(r"\b(?:case|giving)\b", words) and not lead.endswith("the case where")
    )


def _may_be_concluded(phrase: Phrase, sentence: Sentence) -> bool:
    """As the end of a theorem's `the method returns a point with x < 1`."""
    is_last = phrase is sentence.phrases[-1] and not re.search(r"\w", phrase.trail)
    said = " ".join(other.lead for other in sentence.phrases)
    is_with = phrase.role is Role.WHERE and re.search(r"\bwith\b[\w ]*$", phrase.lead) and phrase.chain.signs != ["="]
    return bool(is_last and is_with and not re.search(r"\b(?:if|when|whenever|provided|where|for)\b", said))


def _is_put_on_show(phrase: Phrase) -> bool:
    """Whether a displayed inequality has only a `for` or a `with` to make it a condition."""
    chain = phrase.chain
    is_inequality = chain.signs[0] in ("<", "<=", ">", ">=") and not chain.is_range
    return chain.displayed and is_inequality and bool(re.search(r"\b(?:for|with)$", phrase.lead))


def _picks_out(phrase: Phrase, before: list[Phrase]) -> bool:
    """Whether it is on the t of `let T be the first time t such that ...`, which means nothing outside that phrase."""
    if len(before) < 2 or not _PICKS.search(before[-1].lead) or not _GUARDS.search(phrase.lead):
        return False
    named, running = (set(map(name_of, each.chain.subjects)) for each in before[-2:])
    return bool(named) and bool(running) and not named & running


def _is_only_entertained(phrase: Phrase, here: Context) -> bool:
    """Whether an assumption comes with words that are not known to adopt it: `one might suppose`."""
    before = re.split(r"[,;:.()¶]|\b(?:and|so)\b", phrase.lead.removesuffix(phrase.introduction))[-1]
    verb = re.search(r"\b(?:assum(?:e|ing)|suppos(?:e|ing)|let|take|set|choose|fix|put)$", before)
    if not verb or wording.adopts(before):
        return False
    return not (before.endswith(f"we {verb[0]}") and _defines_anew(phrase, here))


def _gives_first_range(phrase: Phrase, here: Context) -> bool:
    is_case = re.search(r"\b(?:if|when|whenever|provided|once|case)$", phrase.lead.removesuffix(phrase.introduction))
    return not is_case and is_new(phrase.chain, here)


def _defines_anew(phrase: Phrase, here: Context) -> bool:
    return phrase.chain.signs == ["="] and not here.knows(name_of(phrase.chain.sides[0]))


def _is_remarked_on(phrase: Phrase, *, claimed: bool, is_first: bool) -> bool:
    """Whether it is an example, or a value that is put in afterwards."""
    is_example = not is_first and wording.EXAMPLE.search(phrase.lead)
    if (
        is_example
        or "intuition" in phrase.lead + phrase.trail
        or _OF_OTHER_CLAIMS.search(phrase.lead)
        or wording.SETS_ASIDE.search(phrase.lead)
    ):
        return True
    if "case" in phrase.lead and wording.SETS_ASIDE.search(re.split("[,;.]", phrase.trail)[0]):
        return True
    is_value = phrase.chain.signs == ["="] and not letters_of(phrase.chain.sides[1]) and "dots" not in phrase.chain.text
    says_more = any(map(wording.unfamiliar, (re.split("[,;.(]", phrase.lead)[-1], re.split("[,;.]", phrase.trail)[0])))
    is_passed = phrase.role in (Role.IF, Role.SUPPOSE) and _PASSES_ON.search(f"{phrase.lead} ⋄ {phrase.trail}")
    if is_value and is_passed:
        return True
    return claimed and is_value and says_more and (phrase.role is not Role.WHERE or "case" in phrase.lead)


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
        wording.unfamiliar(words) or re.search(r"\b(?:which|even|trivial|obvious|clear|useful|known|equality)\b", words)
    )


def _is_dismissed(phrase: Phrase, ending: str, *, lasts: bool) -> bool:
    """Whether its case is dealt with in words: `if x < 2 we are done`."""
    is_case = phrase.role is Role.SUPPOSE and re.search(r"\b(?:the|this) case$", phrase.lead)
    if not (is_case or (phrase.role is Role.IF and not lasts)):
        return False
    return bool(wording.unfamiliar(ending) or wording.DISMISSES.search(ending))
