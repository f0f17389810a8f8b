"""Stirling's formula as the proof of Lemma 4.6 uses it. The paper has the two exponents the wrong way round."""

from typing import Any

import sympy

import symcv
from symcv import Criterion, Derivation, derivation

from .rates import Test

r = sympy.Symbol("r", positive=True, integer=True)


def _moment_bound(as_printed: bool) -> Any:
    """The bound on (2r)!/(2^r r!) that the two sides of Stirling's formula give."""
    sides = symcv.bound("stirling", as_printed=as_printed).terms
    [n] = sides["upper"].expr.free_symbols
    ratio = sides["upper"].expr.subs(n, 2 * r) / (2**r * sides["lower"].expr.subs(n, r))
    return sympy.powsimp(sympy.expand_power_base(ratio))


@derivation()
def central_ratio(d: Derivation) -> Any:
    """A simple bound on the Gaussian moment E[N^(2r)]."""
    d.assume("n >= 1", "r >= 1", integers=["n", "r"])
    printed, right = (symcv.bound("stirling", as_printed=flag).terms for flag in (True, False))
    d.printed("Stirling's formula from below.", f"{printed['lower']} <= n!")
    d.instead("The other exponent belongs below.", f"{right['lower']} <= n!")
    d.printed("Stirling's formula from above.", f"n! <= {printed['upper']}")
    d.instead("The other exponent belongs above.", f"n! <= {right['upper']}")

    moment = symcv.bound("gaussian-moment").subs(q="r")
    wrong, bound = _moment_bound(as_printed=True), _moment_bound(as_printed=False)
    d.printed(
        "The bound that the paper draws from it, with its stray k read as 1.", f"{moment} <= {symcv.formula(wrong)}"
    )
    d.instead("The bound that the right formula gives.", f"{moment} <= {symcv.formula(bound)}")
    leading = sympy.limit(sympy.simplify(bound / (2 * r / sympy.E) ** r), r, sympy.oo) * (2 * r / sympy.E) ** r
    d.step(
        "The correction is below 1 either way, so the paper's next line stands.",
        f"{symcv.formula(bound)} <= {symcv.formula(leading)}",
    )
    return leading


@derivation("stirling")
def stirling(d: Derivation) -> Test:
    d.use(central_ratio)
    return lambda f: Criterion(means={"The factorial lies between the two sides.": f})
