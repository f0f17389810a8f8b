"""Open sums, products, suprema and integrals."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from symcv.checking.manuscripts.chains import NAME, Chain, group_end, is_name, outermost, past_scripts, split_at_commas
from symcv.checking.manuscripts.terms import letters_of, name_of, read_term
from symcv.checking.operators.trees import Bound, bind, fresh
from symcv.core.errors import InputError
from symcv.core.tree import INFINITY, ONE, Node, apply, subterms

if TYPE_CHECKING:
    from symcv.checking.manuscripts.inside.opener import Opener

_BIG = re.compile(r"\\(sum|prod|sup|max|inf|min)(?![A-Za-z])")
_DIFFERENTIAL = re.compile(
    r"""(?:(?<![A-Za-z\\])d|d(?=\s*\\[mn]u\b)|\\mathrm\s*\{d\})\s*
    (?P<measure>(?:\\?[A-Za-z]+\s*\()?)(?P<letter>\\?[A-Za-z]+)\s*\)?\s*$""",
    re.VERBOSE,
)
_SIZE = re.compile(r"(?:\||\\lvert)\s*(\\math(?:cal|scr)\s*\{?\w\}?|[A-Z])\s*(?:\||\\rvert)")
_COUNTERS = frozenset("ijklmnt")
_ORDER = {"<", "<=", ">", ">="}


def big_operator(opener: Opener, text: str, bound: Bound) -> Node | None:
    """An infimum is the negative of a supremum."""
    if not (head := _BIG.match(text)):
        return None
    start = past_scripts(text, head.end())
    scripts, body = text[head.end() : start], read_term(text[start:], opener.notation)
    kind, is_least = {"sum": "total", "prod": "times"}.get(head[1], "sup"), head[1] in ("inf", "min")
    has_loose_factor = body.op == "mul" and opener.notation.letters(body.args[-1]).isdisjoint(letters_of(scripts))
    has_loose_term = kind == "times" and body.op == "add" and group_end(text, start) < len(text)
    if has_loose_term or (has_loose_factor and kind != "total"):
        raise InputError("it is unclear where the operand ends")
    signed = -body if is_least else body
    node = over(opener, kind, scripts, opener.notation.letters(body), bound, lambda inner: opener.tree(signed, inner))
    return -node if is_least else node


def size(opener: Opener, text: str, bound: Bound) -> Node | None:
    """That of a set is a sum of ones."""
    found = _SIZE.fullmatch(text)
    return over(opener, "total", rf"_{{z \in {found[1]}}}", frozenset(), bound, lambda _: ONE) if found else None


def over(
    opener: Opener, kind: str, scripts: str, inside: frozenset[str], bound: Bound, body: Callable[[Bound], Node]
) -> Node:
    """An operator on the range that its scripts give. `inside` are the letters of its body."""
    lower, upper = (_script(scripts, sign) for sign in "_^")
    chain, (first, *others) = Chain(lower), split_at_commas(lower)
    if others and all(map(is_name, (first, *others))) and not upper:
        rest = f"_{{{','.join(others)}}}"
        return over(opener, kind, f"_{{{first}}}", inside, bound, lambda b: over(opener, kind, rest, inside, b, body))
    is_between = chain.is_bounding and not upper
    index = NAME.match(chain.sides[1] if is_between else re.sub(r"^\\(?:lVert|\|)\s*", "", lower))
    if not index or (others and ":" not in first):
        raise InputError("it is unclear what the index is")
    point, inner = opener.take(letter := name_of(index[0]), inside, bound)
    if ends := _ends(chain, upper, is_counter=kind != "sup" or (letter in _COUNTERS and chain.sides[0] == "1")):
        parts = [INFINITY if end.strip("+ ") == r"\infty" else opener.read(end, bound) for end in ends]
        return bind(f"{kind}:run", point, body(inner), *parts)
    if kind == "sup" and chain.signs and set(chain.signs) <= _ORDER and not upper and letter not in _COUNTERS - {"t"}:
        with suppress(InputError):
            sides = [opener.read(side, inner) for side in chain.sides]
            links = (apply(sign, *sides[i : i + 2]) for i, sign in enumerate(chain.signs))
            return bind("sup:where", point, body(inner), *links)
    # The letter stays in the name of a range that is not given, as two letters may run over two sets.
    members = lower.removeprefix(index[0]).strip()
    members_of = opener.raw(f"{members}^{upper}", inner, may_be_random=False)
    return bind(f"{kind}:set", point, body(inner), Node(members_of.op + letter * (not members), members_of.args))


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


def integral(opener: Opener, text: str, bound: Bound) -> Node | None:
    if not text.startswith(r"\int"):
        return None
    start = past_scripts(text, len(r"\int"))
    mark, ends = _DIFFERENTIAL.search(text, start), [_script(text[len(r"\int") : start], sign) for sign in "_^"]
    if not mark or text.count(r"\int") > 1:
        raise InputError("it is unclear what is integrated")
    body, letter = read_term(text[start : mark.start()], opener.notation), name_of(mark["letter"])
    letters = opener.notation.letters(body)
    if letter in letters or (all(ends) and len(letter) == 1):
        point, inner = opener.take(letter, letters, bound)
        if all(ends) and not mark["measure"]:
            return bind("total:span", point, opener.tree(body, inner), *(opener.read(end, bound) for end in ends))
        measure = mark["measure"]
    else:  # against a measure, any letter may be a function, except p or q in an exponent
        exponents = {name for term in subterms(body) if term.op == "pow" for name in term.args[1].variables}
        point, measure = fresh(), mark[0]
        functions = (name for name in letters - (exponents & {"p", "q"}) if name.isidentifier())
        inner = {**bound, **{name: apply(f"call:{name} at", opener.name(name, bound), point) for name in functions}}
    return bind("total:measure", point, opener.tree(body, inner), opener.raw(f"{text[:start]} {measure}", bound))


def _script(scripts: str, sign: str) -> str:
    found = next((token for token in outermost(scripts) if token[0] == sign), None)
    text = scripts[found.end() : group_end(scripts, found.end())].strip() if found else ""
    return text[1:-1].strip() if text.startswith("{") else text
