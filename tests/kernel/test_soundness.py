"""Evidence for false verdicts, which the kernel must reject."""

from dataclasses import dataclass
from fractions import Fraction

import pytest

from symcv.core.tree import INFINITY, ONE, ZERO, variable
from symcv.core.verdicts import Verdict
from symcv.kernel import rules
from symcv.kernel.certificates import Certificate
from symcv.kernel.claims import Claim
from symcv.kernel.goals import Fact, Rejected
from symcv.kernel.proofs import Proof, Rule, reduce_by
from symcv.numeric.balls import precision
from symcv.numeric.boxes import is_positive
from symcv.numeric.ranges import Range
from symcv.prover.search import Search
from symcv.syntax import read as r

EVIDENT = Proof(rules.Evident())


def claim(statement, *given, integers=""):
    return Claim(r(statement), tuple(map(r, given)), frozenset(integers))


def search(goal):
    return Search(lambda: None).prove(goal, 60)


def test_infinity_is_no_witness():
    true = claim("Integral(1/(1 + t^2), (t, 0, x)) < pi/2")
    proofs = tuple(Search(lambda: None).prove(goal, 400) for goal in true.denial(0, {"x": INFINITY}).goals)
    assert all(proofs)
    with pytest.raises(Rejected, match="infinity"):
        Certificate(true, proofs, {"x": INFINITY}).verdict()


@pytest.mark.parametrize(
    "statement", ["diff(x*abs(x), x) >= 0", "diff(binomial(x, 2), x) = x - 1/2", "diff(sqrt(x^4), x) = 2*x"]
)
def test_a_gap_in_the_formula_for_a_derivative_is_no_gap_in_the_derivative(statement):
    with pytest.raises(Rejected):
        Certificate(claim(statement), witness={"x": ZERO}).verdict()


@pytest.mark.parametrize("statement", ["diff(log(x), x) > 0", "1/diff(x^2, x) > 0", "diff(diff(1/x, x), x) > 0"])
def test_a_claim_with_a_derivative_can_still_be_ill_posed(statement):
    assert Certificate(claim(statement), witness={"x": ZERO}).verdict() is Verdict.ILL_POSED


def test_a_hypothesis_on_a_derivative_keeps_the_points_that_its_formula_misses():
    false = claim("x != 0", "diff(x*abs(x), x) = 0")
    assert not search(false.contradiction)
    assert not search(false.goals[-1])
    assert search(claim("x < 1", "diff(log(x), x) > 1").goals[-1])


def test_a_rule_from_outside_the_list_is_rejected():
    @dataclass(frozen=True)
    class Evident(Rule):
        def premises(self, goal):
            return []

    with pytest.raises(Rejected, match="not a rule"):
        Certificate(claim("1 > 2"), (EVIDENT, Proof(Evident()))).verdict()


def test_an_integer_takes_no_half_steps():
    # At whole n the term is above its value at n + 1/2, which says nothing of n + 1.
    false, rule = claim("(floor(n) - n - 1/10)/n >= 0", "n >= 1", integers="n"), rules.Descend("n", Fraction(1, 2))
    with pytest.raises(Rejected, match="wrong kind"):
        Certificate(false, (search(false.goals[0]), Proof(rule))).verdict()


@pytest.mark.parametrize(
    "rule",
    [
        rules.Enclose((("x", 0.5), None, None), 53),
        rules.Have(Fact(ONE, "<")),
        rules.Forget(("x",)),
        rules.Cases("x"),
        rules.Peel(r("Sum(k, (k, 1, x))"), Fraction(1, 2)),
    ],
)
def test_an_argument_of_the_wrong_kind_is_rejected(rule):
    with pytest.raises(Rejected, match="wrong kind"):
        Certificate(claim("x > 1"), (EVIDENT, Proof(rule))).verdict()


@pytest.mark.parametrize("rule", [rules.Telescope(variable("x"), ZERO, 0), rules.Dominated(ZERO)])
def test_a_rule_for_binders_is_rejected_on_another_term(rule):
    with pytest.raises(Rejected):
        reduce_by(rule, claim("1/x > 1").definedness)


def test_an_empty_name_sorts_among_the_others():
    with pytest.raises(Rejected):
        Certificate(claim("x > y"), (EVIDENT, Proof(rules.Let("", r("x")), (EVIDENT, EVIDENT)))).verdict()


def test_a_proof_too_deep_to_check_is_rejected():
    proof = EVIDENT
    for _ in range(20_000):
        proof = Proof(rules.Forget(()), (proof,))
    with pytest.raises(Rejected):
        Certificate(claim("1 > 0"), (EVIDENT, proof)).verdict()


def test_nested_sums_are_not_unrolled_without_end():
    nested = "Sum(Sum(Sum(Sum(x^(i*j + k*m), (i, 1, 99)), (j, 1, 99)), (k, 1, 99)), (m, 1, 99))"
    false = claim(f"{nested} < 0")
    with pytest.raises(Rejected):
        reduce_by(rules.Evident(), false.goals[-1])
    with pytest.raises(Rejected, match="past the limit"):
        Certificate(false, witness={"x": ONE}).verdict()


def test_polygamma_far_below_zero_is_given_up_on():
    with pytest.raises(Rejected):
        Certificate(claim("polygamma(2, x) > 0"), witness={"x": r("-10^12 - 1/2")}).verdict()


