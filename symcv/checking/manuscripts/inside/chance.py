"""Open expectations, variances, probabilities and indicators."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from symcv.checking.manuscripts.averages import EXPECTATION, PROBABILITY, indicator, may_be_event, plain_mean
from symcv.checking.manuscripts.chains import (
    COMPARISONS,
    Chain,
    group_end,
    has_relation,
    inside_of,
    is_name,
    is_name_list,
    outermost,
    past_scripts,
    split_at,
)
from symcv.checking.manuscripts.inside import ranges
from symcv.checking.manuscripts.notation import letters_of, name_of, spelling_of
from symcv.checking.manuscripts.terms import read_term
from symcv.checking.operators.trees import KNOWING, OUTCOME, Bound, bind, fresh, holds
from symcv.core.errors import InputError
from symcv.core.tree import ONE, Node, apply, multiply

if TYPE_CHECKING:
    from symcv.checking.manuscripts.inside.opener import Opener

_VARIANCE = re.compile(r"\\[a-z]+\*?\s*\{\s*[Vv]ar\s*\}")
_COVARIANCE = re.compile(r"\\[a-z]+\*?\s*\{\s*[Cc]ov\s*\}\s*([(\[].*)", re.DOTALL)
_UNION = re.compile(r"\\(?:bigcup|bigcap|exists|forall)(?![A-Za-z])")
_COMPLEMENT = re.compile(
    r"(.+?)\^\s*(?:c|\{\s*(?:c|\\complement)\s*\})|\\(?:neg|lnot)\b(.+)|\\(?:overline|bar)\s*\{?\s*([ABE])\s*\}?",
    re.DOTALL,
)
_BINDS_LOOSELY = re.compile(r"\\in\b|\\(?:exists|forall|big|text)|dots")  # then a comma or a cup may join no events
_ROOT = re.compile(r"\^\s*\{\s*(?:1\s*/|\\[dt]?frac\s*(?:1|\{\s*1\s*\}))")
_MAY_BE_EVENT = re.compile(
    r"\s*(?:\\(?:neg|bar|overline|Omega|text)(?![a-z])|[A-EG](?![A-Za-z])|\\math(?:cal|scr)\s*\{?[ABE])"
)
_UNCLEAR = "it is unclear where the operand ends"


def covariance(opener: Opener, text: str, bound: Bound) -> Node | None:
    found = _COVARIANCE.fullmatch(text)
    if not found or len(pair := split_at(inside_of(found[1]), ",")) != 2 or re.search(r"\||\\mid", text):
        return None
    point = fresh()
    x, y = (opener.read(each, {**bound, OUTCOME.value: point}) for each in pair)
    return bind("mean:plain", point, (x - bind("mean:plain", point, x)) * (y - bind("mean:plain", point, y)))


def mean(opener: Opener, text: str, bound: Bound) -> Node | None:
    probability = PROBABILITY.match(text) or (
        re.match(r"P(?=\s*\()", text) if opener.notation.has_plain_probability else None
    )
    indicates, variance = indicator(text, 0, opener.notation), _VARIANCE.match(text)
    if not (
        head := probability or indicates or variance or EXPECTATION.match(text) or plain_mean(text, 0, opener.notation)
    ):
        return None
    start = past_scripts(text, head.end())
    scripts, operand = text[head.end() : start].strip(), text[start:].strip()
    if scripts.startswith("^") or (indicates and scripts and operand):
        return None
    if indicates:
        return _event(opener, operand or scripts[1:], bound)
    if operand.startswith(("(", "[", r"\{", *["{"] * bool(probability))):
        end = group_end(operand, 0)
        if power := operand[end:].strip():
            is_one_term = operand[0] == "[" and len(split_at(inside_of(operand[:end]), "+", "-")) == 1
            if not (power[0] == "^" and (is_one_term or _ROOT.match(power))):
                raise InputError("E(X - m)^2 may be the mean of a square")
            return opener.unknown(text[: text.rindex(power)].strip(), bound) ** opener.read(power[1:], bound)
        operand = inside_of(operand)
    elif probability or variance or read_term(operand, opener.notation).op in ("mul", "div"):
        raise InputError(_UNCLEAR)
    law = "" if variance else _law(opener, head[0], "P" if probability else "E")
    operand, condition = _at_bar(operand)
    drawn = letters_of(scripts.partition(r"\sim")[0])
    opener.drawn |= drawn
    point = fresh()
    inner = {x: value for x, value in bound.items() if not (r"\sim" in scripts and x in drawn)} | {OUTCOME.value: point}
    name = _conditioning(condition, opener) if condition else "under" if scripts else "plain"
    parts = [_event(opener, condition, inner) if name == "given" else opener.raw(condition, bound)] * bool(condition)
    if name == "field" and is_name_list(condition) and "dots" not in condition:
        parts = [apply(KNOWING, *(opener.name(name_of(each.strip()), bound) for each in split_at(condition, ",")))]
    parts += [opener.raw(scripts, bound)] * bool(scripts)
    op = f"mean:{name}{law}{' with a subscript' * bool(scripts)}"
    body = _event(opener, operand, inner) if probability else opener.read(operand, inner)
    average = bind(op, point, body, *parts)
    return bind(op, point, (body - average) ** 2, *parts) if variance else average


def _conditioning(condition: str, opener: Opener) -> str:
    """On an event the mean is a number, and on variables the tower rule holds. On a mixture, nothing is known."""
    parts = split_at(condition, ",")
    events = (_COMPLEMENT.sub(r"\1\2\3", part.strip()) for part in parts)
    if all(has_relation(x) or spelling_of(x) in opener.events or name_of(x) in opener.notation.events for x in events):
        return "given"
    return "under" if any(has_relation(part) or _MAY_BE_EVENT.match(part) for part in parts) else "field"


def _law(opener: Opener, symbol: str, letter: str) -> str:
    """The first E and the first P are of one law, and any other spelling is of its own."""
    seen, spelling = opener.spellings.setdefault(letter, []), spelling_of(symbol.replace(r"\Pr", "Pr"))
    seen += [spelling] * (spelling not in seen)
    return spelling if seen.index(spelling) else ""


def _at_bar(operand: str) -> tuple[str, str]:
    """What is averaged, and what that is conditioned on."""
    bars = [token for token in outermost(operand) if token[0] in ("|", r"\mid")]
    bars = [bar for bar in bars if bar[0] == r"\mid"] or (bars if len(bars) % 2 else [])
    if len(bars) > 1:
        raise InputError("it is unclear which bar conditions")
    return (operand[: bars[0].start()], operand[bars[0].end() :]) if bars else (operand, "")


def _event(opener: Opener, text: str, bound: Bound) -> Node:
    """Its indicator."""
    text = re.sub(r"\\(?:text|mbox|mathrm)\s*\{\s*(and|or)\s*\}", r"\\l\1 ", text).strip()
    text = re.sub(r"(?<=\\\})\s*\\big(c[au]p)(?=\s*\\\{)", r" \\\1 ", text)
    while text.startswith(("(", "[", "{", r"\{")) and group_end(text, 0) == len(text):
        if "," in text and not has_relation(inside := inside_of(text)) and len(split_at(inside, ",")) > 1:
            break  # the brackets of an interval
        text = inside_of(text).strip()
    if union := _UNION.match(text):
        return _union(opener, union[0], text[union.end() :], bound)
    either, both = split_at(text, r"\cup", r"\lor"), split_at(text, ",", r"\cap", r"\land")
    is_list = len(split_at(text, ",")) > 1 and not all(map(has_relation, both))
    is_loose = _BINDS_LOOSELY.search(" ".join(token[0] for token in outermost(text)))
    if (len(either) > 1) != (len(both) > 1) and not is_list and not is_loose:
        parts = tuple(_event(opener, part, bound) for part in max(either, both, key=len))
        return Node("max" if len(either) > 1 else "mul", parts)
    if (
        (complement := _COMPLEMENT.fullmatch(text))
        and is_name(event := complement[complement.lastindex or 0])
        and "own complement" not in opener.notation.marks
    ):
        return 1 - _event(opener, event, bound)
    chain = Chain(text)
    if chain.signs and set(chain.signs) <= set(COMPARISONS) and len(either) == len(both) == 1:
        with suppress(InputError):
            sides = [opener.tree(read_term(side, opener.notation, chain.sides), bound) for side in chain.sides]
            return multiply(holds(sign, *sides[i : i + 2]) for i, sign in enumerate(chain.signs))
    if not may_be_event(text):
        raise InputError("it may be no event")
    opener.events.add(spelling_of(text))
    letters = opener.raw(text, bound, may_be_random=False).args
    return holds("=", apply(f"call:event {spelling_of(text)}", *letters, bound.get(OUTCOME.value, OUTCOME)), ONE)


def _union(opener: Opener, sign: str, text: str, bound: Bound) -> Node:
    """An intersection is the complement of the union of the complements."""
    if sign.startswith(r"\big"):
        scripts, rest = text[: (start := past_scripts(text, 0))], text[start:]
    else:
        members, *others = split_at(text, ":", r"\colon")
        scripts, rest = f"_{{{members}}}", ":".join(others)
    if not rest or (sign.startswith(r"\big") and len(split_at(rest, r"\cup", r"\cap", ",")) > 1):
        raise InputError(_UNCLEAR)

    def turned(event: Node) -> Node:
        return event if sign in (r"\bigcup", r"\exists") else 1 - event

    return turned(
        ranges.over(opener, "sup", scripts, letters_of(rest), bound, lambda b: turned(_event(opener, rest, b)))
    )
