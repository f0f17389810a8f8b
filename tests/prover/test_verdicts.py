from fractions import Fraction

import mpmath
import pytest
import sympy

import symcv
from symcv.prover.api import read_claim
from symcv.prover.decide import Attempt, replay
from symcv.prover.explanations import explain
from symcv.prover.saving import to_data


def decide(claim, given="", integers="", rounds=4):
    found = Attempt(read_claim(claim, [h for h in given.split(";") if h], integers.split()), lambda: None).run(
        rounds=rounds
    )
    return found and replay(to_data(found))


def truth_at(text, witness):
    """By sympy's parser and mpmath, which share nothing with the kernel."""
    names = {name: sympy.Symbol(name) for name in witness}
    relation = sympy.parse_expr(
        text,
        local_dict=names,
        transformations=[sympy.parsing.sympy_parser.auto_symbol, sympy.parsing.sympy_parser.auto_number],
    )
    with mpmath.workdps(1500):
        values = [mpmath.mpf(value.evalf(1500)) for value in witness.values()]
        gap = sympy.lambdify(list(names.values()), relation.lhs - relation.rhs, "mpmath")(*values)
        scale = abs(sympy.lambdify(list(names.values()), relation.lhs, "mpmath")(*values))
        sign = 0 if abs(gap) <= scale * mpmath.mpf(10) ** -1400 else mpmath.sign(gap)
    return bool(relation.func(int(sign), 0))


def test_the_corpus_gets_no_wrong_verdict_and_few_undecided(corpus):
    verdicts = {case["id"]: (case["truth"], found and found.verdict()) for case, found in corpus}
    assert all(verdict in ("proved", None) for truth, verdict in verdicts.values() if truth)
    assert all(verdict == "refuted" for truth, verdict in verdicts.values() if not truth)
    assert len([id for id, (_, verdict) in verdicts.items() if verdict is None]) <= 1


def test_each_witness_meets_the_hypotheses_and_breaks_the_claim(corpus):
    for case, found in (pair for pair in corpus if not pair[0]["truth"]):
        witness = replay(to_data(found)).witness
        assert all(truth_at(hypothesis, witness) for hypothesis in case["given"]), case["id"]
        assert all(witness[name].is_integer for name in case["integers"]), case["id"]
        assert not truth_at(case["claim"], witness), case["id"]


@pytest.mark.parametrize(
    "case",
    [
        ("a*b <= a^p/p + b^q/q", "a >= 0; b >= 0; p > 1; 1/p + 1/q = 1"),
        ("x <= 3/5", "x*exp(x) = 1"),
        ("x/(1 + x) <= log(1 + x) <= x", "x > -1"),
        ("(2*pi)^(1/4)*2^(3/4) = 2*pi^(1/4)",),
        ("atan(x) + atan(1/x) = pi/2", "x > 0"),
        ("exp(x) != 0",),
        ("abs(sin(x) - sin(y)) <= abs(x - y)",),
        ("(sin(x)/x)^3 > cos(x)", "0 < x <= pi/2"),
        ("erf(x) <= sqrt(1 - exp(-4*x^2/pi))", "x >= 0"),
        ("gamma(x + 1)/gamma(x + 1/2) > sqrt(x + 1/4)", "x > 0"),
        ("q^(1/q) <= 3^(1/3)", "q >= 1", "q"),
        ("floor(n/2)*ceiling(n/2) <= n^2/4", "", "n"),
        ("n*(n - 1) >= 0", "", "n"),
        ("x^(2*n) >= 0", "n >= 0", "n"),
        ("binomial(n, k) <= 2^n", "0 <= k <= n", "n k"),
        ("Sum(1/k, (k, 1, n)) <= 1 + log(n)", "n >= 1", "n"),
        ("Sum(1/k, (k, 1, n)) <= log(n + 1/2) + 0.5772157 + 1/(24*n^2)", "n >= 1", "n"),
        ("n*p >= 1", "n >= 2; 0 < p < 1; integer(n*p)", "n"),
        ("sin(x)/x < (2 + cos(x))/3", "x > 0"),
        ("Sum(k, (k, 1, n)) = n*(n + 1)/2", "n >= 0", "n"),
        ("Sum(2^(-k), (k, 0, oo)) = 2",),
        ("Integral(exp(-t^2/2), (t, x, oo)) <= exp(-x^2/2)/x", "x > 0"),
        ("Integral(y^(q-1)*exp(-y^2/2), (y, 0, oo)) = 2^(q/2 - 1)*gamma(q/2)", "q > 0"),
        ("limit((1 + x/n)^n, n, oo) = exp(x)", "x > 0"),
        ("limit(x*log(x), x, 0) = 0",),
        ("diff(x*log(x), x) >= 1", "x >= 1"),
        ("x^2 < oo_bound", "x^2 + 1 <= oo_bound; x < oo"),
    ],
    ids=lambda case: case[0],
)
def test_true_claims_of_each_kind_are_proved(case):
    assert decide(*case).verdict == "proved"


@pytest.mark.parametrize(
    ("case", "witness"),
    [
        (("1 + x < exp(x)",), {"x": 0}),
        (("x*exp(-x) < 1/e",), {"x": 1}),
        (("x^2 != 2", "x > 0"), {"x": sympy.sqrt(2)}),
        (("log(x)/x < 1/e", "x > 0"), {"x": sympy.E}),
        (("2^n >= n^2", "n >= 1", "n"), {"n": 3}),
        (("sqrt(x^2) = x",), {"x": -1}),
        (("Sum(1/k^2, (k, 1, oo)) <= 3/2",), {}),
        (("x > 1", "cos(y) <= 1"), {"x": 0, "y": 0}),
        (("log(1 + 10^-10) <= 10^-11",), {}),
    ],
    ids=str,
)
def test_the_witness_is_exact_and_simple(case, witness):
    result = decide(*case)
    assert (result.verdict, result.witness) == ("refuted", witness)


