"""Read the sets that variables are said to lie in, and the lists that they are given in."""

import re
from contextlib import suppress

from symcv.checking.manuscripts.chains import (
    is_name,
)
from symcv.checking.manuscripts.facts import stem
from symcv.checking.manuscripts.notation import (
    Notation,
    leading_names,
    name_of,
)
from symcv.checking.manuscripts.terms import read_term
from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, links, substitute, variable

_LIST = re.compile(
    r"(?P<first>[^,]*_\s*\{?\s*[01]\s*\}?)\s*,(?:[^,]*_\s*\{?\s*[12]\s*\}?\s*,)?\s*(?:\\[lc]?dots\w*|\.\.\.)\s*,?(?P<last>[^,]*)"
)
_BLACKBOARD = r"(?:\\(?:mathbb|mathbf|Bbb|mathds)\s*(?:\{\s*(?P<braced>[A-Z])\s*\}|(?P<bare>[A-Z]))|(?P<sign>[ℝℕℤℚℂ]))"
_GROUPS = re.compile(r"(?:\\math\w+\s*\{\s*)?(?:[SM]\s*\}?\s*_\s*\{?n|[GS]L|S[OU])")
_NOT_SCALARS = re.compile(r"C|[RZNQ]\^(?!\{?(?:[-+*]|\\ast|[>≥]|\\ge))|[\])}]\^")


def within(name: str, interval: str, notation: Notation) -> list[Node]:
    """That a variable lies there, if it is an interval."""
    if re.fullmatch(r"\s*[(\[][^()\[\]]*[)\]]\s*", interval):
        with suppress(InputError):
            return _membership(variable(name), interval, notation)
    return []


def _membership(term: Node, members: str, notation: Notation) -> list[Node]:
    return links(substitute(read_term(rf"\mathit{{Member}} \in {members}", notation), {"Member": term}))


def ends_of(text: str) -> tuple[str, ...]:
    """The first name of a list such as `a_1, ..., a_n`, and the last if it has one."""
    listed = _LIST.fullmatch(text.strip())
    ends = [end.strip() for end in listed.groups() if end.strip()] if listed else []
    is_one_sequence = all(map(is_name, ends)) and len({stem(name_of(end)) for end in ends}) == 1
    return tuple(map(name_of, ends)) if is_one_sequence else ()


def _letter(found: re.Match[str]) -> str:
    return found["braced"] or found["bare"] or "RNZQC"["ℝℕℤℚℂ".index(found["sign"])]


def lying_in(members: str, terms: list[str], notation: Notation) -> list[Node]:
    """That some terms lie in a set. If that is no set of numbers, the notation is told instead."""
    members = re.sub(r"^\\([RNZC])(?![A-Za-z])", r"\\mathbb{\1}", members)  # built into KaTeX
    numbers = re.sub(_BLACKBOARD, _letter, members).replace(" ", "")
    if (
        (is_name(members) and name_of(members) in notation.structures)
        or _GROUPS.match(members)
        or _NOT_SCALARS.match(numbers)
        and numbers != members.replace(" ", "")
        or re.search(r"[\])}]\s*\^\s*\{?[a-z2-9]", members)
    ):
        names = frozenset([*map(name_of, terms), *(leading_names(",".join(terms)) if r"\times" in members else ())])
        notation.not_numbers |= names
        notation.matrices |= names if r"\times" in members else frozenset()
        notation.arrays |= names if numbers.startswith("R^") else frozenset()
        if space := re.fullmatch(r"R\^\{?([a-zA-Z])\}?", numbers):
            notation.dimensions |= {(name, space[1]) for name in names}
        return []
    # Whether these sets hold 0 is a matter of taste, so no claim is blamed for failing there.
    if re.fullmatch(r"N|Z[_^]\{?\+\}?", numbers):
        members = r"\mathbb{Z}_{\ge 0}" if "N" in notation.with_zero else r"\mathbb{Z}_{\ge 1}"
    elif re.fullmatch(r"R[_^]\{?\+\+?\}?", numbers):
        members = r"\mathbb{R}_{\ge 0}" if "R" in notation.with_zero and "++" not in numbers else r"\mathbb{R}_{> 0}"
    elif re.fullmatch(r"[RZN].*", numbers) and numbers != members.replace(" ", ""):
        members = re.sub(_BLACKBOARD, lambda found: rf"\mathbb{{{_letter(found)}}}", members)
    elif not re.match(r"\s*(?:[(\[\]]|\\\{)", members):
        raise InputError("not a known set")
    found = []
    for term in terms:
        x = read_term(term, notation)
        found += _membership(x, members, notation)
        found += [] if any(node.op == "integer" for node in found) else [apply("=", x, x)]
    return found
