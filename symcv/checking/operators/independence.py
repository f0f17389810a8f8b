"""What holds of the means of independent random variables."""

from collections.abc import Iterator

from symcv.algebra.polynomials import monomial_tree
from symcv.checking.operators.normal import Normal
from symcv.checking.operators.trees import OUTCOME, Range, body_at, fresh, kind, letter_of, range_of
from symcv.core.tree import Node, apply, multiply, subterms

MEAN = Range("mean:plain", ())


def of_sequences(atoms: list[Node], normal: Normal) -> Iterator[Node]:
    """The mean of a product over an independent sequence is the product of the means, and variances add."""
    point, outcome = fresh(), fresh()

    def is_own(body: Node, over: Range) -> bool:
        """Whether each term has no other randomness than that of its own member of the sequence."""
        random = random_in(body, outcome)
        stated = {op for op, ends in normal.space.independent if ends in ((), over.parts) or over.is_unnamed}
        is_one = len(random) == 1 and all(call.op in stated and call.args[0] is point for call in random)
        return (
            is_one
            and over.is_finite
            and all({OUTCOME.value, outcome.value}.isdisjoint(part.variables) for part in over.parts)
        )

    for each in (each for each in atoms if kind(each) == "times" and each.args[0].op == MEAN.op):
        if is_own(body := body_at(body_at(each, point), outcome), over := range_of(each)):
            yield apply("=", each, MEAN.over(outcome, over.over(point, body)))
    for each in (each for each in atoms if each.op == MEAN.op and each.args[0].op == "pow"):
        total, exponent = body_at(each, outcome).args
        if exponent.rational == 2 and kind(total) == "total" and is_own(body := body_at(total, point), range_of(total)):
            spread = MEAN.over(outcome, body**2) - MEAN.over(outcome, body) ** 2
            yield apply("=", each, MEAN.over(outcome, total) ** 2 + range_of(total).over(point, spread))


def of_pairs(atoms: list[Node], normal: Normal) -> Iterator[Node]:
    """The mean of a function of one variable times a function of another."""
    outcome = fresh()
    for each in (each for each in atoms if each.op == MEAN.op and normal.space.pairs):
        for monomial in normal.poly(body_at(each, outcome)).terms:
            groups: dict[frozenset[str], list[Node]] = {}
            for power in sorted(monomial, key=lambda power: power[0].key):
                letters = frozenset(map(letter_of, random_in(power[0], outcome)))
                groups.setdefault(letters, []).append(monomial_tree(frozenset({power})))
            if set(map(len, groups)) == {1} and frozenset().union(*groups) in normal.space.pairs:
                means = (MEAN.over(outcome, multiply(group)) for group in groups.values())
                yield apply("=", MEAN.over(outcome, monomial_tree(monomial)), multiply(means))


def random_in(node: Node, outcome: Node) -> set[Node]:
    return {call for call in subterms(node) if kind(call) == "call" and outcome in call.args}
