"""Definitions, and facts that hold for every index, argument or outcome."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product

from symcv.algebra.polynomials import expand
from symcv.checking.operators.trees import OUTCOME, Range, free_variables, kind, letter_of, operators, put, with_args
from symcv.checking.operators.words import KINDS
from symcv.core.tree import Node, apply, subterms, variable

WEAK = {"<": "<=", ">": ">=", "<=": "<=", ">=": ">=", "=": "="}
_MOST_INSTANCES = 12
_COUNTERS = frozenset("ijkmn")  # they are whole, whether or not that is said
Values = dict[Node, Node]


@dataclass(frozen=True)
class Premise:
    node: Node
    conditions: tuple[Node, ...] = ()  # without which it says nothing
    for_all: frozenset[str] = frozenset()  # variables that may take any value; those with a prime occur nowhere else
    for_each: frozenset[str] = frozenset()  # indices that may take the value of a sum's own

    @property
    def is_rule(self) -> bool:
        """Whether it is an equation that can be put in for its left side."""
        left, *rest = self.node.args
        is_named = left.op == "variable" or kind(left) == "call"
        is_for_some = self.conditions or (self.for_all & _COUNTERS and not letter_of(left).endswith("_"))
        return self.node.op == "=" and is_named and not is_for_some and left not in subterms(*rest)

    @property
    def recurs(self) -> bool:
        left, right = self.node.args
        is_next = letter_of(left).endswith("_") and left.args[0].op == "add"  # x(t + 1) may go back to x(t) through y
        return is_next or any(each.op == left.op for each in subterms(right) if kind(each))

    @property
    def steps(self) -> set[str]:
        """The ops of the sequences that it ties from each index to the next."""
        return {op for op, name in recurrences(self.node) if name in self.for_all | self.for_each}

    def changed(self, values: Values) -> "Premise":
        return replace(self, node=put(self.node, values), conditions=tuple(put(c, values) for c in self.conditions))

    def instances(self, calls: list[Node], points: Mapping[Node, Range]) -> Iterator["Premise"]:
        """Those that speak of the given calls. `points` are the variables of the binders that have been opened."""
        patterns = [each for each in subterms(self.node) if kind(each) == "call"]
        continuous = {point.value for point, over in points.items() if not over.is_discrete}
        choices = {}
        for name in sorted((self.for_all | self.for_each) & free_variables(self.node)):
            matches = dict.fromkeys(value for a in patterns for b in calls for value in _values_of(name, a, b))
            allowed = [value for value in matches if name in self.for_all or value in points]
            if name in _COUNTERS:
                allowed = [value for value in allowed if value.variables.isdisjoint(continuous)]
            choices[variable(name)] = list(dict.fromkeys([*allowed, *[variable(name)] * (name[-1] != "'")]))
        is_general = all(name.value[-1] == "'" for name in choices)  # then it says nothing of one point taken twice
        chosen = (each for each in product(*choices.values()) if not is_general or len(set(each)) == len(each))
        for values in islice(chosen, _MOST_INSTANCES):
            yield self.changed(dict(zip(choices, values, strict=True)))


def recurrences(node: Node) -> set[tuple[str, str]]:
    """Each sequence that stands at two neighbouring indices, with the letter of those."""
    terms = [each for each in calls_in(node) if letter_of(each).endswith("_") and len(each.args[0].variables) == 1]
    pairs = ((a, b) for a, b in product(terms, terms) if a.op == b.op and expand(a.args[0] - b.args[0]).rational == 1)
    return {(a.op, name) for a, _ in pairs for name in a.args[0].variables}


def averaged(goal: Node, premises: list[Premise]) -> Iterator[Premise]:
    """What holds for every outcome holds on average."""
    laws = dict.fromkeys(Range(each.op, ()) for each in subterms(goal) if each.op.startswith("mean:plain"))
    for law, each in product(laws, premises):
        is_conditional = any(OUTCOME.value in condition.variables for condition in each.conditions)
        if OUTCOME.value in each.for_all & each.node.variables and each.node.op in WEAK and not is_conditional:
            yield replace(each, node=apply(WEAK[each.node.op], *(law.over(OUTCOME, side) for side in each.node.args)))


def calls_in(*roots: Node) -> list[Node]:
    return [
        each
        for each in operators(*roots, within=("call", "norm", "inner", "holds", "mean", *KINDS))
        if kind(each) == "call"
    ]


def _values_of(name: str, pattern: Node, call: Node) -> Iterator[Node]:
    """Those that make an argument of the pattern that of the call, where it is the variable plus a number."""
    for ours, theirs in zip(pattern.args, call.args, strict=False) if pattern.op == call.op else ():
        offset = (expand(ours) - expand(variable(name))).rational
        if offset is not None and theirs.variables == free_variables(theirs):
            yield (expand(theirs) - offset).tree if offset else theirs


def unfolded(node: Node, rules: list[Premise]) -> Node:
    """With the right side of each equation for its left. None is used within its own result."""
    for rule in rules if node.op == "variable" or kind(node) == "call" else ():
        if (values := _match(rule, node)) is not None:
            inner = {name: unfolded(value, rules) for name, value in values.items()}
            return put(unfolded(rule.node.args[1], _others(rule, rules)), inner)
    return with_args(node, lambda arg: unfolded(arg, rules)) if node.args else node


def _others(rule: Premise, rules: list[Premise]) -> list[Premise]:
    """A parameter is not the variable of the same name that some other rule defines."""
    return [other for other in rules if other is not rule and other.node.args[0].value not in rule.for_all]


def _match(rule: Premise, node: Node) -> Values | None:
    left = rule.node.args[0]
    if left.op != node.op or len(left.args) != len(node.args) or left.value != node.value:
        return None
    # A recurrence is used only as it is written: it turns x(t + 1) into x(t), but leaves that.
    values: Values = {}
    for name in sorted((rule.for_all | rule.for_each) & left.variables):
        value = next(_values_of(name, left, node), None)
        is_free = name in rule.for_all and (not rule.recurs or name == OUTCOME.value)
        if value is not None and (is_free or (value.op == "variable" and value.value[0] == "~")):
            values[variable(name)] = value
    same = (not expand(put(a, values)) - expand(b) for a, b in zip(left.args, node.args, strict=True))
    return values if all(same) else None
