"""Open the terms that stand as unknowns. What cannot be opened becomes a call on all its letters."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from symcv.checking.manuscripts.chains import (
    NAME,
    TOKEN,
    group_end,
    has_relation,
    inside_of,
    is_name,
    outermost,
    split_at,
)
from symcv.checking.manuscripts.facts import stem
from symcv.checking.manuscripts.inside import arrays, chance, integrals, ranges
from symcv.checking.manuscripts.inside.vectors import checked
from symcv.checking.manuscripts.notation import OPERATOR, Notation, letters_of, name_of, spelling_of
from symcv.checking.manuscripts.terms import read_term
from symcv.checking.manuscripts.transposes import TRANSPOSED
from symcv.checking.operators.trees import OUTCOME, Bound, belongs, bind, fresh
from symcv.checking.operators.words import IDENTITY
from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.tree import INFINITY, ONE, ZERO, E, Node, add, apply, multiply, number, subterms, variable
from symcv.syntax.names import GREEK, is_indexed_by

_BINDERS = {"sum": "total:run", "product": "times:run", "integral": "total:span"}
_SQUARE = re.compile(
    rf"(?P<head>{NAME.pattern})\s*\^\s*(?:2|\{{\s*2\s*\}})\s*(?P<bracket>\(.*)", re.VERBOSE | re.DOTALL
)
_INDEX = "Index"  # stands for one that has a subscript of its own
_IDENTITY = re.compile("I(?:bold)?(?:_[dmnp])?")
_CALL = re.compile(
    rf"""(?P<nabla>\\nabla\s*)?(?P<change>\\Delta\s*(?=[a-z]|\\[mb]))?(?P<head>{NAME.pattern}|{OPERATOR.pattern}(?:\s*_\s*\w)?)
    (?:\s*\^\s*\{{\s*\((?P<upper>[^()]*)\)\s*\}}(?P<lower>\s*_\s*(?:\w|\{{[^{{}}]*\}}))?)?\s*(?P<bracket>[(\[].*)?""",
    re.VERBOSE | re.DOTALL,
)
# A cross product, a convolution, or the k-th error.
_NO_ARITHMETIC = re.compile(r"\\times|[^\s^_{]\s*(?:\*|\\ast|\\star)|(?:^|[-+])\s*e\s*\^\s*\{?\s*k")
_LETTER = re.compile(f"(?:{'|'.join(sorted(GREEK, key=lambda name: (-len(name), name)))}|[A-Za-z])(?:prime|star)*")
_SUMMAND = re.compile(rf"(?P<sign>^|plus|minus)(?P<factor>[0-9]*)(?P<letter>{_LETTER.pattern})?(?=plus|minus|$)")


@dataclass
class Opener:
    notation: Notation  # a copy, since reading changes it
    definitions: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the letters in each
    neighbours: Sequence[str] = ()  # the terms of the step, which show which letters are numbers
    is_random: Callable[[str], bool] = lambda _: False
    indices: set[str] = field(default_factory=set)  # the letters that binders have taken
    drawn: set[str] = field(default_factory=set)  # those in the subscript of an expectation
    events: set[str] = field(default_factory=set)  # the spellings of those that have a probability
    sets: dict[str, str] = field(default_factory=dict)  # the spellings of those that a sum runs over, by name
    weights: set[Node] = field(default_factory=set)  # the matrices in the subscript of a norm
    spellings: dict[str, list[str]] = field(default_factory=dict)  # of E and of P, each of which may be another law

    def __post_init__(self) -> None:
        self.declared = self.notation
        self.notation = self.notation.for_vectors()

    def know_matrices(self, names: Iterable[str]) -> None:
        self.notation.matrices |= frozenset(map(stem, names))

    def read(self, text: str, bound: Bound) -> Node:
        return self.tree(read_term(text, self.notation, self.neighbours), bound)

    def tree(self, node: Node, bound: Bound) -> Node:
        if node.op == "variable":
            unknown = self.notation.unknowns.get(node.value)
            if unknown and unknown.says and unknown.says.name == "in":
                _, member, members = unknown.says
                return belongs(self.name(name_of(member), bound), ranges.set_of(self, rf"\in {members}", bound))
            if unknown and unknown.refusal:
                return checked(self.read(unknown.source, bound), self.declared)
            if node.value == TRANSPOSED:
                return node
            return self.unknown(unknown.source, bound) if unknown else self.name(node.value, bound)
        if node.op == "abs" and node.args[0].value in self.sets.keys() - bound.keys():
            return ranges.size_of(self, self.sets[node.args[0].value], bound)
        if node.op in ("e", "pi") and node.op in bound:
            return bound[node.op]
        if node.op in _BINDERS:
            ends = [self.tree(end, bound) for end in node.args[2:]]
            if node.op != "integral" and (node.args[1].value == "p" or not all(map(ranges.is_whole, ends))):
                raise InputError("it may run over primes, or up to a real number")
            point, inner = self.take(node.args[1].value, self.notation.letters(node.args[0]), bound)
            return bind(_BINDERS[node.op], point, self.tree(node.args[0], inner), *ends)
        if node.op == "pow" and node.args[0] is E and "e" not in bound:
            return self.tree(apply("exp", node.args[1]), bound)
        if _may_be_notation(node, bound):
            raise InputError("it may not be arithmetic")
        if node.op == "derivative":
            return self.tree(without_derivatives(node), bound)
        if node.op == "limit" and node.args[2:] == (INFINITY,):
            point, inner = self.take(node.args[1].value, self.notation.letters(node.args[0]), bound)
            return bind(
                "limit:", point, self.tree(node.args[0], inner), self.raw(r"\to \infty", bound, may_be_random=False)
            )
        if node.op == "limit":
            return apply(f"call:{node!r}", *(self.tree(variable(name), bound) for name in sorted(node.variables)))
        return arrays.in_order(self, Node(node.op, tuple(self.tree(arg, bound) for arg in node.args), node.value))

    def unknown(self, source: str, bound: Bound) -> Node:
        with suppress(InputError):
            for reader in (
                chance.mean,
                chance.covariance,
                ranges.big_operator,
                integrals.integral,
                ranges.limit,
                ranges.size,
                arrays.of_vectors,
                _call,
            ):
                if (node := reader(self, source, bound)) is not None:
                    return checked(node, self.declared)
        return self.raw(source, bound)

    def take(self, letter: str, inside: frozenset[str], bound: Bound) -> tuple[Node, Bound]:
        """Bind a letter, for a body that has the letters `inside`."""
        if not letter.isidentifier() or letter == "P":
            raise InputError("it is unclear what depends on the index")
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
        if _IDENTITY.fullmatch(name) and not mark and self.notation.matrices and "own I" not in self.notation.marks:
            return IDENTITY
        if re.match("[A-Z][a-z]*bold", name):
            self.know_matrices([name])
        letter, _, subscript = name.partition("_")
        shape, indices = self._indices(subscript, bound) if subscript and name not in bound else ("", [])
        plain = re.sub("prime|d?dot|star", "", letter)  # a derivative or conjugate varies with its function
        kin = [name, letter, *[f"{letter}bold"] * bool(subscript), *[plain] * bool(mark or plain in ranges.FUNCTIONS)]
        head = next((bound[each] for each in kin if each in bound), None)
        outcome = [bound.get(OUTCOME.value, OUTCOME)] if head is None and self.is_random(name) else []
        args = [*([head] if head else []), *indices, *arguments, *outcome]
        return (
            apply(f"call:{'#' if name in bound else letter}_{shape}{mark}", *args)
            if args or shape or mark
            else variable(name)
        )

    def raw(self, text: str, bound: Bound, *, may_be_random: bool = True) -> Node:
        letters = [self.name(name, bound) for name in sorted(letters_of(text)) if name.isidentifier()]
        tokens = {token.lstrip("\\") for token in TOKEN.findall(text)} if "{" in text else set()
        letters += [
            point for name, point in bound.items() if name.removesuffix("bold") in tokens and point not in letters
        ]
        outcome = [bound.get(OUTCOME.value, OUTCOME)] * (may_be_random and self.is_random(""))
        return apply(f"call:{spelling_of(text)}", *letters, *outcome)

    def argument(self, text: str, bound: Bound) -> Node:
        """It is left as it is if it has a product that may not commute: one of two capitals, or one in two orders."""

        def may_be_matrix(factor: Node) -> bool:
            letters = self.notation.letters(factor.args[0] if factor.op == "div" else factor)
            return any(name[0].isupper() for name in letters - self.notation.unknowns.keys() - {TRANSPOSED})

        with suppress(InputError):
            node = read_term(text, self.notation, self.neighbours)
            products = [term.args for term in subterms(node) if term.op == "mul"]
            has_one_order = len(products) == len(set(map(frozenset, products)))
            commutes = has_one_order and all(sum(map(may_be_matrix, factors)) <= 1 for factors in products)
            if not has_relation(text) and not _NO_ARITHMETIC.search(text):
                tree = checked(self.tree(node, bound), self.declared)
                capitals = (
                    name for name in self.notation.letters(node) - self.notation.unknowns.keys() if name[0].isupper()
                )
                is_ordered = all(stem(name) in (*self.notation.matrices, "I", "Ibold", TRANSPOSED) for name in capitals)
                if commutes or (is_ordered and any(each.op in ("word:", "inner:") for each in subterms(tree))):
                    return tree
        return self.raw(text, bound)

    def _indices(self, subscript: str, bound: Bound) -> tuple[str, list[Node]]:
        """The shape of a subscript, with a dot for each index, and what it depends on."""
        shape, found = "", list[Node]()
        for part in subscript.split("_"):
            summands = [each for each in _SUMMAND.finditer(part) if each["factor"] or each["letter"]]
            letters = re.sub("max|min(?:us)?|plus|^star$", "", part)
            hidden = [
                point for name, point in bound.items() if name in letters and name not in _LETTER.findall(letters)
            ]
            if (whole := re.sub("^(hat|bar|tilde)(.+)", r"\2\1", part)) in bound:
                shape += "."
                found.append(bound[whole])
            elif "".join(each[0] for each in summands) == part and not (hidden or re.match("1[A-Za-z]$", part)):
                shape += "."
                found.append(add(self._summand(each, bound) for each in summands))
            else:  # a label, or indices side by side
                shape += ".." if re.fullmatch("[i-lst]{2}", part) else part
                found += [self.name(x, bound) for x in _LETTER.findall(letters)] + hidden
        return shape, found

    def _summand(self, summand: re.Match[str], bound: Bound) -> Node:
        letter = self.name(summand["letter"], bound) if summand["letter"] else ONE
        size = multiply([number(int(summand["factor"] or 1)), letter])
        return -size if summand["sign"] == "minus" else size


def _may_be_notation(node: Node, bound: Bound) -> bool:
    """As in the iterates x^0 and x^1, an increment or a Laplacian, and the imaginary unit in an exponent."""
    if node.op == "pow":
        return node.args[1] in (ZERO, ONE)
    if node.op == "exp":
        return "i" in node.variables and "i" not in bound
    return node.op == "mul" and any(factor.value in ("Delta", "nabla") for factor in node.args[:-1])


def _call(opener: Opener, text: str, bound: Bound) -> Node | None:
    if (square := _SQUARE.fullmatch(text)) and "composition" not in opener.notation.marks:
        return opener.unknown(square["head"] + square["bracket"], bound) ** 2
    if not (call := _CALL.fullmatch(text)) or re.match(r"\\mathbf\s*\{\w{2,}\}", text):  # as a bold Ax is no name
        return None
    name, bracket = name_of(call["head"] + (call["lower"] or "")), call["bracket"] or ""
    separators = [token[0] for token in outermost(inside_of(bracket)) if token[0] in (",", ";", r"\|", r"\mid")]
    if not name.isidentifier() or group_end(bracket, 0) < len(bracket) or separators.count(r"\|") > 1:
        return None
    written = [call["upper"]] * bool(call["upper"]) + (split_at(inside_of(bracket), *separators) if bracket else [])
    mark = (
        "∇" * bool(call["nabla"])
        + "Δ" * bool(call["change"])
        + "^" * bool(call["upper"])
        + bracket[:1]
        + "".join(separators)
    )
    if call["head"].count("_") > 1 and name not in bound:  # its name does not show how the subscripts nest
        head, _, subscript = call["head"].partition("_")
        if is_name(index := subscript.strip().removeprefix("{").removesuffix("}")) and index.count("{") == index.count(
            "}"
        ):
            name, bound = f"{name_of(head)}_{_INDEX}", {**bound, _INDEX: opener.argument(index, bound)}
        else:
            name, mark, written = name_of(head), f"_{mark}", [subscript, *written]
    return opener.name(name, bound, mark, *(opener.argument(each, bound) for each in written))
