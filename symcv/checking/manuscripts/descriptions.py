"""Find the words that describe a variable, as `a positive integer` does."""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.sentences import Phrase
from symcv.checking.manuscripts.wording import Role


def description_of(first: Phrase, last: Phrase) -> tuple[str, str]:
    """The words that qualify a group: before it, back to the cue, and after it, as in `be a positive integer`."""
    before = re.split(r"[;:.(]|\band\b|,(?! ?(?:real|positive|non|integer))", first.introduction)[-1]
    if not first.is_condition:
        before = " ".join(re.split(r"\b(?:the|an?|of|in|to|that)\b", before)[-1].split()[-2:])
    elif first.chain.signs:  # in `a class of dimension d > 0`, only the last noun is about d
        before = re.sub(r".*(?<!number) (?:of|with) (?=\w)", "", before)
    after = last.trail
    cut = next((match.start() for _, match in wording.cues(after) if not _is_noun(match)), len(after))
    after = re.split(
        r"[;:.)¶]|\band *$|,(?! ?(?:real|positive|non|integer))"
        r"|\bwe\b|\bthe (?:following|inequality|bound|estimate|identity)",
        after[:cut],
    )[0].strip()
    describes = wording.DESCRIBES.match(after) or wording.TYPES.match(after) or wording.SPECIAL_NUMBERS.match(after)
    if first.role is Role.LET and first.chain.is_range and re.match(r" ?\(", last.trail):
        return before.strip(), last.trail.strip(" (").partition(")")[0]
    qualifies = first.is_condition and (
        wording.HEDGE.match(after)
        or re.match(r"[a-z]+ (?:the|an?|its) ", after)
        and not re.match(r"(?:and|then|so|for|times) ", after)
        or re.match(
            r"(?:in|as|on|over|from|and|that|which|less|greater|at|between|above|below|\w+er than|\w+ible)\b", after
        )
    )
    if re.match(r"(?:and|has|have|one)$|one has|and (?:\w+ing|covariance matrix)$", after) or not (
        describes or qualifies
    ):
        after = ""
    return before.strip(), after


def _is_noun(cue: re.Match[str]) -> bool:
    """Whether a word that is often a cue belongs to a description here, as in `be a set`."""
    before = cue.string[: cue.start()]
    if before.endswith("stands "):
        return True
    if re.match(r"as (?:in|above|before|defined)|at (?:most|least)|from\b|on the|over the", cue.string[cue.start() :]):
        return not before.strip() or bool(wording.DESCRIBES.match(before))
    if wording.DESCRIBES.match(before) and re.search(r"\b(?:an?|the|be|is|are) $", before):
        return True
    if cue[0] in ("set", "function", "given"):
        return bool(re.search(r"\b(?:an?|the|be|is|are)\b(?!.*\band\b)", cue.string[: cue.start()]))
    return cue[0] in ("denote", "denotes", "has", "have")


def head_of(before: str, after: str) -> str:
    """The part of a description that says what a thing is: `the number of`, but not the `vectors` after it."""
    before, after = re.split(r"\b(?:of|in|on|to|with)\b", before)[-1], after.replace("sequence of ", "")
    cut = r"(?<=number of)|(?<!number) (?:of|in|on|to|with|from|that|which|whose|between|than)(?: |$)"
    return f"{before} {re.split(cut, after)[0]}"
