"""Pairs of alternatives: which rows they name, and how many of them a score puts in order."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.estimators.ranks import share_won, with_ties
from hci_core.tables.text import quoted

Pairs = Iterable[tuple[Hashable, Hashable]]

_TWO_LABELS = "Each pair must hold two of the table's index labels, the better one first."


def are_given(y: Any, pairs: Pairs | None, ties: Pairs | None = None) -> bool:
    """Whether pairs are the evidence. They replace a target, so they cannot come with one."""
    given = pairs is not None or ties is not None
    if given and y is not None:
        raise DataError("Pass either y or pairs, not both.")
    return given


def _labels(pairs: Any) -> Any:
    """Each pair's two labels in turn."""
    if isinstance(pairs, pd.DataFrame):
        pairs = (pairs[["better", "worse"]] if {"better", "worse"} <= set(pairs.columns) else pairs).to_numpy()
    if isinstance(pairs, np.ndarray) and pairs.ndim == 2 and pairs.shape[1] == 2:
        return pairs.ravel()
    if not isinstance(pairs, Iterable):
        raise DataError(_TWO_LABELS)
    labels: list[Hashable] = []
    for pair in pairs:
        if np.isscalar(pair) or not isinstance(pair, Sequence | np.ndarray | pd.Series | pd.Index) or len(pair) != 2:
            raise DataError(_TWO_LABELS)
        labels.extend(pair)
    return labels


def pair_positions(table: pd.DataFrame, pairs: Pairs | None) -> np.ndarray:
    """(pairs, 2): from index labels to row positions."""
    labels = [] if pairs is None else _labels(pairs)
    if not len(labels):
        return np.empty((0, 2), dtype=int)
    if not table.index.is_unique:
        raise DataError("Pairs name rows by index label, but the table repeats a label. Use reset_index(drop=True).")
    positions = table.index.get_indexer(labels)
    if (positions < 0).any():
        unknown = quoted(labels[int(positions.argmin())])
        raise DataError(f"A pair names {unknown}, which is not in the table's index. Use the index labels of its rows.")
    positions = positions.reshape(-1, 2)
    if (same := positions[:, 0] == positions[:, 1]).any():
        raise DataError(f"A pair compares {quoted(labels[2 * int(same.argmax())])} with itself. Remove that pair.")
    return positions


def share_in_order(scores: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Of the pairs whose targets differ, with equal scores counting half. NaN if there is no such pair.

    A pair counts as the product of its rows' weights.
    """
    from scipy.stats import kendalltau, weightedtau  # Slow to import, and the first page does not need it.

    scores = with_ties(scores)
    totals = [np.bincount(np.unique(x, return_inverse=True)[1], weights).astype(float) for x in (scores, target)]
    untied = [float(sums[1:] @ np.cumsum(sums)[:-1]) for sums in totals]
    if not all(untied):
        return 0.5 if untied[1] else np.nan
    if weights is None or not np.ptp(weights):
        tau = kendalltau(scores, target).statistic
    else:
        tau = weightedtau(scores, target, rank=False, weigher=weights.tolist().__getitem__, additive=False).statistic
    return float(0.5 + 0.5 * tau * np.sqrt(untied[0] / untied[1]))


def pair_weights(pairs: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """How much each pair counts, given how much each row does."""
    return np.ones(len(pairs)) if weights is None else weights[pairs].prod(axis=1)


def share_of_pairs_in_order(scores: np.ndarray, pairs: np.ndarray, weights: np.ndarray | None = None) -> float:
    counts = pair_weights(pairs, weights)
    return (
        float(np.average(share_won(scores[pairs[:, 0]] - scores[pairs[:, 1]]), weights=counts))
        if counts.any()
        else np.nan
    )
