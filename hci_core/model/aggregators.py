"""Choquet integrals over a group's children."""

from itertools import groupby
from typing import Any

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import softplus

from hci_core.model.capacities import Constraints, family
from hci_core.model.node import Node, as_tensor


class Aggregator(Node):
    """A Choquet integral in Möbius form: its features are minima over sets of children."""

    to_mobius: Tensor

    def __init__(self, aggregator: str, size: int, weights: ArrayLike | None = None) -> None:
        capacities = family(aggregator, size)
        super().__init__(capacities.even if weights is None else weights)
        self.aggregator, self.size, self.family = aggregator, size, capacities
        self.register_buffer("to_mobius", as_tensor(capacities.to_mobius), persistent=False)
        self.orders = range(2, len(capacities.terms[-1]) + 1)
        for order, terms in groupby(capacities.terms[size:], len):
            self.register_buffer(f"terms_{order}", torch.tensor(list(terms)).T.contiguous(), persistent=False)

    def features(self, inputs: Tensor) -> Tensor:
        """(children, rows) -> (terms, rows). On a tie, the gradient is split evenly."""
        minima = [inputs]
        for order in self.orders:
            terms = getattr(self, f"terms_{order}")
            minima.append(inputs.index_select(0, terms.flatten()).unflatten(0, terms.shape).amin(0))
        return torch.cat(minima)

    def coefficients(self) -> Tensor:
        """The Möbius values."""
        return self.to_mobius @ self.weights()

    def constraints(self) -> Constraints:
        return self.family.constraints

    def describe(self) -> dict[str, Any]:
        return {"aggregator": self.aggregator, **super().describe()}


class GeneralAggregator(Aggregator):
    """Any capacity. Each set takes the largest value found on its subsets, which makes it monotone."""

    def weights(self) -> Tensor:
        capacity = (softplus(self.raw) * self.to_mobius.abs()).amax(1)
        return capacity / capacity[-1]


def make_aggregator(aggregator: str, size: int, weights: ArrayLike | None = None) -> Aggregator:
    return (GeneralAggregator if aggregator == "general" else Aggregator)(aggregator, size, weights)
