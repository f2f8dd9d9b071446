"""The rows that seem to be alternatives, as arrays in which the rules on structure look for those that are none."""

from functools import cached_property

import numpy as np
import pandas as pd

from hci_core.tables.cells import Cells, with_exact_decimals
from hci_core.tables.column import is_finite_numbers
from hci_core.tables.findings import Finding, Layout, Reason
from hci_core.tables.numbers import matches
from hci_core.tables.options import ReadOptions
from hci_core.tables.text import cell_text

_MOST_COLUMNS = 40  # Of numbers, by which rows are compared. More adds little evidence, and takes memory.
_RARE = 2  # Rows with the same word, up to which it is out of place among numbers. More doubts real levels.
_COPIES = 3  # Of a table, one below another, in which its names are still found. More takes levels for names.
_LARGEST = 1e100  # Beyond it, sums and squares could overflow.
_SERIAL_SHARE = 0.8  # Of a column's steps that are 1, from which it only counts the rows. Less takes in real figures.


class Body:
    """A layout's rows by position. A row that is left out or doubted stays in the arrays, but is no longer `alive`.

    For each row, `filled` counts the cells that are not blank, and `said` those that are neither its name nor a mark
    for empty. `values` has the columns of numbers, with NaN where there is none. `words` marks their cells that hold a
    rare word instead, and `foreign` those and the numbers in another unit. Among the columns of words, `usual_texts`
    counts the row's familiar levels, `lone_texts` those that no other row has, `figure_texts` its numbers, and
    `lacking_texts` its blanks where hardly another row has one.
    """

    def __init__(self, layout: Layout, options: ReadOptions) -> None:
        self.layout, self.options, self.frame = layout, options, layout.body
        self.numbers = self.frame.index.to_numpy()
        self.alive = np.ones(len(self.frame), dtype=bool)
        self.parsed = {
            position: Cells(with_exact_decimals(series), options.empty_marks, options.extra_empty_marks)
            for position, (_, series) in enumerate(self.frame.items())
            if not is_finite_numbers(series)
        }
        positions = range(self.frame.shape[1])
        numeric = [n for n in positions if n not in self.parsed or _is_numeric(self.parsed[n])]
        self.texts = [n for n in positions if n not in numeric and self.parsed[n].filled.any()]
        self.name_column = self._find_names(numeric)
        self._count_cells()
        self._gather_numbers(numeric)
        self._judge_texts()

    def _find_names(self, numeric: list[int]) -> int | None:
        """The first column of words that mostly differ, or else a first column that counts the rows."""
        for n in self.texts:
            cells = self.parsed[n]
            rows = cells.counts[cells.filled].sum()
            distinct = np.count_nonzero(cells.filled)
            differ = 2 * distinct > rows or (distinct > _COPIES and _COPIES * distinct >= rows)
            if differ and 4 * rows > len(self.frame) and not cells.looks_dated:
                return n
        return 0 if 0 in numeric and _is_serial(self._numbers(0)) else None

    def _count_cells(self) -> None:
        self.filled, self.said = np.zeros((2, len(self.frame)), dtype=int)
        self.named = np.zeros(len(self.frame), dtype=bool)
        for n in range(self.frame.shape[1]):
            if (cells := self.parsed.get(n)) and cells.filled.all():
                filled = said = np.ones(len(self.frame), dtype=bool)
            elif cells:
                filled, said = ~cells.among({""})[cells.codes], cells.filled[cells.codes]
            else:
                filled = said = self.frame.iloc[:, n].notna().to_numpy()
            self.filled += filled
            if n == self.name_column:
                self.named = filled
            else:
                self.said += said

    def _gather_numbers(self, numeric: list[int]) -> None:
        columns, self.has_number = dict[int, np.ndarray](), np.zeros(len(self.frame), dtype=bool)
        for n in numeric:
            values = self._numbers(n)
            self.has_number |= ~np.isnan(values)
            if len(columns) < _MOST_COLUMNS:
                columns[n] = np.where(np.abs(values) < _LARGEST, values, np.nan)
        # A first column of places or ranks is extreme at both ends, and says nothing of a row.
        self.numeric = [n for n in columns if n > 0 or not _is_serial(columns[n])]
        shape = len(self.numeric), len(self.frame)
        self.values = np.array([columns[n] for n in self.numeric], dtype=float).reshape(shape).T
        self.words, self.foreign = np.zeros(shape, dtype=bool).T, np.zeros(shape, dtype=bool).T
        for place, n in enumerate(self.numeric):
            if (cells := self.parsed.get(n)) and (
                rare := cells.filled & ~cells.unit[1] & (cells.counts <= _RARE)
            ).any():
                self.foreign[:, place] = rare[cells.codes]
                self.words[:, place] = (rare & ~cells.numbers.found)[cells.codes]

    def _judge_texts(self) -> None:
        self.usual_texts, self.lone_texts, self.figure_texts, self.lacking_texts = np.zeros(
            (4, len(self.frame)), dtype=int
        )
        for n in self.texts:
            cells = self.parsed[n]
            if n == self.name_column or cells.looks_numeric:
                continue
            lone, rows = cells.filled & (cells.counts == 1), cells.counts[cells.filled].sum()
            self.usual_texts += (cells.filled & ~lone)[cells.codes]
            self.figure_texts += (lone & matches(cells.texts, r"^-?[0-9]+([.,][0-9]+)?%?$"))[cells.codes]
            if 4 * np.count_nonzero(lone) <= rows:  # They are levels, not free text.
                self.lone_texts += lone[cells.codes]
            if len(self.frame) - rows <= min(_RARE + 1, len(self.frame) / 4):
                self.lacking_texts += cells.among({""})[cells.codes]

    def _numbers(self, position: int) -> np.ndarray:
        if (cells := self.parsed.get(position)) is None:
            return self.frame.iloc[:, position].to_numpy(dtype=float)
        marks = cells.numbers.marks
        decimal = next(iter(marks)) if len(marks) == 1 else cells.likely_decimal
        return cells.numbers.values(self.options.decimal or decimal or self._decimal)[cells.codes]

    @cached_property
    def _decimal(self) -> str:
        """The decimal mark that the file's columns prove."""
        proven = set().union(*(cells.numbers.marks for cells in self.parsed.values() if cells.looks_numeric))
        return "," if proven == {","} else "."

    @cached_property
    def _totals(self) -> tuple[np.ndarray, np.ndarray]:
        known = ~np.isnan(self.values)
        return self.values.sum(axis=0, where=known), np.count_nonzero(known, axis=0)

    def totals(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each column's sum and count of numbers in these rows. It is quick where they are most of a long table."""
        others = np.ones(len(self.frame), dtype=bool)
        others[positions] = False
        values, (sums, counts) = self.values[others], self._totals
        return sums - np.nansum(values, axis=0), counts - np.count_nonzero(~np.isnan(values), axis=0)

    @property
    def rows(self) -> np.ndarray:
        """The positions of the rows that nothing has been found in."""
        return np.flatnonzero(self.alive)

    def cells(self, position: int) -> list[str]:
        return list(map(cell_text, self.frame.iloc[position]))

    def names(self, positions: np.ndarray) -> pd.Series:
        return self.frame.iloc[positions, self.name_column].map(cell_text)

    def breaks(self) -> np.ndarray:
        """Where among `rows` one follows a blank row or one that was left out. A skipped row parts nothing."""
        numbers = self.numbers[self.rows]
        silent = {*self.options.skip_rows, *(n for n, found in self.layout.found.items() if not _parts(found))}
        steps = np.diff(numbers - np.searchsorted(sorted(silent), numbers))
        return np.flatnonzero(steps > 1) + 1

    def findings(self, positions: np.ndarray | list[int], finding: Finding) -> dict[int, Finding]:
        """The finding for each of these rows, by row number."""
        return dict.fromkeys(self.numbers[positions].tolist(), finding)

    def add(self, found: dict[int, Finding]) -> None:
        """Record a rule's findings, but none on a row that the user keeps, and none that would leave no table."""
        kept = set(self.options.keep_rows)
        found = {number: finding for number, finding in found.items() if number not in kept}
        if not found:
            return
        alive = self.alive & ~np.isin(self.numbers, list(found))
        if alive.any() or all(finding.kept for finding in found.values()):
            self.alive = alive
            self.layout.add(found)


def _parts(finding: Finding) -> bool:
    return not finding.kept and finding.reason not in (Reason.WEIGHTS, Reason.DIRECTIONS, Reason.UNITS)


def _is_numeric(cells: Cells) -> bool:
    if not cells.filled.any() or not cells.looks_numeric or (cells.are_codes and not cells.are_padded_by_mistake):
        return False
    return bool(3 * cells.counts[cells.unit[1]].sum() > cells.counts[cells.filled].sum() and not _are_labels(cells))


def _are_labels(cells: Cells) -> bool:
    """Whether most cells are different words, among which a few look like numbers."""
    return 2 * np.count_nonzero(cells.filled & ~cells.numbers.found) > cells.counts[cells.filled].sum()


def _is_serial(values: np.ndarray) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 1 and bool(np.mean(steps == 1) >= _SERIAL_SHARE)
