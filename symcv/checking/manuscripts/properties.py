"""Find what a clause says of a function or a random variable in words: `let f be convex and L-smooth`.

A statement counts only if all its words are known, since `convex on [0, 1]` or `the gradient of f is ...` say less.
In the patterns, a formula stands as its position, `⟨2⟩`, with `=` after that if it has a relation sign.
"""

import re
from collections.abc import Iterator

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import MAPPING, WHOLE_SPACE, Chain, is_name, is_name_list, split_at_commas
from symcv.checking.manuscripts.notation import Property, letters_of
from symcv.checking.manuscripts.sentences import Phrase
from symcv.checking.manuscripts.wording import Role, any_of

_VALUE = r"⟨(\d+)⟩"
_TRAITS = {
    "strongly convex": any_of(
        rf"{_VALUE} -? ?strongly[ -]convex, strongly[ -]convex with (?:parameter|modulus) {_VALUE}"
    ),
    "smooth": any_of(rf"""{_VALUE} -? ?smooth,
        (?:with|has|have) (?:an? )?{_VALUE} -lipschitz(?:[ -]continuous)? gradients?"""),
    "Lipschitz": any_of(rf"""{_VALUE} -? ?lipschitz(?:[ -]continuous)?,
        lipschitz(?: continuous)? with (?:lipschitz )?constant {_VALUE}"""),
    "convex": any_of("(?:strictly |strongly )?convex"),
    "concave": any_of("(?:strictly |strongly )?concave"),
    "increasing": any_of("increasing, non-? ?decreasing"),
    "decreasing": any_of("decreasing, non-? ?increasing"),
    "nonnegative": any_of("non-? ?negative"),
    "bounded below by": any_of(rf"bounded (?:from )?below by {_VALUE}, lower[ -]bounded by {_VALUE}"),
    "of mean": any_of(rf"""(?:with |has |have )?(?:common )?(?:mean|expectation)[ -](?:{_VALUE}|zero|0), zero[ -]mean,
        cente?red"""),
    "of variance": any_of(rf"(?:with |has |have )?(?:common )?variance {_VALUE}"),
    "Rademacher": any_of("rademacher"),
    "standard normal": any_of("standard (?:normal|gaussian)(?! (?:random )?vector)"),
    "with values in": any_of(rf"(?:with|taking|takes?) values in {_VALUE}, {_VALUE} -valued"),
    "symmetric": any_of("symmetric"),
    "a metric": any_of(r"metric(?: space| on ⟨\d+⟩)?"),
    "": any_of(r"""an?, also, both, and, twice, continuous(?:ly)?, differentiable, closed, proper, smooth,
        real(?:-valued)?, measurable, bounded, integrable, monoton(?:e|ic|ically), strictly, complete, maps?,
        (?:loss |objective )?functions?, independent, identically distributed, (?:random )?(?:variable|vector)s?,
        gaussian, normal, each, signs, matri(?:x|ces), positive[ -](?:semi-?)?definite, invertible, square,
        square[ -]integrable, (?:⟨\d+⟩ -)?sub-?gaussian"""),
}
_HAS_CONSTANT = ("strongly convex", "smooth", "Lipschitz")
_NOUNS = {"convexity": "convex", "concavity": "concave", "strong convexity": "strongly convex", "smoothness": "smooth"}
_NOUNS |= {"lipschitzness": "Lipschitz", "lipschitz continuity": "Lipschitz"}

_LEADS = any_of("""let, suppose, assume, if, since, as, because, where, when, and, that, each, every, all, the, both,
    functions?, loss, objective, random, variables?, also, further(?:more)?, moreover, now, next, first, we, recall,
    holds, follows, used?, fact""")
_FRAMES = any_of("""on, in, over, near, under, given, for, of, between, within, along, ref, locally, eventually,
    respectively, condition\\w*, probability, subject, requir\\w+""")
