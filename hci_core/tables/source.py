"""A file of any format, opened to its cells."""

import re
from dataclasses import dataclass, field, replace

import pandas as pd

from hci_core.errors import DataError
from hci_core.sheets.sheet import Sheet
from hci_core.tables.cells import source_text
from hci_core.tables.delimited import declared_separator, guess_separator, split_cells
from hci_core.tables.encoding import decode
from hci_core.tables.notes import Note
from hci_core.tables.options import ReadOptions
from hci_core.tables.parquet import is_parquet, read_parquet
from hci_core.tables.workbooks import is_workbook, read_sheet, sheet_cells

_NOT_TABLES = re.compile(r'\s*(?:<[?!]|<html|<table|%PDF|\{\\rtf|\[?\s*\{\s*")', re.IGNORECASE)


@dataclass
class Source:
    """`cells` are indexed by row number. They are text, unless the file is `typed` and states its own header.

    `sheet` has what a workbook's formats say. Where `cells` show percentages, `stored` has the fractions.
    """

    cells: pd.DataFrame
    typed: bool = False
    sheets: list[str] = field(default_factory=list)
    sheet: Sheet = field(default_factory=Sheet)
    stored: pd.DataFrame | None = None


def open_source(data: bytes, options: ReadOptions, notes: list[Note]) -> tuple[Source, ReadOptions]:
    """The file's cells, and the options with its sheet, encoding and separator filled in."""
    if is_parquet(data):
        records = read_parquet(data)
        if not options.transpose or records.empty:
            return Source(records, typed=True), options
        cells = pd.DataFrame([records.columns, *records.astype(object).to_numpy()]).map(source_text).astype("str")
        return Source(cells.set_axis(cells.index + 1)), options
    if is_workbook(data):
        sheet, name, names = read_sheet(data, options.sheet, notes)
        return Source(sheet_cells(sheet), sheets=names, sheet=replace(sheet, values=[])), replace(options, sheet=name)
    text, encoding = decode(data, options.encoding, notes)
    if _NOT_TABLES.match(text):
        raise DataError("The file is a document, a web page or JSON, not a table. Save it as CSV or xlsx.")
    declared = declared_separator(text)
    separator = options.separator or declared or guess_separator(text)
    cells = split_cells(text, separator).iloc[1 if declared else 0 :]
    return Source(cells), replace(options, encoding=encoding, separator=separator)


def transposed(cells: pd.DataFrame) -> pd.DataFrame:
    """Text cells with rows for columns. Either way, rows count from 1 and columns from 0."""
    return pd.DataFrame(cells.fillna("").to_numpy().T, index=cells.columns + 1, columns=cells.index - 1, dtype="str")
