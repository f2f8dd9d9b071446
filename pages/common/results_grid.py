"""A table of alternatives to read, sort and click."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from hci_core.present.standings import PART
from hci_core.present.style import NEUTRAL, abridge, shorten
from pages.common.controls import with_values
from pages.common.text import literal

_NUMBER = st.column_config.NumberColumn
_LETTER = 6  # Pixels, about.
_PADDING = 14  # Pixels around a cell's text.
_NARROWEST_PART = 115  # Pixels. Less would leave no bar beside the number.
_ROOM_FOR_PARTS = 840  # Pixels that a projector has beside the rank, the name and the score.
_BAR = partial(st.column_config.ProgressColumn, min_value=0, format="%.1f")


def show_ranking(table: pd.DataFrame, *, key: str, pick: Callable[[int], None] | None = None, rows: int = 9) -> None:
    """`pick` gets the place in `table` of the row that was clicked, however the user has sorted it."""

    def clicked(state: Any) -> None:
        if pick and (cells := state.selection.cells):
            pick(cells[0][0])

    options: dict[str, Any] = {"on_select": with_values(clicked, key), "selection_mode": "single-cell"} if pick else {}
    height = 38 + 35 * min(len(table), rows)
    st.dataframe(
        table, key=key, hide_index=True, column_config=_columns(table), height=height, placeholder="", **options
    )


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    """Numbers stand at the left, under their headings. The parts of a score are bars on one scale."""
    decimals, parts = table.attrs.get("decimals", {}), [name for name in table if name.startswith(PART)]
    columns: dict[str, Any] = {
        name: _NUMBER(format=f"%,.{decimals.get(name, 0)}f", alignment="left") for name in table.select_dtypes("number")
    }
    columns |= {
        name: _NUMBER(format="percent", step=0.001, alignment="left") for name in table if name.startswith("Chance of ")
    }
    longest = float(table[parts].to_numpy().max(initial=1))
    notes = _width(table["Note"]) if "Note" in table else 0
    if notes:  # The grid would size it by the first rows, which may have none.
        columns["Note"] = st.column_config.TextColumn(width=notes)
    if parts:
        width = max(_NARROWEST_PART, min(_width(parts), (_ROOM_FOR_PARTS - notes) // len(parts)))
        for name, heading in zip(parts, _headings(parts, (width - _PADDING) // _LETTER), strict=True):
            whole = None if heading == name else literal(name)
            columns[name] = _BAR(heading, max_value=longest, color=NEUTRAL, width=width, help=whole)
    return columns | {
        "Rank": _NUMBER(format="localized", width=60, pinned=True),
        "Score": _BAR(max_value=100, color="blue", width=150),
    }


def _width(texts: pd.Series | list[str]) -> int:
    return _PADDING + _LETTER * int(pd.Series(texts).str.len().max())


def _headings(parts: list[str], letters: int) -> list[str]:
    """The grid cannot wrap a heading, and would cut it with no sign. Starts read best, if they differ."""
    cuts = [shorten(name, letters) for name in parts]
    return cuts if len(set(cuts)) == len(cuts) else abridge(parts, letters)
