"""`solve` against closed forms, published tables and brute force in mpmath, which shares no arithmetic with it."""

import pickle
import random
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from itertools import permutations

import mpmath
import pytest
import sympy
from mpmath import mpf

import symcv
from symcv import InputError, solve

TAILS = ["cor-4.1", "cor-4.3", "thm-4.5", "intro", "thm-4.10", "sharp", "sharp-holdout"]


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(60):
        yield


def plain(bound):
    return (symcv.bound(bound) if bound[0].isalpha() and "(" not in bound else symcv.formula(bound)).lambdify()


def bisect(f, alpha):
    low, high = mpf(0), mpf(1000)
    for _ in range(60):
        low, high = (low, middle) if f(middle := (low + high) / 2) <= alpha else (middle, high)
    return high


@pytest.mark.parametrize("digits", [1, 2, 15, 50, 1000])
def test_a_half_width_is_the_closed_form_rounded_up(digits):
    wide = Context(digits + 20)
    exact = wide.sqrt(wide.divide(wide.ln(Decimal(40)), 200))
    answer = solve("eps", n=100, alpha="5%", bound="2*exp(-2*n*eps^2)", digits=digits)
    assert Decimal(answer.texts["value"]) == Context(digits, ROUND_CEILING).plus(exact)
    assert Fraction(*map(int, mpmath.libmp.to_rational(answer.value._mpf_))) >= Fraction(answer.texts["value"])


@pytest.mark.parametrize("id", [*TAILS, "prop-4.6", "thm-4.9"])
def test_a_half_width_holds_and_the_one_below_it_fails(id):
    rng, f = random.Random(id), plain(id)
    for _ in range(6):
        k, alpha = rng.choice([2, 5, 10, 100]), Fraction(1, rng.choice([2, 20, 10**9]))
        at = {"n": k * 10 ** rng.randint(1, 12), "k": k, "V": rng.choice([1, 7, 10**6])}
        eps = Decimal(solve("eps", **at, alpha=alpha, bound=id, digits=30).texts["value"])
        assert f(**at, eps=eps) <= alpha * mpf(1) < f(**at, eps=Context(30).next_minus(eps))


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("1/(2000*eps^2)", "0.100000"),  # exactly alpha there
        ("min(1/eps, 1e6*(eps - 0.3)^2)", "0.299777"),  # a narrow dip long before the main crossing
        ("1 + sin(eps)", "4.39483"),
        ("exp(-floor(100*eps))", "0.0300000"),
        ("exp(-ceil(100*eps))", "0.0200001"),  # the infimum itself fails
        ("exp(-sqrt(eps - 1/2))", "9.47442"),  # undefined at first
        ("eps", "0"),
    ],
)
def test_awkward_half_widths(bound, expected):
    assert solve("eps", alpha=0.05, bound=bound, digits=6).texts["value"] == expected


@pytest.mark.parametrize(
    ("unknown", "bound", "status"),
    [
        ("eps", "1 + exp(-eps)", "no answer"),
        ("eps", "1/20 + (eps - 1/3)^2", "undecided"),  # it holds at 1/3 alone, which no decimal is
        ("eps", "min(1/eps, 1e20*(eps - 0.3456789)^2)", "undecided"),  # the dip is narrower than the digits
        ("n", "1/n + 1e-50*sqrt(n)", "no answer"),  # it holds up to 10^97
        ("n", "1 + sin(n)", "undecided"),
    ],
)
def test_no_value_is_guessed(unknown, bound, status):
    answer = solve(unknown, alpha=0.05, bound=bound, digits=6)
    assert (answer.status, answer.value) == (status, None) and repr(answer).startswith(status)


@pytest.mark.parametrize(
    "bound",
    [
        "sqrt(log(log(n))/n)",
        "10^n/n!",
        "(1 + sin(n))/sqrt(n)",
        "1/floor(n/7)",
        "1/abs(n - 1000)",
        "n*0.99^n",
        "(n + 1)^3*exp(-n^0.5)",
        "4*sum(binomial(2*n, i), i, 0, 2)*exp(-n/50)",
        "(n + 1)^0.5 - sqrt(n)",  # the prover settles this tail
    ],
)
def test_a_sample_size_is_one_past_the_last_that_fails(bound):
    f = symcv.formula(bound)
    with mpmath.workdps(20):
        plain = sympy.lambdify(list(f.expr.free_symbols), f.expr.doit(), "mpmath")
        last = next(n for n in range(2000, 0, -1) if plain(mpf(n)) > 0.05 + 1e-15)
    answer = solve("n", alpha=0.05, bound=f)
    assert answer.value == last + 1 and list(answer.neighbours) == [last]


def test_a_sample_size_lies_beyond_a_far_spike():
    assert solve("n", alpha=0.05, bound="1/n + exp(-(n - 10^9)^2)").value == 10**9 + 2


