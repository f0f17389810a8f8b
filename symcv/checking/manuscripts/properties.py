"""Find what a clause says of a function or a random variable in words: `let f be convex and L-smooth`.

A description counts only if every word of it is known, since `convex on [0, 1]` or `smooth near 0` say less.
"""

import re
from collections.abc import Iterator

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import MAPPING, WHOLE_SPACE, Chain, is_name, is_name_list, split_at_commas
from symcv.checking.manuscripts.sentences import Phrase
from symcv.checking.manuscripts.terms import Property
from symcv.checking.manuscripts.wording import Role

# In these patterns, a formula stands as its position between angle brackets.
_VALUE = r"(?:⟨(?P<value>\d+)⟩|(?P<zero>zero|0))"
_TRAITS = {
    "strongly convex": rf"{_VALUE} -? ?strongly[ -]convex"
    r"|strongly[ -]convex with (?:parameter|modulus) ⟨(?P<late>\d+)⟩",
    "smooth": rf"{_VALUE} -? ?smooth"
    r"|(?:with|has|have) (?:an? )?⟨(?P<late>\d+)⟩ -lipschitz(?:[ -]continuous)? gradients?",
    "Lipschitz": rf"{_VALUE} -? ?lipschitz(?:[ -]continuous)?"
    r"|lipschitz(?: continuous)? with (?:lipschitz )?constant ⟨(?P<late>\d+)⟩",
    "convex": r"(?:strictly |strongly )?convex",
    "concave": r"(?:strictly |strongly )?concave",
    "increasing": r"increasing|non-? ?decreasing",
    "decreasing": r"decreasing|non-? ?increasing",
    "nonnegative": r"non-? ?negative",
    "of mean": rf"(?:with |has |have )?(?:common )?(?:mean|expectation)[ -]{_VALUE}|zero[ -]mean|cent(?:e?red)",
    "of variance": r"(?:with )?variance ⟨(?P<value>\d+)⟩",
    "Rademacher": r"rademacher",
    "a metric": r"(?:metric|distance)(?: space| on ⟨\d+⟩)?",
    "": r"""an?|also|both|and|,|twice|continuous(?:ly)?|differentiable|closed|proper|smooth|real(?:-valued)?|measurable
        |bounded|integrable|monoton(?:e|ic|ically)|strictly|(?:loss |objective )?functions?|maps?|independent
        |identically distributed|(?:random )?(?:variable|vector)s?|gaussian|normal
        |(?:⟨\d+⟩ -)?sub-?gaussian|complete""",
}
_TRAIT = {name: re.compile(" ?(?:" + re.sub(r"\n *", "", words) + r")(?![\w-])") for name, words in _TRAITS.items()}
_COPULA = re.compile(r" (?:be|is|are)(?: assumed to be)?\b| (?=has |have )")
_ENDS = re.compile(
    r" ?(?:$|[.;:)]|(?:then|we|let|it|so|ie|that is|assume|suppose|such that|satisfying)\b"
    r"|with ⟨|⟨\d+⟩ (?:be|is|are|[,.])|⟨\d+⟩ ?$)"
)
_BEFORE = re.compile(r"\b(?:an?|any|all|every|each)(?= )")
_OF_A_PART = re.compile(r"\b(?:of|in|to|on|at|from|with|than|say|call)(?: an?| the)?(?: \w+)? $")
_BY = re.compile(
    r"\b(?:by|from|us(?:e|es|ed|ing)|due to) (?:the )?(?:⟨(?P<value>\d+)⟩ -)?"
    r"(?P<trait>convexity|concavity|strong convexity|smoothness|lipschitzness|lipschitz continuity) of $"
)
_NOUNS = {"convexity": "convex", "concavity": "concave", "strong convexity": "strongly convex", "smoothness": "smooth"}
_OPTIMISES = re.compile(
    r" (?:be|is|denotes?) (?:an?y?|the) (?:unique |global )*(?P<end>mini|maxi)mi[sz]er of ⟨(?P<of>\d+)⟩"
)
_ARGUMENT = re.compile(
    r"(?:\\arg\s*\\|\\(?:operatorname|mathrm|text)\s*\*?\s*\{\s*arg\s*\\?)(?P<end>min|max)\s*\}?(?P<rest>.*)", re.DOTALL
)
_INDEPENDENT = re.compile(rf"(?P<second> and ⟨\d+⟩)? {wording.INDEPENDENT.pattern}")
_HAS_CONSTANT = ("strongly convex", "smooth", "Lipschitz")


