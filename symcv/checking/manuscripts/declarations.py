"""Turn a condition, in symbols or in words, into facts. What is not understood becomes a doubt."""

import re
from dataclasses import dataclass, field, replace

from symcv.checking.manuscripts import kinds, wording
from symcv.checking.manuscripts.chains import (
    CALL,
    COMPARISONS,
    Chain,
    arguments_in,
    is_name,
    is_name_list,
    split_at_commas,
)
from symcv.checking.manuscripts.descriptions import description_of, head_of
from symcv.checking.manuscripts.facts import Context, Doubt, Fact, Kind, stem
from symcv.checking.manuscripts.notation import (
    LAWS,
    OF_FUNCTIONS,
    OF_RANDOM_VARIABLES,
    Function,
    Property,
    leading_names,
    letters_of,
    name_of,
)
from symcv.checking.manuscripts.sentences import Phrase
from symcv.checking.manuscripts.sets import ends_of, lying_in, within
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.superseding import make_way
from symcv.checking.manuscripts.terms import read_side, read_term
from symcv.checking.manuscripts.wording import Role
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, variable
from symcv.syntax.tokens import excerpt

_UP_TO = re.compile(
    r"(?P<stem>\S+?)\s*_\s*\{?[01]\}?\s*,.*dots\w*\s*,\s*(?P=stem)\s*_\s*\{?\s*(?P<count>[A-Za-z])\s*\}?"
)
_SIGNS_IN_WORDS = {"non-? ?negative": ">=", "non-? ?positive": "<=", "non-? ?zero": "!=", "positive|natural": ">"}
_SIGNS_IN_WORDS |= {"negative": "<"}