def test_a_vast_sample_size_holds_and_the_one_before_it_fails():
    at, f = {"k": 10, "V": 10**6, "eps": 3}, plain("cor-4.3")
    n = solve("n", **at, alpha=1e-100, bound="cor-4.3").value
    with mpmath.workdps(300):
        assert f(**at, n=n) <= mpf(10) ** -100 < f(**at, n=n - 10)


def test_the_reading_of_a_formula_is_stated():
    answer = solve("n", k=7, alpha=0.05, bound=symcv.formula("k/(n - 1)", given="n > m"))
    assert answer.value == 147 and "n > m was not used" in answer.notes[0] and "divides n" in answer.notes[1]


def test_hypotheses_limit_the_answer():
    even = symcv.formula("1/n", given=["n < 100", "n != 20", "integer(n/2)"])
    assert solve("n", alpha=0.05, bound=even).value == 22
    assert solve("n", alpha=0.005, bound=even).status == "no answer"
    assert solve("eps", alpha=0.05, bound=symcv.formula("1/eps", given="eps >= 25")).value == 25
    assert solve("n", p="3/7", V=1, eps=0.2, alpha=0.05).value % 7 == 0
    assert solve("n", scheme="loo", V=1, eps=0.1, alpha=0.05, bound="cor-4.1").status == "no answer"


@pytest.mark.parametrize("id", [*TAILS, "cor-4.2", "sharp-mean", "sharp-holdout-mean"])
def test_the_best_share_is_the_least_of_a_scan(id):
    rng, f = random.Random(id), plain(id)
    for _ in range(3):
        n = rng.randint(2, 250)
        at = {"n": n, "V": rng.randint(1, 3)} | ({"eps": rng.choice([0.3, 0.9, 4, 9])} if id in TAILS else {})
        answer = solve("p", **at, bound=id)
        least = min(f(**at, p=Fraction(t, n)) for t in range(1, n))
        assert f(**at, p=answer.value) <= least * (1 + mpf(10) ** -50)
        assert least <= answer.minimum * (1 + mpf(10) ** -50) < least * (1 + 1e-13)
        assert answer.vacuous == (least >= 1 or at.get("eps", 0) >= 1)


@pytest.mark.parametrize(
    "bound", ["sin(40*p) + p + 0/n", "1/sqrt(floor(n*p)) + 2/sqrt(n - floor(n*p))", "1 + 10^-80*abs(floor(n*p/7) - 9)"]
)
def test_the_best_share_of_an_awkward_formula(bound):
    with mpmath.workdps(100):
        f = symcv.formula(bound)
        values = {t: f(n=301, p=Fraction(t, 301), digits=95) for t in range(1, 301)}
    assert values[solve("p", n=301, bound=bound).test_size] == min(values.values())


@pytest.mark.parametrize("id", ["thm-4.5", "thm-4.9", "sharp"])
def test_the_best_fold_count_for_a_half_width_is_the_least_of_a_scan(id):
    n, f = 24 if id == "sharp" else 5040, plain(id)
    counts = [k for k in range(2, n + 1) if id == "sharp" or n % k == 0]
    widths = {k: bisect(lambda eps, k=k: f(n=n, k=k, V=1, eps=eps), 0.05) for k in counts}
    answer = solve("k", n=n, V=1, alpha=0.05, bound=id)
    assert answer.value == min(widths, key=widths.get) and abs(answer.eps - widths[answer.value]) < 1e-13


def test_the_narrowest_interval_may_lie_in_a_far_dip():
    answer = solve("p", n=100, alpha=0.05, bound="min(exp(-n*p*(1-p)*eps^2), 1e4*((p - 0.07)^2 + (eps - 0.01)^2))")
    assert answer.test_size == 7 and abs(answer.eps - (0.01 - mpmath.sqrt(5e-6))) < 1e-14


@pytest.mark.parametrize(
    ("V", "n", "optima"),
    [
        (1, 10**3, {"cor-4.1": (0.961133, 58), "thm-4.5": (1.515633, 27)}),
        (1, 10**4, {"cor-4.1": (0.340091, 455), "thm-4.5": (0.537552, 215)}),
        (5, 10**5, {"cor-4.1": (0.250486, 829), "thm-4.5": (0.399800, 383)}),
        (10, 10**6, {"cor-4.1": (0.121166, 3530), "thm-4.5": (0.193659, 1624)}),
    ],
)
def test_the_optimal_intervals_match_a_scan_in_floats(V, n, optima):
    for id, (eps, size) in optima.items():
        answer = solve("p", n=n, V=V, alpha=0.05, bound=id)
        assert (round(float(answer.eps), 6), answer.test_size, answer.vacuous) == (eps, size, eps > 1)


