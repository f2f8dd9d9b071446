"""Knock-outs: what an alternative must meet to be ranked at all."""

import math
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from hci_core.errors import InputError
from hci_core.estimators.conditions import Condition
from hci_core.estimators.scales import dates_of
from hci_core.hierarchy import Requirement, editing
from hci_core.present.requirements import failing_sentence, passing_sentence
from hci_core.projects import requirements
from hci_core.tables.text import cell_text
from pages.common.controls import bound, pressed
from pages.common.text import caption, literal, notice, sentence
from pages.hierarchy_page.edits import Edits

_LIMITS = {"at_least": ("At least", "From"), "at_most": ("At most", "Until")}  # For a number, and for a date.
_CALENDAR = date(1, 1, 1), date(9999, 12, 31)
_BEGUN = "requirement begun"  # The column that was chosen, and has no limit yet.


def requirement_controls(edits: Edits) -> None:
    project, asked = edits.project, edits.hierarchy.require
    columns, summary = requirements.open_columns(project), st.container()
    if not asked:
        with summary:
            sentence("An alternative that fails a requirement keeps its score, but takes no rank. An empty cell fails.")
    else:
        screening, names = project.data.screening(project.state.hierarchy_text)
        with summary:
            sentence(passing_sentence(screening))
            for note in screening.notes:
                notice(note, "warning")
        for requirement, condition, failures in zip(asked, screening.conditions, screening.failures, strict=True):
            with st.container(border=True, gap="xsmall"):
                remove = edits.button("remove_requirement", editing.drop_requirement, requirement.column)
                _row(edits, requirement, condition, remove)
                caption(failing_sentence(names[failures != ""].tolist()))
    if (begun := edits.memory.get(_BEGUN)) in columns:
        _awaiting_limit(edits, begun)
    else:
        edits.memory.pop(_BEGUN, None)
    st.selectbox(
        "Add a requirement",
        columns,
        index=None,
        format_func=edits.label,
        placeholder="Choose a column. It need not be a criterion.",
        **bound("require_column", None, partial(_add, edits)),
    )


def _add(edits: Edits, column: str | None) -> None:
    """No limit is guessed: one taken from the table would be some alternative's own figure, and bar a late entry."""
    if column is None:
        return
    if requirements.kind_of(edits.project, column) == "text":
        edits.apply(editing.set_requirement, requirements.first_guess(edits.project, column))
    else:
        edits.memory[_BEGUN] = column


def _awaiting_limit(edits: Edits, column: str) -> None:
    criterion, kind = edits.hierarchy.criteria.get(column), requirements.kind_of(edits.project, column)
    condition = Condition(column, kind, edits.label(column), "", unit=criterion.unit if criterion else None)
    with st.container(border=True, gap="xsmall"):
        remove = pressed("remove_requirement", partial(edits.memory.pop, _BEGUN, None), about=column)
        _row(edits, Requirement(column), condition, remove)
        caption("Enter a limit, or both. Until then nothing is required.")


def _row(edits: Edits, requirement: Requirement, condition: Condition, remove: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        unit = f"({condition.unit})" if condition.unit else ""
        st.markdown(f"**{literal(condition.name.removesuffix(unit).rstrip())}** {literal(unit)}")
        st.button("Remove", type="tertiary", icon=":material/close:", **remove)
    if condition.accepted:
        _values(edits, requirement, condition)
        return
    with st.container(horizontal=True):
        for key, limit in zip(_LIMITS, (condition.low, condition.high), strict=True):
            _limit(edits, requirement, key, None if math.isinf(limit) else limit, is_date=condition.kind == "date")


def _values(edits: Edits, requirement: Requirement, condition: Condition) -> None:
    offered = requirements.values_of(edits.project, condition.column)
    present = requirements.accepted_among(condition, offered)
    absent = [value for value in requirement.values if not requirements.is_among(value, condition, offered)]

    def accept(values: list[str]) -> None:
        _change(edits, Requirement(requirement.column, tuple(values)))

    chosen = edits.bind("accepted", requirement.column, [*present, *absent], accept)
    st.multiselect("Accepted values", [*offered, *absent], select_all=False, **chosen)


def _limit(edits: Edits, requirement: Requirement, key: str, limit: float | None, *, is_date: bool) -> None:
    def change(value: float | date | None) -> None:
        saved = {one.column: one for one in edits.project.hierarchy.require}  # The other limit may have just changed.
        now = saved.get(requirement.column, requirement)
        _change(edits, replace(now, **{key: cell_text(value) or None}))  # type: ignore[arg-type]

    if is_date:
        day = None if limit is None else dates_of(np.floor([limit]))[0].date()
        st.date_input(_LIMITS[key][1], None, *_CALENDAR, **edits.bind(key, requirement.column, day, change))
    else:
        shown = edits.bind(key, requirement.column, limit, change)
        st.number_input(_LIMITS[key][0], value=None, step=1.0, format="%.12g", placeholder="no limit", **shown)


def _change(edits: Edits, requirement: Requirement) -> None:
    if requirement.values or requirement.limits:
        edits.apply(editing.set_requirement, requirement)
    else:
        edits.refuse(InputError("A requirement needs a value or a limit. Enter the new one first, or press Remove."))
