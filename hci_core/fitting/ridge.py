"""The pull towards the simplest model: even importances, no interaction and plain curves."""

from functools import cache

import numpy as np

from hci_core.fitting import tuning as T
from hci_core.fitting.quadratic import Programme
from hci_core.model.aggregators import Aggregator
from hci_core.model.capacities import Constraints, family
from hci_core.model.node import Node, as_array, as_tensor
from hci_core.model.utilities import Turning, Unordered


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
    shares, joint = _shares_and_joint(aggregator.aggregator, aggregator.size)
    distance, programme = shares.T @ shares + 1e3 * joint.T @ joint, Programme(limits)
    weights = programme.project(aggregator.family.even)
    for _ in range(4):  # Many weights give one capacity. A pull towards the last answer picks one, and soon vanishes.
        pull = 1e-4 * np.eye(len(weights))
        found = programme.solve(distance + pull, distance @ aggregator.family.even + pull @ weights, weights)
        weights = weights if found is None else found
    return weights


def _plain_curve(size: int) -> np.ndarray:
    return np.array([T.STRAIGHT, *[(1 - T.STRAIGHT) / (size - 1)] * (size - 1)]) if size > 1 else np.ones(1)


def precision(node: Node, values: np.ndarray | None) -> np.ndarray:
    """The ridge's matrix for one node. `values` are a utility's inputs."""
    if isinstance(node, Aggregator):
        return group_precision(node.aggregator, node.size)
    size = len(node.raw)
    if isinstance(node, Unordered) and values is not None:
        levels = as_array(node.features(as_tensor(np.linspace(0, 1, size + 1))))
        offsets = levels - as_array(node.features(as_tensor(values))).mean(axis=1, keepdims=True)
        return T.LEVEL * offsets @ offsets.T + T.RAW * np.eye(size)
    diagonal = np.full(size, T.CURVE * size**T.CP)
    if not isinstance(node, Turning):
        diagonal[0] = T.CURVE
    return np.diag(diagonal)


def _shares_and_joint(aggregator: str, size: int) -> tuple[np.ndarray, np.ndarray]:
    """From a group's weights to its children's importances, and to the interactions of two or more children."""
    capacities = family(aggregator, size)
    indices = np.array([capacities.index(term) for term in capacities.terms]) @ capacities.to_mobius
    return indices[:size], indices[size:]


@cache
def group_precision(aggregator: str, size: int) -> np.ndarray:
    shares, joint = _shares_and_joint(aggregator, size)
    return (
        T.SHARE * size**2 * shares.T @ shares
        + T.INTER * size**T.IP * joint.T @ joint
        + T.RAW * size**2 * np.eye(shares.shape[1])
    )
