"""The pull towards the simplest model: even importances, no interaction and plain curves.

Strengths are in units of log-likelihood, so the pull fades as the evidence grows.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.linalg import block_diag, null_space

from hci_core.fitting.quadratic import Programme
from hci_core.model.aggregators import Aggregator
from hci_core.model.capacities import Constraints, family
from hci_core.model.node import Node, as_array, as_tensor
from hci_core.model.utilities import Turning, Unordered

_STRAIGHT = 0.3  # The straight line's weight in a plain curve. The rest follows the spread of the values.
_ON_CURVES, _ON_LEVELS = 1.5, 16.0  # The ridge's strengths.
_ON_IMPORTANCES, _ON_INTERACTIONS, _ON_WEIGHTS = 0.25, 1.0, 0.005
_MANY = 4  # Children, from which a group may favour few of them. A smaller group is a selection already.
_TRUST = 4.0  # How many parameters' worth of evidence those strengths count for, when the data revise them.
_LEAST_REVISION = 0.3  # In the logarithm of a strength. A smaller change is not worth another descent.
_SHARE_OFFSET = 0.2  # Of an even share. Less drives a weak child to 0 harder, and makes more local optima.
_INTERACTIONS_FIRST = 1e3  # In a stated model, how much more an unstated interaction costs than uneven shares.
_TIE_BREAK, _TIE_BREAK_ROUNDS = 1e-4, 4  # A stronger pull is better conditioned, and needs more rounds to vanish.


def plainest(node: Node) -> np.ndarray:
    """The weights that the ridge pulls towards, which are also the first start."""
    if isinstance(node, Aggregator):
        return node.family.even
    if isinstance(node, Turning):
        return np.concatenate([[0, *_plain_curve(len(node.left))], [0, *_plain_curve(len(node.right))]])
    size = len(node.raw)
    return np.full(size, 1 / size) if isinstance(node, Unordered) else _plain_curve(size)


def plainest_within(aggregator: Aggregator, limits: Constraints) -> np.ndarray:
    """The weights that keep the limits with the least interaction, and then with the most even importances."""
    shares, joint = _indices(aggregator.aggregator, aggregator.size)
    distance, programme = shares.T @ shares + _INTERACTIONS_FIRST * joint.T @ joint, Programme(limits)
    weights = programme.project(aggregator.family.even)
    for _ in range(_TIE_BREAK_ROUNDS):  # Many weights give one capacity. A pull towards the last answer picks one.
        pull = _TIE_BREAK * np.eye(len(weights))
        found = programme.solve(distance + pull, distance @ aggregator.family.even + pull @ weights, weights)
        weights = weights if found is None else found
    return weights


class Prior:
    """A ridge on all the weights, the utilities' first, and two penalties that favour few of them."""

    def __init__(self, nodes: Sequence[Node], inputs: np.ndarray, *, few_sigmoids: float, few_criteria: float) -> None:
        groups = [node for node in nodes if isinstance(node, Aggregator)]
        curves = [_curve_ridge(node, values) for node, values in zip(nodes, inputs, strict=False)]
        self.centre = np.concatenate([plainest(node) for node in nodes])
        self.ridge = block_diag(*curves, *(_group_ridge(group.aggregator, group.size) for group in groups))
        split = sum(map(len, curves))
        self.curves, self.groups = slice(0, split), slice(split, len(self.centre))
        self._few_sigmoids, self._few_criteria = few_sigmoids, few_criteria
        shares = block_diag(*(group.size * _indices(group.aggregator, group.size)[0] for group in groups))
        self._relative_shares = shares[[group.size >= _MANY for group in groups for _ in range(group.size)]]

    def penalty(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Its value and gradient. The two sparse penalties are concave, so a step may ignore their curvature."""
        gradient = self.ridge @ (weights - self.centre)
        value = 0.5 * (weights - self.centre) @ gradient
        if self._few_sigmoids:  # The entropy of each curve's weights.
            mass = weights[self.curves] + 1e-6
            value -= self._few_sigmoids * mass @ np.log(mass)
            gradient[self.curves] -= self._few_sigmoids * (np.log(mass) + 1)
        if self._few_criteria:  # The logarithm of each child's importance, against an even share.
            shares = self._relative_shares @ weights[self.groups] + _SHARE_OFFSET
            value += self._few_criteria * np.log(shares).sum()
            gradient[self.groups] += self._few_criteria / shares @ self._relative_shares
        return float(value), gradient

    def revise(self, vector: np.ndarray, hessian: np.ndarray, programme: Programme) -> bool:
        """Rescale the ridge on the curves, and on the groups, to what a fit shows (MacKay 1992). Says if either moved.

        Its strength should be the number of weights that the data determine, over their distance from the plain ones.
        """
        free = np.flatnonzero((vector > 0) | programme.signed)
        directions = null_space(programme.constraints.equal[:, free])
        reduced = directions.T @ hessian[free][:, free] @ directions
        reduced += 1e-12 * np.trace(reduced) * np.eye(len(reduced))
        covariance = directions @ np.linalg.solve(reduced, directions.T)
        offset, moved = vector[: len(self.centre)] - self.centre, False
        for block in (self.curves, self.groups):
            own = (block.start <= free) & (free < block.stop)
            by_ridge = np.sum(covariance[own][:, own] * self.ridge[free[own]][:, free[own]])
            determined = max(np.sum(directions[own] ** 2) - by_ridge, 0)
            factor = (determined + _TRUST) / (offset[block] @ self.ridge[block, block] @ offset[block] + _TRUST)
            if abs(np.log(factor)) > _LEAST_REVISION:
                self.ridge[block, block] *= factor
                moved = True
        return moved


def _plain_curve(size: int) -> np.ndarray:
    return np.array([_STRAIGHT, *[(1 - _STRAIGHT) / (size - 1)] * (size - 1)]) if size > 1 else np.ones(1)


def _curve_ridge(utility: Node, values: np.ndarray) -> np.ndarray:
    size = len(utility.raw)
    if isinstance(utility, Unordered):  # Each level is drawn towards the mean utility, which a rare one cannot resist.
        levels = as_array(utility.features(as_tensor(np.linspace(0, 1, size + 1))))
        offsets = levels - as_array(utility.features(as_tensor(values))).mean(axis=1, keepdims=True)
        return _ON_LEVELS * offsets @ offsets.T + _ON_WEIGHTS * np.eye(size)
    diagonal = np.full(size, _ON_CURVES * size)
    if not isinstance(utility, Turning):
        diagonal[0] = _ON_CURVES  # The straight line may take over cheaply.
    return np.diag(diagonal)


@cache
def _indices(aggregator: str, size: int) -> tuple[np.ndarray, np.ndarray]:
    """From a group's weights to its children's importances, and to the interactions of two or more children."""
    capacities = family(aggregator, size)
    indices = capacities.to_indices.toarray() @ capacities.to_mobius
    return indices[:size], indices[size:]


@cache
def _group_ridge(aggregator: str, size: int) -> np.ndarray:
    shares, joint = _indices(aggregator, size)
    on_weights = _ON_WEIGHTS * np.eye(shares.shape[1])
    return size**2 * (_ON_IMPORTANCES * shares.T @ shares + _ON_INTERACTIONS * joint.T @ joint + on_weights)
