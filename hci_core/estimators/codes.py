"""Values such as −9 or 999 that stand for an empty cell: those that a hierarchy states, and those that look so."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from hci_core.tables.text import cell_text, distinct, text_key

_LOW_CODE = re.compile(r"-([1-9]|9+[6-9]|(\d)\2+)(\.9+)?")  # -1, -9, -98, -777, -99.9
_HIGH_CODE = re.compile(r"9|9+[6-9]|77+|88+|9{2,}\.9+")
_BESIDE_9 = (7, 8)  # Codes only where 9 is one too.
# Lower limits notice fainter codes, and raise more false alarms.
_FEWEST_ROWS = 3
_NEIGHBOURS = 5  # The nearest ordinary values, whose spacing and counts a code is measured against.
_GAP = 3  # A code lies more than this many of their spacings away,
_LEAST_SHARE = 0.2  # and this share of the range of the others (their whole range, unless it is all nines),
_SPIKE = 5  # or is the only negative value. If that is just below 0, it is this many times as common as any of them.
_PRICE_LIKE = 0.3  # Where this share of the other values end in 9, so may the highest.


def code_numbers(codes: Sequence[str]) -> np.ndarray:
    """Those of the codes that are numbers."""
    return pd.to_numeric(pd.Series(codes, dtype=object), errors="coerce").dropna().to_numpy(float)


def without_codes(column: pd.Series, codes: Sequence[str]) -> pd.Series:
    """The column, empty wherever it held a code."""
    if not codes:
        return column
    if column.dtype.kind in "iuf":
        return column.mask(column.isin(code_numbers(codes)))
    keys, (places, values) = set(map(text_key, codes)), distinct(column)
    return column.mask(np.array([*(text_key(value) in keys for value in values), False])[places])


def suspected_codes(numbers: np.ndarray) -> dict[str, int]:
    """The values that look like codes, each with its number of rows.

    Such a value is written like a code, is repeated, and stands apart at an end of the column.
    """
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    low = _apart(values, counts, _LOW_CODE)
    high = _apart(values[low:][::-1], counts[low:][::-1], _HIGH_CODE)
    places = [*range(low), *range(len(values) - high, len(values))]
    return {cell_text(values[at]): int(counts[at]) for at in places}


def _apart(values: np.ndarray, counts: np.ndarray, pattern: re.Pattern[str]) -> int:
    """How many of the first values are codes. They are sorted from that end of the column inwards."""
    most = 0
    while most < len(values) - 2 and (
        pattern.fullmatch(cell_text(values[most])) or (most and values[0] == 9 and values[most] in _BESIDE_9)
    ):
        most += 1
    for size in range(most, 0, -1):
        rest, rows = values[size:], counts[:size].max()
        is_only_negative = values[size - 1] < 0 <= rest[0]
        if rows < _FEWEST_ROWS or np.mean(rest % 10 == 9) > _PRICE_LIKE:
            continue
        gap, spacing = abs(rest[0] - values[size - 1]), np.median(np.abs(np.diff(rest[:_NEIGHBOURS])))
        share = _LEAST_SHARE if set(cell_text(values[0])) <= set("-9.") else 1
        if gap > _GAP * spacing and (is_only_negative or gap > share * np.ptp(rest)):
            return size
        stands_out = values[size - 1] < -_GAP or rows > _SPIKE * counts[size:][:_NEIGHBOURS].max()
        if is_only_negative and len(rest) > 2 * _NEIGHBOURS and stands_out:
            return size
    return 0
