"""Group words and chains into sentences and clauses, and give each chain its role."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import CALL, TOKEN, Chain, is_name, is_name_list
from symcv.checking.manuscripts.displays import Item
from symcv.checking.manuscripts.results import Skipped
from symcv.checking.manuscripts.walking import Break, Directive, Words
from symcv.checking.manuscripts.wording import ASSERTED, LOCAL, Role

_LONGEST_SENTENCE = 200  # formulas
_OWN_INDEX = re.compile(r"\s*(?P<letter>[a-z])\s*,(?=\s*\\?[A-Za-z]+\s*_\s*(?:\{[\w, ]*)?(?P=letter))")  # i, x_i > 0
_CONCLUDES = re.compile(
    r"then|hence|thus|\bso\b|particular|therefore|since|;|not(?:ic)?e|observe|recall|show|prove|claim"
)
_IS_SPOKEN_OF = re.compile(
    r"(?:is|are) (?:needed|required|necessary|sufficient|assumed|imposed)"
    r"|suffices|has (?:\w+ ){0,3}(?:solution|root)|defines"
)
_CITED = re.compile(r"⟦([0-9]+)⟧")
_OF_ONE = re.compile(r"^ of\s+(?:\w+\s+)?ref⟦([0-9]+)⟧(?=\s*(?:[:(]|$))(?!.*(?:\bref|⟦))", re.DOTALL)
_LONGEST_STRETCH = 1000  # characters
_FULL_STOP = re.compile(r"(?<=[.?!])(?<!\.\.)[)'\"]*(?:\s+|$)(?![\s,]*[a-z])|(?=∎)|(?<=∎)")
_WEAK_CUES = ("for", "at", "on", "over", "with", "here", "given", "function", "set", "case", "once", "write", "take")


@dataclass
class Phrase:
    """A chain with the words since the one before, and those up to the next."""

    chain: Chain
    lead: str
    trail: str = ""
    role: Role = Role.CLAIM
    introduction: str = ""  # the part of the lead after its cue
    is_derivation: bool = False  # whether it is all or part of a chain of several steps

    @property
    def is_claim(self) -> bool:
        return self.role in ASSERTED and bool(self.chain.signs)

    @property
    def is_condition(self) -> bool:
        return self.role not in (*ASSERTED, Role.MENTION)


@dataclass
class Sentence:
    phrases: list[Phrase] = field(default_factory=list)
    ending: str = ""  # the words after the last chain
    cited: list[str] = field(default_factory=list)  # the numbers of statements

    @property
    def opening(self) -> str:
        return self.phrases[0].lead if self.phrases else self.ending

    @property
    def words(self) -> str:
        return " ⋄ ".join([*(phrase.lead for phrase in self.phrases), self.ending])


def sentences_of(items: Iterable[Item]) -> Iterator[Sentence | Break | Directive | Skipped]:
    """An afterthought, such as `Here x > 0.`, is part of the sentence before it."""
    held: list[Sentence | Break | Directive | Skipped] = []
    for item in _split(items):
        first = held[0] if held else None
        if isinstance(item, Sentence) and isinstance(first, Sentence) and wording.AFTERTHOUGHT.match(item.opening):
            if item.phrases:
                item.phrases[0].lead = f"{first.ending.rstrip('. ')} , {item.phrases[0].lead}"
            first.ending = item.ending if item.phrases else f"{first.ending} {item.ending}"
            first.phrases += item.phrases
            first.cited += item.cited
            if len(first.phrases) < _LONGEST_SENTENCE:
                continue
            item = Sentence()
        if item != Break("paragraph"):
            yield from held
            held = []
        if held or (isinstance(item, Sentence) and item.phrases):
            held.append(item)
        else:
            yield item
    yield from held


def _split(items: Iterable[Item]) -> Iterator[Sentence | Break | Directive | Skipped]:
    phrases: list[Phrase] = []
    words = ""
    cited: list[str] = []
    waiting: list[Directive] = []  # the comments for the next formula
    new_paragraph = fresh = True

    def finish() -> Iterator[Sentence]:
        nonlocal phrases, words, cited
        if phrases or words.strip():
            yield Sentence(phrases, _plain(words), cited)
        phrases, words, cited = [], "", []

    for item in items:
        if item == Break("paragraph"):
            new_paragraph = True
            continue
        if _is_blank(item):
            words += " "
            continue
        # A display stands in its sentence even where blank lines surround it.
        if isinstance(item, Words):
            goes_on = bool(re.match(r"\s*[a-z,(¶⇒]", item.text))
        else:
            goes_on = isinstance(item, Chain) and (item.displayed or not words.strip(" ,"))
        may_end = bool(phrases) and (phrases[-1].chain.displayed or phrases[-1].chain.text.strip().endswith("dots"))
        after_display = may_end and not words.strip()
        if not goes_on and (new_paragraph or (after_display and isinstance(item, Words) and _is_capital(item.text))):
            yield from finish()
        if new_paragraph and not phrases and not words.strip():
            yield Break("paragraph")
            fresh = True
        new_paragraph = False
        if isinstance(item, Words):
            text = wording.spelt_out(item.text)
            if fresh and (heading := wording.HEADING.match(text.strip())):
                kind = next(name for name in ("distant", "proof", "theorem", "setting", "open") if heading[name])
                yield Break("heading", "distant proof" if kind == "distant" else kind)
                yield from (Break("of", number) for number in _OF_ONE.findall(heading["distant"] or ""))
                text = text.strip()[heading.end() :] + " "
            if phrases and not words.strip() and re.match(r"\s*(?:[+=<>/^]|-\s*[0-9])", text):
                phrases[-1].chain.flaw = "the formula seems to go on outside its dollar signs"
            for stops, part in enumerate(_FULL_STOP.split(text)):
                yield from finish() if stops else ()
                words += _CITED.sub("", part)
                cited += _CITED.findall(part)
        elif isinstance(item, Chain):
            if re.search(r"[+=<>/^]\s*$", words):
                item.flaw = "the formula seems to begin outside its dollar signs"
            if len(phrases) >= _LONGEST_SENTENCE:
                yield from finish()
                words = "under some earlier conditions"
            item.directives, waiting = waiting, []
            while phrases and words.strip() in (",", "and", ", and") and _shares_range(phrases[-1].chain, item):
                listed = phrases.pop()
                item = Chain(
                    f"{listed.chain.text},{item.text}", item.place, directives=listed.chain.directives + item.directives
                )
                words = listed.lead
            if re.search(r"(?i)for (?:all|each|every|any)\s*$", words) and (index := _OWN_INDEX.match(item.text)):
                phrases.append(Phrase(Chain(index["letter"], item.place), _plain(words)))
                item, words = replace(item, text=item.text[index.end() :]), ","
            phrases.append(Phrase(item, _plain(words)))
            words = ""
        elif isinstance(item, Directive) and re.match(r"(?i)given|integers?|skip", item.text):
            waiting.append(item)
        elif isinstance(item, Break) and item.kind == "item" and words.strip() in ("with", "where"):
            pass
        else:
            if isinstance(item, Break):
                yield from finish()
            yield item
        fresh = isinstance(item, Break | Directive)
    yield from finish()


def _is_blank(item: Item) -> bool:
    """The size in `n x n matrices` is passed over too, so that the noun meets what it describes."""
    if isinstance(item, Chain):
        return bool(re.fullmatch(r"\s*\w\s*\\times\s*\w\s*", item.text)) and not item.displayed
    return isinstance(item, Words) and not item.text.strip()


def _shares_range(name: Chain, condition: Chain) -> bool:
    """Whether two formulas are one list, as `$a$, $b > 0$` is and `for all $n$, $x > 0$` is not."""
    if name.signs or not is_name(name.text) or len(condition.signs) != 1 or condition.signs[0] in ("=", ":="):
        return False
    if not is_name_list(condition.sides[0]) or name.text.strip() in TOKEN.findall(condition.sides[1]):
        return False
    first, second = name.text.strip(), condition.sides[0].partition(",")[0].strip()
    return len(first) == len(second) and sum(ord(b) - ord(a) for a, b in zip(first, second, strict=True)) == 1


def _is_capital(text: str) -> bool:
    return text.lstrip()[:1].isupper() and not text.startswith("  ") and not text.endswith("  ")


def _plain(words: str) -> str:
    """Of a stretch too long to be one sentence, only the end can bear on a formula."""
    return " ".join(words[-_LONGEST_STRETCH:].lower().split())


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
        if roles and follows_claim:
            return roles[0]
        is_listed = supposing and not re.search(r";|\bthen\b", lead)
        is_main_verb = re.search(r"(?<!that )(?<!which )satisf(?:ies|y)\W*$", lead)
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
    if chain.is_range:
        return mode if claimed or later or "and" in phrase.lead or chain.signs == ["in"] else Role.CLAIM
    if "and" in phrase.lead.split() and "¶" not in phrase.lead:
        is_where = mode is Role.WHERE and chain.signs[0] in ("=", ":=")
        return mode if not claimed or is_where or not later else Role.CLAIM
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


def clauses(sentence: Sentence) -> Iterator[list[Phrase]]:
    """The parts of a sentence that have conditions of their own, as in `A for x > 0, and B for x < 0`."""
    phrases = sentence.phrases
    last_claim = max((index for index, phrase in enumerate(phrases) if phrase.is_claim), default=-1)
    clause: list[Phrase] = []
    claimed = qualified = False
    for index, phrase in enumerate(phrases):
        opens = phrase.is_condition and index < last_claim and not qualified and wording.CONTRAST.match(phrase.lead)
        reopens = (
            qualified
            and index < last_claim
            and phrase.role in LOCAL
            and re.search(r"(?:while|whereas|;|¶|and (?:if|for|when))", phrase.lead)
        )
        leaves = phrase.is_claim and wording.LEAVES_CASE.search(phrase.lead)
        if claimed and (
            opens or reopens or leaves or (qualified and phrase.is_claim and phrase.role is not Role.REASON)
        ):
            yield clause
            clause, claimed, qualified = [], False, False
        clause.append(phrase)
        qualified = qualified or (claimed and phrase.role in (Role.ALL, Role.IF) and bool(phrase.chain.signs))
        claimed = claimed or (phrase.is_claim and phrase.role is not Role.REASON)
    yield clause


def groups(clause: list[Phrase]) -> Iterator[list[Phrase]]:
    """The phrases, with those that one description covers together: `positive integers a, b and c`."""
    group: list[Phrase] = []
    for phrase in clause:
        joint = r"[, ]*(?:and)?" + r"(?: [\w ]{1,20})?" * phrase.trail.startswith("are ")
        listed = group and re.fullmatch(joint, phrase.lead) and phrase.role is group[-1].role
        if listed and not phrase.is_claim and _names_only(phrase) and _names_only(group[-1]):
            own = len(group) == 1 and re.match(r"an? ", phrase.trail)
            if not own:
                group.append(phrase)
                continue
        if group:
            yield group
        group = [phrase]
    if group:
        yield group


def _names_only(phrase: Phrase) -> bool:
    return not phrase.chain.signs and is_name_list(phrase.chain.text)
