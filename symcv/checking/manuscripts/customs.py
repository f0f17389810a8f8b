"""The ranges that go without saying: a step size is positive, and the d of R^d is a natural number.

They serve only for a variable that has no range in force, and only in a proof.
"""

import re
from collections.abc import Iterator

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import is_name
from symcv.checking.manuscripts.facts import Context, Fact, Kind, stem
from symcv.checking.manuscripts.notation import name_of
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.wording import Role
from symcv.core.tree import Node, apply, variable

Range = tuple[tuple[str, int], ...]

_POSITIVE, _NONNEGATIVE, _COUNT = ((">", 0),), ((">=", 0),), (("integer", 0), (">=", 1))
_CHANCE, _FRACTION = ((">=", 0), ("<=", 1)), ((">", 0), ("<", 1))
_THINGS = "samples|observations|arms|experts|rounds|iterations|episodes|folds|classes|agents|clients|workers"
_BY_NOUN: dict[str, Range] = {
    r"step[ -]?sizes?|learning rates?|bandwidth|(?:time )?horizon": _POSITIVE,
    r"radius|diameter|standard deviation|variance|(?:lipschitz|smoothness) constant": _NONNEGATIVE,
    r"regulari[sz]ation parameter": _NONNEGATIVE,
    rf"(?:sample|batch) size|number of (?:{_THINGS})": _COUNT,
    "discount factor": ((">=", 0), ("<", 1)),
    "(?:failure |with )probability": _CHANCE,
}
_BY_SUFFIX: dict[str, Range] = {
    r"- ?(?:strongly|smooth|lipschitz|sub-?gaussian|differentially)": _NONNEGATIVE,
    rf"(?:independent )?(?:{_THINGS})\b": (("integer", 0), (">=", 0)),
}
_LETTER = r"(\\[a-z]+|[a-z])"
_BY_FORM: dict[str, Range] = {
    r"\\mathbb\s*\{?R\}?\s*\^\s*\{?([dnmpk])(?:\s*\}|\b(?!\s*[-+/]))": _COUNT,
    r"\\in\s*\[\s*([dmnHKT])\s*\](?!\s*[_^])": _COUNT,
    r"\\sum\s*_\s*\{\s*\w\s*=\s*1\s*\}\s*\^\s*(?:([dmnKT])|\{\s*([dmnKT])\s*\})": _COUNT,
    r"\\sim\s*(?:N|\\math(?:cal|rm|sf)\s*\{?N\}?)\s*\([^,()]*,\s*(\\sigma)\s*\^\s*\{?2\}?\s*\)": _POSITIVE,
    rf"\b(?:Poisson|Poi)\s*\}}?\s*\(\s*{_LETTER}\s*\)": _POSITIVE,
    rf"\b(?:Bernoulli|Bern?)\s*\}}?\s*\(\s*{_LETTER}\s*\)": _CHANCE,
    rf"\bBin(?:om|omial)?\s*\}}?\s*\([^,()]*,\s*{_LETTER}\s*\)": _CHANCE,
    rf"\bBin(?:om|omial)?\s*\}}?\s*\(\s*{_LETTER}\s*,": _COUNT,
}
_CONFIDENCE = re.compile(r"\s*\(?\s*1\s*-\s*\d?\s*(\\delta)\s*\)?\s*")
_BEFORE_NOUN = r"(?:^|, |\b(?:an?|the|with|of|any|uses?|using|constant|fixed|adaptive|⋄ and) )"
_MAY_DIFFER = wording.any_of("negative, zero, possibly, may be, allow\\w*, empty, signed")


def note_customs(sentence: Sentence, words: str, here: Context) -> None:
    for phrase in sentence.phrases:
        if _may_rename(phrase):
            renamed = {name_of(name.strip("| ")) for name in phrase.chain.subjects or phrase.chain.sides[:1]}
            here.customs = {name: facts for name, facts in here.customs.items() if name not in renamed}
        for name, ends in _implied_by(phrase) if not _MAY_DIFFER.search(words) else ():
            facts = [Fact(_condition(variable(name), *end), phrase.chain.place, Kind.INTRODUCED) for end in ends]
            is_known = {fact.node for fact in facts} == {fact.node for fact in here.customs.get(name, ())}
            here.customs = here.customs if is_known else here.customs | {name: facts}


def _may_rename(phrase: Phrase) -> bool:
    """Whether the letter is introduced or described, and so may mean something else from here on."""
    if phrase.role in (Role.LET, Role.ALL) or phrase.chain.sides[0].startswith("|"):
        return True
    noun = phrase.lead.rpartition(" ")[2]
    is_described = (noun.isalpha() and wording.unfamiliar(noun)) or re.match(r"-|(?:is|be|denotes?) ", phrase.trail)
    return bool(is_described) and not phrase.chain.signs


def customary(here: Context, facts: list[Fact]) -> list[Fact]:
    """For the variables that these facts neither define nor compare with a number."""
    conditions = [fact for fact in facts if fact.kind is not Kind.LINE and (fact.sure or fact.kind is Kind.LOCAL)]
    bounding = (fact for fact in conditions if any(side.rational is not None for side in fact.node.args[:2]))
    placed = {name for fact in bounding for name in fact.subjects} | {fact.defines for fact in conditions}
    is_real = {name for fact in conditions if fact.is_type and fact.node.op == "=" for name in fact.subjects}
    taken = (
        placed
        | is_real
        | {"e", "pi"}
        | set(map(stem, here.notation.not_numbers))
        | {name for name in here.notation.random if name.isupper()}
    )
    return [fact for name, own in here.customs.items() if name not in taken for fact in own]


def _implied_by(phrase: Phrase) -> Iterator[tuple[str, Range]]:
    chain = phrase.chain
    for form, ends in _BY_FORM.items():
        yield from ((name_of(found[found.lastindex or 0]), ends) for found in re.finditer(form, chain.text))
    if phrase.lead.endswith(("probability", "probability at least")) and (level := _CONFIDENCE.fullmatch(chain.text)):
        yield name_of(level[1]), _FRACTION
    if is_name(chain.text):
        for noun, ends in _BY_NOUN.items():
            is_named = re.match(
                rf"(?:be|is|denotes?) (?:the|an?) (?:{noun})(?:\.|,? and|,? (?:let|then|we)|,$|$)", phrase.trail
            )
            yield from [(name_of(chain.text), ends)] * bool(
                is_named or re.search(rf"{_BEFORE_NOUN}(?:{noun})$", "⋄ " * phrase.lead.startswith("and") + phrase.lead)
            )
        yield from ((name_of(chain.text), ends) for words, ends in _BY_SUFFIX.items() if re.match(words, phrase.trail))


def _condition(x: Node, sign: str, end: int) -> Node:
    return apply(sign, x) if sign == "integer" else apply(sign, x, end)
