"""A file's raw sheet with its own row numbers, and the role of each row, which a click changes."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from xlsxwriter.utility import xl_col_to_name

from hci_core.errors import DataError, InputError
from hci_core.present import style
from hci_core.tables import Reading, ReadOptions, Role, RowRole, overview, parse_rows, row_ranges, row_roles, with_role
from pages.common import text
from pages.common.controls import guarded

_FADED = f"color: {style.NEUTRAL}"
_SETTING = f"background-color: {style.tint(style.POSITIVE, 0.16)}"
_LOOKS = {
    Role.HEADER: f"background-color: {style.tint(style.PRIMARY, 0.18)}; font-weight: 600",
    Role.ALTERNATIVE: "",
    Role.WEIGHTS: _SETTING,
    Role.DIRECTIONS: _SETTING,
    Role.UNITS: _SETTING,
    Role.LEFT_OUT: _FADED,
}
_DOUBTED = f"background-color: {style.tint(style.HIGHLIGHT, 0.22)}"
_CHOSEN = f"background-color: {style.tint(style.PRIMARY, 0.4)}; font-weight: 600"


def show_sheet(
    reading: Reading,
    given: ReadOptions,
    apply: Callable[[ReadOptions, str], object],
    tools: DeltaGenerator,
    *,
    key: str,
) -> None:
    """`apply` gets the options that give the chosen rows their new role, and words for that change.

    The controls for it go in `tools`.
    """
    place = "column" if reading.options.transpose else "row"
    box = f"{key}_rows"
    if st.session_state.get(f"{key}_of") != (sheet := (reading.options.sheet, place)):
        st.session_state.update({f"{key}_of": sheet, box: ""})

    try:
        chosen = _chosen(reading, st.session_state.get(box, ""))
    except InputError:  # It is explained when a role is given.
        chosen = []
    take_clicks = _draw(reading, chosen, place, key)

    def give(role: Role) -> None:
        take_clicks()  # A busy server gets both clicks at once, and may come here first.
        rows = _chosen(reading, st.session_state.get(box, ""))
        places = f"{place}s" if len(rows) > 1 else place
        which = f"{places} {style.shorten(', '.join(row_ranges(rows)), 30)}"
        apply(with_role(given, reading, rows, role), f"Mark {which} as “{role.capitalize()}”")

    with tools:
        hint = f"Click {place}s below, or type 38-41"
        st.text_input(f"{place.title()}s to mark", key=box, placeholder=hint, label_visibility="collapsed", width=220)
        st.markdown("mark as", width="content")
        for role in _LOOKS:
            st.button(role.capitalize(), key=f"{key}_{role.name.lower()}", on_click=guarded(partial(give, role)))


def _chosen(reading: Reading, typed: str) -> list[int]:
    numbers = overview.sheet_rows(reading)
    if not typed.strip():
        raise DataError("No row is chosen. Click a row of the sheet or drag over several, then choose their role.")
    if not len(rows := numbers.intersection(parse_rows(typed))):
        raise DataError(f"The sheet has no row {typed.strip()}. Its last is {numbers.max()}.")
    return rows.tolist()


def _draw(reading: Reading, chosen: list[int], place: str, key: str) -> Callable[[], None]:
    """Returns what puts newly clicked rows into the box."""
    cells, numbers = overview.excerpt(reading, chosen), overview.sheet_rows(reading)
    roles, picked = row_roles(reading, cells.index), set(chosen)
    spans, lines, looks = [], [], []  # A line stands for one row, or for a run of rows that are not shown.
    last = -1
    for position, number, values in zip(numbers.get_indexer(cells.index), cells.index, cells.to_numpy(), strict=True):
        if position > last + 1:
            spans.append(hidden := numbers[last + 1 : position])
            lines.append(["⋮", f"{len(hidden):,} more", "", *[""] * len(values)])
            looks.append([""] * len(lines[-1]))
        last, role = position, roles[number]
        look = _DOUBTED if role.doubted else _LOOKS[role.role]
        label_look = _CHOSEN if number in picked else look.replace(_FADED, "")  # The grid fades pinned cells itself.
        spans.append([number])
        lines.append([str(number), role.role.capitalize(), _reason(role), *values])
        looks.append([label_look] * 2 + [look] * (1 + len(values)))

    if f"{key}_cells" not in st.session_state:  # The grid is new to the page, and has no selection.
        st.session_state[f"{key}_taken"] = []

    def take_clicks() -> None:
        if f"{key}_cells" not in st.session_state:  # A late click, after the sheet has gone.
            return
        clicked = st.session_state[f"{key}_cells"]["selection"]["cells"]
        if clicked != st.session_state.get(f"{key}_taken"):
            rows = (row for line in {line for line, _ in clicked} if line < len(spans) for row in spans[line])
            st.session_state.update({f"{key}_rows": ", ".join(row_ranges(rows)), f"{key}_taken": clicked})

    own = {f"cell {at}": _heading(name, place) for at, name in enumerate(cells.columns)}
    column = st.column_config.Column
    config = {
        "row": column(place.title(), width=66, pinned=True),
        "role": column("Role", width=96, pinned=True),
        "reason": column("Why", width=min(20 + 7 * max(len(line[2]) for line in lines), 300)),
    }
    frame = pd.DataFrame(lines, columns=[*config, *own])
    st.dataframe(
        frame.style.apply(lambda _: np.array(looks).reshape(frame.shape), axis=None),
        hide_index=True,
        column_config=config | own,
        row_height=28,
        height=38 + 28 * min(len(frame), 14),
        key=f"{key}_cells",
        on_select=take_clicks,
        selection_mode="multi-cell",
    )
    if len(cells) < len(numbers):
        text.caption(
            f"Of {len(numbers):,} {place}s, the ends and the odd ones are shown. Type a number to see another."
        )
    if cells.shape[1] == overview.MOST_COLUMNS:
        text.caption(f"Only the first {overview.MOST_COLUMNS} cells of each are shown.")
    return take_clicks


def _reason(role: RowRole) -> str:
    return f"⚠ {role.reason or 'see the warning'}" if role.doubted else role.reason


def _heading(name: int | str, place: str) -> str:
    """As a spreadsheet labels it. Parquet's columns have names."""
    if isinstance(name, str):
        return name
    return str(name + 1) if place == "column" else xl_col_to_name(name)
