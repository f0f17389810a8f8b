"""The mean supremum without a logarithm, from Sauer's lemma and packing. The paper quotes it with no constant."""

from symcv import Derivation, derivation
from symcv import calculus as c
from symcv.calculus import Fact, axioms

from .lemma_4_1 import TRAIN

CHAINED = f"17/3*sqrt(V/({TRAIN}))"


@derivation()
def mean_gaps(d: Derivation) -> dict[str, Fact]:
    sauer = d.fact(
        "Sauer's lemma, with factorial(V) >= (V/e)^V.",
        c.weaken(axioms.sauer(refined=True), "exp(V*(1 + log(1 + N/V)))"),
    )
    nets = d.fact("So few level sets are far apart.", c.packing(sauer, "8/7*V*(log(16/delta) + delta/8)"))
    links = "sqrt(V)*(14 + 3*j)/(6*4^(j-1))"
    each = {
        name: c.chain(c.equal_sizes(axioms.deviation(name)), nets, ratio="1/4", remainder=links)
        for name in ("Over_S", "Under_S")
    }
    return {
        name: d.fact("Chain through nets of radius 4^(-j)/2.", c.weaken(mean, CHAINED)) for name, mean in each.items()
    }


@derivation("chaining")
def universal(d: Derivation) -> Fact:
    mean = c.average(d.use(mean_gaps)["Over_S"])
    return d.fact("Any c from 17/3 on will do.", c.weaken(mean, f"c*sqrt(V/({TRAIN}))", given="c >= 17/3"))
