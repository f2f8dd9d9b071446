"""The rows around the header, told by their structure: settings above it, and units or directions below it."""

import re
from itertools import pairwise, takewhile

import numpy as np

from hci_core.tables.findings import Finding, Layout, Reason
from hci_core.tables.grid import Grid
from hci_core.tables.headings import is_unit, is_value
from hci_core.tables.marks import yes_or_no
from hci_core.tables.numbers import small_number
from hci_core.tables.options import ReadOptions
from hci_core.tables.orientation import has_known_criteria_in_rows, names_criteria
from hci_core.tables.settings import after_label, figures, held_in, is_two_valued, names_weights
from hci_core.tables.source import Source
from hci_core.tables.text import cell_text, text_key

_MOST_ABOVE = 12  # Full rows that may come before the header. More risks a row of words in a file with no header.
_SMALL_BLOCK = 2  # Rows under a first header that are hardly a table. More passes over small tables.
_MUCH_LONGER = 4  # Times the first block's length, from which the second is the table. Less prefers appendices.
_CLEARLY = 2  # Times more alike that numbers must be one way than the other. Less decides more, and errs more.
_SAME_SIZE = np.log(1.5)  # The usual ratio up to which numbers are of one size. Less decides more on rating scales.
_LARGEST_WEIGHT = 100


def settings_above_header(grid: Grid, options: ReadOptions) -> dict[int, Finding]:
    """The rows of weights, directions and other figures that come before the row of names."""
    rows = [number for number in grid.top if not grid.is_caption(number)]
    header = _find_header(grid, rows) if options.header_row is None else options.header_row
    above = [number for number in rows if number < header]
    if (
        not above
        or header not in rows
        or set(above) & set(options.keep_rows)
        or has_known_criteria_in_rows(grid, options)
    ):
        return {}
    held = {number: held_in(grid.rows[number]) for number in above}
    guessed = options.header_row is None
    if guessed and not any(held.values()) and _rows_are_alike(_sizes(grid, _first_block(grid, rows))):
        return {}
    found = {n: Finding(reason) for n, reason in held.items() if reason}
    rest = [n for n in above if n not in found and not _is_title(grid, n) and not grid.reason(grid.rows[n])]
    numeric = [n for n in rest if any(map(is_value, grid.rows[n]))]
    if guessed and any(_is_header(grid, n) and n < numeric[-1] for n in rest if numeric):  # A block of its own.
        return found | dict.fromkeys(rest, Finding(Reason.SECOND_BLOCK, doubted=True))
    found |= dict.fromkeys(numeric, Finding(Reason.SETTINGS, guessed))
    weights = [n for n in numeric if _may_be_weights(grid, grid.rows[n])]
    if len(weights) == 1 and Reason.WEIGHTS not in held.values():
        found[weights[0]] = Finding(Reason.WEIGHTS, doubted=True)
    # Words that stand just above the header in runs name groups of columns, and belong to it.
    last = max(found, default=0)
    words = [n for n in rest if n not in found and (n < last or _alternates(grid.rows[n]))]
    return found | dict.fromkeys(words, Finding(Reason.SETTINGS, doubted=True))


def settings_below_words(grid: Grid, options: ReadOptions) -> dict[int, Finding]:
    """In a table of words alone, a row of weights would make every row above it look like a header."""
    rows = [number for number in grid.rows if not grid.is_caption(number)]
    figured = [number for number in rows if any(map(is_value, grid.rows[number][1:]))]
    if not figured or rows.index(figured[0]) <= _SMALL_BLOCK + 1 or set(figured) & set(options.keep_rows):
        return {}
    found = {n: Finding(reason, doubted=True) for n in figured if (reason := held_in(grid.rows[n]))}
    return found if len(found) == len(figured) and 2 * len(figured) < len(rows) else {}


def _find_header(grid: Grid, rows: list[int]) -> int:
    """The first row of names or, if that only heads a block of settings, the next; 0 if there is none."""
    headers = [number for number in rows[: _MOST_ABOVE + 1] if _is_header(grid, number)]
    if not headers:
        return 0
    chosen = headers[0]
    before = [grid.rows[n] for n in rows if n < chosen]
    stated = any(map(held_in, before))
    if len(grid.numeric) < 2 and not stated:  # One word among numbers is a slip, and among words a level.
        return 0
    for later in headers[1:]:
        between = [grid.rows[n] for n in rows if chosen < n < later]
        length = len(list(takewhile(lambda n: not _is_header(grid, n), (n for n in rows if n > later))))
        settings = sum(bool(held_in(row)) for row in between)
        apart = later - 1 not in rows and len(grid.numeric) > 1
        small = len(between) <= _SMALL_BLOCK or _MUCH_LONGER * len(between) <= length
        if between and length > 1 and (2 * settings >= len(between) or (apart and small and length > len(between))):
            chosen = later
        elif between:
            break
    below = np.count_nonzero(grid.cells.index > chosen)
    return chosen if stated or below > 1 else 0


def _is_header(grid: Grid, number: int) -> bool:
    """Whether a row is full of different words, where the others have numbers."""
    row = grid.rows[number]
    worded = grid.is_wordy(row) if grid.numeric else not any(map(is_value, row))
    full = grid.counts[number] >= grid.width - 1 and not grid.is_title(number)
    return bool(worded and full and not is_two_valued(row) and not held_in(row) and not grid.reason(row))


