import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import symcv
from symcv.kernel.rules import RULES
from symcv.prover.decide import replay
from symcv.prover.saving import from_data, to_data

SAVED = json.loads((Path(__file__).parent.parent / "cases" / "certificates-format-1.json").read_text())


def steps(data):
    for step in data.get("proofs", data.get("premises", [])):
        yield step
        yield from steps(step)


def verdict_of(data):
    try:
        return replay(data).verdict
    except symcv.InputError:
        return "malformed"


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved["certificate"]["claim"])
def test_a_saved_certificate_still_opens_whole(saved):
    result = replay(saved["certificate"])
    assert result.verdict == saved["verdict"] and result.explanation
    assert from_data(result.certificate) == from_data(saved["certificate"])


def test_the_saved_certificates_use_every_rule():
    assert {step["rule"] for saved in SAVED for step in steps(saved["certificate"])} == RULES.keys()


def test_a_proof_attached_to_a_false_claim_proves_nothing(corpus):
    rng = random.Random(0)
    proofs = [to_data(found) for case, found in corpus if found and case["truth"]]
    for case, _ in corpus:
        statement = {key: case[key] for key in ("claim", "given", "integers")}
        for data in rng.sample(proofs, 8) if not case["truth"] else ():
            assert verdict_of(data | statement) in ("undecided", "malformed")


def test_a_witness_attached_to_a_true_claim_refutes_nothing(corpus):
    witnesses = [to_data(found) for case, found in corpus if not case["truth"]]
    for case, found in corpus:
        for data in witnesses if found and case["truth"] else ():
            if data["witness"].keys() == found.claim.variables:
                statement = {key: case[key] for key in ("claim", "given", "integers")}
                assert verdict_of(data | statement) == "undecided"


def changed(value, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice((-value, 0, value + 1))
    if isinstance(value, str):
        return rng.choice((f"({value}) + 1", f"-({value})", "0", "oo", "x", rng.choice(list(RULES))))
    return rng.choice((value[:-1], value[::-1], [], None))


def test_no_change_to_one_field_makes_a_proof_fit_the_reversed_claim(corpus):
    """A strict reversal is false, yet has the same terms, so that many steps still go through."""
    rng = random.Random(1)
    for found in (found for case, found in corpus if found and case["truth"]):
        data = to_data(found)
        relation = found.claim.statement.op
        data["claim"] = data["claim"].replace(relation, {"<=": ">", "<": ">=", ">=": "<", ">": "<="}[relation])
        assert verdict_of(data) == "undecided"
        for _ in range(6):
            mutant = copy.deepcopy(data)
            step = rng.choice(list(steps(mutant)))
            field = rng.choice(list(step))
            step[field] = changed(step[field], rng)
            assert verdict_of(mutant) in ("undecided", "malformed")


@pytest.mark.parametrize(
    ("claim", "given", "integers", "change"),
    [
        ("1 + x <= exp(x)", [], [], {"claim": "1 + x < exp(x)"}),
        ("log(1 + x) >= x - x^2", ["x >= -1/2"], [], {"given": ["x >= -7/10"]}),
        ("log(x) <= x - 1", ["x > 0"], [], {"given": ["x >= 0"]}),
        ("q^(1/q) <= 3^(1/3)", ["q >= 1"], ["q"], {"integers": []}),
        ("x^2 >= 0", [], [], {"contradictory": True}),
        ("x^2 >= 0", [], [], {"proofs": []}),
    ],
)
def test_a_certificate_does_not_survive_a_change_to_its_statement(claim, given, integers, change):
    certificate = symcv.prove(claim, given, integers, timeout=60).certificate
    assert symcv.replay(certificate).verdict == "proved"
    assert symcv.replay(certificate | change).verdict == "undecided"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cannot read"),
        (b"\xff\x00\x01", "cannot read"),
        (json.dumps(SAVED[0]["certificate"]).encode()[:-9], "cannot read"),
        (b"[1]", "not a well-formed"),
        (b'{"format": 1}', "not a well-formed"),
        (b'{"format": 2}', "format 1, not 2"),
        (b"[" * 100_000, "cannot read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_refused(tmp_path, content, message):
    (file := tmp_path / "proof.json").write_bytes(content)
    with pytest.raises(symcv.InputError, match=message):
        symcv.replay(file)


def test_the_kernel_needs_neither_sympy_nor_the_search():
    program = (
        "import json, sys; from symcv.prover.saving import from_data\n"
        "for saved in json.load(sys.stdin): from_data(saved['certificate']).verdict()\n"
        "print([name for name in sys.modules if name.startswith(('sympy', 'mpmath', 'symcv.prover.search'))])"
    )
    done = subprocess.run([sys.executable, "-c", program], input=json.dumps(SAVED), capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
