"""Open the terms that stand as unknowns. What cannot be opened becomes a call on all its letters."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symcv.checking.manuscripts.chains import NAME, group_end, has_relation, outermost, split_at, split_at_commas
from symcv.checking.manuscripts.inside import chance, ranges
from symcv.checking.manuscripts.terms import OPERATOR, Notation, inside_of, letters_of, name_of, read_term, spelling_of
from symcv.checking.operators.trees import OUTCOME, Bound, bind, fresh
from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.tree import ONE, E, Node, add, apply, multiply, number, subterms, variable
from symcv.syntax.names import GREEK, is_indexed_by

_BINDERS = {"sum": "total:run", "product": "times:run", "integral": "total:span"}
_NORM = re.compile(r"(?:\\lVert|\\Vert|\\\|)(?P<vector>.*)(?:\\rVert|\\Vert|\\\|)\s*(?:_(?P<kind>.*))?", re.DOTALL)
_NORM_NAMES = {r"\infty": "oo", r"\ast": "*", r"\star": "*", r"\mathrm F": "F"}
_SURELY_A_NORM = re.compile(r"[12*]?|oo|(?:\\mathcal )?[A-Z]|L \^ [12]")
_CALL = re.compile(
    rf"""(?P<nabla>\\nabla\s*)?(?P<head>{NAME.pattern}|{OPERATOR.pattern}(?:\s*_\s*\w)?)
    (?:\s*\^\s*\{{\s*\((?P<upper>[^()]*)\)\s*\}}(?P<lower>\s*_\s*(?:\w|\{{[^{{}}]*\}}))?)?\s*(?P<bracket>[(\[].*)?""",
    re.VERBOSE | re.DOTALL,
)
_LETTER = "|".join([*sorted(GREEK, key=lambda name: (-len(name), name)), "[A-Za-z]"])
_SUMMAND = re.compile(rf"(?P<sign>^|plus|minus)(?P<factor>[0-9]*)(?P<letter>{_LETTER})?(?=plus|minus|$)")


@dataclass
class Opener:
    notation: Notation  # a copy, since reading changes it
    definitions: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the letters in each
    is_random: Callable[[str], bool] = lambda _: False
    indices: set[str] = field(default_factory=set)  # the letters that binders have taken
    drawn: set[str] = field(default_factory=set)  # those in the subscript of an expectation
    spellings: dict[str, list[str]] = field(default_factory=dict)  # of E and of P, each of which may be another law

    def __post_init__(self) -> None:
        self.notation = replace(self.notation, not_numbers=frozenset(), reads_vectors=True)

    def read(self, text: str, bound: Bound) -> Node:
        return self.tree(read_term(text, self.notation), bound)

    def tree(self, node: Node, bound: Bound) -> Node:
        if node.op == "variable":
            unknown = self.notation.unknowns.get(node.value)
            return self.unknown(unknown.source, bound) if unknown else self.name(node.value, bound)
        if node.op in _BINDERS:
            ends = [self.tree(end, bound) for end in node.args[2:]]
            point, inner = self.take(node.args[1].value, self.notation.letters(node.args[0]), bound)
            return bind(_BINDERS[node.op], point, self.tree(node.args[0], inner), *ends)
        if node.op == "pow" and node.args[0] is E:
            return apply("exp", self.tree(node.args[1], bound))
        if node.op == "derivative":
            return self.tree(without_derivatives(node), bound)
        if node.op == "limit":
            return apply(f"call:{node!r}", *(self.tree(variable(name), bound) for name in sorted(node.variables)))
        return Node(node.op, tuple(self.tree(arg, bound) for arg in node.args), node.value)

    def unknown(self, source: str, bound: Bound) -> Node:
        with suppress(InputError):
            for reader in chance.mean, ranges.big_operator, ranges.integral, ranges.size, _of_vectors, _call:
                if (node := reader(self, source, bound)) is not None:
                    return node
        return self.raw(source, bound)

    def take(self, letter: str, inside: frozenset[str], bound: Bound) -> tuple[Node, Bound]:
        """Bind a letter, for a body that has the letters `inside`."""
        for name in inside - {letter}:
            shows_it = any(each == letter or is_indexed_by(each, letter) for each in self.definitions.get(name, ()))
            if shows_it and not is_indexed_by(name, letter):
                raise InputError(f"it is unclear whether {name} varies with {letter}")
        self.indices.add(letter)
        point = fresh()
        return point, {**bound, letter: point}

    def name(self, name: str, bound: Bound, mark: str = "", *arguments: Node) -> Node:
        """A variable, a term of a sequence or, with a `mark` for its shape, a call."""
        if name in bound and not mark:
            return bound[name]
        stem, _, subscript = name.partition("_")
        shape, indices = self._indices(subscript, bound) if subscript and name not in bound else ("", [])
        head = bound.get(name) or bound.get(stem)
        outcome = [bound.get(OUTCOME.value, OUTCOME)] if head is None and self.is_random(name) else []
        args = [*([head] if head else []), *indices, *arguments, *outcome]
        return apply(f"call:{'#' if head else stem}_{shape}{mark}", *args) if args or shape else variable(name)

    def raw(self, text: str, bound: Bound, *, may_be_random: bool = True) -> Node:
        letters = [self.name(name, bound) for name in sorted(letters_of(text)) if name.isidentifier()]
        outcome = [bound.get(OUTCOME.value, OUTCOME)] * (may_be_random and self.is_random(""))
        return apply(f"call:{spelling_of(text)}", *letters, *outcome)

    def argument(self, text: str, bound: Bound) -> Node:
        """A product of two capitals is left as it is, since matrices do not commute."""

        def may_be_matrix(factor: Node) -> bool:
            return any(name[0].isupper() for name in self.notation.letters(factor) - self.notation.unknowns.keys())

        with suppress(InputError):
            node = read_term(text, self.notation)
            products = (term.args for term in subterms(node) if term.op == "mul")
            if not has_relation(text) and all(sum(map(may_be_matrix, factors)) <= 1 for factors in products):
                return self.tree(node, bound)
        return self.raw(text, bound)

    def _indices(self, subscript: str, bound: Bound) -> tuple[str, list[Node]]:
        """The shape of a subscript, with a dot for each index, and what it depends on."""
        shape, found = "", list[Node]()
        for part in subscript.split("_"):
            summands = [each for each in _SUMMAND.finditer(part) if each["factor"] or each["letter"]]
            if "".join(each[0] for each in summands) == part:
                shape += "."
                found.append(add(self._summand(each, bound) for each in summands))
            else:  # a label, or indices side by side
                shape += ".." if re.fullmatch("[i-lst]{2}", part) else part
                found += [self.name(x, bound) for x in re.findall(_LETTER, re.sub("max|min(?:us)?|plus", "", part))]
        return shape, found

    def _summand(self, summand: re.Match[str], bound: Bound) -> Node:
        letter = self.name(summand["letter"], bound) if summand["letter"] else ONE
        size = multiply([number(int(summand["factor"] or 1)), letter])
        return -size if summand["sign"] == "minus" else size


def _of_vectors(opener: Opener, text: str, bound: Bound) -> Node | None:
    if norm := _NORM.fullmatch(text):
        kind = spelling_of(norm["kind"] or "").strip("{} ")
        kind = _NORM_NAMES.get(kind, kind)
        if not _SURELY_A_NORM.fullmatch(kind) or not letters_of(kind).isdisjoint(bound) or r"\|" in norm["vector"]:
            raise InputError("it may be no norm, or one that varies")
        return apply(f"norm:{kind}", opener.argument(norm["vector"], bound))
    inner = re.fullmatch(r"\\langle(.*)\\rangle", text, re.DOTALL)
    vectors = split_at_commas(inner[1]) if inner else []
    return apply("inner:", *(opener.argument(vector, bound) for vector in vectors)) if len(vectors) == 2 else None


def _call(opener: Opener, text: str, bound: Bound) -> Node | None:
    if not (call := _CALL.fullmatch(text)):
        return None
    name, bracket = name_of(call["head"] + (call["lower"] or "")), call["bracket"] or ""
    separators = [token[0] for token in outermost(inside_of(bracket)) if token[0] in (",", ";", r"\|", r"\mid")]
    if not name.isidentifier() or group_end(bracket, 0) < len(bracket) or separators.count(r"\|") > 1:
        return None
    written = [call["upper"]] * bool(call["upper"]) + (split_at(inside_of(bracket), *separators) if bracket else [])
    mark = "∇" * bool(call["nabla"]) + "^" * bool(call["upper"]) + bracket[:1] + "".join(separators)
    return opener.name(name, bound, mark, *(opener.argument(each, bound) for each in written))
