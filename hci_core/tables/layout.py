"""Finding the table in a file's cells, and setting aside the titles, weights and footnotes around it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from hci_core.errors import DataError
from hci_core.tables.cells import Cells
from hci_core.tables.findings import Finding, Layout, Reason, doubt
from hci_core.tables.grid import Grid, reads_as_note
from hci_core.tables.headings import is_word, names_alternatives
from hci_core.tables.notes import Note
from hci_core.tables.numbers import is_number, matches, parse_number, small_number
from hci_core.tables.options import ReadOptions
from hci_core.tables.orientation import guess_header, joined_names
from hci_core.tables.text import cell_text, listed, text_key

_GAPS = 20  # After which the next row is examined. More is slower on a file with a blank line after every row.
_TOTAL_TOLERANCE = 0.005  # Between a total and the true figure. More forgives rounding, but trusts chance matches.
_SHARE_TOLERANCE = 0.02  # Between the sum of weights and 1. More forgives rounding, but takes other rows for weights.


class Finder:
    """Marks the rows that are no data at both ends of a grid. `reasons` says what each of them is."""

    def __init__(self, grid: Grid, options: ReadOptions, notes: list[Note], *, transposed: bool) -> None:
        self.grid, self.options, self.notes, self.transposed = grid, options, notes, transposed
        self.place = "Column" if transposed else "Row"
        asked = options.header_row
        self.header = guess_header(grid, options, notes, self.place) if asked is None else asked
        if self.header and self.header not in grid.cells.index:
            raise DataError(f"{self.place} {asked} cannot be the header: it is empty, skipped or past the end.")
        self.names = grid.row(self.header) if self.header else [""] * grid.cells.shape[1]
        self.reasons: dict[int, Reason] = {}

    def layout(self) -> Layout:
        self._mark_above_header()
        self._mark_below_header()
        self._mark_bottom()
        self._mark_repeated_headers()
        self.reasons = {n: reason for n, reason in sorted(self.reasons.items()) if n not in self.options.keep_rows}
        totals = [number for number, reason in self.reasons.items() if reason is Reason.TOTALS]
        if len(totals) == 1 and self.grid.start(totals[0]) in ("Max", "Min") and not self._sums_up(totals[0]):
            del self.reasons[totals[0]]  # Somebody's name.
        body = self._body()
        if body.empty:
            raise DataError("The table has a header but no rows. If its one row is data, say that there is no header.")
        found = {number: Finding(reason, self._could_be_data(number)) for number, reason in self.reasons.items()}
        return Layout(self.names, body, self.header, self.transposed, found)

    def check(self, layout: Layout) -> None:
        """Refuse or point to what is still amiss once the alternatives are settled."""
        self._check_lengths(layout)
        self._report_doubts(layout)

    def _body(self) -> pd.DataFrame:
        return self.grid.cells.drop(index=[self.header, *self.reasons], errors="ignore")

    def _mark_above_header(self) -> None:
        for number in self.grid.cells.loc[: self.header - 1].index.tolist():
            row = self.grid.rows.get(number)
            weights = row and number == self.header - 1 and _add_up_to_one(row)
            self.reasons[number] = Reason.WEIGHTS if weights else (row and self.grid.reason(row)) or Reason.TITLE

    def _mark_below_header(self) -> None:
        for number in [n for n in self.grid.top if n > self.header][:-1]:
            row = self.grid.rows[number]
            reason = self.grid.reason(row)
            if number in self.options.keep_rows:
                break
            if reason and (reason is not Reason.TOTALS or text_key(row[0]).endswith("total")):
                self.reasons[number] = reason
            elif not self.header and self.grid.is_title(number) and is_word(self.grid.start(number)):
                self.reasons[number] = Reason.TITLE
            elif self.header and self._is_second_header(row):
                self.reasons[number] = Reason.HEADING
                self.names = joined_names(self.names, row)
            else:
                break

    def _is_second_header(self, row: list[str]) -> bool:
        words = sum(is_word(row[n]) for n in self.grid.numeric)
        enough = words > 1 or (words == 1 and not all(row + self.names))
        return enough and self.grid.lacks_values(row) and row != self.names

    def _mark_bottom(self) -> None:
        below = [number for number in self.grid.bottom if number > self.header and number not in self.reasons]
        for number in reversed(below[1:]):
            reason = self.grid.reason(self.grid.rows[number])
            if not reason and self.grid.is_footnote(number):
                reason = Reason.FOOTNOTE
            if not reason:
                break
            self.reasons[number] = reason

    def _mark_repeated_headers(self) -> None:
        """Headers come along when files are joined."""
        if self.header:
            rest = self.grid.cells.loc[self.header + 1 :]
            for column, name in self.grid.cells.loc[self.header].fillna("").items():
                rest = rest[rest[column].fillna("") == name]
                if rest.empty:
                    return
            self.reasons |= dict.fromkeys(rest.index.tolist(), Reason.REPEAT)

    def _check_lengths(self, layout: Layout) -> None:
        """Refuse rows whose cells have slid sideways, as a separator inside a cell makes them."""
        body = layout.body
        lengths = self.grid.lengths[body.index]
        commonest = int(lengths.mode().iloc[0])
        usual = int(self.grid.lengths[self.header]) if self.header else commonest
        beyond = body.loc[:, body.columns >= usual].map(cell_text).ne("").any(axis=1)
        if beyond.any() and (lengths == usual + 1).all() and self._starts_with_row_names(body):
            self._warn("The header is one cell short, so the first column was taken as row names.", "header_row")
            layout.names = ["", *layout.names[:-1]]
        elif beyond.any():
            row = beyond.idxmax()
            raise DataError(
                f"Row {row} has {lengths[row]} cells where {'the header has' if self.header else 'most have'} {usual}. "
                "If a cell holds the separator, put it in quotation marks; otherwise choose another separator or "
                "header row, or skip the row."
            )
        elif short := lengths.index[lengths < min(usual, body.columns[-1] + 1)].tolist():
            self._warn(
                f"Too few cells in row {listed(short)}: the last columns were left empty there.", "skip_rows", short
            )
        if long := lengths.index[lengths > max(usual, commonest)].tolist():
            self._warn(f"Too many separators in row {listed(long)}: check that no cell has slid.", "skip_rows", long)

    def _starts_with_row_names(self, body: pd.DataFrame) -> bool:
        """R writes row names with no header cell above them."""
        first = body.iloc[:, 0].fillna("")
        counted = first.iloc[:3].tolist() == ["1", "2", "3"]
        return first.is_unique and (counted or is_word(first.iloc[0])) and not names_alternatives(self.names[0])

    def _could_be_data(self, number: int) -> bool:
        reason = self.reasons[number]
        if reason is Reason.FOOTNOTE:
            follows_data = number - 1 in self.grid.rows and number - 1 not in self.reasons
            return follows_data and not reads_as_note(self.grid.start(number))
        if reason is Reason.TITLE:
            labelled = self.grid.start(number).endswith(":")
            values = self.grid.numeric and not labelled and not self.grid.lacks_values(self.grid.row(number))
            return self.options.header_row is None and bool(values or self.grid.counts[number] >= self.grid.width)
        return reason is Reason.HEADING or (reason is Reason.TOTALS and not self._sums_up(number))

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

    def _report_doubts(self, layout: Layout) -> None:
        """Point to what was read as data, but may be none."""
        body, doubts = layout.body, dict[int, Finding]()
        firsts = pa.array(body.iloc[:, 0].fillna(""))
        for reason, label in ((Reason.TOTALS, "(grand |sub-? ?)?totals?"), (Reason.WEIGHTS, "weights")):
            doubts |= dict.fromkeys(body.index[matches(firsts, rf"(?i)^\s*{label}\b")].tolist(), doubt(reason))
        after_gap = body.index[1:][~(body.index[1:] - 1).isin(self.grid.cells.index)][:_GAPS].tolist()
        doubts |= {n: doubt(Reason.SECOND_BLOCK) for n in after_gap if self._starts_a_table(n, body.index[0])}
        layout.add({number: finding for number, finding in doubts.items() if number not in self.options.keep_rows})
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

    def _warn(self, message: str, option: str, rows: Sequence[int] = ()) -> None:
        self.notes.append(Note(message, warning=True, option=option, rows=tuple(rows)))


def _add_up_to_one(row: list[str]) -> bool:
    """Whether a row holds shares of 1 or of 100, as weights do."""
    shares = [small_number(cell) for cell in row if cell]
    return len(shares) > 1 and any(abs(sum(shares) - whole) <= _SHARE_TOLERANCE * whole for whole in (1, 100))
