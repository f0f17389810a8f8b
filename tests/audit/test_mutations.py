from dataclasses import replace

import pytest

import symcv
from symcv.catalog import ENTRIES, Form
from symcv.checking.bundle import bundled_session
from symcv.checking.findings import Audit
from symcv.checking.refutation import refute
from symcv.checking.sessions import Session
from symcv.checking.statements import rewritten
from symcv.prover.store import Store

ROOT = "sqrt(V*(log(2*n*(1-p)+1)+4)/(n*(1-p)))"


@pytest.mark.parametrize(
    "id, formula",
    [
        ("cor-4.1", "0.79/sqrt(n) + 2*exp(-n*eps^2/100)"),  # a tied vote has the probability 0.7979/sqrt(n)
        ("cor-4.2", "0.3/sqrt(n)"),
        ("thm-4.10", "2*exp(-3*n*p*eps^2)"),
        ("cor-4.5", "1/(10*sqrt(n))"),
        ("thm-4.9", symcv.bound("thm-4.9", as_printed=True).form.text.replace("2*n/eps^2", "2*n*eps^2")),
        ("lemma-4.1", "exp(-3*n*eps^2)"),
        ("lemma-4.2", "Rtilde_n"),
        ("lemma-4.3", "sqrt((log(C) + 1/2)/K)"),
        ("lemma-4.4", "0.99*I/eps"),
        ("lemma-4.5", "A*(1 - log(A))"),
        ("lemma-4.6", "2*sigma^2*log(c)"),
        ("lemma-4.7", "1.1*exp(s^2*gamma)"),
        ("lemma-4.8", "alpha^V*exp(-V*eps^2/beta^2)"),
        ("eq-1", "n^V"),
        ("any-learner", "settings*exp(-2*n*eps^2/k)/2"),
        ("thm-5.3", "exp(-3*eps^2/D)"),
    ],
)
def test_a_formula_below_an_exact_law_is_refuted(id, formula):
    statement = rewritten(ENTRIES[id], None, formula)
    judgement = refute(statement.entry, statement.formula)
    assert judgement.verdict == "refuted" and judgement.counterexample.setting


@pytest.mark.parametrize("id", ["sharp-lemma-4.3", "sharp-lemma-4.6", "lemma-4.4", "lemma-4.5", "eq-1", "thm-5.3"])
def test_a_tight_bound_survives_the_whole_search(id):
    assert refute(ENTRIES[id], symcv.bound(id)) is None


@pytest.mark.parametrize(
    "id, formula, verdict",
    [
        ("lemma-4.6", "3*sigma^2*(1 + log(c))", "proved"),
        ("lemma-4.6", "2*sigma^2*(0.95 + log(c))", "undecided"),
        ("gamma", "sigma^2", "refuted"),
        ("mgf-constant", "2", "proved"),
        ("mgf-constant", "1", "refuted"),
        ("p-star", r"\frac{1}{1 + (c^2 V_{\mathcal{C}}/24)^{1/3}}", "proved"),
        ("p-star", "1/(1 + (c^2*V/24.000001)^(1/3))", "refuted"),
        ("p-star-computable", "1/(1 + (V*(log(n) + 4)/24)^(1/3))", "refuted"),
        ("stirling", "n! <= n^n", "proved"),
        ("prop-4.3:V", f"4/eps*{ROOT}", "proved"),
        ("prop-4.2", "min(1, (2*n+1)^(4*V)*exp(-n*eps^2))", "proved"),
        ("prop-4.6", "1", "proved"),
        ("thm-4.5", f"2*({symcv.bound('thm-4.5')})", "proved"),
        ("thm-4.9", symcv.bound("thm-4.9").latex(), "proved"),
        ("cor-4.1", "cor-4.3", "proved"),
        ("thm-4.10", "cor-4.3", "refuted"),  # it is for symmetric schemes
        ("prop-4.6", "min(1, 1/n)", "refuted"),
        ("lemma-4.5", "log(A - 1)", "ill-posed"),
        ("thm-5.3", "exp(-eps^2/D)", "proved"),
        ("gaussian-moment", "(2*q)!/q!", "refuted"),
        ("bias-increases", "exp(-n*p*eps^2)", "refuted"),
        ("consistency", "exp(-n*p*eps^2)", "refuted"),
        ("ten-fold", "1", "undecided"),
    ],
)
def test_another_formula_gets_its_own_verdict(against, id, formula, verdict):
    assert against(id, formula).verdict == verdict


def test_claims_that_run_out_of_time_do_not_each_take_the_whole_limit(monkeypatch):
    waits = []

    def fail(claim, timeout):
        waits.append(timeout)
        return symcv.Result(claim, symcv.Verdict.UNDECIDED)

    monkeypatch.setattr("symcv.prover.store.settle", fail)
    monkeypatch.setattr("symcv.checking.audits.monotonic", lambda: sum(waits))
    assert symcv.audit("prop-4.2", against="exp(-n*eps^2/7) + 0.999", timeout=16)["prop-4.2"].verdict == "undecided"
    assert waits[:3] == [16, 4, 1]


def test_a_hypothesis_can_mend_a_formula(against):
    assert against("lemma-4.5", "A*(1 - log(A))", "A <= 1").verdict == "proved"


@pytest.mark.parametrize(
    "ids, options, words",
    [
        ("cor-4.1", {"against": "1/m"}, "no parameter m"),
        ("cor-4.1", {"against": "n <= 1"}, "no relation"),
        ("cor-4.1:W", {"against": "1"}, "no term"),
        ("holdout-lemma", {"against": "1"}, "no formula"),
        ("p-star", {"against": "1", "given": "c = 1"}, "only a bound"),
        ([], {"against": "1"}, "one id"),
        ("cor-4.1", {"given": "n > 5"}, "formula of your own"),
        ("cor-4.9", {}, "did you mean"),
    ],
)
def test_bad_input_names_its_cause(ids, options, words):
    with pytest.raises(symcv.InputError, match=words):
        symcv.audit(ids, **options)


def test_a_gamma_that_is_not_the_computed_one_is_not_proved(monkeypatch):
    entry = ENTRIES["gamma"]
    larger = Form(entry.printed.text.replace("3^(1/3)", "3^(1/2)"), entry.printed.hypotheses)
    monkeypatch.setitem(ENTRIES, "gamma", replace(entry, printed=larger))
    assert bundled_session().examine("gamma").verdict == "undecided"


def test_a_refuted_established_form_breaks_the_audit(monkeypatch):
    entry = ENTRIES["lemma-4.5"]
    monkeypatch.setitem(ENTRIES, entry.id, replace(entry, corrected=replace(entry.corrected, text="A")))
    assert [finding.id for finding in Audit((bundled_session().examine(entry.id),)).broken] == [entry.id]


def test_a_statement_with_no_derivation_is_undecided():
    assert Session([], Store()).examine("loo-variance").verdict == "undecided"
