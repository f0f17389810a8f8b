"""The constants of Lemmas 4.6 to 4.8, and how they make up the exponent of Proposition 4.7."""

import symcv
from symcv import Derivation, derivation
from symcv.calculus import Fact

from . import lemma_4_6, lemma_4_7


@derivation("mgf-constant")
def exponent(d: Derivation) -> Fact:
    d.use(lemma_4_6.with_the_papers_constant)
    factor, mgf = symcv.bound("mgf-constant"), symcv.bound("lemma-4.7")
    d.assume("s >= 0", "gamma > 0", "alpha > 0", "beta > 0", "eps > 0", "V >= 1", integers=["V"])
    d.step(
        "Lemma 4.7 is the premise of Lemma 4.8, with this alpha and beta^2 = e*gamma.",
        f"{mgf} = ({factor})*exp(s^2*(e*gamma)/2)",
    )

    d.note("By Chernoff's bound, the average of V copies exceeds eps with probability at most alpha^V*exp(V*h).")
    h = d.computed(
        "Here h is this function of s.", symcv.formula("s^2*beta^2/2 - s*eps", given=["s >= 0", "beta > 0", "eps > 0"])
    )
    least = symcv.minimize(h, "s")
    d.computed("Its minimum is at this s.", least.argmin)
    for note, check in least.checks.items():
        d.step(note, check)
    chernoff = symcv.formula(f"alpha^V*exp(V*({least.value}))")
    d.step("Chernoff's infimum is Lemma 4.8.", f"{chernoff} = {symcv.bound('lemma-4.8')}")

    d.assume("n >= 2", "0 < p <= 1/2", "S >= 1", "eps > 0", "s >= 1")
    fold = symcv.bound("thm-5.2").terms
    sigma = symcv.formula(fold["sigma2"].tree).subs(n="n*p") ** "1/2"
    gamma = d.computed(
        "One fold has Theorem 5.2's tail, so this is its gamma.",
        symcv.formula(symcv.bound("gamma").tree).subs(sigma=sigma, c=fold["c"].tree),
    )
    combined = chernoff.subs(alpha=factor, V="1/p", beta=f"sqrt(e*({gamma}))")
    d.step("Over the 1/p folds, that is the last line of the proof.", f"{combined} = {symcv.bound('fold-average')}")
    d.step("The proposition rounds the factor up to 2.", f"{factor} <= 2")

    d.note("By Sauer's lemma log(2*S) is at most s^2, for s = sqrt(V*log(2*(2*n*p + 1))).")
    spread = symcv.formula(f"2*e*({gamma})*n*p").subs(S="exp(s^2)/2")
    denominator = d.computed(
        "The exponent is then -n*eps^2 over this.",
        symcv.formula(spread.tree, given=["n > 0", "p > 0", "s > 0"]).simplify(),
    )
    d.step("The simplification holds.", f"{spread} = {denominator}")
    d.step("The proposition has 64*(s + 2) in its place, which never follows.", f"{denominator} > 64*(s + 2)")
    d.step(
        "A square was lost. With it, this argument reaches s = 3.87. The derivation of prop-4.7 covers every s.",
        f"{denominator} <= 64*(s + 2)^2",
        given="s <= 3.87",
    )
    return d.use(lemma_4_7.lemma)
