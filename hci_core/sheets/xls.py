"""Excel's old workbooks, whose sheets have at most 65,536 rows and 256 columns."""

import io
from functools import cached_property

import xlrd

from hci_core.sheets.sheet import Sheet, check_area, is_percent_format, is_sparse, open_book, read_values


class Xls:
    def __init__(self, data: bytes) -> None:
        self.data, self.book = data, open_book(data)

    @cached_property
    def formatted(self) -> xlrd.Book:
        """The library that gives the values tells nothing of formats, so a second one reads those."""
        log = io.StringIO()  # It would write to standard output, which carries the answer.
        return xlrd.open_workbook(
            None, log, file_contents=self.data, formatting_info=True, on_demand=True, ragged_rows=True
        )

    def load(self, name: str, most_cells: int) -> Sheet:
        found = self.formatted.sheet_by_name(name)
        codes = {number: format.format_str or "" for number, format in self.formatted.format_map.items()}
        percents = {n for n, style in enumerate(self.formatted.xf_list) if is_percent_format(style.format_key, codes)}
        kinds = {
            (row, column): kind
            for row in range(found.nrows)
            for column, kind in enumerate(found.row_types(row))
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
        }
        if is_sparse(found.nrows, found.ncols, len(kinds)):
            rows, columns = sorted({row for row, _ in kinds}), sorted({column for _, column in kinds})
            sheet = self._only(name, rows, columns, most_cells)
        else:
            sheet = read_values(self.book, name, most_cells)
        sheet.percents = [place for place in kinds if found.cell_xf_index(*place) in percents]
        sheet.errors = [place for place, kind in kinds.items() if kind == xlrd.XL_CELL_ERROR]
        sheet.merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in found.merged_cells]
        sheet.hidden_rows = [range(n, n + 1) for n, row in found.rowinfo_map.items() if row.hidden]
        sheet.hidden_columns = [range(n, n + 1) for n, column in found.colinfo_map.items() if column.hidden]
        return sheet

    def _only(self, name: str, rows: list[int], columns: list[int], most_cells: int) -> Sheet:
        """The values of these rows and columns. The library counts rows from 0, but columns from the first filled."""
        check_area(len(rows), len(columns), most_cells)
        found, wanted = self.book.get_sheet_by_name(name), set(rows)
        if found.start is None:
            return Sheet()
        columns = [column for column in columns if 0 <= column - found.start[1] < found.width]
        places = [column - found.start[1] for column in columns]
        values = {n: [row[place] for place in places] for n, row in enumerate(found.iter_rows()) if n in wanted}
        return Sheet(list(values), columns, list(values.values()))
