"""What an expert states about a group, as linear constraints on its weights."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import and_

import numpy as np
from scipy.optimize import linprog

from hci_core.errors import HierarchyError
from hci_core.hierarchy import DEFAULT_STRENGTH, Group, Hierarchy, Rule
from hci_core.model.capacities import Constraints, family


@dataclass(frozen=True)
class _Statement:
    key: str
    words: str
    constraints: Constraints


def group_constraints(
    hierarchy: Hierarchy, name: str, *, idle: Collection[str] = (), exact_strengths: bool = False
) -> Constraints:
    """All that a group's weights must satisfy. Raises a HierarchyError that names statements which contradict.

    Children in `idle` cannot tell alternatives apart, and get no importance unless a statement requires it.
    """
    group = hierarchy.groups[name]
    statements = list(_statements(group, exact_strengths))
    constraints = _joined(group, statements)
    if statements and not _satisfiable(constraints):
        raise _contradiction(hierarchy, group, statements)
    for child in group.children:
        if child in idle:
            without = constraints & Constraints.equalities(_index(group, child), np.zeros(1))
            constraints = without if _satisfiable(without) else constraints
    return constraints


def ruled_pairs(group: Group) -> tuple[np.ndarray, np.ndarray]:
    """For each two children, in the order of the terms: whether a rule makes them interact, or forbids it."""

    def named(rules: Iterable[Rule]) -> np.ndarray:
        pairs = {frozenset((rule.first, rule.second)) for rule in rules}
        return np.array([frozenset(pair) in pairs for pair in combinations(group.children, 2)], dtype=bool)

    return named([*group.synergy, *group.redundancy]), named(group.independent)


def _index(group: Group, *children: str) -> np.ndarray:
    """(1, weights): gives one child's importance, or two children's interaction."""
    capacities = family(group.aggregator, len(group.children))
    row = capacities.index(tuple(group.children.index(child) for child in children)) @ capacities.to_mobius
    return np.where(np.abs(row) < 1e-12, 0, row)[None]


def _statements(group: Group, exact_strengths: bool) -> Iterator[_Statement]:
    if group.weights and len(group.children) > 1:
        total, stated = sum(group.weights.values()), sorted(group.weights, key=group.weights.__getitem__)
        needed = stated[: len(group.children) - 1]  # The last follows from the sum.
        rows = np.vstack([_index(group, child) for child in needed])
        shares = np.array([group.weights[child] / total for child in needed])
        yield _Statement("weights", "the weights", Constraints.equalities(rows, shares))
    for rule in group.more_important:
        gap = _index(group, rule.first) - _index(group, rule.second)
        words = f'"{rule.first}" more important than "{rule.second}"'
        yield _Statement("more_important", words, Constraints.inequalities(gap, np.zeros(1)))
    bound = Constraints.equalities if exact_strengths else Constraints.inequalities
    for key, sign, rules in (("synergy", 1, group.synergy), ("redundancy", -1, group.redundancy)):
        for rule in rules:
            strength = DEFAULT_STRENGTH if rule.strength is None else rule.strength
            words = f'a {key} of {strength:g} between "{rule.first}" and "{rule.second}"'
            yield _Statement(key, words, bound(sign * _index(group, rule.first, rule.second), np.array([strength])))
    for rule in group.independent:
        words = f'"{rule.first}" independent of "{rule.second}"'
        row = _index(group, rule.first, rule.second)
        if row.any():
            yield _Statement("independent", words, Constraints.equalities(row, np.zeros(1)))


def _joined(group: Group, statements: list[_Statement]) -> Constraints:
    base = family(group.aggregator, len(group.children)).constraints
    return reduce(and_, (statement.constraints for statement in statements), base)


def _satisfiable(limits: Constraints) -> bool:
    size, tight = limits.equal.shape[1], {"primal_feasibility_tolerance": 1e-10}
    found = linprog(np.zeros(size), -limits.above, -limits.at_least, limits.equal, limits.equal_to, options=tight)
    return bool(found.success)


def _contradiction(hierarchy: Hierarchy, group: Group, statements: list[_Statement]) -> HierarchyError:
    """Drop each statement that the contradiction survives without, so that only the culprits are named."""
    culprits = statements
    for statement in statements:
        rest = [other for other in culprits if other is not statement]
        if not _satisfiable(_joined(group, rest)):
            culprits = rest
    named = "; ".join(statement.words for statement in culprits)
    message = (
        f'In group "{group.name}", these statements contradict each other: {named}. Remove or weaken one of them. '
        "A child's interactions can add up to at most twice its share of the group's importance."
    )
    return HierarchyError(message, hierarchy.line("groups", group.name, culprits[-1].key))
