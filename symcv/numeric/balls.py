"""Formulas in Arb's ball arithmetic. One contract: a finite result encloses the value, and the value exists."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from threading import RLock
from typing import Any

from flint import acb, arb, ctx, fmpq

from symcv.core.derivatives import without_derivatives
from symcv.core.functions import FUNCTIONS, unfold
from symcv.core.tree import Node

LOCK = RLock()
NAN = arb("nan")
QUICK_EXPONENTS = 2, Fraction(1, 2)  # left as literals, these take a product or a root, not a general power
_LONGEST_LINE = 100  # operands: Python cannot compile one very long expression
_MOST_STEPS = 10_000  # Arb walks a polygamma function's operand up to zero in whole steps, and cannot be interrupted


class precision:
    """Set Arb's precision, which all threads share, for one block."""

    __slots__ = ("_bits", "_outer")

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        LOCK.acquire()
        self._outer = ctx.prec
        ctx.prec = self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._outer
        LOCK.release()


def to_ball(value: Fraction | int) -> arb:
    return arb(value.numerator) if value.denominator == 1 else arb(fmpq(value.numerator, value.denominator))


def to_fraction(point: arb) -> Fraction:
    """The midpoint of a finite ball, whose exponent must be small enough to write out."""
    mantissa, exponent = map(int, point.mid().man_exp())
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def _power(base: arb, exponent: arb) -> arb:
    result = base**exponent
    if not result.is_finite() and exponent.is_integer() and exponent > 0:
        # Arb has no power of a ball centred on zero.
        return arb(0, (base.abs_upper() ** exponent).upper()) if base.is_finite() else NAN
    return result


def _polygamma(order: arb, x: arb) -> arb:
    if order > 0 and not x > -_MOST_STEPS:
        return NAN
    if order.is_zero():
        return x.digamma()
    return acb(x).polygamma(acb(order)).real if order.is_integer() and order >= 0 else NAN


def _binomial(n: arb, k: arb) -> arb:
    if k.is_integer() and 0 <= k <= 256:
        return (n - k + 1).rising(k) / k.fac()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _erfc(x: arb) -> arb:
    # Far out, Arb's own bound on the effect of the radius swamps the value. The function is monotone.
    return x.lower().erfc().union(x.upper().erfc()) if x > 4 and not x.is_exact() else x.erfc()


_SPECIAL: dict[str, Callable[..., arb]] = {"erfc": _erfc, "pow": _power, "polygamma": _polygamma, "binomial": _binomial}
_TOTAL = {"add", "neg", "mul"} | {name for name, function in FUNCTIONS.items() if not function.domain}


@lru_cache(maxsize=1 << 12)
def _compile(node: Node, names: tuple[str, ...]) -> Callable[..., arb]:
    # The source holds generated names only: no text of the formula reaches it.
    scope: dict[str, Any] = {"arb": arb, "NAN": NAN, **{f"_{name}": rule for name, rule in _SPECIAL.items()}}
    lines: list[str] = []
    partial: list[str] = []
    done: dict[Node, str] = {}

    def constant(value: object) -> str:
        scope[name := f"c{len(scope)}"] = value
        return name

    def expression(term: Node) -> str:
        op = term.op
        if term.rational is not None:
            return f"arb({constant(fmpq(term.rational.numerator, term.rational.denominator))})"
        if op in ("e", "pi"):
            return "arb.const_e()" if op == "e" else "arb.pi()"
        if op in ("add", "mul") and len(term.args) > _LONGEST_LINE:
            half = len(term.args) // 2
            return expression(Node(op, (Node(op, term.args[:half]), Node(op, term.args[half:]))))
        if op == "add":
            rest = term.args[1:]
            return emit(term.args[0]) + "".join(f"-{emit(x.args[0])}" if x.op == "neg" else f"+{emit(x)}" for x in rest)
        if op not in ("neg", "mul", "div", "pow", *FUNCTIONS):
            return "NAN"
        if op == "pow" and term.args[1].rational == 2:
            return f"{emit(term.args[0])}*{emit(term.args[0])}"
        if op == "pow" and term.args[1].rational == -1:
            return f"1/{emit(term.args[0])}"
        if op == "pow" and term.args[1].rational == Fraction(1, 2):
            return f"{emit(term.args[0])}.sqrt()"
        if op in FUNCTIONS and op not in _SPECIAL and not FUNCTIONS[op].ball:
            return emit(unfold(term))
        first, *others = operands = [emit(arg) for arg in term.args]
        if op in _SPECIAL:
            return f"_{op}({', '.join(operands)})"
        if op in FUNCTIONS:
            return first + "".join(f".{FUNCTIONS[op].ball}({other})" for other in others or [""])
        return f"-{first}" if op == "neg" else ("*" if op == "mul" else "/").join(operands)

    def emit(term: Node) -> str:
        if term not in done:
            if term.op == "variable":
                done[term] = f"v{names.index(term.value)}"
            elif term.rational is not None and term.rational.denominator == 1:
                done[term] = constant(arb(term.rational.numerator))  # exact at every precision
            else:
                value = expression(term)
                done[term] = f"t{len(lines)}"
                lines.append(f"{done[term]}={value}")
                # A later step can hide a failure (nan**0 is 1), so each partial one is checked.
                if term.args and term.op not in _TOTAL and term.rational is None or value == "NAN":
                    partial.append(f"{done[term]}.is_finite()")
        return done[term]

    result = emit(without_derivatives(node))
    lines.append(f"return {result} if {' and '.join(partial) or True} else NAN")
    arguments = ",".join(f"v{i}" for i in range(len(names)))
    exec(f"def formula({arguments}):\n " + "\n ".join(lines), scope)
    formula: Callable[..., arb] = scope["formula"]
    return formula


def compile_ball(node: Node, names: Sequence[str]) -> Callable[..., arb]:
    """A function of one ball per name, to be called under `precision`. Sums, integrals and limits give nan.

    >>> from symcv.core.tree import variable
    >>> x = variable("x")
    >>> [compile_ball(x / x, ["x"])(arb(value)).is_finite() for value in (0, 2)]
    [False, True]
    """
    return _compile(node, tuple(names))
