"""Find the words that may restrict a variable although they state no condition that can be read.

A lone formula may be anything, from a definition to a known error, so its own clause must be plain assertion. A chain
of steps is a derivation, and the sentences around a claim are mostly commentary: there, only certain phrases count.
"""

import re

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.facts import Context, Doubt, Kind
from symcv.checking.manuscripts.notation import letters_of
from symcv.checking.manuscripts.sentences import Phrase, Sentence
from symcv.checking.manuscripts.steps import Step
from symcv.checking.manuscripts.wording import Role, any_of
from symcv.syntax.tokens import excerpt

_ON_ANY_VARIABLE = ""

# These may make a relation inexact, or put it forward as an error.
_UNSETTLES = any_of(r"""neglect(?:s|ing)?, negligible, morally, lineari[sz](?:ed|ation|ing), dropping, rounding off,
    (?:leading|first|second|lowest|higher)[- ]order, schematically, informally, essentially, flaw(?:ed)?, fallac\w+,
    folklore, careless\w*, believ\w+, pretend\w*, sloppy, bogus, naive, blunder, spurious, nobody, students?,
    claim(?:s|ed) that, alleg\w+, supposedly, ask(?:s|ed)?, guess\w*, paradox\w*""")
# These confine the discussion until further notice.
_CONFINES = any_of(r"""only(?! (?:a|an|mildly|slightly|the (?:crude|simple|trivial|following)))(?<!not only), solely,
    exclusively, restrict(?:s|ed|ing)?, confin\w+, focus\w*, concentrate on, attention, interested, care about,
    matters?(?<!the matter), ignor\w+, discard\w*, exclud\w+, disregard\w*, regimes?, henceforth, sort(?:s|ed|ing)?,
    order (?:them|the), reorder\w*, relabel\w*, renumber\w*, swap\w*, truncat(?:e|ed), clip(?:ped)?, cap(?:ped)?,
    (?:unit|open|closed) (?:interval|dis[ck]|ball|square|circle), threshold,
    we (?:work|stay|are|remain) (?:in|on|near), normali[sz](?:e|ed|ing|ation), rescal\w+,
    (?:treat|handl|check|settl|cover)\w* (?:by hand|separately|directly|by brute force|elsewhere|already)""")
_HINTS = any_of(r"""(?:large|small|big|short|long|earl|late|high|low|tin|huge|rare|slow|fast)(?:y|ier|est)?,
    (?:larger|smaller|bigger|shorter|longer|later|higher|greater|less|fewer|more) (?:than|values?|ones?), exceed\w*,
    (?:below|above|beyond|under|past) (?:the|an?|its|this|that), dominat\w+, outnumber\w*, majority, minority,
    (?:at|to|than|by|is|below|above|under|most|least|make) (?:zero|one|unity|two|half|a half|one half)(?! of| has| can),
    even(?= *[,.;]|$| number| integer| value), odd, primes?, positive, negative, non-?negative, cases?, range, phase,
    region, branch, interval, initially, eventually, already, acute, obtuse,
    (?:sub|super|over|under)-?(?:critical|damped),
    at (?:the |an? |its |this |that )?(?!most|least|which|all|once|each|every|any|step|round|time)[a-z]+, critical,
    (?:opti|mini|maxi)mi[sz](?:ing|er|ed), stationary, extremal, degenerate, balanced, equilibrium, calibrat\w+,
    tun(?:e|ed|ing), coincide\w*, conjugate, favou?r\w*, bounded by, stops?, never, always at""")
