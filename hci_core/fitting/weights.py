"""Row weights. They say how much rows count against one another, and never add evidence."""

import numpy as np


def effective(weights: np.ndarray | None, rows: int) -> np.ndarray:
    """The weights, scaled so that they sum to the effective number of rows (Kish 1965). None counts each row once."""
    if weights is None:
        return np.ones(rows)
    relative = weights / weights.max()
    return relative * (relative.sum() / (relative @ relative))


def representative(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The values that are not NaN, repeated or left out so that their plain quantiles are the weighted ones."""
    known = ~np.isnan(values)
    values = values[known]
    if weights is None or not len(values) or np.ptp(weights[known]) == 0:
        return values
    order = np.argsort(values, kind="stable")
    shares = np.cumsum(weights[known][order])
    return values[order][np.searchsorted(shares / shares[-1], (np.arange(len(values)) + 0.5) / len(values))]