_RESTARTS = re.compile(r"(?:,|\band) (?=let|suppose|assume|since|where|because)")
_ENDS = re.compile(
    r"""[ ,]*(?:$|\.|(?:and[ ])?(?:then|we|let|it|so|where|assume|suppose|such[ ]that|satisfying)\b
    |(?<=,[ ])for[ ](?:all|any|every)\b|with[ ](?:a[ ]|the[ ])?minimi[sz]er\b|for[ ]some[ ]⟨\d+⟩=
    |(?:and[ ]|with[ ])?⟨\d+⟩(?:=|[ ](?:be|is|are)\b))""",
    re.VERBOSE,
)
_COPULA = re.compile(r" (?:be|is|are)(?: assumed to be)?\b| (?=has |have |takes? values )")
_FOR_ANY = re.compile(r"\b(?:for|consider|given) (?:an?|any|all|every|each)(?P<traits> [^,]*)$")
_BY = re.compile(rf"\b(?:by|from|us(?:e|es|ed|ing)|due to) (?:the )?(?:{_VALUE} -)?(?P<noun>{'|'.join(_NOUNS)}) of $")
_OPTIMISES = re.compile(
    rf" (?:be|is|denotes?) (?:an?y?|the) (?:unique |global |unconstrained )*(min|max)imi[sz]er of {_VALUE}"
)
_ARGUMENT = re.compile(r"(?:\\arg\s*\\|\\(?:operatorname|mathrm|text)\s*\*?\s*\{\s*arg\s*\\?)(min|max)\s*\}?(.*)", re.S)
_DISTRIBUTED = re.compile(r"(.*)\\sim\b(.*)", re.S)
_INDEPENDENT = re.compile(rf"(?: and {_VALUE})? (?:be|are) independent(?: random variables)?")


def stated_in(phrases: list[Phrase], *, all_assumed: bool) -> Iterator[tuple[Phrase, Property]]:
    """Each with the phrase that names what has it. What is only claimed is left out, as its proof may follow."""
    values = [phrase.chain.sides[0] * _is_signed_value(phrase) for phrase in phrases]
    marks = [f"⟨{index}⟩{'=' * bool(phrase.chain.signs and not values[index])}" for index, phrase in enumerate(phrases)]
    text = " ".join(f"{phrase.lead} {mark}" for phrase, mark in zip(phrases, marks, strict=True))
    text += f" {phrases[-1].trail}" if phrases else ""
    formulas = [value or phrase.chain.text.strip() for phrase, value in zip(phrases, values, strict=True)]
    for phrase, mark in zip(phrases, marks, strict=True) if not wording.DENIAL.search(text) else ():
        if phrase.is_condition or phrase.role is Role.REASON or all_assumed:
            before, _, after = text.partition(mark)
            found = (*_after(phrase.chain, before, after, formulas), *_before(phrase.chain, before, after, formulas))
            yield from ((phrase, each) for each in found if each.subject)


def _is_signed_value(phrase: Phrase) -> bool:
    """As in `with variance sigma^2 > 0`."""
    return (
        phrase.chain.sides[1:] == ["0"]
        and phrase.chain.signs == [">"]
        and phrase.lead.endswith(("variance", "constant", "parameter"))
    )


def _after(chain: Chain, before: str, after: str, formulas: list[str]) -> Iterator[Property]:
    """What the words after a formula say of it, or the formula itself."""
    subject = _subject(chain)
    if not _is_subject(before, "_" in subject):
        return
    if (law := _DISTRIBUTED.fullmatch(chain.text)) and is_name_list(law[1]):
        yield from [Property("distributed as", law[1].strip(), law[2].strip())] * _is_whole_law(
            law[1], before, after, formulas
        )
    elif chain.signs in (["="], [":="], ["in"]) and (optimum := _ARGUMENT.fullmatch(chain.sides[1])):
        if is_name(chain.sides[0]) and (_ENDS.match(after) or after.startswith((" be ", " denote "))):
            yield Property("the point of", chain.sides[0], "\\" + "".join(optimum.groups()))
    elif optimum := _OPTIMISES.match(after):
        if is_name(function := formulas[int(optimum[2])]) and _ENDS.match(after, optimum.end()):
            yield Property("the point of", subject, rf"\{optimum[1]}_{{\upsilon}} {function}(\upsilon)")
    elif copula := _COPULA.match(after):
        yield from _described(subject, after[copula.end() :], formulas)
    if (pair := _INDEPENDENT.match(after)) and _ENDS.match(after, pair.end()):
        names = split_at_commas(subject) + [formulas[int(pair[1] or 0)]] * bool(pair[1])
        if len(names) == 2 and all(map(is_name, names)):
            yield Property("independent of", *map(str.strip, names))


