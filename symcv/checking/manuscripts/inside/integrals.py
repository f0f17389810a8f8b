"""Open integrals."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from symcv.checking.manuscripts.averages import INDICATOR
from symcv.checking.manuscripts.chains import (
    has_relation,
    past_scripts,
)
from symcv.checking.manuscripts.inside.ranges import FUNCTIONS, script_of
from symcv.checking.manuscripts.notation import name_of, names_in
from symcv.checking.manuscripts.terms import read_term
from symcv.checking.operators.trees import Bound, bind, fresh
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, subterms

if TYPE_CHECKING:
    from symcv.checking.manuscripts.inside.opener import Opener

_DIFFERENTIAL = re.compile(
    r"""(?:(?<![A-Za-z\\])d|d(?=\s*\\[mn]u\b)|\\mathrm\s*\{d\})\s*
    (?P<measure>(?:\\?[A-Za-z]+\s*\()?)(?P<letter>\\?[A-Za-z]+)\s*\)?\s*$""",
    re.VERBOSE,
)
_MEASURE = re.compile(r"(?:\\(?:mu|nu|pi|lambda|rho|sigma)|[FPQ])\s*\(")


def integral(opener: Opener, text: str, bound: Bound) -> Node | None:
    if not text.startswith(r"\int"):
        return None
    start = past_scripts(text, len(r"\int"))
    mark, ends = _DIFFERENTIAL.search(text, start), [script_of(text[len(r"\int") : start], sign) for sign in "_^"]
    if not mark or text.count(r"\int") > 1:
        raise InputError("it is unclear what is integrated")
    body, letter = read_term(text[start : mark.start()], opener.notation), name_of(mark["letter"])
    letters = opener.notation.letters(body)
    is_contour = not all(ends) and (letter in ("z", "zeta") or "amma" in ends[0])
    may_run_back = mark["measure"] and all(ends) and not re.fullmatch(r"0[0-9nT]|.*infty.*", "".join(ends))
    has_set = any(not has_relation(script_of(text[each.end() :], "_") or "=") for each in INDICATOR.finditer(text))
    may_be_signed = mark["measure"] and (
        not _MEASURE.match(mark["measure"]) or mark["measure"][0] in opener.notation.called
    )
    if is_contour or may_run_back or has_set or may_be_signed:
        raise InputError("it may not be an integral of a function against a measure")
    if letter in letters or (all(ends) and len(letter) == 1):
        point, inner = opener.take(letter, letters, bound)
        bare = {name for name, is_called in names_in(text[start:]) if not is_called} & FUNCTIONS - {letter, *bound}
        inner = {**inner, **_as_functions(opener, bare, point, bound)}
        if all(ends) and not mark["measure"]:
            return bind("total:span", point, opener.tree(body, inner), *(opener.read(end, bound) for end in ends))
        measure = mark["measure"]
    else:  # against a measure, any letter may be a function, except p or q in an exponent
        exponents = {name for term in subterms(body) if term.op == "pow" for name in term.args[1].variables}
        point, measure = fresh(), mark[0]
        inner = {**bound, **_as_functions(opener, letters - (exponents & {"p", "q"}), point, bound)}
    return bind("total:measure", point, opener.tree(body, inner), opener.raw(f"{text[:start]} {measure}", bound))


def _as_functions(opener: Opener, names: Iterable[str], point: Node, bound: Bound) -> Bound:
    return {name: apply(f"call:{name} at", opener.name(name, bound), point) for name in names if name.isidentifier()}
