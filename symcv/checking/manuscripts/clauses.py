"""Sort one clause into conditions and claims, and put the conditions in force."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.chains import CALL, COMPARISONS, Chain, is_name
from symcv.checking.manuscripts.declarations import Declaration
from symcv.checking.manuscripts.facts import Context, Doubt, Fact, Kind
from symcv.checking.manuscripts.introductions import is_new
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.properties import stated_in
from symcv.checking.manuscripts.restrictions import is_confined
from symcv.checking.manuscripts.sentences import Phrase, groups
from symcv.checking.manuscripts.sets import within
from symcv.checking.manuscripts.superseding import make_way
from symcv.checking.manuscripts.wording import LOCAL, Role
from symcv.syntax.names import is_indexed_by

_SHORT = 25  # characters, in a side note
_VALUE = re.compile(r"probability(?: of| is)?(?: at (?:most|least)| no (?:more|less) than)?$")
_COUNTS = re.compile(r"there are$")
_HAS_PARTS = re.compile(
    r"\((?:[a-d]|[iv]+)\) +(?:if|when|for)|only if|\biff\b|otherwise|even (?:if|when|for)|⋄ , and .*(?:if|when|for) ⋄"
    r"|\b(if|when|for) ⋄ [^,⋄]{8,}\1 ⋄"
)
_CHOOSES = re.compile(
    r"\b(?:(?:choos|tak)(?:e|ing)|(?:pick|plugg?|select)(?:ing)?|set(?:ting)?|choice|substituting)(?: in)? ⋄"
)
_PIECEWISE = re.compile(r"\b(?:if|otherwise|when|else)\b")


@dataclass
class Clause:
    phrases: list[Phrase]
    words: str  # of the whole sentence, like the next
    asserts: bool
    here: Context
    doubts: list[str] = field(default_factory=list)  # on all its claims
    claims: list[Phrase] = field(default_factory=list)
    denied: dict[int, str] = field(default_factory=dict)  # why a claim may not be asserted, by the id of its phrase

    @cached_property
    def for_all(self) -> frozenset[str]:
        """The variables that it ranges over."""
        ranging = (p for p in self.phrases if p.role is Role.ALL or (p.role is Role.IF and p.lead.endswith("for")))
        return frozenset(name_of(name) for phrase in ranging for name in phrase.chain.subjects)

    def enter(self) -> None:
        here = self.here
        self._note_particulars()
        is_conditional = bool(re.search(r"condition\w+ on|given ⋄,", self.words))
        introduced, narrowed = Declaration(here, is_conditional), Declaration(here, is_conditional)
        for group in groups(self.phrases):
            self._sort(group, introduced, narrowed)
        for phrase, said in stated_in(self.phrases, all_assumed=here.kind == "setting"):
            role = Role.SUPPOSE if phrase.role is Role.CLAIM else phrase.role
            if role is Role.REASON and name_of(said.subject) in here.notation.partly_described:
                continue
            kind = Kind.LOCAL if role is Role.REASON else self._kind(phrase, role)
            narrowed.note(
                said,
                phrase.chain,
                kind,
                is_reason=role is Role.REASON and not re.search(r"\b(?:if|when)\b", self.words),
            )
        local = self._add_facts(introduced, narrowed)
        for names, doubt, lasting in introduced.doubts + narrowed.doubts:
            lasting = lasting or here.sets_the_scene or bool(wording.STANDING.search(self.words))
            here.doubt(names, doubt.reason, lasting=lasting, only_narrows=doubt.only_narrows)
        if hedge := wording.HEDGE.search(self._without_values()):
            self._hedge(hedge[0])
        if here.kind == "theorem" and not self.claims:
            conditions = (
                [fact for fact in here.facts if fact.level == here.level]
                if "otherwise" in self.words
                else narrowed.facts
            )
            if here.has_claim or here.has_concluded or _HAS_PARTS.search(self.words):  # suppose in addition
                here.part_conditions += conditions
                here.conditional_clauses += 2 * bool(conditions)
        here.has_concluded |= here.kind == "item" and self.words.startswith("if ⋄")
        if len(self.claims) > len(self.denied):
            # A conditional part after another claim leaves it open which of them a proof is about.
            here.conditional_clauses += bool(local or here.conditional_clauses) + bool(local and here.has_claim)
            here.has_claim = True
            here.part_conditions += local if here.kind != "document" else []

    def _note_particulars(self) -> None:
        chosen = {name_of(name) for phrase in self.phrases if phrase.role is Role.LET for name in phrase.chain.subjects}
        if wording.SINGLES_OUT.search(self.words):
            chosen |= letters_of(*(phrase.chain.text for phrase in self.phrases))
        self.here.notation.particular = (self.here.notation.particular | chosen) - self.for_all

    def _sort(self, group: list[Phrase], introduced: Declaration, narrowed: Declaration) -> None:
        phrase = group[0]
        chain, role = phrase.chain, phrase.role
        if is_recalled := self._is_recalled(phrase):
            role = Role.SUPPOSE
            if is_new(chain, self.here):
                doubt = Doubt(f"line {chain.place.line} may recall only a part of its range", only_narrows=True)
                narrowed.doubts.append((frozenset(map(name_of, chain.subjects)), doubt, False))
        denial = self._denial(phrase) if chain.signs else ""
        if denial or (chain.signs and role is Role.MENTION):
            if not phrase.is_derivation or not chain.displayed:
                doubt = Doubt(f"line {chain.place.line} may impose a condition", only_narrows=True)
                narrowed.doubts.append((letters_of(chain.text), doubt, False))
            if chain.signs[0] in COMPARISONS and (phrase.is_claim or (role is Role.MENTION and not chain.is_range)):
                self.claims.append(phrase)
                self.denied[id(phrase)] = f'the sentence says "{denial}"' if denial else "it reads like a requirement"
        elif phrase.is_claim and role is phrase.role:
            self.claims.append(phrase)
        else:
            adds = re.search(r"\b(?:also|further|(?:such|so) that|satisf\w+)\b", phrase.lead)
            kind = Kind.INTRODUCED if is_recalled and is_new(chain, self.here) else self._kind(phrase, role)
            if (
                kind is Kind.INTRODUCED
                and self.here.sets_the_scene
                and self.here.kind == "document"
                and not self.asserts
            ):
                kind = Kind.STANDING
            (introduced if role in (Role.LET, Role.ALL) and not adds else narrowed).take(group, kind)

    def _is_recalled(self, phrase: Phrase) -> bool:
        """Whether a reason is a condition that the author calls to mind, as in `since x > 0`."""
        chain = phrase.chain
        is_step = phrase.is_derivation or (chain.displayed and len(chain.text) > _SHORT) or chain.signs == ["="]
        is_cited = re.search(r"(?:inequality|theorem|lemma|ref)\W*$", phrase.lead)
        return phrase.role is Role.REASON and chain.is_range and not (is_step or is_cited or self._is_defined(chain))

    def _denial(self, phrase: Phrase) -> str:
        words = re.sub(r"\b(?:non|or) ?(?=zero|negative)", "", self.words)
        if not phrase.is_claim:
            lead = re.split("[,;:] (?:and|so|but|which)|[;:]", phrase.lead)[-1]
            lead = re.sub(r"\bfails? with probability$", "", lead)
            near = f"{lead} ⋄ {re.split('[,;]|then', phrase.trail)[0]}"
            words = re.sub(r"contradiction|(?:if and )?only if|⇔ iff", "", near) if wording.DENIAL.search(words) else ""
        elif not phrase.is_derivation:
            words = re.sub(r"^[^⋄]*(?:\b(?:because|since)\b|;)|, so\b[^⋄]*$", "", words)
        found = (wording.DISOWNS if phrase.is_claim and phrase.is_derivation else wording.DENIAL).search(words)
        return found[0] if found else ""

    def _without_values(self) -> str:
        """The words, less those that look like a hedge but only announce a value: `it has probability at most ...`."""
        words = self.words
        for phrase in self.phrases:
            if phrase.chain.signs and (found := (_COUNTS if _is_counted(phrase) else _VALUE).search(phrase.lead)):
                words = words.replace(f"{found[0]} ⋄", " ⋄")
        return words

    def _kind(self, phrase: Phrase, role: Role) -> Kind:
        chain = phrase.chain
        if not self.asserts and wording.STANDING.search(self.words):
            is_local = wording.FOR_A_WHILE.search(self.words) or self.here.kind not in ("document", "item", "setting")
            is_local = is_local and not re.search("throughout (?:the|this) (?:paper|article|notes?)", self.words)
            return Kind.INTRODUCED if is_local else Kind.STANDING
        if chain.signs[:1] in (["="], [":="]) and role in (Role.WHERE, Role.LET):
            is_trial = self.asserts and re.search(r"ing\b", phrase.lead) and not letters_of(chain.sides[1])
            is_case = re.match(r"\W*(?:if|when)\b", self.words) and not self.asserts
            return Kind.LOCAL if is_trial else Kind.SUPPOSED if is_case else Kind.INTRODUCED  # taking x = 1 gives ...
        is_named = chain.signs == ["="] and is_name(chain.sides[0]) and bool(letters_of(chain.sides[1]))
        if (
            is_named
            and role is Role.IF
            and not (_PIECEWISE.search(phrase.lead) or self.here.knows(name_of(chain.sides[0])))
        ):
            return Kind.INTRODUCED  # for B = n/k
        if role not in LOCAL:
            is_first_case = re.search(r"\bfirst\b", phrase.lead) and self._narrows(chain)
            return Kind.SUPPOSED if role is Role.SUPPOSE or is_first_case else Kind.INTRODUCED
        if self.asserts:
            return Kind.LOCAL
        sets_scene = any(other.role in (Role.LET, Role.SUPPOSE) for other in self.phrases)
        lasts = role is Role.WHERE if sets_scene else self.here.kind in ("theorem", "item")
        return Kind.INTRODUCED if lasts or self._lingers(phrase) else Kind.LOCAL

    def _lingers(self, phrase: Phrase) -> bool:
        """Whether it gives variables their first range, and not as one case among others."""
        before = phrase.lead.removesuffix(phrase.introduction)
        cases = "if|when|whenever|provided|once" + "|at|on" * (not _is_counted(phrase))
        is_case = bool(re.search(rf"\b(?:{cases})$", before)) or "case" in self.words
        is_index = any(
            f"_{name}" in other.chain.text
            for name in phrase.chain.subjects
            for other in self.phrases
            if other.chain.is_range and "=" not in other.chain.signs
        )
        is_case = is_case or (phrase.role is Role.IF and phrase.chain.is_one_value)
        return not (is_case or is_index or _PIECEWISE.search(self.words)) and is_new(phrase.chain, self.here)

    def _add_facts(self, introduced: Declaration, narrowed: Declaration) -> list[Fact]:
        """Return those that hold for this clause only."""
        here = self.here
        piecewise = bool(_PIECEWISE.search(self.words)) and not self.asserts
        for name in introduced.defined + narrowed.defined if piecewise else ():
            here.notation.functions.pop(name, None)
        lingering = {p.chain.place for p in self.phrases if p.role in LOCAL and self._lingers(p)}
        unknown = {name for fact in introduced.facts + narrowed.facts for name in fact.subjects if not here.knows(name)}
        also_new = [f for f in narrowed.facts if any(f.subjects & other.subjects for other in introduced.facts)]
        make_way(here, introduced.facts + also_new, introduces=True, chooses=bool(_CHOOSES.search(self.words)))
        make_way(here, narrowed.facts, introduces=False)
        new = introduced.facts + narrowed.facts
        local = [fact for fact in new if fact.kind is Kind.LOCAL]
        for name in introduced.defined + narrowed.defined if not self.claims else ():
            self._confine(name, new)
        trailing = {name_of(x) for p in self.phrases[1:] if p.lead == "for" and p.chain.signs for x in p.chain.subjects}
        ranges = local or [fact for fact in new if fact.subjects & trailing and not fact.defines]
        ranging = frozenset().union(*(here.notation.letters(fact.node) for fact in ranges))
        confined = {p.chain.place for p in self.phrases if is_confined(p, self.phrases, self.words)}
        for fact in new:
            # What is supposed for all x says more than it does for one x.
            indices = {name.partition("_")[2] for name in fact.node.variables}
            is_for_range = (
                any(is_indexed_by(fact.defines, name) for name in ranging)
                if fact.defines
                else ranging & (here.notation.letters(fact.node) | indices)
            )
            if ranges and fact not in ranges and not self.claims and (piecewise or is_for_range):
                fact = replace(fact, under=frozenset(each.node for each in ranges))
                names = fact.node.variables.difference(*(each.subjects for each in ranges))
                here.doubt(names, f"line {fact.place.line} states a condition for a range of values")
            lingers = fact in local and fact.place in lingering and not fact.defines and fact.subjects <= unknown
            is_aside = fact.kind is Kind.SUPPOSED and re.match(r"\s*\([^)]*⋄", self.words)  # or a footnote
            here.add(
                replace(
                    fact,
                    sure=fact.sure and not (is_aside or (piecewise and fact in local and "otherwise" in self.words)),
                    lingers=lingers,
                    for_all=self.for_all if fact not in local else frozenset(),
                    is_occasional=bool(wording.OCCASIONAL.search(self.words)),
                    is_confined=fact.place in confined and not here.notation.said_by(fact.node),
                )
            )
        return local

    def _confine(self, name: str, new: list[Fact]) -> None:
        """A function is defined where its clause says. Where that is in a set with a name, no call is known to be."""
        functions = self.here.notation.functions
        calls = (
            i
            for i, p in enumerate(self.phrases)
            if (call := CALL.fullmatch(p.chain.sides[0])) and name_of(call["name"]) == name
        )
        if name not in functions or (at := next(calls, None)) is None:
            return
        places = {p.chain.place for i, p in enumerate(self.phrases) if p.role in LOCAL or i > at}
        function, trail = functions[name], self.phrases[at].trail
        own = [
            (f.node, f.place)
            for f in new
            if f.place in places and f.subjects & set(function.parameters) and not f.is_type
        ]
        if trail == "on" and len(function.parameters) == 1 and at + 1 < len(self.phrases):
            interval = self.phrases[at + 1].chain
            own += [
                (node, interval.place) for node in within(function.parameters[0], interval.text, self.here.notation)
            ]
        is_unread = re.match(r"(?:on|in|near|outside|inside|within)\b(?! fact| particular| which)", trail) and not own
        functions[name] = replace(function, domain=(*function.domain, *own))
        if is_unread or any(self.here.notation.said_by(node) for node, _ in own):
            del functions[name]

    def _hedge(self, word: str) -> None:
        self.doubts.append(f'the sentence says "{word}"')
        named = [name_of(name) for phrase in self.phrases if not phrase.is_claim for name in phrase.chain.subjects]
        if named or self.claims:
            names = named or letters_of(*(phrase.chain.text for phrase in self.claims))
            reason = f'line {self.phrases[0].chain.place.line} says "{word}"'
            self.here.doubt(names, reason, only_narrows=not (named and wording.QUANTIFIES.fullmatch(word)))

    def _narrows(self, chain: Chain) -> bool:
        return any(name_of(name) in fact.subjects for name in chain.subjects for fact in self.here.facts)

    def _is_defined(self, chain: Chain) -> bool:
        defined = {fact.defines for fact in self.here.facts if fact.sure}
        return any(name_of(side) in defined for side in chain.sides if is_name(side))


def _is_counted(phrase: Phrase) -> bool:
    """As in `N >= 2 arms`."""
    return phrase.chain.is_range and bool(wording.COUNTS.match(phrase.trail))
