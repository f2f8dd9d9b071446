"""A grid whose cells are saved as they are typed.

`st.data_editor` reports all its edits again each time, by position. Here it keeps the values that it started from, so
that typing can run ahead of saving, and each edit is saved once. It starts afresh whenever what it shows is no longer
what the project holds: after an Undo, a refusal, or a change made elsewhere.
"""

import secrets
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from pages.common.controls import guarded

Cells = dict[tuple[int, str], Any]  # By the row's index label and the column's name. None is empty.


@dataclass
class _Grid:
    start: pd.DataFrame
    rows: Hashable
    key: str
    save: Callable[[Cells], object]
    saved: Cells = field(default_factory=dict)

    @property
    def typed(self) -> Cells:
        edits = st.session_state[self.key]["edited_rows"]
        return {
            (int(self.start.index[int(place)]), column): None if value == "" else value
            for place, row in edits.items()
            for column, value in row.items()
            if column in self.start.columns
        }

    def keep(self) -> None:
        """A cell that was typed back to its starting value is no longer reported at all."""
        if self.key not in st.session_state:  # The browser still reported a grid that has gone.
            return
        typed = self.typed
        restored = {cell: self.start.at[cell] for cell in self.saved if cell not in typed}
        changed = {cell: value for cell, value in typed.items() if (cell, value) not in self.saved.items()}
        self.saved = typed  # What is refused is not tried again.
        if cells := restored | changed:
            self.save({cell: None if pd.isna(value) else value for cell, value in cells.items()})

    def shows(self, values: pd.DataFrame, rows: Hashable) -> bool:
        if self.key not in st.session_state or rows != self.rows:
            return False
        shown = self.start.copy()
        for cell, value in self.typed.items():
            shown.at[cell] = value
        return shown.equals(values)


def editable_grid(
    table: pd.DataFrame,
    editable: list[str],
    save: Callable[[Cells], object],
    *,
    rows: Hashable,
    key: str,
    columns: Mapping[str, Any],
) -> None:
    """`save` gets the cells that are new. `rows` must change whenever a row of the grid comes to mean another.

    The `editable` columns hold floats, text or dates, and keep their type whatever is typed.
    """
    grid: _Grid | None = st.session_state.get(f"{key}_grid")
    if grid and grid.key in st.session_state and grid.rows == rows and grid.typed != grid.saved:
        guarded(grid.keep)()  # A quick second click cut the callback short.
        st.rerun()
    if grid is None or not grid.shows(table[editable], rows):
        grid = st.session_state[f"{key}_grid"] = _Grid(table[editable], rows, f"{key}_{secrets.token_hex(4)}", save)
    shown = table.copy()
    shown[editable] = grid.start
    with st.container(key=key):
        st.data_editor(
            shown.reset_index(drop=True),
            hide_index=True,
            placeholder="",
            disabled=[name for name in table.columns if name not in editable],
            column_config=columns,
            key=grid.key,
            on_change=guarded(grid.keep),
        )
