"""A hierarchy's requirements as tests of a column: plain data, which any other program could apply as well."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError, HierarchyError, did_you_mean
from hci_core.estimators.codes import without_codes
from hci_core.estimators.columns import level_counts, stored_order
from hci_core.estimators.pooled import marks_in
from hci_core.estimators.scales import Scale
from hci_core.hierarchy import Hierarchy, Requirement
from hci_core.hierarchy.values import plain_number
from hci_core.tables import as_numbers, column_kind, column_of, familiar_order, find_column
from hci_core.tables.text import amount_text, cell_text, distinct, listed, quoted, text_key, with_unit

_SAME = ({"no": "0", "yes": "1"}, {"0": "no", "1": "yes"})
_END_OF_DAY = 1 - 1e-6  # A date with no time, as an upper limit, includes its day up to the last tenth of a second.
_MEAN_DECIMALS = 9  # Of a mean position among levels, so that arithmetic noise fails no limit.
_WRITTEN = {"number": "a plain number, such as 1200.5", "date": "a date, such as 2024-01-31"}


@dataclass(frozen=True)
class Condition:
    """A cell passes if it is one of `accepted` or, where there are none, lies from `low` to `high`, both included.

    An empty cell fails, and so does one of `codes`. Limits on levels are resolved into the levels that they accept.
    """

    column: str
    kind: str  # "number", "date" (as days since 1970) or "text".
    name: str  # What people call the column.
    demand: str  # Completes "must be", as in "at most 1300 k€".
    accepted: tuple[str, ...] = ()  # They match as levels do, by `text_key`. If `kind` is "number", also as numbers.
    low: float = -math.inf
    high: float = math.inf
    codes: tuple[str, ...] = ()
    unit: str | None = None
    levels: tuple[str, ...] = ()  # In their order, where the limits were levels.
    format: dict[str, Any] = field(default_factory=dict)  # How the reader read the column.
    span: tuple[float, float] = (0.0, 1.0)  # A criterion's range, which tells what a percent cell means.

    @property
    def has_limits(self) -> bool:
        return bool(self.levels) or not self.accepted

    @property
    def scale(self) -> Scale:
        """How the cells are read."""
        kind = "ordered" if self.levels else "unordered" if self.kind == "text" else self.kind
        return Scale(kind, *self.span, levels=self.levels, format=self.format, codes=self.codes)

    def edges(self) -> np.ndarray:
        """For numbers and dates, the limits or else the accepted values. A date gives the midnights on either side."""
        edges = np.array([*map(_day if self.kind == "date" else plain_number, self.accepted), self.low, self.high])
        edges = edges[np.isfinite(edges)]
        return np.union1d(np.floor(edges), np.ceil(edges)) if self.kind == "date" else edges

    def positions(self) -> tuple[int, int]:
        """For limits on levels, those of the first and the last that are accepted. A panel's mean must lie between."""
        accepted = [position for position, level in enumerate(self.levels) if level in self.accepted]
        return accepted[0], accepted[-1]

    def cells(self, table: pd.DataFrame) -> pd.Series:
        if find_column(table, self.column) is None:
            cure = did_you_mean(self.column, table.columns) or " Add it, or remove the requirement."
            raise DataError(f"The table has no column {quoted(self.column)}, which must be {self.demand}.{cure}")
        return column_of(table, self.column)

    def passes(self, cells: pd.Series) -> np.ndarray:
        if not self.accepted:
            numbers = self.numbers(cells)
            return (self.low <= numbers) & (numbers <= self.high)
        keys, (codes, values) = set(map(text_key, self.accepted)), distinct(without_codes(cells, self.codes))
        # A panel's pooled marks must all be accepted, unless the requirement is a limit.
        marks = ([value] if text_key(value) in keys else marks_in(value) or [value] for value in values)
        passing = np.array([*(keys.issuperset(map(text_key, own)) for own in marks), False])[codes]
        if self.levels:
            (rows, shares), (low, high) = self.scale.pooled(cells), self.positions()
            means = (shares @ np.arange(len(self.levels))).round(_MEAN_DECIMALS)
            passing[rows] = (low <= means) & (means <= high)
        if self.kind == "number" and column_kind(without_codes(cells, self.codes)) == "number":
            passing |= np.isin(self.scale.numbers(cells), [*map(plain_number, self.accepted)])
        return passing

    def numbers(self, cells: pd.Series) -> np.ndarray:
        """A year among dates, or a date among numbers, would pass or fail in silence."""
        filled = without_codes(cells, self.codes).dropna()
        found = next(filter(None, map(cell_text, filled)), "")
        if found and (column_kind(filled.rename(None)) == "date") != (self.kind == "date"):
            fault = f"Column {quoted(cells.name)} must be {self.demand}, but {quoted(found)} is no {self.kind}."
            raise DataError(f"{fault} Correct the column or the requirement.")
        return self.scale.numbers(cells)


def conditions_of(
    hierarchy: Hierarchy, scales: Mapping[str, Scale], table: pd.DataFrame | None = None
) -> tuple[Condition, ...]:
    """One for each requirement. `table` is needed only for limits on the levels of a column that is no criterion."""
    found = []
    for requirement in hierarchy.require:
        try:
            found.append(_condition(requirement, hierarchy, scales, table))
        except HierarchyError as error:
            raise HierarchyError(error.message, hierarchy.line("require", requirement.column)) from None
    return tuple(found)


