"""Evidence for a verdict, and the one function that turns evidence into a verdict."""

from dataclasses import dataclass, field, fields
from types import UnionType
from typing import Any, get_args

from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.tree import BINDERS, Node, substitute, subterms
from symcv.core.verdicts import Verdict
from symcv.kernel.claims import Claim, Point
from symcv.kernel.goals import FACT_RELATIONS, Fact, Goal, Rejected
from symcv.kernel.proofs import Proof, check, require
from symcv.kernel.rules import RULES
from symcv.numeric.exact import Undecidable, Undefined, holds, resolve


@dataclass(frozen=True)
class Certificate:
    """Proofs of the claim's goals, or of its contradiction, or a point at which it fails.

    Where a point is not enough, since an integral or a series has to be bounded there, `proofs` deny `link` at it.
    """

    claim: Claim
    proofs: tuple[Proof, ...] = ()
    witness: Point | None = field(default=None, hash=False)
    contradictory: bool = False
    link: int = 0

    def verdict(self) -> Verdict:
        """Check the evidence. Raises `Rejected` if it does not hold up."""
        try:
            return self._verdict()
        except (InputError, RecursionError) as error:
            raise Rejected(str(error)) from error

    def _verdict(self) -> Verdict:
        claim = self.claim
        if self.witness is None:
            self._check([claim.contradiction] if self.contradictory else claim.goals)
            return Verdict.ILL_POSED if self.contradictory else Verdict.PROVED
        closed = not any(value.variables for value in self.witness.values())
        require(closed and self.witness.keys() == claim.variables, "the witness must give a number for each variable")
        for value in self.witness.values():
            resolve(value)
        if not self.proofs:
            return _verdict_at(claim, self.witness)
        require(0 <= self.link < len(claim.links), "the claim has no such link")
        self._check(claim.denial(self.link, self.witness).goals)
        return Verdict.REFUTED

    def _check(self, goals: list[Goal]) -> None:
        require(len(goals) == len(self.proofs), "the proofs do not fit the claim")
        for goal, proof in zip(goals, self.proofs, strict=True):
            _require_well_formed(proof)
            check(goal, proof)


def _verdict_at(claim: Claim, point: Point) -> Verdict:
    def is_undefined(term: Node) -> bool:
        try:
            resolve(substitute(without_derivatives(term), point))
        except Undefined:
            return True
        return False

    require(all(holds(substitute(h, point)) for h in claim.hypotheses), "a hypothesis fails at the witness")
    if not any(is_undefined(side) for link in claim.links for side in link.args):
        failing = (_certainly_fails(substitute(link, point)) for link in claim.links)
        require(any(failing), "the claim does not fail at the witness")
        return Verdict.REFUTED
    # A derivative may exist where its formula is undefined, as that of x*abs(x) does at 0.
    derivatives = [part for part in subterms(claim.statement) if part.op == "derivative"]
    require(not derivatives or all(x.op not in BINDERS for x in subterms(claim.statement)), "a derivative may exist")
    if (first := next(filter(is_undefined, derivatives), None)) is not None:
        require(is_undefined(first.args[0]), "a derivative may exist where its formula is undefined")
    return Verdict.ILL_POSED


def _certainly_fails(link: Node) -> bool:
    try:
        return not holds(link)
    except Undecidable:
        return False


def _require_well_formed(proof: Proof) -> None:
    """Hold each argument to its type: a step of 1/2 or a cut at a float would be unsound."""
    rule = type(proof.rule)
    require(rule in RULES.values(), f"{rule.__name__} is not a rule of the kernel")
    fitting = (_fits(field.type, getattr(proof.rule, field.name)) for field in fields(rule))
    require(all(fitting), f"an argument of {rule.__name__} is of the wrong kind")
    for premise in proof.premises:
        _require_well_formed(premise)


def _fits(kind: Any, value: Any) -> bool:
    parts = get_args(kind)
    if isinstance(kind, UnionType):
        return any(_fits(part, value) for part in parts)
    if parts and type(value) is tuple:
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(parts) == len(value) and all(map(_fits, parts, value))
    if kind is Fact:
        return type(value) is Fact and type(value.term) is Node and value.relation in FACT_RELATIONS
    return type(value) is kind
