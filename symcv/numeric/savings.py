"""Ways to evaluate a formula in balls with less work. They change how tight a ball is, never what it encloses."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from flint import arb

from symcv.core.functions import exp, log
from symcv.core.tree import E, Node, multiply, replace, subterms
from symcv.numeric.balls import compile_ball, precision

_ROUGH = 128  # bits


@lru_cache(maxsize=1024)
def fewer_exponentials(term: Node) -> Node:
    """The same value wherever the result is defined: x^(a/b)*exp(y) takes one exponential, not two."""
    if not term.args:
        return term
    args = [fewer_exponentials(arg) for arg in term.args]
    if term.op == "pow" and args[0] is E:
        return exp(args[1])
    if term.op == "mul":
        powers = [arg for arg in args if arg.op == "pow" and arg.args[1].op == "div" and arg.args[1].variables]
        exponentials = [arg for arg in args if arg.op == "exp"]
        for power, exponential in zip(powers, exponentials, strict=False):
            args.remove(power)
            args[args.index(exponential)] = exp(power.args[1] * log(power.args[0]) + exponential.args[0])
        return multiply(args)
    return Node(term.op, tuple(args))


def compile_sparing(node: Node, names: Sequence[str]) -> Callable[..., arb]:
    """As `compile_ball`, for high precision: a rough pass finds which branch of a minimum or maximum needs the bits."""
    whole = compile_ball(node, names)
    choice = next((term for term in subterms(node) if term.op in ("min", "max")), None)
    if choice is None:
        return whole
    branches = [compile_ball(arg, names) for arg in choice.args]
    beats = arb.__lt__ if choice.op == "min" else arb.__gt__

    @cache
    def taking(branch: Node) -> Callable[..., arb]:
        return compile_sparing(replace(node, choice, branch), names)

    def value(*balls: arb) -> arb:
        with precision(_ROUGH):
            rough = [branch(*balls) for branch in branches]
        if all(map(arb.is_finite, rough)):
            for branch, x in zip(choice.args, rough, strict=True):
                if sum(beats(x, other) for other in rough) == len(rough) - 1:
                    return taking(branch)(*balls)
        return whole(*balls)

    return value
