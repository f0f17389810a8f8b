import json
import re
import subprocess
import sys
from decimal import Context

import pytest

import symcv
from symcv.catalog import ENTRIES


def test_the_help_cuts_no_summary_short(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    commands = run("--help")[1].partition("Commands:")[2]
    assert "audit" in commands and "..." not in commands


@pytest.mark.parametrize(
    "command",
    ["audit", "list", "show", "latex", "eval", "solve", "curve", "prove", "fuzz", "replay", "best", "check", "certify"],
)
def test_a_help_page_fits_the_screen_and_shows_no_types(run, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    page = run(f"{command} --help")[1]
    assert not set("{}") & set(page) and not re.search(r"<\w", page) and max(map(len, page.splitlines())) <= 80


def test_list_credits_the_paper_only_with_its_own_statements(run):
    groups = [group.splitlines() for group in run("list")[1].split("\n\n")]
    others = {row.split()[0] for heading, *rows in groups if heading.startswith("Not in the paper") for row in rows}
    assert {"sharp", "any-learner", "cv-covariance", "loo-folds", "bengio-grandvalet"} <= others
    assert not {"intro", "eq-1", "ten-fold"} & others


def test_list_show_and_latex_work_for_every_entry(run):
    listed = run("list")[1].split()
    assert [row["id"] for row in json.loads(run("list --json")[1])["statements"]] == list(ENTRIES)
    for id, entry in ENTRIES.items():
        status, shown, _ = run(f"show {id}")
        assert id in listed and status == 0 and entry.place in shown
        assert ("Printed" in shown) == (entry.corrected is not None)
        status, latex, errors = run(f"latex {id}")
        assert (status, errors) == (0, "") and latex.count("\n") == 1


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("eval sqrt(x) x=2 --digits 40", str(Context(40).sqrt(2))),
        ("eval 2/3 --digits 3 --round down", "0.666"),
        ("eval -x^2 x=-3", "-9"),
        ("eval --digits 2 -1/3 --round up", "-0.33"),
        (r"eval '-\frac{h}{4}' h = 1", "-0.25"),
        ("eval 'digits + round + self' digits=1, round=2, self=3", "6"),
        ("eval 'Equation 1' n=9 V_C=3", "1000"),
        ("eval stirling n=5", "true"),
        ("latex x/y y=4", r"\frac{x}{4}"),
        ("latex lemma-4.2", r"R_{\mathrm{CV}} \ge \hat{R}_{n}"),
    ],
)
def test_output(run, command, output):
    assert run(command) == (0, output + "\n", "")


def test_a_bound_of_one_or_more_is_marked(run):
    assert "vacuous" in run("eval cor-4.1 n=100 k=10 V=1 eps=0.1")[1]
    fields = json.loads(run("eval cor-4.1:V n=1e5 k=10 V=1 eps=0.1 --json")[1])
    assert fields == {"value": str(Context(15).exp(-8)), "bound": "cor-4.1:V", "vacuous": False}


def test_a_bounds_own_latex_can_be_pasted_back(run):
    latex, values = run("latex thm-4.5")[1].strip(), "n=1e6 p_n=0.1 V_C=1 eps=0.2"
    assert run(f"eval '{latex}' {values}") == run(f"eval thm-4.5 {values}")


def test_a_false_printed_form_says_so(run):
    status, output, errors = run("eval prop-4.3 n=20000 k=20000 V=1 eps=1/2 --as-printed --digits 8")
    assert (status, output) == (0, "0.0033770063\n") and "false as printed" in errors
    assert "false as printed" in run("latex p-star --as-printed")[2]
    assert run("latex cor-4.1 --as-printed")[2] == ""


def test_digits_that_nothing_settles_are_an_enclosure(run):
    status, output, _ = run("eval 'atan(1/2) + atan(1/3) - pi/4' --json")
    fields = json.loads(output)
    assert status == 3 and fields["value"] is None and fields["lower"][0] == "-" and fields["upper"][0] != "-"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("eval cor-4.1 n=100 p=1.1 V=1 eps=1", "p = 0.99"),
        ("eval cor-4.9 n=1", "did you mean"),
        ("latex lemma-9", "no statement"),
        ("show x+1", "no statement"),
        ("eval three-regions:B", "no term"),
        ("eval not-exchangeable", "no formula"),
        ("eval x x=1 x=2", "twice"),
        ("eval 2 + 3", "quotes"),
        ("eval x x=", "name=value"),
        ("eval 1 [/red]=1", "'[/red]'"),
        ("eval 1 --as-printed", "printed form"),
        ("eval 1 --digits 1000000000", "100000"),
        ("eval 1 --digits many", "--digits"),
        ("eval 1 --digit 3", "--digits"),
        ("eval 1 --round sideways", "--round"),
        ("latex cor-4.1 p=2", "0 < p < 1"),
        ("latex x y=1", "no parameter 'y'"),
        ("eval", "ID|FORMULA"),
        ("evaluate", "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_two(run, command, cause):
    status, output, errors = run(command)
    assert (status, output, errors.count("\n")) == (2, "", 1) and cause in errors


def test_help_and_version(run):
    assert run("")[0] == 0 and "Commands" in run("-h")[1] and "--digits" in run("eval -h")[1]
    assert run("--version")[1].startswith("symcv 0.")


@pytest.mark.parametrize("command", ["eval cor-4.1 n=100 k=10 V=1 eps=1", "latex thm-4.9"])
def test_a_quick_command_loads_no_heavy_library(command):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "symcv", *command.split()], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "flint" in loaded
    assert not loaded & {"sympy", "mpmath", "z3", "hypothesis", "rich"}


def test_a_shortened_formula_is_the_same_formula(run):
    whole, (short, *definitions) = run("latex sharp")[1], run("latex sharp --short")[1].split(",\n")
    parts = dict(line.removeprefix(r"\quad ").split(" = ") for line in definitions)
    expanded = symcv.formula(short)
    for name, text in reversed(parts.items()):
        expanded = expanded.subs({name: text})
    point = {"n": 10_000, "p": "1/5", "V": 5, "eps": "1/10"}
    assert (
        "loggamma" in parts["G"]
        and "G" in symcv.formula(short).variables
        and expanded(**point) == symcv.formula(whole)(**point)
    )
