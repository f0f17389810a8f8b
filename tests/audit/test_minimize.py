import mpmath
import pytest

import symcv


@pytest.mark.parametrize(
    "formula, given, argmin, value",
    [
        ("a*x + 1/x", ["a > 0", "x > 0"], "1/sqrt(a)", "2*sqrt(a)"),
        ("a*x^2 + b*x", ["a > 0"], "-b/(2*a)", "-b^2/(4*a)"),
        ("x*log(x)", ["x > 0"], "1/e", "-1/e"),
        ("a/x + b/(1 - x)", ["0 < x < 1", "a > 0", "b > 0"], "sqrt(a)/(sqrt(a) + sqrt(b))", "(sqrt(a) + sqrt(b))^2"),
        ("x^2", ["x >= 1"], "1", "1"),
        ("-x^2", ["-1 <= x <= 2"], "2", "-4"),
        ("abs(x - 3) + 1", [], "3", "1"),
        ("max(x, 1/x)", ["x > 0"], "1", "1"),
        ("x + 1/x", ["2*x > 1"], "1", "2"),
    ],
)
def test_the_minimum_is_found_and_proved(formula, given, argmin, value):
    minimum = symcv.minimize(formula, "x", given, timeout=60)
    assert minimum.verdict == "proved"
    for found, expected in (minimum.argmin, argmin), (minimum.value, value):
        point = {name: {"a": 3, "b": 5}[name] for name in found.variables}
        assert found(**point) == pytest.approx(symcv.formula(expected)(**point))


@pytest.mark.parametrize(
    "formula, given",
    [
        ("x", []),
        ("x^3 - 3*x", []),  # a local minimum only
        ("(x^2 - 1)^2", []),  # two of them
        ("x^2 + 1/x^2", ["x != 0"]),  # the range is no interval
        ("x^2 + 16/x", ["x^2 > 0"]),  # nor here, though the slope has the right signs
        ("x^2", ["x > 0"]),  # the end is left out
        ("(x - a)^2", ["x >= 0"]),  # out of range for some a
        ("floor(x) + x^2", []),
    ],
)
def test_nothing_but_an_only_minimum_is_proved(formula, given):
    assert symcv.minimize(formula, "x", given, timeout=2).verdict == "undecided"


def test_an_undefined_formula_is_ill_posed():
    assert symcv.minimize("x^2 + 16/x", "x", timeout=60).verdict == "ill-posed"


@pytest.mark.parametrize(("id", "weight"), [("cor-4.5", "V*c^2"), ("computable-curve", "V*(ln(2*n) + 4)")])
def test_the_best_share_is_written_as_the_paper_writes_it(id, weight):
    assert str(symcv.minimize(symcv.bound(id), "p", timeout=60).argmin) == f"1/(({weight}/24)^(1/3) + 1)"


def test_corollary_4_5_agrees_with_a_numerical_root():
    bound, point = symcv.bound("cor-4.5"), {"c": 2, "V": 7, "n": 100}
    minimum, curve = symcv.minimize(bound, "p", timeout=60), bound.lambdify()
    root = mpmath.findroot(lambda x: mpmath.diff(lambda p: curve(p=p, **point), x), (0.1, 0.9), solver="anderson")
    assert minimum.verdict == "proved" and "real" in minimum.reason
    assert minimum.argmin(**point) == pytest.approx(root)
    assert minimum.value(**point) == pytest.approx(curve(p=root, **point))


@pytest.mark.parametrize("formula, name", [("x^2", "y"), ("x <= 1", "x")])
def test_bad_input(formula, name):
    with pytest.raises(symcv.InputError):
        symcv.minimize(formula, name)
