"""Open sums, products, suprema and limits."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from symcv.checking.manuscripts.chains import (
    WHOLE_SPACE,
    Chain,
    group_end,
    has_relation,
    inside_of,
    is_name,
    outermost,
    past_scripts,
    split_at,
    split_at_commas,
)
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.terms import read_term
from symcv.checking.operators.trees import Bound, bind, fresh
from symcv.core.errors import InputError
from symcv.core.tree import INFINITY, ONE, Node, apply
from symcv.syntax.names import GREEK, is_indexed_by

if TYPE_CHECKING:
    from symcv.checking.manuscripts.inside.opener import Opener

_BIG = re.compile(r"\\(sum|prod|sup|max|inf|min)(?![A-Za-z])")
_SIZE = re.compile(r"(?:\||\\lvert)\s*(\\math(?:cal|scr)\s*\{?\w\}?|[A-Z])\s*(?:\||\\rvert)")
_INFINITE = re.compile(r"\\infty|\\math(?:bb|bf)\s*\{?\s*[NZQR]\b")
_UNCOUNTABLE = re.compile(r"\\math(?:bb|bf)\s*\{?\s*[RSCB]\b|\\\||Vert|\\in\s*[(\[][^{}]*,")
_COUNTERS = frozenset("ijklmnrst")
_ALIKE = ("ijkl", "mn", "pq", "st", "xyz", "uv", "ab")
FUNCTIONS = frozenset({*"fghuvw", "phi", "psi", "rho"})  # letters that are written without their argument
_ORDER = {"<", "<=", ">", ">="}


def big_operator(opener: Opener, text: str, bound: Bound) -> Node | None:
    """An infimum is the negative of a supremum."""
    if not (head := _BIG.match(text)):
        return None
    start = past_scripts(text, head.end())
    scripts, operand = text[head.end() : start], text[start:].strip()
    if not scripts and head[1] not in ("sum", "prod"):
        scripts, operand = _as_range(operand)
    body = read_term(operand, opener.notation, opener.neighbours)
    kind, is_least = {"sum": "total", "prod": "times"}.get(head[1], "sup"), head[1] in ("inf", "min")
    later = (_running(text[each.end() : past_scripts(text, each.end())]) for each in _BIG.finditer(text, start))
    indices = _running(scripts)
    has_loose_factor = kind != "total" and (
        any(set(each) & set(indices) for each in later)
        or (body.op == "mul" and opener.notation.letters(body.args[-1]).isdisjoint(indices))
    )
    has_loose_term = kind == "times" and body.op == "add" and group_end(text, start) < len(text)
    if has_loose_term or has_loose_factor:
        raise InputError("it is unclear where the operand ends")
    signed = -body if is_least else body
    arguments = opener, kind, scripts, opener.notation.letters(body), bound, partial(opener.tree, signed)
    try:
        node = over(*arguments)
    except InputError:
        if (body.op == "add" and group_end(text, start) < len(text)) or (
            kind != "sup" and _UNCOUNTABLE.search(scripts)
        ):
            raise
        node = _over_tuples(*arguments)
    return -node if is_least else node


def _as_range(members: str) -> tuple[str, str]:
    """The scripts and the operand for a set, which is `S` or `{f(x) : x in S}`."""
    if is_name(members) and re.fullmatch(r"[A-Z]|\\math(?:cal|scr).*", members):
        return rf"_{{\upsilon \in {members}}}", r"\upsilon"
    is_set = members.startswith(r"\{") and group_end(members, 0) == len(members)
    operand, *conditions = split_at(inside_of(members), ":", r"\colon", r"\mid")
    if not is_set or len(conditions) != 1 or has_relation(operand):
        raise InputError("it is unclear what the index is")
    return f"_{{{conditions[0]}}}", operand


def limit(opener: Opener, text: str, bound: Bound) -> Node | None:
    """One that shows no variable is on n."""
    if not (head := re.match(r"\\lim(?![A-Za-z])", text)):
        return None
    start = past_scripts(text, head.end())
    way, body = (
        Chain(script_of(text[head.end() : start], "_") or r"n \to \infty"),
        read_term(text[start:], opener.notation),
    )
    letters = opener.notation.letters(body)
    if way.signs != ["other"] or not is_name(way.sides[0]) or r"\lim" in text[start:]:
        raise InputError("it is unclear what the limit is of")
    letter = name_of(way.sides[0])
    parts = body.args if body.op == "add" else (body,)
    if any(
        all(x != letter and not is_indexed_by(x, letter) for x in opener.notation.letters(part))
        for part in parts
        if part.variables
    ):
        raise InputError("it is unclear where the operand ends")
    point, inner = opener.take(letter, letters, bound)
    towards = opener.raw(way.text.strip().removeprefix(way.sides[0]), bound, may_be_random=False)
    return bind("limit:", point, opener.tree(body, inner), towards)


def size(opener: Opener, text: str, bound: Bound) -> Node | None:
    """That of a set is a sum of ones."""
    found = _SIZE.fullmatch(text)
    return size_of(opener, found[1], bound) if found else None


def size_of(opener: Opener, members: str, bound: Bound) -> Node:
    return over(opener, "total", rf"_{{z \in {members}}}", frozenset(), bound, lambda _: ONE)


def over(
    opener: Opener, kind: str, scripts: str, inside: frozenset[str], bound: Bound, body: Callable[[Bound], Node]
) -> Node:
    """An operator on the range that its scripts give. `inside` are the letters of its body."""
    lower, upper = (script_of(scripts, sign) for sign in "_^")
    if kind != "sup" and _UNCOUNTABLE.search(lower):
        raise InputError("it may run over uncountably many points")
    chain, (first, *others) = Chain(lower), _indices(scripts)
    is_interval = kind == "sup" and (chain := Chain(lower).as_comparisons()).text != lower
    if others:
        rest = f"_{{{','.join(others)}}}"
        return over(opener, kind, f"_{{{first}}}", inside, bound, lambda b: over(opener, kind, rest, inside, b, body))
    letter = name_of(first)
    others_named = {name_of(side) for side in chain.sides if is_name(side) and not upper} - {letter, *bound}
    partners = {other for other in others_named if any(name == other or is_indexed_by(name, other) for name in inside)}
    if any(letter in alike and partners & set(alike) for alike in _ALIKE):
        raise InputError("it is unclear whether it runs over pairs")
    point, inner = opener.take(letter, inside, bound)
    if kind == "sup" and chain.signs == ["in"] and WHOLE_SPACE.fullmatch(chain.sides[1]) and not upper:
        return bind("sup:everywhere", point, body(inner))
    is_counter = (
        not is_interval and letter in _COUNTERS and (kind != "sup" or (letter not in "rst" and chain.sides[0] == "1"))
    )
    if ends := _ends(chain, upper, is_counter=is_counter):
        parts = [INFINITY if end.strip("+ ") == r"\infty" else opener.read(end, bound) for end in ends]
        if all(map(is_whole, parts)):
            return bind(f"{kind}:run", point, body(inner), *parts)
    if (
        kind == "sup"
        and chain.signs
        and set(chain.signs) <= _ORDER
        and not upper
        and (is_interval or letter not in _COUNTERS - set("rst"))
    ):
        with suppress(InputError):
            sides = [opener.read(side, inner) for side in chain.sides]
            links = (apply(sign, *sides[i : i + 2]) for i, sign in enumerate(chain.signs))
            return bind("sup:where", point, body(inner), *links)
    # The letter stays in the name of a range that is not given, as two letters may run over two sets.
    members = lower.removeprefix(first).strip()
    members_of = set_of(opener, members + f"^{upper}" * bool(upper), inner)
    name = "endless" if chain.signs in ([">"], [">="]) or _INFINITE.search(scripts) else "set"
    return bind(f"{kind}:{name}", point, body(inner), Node(members_of.op + letter * (not members), members_of.args))


def _over_tuples(
    opener: Opener, kind: str, scripts: str, inside: frozenset[str], bound: Bound, body: Callable[[Bound], Node]
) -> Node:
    """Where it is unclear which letters run, each that may is some function of one point. That covers every reading."""
    members, point, inner = set_of(opener, scripts, bound), fresh(), dict(bound)
    for letter in _running(scripts):
        opener.take(letter, inside, bound)
        inner[letter] = apply(f"call:{letter} of", point, members, opener.name(letter, bound))
    if inner == bound or "dots" in scripts:
        raise InputError("it is unclear what the index is")
    return bind(f"{kind}:endless", point, body(inner), members)


def _running(scripts: str) -> list[str]:
    """The letters under an operator, less those of a set and of the far end of a chain."""
    texts = []
    for piece in split_at(script_of(scripts, "_"), ",", ":", r"\colon"):
        chain = Chain(piece)
        texts += chain.sides[:-1] if chain.signs[-1:] == ["in"] or len(chain.signs) > 1 else chain.sides
    return sorted(letters_of(*texts))


def set_of(opener: Opener, text: str, bound: Bound) -> Node:
    """From what follows the index under a sum."""
    members = text.removeprefix(r"\in").strip()
    if re.match(r"\\in\b", text) and is_name(members) and members.count("_") < 2 and name_of(members).isidentifier():
        opener.sets[name_of(members)] = members
        return apply(r"call:\in", opener.name(name_of(members), bound))
    return opener.raw(text, bound, may_be_random=False)


def _indices(scripts: str) -> list[str]:
    """As they are written."""
    lower = script_of(scripts, "_")
    if all(map(is_name, names := split_at_commas(lower))):
        return [name.strip() for name in names]
    head = split_at(lower, ":", r"\colon")[0]
    chain = Chain(head)
    side = chain.sides[1] if len(chain.sides) == 3 and set(chain.signs) <= _ORDER else chain.sides[0]
    side = re.sub(r"^(?:\\lVert|\\?\|)(.*?)(?:\\rVert|\\?\|)(?:_\w)?$", r"\1", side.strip()).strip()
    if not is_name(side) or len(chain.sides) > 3 or len(split_at_commas(head)) > 1:
        raise InputError("it is unclear what the index is")
    return [side]


def is_whole(end: Node) -> bool:
    """By its form. The x of `n <= x` may be any real number."""
    if end.op in ("add", "neg", "mul", "min", "max") or (end.op == "pow" and end.args[1].op != "neg"):
        return all(map(is_whole, end.args))
    if end.op == "variable":
        return end.value not in (*"cxyzXYQ", *GREEK) or end.value == "tau"
    is_integer = end.rational is not None and end.rational.denominator == 1
    return is_integer or end is INFINITY or end.op in ("floor", "ceiling") or end.op.startswith(("call:", "total:set"))


def _ends(chain: Chain, upper: str, *, is_counter: bool) -> tuple[str, str] | None:
    """Those of a run of whole numbers."""
    signs, sides = chain.signs, chain.sides
    if upper:
        return (sides[1], upper) if signs == ["="] and is_name(sides[0]) else None
    if signs == ["in"] and (count := re.fullmatch(r"\[([^,]*)\]", sides[1])):
        return "1", count[1]
    if is_counter and signs in (["<=", "<="], ["<=", "<"]) and is_name(sides[1]):
        return sides[0], sides[2] if signs[1] == "<=" or "infty" in sides[2] else f"{sides[2]} - 1"
    return (sides[1], r"\infty") if is_counter and signs == [">="] and is_name(sides[0]) else None


def script_of(scripts: str, sign: str) -> str:
    found = next((token for token in outermost(scripts) if token[0] == sign), None)
    text = scripts[found.end() : group_end(scripts, found.end())].strip() if found else ""
    return text[1:-1].strip() if text.startswith("{") else text
