"""Excel's XML workbooks. A sheet is searched with patterns, which is several times faster than parsing it."""

import re
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

from hci_core.sheets.package import Package
from hci_core.sheets.sheet import Place, Sheet, check_area, is_percent_format, is_sparse, open_book, read_values

_ADDRESS = rb'<c r="([A-Z]+)([0-9]+)"'
_FILLED = _ADDRESS + rb"[^>]*+(?<!/)>"
_FORMULA = _FILLED + rb"\s*<f\b(?:[^>]*+(?<=/)>|[^>]*+>[^<]*+</f>)\s*(?:<v\b[^>]*+>([^<]*))?"
_TRUE = ("1", "true")


class Xlsx:
    def __init__(self, package: Package, data: bytes) -> None:
        self.package, self.book = package, open_book(data)

    def load(self, name: str, most_cells: int) -> Sheet:
        workbook = ElementTree.fromstring(self.package.read("xl/workbook.xml"))
        entry = next(sheet for sheet in workbook.iterfind(".//{*}sheet") if sheet.get("name") == name)
        reference = next(value for key, value in entry.items() if key.endswith("}id"))
        part = self.package.targets("xl/_rels/workbook.xml.rels")[reference]
        xml = _with_addresses(self.package.read(part))
        sheet = self._values(name, part, xml, most_cells)
        if styles := self._percent_styles():
            sheet.percents = _places(_ADDRESS + rb"""[^>]*? s=["'](?:%s)["']""" % b"|".join(styles), xml)
        if b't="e"' in xml:
            sheet.errors = _places(_ADDRESS + rb'[^>]*? t="e"', xml)
        stale = any(setting.get("fullCalcOnLoad") in _TRUE for setting in workbook.iterfind("{*}calcPr"))
        sheet.uncalculated = _uncalculated(xml, stale=stale)
        corners = re.findall(rb'<mergeCell ref="([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)"', xml)
        sheet.merged = [(_place(*found[:2]), _place(*found[2:])) for found in corners]
        sheet.hidden_rows = [range(int(row["r"]) - 1, int(row["r"])) for row in _hidden(b"row", xml) if "r" in row]
        sheet.hidden_columns = [range(int(column["min"]) - 1, int(column["max"])) for column in _hidden(b"col", xml)]
        return sheet

    def _values(self, name: str, part: str, xml: bytes, most_cells: int) -> Sheet:
        """The library lays out every cell up to the farthest, so far cells are first moved next to the others."""
        height = max(map(int, re.findall(rb'<row\b[^>]*? r="([0-9]+)"', xml)), default=0)
        width = max(map(_column, set(re.findall(rb'<c r="([A-Z]+)', xml))), default=0) + 1
        if not is_sparse(height, width, xml.count(b"</c>")):
            return read_values(self.book, name, most_cells)
        places = _places(_FILLED, xml)
        rows, columns = sorted({row for row, _ in places}), sorted({column for _, column in places})
        check_area(len(rows), len(columns), most_cells)
        new_row, new_column = ({old: new for new, old in enumerate(used)} for used in (rows, columns))

        def moved(cell: re.Match[bytes]) -> bytes:
            row, column = _place(cell[1], cell[2])
            return _address(new_row[row], new_column[column]) + cell.string[cell.end(2) + 1 : cell.end()]

        sheet = read_values(open_book(self.package.with_part(part, re.sub(_FILLED, moved, xml))), name, most_cells)
        return replace(sheet, rows=rows[: len(sheet.rows)], columns=columns[: len(sheet.columns)])

    def _percent_styles(self) -> list[bytes]:
        if "xl/styles.xml" not in self.package:
            return []
        styles = ElementTree.fromstring(self.package.read("xl/styles.xml"))
        codes = {int(f.attrib["numFmtId"]): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
        formats = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
        return [b"%d" % style for style, number in enumerate(formats) if is_percent_format(number, codes)]


def _with_addresses(xml: bytes) -> bytes:
    """The sheet as Excel writes it: no prefix on its tags, and each cell's address first. Other programs differ."""
    if prefix := re.search(rb"<(\w+:)worksheet\b", xml[:4096]):
        xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    if not re.search(rb'<c(?! r=")[\s/>]', xml):
        return xml
    row, column = -1, -1

    def addressed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = re.search(rb"""\sr=["']([A-Za-z]*)([0-9]+)["']""", tag[2])
        rest = tag[2].replace(given[0], b"") if given else tag[2]
        if tag[1] == b"row":
            row, column = int(given[2]) - 1 if given else row + 1, -1
            return b'<row r="%d"%s>' % (row + 1, rest)
        row, column = _place(given[1].upper(), given[2]) if given else (row, column + 1)
        return _address(row, column) + rest + b">"

    return re.sub(rb"<(row|c)\b([^>]*)>", addressed, xml)


def _uncalculated(xml: bytes, *, stale: bool) -> list[Place]:
    """Libraries that write formulas store no result, or else 0 for each and a request to calculate on opening."""
    if b"<f" not in xml:
        return []
    formulas = list(re.finditer(_FORMULA, xml))
    if not (stale and all(cell[3] in (None, b"", b"0") for cell in formulas)):
        # An empty text is a result.
        formulas = [cell for cell in formulas if cell[3] is None or not (cell[3] or b't="str"' in cell[0])]
    return [_place(cell[1], cell[2]) for cell in formulas]


def _hidden(tag: bytes, xml: bytes) -> list[dict[str, str]]:
    """The attributes of each such tag that is hidden."""
    tags = re.findall(rb'<%s\b[^>]*? hidden="(?:1|true)"[^>]*>' % tag, xml) if b' hidden="' in xml else []
    return [dict(re.findall(r'(\w+)="([^"]*)"', found.decode())) for found in tags]


def _places(pattern: bytes, xml: bytes) -> list[Place]:
    return [_place(letters, number) for letters, number in re.findall(pattern, xml)]


def _place(letters: bytes, number: bytes) -> Place:
    return int(number) - 1, _column(letters)


@cache
def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _address(row: int, column: int) -> bytes:
    return b'<c r="%s%d"' % (column_letters(column).encode(), row + 1)


@cache
def column_letters(column: int) -> str:
    """What a spreadsheet calls the column: "A" for 0, and "AA" for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
