"""Group words and chains into sentences and clauses, and give each chain its role."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import TOKEN, Chain, is_name, is_name_list
from symcv.checking.manuscripts.displays import Item
from symcv.checking.manuscripts.results import Skipped
from symcv.checking.manuscripts.walking import Break, Directive, Words
from symcv.checking.manuscripts.wording import ASSERTED, LOCAL, Role

_LONGEST_SENTENCE = 200  # formulas
_OWN_INDEX = re.compile(r"\s*(?P<letter>[a-z])\s*,(?=\s*\\?[A-Za-z]+\s*_\s*(?:\{[\w, ]*)?(?P=letter))")  # i, x_i > 0
_CITED = re.compile(r"⟦([0-9]+)⟧")
_OF_ONE = re.compile(r"^ of\s+(?:\w+\s+)?ref⟦([0-9]+)⟧(?=\s*(?:[:(]|$))(?!.*(?:\bref|⟦))", re.DOTALL)
_LONGEST_STRETCH = 1000  # characters
_FULL_STOP = re.compile(r"(?<=[.?!])(?<!\.\.)[)'\"]*(?:\s+|$)(?![\s,]*[a-z])|(?=∎)|(?<=∎)")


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
                yield from _opened_by(heading)
                text = text.strip()[heading.end() :] + " "
            if phrases and not words.strip() and re.match(r"\s*(?:[+=<>/^]|-\s*[0-9])", text):
                phrases[-1].chain.flaw = "the formula seems to go on outside its dollar signs"
            for stops, part in enumerate(_FULL_STOP.split(text)):
                yield from finish() if stops else ()
                if (
                    not (phrases or words.strip())
                    and (heading := wording.HEADING.fullmatch(part.strip()))
                    and re.search(r"[0-9]\.$", heading[0])
                ):
                    yield from _opened_by(heading)
                    continue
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


def _opened_by(heading: re.Match[str]) -> Iterator[Break]:
    kind = next(name for name in ("distant", "proof", "theorem", "setting", "open") if heading[name])
    yield Break("heading", "distant proof" if kind == "distant" else kind)
    yield from (Break("of", number) for number in _OF_ONE.findall(heading["distant"] or ""))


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
        claimed = claimed or (phrase.is_claim and (phrase.role is not Role.REASON or "then" in phrase.lead))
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
