"""Opening a workbook of any format, and choosing its sheet."""

import zipfile
from dataclasses import dataclass, replace
from typing import Protocol

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hci_core.sheets.ods import Ods
from hci_core.sheets.package import Package
from hci_core.sheets.sheet import Sheet, TooLargeError, read_values
from hci_core.sheets.xlsb import Xlsb
from hci_core.sheets.xlsx import Xlsx

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COVER_SHARE = 0.25  # Of the fullest sheet's cells. More skips larger cover pages, but also small first tables.
_SIZED_ROWS = 100  # By which sheets are compared. More lets a long lookup list outweigh the table.


class _Format(Protocol):
    book: CalamineWorkbook

    def load(self, name: str, most_cells: int) -> Sheet: ...


@dataclass(frozen=True)
class Book:
    """The names of all sheets and of those that are shown, and the one that was read, if there is such a one."""

    names: list[str]
    shown: list[str]
    name: str
    sheet: Sheet | None


def read_book(data: bytes, wanted: str | None, most_cells: int) -> Book:
    """With no sheet `wanted`, the first that is more than a cover page or a list of notes is read."""
    format = _open(data)
    sheets = [sheet for sheet in format.book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if wanted is not None:
        return Book(names, shown, wanted, _load(format, wanted, most_cells) if wanted in names else None)
    candidates: list[tuple[str, float, Sheet | TooLargeError]] = []
    largest = 0.0
    for name in shown:
        try:
            sheet = _load(format, name, most_cells)
            size = _size(sheet)
            largest = max(largest, size)
            candidates.append((name, size, sheet))
        except TooLargeError as error:  # It refuses the book only if it comes first.
            candidates.append((name, float("inf"), error))
        candidates = _contenders(candidates, _COVER_SHARE * largest)
    name, _, chosen = candidates[0]
    if isinstance(chosen, TooLargeError):
        raise chosen
    return Book(names, shown, name, chosen)


def _contenders(sheets: list[tuple[str, float, Sheet | TooLargeError]], least: float) -> list:
    """The sheets that may yet be chosen, so that the others are freed: each is larger than all before it."""
    kept: list = []
    for name, size, sheet in sheets:
        if size >= least and (not kept or size > kept[-1][1]):
            kept.append((name, size, sheet))
    return kept


def _open(data: bytes) -> _Format:
    if data.startswith(OLD_EXCEL):
        from hci_core.sheets.xls import Xls  # Its library would slow the start for every other format.

        return Xls(data)
    package = Package(data)
    if "xl/workbook.bin" in package:
        return Xlsb(package, data)
    return Ods(package) if "content.xml" in package and "xl/workbook.xml" not in package else Xlsx(package, data)


def _load(format: _Format, name: str, most_cells: int) -> Sheet:
    try:
        return format.load(name, most_cells)
    except (TooLargeError, MemoryError, zipfile.BadZipFile):
        raise
    except Exception:
        if isinstance(format, Ods):  # Its book is the copy, not the file.
            raise
        # A file that bends its format may still have values that can be read.
        return replace(read_values(format.book, name, most_cells), formats_known=False)


def _size(sheet: Sheet) -> float:
    """The filled cells of the first rows, less the lines of prose. The number of rows breaks a tie."""
    top = [values for row, values in zip(sheet.rows[:_SIZED_ROWS], sheet.values, strict=False) if row < _SIZED_ROWS]
    counts = [sum(value != "" for value in values) for values in top]
    height = min(sheet.rows[-1] + 1, _SIZED_ROWS) if sheet.rows else 0
    return sum(count for count in counts if count > 1) + 0.001 * height
