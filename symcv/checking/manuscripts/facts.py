"""What is known at one point of a manuscript.

A proof may use only the facts that are `sure` to be in force. A counterexample must also meet those that may be.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from fractions import Fraction
from typing import NamedTuple

from symcv.checking.manuscripts.notation import Notation
from symcv.checking.manuscripts.sources import Place
from symcv.checking.operators.trees import is_trivial
from symcv.core.tree import Node, tied_names

_REVERSED = {"<": ">", ">": "<", "=": "="}
_MOST_FACTS, _MOST_LINES = 120, 12


class Kind(IntEnum):
    """From the least binding to the most."""

    LINE = auto()  # an earlier claim
    LOCAL = auto()  # stated for one clause
    SUPPOSED = auto()  # holds until the next case
    INTRODUCED = auto()  # let, or a theorem's hypothesis
    STANDING = auto()  # throughout
    COMMENT = auto()


@dataclass(frozen=True, eq=False)
class Fact:
    node: Node
    place: Place
    kind: Kind
    subjects: frozenset[str] = frozenset()  # the variables that it places
    sure: bool = True
    defines: str | None = None
    under: frozenset[Node] = frozenset()  # the conditions without which it says nothing
    for_all: frozenset[str] = frozenset()  # the variables for all of which it was stated
    paused: bool = False  # sure again once the conditions of one clause are over
    lingers: bool = False  # it may serve in proofs past its clause or section, until its variables get another range
    is_occasional: bool = False  # it may hold for some outcomes only
    is_reason: bool = False  # given for a claim, and so no condition of it
    is_confined: bool = False  # by words, perhaps to some indices or arguments
    listed: tuple[str, ...] = ()  # the names that end a list, as in `a_1, ..., a_n > 0`, of which it is on the first
    level: int = 0  # how many scopes enclose it
    depth: int = 0  # of its section
    block: object = None  # that it was stated in

    @property
    def is_type(self) -> bool:
        return self.node.op == "integer" or is_real_type(self.node)


class Equation(NamedTuple):
    """One that cannot be read as a fact on real numbers, such as a gradient step or a definition with a sum in it."""

    left: str
    right: str
    place: Place
    parameters: frozenset[str]
    defines: bool
    under: tuple[Node, ...] = ()  # the range of its index


is_real_type = is_trivial  # the reader gives `x in R` as `x = x`


@dataclass(frozen=True)
class Doubt:
    """A reason not to call a failing claim false."""

    reason: str
    only_narrows: bool = False  # then it cannot save a claim that fails all over the stated range
    block: object = None  # where it arose; introducing the variable afresh in another block ends it


@dataclass
class Block:
    """A theorem, a proof, or a paragraph outside them."""

    contradictions: list[float] = field(default_factory=list)  # the numbers of the sentences that speak of one
    has_occasion: bool = False  # whether it has spoken of an event, to which later lines may be confined
    restrictions: dict[str, Doubt] = field(default_factory=dict)  # by variable; the empty one is on all


@dataclass(eq=False)
class Context:
    kind: str = "document"
    level: int = 0
    depth: int = 0  # 1 in a section, 2 in a subsection
    notation: Notation = field(default_factory=Notation)
    facts: list[Fact] = field(default_factory=list)
    doubts: dict[str, Doubt] = field(default_factory=dict)  # by stem; the empty one is on every variable
    unread_lines: dict[str, Place] = field(default_factory=dict)  # by variable
    equations: dict[str, Equation] = field(default_factory=dict)  # by the name on their left
    block: Block = field(default_factory=Block)
    rank: int | None = None  # of the heading that opened it, where no environment did
    proves: "Context | None" = None
    is_example: bool = False
    has_claim: bool = False
    has_concluded: bool = False  # in words
    last_display: Place | None = None  # of those that hold a relation which defines nothing
    sets_the_scene: bool = False  # in a section on notation, whose words on a variable last
    last_prose: str = ""  # the sentence before, if it has no formula
    section_doubts: dict[int, Doubt] = field(default_factory=dict)  # on all that is in a section, by its depth
    standing_doubt: str = ""  # on all that follows
    has_two_epsilons: bool = False  # in its conditions
    conditional_clauses: int = 0  # how many of its claims come with conditions of their own
    part_conditions: list[Fact] = field(default_factory=list)  # and those conditions
    commented: frozenset[str] = frozenset()  # the names that a comment has made variables
    hypotheses: frozenset[Place] = frozenset()  # where those of the theorem that is being proved stand
    customs: dict[str, list[Fact]] = field(default_factory=dict)  # ranges that go without saying, by variable
    case: set[Place] = field(default_factory=set)  # where the conditions of the current case stand
    before_case: frozenset[Node] = frozenset()  # what was known when it began, perhaps from the same line

    def inner(self, kind: str) -> "Context":
        facts = list(self.facts)
        block = self.block if kind in ("list", "item") else Block()
        copies = self.notation.copy(), facts, dict(self.doubts), dict(self.unread_lines), dict(self.equations)
        return Context(
            kind,
            self.level + 1,
            self.depth,
            *copies,
            block,
            standing_doubt=self.standing_doubt,
            has_two_epsilons=self.has_two_epsilons,
            customs=self.customs,
        )

    def add(self, fact: Fact) -> None:
        self.facts = [old for old in self.facts if old.node is not fact.node or old.kind > fact.kind]
        self.facts.append(replace(fact, level=self.level, depth=self.depth, block=self.block))
        lines = [old for old in self.facts if old.kind is Kind.LINE]
        if len(lines) > _MOST_LINES:
            self.facts.remove(lines[0])
            self.unread_lines |= dict.fromkeys(lines[0].node.variables, lines[0].place)
        elif len(self.facts) > _MOST_FACTS:
            oldest = min(self.facts, key=lambda old: old.kind is Kind.COMMENT)
            self.facts.remove(oldest)
            self.doubt(oldest.node.variables, f"the condition on line {oldest.place.line} may still hold")

    def knows(self, name: str) -> bool:
        """Whether anything but its type has been said of a variable."""
        said = (fact for fact in self.facts if not fact.is_type and (fact.sure or fact.kind is Kind.LOCAL))
        return name in self.unread_lines or any(name in self.notation.letters(fact.node) for fact in said)

    def doubt(self, names: Iterable[str], reason: str, *, lasting: bool = False, only_narrows: bool = False) -> None:
        for name in names:
            old = self.doubts.get(stem(name))
            if not old or (old.only_narrows, old.block is not None) >= (only_narrows, True):
                self.doubts[stem(name)] = Doubt(reason, only_narrows, None if lasting else self.block)
            elif old.only_narrows and not only_narrows:
                self.doubts[stem(name)] = Doubt(reason)

    def weaken(self, *kinds: Kind, level: int = 0) -> None:
        self._resume(kinds)
        self.facts = [
            replace(f, sure=False) if f.sure and f.kind in kinds and f.level >= level else f for f in self.facts
        ]

    def retire(self, ended: list[Fact]) -> None:
        """They serve in no proof again, though a counterexample must still meet them."""
        self.facts = [replace(f, sure=False, paused=False, lingers=False) if f in ended else f for f in self.facts]

    def drop(self, *kinds: Kind, level: int = 0) -> None:
        self._resume(kinds)
        self.facts = [fact for fact in self.facts if fact.kind not in kinds or fact.level < level]

    def end_paragraph(self) -> None:
        lingering = [replace(fact, sure=False) for fact in self.facts if fact.lingers and fact.kind is Kind.LOCAL]
        self.drop(Kind.LOCAL)
        self.facts += lingering
        self.notation.domains.clear()

    def start_section(self, depth: int) -> None:
        """What a section says holds in its subsections. Beyond them, only its definitions linger."""
        self.drop(Kind.LOCAL, Kind.LINE)
        self.unread_lines.clear()
        self.facts = [
            replace(f, sure=False, lingers=f.lingers or (f.sure and bool(f.defines and f.node.args[1].variables)))
            if f.kind in (Kind.INTRODUCED, Kind.SUPPOSED) and not (0 < f.depth < depth and f.kind is Kind.INTRODUCED)
            else f
            for f in self.facts
        ]
        if doubt := self.doubts.pop("", None):
            self.section_doubts[self.depth] = doubt
        self.section_doubts = {outer: each for outer, each in self.section_doubts.items() if 0 < outer < depth}
        if self.section_doubts:
            self.doubts[""] = self.section_doubts[max(self.section_doubts)]
        self.depth = depth
        self.part_conditions.clear()
        self.equations = {name: equation for name, equation in self.equations.items() if equation.defines}

    def _resume(self, ending: tuple[Kind, ...]) -> None:
        if Kind.LOCAL in ending:
            self.facts = [replace(fact, sure=True, paused=False) if fact.paused else fact for fact in self.facts]


def connected(names: frozenset[str], facts: dict[Fact, Node]) -> dict[Fact, Node]:
    """The facts that share a variable with `names`, directly or through one another."""
    names = tied_names(names, (node.variables for node in facts.values()))
    return {fact: node for fact, node in facts.items() if node.variables & names}


def stem(name: str) -> str:
    return name.partition("_")[0]


def ends(name: str, conditions: Iterable[Node]) -> tuple[Fraction | None, Fraction | None]:
    """The least and greatest value that plain numbers allow a variable."""
    lows, highs = [], []
    for node in conditions:
        if node.op in ("<", "<=", ">", ">=", "="):
            left, right = node.args
            for side, other, sign in ((left, right, node.op[0]), (right, left, _REVERSED[node.op[0]])):
                if side.op == "variable" and side.value == name and other.rational is not None:
                    lows += [other.rational] * (sign != "<")
                    highs += [other.rational] * (sign != ">")
    return max(lows, default=None), min(highs, default=None)
