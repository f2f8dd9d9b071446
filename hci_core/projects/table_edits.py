"""Corrections laid over an uploaded table, which itself never changes.

A row goes by its number in the file. A row that the user added has a negative number, which is never used again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.tables import as_numbers, as_text, column_kind
from hci_core.tables.matching import NO_ROW, differences, match_rows, shared_columns
from hci_core.tables.text import cell_text, quoted, text_key

Cell = tuple[int, str]  # A row's number, and a column's name.


@dataclass(frozen=True)
class TableEdits:
    """Cells are kept as text, so that they outlast a change of their column's type. "" is an empty cell."""

    cells: tuple[tuple[int, str, str], ...] = ()  # Row, column and text.
    added_rows: tuple[int, ...] = ()
    removed_rows: tuple[int, ...] = ()
    added_columns: tuple[tuple[str, str], ...] = ()  # Name and kind.

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))

    @property
    def texts(self) -> dict[Cell, str]:
        return {(row, column): text for row, column, text in self.cells}

    def with_texts(self, texts: Mapping[Cell, str]) -> "TableEdits":
        return replace(self, cells=tuple((*cell, text) for cell, text in sorted(texts.items())))

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "TableEdits":
        return cls(
            tuple(map(tuple, values["cells"])),
            tuple(values["added_rows"]),
            tuple(values["removed_rows"]),
            tuple(map(tuple, values["added_columns"])),
        )

    def apply(self, table: pd.DataFrame, numbers: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """The edited table, and its rows' numbers. An edit of a row or column that is not there waits unused."""
        if not self:
            return table, numbers
        kept = [*numbers[~np.isin(numbers, self.removed_rows)], *self.added_rows]
        rows, formats = table.set_axis(numbers).reindex(kept), dict(table.attrs["formats"])
        for name, kind in self.added_columns:
            if name not in rows.columns:
                rows[name], formats[name] = _typed(pd.Series("", rows.index), kind), {"kind": kind}
        edited = pd.DataFrame(list(self.cells), columns=["row", "column", "text"]).set_index("row")
        for name, cells in edited[edited.index.isin(kept)].groupby("column")["text"]:
            if name in rows.columns:
                rows[name] = _with_cells(rows[name], _typed(cells, formats[name]["kind"]))
        result = rows.reset_index(drop=True)
        result.attrs["formats"] = formats
        return result, np.array(kept, dtype=int)


def checked_text(value: Any, column: str, kind: str) -> str:
    """The text to keep for a value that was entered in a column of this kind."""
    text = repr(float(value)) if isinstance(value, float) and not np.isnan(value) else cell_text(value)
    if text and pd.isna(_typed(pd.Series([text]), kind).iloc[0]):
        example = "a date, such as 2024-01-31" if kind == "date" else "a number, such as 1200.5"
        raise DataError(f"{quoted(value)} cannot go in {quoted(column)}. Enter {example}, or leave the cell empty.")
    return text


def as_entered(column: pd.Series, kind: str) -> pd.Series:
    """A column as floats, dates or text: a type that no edit changes."""
    if kind == "number":
        return pd.Series(as_numbers(column), column.index)
    return column.astype("datetime64[us]") if kind == "date" else as_text(column)


def holds(column: pd.Series, position: int, text: str) -> bool:
    """Whether a cell already has the value that `text` stands for."""
    cell = column.iloc[[position]]
    if (kind := column_kind(column)) == "text":
        return cell_text(cell.iloc[0]) == text
    return np.array_equal(as_numbers(cell), as_numbers(_typed(pd.Series([text]), kind)), equal_nan=True)


def _typed(texts: pd.Series, kind: str) -> pd.Series:
    """What is no value of this kind is empty."""
    if kind == "number":
        return texts.map(_number).astype(float)
    if kind == "date":
        return pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
    return texts.astype("str").where(texts != "")


def _number(text: str) -> float:
    try:
        return float(text) if np.isfinite(float(text)) else np.nan
    except ValueError:
        return np.nan


def _with_cells(column: pd.Series, cells: pd.Series) -> pd.Series:
    levels = {text_key(level): level for level in column.cat.categories} if column.dtype == "category" else {}
    if levels and (keys := cells.map(text_key, na_action="ignore")).dropna().isin(levels).all():
        cells = keys.map(levels).astype(column.dtype)
    elif isinstance(cells.dtype, pd.StringDtype):
        column = as_text(column)  # A new level has no place in a stored order.
    return pd.concat([column.drop(cells.index), cells]).reindex(column.index)


@dataclass(frozen=True, eq=False)
class Upload:
    """A file's table before any edit, and its rows' numbers."""

    table: pd.DataFrame
    numbers: np.ndarray

    def counterparts(self, other: "Upload", id_column: str | None) -> dict[int, int]:
        """From the number of each row that the other file has too, to its number there."""
        return self.numbered(other, match_rows(self.table, other.table, id_column))

    def numbered(self, other: "Upload", matches: np.ndarray) -> dict[int, int]:
        kept = np.flatnonzero(matches != NO_ROW)
        return dict(zip(self.numbers[kept].tolist(), other.numbers[matches[kept]].tolist(), strict=True))


def carried(
    edits: TableEdits, old: Upload, new: Upload, matches: np.ndarray, arrived: Mapping[int, int], id_column: str | None
) -> TableEdits:
    """The edits that still hold for a new file. Where the file has something newer to say, it wins.

    An empty cell in a row or column that the user had added says nothing.

    `matches` pairs the two files' rows. `arrived` gives the new file's number for each added row that it now has.
    """
    moved = old.numbered(new, matches)
    added_rows = tuple(row for row in edits.added_rows if row not in arrived)
    own = pd.DataFrame(columns=[name for name, _ in edits.added_columns])
    taken_over = shared_columns(own, new.table)
    added_columns = tuple((name, kind) for name, kind in edits.added_columns if name not in taken_over)
    own_columns, spelled = dict(added_columns), shared_columns(old.table, new.table, id_column)
    changed = differences(old.table, new.table, matches, id_column).changed
    changed = changed.set_axis(old.numbers[changed.index])
    places, texts = {number: place for place, number in enumerate(new.numbers.tolist())}, {}
    for (row, column), text in edits.texts.items():
        number = row if row in added_rows else moved.get(row, arrived.get(row))
        if number is None:
            continue
        name = (spelled | taken_over).get(column)
        if column in own_columns:
            texts[number, column] = text
        elif row in added_rows and name:
            texts[number, name] = text
        elif row in moved and column in spelled and not (row in changed.index and changed.at[row, column]):
            texts[number, spelled[column]] = text
        elif (row in arrived or column in taken_over) and name and pd.isna(new.table[name].iloc[places[number]]):
            texts[number, name] = text
    removed_rows = tuple(moved[row] for row in edits.removed_rows if row in moved)
    return TableEdits((), added_rows, removed_rows, added_columns).with_texts(texts)