_FRAME = re.compile(
    r"""(?:^\W*|[,;:(]\s*|\b(?:and|but|then|so|now|hence|thus|holds?|true|valid)\s|⋄\s)
    (?P<frame>(?:in|on|for|after|before|past|beyond|outside|inside|within|near|during|until|once|under|over|with|without
        |barring|away|along|below|above|beneath|off|among|from(?=[^,]*\bon(?:ward)?\b)|up\sto|so\slong|whil(?:e|st))\b
    (?P<words>[^,;:.()⋄]*?))(?=\s*(?:[,;:.()]|\b(?:we|one|it|this)\b|$))""",
    re.VERBOSE,
)
_STATE = re.compile(
    r"(?P<subject>[^,;:.]*?)\b(?:is|are|was|were|remains?|stays?|has|have|contains?)\b(?P<state>[^,;:.]*)"
)
# What authors speak of when they speak of their text, and not of the values of their variables.
_TEXTUAL = any_of(r"""this, that, it, these, which, what, we, you, none, nothing, little, both, there, bounds?,
    terms?, inequalit(?:y|ies), estimates?, directions?, claims?, parts?, sums?, proofs?, arguments?, steps?, sides?,
    integrals?, factors?, theorems?, lemmas?, schemes?, methods?, algorithms?, analysis, sections?, appendix,
    results?, exponent, expressions?, formulas?, computations?, calculations?, details, reader, ideas?, approach,
    mechanism, version, notation, rounding, tail, constants?, way, sense, words, fact, turn, summary, end, general,
    particular, purposes?, reference, completeness, convenience, simplicity, hindsight, mind, ref""")
_OF_THE_TEXT = re.compile(
    r"\w+ (?:computation|calculation|argument|proof|bound|estimate|form|version|tail|probability)s?\b"
)
_COMMENTARY = any_of(r"""awkward, easy, easier, simple, simpler, hard, harder, useful, standard, crude, tight, sharp,
    new, known, classical, convenient, harmless, similar, analogous, routine, elementary, wasteful, needed, used,
    omitted, deferred, proved, treated, bounded in, given in, popular, important, interesting, as follows,
    the following""")
_ASIDE = re.compile(
    r"""^\W*(?:to\s\w+|in\sorder\sto|finally|first|next|lastly)[^,;:⋄]*?(?:[,:]|(?=\bwe\b))
    |⋄[^⋄]*?(?P<after>[,;]\s(?:which|as|so|and|whence|thus|hence)\b[^⋄]*)$""",
    re.VERBOSE,
)
_OCCASION = re.compile(r"(?:^\W*|⋄ )(?:on|under|within) ⋄|^\W*case\b|\b(?:eventually|initially|thereafter)\b")
_MEANS = re.compile(r"\b(?:by|from|since|because|\w+ing)\b[^,]*")
_GUARDS = re.compile(r"\b(?:with|such that|satisfying|for which|whenever|when|if|provided)$")
_PLAIN_NOUNS = any_of("vectors?, points?, ind(?:ex|ices), rounds?, steps?, iterations?, times?, actions?, arms?")
# What may follow a relation that holds as it stands.
_ENDS = re.compile(
    r"""\s*(?:$|[^\w\s]|(?:be|is|are|denotes?|holds?|by|where|with|since|because|as|and|but|so|then|thus|hence|which
    |for|we|it|almost\s(?:surely|everywhere)|a\.?[se]|always|everywhere|pointwise|follows|gives|yields|using|from
    |satisf\w+|such|implies|to|throughout|again|too)\b)""",
    re.VERBOSE,
)


def own_doubts(step: Step, phrase: Phrase, clause: list[Phrase], words: str) -> list[Doubt]:
    """From the words of the step's own sentence. Those that describe a variable are judged with its condition."""
    for other in clause:
        if other.role in (Role.LET, Role.ALL) and other.chain.is_range and re.fullmatch(r"[\w -]+", other.introduction):
            words = words.replace(f"{other.introduction} ⋄", " ⋄")
    found = _restriction(words)
    if not found and not phrase.is_derivation:
        found = wording.unrecognised(_ASIDE.sub(lambda aside: aside[0].removesuffix(aside["after"] or aside[0]), words))
    only_narrows = not (_UNSETTLES.search(words) or wording.LEAVES_CASE.search(words))
    return [Doubt(_reason(found), only_narrows)] if found and (step.statement.variables or not only_narrows) else []


def earlier_doubts(step: Step, here: Context) -> list[Doubt]:
    """From the earlier sentences of its paragraph, theorem or proof."""
    names = {_ON_ANY_VARIABLE, *_letters(step)} if _is_open_to_context(step) else set()
    return [doubt for name, doubt in here.block.restrictions.items() if name in names]


