"""The Discussion's claim that Corollary 4.2 holds for hold-out too. Nothing here needs a symmetric scheme."""

from symcv import Derivation, derivation
from symcv import calculus as c
from symcv.calculus import Fact, axioms

from .cor_4_2 import noise_of_testing
from .lemma_4_1 import mean_gaps
from .prop_4_1 import two_suprema


@derivation("same-mean-bounds")
def same_mean_bounds(d: Derivation) -> Fact:
    excesses = [
        *two_suprema("train", "Over_S", "Under_S", "train"),
        *two_suprema("sample", "Over_n", "Under_n", "sample"),
    ]
    change = c.sure("-(Over_n + Under_n) <= Risk_S - Rtilde_n <= Over_S + Under_S", using=excesses)
    change = d.fact("Each risk exceeds the least one by two suprema at most.", c.average(change))
    signs = [
        c.average(c.sure("Over_S + Under_S >= 0", using=excesses)),
        c.sure("Over_n + Under_n >= 0", using=excesses),
    ]
    of_splits = [d.use(mean_gaps)[name] for name in ("Over_S", "Under_S")]
    of_sample = [
        c.mean(name, mean, axioms.more_data(name)) for name, mean in zip(("Over_n", "Under_n"), of_splits, strict=True)
    ]
    means = (c.average(mean) for mean in (d.use(noise_of_testing), *of_splits))
    return d.fact("Add the means.", c.mean("abs(R_CV - Rtilde_n)", *means, *of_sample, using=[change, *signs]))
