"""A network under other importances, many versions of it at a time.

A version of a group is a row of Möbius values, one for each of its `family.terms`. Each way of making versions mixes
monotone groups with non-negative weights, so every version is monotone and runs from 0 to 1.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import numpy as np
import torch
from torch import Tensor

from hci_core.model.aggregators import Aggregator, ChoquetIntegral
from hci_core.model.capacities import Constraints
from hci_core.model.indices import mobius, shares
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.model.skipping import LEAST_WEIGHT

_NOISE = 1e-9  # A total this small is a 0 with arithmetic noise.
_CELLS = 2**17  # Versions times rows at a time. More leave the processor's cache, and fewer cost more calls.

Versions = Mapping[str, np.ndarray]  # For each group that changes: (versions, terms).


def scaled(aggregator: Aggregator, factors: np.ndarray) -> np.ndarray:
    """(versions, children) -> (versions, terms): each importance times its factor, rescaled to sum to 1.

    The group is a sum of monotone parts, such as the minimum of a pair. Each is scaled by the smallest factor among the
    children that it depends on, and the importance that a child then lacks goes to it alone. In a 2-additive group that
    scales each interaction by the smaller of its two factors.
    """
    to_shares, parts = aggregator.family.to_shares, _parts(aggregator)
    members = (to_shares @ (parts / parts.sum(axis=0))).T > _NOISE
    values = np.column_stack([factors[:, own].min(axis=1) for own in members]) @ parts.T
    wanted = factors * shares(aggregator)
    values[:, : aggregator.size] += wanted - values @ to_shares.T
    return values / wanted.sum(axis=1, keepdims=True)


def _parts(aggregator: Aggregator) -> np.ndarray:
    """(terms, parts): Möbius values. A group whose weights are no mixture, as a general one's, is a single part."""
    weights = as_array(aggregator.weights())
    if not aggregator.constraints().same_as(Constraints.simplex(len(weights))):
        return mobius(aggregator)[:, None]
    return (aggregator.family.to_mobius * weights)[:, weights > 0]


def moved(aggregator: Aggregator, place: int, targets: np.ndarray) -> np.ndarray:
    """(versions,) -> (versions, terms): the group with one child's importance at each of `targets`.

    It is blended with that child alone to raise the importance, and with the group without it to lower it. Its siblings
    share the rest in their present proportions (exactly so where no term joins three or more children).
    """
    now, share = mobius(aggregator), shares(aggregator)[place]
    up = np.divide(targets - share, 1 - share, out=np.zeros(len(targets)), where=targets > share)
    down = np.divide(share - targets, share, out=np.zeros(len(targets)), where=targets < share)
    alone = np.arange(len(now)) == place
    return now + np.outer(up, alone - now) + np.outer(down, _without(aggregator, place) - now)


def _without(aggregator: Aggregator, place: int) -> np.ndarray:
    """The group averaged over one child at its worst and at its best, and stretched back to run from 0 to 1."""
    terms = aggregator.family.terms
    values = dict.fromkeys(terms, 0.0)
    for term, value in zip(terms, mobius(aggregator), strict=True):
        if rest := tuple(child for child in term if child != place):
            values[rest] += value if rest == term else value / 2
    found = np.array(list(values.values()))
    if found.sum() <= _NOISE:  # The child was all that counted, so the others start level.
        found = np.array([len(term) == 1 and term != (place,) for term in terms])
    return found / found.sum()


