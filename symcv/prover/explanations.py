"""Say in a few lines why a certificate holds, or where a search got stuck."""

from collections.abc import Iterator
from contextlib import suppress

from symcv.core.errors import InputError
from symcv.core.tree import Node, apply, substitute
from symcv.kernel.certificates import Certificate
from symcv.kernel.claims import Claim, Point
from symcv.kernel.goals import Goal
from symcv.numeric.digits import rounded
from symcv.numeric.exact import Undefined, holds, resolve
from symcv.prover.outlines import outline
from symcv.prover.readable import say
from symcv.syntax import to_text

_MOST_LINES, _FEWEST_FOR_A_LINK, _LONGEST_FORMULA = 8, 3, 110


def explain(certificate: Certificate) -> tuple[str, ...]:
    claim = certificate.claim
    if certificate.witness is not None:
        return tuple(_values_at(claim, certificate.witness))
    if certificate.contradictory:
        return ("The hypotheses contradict each other.",)
    lines, is_whole = list[str](), True
    for link, goal, proof in zip(claim.links, claim.goals[1:], certificate.proofs[1:], strict=True):
        own, is_all = outline(goal, proof, max(_MOST_LINES // len(claim.links), _FEWEST_FOR_A_LINK))
        lines += [f"For {_short(link)}:", *(f"  {line}" for line in own)] if len(claim.links) > 1 else own
        is_whole &= is_all
    return (*lines,) if is_whole else (*lines, "The certificate has the other steps.")


def describe(goal: Goal) -> str:
    given = ", ".join(say(fact) for fact in goal.given if fact.relation != "defined")
    return _clipped(say(goal.claim)) + (f" given {_clipped(given)}" if given else "")


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_FORMULA else text[: _LONGEST_FORMULA - 4] + " ..."


def _short(node: Node) -> str:
    return _clipped(to_text(node))


def _values_at(claim: Claim, point: Point) -> Iterator[str]:
    place = "at " + ", ".join(f"{name} = {_short(value)}" for name, value in point.items()) if point else "as it stands"
    try:
        sides = [[resolve(substitute(side, point)) for side in link.args] for link in claim.links]
    except Undefined as error:
        yield f"Undefined {place}: {_short(error.term)} needs {_short(error.condition)}."
        return
    except InputError:
        sides = []
    yield f"False {place}."
    for link, values in zip(claim.links, sides, strict=False):
        with suppress(InputError):
            if not holds(Node(link.op, tuple(values))):
                for digits in 6, 12, 24, 48, 96:
                    shown = [str(rounded(value, digits)) for value in values]
                    if shown[0] != shown[-1] or holds(apply("=", values[0], values[-1])):
                        break
                yield from (
                    f"{_short(side)} = {value}"
                    for side, value in zip(link.args, shown, strict=True)
                    if side.rational is None
                )
                return
