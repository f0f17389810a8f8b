"""Proposition 4.1 and the two displays of its proof: overestimation, for a large test sample."""

from symcv import Derivation, derivation
from symcv import calculus as c
from symcv.calculus import Fact, axioms

from .lemma_4_1 import GROWTH, gap_tails


def held_out(*, negated: bool = False) -> Fact:
    """Given its training data, a split's test error is a mean of independent terms."""
    return c.hoeffding(axioms.unseen("test", "train"), negated=negated)


def excess_risk(name: str, data: str) -> list[Fact]:
    """Why the risk of the predictor fitted to these data exceeds the least by at most `name` plus the best's gap."""
    return [axioms.supremum(name, data), axioms.erm(data, "population")]


def two_suprema(data: str, over: str, under: str, rival: str) -> list[Fact]:
    """Why that risk exceeds the risk of the predictor fitted to `rival` by the two suprema on these data at most."""
    return [*excess_risk(under, data), axioms.supremum(over, "population"), axioms.erm("population", rival)]


@derivation("variance-tail")
def variance(d: Derivation) -> Fact:
    averaged = d.fact(
        "Hoeffding's lemma on each split, then Jensen's inequality.", c.average(c.equal_sizes(held_out()))
    )
    return d.fact("Chernoff's bound.", c.weaken(c.chernoff(averaged), "exp(-2*n*p*eps^2)"))


@derivation()
def bias(d: Derivation) -> Fact:
    known = two_suprema("train", "Over_S", "Under_S", "sample")
    gap = c.average(c.sure("Risk_S - Rtilde_n <= Under_S + Over_S", using=known))
    d.fact("No risk is below the least, so two of the paper's four suprema suffice.", gap)
    halves = (c.at(d.use(gap_tails)[name], eps="eps/2") for name in ("Under_tr", "Over_tr"))
    tail = c.weaken(c.union("Rbar - Rtilde_n", "eps", *halves, using=gap), f"2*{GROWTH}*exp(-n*eps^2/4)")
    return d.fact("Lemma 4.1 for each.", tail)


@derivation("bias-tail")
def bias_as_displayed(d: Derivation) -> Fact:
    return d.fact("At 4*eps.", c.at(d.use(bias), eps="4*eps"))


@derivation("prop-4.1")
def proposition(d: Derivation) -> Fact:
    tail = c.union("R_CV - Rtilde_n", "eps", c.at(d.use(bias), eps="4*eps/5"), c.at(d.use(variance), eps="eps/5"))
    bound = f"2*{GROWTH}*exp(-4*n*eps^2/25) + exp(-2*n*p*eps^2/25)"
    return d.fact("Split eps into 4/5 for the bias and 1/5 for the variance.", c.weaken(tail, bound))
