"""Put a claim with operators to the prover. Each operator stands as a real variable, under the laws that it obeys."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache

from symcv.algebra.polynomials import coefficient, expand
from symcv.checking.operators.laws import bounds, laws
from symcv.checking.operators.matrices import of_products
from symcv.checking.operators.normal import Normal
from symcv.checking.operators.trees import (
    body_at,
    free_variables,
    fresh,
    is_closed,
    is_trivial,
    kind,
    letter_of,
    operators,
    range_of,
)
from symcv.core.errors import InputError
from symcv.core.functions import domain
from symcv.core.tree import BINDERS, Node, apply, substitute, subterms, tied_names, variable
from symcv.core.verdicts import Verdict
from symcv.kernel.claims import Claim, whole_variables
from symcv.prover.decide import Attempt, OutOfTime, deadline, replay
from symcv.prover.saving import to_data

Given = tuple[Node, ...]

_ROUNDS = 4
_OF_THE_PROVER = {"total:run": "sum", "total:span": "integral"}


def claim_of(
    goal: Node, given: Iterable[Node], normal: Normal, *, opens_sums: bool = False, as_written: bool = False
) -> Claim:
    """`as_written` leaves the operators whole, which keeps a claim small where their normal forms have many terms."""
    given = list(given)
    known = [*given, *laws([goal, *given], normal)]
    known += bounds(operators(goal, *known), normal)
    if not as_written:
        known += of_products([apply("<=", *goal.args), *known], normal)
        goal, known = normal.shallow(goal), [normal.shallow(each) for each in known]
        known += map(normal.shallow, bounds(operators(goal, *known), normal))
    names: dict[Node, Node] = {}

    @cache
    def real(node: Node) -> Node:
        if opens_sums and node.op in _OF_THE_PROVER:
            body = body_at(node, point := fresh())
            if all(point.value not in each.variables for each in operators(body)):
                return apply(_OF_THE_PROVER[node.op], *map(real, (body, point, *range_of(node).parts)))
        if kind(node) or node.op == "variable":
            return names.setdefault(node, variable(f"x_{len(names)}"))
        return Node(node.op, tuple(map(real, node.args)), node.value)

    statement = real(goal)
    reals = (real(each) for each in dict.fromkeys(known) if not is_trivial(each))
    hypotheses = [each for each in reals if not any(t.op in BINDERS for t in subterms(each))]
    statement, hypotheses = _with_equations_solved(statement, _bearing_on(statement, hypotheses))
    hypotheses = _bearing_on(statement, hypotheses)
    whole = whole_variables(hypotheses)
    return Claim(statement, tuple(each for each in hypotheses if each not in whole), frozenset(whole.values()))


def verdict_on(claim: Claim, seconds: float) -> Verdict | None:
    """None where the hypotheses cannot hold. Only a proof is put to the kernel, since nothing rests on a failure."""
    with suppress(OutOfTime, InputError):
        attempt = Attempt(claim, deadline(seconds))
        is_hopeless = attempt.failures.glimpses_failure() or attempt.undefined.glimpses_failure()
        certificate = None if is_hopeless else attempt.run(rounds=_ROUNDS)
        if certificate and certificate.witness is None:
            verdict = replay(to_data(certificate)).verdict
            return None if certificate.contradictory and verdict is Verdict.ILL_POSED else verdict
    return Verdict.UNDECIDED


def where_defined(node: Node) -> list[Node]:
    """What a term needs in order to be defined, as far as there is one way only and no bound variable is involved."""
    ways = (ways[0] for ways in map(domain, subterms(node)) if len(ways) == 1)
    return list(dict.fromkeys(c for way in ways for c in way if c.variables and is_closed(c)))


def forwards(node: Node, *, may_be_empty: bool = False) -> Iterator[Node]:
    """That the ends of its sums are whole, that none runs backwards, and that one from 0 or 1 to n is not empty."""
    for each in subterms(node):
        if each.op.endswith(":run") and all(end.variables == free_variables(end) for end in each.args[1:]):
            over = range_of(each)
            for end in map(expand, over.parts):
                names = (base for base in end.bases if letter_of(base))
                yield from (apply("integer", name) for name in names if (end - expand(name)).rational in (-1, 0, 1))
            if over.size is not None and (size := expand(over.size).tree).variables:
                is_whole = (
                    over.parts[0].rational in (0, 1) and "variable" in (size.op, over.parts[1].op) and not may_be_empty
                )
                yield apply(">=", size, int(is_whole or kind(each) == "sup"))


def _with_equations_solved(statement: Node, hypotheses: list[Node]) -> tuple[Node, list[Node]]:
    """The prover is slow with many equations. One that gives a variable as a polynomial in the others is put in."""
    whole = whole_variables(hypotheses).values()
    for equation in (each for each in hypotheses if each.op == "=" and not where_defined(each)):
        poly = expand(equation.args[0] - equation.args[1])
        for x in sorted(poly.bases, key=lambda base: base.value in statement.variables):
            if x.op == "variable" and x.value not in whole and (slope := coefficient(poly, x).rational):
                value = (expand(x) - poly * (1 / Fraction(slope))).tree
                if x.value not in value.variables:
                    rest = [substitute(each, {x.value: value}) for each in hypotheses if each is not equation]
                    return _with_equations_solved(substitute(statement, {x.value: value}), rest)
    return statement, hypotheses


def _bearing_on(statement: Node, hypotheses: list[Node]) -> list[Node]:
    """Those that are linked to the statement, less those that some variable of their own can always meet."""
    while True:
        uses = Counter(name for each in hypotheses for name in each.variables)
        lonely = {name for name, count in uses.items() if count == 1} - statement.variables
        if not lonely:
            break
        hypotheses = [each for each in hypotheses if each.variables.isdisjoint(lonely)]
    names = tied_names(statement.variables, (each.variables for each in hypotheses))
    return [each for each in hypotheses if each.variables <= names]
