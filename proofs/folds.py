"""What the paper says in words about folds and hold-out, decided on a learning problem that is solved exactly."""

from fractions import Fraction
from itertools import permutations
from math import prod

import symcv
from symcv import Criterion, Derivation, derivation
from symcv.learning import MAJORITY, Enumeration, Majority, Member, hold_out

from .rates import Test, bare, by_sizes, fixed

Joint = dict[tuple[Fraction, ...], Fraction]


def _joint_law(member: Member) -> Joint:
    """Of the folds' (test error - risk)."""
    law: Joint = {}
    for sample in Enumeration(member.problem(), member.scheme):
        terms = tuple(split.xi for split in sample.splits)
        law[terms] = law.get(terms, Fraction(0)) + sample.chance
    return law


def _dependence(law: Joint) -> Fraction:
    """The largest gap between the probability of an outcome and the product of its marginals."""

    def marginal(i: int, value: Fraction) -> Fraction:
        return sum((chance for terms, chance in law.items() if terms[i] == value), Fraction(0))

    return max(abs(chance - prod(marginal(*term) for term in enumerate(terms))) for terms, chance in law.items())


def _asymmetry(law: Joint) -> Fraction:
    """The largest change in the probability of an outcome under a permutation."""
    return max(abs(chance - law.get(other, 0)) for terms, chance in law.items() for other in permutations(terms))


@derivation("not-exchangeable")
def not_exchangeable(d: Derivation) -> Criterion:
    d.note(
        "Permuting independent folds permutes the terms, as the learner ignores the order of its data. So they are "
        "always exchangeable. That argument is not checked here; the verdict rests on one exact joint law."
    )
    laws = ((member, _joint_law(member)) for member in MAJORITY.members("k-fold") if (member.scheme.k or 0) > 2)
    member, law = next((member, law) for member, law in laws if _dependence(law))
    d.printed(
        f"The terms are dependent for {member.description}: this is the gap from independence.",
        f"{_dependence(law)} > 0",
    )
    return Criterion(
        needs={"Some permutation of the folds changes a probability.": f"{_asymmetry(law)} > 0"}, problem=member
    )


@derivation("holdout-lemma")
def holdout_lemma(d: Derivation) -> Criterion:
    laws = (
        (member, Enumeration(member.problem(), member.scheme).law("R_CV", "Rhat_n"))
        for member in MAJORITY.members("holdout")
    )
    member, law = next((member, law) for member, law in laws if law.tail(0) < 1)
    d.step(
        f"Lemma 4.2 is the one that fails: R_CV < Rhat_n with this probability for {member.description}.",
        f"{1 - law.tail(0)} > 0",
    )
    d.note("Lemma 4.4 is about any bounded centred variable, so it holds for hold-out too.")
    return Criterion(contradicts="lemma-4.4")


@derivation("holdout-test-size")
def holdout_test_size(d: Derivation) -> Test:
    chance = d.computed(
        "On a fair coin every risk is 1/2, and all t test points agree with this probability.", "2^(1 - t)"
    )
    for n, t in (4, 1), (9, 3), (60, 5):
        member = Majority(hold_out(n, t))
        d.step(
            f"That is the probability of abs(R_CV - Rtilde_n) >= 1/2 in the exact law at n = {n}.",
            f"{abs(member.law()).tail('1/2')} = {chance.subs(t=t)}",
        )
    polynomial = by_sizes(symcv.bound("phase-transition").terms["polynomial"])
    d.step("So hold-out is inconsistent with t fixed.", fixed(f"{chance} > 0"))
    d.step(
        "For crossing schemes, V is at most its polynomial branch.",
        fixed(f"0 <= {by_sizes(bare('thm-4.5:V'))} <= {polynomial}", "m >= 1"),
    )
    d.step("That branch vanishes as the training size m grows.", fixed(f"limit({polynomial}, m, oo) = 0"))
    return lambda f: Criterion(
        means={"The term V for hold-out does not vanish.": fixed(f"limit({by_sizes(f)}, m, oo) > 0")},
        assumes=("hold-out on a fair coin: at every n the t test errors are independent fair coins",),
    )
