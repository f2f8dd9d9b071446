"""Tables as CSV and as an Excel workbook, in which users' text is never a formula."""

import io
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
import xlsxwriter

from hci_core.errors import InputError

CSV_TYPE = "text/csv"
WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_SHEET_ROWS = 1_048_575  # Excel's limit, less the header.

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_INERT = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]+")  # A signed number, or a level such as "++".


def csv_bytes(table: pd.DataFrame, *, for_excel: bool = True) -> bytes:
    """UTF-8, without the index. Text that a spreadsheet would run as a formula gets an apostrophe in front.

    `for_excel` adds the byte-order mark without which Excel misreads accents.
    """
    safe = table.copy(deep=False)
    for position, (_, column) in enumerate(table.items()):
        if column.dtype.kind not in "biufmM":
            safe.isetitem(position, column.astype(object).map(_defused))
    text = safe.to_csv(index=False, header=[_defused(str(name)) for name in table.columns], lineterminator="\n")
    return text.encode("utf-8-sig" if for_excel else "utf-8")


def _defused(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # A bare return would go unquoted, and start a new row.
    return f"'{cell}" if _FORMULA.match(cell) and not _INERT.fullmatch(cell) else cell


def workbook_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet a table, without its index, under a frozen header with filters."""
    if any(len(table) > MAX_SHEET_ROWS for table in sheets.values()):
        raise InputError(f"An Excel sheet holds at most {MAX_SHEET_ROWS:,} rows. Take the CSV instead.")
    content = io.BytesIO()
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd", "remove_timezone": True}
    with xlsxwriter.Workbook(content, options) as book:
        for name, table in sheets.items():
            _fill(book, book.add_worksheet(name), table)
    return content.getvalue()


def _fill(book: Any, sheet: Any, table: pd.DataFrame) -> None:
    header = book.add_format({"bold": True, "bg_color": "#EAF2FB", "bottom": 1, "text_wrap": True, "valign": "top"})
    decimals = book.add_format({"num_format": "0.000"})
    writers = []
    for position, (name, column) in enumerate(table.items()):
        longest = max([min(len(str(name)), 24), *(len(str(cell)) for cell in column.head(200))])
        is_fraction = column.dtype.kind == "f" and column.abs().max() <= 1
        width = min(max(len(str(name)), 8), 24) if column.dtype.kind == "f" else min(longest, 70)
        sheet.set_column(position, position, width + 3, decimals if is_fraction else None)
        sheet.write_string(0, position, str(name), header)
        writers.append(_writer(sheet, column))
    cells = table.replace([float("inf"), float("-inf")], None).astype(object)
    for row, values in enumerate(cells.where(cells.notna(), None).itertuples(index=False, name=None), 1):
        for position, cell in enumerate(values):
            if cell is not None:
                writers[position](row, position, cell)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), max(table.shape[1] - 1, 0))


def _writer(sheet: Any, column: pd.Series) -> Any:
    """Never the sheet's own `write`, which takes text that looks like a formula or a link for one."""

    def write_any(row: int, position: int, cell: Any) -> None:
        if isinstance(cell, int | float) and not isinstance(cell, bool):
            sheet.write_number(row, position, cell)
        else:
            sheet.write_string(row, position, str(cell))

    typed = {"b": sheet.write_boolean, "M": sheet.write_datetime} | dict.fromkeys("iuf", sheet.write_number)
    return typed.get(column.dtype.kind, write_any)
