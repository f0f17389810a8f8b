"""Side conditions. Each goes to the prover with few hypotheses, and large comparisons go piece by piece."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from math import prod
from typing import NamedTuple

from symcv.calculus.quantities import TEST_SIZE, conditions, is_expectation, parameters
from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.functions import domain
from symcv.core.tree import ZERO, Node, add, apply, fresh_variable, links, replace, substitute, subterms, tied_names
from symcv.core.verdicts import Verdict
from symcv.kernel.claims import Claim
from symcv.kernel.goals import NOT_BY_OPERANDS
from symcv.prover.results import Result
from symcv.prover.store import discharge, recording
from symcv.syntax import to_text

_LARGE_PART = 25  # nodes
_MOST_BRANCHES = 32
[_SPLITTABLE] = conditions("n >= 2")
_ANY_SPLIT = conditions(f"1 <= {TEST_SIZE} <= n - 1")


class Unproved(InputError):
    """A side condition was not proved. `result` is the prover's answer."""

    def __init__(self, rule: str, result: Result) -> None:
        point = ", ".join(f"{name} = {value}" for name, value in (result.witness_text or {}).items())
        where = f" at {point}" if point else ""
        super().__init__(f"{rule} needs {to_text(result.claim.statement)}, which is {result.verdict}{where}")
        self.result = result


class Context(NamedTuple):
    """Hypotheses on the parameters, of which a claim takes those that bear on it, and relations that it always has."""

    rule: str
    given: tuple[Node, ...]
    known: tuple[Node, ...] = ()

    def assuming(self, *relations: Node) -> Context:
        return self._replace(known=(*self.known, *relations))

    def require(self, condition: Node) -> None:
        if condition not in self.given and (result := self._decide(condition)).verdict is not Verdict.PROVED:
            raise Unproved(self.rule, result)

    def require_defined(self, *terms: Node) -> None:
        for term in terms:
            if any(part.op in NOT_BY_OPERANDS or domain(part) != [[]] for part in subterms(term)):
                self.require(apply("=", term, term))

    def consistency(self) -> Result:
        """Proved only if the prover finds a point that meets all the hypotheses."""
        of_the_split = _ANY_SPLIT if TEST_SIZE in parameters(*self.given) else ()
        return discharge(_claim(apply("<", 0, 1), [*self.given, *of_the_split]))

    def require_at_most(self, small: Node, large: Node) -> None:
        """`small` must be defined. A minimum is above it if every branch is, and below `large` if some branch is."""
        for goal in _branches(large):
            candidates = sorted(_branches(small), key=lambda branch: _unlikeness(branch, goal))
            pairs = [_without_common_terms(candidate, goal) for candidate in candidates]
            if not any(self._fits_in_pieces(*pair, whole=len(pairs) > 1) for pair in pairs):
                self.require(apply("<=", *(pairs[0] if len(pairs) == 1 else (small, goal))))

    def _fits_in_pieces(self, small: Node, large: Node, whole: bool) -> bool:
        lower, upper = _terms(small), _terms(large)
        if len(lower) == len(upper) > 1:
            return all(self._fits_in_pieces(*pair, whole=True) for pair in zip(lower, upper, strict=True))
        return small is large or self._fits_in_outline(small, large) or (whole and self._holds(small, "<=", large))

    def _fits_in_outline(self, small: Node, large: Node) -> bool:
        """With a new variable, of which only the sign is known, for each large part that the two share."""
        small, large = map(without_derivatives, (small, large))  # a new variable would have the derivative 0
        shared = [part for part in subterms(small, within_binders=False) if part.size >= _LARGE_PART]
        shared = [part for part in shared if part in subterms(large, within_binders=False)]
        names = set(small.variables.union(large.variables, *(each.variables for each in self.given + self.known)))
        signs: list[Node] = []
        for part in reversed(shared):
            if part in subterms(small, within_binders=False):
                new = fresh_variable("part", names)
                names.add(new.value)
                signs += islice((apply(sign, new, 0) for sign in (">", ">=") if self._holds(part, sign, ZERO)), 1)
                small, large = replace(small, part, new), replace(large, part, new)
        return bool(shared) and self.assuming(*signs)._holds(small, "<=", large)

    def _holds(self, left: Node, relation: str, right: Node) -> bool:
        with recording():  # an attempt that fails is no part of the derivation
            result = self._decide(apply(relation, left, right))
        return result.verdict is Verdict.PROVED and discharge(result.claim).verdict is Verdict.PROVED

    def _decide(self, condition: Node) -> Result:
        for claim in dict.fromkeys(self._claims(condition)):
            if (result := discharge(claim)).verdict in (Verdict.PROVED, Verdict.UNDECIDED):
                break
        return result

    def _claims(self, condition: Node) -> Iterator[Claim]:
        """First with the hypotheses on the claim's own names, then with all that are connected to them."""
        known = [link for relation in self.known for link in links(relation)]
        names = condition.variables.union(*(relation.variables for relation in known))
        if TEST_SIZE in names and _SPLITTABLE in self.given:
            names, known = names | {"n"}, [*known, *_ANY_SPLIT]
        own = [each for each in self.given if each.variables <= names]
        plain = [each for each in own if each.op != "integer" or each.args[0].op == "variable"]
        yield _claim(condition, [*(own if condition.op == "integer" else plain), *known])
        names = tied_names(names, (each.variables for each in self.given))
        yield _claim(condition, [*(each for each in self.given if each.variables <= names), *known])


