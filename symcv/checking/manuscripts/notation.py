"""The names in a formula, and what the manuscript has said that they mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from symcv.checking.manuscripts.chains import (
    NAME,
    TOKEN,
    split_at_commas,
)
from symcv.checking.manuscripts.sources import Place
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, variable
from symcv.syntax import canonical_name

UNKNOWN = re.compile(r"Unknown[0-9]+")
FONT = r"\\(?:math(?:bb|bf|rm|sf|ds)|operatorname\*?|text(?:rm|bf|sf|up)?|Bbb)\s*"
OPERATOR = re.compile(rf"(?:{FONT})\{{\s*(?P<name>[A-Za-z]+)\s*\}}|\\(?:det|dim|deg|gcd)(?![A-Za-z])")
_WORD = re.compile(rf"(?!\\mathbf\s*\{{\s*(?:[A-DF-OQ-Za-z]\s*\}}|\\?\w+_))(?:{FONT})\{{[^{{}}]*\}}")
_SYNONYMS = {r"\leq": r"\le", r"\geq": r"\ge", r"\leqslant": r"\le", r"\geqslant": r"\ge"}
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec)(?![A-Za-z])\s*(?:\{\s*(\\?[A-Za-z]+)\s*\}|(\\[A-Za-z]+|[A-Za-z]))")
OPENS = re.compile(r"\s*(?:[(\[]|\\\{)")
OF_FUNCTIONS = ("convex", "concave", "strongly convex", "smooth", "Lipschitz", "increasing", "decreasing")
LAWS = ("Rademacher", "standard normal", "distributed as")
OF_RANDOM_VARIABLES = ("of mean", "of variance", "with values in", *LAWS)


class Property(NamedTuple):
    """What is said of something, in words or as `x in S`. Its parts are LaTeX."""

    name: str
    subject: str
    value: str = ""


@dataclass(frozen=True)
class Unknown:
    source: str
    letters: frozenset[str]
    bounds: tuple[int, ...] = ()  # the least and then the greatest value that it can have
    is_function: bool = False
    refusal: str = ""  # why it is not read as a real number, if it is a whole side with vectors in it
    says: Property | None = None  # then it is the truth value of that

    def conditions(self, name: str) -> list[Node]:
        return [apply(sign, variable(name), end) for sign, end in zip((">=", "<="), self.bounds, strict=False)]


@dataclass(frozen=True)
class Function:
    parameters: tuple[str, ...]
    body: Node
    domain: tuple[tuple[Node, Place], ...] = ()  # the conditions on its parameters, and where they stand


@dataclass
class Notation:
    """What the manuscript has said that its symbols mean. The last six fields are shared by all scopes."""

    variables: frozenset[str] = frozenset({"E"})
    not_numbers: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()
    arrays: frozenset[str] = frozenset()  # those of the non-numbers that are vectors or matrices
    events: frozenset[str] = frozenset()
    dimensions: frozenset[tuple[str, str]] = frozenset()  # (x, n) for a vector x in R^n
    random: frozenset[str] = frozenset()
    steady: frozenset[str] = frozenset()  # said not to be random
    structures: frozenset[str] = frozenset()  # groups, spaces and the like, whose members are not numbers
    maps: frozenset[str] = frozenset()  # functions that are named but not defined
    partly_described: frozenset[str] = frozenset()  # functions that are said to be convex or the like on some set
    particular: frozenset[str] = frozenset()  # letters that stand for one chosen value, and so for no general index
    independent: frozenset[tuple[str, ...]] = frozenset()  # sequences of random variables: the letter, and any ends
    with_zero: frozenset[str] = frozenset()  # which of N and R_+ are said to hold 0
    reads_vectors: bool = False  # as it does inside a norm
    quantities: dict[str, bool] = field(default_factory=dict)  # with a name in words; whether it may derive from others
    functions: dict[str, Function] = field(default_factory=dict)
    domains: dict[str, str] = field(default_factory=dict)  # the interval in `f: [0, 1] -> R`, by the function
    log_bases: dict[str, str] = field(default_factory=dict)  # of `log` and `lg`, where the text gives them
    needed: dict[Node, Place] = field(default_factory=dict)  # for the calls that were read to lie in their domains
    marks: set[str] = field(default_factory=set)  # what the text has shown, such as an inner product or a dual norm
    called: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)  # names seen to be numbers, which may be factors before a bracket
    unknowns: dict[str, Unknown] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # of the unknowns, by their spelling

    def copy(self) -> "Notation":
        return replace(
            self, functions=dict(self.functions), quantities=dict(self.quantities), domains=dict(self.domains)
        )

    def declare_matrices(self, names: Iterable[str]) -> None:
        declared = frozenset(names)
        self.matrices |= declared
        self.arrays |= declared
        self.not_numbers |= declared

    @property
    def matrix_letters(self) -> frozenset[str]:
        """Without their subscripts. An operator is not among them, as it need not be linear."""
        return frozenset(name.partition("_")[0] for name in self.matrices & self.arrays & self.not_numbers)

    def for_vectors(self) -> "Notation":
        return replace(
            self,
            not_numbers=frozenset(),
            matrices=self.matrix_letters | self.matrices - self.not_numbers,
            arrays=self.not_numbers,
            reads_vectors=True,
        )

    def part_for(self, *nodes: Node) -> "Notation":
        """A copy that shares nothing, and has only the unknowns that are needed."""
        roots = [*nodes, *(function.body for function in self.functions.values())]
        unknowns = {name: self.unknowns[name] for node in roots for name in node.variables if name in self.unknowns}
        marks, called, numbers = map(set, (self.marks, self.called, self.numbers))
        return replace(self.copy(), needed={}, marks=marks, called=called, numbers=numbers, unknowns=unknowns, names={})

    @property
    def has_usual_norms(self) -> bool:
        return self.marks.isdisjoint({"other norm", "dual norm", "own norm"})

    @property
    def has_plain_probability(self) -> bool:
        return "P" in self.marks and "own P" not in self.marks

    @property
    def listed_vectors(self) -> list[tuple[str, str]]:
        """With their dimensions, those whose letter with a subscript is a coordinate, and not another vector."""
        sequences = {name.partition("_")[0] for name in self.not_numbers if "_" in name}
        return [(x, n) for x, n in self.dimensions if "_" not in x and x in self.not_numbers and x not in sequences]

    def name_for(self, unknown: Unknown) -> str:
        if (spelling := spelling_of(unknown.source)) not in self.names:
            free = (name for i in count(len(self.unknowns)) if (name := f"Unknown{i}") not in self.unknowns)
            self.names[spelling] = name = next(free)
            self.unknowns[name] = unknown
        return self.names[spelling]

    def stating(self, said: Property) -> Node:
        """The condition that a property holds."""
        source = " ".join(f"{said.subject} {said.name} {said.value}".split())
        return apply("=", variable(self.name_for(Unknown(source, letters_of(said.subject, said.value), says=said))), 1)

    def said_by(self, condition: Node) -> Property | None:
        unknown = self.unknowns.get(condition.args[0].value) if condition.args else None
        return unknown.says if unknown else None

    def letters(self, node: Node) -> frozenset[str]:
        """The variables of a formula, and those inside its unknowns."""
        return node.variables.union(*(self.unknowns[name].letters for name in node.variables if name in self.unknowns))


@lru_cache(maxsize=1 << 12)
def name_of(text: str) -> str:
    """A variable's name. One that the reader has no name for keeps its spelling."""
    if _BOLD.search(text):
        stem, bar, subscript = name_of(_BOLD.sub(r"\1\2 ", text)).partition("_")
        return f"{stem}bold{bar}{subscript}"
    if (word := OPERATOR.match(text.strip())) and word["name"]:
        subscript = text.strip()[word.end() :]
        return word["name"] + (name_of(f"x{subscript}")[1:] if subscript else "")
    try:
        return canonical_name(f"{text} \\,")
    except InputError:
        return "".join(text.split())