def _is_whole_law(subject: str, before: str, after: str, formulas: list[str]) -> bool:
    """Unless it is that of one case, or a further condition on the variable may cut it down."""
    condition = re.match(r"[ ,]*(?:such that|satisfying|with|where) (?:⟨(\d+)⟩)?", after)
    is_cut = condition and (not condition[1] or letters_of(subject) & letters_of(formulas[int(condition[1])]))
    is_case = re.search(r"otherwise|asymptot|approx|\bif [a-z]", before + after)
    return bool(_ENDS.match(after)) and not is_cut and not is_case


def _before(chain: Chain, before: str, after: str, formulas: list[str]) -> Iterator[Property]:
    """As in `by convexity of f` and `for any convex f`."""
    if not _ENDS.match(after) and not re.match(r"[ ,)]*(?:and\b|⟨|$)", after):
        return
    if reason := _BY.search(before):
        trait, value = _NOUNS[reason["noun"]], reason[1] and formulas[int(reason[1])]
        yield from [Property(trait, _subject(chain), value or "")] * (bool(value) == (trait in _HAS_CONSTANT))
    elif (general := _FOR_ANY.search(before)) and not _FRAMES.search(before[: general.start()]):
        yield from _described(_subject(chain), general["traits"], formulas)


def _is_subject(before: str, is_indexed: bool) -> bool:
    """Whether the words so far leave the formula as the whole subject of a statement that holds everywhere."""
    before = re.sub(r"\bfor (?:all|each|every|any) ⟨\d+⟩=?", "", before) if is_indexed else before
    before = re.sub(r"\bin addition\b|\bwith ⟨\d+⟩=", "", before)
    own = _LEADS.sub("", re.split("[,⟩]", before)[-1])
    return not (re.search("[a-z]", own) or _FRAMES.search(_RESTARTS.split(before)[-1]) or _FRAMES.match(before))


def _subject(chain: Chain) -> str:
    if mapping := MAPPING.match(chain.text):
        return mapping["name"]
    if space := re.fullmatch(r"\s*\([^,()]*,([^,()]*)\)\s*", chain.text):  # (X, d)
        return space[1].strip()
    side = chain.sides[0] if chain.signs in ([], ["in"]) else ""
    return side if is_name_list(side) or is_name(side.removeprefix(r"\nabla")) else ""


def _described(subject: str, words: str, formulas: list[str]) -> list[Property]:
    found = []
    while known := next(((n, m) for n, trait in _TRAITS.items() if (m := trait.match(words.lstrip(" ,")))), None):
        name, match = known
        value = formulas[int(match[match.lastindex])] if match.lastindex else "0" * (name == "of mean")
        is_meant = name and not re.search(r"C\W*\^", value) and (name != "a metric" or re.match(r"d|\\rho", subject))
        found += [Property(name, subject, value)] * bool(is_meant)
        words = match.string[match.end() :]
    if (place := re.match(rf" (?:on|over) {_VALUE}", words)) and WHOLE_SPACE.fullmatch(formulas[int(place[1])]):
        words = words[place.end() :]
    if subject.startswith(r"\nabla"):
        function = subject.removeprefix(r"\nabla").strip()
        found = [Property("smooth", function, each.value) for each in found if each.name == "Lipschitz"]
    return found if _ENDS.match(words) else []