def test_the_taylor_bound_takes_polygamma_of_a_constant():
    with precision(53):
        assert not is_positive(r("polygamma(1, x^0) - x"), {"x": Range(1, 2)})


HARMONIC, GAUSS = "Sum(1/k, (k, 1, oo))", "Integral(exp(t), (t, 0, oo))"
DEFINED, TRUE = 0, -1  # which of the claim's goals the rule is applied to
# fmt: off
MISAPPLIED = [
    (rules.Evident(), TRUE, claim("x^2 > 0")),
    (rules.Evident(), TRUE, claim("sqrt(x^2*y^2) = x*y")),
    (rules.Evident(), DEFINED, claim("x/x = 1")),
    (rules.Cases(r("1/x")), TRUE, claim("x^2 > 0")),
    (rules.Have(Fact(r("x/x - 1"), "=")), DEFINED, claim("x/x = 1")),
    (rules.Forget((Fact(r("x"), ">="),)), TRUE, claim("x > 0", "x >= 0")),
    (rules.Let("x", ONE), TRUE, claim("x > 0")),
    (rules.Substitute("x", ONE), TRUE, claim("x > 0")),
    (rules.Domain(2), DEFINED, claim("x^y >= 0", "y >= 0")),
    (rules.WhereDefined(), DEFINED, claim("1/x != 0")),
    (rules.Sum(r("1 + x"), r("0")), TRUE, claim("1 + x > 0", "x >= -1")),
    (rules.Product(r("x^2"), ONE), TRUE, claim("x^2 > 0")),
    (rules.Apply("erfc", ZERO, ONE), TRUE, claim("0 > 1")),
    (rules.Polynomial(10**5), TRUE, claim("x*abs(x) + sqrt(y) >= 0")),
    (rules.Enclose((("x", Fraction(1)), None), 53), TRUE, claim("x < 2", "0 <= x <= 3")),
    (rules.Monotone("x", r("-1"), 1), TRUE, claim("-1/x > 0", "x >= -1", "x != 0")),
    (rules.Monotone("x", ZERO, 1), TRUE, claim("x - 2*floor(x) >= 0", "x >= 0")),
    (rules.Monotone("x", ZERO, 1, strict_inside=True), TRUE, claim("x > 0", "x >= 0")),
    (rules.Arch("x", r("-1"), ONE, r("-1")), TRUE, claim("x^2 >= 1", "-1 <= x <= 1")),
    (rules.Induct("x", ZERO), TRUE, claim("cos(2*pi*x) = 1", "x >= 0")),
    (rules.Induct("n", ONE), TRUE, claim("n > 0", "n >= 0", integers="n")),
    (rules.Descend("n"), TRUE, claim("1/n >= 1/100", "n >= 1", integers="n")),
    (rules.Finite(), DEFINED, claim("Integral(1/t, (t, 0, 1)) > 0")),
    (rules.Dominated(r("log(k)")), DEFINED, claim(f"{HARMONIC} > 0")),
    (rules.Telescope(r("Integral(1/t^2, (t, -1, 1))"), r("-1/t"), 0), TRUE, claim("0 > 1")),
    (rules.Telescope(r("Sum(1, (k, 1, n))"), r("k"), 0), TRUE, claim("Sum(1, (k, 1, n)) = n", integers="n")),
    (rules.Peel(r("Sum(1, (k, 1, n))")), TRUE, claim("Sum(1, (k, 1, n)) >= 1", integers="n")),
    (rules.Limit(r("limit(abs(x)/x, x, 0)"), ONE), DEFINED, claim("limit(abs(x)/x, x, 0) = 1")),
    (rules.Stirling(r("digamma(x)"), 1), TRUE, claim("x > 0")),
    (rules.Stirling(r("polygamma(0, x)"), 1), TRUE, claim("x > 0")),
    (rules.EulerIntegral(r(GAUSS), ONE, ONE, r("-1"), ONE), DEFINED, claim(f"{GAUSS} = -1")),
]
# fmt: on


@pytest.mark.parametrize(("rule", "which", "false"), MISAPPLIED, ids=[type(case[0]).__name__ for case in MISAPPLIED])
def test_a_misapplied_rule_is_rejected_or_leaves_a_premise_that_search_cannot_prove(rule, which, false):
    try:
        premises = reduce_by(rule, false.goals[which])
    except Rejected:
        return
    assert not all(map(search, premises))


def test_every_rule_is_misapplied():
    assert {type(rule) for rule, *_ in MISAPPLIED} == set(rules.RULES.values())


@pytest.mark.parametrize(
    ("rule", "name"), [(rules.Monotone("x", r("2"), 1), "x"), (rules.Induct("n", r("2")), "n")], ids=["line", "steps"]
)
def test_a_hypothesis_whose_nonlinear_terms_cancel_at_1_is_no_bound(rule, name):
    # The hypothesis holds from 3 on, so the claim fails at 3. Taken for a bound, it would rule out the start at 2.
    false = claim(f"{name} >= 100", f"{name} >= 2", f"({name} - 1)*(exp({name} - 3) - 1) >= 0", integers="n")
    assert not all(map(search, reduce_by(rule, false.goals[-1])))