def _condition(
    requirement: Requirement, hierarchy: Hierarchy, scales: Mapping[str, Scale], table: pd.DataFrame | None
) -> Condition:
    column = str(find_column(pd.DataFrame(columns=list(scales)), requirement.column) or requirement.column)
    criterion, scale = hierarchy.criteria.get(column), scales.get(column)
    written = [*requirement.values, *requirement.limits.values()]
    blank = Condition(column, _kind_of(written), column, "")
    if criterion and scale:
        kind = "text" if scale.levels else scale.kind
        blank = Condition(column, kind, hierarchy.label(column), "", codes=scale.codes, unit=criterion.unit)
        blank = replace(blank, format=scale.format, span=(scale.low, scale.high))
    blank = replace(blank, demand=_demand(requirement, None if blank.kind == "date" else blank.unit))
    if requirement.values:
        for value in written if scale and not scale.levels else ():
            _number(value, blank, " For a limit, write it as in {at_most: 1300}.")
        if criterion and criterion.levels:
            _positions(written, criterion.levels, column)
        return replace(blank, accepted=with_synonyms(written))
    if blank.kind == "text":
        levels = _order(column, written, scale, table)
        accepted = _levels_within(requirement, levels)
        return replace(blank, accepted=with_synonyms(accepted), levels=levels)
    low = -math.inf if requirement.at_least is None else _number(requirement.at_least, blank)
    high = math.inf if requirement.at_most is None else _number(requirement.at_most, blank)
    if blank.kind == "date" and ":" not in (requirement.at_most or ":"):
        high += _END_OF_DAY
    if low > high:
        raise _impossible(requirement)
    return replace(blank, low=low, high=high)


def _kind_of(written: list[str]) -> str:
    for kind, read in (("number", plain_number), ("date", _day)):
        if not np.isnan([*map(read, written)]).any():
            return kind
    return "text"


def _day(text: str) -> float:
    try:
        return float(as_numbers(pd.Series([datetime.fromisoformat(text)]))[0]) if "-" in text else math.nan
    except ValueError:
        return math.nan


def number_of(text: str, kind: str) -> float:
    """A value of a requirement on a column of this kind, as a number or in days; NaN if it is neither."""
    return _day(text) if kind == "date" else plain_number(text)


def _number(text: str, condition: Condition, hint: str = "") -> float:
    if math.isnan(number := number_of(text, condition.kind)):
        raise HierarchyError(
            f'The requirement on "{condition.column}" has "{text}". Use {_WRITTEN[condition.kind]}.{hint}'
        )
    return number


def _demand(requirement: Requirement, unit: str | None) -> str:
    if not requirement.values:
        return " and ".join(
            f"{key.replace('_', ' ')} {_limit(limit, unit)}" for key, limit in requirement.limits.items()
        )
    *others, last = (with_unit(value, unit) for value in requirement.values)
    return " or ".join([", ".join(others), last]) if others else last


def _limit(written: str, unit: str | None) -> str:
    return with_unit(written, unit) if math.isnan(number := plain_number(written)) else amount_text(number, unit)


def with_synonyms(values: list[str]) -> tuple[str, ...]:
    """As in Python, yes is 1."""
    keys = list(map(text_key, values))
    return (*values, *(same[key] for same in _SAME if same.keys() >= set(keys) for key in keys))


def _order(column: str, limits: list[str], scale: Scale | None, table: pd.DataFrame | None) -> tuple[str, ...]:
    levels: list[Any] | None = None
    if scale is not None:
        levels = list(scale.levels) if scale.kind == "ordered" else familiar_order(scale.levels)
    elif table is not None:
        cells = column_of(table, column)
        if (kind := column_kind(cells)) != "text" and cells.notna().any():
            raise HierarchyError(f'The requirement on "{column}" has "{limits[0]}". Use {_WRITTEN[kind]}.')
        present = {key: cell_text(level) for key, (level, _) in level_counts(cells).items()}
        known = list((present | {text_key(limit): limit for limit in limits}).values())
        levels = stored_order(cells) or (known if len(known) == 1 else familiar_order(known))
    if not levels:
        raise HierarchyError(
            f'The levels of "{column}" have no known order, so "{limits[0]}" cannot be a limit. List the values that '
            "are accepted instead, as in [good, excellent]."
        )
    return tuple(map(cell_text, levels))


def _positions(values: list[str], levels: tuple[str, ...], column: str) -> list[int]:
    places = {text_key(level): place for place, level in enumerate(levels)}
    places |= {same[key]: place for same in _SAME if places.keys() <= same.keys() for key, place in places.items()}
    for value in values:
        if text_key(value) not in places:
            cure = did_you_mean(value, levels) or f" Use one of: {listed(levels, most=12)}."
            raise HierarchyError(f'"{value}" is required, but is not among the levels of "{column}".{cure}')
    return [places[text_key(value)] for value in values]


def _levels_within(requirement: Requirement, levels: tuple[str, ...]) -> list[str]:
    ends = [requirement.at_least or levels[0], requirement.at_most or levels[-1]]
    low, high = _positions(ends, levels, requirement.column)
    if requirement.at_most and familiar_order(levels) == list(reversed(levels)):
        raise HierarchyError(
            f'The levels of "{requirement.column}" run from {levels[0]} to {levels[-1]}, so "at most '
            f'{requirement.at_most}" can be read in two ways. List the values that are accepted instead.'
        )
    if low > high:
        raise _impossible(requirement)
    return list(levels[low : high + 1])


def _impossible(requirement: Requirement) -> HierarchyError:
    limits = f"at least {requirement.at_least} and at most {requirement.at_most}"
    return HierarchyError(f'Nothing in "{requirement.column}" can be {limits}. Swap the two.')
