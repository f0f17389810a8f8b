"""Give each chain of a sentence its role: a claim, a condition, or something that is only spoken of."""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import CALL
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.wording import ASSERTED, LOCAL, Role

_CONCLUDES = re.compile(
    r"then|hence|thus|\bso\b|particular|therefore|since|;|not(?:ic)?e|observe|recall|show|prove|claim"
)
_IS_SPOKEN_OF = re.compile(
    r"(?:is|are) (?:needed|required|necessary|sufficient|assumed|imposed)"
    r"|suffices|has (?:\w+ ){0,3}(?:solution|root)|defines"
)
_DEFINES, _ENDS_DEFINING = re.compile(r"\bdefine\b"), re.compile(r"(?:as|by|via|to be)(?: follows)?[:,]?")
_WEAK_CUES = ("for", "at", "on", "over", "with", "here", "given", "function", "set", "case", "once", "write", "take")


def assign_roles(sentence: Sentence) -> None:
    phrases = sentence.phrases
    for phrase, trail in zip(phrases, [*(p.lead for p in phrases[1:]), sentence.ending], strict=False):
        phrase.trail = trail
    carried = {phrase.chain.carried for phrase in phrases}
    for phrase in phrases:
        chain, goes_on = phrase.chain, phrase.chain.displayed and phrase.chain.sides[-1] in carried
        phrase.is_derivation = bool(chain.carried) or goes_on or (len(chain.signs) > 1 and not chain.is_bounding)
    mode: Role | None = None
    supposing = exists = claimed = False
    for index, phrase in enumerate(phrases):
        cue, phrase.introduction = _cue(phrase, supposing)
        exists = exists or bool(re.search("there (?:exist|is|are)|can (?:find|choose)", phrase.lead))
        if cue is Role.SUCH and re.search(r"\b(?:assumed|chosen|taken)\b[^,;]*\bthat$", phrase.lead):
            cue = Role.SUPPOSE
        if mode not in (None, Role.MENTION) and re.fullmatch(r"[,(] ?(?:so that|in particular|whence),?", phrase.lead):
            cue = Role.CLAIM
        if cue is Role.SUCH:
            cue = _after_such_that(phrases[: index + 1], mode, exists=exists, supposing=supposing)
        is_free = mode in (None, *ASSERTED) or (
            mode in LOCAL and re.search(r"\bwe (?:use|apply|combine)\b", phrase.lead)
        )
        if cue is Role.MENTION and is_free and wording.TO_GET.fullmatch(phrase.lead):
            cue = Role.CLAIM
        role = cue or _inherited(phrases, index, mode, claimed)
        is_announced = phrase.is_derivation or (phrase.lead.endswith(":") and phrase.chain.signs[:1] != ["="])
        if not cue and is_announced and phrase.chain.displayed and (len(phrase.lead.split()) > 2 or phrase.lead == ":"):
            role = role if role in (*ASSERTED, Role.SUPPOSE) else Role.CLAIM
        if re.match(r", which we (?:now |will |shall |henceforth )?assume\b", phrase.trail):
            role = Role.SUPPOSE
        is_equation = phrase.chain.signs[:1] == ["="] and not claimed
        if (
            is_equation
            and _ENDS_DEFINING.fullmatch(phrase.lead)
            and any(_DEFINES.search(p.lead) for p in phrases[:index])
        ):
            role = Role.LET  # define the cost of C on S as ...
        if role is Role.LET and _is_result(phrase):
            role = Role.CLAIM
        if mode not in LOCAL and re.match(r"[,;] (?:and )?(?:we|it|one)\b", phrase.lead):
            supposing = False
        if supposing and role in ASSERTED and not _CONCLUDES.search(phrase.lead):
            role = Role.SUPPOSE
        if re.search(r"\b(?:suppose|assume)\b", phrase.lead) and role not in ASSERTED:
            supposing = True
        supposing = supposing and role not in ASSERTED
        mode = role
        if role in ASSERTED and _is_antecedent(phrase):
            role = Role.IF
        elif role in (*ASSERTED, Role.ALL) and phrase.chain.signs == [":="]:
            role = Role.LET
        elif role in ASSERTED and _IS_SPOKEN_OF.match(phrase.trail):
            role = Role.MENTION
        phrase.role = role
        claimed = claimed or (phrase.is_claim and role is not Role.REASON)


