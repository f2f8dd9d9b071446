"""What the reader made of the file, and a way to overrule each of its guesses."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from hci_core.present import style
from hci_core.projects import table_changes
from hci_core.projects.project import Project
from hci_core.projects.roles import role_of
from hci_core.tables import ColumnProfile, Reading, ReadOptions
from pages.common import text
from pages.common.controls import bound

_KINDS = {"number": "Number", "date": "Date", "text": "Text"}
_PREVIEW_CELLS = 50_000  # More show more of the table, and make every click slow.
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030", "big5")
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": ("Between cells", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}),
    "encoding": ("Text encoding", {name: name for name in _ENCODINGS}),
    "decimal": ("Decimal mark", {".": "Point, 1.5", ",": "Comma, 1,5"}),
    "transpose": ("Alternatives are in", {False: "Rows", True: "Columns"}),
    "day_first": ("01/02/2024 is", {True: "1 February", False: "2 January"}),
}


def show_columns(project: Project) -> None:
    columns = project.data.columns.values()
    summary = pd.DataFrame(
        {
            "Column": [column.name for column in columns],
            "Role": [role_of(project, column.name) for column in columns],
            "Type": [_KINDS[column.kind] for column in columns],
            "Distribution": [column.histogram for column in columns],
            "Values": [_values(column) for column in columns],
            "Empty cells": [column.empty for column in columns],
        }
    )
    bars = st.column_config.BarChartColumn(color=style.PRIMARY, y_min=0, width=150)
    st.dataframe(summary, hide_index=True, column_config={"Distribution": bars}, key="columns")


def _values(column: ColumnProfile) -> str:
    if not column.distinct:
        return "none"
    if column.kind == "date":
        return f"{column.minimum:%Y-%m-%d} to {column.maximum:%Y-%m-%d}"
    if column.kind == "number":
        return f"{style.value(column.minimum)} to {style.value(column.maximum)}"
    shown = ", ".join(style.shorten(level, 20) for level in column.levels[: 5 if column.distinct <= 5 else 2])
    return shown if column.distinct <= 5 else f"{shown} and {column.distinct - 2:,} more"


def show_rows(project: Project) -> None:
    table = project.table
    shown = table.head(_PREVIEW_CELLS // table.shape[1])
    st.dataframe(shown, hide_index=True, placeholder="", key="rows")
    if len(shown) < len(table):
        text.caption(f"The first {len(shown):,} of {len(table):,} rows.")


def show_reading(project: Project) -> None:
    reading = project.data.reading

    def reread(options: ReadOptions) -> None:
        with st.spinner("Reading the file…"):
            table_changes.reread(project, options)
        st.rerun()

    text.bullets([note.text for note in reading.notes] or ["It is a plain table: nothing was changed or left out."])
    options_form(project.state.table.options, reading, reread, key="reading")
    _column_type(project)


def options_form(
    given: ReadOptions, reading: Reading | None, apply: Callable[[ReadOptions], None], *, key: str
) -> None:
    """An empty box leaves its guess to the reader, and shows what the reader found."""
    found = reading.options if reading else ReadOptions()
    choices = dict(_CHOICES)
    if reading and not found.separator:
        del choices["separator"], choices["encoding"]
    if reading is None or len(reading.sheets) > 1:
        choices = {"sheet": ("Sheet", {sheet: sheet for sheet in (reading.sheets if reading else ())})} | choices
    with st.form(key), text.refusals():
        with st.container(horizontal=True):
            values = {name: _choice(name, *choices[name], given, found, f"{key}_{name}") for name in choices}
            values["header_row"] = st.number_input(
                "Header row (0 for none)",
                min_value=0,
                value=given.header_row,
                placeholder=_guess(found.header_row),
                key=f"{key}_header_row",
            )
        with st.container(horizontal=True):
            values |= _rows_and_marks(given, reading.left_out if reading else {}, key)
        if st.form_submit_button("Read it this way", key=f"{key}_apply"):
            # Types belong to column names, which another layout does not share.
            same_names = all(values.get(name) == getattr(given, name) for name in ("sheet", "header_row", "transpose"))
            apply(replace(given, types=given.types if same_names else {}, **values))


def _choice(name: str, label: str, names: dict[Any, str], given: ReadOptions, found: ReadOptions, key: str) -> Any:
    value, guess = getattr(given, name), getattr(found, name)
    options = [*names, *([] if value is None or value in names else [value])]
    if value is not None and key not in st.session_state:
        st.session_state[key] = value
    return st.selectbox(
        label,
        options,
        index=None,  # Also what lets the box be cleared again.
        format_func=lambda option: names.get(option, option),
        placeholder=_guess(names.get(guess, guess)),
        accept_new_options=name in ("sheet", "separator", "encoding"),
        key=key,
    )


def _guess(found: object) -> str:
    return "Automatic" if found is None else f"Found: {found}"


def _rows_and_marks(given: ReadOptions, left_out: dict[int, str], key: str) -> dict[str, Any]:
    def typed(label: str, name: str, hint: str) -> list[str]:
        now = [str(item) for item in getattr(given, name)]
        return st.multiselect(label, now, now, accept_new_options=True, placeholder=hint, key=f"{key}_{name}")

    skip = typed("Leave out these rows of the file", "skip_rows", "Type a row number")
    keep = st.multiselect(
        "Keep these rows after all",
        sorted({*list(left_out)[:200], *given.keep_rows}),
        given.keep_rows,
        format_func=lambda row: f"Row {row}: {left_out[row]}" if row in left_out else f"Row {row}",
        placeholder="Choose among those left out",
        key=f"{key}_keep_rows",
    )
    marks = typed("What marks an empty cell", "empty_marks", "The usual marks, such as NA")
    rows = [int(row) if row.strip().isdecimal() else row for row in skip]
    return {"skip_rows": rows, "keep_rows": keep, "empty_marks": marks}


def _column_type(project: Project) -> None:
    options, formats = project.state.table.options, project.data.reading.table.attrs["formats"]
    with st.container(horizontal=True):
        column = st.selectbox("Read the column", list(formats), key="typed_column", width=320)

        def retype(kind: str) -> None:
            table_changes.reread(project, replace(options, types=options.types | {column: kind}))

        as_read = bound("column_type", formats[column]["kind"], retype)
        st.selectbox("as", list(_KINDS), format_func=_KINDS.__getitem__, width=160, **as_read)
