"""The gap between an alternative's score and a reference's, divided among the nodes.

Contributions are Winter values (Labreuche and Fossier 2018). The criteria are switched from the reference to the
alternative one at a time, and a criterion's effect is averaged over every order in which each group's children are
shuffled on their own. Since the shuffles are independent, the root's can be averaged out term by term, whatever its
size. Below the root, each subset of siblings that could come first is visited.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb, prod

import numpy as np
import torch
from torch import Tensor

from hci_core.model.indices import mobius
from hci_core.model.network import Network

MAX_STATES = 4096  # Subsets of siblings for one criterion, beyond which its branch is sampled.
SAMPLED_ORDERS = 64  # Each is also walked backwards.
_CELLS = 2**19  # Numbers held for one node at a time.

Curve = Callable[[Tensor], Tensor]


def estimated_nodes(network: Network) -> set[str]:
    """The nodes whose contributions are sampled. Their sums, and every other node's, are still exact."""
    over = [branch for branch in network.tree[network.root] if _states(network, branch) > MAX_STATES]
    return {node for branch in over for node in _below(network, branch)}


@torch.no_grad()
def contributions(network: Network, utilities: Tensor, reference: Tensor) -> dict[str, Tensor]:
    """(criteria, rows) and (criteria,) -> every node's contribution, (rows,). A group's is its children's sum."""
    branches = network.tree[network.root]
    states = max(count if (count := _states(network, branch)) <= MAX_STATES else 1 for branch in branches)
    chunks = [_Switches(network, part, reference).by_criterion() for part in utilities.split(_CELLS // 2 // states, 1)]
    parts = torch.cat(chunks, dim=1)
    return network.aggregate(parts, lambda _, children: children.sum(0))


def _states(network: Network, node: str) -> int:
    children = network.tree.get(node)
    return 2 ** (len(children) - 1) * max(_states(network, child) for child in children) if children else 1


def _below(network: Network, node: str) -> Iterator[str]:
    for child in network.tree.get(node, ()):
        yield child
        yield from _below(network, child)


def _first_comers(others: list[int]) -> Iterator[tuple[tuple[int, ...], float]]:
    """Each subset of the others, with the chance that a shuffle puts just that subset before one more child."""
    for size in range(len(others) + 1):
        for subset in combinations(others, size):
            yield subset, 1 / ((len(others) + 1) * comb(len(others), size))


class _Switches:
    """Works on one chunk of rows. `on` holds each node's score for the alternatives, `off` for the reference."""

    def __init__(self, network: Network, utilities: Tensor, reference: Tensor) -> None:
        self.network, self.rows = network, utilities.shape[1]
        self.on, self.off = network.aggregate(utilities), network.aggregate(reference[:, None])
        self.terms: dict[str, list[tuple[tuple[int, ...], float]]] = {}
        for group in network.tree:
            aggregator = network.aggregator(group)
            pairs = zip(aggregator.family.terms, mobius(aggregator).tolist(), strict=True)
            self.terms[group] = [(term, value) for term, value in pairs if value]

    def by_criterion(self) -> Tensor:
        found: dict[str, Tensor] = {}
        for place, branch in enumerate(self.network.tree[self.network.root]):
            effect = self._root_effect(place)
            if _states(self.network, branch) > MAX_STATES:
                found |= self._sampled(branch, effect)
                continue
            for criterion, chances, scores in self._enumerated(branch):
                before, after = effect(scores)
                found[criterion] = chances @ (after - before)
        return torch.stack([found[criterion] for criterion in self.network.criteria])

    def _sides(self, group: str, members: list[int], switched: tuple[int, ...]) -> list[Tensor]:
        children = self.network.tree[group]
        return [(self.on if i in switched else self.off)[children[i]] for i in members]

    def _root_effect(self, place: int) -> Curve:
        """The root's score as a function of one child's, averaged over its siblings' order, up to a constant."""
        root, slope, caps = self.network.root, 0.0, []
        for term, value in self.terms[root]:
            if term == (place,):
                slope = value
            elif place in term:
                others = [i for i in term if i != place]
                caps += [(value * p, _least(self._sides(root, others, first))) for first, p in _first_comers(others)]
        return lambda scores: _capped_sum(scores, slope, caps)

    def _enumerated(self, node: str) -> Iterator[tuple[str, Tensor, Tensor]]:
        """Each criterion below, its states' chances, and the node's scores before and after it: (2, states, rows)."""
        if node not in self.network.tree:
            scores = torch.stack([self.off[node].expand(self.rows), self.on[node]])
            yield node, scores.new_ones(1), scores[:, None]
            return
        children = self.network.tree[node]
        for place, child in enumerate(children):
            firsts, chances = zip(*_first_comers([i for i in range(len(children)) if i != place]), strict=True)
            siblings = [
                torch.where(torch.tensor([i in first for first in firsts])[:, None], self.on[name], self.off[name])
                for i, name in enumerate(children)
            ]
            for criterion, below, scores in self._enumerated(child):
                inputs = [scores[:, :, None] if i == place else sibling for i, sibling in enumerate(siblings)]
                lifted = self._integral(node, inputs).expand(2, len(below), len(firsts), self.rows)
                yield criterion, torch.outer(below, below.new_tensor(chances)).flatten(), lifted.flatten(1, 2)

    def _integral(self, group: str, inputs: list[Tensor]) -> Tensor:
        """A group's score on inputs that broadcast. Small ones are summed first, and unused terms cost nothing."""
        parts = [(value, _least([inputs[i] for i in term])) for term, value in self.terms[group]]
        parts.sort(key=lambda part: prod(part[1].shape))
        total = inputs[0].new_zeros(1)
        for value, least in parts:
            total = total.add(least, alpha=value)
        return total

    def _sampled(self, branch: str, effect: Curve) -> dict[str, Tensor]:
        """Walk random orders and their mirror images. Each walk adds up to the branch's exact contribution."""
        tree, generator = self.network.tree, np.random.default_rng(0)
        nodes = list(_below(self.network, branch))
        parents = {child: group for group in tree for child in tree[group]}

        def shuffled(node: str) -> list[str]:
            if node not in tree:
                return [node]
            return [leaf for i in generator.permutation(len(tree[node])) for leaf in shuffled(tree[node][i])]

        orders = [shuffled(branch) for _ in range(SAMPLED_ORDERS)]
        totals = {node: self.on[node].new_zeros(self.rows) for node in nodes if node not in tree}
        for order in orders + [order[::-1] for order in orders]:
            scores, before = dict(self.off), effect(self.off[branch].expand(self.rows))
            for criterion in order:
                scores[node := criterion] = self.on[criterion]
                while node != branch:
                    node = parents[node]
                    scores[node] = self._integral(node, [scores[child] for child in tree[node]])
                after = effect(scores[branch].expand(self.rows))
                totals[criterion] += (after - before) / (2 * SAMPLED_ORDERS)
                before = after
        return totals


def _least(values: list[Tensor]) -> Tensor:
    least = values[0]
    for value in values[1:]:
        least = torch.minimum(least, value)
    return least


def _capped_sum(scores: Tensor, slope: float, caps: list[tuple[float, Tensor]]) -> Tensor:
    total = slope * scores
    for weight, cap in caps:
        total.add_(torch.minimum(scores, cap), alpha=weight)
    return total
