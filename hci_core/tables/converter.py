"""Turning columns of cells into numbers, dates and levels, and saying where that took a guess."""

from typing import Any

import numpy as np
import pandas as pd

from hci_core.tables.column import Column, Format
from hci_core.tables.marks import empty_among_words, yes_or_no
from hci_core.tables.notes import Note
from hci_core.tables.numbers import is_number, matches, unit_key
from hci_core.tables.options import ReadOptions
from hci_core.tables.text import listed, quoted, text_key

_BAND = r"^[0-9][0-9.,]* ?(-|–|to) ?[0-9]"
_MOST_ANSWERS = 20  # Spellings of yes and no in one column. More only costs time on columns of names.
_MARK_NAMES = {".": "point", ",": "comma"}


def _proven(proofs: list[tuple[Column, Any]], option: str) -> tuple[set, bool]:
    """The conventions that a file's columns prove, and whether they all bear out those of training."""
    in_file = set().union(*(proof for _, proof in proofs))
    return in_file, all(proof <= {column.before[option]} for column, proof in proofs if option in column.before)


class Converter:
    """Reads the columns of one file, so that what one column proves settles the doubtful cells of another."""

    def __init__(self, columns: list[Column], options: ReadOptions, notes: list[Note]) -> None:
        """`options` hold the user's own choices, and the separator."""
        self.options, self.notes = options, notes
        marks = [(column, column.cells.numbers.marks) for column in columns if column.kind == "number"]
        orders = [(column, column.cells.dates.orders) for column in columns if column.kind == "date"]
        self.columns, self.with_commas = columns, list[str]()
        self.proven = {"decimal": _proven(marks, "decimal"), "day_first": _proven(orders, "day_first")}

    def convert(self) -> None:
        """Give each column its values, and the format that says how they were read."""
        readers = {"number": self._numbers, "date": self._dates, "text": self._text}
        for column in self.columns:
            column.settle(column.kind, *readers[column.kind](column))
        if self.with_commas:
            names = listed(list(map(quoted, self.with_commas)), most=4)
            self.notes.append(Note(f"The comma was read as the decimal mark in {names}.", option="decimal"))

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
            shown = f"{column.where(other, 1)} was read as {values[other][0]:.12g}"
            column.warn(f"is not all written with a decimal {_MARK_NAMES[decimal or '.']}: {shown}.", "decimal", other)
        if decimal == "," and (numbers.point != numbers.comma)[good].any():
            self.with_commas.append(column.name)
        column.report_empty(good, f"a number in {unit}" if unit else "a number")
        self._check_unit(column, unit, values)
        bands = cells.bands and (good & matches(cells.texts, _BAND))
        if np.any(bands):
            column.note("has bands, each of which was read as its middle.", "types")
        rows = values[cells.codes]
        whole = bool(np.all(np.abs(rows) < 2**53) and np.all(rows == np.round(rows)))
        format = {"decimal": decimal, "unit": unit, "bands": bool(np.any(bands))}
        return rows.astype(np.int64) if whole else rows, {key: value for key, value in format.items() if value}

    def _decimal(self, column: Column) -> str | None:
        """The column's decimal mark, with a warning where "1,234" could well have meant the other."""
        cells, numbers = column.cells, column.cells.numbers
        decimal = self._settle("decimal", column, numbers.marks)
        if column.decimal and decimal != cells.likely_decimal:
            column.warn_of_decimal(column.decimal)
            return column.decimal
        if not decimal and self._groups_with_points(column):
            column.warn_of_decimal(",")
            return ","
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
            column.warn_of_decimal(decimal)
        return decimal

    def _groups_with_points(self, column: Column) -> bool:
        """Whether its "6.000" stands in a file with semicolons, in which another column's was taken for thousands."""
        cells = column.cells
        if self.options.separator != ";" or not any(other.decimal == "," for other in self.columns):
            return False
        points = matches(cells.texts, r"\.")[cells.numbers.ambiguous]
        return bool(len(points) and points.all() and not cells.numbers.marks)

    def _check_unit(self, column: Column, unit: str, values: np.ndarray) -> None:
        before = column.before.get("unit")
        known = values[np.isfinite(values)]
        size = np.median if column.before.get("above_one") else np.max
        if before and unit and unit_key(before) != unit_key(unit):
            column.warn(f"is in {unit}, but was in {before} in training. It was not converted.")
        elif before == "%" and not unit and known.any() and size(np.abs(known)) <= 1:
            column.warn("seems to hold fractions, but held percentages in training (25 for 25%).")
        elif unit == "%" and column.before and not before and not column.before.get("above_one"):
            column.warn("has percent signs that it lacked in training. 25% was read as 25, not as 0.25.")
        elif unit:
            column.note(f"is in {unit}; the figures were kept as written.", "types")

    def _dates(self, column: Column) -> tuple[np.ndarray, Format]:
        cells, dates = column.cells, column.cells.dates
        day_first = self._settle("day_first", column, dates.orders)
        if day_first is None:
            day_first = True
            if dates.ambiguous.any() and not dates.orders:
                shown = f"{column.where(dates.ambiguous, 1)}, which was read with the day first"
                column.warn(f"has {shown}. If the month comes first, say so.", "day_first")
        if dates.orders - {day_first}:
            other = np.isnat(dates.day_first if day_first else dates.month_first) & dates.found
            shown = f"was read with the {'day' if day_first else 'month'} first, except for {column.where(other)}"
            column.warn(f"{shown}.", "day_first", other)
        column.report_empty(dates.found, "a date")
        format = {"day_first": day_first} if dates.orders or dates.ambiguous.any() else {}
        return dates.values(day_first)[cells.codes], format

    def _text(self, column: Column) -> tuple[Any, Format]:
        cells = column.cells
        texts = cells.texts.to_pylist()
        keys = list(map(text_key, texts))
        present = dict.fromkeys(keys).keys()
        usual = empty_among_words(present - cells.extra_marks) - set(column.before.get("levels", ()))
        marks = {""} | (cells.marks or usual) | cells.extra_marks
        levels = [key for key in present if key not in marks]
        answers = (
            yes_or_no(levels, expected=column.before.get("yes_no") is True) if len(levels) < _MOST_ANSWERS else None
        )
        commonest = np.argsort(-cells.counts, kind="stable").tolist()
        spelling: dict[str, str | None] = {keys[cell]: texts[cell] for cell in reversed(commonest)}
        if not answers and {"n", "no"} <= {text.lower() for text in texts}:
            column.warn('has both "N" and "No", which were read as one level. If they differ, rename one.')
        spelling |= (answers or {}) | dict.fromkeys(marks)
        shown = [spelling[key] for key in keys]
        if not answers and (column.asked or column.before):  # Asked for as text, "1.10" and "1.1" are two names.
            shown = [old if new and is_number(old) else new for old, new in zip(texts, shown, strict=True)]
        changed = [
            f"{quoted(old)} as {quoted(new)}" for old, new in zip(texts, shown, strict=True) if new and old != new
        ]
        if changed:
            column.note(f"was made uniform by reading {listed(list(dict.fromkeys(changed)), most=4)}.")
        column.note_marks(np.array([bool(old) and not new for old, new in zip(texts, shown, strict=True)]))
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
            shown = f"mixes numbers with bands such as {column.where(bands, 1)}, so it was kept as text"
            column.warn(f"{shown}. Set its type to number to read each band as its middle.", "types")
        elif cells.are_codes:
            column.note("holds codes whose digits a number would lose, so it was kept as text.", "types")
        elif cells.looks_numeric and (cells.filled & ~cells.unit[1]).any():
            others = cells.filled & ~cells.unit[1]
            what = "different units" if cells.numbers.found[others].all() else "numbers with other text"
            shown = f"mixes {what}, such as {column.where(others, 2)}, so it was kept as text"
            column.warn(
                f"{shown}. Correct those cells, or set its type to number to leave them empty.", "types", others
            )
        elif cells.looks_dated:
            shown = f"mixes dates with other text, such as {column.where(cells.filled & ~cells.dates.found, 2)}"
            column.warn(f"{shown}, so it was kept as text. Correct those, or set its type to date.", "types")
