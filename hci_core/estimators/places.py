"""A target that holds places in a ranking, where 1 is the best."""

import re

import numpy as np
import pandas as pd

from hci_core.estimators.columns import stored_order
from hci_core.hierarchy import Target
from hci_core.tables import as_numbers, column_kind, text_key

_PLACE_WORDS = {"rank", "ranking", "position", "pos", "place", "placing", "standing", "finish"}
_PLACE_WORDS |= {"rang", "platz", "platzierung", "classement", "puesto", "posición", "posizione", "posição", "plaats"}
_OTHER_WORDS = {"score", "points", "rating", "percentile", "percent", "pct", "time", "count", "size", "value"}
_ENOUGH = 10  # Different values. With fewer, numbers from 1 may well be grades.


def are_places(column: pd.Series, target: Target) -> bool:
    """Whether the column counts from the best. In any language, the target's own does if it runs from 1 to n.

    A name such as Rank suffices for any whole numbers, so that a part of a table is read like the whole.
    """
    if target.levels or stored_order(column) or column_kind(column) != "number":
        return False
    words = set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(column.name)).casefold()))
    is_named = bool(words & _PLACE_WORDS)
    if words & _OTHER_WORDS or not (is_named or text_key(column.name) == text_key(target.column)):
        return False
    numbers = as_numbers(column)
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) < 3 or values[0] < 1 or (2 * values % 1).any():  # Two that share a place may each have a half.
        return False
    if is_named:
        return len(values) >= min(_ENOUGH, 0.75 * counts.sum())
    lowest = 1 + np.cumsum(counts) - counts
    return len(values) > _ENOUGH and any(np.array_equal(values, lowest + (counts - 1) * tie) for tie in (0, 0.5))


def assumes_lower(column: pd.Series, target: Target) -> bool:
    """Whether lower counts as better only because the column holds places, and the file does not say."""
    return target.better == "higher" and "better" not in target.explicit and are_places(column, target)
