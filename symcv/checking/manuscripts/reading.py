"""Read a manuscript from start to end, and give out each claim with its context."""

import math
import re
from dataclasses import replace
from pathlib import Path

from symcv.checking.manuscripts import citations, directives, tone, wording
from symcv.checking.manuscripts.asides import recast_asides
from symcv.checking.manuscripts.chains import COMPARISONS, DOTS, Chain, is_name
from symcv.checking.manuscripts.clauses import Clause
from symcv.checking.manuscripts.customs import customary, note_customs
from symcv.checking.manuscripts.displays import chains_of
from symcv.checking.manuscripts.doubts import doubts_on, second_thoughts
from symcv.checking.manuscripts.elsewhere import Elsewhere
from symcv.checking.manuscripts.equations import note_equations
from symcv.checking.manuscripts.facts import Context, Doubt, Fact, Kind
from symcv.checking.manuscripts.introductions import recast_introductions
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.restrictions import has_frame, is_confined, note_restrictions
from symcv.checking.manuscripts.results import Skipped
from symcv.checking.manuscripts.roles import assign_roles
from symcv.checking.manuscripts.scopes import Scopes
from symcv.checking.manuscripts.sentences import Phrase, Sentence, clauses, sentences_of
from symcv.checking.manuscripts.sequences import with_sequences
from symcv.checking.manuscripts.sources import MARKDOWN
from symcv.checking.manuscripts.steps import Step, step_in
from symcv.checking.manuscripts.terms import read_side
from symcv.checking.manuscripts.verbal import with_verbal_relations
from symcv.checking.manuscripts.walking import Break, Directive, Walk
from symcv.checking.manuscripts.wording import LOCAL, Role
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply
from symcv.syntax.tokens import excerpt

_LEADS_ON = wording.any_of("let, suppose, assume, consider, fix, following, under, ref, ^\\W*$")
_LOOK_BACK = 3  # sentences
_GIVES_CAUSE = re.compile(r"(?:since|because|that|using|^\W*as)$")


def read_manuscript(path: Path, root: Path | None = None) -> list[Step | Skipped]:
    reader = _Reader(top_depth=2 if path.suffix.lower() in MARKDOWN else 1)
    for item in sentences_of(with_verbal_relations(with_sequences(chains_of(Walk(path, root or path.parent))))):
        if isinstance(item, Break) and item.kind == "unread":
            reader.elsewhere.pass_over(item.name)
        elif isinstance(item, Break):
            reader.scopes.follow(item)
            reader.in_title = item.kind == "section" or (reader.in_title and item.kind == "paragraph")
        elif isinstance(item, Directive):
            for fact in reader.obey(item):
                reader.here.add(fact)
        elif isinstance(item, Sentence):
            reader.read(item)
        else:
            reader.found.append(item)
    for step in (item for item in reader.found if isinstance(item, Step)):
        step.doubts += reader.elsewhere.doubts_on(step)
        if any(number >= step.sentence for number in step.block.contradictions):
            step.doubts.append(Doubt("it may be part of an argument by contradiction"))
    return reader.found


def _with_lingering(facts: list[Fact]) -> list[Fact]:
    """A variable that has no range in force keeps the one that it came with."""
    placed = frozenset().union(*(f.subjects for f in facts if f.sure and not f.is_type and f.kind is not Kind.LINE))
    return [replace(f, sure=True) if f.lingers and not f.sure and not f.subjects & placed else f for f in facts]


def _within_domains(here: Context, facts: list[Fact]) -> list[Fact]:
    """A chain speaks of those values for which the functions that it calls are defined."""
    stated = {fact.node for fact in facts if fact.sure}
    return [Fact(node, place, Kind.INTRODUCED) for node, place in here.notation.needed.items() if node not in stated]


