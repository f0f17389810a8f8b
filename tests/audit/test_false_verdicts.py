"""Ways in which a false statement could pass for proved, a true one for refuted, or a number for a bound."""

import pytest

import symcv
from symcv import calculus as c


def checked(tmp_path, title, body):
    path = tmp_path / "my_proofs.py"
    header = "from symcv import Criterion, derivation, calculus as c"
    path.write_text(f"{header}\n@derivation({title!r})\ndef mine(d):\n    {body}\n")
    return symcv.audit_file(path, timeout=60)[title]


@pytest.mark.parametrize(("id", "field"), [("stirling", "holds_if"), ("larger-class", "fails_if")])
def test_an_idle_criterion_does_not_overturn_a_catalog_entry(tmp_path, id, field):
    assert checked(tmp_path, id, f'return Criterion({field}={{"": "1 < 2"}})').verdict == "undecided"


def test_a_proved_fact_shows_its_scheme(tmp_path):
    finding = checked(tmp_path, "Mine", 'return c.axioms.mixture("Over_tr")')
    assert finding.verdict == "proved" and "the splits are those of k-fold" in finding.assumes


@pytest.mark.parametrize("title", ["Mine", "prop-4.2"])
def test_an_assumed_line_is_not_shown_as_simply_proved(tmp_path, title):
    finding = checked(tmp_path, title, 'd.fact("So.", c.assume.sure("a < 0")); return d.step("", "1 > 0")')
    assert finding.steps[0].note == "So. Provided that a < 0."


def test_no_split_has_more_test_points_than_the_sample(tmp_path):
    assert checked(tmp_path, "Mine", 'return c.restrict(c.trivial("R_CV"), "n_ts > n")').verdict == "ill-posed"


@pytest.mark.parametrize(("id", "against"), [("cor-4.1", "1"), ("cor-4.3", "thm-4.5")])
def test_contradictory_hypotheses_prove_nothing(id, against):
    assert symcv.audit(id, against=against, given="n < 0")[id].verdict == "ill-posed"


def test_a_hypothesis_may_exclude_the_problems_that_are_tried():
    assert symcv.audit("any-learner", against="2", given="settings >= 2")["any-learner"].verdict == "proved"
    assert symcv.audit("lemma-4.2", against="Rtilde_n", given="Rtilde_n <= Rhat_n")["lemma-4.2"].verdict != "refuted"
    assert symcv.audit("lemma-4.2", against="1", given="Rhat_n >= 0")["lemma-4.2"].verdict == "refuted"


@pytest.mark.parametrize(
    ("id", "zero"),
    [
        *((id, "n/k - floor(n/k)") for id in ("cv-eigenvalues", "bengio-grandvalet", "usual-variance")),
        ("consistency", "V - floor(V)"),
        ("p-star", "V - floor(V)"),
        ("loo-folds", "n - floor(n)"),
    ],
)
def test_a_true_formula_is_not_refuted_at_a_size_that_is_not_whole(id, zero):
    [finding] = symcv.audit(id, against=f"{symcv.bound(id)} + {zero}", timeout=2)
    assert finding.verdict != "refuted"


def test_branches_that_cross_at_one_size_for_every_width_are_not_refuted():
    crossing_at_three_halves = "min(0, (n*p - 3/2)*(eps^2 - 1/10))"
    [finding] = symcv.audit("transition-dependence", against=crossing_at_three_halves)
    assert finding.verdict == "undecided"


def test_only_k_fold_may_have_a_test_size_that_is_not_whole():
    derived = c.chernoff(c.average(c.hoeffding(c.axioms.unseen("test", "train")))).bound
    for bound in symcv.bound("sharp").subs(V=1), derived:
        assert 0 < bound(n=1003, k=10, eps=0.3) < bound(n=1000, p=0.1, eps=0.3) < 1
        for f, values in (bound, {"n": 1000, "p": 0.1234}), (bound.subs(n=1000), {"p": 0.1234}):
            with pytest.raises(symcv.InputError, match="must be a whole number"):
                f(**values, eps=0.3)
