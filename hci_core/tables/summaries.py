"""Rows that are the sum or the mean of others, under any label.

Such a row is judged by the chance that a real alternative would match as well: in each column, the precision of the
match against the spread of the values.
"""

import math
from dataclasses import dataclass

import numpy as np

from hci_core.tables.body import Body
from hci_core.tables.findings import Finding, Reason, doubt
from hci_core.tables.likeness import medians

_SURE = 1e-4  # The chance below which a row is left out. More loses more real alternatives.
_DOUBTFUL = 3e-3  # The chance below which it is pointed to. More raises more false alarms.
_SURE_INSIDE = 1e-6  # As `_SURE`, inside a table, whose rows are less independent than the chances assume.
_HINT = 0.03  # The chance below which the rows beside it are examined. More only costs time.
_MISSED = 30  # Times less telling that a match is beside figures that do not match. Less trusts more coincidences.
_MANY_DIGITS = 2000  # Times its precision that a number of four digits is.
_SAMPLE = 1000  # Rows that show how a column spreads. More is surer and slower.
_MATCHING_SHARE = 0.7  # Of a row's numbers that must match. Less forgives more ratios in it, and more coincidences.
_LONGEST = 6  # Rows of statistics at one end. More only costs time.
_MOST_ROWS = 5000  # Of a table in whose middle such rows are sought. More only costs time.
_MOST_CANDIDATES = 10  # Near matches that are weighed in one search. More only costs time on tables of small numbers.
_ROUNDING = 1e-3  # Of a sum, since its terms are shown rounded. More trusts chance matches.


def summaries_at_ends(body: Body) -> dict[int, Finding]:
    """A total or a mean at the foot or the top, with the rows of other statistics beside it."""
    rows = body.rows
    return _at_end(body, rows[::-1]) or _at_end(body, rows)


