"""The controls that say what is better on one criterion: its direction and range, or the order of its levels."""

from datetime import date, timedelta
from functools import cached_property, partial
from typing import Any

import pandas as pd
import streamlit as st

from hci_core.estimators.codes import without_codes
from hci_core.estimators.scales import criterion_kind
from hci_core.hierarchy import Criterion, editing
from hci_core.present import style
from hci_core.tables import as_numbers, as_text, column_of
from pages.common.controls import keyed, pressed
from pages.common.text import caption
from pages.hierarchy_page.edits import Edits

DIRECTIONS = {
    "auto": "Let the data decide",
    "increasing": "Higher is better",
    "decreasing": "Lower is better",
    "peak": "Best in between",
    "valley": "Worst in between",
}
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

    @cached_property
    def levels(self) -> list[str]:
        return list(self.criterion.levels or as_text(self.column).dropna().unique())

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        """The smallest and largest value in the table, where they differ."""
        if self.kind == "text":
            return None
        values = pd.Series(as_numbers(self.column))
        return (float(values.min()), float(values.max())) if values.min() < values.max() else None

    @property
    def span(self) -> tuple[float, float] | None:
        return self.criterion.range or self.extent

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

    def direction(self) -> None:
        bound = self.edits.bind(f"{self.key}_direction", self.name, self.criterion.shape, lambda s: self.set(shape=s))
        st.selectbox("Direction", list(DIRECTIONS), format_func=DIRECTIONS.__getitem__, **bound)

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
            self.set(range=ends)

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
            "Levels, from worst to best", self.levels, placeholder="Pick the worst first", **bound, **look
        )
        if 0 < len(picked) < len(self.levels):
            caption(f"Pick {style.count(len(self.levels) - len(picked), 'more level')} to apply this order.")

    def reverse_button(self) -> None:
        st.button(
            "",
            icon=":material/swap_horiz:",
            help="Reverse the order",
            disabled=not self.criterion.levels,
            **pressed(f"{self.key}_reverse", partial(self._set_order, self._worst_to_best()[::-1]), about=self.name),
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
