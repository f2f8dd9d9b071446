"""What a row of settings looks like, in any language and under any label."""

import numpy as np

from hci_core.tables.findings import Reason
from hci_core.tables.headings import is_word, row_label, stated_direction
from hci_core.tables.numbers import small_number

_SHARE_TOLERANCE = 0.011  # Admits three weights of 0.33. More takes other rows for weights.
_YEARS = (1900, 2100)


def figures(cells: list[str]) -> np.ndarray:
    """The numbers among a row's cells."""
    values = np.array([small_number(cell) for cell in cells], dtype=float)
    return values[np.isfinite(values)]


def are_shares(values: np.ndarray, tolerance: float = _SHARE_TOLERANCE) -> bool:
    """Whether at least two of them are above 0, and they add up to 1 or to 100."""
    if (values < 0).any() or np.count_nonzero(values) < 2:
        return False
    return any(abs(values.sum() - whole) <= tolerance * whole for whole in (1, 100))


def are_signs(values: np.ndarray) -> bool:
    """Whether they are 1 and -1, as directions are written."""
    return len(values) > 1 and bool((np.abs(values) == 1).all() and (values < 0).any())


def are_years(values: np.ndarray) -> bool:
    return len(values) > 1 and bool(((values >= _YEARS[0]) & (values <= _YEARS[1]) & (values % 1 == 0)).all())


def after_label(row: list[str]) -> list[str]:
    """The filled cells of a row, less a first one that labels them."""
    cells = [cell for cell in row if cell]
    return cells[1:] if cells and is_word(cells[0]) and not stated_direction(cells[0]) else cells


def held_in(row: list[str]) -> Reason | None:
    """Weights or directions, if the cells of a row that is no alternative show that it holds those."""
    cells = after_label(row)
    values, label = figures(cells), row_label(next(filter(None, row), ""))
    if len(values) == len(cells) > 1 and (are_shares(values) or label == "weights"):
        return Reason.WEIGHTS
    worded = len(cells) > 1 and not len(values) and all(map(stated_direction, cells))
    return Reason.DIRECTIONS if worded or (are_signs(values) and len(values) == len(cells)) else None


def is_two_valued(row: list[str]) -> bool:
    """Whether a row repeats one or two words, as directions do in a language that is not known here."""
    cells = after_label(row)
    return len(cells) > 2 and len(set(cells)) <= 2 and all(map(is_word, cells))