def totals_past_odd_rows(body: Body) -> dict[int, Finding]:
    """Odd rows at the top can hide a total at the foot. It matches without them, which points to them as well."""
    rows = body.rows
    if not len(rows) or not any(found.doubted for n, found in body.layout.found.items() if n < body.numbers[rows[0]]):
        return {}
    for length in range(1, min(_LONGEST, len(rows) // 3) + 1):
        found = _at_end(body, rows[length:][::-1])
        if any(not finding.kept for finding in found.values()):
            return body.findings(rows[:length], doubt(Reason.UNLIKE)) | found
    return {}


def _at_end(body: Body, rows: np.ndarray) -> dict[int, Finding]:
    longest = min(_LONGEST, len(rows) - 2)
    if longest < 1 or not body.numeric:
        return {}
    inner, doubts = rows[longest:], dict[int, Finding]()
    others = _Others(*body.totals(inner), body.values[inner[:: len(inner) // _SAMPLE + 1]])
    for length in range(longest, 0, -1):
        block = body.values[rows[:length]]
        chance, place = min((others.chance(row), place) for place, row in enumerate(block))
        if chance < _HINT:
            rest = body.values[rows[length:]]
            known = np.array([n == place or _is_statistic(row, rest) for n, row in enumerate(block)])
            # Other statistics beside it bear it out. Without them, each place and each length was another try.
            chance *= _HINT if length > 1 and known.all() and len(body.numeric) > 1 else length**2
            finding = Finding(Reason.TOTALS, doubted=True, kept=chance >= _SURE)
            found = body.findings(rows[:length], doubt(Reason.APART)) | body.findings(rows[:length][known], finding)
            if chance < _SURE:
                return found
            doubts = doubts or (found if chance < _DOUBTFUL else {})
        others = others.with_row(block[-1])
    return doubts


def extremes_at_ends(body: Body) -> dict[int, Finding]:
    """Rows at the foot or the top that hold each column's least, greatest or middle value, as an ideal point does."""
    found: dict[int, Finding] = {}
    if len(body.numeric) < 2 or len(body.rows) > _MOST_ROWS or body.name_column not in body.texts:
        return found  # Among records with no names, the smallest case often is the least in every column.
    for rows in (body.rows[::-1], body.rows):
        for length in range(min(_LONGEST, len(rows) - 3), 0, -1):
            rest, inner = body.values[rows[length:]], rows[length - 1]
            is_numbered = any(map(str.isdigit, body.names(rows[length - 1 : length]).iloc[0]))  # As no statistic is.
            if is_numbered or body.usual_texts[inner] or (chance := _chance_of_picks(body.values[inner], rest)) == 1:
                continue
            chances = np.array([*(_chance_of_picks(body.values[row], rest) for row in rows[: length - 1]), chance])
            if (chance := chances.prod() * length**2) < _DOUBTFUL / 3:
                finding = Finding(Reason.TOTALS, doubted=True, kept=bool(chance >= _SURE_INSIDE))
                found |= body.findings(rows[:length], doubt(Reason.APART))
                return found | body.findings(rows[:length][chances < 1], finding)
    return found


def _chance_of_picks(row: np.ndarray, others: np.ndarray) -> float:
    """The chance that an alternative has an extreme in every column, or the median in every one; 1 if this has not."""
    given = ~np.isnan(row) & (np.count_nonzero(~np.isnan(others), axis=0) > 2)
    row, others = row[given], others[:, given]
    if len(row) < 2 or (others == row).all(axis=1).any():  # A twin of an alternative is one too.
        return 1
    least, most = np.nanmin(others, axis=0), np.nanmax(others, axis=0)
    for picks in ([least], [most], [least, most], [medians(others)]):
        hits = np.any([others == pick for pick in picks], axis=0)
        if np.any([np.isclose(row, pick, rtol=1e-9, atol=0) for pick in picks], axis=0).all() and not hits.all(1).any():
            # Where values seldom repeat, to tie with any is unlikely in itself.
            repeats = np.count_nonzero(np.diff(np.sort(others, axis=0), axis=0) == 0, axis=0)
            expected = (hits.sum(axis=0) - len(picks)).clip(0) + len(picks) * (2 * repeats + 1) / len(others)
            chances = (expected / len(others)).clip(max=1)
            # Criteria go together, so where rows share extremes, one that is last in some may well be last in all.
            shared = hits.sum(axis=0) > len(picks)
            return float(chances[~shared].prod() * chances[shared].min(initial=1))
    return 1


def subtotals(body: Body) -> dict[int, Finding]:
    """Rows inside the table that sum up the rows since the last such row or gap, or those up to the next."""
    rows = body.rows
    if len(rows) > _MOST_ROWS or not body.numeric:
        return {}
    breaks = body.breaks()
    return _after_runs(body, rows, breaks) or _after_runs(body, rows[::-1], len(rows) - breaks[::-1])


def _after_runs(body: Body, rows: np.ndarray, breaks: np.ndarray) -> dict[int, Finding]:
    values, chances, start = body.values[rows], dict[int, float](), 0
    sections = breaks.tolist() if len(breaks) < len(rows) / 3 else []
    while start < len(rows) - 2:
        stop = next((place for place in sections if place > start), len(rows))
        run = values[start : stop + 1]  # A gap may also come just before the total.
        totals, counts = np.nancumsum(run, axis=0)[:-1], np.cumsum(~np.isnan(run), axis=0)[:-1]
        for length in (np.flatnonzero(_seem_to_match(run[1:], totals, counts)) + 1).tolist()[:_MOST_CANDIDATES]:
            if length > 1 and (chance := _Others.of(run[:length]).chance(run[length])) < _DOUBTFUL:
                chances[start + length], stop = chance, start + length + 1
                break
        start = stop
    # A lone total of all that came before, near the end, is left to the rule on the ends. Several bear each other out.
    last = max(chances, default=0)
    if not chances or (len(chances) == 1 and last >= len(rows) - _LONGEST and not any(n < last for n in sections)):
        return {}
    together = np.prod(list(chances.values())) * len(rows)
    if together >= _DOUBTFUL:
        return {}
    return body.findings(rows[list(chances)], Finding(Reason.TOTALS, doubted=True, kept=bool(together >= _SURE_INSIDE)))


def mean_inside(body: Body) -> dict[int, Finding]:
    """A ranking often shows the mean, or the total, in its place among the alternatives."""
    rows = body.rows
    if not 3 < len(rows) <= _MOST_ROWS or not body.numeric:
        return {}
    values = body.values[rows]
    known = ~np.isnan(values)
    totals, counts = np.nansum(values, axis=0) - np.nan_to_num(values), known.sum(axis=0) - known
    for place in np.flatnonzero(_seem_to_match(values, totals, counts)).tolist()[:_MOST_CANDIDATES]:
        chance = _Others.of(np.delete(values, place, axis=0)).chance(values[place]) * len(rows)
        if chance < _DOUBTFUL:
            return body.findings(rows[[place]], Finding(Reason.TOTALS, doubted=True, kept=chance >= _SURE_INSIDE))
    return {}


def _seem_to_match(values: np.ndarray, totals: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Which rows are, in most of their numbers, the sum or the mean that these totals give."""
    sums, means = _matches(values, totals, counts)
    given = np.count_nonzero(~np.isnan(values), axis=1)
    return (given > 0) & (np.count_nonzero(sums | means, axis=1) >= _MATCHING_SHARE * given)


def _matches(values: np.ndarray, totals: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    margin = precision(values)
    rounding = np.where(margin < 0.5, np.maximum(margin, _ROUNDING * np.abs(values)), margin)
    sums = np.abs(values - totals) <= rounding
    means = np.abs(values - totals / np.maximum(counts, 1)) <= margin
    return sums & (counts > 1), means & (counts > 1)


def precision(values: np.ndarray) -> np.ndarray:
    """Half a unit of each number's last digit, and a hair more."""
    digits = np.zeros(values.shape)
    for power in range(6):
        scaled = values * 10**power
        digits += np.abs(scaled - np.round(scaled)) > 1e-7 * 10**power
    return 0.5 * 0.1**digits * (1 + 1e-6 * (digits > 0)) + np.where(digits > 0, 1e-12 * np.abs(values), 0)


@dataclass(frozen=True)
class _Others:
    """The rows that another may sum up: their totals and counts by column, and a sample of them."""

    totals: np.ndarray
    counts: np.ndarray
    sample: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "_Others":
        counts = np.count_nonzero(~np.isnan(values), axis=0)
        return cls(np.nansum(values, axis=0), counts, values[:: len(values) // _SAMPLE + 1])

    def with_row(self, row: np.ndarray) -> "_Others":
        return _Others(self.totals + np.nan_to_num(row), self.counts + ~np.isnan(row), np.vstack([self.sample, row]))

    def chance(self, row: np.ndarray) -> float:
        """The chance that an alternative matches their sums or means as well as this row does."""
        sums, means = _matches(row, self.totals, self.counts)
        matched, given = sums | means, ~np.isnan(row) & (self.counts > 1)
        # A few matches count only if one has many digits, as where the other figures are weighted or out of date.
        precise = np.abs(row) > _MANY_DIGITS * precision(row)
        if not (matched & precise).any() and matched.sum() < max(1, _MATCHING_SHARE * given.sum()):
            return 1
        chances = [self._chance_in(n, row[n], is_sum=not means[n]) for n in np.flatnonzero(matched).tolist()]
        chance = float(np.prod(chances))
        missed = given & ~matched
        distances = np.abs(row - self.totals / np.maximum(self.counts, 1))[missed]
        spreads = [
            np.std(column[~np.isnan(column)]) if np.isfinite(column).any() else 0 for column in self.sample.T[missed]
        ]
        if (distances <= np.array(spreads) / 2).all():
            return chance
        return min(1, chance * _MISSED * math.comb(given.sum(), matched.sum()))

    def _chance_in(self, column: int, value: float, *, is_sum: bool) -> float:
        values = self.sample[:, column]
        levels = np.unique(np.append(values[~np.isnan(values)], value))
        steps, margin = np.diff(levels), float(precision(np.array(value)))
        if len(levels) < 3 or np.allclose(steps, steps[0]):  # Evenly spaced numbers hold their own mean.
            return 1
        # Among multiples of 50, a match to the unit is no better than one to 50.
        grain = np.gcd.reduce(steps.astype(np.int64)) if not (steps % 1).any() and steps.max() < 2**53 else 0
        width = max(2 * margin, grain, _ROUNDING * abs(value) if is_sum and margin < 0.5 else 0)
        if is_sum and value in (levels[0], levels[-1]):  # Few alternatives lie beyond all others.
            chance = width / (levels[-1] - levels[0]) / self.counts[column]
        else:  # Half of them lie between the quartiles, more thickly in the middle.
            chance = width / np.subtract(*np.quantile(levels, [0.75, 0.25]))
        return float(min(1, max(chance, np.mean(np.abs(values - value) <= margin))))


def _is_statistic(row: np.ndarray, others: np.ndarray) -> bool:
    """Whether most of a row's numbers are one and the same statistic of the others, such as their least."""
    columns = np.flatnonzero(~np.isnan(row) & (np.count_nonzero(~np.isnan(others), axis=0) > 1))
    if not len(columns):
        return False
    values = others[:, columns]
    figures = [find(values, axis=0) for find in (np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax)]
    figures += [find(values, axis=0, ddof=ddof) for find in (np.nanstd, np.nanvar) for ddof in (0, 1)]
    figures.append(np.count_nonzero(~np.isnan(values), axis=0))
    close = np.abs(np.array(figures) - row[columns]) <= precision(row[columns])
    return bool(close.mean(axis=1).max() >= _MATCHING_SHARE)
