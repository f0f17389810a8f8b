"""The common case of an evaluation as one generated function: rational inputs that plainly meet the hypotheses."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx, fmpq

from symcv.core.tree import BINDERS, ONE, Node, links, subterms, variable
from symcv.numeric.balls import LOCK, QUICK_EXPONENTS, compile_ball
from symcv.numeric.costs import require_affordable
from symcv.numeric.exact import ball
from symcv.numeric.inputs import Ratio, ratio
from symcv.numeric.savings import compile_sparing, fewer_exponentials

_OPERATORS = {"add": " + ", "mul": " * ", "div": " / "}
_FIELD = {"number", "variable", "neg", *_OPERATORS}
_SMALL = 16  # nodes; the text of a test on integers repeats each denominator, and squares of squares grow
_HIGH = 768  # bits, from which exact rationals and a rough first pass pay for themselves

# This is `precision` written out, since entering that costs as much as an exponential does.
_TEMPLATE = """
def point({arguments}):
    {checks}
    acquire()
    outer = ctx.prec
    try:
        ctx.prec = {bits}
        {steps}
    except ZeroDivisionError:
        return None
    finally:
        ctx.prec = outer
        release()
"""


@lru_cache(maxsize=1024)
def compile_point(
    tree: Node,
    hypotheses: tuple[Node, ...],
    names: tuple[str, ...],
    bits: int,
    finish: Callable[[arb], Any] = lambda x: x if x.is_finite() else None,
) -> Callable[..., Any]:
    """A function of one raw value for each name. It gives `finish` of a ball around the formula, at this precision.

    It gives None unless every value is rational and every hypothesis holds beyond doubt. None decides nothing: the
    exact route then finds the answer or the fault.
    """
    if any(term.op in BINDERS or term.op == "derivative" for term in subterms(tree, *hypotheses)):
        return lambda *_: None
    require_affordable(tree, bits)
    source = _Source(names, bits)
    for link in (link for hypothesis in hypotheses for link in links(hypothesis)):
        source.require(link)
    return source.function(tree, finish)


@lru_cache(maxsize=1024)
def compile_test(
    hypotheses: tuple[Node, ...], names: tuple[str, ...]
) -> Callable[[Iterable[Sequence[Ratio | None]]], list[bool]]:
    """A function that says of each point whether it is rational and meets every hypothesis beyond doubt."""
    conditions = [link for hypothesis in hypotheses for link in links(hypothesis)]
    if not names or not all(map(_is_on_integers, conditions)):
        point = compile_point(ONE, hypotheses, names, 128)
        return lambda points: [all(x) and point(*(Fraction(*pair) for pair in x if pair)) is not None for x in points]
    index = {name: i for i, name in enumerate(names)}
    tests = " and ".join(f"({_integer_test(condition, index)})" for condition in conditions) or "True"
    pairs = "".join(f"(a{i}, b{i}), " for i in index.values())
    scope: dict[str, Any] = {}
    exec(f"def meets(point):\n {pairs} = point\n return bool({tests})", scope)
    meets = scope["meets"]
    return lambda points: [all(point) and meets(point) for point in points]


def _is_on_integers(condition: Node) -> bool:
    return condition.size <= _SMALL and all(term.op in _FIELD for term in subterms(*condition.args))


class _Source:
    """Straight-line code, in which value i is x{i}, which is a{i}/b{i}. No text of a user's reaches it."""

    def __init__(self, names: Sequence[str], bits: int) -> None:
        self._index, self._bits = {name: i for i, name in enumerate(names)}, bits
        self._scope: dict[str, Any] = {"arb": arb, "ctx": ctx, "fmpq": fmpq, "ratio": ratio}
        self._exact: dict[Node, str | None] = {}
        self._checks: list[str] = []  # on integers, before the lock is taken
        self._steps: list[str] = []
        for i in self._index.values():
            self._checks += [
                f"if type(x{i}) is int: a{i} = x{i}; b{i} = 1",
                f"elif pair := ratio(x{i}): a{i}, b{i} = pair",
                "else: return None",
            ]

    def require(self, condition: Node) -> None:
        if _is_on_integers(condition):
            self._checks.append(f"if not ({_integer_test(condition, self._index)}): return None")
        elif condition.op == "integer":
            self._steps.append(f"if not {self._ball(condition.args[0])}.is_integer(): return None")
        else:
            gap = self._ball(condition.args[0] - condition.args[1])
            self._steps.append(f"if not {gap} {_python(condition.op)} 0: return None")

    def function(self, tree: Node, finish: Callable[[arb], Any]) -> Callable[..., Any]:
        result = f"return finish({self._ball(tree)})"
        text = _TEMPLATE.format(
            arguments=", ".join(f"x{i}" for i in self._index.values()),
            checks="\n    ".join(self._checks),
            bits=self._bits,
            steps="\n        ".join([*self._steps, result]),
        )
        scope: dict[str, Any] = self._scope | {"acquire": LOCK.acquire, "release": LOCK.release, "finish": finish}
        exec(text, scope)
        return scope["point"]  # type: ignore[no-any-return]

    def _constant(self, value: object) -> str:
        self._scope[name := f"c{len(self._scope)}"] = value
        return name

    def _ball(self, tree: Node) -> str:
        """The call that encloses the tree. Its constant parts are enclosed now, once."""
        operands: dict[Node, tuple[Node, str]] = {}

        def operand(term: Node) -> str | None:
            if not term.variables:
                # An operand is taken to be defined, so a constant that may not be stays in the formula.
                return self._constant(value) if (value := ball(term, self._bits)).is_finite() else None
            if self._bits >= _HIGH:
                return (name := self._rational(term)) and f"arb({name})"
            i = self._index[term.value] if term.op == "variable" else None
            return None if i is None else f"arb(a{i}) if b{i} == 1 else arb(a{i}) / b{i}"

        def rest(term: Node) -> Node:
            if term.rational in QUICK_EXPONENTS:
                return term
            if term not in operands and (text := operand(term)):
                operands[term] = variable(f"v{len(operands)}"), text
            return operands[term][0] if term in operands else Node(term.op, tuple(map(rest, term.args)))

        remainder = rest(fewer_exponentials(tree))
        names = [name.value for name, _ in operands.values()]
        function = (compile_sparing if self._bits >= _HIGH else compile_ball)(remainder, names)
        return f"{self._constant(function)}({', '.join(text for _, text in operands.values())})"

    def _rational(self, term: Node) -> str | None:
        """The name of the term's exact value, if only the four operations and squares lead to it."""
        if term not in self._exact:
            self._exact[term] = self._emit(term)
        return self._exact[term]

    def _emit(self, term: Node) -> str | None:
        if term.rational is not None:
            return self._constant(fmpq(*term.rational.as_integer_ratio()))
        is_square = term.op == "pow" and term.args[1].rational == 2 and term.size <= _SMALL
        if term.op == "variable":
            i = self._index[term.value]
            value = f"fmpq(a{i}, b{i})"
        elif term.op in _FIELD and all(operands := [self._rational(arg) or "" for arg in term.args]):
            value = f"-{operands[0]}" if term.op == "neg" else _OPERATORS[term.op].join(operands)
        elif is_square and (base := self._rational(term.args[0])):
            value = f"{base} * {base}"
        else:
            return None
        self._steps.append(f"{(name := f'q{len(self._steps)}')} = {value}")
        return name


