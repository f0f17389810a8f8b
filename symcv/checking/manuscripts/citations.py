"""What a sentence does by citing a statement: it turns to its proof, or puts an assumption in force.

A cited lemma is no premise, since its hypotheses in words cannot be checked where it is applied.
"""

import re
from dataclasses import replace

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.facts import Kind
from symcv.checking.manuscripts.scopes import Scopes
from symcv.checking.manuscripts.sentences import Sentence
from symcv.checking.manuscripts.walking import Break

_UNDER_ASSUMPTION = re.compile(
    r"""(?:^\W*(?:(?:then|now|hence|thus|so|we)[ ])*|[,(][ ]?)(?:(?P<lasts>suppose|assume)(?:[ ]that)?|under|by|using)
    (?:[ ]assumptions?)?(?P<cited>(?:[ ,-]+(?:and[ ])?ref)+)(?:[ ]holds?|[ ](?:is|are)[ ]satisfied)?
    (?=[ ]*(?:$|[,.)⋄]|we\b|and[ ](?:let|that|⋄)))""",
    re.VERBOSE,
)
_STATEMENT = r"(?:(?:the )?(?:main )?(?:theorem|lemma|proposition|corollary)s?(?: ref)?|ref)\b"
_TURNS_TO_PROOF = re.compile(
    r"\W*(?:(?:(?:now|next|finally|first|in this \w+),? )*we (?:(?:can|will|are|now|first|next|finally|ready to) )*"
    rf"(?:prove|(?:turn|return|proceed) to (?:the proof of|prove|proving))|of) {_STATEMENT}"
)
_SPEAKS_OF_OTHERS = wording.any_of(
    r"(?:theorem|lemma|proposition) ref, (?:return|back) to the \w+, prove [\w ]*in turn"
)
_PROVES_IT_AS_STATED = re.compile(r"(?:\bprov(?:e|ing)|proof (?:of|for)|^\W*of) (?:\w+ )?ref\W*(?:$|we\b)")


def note_what_is_proved(sentence: Sentence, scopes: Scopes, *, in_title: bool) -> None:
    """A title that cites a statement, or a sentence such as `We now prove Theorem 2`, begins its proof."""
    words, cited = sentence.words, sentence.cited
    is_announced = _TURNS_TO_PROOF.match(words) or (in_title and cited)
    if is_announced and not (len(cited) == 1 and scopes.is_proving(cited[0])):
        is_plain = len(re.findall(r"\bref\b", words)) == len(cited) == 1 and _PROVES_IT_AS_STATED.search(words)
        scopes.follow(Break("heading", "distant proof"))
        scopes.follow(Break("of", cited[0] if is_plain else ""))
    elif scopes.here.kind == "document" and _SPEAKS_OF_OTHERS.search(words):
        scopes.is_unclear |= any(scopes.labelled[number] is not scopes.theorem for number in cited) or not cited


def adopt_assumptions(sentence: Sentence, words: str, scopes: Scopes) -> None:
    here, found = scopes.here, _UNDER_ASSUMPTION.search(words)
    if found and found["cited"].count("ref") == len(re.findall(r"\bref\b", words)) and not wording.DENIAL.search(words):
        adopted = [fact for number in sentence.cited for fact in scopes.assumed_in(number)]
        for fact in adopted:
            here.add(replace(fact, kind=Kind.SUPPOSED if found["lasts"] else Kind.LOCAL))
        if adopted and here.kind == "theorem" and (here.has_claim or here.last_prose):  # it is for one part
            here.part_conditions += adopted
            here.conditional_clauses += 2
