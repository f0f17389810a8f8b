"""The audit's statements, facts and notes in LaTeX, in pieces that fit a page."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from symcv.calculus.quantities import MODEL, is_expectation
from symcv.calculus.statements import Area, Mean, Shatter, Statement, Tail
from symcv.catalog import Measure, Premise, Target
from symcv.core.errors import InputError
from symcv.core.tree import RELATIONS, Node, links, substitute, variable
from symcv.report.tex import powers_of_ten
from symcv.syntax import read, to_latex

_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_QUANTITIES = {
    "R_CV": r"\widehat{R}_{CV}",
    "Rtilde_n": r"\widetilde{R}_n",
    "Rhat_n": r"\widehat{R}_n",
    "Rbar": r"\overline{R}",
    "Ybar": r"\overline{Y}",
}
_NOTATION = {
    Measure.TAIL: r"\Pr\left(%(x)s \ge %(at)s\right)",
    Measure.STRICT_TAIL: r"\Pr\left(%(x)s > %(at)s\right)",
    Measure.MEAN: r"\mathbb{E}\left[%(x)s\right]",
    Measure.MOMENT: r"\mathbb{E}\left[%(x)s^{%(at)s}\right]",
    Measure.POSITIVE_NORM: r"\mathbb{E}\left[%(x)s_+^{%(at)s}\right]^{1/%(at)s}",
    Measure.MGF: r"\mathbb{E}\left[e^{%(at)s %(x)s}\right]",
    Measure.LOWER_TAIL_AREA: r"\int_0^1 \Pr\left(%(x)s \le -x\right) dx",
    Measure.VALUE: "%(x)s",
    Measure.SHATTER: r"\mathcal{S}\left(%(at)s\right)",
}
_LONG = 40  # nodes, beyond which a formula is offered to TeX in pieces
_NAMED_ALONE = re.compile(r"eps|sigma|gamma|alpha|beta|delta|theta|omega|Rbar|Ybar|[a-zA-Z]")


def latex(node: Node) -> str:
    """As `to_latex`, with the random quantities in the paper's notation and large numbers as powers of 10."""
    names = sorted(name for name in node.variables if name in _QUANTITIES or name in MODEL or is_expectation(name))
    holders = {name: variable(f"Q_{i}Q") for i, name in enumerate(names)}
    text = to_latex(substitute(node, holders))
    for name, holder in holders.items():
        text = text.replace(to_latex(holder), _symbol(name))
    return powers_of_ten(text)


def _symbol(name: str) -> str:
    if is_expectation(name):
        return rf"\mathbb{{E}}[{latex(read(name[2:-1]))}]"
    stem, _, index = name.partition("_")
    return _QUANTITIES.get(name) or rf"\mathrm{{{stem}}}_{{\mathrm{{{index}}}}}"


def pieces(node: Node) -> list[str]:
    """LaTeX for a formula, cut where a line may break."""
    if node.op in RELATIONS:
        return _joined([pieces(side) for side in node.args], _SIGNS.get(node.op, node.op))
    if node.op == "and":
        first, *rest = parts = links(node)
        if all(a.op in RELATIONS and b.op in RELATIONS and a.args[1] is b.args[0] for a, b in pairwise(parts)):
            return [*pieces(first), *(piece for link in rest for piece in after(link.op, pieces(link.args[1])))]
        return _joined([pieces(part) for part in parts], r"\text{ and }")
    if node.size > _LONG and node.op == "add":
        return [*pieces(node.args[0]), *(piece for term in node.args[1:] for piece in _summand(term))]
    if node.size > _LONG and node.op in ("min", "max"):
        *first_ones, last = (latex(branch) for branch in node.args)
        inner = [*(rf"{branch},\enspace" for branch in first_ones), rf"{last}\biggr)"]
        return [rf"\{node.op}\biggl({inner[0]}", *inner[1:]]
    return [latex(node)]


def _summand(term: Node) -> list[str]:
    """What is subtracted stays whole, so that it keeps its brackets."""
    return [f"{{}}{latex(term)}"] if term.op == "neg" else after("+", pieces(term))


def after(sign: str, parts: list[str]) -> list[str]:
    return [f"{{}}{_SIGNS.get(sign, sign)} {parts[0]}", *parts[1:]]


def _joined(groups: list[list[str]], sign: str) -> list[str]:
    return [*groups[0], *(piece for group in groups[1:] for piece in after(sign, group))]


def target_latex(target: Target) -> str:
    x = " - ".join(latex(variable(quantity)) for quantity in (target.quantity, target.minus) if quantity)
    x = rf"\bigl\lvert {x} \bigr\rvert" if target.absolute else x
    return _NOTATION[target.measure] % {"x": x, "at": to_latex(read(target.at or "0"))}


def premise_latex(premise: Premise) -> str:
    return " ".join([target_latex(premise.target), *after(premise.relation, pieces(read(premise.formula)))])


def left_side(said: Statement) -> str | None:
    """What a fact bounds. None for one that is best put in words."""
    match said:
        case Tail(quantity, threshold):
            return _NOTATION[Measure.TAIL] % {"x": latex(quantity), "at": latex(threshold)}
        case Mean(quantity) | Area(quantity):
            return _NOTATION[Measure.MEAN if isinstance(said, Mean) else Measure.LOWER_TAIL_AREA] % {
                "x": latex(quantity)
            }
        case Shatter(points):
            return _NOTATION[Measure.SHATTER] % {"at": latex(points)}
    return None


def prose(words: str, text: Callable[[str], str], math: Callable[[str], str]) -> str:
    """Words in which plain-text formulas stand. A run that is plainly a formula is typeset, and the rest stays text.

    >>> prose("Put r = q - 1 in 64*(s + 2), as k-fold does.", str, "${}$".format)
    'Put $r = q - 1$ in $64(s + 2)$, as k-fold does.'
    """
    return " ".join(_runs(words.split(), text, math))


def _runs(words: list[str], text: Callable[[str], str], math: Callable[[str], str]) -> Iterator[str]:
    start = 0
    while start < len(words):
        reach = next((i for i in range(start, len(words)) if not _may_be_mathematics(words[i])), len(words))
        for end in range(reach, start, -1):
            run = " ".join(words[start:end])
            core = run.rstrip(".,;:")
            if (typeset := _typeset(core)) is not None:
                yield math(typeset) + text(run[len(core) :])
                break
        else:
            end = start + 1
            yield text(words[start])
        start = end


def _may_be_mathematics(word: str) -> bool:
    core = word.rstrip(".,;:")
    has_operator = bool(re.search(r"[*^_<>=+]|\w\(|\w/\w|^[-/]$|^-?\d", core.lstrip("(")))
    return (has_operator or bool(_NAMED_ALONE.fullmatch(core.strip("()")))) and not re.search(
        r"['%\\$@{}]|[a-z]-[a-z]{2}", core
    )


def _typeset(run: str) -> str | None:
    """Words side by side would be read as a product, so each space must stand beside an operator or a comma."""
    if re.search(r"[\w)!] [\w(]", run) or re.fullmatch(r"[\d.,()]+|[aAI]|\d+-\w+", run):
        return None
    if re.fullmatch(r"-?[\d.]+e[+-]?\d+", run):  # its exponent may be past what the reader takes
        return powers_of_ten(run)
    with suppress(InputError):
        return latex(read(run))
    return None
