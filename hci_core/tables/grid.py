"""A file's cells before the table is found in them, and what a row at either end looks like."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.tables.findings import Reason
from hci_core.tables.headings import direction, is_unit, is_value, is_word, row_label
from hci_core.tables.numbers import is_number
from hci_core.tables.text import cell_text

_EDGE = 60  # Rows at each end in which headings and footnotes are looked for. More finds longer ones, and is slower.
_TYPED_ROWS = 30  # The last rows, by which a column counts as numeric. More is surer, but may reach into the headings.
_NOTE_ROWS = 8  # The longest block of footnotes. More risks the short rows of a sparse table.
_FOOTNOTE = re.compile(r"[*†#©(\[`]|(?:sources?|notes?|quelle|n\.?b|generated|exported|printed|end of|page)\b", re.I)
_RULE = re.compile(r"[=_`]{3,}|:?[-–—]+:?")


class Grid:
    """Text cells indexed by row number, less the blank rows and columns.

    `rows` holds the tidied cells of the first and last rows, `counts` how many cells each row fills, `lengths` how
    many it has, and `numeric` the positions of the columns of numbers or dates.
    """

    def __init__(self, cells: pd.DataFrame) -> None:
        filled = np.array([column.str.strip().str.len() > 0 for _, column in cells.items()], dtype=bool).T
        if not filled.any():
            raise DataError("The table is empty. Check that you chose the right file and sheet.")
        rows, columns = filled.any(axis=1), filled.any(axis=0)
        omitted = cells.columns[-1] + 1 - cells.shape[1]  # Blank columns that were never laid out.
        self.lengths = cells.notna().sum(axis=1)[rows] + omitted
        self.counts = pd.Series(filled.sum(axis=1), index=cells.index)[rows]
        self.cells = cells.loc[rows, columns]
        self.width = int(self.counts.quantile(0.75, interpolation="higher"))
        edge = self.cells if len(self.cells) <= 2 * _EDGE else self.cells.iloc[np.r_[:_EDGE, -_EDGE:0]]
        self.rows = {n: list(map(cell_text, row)) for n, row in zip(edge.index.tolist(), edge.to_numpy(), strict=True)}
        self.top, self.bottom = list(self.rows)[:_EDGE], list(self.rows)[-_EDGE:]
        self.numeric = self._numeric_columns()

    def _numeric_columns(self) -> list[int]:
        wide = [row for number, row in self.rows.items() if not self.is_caption(number)]
        body = [row for row in wide if any(map(is_value, row))][-_TYPED_ROWS:]
        tallies = [(sum(map(is_value, column)), sum(map(is_word, column))) for column in zip(*body, strict=True)]
        return [n for n, (values, words) in enumerate(tallies) if values and values >= words]

    @cached_property
    def usual_length(self) -> float:
        return self.lengths.median()

    def row(self, number: int) -> list[str]:
        return self.rows.get(number) or list(map(cell_text, self.cells.loc[number]))

    def start(self, number: int) -> str:
        """The first cell that a row fills."""
        return next(filter(None, self.row(number)), "")

    def is_caption(self, number: int) -> bool:
        """Whether a row fills one cell of many, as a line of prose does."""
        return bool(self.counts[number] == 1 < self.width)

    def is_wordy(self, row: list[str]) -> bool:
        """Whether a row has words where the others have numbers."""
        cells = [row[n] for n in self.numeric if row[n]]
        return sum(map(is_word, cells)) > sum(map(is_value, cells))

    def lacks_values(self, row: list[str]) -> bool:
        """Whether a row has no number at all where the others have them."""
        return bool(self.numeric) and not any(is_value(row[n]) for n in self.numeric)

    def is_title(self, number: int) -> bool:
        row = self.rows[number]
        count, start = self.counts[number], self.start(number)
        if self.is_caption(number):
            return not (self.width == 2 and not row[0] and self.is_wordy(row))  # That is a header with a blank corner.
        if count < self.width and start.startswith("# "):
            return True
        apart = number + 1 not in self.rows or self.lengths[number] < self.usual_length - 1
        return bool(count < self.width - 1 and (apart or start.endswith(":")))

    def is_footnote(self, number: int) -> bool:
        row, start = self.rows[number], self.start(number)
        if not is_word(start) or (self.counts[number] >= self.width and not self.lacks_values(row)):
            return False
        tail = [n for n in self.bottom[-_NOTE_ROWS:] if (self.counts.loc[n:] < self.width).all()]
        apart = any(n - 1 not in self.rows for n in tail if n <= number)
        if self.is_caption(number):
            prose = self.width > 2 or (start.count(" ") > 3 and start.endswith("."))
            return bool(row[0]) and (apart or prose or reads_as_note(start))
        if self.lacks_values(row) or not self.numeric:
            return apart or reads_as_note(start)
        return apart and start.endswith(":")

    def reason(self, row: list[str]) -> Reason | None:
        """What a row at either end holds, if its words say that it is no alternative."""
        cells = [cell for cell in row if cell]
        if all(map(_RULE.fullmatch, cells)):
            return Reason.RULE
        label = row_label(cells[0])
        rest = cells[1:] if label or (row[0] and 0 not in self.numeric and not direction(row[0])) else cells
        if not rest:
            return None
        stated = all(direction(cell, numeric=label == "directions") for cell in rest)
        if stated and (label == "directions" or (set(rest) != {"-"} and self.lacks_values(row))):
            return Reason.DIRECTIONS
        if label in ("weights", "totals") and any(map(is_number, rest)) and not any(map(is_word, rest)):
            is_level = (self.cells.iloc[:, row.index(cells[0])].str.strip() == cells[0]).sum() > 1
            return None if is_level else Reason[label.upper()]
        units = [is_unit(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in rest if is_word(cell)]
        if self.is_wordy(row) and (label == "units" or 2 * sum(units) > len(units)):
            return Reason.UNITS
        return None


def reads_as_note(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))
