"""Turning columns of cells into numbers, dates and levels, and saying where that took a guess."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hci_core.tables.cells import Cells
from hci_core.tables.marks import empty_among_words, yes_or_no
from hci_core.tables.notes import Note
from hci_core.tables.numbers import is_number, matches, unit_key
from hci_core.tables.options import ReadOptions
from hci_core.tables.text import listed, quoted, text_key

Format = dict[str, Any]
_BAND = r"^[0-9][0-9.,]* ?(-|–|to) ?[0-9]"
_MOST_ANSWERS = 20  # Spellings of yes and no in one column. More only costs time on columns of names.
_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass
class Column:
    """A column on its way in. `before` is how the training table's column of this name was read."""

    name: str
    cells: Cells
    asked: str | None
    before: Format

    @property
    def kind(self) -> str:
        return self.asked or self.before.get("kind") or self.cells.kind


def _proven(proofs: list[tuple[Column, Any]], option: str) -> tuple[set, bool]:
    """The conventions that a file's columns prove, and whether they all bear out those of training."""
    in_file = set().union(*(proof for _, proof in proofs))
    return in_file, all(proof <= {column.before[option]} for column, proof in proofs if option in column.before)


class Converter:
    """Reads the columns of one file, so that what one column proves settles the doubtful cells of another."""

    def __init__(self, columns: list[Column], options: ReadOptions, notes: list[Note], place: str = "row") -> None:
        """`options` hold the user's own choices, and the separator. `place` is what the file's rows are called."""
        self.options, self.notes, self.place = options, notes, place
        marks = [(column, column.cells.numbers.marks) for column in columns if column.kind == "number"]
        orders = [(column, column.cells.dates.orders) for column in columns if column.kind == "date"]
        self.columns, self.with_commas = columns, list[str]()
        self.proven = {"decimal": _proven(marks, "decimal"), "day_first": _proven(orders, "day_first")}

    def convert(self) -> dict[str, tuple[Any, Format]]:
        """Each column's values, and how they were read."""
        converted = {column.name: self._convert(column) for column in self.columns}
        if self.with_commas:
            names = listed(list(map(quoted, self.with_commas)), most=4)
            self.notes.append(Note(f"The comma was read as the decimal mark in {names}.", option="decimal"))
        return converted

    def _convert(self, column: Column) -> tuple[Any, Format]:
        read = {"number": self._numbers, "date": self._dates, "text": self._text}[column.kind]
        values, format = read(column)
        marks = {"empty": list(self.options.empty_marks)} if self.options.empty_marks else {}
        return values, {"kind": column.kind} | format | marks

    def _settle(self, option: str, column: Column, proven: set) -> Any:
        """The convention of a column: as asked, as it proves, as in training, or as the other columns prove."""
        if getattr(self.options, option) is not None:
            return getattr(self.options, option)
        if proven:
            return next(iter(proven)) if len(proven) == 1 else None
        in_file, as_before = self.proven[option]
        if option in column.before and as_before:
            return column.before[option]
        return next(iter(in_file)) if len(in_file) == 1 else None

    def _numbers(self, column: Column) -> tuple[np.ndarray, Format]:
        cells, numbers = column.cells, column.cells.numbers
        unit, good = cells.unit
        decimal = self._decimal(column)
        values = np.where(good, numbers.values(decimal or "."), np.nan)
        other = np.isnan(numbers.comma if decimal == "," else numbers.point) & good
        if other.any():
            shown = f"{self._where(cells, other, 1)} was read as {values[other][0]:.12g}"
            self._warn(column, f"is not all written with a decimal {_MARK_NAMES[decimal or '.']}: {shown}.", "decimal")
        if decimal == "," and (numbers.point != numbers.comma)[good].any():
            self.with_commas.append(column.name)
        self._report_empty(column, good, f"a number in {unit}" if unit else "a number")
        self._check_unit(column, unit, values)
        bands = cells.bands and (good & matches(cells.texts, _BAND))
        if np.any(bands):
            self._note(column, "has bands, each of which was read as its middle.", "types")
        rows = values[cells.codes]
        whole = bool(np.all(np.abs(rows) < 2**53) and np.all(rows == np.round(rows)))
        format = {"decimal": decimal, "unit": unit, "bands": bool(np.any(bands))}
        return rows.astype(np.int64) if whole else rows, {key: value for key, value in format.items() if value}

    def _decimal(self, column: Column) -> str | None:
        """The column's decimal mark, with a warning where "1,234" could well have meant the other."""
        cells, numbers = column.cells, column.cells.numbers
        decimal = self._settle("decimal", column, numbers.marks)
        if not numbers.ambiguous.any() or self.options.decimal or len(numbers.marks) == 1:
            return decimal
        with_point = matches(cells.texts, r"\.")[numbers.ambiguous].all()
        european = self.options.separator == ";"
        if decimal:  # From training or the other columns, so it is doubtful only if the separator speaks against it.
            doubtful = self.options.separator == "," if decimal == "," else european and not with_point
        else:
            # In "950, 1.200, 12.000" the groups are thousands: whatever wrote decimals would have written 950.000.
            hundreds = (cells.unit[1] & ~numbers.ambiguous & (np.abs(numbers.point) >= 100)).any()
            grouped = hundreds and matches(cells.texts, r"[.,]\d\d0\b")[numbers.ambiguous].any()
            decimal = "," if european and (grouped if with_point else not hundreds) else "."
            doubtful = not with_point or grouped or european
        if doubtful:
            first = int(numbers.ambiguous.argmax())
            chosen, other = (numbers.values(mark)[first] for mark in (decimal, ".,".replace(decimal, "")))
            shown = f"{self._where(cells, numbers.ambiguous, 1)}, which was read as {chosen:.12g}"
            self._warn(column, f"has {shown}. If it means {other:.12g}, choose the other decimal mark.", "decimal")
        return decimal

    def _check_unit(self, column: Column, unit: str, values: np.ndarray) -> None:
        before = column.before.get("unit")
        known = values[np.isfinite(values)]
        if before and unit and unit_key(before) != unit_key(unit):
            self._warn(column, f"is in {unit}, but was in {before} in training. It was not converted.")
        elif before == "%" and not unit and known.any() and np.abs(known).max() <= 1:
            self._warn(column, "seems to hold fractions, but held percentages in training (25 for 25%).")
        elif unit == "%" and column.before and not before:
            self._warn(column, "has percent signs that it lacked in training. 25% was read as 25, not as 0.25.")
        elif unit:
            self._note(column, f"is in {unit}; the figures were kept as written.", "types")

    def _dates(self, column: Column) -> tuple[np.ndarray, Format]:
        cells, dates = column.cells, column.cells.dates
        day_first = self._settle("day_first", column, dates.orders)
        if day_first is None:
            day_first = True
            if dates.ambiguous.any() and not dates.orders:
                shown = f"{self._where(cells, dates.ambiguous, 1)}, which was read with the day first"
                self._warn(column, f"has {shown}. If the month comes first, say so.", "day_first")
        if dates.orders - {day_first}:
            other = np.isnat(dates.day_first if day_first else dates.month_first) & dates.found
            shown = f"was read with the {'day' if day_first else 'month'} first, except for {self._where(cells, other)}"
            self._warn(column, f"{shown}.", "day_first")
        self._report_empty(column, dates.found, "a date")
        format = {"day_first": day_first} if dates.orders or dates.ambiguous.any() else {}
        return dates.values(day_first)[cells.codes], format

    def _report_empty(self, column: Column, good: np.ndarray, expected: str) -> None:
        cells = column.cells
        strays = cells.filled & ~good
        if strays.any():
            shown = self._where(cells, strays)
            self._warn(column, f"has {shown}, where {expected} is expected. That was read as empty.", "types")
        marked = ~cells.filled & ~cells.among({""})
        none = marked & cells.among({"none"} - cells.marks)
        if none.any():
            self._warn(column, f"has {self._where(cells, none)}. That was read as empty; if it means 0, write 0.")
        self._note_marks(column, marked & ~none)
        if not cells.filled.any():
            self._note(column, "is empty.")

    def _note_marks(self, column: Column, marked: np.ndarray) -> None:
        if marked.any():
            marks = listed([quoted(text) for text in dict.fromkeys(column.cells.texts.filter(marked).to_pylist())])
            count = column.cells.counts[marked].sum()
            cells = "1 cell" if count == 1 else f"{count:,} cells"
            self._note(column, f"has {marks} in {cells}, read as empty.", "empty_marks")

    def _text(self, column: Column) -> tuple[Any, Format]:
        cells = column.cells
        texts = cells.texts.to_pylist()
        keys = list(map(text_key, texts))
        present = dict.fromkeys(keys).keys()
        marks = {""} | (cells.marks or empty_among_words(present) - set(column.before.get("levels", ())))
        levels = [key for key in present if key not in marks]
        answers = (
            yes_or_no(levels, expected=column.before.get("yes_no") is True) if len(levels) < _MOST_ANSWERS else None
        )
        commonest = np.argsort(-cells.counts, kind="stable").tolist()
        spelling: dict[str, str | None] = {keys[cell]: texts[cell] for cell in reversed(commonest)}
        if not answers and {"n", "no"} <= {text.lower() for text in texts}:
            self._warn(column, 'has both "N" and "No", which were read as one level. If they differ, rename one.')
        spelling |= (answers or {}) | dict.fromkeys(marks)
        shown = [spelling[key] for key in keys]
        if not answers and (column.asked or column.before):  # Asked for as text, "1.10" and "1.1" are two names.
            shown = [old if new and is_number(old) else new for old, new in zip(texts, shown, strict=True)]
        changed = [
            f"{quoted(old)} as {quoted(new)}" for old, new in zip(texts, shown, strict=True) if new and old != new
        ]
        if changed:
            self._note(column, f"was made uniform by reading {listed(list(dict.fromkeys(changed)), most=4)}.")
        self._note_marks(column, np.array([bool(old) and not new for old, new in zip(texts, shown, strict=True)]))
        if not column.asked and not column.before:
            self._explain_text(column)
        kept = sorted({"na", "-", "--", "---"}.intersection(levels))
        format: Format = ({"yes_no": True} if answers else {}) | ({"levels": kept} if kept else {})
        return pd.array(shown, dtype="str").take(cells.codes), format

    def _explain_text(self, column: Column) -> None:
        """Say why a column that is mostly numbers was kept as text."""
        cells = column.cells
        if not cells.filled.any() or cells.are_steps:
            return
        bands = matches(cells.texts, _BAND)
        plain = matches(cells.texts, "^=?[0-9]+$")
        if bands.any() and plain.any() and (bands | plain)[cells.filled].all():
            shown = f"mixes numbers with bands such as {self._where(cells, bands, 1)}, so it was kept as text"
            self._warn(column, f"{shown}. Set its type to number to read each band as its middle.", "types")
        elif cells.are_codes:
            self._note(column, "holds codes whose digits a number would lose, so it was kept as text.", "types")
        elif cells.looks_numeric and (cells.filled & ~cells.unit[1]).any():
            others = cells.filled & ~cells.unit[1]
            what = "different units" if cells.numbers.found[others].all() else "numbers with other text"
            shown = f"mixes {what}, such as {self._where(cells, others, 2)}, so it was kept as text"
            self._warn(column, f"{shown}. Correct those cells, or set its type to number to leave them empty.", "types")
        elif cells.looks_dated:
            shown = f"mixes dates with other text, such as {self._where(cells, cells.filled & ~cells.dates.found, 2)}"
            self._warn(column, f"{shown}, so it was kept as text. Correct those, or set its type to date.", "types")

    def _where(self, cells: Cells, which: np.ndarray, most: int = 3) -> str:
        """The first few of these cells, each with its row."""
        rows = np.flatnonzero(which[cells.codes])
        places = [f"{quoted(cells.text(cells.codes[row]))} in {self.place} {cells.index[row]}" for row in rows[:most]]
        if len(rows) > most > 1:
            places.append(f"{len(rows) - most:,} more")
        return listed(places)

    def _note(self, column: Column, text: str, option: str | None = None) -> None:
        self.notes.append(Note(f"{quoted(column.name)} {text}", option=option))

    def _warn(self, column: Column, text: str, option: str | None = None) -> None:
        self.notes.append(Note(f"{quoted(column.name)} {text}", warning=True, option=option))