@torch.no_grad()
def rescored(network: Network, versions: Versions, scores: Mapping[str, np.ndarray]) -> np.ndarray:
    """Every node's present scores, each (rows,) with NaN for a skipped cell -> the root's, (versions, rows)."""
    count, rows = len(next(iter(versions.values()))), len(scores[network.root])
    groups = {name: _Group(network.aggregator(name), versions.get(name)) for name in network.tree}

    skips = {name for name in network.skipping if np.isnan(scores[name]).any()}

    def quickly(part: np.ndarray) -> Tensor:
        """Only the groups that change or skip, and those above them, are scored again. What is skipped is NaN."""
        new = {name: as_tensor(scores[name][None, part]) for name in skips}
        for name, children in reversed(network.tree.items()):
            if name in versions or new.keys() & children:
                below = [new[child] if child in new else as_tensor(scores[child][None, part]) for child in children]
                new[name] = groups[name].skipping(below) if skips else groups[name](below)
        return new[network.root]

    def in_full(part: np.ndarray) -> Tensor:
        utilities = as_tensor([scores[name][part] for name in network.criteria])[:, None].expand(-1, count, -1)
        importances = {name: group.shares for name, group in groups.items()}
        return network.aggregate(utilities, lambda name, below: groups[name](below.unbind()), importances)[network.root]

    found, step = np.empty((count, rows)), max(1, _CELLS // count)
    for start in range(0, rows, step):
        part = np.arange(start, min(start + step, rows))
        found[:, start : start + step] = own = as_array(quickly(part))
        if skips and len(blank := part[np.isnan(own).any(axis=0)]):  # With nothing to go by, nothing is skipped.
            found[:, blank] = as_array(in_full(blank))
    return found


class _Group:
    """An aggregator with a row of Möbius values for each version, or its own."""

    def __init__(self, aggregator: Aggregator, values: np.ndarray | None) -> None:
        values = mobius(aggregator)[None] if values is None else values
        self.aggregator, self.used = aggregator, np.flatnonzero(values.any(axis=0)).tolist()
        self.values = as_tensor(values[:, self.used])
        self.shares = as_tensor(aggregator.family.to_shares @ values.T).clamp(min=0)[:, :, None]

    def __call__(self, children: Sequence[Tensor]) -> Tensor:
        """For each child (versions, rows), or (1, rows) where the versions agree -> (versions, rows)."""
        features = self._features(children)
        if all(len(child) == 1 for child in children):
            return (self.values @ torch.cat(list(features))).clamp_(0, 1)
        total = self.values.new_zeros(max(len(self.values), *map(len, children)), children[0].shape[1])
        for values, feature in zip(self.values.T, features, strict=True):
            total.addcmul_(values[:, None], feature)
        return total.clamp_(0, 1)

    def skipping(self, children: Sequence[Tensor]) -> Tensor:
        """As a call, by the first two rules of `model.skipping`. NaN marks a child or result that does not count."""
        gaps = [place for place, child in enumerate(children) if child.sum().isnan()]
        if not gaps:
            return self(children)
        weight = self._weighed([~child.isnan() for child in children])
        mean = self._weighed([child.nan_to_num() for child in children]) / weight
        mean = mean.masked_fill_(weight <= LEAST_WEIGHT, torch.nan)
        if self.used[-1] < len(children):  # Nothing interacts.
            return mean.clamp_(0, 1)
        filled = [child.where(~child.isnan(), mean) if at in gaps else child for at, child in enumerate(children)]
        return self(filled).masked_fill_(mean.isnan(), torch.nan)

    def _weighed(self, children: Sequence[Tensor]) -> Tensor:
        """The sum of the children times their importances."""
        if all(len(child) == 1 for child in children):
            return self.shares[:, :, 0].T @ torch.cat(list(children)).to(self.shares)
        return reduce(torch.add, map(torch.mul, self.shares, children))

    def _features(self, children: Sequence[Tensor]) -> Iterable[Tensor]:
        if isinstance(self.aggregator, ChoquetIntegral):
            terms = self.aggregator.family.terms
            return (reduce(torch.minimum, [children[i] for i in terms[place]]) for place in self.used)
        stacked = torch.stack(torch.broadcast_tensors(*children))
        return self.aggregator.features(stacked.flatten(1))[self.used].unflatten(1, stacked.shape[1:])
