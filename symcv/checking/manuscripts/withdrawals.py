"""Words that take a hypothesis back: `we now drop this assumption`, `without independence`, `the nonconvex case`."""

import re

from symcv.checking.manuscripts.facts import Context, Fact, Kind
from symcv.checking.manuscripts.notation import letters_of
from symcv.checking.manuscripts.sentences import Sentence

_GIVES_UP = r"\b(?:relax|drop|remov|lift|abandon|waiv|dispens|forget|get[ ]rid[ ]of)\w*"
_LIFTS = re.compile(
    rf"""(?:no[ ]longer|not)[ ](?:assume|require)|to[ ]general[ ]⋄
    |(?:{_GIVES_UP}(?:[ ]with)?|\bwithout)[ ](?:the|th[ie]se?|that|our|any)[ ](?:[\w-]+[ ]){{0,2}}
        (?:assumption|hypothes[ie]s|restriction|requirement|condition)
    |(?:this|that|the)[ ](?:assumption|hypothesis|restriction|condition)[ ⋄]+(?:can|may)[ ]be[ ]{_GIVES_UP}""",
    re.VERBOSE,
)
_POINTS_BACK = re.compile(r"\b(?:this|that|these)\b")
_DENIED = rf"(?:\bnon-? ?|(?:\bnot|n't|\bno longer|\bwithout|\babsence of|\black of|{_GIVES_UP})(?: [\w⋄-]+){{0,4}} -?)"
_CONDITIONED = r"\bcondition(?:ing)? on\b"
_OTHER_LAW = rf"{_DENIED}(?:gaussian|normal|distribut)|under the alternative|{_CONDITIONED}"
# By a part of the property's name.
_DENIALS = {
    "convex": f"{_DENIED}convex",
    "strongly convex": r"\b(?:merely|only|just|general|plain) convex",
    "of mean": rf"{_DENIED}(?:cente?red|zero[ -]mean|mean[ -]zero)|\buncente?red",
    "standard normal": _OTHER_LAW,
    "distributed as": _OTHER_LAW,
    "symmetric": f"{_DENIED}symmetric|asymmetric",
    "with values in": rf"{_DENIED}bounded|\bunbounded",
    "concave": f"{_DENIED}concav",
    "smooth": f"{_DENIED}(?:smooth|lipschitz|differentiab)",
    "Lipschitz": f"{_DENIED}lipschitz",
    "creasing": f"{_DENIED}(?:monoton|increasing|decreasing)(?<!nonincreasing)(?<!nondecreasing)(?<!non-..creasing)",
    "independent": rf"{_DENIED}(?:independen|i\.?i\.?d)|\b(?:correlated|dependent|dependence)\b(?<!-dependent)"
    f"|{_CONDITIONED}",
}
_ANY_DENIAL = re.compile("|".join(_DENIALS.values()))


def withdraw(sentence: Sentence, words: str, here: Context) -> None:
    if found := _LIFTS.search(words):
        named = letters_of(*(phrase.chain.text for phrase in sentence.phrases))
        standing = [name for fact in here.facts if fact.kind is Kind.STANDING for name in fact.subjects]
        here.doubt(standing, f'the text says "{found[0]}"')
        here.weaken(Kind.STANDING, Kind.SUPPOSED)
        may_be_definition = bool(named or _POINTS_BACK.search(found[0]))
        conditions = [f for f in here.facts if f.kind is Kind.INTRODUCED and not f.is_type]
        conditions = [fact for fact in conditions if may_be_definition or not fact.defines]
        for name, equation in list(here.equations.items()) if may_be_definition else ():
            if not named or letters_of(equation.left, equation.right) & named:
                del here.equations[name]
        _end([fact for fact in conditions if not named or here.notation.letters(fact.node) & named], found[0], here)
        here.notation.independent = frozenset()
    for part, denial in _DENIALS.items() if _ANY_DENIAL.search(words) else ():
        if found := re.search(denial, words):
            said = [fact for fact in here.facts if (says := here.notation.said_by(fact.node)) and part in says.name]
            _end(said, found[0], here)
            if part == "independent":
                here.notation.independent = frozenset()


def _end(facts: list[Fact], words: str, here: Context) -> None:
    """The earlier lines go too, as they may rest on these."""
    if facts:
        here.drop(Kind.LINE)
        here.retire(facts)
        here.doubt([name for fact in facts for name in fact.subjects], f'the text says "{words}"')