def stated_in(phrases: list[Phrase], *, all_assumed: bool) -> Iterator[tuple[Phrase, Property]]:
    """Each with the phrase that names what has it. What is only claimed is left out, as its proof may follow."""
    leads = [f"{phrase.lead} ⟨{index}⟩" for index, phrase in enumerate(phrases)]
    text = " ".join([*leads, phrases[-1].trail]) if phrases else ""
    formulas = [phrase.chain.text.strip() for phrase in phrases]
    for index, phrase in enumerate(phrases if not wording.DENIAL.search(text) else ()):
        if phrase.is_condition or phrase.role is Role.REASON or all_assumed:
            before, _, after = text.partition(f"⟨{index}⟩")
            if pair := _INDEPENDENT.match(after):
                names = split_at_commas(",".join(formulas[index : index + 1 + bool(pair["second"])]))
                if (
                    len(names) == 2
                    and all(map(is_name, names))
                    and not (_OF_A_PART.search(before) or wording.OCCASIONAL.search(text))
                ):
                    yield phrase, Property("independent of", *map(str.strip, names))
            for found in _of_phrase(phrase.chain, before, after, formulas):
                yield phrase, found


def _of_phrase(chain: Chain, before: str, after: str, formulas: list[str]) -> Iterator[Property]:
    subject = _subject(chain)
    is_named = chain.signs in (["="], [":="], ["in"]) and is_name(chain.sides[0])
    if (
        is_named
        and re.match(r" ?(?:$|[.;]|,? ?(?:and|then|we|be|denote)\b)", after)
        and (optimum := _ARGUMENT.fullmatch(chain.sides[1]))
    ):
        yield Property("the point of", chain.sides[0], rf"\{optimum['end']}{optimum['rest']}")
    if not subject:
        return
    if reason := _BY.search(before):
        trait, value = (
            _NOUNS.get(reason["trait"], "Lipschitz"),
            formulas[int(reason["value"] or 0)] * bool(reason["value"]),
        )
        if bool(value) == (trait in _HAS_CONSTANT) and re.match(r" ?(?:$|[,.;:)]|we\b|and\b)", after):
            yield Property(trait, subject, value)
    elif optimum := _OPTIMISES.match(after):
        if is_name(function := formulas[int(optimum["of"])]) and re.match(
            r" ?(?:$|[,.;]|and\b)", after[optimum.end() :]
        ):
            yield Property("the point of", subject, rf"\{optimum['end'][:3]}_{{\upsilon}} {function}(\upsilon)")
    elif copula := _COPULA.match(after):
        yield from () if _OF_A_PART.search(before) else _described(subject, after[copula.end() :], formulas)
    elif (articles := list(_BEFORE.finditer(before))) and re.match(r" ?(?:$|[,.;:]|we\b|and\b)", after):
        yield from _described(subject, before[articles[-1].end() :], formulas)


def _subject(chain: Chain) -> str:
    if mapping := MAPPING.match(chain.text):
        return mapping["name"]
    if space := re.fullmatch(r"\s*\([^,()]*,([^,()]*)\)\s*", chain.text):  # (X, d)
        return space[1].strip()
    side = chain.sides[0] if chain.signs in ([], ["in"]) else ""
    return side if is_name_list(side) or is_name(side.removeprefix(r"\nabla")) else ""


def _described(subject: str, words: str, formulas: list[str]) -> list[Property]:
    found, at = [], 0
    while known := next(((name, m) for name, trait in _TRAIT.items() if (m := trait.match(words, at))), None):
        (name, match), at = known, known[1].end()
        position = match.groupdict().get("value") or match.groupdict().get("late")
        value = formulas[int(position)] if position else "0" * (name == "of mean")
        found += [Property(name, subject, value)] * bool(name)
    if (place := re.compile(r" on ⟨(\d+)⟩").match(words, at)) and WHOLE_SPACE.fullmatch(formulas[int(place[1])]):
        at = place.end()
    if subject.startswith(r"\nabla"):
        function = subject.removeprefix(r"\nabla").strip()
        found = [Property("smooth", function, each.value) for each in found if each.name == "Lipschitz"]
    return found if _ENDS.match(words, at) and "respectively" not in words else []
