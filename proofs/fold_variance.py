"""The variance of k-fold, after Bengio and Grandvalet (2004)."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import Any

import sympy

import symcv
from symcv import Criterion, Derivation, Formula, derivation
from symcv.learning import Majority, k_fold

from .rates import Test

n, k, sigma, omega, gamma, mu, x, F, T = sympy.symbols("n k sigma omega gamma mu x F T", real=True)
t = n / k
SIZES = ["n >= 2", "k >= 2"]
STRUCTURE = ("the held-out losses have one mean, one variance and two covariances (cv-covariance)",)
SIZE, FOLDS = 6, 3  # of the problem that is solved exactly


def times_covariance(entry: Any, fold_mean: Any, mean: Any) -> Any:
    """An entry of the covariance matrix times a vector: the point itself, the rest of its fold, and the other folds."""
    return sigma**2 * entry + omega * (t * fold_mean - entry) + gamma * (n * mean - t * fold_mean)


def variance_of(own: Any, other: Any) -> Any:
    """Of the sum of the losses with the weight `own` on one fold, and `other` on the rest."""
    mean = (t * own + (n - t) * other) / n
    return t * own * times_covariance(own, own, mean) + (n - t) * other * times_covariance(other, other, mean)


def _equal(left: Any, right: Any, given: Iterable[Any] = SIZES) -> Formula:
    return symcv.formula(f"{symcv.formula(left)} = {symcv.formula(right)}", given=given)


def _covariances(chance: Fraction) -> dict[str, list[Fraction]]:
    """Of each pair of held-out losses of majority vote, by enumeration."""
    fold = [i * FOLDS // SIZE for i in range(SIZE)]
    problem, outcomes = Majority(k_fold(SIZE, FOLDS), chance).problem(), []
    for labels in product((0, 1), repeat=SIZE):
        votes = [problem.erm([y for y, f in zip(labels, fold, strict=True) if f != held]) for held in range(FOLDS)]
        losses = [problem.losses[votes[f]][y] for y, f in zip(labels, fold, strict=True)]
        outcomes.append((prod(problem.chances[y] for y in labels), losses))

    def mean(*points: int) -> Fraction:
        return Fraction(sum(weight * prod(losses[i] for i in points) for weight, losses in outcomes))

    found = defaultdict(list)
    for i, j in product(range(SIZE), repeat=2):
        name = "sigma^2" if i == j else "omega" if fold[i] == fold[j] else "gamma"
        found[name].append(mean(i, j) - mean(i) * mean(j))
    return found


@derivation("cv-covariance")
def covariance(d: Derivation) -> Criterion:
    d.note(
        "Permuting the points of a fold, or whole folds, leaves the joint law of the losses as it is. It takes any "
        "pair of points to any other of the same kind: one point twice, two of one fold, or two of different folds. "
        "That argument is not checked here. The steps test it on one problem."
    )
    member = Majority(k_fold(SIZE, FOLDS), "2/5")
    found = _covariances(member.q)
    d.note(f"Take {member.description}.")
    for name, values in found.items():
        d.step(
            f"The least and the largest of the {len(values)} entries {name} agree.", f"{min(values)} = {max(values)}"
        )
    point = {sigma**2: found["sigma^2"][0], omega: found["omega"][0], gamma: found["gamma"][0], n: SIZE, k: FOLDS}
    exact = member.law("R_CV", None).variance
    d.step("They give the variance of the exact law.", f"{variance_of(1 / n, 1 / n).subs(point)} = {exact}")
    return Criterion()


@derivation("cv-eigenvalues")
def eigenvalues(d: Derivation) -> Test:
    action = times_covariance(x, F, T)
    d.computed("The matrix times a vector, at an entry x whose fold has the mean F, where all have the mean T.", action)
    spaces = {
        "Vectors that sum to 0 on each fold: n - k dimensions.": (x, 0, 0),
        "Vectors that are constant on each fold and sum to 0: k - 1 dimensions.": (x, x, 0),
        "Constant vectors: one dimension.": (x, x, x),
    }
    for note, vector in spaces.items():
        value = d.computed(note, sympy.collect(sympy.expand(times_covariance(*vector) / x), [omega, gamma]))
        d.step("That is their eigenvalue.", _equal(times_covariance(*vector), f"({value})*x"))
    return lambda f: Criterion(
        means={"The formula is that product, for every vector.": _equal(action, f, f.hypotheses)}
    )


def _difference(values: list[Any]) -> Any:
    """The finite difference of the highest order, which is 0 for a polynomial of lower degree."""
    return sum((-1) ** j * comb(len(values) - 1, j) * value for j, value in enumerate(values))


@derivation()
def no_quadratic_form(d: Derivation) -> None:
    a, b, c = sympy.symbols("a b c", real=True)
    mean = a * (sigma**2 + mu**2) + b * (omega + mu**2) + c * (gamma + mu**2)
    d.computed("The mean of a quadratic form whose weights sum to a, b and c over the three kinds of pair.", mean)
    gap = sympy.expand(mean - variance_of(1 / n, 1 / n))
    [forced] = sympy.solve([gap.coeff(moment) for moment in (sigma**2, omega, gamma)], [a, b, c], dict=True)
    weighted = mean.subs(forced) - variance_of(1 / n, 1 / n)
    d.step("The weights that match sigma, omega and gamma leave a bias of mu^2.", _equal(weighted, mu**2))


@derivation()
def any_sample_size(d: Derivation) -> None:
    d.note(
        "The same happens at every n. On labels that are 1 with probability q, predict 1 if all m training labels are "
        "1. Then R_CV has the mean q + (1 - 2*q)*q^m. An unbiased estimator would make its square the mean of a "
        "statistic too, as polynomials in q, and so also for large q."
    )
    d.assume("q >= 2")
    d.step("Each term of a statistic's mean grows like q^n.", "(q - 1)^r <= q^r", given="r >= 0")
    d.step("The mean of R_CV has degree m + 1.", "(2*q - 1)*q^m - q >= q^(m + 1)", given="m >= 1")
    d.step("So its square outgrows q^n.", "2*(n - n/k + 1) > n", given=SIZES)


@derivation("bengio-grandvalet")
def no_unbiased_estimator(d: Derivation) -> Test:
    variance = variance_of(1 / n, 1 / n)
    d.computed("R_CV weighs each loss by 1/n, so this is its variance.", sympy.factor(variance))
    d.use(no_quadratic_form)
    d.note(
        f"To rule out every statistic, take majority vote with n = {SIZE} and k = {FOLDS}, on labels that are 1 with "
        "probability q. Let T_s be the statistic's sum over the samples with s ones."
    )
    q, chances = sympy.Symbol("q"), [Fraction(j, SIZE + 3) for j in range(1, SIZE + 3)]
    mean = sum(sympy.Symbol(f"T_{s}") * q**s * (1 - q) ** (SIZE - s) for s in range(SIZE + 1))
    d.computed("The statistic's mean.", mean)
    weight, share = f"(-1)^j*binomial({SIZE + 1}, j)", f"((j + 1)/{SIZE + 3})"
    of_means = " + ".join(
        f"T_{s}*sum({weight}*{share}^{s}*(1 - {share})^{SIZE - s}, j, 0, {SIZE + 1})" for s in range(SIZE + 1)
    )
    of_variances = _difference([Majority(k_fold(SIZE, FOLDS), c).law("R_CV", None).variance for c in chances])
    d.use(any_sample_size)
    order = f"The difference of order {SIZE + 1}, over q = {chances[0]}, ..., {chances[-1]},"
    return lambda f: Criterion(
        means={"The formula is the variance.": _equal(variance, f, f.hypotheses)},
        holds_if={
            f"{order} is 0 for the mean of any statistic.": f"{of_means} = 0",
            f"{order} is not 0 for the exact variance.": f"abs({of_variances}) > 0",
        },
        assumes=(*STRUCTURE, Majority.closed_form),
    )


@derivation("usual-variance")
def usual_variance(d: Derivation) -> Test:
    deviation = variance_of(1 / t - 1 / n, -1 / n)
    d.computed("A fold's score less R_CV has the mean 0, and this variance.", sympy.factor(deviation))
    estimator = k * deviation / (k * (k - 1))
    d.computed("The usual estimator adds the k squares and divides by k*(k - 1). Its mean:", sympy.factor(estimator))
    bias = estimator - variance_of(1 / n, 1 / n)
    d.computed("Less the variance of R_CV.", sympy.simplify(bias))
    return lambda f: Criterion(means={"The formula is the bias.": _equal(bias, f, f.hypotheses)}, assumes=STRUCTURE)
