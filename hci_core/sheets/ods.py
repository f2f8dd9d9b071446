"""OpenDocument workbooks.

The library lays out all their sheets on opening, with every repeated blank cell. So it is given a copy in which each
sheet lists its distinct cells in one column, and the values are then put back in their places.
"""

import re
from dataclasses import dataclass, field

from hci_core.sheets.package import Package
from hci_core.sheets.sheet import Sheet, check_area, is_sparse, open_book, read_values

_ATTRIBUTES = rb"""((?:[^>"'/]++|"[^"]*+"|'[^']*+')*+)"""
_TABLE = re.compile(rb"<table:table(?=[\s>/])" + _ATTRIBUTES + rb"(?:/>|>(.*?)</table:table>)", re.DOTALL)
_ROW = re.compile(rb"<table:table-row(?=[\s>/])" + _ATTRIBUTES + rb"(?:/>|>(.*?)</table:table-row>)", re.DOTALL)
_CELL = re.compile(rb"<table:((?:covered-)?table-cell)" + _ATTRIBUTES + rb"(?:/>|>(.*?)</table:\1>)", re.DOTALL)
_COLUMN = re.compile(rb"<table:table-column(?=[\s>/])" + _ATTRIBUTES)
_COUNT = re.compile(rb"""\stable:number-(\w+-\w+)=["']([0-9]+)["']""")
_HIDDEN = re.compile(rb"""table:visibility=["'](?:collapse|filter)""")


@dataclass
class _Table:
    """`blocks` are the rows and columns that a cell is repeated over, and that cell's place among the `distinct`."""

    blocks: list[tuple[range, range, int]] = field(default_factory=list)
    distinct: dict[tuple[bytes, bytes], int] = field(default_factory=dict)
    sheet: Sheet = field(default_factory=Sheet)


class Ods:
    def __init__(self, package: Package) -> None:
        self.tables: list[_Table] = []
        self.book = open_book(package.with_part("content.xml", _TABLE.sub(self._listed, package.read("content.xml"))))

    def _listed(self, found: re.Match[bytes]) -> bytes:
        if b"table:name" not in found[1]:  # No sheet, but the stored copy of a link.
            return b""
        self.tables.append(_scanned(found[2] or b""))
        row = b"<table:table-row><table:table-cell%s>%s</table:table-cell></table:table-row>"
        return b"<table:table%s>%s</table:table>" % (
            found[1],
            b"".join(row % cell for cell in self.tables[-1].distinct),
        )

    def load(self, name: str, most_cells: int) -> Sheet:
        table = dict(zip(self.book.sheet_names, self.tables, strict=True))[name]
        values = [row[0] for row in read_values(self.book, name, most_cells).values]
        values += [""] * (len(table.distinct) - len(values))
        sheet, tags = table.sheet, [attributes for attributes, _ in table.distinct]
        filled = sum(len(rows) * len(columns) for rows, columns, _ in table.blocks)
        height = max((rows.stop for rows, _, _ in table.blocks), default=0)
        width = max((columns.stop for _, columns, _ in table.blocks), default=0)
        check_area(min(filled, height), -(-filled // max(height, 1)), most_cells)
        sheet.rows, sheet.columns = range(height), range(width)
        if is_sparse(height, width, filled):
            sheet.rows = sorted({row for rows, _, _ in table.blocks for row in rows})
            sheet.columns = sorted({column for _, columns, _ in table.blocks for column in columns})
        check_area(len(sheet.rows), len(sheet.columns), most_cells)
        by_row = {row: [""] * len(sheet.columns) for row in sheet.rows}
        position = {column: n for n, column in enumerate(sheet.columns)}
        lists = [_list_for(tag, sheet) for tag in tags]
        for rows, columns, cell in table.blocks:
            for row in rows:
                for column in columns:
                    by_row[row][position[column]] = values[cell]
                    if (places := lists[cell]) is not None:
                        places.append((row, column))
        sheet.values = list(by_row.values())
        return sheet


def _list_for(attributes: bytes, sheet: Sheet) -> list | None:
    """The sheet's list on which such a cell belongs, if any."""
    if b'value-type="error"' in attributes:
        return sheet.errors
    if b'value-type="percentage"' in attributes:
        return sheet.percents
    return sheet.uncalculated if b"office:" not in attributes else None


def _scanned(xml: bytes) -> _Table:
    table, columns, rows = _Table(), range(0), range(0)
    for attributes in _COLUMN.findall(xml):
        columns = _following(columns, _counts(attributes).get(b"columns-repeated", 1))
        if _HIDDEN.search(attributes):
            table.sheet.hidden_columns.append(columns)
    for row in _ROW.finditer(xml):
        rows, columns = _following(rows, _counts(row[1]).get(b"rows-repeated", 1)), range(0)
        if _HIDDEN.search(row[1]):
            table.sheet.hidden_rows.append(rows)
        for _, attributes, content in _CELL.findall(row[2] or b""):
            counts = _counts(attributes)
            columns = _following(columns, counts.get(b"columns-repeated", 1))
            # A formula whose result is an empty text has a paragraph, but no type.
            if b"office:" in attributes or (b"table:formula" in attributes and b"<text:p" not in content):
                cell = (_COUNT.sub(b"", attributes) if counts else attributes, content)
                table.blocks.append((rows, columns, table.distinct.setdefault(cell, len(table.distinct))))
            if counts.keys() & {b"rows-spanned", b"columns-spanned"}:
                last = rows.start + counts.get(b"rows-spanned", 1), columns.start + counts.get(b"columns-spanned", 1)
                table.sheet.merged.append(((rows.start, columns.start), (last[0] - 1, last[1] - 1)))
    return table


def _counts(attributes: bytes) -> dict[bytes, int]:
    return {name: int(count) for name, count in _COUNT.findall(attributes)} if b":number-" in attributes else {}


def _following(before: range, count: int) -> range:
    return range(before.stop, before.stop + count)
