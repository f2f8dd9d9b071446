"""Read a new file as an earlier one was read: the same sheet, types and marks, and the same rows left out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import pandas as pd

from hci_core.errors import DataError
from hci_core.tables.matching import shared_columns
from hci_core.tables.notes import Note
from hci_core.tables.numbers import is_number
from hci_core.tables.options import ROW_OPTIONS, ReadOptions
from hci_core.tables.reading import Reading, read
from hci_core.tables.row_lists import row_ranges
from hci_core.tables.text import as_text, find_column, listed, quoted, text_key
from hci_core.tables.workbooks import is_workbook

_OF_THE_FILE = ("encoding", "separator", "decimal", "day_first", "transpose")  # Another export may differ in these.
_MARKS = {"empty": "empty_marks", "also_empty": "extra_empty_marks"}  # From a key of a column's format to its option.
_BETWEEN = "\t"  # Before each cell of a row that is written as one text. No cell's text holds it.


@dataclass(frozen=True)
class CarriedReading:
    """`options` give `reading`, and are what to start from when overriding. `notes` say what was carried over."""

    options: ReadOptions
    reading: Reading
    notes: list[Note]


def read_like(
    content: bytes, name: str, earlier: Reading, given: ReadOptions, *, afresh: Collection[str] = ()
) -> CarriedReading:
    """`earlier` is the reading of the earlier file, and `given` the options that were set for it.

    A row number means nothing in another file, so each row that `given` names is looked for by what it holds. The
    columns in `afresh` have their type guessed again, unless `given` states it.
    """
    formats = {
        column: {key: value for key, value in format.items() if not (key in _MARKS and getattr(given, _MARKS[key]))}
        for column, format in (given.formats | earlier.table.attrs["formats"]).items()
        if column not in afresh
    }  # A mark that stayed in a format could not be taken back by clearing its option.
    first, options = _first_reading(content, name, earlier, replace(given, formats=formats))
    notes = _sheet_notes(earlier, first)
    rows: dict[str, Any] = {option: getattr(given, option) for option in ROW_OPTIONS}
    sheets = [_Signatures(side.cells) for side in (earlier, first) if any(rows.values())]
    for option in filter(rows.get, ROW_OPTIONS):
        rows[option], lost = _followed(rows[option], *sheets)
        # A kept row that has gone is just a removed alternative, and a header in its old place has been reworded.
        if lost and option != "keep_rows" and not (option == "header_row" and lost == [first.options.header_row]):
            said = f"{_rows_in_words(lost).capitalize()} of the earlier file, whose role you set, cannot be found here."
            notes.append(Note(f"{said} Check which rows were read.", True, option))
    placed = replace(options, **rows)
    reading = first if placed == options else read(content, name, placed)
    types = {column: kind for column, kind in given.types.items() if find_column(reading.table, column) is not None}
    if rows["skip_rows"]:
        notes.append(Note(f"Left out, as before: {_rows_in_words(rows['skip_rows'])}.", option="skip_rows"))
    if types:
        placed = replace(placed, types=types)
        reading = read(content, name, placed)
    return CarriedReading(placed, reading, notes)


def _rows_in_words(rows: Sequence[int]) -> str:
    return f"{'rows' if len(rows) > 1 else 'row'} {listed(row_ranges(rows))}"


def _first_reading(content: bytes, name: str, earlier: Reading, given: ReadOptions) -> tuple[Reading, ReadOptions]:
    """Of the ways to start, the first that finds all the earlier columns, or else the one that finds most columns."""
    best: tuple[tuple[int, int], Reading, ReadOptions] | None = None
    refusal = None
    for options in _ways(content, earlier, given):
        try:
            reading = read(content, name, options)
        except DataError as error:
            refusal = error
            continue
        found = len(shared_columns(earlier.table, reading.table))
        if best is None or (found, reading.table.shape[1]) > best[0]:
            best = (found, reading.table.shape[1]), reading, options
        if found == earlier.table.shape[1] or options.sheet:  # The earlier sheet is never traded for another.
            break
    if best is None:
        raise refusal or DataError(f"{name}: the file cannot be read. Check that it is a table.")
    return best[1:]


def _ways(content: bytes, earlier: Reading, given: ReadOptions) -> Iterator[ReadOptions]:
    unplaced: dict[str, Any] = dict.fromkeys(ROW_OPTIONS)
    numbered = replace(given, edition=None, types={})
    guessed: dict[str, Any] = dict.fromkeys((*ROW_OPTIONS, *_OF_THE_FILE))
    ways = [replace(numbered, **unplaced), numbered, replace(numbered, **guessed)]
    seen: list[ReadOptions] = []
    for sheet in (earlier.options.sheet if is_workbook(content) else None, None):
        for options in (replace(way, sheet=sheet) for way in ways):
            if options not in seen:
                seen.append(options)
                yield options


def doubting_sheet(note: Note) -> Note:
    """As a warning if it tells of a choice among several sheets: for where nobody sees which was taken."""
    return replace(note, warning=True) if note.option == "sheet" else note


def _sheet_notes(earlier: Reading, reading: Reading) -> list[Note]:
    before, now = earlier.options.sheet, reading.options.sheet
    if before is None or now is None or len(reading.sheets) < 2:
        return [doubting_sheet(note) for note in reading.notes if note.option == "sheet"]
    if text_key(before) == text_key(now):
        return [Note(f"The sheet {quoted(now)} was read, as before.", option="sheet")]
    return [Note(f"This file has no table on a sheet {quoted(before)}, so {quoted(now)} was read.", True, "sheet")]


def _followed(value: Any, old: "_Signatures", new: "_Signatures") -> tuple[Any, list[int]]:
    """An option's row or rows as numbers of the new sheet, and the numbers of those that it lacks."""
    numbers = value if isinstance(value, tuple) else (value,)
    found = {number: old.counterpart(number, new) for number in numbers if old.contents.get(number)}
    kept = tuple(number for number in found.values() if number is not None)
    lost = [number for number, other in found.items() if other is None]
    return kept if isinstance(value, tuple) else next(iter(kept), None), lost


