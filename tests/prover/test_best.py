import mpmath
import pytest

import symcv
from symcv.syntax import to_text

with mpmath.workdps(40):
    CASES = [
        ("C", "n! <= C*sqrt(n)*(n/e)^n", ["n >= 1"], ["n"], +mpmath.e, "e"),
        ("C", "n! >= C*sqrt(n)*(n/e)^n", ["n >= 1"], ["n"], mpmath.sqrt(2 * mpmath.pi), "sqrt(2*pi)"),
        ("c", "cosh(x) <= exp(c*x^2)", [], [], mpmath.mpf(1) / 2, "1/2"),
        ("c", "sin(x) >= c*x", ["0 <= x <= pi/2"], [], 2 / mpmath.pi, "2/pi"),
        ("c", "gamma(x) >= c", ["x > 0"], [], mpmath.gamma(mpmath.findroot(mpmath.digamma, 1.5)), None),
        (
            "a",
            "exp(x) <= 1 + x + x^2",
            ["x <= a"],
            [],
            mpmath.findroot(lambda x: mpmath.exp(x) - 1 - x - x**2, 2),
            None,
        ),
    ]


@pytest.mark.parametrize(("name", "claim", "given", "integers", "extreme", "exact"), CASES, ids=str)
def test_the_extreme_value_is_enclosed(name, claim, given, integers, extreme, exact):
    found = symcv.best(name, claim, given, integers, timeout=200)
    assert found.verdict == "proved"
    assert found.lower <= extreme <= found.upper < found.lower + 1e-9
    assert (found.proof.verdict, found.refutation.verdict) == ("proved", "refuted")
    assert exact in (None, to_text(found.holds_at))


def test_large_enough_is_found_past_an_early_stretch_on_which_the_claim_holds():
    found = symcv.best("n0", "n^10 <= 2^n", ["n >= n0"], ["n"], timeout=200)
    last_failure = max(n for n in range(1000) if n**10 > 2**n)
    assert (found.lower, found.upper) == (last_failure, last_failure + 1)


def test_it_says_so_when_no_constant_works():
    found = symcv.best("C", "x <= C*log(x)", ["x >= 2"], timeout=200)
    assert (found.verdict, found.lower, found.upper) == ("refuted", None, None)
    assert "No value of C works" in repr(found)


def test_a_claim_with_no_threshold_is_undecided():
    assert symcv.best("c", "x^2 + c^2 >= 0", timeout=200).verdict == "undecided"


def test_the_constant_must_occur():
    with pytest.raises(symcv.InputError, match="K is no variable"):
        symcv.best("K", "x <= C")


@pytest.mark.parametrize(
    ("own", "allowed"), [("integer(2*C)", lambda c: (2 * c).denominator == 1), ("C != 7/10", lambda c: 10 * c != 7)]
)
def test_the_constant_meets_its_own_hypotheses(own, allowed):
    found = symcv.best("C", "x <= C", ["0 <= x <= 7/10", own], timeout=200)
    assert found.holds_at is None or allowed(found.holds_at.rational)


def test_a_least_constant_among_positive_ones_is_called_so():
    # C = -1 works too.
    assert "The least positive C" in repr(symcv.best("C", "x^2 <= C^2", ["0 <= x <= 1"], timeout=200))
