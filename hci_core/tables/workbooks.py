"""Excel and OpenDocument workbooks to a grid of cells."""

import io
import zipfile

import pandas as pd

from hci_core.errors import DataError
from hci_core.sheets.book import OLD_EXCEL, ZIP, Book
from hci_core.sheets.process import DamagedError, ExhaustedError, read_apart
from hci_core.sheets.sheet import Sheet, TooLargeError
from hci_core.tables import limits
from hci_core.tables.cells import source_text
from hci_core.tables.notes import Note
from hci_core.tables.text import listed, quoted, text_key

_TOO_SPREAD = (
    "The workbook would take far more memory or time than a table of its size: it is damaged, or has cells far from "
    "the table. Copy the table to a new workbook, or save it as CSV."
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def read_sheet(data: bytes, wanted: str | None, notes: list[Note]) -> tuple[Sheet, str, list[str]]:
    """A sheet, its name, and the names of all."""
    book = _read_book(data, wanted)
    if book.sheet is None:
        book = _read_book(data, _find_sheet(book.name, book.names))
    assert book.sheet is not None
    limits.check_shape(len(book.sheet.rows), len(book.sheet.columns))
    if wanted is None and len(book.shown) > 1:
        others = listed([quoted(other) for other in book.shown if other != book.name])
        notes.append(Note(f"The sheet {quoted(book.name)} was read. The workbook also has {others}.", option="sheet"))
    return book.sheet, book.name, book.names


def sheet_cells(sheet: Sheet) -> pd.DataFrame:
    """The cells as text, indexed by row number. Columns count from 0, and may skip blank ones, as rows may."""
    columns = zip(sheet.columns, zip(*sheet.values, strict=True), strict=False)
    texts = {n: pd.array(list(map(source_text, cells)), dtype="str") for n, cells in columns}
    return pd.DataFrame(texts, index=pd.Index(sheet.rows, dtype="int64") + 1)


def _read_book(data: bytes, wanted: str | None) -> Book:
    try:
        unpacked = _unpacked_size(data)
        limits.check_unpacked(unpacked)
        return read_apart(data, wanted, unpacked=unpacked, most_cells=limits.MAX_CELLS)
    except TooLargeError as error:
        limits.check_shape(*error.args)
        raise DataError(_TOO_SPREAD) from error
    except ExhaustedError as error:
        raise DataError(_TOO_SPREAD) from error
    except DamagedError as error:
        raise DataError(
            "The file is not a workbook that can be opened: it is damaged, protected by a password, or another kind "
            "of archive. Open it in your spreadsheet program and save it again as xlsx or CSV."
        ) from error


def _unpacked_size(data: bytes) -> int:
    if data.startswith(OLD_EXCEL):
        return len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except Exception as error:  # A damaged directory fails in many ways.
        raise DamagedError from error


def _find_sheet(wanted: str, names: list[str]) -> str:
    if alike := [name for name in names if text_key(name) == text_key(wanted)]:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    choices = listed([*map(quoted, names)], most=21)
    raise DataError(f"The workbook has no sheet {quoted(wanted)}. Choose from {choices}.")
