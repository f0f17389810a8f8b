"""A proof in outline: its main line of argument, in as much depth as fits in a few lines."""

from collections.abc import Iterator
from typing import NamedTuple

from symcv.core.tree import INFINITIES, ONE, Node, apply
from symcv.kernel import rules
from symcv.kernel.goals import ABSURD, Fact, Goal, context
from symcv.kernel.proofs import Proof, reduce_by
from symcv.prover.readable import factored, readable, say
from symcv.syntax import to_text

_WIDTH, _LONGEST_FORMULA = 116, 48
_ROUTINE = rules.Evident, rules.Domain, rules.WhereDefined, rules.Forget, rules.Product, rules.Finite
_ALGEBRAIC = *_ROUTINE, rules.Cases, rules.Have, rules.Let, rules.Substitute, rules.Sum, rules.Apply, rules.Polynomial
_SLIDING, _STEPPING = (rules.Monotone, rules.Arch), (rules.Induct, rules.Descend)


class Part(NamedTuple):
    """Steps that back up a sentence. They are the first to be left out."""

    heading: str
    steps: "list[Step]"


class Case(NamedTuple):
    conditions: tuple[Fact, ...]
    steps: "list[Step]"

    @property
    def heading(self) -> str:
        return _fitting(f"Where {' and '.join(map(say, self.conditions))}", "In one case")

    def within(self, outer: Fact) -> "Case":
        is_implied = context(self.conditions, frozenset()).is_evident(outer)
        return self if is_implied else Case((outer, *self.conditions), self.steps)


Step = str | Part | Case


def outline(goal: Goal, proof: Proof, most_lines: int) -> tuple[list[str], bool]:
    """The lines, and whether they are the whole outline."""
    steps = list(_steps(goal, proof))
    versions = [list(_lines(steps, depth)) for depth in range(most_lines + 1)]
    shown = next((lines for lines in reversed(versions) if len(lines) <= most_lines), versions[0][:most_lines])
    return shown, shown == list(_lines(steps, most_lines + 1))


def _lines(steps: list[Step], depth: int) -> Iterator[str]:
    for step in steps:
        if isinstance(step, str):
            yield step
        elif depth or isinstance(step, Case):
            inner = list(_lines(step.steps, depth - 1)) if depth else [_gist(step.steps)]
            if len(inner) == 1 and (not depth or len(step.heading + inner[0]) < _WIDTH):
                yield f"{step.heading}: {inner[0]}"
            else:
                yield from (f"{step.heading}:", *(f"  {line}" for line in inner))


def _gist(steps: list[Step]) -> str:
    last = [step for step in steps if not isinstance(step, Part)][-1]
    return last if isinstance(last, str) else "Split into further cases."


def _uses_only(proof: Proof, kinds: tuple[type, ...]) -> bool:
    return isinstance(proof.rule, kinds) and all(_uses_only(part, kinds) for part in proof.premises)


def _steps(goal: Goal, proof: Proof, named: frozenset[str] = frozenset()) -> Iterator[Step]:
    """`named` holds the variables of the terms just named, whose substitution goes without saying."""
    rule = proof.rule
    parts = list(zip(reduce_by(rule, goal), proof.premises, strict=True))
    if isinstance(rule, rules.Cases):
        yield from _cases(goal, rule, parts[1:])
        return
    if not (isinstance(rule, rules.Substitute) and rule.name in named) and (sentence := _sentence(goal, proof)):
        yield sentence
    if not parts:
        return
    # Side conditions are left out: that a term is defined, an identity, or what follows by algebra alone.
    lemmas = [part for part in parts[:-1] if ">" in part[0].claim.relation and not _uses_only(part[1], _ALGEBRAIC)]
    last, is_routine = parts[-1], _uses_only(parts[-1][1], _ROUTINE)
    if isinstance(rule, _SLIDING + _STEPPING):
        yield from (Part("There", list(_steps(*lemma))) for lemma in lemmas)
        if not is_routine:
            yield _backing(rule, *last)
    elif lemmas and is_routine:
        yield from (step for lemma in lemmas for step in _steps(*lemma))
    else:
        yield from (Part(f"To show {_fact(x.claim, 'a lemma')}", list(_steps(x, its))) for x, its in lemmas)
        yield from _steps(*last, named | rule.term.variables if isinstance(rule, rules.Let) else named)


def _backing(rule: rules.Monotone | rules.Arch | rules.Induct | rules.Descend, goal: Goal, proof: Proof) -> Part:
    """Why a term moves as it does. A run of derivatives that all vanish at one end is told at once."""
    if not isinstance(rule, rules.Monotone):
        return Part("The step" if isinstance(rule, _STEPPING) else "Its bend", list(_steps(goal, proof)))
    order = 1
    while proof.rule == rule and all(_uses_only(part, _ROUTINE) for part in proof.premises[:-1]):
        goal, proof, order = reduce_by(rule, goal)[-1], proof.premises[-1], order + 1
    heading = "Its derivative" if order == 1 else f"Likewise up to derivative {order}"
    return Part(heading, list(_steps(goal, proof)))


