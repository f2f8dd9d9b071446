"""The rules on a column's values that came with the second edition."""

import numpy as np
import pandas as pd

from hci_core.tables.cells import with_exact_decimals
from hci_core.tables.column import Column
from hci_core.tables.durations import read_durations
from hci_core.tables.numbers import matches
from hci_core.tables.text import cell_text, text_key

_FEW_PADDED = 2  # Cells with a zero in front that may be slips, not codes. More warns about more lists of postcodes.


def exact_decimals(column: Column) -> None:
    """Parquet's decimal 1.250 is never 1250."""
    exact = with_exact_decimals(column.series)
    if exact is not column.series and column.known_kind != "text":
        column.replace_series(exact)


def percent_cells(column: Column) -> None:
    """A percent cell is what it shows, unless the model was trained on the fractions that a workbook stores."""
    if column.stored is None:
        return
    cells, before = column.cells, column.before
    percents = matches(cells.texts, "%$")
    if before and before.get("unit") != "%" and not before.get("above_one") and not before.get("percent_cells"):
        column.replace_series(column.stored)
        column.note("has percent cells, which were read as in training: 25% as 0.25.")
    elif column.kind != "text" and cells.unit[0] != "%" and not before:
        shown = f"shows only some of its numbers as percentages, such as {column.where(percents, 1)}"
        column.warn(f"{shown}. All were read as stored: 25% as 0.25.", None, percents)
        column.replace_series(column.stored)
    else:
        column.format["percent_cells"] = True


def durations(column: Column) -> None:
    if column.asked not in (None, "number"):
        return
    found = read_durations(column.cells, column.before)
    if found is None:
        if "duration" in column.before and column.cells.filled.any() and not column.cells.unit[0]:
            column.warn("held durations in training, but has plain numbers. They were read as minutes.")
        return
    unit, good = found.format["unit"], ~np.isnan(found.values)
    example = np.arange(len(good)) == np.argmax(found.guessed if found.guessed.any() else good)
    shown = f"{column.where(example, 1)} was read as {found.values[example][0]:.6g} {unit}"
    if found.guessed.any():
        column.warn(
            f"writes times in several ways: {shown}. If that is wrong, write all as h:mm:ss.", None, found.guessed
        )
    else:
        column.note(f"holds times: {shown}.", "types")
    column.report_empty(good, "a duration or a time of day")
    column.settle("number", found.values[column.cells.codes], found.format)


def zeros_in_front(column: Column) -> None:
    """One cell typed "03504" does not make codes of a column of numbers."""
    cells = column.cells
    if column.known_kind or not cells.looks_numeric or not cells.are_codes:
        return
    shown = f"has a zero in front of {column.where(cells.padded, 2)}"
    if cells.are_padded_by_mistake:
        column.guess = "number"
        column.warn(
            f"{shown}, but was read as numbers. If it holds codes, set its type to text.", "types", cells.padded
        )
    elif 0 < cells.counts[cells.padded].sum() <= min(_FEW_PADDED, cells.counts.sum() / 3):
        column.warn(
            f"{shown}, so it was kept as text. If it holds amounts, set its type to number.", "types", cells.padded
        )


def grouped_thousands(column: Column) -> None:
    """Beside "999", "1.049" is 1049, whatever the other columns suggest."""
    cells, separator = column.cells, column.options.separator
    if column.options.decimal or "decimal" in column.before or column.kind != "number" or not cells.likely_decimal:
        return
    if cells.likely_decimal == "." and separator != ";":  # The usual guess, with its own doubts, is as good.
        return
    # Where commas part the cells they are hardly the decimal mark, unless a price is written so.
    column.decimal = "." if separator == "," and not cells.are_prices else cells.likely_decimal


def ordered_categories(column: Column) -> None:
    """The order that Parquet stores for a column of levels stays with it."""
    stored = column.series.dtype
    if column.format["kind"] == "text" and isinstance(stored, pd.CategoricalDtype) and stored.ordered:
        present = ~pd.isna(column.values)
        spelling = dict(zip(column.series.cat.codes[present], column.values[present], strict=True))
        levels = [spelling.get(code, cell_text(level)) for code, level in enumerate(stored.categories)]
        emptied = set(map(text_key, column.series[~present].dropna().unique()))
        levels = [level for level in dict.fromkeys(levels) if level and text_key(level) not in emptied]
        column.values = pd.Categorical(column.values, levels, ordered=True)


def size_of_percentages(column: Column) -> None:
    """Record that the numbers are no fractions, so that 25% in a later workbook is read as 25."""
    if column.format["kind"] == "number" and column.format.get("unit", "%") == "%":
        sizes = np.abs(column.values[(column.values != 0) & ~np.isnan(column.values)])
        if 2 * np.count_nonzero(sizes > 1) > len(sizes) and column.stored is not column.series:
            column.format["above_one"] = True
