"""Signs that a table which was read upright has its criteria in rows. None is proof, so they only raise a warning."""

import re

import numpy as np

from hci_core.tables.findings import Layout
from hci_core.tables.headings import direction, is_word
from hci_core.tables.numbers import small_number
from hci_core.tables.settings import are_shares, names_weights
from hci_core.tables.text import cell_text, quoted

_MOST_CRITERIA = 40  # Rows of a table that may be on its side. More doubts more lists of places large and small.
_FIRST_COLUMNS = 60  # That are looked at. More only costs time.
_ONE_SIZE = np.log(1.5)  # The usual ratio up to which numbers are of one size. More doubts more upright tables.
_MANY_SIZES = np.log(300)  # The ratio between rows from which they seem to be in different units. Less doubts more.
_LARGEST_WEIGHT = 10


def criteria_in_rows(layout: Layout) -> str:
    """What speaks for it, as a sentence, or ""."""
    if not 2 < len(layout.body) <= _MOST_CRITERIA or not layout.header_row:
        return ""
    cells = layout.body.iloc[:, :_FIRST_COLUMNS].map(cell_text).to_numpy().T.tolist()
    columns = [(name, column) for name, column in zip(layout.names, cells, strict=False) if any(column)]
    if not any(all(map(is_word, column)) and len(set(column)) == len(column) for _, column in columns[:2]):
        return ""
    for name, column in columns:
        if set(map(direction, column)) == {"increasing", "decreasing"} and all(map(str.isalpha, column)):
            return f"Column {quoted(name)} seems to hold a direction for each row."
    numbers = {name: np.array([small_number(cell) for cell in column]) for name, column in columns}
    numbers = {name: values for name, values in numbers.items() if np.isfinite(values).all()}
    weights = [name for name, values in numbers.items() if _are_weights(name, values)]
    rest = np.array([values for name, values in numbers.items() if name not in weights[:1]]).T
    if len(numbers) < 3 or (rest < 0).any():
        return ""
    sizes = np.log(np.where(rest > 0, rest, np.nan))[(rest > 0).sum(axis=1) > 1]
    if len(sizes) < 3:
        return ""
    middles = np.nanmedian(sizes, axis=1)
    if np.nanmedian(np.abs(sizes - middles[:, None])) > _ONE_SIZE:
        return ""
    if len(weights) == 1:
        return f"Column {quoted(weights[0])} seems to hold a weight for each row."
    periods = all(re.search(r"\d{4}|\d$", name) for name in numbers)
    if not periods and np.ptp(middles) > _MANY_SIZES and _differ_in_form(rest):
        return "The numbers keep their size along each row, as if each row were a criterion."
    return ""


def _are_weights(name: str, values: np.ndarray) -> bool:
    whole = bool(np.isin(values, range(1, _LARGEST_WEIGHT + 1)).all())
    return (are_shares(values) or whole) if names_weights(name) else are_shares(values, 1e-9) and values.sum() < 2


def _differ_in_form(values: np.ndarray) -> bool:
    """Whether rows differ as measures do: some have decimals and some none, or they are not listed by size."""
    whole, steps = (values % 1 == 0).all(axis=1), np.diff(np.median(values, axis=1))
    return bool(whole.any() != whole.all() or (len(values) <= 10 and (steps > 0).any() and (steps < 0).any()))
