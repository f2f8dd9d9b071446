"""A column on its way from cells to values, and the notes on it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hci_core.tables.cells import Cells
from hci_core.tables.notes import Note
from hci_core.tables.options import ReadOptions
from hci_core.tables.text import listed, quoted

Format = dict[str, Any]
_MARKED_ROWS = 1000  # That a note on cells points to. More only costs memory: nobody mends so many by hand.


@dataclass
class Column:
    """`asked` is the user's type for it, and `before` how the training table's column of this name was read.

    `place` is what the file's rows are called. An edition's rules may set `guess` (its kind) or `decimal` (where the
    file does not bear out its own numbers), or settle its values themselves.
    """

    name: str
    series: pd.Series
    asked: str | None
    before: Format
    options: ReadOptions
    notes: list[Note]
    place: str
    parsed: Cells | None = None  # The series with the options' marks, if that was done already.
    stored: pd.Series | None = None  # The fractions that a workbook stores, if the series shows percent cells.
    guess: str | None = None
    decimal: str | None = None
    values: Any = None
    format: Format = field(default_factory=dict)

    @cached_property
    def cells(self) -> Cells:
        marks = tuple(self.options.empty_marks or self.before.get("empty", ()))
        extra = (*self.options.extra_empty_marks, *self.before.get("also_empty", ()))
        bands = self.asked == "number" or self.before.get("bands") is True
        if self.parsed and not bands and (marks, extra) == (self.options.empty_marks, self.options.extra_empty_marks):
            return self.parsed
        return Cells(self.series, marks, extra, bands=bands)

    @property
    def known_kind(self) -> str | None:
        return self.asked or self.before.get("kind")

    @property
    def kind(self) -> str:
        return self.known_kind or self.guess or self.cells.kind

    @property
    def is_ready(self) -> bool:
        """Whether it is stored as the finite numbers that it is to be."""
        marks = self.options.empty_marks or self.options.extra_empty_marks or self.before.get("also_empty")
        return self.known_kind in (None, "number") and not marks and is_finite_numbers(self.series)

    def replace_series(self, series: pd.Series) -> None:
        self.series, self.parsed = series, None
        self.__dict__.pop("cells", None)

    def settle(self, kind: str, values: Any, format: Format) -> None:
        marks = {"empty": self.options.empty_marks, "also_empty": self.options.extra_empty_marks}
        self.values = values
        self.format = (
            {"kind": kind} | self.format | format | {key: list(given) for key, given in marks.items() if given}
        )

    def report_empty(self, good: np.ndarray, expected: str) -> None:
        cells = self.cells
        strays = cells.filled & ~good
        if strays.any():
            shown = self.where(strays)
            self.warn(f"has {shown}, where {expected} is expected. That was read as empty.", "types", strays)
        marked = ~cells.filled & ~cells.among({""})
        none = marked & cells.among({"none"} - cells.marks - cells.extra_marks)
        if none.any():
            self.warn(f"has {self.where(none)}. That was read as empty; if it means 0, write 0.", None, none)
        self.note_marks(marked & ~none)
        if not cells.filled.any():
            self.note("is empty.")

    def note_marks(self, marked: np.ndarray) -> None:
        if marked.any():
            marks = listed([quoted(text) for text in dict.fromkeys(self.cells.texts.filter(marked).to_pylist())])
            count = self.cells.counts[marked].sum()
            cells = "1 cell" if count == 1 else f"{count:,} cells"
            self.note(f"has {marks} in {cells}, read as empty.", "empty_marks")

    def warn_of_decimal(self, decimal: str) -> None:
        """Say how the first cell was read that the other decimal mark would change."""
        numbers = self.cells.numbers
        first = int(numbers.ambiguous.argmax())
        chosen, other = (numbers.values(mark)[first] for mark in (decimal, ".,".replace(decimal, "")))
        shown = f"has {self.where(numbers.ambiguous, 1)}, which was read as {chosen:.12g}"
        self.warn(f"{shown}. If it means {other:.12g}, choose the other decimal mark.", "decimal", numbers.ambiguous)

    def where(self, which: np.ndarray, most: int = 3) -> str:
        """The first few of these cells, each with its row."""
        cells = self.cells
        rows = np.flatnonzero(which[cells.codes])
        places = [f"{quoted(cells.text(cells.codes[row]))} in {self.place} {cells.index[row]}" for row in rows[:most]]
        if len(rows) > most > 1:
            places.append(f"{len(rows) - most:,} more")
        return listed(places)

    def note(self, text: str, option: str | None = None) -> None:
        self.notes.append(Note(f"{quoted(self.name)} {text}", option=option, column=self.name))

    def warn(self, text: str, option: str | None = None, which: np.ndarray | None = None) -> None:
        """`which` are the cells at fault."""
        rows = [] if which is None else self.cells.index[which[self.cells.codes]][:_MARKED_ROWS].tolist()
        self.notes.append(Note(f"{quoted(self.name)} {text}", True, option, tuple(rows), self.name))


def is_finite_numbers(series: pd.Series) -> bool:
    return series.dtype in (np.int64, np.float64) and not np.isinf(series.to_numpy()).any()
