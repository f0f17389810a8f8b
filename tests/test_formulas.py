import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given, settings

import symcv
from symcv import InputError, bound, formula

POINT = {"n": 10_000, "p": "1/10", "V": 1, "eps": 0.4}


def test_text_latex_and_sympy_give_one_formula():
    n, delta = sympy.symbols("n delta", positive=True)
    sources = ["sqrt(ln(2/delta)/(2n))", r"\sqrt{\frac{\ln(2/\delta)}{2n}}", sympy.sqrt(sympy.log(2 / delta) / (2 * n))]
    with mpmath.workdps(60):
        expected = mpmath.nstr(mpmath.sqrt(mpmath.log(40) / 2000), 40)
    assert {mpmath.nstr(formula(source)(n=1000, delta=0.05, digits=40), 40) for source in sources} == {expected}


def test_the_sympy_face_is_an_ordinary_expression():
    expr = formula("2*(1 - p) + 1").expr
    [p] = expr.free_symbols
    assert expr == 3 - 2 * p == sympy.expand(formula("2*(1 - p) + 1"))


def test_every_spelling_of_the_parameters_gives_one_value():
    b = bound("cor-4.1")
    assert b(**POINT) == b(n=1e4, k=10, V_C="1", epsilon="40%") == b(ε=Fraction(2, 5), p_n=0.1, k=10, V=1, n="10^4")
    assert bound("thm-4.9")(**POINT) == bound("thm-4.9")(n=10_000, k=10, V=1, eps=0.4)
    assert formula("lambda + 1")(lambda_=2) == 3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"p": 1.1}, r"0 < p < 1 fails at p = 1.1; the nearest valid choice is p = 0.9999$"),
        ({"n": 10_004}, r"n\*p must be a whole number, but it is 1000.4 .* n = 10000 or p = 250/2501$"),
        ({"V": 1.4}, r"V must be a whole number, but it is 1.4; the nearest valid choice is V = 1$"),
        ({"eps": 0}, r"eps > 0 fails at eps = 0$"),
        ({"p": None, "k": 30}, r"n = 9990 or k = 25$"),
        ({"p": None, "k": 2.5}, r"k must be a whole number"),
        ({"p": None, "k": 0}, r"k >= 2 fails"),
        ({"k": 5}, r"p = 1/k fails"),
        ({"p": None}, r"no value was given for p \(or k\)$"),
        ({"eps": None, "esp": 1}, r"no parameter 'esp'; did you mean eps\?"),
        ({"V": None, "v": 1}, r"did you mean V\?"),
        ({"p_n": 0.1}, r"p and p_n are one parameter"),
        ({"V": True}, r"bad value for V: True is not a real number"),
        ({"p": "1/0"}, r"bad value for p: 1/0 is undefined"),
        ({"p": "pi/4"}, r"n\*p must be a whole number"),
    ],
)
def test_an_error_names_the_cause_and_the_nearest_valid_choice(changes, message):
    values = {name: value for name, value in (POINT | changes).items() if value is not None}
    with pytest.raises(InputError, match=message):
        bound("cor-4.1")(**values)


def test_a_name_that_only_the_hypotheses_use_is_optional_but_checked():
    b = bound("prop-4.2")
    assert b(n=10_000, V=1, eps=0.4) == b(**POINT)
    with pytest.raises(InputError, match="0 < p < 1"):
        b(**POINT | {"p": 2})


@pytest.mark.parametrize(("text", "x"), [("x/x", 0), ("0*log(x)", -1), ("sqrt(x)^2", -1), ("min(1, 1/x)", 0)])
def test_a_formula_is_undefined_wherever_a_term_is(text, x):
    with pytest.raises(InputError, match=f"is undefined at x = {x}"):
        formula(text)(x=x)


def test_irrational_values_and_hypotheses():
    assert formula("tan(x)", given="x < 1")(x="pi/4") == 1
    assert formula("x", given="sqrt(x) <= 1/3")(x="1/9") > 0
    with pytest.raises(InputError, match="fails at x"):
        formula("x", given="sqrt(x) < 1/3")(x="1/9")


def test_subs_is_simultaneous_and_carries_the_hypotheses():
    assert formula("x - 2*y").subs(x="y", y="x") == formula("y - 2*x")
    partial = bound("cor-4.1").subs(k=10, V=1)
    assert partial.variables == ("eps", "n")
    assert partial(n=10_000, eps=0.4) == bound("cor-4.1")(**POINT)
    with pytest.raises(InputError, match="n = 10000"):
        partial(n=10_001, eps=0.4)
    with pytest.raises(InputError, match="0 < p < 1"):
        bound("cor-4.1").subs(p=2)
    assert "p_{n}" in bound("cor-4.1").subs(p="p_n").latex()


@pytest.mark.parametrize("id", ["cor-4.1", "cor-4.5", "thm-4.5"])
def test_a_simplified_derivative_agrees_with_a_numerical_one(id):
    b = bound(id).subs(V=1)
    point = {name: value for name, value in {"n": 10_000, "eps": 0.9, "c": 3}.items() if name in b.variables}
    with mpmath.workdps(40):
        plain = b.lambdify()
        expected = mpmath.diff(lambda p: plain(p=p, **point), mpmath.mpf(1) / 7)
    derivative = b.diff("p") if id == "thm-4.5" else b.diff("p").simplify()
    assert mpmath.nstr(derivative(p="1/7", **point), 15) == mpmath.nstr(expected, 15)