def _after_such_that(phrases: list[Phrase], mode: Role | None, *, exists: bool, supposing: bool) -> Role:
    """The role of the last. It goes on with a condition, unless that gave a value, which leaves nothing to choose."""
    lead, previous = phrases[-1].lead, phrases[-2].chain if len(phrases) > 1 else None
    follows_claim = mode in (None, *ASSERTED)
    follows_value = previous is not None and previous.signs == ["="] and previous.is_range
    if exists or ("so that" in lead and (follows_claim or follows_value)):
        return Role.CLAIM
    if follows_value and re.search(r"\b(?:for|at|with) which\W*$", lead):
        return Role.CLAIM
    if "satisf" in lead:  # as the clause begins: `if the step satisfies`, but `..., the error satisfies`
        stretch = re.split(r"[;:]|,(?! and)|\bthen\b", " ⋄ ".join(phrase.lead for phrase in phrases))[-1]
        roles = [role for role, _ in wording.cues(stretch) if role in (*LOCAL, Role.LET, Role.SUPPOSE)]
        is_listed = supposing and not re.search(r";|\bthen\b", lead)
        is_main_verb = re.search(r"(?<!that )(?<!which )satisf(?:ies|y)\W*$", lead)
        if (
            is_main_verb
            and roles == [Role.ALL]
            and not is_listed
            and re.search(r"⋄ (?:the|its) (?!.*\b(?:that|which|whose)\b)", stretch)
        ):
            return Role.CLAIM  # for all t the error satisfies
        if roles and follows_claim:
            return roles[0]
        if is_main_verb and (", and satisf" in lead or not (roles or is_listed or mode is Role.LET)):
            return Role.CLAIM
    if mode and not follows_claim:
        return mode
    return Role.CLAIM if re.search("satisf(?:ies|y)", lead) and not supposing else Role.MENTION


def _cue(phrase: Phrase, supposing: bool) -> tuple[Role | None, str]:
    """The role that the words before a chain give it, and the words after the deciding phrase."""
    lead, chain = phrase.lead, phrase.chain
    role, end = None, 0
    for found, match in wording.cues(lead):
        between = lead[end : match.start()]
        unbroken = not re.search(r"[,;:]|\band\b", between) and match[0] not in ("then", "⇒")
        if role is Role.MENTION and found is Role.GOAL:
            pass
        elif found is Role.REASON and lead[:end].endswith("where") and not re.match("as|from|by", match[0]):
            pass  # where we used ...
        elif unbroken and found in ASSERTED and (role in (Role.MENTION, Role.GOAL) or _is_firm(role, lead[:end])):
            continue  # if we have ..., we need to have ..., define it by ...
        elif role is Role.MENTION and unbroken and found is Role.SUCH:
            continue
        elif match[0] in ("event", "events") and not chain.signs and match.end() == len(lead):
            continue  # the event A satisfies ...
        rest = lead[match.end() :]
        is_weak = match[0] in _WEAK_CUES and found not in ASSERTED
        if is_weak and chain.signs and not chain.is_range and (wording.unexplained(rest) or "," in rest):
            continue  # for the second term ...
        role, end = found, match.end()
    if role is Role.SUPPOSE and lead[:end].endswith("case") and (chain.carried or wording.END_OF_CASES.search(lead)):
        role = Role.CLAIM  # a note on the row before, or `in any case`
    if role in LOCAL and phrase.is_derivation and chain.displayed and re.search(r"\bwhich\W*$", lead):
        role = Role.CLAIM
    if role in LOCAL and chain.signs and not chain.is_range and re.search(r"\w.*[,:]", lead[end:]) and not supposing:
        role = Role.CLAIM  # if the graph is connected, ...
    defines_function = chain.signs[:1] in (["="], [":="]) and CALL.fullmatch(chain.sides[0])
    is_relation = chain.signs and not chain.is_range and not defines_function
    if role is Role.LET and is_relation and lead[:end].endswith("ing") and re.search(r"\w.*[,:]$", lead[end:]):
        role = Role.CLAIM  # taking expectations, ...
    if role in (Role.LET, Role.SUPPOSE) and re.match(r" (?:\w+ )?(?:[0-9]+|[ivx]+|[a-z])\b", lead[end:]):
        end += len(re.split(r"(?<=\w)[:.)]", lead[end:])[0]) if "case" in lead else 0
    return role, lead[end:]


