"""What the second text says of the number of folds, decided on majority vote, whose laws are exact."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from symcv import Criterion, Derivation, derivation
from symcv.learning import Majority, k_fold

from .rates import Test, on


class Run(NamedTuple):
    member: Majority
    bias: Fraction  # against the expected error of the predictor that is trained on all points
    variance: Fraction


def _sweeps() -> Iterator[list[Run]]:
    """For each small problem, every k that divides n."""
    for n in range(2, 13):
        for q in Fraction(1, 3), Fraction(2, 5), Fraction(1, 10):
            members = (Majority(k_fold(n, k), q) for k in range(2, n + 1) if n % k == 0)
            yield [Run(member, member.law().mean, member.law("R_CV", None).variance) for member in members]


def _first(wanted: Callable[[Run, Run], bool]) -> tuple[Run, Run, str]:
    fewer, more = next(pair for sweep in _sweeps() for pair in pairwise(sweep) if wanted(*pair))
    sizes = f"n = {more.member.scheme.n}, from k = {fewer.member.scheme.k} to k = {more.member.scheme.k}"
    return fewer, more, f"{more.member.setting}, with {sizes}"


@derivation("loo-folds")
def loo_folds(d: Derivation) -> Test:
    d.note("The folds partition the n points, so each holds one only if their mean size is 1.")
    return lambda f: Criterion(means={"The mean size of a fold is 1.": on(f, f"n/({f}) = 1")})


@derivation("fold-trade-off")
def trade_off(d: Derivation) -> Criterion:
    fewer, more, where = _first(lambda fewer, more: more.variance < fewer.variance)
    d.step(f"It is no law: the variance falls for {where}.", f"{more.variance} < {fewer.variance}")
    fewer, more, where = _first(lambda fewer, more: abs(more.bias) > abs(fewer.bias))
    d.step(f"And the bias grows for {where}.", f"abs({more.bias}) > abs({fewer.bias})")
    fewer, more, where = _first(lambda fewer, more: abs(more.bias) < abs(fewer.bias) and more.variance > fewer.variance)
    return Criterion(
        holds_if={
            f"The bias falls for {where}.": f"abs({more.bias}) < abs({fewer.bias})",
            "The variance rises there.": f"{more.variance} > {fewer.variance}",
        },
        assumes=(Majority.closed_form,),
    )


@derivation("cv-overestimates")
def overestimates(d: Derivation) -> Criterion:
    low, high = (next(run for sweep in _sweeps() for run in sweep if sign * run.bias > 0) for sign in (-1, 1))
    d.step(f"It is no law: the bias is negative for {low.member.description}.", f"{low.bias} < 0")
    return Criterion(
        holds_if={f"It is positive for {high.member.description}.": f"{high.bias} > 0"},
        assumes=(Majority.closed_form,),
    )
