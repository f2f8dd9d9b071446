"""The controls that say what is better on one criterion: its direction and range, or the order of its levels."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from hci_core.estimators.codes import without_codes
from hci_core.estimators.panel import Panel
from hci_core.estimators.scales import criterion_kind, learn_scale
from hci_core.estimators.typical import typical_text
from hci_core.hierarchy import Criterion, Day, editing
from hci_core.present import style
from hci_core.tables import as_numbers, as_text, column_of
from pages.common.controls import keyed
from pages.common.text import caption
from pages.hierarchy_page.edits import Edits

DIRECTIONS = {
    "auto": "Let the data decide",
    "increasing": "Higher is better",
    "decreasing": "Lower is better",
    "peak": "Best in between",
    "valley": "Worst in between",
}
_FOR_DATES = {"increasing": "Later is better", "decreasing": "Earlier is better"}
MONOTONE = ("increasing", "decreasing")
MOST_LEVELS = 60  # To order by hand. A column with more is more likely to hold names than levels.
_EPOCH = date(1970, 1, 1)


class DirectionControls:
    """One criterion with its column. `key` starts the keys of its widgets."""

    def __init__(self, edits: Edits, name: str, key: str) -> None:
        self.edits, self.name, self.key = edits, name, key
        table = edits.project.table
        self.column = without_codes(column_of(table, name), self.criterion.codes or ())
        self.kind = criterion_kind(self.criterion, self.column)

    @property
    def criterion(self) -> Criterion:
        """As the text has it now: two fields changed in quick succession report in the same run."""
        return self.edits.project.hierarchy.criteria.get(self.name) or self.edits.hierarchy.criteria[self.name]

    @property
    def is_directed(self) -> bool:
        """Whether a model can be built on this criterion with nothing to learn from."""
        criterion = self.criterion
        return bool(criterion.points or ((self.kind != "text" or criterion.levels) and criterion.shape in MONOTONE))

    @cached_property
    def n_empty(self) -> int:
        """With a panel, the alternatives that no evaluator has given a value."""
        empty = (as_text(self.column) if self.kind == "text" else pd.Series(as_numbers(self.column))).isna()
        panel = Panel.of(self.edits.hierarchy, self.edits.project.table, {}) if empty.any() else None
        return int((empty.groupby(panel.alternatives).all() if panel else empty).sum())

    def typical(self) -> str:
        """The median, as `missing` takes it. The criterion must be directed."""
        project = self.edits.project
        scale = learn_scale(project.hierarchy, self.name, project.table, stated=True)
        panel = Panel.of(project.hierarchy, project.table, {self.name: scale})
        return typical_text(self.criterion, scale, panel.mean(self.column) if panel else self.column)

    @cached_property
    def levels(self) -> list[str]:
        return list(self.criterion.levels or as_text(self.column).dropna().unique())

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        """The smallest and largest value in the table, where they differ."""
        if self.kind == "text":
            return None
        values = pd.Series(as_numbers(self.column))
        return self._as_range([values.min(), values.max()]) if values.min() < values.max() else None

    @property
    def span(self) -> tuple[float, float] | None:
        return self._as_range(self.criterion.range) if self.criterion.range else self.extent

    def _as_range(self, ends: Sequence[float]) -> tuple[float, float]:
        """The ends of a column of dates are whole days, which the file writes as dates."""
        if self.kind == "date":
            return Day.of(as_day(math.floor(ends[0]))), Day.of(as_day(math.ceil(ends[1])))
        return float(ends[0]), float(ends[1])

    @property
    def span_text(self) -> str:
        """From where to where the criterion runs, in its own terms."""
        if self.criterion.levels:
            return " to ".join(self._worst_to_best()[end] for end in (0, -1))
        if self.criterion.points or not self.span:
            return ""
        ends = [as_day(end) if self.kind == "date" else end for end in self.span]
        return f"{style.value(ends[0], self.criterion.unit)} to {style.value(ends[1], self.criterion.unit)}"

    def set(self, **settings: Any) -> bool:
        return self.edits.apply(editing.set_criterion, self.name, **settings)

    def direction_text(self, shape: str) -> str:
        return (DIRECTIONS | _FOR_DATES if self.kind == "date" else DIRECTIONS)[shape]

    def direction(self) -> None:
        bound = self.edits.bind(f"{self.key}_direction", self.name, self.criterion.shape, lambda s: self.set(shape=s))
        st.selectbox("Direction", list(DIRECTIONS), format_func=self.direction_text, **bound)

    def range_end(self, end: int, **look: Any) -> None:
        """The lower (0) or upper (1) end. Emptying either leaves the range to the data."""
        stated, label, key = self.criterion.range, ("From", "To")[end], f"{self.key}_{('from', 'to')[end]}"

        def change(value: float | date | None) -> None:
            if value is None:
                self.set(range=None)
                return
            number = float((value - _EPOCH).days) if isinstance(value, date) else value
            ends = list(self.span or (number - 1, number + 1))
            ends[end] = number
            self.set(range=self._as_range(ends))

        if self.kind == "date":
            day = as_day(self.span[end]) if self.span else None
            bound = self.edits.bind(key, self.name, day, change)
            st.date_input(label, None, min_value=date.min, max_value=date.max, **bound, **look)
        else:
            number = stated[end] if stated else None
            is_empty = st.session_state.get(keyed(key, self.name), number) is None
            if is_empty and self.extent and number == self.extent[end]:
                number = None  # The hint shows it already. Filling it in would overwrite what is being typed there.
            bound = self.edits.bind(key, self.name, number, change)
            hint = f"{self.extent[end]:.10g}" if self.extent else None
            st.number_input(label, value=None, step=1.0, format="%g", placeholder=hint, **bound, **look)

    def order(self, **look: Any) -> None:
        """The order applies once every level is picked; with none picked, the data decide."""
        if len(self.levels) > MOST_LEVELS:
            caption(f"{len(self.levels):,} different texts are too many to order here. Is this a criterion?")
            return
        key = f"{self.key}_order"
        stated = self._worst_to_best()
        over, begun = self.edits.memory.get(f"order {self.name}", (None, []))
        shown = [level for level in begun if level in self.levels] if over == stated else stated
        bound = self.edits.bind(key, self.name, shown, self._set_order)
        picked = st.multiselect(
            "Levels, from worst to best" if self.is_directed or not stated else "Levels, in order",
            self.levels,
            placeholder="Pick the worst first",
            wrap=True,
            **bound,
            **look,
        )
        if 0 < len(picked) < len(self.levels):
            caption(f"Pick {style.count(len(self.levels) - len(picked), 'more level')} to apply this order.")

    def best_end(self, **look: Any) -> None:
        """Which end of the levels is best. More than two need an order first."""
        levels = self.levels if self.criterion.levels or len(self.levels) <= 2 else []
        shapes = {levels[0]: "decreasing", levels[-1]: "increasing"} if levels else {}
        best = self._worst_to_best()[-1] if self.is_directed else None
        st.selectbox(
            "Best level",
            list(shapes)[::-1],
            format_func=lambda level: f"Best: {level}",
            placeholder="Which is best?" if levels else "Order them first",
            disabled=not levels,
            **self.edits.bind(
                f"{self.key}_best", self.name, best, lambda new: self.set(levels=levels, shape=shapes.get(new, "auto"))
            ),
            **look,
        )

    def _worst_to_best(self) -> list[str]:
        levels = list(self.criterion.levels or ())
        return levels[::-1] if self.criterion.shape == "decreasing" else levels

    def _set_order(self, picked: list[str]) -> None:
        if len(picked) in (0, len(self.levels)):
            self.edits.memory.pop(f"order {self.name}", None)
            self.set(levels=picked or None, shape=None)
        else:
            self.edits.memory[f"order {self.name}"] = self._worst_to_best(), picked


def as_day(days: float) -> date:
    """The range of a column of dates is in days since 1970."""
    return _EPOCH + timedelta(min(max(days, (date.min - _EPOCH).days), (date.max - _EPOCH).days))
