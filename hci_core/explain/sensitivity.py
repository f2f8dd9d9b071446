"""What happens to the ranking if one node matters more or less within its group.

The group is blended with the node alone to raise its importance, and with the group as it would be without the node to
lower it. Every blend is again a Choquet integral, the node's importance is exactly the one asked for, and its siblings
share the rest in their present proportions (exactly so where no term joins three or more children).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from hci_core.errors import InputError
from hci_core.estimators.ranks import TIE
from hci_core.explain.breakdown import NOTHING
from hci_core.explain.ranking import Ranking
from hci_core.hierarchy import Hierarchy
from hci_core.model import indices
from hci_core.model.node import as_array, as_tensor

_CHUNK = 4096


@dataclass(frozen=True)
class Lead:
    """The alternative at `position` leads at every whole percentage of importance from `start` to `end`."""

    position: int
    start: float
    end: float


def adjustable(hierarchy: Hierarchy) -> list[str]:
    """The nodes that have a sibling to trade importance with, groups first."""
    nodes = [*list(hierarchy.groups)[1:], *hierarchy.criteria]
    return [node for node in nodes if len(hierarchy.children(hierarchy.path(node)[-2])) > 1]


class Sensitivity:
    """`share` is the node's present importance within `group`."""

    def __init__(self, ranking: Ranking, node: str) -> None:
        hierarchy, self.network = ranking.model.hierarchy_, ranking.model.network_
        if node not in adjustable(hierarchy):
            raise InputError(f'"{node}" has no sibling to trade importance with. Choose another group or criterion.')
        self.ranking, self.node = ranking, node
        *self._above, self.group, _ = hierarchy.path(node)
        place = self.network.tree[self.group].index(node)
        self.share = float(indices.shares(self.network.aggregator(self.group))[place])
        self._without = self._group_without(place)

    def _children(self, group: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.array([self.ranking.node_scores[child].to_numpy()[rows] for child in self.network.tree[group]])

    @torch.no_grad()
    def _integral(self, group: str, children: np.ndarray) -> np.ndarray:
        return as_array(torch.cat([*map(self.network.aggregator(group), as_tensor(children).split(_CHUNK, dim=1))]))

    def _group_without(self, place: int) -> np.ndarray:
        """The group averaged over the node at its worst and at its best, and stretched back to run from 0 to 1."""
        children = self._children(self.group)
        probes = np.column_stack([np.zeros(len(children)), np.ones(len(children)), children])
        is_node = (np.arange(len(children)) == place)[:, None]
        total = np.add(*(self._integral(self.group, np.where(is_node, end, probes)) for end in (0.0, 1.0)))
        span = total[1] - total[0]
        return (total[2:] - total[0]) / span if span > NOTHING else np.delete(children, place, axis=0).mean(axis=0)

    def scores(self, share: float, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The overall scores of these rows if the node's importance within its group were `share`."""
        now, alone = (self.ranking.node_scores[name].to_numpy()[rows] for name in (self.group, self.node))
        if share > self.share:
            now = now + (alone - now) * (share - self.share) / (1 - self.share)
        elif share < self.share:
            now = now + (self._without[rows] - now) * (1 - share / self.share)
        for child, group in zip([self.group, *self._above[:0:-1]], self._above[::-1], strict=False):
            children = self._children(group, rows)
            children[self.network.tree[group].index(child)] = now
            now = self._integral(group, children)
        return now

    def curves(self, rows: np.ndarray) -> pd.DataFrame:
        """Scores by share, at each whole percentage and the present one, with a column for each of the rows."""
        shares = np.union1d(np.arange(101) / 100, [self.share])
        return pd.DataFrame([self.scores(share, rows) for share in shares], shares, rows)

    def leads(self) -> list[Lead]:
        """Who leads, from no importance to all of it. A tie goes to the one ranked higher today."""
        curves = self.curves(self._contenders())
        leaders = curves.ge(curves.max(axis=1) - TIE, axis=0).idxmax(axis=1)
        runs = leaders.groupby((leaders != leaders.shift()).cumsum())
        return [Lead(int(run.iloc[0]), float(run.index[0]), float(run.index[-1])) for _, run in runs]

    def _contenders(self) -> np.ndarray:
        """The rows that could lead, best first. On each side of the present share, a row's score moves only one way."""
        ends = np.array([self.scores(share) for share in (0, self.share, 1)])
        if self.ranking.ranked.any():
            ends[:, ~self.ranking.ranked] = -np.inf
        sides = [ends[:2], ends[1:]]
        could = np.any([side.max(axis=0) >= side.min(axis=0).max() - TIE for side in sides], axis=0)
        return self.ranking.order[could[self.ranking.order]]