class _Reader:
    def __init__(self, top_depth: int) -> None:
        self.top_depth = top_depth  # of the main sections; in Markdown, one # is mostly the title
        self.scopes, self.elsewhere = Scopes(), Elsewhere()
        self.found: list[Step | Skipped] = []
        self.number = 0  # of the sentence
        self.recent: list[list[Step]] = []  # the steps of the last sentences
        self.previous_row: list[Directive] = []  # those of the chain that a row may go on with
        self.in_title = False  # whether the next sentence is the title of a section
        self.listing = False  # whether the items that follow are conditions
        self.alternatives = False  # whether only one of them need hold
        self.waiting: list[Directive] = []  # the comments for the next claim

    @property
    def here(self) -> Context:
        return self.scopes.here

    def obey(self, directive: Directive) -> list[Fact]:
        try:
            return directives.facts_of(directive, self.here)
        except InputError as error:
            self.found.append(Skipped(*directive.place, f"the comment was not followed: {error}"))
            self.here.doubt([""], f"the comment on line {directive.place.line} could not be read")
            return []

    def read(self, sentence: Sentence) -> None:
        if self.in_title and re.fullmatch(r"\w{1,3}\.", sentence.words):  # the A. of a numbered title
            return
        self.number += 1
        citations.note_what_is_proved(sentence, self.scopes, in_title=self.in_title)
        self.scopes.start_sentence()
        here = self.here
        assign_roles(sentence)
        self._recast_conditions(sentence)
        states_theorem = any(scope.kind in ("theorem", "setting") for scope in self.scopes.stack)
        recast_asides(sentence, here, states_theorem=states_theorem)
        if not states_theorem and not self.waiting:
            recast_introductions(sentence, here)
        self._hand_out_comments(sentence)
        words, start = wording.HARMLESS.sub("", sentence.words), len(self.found)
        words = re.sub(r"with equality.*", "", words)
        if self.in_title and wording.titles_a_range(words):
            here.doubt([""], f'its section is titled "{excerpt(words)}"', lasting=True)
        if self.in_title:
            here.sets_the_scene = wording.titles_a_setting(words, is_subsection=here.depth > self.top_depth)
        self.elsewhere.take(sentence, here)
        note_customs(sentence, words, here)
        second_thoughts(sentence, words, self.recent)
        tone.take_in(sentence, words, here, opens_list=self.listing)
        if wording.BY_CONTRADICTION.search(words):
            here.block.contradictions.append(math.inf if wording.ANNOUNCES.search(words) else self.number)
        here.block.has_occasion |= bool(wording.OCCASIONAL.search(re.sub(r"\bfix\w*", "", words)))
        self._read_clauses(sentence, words)
        for phrase in sentence.phrases if states_theorem else ():
            if phrase.is_claim and phrase.chain.is_range:
                reason = f"line {phrase.chain.place.line} may state a hypothesis"
                here.doubt(letters_of(phrase.chain.text), reason, only_narrows=True)
        for chain in (phrase.chain for phrase in sentence.phrases):
            if chain.displayed and chain.signs and not (chain.is_bounding or is_name(chain.sides[0])):
                here.last_display = chain.place
        if not self.in_title:
            note_restrictions(sentence, words, here, self.recent)
        self.in_title = False
        here.has_concluded |= bool(re.search(r"\bthen\b", words) or not (sentence.phrases or _LEADS_ON.search(words)))
        tone.close_contradiction(words, here)
        here.last_prose = "" if sentence.phrases else words
        self.recent = [*self.recent, [step for step in self.found[start:] if isinstance(step, Step)]][-_LOOK_BACK:]
        if "∎" in words or re.search(r"(?:completes|concludes|finishes|ends) the proof", words):
            self.scopes.end_heading(here.rank or 0)
        self.scopes.end_sentence()

    def _hand_out_comments(self, sentence: Sentence) -> None:
        for phrase in sentence.phrases:
            self.waiting += phrase.chain.directives
            if phrase.is_claim and not (phrase.role is Role.REASON and phrase.chain.is_range):
                phrase.chain.directives, self.waiting = self.waiting, []
            if phrase.chain.carried and self.previous_row:
                phrase.chain.directives = self.previous_row + phrase.chain.directives
            if phrase.is_claim and phrase.chain.displayed:
                self.previous_row = phrase.chain.directives

    def _read_clauses(self, sentence: Sentence, words: str) -> None:
        asserts = any(phrase.is_claim for phrase in sentence.phrases)
        note_equations(sentence, words, self.here)
        after_conditions = False
        for index, phrases in enumerate(clauses(sentence)):
            is_carried = bool(phrases and phrases[0].chain.carried)
            if not is_carried and (after_conditions if index else not wording.GOES_ON.match(sentence.opening)):
                self.here.weaken(Kind.LOCAL)
            if index:
                tone.leave_case(phrases[0].lead, self.here)
            else:
                citations.adopt_assumptions(sentence, words, self.scopes)
            clause = Clause(phrases, words, asserts, self.here)
            if after_conditions and is_carried and phrases[0].chain.signs == ["="]:
                clause.doubts.append("the rows may be the cases of a definition")
            clause.enter()
            for phrase in sorted(clause.claims, key=lambda phrase: phrase.role is not Role.REASON):
                self._read_claim(phrase, clause)
            after_conditions = bool(phrases) and phrases[-1].role in LOCAL

    def _recast_conditions(self, sentence: Sentence) -> None:
        """What looks like a claim is a condition in a definition, an assumption, or a list of assumptions."""
        here = self.here
        self.alternatives |= here.kind == "item" and bool(re.search(r"\bor\W*$", sentence.ending))
        if any(scope.kind == "setting" for scope in self.scopes.stack) or (self.listing and here.kind == "item"):
            for phrase in sentence.phrases:
                if (self.alternatives and here.kind == "item") or wording.EXAMPLE.match(sentence.opening):
                    phrase.role = Role.MENTION
                elif phrase.is_claim:
                    phrase.role = Role.LET if phrase.chain.signs == ["="] else Role.SUPPOSE
                    here.has_claim = here.kind == "setting"
        elif here.kind != "item":
            self.listing = bool(wording.OPENS_CONDITIONS.search(sentence.ending))
            self.alternatives = bool(wording.ALTERNATIVES.search(sentence.ending))

    def _skip(self, chain: Chain, link: int, reason: str) -> None:
        self.found.append(Skipped(*chain.place_of(link), reason, excerpt(chain.source_of(link))))

    def _read_claim(self, phrase: Phrase, clause: Clause) -> None:
        here, chain = self.here, phrase.chain
        extra = [fact for directive in chain.directives for fact in self.obey(directive)]
        denial = clause.denied.get(id(phrase), "")
        facts = [*(here.facts if has_frame(clause.words) else _with_lingering(here.facts)), *extra]
        chain, customs = chain.as_comparisons(), customary(here, facts)
        if not chain.carried:
            here.notation.needed.clear()
        for link, sign in enumerate(chain.signs):
            left, right = chain.sides[link : link + 2]
            place = chain.place_of(link)
            names_value = sign in (":=", "=:") or (sign == "=" and self._names_a_value(left, right, extra))
            try:
                node = self._relation(chain, link)
                known = facts + customs + _within_domains(here, facts)
                step = None if names_value else step_in(here, node, place, excerpt(chain.source_of(link)), known)
            except InputError as error:
                here.unread_lines |= dict.fromkeys(letters_of(left, right), place)
                is_ellipsis = any(map(DOTS.fullmatch, (left, right)))
                if sign in (*COMPARISONS, "inexact") and not (names_value or is_ellipsis):
                    self._skip(chain, link, str(error))
                elif chain.is_range:
                    here.doubt(map(name_of, chain.subjects), f"line {place.line} says more of it")
                continue
            if step:
                step.block, step.sentence = here.block, self.number
                step.denial = denial
                has_log = bool(re.search(r"\\log(?!\s*_)", left + right))
                step.log_is_unsettled = has_log and "log" not in here.notation.log_bases
                step.doubts = doubts_on(step, phrase, clause, vouched=extra)
                unstated = sorted(name for fact in customs if fact in step.given for name in fact.node.variables)
                step.doubts += [Doubt(f"no range is stated for {name}") for name in unstated]
                self.found.append(step)
            if not here.notation.unknowns.keys().isdisjoint(node.variables):
                here.unread_lines |= dict.fromkeys(here.notation.letters(node), place)
            if phrase.role is Role.REASON and chain.is_one_value and not _GIVES_CAUSE.search(phrase.lead):
                here.doubt(node.variables, f"line {place.line} may give its value")  # or only where it starts from
            elif phrase.role is not Role.GOAL and (not denial or "⇔" in phrase.lead):
                confined = is_confined(phrase, clause.phrases, clause.words)
                self._keep_line(
                    Fact(node, place, Kind.LINE, for_all=clause.for_all, is_confined=confined), facts, extra
                )

    def _relation(self, chain: Chain, link: int) -> Node:
        here, sign, (left, right) = self.here, chain.signs[link], chain.sides[link : link + 2]
        if any(word == "skip" for each in chain.directives for word, _ in directives.commands(each)):
            raise InputError("a comment says to skip it")
        if chain.flaw or not left or not all(chain.sides[1:]):
            raise InputError(chain.flaw or "a side of the relation is missing")
        if sign not in (*COMPARISONS, ":=", "=:"):
            raise InputError("the relation is no exact comparison")
        if tone.has_two_epsilons(left + right) or (here.has_two_epsilons and "eps" in letters_of(left, right)):
            raise InputError(r"both \epsilon and \varepsilon occur, which may or may not be one variable")
        sides = [read_side(side, sign, here.notation, chain.sides) for side in (left, right)]
        return apply(sign if sign in COMPARISONS else "=", *sides)

    def _keep_line(self, line: Fact, facts: list[Fact], extra: list[Fact]) -> None:
        """As a premise for later steps, for as long as its conditions hold."""
        here = self.here
        letters = here.notation.letters(line.node)
        in_force = [fact for fact in facts if fact.kind is not Kind.LINE and fact.sure and not fact.is_reason]
        under = (
            f
            for f in in_force
            if f.kind in (Kind.LOCAL, Kind.SUPPOSED) or f in extra or here.notation.letters(f.node) & letters
        )
        here.add(replace(line, under=frozenset(fact.node for fact in under), is_occasional=here.block.has_occasion))

    def _names_a_value(self, left: str, right: str, extra: list[Fact]) -> bool:
        """Whether `left = right` gives a variable its value, which is nothing to check."""
        definitions = {f.defines: f.node.variables for f in (*self.here.facts, *extra) if f.defines and f.sure}
        taken = definitions.keys() | ({"e", "pi"} - self.here.notation.variables)
        # A variable on the left may be given a new value in terms of its old one.
        used = letters_of(left).union(*(definitions.get(name, ()) for name in letters_of(left)))
        pairs = (left, letters_of(right)), (right, used)
        return any(is_name(side) and name_of(side) not in taken | letters for side, letters in pairs)
