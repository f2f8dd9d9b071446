"""Where two models rank the same alternatives differently."""

from dataclasses import dataclass

import numpy as np

from hci_core.estimators.pairs import share_in_order
from hci_core.explain.ranking import ranks_of


@dataclass(frozen=True)
class Disagreement:
    ranks: np.ndarray  # (rows, 2): under each model, with 1 the best.
    agreement: float  # The share of pairs that both put in the same order; NaN if the first ties them all.
    movers: np.ndarray  # The positions of the rows whose rank changes most, largest change first.


def disagreement(first: np.ndarray, second: np.ndarray, *, most: int = 6) -> Disagreement:
    """From each model's scores for the same rows."""
    ranks = np.column_stack([ranks_of(first), ranks_of(second)]).astype(int)
    change = np.abs(ranks[:, 0] - ranks[:, 1])
    movers = np.argsort(-change, kind="stable")[:most]
    return Disagreement(ranks, share_in_order(second, first.round(12)), movers[change[movers] > 0])
