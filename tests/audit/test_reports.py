import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import symcv
from symcv.catalog import ENTRIES
from symcv.cli import main
from symcv.core.tree import substitute
from symcv.report import errata
from symcv.report.abbreviations import lowered
from symcv.report.audit import fields
from symcv.report.mathematics import pieces

DOCS = Path(__file__).parents[2] / "docs"
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compile_tex(source, folder):
    (folder / "out.tex").write_text(source)
    done = subprocess.run(["pdflatex", "-halt-on-error", "out.tex"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def write(tmp_path, body):
    (path := tmp_path / "my_proofs.py").write_text(f"import symcv.calculus\n{body}")
    return path


def test_the_summary_parts_errors_from_misprints_and_shows_the_calculations(audit):
    text = repr(audit)
    before, summary, details, _ = re.split(r"(?m)^=+$", text)
    assert not before and all(id in summary for id in ("prop-4.3", "p-star", "stirling", "thm-4.5", "three-regions"))
    order = ["Errors that", "prop-4.3:", "p-star:", "Misprints that", "stirling:", "another argument\n", "thm-4.5:"]
    places = [details.index(words) for words in order]
    assert places == sorted(places)
    assert all(f"\nIn full, {id}: " in text for id in ("stirling", "gamma", "p-star", "mgf-constant"))
    assert all(id in text for id in ENTRIES)


def test_the_json_has_the_fixed_fields(audit):
    for row in json.loads(json.dumps(fields(audit)))["statements"]:
        assert {"id", "verdict", "repaired", "assumes", "witness", "steps"} <= row.keys()
        assert all(step["claim"] and step["verdict"] for step in row["steps"])
        assert all(isinstance(value, str) for value in (row["witness"] or {}).values())


def test_the_errata_page_is_current(audit):
    assert (DOCS / "errata.md").read_text("utf-8") == audit._repr_markdown_(), "run `make errata`"


def test_every_finding_shows_in_a_terminal_and_in_a_notebook(audit):
    for finding in audit:
        assert finding.verdict in repr(finding) and finding.verdict in finding._repr_markdown_().lower()


@needs_tex
def test_the_errata_compile_and_fit_the_page(audit, tmp_path):
    assert "Overfull" not in compile_tex(errata.document(audit), tmp_path)


@pytest.mark.parametrize("id", ["sharp", "sharp-holdout"])
def test_a_tower_of_fractions_is_shown_in_parts_that_make_it_up(id):
    low, parts = lowered(tree := symcv.bound(id).tree)
    for name, part in reversed(parts.items()):
        low = substitute(low, {name.value: part})
    assert parts and low is tree


def test_a_long_difference_is_cut_with_its_signs_and_brackets():
    long = "(" + " + ".join(f"x^{i}" for i in range(2, 14)) + ")"
    formula = symcv.formula(f"{long} - {long}*y - ({long} - y) + -y - -y + (y - {long})")
    shown = " ".join(pieces(formula.tree)).replace("{}", "")
    assert symcv.formula(shown)(x=2, y=3) == 16380 - 16380 * 3 - (16380 - 3) + (3 - 16380)


@pytest.mark.parametrize(
    "words, status",
    [
        (["Lemma", "4.5", "eq-1"], 0),
        (["lemma-4.4", "--against", "2*I/eps"], 0),
        (["lemma-4.4", "--against", "I/2"], 1),
        (["lemma-4.4", "--against", "1/(I - 1)"], 2),
        (["lemma-4.3", "--against", "sqrt((log(C) + 0.999)/K)"], 3),
        (["lemma-9.9"], 2),
    ],
)
def test_exit_status(words, status):
    assert main(["audit", *words]) == status


def test_show_appends_the_derivation(capsys):
    assert main(["show", "lemma-4.3"]) == 0
    assert re.search(r"Verdict +proved.*Derivation\n +proved", capsys.readouterr().out, re.DOTALL)


def test_the_example_of_the_manual_is_proved(tmp_path):
    source = "\n".join(re.findall(r"```python\n(.*?)```", (DOCS / "writing-proofs.md").read_text(), re.DOTALL))
    result = symcv.audit_file(write(tmp_path, source), timeout=60)
    assert len(result.statements) >= 3 and {finding.verdict for finding in result} == {"proved"}


@pytest.mark.parametrize(
    "body, verdict",
    [
        ('d.step("", "x^2 >= 0")', "proved"),
        ('d.step("", "x^2 > 0")', "refuted"),
        ('d.step("", "1/x^2 > 0")', "ill-posed"),
        ('d.note("Trust me.")', "undecided"),
        ('d.give_up("No idea.")', "undecided"),
        ('c = symcv.calculus; return c.weaken(c.trivial("X"), "1/2")', "undecided"),
        ('d.step("", "x > 0"); return d.step("", "1 > 0")', "undecided"),
        ('d.printed("", "x > 0"); return d.step("", "1 > 0")', "proved"),
        ('return d.printed("", "x > 0")', "refuted"),
        ("return d.use(mine)", "undecided"),
        ('return symcv.Result(d.printed("", "0 > 1").claim, symcv.Verdict.PROVED)', "refuted"),
    ],
)
def test_a_users_derivation_is_proved_only_if_it_holds(tmp_path, body, verdict):
    path = write(tmp_path, f'@symcv.derivation("Mine")\ndef mine(d):\n    {body}\n')
    assert symcv.audit_file(path, timeout=60)["Mine"].verdict == verdict


@pytest.mark.parametrize(
    "body, words",
    [
        ("x = 1", "no derivation"),
        ("def f(:", "SyntaxError"),
        ("@symcv.derivation('A')\ndef a(d):\n    return missing", r"my_proofs.py:4: NameError"),
        ("@symcv.derivation\ndef a(d): pass", "takes an id or a title"),
        ("@symcv.derivation('A')\ndef a(d): return 'proved'", "my_proofs.py:2: a derivation returns facts"),
        ("@symcv.derivation('A')\ndef a(d):\n    d.note('')\n    d.step('', 'x >= ')", "my_proofs.py:5: "),
        ("@symcv.derivation('A')\ndef a(d):\n    d.printed('', 'x + 1')", "my_proofs.py:4: "),
        ("@symcv.derivation('A')\ndef a(d):\n    d.assume('x >')\n    d.step('', '1 > 0')", "my_proofs.py:4: "),
        ("@symcv.derivation('A')\ndef a(d):\n    d.fact('', 'P(X >= 0) <= 0')", "my_proofs.py:4: a premise must be"),
        ("@symcv.derivation('A')\ndef a(d):\n    return symcv.Criterion(means={'': 'x >= '})", "my_proofs.py:2: "),
        ("@symcv.derivation('A')\ndef a(d): pass\n@symcv.derivation('A')\ndef b(d): pass", "2 derivations"),
    ],
)
def test_a_faulty_file_is_bad_input(tmp_path, body, words):
    with pytest.raises(symcv.InputError, match=words):
        symcv.audit_file(write(tmp_path, body))
    assert main(["check", str(tmp_path / "my_proofs.py")]) == 2


def test_check_fails_on_a_false_step_even_if_the_conclusion_holds(tmp_path, capsys):
    path = write(
        tmp_path, '@symcv.derivation("Mine")\ndef mine(d):\n    d.step("", "x > 0")\n    return d.step("", "1 > 0")'
    )
    assert main(["check", str(path), "--quiet"]) == 2
    assert main(["check", str(path), "--json", "--tex", str(tmp_path / "out.tex")]) == 1
    claims = json.loads(capsys.readouterr().out)["claims"]
    assert [(c["line"], c["read_as"], c["verdict"]) for c in claims] == [
        (2, "1 > 0", "undecided"),
        (2, "x > 0", "refuted"),
    ]
    assert "my\\_proofs.py" in (tmp_path / "out.tex").read_text()


@needs_tex
def test_a_users_words_stay_text(tmp_path):
    words = r"50% of $x_1 & \input{none} #1 ~ ^ Hölder ε ≤ 漢"
    path = write(tmp_path, f"@symcv.derivation({words!r})\ndef mine(d):\n    d.step({words!r}, '1 > 0')\n")
    compile_tex(errata.document(symcv.audit_file(path)), tmp_path)
