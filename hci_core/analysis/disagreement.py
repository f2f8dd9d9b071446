"""Where two models rank the same alternatives differently."""

from dataclasses import dataclass

import numpy as np

from hci_core.estimators.pairs import share_in_order
from hci_core.estimators.ranks import NO_RANK, ranks_of, with_ties
from hci_core.explain.ranking import Ranking
from hci_core.tables.matching import NO_ROW


@dataclass(frozen=True)
class Disagreement:
    ranks: np.ndarray  # (rows, 2): under each model, with 1 the best.
    agreement: float  # The share of pairs that both put in the same order; NaN if the first ties them all.
    movers: np.ndarray  # The positions of the rows whose rank changes most, largest change first.

    @property
    def count(self) -> int:
        """How many rows were compared."""
        return int(np.sum(self.ranks[:, 0] != NO_RANK))


def disagreement_between(first: Ranking, second: Ranking, matches: np.ndarray) -> Disagreement | None:
    """Among the alternatives that both rank, or None if those are too few. Rows are those of `first`.

    `matches` gives each of its rows' position in `second`, as `match_rows` does.
    """
    shared = first.ranked & (matches != NO_ROW) & second.ranked[matches]
    return disagreement(first.scores, second.scores[matches], shared) if shared.sum() > 1 else None


def disagreement(
    first: np.ndarray, second: np.ndarray, ranked: np.ndarray | None = None, *, most: int = 6
) -> Disagreement:
    """From each model's scores for the same rows. Those outside the mask `ranked` have NO_RANK, and are left out."""
    ranks = np.column_stack([ranks_of(first, ranked), ranks_of(second, ranked)]).astype(int)
    change = np.abs(ranks[:, 0] - ranks[:, 1])
    movers = np.argsort(-change, kind="stable")[:most]
    rows = ranks[:, 0] != NO_RANK
    return Disagreement(ranks, share_in_order(second[rows], with_ties(first[rows])), movers[change[movers] > 0])
