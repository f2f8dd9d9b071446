"""A file's raw sheet, for showing: the rows worth seeing in a long one, also where no table could be read from it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from hci_core.tables.findings import SETTING_OPTIONS, Finding
from hci_core.tables.notes import Suggestions
from hci_core.tables.options import ROW_OPTIONS, ReadOptions
from hci_core.tables.reading import Reading
from hci_core.tables.source import open_source, transposed
from hci_core.tables.text import cell_text

MOST_CELLS = 6000  # Shown at once. Each is styled, so more make every click slow.
MOST_COLUMNS = 40
_TOP, _FOOT = 30, 15  # Rows at the ends of a long sheet, where titles and totals are.
_AROUND = (0, -1, 1)  # An odd row is shown between its neighbours.


def unread(content: bytes, given: ReadOptions) -> Reading:
    """For a file that opens but gives no table: its sheet, in which rows have only the roles that `given` states."""
    source, options = open_source(content, given, [])
    numbers = source.cells.columns + 1 if given.transpose else source.cells.index
    found = {row: Finding(reason) for reason, option in SETTING_OPTIONS.items() if (row := getattr(given, option))}
    header_row = None if source.typed else given.header_row or 0
    options = replace(options, header_row=header_row, transpose=bool(given.transpose))
    rest = np.setdiff1d(numbers, [*given.skip_rows, *found, given.header_row or 0])
    return Reading(pd.DataFrame(), options, source.sheets, [], Suggestions(), rest, found, source.cells)


def sheet_rows(reading: Reading) -> pd.Index:
    """The numbers of all the sheet's rows."""
    return reading.source.columns + 1 if reading.options.transpose else reading.source.index


def excerpt(reading: Reading, chosen: Sequence[int] = ()) -> pd.DataFrame:
    """The sheet as text by row number. Of a long one: its ends, the ends of `chosen`, and the odd rows."""
    source, numbers = reading.source, sheet_rows(reading)
    width = min(source.shape[0 if reading.options.transpose else 1], MOST_COLUMNS)
    if len(numbers) > (most := MOST_CELLS // max(width, 1)):
        doubted = (row for note in reading.notes if note.warning for row in _ends(note.rows))
        others = _ends(numbers.difference(reading.row_numbers))
        odd = (row + step for row in chain(_ends(chosen), doubted, others) for step in _AROUND)
        numbers = numbers.intersection(list(dict.fromkeys(chain(numbers[:_TOP], numbers[-_FOOT:], odd)))[:most])
        numbers = numbers.sort_values()
    if reading.options.transpose:
        return transposed(source.iloc[:width][numbers - 1])
    return source.loc[numbers].iloc[:, :width].astype(object).map(cell_text)


def _ends(rows: Any) -> list[int]:
    """The first and last of each run of consecutive rows."""
    numbers = np.unique(np.asarray(rows, dtype=int))
    return numbers[~(np.isin(numbers - 1, numbers) & np.isin(numbers + 1, numbers))].tolist()


def without_rows(options: ReadOptions) -> ReadOptions:
    """With the role of every row left to the reader."""
    unplaced: dict[str, Any] = dict.fromkeys(ROW_OPTIONS)
    return replace(options, **unplaced)


def without_outdated(new: ReadOptions, given: ReadOptions, found: ReadOptions) -> ReadOptions:
    """`new` without what `given` set for another layout: rows belong to a sheet, and types to a header.

    `found` is `given` with the reader's guesses filled in.
    """

    def differs(*names: str) -> bool:
        return any(getattr(new, name) not in (getattr(given, name), getattr(found, name)) for name in names)

    if differs("sheet", "transpose"):
        return replace(without_rows(new), types={})
    if differs("header_row", "separator", "encoding") or found.header_row in new.skip_rows:
        return replace(new, types={})
    return new