def _cases(goal: Goal, rule: rules.Cases, parts: list[tuple[Goal, Proof]]) -> Iterator[Step]:
    """Impossible cases are left out, and so is an edge that algebra settles."""
    relations = ("<", "=", ">") if rule.zero_apart else ("<", ">=")
    cases = {relation: part for relation, part in zip(relations, parts, strict=True) if not _is_void(*part)}
    if len(cases) > 1 and "=" in cases and _uses_only(cases["="][1], _ALGEBRAIC):
        del cases["="]
    if len(cases) <= 1:
        yield from _steps(*next(iter(cases.values()), parts[-1]))
        return
    for relation, part in cases.items():
        condition, steps = goal.context.normal(Fact.of(apply(relation, rule.term, 0))), list(_steps(*part))
        inner = [step.within(condition) for step in steps if isinstance(step, Case)]
        is_flat = len(inner) == len(steps) and all(case.heading.startswith("Where") for case in inner)
        yield from inner if is_flat else [Case((condition,), steps)]


def _is_void(goal: Goal, proof: Proof) -> bool:
    return goal.context.is_contradictory or proof.rule == rules.Have(ABSURD)


def _fitting(text: str, otherwise: str) -> str:
    return text if len(text) <= _LONGEST_FORMULA else otherwise


def _fact(fact: Fact, otherwise: str) -> str:
    return _fitting(say(fact), otherwise)


def _sentence(goal: Goal, proof: Proof) -> str | None:
    def term(node: Node, otherwise: str) -> str:
        if node not in INFINITIES:
            node = goal.context.algebra.normal(node)
            node = min(readable(node), factored(node), key=lambda form: form.size)
        return _fitting(to_text(node), otherwise)

    def settled(means: str) -> str:
        return f"{claim}, {means}." if (claim := _fact(goal.claim, "")) else f"This holds {means}."

    def difference() -> str:
        return term(goal.claim.term, "The difference")

    match proof.rule:
        case rules.Evident() if not goal.context.algebra.poly(goal.claim.term):
            return "The two sides then agree."
        case rules.Evident():
            return settled("plainly")
        case rules.Polynomial():
            return settled("by polynomial arithmetic (z3)")
        case rules.Enclose(cuts=cuts):
            return settled("by interval arithmetic" + f" on {cuts.count(None)} pieces" * (len(cuts) > 1))
        case rules.Sum(slack=slack) if goal.claim.relation != "=" and not _uses_only(proof, _ALGEBRAIC):
            return f"Use {_fact(goal.context.normal(Fact(slack, '>=')), 'a bound on one part')}."
        case rules.Sum() if goal.claim.relation != "=":
            return "Use a hypothesis." if proof.premises[2].rule != rules.Evident() else None
        case rules.Apply(function=function):
            return "Take logarithms." if function == "log" else f"Apply {function} to both sides."
        case rules.Let(name=name, term=value):
            return f"Let {name} = {text}." if (text := term(value, "")) else f"Write {name} for a long term."
        case rules.Substitute(name=name, term=value):
            return f"Put {name} = {text}." if (text := term(value, "")) else f"Solve for {name}."
        case rules.Monotone(name=name, end=end, side=side, by_limit=by_limit):
            trend = "is constant" if goal.claim.relation == "=" else "increases" if side > 0 else "decreases"
            place = f"at the {'least' if side > 0 else 'greatest'} {name}"
            if text := term(end, ""):
                place = f"as {name} -> {text}" if by_limit else f"at {name} = {text}"
            return f"{difference()} {trend} in {name}, so it is enough to look {place}."
        case rules.Arch(name=name, scale=scale):
            shape = "is concave" if scale is ONE else "rises and then falls"
            return f"{difference()} {shape} in {name}, so it is enough to look at the ends."
        case rules.Induct(name=name, start=start):
            return f"By induction on {name}, from {term(start, 'its first value')}."
        case rules.Descend(name=name, step=step):
            return f"{difference()} falls as {name} grows by {step}, and its limit is not negative."
        case rules.Stirling(function=function):
            return f"Bound {term(function, function.op)} by Stirling's series."
        case rules.EulerIntegral(integral=integral):
            return f"{_fitting(to_text(integral), 'This')} is Euler's integral for the gamma function."
        case rules.Telescope(binder=binder, total=total):
            return f"Compare the {binder.op} term by term with the growth of {term(total, 'a closed form')}."
        case rules.Limit(binder=binder):
            return f"Find {_fitting(to_text(binder), 'the limit')} from an asymptotic expansion."
    return None
