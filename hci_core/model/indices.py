"""How much each node can matter, and how siblings interact (Shapley 1953; Murofushi and Soneda 1993)."""

from collections.abc import Callable

import numpy as np

from hci_core.model.aggregators import Aggregator
from hci_core.model.capacities import Term
from hci_core.model.network import Network
from hci_core.model.node import as_array


def mobius(aggregator: Aggregator) -> np.ndarray:
    """One value for each of `aggregator.family.terms`."""
    return as_array(aggregator.coefficients())


def shares(aggregator: Aggregator) -> np.ndarray:
    """The children's Shapley importances, which sum to 1."""
    return aggregator.indices()[: aggregator.size].clip(0, 1)


def interactions_among(aggregator: Aggregator, count: int) -> dict[Term, float]:
    """The interaction index of each `count` children that share a term. That of any others is 0."""
    found = zip(aggregator.family.terms, aggregator.indices().tolist(), strict=True)
    return {term: index for term, index in found if len(term) == count}


def interactions(aggregator: Aggregator) -> np.ndarray:
    """The symmetric matrix of the pairs' interaction indices, with a diagonal of 0."""
    result = np.zeros((aggregator.size, aggregator.size))
    for pair, index in interactions_among(aggregator, 2).items():
        result[pair] = index
    return result + result.T


def slope_bounds(network: Network) -> np.ndarray:
    """For each criterion, a bound on how fast the score can move with its utility."""
    bounds = _down_the_tree(network, lambda aggregator: aggregator.slope_bounds())
    return np.array([bounds[name] for name in network.criteria])


def importances(network: Network) -> dict[str, float]:
    """Each node's overall importance: the product of the shares on its path from the root."""
    return _down_the_tree(network, shares)


def _down_the_tree(network: Network, factors: Callable[[Aggregator], np.ndarray]) -> dict[str, float]:
    result = {network.root: 1.0}
    for group, children in network.tree.items():
        result.update(zip(children, (result[group] * factors(network.aggregator(group))).tolist(), strict=True))
    return result