def test_a_derivative_is_undefined_at_a_kink_and_refused_at_steps():
    slope = formula("max(x, 2*x) + abs(x)").diff("x")
    assert (slope(x=-1), slope(x=1)) == (0, 3)
    with pytest.raises(InputError, match="undefined"):
        slope(x=0)
    with pytest.raises(InputError, match="no derivative"):
        formula("floor(x)").diff("x")
    assert formula("x^3").diff("x", 2)(x=2) == 12


def test_a_variable_that_drops_out_may_still_be_given():
    assert formula("2*x + y").diff("x")(x=1, y=5) == formula("x + 2 - x").simplify()(x=7) == 2


def test_simplify_uses_signs_only_where_the_hypotheses_give_them():
    assert str(formula("sqrt(x^2)", given="x > 0").simplify()) == "x"
    assert formula("sqrt(x^2)", given="x > -5").simplify()(x=-2) == 2


def test_arithmetic_keeps_the_hypotheses_of_both_sides():
    b = bound("cor-4.1")
    assert (b.terms["B"] + b.terms["V"])(**POINT) == b(**POINT)
    x = formula("x", given="x > 0")
    assert (abs(-x) ** 2 / 4 - 0.5 * (1 - x) + 2**x + 6 / x + (1 + x * "1/2"))(x=2) == 10.5
    with pytest.raises(InputError, match="x > 0"):
        (formula("y") + x)(x=0, y=1)
    ratio = bound("prop-4.6") / bound("thm-4.5")
    assert ratio(**POINT) == ratio(n=10_000, k=10, V=1, eps=0.4) == 1


def test_a_statement_holds_or_not_and_has_no_value():
    statement = formula("1 + x < exp(x)")
    assert (statement.holds(x="10^-50"), statement.holds(x=0)) == (True, False)
    for use in (lambda: statement(x=1)), (lambda: statement + 1), (lambda: formula("x").holds(x=1)):
        with pytest.raises(InputError, match="statement"):
            use()


def test_lambdify_works_at_the_current_precision_whatever_the_inputs():
    with mpmath.workdps(50):
        assert formula("4/x").lambdify()(x=3) == mpmath.mpf(4) / 3
        assert formula("x + 1/3").lambdify()(x=0.1) == mpmath.mpf("0.1") + mpmath.mpf(1) / 3
        assert formula("gamma*Gamma(lambda)").lambdify()(gamma=2, lambda_=4) == 12


def test_lambdify_gives_no_complex_number():
    with pytest.raises(InputError, match="0 < p < 1"):
        bound("cor-4.1").lambdify()(**POINT | {"p": 1.1})
    with pytest.raises(InputError, match="no real value"):
        formula("sqrt(x)").lambdify()(x=-1)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(formula("log(x - 1)*m", given=["x < y <= 5", "integer(m/7)"], integers=["m"]).strategy())
def test_a_strategy_meets_the_hypotheses_and_the_domain(point):
    assert 1 < point["x"] < point["y"] <= 5 and point["m"] % 7 == 0


def test_formulas_display_compare_and_pickle():
    f = formula("x^2", given="x > 0")
    assert repr(f) == "formula('x^2', given=['x > 0'])"
    assert f._repr_latex_() == r"$\displaystyle x^{2}$"
    assert f != formula("x^2") and len({f, formula(f)}) == 1
    b = bound("cor-4.1")
    assert b(**POINT) == pickle.loads(pickle.dumps(b))(**POINT)


def test_the_front_module_has_every_name_that_it_lists():
    assert all(hasattr(symcv, name) and name in dir(symcv) for name in symcv.__all__)
    assert not hasattr(symcv, "nothing") and symcv.__version__[0].isdigit()


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("(x + 1)^(10^9) - x", lambda x: (x + 1) ** 10**9 - x),
        ("(2*x)^(10^9) + x^(1/10^9)/(x + 1)", lambda x: (2 * x) ** 10**9 + mpmath.root(x, 10**9) / (x + 1)),
        ("(((x + 1)^30 + 1)^30 + 1)^30 - x", lambda x: (((x + 1) ** 30 + 1) ** 30 + 1) ** 30 - x),
        ("gamma(x + 5000)/gamma(x)", lambda x: mpmath.rf(x, 5000)),
        ("sin(2^20*x)/cos(x)", lambda x: mpmath.sin(2**20 * x) / mpmath.cos(x)),
        ("2^(x + 10^9) + 10^9*log(2)", lambda x: 2 ** (x + 10**9) + 10**9 * mpmath.log(2)),
    ],
)
def test_large_numbers_do_not_keep_sympy_busy(text, plain):
    with mpmath.workdps(60):
        x = mpmath.mpf(3) / 4
        assert mpmath.almosteq(formula(text).simplify()(x="3/4", digits=30), plain(x), 1e-25)
        assert mpmath.almosteq(formula(text).diff("x")(x="3/4", digits=30), mpmath.diff(plain, x), 1e-25)


def test_the_derivative_of_a_huge_power_is_defined_where_its_base_vanishes():
    assert formula("(2*x)^(10^9) + x").diff("x")(x=0) == 1


def test_lambdify_refuses_what_mpmath_is_not_given():
    with pytest.raises(InputError, match="no mpmath form"):
        formula("Product(x + k, (k, 1, n))").lambdify()(x=1, n=3)
