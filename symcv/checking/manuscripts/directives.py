"""The comments by which an author tells symcv what the text leaves unsaid."""

import re
from dataclasses import replace

from symcv.checking.manuscripts.facts import Context, Fact, Kind
from symcv.checking.manuscripts.notation import Function
from symcv.checking.manuscripts.walking import Directive
from symcv.core.errors import InputError
from symcv.core.tree import CONDITIONS, Node, apply, links, variable
from symcv.syntax import canonical_name, read_together
from symcv.syntax.tokens import excerpt

_KNOWN = "given, integer, skip, assume, let, log and variable"


def commands(directive: Directive) -> list[tuple[str, str]]:
    parts = re.split(r"(?<!\\);|,\s*(?=(?:given|integers?|assume|let|variables?)\s)", directive.text)
    return [(word.lower(), rest.strip()) for word, _, rest in (part.strip().partition(" ") for part in parts) if word]


def facts_of(directive: Directive, context: Context) -> list[Fact]:
    """Carry out a comment. What it states comes back as facts."""
    found: list[Fact] = []
    notation = context.notation
    for word, rest in commands(directive):
        if word in ("given", "assume"):
            found += [_fact(node, directive) for node in links(_condition(rest, context))]
        elif word in ("integer", "integers"):
            found += [_fact(apply("integer", variable(name)), directive) for name in _names(rest)]
        elif word in ("variable", "variables"):
            notation.variables |= frozenset(_names(rest))
            notation.numbers |= set(_names(rest))
            context.commented |= frozenset(_names(rest))
            notation.not_numbers -= frozenset(_names(rest))
        elif word == "log" and re.fullmatch(r"(?:base )?(?:e|[2-9]|[1-9][0-9]{1,5})", rest):
            notation.log_bases = notation.log_bases | {"log": rest.removeprefix("base ")}
        elif word == "let" and (parts := re.fullmatch(r"\$?([^=(]+?)\s*(?:\(([^()]*)\))?\s*:?=(.+?)\$?", rest)):
            name, parameters = canonical_name(parts[1]), _names(parts[2]) if parts[2] else []
            value = read_together([parts[3]], variables=notation.variables.union(parameters))[0]
            if value.op in CONDITIONS or name in value.variables:
                raise InputError(f"{excerpt(rest)} does not define {name}")
            if parameters:
                notation.functions[name] = Function(tuple(parameters), value)
            else:
                context.facts = [fact for fact in context.facts if fact.defines != name]
                found.append(replace(_fact(apply("=", variable(name), value), directive), defines=name))
        elif word != "skip":
            raise InputError(f"cannot follow '{excerpt(f'{word} {rest}')}'; the comments are {_KNOWN}")
    notation.numbers |= {name for fact in found for name in fact.subjects}
    return found


def _fact(node: Node, directive: Directive) -> Fact:
    return Fact(node, directive.place, Kind.COMMENT, node.variables)


def _names(text: str) -> list[str]:
    return [canonical_name(name) for name in re.split(r"[\s,]+", text.strip()) if name != "and"]


def _condition(text: str, context: Context) -> Node:
    node = read_together(["0", text], variables=context.notation.variables)[1]
    if node.op not in CONDITIONS:
        raise InputError(f"{excerpt(text)} is not a condition, such as x > 0")
    return node
