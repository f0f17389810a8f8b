"""The means of functions of a random variable whose law is known."""

from collections.abc import Callable, Iterator
from itertools import product

from symcv.algebra.polynomials import monomial_tree
from symcv.checking.operators.independence import MEAN, random_in
from symcv.checking.operators.normal import Normal
from symcv.checking.operators.trees import Range, body_at, fresh, put, slope
from symcv.core.functions import exp
from symcv.core.tree import ONE, ZERO, Node, apply, number

_HIGHEST_MOMENT = 6
# The mean of any function, given that function and the parameters.
_AVERAGES: dict[str, Callable[..., Node]] = {
    "Rademacher": lambda f: (f(ONE) + f(number(-1))) / 2,
    "Bernoulli": lambda f, p: p * f(ONE) + (1 - p) * f(ZERO),
    "uniform": lambda f, a, b: Range("total:span", (a, b)).over(x := fresh(), f(x)) / (b - a),
}
# The mean of e^(sX).
_GENERATING: dict[str, Callable[..., Node]] = {
    "normal": lambda s, mean, variance: exp(s * mean + s**2 * variance / 2),
    "Poisson": lambda s, mean: exp(mean * (exp(s) - 1)),
    "binomial": lambda s, n, p: (1 - p + p * exp(s)) ** n,
    "Laplace": lambda s, scale: 1 / (1 - s**2 * scale**2),
}


def has_law(name: str, mean: Node, *parameters: Node) -> Node:
    """The statement on the variable of which this is the mean."""
    return apply("=", apply(f"call:law {name}", mean, *parameters), 1)


def of_known_laws(roots: list[Node], atoms: list[Node], normal: Normal) -> Iterator[Node]:
    stated = [root.args[0] for root in roots[1:] if root.op == "=" and root.args[0].op.startswith("call:law ")]
    outcome = fresh()
    for law, each in product(stated, (atom for atom in atoms if atom.op == MEAN.op)):
        name, (mean, *parameters) = law.op.removeprefix("call:law "), law.args
        x, body = normal.normal(body_at(mean, outcome)), body_at(each, outcome)
        if random_in(body, outcome) != {x}:
            continue
        if name in _AVERAGES:
            yield apply("=", each, _AVERAGES[name](lambda value: put(body, {x: value}), *parameters))  # noqa: B023
        elif (form := power_and_rate(body, x, normal)) and (name != "Laplace" or form[1] is ZERO):
            value = _GENERATING[name](s := fresh(), *parameters)
            for _ in range(form[0]):
                value = slope(value, s)
            yield apply("=", each, normal.normal(put(value, {s: form[1]})))


def power_and_rate(body: Node, x: Node, normal: Normal) -> tuple[int, Node] | None:
    """The k and s for which a term is x^k e^(sx)."""
    terms = normal.poly(body).terms
    if len(terms) != 1:
        return None
    [(monomial, _)] = terms.items()
    power = dict(monomial).get(x, 0)
    rest = monomial - {(x, power)}
    if any(base.op != "exp" for base, _ in rest):
        return None
    rate = normal.normal(put(slope(monomial_tree(rest), x), {x: ZERO}))
    is_so = power in range(_HIGHEST_MOMENT + 1) and not normal.poly(
        body - x**power * exp(rate * x) if power else body - exp(rate * x)
    )
    return (int(power), rate) if is_so else None
