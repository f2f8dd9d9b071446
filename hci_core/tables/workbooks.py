"""Excel and OpenDocument workbooks to a grid of cells."""

import io
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hci_core.errors import DataError
from hci_core.tables.cells import source_text
from hci_core.tables.limits import MAX_CELLS, check_shape, check_unpacked
from hci_core.tables.notes import Note
from hci_core.tables.text import listed, quoted, text_key

_COVER_SHARE = 0.25  # Of the fullest sheet's cells. More skips larger cover pages, but also small first tables.
_SIZED_ROWS = 100  # By which sheets are compared. More lets a long lookup list outweigh the table, and takes longer.
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, wanted: str | None, notes: list[Note]) -> tuple[pd.DataFrame, str, list[str]]:
    """The cells of a sheet as text, indexed by row number; that sheet's name; and the names of all."""
    try:
        if data.startswith(_ZIP):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
        name = _first_table(book, shown) if wanted is None else _find_sheet(wanted, names)
        rows = _rows(book.get_sheet_by_name(name))
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The library's panics on a damaged file are no Exception.
        raise DataError(
            "The file is not a workbook that can be opened: it is damaged, protected by a password, or another kind "
            "of archive. Open it in your spreadsheet program and save it again as xlsx or CSV."
        ) from error
    if wanted is None and len(shown) > 1:
        others = listed([quoted(other) for other in shown if other != name])
        notes.append(Note(f"The sheet {quoted(name)} was read. The workbook also has {others}.", option="sheet"))
    columns = {
        n: pd.array(list(map(source_text, cells)), dtype="str") for n, cells in enumerate(zip(*rows, strict=True))
    }
    return pd.DataFrame(columns, index=np.arange(1, len(rows) + 1)), name, names


def _check_size(data: bytes) -> None:
    """Refuse a workbook that is small on disk but would fill the memory, as one far-flung cell does."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if re.search(r"worksheets/[^/]+\.xml$", name):
                with archive.open(name) as sheet:
                    _check_extent(sheet)


def _check_extent(sheet: Any) -> None:
    rows = columns = 0
    while block := sheet.read(2**22):
        places = re.findall(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>]*+(?<!/)>', block)
        for letters in {letters for letters, _ in places}:
            columns = max(columns, sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters))))
        rows = max(rows, int(places[-1][1]) if places else 0)
        if rows * columns > MAX_CELLS:
            check_shape(rows, columns)


def _first_table(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet that is more than a cover page or a list of notes."""
    sizes = {}
    for name in names:
        sheet = book.get_sheet_by_name(name)
        top = _rows(sheet, _SIZED_ROWS)
        sizes[name] = sum(filled for row in top if (filled := sum(cell != "" for cell in row)) > 1) + 0.001 * len(top)
    return next(name for name in names if sizes[name] >= _COVER_SHARE * max(sizes.values()))


def _rows(sheet: CalamineSheet, most: int | None = None) -> list[list[Any]]:
    last_row, last_column = sheet.end or (0, 0)
    check_shape(min(last_row + 1, most or last_row + 1), last_column + 1)
    return sheet.to_python(skip_empty_area=False, nrows=most) if sheet.end else []


def _find_sheet(wanted: str, names: list[str]) -> str:
    if wanted in names:
        return wanted
    if alike := [name for name in names if text_key(name) == text_key(wanted)]:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    choices = listed([*map(quoted, names)], most=21)
    raise DataError(f"The workbook has no sheet {quoted(wanted)}. Choose from {choices}.")