def test_a_failure_far_out_in_a_gaussian_tail_is_found():
    """Mills' ratio is 1/x - 1/x^3 + ..., so the claim fails once x^2 passes 10^12/2."""
    result = decide("sqrt(pi/2)*exp(x^2/2)*erfc(x/sqrt(2)) <= (1 - 2*10^-12)/x", "x > 0")
    assert result.witness["x"] ** 2 > 10**12 // 2 - 10


def test_a_failure_beyond_ten_to_the_hundred_is_found():
    n = decide("n*exp(-16*sqrt(log(n))) <= 1", "n >= 2", "n").witness["n"]
    assert n > sympy.exp(256)


@pytest.mark.parametrize(
    ("case", "point"),
    [
        (("x/x = 1",), {"x": 0}),
        (("log(x) <= 3", "x <= 9"), {"x": 0}),
        (("p*log(p) <= 0", "0 <= p <= 1"), {"p": 0}),
        (("tan(x) >= x", "0 <= x <= 2"), {"x": sympy.pi / 2}),
        (("1/(x^2 - 2) < 0", "x > 0"), {"x": sympy.sqrt(2)}),  # false too, but undefined outranks that
        (("x > 0", "x < 1; x > 2"), None),
        (("x > 0", "exp(x) < x"), None),
        (("n > 0", "2*n = 1", "n"), None),
    ],
    ids=str,
)
def test_undefined_points_and_contradictions_are_ill_posed(case, point):
    result = decide(*case)
    assert (result.verdict, result.witness) == ("ill-posed", point)


def test_a_hypothesis_does_not_hold_where_it_is_undefined():
    assert decide("x > 0", "log(x) <= 3").verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "limit", "step"),
    [
        ("cosh(x) <= exp({}*x^2)", "", Fraction(1, 2), -1),
        ("sin(x) >= x - {}*x^3", "x >= 0", Fraction(1, 6), -1),
        ("x*(1 - x) <= {}", "", Fraction(1, 4), -1),
        ("log(1 + x) >= x - {}*x^2", "x >= 0", Fraction(1, 2), -1),
        ("(a + b)^3 <= {}*(a^3 + b^3)", "a >= 0; b >= 0", Fraction(4), -1),
        ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= {}*(p - q)^2", "0 < p < 1; 0 < q < 1", Fraction(2), 1),
        ("gamma(x + 1)/gamma(x + 1/2) >= sqrt(x + {})", "x > 0", Fraction(1, 4), 1),
        ("(1 - 1/x)^x >= {}", "x >= 2", Fraction(1, 4), 1),
    ],
)
def test_a_constant_just_past_its_limit_is_never_proved(claim, given, limit, step):
    assert decide(claim.format(f"({limit})"), given).verdict == "proved"
    assert decide(claim.format(f"({limit + step * Fraction(1, 10**9)})"), given).verdict == "refuted"
    # With the hunt for counterexamples out of the way, the kernel is all that stands against a false proof.
    false = read_claim(claim.format(f"({limit + step * Fraction(1, 10**70)})"), [h for h in given.split(";") if h])
    assert Attempt(false, lambda: None).search.prove(false.goals[1], 60) is None


def test_an_undecided_result_says_what_was_tried_and_is_no_boolean():
    result = symcv.prove("Product(1 + 1/k^2, (k, 1, oo)) <= 4", timeout=60)
    assert result.verdict == "undecided" and result.certificate is None
    assert "stuck at: Product" in repr(result)
    with pytest.raises(TypeError, match="undecided"):
        bool(result)


def test_fuzz_never_proves():
    assert symcv.fuzz("1 + x <= exp(x)", timeout=60).verdict == "undecided"
    assert symcv.fuzz("exp(x) <= 1 + x + x^2", timeout=60).verdict == "refuted"


def test_a_sympy_claim_keeps_its_domain():
    x, y = sympy.symbols("x y")
    assert symcv.prove(sympy.sqrt(x) * sympy.sqrt(y) >= 0, given=[x * y >= 0], timeout=60).verdict == "ill-posed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"claim": "x + 1"}, "needs a relation"),
        ({"claim": "x > 0", "given": ["x + 1"]}, "not a condition"),
        ({"claim": "n > 0", "integers": ["N"]}, "N is declared an integer"),
        ({"claim": "oo - oo = 0"}, "infinity"),
        ({"claim": "x > 0", "timeout": 0}, "timeout"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(symcv.InputError, match=message):
        symcv.prove(**arguments)


@pytest.mark.parametrize(
    "case",
    [
        ("R/2^ceiling(log(R/eps)/log(2)) <= eps", "0 < eps < R"),
        ("(1 - mu/L)^T*D <= eps", "0 < mu < L; 0 < eps < D; T >= L/mu*log(D/eps)"),
    ],
    ids=lambda case: case[0],
)
def test_counts_of_iterations_with_the_logarithm_of_a_ratio_are_proved(case):
    assert decide(*case).verdict == "proved"


def test_the_outline_of_a_proof_is_short(corpus):
    for case, found in (pair for pair in corpus if pair[0]["truth"] and pair[1]):
        lines = explain(found)
        assert 0 < len(lines) <= 9 and all(len(line) < 160 and "..." not in line for line in lines), case["id"]
