"""Utilities and aggregators joined into a tree."""

from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor, nn

from hci_core.model.aggregators import Aggregator
from hci_core.model.node import Node
from hci_core.model.utilities import Utility


class Network(nn.Module):
    """A hierarchical Choquet integral: (rows, criteria) -> (rows,), each score in [0, 1].

    Inputs follow the order of `criteria`, with each criterion's range scaled to [0, 1] and NaN for an empty cell.
    """

    def __init__(self, tree: Mapping[str, Sequence[str]], nodes: Mapping[str, Node]) -> None:
        """`tree` gives each group's children, a parent before its own groups; `nodes` has a module for every name."""
        super().__init__()
        self.tree = {group: tuple(children) for group, children in tree.items()}
        self.root = next(iter(tree))
        self.criteria = tuple(name for name in nodes if name not in tree)
        self.names = (*self.criteria, *reversed(self.tree))  # Children come before their parents.
        self._places = {name: i for i, name in enumerate(self.names)}
        self.nodes = nn.ModuleList(nodes[name] for name in self.names)  # A ModuleDict would refuse names with dots.

    def node(self, name: str) -> Node:
        return self.nodes[self._places[name]]  # type: ignore[return-value]

    def utility(self, criterion: str) -> Utility:
        return self.node(criterion)  # type: ignore[return-value]

    def aggregator(self, group: str) -> Aggregator:
        return self.node(group)  # type: ignore[return-value]

    def replaced(self, nodes: Mapping[str, Node]) -> "Network":
        """A network that shares all the other modules with this one."""
        return Network(self.tree, {name: nodes.get(name, self.node(name)) for name in self.names})

    def utilities(self, inputs: Tensor) -> Tensor:
        """(rows, criteria) -> (criteria, rows)"""
        if inputs.ndim != 2 or inputs.shape[1] != len(self.criteria):
            raise ValueError(f"Expected inputs of shape (rows, {len(self.criteria)}), not {tuple(inputs.shape)}.")
        columns = inputs.to(self.node(self.root).raw.dtype).T.contiguous()
        return torch.stack([self.node(name)(x) for name, x in zip(self.criteria, columns, strict=True)]).clamp(0, 1)

    def aggregate(self, utilities: Tensor, combine: Callable[[str, Tensor], Tensor] | None = None) -> dict[str, Tensor]:
        """(criteria, rows) -> every node's scores. `combine(group, children)` stands in for the aggregators."""
        scores = dict(zip(self.criteria, utilities, strict=True))
        for group in reversed(self.tree):
            children = torch.stack([scores[child] for child in self.tree[group]])
            scores[group] = combine(group, children) if combine else self.node(group)(children).clamp(0, 1)
        return scores

    def forward(self, inputs: Tensor) -> Tensor:
        """(rows, criteria) -> (rows,)"""
        return self.aggregate(self.utilities(inputs))[self.root]
