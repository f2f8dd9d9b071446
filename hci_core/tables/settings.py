"""What a row of settings looks like, in any language and under any label."""

import re

import numpy as np

from hci_core.tables.findings import Reason
from hci_core.tables.headings import is_word, row_label, stated_direction
from hci_core.tables.numbers import small_number
from hci_core.tables.text import text_key

_SHARE_TOLERANCE = 0.011  # Admits three weights of 0.33. More takes other rows for weights.
_YEARS = (1900, 2100)
# Beyond the first edition's words. They decide only where the numbers alone could be an alternative's.
_WEIGHTS = re.compile(
    r"(?:weight(?:s|ing|ed)?|bobot|weging|wegingsfactor|gewichtung(?:sfaktor)?|vikt(?:ning)?|vekt(?:ing)?|vægt"
    r"|paino(?:arvo|tus)|súly\w{0,4}|váh[ay]|pondere|pond[eé]ra(?:tion|ción|ção)|pesi|coefficients?|fa[ck]tor"
    r"|multiplier|priority|ağırlık(?:lar)?|trọng số|вес[аы]?|ваг[аи]|βάρ\w{1,2}|(?:ال)?(?:وزن|أوزان)|משקל"
    r"|权重|權重|重み|가중치)(?: (?:factor|kriteria|критери\w+))?(?: ?\(.*\))?:?"
)


def names_weights(label: str) -> bool:
    return row_label(label) == "weights" or bool(_WEIGHTS.fullmatch(text_key(label)))


def figures(cells: list[str]) -> np.ndarray:
    """The numbers among a row's cells."""
    values = np.array([small_number(cell) for cell in cells], dtype=float)
    return values[np.isfinite(values)]


def are_shares(values: np.ndarray, tolerance: float = _SHARE_TOLERANCE) -> bool:
    """Whether at least two of them are above 0, and they add up to 1 or to 100. That total may follow them."""
    values = without_total(values)
    if (values < 0).any() or np.count_nonzero(values) < 2:
        return False
    return any(abs(values.sum() - whole) <= tolerance * whole for whole in (1, 100))


def without_total(values: np.ndarray) -> np.ndarray:
    """Shares, less a last 1 or 100 that is their sum."""
    ends_whole = len(values) > 2 and values[-1] in (1, 100) and np.count_nonzero(values[:-1]) > 1
    return values[:-1] if ends_whole and abs(values[:-1].sum() / values[-1] - 1) <= _SHARE_TOLERANCE else values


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
    values, label = figures(cells), next(filter(None, row), "")
    if len(values) == len(cells) > 1 and (are_shares(values) or names_weights(label)):
        return Reason.WEIGHTS
    worded = len(cells) > 1 and not len(values) and all(map(stated_direction, cells))
    return Reason.DIRECTIONS if worded or (are_signs(values) and len(values) == len(cells)) else None


def is_two_valued(row: list[str]) -> bool:
    """Whether a row repeats one or two words, as directions do in a language that is not known here."""
    cells = after_label(row)
    return len(cells) > 2 and len(set(cells)) <= 2 and all(map(is_word, cells))
