"""The best test share (after Corollary 4.5), found by differentiation."""

import symcv
from symcv import Criterion, Derivation, Formula, derivation

from .rates import Test, on


def _minimizer(d: Derivation, id: str) -> Formula:
    curve = symcv.bound(id)
    d.computed(f"The curve to minimise over p is {id}.", curve)
    d.computed("Its derivative in p.", curve.diff("p"))
    minimum = symcv.minimize(curve, "p")
    if minimum.verdict is not symcv.Verdict.PROVED or minimum.argmin is None:
        d.give_up(f"the minimum of {id} is not settled. {minimum.reason}")
    d.computed("The derivative vanishes here.", minimum.argmin)
    for note, check in minimum.checks.items():
        d.step(note, check)
    d.computed("So that is the only minimum, and this is the least value.", minimum.value)
    return minimum.argmin


def _is(argmin: Formula) -> Test:
    return lambda f: Criterion(means={"The formula equals the only minimiser.": on(f, f"{f} = {argmin}")})


@derivation()
def best_share(d: Derivation) -> Formula:
    return _minimizer(d, "cor-4.5")


@derivation("p-star")
def p_star(d: Derivation) -> Test:
    return _is(d.use(best_share))


@derivation("p-star-computable")
def p_star_computable(d: Derivation) -> Test:
    return _is(_minimizer(d, "computable-curve"))


@derivation("computable-curve")
def computable_curve(d: Derivation) -> Test:
    curve = d.computed("Corollary 4.5 with that constant.", symcv.bound("cor-4.5").subs(c="sqrt(log(2*n) + 4)"))
    return lambda f: Criterion(means={"It is that curve.": on(f, f"{f} = {curve}")})


@derivation("p-star-intro")
def proportional(d: Derivation) -> Test:
    argmin = d.use(best_share)
    order = symcv.bound("p-star-intro", as_printed=True)
    d.step("The order in V is right.", f"limit({argmin / order}, V, oo) = (24/c^2)^(1/3)", given="c > 0")

    def criterion(f: Formula) -> Criterion:
        ratio = argmin / f
        return Criterion(
            means={
                "The ratio of the minimiser to the formula keeps its value at V = 1.": on(
                    f, f"{ratio} = {ratio.subs(V=1)}"
                )
            }
        )

    return criterion


@derivation("larger-class")
def larger_class(d: Derivation) -> Test:
    argmin = d.use(best_share)
    return lambda f: Criterion(
        means={
            "The formula is the minimiser.": on(f, f"{f} = {argmin}"),
            "It falls as V rises.": on(f, f"{f.subs(V='V + 1')} < {f}"),
        }
    )