class _Signatures:
    """What each row of a sheet is known by: all its cells or, failing that, the first of them that is a word."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self._texts = [as_text(column) for _, column in cells.items()]
        joined = pd.Series("", cells.index, dtype="str")
        for column in self._texts:
            joined += (_BETWEEN + column).fillna("")
        self.contents = dict(zip(joined.index.tolist(), joined.tolist(), strict=True))
        self.by_content: dict[str, list[int]] = {}
        for number, content in self.contents.items():
            self.by_content.setdefault(content, []).append(number)
        self.labelled = cache(self._labelled)

    @cached_property
    def _by_word(self) -> dict[str, set[int]]:
        """The rows that hold each text. Telling words from numbers is slow, so that is left for the few that matter."""
        rows: dict[str, set[int]] = {}
        for column in self._texts:
            for number, text in column[~column.str.fullmatch(r"-?[0-9]+(\.[0-9]+)?")].dropna().items():
                rows.setdefault(text_key(text), set()).add(number)
        return rows

    def _labelled(self, label: str) -> list[int]:
        return [number for number in self._by_word.get(label, ()) if _label(self.contents[number]) == label]

    def counterpart(self, number: int, other: "_Signatures") -> int | None:
        content = self.contents[number]
        own, theirs = self.by_content[content], other.by_content.get(content, [])
        if len(own) == len(theirs):
            return theirs[own.index(number)]
        if not (label := _label(content)):
            return None
        own, theirs = self.labelled(label), other.labelled(label)
        return theirs[0] if len(own) == len(theirs) == 1 else None


def _label(content: str) -> str:
    return next((text_key(text) for text in content.split(_BETWEEN)[1:] if not is_number(text)), "")