def is_confined(phrase: Phrase, others: list[Phrase], words: str) -> bool:
    """Whether a relation may hold for only some indices, arguments or outcomes, in a way that was not read."""
    conditions = [other for other in others if other.is_condition and other.chain.signs]
    ranges_over = any(other.role in (Role.ALL, Role.IF) for other in others)
    has_guard = ranges_over and any(_GUARDS.search(c.lead) and _is_compound(c.chain.text) for c in conditions)
    has_kind = any(
        other.role is Role.ALL and wording.unexplained(_PLAIN_NOUNS.sub("", other.introduction))
        for other in others
        if not other.trail.startswith("satisf") or other.introduction != other.lead
    )
    has_gap = any(r"\notin" in other.chain.text or r"\not\in" in other.chain.text for other in others)
    subject = (
        _MEANS.sub("", phrase.lead) if (phrase.is_claim or phrase.role is Role.IF) and not phrase.is_derivation else ""
    )
    if has_guard or has_kind or has_gap or wording.unrecognised(subject):
        return True
    return bool(_OCCASION.search(words) or _frame(words) or not _ENDS.match(phrase.trail))


def _is_compound(condition: str) -> bool:
    return bool(re.search(r"[_|]|[A-Za-z]\s*\(|Vert", re.sub(r"\\in\b", " , ", condition)))


def has_frame(words: str) -> bool:
    return bool(_restriction(words))


def note_restrictions(sentence: Sentence, words: str, here: Context, recent: list[list[Step]]) -> None:
    """Keep what a sentence may say of the variables. `recent` holds the steps of the sentences before it."""
    names = letters_of(*(phrase.chain.text for phrase in sentence.phrases))
    asserts = any(phrase.is_claim for phrase in sentence.phrases)
    if any(phrase.is_condition and phrase.chain.signs for phrase in sentence.phrases):
        words = re.sub(r"\b(?:regimes?|cases?|range|interval|restrict\w*|threshold|only)\b", "", words)  # as it says
    confines = not asserts and _CONFINES.search(words)
    if not (found := _frame(words) if asserts else _restriction(words) or _state(words)):
        return
    doubt = Doubt(_reason(found), only_narrows=not _UNSETTLES.search(words))
    for name in names or [_ON_ANY_VARIABLE]:
        if name not in here.block.restrictions or not doubt.only_narrows:
            here.block.restrictions[name] = doubt
    if names and not asserts and (here.sets_the_scene or wording.STANDING.search(words)):
        here.doubt(names, doubt.reason, lasting=True, only_narrows=True)
    elif confines:
        at_hand = frozenset().union(*(fact.subjects for fact in here.facts if fact.kind is not Kind.LINE))
        here.doubt(names or at_hand, doubt.reason, only_narrows=True)
    for step in (step for steps in recent[-1 if names else 0 :] for step in steps if not asserts):
        if step.block is here.block and _is_open_to_context(step) and (not names or names & _letters(step)):
            step.doubts.append(doubt)


def _restriction(words: str) -> str:
    words = re.sub(r"probability no (?:more|less) than", "", wording.PLAIN.sub(" ", words))
    found = (
        _UNSETTLES.search(words)
        or _CONFINES.search(words)
        or _HINTS.search(_OF_THE_TEXT.sub("", wording.TYPES.sub("", words)))
    )
    return found[0] if found else _frame(words)


def _frame(words: str) -> str:
    """A phrase that says where or when, such as `after the burn-in`."""
    for found in _FRAME.finditer(wording.PLAIN.sub(" ", words)):
        if wording.unrecognised(found["frame"]) and not _TEXTUAL.search(found["words"].replace("this", "")):
            return found["frame"]
    return ""


def _state(words: str) -> str:
    """A statement on how things are, such as `the oscillator is damped`."""
    for found in _STATE.finditer(words):
        is_comment = _TEXTUAL.search(found["subject"]) or _COMMENTARY.search(found["state"]) or "⋄" in found[0]
        if not is_comment and wording.unfamiliar(found["state"]):
            return found[0].strip()
    return ""


def _reason(words: str) -> str:
    return f'the words "{excerpt(words)}" may qualify it'


def _letters(step: Step) -> frozenset[str]:
    return step.written.variables.union(step.statement.variables, *(node.variables for node in step.given.values()))


def _is_open_to_context(step: Step) -> bool:
    """A claim that gives each variable its range, as `for all x > 0` does, or has it from a comment, stands alone."""
    own = (fact.subjects for fact in step.given if fact.kind in (Kind.LOCAL, Kind.COMMENT) and fact.sure)
    return bool(step.statement.variables.difference(*own))
