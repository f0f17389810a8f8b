"""Certificates as plain data. The kernel checks whatever is read, so only the reading of the claim is trusted."""

from dataclasses import fields
from fractions import Fraction
from typing import Any

from symcv.core.errors import InputError
from symcv.core.tree import Node, number
from symcv.kernel.certificates import Certificate
from symcv.kernel.claims import Claim
from symcv.kernel.goals import FACT_RELATIONS, Fact
from symcv.kernel.proofs import Proof
from symcv.kernel.rules import RULES
from symcv.syntax import read, to_text

FORMAT = 1


def claim_data(claim: Claim) -> dict[str, Any]:
    given = [to_text(condition) for condition in claim.given]
    return {"claim": to_text(claim.statement), "given": given, "integers": sorted(claim.integers)}


def to_data(certificate: Certificate) -> dict[str, Any]:
    data = {"format": FORMAT, **claim_data(certificate.claim), "proofs": _write(certificate.proofs)}
    if certificate.witness is not None:
        witness = {name: to_text(value) for name, value in certificate.witness.items()}
        data |= {"witness": witness, "link": certificate.link}
    return data | {"contradictory": True} if certificate.contradictory else data


def from_data(data: Any) -> Certificate:
    try:
        if data["format"] != FORMAT:
            raise InputError(f"this symcv reads certificates of format {FORMAT}, not {data['format']!r}")
        integers = frozenset(_read(str, name) for name in _read(list, data["integers"]))
        claim = Claim(read(data["claim"]), tuple(map(read, _read(list, data["given"]))), integers)
        witness = {name: read(value) for name, value in data["witness"].items()} if "witness" in data else None
        proofs = tuple(map(_read_proof, data["proofs"]))
        contradictory, link = _read(bool, data.get("contradictory", False)), _read(int, data.get("link", 0))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"this is not a well-formed certificate ({type(error).__name__}: {error})") from error
    return Certificate(claim, proofs, witness, contradictory, link)


def _write(value: object) -> object:
    if isinstance(value, Proof):
        arguments = {field.name: _write(getattr(value.rule, field.name)) for field in fields(value.rule)}
        premises = {"premises": _write(value.premises)} if value.premises else {}
        return {"rule": type(value.rule).__name__, **arguments, **premises}
    if isinstance(value, tuple):
        return [_write(item) for item in value]
    if isinstance(value, Fraction):
        return to_text(number(value))
    return to_text(value) if isinstance(value, Node) else value


def _read_proof(data: Any) -> Proof:
    rule = RULES[data["rule"]]
    arguments = {field.name: _read(field.type, data[field.name]) for field in fields(rule)}
    return Proof(rule(**arguments), tuple(map(_read_proof, data.get("premises", ()))))


def _read(kind: Any, data: Any) -> Any:
    if kind in (str, int, bool, list, Fraction):
        if type(data) is not kind:
            raise TypeError(f"expected {kind.__name__}")
        return data
    if kind is Node:
        return read(data)
    if kind is Fact:
        term, relation = data
        if relation not in FACT_RELATIONS:
            raise ValueError("unknown relation")
        return Fact(read(term), relation)
    if kind == tuple[Fact, ...]:
        return tuple(_read(Fact, item) for item in data)
    return tuple(None if cut is None else (_read(str, cut[0]), _read(Fraction, read(cut[1]).rational)) for cut in data)