# From a search in floats over the constants of the sharp argument: the half-width at n = 10^4 and n for eps = 0.1.
@pytest.mark.parametrize(
    ("split", "V", "paper", "sharp"),
    [
        ({"k": 5}, 1, (0.364, 167_770), (0.0594, 3380)),
        ({"k": 10}, 5, (0.746, 799_250), (0.0977, 9530)),
        ({"k": 10}, 20, (1.48, 3_490_010), (0.148, 23_340)),
        ({"scheme": "loo"}, 1, (6.12, 245_899_050), (0.518, 346_500)),
        ({"scheme": "loo"}, 20, (6.12, 5_556_507_190), (1.33, 7_096_480)),
        ({"scheme": "holdout", "p": 0.2}, 5, (0.557, 427_820), (0.0912, 8220)),
    ],
)
def test_the_paper_beside_the_sharp_bound(split, V, paper, sharp):
    ids = ["thm-4.10"] if "p" in split else ["cor-4.1", "cor-4.3"]
    assert float(solve("eps", n=10**4, V=V, alpha=0.05, bound=ids, **split).value) == pytest.approx(paper[0], rel=4e-3)
    assert paper[1] - 10 < solve("n", eps=0.1, V=V, alpha=0.05, bound=ids, **split).value <= paper[1]
    width, size = solve("eps", n=10**4, V=V, alpha=0.05, **split), solve("n", eps=0.1, V=V, alpha=0.05, **split)
    assert width.bound == size.bound == ("sharp-holdout" if "p" in split else "sharp")
    assert (float(width.value), size.value) == pytest.approx(sharp, rel=0.02)


def test_the_default_is_the_tightest_that_applies():
    at = {"n": 100, "k": 10, "V": 1, "alpha": 0.9}
    for unknown, values in ("eps", at), ("k", {"n": 360, "V": 2, "alpha": 0.05}):
        each = {id: solve(unknown, **values, bound=id).eps for id in ["sharp", "intro", "cor-4.1", "thm-4.9"]}
        assert solve(unknown, **values).eps == min(each.values())
        assert solve(unknown, **values, bound=list(each)[::-1]).bound == min(each, key=each.get)
    assert solve("eps", n=1001, k=10, V=1, alpha=0.05).scheme == "k-fold"
    assert solve("p", n=1000, V=1).bound == "sharp-mean"


@pytest.mark.parametrize(
    ("unknown", "values", "message"),
    [
        ("V", {}, "must be eps, n, p or k"),
        ("eps", {"n": 100, "k": 10, "V": 1}, "no value was given for alpha"),
        ("eps", {"n": 100, "k": 10, "V": 1, "alpha": 95}, "below 1"),
        ("eps", {"n": 101, "p": 0.1, "V": 1, "alpha": 0.05}, "whole number"),  # only k-fold may have unequal tests
        ("eps", {"n": [100], "k": 10, "V": 1, "alpha": 0.05}, "solve_grid"),
        ("eps", {"n": 10**500, "k": 10, "V": 1, "alpha": 0.05}, "limit"),
        ("eps", {"n": 100, "k": 10, "V": 1, "alpha": 0.05, "bound": "cor-4.2"}, "does not depend on eps"),
        ("eps", {"n": 100, "k": 10, "V": 1, "alpha": 0.05, "bound": "sharp", "scheme": "holdout"}, "not for hold-out"),
        ("eps", {"n": 100, "p": 0.3, "V": 1, "alpha": 0.05, "scheme": "k-fold"}, "1/p must be a whole number"),
        ("n", {"alpha": 0.05, "bound": "log(2/alpha)/n"}, "rename"),
        ("p", {"n": 100, "V": 1, "eps": 0.1, "alpha": 0.05}, "not both"),
        ("p", {"n": 100, "V": 1, "k": 5}, "cannot be given"),
        ("p", {"bound": "p^2"}, "give n"),
        ("p", {"n": 10**399, "V": 1, "alpha": 0.05}, "120 digits"),
    ],
)
def test_bad_questions_name_their_fault(unknown, values, message):
    with pytest.raises(InputError, match=message):
        solve(unknown, **values)


def test_the_best_of_very_many_fold_counts_is_the_divisor_nearest_the_minimum():
    divisors = (2**i * 5**j for i in range(400) for j in range(400))
    assert solve("k", n=10**399, bound="(k - 10^50/3)^2").value == min(divisors, key=lambda k: abs(3 * k - 10**50))


def test_the_least_of_several_minima_is_found_in_any_order():
    bounds = ["(p - 0.2)^2 + 3", "(p - 0.7)^2 + 1", "log(p - 2)", "(p - 0.4)^2 + 1.001"]
    assert {solve("p", n=10, bound=order).value for order in permutations(bounds)} == {Fraction(7, 10)}


def test_an_answer_pickles_and_has_no_truth_value():
    answer = solve("k", n=1000, V=1, alpha=0.05)
    assert pickle.loads(pickle.dumps(answer)) == answer and r"\varepsilon" in answer._repr_latex_()
    with pytest.raises(TypeError):
        bool(answer)
