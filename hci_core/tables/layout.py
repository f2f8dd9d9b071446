"""Finding the table in a file's cells, and setting aside the titles, weights and footnotes around it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from hci_core.errors import DataError
from hci_core.tables.cells import Cells
from hci_core.tables.grid import Grid, reads_as_note
from hci_core.tables.headings import is_word, names_alternatives
from hci_core.tables.notes import Note
from hci_core.tables.numbers import is_number, matches, parse_number, small_number
from hci_core.tables.options import ReadOptions
from hci_core.tables.orientation import guess_header, is_on_its_side, joined_names, turned
from hci_core.tables.text import cell_text, listed, quoted, text_key

_TOTAL_TOLERANCE = 0.005  # Between a total and the true figure. More forgives rounding, but trusts chance matches.
_SHARE_TOLERANCE = 0.02  # Between the sum of weights and 1. More forgives rounding, but takes other rows for weights.
_ROLES = {
    "weights": "holds weights",
    "directions": "holds directions",
    "units": "holds units",
    "totals": "seems to sum up the others",
    "heading": "is a second header",
    "title": "comes before the table",
    "footnote": "seems to be a note after the table",
    "repeat": "repeats the header",
    "rule": "is only a ruled line",
}


@dataclass
class Layout:
    """The data rows by row number, and what was found around them. `extras` are the rows of weights and the like."""

    names: list[str]
    body: pd.DataFrame
    header_row: int = 0
    transposed: bool = False
    extras: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[int, str] = field(default_factory=dict)


def find_layout(cells: pd.DataFrame, options: ReadOptions, notes: list[Note]) -> Layout:
    """Where the table lies in `cells`, which are text and indexed by row number.

    In a transposed table, the row numbers of the options count the file's columns.
    """
    if not options.transpose:
        grid = Grid(without_skipped(cells, options))
        if options.transpose is not None or options.header_row is not None or not is_on_its_side(grid, options):
            return _Finder(grid, options, notes, transposed=False).layout()
        message = "The criteria seem to be in rows and the alternatives in columns, so the table was transposed."
        notes.append(Note(message, warning=True, option="transpose"))
    grid = Grid(without_skipped(turned(Grid(cells), notes), options))
    return _Finder(grid, options, notes, transposed=True).layout()


def without_skipped(cells: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    return cells.drop(index=list(options.skip_rows), errors="ignore") if options.skip_rows else cells


class _Finder:
    """Marks the rows that are no data at both ends of a grid. `roles` says what each of them is."""

    def __init__(self, grid: Grid, options: ReadOptions, notes: list[Note], *, transposed: bool) -> None:
        self.grid, self.options, self.notes, self.transposed = grid, options, notes, transposed
        self.place = "Column" if transposed else "Row"
        asked = options.header_row
        self.header = guess_header(grid, options, notes, self.place) if asked is None else asked
        if self.header and self.header not in grid.cells.index:
            raise DataError(f"{self.place} {asked} cannot be the header: it is empty, skipped or past the end.")
        self.names = grid.row(self.header) if self.header else [""] * grid.cells.shape[1]
        self.roles: dict[int, str] = {}

    def layout(self) -> Layout:
        self._mark_above_header()
        self._mark_below_header()
        self._mark_bottom()
        self._mark_repeated_headers()
        self.roles = {n: role for n, role in sorted(self.roles.items()) if n not in self.options.keep_rows}
        totals = [number for number, role in self.roles.items() if role == "totals"]
        if len(totals) == 1 and self.grid.start(totals[0]) in ("Max", "Min") and not self._sums_up(totals[0]):
            del self.roles[totals[0]]  # Somebody's name.
        body = self._body()
        if body.empty:
            raise DataError("The table has a header but no rows. If its one row is data, say that there is no header.")
        self._check_lengths(body)
        self._report_left_out()
        self._report_doubts(body)
        kept = ("weights", "directions", "units")
        extras = {role: self.grid.row(number) for number, role in self.roles.items() if role in kept}
        left_out = {number: _ROLES[role] for number, role in self.roles.items()}
        return Layout(self.names, body, self.header, self.transposed, extras, left_out)

    def _body(self) -> pd.DataFrame:
        return self.grid.cells.drop(index=[self.header, *self.roles], errors="ignore")

    def _mark_above_header(self) -> None:
        for number in self.grid.cells.loc[: self.header - 1].index.tolist():
            row = self.grid.rows.get(number)
            weights = row and number == self.header - 1 and _add_up_to_one(row)
            self.roles[number] = "weights" if weights else (row and self.grid.role(row)) or "title"

    def _mark_below_header(self) -> None:
        for number in [n for n in self.grid.top if n > self.header][:-1]:
            row = self.grid.rows[number]
            role = self.grid.role(row)
            if number in self.options.keep_rows:
                break
            if role and (role != "totals" or text_key(row[0]).endswith("total")):
                self.roles[number] = role
            elif not self.header and self.grid.is_title(number) and is_word(self.grid.start(number)):
                self.roles[number] = "title"
            elif self.header and self._is_second_header(row):
                self.roles[number] = "heading"
                self.names = joined_names(self.names, row)
            else:
                break

    def _is_second_header(self, row: list[str]) -> bool:
        words = sum(is_word(row[n]) for n in self.grid.numeric)
        enough = words > 1 or (words == 1 and not all(row + self.names))
        return enough and self.grid.lacks_values(row) and row != self.names

    def _mark_bottom(self) -> None:
        below = [number for number in self.grid.bottom if number > self.header and number not in self.roles]
        for number in reversed(below[1:]):
            role = self.grid.role(self.grid.rows[number]) or ("footnote" if self.grid.is_footnote(number) else None)
            if not role:
                break
            self.roles[number] = role

    def _mark_repeated_headers(self) -> None:
        """Headers come along when files are joined."""
        if self.header:
            rest = self.grid.cells.loc[self.header + 1 :]
            for column, name in self.grid.cells.loc[self.header].fillna("").items():
                rest = rest[rest[column].fillna("") == name]
                if rest.empty:
                    return
            self.roles |= dict.fromkeys(rest.index.tolist(), "repeat")

    def _check_lengths(self, body: pd.DataFrame) -> None:
        """Refuse rows whose cells have slid sideways, as a separator inside a cell makes them."""
        lengths = self.grid.lengths[body.index]
        commonest = int(lengths.mode().iloc[0])
        usual = int(self.grid.lengths[self.header]) if self.header else commonest
        beyond = body.loc[:, body.columns >= usual].map(cell_text).ne("").any(axis=1)
        if beyond.any() and (lengths == usual + 1).all() and self._starts_with_row_names(body):
            self._warn("The header is one cell short, so the first column was taken as row names.", "header_row")
            self.names = ["", *self.names[:-1]]
        elif beyond.any():
            row = beyond.idxmax()
            raise DataError(
                f"Row {row} has {lengths[row]} cells where {'the header has' if self.header else 'most have'} {usual}. "
                "If a cell holds the separator, put it in quotation marks; otherwise choose another separator or "
                "header row, or skip the row."
            )
        elif short := lengths.index[lengths < min(usual, body.columns[-1] + 1)].tolist():
            self._warn(f"Too few cells in row {listed(short)}: the last columns were left empty there.", "skip_rows")
        if long := lengths.index[lengths > max(usual, commonest)].tolist():
            self._warn(f"Too many separators in row {listed(long)}: check that no cell has slid.", "skip_rows")

    def _starts_with_row_names(self, body: pd.DataFrame) -> bool:
        """R writes row names with no header cell above them."""
        first = body.iloc[:, 0].fillna("")
        counted = first.iloc[:3].tolist() == ["1", "2", "3"]
        return first.is_unique and (counted or is_word(first.iloc[0])) and not names_alternatives(self.names[0])

    def _report_left_out(self) -> None:
        for role in dict.fromkeys(self.roles.values()):
            numbers = [number for number, other in self.roles.items() if other == role]
            for number in numbers[:3]:
                start = self.grid.start(number)
                shown = f" ({quoted(start)})" if is_word(start) else ""
                message = f"{self.place} {number}{shown} {_ROLES[role]}, so it is not an alternative."
                self.notes.append(Note(message, self._could_be_data(number), "keep_rows"))
            if numbers[3:]:
                message = f"Left out for the same reason: {self.place.lower()} {listed(numbers[3:])}."
                self.notes.append(Note(message, option="keep_rows"))

    def _could_be_data(self, number: int) -> bool:
        role = self.roles[number]
        if role == "footnote":
            follows_data = number - 1 in self.grid.rows and number - 1 not in self.roles
            return follows_data and not reads_as_note(self.grid.start(number))
        if role == "title":
            labelled = self.grid.start(number).endswith(":")
            values = self.grid.numeric and not labelled and not self.grid.lacks_values(self.grid.row(number))
            return self.options.header_row is None and bool(values or self.grid.counts[number] >= self.grid.width)
        return role == "heading" or (role == "totals" and not self._sums_up(number))

    def _sums_up(self, number: int) -> bool:
        """Whether a row's first few numbers are each a sum, mean or the like of the column above."""
        row, body = self.grid.row(number), self._body()
        for position in [n for n in self.grid.numeric if is_number(row[n])][:3]:
            cells = Cells(body.iloc[:, position])
            values = pd.Series(cells.numbers.values("," if cells.numbers.marks == {","} else ".")[cells.codes])
            with np.errstate(all="ignore"):
                figures = values.agg(["sum", "mean", "median", "min", "max", "std", "count"]).to_numpy()
                if not np.isclose(figures[:, None], parse_number(row[position])[:2], rtol=_TOTAL_TOLERANCE).any():
                    return False
        return True

    def _report_doubts(self, body: pd.DataFrame) -> None:
        """Point to what was read as data, but may be none."""
        firsts = pa.array(body.iloc[:, 0].fillna(""))
        inside = body.index[matches(firsts, r"(?i)^\s*((grand |sub-? ?)?totals?|weights)\b")]
        if totals := [number for number in inside.tolist() if number not in self.options.keep_rows]:
            shown = f"{self.place} {listed(totals)} ({quoted(self.grid.start(totals[0]))})"
            self._warn(f"{shown} was kept as an alternative. If it is none, skip it.", "skip_rows")
        after_gap = body.index[1:][~(body.index[1:] - 1).isin(self.grid.cells.index)][:20].tolist()
        for number in [n for n in after_gap if self._starts_a_table(n, body.index[0])][:1]:
            message = f"{self.place} {number} seems to start a second table, which was read as part of the first."
            self._warn(f"{message} Skip its rows, or move it to another sheet.", "skip_rows")
        rows, columns = body.shape
        guessed = self.options.transpose is None and not self.transposed and not self.options.formats
        if guessed and columns > rows > 2 and len(self.grid.numeric) >= columns - 1 > 9:
            message = "There are more columns than rows. If each column is an alternative, transpose the table."
            self._warn(message, "transpose")

    def _starts_a_table(self, number: int, first_row: int) -> bool:
        """Whether a row has words where the first row of data has numbers."""
        first = self.grid.row(first_row)
        cells = [cell for cell, above in zip(self.grid.row(number), first, strict=True) if cell and is_number(above)]
        return bool(cells) and all(map(is_word, cells))

    def _warn(self, message: str, option: str) -> None:
        self.notes.append(Note(message, warning=True, option=option))


def _add_up_to_one(row: list[str]) -> bool:
    """Whether a row holds shares of 1 or of 100, as weights do."""
    shares = [small_number(cell) for cell in row if cell]
    return len(shares) > 1 and any(abs(sum(shares) - whole) <= _SHARE_TOLERANCE * whole for whole in (1, 100))
