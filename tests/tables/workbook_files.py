"""Small workbooks in each format, made from one description."""

import io
import struct
import zipfile
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import xlsxwriter
import xlwt


class Percent(float):
    """A fraction in a cell that shows a percentage."""


ERROR = object()


@dataclass
class Page:
    """Rows and columns count from 0. `far` has single cells by place, and `merged` (top, left, bottom, right)."""

    rows: list
    far: dict = field(default_factory=dict)
    merged: tuple = ()
    hidden_rows: tuple = ()
    hidden_columns: tuple = ()

    @property
    def cells(self):
        near = {(r, c): value for r, row in enumerate(self.rows) for c, value in enumerate(row) if value is not None}
        return dict(sorted((near | self.far).items()))


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx(**pages):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        percent = book.add_format({"num_format": "0.0%"})
        for name, page in pages.items():
            sheet = book.add_worksheet(name)
            for area in page.merged:
                sheet.merge_range(*area, "")
            for place, value in page.cells.items():
                if value is ERROR:
                    sheet.write_formula(*place, "=1/0", None, "#DIV/0!")
                else:
                    sheet.write(*place, value, percent if isinstance(value, Percent) else None)
            for row in page.hidden_rows:
                sheet.set_row(row, None, None, {"hidden": True})
            for column in page.hidden_columns:
                sheet.set_column(column, column, None, None, {"hidden": True})
    return file.getvalue()


def xls(**pages):
    book, file, percent = xlwt.Workbook(), io.BytesIO(), xlwt.easyxf(num_format_str="0%")
    for name, page in pages.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for top, left, bottom, right in page.merged:
            sheet.merge(top, bottom, left, right)
        for (row, column), value in page.cells.items():
            row, column = min(row, 65_535), min(column, 25)
            if value is ERROR:
                sheet.row(row).set_cell_error(column, "#DIV/0!")
            else:
                sheet.write(row, column, value, percent if isinstance(value, Percent) else xlwt.Style.default_style)
        for row in page.hidden_rows:
            sheet.row(row).hidden = True
        for column in page.hidden_columns:
            sheet.col(column).hidden = True
    book.save(file)
    return file.getvalue()


def ods_of(tables):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
            "content.xml": f"<office:document-content>{tables}</office:document-content>",
        }
    )


def ods(**pages):
    return ods_of(
        "".join(f'<table:table table:name="{name}">{_table(page)}</table:table>' for name, page in pages.items())
    )


def _table(page):
    hidden, xml, next_row = ' table:visibility="collapse"', "", 0
    for column in range(len(page.rows[0])):
        xml += f"<table:table-column{hidden if column in page.hidden_columns else ''}/>"
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, left, bottom, right in page.merged}
    for row in sorted({row for row, _ in page.cells}):
        if row > next_row:
            xml += (
                f'<table:table-row table:number-rows-repeated="{row - next_row}"><table:table-cell/></table:table-row>'
            )
        xml += f"<table:table-row{hidden if row in page.hidden_rows else ''}>"
        next_row, next_column = row + 1, 0
        for (_, column), value in (item for item in page.cells.items() if item[0][0] == row):
            if column > next_column:
                xml += f'<table:table-cell table:number-columns-repeated="{column - next_column}"/>'
            next_column = column + 1
            span = ' table:number-rows-spanned="{}" table:number-columns-spanned="{}"'
            xml += f"<table:table-cell{span.format(*spans[row, column]) if (row, column) in spans else ''} "
            if value is ERROR:
                xml += 'office:value-type="string" office:string-value="" calcext:value-type="error"/>'
            elif isinstance(value, str):
                xml += f'office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
            else:
                kind = "percentage" if isinstance(value, Percent) else "float"
                xml += f'office:value-type="{kind}" office:value="{value}"/>'
        xml += "</table:table-row>"
    return xml


def xlsb(**pages):
    entries = [
        _record(156, struct.pack("<II", 0, n) + _wide(f"rId{n}") + _wide(name)) for n, name in enumerate(pages, 1)
    ]
    links = [f'<Relationship Id="rId{n}" Target="worksheets/sheet{n}.bin"/>' for n in range(1, len(pages) + 1)]
    styles = [_record(47, struct.pack("<HH12x", 0, number)) for number in (0, 9)]
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    root = f'<Relationship Id="r" Type="{office}" Target="xl/workbook.bin"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{root}</Relationships>",
            "xl/workbook.bin": b"".join([_record(131), _record(143), *entries, _record(144), _record(132)]),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{''.join(links)}</Relationships>",
            "xl/styles.bin": b"".join([_record(617, struct.pack("<I", 2)), *styles, _record(618)]),
            **{f"xl/worksheets/sheet{n}.bin": _records(page) for n, page in enumerate(pages.values(), 1)},
        }
    )


def _records(page):
    last = [max(place[axis] for place in page.cells) for axis in (0, 1)]
    records, current = [_record(129), _record(148, struct.pack("<4I", 0, last[0], 0, last[1]))], None
    records += [_record(60, struct.pack("<4IH", n, n, 0, 0, 1)) for n in page.hidden_columns]
    records.append(_record(145))
    for (row, column), value in page.cells.items():
        if row != current:
            records.append(_record(0, struct.pack("<I7xB5x", row, 0x10 if row in page.hidden_rows else 0)))
        current, start = row, struct.pack("<II", column, isinstance(value, Percent))
        if value is ERROR:
            records.append(_record(3, start + b"\x07"))
        else:
            records.append(
                _record(6, start + _wide(value))
                if isinstance(value, str)
                else _record(5, start + struct.pack("<d", value))
            )
    records.append(_record(146))
    records += [_record(176, struct.pack("<4I", top, bottom, left, right)) for top, left, bottom, right in page.merged]
    return b"".join([*records, _record(130)])


def _record(kind, fields=b""):
    return b"".join(bytes([n] if n < 128 else [n & 127 | 128, n >> 7]) for n in (kind, len(fields))) + fields


def _wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")
