"""What a workbook shows beyond its values: percentages, merged cells, errors, and hidden rows and columns."""

from collections import defaultdict
from decimal import Decimal

import numpy as np
import pandas as pd

from hci_core.sheets.sheet import Place, Sheet
from hci_core.sheets.xlsx import column_letters
from hci_core.tables.findings import Layout
from hci_core.tables.notes import Note
from hci_core.tables.numbers import unambiguous
from hci_core.tables.row_lists import row_ranges
from hci_core.tables.source import Source
from hci_core.tables.text import listed, quoted

RECALCULATE = "Open the workbook in a spreadsheet program, let it calculate, and save it."


def show_percents(source: Source) -> None:
    """Write a cell that shows 25% so, though the workbook stores 0.25."""
    shown = source.cells.copy(deep=False)
    for column, rows in _by_column(source.sheet.percents, transposed=False).items():
        if column in shown.columns:
            inside = shown.index.isin(rows)
            texts = shown[column].to_numpy(dtype=object, copy=True)
            percents = {text: _as_percent(text) for text in set(texts[inside])}
            texts[inside] = [percents[text] for text in texts[inside]]
            shown[column] = pd.array(texts, dtype="str")
    if source.sheet.percents:
        source.cells, source.stored = shown, source.cells


def _as_percent(text: str) -> str:
    try:  # Spreadsheets show 15 digits, and a calculated 7% is stored as 0.07000000000000002.
        return unambiguous(f"{Decimal(f'{float(text):.15g}').scaleb(2):f}") + "%"
    except ValueError:
        return text


def fill_merged(source: Source, layout: Layout) -> None:
    """A cell that is merged over several alternatives holds for each. One in the header or a title stays there."""
    numbers, changed = layout.body.index, dict[int, np.ndarray]()
    for first, last in source.sheet.merged:
        (top, column), (bottom, _) = (first[::-1], last[::-1]) if layout.transposed else (first, last)
        is_data = top + 1 > layout.header_row and top + 1 not in layout.found
        if bottom > top and is_data and column in layout.body and first[0] + 1 in source.cells.index:
            if column not in changed:
                changed[column] = layout.body[column].to_numpy(dtype=object, copy=True)
            rows = slice(*numbers.searchsorted([top + 2, bottom + 2]))
            changed[column][rows] = source.cells.loc[first[0] + 1].get(first[1], "")
    for column, texts in changed.items():
        layout.body[column] = pd.array(texts, dtype="str")


def sheet_notes(sheet: Sheet, layout: Layout, names: dict[int, str]) -> list[Note]:
    """Warnings on the table's cells that are not what they seem. `names` are its columns, by place in the file."""
    notes = []
    if not sheet.formats_known:
        message = "The workbook's formats could not be read, so a cell shown as 25% was read as 0.25, and merged and "
        notes.append(Note(message + "hidden cells went unnoticed. Save it again as xlsx.", warning=True))
    faults = [
        (sheet.errors, "an error such as #DIV/0! in {}. That was read as empty."),
        (sheet.uncalculated, "a formula that was never calculated in {}. That was read as empty or 0. " + RECALCULATE),
    ]
    for places, text in faults:
        for column, numbers in _by_column(places, layout.transposed).items():
            rows = layout.body.index.intersection(numbers).tolist()
            if rows and column in names:
                shown = text.format(f"{layout.place} {listed(row_ranges(rows))}")
                notes.append(Note(f"{quoted(names[column])} has {shown}", True, None, tuple(rows), names[column]))
    return notes + _hidden_notes(sheet, layout, names)


def _hidden_notes(sheet: Sheet, layout: Layout, names: dict[int, str]) -> list[Note]:
    rows, columns = sheet.hidden_rows, sheet.hidden_columns
    if layout.transposed:
        rows, columns = columns, rows
    notes = []
    if hidden := layout.body.index[_within(layout.body.index - 1, rows)].tolist():
        shown = f"The sheet hides {layout.place} {listed(row_ranges(hidden))}, which was read all the same"
        notes.append(Note(f"{shown}. Leave out what is no alternative.", True, "skip_rows", tuple(hidden)))
    places = pd.Index(names)
    for column in places[_within(places, columns)].tolist():
        shown = f"row {column + 1}" if layout.transposed else f"column {column_letters(column)}"
        message = f"{quoted(names[column])} is hidden in the sheet ({shown}), but was read all the same."
        notes.append(Note(message, warning=True, column=names[column]))
    return notes


def _within(places: pd.Index, ranges: list[range]) -> np.ndarray:
    """Which of the rising places lie in one of the ranges."""
    inside = np.zeros(len(places), dtype=bool)
    for start, stop in np.searchsorted(places, [(span.start, span.stop) for span in ranges]):
        inside[start:stop] = True
    return inside


def _by_column(places: list[Place], transposed: bool) -> dict[int, list[int]]:
    """The row numbers of these cells, by their column."""
    rows = defaultdict(list)
    for place in places:
        row, column = place[::-1] if transposed else place
        rows[column].append(row + 1)
    return rows
