"""How unlike the body of a table a row is.

Sizes are compared as ratios, so that no unit matters. A row's remoteness is the distance from the column's median that
most of its cells reach, so one wild cell does not make it remote. It is unlike the body if it is clearly more remote
than any row there. A giant is a likelier alternative than a dwarf, since settings are small numbers.
"""

import numpy as np

from hci_core.tables.body import Body
from hci_core.tables.settings import are_shares, are_signs, are_years, without_total

_SAMPLE = 150  # Rows from each end, and as many from between, that stand for the body. More is surer and slower.
# Ratios by which a row must be more remote than the body's remotest. Less finds more settings and more false alarms.
_DWARF, _GIANT, _LEANING = np.log(2.5), np.log(15), np.log(1.5)
_TAIL = 1.6  # Times the body's own remoteness, which spares the ends of long tails. Less doubts more of them.
_SMALL = 10  # The largest whole number that is commonly a weight or a code.
_RARELY = 0.005  # The chance of whole numbers throughout, below which they are doubted. More raises more false alarms.
_LEANING_SUM = 1.2  # Times the sum of shares, which all other rows must pass. Less doubts more weak alternatives.
_TINY = 30  # Times below a column's least value, at which a small number cannot be one of its amounts.


class Likeness:
    """Judges rows of a `body` against those of its rows that are taken to be alternatives."""

    def __init__(self, body: Body, reference: np.ndarray) -> None:
        if len(reference) > 3 * _SAMPLE:
            between = reference[np.linspace(_SAMPLE, len(reference) - _SAMPLE - 1, _SAMPLE).astype(int)]
            reference = np.concatenate([reference[:_SAMPLE], between, reference[-_SAMPLE:]])
        self.body, self.values = body, body.values[reference]
        counts = np.count_nonzero(~np.isnan(self.values), axis=0)
        self.low, self.high = np.fmin.reduce(self.values, axis=0), np.fmax.reduce(self.values, axis=0)
        self.whole = ~(self.values % 1 > 0).any(axis=0) & (counts > 3)
        # Sizes below the floor count as none, so that 0 is not infinitely far from the rest.
        typical = medians(np.where(self.values == 0, np.nan, np.abs(self.values)))
        self.floor = np.fmax(np.nan_to_num(typical, nan=100) / 100, self.whole)
        self.middle = medians(self._sizes(self.values))
        own = self._remoteness(np.abs(self._sizes(self.values) - self.middle), reference)
        self.remotest = float(np.nan_to_num(own).max())
        self.doubt = 1 + 2 / len(reference)  # A few rows understate how far the next may be.
        known = self.values[~np.isnan(self.values)]
        is_rated = len(known) and (known % 1 == 0).all() and (np.abs(known) <= _SMALL).all()
        self.scale = np.arange(known.min(), known.max() + 1) if is_rated else np.empty(0)  # Of a table of ratings.

    def _sizes(self, values: np.ndarray) -> np.ndarray:
        return np.sign(values) * (np.log(np.abs(values) + self.floor) - np.log(self.floor))

    def _remoteness(self, distances: np.ndarray, rows: np.ndarray, odd: np.ndarray | int = 0) -> np.ndarray:
        """The distance that most of each row's cells reach. Familiar levels are at 0, and `odd` texts at infinity."""
        counts = np.count_nonzero(~np.isnan(distances), axis=1)
        total = counts + self.body.usual_texts[rows] + odd
        rank = total // 2 - odd  # Among the numbers, from the farthest.
        ordered = np.column_stack([-np.sort(-np.nan_to_num(distances), axis=1), np.zeros(len(rows))])
        reached = ordered[np.arange(len(rows)), np.clip(rank, 0, distances.shape[1])]
        return np.where((total > 1) & (counts > 0), np.where(rank < 0, np.inf, reached), np.nan)

    def _excess(self, rows: np.ndarray, dwarf: float, giant: float) -> np.ndarray:
        """Whether each row is more remote than the body by these margins."""
        values = self.body.values[rows]
        with np.errstate(invalid="ignore"):
            distances = self._sizes(values) - self.middle
            outside = (values < self.low) | (values > self.high)
            alien = self.body.foreign[rows] | (self.whole & (values % 1 > 0)) | ((values < 0) & (self.low > 0))
        grown = np.count_nonzero(outside & (np.abs(values) > np.abs(self.high)), axis=1)
        shrunk = np.count_nonzero(outside, axis=1) - grown
        margin = np.where((shrunk == 0) & (grown > 0), giant, dwarf) * self.doubt
        distances = np.where(alien, np.finfo(float).max, np.abs(distances))
        remoteness = self._remoteness(distances, rows, self.body.figure_texts[rows])
        return (remoteness > self.remotest + margin) & (remoteness > _TAIL * self.remotest) & ~self._is_plain(rows)

    def _is_plain(self, rows: np.ndarray) -> np.ndarray:
        """Whether each row is rated on the body's own scale, or is all zeros as the option of doing nothing is."""
        values, blank = self.body.values[rows], np.isnan(self.body.values[rows])
        plain = (np.isin(values, self.scale) | blank).all(axis=1) | ((values == 0) | blank).all(axis=1)
        return plain & ~self.body.foreign[rows].any(axis=1) & (self.body.figure_texts[rows] == 0)

    def is_unlike(self, rows: np.ndarray) -> np.ndarray:
        return self._excess(rows, _DWARF, _GIANT)

    def leans_away(self, rows: np.ndarray) -> np.ndarray:
        """A weaker test, for the neighbours of a row of settings."""
        return self._excess(rows, _LEANING, _LEANING)

    def is_settings(self, row: int) -> bool:
        """Whether a row is unlike the body, and also has a form that only settings have."""
        values = self.body.values[row]
        known = ~np.isnan(values)
        given = values[known]
        if len(given) < 2 or not given.any():
            return False
        if len(self.scale) and set(self.scale) <= {-1, 0, 1} and set(given) <= {-1, 0, 1}:
            return False  # Better, the same or worse than a reference, or yes and no.
        if are_signs(given):
            return bool((self.low[known][given < 0] >= 0).all())
        if are_shares(given) and not self._has_shares(known):
            return bool(self.is_unlike(np.array([row]))[0] or self._tiny_cells(row) > 0)
        if are_years(given):
            ratio = 2 if self.body.named[row] else 1  # Without a name, it need only lie outside.
            far = (self.high[known] < given / ratio) | (self.low[known] > given * ratio)
            return bool(2 * np.count_nonzero(far) > len(given))
        flags = set(given.tolist()) <= {0, 1}
        return (flags or self._tiny_cells(row) > 1) and bool(self.is_unlike(np.array([row]))[0])

    def may_be_settings(self, row: int) -> bool:
        """Whether a row has such a form, though its numbers are not unlike the body's in most columns."""
        values = self.body.values[row]
        known = ~np.isnan(values)
        exact = np.count_nonzero(known) > 2 and are_shares(values[known], 1e-9) and not self._has_shares(known)
        round_figures = not (np.round(values[known] * 100 / max(values[known].sum(), 1e-9), 6) % 5).any()
        outside = ((values < self.low) | (values > self.high)).any()
        if exact and (round_figures or outside or self.body.lacking_texts[row] or self._has_larger_sums(values)):
            return True
        if np.count_nonzero(known) < 2:
            return False
        if are_years(values[known]):
            return bool(2 * np.count_nonzero((values < self.low) | (values > self.high)) > np.count_nonzero(known))
        if are_signs(values[known]):
            return self._is_rare_form(row, np.array([-1, 1])) or not (self.values < 0).any()
        if are_whole_weights(values[known]):
            top = _SMALL if values[known].max() > _SMALL // 2 else _SMALL // 2
            if self._is_rare_form(row, np.arange(1, top + 1)):
                return True
        return self._tiny_cells(row) > 0

    def _is_rare_form(self, row: int, figures: np.ndarray) -> bool:
        """Whether an alternative would hardly have one of these figures in each column, or lack the others' levels."""
        known = ~np.isnan(self.body.values[row])
        alike = np.isin(self.values[:, known], figures)
        rare = np.prod((alike.mean(axis=0) + 1 / len(alike)).clip(max=1)) < _RARELY and not alike.all(axis=1).any()
        return bool(rare or self.body.lacking_texts[row])

    def _has_larger_sums(self, values: np.ndarray) -> bool:
        return bool((np.nansum(self.values[:, ~np.isnan(values)], axis=1) > _LEANING_SUM * np.nansum(values)).all())

    def _has_shares(self, columns: np.ndarray) -> bool:
        """Whether the body's own rows add up to 1 or 100, as those of a table of compositions do."""
        totals = np.array([np.nansum(without_total(row)) for row in self.values[:, columns]])
        return bool(np.mean(np.isclose(totals, 1, rtol=0.02) | np.isclose(totals, 100, rtol=0.02)) > 0.25)

    def _tiny_cells(self, row: int) -> int:
        """In a row of small numbers only, how many lie far below their column."""
        values = self.body.values[row]
        if (np.abs(values) > _SMALL).any() and not are_shares(values[~np.isnan(values)]):
            return 0
        with np.errstate(over="ignore"):
            tight = self.high < _TINY * _TINY * self.low
            return int(np.count_nonzero((values > 0) & (_TINY * values < self.low) & tight))


def are_whole_weights(values: np.ndarray) -> bool:
    return len(values) > 1 and bool(np.isin(values, range(1, _SMALL + 1)).all())


def has_form_of_settings(row: np.ndarray) -> bool:
    """Whether a row's numbers are all small, or shares, or years. No other row is taken for settings by itself."""
    given = row[~np.isnan(row)]
    return bool((np.abs(given) <= _SMALL).all()) or are_shares(given) or are_years(given)


def medians(values: np.ndarray) -> np.ndarray:
    """Each column's median, or NaN if it is empty. numpy's own is slow and warns of that."""
    ordered, counts = np.sort(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0)
    low, high = (
        ordered[middle, np.arange(values.shape[1])] for middle in (np.maximum(counts - 1, 0) // 2, counts // 2)
    )
    return low / 2 + high / 2
