"""What a file says about the hierarchy, beyond its data."""

import numpy as np
import pandas as pd

from hci_core.tables.headings import header_hints, is_word, names_alternatives, row_label, stated_direction
from hci_core.tables.notes import Suggestions
from hci_core.tables.numbers import small_number
from hci_core.tables.orders import familiar_order

Row = dict[str, str]  # Cells by column.
_MOST_LEVELS = 30  # For which an order is looked up. More only costs time on columns of names.
_DISTINCT_SHARE = 0.9  # Of rows that differ in a column of names. Less forgives more namesakes, but admits levels.
_LEAST_COUNTED = 200  # Rows, for a column that counts them to be their names. Fewer would take in years and ages.


def suggest(table: pd.DataFrame, weights_row: Row, directions_row: Row, units_row: Row) -> Suggestions:
    """Gather the hints in headers, in cells, and in the rows of settings."""
    formats = table.attrs["formats"]
    directions, units = header_hints(list(table.columns))
    units |= {name: format["unit"] for name, format in formats.items() if "unit" in format}
    for name, cell in units_row.items():
        if is_word(cell) and not row_label(cell) and formats[name]["kind"] == "number":
            units[name] = cell.strip("()[]")
    directions |= {n: way for n, cell in directions_row.items() if (way := stated_direction(cell))}
    weights = {name: small_number(cell) for name, cell in weights_row.items()}
    texts = {name: table[name].dropna().unique() for name in table.columns if formats[name]["kind"] == "text"}
    orders = {name: familiar_order(list(levels)) for name, levels in texts.items() if len(levels) <= _MOST_LEVELS}
    orders |= {name: list(table[name].cat.categories) for name in texts if table[name].dtype == "category"}
    levels = {name: order for name, order in orders.items() if order}
    sizes = {name: len(values) for name, values in texts.items() if name not in levels}
    weights = {name: weight for name, weight in weights.items() if 0 <= weight < np.inf}
    return Suggestions(directions, weights, units, levels, _id_column(table, sizes))


def _id_column(table: pd.DataFrame, sizes: dict[str, int]) -> str | None:
    """The column that names the rows. `sizes` is the number of distinct values in each column of free text."""
    rows = len(table)
    named = [name for name, size in sizes.items() if names_alternatives(name) and size > max(rows / 5, 1)]
    apart = [
        name
        for name, size in sizes.items()
        if size >= _DISTINCT_SHARE * rows
        and (name in named or name == table.columns[0] or table[name].str.len().max() > 2)
    ]
    numbered = [
        name
        for name in table.columns
        if names_alternatives(name) and table[name].dtype == np.int64 and table[name].is_unique
    ]
    candidates = [name for name in named if name in apart] + apart + [n for n in named if sizes[n] > 12] + numbered
    return next(iter(candidates), None)


def counter_as_names(table: pd.DataFrame, suggestions: Suggestions) -> None:
    """A first column that counts up by one names the rows, unless the file describes it as a criterion."""
    if suggestions.id is not None or len(table) < _LEAST_COUNTED:
        return
    name = table.columns[0]
    is_described = name in suggestions.weights | suggestions.directions | suggestions.units
    if not is_described and table[name].dtype == np.int64 and (np.diff(table[name]) == 1).all():
        suggestions.id = name