def _is_title(grid: Grid, number: int) -> bool:
    return grid.is_title(number) or (grid.start(number).endswith(":") and grid.counts[number] < grid.width)


def _may_be_weights(grid: Grid, row: list[str]) -> bool:
    values = figures(cells := after_label(row))
    counting = len(values) > 2 and (np.diff(values) == 1).all() and values[0] <= 2  # Numbers of the columns.
    enough = len(values) == len(cells) >= max(2, len(grid.numeric) / 2)
    flags = (values == 0).any() and (values <= 1).all() and (values % 1 == 0).all()
    return enough and not (counting or flags) and bool(((values >= 0) & (values <= _LARGEST_WEIGHT)).all())


def _alternates(row: list[str]) -> bool:
    cells = after_label(row)
    changes = sum(cell != after for cell, after in pairwise(cells))
    return is_two_valued(row) and changes != 1


def is_upright(grid: Grid, options: ReadOptions) -> bool:
    """Whether what suggests a transposed table is rather a row of settings, or the header of a second block."""
    numbers = [number for number in grid.rows if not grid.is_caption(number)]
    header, *body = (grid.rows[number] for number in numbers)
    first = _first_block(grid, numbers)
    sizes = _sizes(grid, first)
    if has_known_criteria_in_rows(grid, options) or _rows_are_alike(sizes):
        return False
    if any(map(held_in, body)):
        return True
    if names_criteria(header[0]):  # It may as well label the header, as the sizes of the numbers then show.
        return not any(map(names_weights, header)) and _rows_are_alike(sizes.T)
    if any(_is_header(grid, number) and number - 1 not in numbers for number in numbers[len(first) : -1][:1]):
        return True
    numeric = [n for n in first[1:] if any(map(is_value, grid.rows[n][1:]))]
    worded = [n for n in first[1:] if n not in numeric]
    only_at_foot = len(numeric) >= max(len(header), 3) and all(
        n > numeric[-3] and _may_be_directions(grid.rows[n]) for n in worded
    )
    return only_at_foot or _rows_are_alike(sizes.T)


def _may_be_directions(row: list[str]) -> bool:
    return is_two_valued(row) and not yes_or_no({text_key(cell) for cell in after_label(row)})


def _first_block(grid: Grid, numbers: list[int]) -> list[int]:
    """The rows up to what may be the header of a second block: words after a gap, or a row that came before."""
    figured = 0
    for place, number in enumerate(numbers):
        row = grid.rows[number]
        if any(map(is_value, row[1:])):
            figured += 1
        elif figured > 2 and (number - 1 not in numbers or any(grid.rows[n] == row for n in numbers[:place])):
            return numbers[:place]
    return numbers


def _sizes(grid: Grid, numbers: list[int]) -> np.ndarray:
    """The orders of magnitude in those of the rows that hold amounts."""
    rows = [[small_number(cell) for cell in grid.rows[n][1:]] for n in numbers if not held_in(grid.rows[n])]
    rows = [values for values in rows if np.count_nonzero(np.nan_to_num(values)) > 1]
    sizes = np.abs(np.array(rows, dtype=float)).reshape(len(rows), grid.cells.shape[1] - 1)
    sizes = np.log(np.where(sizes > 0, sizes, np.nan))
    return sizes[:, np.isfinite(sizes).any(axis=0)]


def _rows_are_alike(sizes: np.ndarray) -> bool:
    """Whether numbers keep their size along rows rather than down columns, as they do where rows are criteria."""
    if min(sizes.shape) < 2 or not np.isfinite(sizes).any(axis=1).all():
        return False
    along, down = (np.nanmedian(np.abs(sizes - np.nanmedian(sizes, axis=axis, keepdims=True))) for axis in (1, 0))
    return bool(down > max(_CLEARLY * along, _SAME_SIZE))


def _are_codes(cells: list[str]) -> bool:
    """Whether they differ only in their figures, as "C1" and "C2" do."""
    return len({re.sub(r"\d+", "", cell) for cell in cells}) == 1 < len(set(cells))


def describe_second_header(source: Source, layout: Layout) -> None:
    """A row of words below the header that gave no column its name holds units, or directions."""
    for number in [n for n, finding in layout.found.items() if finding.reason is Reason.HEADING]:
        cells = (
            source.cells[number - 1].set_axis(source.cells.index - 1) if layout.transposed else source.cells.loc[number]
        )
        row = list(map(cell_text, cells[layout.body.columns]))
        if any(cell and name.endswith(cell) for cell, name in zip(row[1:], layout.names[1:], strict=True)):
            continue
        if held_in(row):
            layout.found[number] = Finding(Reason.DIRECTIONS)
        elif (is_two_valued(row) or _are_codes(after_label(row))) and not any(map(is_unit, after_label(row))):
            layout.found[number] = Finding(Reason.WORDS, doubted=True)
        else:  # With a label, it could also be an alternative that has words for values.
            layout.found[number] = Finding(Reason.UNITS, doubted=bool(row[0]))
