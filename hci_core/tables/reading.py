"""The one reader behind the Data page, the command line and Python."""

import os
import re
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError, DataWarning, did_you_mean
from hci_core.files import read_file
from hci_core.tables.cells import Cells, source_text
from hci_core.tables.columns import Column, Converter
from hci_core.tables.delimited import declared_separator, guess_separator, split_cells
from hci_core.tables.encoding import decode
from hci_core.tables.layout import Layout, find_layout, without_skipped
from hci_core.tables.limits import MAX_BYTES, check_bytes
from hci_core.tables.notes import Note, Suggestions
from hci_core.tables.options import ReadOptions
from hci_core.tables.parquet import is_parquet, read_parquet
from hci_core.tables.suggestions import suggest
from hci_core.tables.text import cell_text, listed, quoted, text_key, unique_names
from hci_core.tables.workbooks import is_workbook, read_sheet

_GUESS = ReadOptions()
_NOT_TABLES = re.compile(r'\s*(?:<[?!]|<html|<table|%PDF|\{\\rtf|\[?\s*\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. `left_out` gives, by row number, the reason why a row is no alternative."""

    table: pd.DataFrame
    options: ReadOptions
    sheets: list[str]
    notes: list[Note]
    suggestions: Suggestions
    left_out: dict[int, str]


class _Formats(dict[str, Any]):
    """pandas deep-copies `attrs` at every operation, which would make a wide table slow to use."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Formats":
        return _Formats(self)


def read_table(path: str | os.PathLike[str], **overrides: Any) -> pd.DataFrame:
    """Read a CSV, Excel, OpenDocument or Parquet file as the Data page reads it.

    The keywords override the reader's guesses: sheet, encoding, separator, decimal, header_row (0 for none), transpose,
    skip_rows, keep_rows, empty_marks, day_first, types and formats. A doubtful guess raises a `DataWarning`.
    """
    options = ReadOptions.from_dict(overrides)
    reading = read(read_file(path, DataError, most=MAX_BYTES), Path(path).name, options)
    for note in reading.notes:
        if note.warning:
            warnings.warn(note.text, DataWarning, stacklevel=2)
    return reading.table


def read(data: bytes, name: str, options: ReadOptions = _GUESS) -> Reading:
    """Read the bytes of a file. Its content decides the format; `name` only serves the messages."""
    notes: list[Note] = []
    try:
        check_bytes(len(data))
        layout, options, sheets, found = _lay_out(data, options, notes)
        table, extras = _typed(layout, options, notes)
    except DataError as error:
        raise DataError(f"{name}: {error}" if name else str(error)) from error.__cause__
    for option in ("decimal", "day_first"):
        used = {format[option] for format in table.attrs["formats"].values() if option in format}
        found[option] = used.pop() if len(used) == 1 else getattr(options, option)
    notes.sort(key=lambda note: not note.warning)
    return Reading(table, replace(options, **found), sheets, notes, suggest(table, extras), layout.left_out)


def _lay_out(
    data: bytes, options: ReadOptions, notes: list[Note]
) -> tuple[Layout, ReadOptions, list[str], dict[str, Any]]:
    """The table's cells, the options with the source's own filled in, the sheets, and the guesses on the layout."""
    sheets: list[str] = []
    if is_parquet(data):
        stored = read_parquet(data)
        stored = stored if options.transpose else without_skipped(stored, options)
        if stored.empty:
            raise DataError("The table is empty. Check that you chose the right file.")
        if not options.transpose:
            return Layout(list(map(cell_text, stored.columns)), stored), options, sheets, {"transpose": False}
        grid = pd.DataFrame([stored.columns, *stored.astype(object).to_numpy()]).map(source_text).astype("str")
        grid.index += 1
    elif is_workbook(data):
        grid, sheet, sheets = read_sheet(data, options.sheet, notes)
        options = replace(options, sheet=sheet)
    else:
        text, encoding = decode(data, options.encoding, notes)
        if _NOT_TABLES.match(text):
            raise DataError("The file is a document, a web page or JSON, not a table. Save it as CSV or xlsx.")
        declared = declared_separator(text)
        separator = options.separator or declared or guess_separator(text)
        grid = split_cells(text, separator).iloc[1 if declared else 0 :]
        options = replace(options, encoding=encoding, separator=separator)
    layout = find_layout(grid, options, notes)
    return layout, options, sheets, {"header_row": layout.header_row, "transpose": layout.transposed}


def _typed(layout: Layout, options: ReadOptions, notes: list[Note]) -> tuple[pd.DataFrame, dict[str, dict[str, str]]]:
    """The table with its columns named and typed, and the rows of weights and the like by column."""
    body = layout.body
    kept = [n for n, name in enumerate(layout.names) if name or body.iloc[:, n].map(cell_text).any()]
    names = _named([layout.names[n] for n in kept], notes)
    asked, before = _by_column(options.types, names), _by_column(options.formats, names)
    keys = set(map(text_key, names))
    for name in options.types:
        if text_key(name) not in keys:
            raise DataError(f"There is no column {quoted(name)} to give a type to.{did_you_mean(name, names)}")
    values: dict[str, Any] = dict.fromkeys(names)
    formats = _Formats(dict.fromkeys(names))
    columns = []
    for name, position in zip(names, kept, strict=True):
        series, format = body.iloc[:, position], before.get(name, {})
        if _is_ready(series) and not options.empty_marks and asked.get(name, format.get("kind", "number")) == "number":
            values[name], formats[name] = series.to_numpy(), {"kind": "number"}
        else:
            bands = asked.get(name) == "number" or format.get("bands") is True
            cells = Cells(series, options.empty_marks or format.get("empty", ()), bands=bands)
            columns.append(Column(name, cells, asked.get(name), format))
    converter = Converter(columns, options, notes, "column" if layout.transposed else "row")
    for name, converted in converter.convert().items():
        values[name], formats[name] = converted
    table = pd.DataFrame(values)
    table.attrs["formats"] = formats
    extras = {role: {name: row[n] for name, n in zip(names, kept, strict=True)} for role, row in layout.extras.items()}
    return table, extras


def _is_ready(series: pd.Series) -> bool:
    """Whether a stored column is already finite numbers."""
    return series.dtype in (np.int64, np.float64) and not np.isinf(series.to_numpy()).any()


def _named(headers: list[str], notes: list[Note]) -> list[str]:
    given = [header or f"Column {number}" for number, header in enumerate(headers, 1)]
    names = unique_names(given)
    unnamed = [quoted(name) for name, header in zip(names, headers, strict=True) if not header]
    if unnamed and any(headers):
        notes.append(Note(f"Where the header is blank, a name was made up: {listed(unnamed)}.", option="header_row"))
    renamed = [quoted(name) for name, old in zip(names, given, strict=True) if name != old]
    if renamed:
        notes.append(Note(f"The header repeats a name, so the later column became {listed(renamed)}.", warning=True))
    return names


def _by_column(settings: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """Settings by this table's own spelling of each column."""
    by_key = {text_key(name): value for name, value in settings.items() if name not in names}
    found = {name: settings.get(name, by_key.get(text_key(name))) for name in names}
    return {name: value for name, value in found.items() if value is not None}
