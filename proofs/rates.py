"""What the paper says in words about the orders and the limits of its bounds."""

from collections.abc import Callable

import symcv
from symcv import Criterion, Derivation, Formula, derivation

Test = Callable[[Formula], Criterion]

FIXED = ["V >= 1", "eps > 0", "0 < p < 1", "t >= 1", "integer(V)", "integer(t)"]  # what stays fixed in a limit


def bare(id: str) -> Formula:
    """A formula of the catalog without its hypotheses, so that anything can be put in."""
    return symcv.formula(symcv.bound(id).tree)


def put(f: Formula, **values: str) -> Formula:
    """Substitute those of the names that the formula has."""
    return symcv.formula(f.tree).subs({name: value for name, value in values.items() if name in f.variables})


def fixed(claim: str, *given: str) -> Formula:
    """A claim about a limit, for all values of the parameters that it leaves free."""
    free = set(symcv.formula(claim).variables)
    return symcv.formula(claim, given=[*(h for h in FIXED if free & set(symcv.formula(h).variables)), *given])


def by_sizes(f: Formula) -> Formula:
    """In terms of the training size m and the test size t."""
    return put(f, n="m + t", p="t/(m + t)")


def on(f: Formula, claim: str, *given: str) -> Formula:
    return symcv.formula(claim, given=[*f.hypotheses, *given])


@derivation("large-test-rate")
def large_test_rate(d: Derivation) -> Test:
    term = d.computed("The term V of Proposition 4.1.", bare("prop-4.1:V"))
    d.printed("With the 8 inside the exponent it fails too.", fixed(f"limit(exp(-n*p*eps^2/8)/({term}), n, oo) > 0"))
    return lambda f: Criterion(
        means={"The ratio of the formula to the term has a positive limit.": fixed(f"limit({f / term}, n, oo) > 0")}
    )


@derivation("small-test-rate")
def small_test_rate(d: Derivation) -> Test:
    term = by_sizes(bare("cor-4.3:V"))
    d.note("Write m for the training size and t for the test size.")
    return lambda f: Criterion(
        means={
            "The ratio of the formula to the term has a positive limit.": fixed(
                f"limit({by_sizes(f) / term}, m, oo) > 0"
            )
        }
    )


@derivation("mean-rate")
def mean_rate(d: Derivation) -> Test:
    bound = d.computed("Corollary 4.2.", bare("cor-4.2"))
    return lambda f: Criterion(holds_if={"The constant 30 will do.": on(f, f"{bound} <= 30*({f})", "n*(1-p) >= 2")})


@derivation("loo-variance")
def loo_variance(d: Derivation) -> Test:
    term = d.computed("The term V of Corollary 4.1 at p = 1/n.", put(bare("cor-4.1:V"), p="1/n"))
    return lambda f: Criterion(means={"It is the formula.": on(f, f"{term} = {f}")})


def _in_the_test_size(f: Formula, relation: str) -> Criterion:
    """Whether the formula at one test size stands in this relation to the formula at the next."""
    here, after = put(f, p="t/n"), put(f, p="(t + 1)/n")
    whole = symcv.formula(f"{here} {relation} {after}", given=["t >= 1", "n >= t + 2", "V >= 1", "eps > 0"])
    return Criterion(
        needs={
            f"The term never {'falls' if relation == '<=' else 'rises'} from test size t to t + 1.": symcv.formula(
                whole, integers=["n", "t", "V"]
            )
        },
        holds_if={
            "The derivative keeps its sign.": symcv.formula(
                f"0 {relation} derivative({f}, p)", given=["n >= 2", "V >= 1", "eps > 0", "0 < p < 1"]
            )
        },
    )


@derivation("bias-increases")
def bias_increases(d: Derivation) -> Test:
    d.step("It comes down to this, for the training size m.", "derivative(log(2*m + 1)/m, m) < 0", given="m > 0")
    return lambda f: _in_the_test_size(f, "<=")


@derivation("variance-decreases")
def variance_decreases(d: Derivation) -> Test:
    d.assume("n >= 2", "V >= 1", "eps > 0", "0 < p < 1")
    branches = symcv.bound("phase-transition").terms
    d.step("It is true of the exponential branch.", f"derivative({branches['hoeffding']}, p) < 0")
    d.step("The polynomial branch rises.", f"derivative({branches['polynomial']}, p) > 0")
    return lambda f: _in_the_test_size(f, ">=")


@derivation("consistency")
def consistency(d: Derivation) -> Test:
    d.note("Write m for the training size, and keep the test size t fixed.")
    return lambda f: Criterion(means={"The bound tends to 0.": fixed(f"limit({by_sizes(f)}, m, oo) = 0")})


@derivation("fixed-test-size")
def fixed_test_size(d: Derivation) -> Test:
    d.note("Keep the test size t fixed, so that p = t/n.")

    def criterion(f: Formula) -> Criterion:
        bound = put(f, p="t/n")
        rate = f"log({put(bound, n='t')})/t"
        return Criterion(
            holds_if={
                "The bound is exponential in n.": fixed(f"{bound} = exp(n*{rate})", "n >= 2"),
                "Its rate is negative for every large t.": fixed(f"limit({rate}*log(t), t, oo) < 0"),
            }
        )

    return criterion


@derivation("averaging-improves")
def averaging_improves(d: Derivation) -> Test:
    averaged, plain = symcv.bound("prop-4.7", as_printed=True), symcv.bound("variance-unaveraged")
    ratio = symcv.bound("averaging-improves")
    d.step("The formula is the ratio.", on(ratio, f"{ratio} = ({averaged})/({plain})"))

    def criterion(f: Formula) -> Criterion:
        here, bound = (put(each, n="10*t", p="1/10") for each in (f, averaged))
        claim = symcv.formula(
            f"{here} <= 1", given=["t >= 1", "V >= 1", "0 < eps <= 1", f"{bound} < 1"], integers=["t", "V"]
        )
        return Criterion(
            holds_if={"The ratio is at most 1.": on(f, f"{f} <= 1")},
            needs={"The ratio is at most 1 for ten folds of size t, if the averaged bound is below 1.": claim},
        )

    return criterion


@derivation("k-fold-vs-sym")
def k_fold_vs_sym(d: Derivation) -> Test:
    d.note("Keep the test size t fixed, so that n = k*t.")
    *shared, averaged = (put(symcv.formula(branch), n="k*t") for branch in symcv.bound("thm-4.9:V").tree.args)
    rate = symcv.formula(f"log(({put(averaged, k='2')})/({put(averaged, k='1')}))")
    d.step(
        "The third branch is exponential in k, at a rate that is negative for every large t.",
        fixed(f"limit(({rate})*log(t)/t, t, oo) < 0"),
    )
    d.step("Call that rate -a.", fixed(f"{averaged} = 2*exp(k*({rate}))", "k >= 2"))
    above = symcv.formula(" + ".join(f"2*exp(-k*a)/({branch})" for branch in shared))
    d.step("Then its ratio to either other branch vanishes.", fixed(f"limit({above}, k, oo) = 0", "a > 0"))
    d.step(
        "The ratio of the minima is at most the sum of those.",
        "0 < min(x, y, z)/min(x, y) <= z/x + z/y",
        given=["x > 0", "y > 0", "z > 0"],
    )
    ratio = bare("thm-4.9:V") / put(bare("thm-4.5:V"), p="1/k")
    return lambda f: Criterion(holds_if={"The formula is that ratio.": on(f, f"{f} = {ratio}")})