@dataclass
class Declaration:
    """The facts of one clause, gathered so that they supersede only those of earlier clauses."""

    context: Context
    is_conditional: bool = False  # whether its sentence conditions on something
    facts: list[Fact] = field(default_factory=list)
    doubts: list[tuple[frozenset[str], Doubt, bool]] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)

    def take(self, group: list[Phrase], kind: Kind) -> None:
        first, last = group[0], group[-1]
        chain, notation = first.chain, self.context.notation
        names = [name_of(subject) for phrase in group for subject in phrase.chain.subjects]
        before, after = description_of(first, last)
        head = head_of(before, after)
        description, place = f"{before} {after}".strip(), chain.place
        plain_mention = not chain.signs and not (first.is_condition or after)
        if first.role in (Role.LET, Role.ALL) and not chain.signs and re.match(r"(?:be|denote) (?:an?y?|its) ", after):
            self._forget_definitions(names)
        kinds.note(names, first, last, head, notation, is_conditional=self.is_conditional)
        kinds.forget_properties(names, first, last, self.context)
        if (listed := _UP_TO.fullmatch(chain.sides[0])) and not self.context.knows(count := listed["count"]):
            for node in apply("integer", variable(count)), apply(">=", variable(count), 1):
                self.facts.append(
                    Fact(node, place, kind if first.is_condition else Kind.INTRODUCED, frozenset({count}))
                )
        if kinds.note_other_than_numbers(names, first, last, head, description, notation):
            return
        if names and not plain_mention and (first.is_condition or wording.TYPES.search(description)):
            kinds.note_numbers(names, first, head, description, notation)
        if chain.signs:
            self.state(chain, kind, first.role)
            plural = re.search(r"integers|numbers|reals", description)
            names = [name_of(s) for s in chain.sides if is_name(s)] + names if plural else names
        self._note_quantities(names, first, last, description)
        if (not plain_mention or wording.TYPES.search(before)) and "on average" not in last.trail:
            self._types(names, head, place, kind)
        if ends := next(filter(None, map(ends_of, chain.sides)), None):
            self.facts = [replace(f, listed=ends) if _is_on_first(f, ends, place) else f for f in self.facts]
        lasting = bool(wording.SPECIAL_NUMBERS.search(description))
        if lasting or (wording.unexplained(wording.STANDING.sub("", description)) and not plain_mention):
            self._doubt_description(names, chain, description, lasting=lasting)
        elif not names and not chain.signs and first.role in (Role.IF, Role.SUPPOSE) and not first.introduction.strip():
            self.unread(chain, letters_of(chain.text) or frozenset({""}))

    def note(self, said: Property, chain: Chain, kind: Kind, *, is_reason: bool) -> None:
        """A property of several things is one of each."""
        notation, names = self.context.notation, split_at_commas(said.subject)
        subjects = frozenset(name_of(name.strip()) for name in names if is_name(name))
        if said.name in OF_RANDOM_VARIABLES:
            parameters = letters_of(said.value) - (notation.random if said.name == "distributed as" else set())
            notation.random = (notation.random - parameters) | subjects
            self._end_others(said, subjects)
        elif said.name in OF_FUNCTIONS:
            notation.maps |= subjects
        if said.name == "independent of":
            self.facts.append(Fact(notation.stating(said), chain.place, kind))
            return
        for subject in [said.subject] if ends_of(said.subject) else filter(is_name, names):
            node = notation.stating(said._replace(subject=subject.strip()))
            self.facts.append(Fact(node, chain.place, kind, listed=ends_of(subject), is_reason=is_reason))

    def _end_others(self, said: Property, subjects: frozenset[str]) -> None:
        """A new law or mean takes the place of the old."""
        context, ended = self.context, OF_RANDOM_VARIABLES if said.name in LAWS else (said.name, *LAWS)
        olds = ((fact, context.notation.said_by(fact.node)) for fact in context.facts)
        context.retire([fact for fact, old in olds if old and old.name in ended and letters_of(old.subject) & subjects])

    def _note_quantities(self, names: list[str], first: Phrase, last: Phrase, description: str) -> None:
        quantities = self.context.notation.quantities
        noun = wording.ROUTINE_NOUNS.sub("", wording.TYPES.sub("", description)) if first.is_condition else ""
        for name in names:
            is_open_ended = sum(name in fact.subjects and not fact.is_type for fact in self.facts) < 2
            if (
                re.search(r"[a-z]{3}", noun)
                or wording.COUNTS.match(last.trail)
                or re.match(r"(?:the|an?|its|their) ", last.trail)
            ):
                derives = re.search(r"\bthe\b", description) or name in "ijt" or re.search(r" of$", last.trail)
                is_unusual = wording.unexplained(description) or re.search(r"the (?:next|previous)", description)
                quantities[name] = bool(derives and is_open_ended and is_unusual)
                if first.lead == "and":  # the words may be on the variables before it too
                    quantities |= {other: False for fact in self.facts for other in fact.subjects - quantities.keys()}
            elif first.role in (Role.LET, Role.ALL) and first.chain.signs:
                quantities.pop(name, None)
        if names and first.is_condition and re.match(r"(?:be|is|denotes?) [\w ]* of(?: the \w+)?$", last.trail):
            reason = f'line {first.chain.place.line} says "{excerpt(last.trail)}" of it'
            self.doubts.append((frozenset(names), Doubt(reason, only_narrows=True), False))

    def _doubt_description(self, names: list[str], chain: Chain, description: str, *, lasting: bool) -> None:
        """Words add nothing to a definition. A noun may bound a variable that has no range with two ends."""
        if (
            self.defined
            and chain.signs[:1] in (["="], [":="])
            and name_of(chain.sides[0].partition("(")[0]) in self.defined
            and not lasting
        ):
            return
        about = [fact for fact in self.facts if fact.subjects & set(names) and not fact.is_type]
        is_typed = any(fact.subjects & set(names) for fact in self.facts)
        is_noun = not lasting and is_typed and not wording.RELATES.search(description)
        is_complete = len(about) >= 2 * len(names) or not wording.BOUNDED.search(description)
        if not (is_noun and is_complete):
            doubt = Doubt(f'line {chain.place.line} says "{excerpt(description)}" of it', bool(about) and not lasting)
            self.doubts.append((frozenset(names) or letters_of(chain.text), doubt, lasting))

    def _forget_definitions(self, names: list[str]) -> None:
        self.context.facts = [fact for fact in self.context.facts if fact.defines not in names]
        for name in names:
            self.context.notation.functions.pop(name, None)
            self.context.equations.pop(name, None)

    def unread(self, chain: Chain, names: frozenset[str] = frozenset()) -> None:
        reason = f"the condition {excerpt(chain.text)} on line {chain.place.line} could not be read"
        self.doubts.append((names or letters_of(chain.text), Doubt(reason), False))

    def state(self, chain: Chain, kind: Kind, role: Role) -> None:
        subjects = frozenset(map(name_of, chain.subjects))
        if chain.flaw or not all(chain.sides):
            self.unread(chain)
        elif not self._define(chain, kind, role):
            for link in range(len(chain.signs)):
                try:
                    for node in self._link(chain, link):
                        self.facts.append(Fact(node, chain.place, kind, subjects & node.variables))
                except InputError:
                    if chain.signs == ["in"] and is_name_list(chain.sides[0]) and is_name(chain.sides[1]):
                        self._place_in_set(chain, kind)
                    else:
                        self.unread(chain, subjects if chain.signs == ["in"] else frozenset())

    def _place_in_set(self, chain: Chain, kind: Kind) -> None:
        for subject in chain.subjects:
            node = self.context.notation.stating(Property("in", subject, chain.sides[1]))
            self.facts.append(Fact(node, chain.place, kind, frozenset({name_of(subject)})))
        doubt = Doubt(f"line {chain.place.line} puts it in the set {excerpt(chain.sides[1])}", only_narrows=True)
        self.doubts.append((frozenset(map(name_of, chain.subjects)), doubt, False))

    def _link(self, chain: Chain, link: int) -> list[Node]:
        notation, sign, (left, right) = self.context.notation, chain.signs[link], chain.sides[link : link + 2]
        if sign == "=" and "," in right and is_name(left):
            sign, right = "in", rf"\{{{right}\}}"
        if sign == "in" and link and chain.signs[0] == "=" and is_name(chain.sides[0]):  # x = (x_1, ..., x_n) in R^n
            left = chain.sides[0]
        if sign == "in" and (members := re.fullmatch(r"\((.*,.*)\)", left)):
            cube = re.fullmatch(r"(.*?)\s*\^\s*\{?\s*([2-9])\s*\}?", right)
            if not cube or len(split_at_commas(members[1])) != int(cube[2]):
                raise InputError("not a known set")
            left, right = members[1], cube[1]
        if sign not in (*COMPARISONS, "in"):
            if re.search(r"\\sub|\\succ|\\prec|⊂|⊆", chain.text):
                notation.not_numbers |= {
                    name_of(n.strip()) for s in chain.sides for n in split_at_commas(s) if is_name(n)
                }
            raise InputError("not a comparison")
        lefts, rights = (
            [n for n in split_at_commas(s) if is_name(n)] if is_name_list(s) else [s] for s in (left, right)
        )
        if sign != "in":
            sides = [[read_side(term, sign, notation, chain.sides) for term in terms] for terms in (lefts, rights)]
            return [apply(sign, a, b) for a in sides[0] for b in sides[1]]
        return lying_in(right, lefts, notation)

    def _define(self, chain: Chain, kind: Kind, role: Role) -> bool:
        """Record `B = ...` or `f(x) = ...`, and say whether that was all that the chain holds."""
        notation, sides = self.context.notation, chain.sides
        if chain.signs[0] not in ("=", ":=", "=:") or (
            len(chain.signs) > 1 and role is not Role.LET and role is not Role.WHERE
        ):
            return False
        target, source = sides[1::-1] if chain.signs[0] == "=:" else sides[:2]
        call = CALL.fullmatch(target)
        listed = arguments_in(call["parameters"]) if call else []
        if call and all(map(is_name, listed)) and (role in (Role.LET, Role.WHERE) or chain.signs[0] != "="):
            name, parameters = name_of(call["name"]), tuple(name_of(each.strip()) for each in listed)
            notation.functions.pop(name, None)
            notation.called.add(name)
            make_way(self.context, [Fact(variable(name), chain.place, kind, frozenset({name}))], introduces=True)
            inner = notation.copy()
            inner.variables |= frozenset(parameters)
            inner.numbers |= set(parameters)
            try:
                body = read_term(source, inner)
            except InputError:
                return True
            hidden = any(
                not notation.unknowns[n].letters.isdisjoint(parameters)
                for n in body.variables & notation.unknowns.keys()
            )
            indexed = any(n.partition("_")[2] in parameters for n in body.variables)
            is_partial = body.variables.isdisjoint(parameters)  # f(x) = 0 is an equation, or one piece
            if not (hidden or indexed or is_partial) and "bold" not in "".join(parameters) and name not in self.defined:
                domain = within(parameters[0], notation.domains.pop(name, ""), notation) * (len(parameters) == 1)
                notation.functions[name] = Function(parameters, body, tuple((node, chain.place) for node in domain))
            self.defined.append(name)
            return True
        if not is_name(target) or len(split_at_commas(source)) > 1:
            return False
        name = name_of(target)
        try:
            value = read_term(source, notation, sides)
            if name in notation.letters(value) or name in self.defined or not re.fullmatch(r"\w+", name):
                raise InputError("no definition")
        except InputError:
            if role in (Role.IF, Role.SUPPOSE) and name not in self.defined:
                return False
            self.facts = [fact for fact in self.facts if fact.defines != name]
            self.context.facts = [f for f in self.context.facts if name not in notation.letters(f.node)]
            self.unread(
                chain,
                frozenset({name}) | (letters_of(source) if re.fullmatch(r"[(\[].*,.*[)\]]", source) else frozenset()),
            )
            notation.random |= {name}
            if name[0].isupper() and not notation.matrices.isdisjoint(
                leading_names(source.replace("+", ",").replace("-", ","))
            ):
                notation.declare_matrices([name])
            return True
        self.defined.append(name)
        self.facts.append(Fact(apply("=", variable(name), value), chain.place, kind, frozenset({name}), defines=name))
        if len(chain.signs) > 1 and chain.signs[1] != "=":
            # Of a value that can be computed, the bound that follows may be a claim.
            count = len(self.facts)
            self.state(Chain(chain.text[chain.text.index("=") + 1 :], chain.place), kind, Role.IF)
            self.facts[count:] = [
                replace(f, sure=not value.variables.isdisjoint(notation.unknowns)) for f in self.facts[count:]
            ]
        return True

    def _types(self, names: list[str], description: str, place: Place, kind: Kind) -> None:
        if wording.DENIAL.search(description) or re.search(
            r"part|non-? ?integer|half|eventually|recurrent|average|correlated", description
        ):
            return
        sign = next(
            (sign for words, sign in _SIGNS_IN_WORDS.items() if re.search(rf"\b(?:{words})\b", description)), None
        )
        for name in dict.fromkeys(names):
            x, found = variable(name), []
            if re.search(r"\b(?:integers?|whole|natural|primes?|even|odd|number of)\b", description):
                found.append(apply("integer", x))
            elif re.search(r"\breals?\b", description):
                found.append(apply("=", x, x))
            found += [apply(sign, x, 0)] if sign else []
            found += [apply(">=", x, 2)] if re.search(r"\b(?:an?|be|are) primes?\b", description) else []
            self.facts += [
                Fact(node, place, kind, frozenset({name}))
                for node in found
                if name in self.context.notation.variables or name not in ("e", "pi")
            ]


def _is_on_first(fact: Fact, ends: tuple[str, ...], place: Place) -> bool:
    """And on no other member of the list."""
    holding = [side for side in fact.node.args if any(stem(name) == stem(ends[0]) for name in side.variables)]
    return fact.place == place and holding == [variable(ends[0])]
