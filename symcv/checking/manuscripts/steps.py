"""One link of a chain, with everything in its context that bears on it."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symcv.checking.manuscripts.facts import Block, Context, Doubt, Equation, Fact, Kind, connected, stem
from symcv.checking.manuscripts.notation import Notation, Unknown
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.terms import bounded
from symcv.core.errors import InputError
from symcv.core.tree import BINDERS, Node, substitute, subterms


class Surroundings(NamedTuple):
    """All that holds where a step stands, for a look inside its terms."""

    facts: list[Fact]
    equations: list[Equation]
    notation: Notation


@dataclass(eq=False)
class Step:
    place: Place
    source: str
    written: Node
    statement: Node  # with the definitions put in, as they are in all the nodes below
    definitions: list[Fact]
    given: dict[Fact, Node]
    possible: dict[Fact, Node]  # conditions that may still be in force
    earlier: dict[Fact, Node]  # lines that may serve as premises
    unknowns: dict[str, Unknown]
    surroundings: Surroundings
    doubts: list[Doubt] = field(default_factory=list)
    log_is_unsettled: bool = False
    block: Block = field(default_factory=Block)
    sentence: int = 0
    denial: str = ""  # why it may not be asserted at all


def _holds(relation: Node) -> bool:
    """Unless it compares two plain numbers, and is false."""
    small, large = (side.rational for side in (relation.args if "<" in relation.op else relation.args[::-1]))
    return small is None or large is None or small < large or (small == large and "=" in relation.op)


def _applies(fact: Fact, facts: list[Fact], in_force: set[Node]) -> bool:
    """What was stated for a range of indices is in doubt once another condition on them is in force."""
    if not fact.under:
        return fact.sure
    indices = frozenset().union(*(other.subjects for other in facts if other.node in fact.under))
    others = {other.node for other in facts if other.sure and other.subjects & indices and not other.is_type}
    return fact.sure and fact.under <= in_force and (not fact.defines or others <= fact.under)


def step_in(context: Context, written: Node, place: Place, source: str, facts: list[Fact]) -> Step:
    notation = context.notation
    in_force = {fact.node for fact in facts if fact.sure}
    definitions = {fact.defines: fact for fact in facts if fact.defines and _applies(fact, facts, in_force)}
    used: dict[Fact, None] = {}

    def expanded(node: Node, within: frozenset[str] = frozenset(), record: bool = False) -> Node:
        values = {}
        for name in sorted(node.variables & definitions.keys() - within):
            if (name, record) not in done:
                done[name, record] = expanded(definitions[name].node.args[1], within | {name}, record)
            values[name] = done[name, record]
            if record:
                used[definitions[name]] = None
        for term in subterms(node) if values else ():
            if term.op in BINDERS or term.op == "derivative":
                for name in term.args[0].variables & values.keys():
                    if term.args[1].value in notation.letters(values[name]):
                        raise InputError(f"it is unclear whether {name} varies with {term.args[1].value}")
        return bounded(substitute(node, values))

    done: dict[tuple[str, bool], Node] = {}
    statement = expanded(written, record=True)
    if "i" in statement.variables - notation.variables and not re.search(r"_\s*\{?i", source):
        raise InputError("i could be the imaginary unit; if it is not, add the comment 'symcv: variable i'")
    others: dict[Fact, Node] = {}
    doubts: list[Doubt] = []
    for fact in facts:
        if definitions.get(fact.defines or "") is not fact and (fact.under <= in_force or fact.kind is not Kind.LINE):
            try:
                others[fact] = expanded(fact.node)
            except InputError:
                doubts.append(Doubt(f"the condition on line {fact.place.line} could not be used"))
    conditions = {fact: node for fact, node in others.items() if fact.kind is not Kind.LINE}
    sure = {fact: node for fact, node in conditions.items() if _applies(fact, facts, in_force)}
    lines = {f: n for f, n in others.items() if f.kind is Kind.LINE and set(n.args) != set(statement.args)}
    given = connected(statement.variables, sure)
    if any(
        not node.variables and f.node in notation.needed
        for f, node in sure.items()
        if node.op[0] in "<>" and not _holds(node)
    ):
        raise InputError("it calls a function outside the range for which that is defined")
    # A definition says nothing of the variables in it.
    bearing = {
        f: node for f, node in conditions.items() if f in given or not f.defines or f.defines in statement.variables
    }
    possible = {f: node for f, node in connected(statement.variables, bearing).items() if f not in given}
    earlier = {f: node for f, node in connected(statement.variables, lines | sure).items() if f not in given}

    names = written.variables.union(statement.variables, *(n.variables for n in (given | possible).values()))
    names = names.union(*(fact.node.variables for fact in used))
    for name in sorted(names):
        if doubt := context.doubts.get(stem(name)):
            only_narrows = doubt.only_narrows or name not in written.variables | statement.variables
            doubts.append(Doubt(f"{name} may be restricted: {doubt.reason}", only_narrows))
    for fact in conditions:
        hidden = notation.letters(fact.node) - fact.node.variables
        if touched := sorted(hidden & names) if not fact.defines else []:
            doubts.append(Doubt(f"{touched[0]} may be restricted: it stands in a condition on line {fact.place.line}"))
        for family in fact.node.variables - names:  # what is said of x_i may be meant of x_1
            if family[-2:] in ("_i", "_j", "_k", "_n", "_t") and any(
                "_" in n and stem(n) == stem(family) for n in names
            ):
                doubts.append(Doubt(f"the condition on {family} on line {fact.place.line} may apply"))
    placed = statement.variables.union(notation.unknowns, *(fact.subjects for fact in conditions))
    for name in sorted(frozenset().union(*(node.variables for node in given.values())) - placed):
        doubts.append(Doubt(f"{name} may be restricted: no range is stated for it", only_narrows=True))
    for fact in given:
        if fact.lingers and fact not in context.facts:
            doubts.append(Doubt(f"the condition on line {fact.place.line} may no longer hold"))
    doubts += [context.doubts[""]] if "" in context.doubts else []
    nodes = [statement, *(f.node for f in definitions.values()), *given.values(), *possible.values(), *earlier.values()]
    named = {name for node in nodes for name in node.variables}
    unknowns = {name: notation.unknowns[name] for name in sorted(named) if name in notation.unknowns}
    doubted = frozenset(name for name, doubt in context.doubts.items() if not doubt.only_narrows)
    surroundings = Surroundings(
        [fact for fact in facts if fact.sure],
        list(context.equations.values()),
        replace(notation.copy(), particular=notation.particular | doubted),
    )
    defining = list(definitions.values())
    return Step(place, source, written, statement, defining, given, possible, earlier, unknowns, surroundings, doubts)