def _is_firm(role: Role | None, lead: str) -> bool:
    is_condition = re.search(r"\b(?:if|when|whenever|provided|assuming|where|defined?|denoted?)$", lead)
    return bool(is_condition) or (role is Role.SUPPOSE and not lead.endswith("case"))


def _inherited(phrases: list[Phrase], index: int, mode: Role | None, claimed: bool) -> Role:
    """The role of a chain that no cue precedes."""
    phrase = phrases[index]
    chain, bare = phrase.chain, not re.search(r"\w", phrase.lead)
    if mode is None or chain.carried:
        return mode if mode in (Role.MENTION, Role.GOAL, Role.SUPPOSE) else Role.CLAIM
    if mode in ASSERTED:
        previous = phrases[index - 1].chain
        if bare and chain.is_range and claimed and "¶" not in phrase.lead and not previous.is_range:
            return Role.IF  # x < x^2, x > 1
        joined = "and" in phrase.lead.split() or (bare and chain.is_range and phrase is not phrases[-1])
        return mode if (joined and not chain.displayed) or mode is Role.GOAL else Role.CLAIM
    if mode not in LOCAL or not chain.signs:
        opens_participle = re.search(r"ing\b", phrases[0].lead) and "," in phrase.lead and not chain.is_range
        return Role.CLAIM if mode is Role.LET and opens_participle and "and" not in phrase.lead else mode
    later = [other for other in phrases[index + 1 :] if other.chain.signs]
    if bare and chain.displayed and re.search(r"\bthen\b.*probability", phrases[index - 1].lead):
        return Role.CLAIM
    if not claimed and re.match(r"\W*(?:then|we|one|it)\b", phrase.trail) and not chain.displayed:
        return mode
    if chain.displayed and not chain.is_range and re.search(r"\w+ing,$", phrase.lead):
        return Role.CLAIM  # summing over t and dividing, ...
    if chain.is_range:
        return mode if claimed or later or "and" in phrase.lead or chain.signs == ["in"] else Role.CLAIM
    if "and" in phrase.lead.split() and "¶" not in phrase.lead:
        is_where = mode is Role.WHERE and chain.signs[0] in ("=", ":=")
        return mode if not claimed or is_where or not later else Role.CLAIM
    is_listed = bare and later and later[0].lead in (",", "and", ", and") and not chain.displayed
    if is_listed and mode is Role.WHERE and phrases[0].role is Role.LET and not claimed:
        return mode  # let X be such, with A, B and C
    if claimed and not later and "¶" not in phrase.lead:
        return mode
    return Role.CLAIM


def _is_result(phrase: Phrase) -> bool:
    """Whether it is the inequality that a substitution gives, as after `Substituting:`."""
    chain = phrase.chain
    is_inequality = chain.displayed and chain.signs[:1] in (["<"], ["<="], [">"], [">="]) and not chain.is_range
    return is_inequality and bool(re.fullmatch(r"[:,]|(?:substituting|plugging)[\w ]*[:,]|.*\bby writing", phrase.lead))


def _is_antecedent(phrase: Phrase) -> bool:
    leads_on = re.match(r"[¶ ]*(?:⇒|⇔)|implies", phrase.trail) and not re.search("⇒|⇔|implies", phrase.lead)
    return bool(leads_on) and not phrase.chain.carried and (len(phrase.chain.signs) == 1 or phrase.chain.is_range)
