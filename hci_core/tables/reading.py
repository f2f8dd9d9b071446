"""The one reader behind the Data page, the command line and Python."""

import os
import re
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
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
from hci_core.tables.options import EDITION, ReadOptions
from hci_core.tables.parquet import is_parquet, read_parquet
from hci_core.tables.suggestions import suggest
from hci_core.tables.text import as_text, cell_text, listed, quoted, text_key, unique_names
from hci_core.tables.workbooks import is_workbook, read_sheet

_GUESS = ReadOptions()
_NOT_TABLES = re.compile(r'\s*(?:<[?!]|<html|<table|%PDF|\{\\rtf|\[?\s*\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """A table and how it was read.

    `row_numbers` has the file's own number of each alternative's row, as `skip_rows` counts them, and `left_out` gives,
    by that number, the reason why another row is no alternative. `source` holds the cells as the file stores them.
    """

    table: pd.DataFrame
    options: ReadOptions
    sheets: list[str]
    notes: list[Note]
    suggestions: Suggestions
    left_out: dict[int, str]
    row_numbers: np.ndarray
    source: pd.DataFrame = field(repr=False)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The whole sheet as text, indexed by row number, and turned if the table is transposed."""
        if self.options.transpose:
            rows = self.source.columns + 1
            return pd.DataFrame(self.source.fillna("").to_numpy().T, index=rows, dtype="str")
        columns = [as_text(column) if column.dtype != "str" else column for _, column in self.source.items()]
        return pd.concat(columns, axis=1).fillna("")


class _Formats(dict[str, Any]):
    """pandas deep-copies `attrs` at every operation, which would make a wide table slow to use."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Formats":
        return _Formats(self)


def read_table(path: str | os.PathLike[str], **overrides: Any) -> pd.DataFrame:
    r"""Read a CSV, Excel, OpenDocument or Parquet file as the Data page reads it.

    The reader finds the table among titles, totals and notes, and makes each column numbers, dates or text. Each
    keyword overrides one of its guesses. Rows count from 1 as a spreadsheet shows them, with the header and blank rows.

    Parameters
    ----------
    path : str or path-like
        The file. Its content decides the format, not its extension.
    sheet : str or int, optional
        A workbook's sheet, by name or counted from 1. By default the first that is more than a cover page.
    encoding : str, optional
        The encoding of a text file, such as "cp1250".
    separator : str, optional
        What parts the cells of a text file: one character, "tab" or "space".
    decimal : {".", ","}, optional
        The decimal mark, which settles cells such as "1,234".
    header_row : int, optional
        The row that names the columns, or 0 if none does.
    transpose : bool, optional
        Whether each column is an alternative. If so, the row numbers of the other keywords count columns.
    skip_rows : sequence of int, optional
        Rows to leave out.
    keep_rows : sequence of int, optional
        Rows that are alternatives, whatever they look like.
    empty_marks : sequence of str, optional
        The texts that mean empty, in place of the usual ones such as "n/a".
    day_first : bool, optional
        Whether 01/02/2024 is 1 February.
    types : dict, optional
        "number", "date" or "text", by column name.
    formats : dict, optional
        A model's `formats_`, to read this file as its training table was read.
    edition : int, optional
        The edition of the guesses. An edition gives a file the same rows and values in every release. By default
        the latest.

    Returns
    -------
    pandas.DataFrame
        One row for each alternative, indexed from 0. ``attrs["formats"]`` records how each column was read.

    Raises
    ------
    DataError
        If the file cannot be read. The message gives the cause and the cure.

    Warns
    -----
    DataWarning
        For each guess that could be wrong.

    Examples
    --------
    >>> from pathlib import Path
    >>> from hci_core import read_table
    >>> _ = Path("offers.csv").write_text("Offer;Price;Days\nAcme;12,50;3\nBolt;9,90;5\nTotal;22,40;8\n")
    >>> read_table("offers.csv")
      Offer  Price  Days
    0  Acme   12.5     3
    1  Bolt    9.9     5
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
        source, options, sheets = _open(data, options, notes)
        layout, found = _lay_out(source, options, notes, stored=is_parquet(data))
        table, extras = _typed(layout, options, notes)
    except DataError as error:
        raise DataError(f"{name}: {error}" if name else str(error)) from error.__cause__
    for option in ("decimal", "day_first"):
        used = {format[option] for format in table.attrs["formats"].values() if option in format}
        found[option] = used.pop() if len(used) == 1 else getattr(options, option)
    notes.sort(key=lambda note: not note.warning)
    options = replace(options, **found, edition=options.edition or EDITION)
    rows = layout.body.index.to_numpy(dtype=np.int64)
    return Reading(table, options, sheets, notes, suggest(table, extras), layout.left_out, rows, source)


def _open(data: bytes, options: ReadOptions, notes: list[Note]) -> tuple[pd.DataFrame, ReadOptions, list[str]]:
    """The file's cells by row number, the options with its sheet, encoding and separator filled in, and its sheets."""
    if is_parquet(data):
        stored = read_parquet(data)
        if not options.transpose or stored.empty:
            return stored, options, []
        cells = pd.DataFrame([stored.columns, *stored.astype(object).to_numpy()]).map(source_text).astype("str")
        return cells.set_axis(cells.index + 1), options, []
    if is_workbook(data):
        cells, sheet, sheets = read_sheet(data, options.sheet, notes)
        return cells, replace(options, sheet=sheet), sheets
    text, encoding = decode(data, options.encoding, notes)
    if _NOT_TABLES.match(text):
        raise DataError("The file is a document, a web page or JSON, not a table. Save it as CSV or xlsx.")
    declared = declared_separator(text)
    separator = options.separator or declared or guess_separator(text)
    cells = split_cells(text, separator).iloc[1 if declared else 0 :]
    return cells, replace(options, encoding=encoding, separator=separator), []


def _lay_out(
    source: pd.DataFrame, options: ReadOptions, notes: list[Note], *, stored: bool
) -> tuple[Layout, dict[str, Any]]:
    """Where the table lies, and the options that this took a guess at. A `stored` table states its own header."""
    if stored and (source.empty or not options.transpose):
        body = without_skipped(source, options)
        if body.empty:
            raise DataError("The table is empty. Check that you chose the right file.")
        return Layout(list(map(cell_text, body.columns)), body), {"transpose": False}
    layout = find_layout(source, options, notes)
    return layout, {"header_row": layout.header_row, "transpose": layout.transposed}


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