@lru_cache(maxsize=1 << 12)
def names_in(text: str) -> tuple[tuple[str, bool], ...]:
    """Each name, and whether a bracket follows it. Letters in subscripts count too."""
    text = _WORD.sub(lambda word: " 0 ".join(["", *word[0].split("$")[1::2], ""]), text)
    text = re.sub(r"\\math(?:cal|scr)\s*(?:\{\s*([A-Z])\s*\}|([A-Z]))", r"\\mathcal{\1\2}", text)
    fonts = {match.end() for match in re.finditer(r"\\mathcal\{", text)}  # a script letter is not the plain one
    names = (NAME.match(text, token.start()) for token in TOKEN.finditer(text) if token.start() not in fonts)
    return tuple((name_of(name[0]), bool(OPENS.match(text, name.end()))) for name in names if name)


def leading_names(text: str) -> list[str]:
    """The name with which each member of a list starts, as W does in `W^{(1)}(t)`."""
    return [name_of(name[0]) for part in split_at_commas(text) if (name := NAME.match(part.strip()))]


def letters_of(*texts: str) -> frozenset[str]:
    return frozenset(name for text in texts for name, _ in names_in(text))


def spelling_of(source: str) -> str:
    tokens = " ".join(_SYNONYMS.get(token, token) for token in TOKEN.findall(source))
    return re.sub(r"\{ (\\?\w+) \}", r"\1", tokens)
