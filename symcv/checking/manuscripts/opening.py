"""Open the terms that stand as unknowns, into trees with operators. What cannot be opened becomes a call on its letters."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symcv.checking.manuscripts import terms
from symcv.checking.manuscripts.chains import (
    COMPARISONS,
    NAME,
    Chain,
    group_end,
    has_relation,
    is_name,
    outermost,
    past_scripts,
    split_at,
    split_at_commas,
)
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.terms import Notation, inside_of, letters_of, name_of, read_term
from symcv.checking.operators.trees import OUTCOME, bind, fresh, holds
from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.tree import INFINITY, ONE, E, Node, add, apply, multiply, number, subterms, variable
from symcv.syntax.names import GREEK, is_indexed_by

Bound = Mapping[str, Node]  # the letters that binders have taken, and the outcome

_BINDERS = {"sum": "total:run", "product": "times:run", "integral": "total:span"}
_BIG = re.compile(r"\\(sum|prod|sup|max|inf|min)(?![A-Za-z])")
_UNION = re.compile(r"\\(?P<sign>bigcup|bigcap)(?![A-Za-z])|\\(?P<word>exists|forall)(?![A-Za-z])")
_VARIANCE = re.compile(r"\\[a-z]+\*?\s*\{\s*[Vv]ar\s*\}")
_NORM = re.compile(r"(?:\\lVert|\\Vert|\\\|)(?P<vector>.*)(?:\\rVert|\\Vert|\\\|)\s*(?:_(?P<kind>.*))?", re.DOTALL)
_HEAD = re.compile(
    rf"""(?P<nabla>\\nabla\s*)?(?:{NAME.pattern}|{terms.OPERATOR.pattern.replace(" ", "")}(?:\s*_\s*\w)?)
    (?:\s*\^\s*\{{\s*\((?P<upper>[^()]*)\)\s*\}}(?P<lower>\s*_\s*(?:\w|\{{[^{{}}]*\}}))?)?""",
    re.VERBOSE,
)
_DIFFERENTIAL = re.compile(
    r"(?:(?<![A-Za-z\\])d|d(?=\s*\\[mn]u\b)|\\mathrm\s*\{d\})\s*(?P<measure>(?:\\?[A-Za-z]+\s*\()?)(?P<letter>\\?[A-Za-z]+)\s*\)?\s*$"
)
_LETTER = "|".join([*sorted(GREEK, key=len, reverse=True), "[A-Za-z]"])
_INDEX_TERM = re.compile(rf"(?P<sign>^|plus|minus)(?P<factor>[0-9]*)(?P<letter>{_LETTER})?(?=plus|minus|$)")
_NOWHERE = Place("", 0)


@dataclass
class Opener:
    notation: Notation  # a copy, since reading changes it
    is_random: Callable[[str], bool] = lambda _: False
    definitions: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the letters in each
    indices: set[str] = field(default_factory=set)  # the letters that sums have taken
    drawn: set[str] = field(default_factory=set)  # those in the subscript of an expectation
    spellings: dict[str, list[str]] = field(default_factory=dict)  # of E and of P, each of which may be another law

    def __post_init__(self) -> None:
        self.notation = replace(self.notation, not_numbers=frozenset(), reads_vectors=True)

    def read(self, text: str, bound: Bound) -> Node:
        return self.tree(read_term(text, self.notation), bound)

    def tree(self, node: Node, bound: Bound) -> Node:
        if node.op == "variable":
            unknown = self.notation.unknowns.get(node.value)
            return self._unknown(unknown.source, bound) if unknown else self._name(node.value, bound)
        if node.op in _BINDERS:
            ends = [self.tree(end, bound) for end in node.args[2:]]
            point, inner = self._take(node.args[1].value, self.notation.letters(node.args[0]), bound)
            return bind(_BINDERS[node.op], point, self.tree(node.args[0], inner), *ends)
        if node.op == "pow" and node.args[0] is E:
            return apply("exp", self.tree(node.args[1], bound))
        if node.op == "derivative":
            return self.tree(without_derivatives(node), bound)
        if node.op == "limit":
            return apply(f"call:{node!r}", *(self.tree(variable(name), bound) for name in sorted(node.variables)))
        return Node(node.op, tuple(self.tree(arg, bound) for arg in node.args), node.value)

    def _take(self, letter: str, inside: frozenset[str], bound: Bound) -> tuple[Node, Bound]:
        """Bind a letter."""
        for name in inside - {letter}:
            shows_it = any(each == letter or is_indexed_by(each, letter) for each in self.definitions.get(name, ()))
            if shows_it and not is_indexed_by(name, letter):
                raise InputError(f"it is unclear whether {name} varies with {letter}")
        self.indices.add(letter)
        point = fresh()
        return point, {**bound, letter: point}

    def _name(self, name: str, bound: Bound, mark: str = "", *arguments: Node) -> Node:
        """A variable, a term of a sequence or, with a `mark` for its shape, a call."""
        if name in bound and not mark:
            return bound[name]
        stem, _, subscript = name.partition("_")
        shape, indices = self._indices(subscript, bound) if subscript and name not in bound else ("", [])
        head = bound.get(name) or bound.get(stem)
        outcome = [bound.get(OUTCOME.value, OUTCOME)] if head is None and self.is_random(name) else []
        args = [*([head] if head else []), *indices, *arguments, *outcome]
        return apply(f"call:{'#' if head else stem}_{shape}{mark}", *args) if args or shape else variable(name)

    def _indices(self, subscript: str, bound: Bound) -> tuple[str, list[Node]]:
        shape, found = "", []
        for part in subscript.split("_"):
            summands = [each for each in _INDEX_TERM.finditer(part) if each["factor"] or each["letter"]]
            if "".join(each[0] for each in summands) == part:
                shape, found = f"{shape}.", [*found, add(self._summand(each, bound) for each in summands)]
            else:  # a label, or indices side by side
                letters = re.findall(_LETTER, re.sub("max|min(?:us)?|plus", "", part))
                is_pair = re.fullmatch("[i-lst]{2}", part)
                shape, found = shape + (".." if is_pair else part), [*found, *(self._name(x, bound) for x in letters)]
        return shape, found

    def _summand(self, summand: re.Match[str], bound: Bound) -> Node:
        size = multiply(
            [number(int(summand["factor"] or 1)), self._name(summand["letter"], bound) if summand["letter"] else ONE]
        )
        return -size if summand["sign"] == "minus" else size

    def _raw(self, text: str, bound: Bound) -> Node:
        """A call on all that the text may depend on."""
        names = sorted(letters_of(text))
        outcome = [bound.get(OUTCOME.value, OUTCOME)] * self.is_random("")
        return apply(
            f"call:{terms.spelling_of(text)}",
            *(self._name(name, bound) for name in names if name.isidentifier()),
            *outcome,
        )

    def _unknown(self, source: str, bound: Bound) -> Node:
        for reader in self._chance, self._big, self._integral, self._vectors, self._size, self._call:
            try:
                if (node := reader(source, bound)) is not None:
                    return node
            except InputError:
                break
        return self._raw(source, bound)

    def _argument(self, text: str, bound: Bound) -> Node:
        with suppress(InputError):
            node = read_term(text, self.notation)
            factors = (term.args for term in subterms(node) if term.op == "mul")
            if not any(sum(map(self._may_be_matrix, each)) > 1 for each in factors) and not has_relation(text):
                return self.tree(node, bound)
        return self._raw(text, bound)

    def _may_be_matrix(self, factor: Node) -> bool:
        return any(
            letter.removeprefix("\\mathbf{")[0].isupper()
            for letter in self.notation.letters(factor) - self.notation.unknowns.keys()
        )

    def _chance(self, text: str, bound: Bound) -> Node | None:
        probability = terms.PROBABILITY.match(text) or (
            re.match(r"P(?=\s*\()", text) if "P" in self.notation.marks else None
        )
        indicator, variance = terms.INDICATOR.match(text), _VARIANCE.match(text)
        if not (head := probability or indicator or variance or terms.EXPECTATION.match(text)):
            return None
        start = past_scripts(text, head.end())
        scripts, operand = text[head.end() : start].strip(), text[start:].strip()
        if indicator:
            return (
                self._event(scripts[1:] if not operand else operand, bound)
                if "^" not in scripts[:1] and not (scripts and operand)
                else None
            )
        if operand.startswith(("(", "[", r"\{")):
            end = group_end(operand, 0)
            if power := operand[end:].strip():  # E(X - m)^2 may be the mean of a square
                is_plain = operand[0] == "[" and len(split_at(inside_of(operand[:end]), "+", "-")) == 1
                if not (is_plain or "/" in power or "frac" in power):
                    raise InputError("the exponent may be inside or outside")
                return self._unknown(text[: text.rindex(power)].strip(), bound) ** self.read(power[1:], bound)
            operand = inside_of(operand)
        elif probability or variance or read_term(operand, self.notation).op in ("mul", "div"):
            raise InputError("it is unclear where the operand ends")
        if "^" in scripts[:1]:
            raise InputError("an exponent or a label")
        law = "" if variance else self._law(head[0], "P" if probability else "E")
        return self._mean(operand, scripts, law, bound, is_event=bool(probability), is_variance=bool(variance))

    def _law(self, symbol: str, letter: str) -> str:
        seen, spelling = self.spellings.setdefault(letter, []), terms.spelling_of(symbol.replace("\\Pr", "Pr"))
        seen += [spelling] * (spelling not in seen)
        return spelling * seen.index(spelling)

    def _mean(self, operand: str, scripts: str, law: str, bound: Bound, *, is_event: bool, is_variance: bool) -> Node:
        bars = [token for token in outermost(operand) if token[0] in ("|", r"\mid", r"\vert")]
        bars = [bar for bar in bars if bar[0] == r"\mid"] or (bars if len(bars) % 2 else [])
        if len(bars) > 1:
            raise InputError("it is unclear which bar conditions")
        operand, condition = (operand[: bars[0].start()], operand[bars[0].end() :]) if bars else (operand, "")
        drawn = letters_of(scripts.partition(r"\sim")[0])
        self.drawn |= drawn
        point = fresh()
        inner = {k: v for k, v in bound.items() if not (r"\sim" in scripts and k in drawn)} | {OUTCOME.value: point}
        name = "given" if has_relation(condition) else "field" if condition else "under" if scripts else "plain"
        parts = [self._event(condition, inner)] if name == "given" else [self._raw(condition, bound)] * bool(condition)
        op = f"mean:{name}{law}{' under' * bool(scripts)}"
        parts += [self._raw(scripts, bound)] * bool(scripts)
        body = self._event(operand, inner) if is_event else self.read(operand, inner)
        mean = bind(op, point, body, *parts)
        return bind(op, point, (body - mean) ** 2, *parts) if is_variance else mean

    def _event(self, text: str, bound: Bound) -> Node:
        """Its indicator."""
        text = re.sub(r"\\(?:text|mbox|mathrm)\s*\{\s*(and|or)\s*\}", r"\\l\1 ", text).strip()
        while text.startswith(("(", "[", "{", r"\{")) and group_end(text, 0) == len(text):
            text = inside_of(text).strip()
        if union := _UNION.match(text):
            return self._union(union, text, bound)
        either, both = split_at(text, r"\cup", r"\lor"), split_at(text, ",", r"\cap", r"\land")
        sets = re.search(
            r"\\in\b|\\(?:exists|forall|big|text)|dots", "".join(token[0] + " " for token in outermost(text))
        )
        if (
            not sets
            and (len(either) > 1) != (len(both) > 1)
            and ("," not in text or all(map(has_relation, both)) or len(both) == 1)
        ):
            parts = tuple(self._event(part, bound) for part in max(either, both, key=len))
            return Node("max" if len(either) > 1 else "mul", parts)
        if complement := re.fullmatch(
            r"(.+?)\^\s*(?:c|\{\s*(?:c|\\complement)\s*\})|\\(?:neg|lnot)\b(.+)", text, re.DOTALL
        ):
            if is_name(event := complement[1] or complement[2]):
                return 1 - self._event(event, bound)
        chain = Chain(text, _NOWHERE)
        if chain.signs and set(chain.signs) <= set(COMPARISONS) and len(either) == len(both) == 1:
            with suppress(InputError):
                sides = [self.tree(read_term(side, self.notation, chain.sides), bound) for side in chain.sides]
                return multiply(holds(sign, *sides[i : i + 2]) for i, sign in enumerate(chain.signs))
        return holds(
            "=",
            apply(
                f"call:event {terms.spelling_of(text)}", *self._raw(text, bound).args, bound.get(OUTCOME.value, OUTCOME)
            ),
            ONE,
        )

    def _union(self, head: re.Match[str], text: str, bound: Bound) -> Node:
        if head["sign"]:
            start = past_scripts(text, head.end())
            scripts, rest = text[head.end() : start], text[start:]
            if len(split_at(rest, r"\cup", r"\cap", ",")) > 1:
                raise InputError("it is unclear where the operand ends")
        else:
            scripts, *others = split_at(text[head.end() :], ":", r"\colon")
            scripts, rest = f"_{{{scripts}}}", ":".join(others)
        is_union = head[0] in (r"\bigcup", r"\exists")

        def body(inner: Bound) -> Node:
            return self._event(rest, inner) if is_union else 1 - self._event(rest, inner)

        top = self._over("sup", scripts, letters_of(rest), bound, body)
        return top if is_union else 1 - top

    def _big(self, text: str, bound: Bound) -> Node | None:
        if not (head := _BIG.match(text)):
            return None
        start = past_scripts(text, head.end())
        scripts, body = text[head.end() : start], read_term(text[start:], self.notation)
        kind, sign = {"sum": "total", "prod": "times"}.get(head[1], "sup"), -1 if head[1] in ("inf", "min") else 1
        last = self.notation.letters(body.args[-1]) if body.op == "mul" else letters_of(scripts)
        if (
            kind != "total"
            and last.isdisjoint(letters_of(scripts))
            or (kind == "times" and body.op == "add" and not text.endswith((")", "]", "}")))
        ):
            raise InputError("it is unclear where the operand ends")
        node = self._over(
            kind,
            scripts,
            self.notation.letters(body),
            bound,
            lambda inner: self.tree(body if sign > 0 else -body, inner),
        )
        return node if sign > 0 else -node

    def _over(
        self, kind: str, scripts: str, inside: frozenset[str], bound: Bound, body: Callable[[Bound], Node]
    ) -> Node:
        lower, upper = (_script(scripts, sign) for sign in "_^")
        chain, names = Chain(lower, _NOWHERE), split_at_commas(lower)
        if len(names) > 1 and all(map(is_name, names)) and not upper:
            rest = f"_{{{','.join(names[1:])}}}"
            return self._over(
                kind, f"_{{{names[0]}}}", inside, bound, lambda inner: self._over(kind, rest, inside, inner, body)
            )
        is_between = chain.signs in (["<=", "<="], ["<=", "<"]) and is_name(chain.sides[1]) and not upper
        first = NAME.match(chain.sides[1] if is_between else re.sub(r"^\\(?:lVert|\|)\s*", "", lower))
        if not first or (len(names) > 1 and ":" not in names[0]):
            raise InputError("it is unclear what the index is")
        point, inner = self._take(name_of(first[0]), inside, bound)
        rest = lower[first.end() :].strip() if lower.startswith(first[0]) else lower
        ends = None
        if is_between or (chain.signs == ["="] and upper and is_name(chain.sides[0])):
            ends = chain.sides[::2] if is_between else [chain.sides[1], upper]
        elif (count := re.fullmatch(r"\\in\s*\[([^,]*)\]", rest)) and not upper:
            ends = ["1", count[1]]
        elif kind != "sup" and chain.signs == [">="] and is_name(chain.sides[0]) and not upper:
            ends = [chain.sides[1], r"\infty"]
        is_whole = kind != "sup" or not is_between or name_of(first[0]) in "ijklmnt" and chain.sides[0] == "1"
        if ends and is_whole:
            parts = [INFINITY if end.strip("+ ") == r"\infty" else self.read(end, bound) for end in ends]
            parts[1] = parts[1] - 1 if is_between and chain.signs[1] == "<" and parts[1] is not INFINITY else parts[1]
            return bind(f"{kind}:run", point, body(inner), *parts)
        if (
            kind == "sup"
            and set(chain.signs) & {"<", "<=", ">", ">="}
            and not upper
            and name_of(first[0]) not in "ijkmn"
        ):
            with suppress(InputError):
                sides = [self.read(side, inner) for side in chain.sides]
                links = tuple(
                    apply(sign, *sides[i : i + 2]) for i, sign in enumerate(chain.signs) if sign in COMPARISONS
                )
                if len(links) == len(chain.signs):
                    return bind("sup:where", point, body(inner), *links)
        # With no range, two letters may run over two sets.
        letters = sorted(name for name in letters_of(f"{rest} {upper}") if name.isidentifier())
        members = apply(
            f"call:{terms.spelling_of(f'{rest or lower}^{upper}')}", *(self._name(x, inner) for x in letters)
        )
        return bind(
            f"{kind}:set",
            point,
            body(inner),
            members,
        )

    def _integral(self, text: str, bound: Bound) -> Node | None:
        if not text.startswith(r"\int"):
            return None
        start = past_scripts(text, len(r"\int"))
        mark, ends = _DIFFERENTIAL.search(text, start), [_script(text[len(r"\int") : start], sign) for sign in "_^"]
        if not mark or text.count(r"\int") > 1:
            raise InputError("it is unclear what is integrated")
        body, letter = read_term(text[start : mark.start()], self.notation), name_of(mark["letter"])
        if letter not in self.notation.letters(body) and not (all(ends) and len(letter) == 1):
            # Against a measure, any letter may be a function, except in an exponent.
            point, fixed = (
                fresh(),
                {x for t in subterms(body) if t.op == "pow" for x in t.args[1].variables if len(x) == 1 and x in "pqr"},
            )
            inner = {
                **bound,
                **{
                    x: apply(f"call:{x} at", self._name(x, bound), point)
                    for x in self.notation.letters(body) - fixed
                    if x.isidentifier()
                },
            }
            return bind("total:measure", point, self.tree(body, inner), self._raw(f"{text[:start]} {mark[0]}", bound))
        point, inner = self._take(letter, self.notation.letters(body), bound)
        if all(ends) and not mark["measure"]:
            return bind("total:span", point, self.tree(body, inner), *(self.read(end, bound) for end in ends))
        return bind(
            "total:measure", point, self.tree(body, inner), self._raw(f"{text[:start]} {mark['measure']}", bound)
        )

    def _vectors(self, text: str, bound: Bound) -> Node | None:
        if norm := _NORM.fullmatch(text):
            kind = terms.spelling_of(norm["kind"] or "").strip("{} ")
            kind = {r"\infty": "oo", r"\ast": "*", r"\star": "*", r"\mathrm F": "F"}.get(kind, kind)
            is_named = re.fullmatch(r"[12*]?|oo|(?:\\mathcal )?[A-Z]|L \^ [12]", kind)  # any other may be no norm
            if not is_named or not letters_of(kind).isdisjoint(bound) or r"\|" in norm["vector"]:
                raise InputError("an unknown norm")
            return apply(f"norm:{kind}", self._argument(norm["vector"], bound))
        inner = re.fullmatch(r"\\langle(.*)\\rangle", text, re.DOTALL)
        vectors = split_at_commas(inner[1]) if inner else []
        return apply("inner:", *(self._argument(vector, bound) for vector in vectors)) if len(vectors) == 2 else None

    def _size(self, text: str, bound: Bound) -> Node | None:
        """The number of elements of a set."""
        size = re.fullmatch(r"(?:\||\\lvert)\s*(\\math(?:cal|scr)\s*\{?\w\}?|[A-Z])\s*(?:\||\\rvert)", text)
        return size and self._over("total", rf"_{{z \in {size[1]}}}", frozenset(), bound, lambda _: ONE)

    def _call(self, text: str, bound: Bound) -> Node | None:
        if (
            not (head := _HEAD.match(text))
            or (rest := text[head.end() :].strip())
            and (rest[0] not in "([" or group_end(rest, 0) < len(rest))
        ):
            return None
        lettered = text[
            len(head["nabla"] or "") : text.rindex("^", 0, head.start("upper")) if head["upper"] else head.end()
        ]
        name = name_of(lettered + (head["lower"] or ""))
        if not name.isidentifier():
            return None
        separators = [token[0] for token in outermost(inside_of(rest)) if token[0] in (",", ";", r"\|", r"\mid")]
        if separators.count(r"\|") > 1:
            return None
        written = ([head["upper"]] if head["upper"] else []) + (split_at(inside_of(rest), *separators) if rest else [])
        mark = f"{'nabla' * bool(head['nabla'])}{'^' * bool(head['upper'])}{rest[:1]}{''.join(separators)} "
        return self._name(name, bound, mark.strip() and mark, *(self._argument(each, bound) for each in written))


def _script(scripts: str, sign: str) -> str:
    found = next((token for token in outermost(scripts) if token[0] == sign), None)
    text = scripts[found.end() : group_end(scripts, found.end())].strip() if found else ""
    return text[1:-1].strip() if text.startswith("{") else text
