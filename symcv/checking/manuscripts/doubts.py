"""The reasons not to call a step false, even where it fails."""

import re
from collections.abc import Iterator
from itertools import permutations

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.clauses import Clause
from symcv.checking.manuscripts.facts import Context, Doubt, Fact, Kind
from symcv.checking.manuscripts.restrictions import earlier_doubts, own_doubts
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.steps import Step
from symcv.checking.manuscripts.wording import Role
from symcv.core.tree import subterms
from symcv.syntax.tokens import excerpt


def doubts_on(step: Step, phrase: Phrase, clause: Clause, vouched: list[Fact]) -> list[Doubt]:
    """`vouched` are the facts of the formula's own comments."""
    words, here = clause.words, clause.here
    commented = frozenset().union(*(fact.subjects for fact in vouched if fact.node.op != "integer"))
    if commented:
        # The author has given this formula's range, which settles what the text left open about these variables.
        found = [doubt for doubt in step.doubts if doubt.reason.partition(" ")[0] not in commented]
        found = [] if step.statement.variables <= commented else [*found, *map(Doubt, clause.doubts)]
    else:
        reasons = [*clause.doubts, *_from_shape(step, phrase, words, here), *_from_words(phrase, here)]
        qualifiers = (Doubt(reason, only_narrows=True) for reason in _qualifiers(step, phrase, clause))
        found = [
            *step.doubts,
            *map(Doubt, reasons),
            *qualifiers,
            *own_doubts(step, phrase, clause.phrases, words),
            *earlier_doubts(step, here),
        ]
    if phrase.role is Role.GOAL and re.search(
        r"suffic|enough|need|want|wish|must|remains|whether|would|^to ", phrase.lead
    ):
        found.append(Doubt("it is put as a goal"))
    if step.written.op == "=" and any(t.op == "number" and t.value.denominator > 1 for t in subterms(step.written)):
        found.append(Doubt("its decimals may be rounded"))
    return found


def _from_shape(step: Step, phrase: Phrase, words: str, here: Context) -> Iterator[str]:
    if phrase.is_derivation:
        return
    statement, is_conditional = step.statement, any(fact.kind is Kind.LOCAL for fact in step.given)
    pairs = (statement.args, statement.args[::-1])
    bounds_a_variable = any(side.op == "variable" and side.value not in other.variables for side, other in pairs)
    has_number = any(side.rational is not None for side in step.written.args)
    unread = [here.unread_lines[name] for name in sorted(statement.variables) if name in here.unread_lines]
    if bounds_a_variable and not is_conditional:
        yield "it may state a condition"
    elif unread and (wording.CONSEQUENCE.search(words) or phrase.role is Role.REASON):
        yield f"it may follow from line {unread[0].line}, which could not be read in full"
    elif statement.op == "=" and statement.variables and has_number and not is_conditional:
        yield "it may be an equation to solve"


def _qualifiers(step: Step, phrase: Phrase, clause: Clause) -> Iterator[str]:
    """Words that may bring in a fact on the variables."""
    if not phrase.is_derivation and (framing := wording.framing(phrase.introduction, "")):
        yield f'the words "{excerpt(framing)}" may qualify it'
    for other in clause.phrases:
        if not other.chain.signs and re.search(r"\b(?:on|in|under|within|outside|inside)$", other.lead):
            yield f"it may be confined to {excerpt(other.chain.text)}"
    yield from _ties(step, clause.here)
    lead = clause.words.partition("⋄")[0] + phrase.lead if phrase.chain.carried else phrase.lead
    is_conditional = any(fact.kind is Kind.LOCAL for fact in step.given)
    if cited := wording.CITES.match(phrase.trail.lstrip(", ")):
        yield f'it may follow from "{cited[0]}"'
    if step.statement.variables and not is_conditional and (reason := _reason_in_words(lead, clause.here.last_prose)):
        yield f'it may follow from "{excerpt(reason)}"'


def _ties(step: Step, here: Context) -> Iterator[str]:
    """Quantities with names, such as a round and a horizon, may be related although no formula says so."""
    names, quantities = step.statement.variables, here.notation.quantities
    for first, second in permutations(sorted(names), 2):
        is_related = any({first, second} <= node.variables for node in step.given.values())
        are_named = first in quantities and (second in quantities or quantities[first])
        if not is_related and (are_named or second == first.replace("min", "max")):
            yield f"{first} is a named quantity, and so may depend on {second}"
            return


def _reason_in_words(lead: str, last_prose: str) -> str:
    """What a formula is said to follow from, unless that is a well-known way to compute."""
    if cited := wording.CITES.search(lead):
        return cited[0]
    for given in wording.GIVES_REASON.finditer(lead):
        if wording.unrecognised(given["reason"] or given["source"]):
            return given[0].strip(", ")
    if not (drawn := wording.DRAWS.search(lead)):
        return ""
    reason = lead[: drawn.start()].strip(", ") or last_prose
    return reason if wording.unfamiliar(reason) else ""


def _from_words(phrase: Phrase, here: Context) -> Iterator[str]:
    chain = phrase.chain
    if framing := wording.framing(
        "", phrase.trail if not phrase.is_derivation else re.split(r"\b(?:but|only)", phrase.trail)[0]
    ):
        yield f'the words "{excerpt(framing)}" may qualify it'
    note = re.match(r"[ ,]*\(([^()¶]*)\)", phrase.trail) if chain.displayed else None
    if note and wording.unfamiliar(note[1]):
        yield f'the words "{excerpt(note[1])}" may qualify it'
    if phrase.lead.endswith("so that") and not phrase.is_derivation:
        yield "it may state a condition"
    if re.search(r"(?<![\w}])\s*\[[^][+-]*(?:\([^()]*\))?\s*/\s*\w+\s*\](?!\s*\^)", chain.text):
        yield "its square brackets may take the integer part"
    if chain.is_annotated:
        yield "a note on the formula may state a condition"
    if here.standing_doubt:
        yield here.standing_doubt


def second_thoughts(sentence: Sentence, words: str, recent: list[list[Step]]) -> None:
    """Doubt the steps of the `recent` sentences, if this one takes them back or adds a condition."""
    looks_back = wording.LOOKS_BACK.match(sentence.opening)
    retracts = None
    if looks_back or not sentence.phrases:
        retracts = (wording.DENIAL if looks_back else wording.DISOWNS).search(words)
    if looks_back and not retracts:
        retracts = wording.CONDITIONAL.search(words) or wording.HEDGE.search(words)
    for step in recent[-1] if retracts and recent else ():
        step.doubts.append(Doubt(f'the next sentence says "{retracts and retracts[0]}"'))
    is_footnote = re.match(r"\s*(?:\(|\[\^)", words) and any(phrase.chain.is_range for phrase in sentence.phrases)
    if late := wording.QUALIFIES_LATE.search(words) or (is_footnote and re.search(r"\w[\w ]*\w|⋄", words)):
        for step in (step for steps in recent for step in steps):
            step.doubts.append(Doubt(f'a later sentence says "{late[0]}"'))