def _claim(condition: Node, hypotheses: list[Node]) -> Claim:
    names = set(condition.variables.union(*(each.variables for each in hypotheses)))
    readable = {}
    for name in sorted(filter(is_expectation, names)):
        readable[name] = fresh_variable("mean", names)
        names.add(readable[name].value)
    whole = {each: each.args[0].value for each in hypotheses if each.op == "integer" and each.args[0].op == "variable"}
    given = sorted({substitute(each, readable) for each in hypotheses if each not in whole}, key=lambda each: each.key)
    return Claim(substitute(condition, readable), tuple(given), frozenset(whole.values()))


def _flat(node: Node) -> Node:
    """Without the brackets that group a sum within a sum, or a product within a product."""
    args = [_flat(arg) for arg in node.args]
    if node.op in ("add", "mul"):
        args = [part for arg in args for part in (arg.args if arg.op == node.op else [arg])]
    return Node(node.op, tuple(args), node.value)


def _without_common_terms(small: Node, large: Node) -> tuple[Node, Node]:
    lower, upper = [], _terms(_flat(large))
    for term in _terms(_flat(small)):
        if term in upper:
            upper.remove(term)
        else:
            lower.append(term)
    return add(lower), add(upper)


def _terms(node: Node) -> list[Node]:
    return [term for part in node.args for term in _terms(part)] if node.op == "add" else [node]


def _branches(node: Node) -> list[Node]:
    """Sums free of a top-level minimum, of which the node is the least."""
    if node.op == "min":
        return [branch for part in node.args for branch in _branches(part)]
    if node.op == "add":
        choices = [_branches(term) for term in _terms(node)]
        if prod(map(len, choices)) <= _MOST_BRANCHES:
            return [add(choice) for choice in product(*choices)]
    return [node]


def _unlikeness(first: Node, second: Node) -> tuple[bool, int]:
    """A guess at which branch will fit: the same one, or else one whose terms have the same shapes."""

    def shape(term: Node) -> frozenset[str]:
        return frozenset({term.op} & {"exp", "log", "sqrt"}).union(*map(shape, term.args))

    pairs = zip(_terms(first), _terms(second), strict=False)
    return first is not second, sum(len(shape(a) ^ shape(b)) for a, b in pairs)
