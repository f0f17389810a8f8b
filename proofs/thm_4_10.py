"""Theorem 4.10 and the display of its proof: hold-out. Nothing here needs a symmetric scheme."""

from symcv import Derivation, derivation
from symcv import calculus as c
from symcv.calculus import Fact, axioms

from .cor_4_1 import ERROR
from .lemma_4_1 import TRAIN, mean_gaps, mean_supremum, shattered
from .prop_4_1 import held_out, two_suprema, variance

_GROWTH = f"(2*{TRAIN}+1)^(4*V)"


def _averaged(name: str, mean: Fact) -> Fact:
    """McDiarmid's inequality at the training size, which Jensen's inequality carries to the average over splits."""
    around_mean = c.relax(c.mcdiarmid(c.equal_sizes(axioms.differences(name)), mean), spread=f"1/({TRAIN})")
    return c.chernoff(c.average(c.absorb(around_mean, f"1/({TRAIN})")))


@derivation("holdout-supremum")
def supremum(d: Derivation) -> Fact:
    mean = mean_supremum("Over_S", shattered(f"2*{TRAIN}"), f"sqrt(2*log(S)/({TRAIN}))")
    return d.fact("Lemma 4.1 on the training sample.", c.weaken(_averaged("Over_S", mean), f"S^4*exp(-{TRAIN}*eps^2)"))


@derivation()
def change_in_risk(d: Derivation) -> Fact:
    known = {
        "Risk_S - Rtilde_n <= Under_S + Over_S": two_suprema("train", "Over_S", "Under_S", "sample"),
        "Rtilde_n - Risk_S <= Under_n + Over_n": two_suprema("sample", "Over_n", "Under_n", "train"),
    }
    gaps = [
        d.fact("One risk exceeds the other by its excess at most.", c.average(c.sure(gap, using=why)))
        for gap, why in known.items()
    ]
    means = {name: d.use(mean_gaps)[name] for name in ("Under_S", "Over_S")}
    means |= {
        whole: c.mean(whole, means[part], axioms.more_data(whole))
        for whole, part in (("Under_n", "Under_S"), ("Over_n", "Over_S"))
    }
    tails = [c.weaken(_averaged(name, mean), f"{_GROWTH}*exp(-{TRAIN}*eps^2)") for name, mean in means.items()]
    tail = c.union("abs(Rbar - Rtilde_n)", "eps", *(c.at(tail, eps="eps/2") for tail in tails), using=gaps)
    return d.fact("Each of the four suprema gets half of eps.", c.weaken(tail, f"4*{_GROWTH}*exp(-{TRAIN}*eps^2/4)"))


@derivation("thm-4.10")
def theorem(d: Derivation) -> Fact:
    d.repair("The paper's steps give exp(-n*(1-p)*eps^2/25), which is weaker than what it prints.")
    d.printed(
        "The steps reach only half of the printed exponent.",
        "exp(-m*eps^2/25) <= exp(-2*m*eps^2/25)",
        given=["m >= 1", "eps > 0"],
    )
    d.instead(
        "Two suprema for each risk, not four, give more.",
        "exp(-4*m*eps^2/25) <= exp(-2*m*eps^2/25)",
        given=["m >= 1", "eps > 0"],
    )
    below = c.chernoff(c.average(c.equal_sizes(held_out(negated=True))))
    noise = (c.at(tail, eps="eps/5") for tail in (d.use(variance), below))
    tail = c.union(ERROR, "eps", c.at(d.use(change_in_risk), eps="4*eps/5"), *noise)
    bound = f"4*{_GROWTH}*exp(-4*{TRAIN}*eps^2/25) + 2*exp(-2*n*p*eps^2/25)"
    return d.fact("Split eps into 4/5 for the change in risk and 1/5 for the test error.", c.weaken(tail, bound))
