"""How much each node can matter, and how siblings interact (Shapley 1953; Murofushi and Soneda 1993)."""

from itertools import combinations

import numpy as np

from hci_core.model.aggregators import Aggregator
from hci_core.model.network import Network
from hci_core.model.node import as_array


def mobius(aggregator: Aggregator) -> np.ndarray:
    """One value for each of `aggregator.family.terms`."""
    return as_array(aggregator.coefficients())


def shares(aggregator: Aggregator) -> np.ndarray:
    """The children's Shapley importances, which sum to 1: each term's Möbius value is shared by its members."""
    result = np.zeros(aggregator.size)
    for term, value in zip(aggregator.family.terms, mobius(aggregator), strict=True):
        result[list(term)] += value / len(term)
    return result.clip(0, 1)


def interactions(aggregator: Aggregator) -> np.ndarray:
    """The symmetric matrix of interaction indices, with a diagonal of 0."""
    result = np.zeros((aggregator.size, aggregator.size))
    for term, value in zip(aggregator.family.terms, mobius(aggregator), strict=True):
        for pair in combinations(term, 2):
            result[pair] += value / (len(term) - 1)
    return result + result.T


def importances(network: Network) -> dict[str, float]:
    """Each node's overall importance: the product of the shares on its path from the root."""
    result = {network.root: 1.0}
    for group, children in network.tree.items():
        result.update(zip(children, (result[group] * shares(network.aggregator(group))).tolist(), strict=True))
    return result
