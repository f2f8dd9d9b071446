"""A table at a glance: what each column holds, and what each row is called."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.tables.orders import familiar_order
from hci_core.tables.text import as_text, cell_text, column_of, unique_names
from hci_core.tables.values import as_numbers, column_kind

_BARS = 12
_LONGEST_NOUN = 20  # Characters of a column's name that may stand before a number. More would swamp a sentence.


@dataclass(frozen=True)
class ColumnProfile:
    """`histogram` counts even bins from `minimum` to `maximum` or, for text, the rows of each of the `levels`.

    The levels are the commonest ones, in their own order if that is a familiar one.
    """

    name: str
    kind: str
    empty: int
    distinct: int
    histogram: list[int]
    minimum: Any = None
    maximum: Any = None
    levels: list[str] = field(default_factory=list)


def profile(table: pd.DataFrame) -> list[ColumnProfile]:
    return [_profile(str(name), series) for name, series in table.items()]


def _profile(name: str, series: pd.Series) -> ColumnProfile:
    kind = column_kind(series)
    if kind != "text":
        with suppress(DataError):  # A stray word is best seen among the levels.
            return _spread(name, kind, as_numbers(series))
    counts = as_text(series).value_counts()
    levels = counts.index[:_BARS].tolist()
    if series.dtype == "category" and series.cat.ordered:
        levels = [level for level in map(cell_text, series.cat.categories) if level in levels]
    else:
        levels = familiar_order(levels) or levels
    empty = len(series) - int(counts.sum())
    return ColumnProfile(name, "text", empty, len(counts), counts.loc[levels].tolist(), levels=levels)


def _spread(name: str, kind: str, cells: np.ndarray) -> ColumnProfile:
    values = cells[~np.isnan(cells)]
    if not len(values):
        return ColumnProfile(name, kind, len(cells), 0, [])
    low, high = float(values.min()), float(values.max())
    ends: list[Any] = [low, high]
    if kind == "date":
        ends = [pd.Timestamp(np.datetime64(round(end * 86400), "s")) for end in ends]
    return ColumnProfile(
        name, kind, len(cells) - len(values), len(pd.unique(values)), _histogram(values, low, high), *ends
    )


def _histogram(values: np.ndarray, low: float, high: float) -> list[int]:
    """Whole numbers get bins of a whole width, or some bins would hold more of them than others."""
    span = high / 2 - low / 2  # Halved, so that the widest range of floats does not overflow.
    if span < _BARS * 50 and np.all(values == np.round(values)):
        count = int(2 * span) + 1
        widths = range(-(-count // (2 * _BARS)), count // (_BARS // 2) + 2)
        width = min(
            widths, key=lambda width: (-count % width / width, abs(count / width - _BARS))
        )  # The last is fullest.
        return np.bincount(((values - low) // (width if count > _BARS else 1)).astype(int)).tolist()
    bars = np.minimum(((values / 2 - low / 2) / (span or 1) * _BARS).astype(int), _BARS - 1)
    return np.bincount(bars).tolist()


def titles_of(names: pd.Series) -> pd.Series:
    """Names for use in a sentence, where a bare number would not read as one: "Order 679" for "679"."""
    is_bare = names.str.isdigit()
    if not is_bare.any():
        return names
    column = str(names.name).replace("_", " ").strip()
    noun = column[:1].upper() + column[1:] if column[:1].isalpha() and len(column) <= _LONGEST_NOUN else "ID"
    titles = f"{noun} " + names
    return names.mask(is_bare & ~titles.isin(names), titles)


def alternative_names(
    table: pd.DataFrame, id_column: Hashable | None, unnamed: Sequence[str] | None = None
) -> pd.Series:
    """A name for each row that no other row has: "Fiat (2)" for the second "Fiat", "Row 7" where there is none.

    That is the seventh row. `unnamed` gives each row another name to fall back on, as `names_in_file` does.
    """
    unnamed = unnamed or [f"Row {number}" for number in range(1, len(table) + 1)]
    given = [""] * len(table)
    if id_column is not None:
        given = as_text(column_of(table, id_column)).fillna("").tolist()
    names = unique_names([name or other for name, other in zip(given, unnamed, strict=True)])
    return pd.Series(names, index=table.index, dtype="str", name=id_column)