def _python(relation: str) -> str:
    return "==" if relation == "=" else relation


def _integer_test(condition: Node, index: dict[str, int]) -> str:
    """Source that decides a condition on rational terms, where a variable is a{i}/b{i} and denominators are > 0."""
    nonzero: list[str] = []

    def times(*factors: str) -> str:
        return "0" if "0" in factors else "*".join(factor for factor in factors if factor != "1") or "1"

    def fraction(node: Node) -> tuple[str, str]:
        if node.rational is not None:
            top, bottom = node.rational.as_integer_ratio()
            return tuple(str(x) if abs(x) < 10 else hex(x) for x in (top, bottom))  # type: ignore[return-value]
        if node.op == "variable":
            return f"a{index[node.value]}", f"b{index[node.value]}"
        (a, b), *others = map(fraction, node.args)
        for c, d in others:
            if node.op == "div":
                nonzero.append(c)
                a, b = times(a, d, c), times(b, c, c)
            else:
                a, b = times(a, c) if node.op == "mul" else f"({times(a, d)} + {times(c, b)})", times(b, d)
        return f"-{a}" if node.op == "neg" else a, b

    (a, b), *other = map(fraction, condition.args)
    if condition.op == "integer":
        return " and ".join([*nonzero, f"not {a} % ({b})"])
    [(c, d)] = other
    return " and ".join([*nonzero, f"{times(a, d)} {_python(condition.op)} {times(c, b)}"])
