"""The search methods, in the order in which moves of equal cost are tried."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symcv.kernel.goals import Goal
from symcv.prover.methods import (
    binders,
    contradiction,
    domains,
    equations,
    hypotheses,
    integers,
    line,
    monotonicity,
    pieces,
    polynomials,
    rewriting,
    stirling,
    subdivision,
    substitution,
    tangents,
    touching,
)
from symcv.prover.plans import Move

_INEQUALITIES = frozenset({">", ">="})
_COMPARISONS = _INEQUALITIES | {"=", "!="}
_ALL = _COMPARISONS | {"defined", "integer"}


class Method(NamedTuple):
    propose: Callable[[Goal], Iterable[Move]]
    least_cost: int = 0
    relations: frozenset[str] = _INEQUALITIES
    needs_points: bool = True


METHODS = (
    Method(equations.use_pinned, 0, _ALL, needs_points=False),
    Method(equations.substitute_solution, 0, _ALL, needs_points=False),
    Method(domains.by_operands, 0, frozenset({"defined"}), needs_points=False),
    Method(binders.converge, 0, frozenset({"defined"})),
    Method(polynomials.algebraic, 0, _COMPARISONS, needs_points=False),
    Method(hypotheses.tidy, 0, _COMPARISONS),
    Method(contradiction.contradict, 0, _ALL, needs_points=False),
    Method(substitution.name_whole_terms, 0, _COMPARISONS),
    Method(pieces.split, 0, _COMPARISONS, needs_points=False),
    Method(rewriting.factorise, 0, _COMPARISONS),
    Method(equations.nonzero, 0, frozenset({"!="})),
    Method(substitution.halve_angles, 0, _COMPARISONS),
    Method(subdivision.enclose),
    Method(rewriting.take_logarithms, 0, _INEQUALITIES | {"="}),
    Method(hypotheses.subtract, 0, _INEQUALITIES | {"="}),
    Method(polynomials.opaque, 0, _COMPARISONS),
    Method(polynomials.with_ordered_logarithms),
    Method(integers.one_by_one, 0, _COMPARISONS),
    Method(monotonicity.remove_bystander),
    Method(rewriting.square, 0, _INEQUALITIES | {"="}),
    Method(touching.split_where_tight),
    Method(line.touching_end),
    Method(substitution.change_variables),
    Method(integers.induct, 0, _INEQUALITIES | {"="}),
    Method(binders.evaluate, 1, _COMPARISONS),
    Method(stirling.bound_gamma),
    Method(line.follow_derivative),
    Method(monotonicity.follow_derivative),
    Method(touching.slide_to_minimum),
    Method(tangents.replace_by_tangent, 1),
    Method(tangents.replace_by_taylor, 1),
    Method(rewriting.exponentiate, 1),
    Method(monotonicity.arch, 1),
    Method(binders.compare, 1),
    Method(equations.both_ways, 1, frozenset({"="})),
    Method(touching.split_by_slope, 1),
    Method(subdivision.enclose_at_length, 3),
)
