"""Which way a table runs, and which of its rows names the columns."""

import re
from collections import Counter
from itertools import pairwise

import pandas as pd

from hci_core.tables.findings import Reason
from hci_core.tables.grid import Grid
from hci_core.tables.headings import is_value, is_word, names_alternatives
from hci_core.tables.limits import check_shape
from hci_core.tables.notes import Note
from hci_core.tables.numbers import parse_number
from hci_core.tables.options import ReadOptions
from hci_core.tables.source import transposed
from hci_core.tables.text import quoted, text_key

_HEADER_CANDIDATES = 6  # Full rows among which the header is sought. More risks a row of words in the data.
_CORNER = re.compile(r"criteri(?:a|on)|critères?|kriteri(?:um|en)|criterios?")


def is_on_its_side(grid: Grid, options: ReadOptions) -> bool:
    """Whether criteria run down the first column: the corner or the training columns say so, or rows keep to a type."""
    rows = [row for number, row in grid.rows.items() if not grid.is_caption(number)]
    if len(rows) < 3 or len(grid.cells) > len(grid.rows):
        return False
    header, *body = rows
    known = set(map(text_key, options.formats))
    if known.intersection(map(text_key, header[1:])):
        return False
    if names_criteria(header[0]) or has_known_criteria_in_rows(grid, options):
        return True
    kinds = [{is_value(cell) for cell in row[1:] if is_value(cell) or is_word(cell)} for row in body]
    if len(header) < 4 or {True} not in kinds or {True, False} in kinds or not all(is_word(row[0]) for row in body):
        return False
    worded = [row for row, kind in list(zip(body, kinds, strict=True))[kinds.index({True}) :] if kind == {False}]
    return any(len(set(row[1:]) - {""}) > 1 and not grid.reason(row) and row != header for row in worded)


def names_criteria(corner: str) -> bool:
    return bool(_CORNER.fullmatch(text_key(corner)))


def has_known_criteria_in_rows(grid: Grid, options: ReadOptions) -> bool:
    """Whether the first column names several of the columns that a model was trained on."""
    firsts = [text_key(row[0]) for number, row in grid.rows.items() if not grid.is_caption(number)]
    return len(set(map(text_key, options.formats)).intersection(firsts[1:])) > 1


def turned(grid: Grid, notes: list[Note]) -> pd.DataFrame:
    """The cells with rows for columns, less the titles and footnotes."""
    order = grid.cells.index.tolist()
    for end in (0, -1):
        while len(order) > 1 and grid.is_caption(order[end]):
            notes.append(Note(f"The line {quoted(grid.start(order.pop(end)))} was left out."))
    check_shape(grid.cells.shape[1], len(order))
    return transposed(grid.cells.loc[order])


def guess_header(grid: Grid, options: ReadOptions, notes: list[Note], place: str) -> int:
    """The number of the row that names the columns, or 0. `place` is what the file's rows are called."""
    wide = [number for number in grid.top if not grid.is_title(number)] or grid.top
    wordy = [
        n
        for n in wide[:_HEADER_CANDIDATES]
        if grid.is_wordy(grid.rows[n]) and grid.reason(grid.rows[n]) not in (Reason.DIRECTIONS, Reason.RULE)
    ]
    if wordy and all(_may_precede(grid, number, wordy[0]) for number in wide if number < wordy[0]):
        return wordy[0]
    first = wide[0]
    if _has_names(grid, first, options):
        return first
    if _has_numbered_names(grid, first):
        message = f"{place} {first} was taken as the header, though it holds numbers. If it is data, say so."
        notes.append(Note(message, warning=True, option="header_row", rows=(first,)))
        return first
    message = f"{place} {first} looks like data, so the columns were numbered. If it names them, make it the header."
    notes.append(Note(message, warning=True, option="header_row", rows=(first,)))
    return 0


def _may_precede(grid: Grid, number: int, header: int) -> bool:
    """Whether a row above a wordy one is something else than an alternative."""
    row = grid.rows[number]
    if any(is_word(row[n]) for n in grid.numeric) and grid.counts[number] >= grid.width:
        return bool(grid.reason(row))
    labelled = any(cell for n, cell in enumerate(row) if n not in grid.numeric)
    return header - 1 not in grid.rows or grid.counts[number] < grid.width or not labelled or bool(grid.reason(row))


def _has_names(grid: Grid, number: int, options: ReadOptions) -> bool:
    """Whether a first row holds names, which unlike levels do not come back further down."""
    row, below = grid.rows[number], [other for n, other in grid.rows.items() if n > number]
    if not below or set(map(text_key, options.formats)).intersection(map(text_key, filter(is_word, row))):
        return True
    if grid.numeric:
        return any(is_word(row[n]) for n in grid.numeric)
    recurring = sum(bool(cell) and any(cell == other[n] for other in below) for n, cell in enumerate(row))
    return 2 * recurring < len(row) or (row in below and len(set(row)) == len(row) > 2)


def _has_numbered_names(grid: Grid, number: int) -> bool:
    """Whether a first row of numbers is a header: years, a count, or numbers beside a corner cell."""
    row = grid.rows[number]
    values = [parse_number(row[n])[0] for n in grid.numeric if row[n]]
    steps = {after - before for before, after in pairwise(values)}
    counting = len(values) >= max(3, len(row) - 1) and steps == {1} and values[0] in (0, 1)
    years = len(values) > 1 and all(value in range(1900, 2101) for value in values) and 0 not in steps
    corner = not row[0] or (names_alternatives(row[0]) and row[0].isalpha())
    return counting or years or (bool(values) and 0 not in grid.numeric and corner)


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """Names from two header rows. An upper row with gaps or repeats names groups, and the lower one the columns."""
    if all(upper[1:]) and len(set(upper)) == len(upper):
        return [top or bottom for top, bottom in zip(upper, lower, strict=True)]
    groups = pd.Series(upper).replace("", None).ffill().fillna("")
    uses = Counter(lower)
    return [
        f"{group} {name}".strip() if name and uses[name] > 1 else name or top
        for group, top, name in zip(groups, upper, lower, strict=True)
    ]
