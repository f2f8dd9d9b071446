"""Excel's binary workbooks. The records are those of Microsoft's specification [MS-XLSB]."""

import struct
from collections.abc import Iterator
from dataclasses import replace

from hci_core.sheets.package import Package
from hci_core.sheets.sheet import Sheet, check_area, is_percent_format, is_sparse, open_book, read_values

_ROW, _FORMAT, _STYLE, _COLUMNS, _SHEET, _MERGED, _CELL_STYLES = 0, 44, 47, 60, 156, 176, 617
_FILLED_CELLS = range(2, 12)
_ERRORS = (3, 11)
_HIDDEN_ROW, _HIDDEN_COLUMN = 0x10, 0x01


class Xlsb:
    def __init__(self, package: Package, data: bytes) -> None:
        self.package, self.book = package, open_book(data)

    def load(self, name: str, most_cells: int) -> Sheet:
        part = self._parts()[name]
        content, percents = self.package.read(part), self._percent_styles()
        sheet, rows, columns, filled, row = Sheet(), set(), set(), 0, 0
        for kind, at in _records(content):
            if kind in _FILLED_CELLS:
                column, style = struct.unpack_from("<II", content, at)
                rows.add(row)
                columns.add(column)
                filled += 1
                if kind in _ERRORS:
                    sheet.errors.append((row, column))
                elif style & 0xFFFFFF in percents:
                    sheet.percents.append((row, column))
            elif kind == _ROW:
                row, flags = struct.unpack_from("<I7xB", content, at)
                if flags & _HIDDEN_ROW:
                    sheet.hidden_rows.append(range(row, row + 1))
            elif kind == _COLUMNS:
                first, last, flags = struct.unpack_from("<II8xH", content, at)
                if flags & _HIDDEN_COLUMN:
                    sheet.hidden_columns.append(range(first, last + 1))
            elif kind == _MERGED:
                top, bottom, left, right = struct.unpack_from("<4I", content, at)
                sheet.merged.append(((top, left), (bottom, right)))
        if not is_sparse(max(rows, default=0) + 1, max(columns, default=0) + 1, filled):
            found = read_values(self.book, name, most_cells)
            return replace(sheet, rows=found.rows, columns=found.columns, values=found.values)
        check_area(len(rows), len(columns), most_cells)
        moved = _moved_together(content, sorted(rows), sorted(columns))
        found = read_values(open_book(self.package.with_part(part, moved)), name, most_cells)
        height, width = len(found.rows), len(found.columns)
        return replace(sheet, rows=sorted(rows)[:height], columns=sorted(columns)[:width], values=found.values)

    def _parts(self) -> dict[str, str]:
        content, targets = self.package.read("xl/workbook.bin"), self.package.targets("xl/_rels/workbook.bin.rels")
        parts = {}
        for at in [at for kind, at in _records(content) if kind == _SHEET]:
            reference, end = _text(content, at + 8)
            parts[_text(content, end)[0]] = targets.get(reference, "")
        return parts

    def _percent_styles(self) -> set[int]:
        content = self.package.read("xl/styles.bin") if "xl/styles.bin" in self.package else b""
        codes, formats = {}, list[int]()
        for kind, at in _records(content):
            if kind == _FORMAT:
                codes[struct.unpack_from("<H", content, at)[0]] = _text(content, at + 2)[0]
            elif kind == _CELL_STYLES:  # The styles before these are the named ones, to which no cell refers.
                formats.clear()
            elif kind == _STYLE:
                formats.append(struct.unpack_from("<H", content, at + 2)[0])
        return {style for style, number in enumerate(formats) if is_percent_format(number, codes)}


def _moved_together(content: bytes, rows: list[int], columns: list[int]) -> bytes:
    """The sheet with these rows and columns renumbered from 0."""
    new_row, new_column = ({old: new for new, old in enumerate(used)} for used in (rows, columns))
    moved = bytearray(content)
    for kind, at in _records(content):
        if kind == _ROW or kind in _FILLED_CELLS:
            (old,) = struct.unpack_from("<I", content, at)
            struct.pack_into("<I", moved, at, (new_row if kind == _ROW else new_column).get(old, 0))
    return bytes(moved)


def _records(content: bytes) -> Iterator[tuple[int, int]]:
    """Each record's kind, and where its fields start."""
    at = 0
    while at < len(content):
        kind, at = _number(content, at)
        size, at = _number(content, at)
        yield kind, at
        at += size


def _number(content: bytes, at: int) -> tuple[int, int]:
    """A number of seven bits a byte, and where it ends."""
    if content[at] < 0x80:
        return content[at], at + 1
    rest, end = _number(content, at + 1)
    return content[at] & 0x7F | rest << 7, end


def _text(content: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * max(struct.unpack_from("<i", content, at)[0], 0)
    return content[at + 4 : end].decode("utf-16-le"), end
