"""The outer shape of a formula: its brackets, and the relation signs that stand outside them all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.walking import Directive

TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\not\b\s*(?:\\[A-Za-z]+|.)|\\[A-Za-z]+|\\.|:=|=:|[<>]=|\S", re.DOTALL)
_PAIRS = r"""( ) [ ] { } \{ \} \lbrace \rbrace \lbrack \rbrack \langle \rangle \lfloor \rfloor \lceil \rceil
    \lvert \rvert \lVert \rVert \llbracket \rrbracket ⌊ ⌋ ⌈ ⌉"""
_OPENERS, _CLOSERS = frozenset(_PAIRS.split()[::2]), frozenset(_PAIRS.split()[1::2])

_SPELLINGS = {
    "<": r"< \lt \lneq",
    ">": r"> \gt \gneq",
    "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽",
    ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾",
    "=": "=",
    "!=": r"\ne \neq \not= ≠",
    ":=": r":= \coloneqq \coloneq \triangleq \defeq \eqdef \doteq ≔",
    "=:": r"=: \eqqcolon",
    "in": r"\in ∈",
    "inexact": r"\approx \simeq \lesssim \gtrsim \ll \gg \asymp \propto \lessapprox \gtrapprox ≈ ≲ ≳",
    "other": r"""\sim \equiv \cong \subset \subseteq \subsetneq \supset \supseteq \notin \ni \to \rightarrow \mapsto
        \longrightarrow \xrightarrow \leftarrow \gets \prec \preceq \succ \succeq \mid \nmid \perp \uparrow \downarrow
        \nleq \ngeq \nless \ngtr \models \vdash → ≡ ⊂ ⊆""",
}
_SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")

_GREEK = """(?:var)?(?:epsilon|theta|phi|rho|sigma)|alpha|beta|[gG]amma|[dD]elta|zeta|eta|Theta|iota|kappa|[lL]ambda|mu
    |nu|[xX]i|[pP]i|Sigma|tau|[uU]psilon|Phi|chi|[pP]si|[oO]mega|ell"""
_LETTER = rf"(?:[A-Za-zα-ωϵ]|\\(?:{_GREEK})(?![A-Za-z]))"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ACCENT = (
    r"\\(?:(?:wide)?(?:hat|tilde)|bar|(?:over|under)line|check|math(?:cal|scr|bf|frak)|boldsymbol|bm|vec)(?![A-Za-z])"
)
NAME = re.compile(
    rf"""(?P<stem>{_ACCENT}\s*(?:{_GROUP}|{_LETTER})|{_LETTER})
    (?:\s*(?:_\s*(?:{_GROUP}|\\[A-Za-z]+(?:\s*{_GROUP})?|[A-Za-z0-9])|'
        |\^\s*(?:\*|\\(?:star|ast|prime)\b|\{{\s*(?:\*|\\(?:star|ast|prime))\s*\}})))*""",
    re.VERBOSE,
)
ITERATE = re.compile(r"\s*\^\s*\{\s*\([^()]*\)\s*\}")  # the index of x^{(t)}
CALL = re.compile(
    rf"(?P<name>{NAME.pattern}|\\(?:operatorname|math(?:rm|sf)|text)\s*\{{\w+\}})\s*\((?P<parameters>[^()]*)\)",
    re.VERBOSE,
)
MAPPING = re.compile(
    rf"\s*(?P<name>{NAME.pattern})\s*(?::|\\colon)(?P<domain>.+?)\\(?:to|(?:long)?rightarrow|mapsto)\b", re.VERBOSE
)
WHOLE_SPACE = re.compile(r"\\mathbb\s*\{?\s*R\s*\}?(?:\s*\^\s*\{?\s*\w\s*\}?)?")
_SCRIPT = re.compile(r"\s*[_^]")
DOTS = re.compile(r"\\[lc]?dots[a-z]?|\.\.\.?|…")


def sign_of(token: str) -> str | None:
    token = "".join(token.split())
    return _SIGNS.get(token) or ("other" if re.match(r"\\not\W", token) else None)


def nesting(token: str) -> int:
    return (token in _OPENERS or token.startswith(r"\begin{")) - (token in _CLOSERS or token.startswith(r"\end{"))


def outermost(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """The tokens outside all brackets, with the outermost brackets themselves."""
    depth = 0
    for token in TOKEN.finditer(text, start):
        step = nesting(token[0])
        depth += step
        if depth - (step > 0) <= 0:
            yield token


def is_balanced(text: str) -> bool:
    depth = 0
    return all((depth := depth + nesting(token)) >= 0 for token in TOKEN.findall(text)) and depth == 0


def group_end(text: str, start: int) -> int:
    """The end of the bracket or single token that comes first from `start`."""
    return next((token.end() for token in outermost(text, start) if nesting(token[0]) <= 0), len(text))


def inside_of(bracket: str) -> str:
    return bracket.strip().removeprefix("\\")[1:-1].removesuffix("\\")


def past_scripts(text: str, at: int) -> int:
    while script := _SCRIPT.match(text, at):
        at = group_end(text, script.end())
    return at


def split_at(text: str, *separators: str) -> list[str]:
    cuts = [token for token in outermost(text) if token[0] in separators]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def split_at_commas(text: str) -> list[str]:
    return split_at(text, ",")


def arguments_in(text: str) -> list[str]:
    r"""Those of a call. One \| separates two, as in a divergence, whereas a pair makes a norm."""
    return split_at(text, ",", ";", *[r"\|"] * (text.count(r"\|") == 1))


def has_relation(text: str) -> bool:
    return any(sign_of(token[0]) for token in outermost(text))


def is_name(text: str) -> bool:
    return bool(NAME.fullmatch(text.strip()))


def is_name_list(text: str) -> bool:
    """Whether it is like `a`, `a, b` or `x_1, ..., x_n`."""
    parts = [part for part in split_at_commas(text) if not DOTS.fullmatch(part.strip())]
    return bool(parts) and all(map(is_name, parts))


@dataclass
class Chain:
    """Terms with relation signs between them. A lone term is a chain too."""

    text: str
    place: Place = Place("", 0)
    displayed: bool = False
    carried: str = ""  # the left side, where the chain goes on from an earlier row
    flaw: str = ""  # why its sides may not be what the author meant
    is_annotated: bool = False  # with a relation in a tag, over a sign or under a brace
    directives: list[Directive] = field(default_factory=list)

    @cached_property
    def _cuts(self) -> list[re.Match[str]]:
        return [token for token in outermost(self.text) if sign_of(token[0])]

    @cached_property
    def sides(self) -> list[str]:
        starts, ends = [0, *(cut.end() for cut in self._cuts)], [*(cut.start() for cut in self._cuts), len(self.text)]
        sides = [" ".join(self.text[start:end].split()) for start, end in zip(starts, ends, strict=True)]
        return [sides[0] or self.carried, *sides[1:]]

    @cached_property
    def signs(self) -> list[str]:
        return [sign_of(cut[0]) or "" for cut in self._cuts]

    def as_comparisons(self) -> "Chain":
        """With `x in [a, b)` as `a <= x < b`."""
        interval = re.fullmatch(r"([(\[])(.*)([)\]])", self.sides[1]) if self.signs == ["in"] else None
        ends = split_at_commas(interval[2]) if interval and is_balanced(interval[2]) else []
        if not interval or len(ends) != 2 or "infty" in interval[2] or len(split_at_commas(self.sides[0])) > 1:
            return self
        low, high = (r"\le" if bracket in "[]" else "<" for bracket in (interval[1], interval[3]))
        return replace(self, text=f"{ends[0]} {low} {self.sides[0]} {high} {ends[1]}", place=self.place_of(0))

    def place_of(self, link: int) -> Place:
        return Place(self.place.file, self.place.line + self.text.count("\n", 0, self._cuts[link].start()))

    def source_of(self, link: int) -> str:
        return f"{self.sides[link]} {self._cuts[link][0]} {self.sides[link + 1]}"

    @cached_property
    def subjects(self) -> list[str]:
        """The variables that it is about: `k` in `1 < k < n`, and `a` and `b` in `a, b > c`."""
        sides = self.sides
        for candidates in (
            sides[1:-1] if self.signs[:1] != ["="] else [],
            sides[:1],
            sides[-1:] * ("in" not in self.signs),
        ):
            if lists := [side for side in candidates if is_name_list(side)]:
                return [name.strip() for side in lists for name in split_at_commas(side) if is_name(name)]
        return []

    @cached_property
    def is_one_value(self) -> bool:
        """Whether it is like `n = 1`."""
        is_named = self.signs == ["="] and is_name(self.sides[0])
        return is_named and bool(re.fullmatch(r"(?:\\[dt]?frac|[-\d./{} ])+", self.sides[1]))

    @cached_property
    def is_bounding(self) -> bool:
        """Whether it puts a variable between two bounds, as `0 < p < 1` does."""
        return (
            len(self.signs) > 1 and "=" not in self.signs and all(is_name_list(s.strip("| ")) for s in self.sides[1:-1])
        )

    @cached_property
    def is_range(self) -> bool:
        """Whether it only places a variable, as `0 < p < 1`, `|x| < 1` and `n = 1, 2` do."""
        if self.carried or not self.signs:
            return False
        names = [side.strip("| ") for side in self.sides if is_name_list(side.strip("| "))]
        others = [set(TOKEN.findall(side)) for side in self.sides if side.strip("| ") not in names]
        return bool(names) and not any(name in tokens for name in names for tokens in others)
