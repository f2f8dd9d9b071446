"""The controls for one criterion."""

import pandas as pd
import streamlit as st

from hci_core.hierarchy import editing
from hci_core.tables import as_text
from pages.common.text import caption
from pages.hierarchy_page.direction import MOST_LEVELS, DirectionControls, as_day
from pages.hierarchy_page.edits import Edits
from pages.hierarchy_page.group import label_input, parent_picker

_MISSING = {"typical": "A typical value", "worst": "The worst value"}
_RANGE_HELP = "The utility runs from 0 to 100 across this range. Left empty, the range comes from the table."


def criterion_controls(edits: Edits, name: str) -> None:
    scale = DirectionControls(edits, name, "criterion")
    if scale.criterion.points:
        caption("A fixed curve says what is better on this criterion.")
    elif scale.kind == "text":
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            scale.order(help="With no order, the model learns how good each level is.")
            scale.reverse_button()
    else:
        direction, *ends = st.columns([6, 5, 5])
        with direction:
            scale.direction()
        for end, column in enumerate(ends):
            with column:
                scale.range_end(end, help=_RANGE_HELP)
    _description(scale)
    with st.expander("Fixed curve", expanded=bool(scale.criterion.points)):
        _curve(scale)
    drop = edits.callback(editing.drop_criterion, name)
    st.button("Remove from the tree", key="drop_criterion", icon=":material/delete:", on_click=drop)


def _description(scale: DirectionControls) -> None:
    edits, name, criterion = scale.edits, scale.name, scale.criterion
    left, right = st.columns(2)
    with left:
        label_input(edits, name)
        parent_picker(edits, name)
    unit = edits.bind("unit", name, criterion.unit or "", lambda new: scale.set(unit=new.strip()))
    right.text_input("Unit", placeholder="None", **unit)
    levels = scale.levels[:MOST_LEVELS] if scale.kind == "text" else []
    right.selectbox(
        "An empty cell counts as",
        list(dict.fromkeys([*_MISSING, criterion.missing, *levels])),
        format_func=lambda option: _MISSING.get(option, option),
        accept_new_options=scale.kind != "text",
        help=None if scale.kind == "text" else "You can also type a value.",
        **edits.bind("missing", name, criterion.missing, lambda new: scale.set(missing=new)),
    )


def _curve(scale: DirectionControls) -> None:
    """In a form, since a curve is seldom valid while it is half typed."""
    is_text, criterion = scale.kind == "text", scale.criterion
    if is_text and len(scale.levels) > MOST_LEVELS:
        caption("This column has too many different texts to give each a utility.")
        return
    caption("Say yourself how good each value is, from 0 to 100. The curve is straight between your points.")
    with st.form("curve_form", border=False):
        edited = st.data_editor(
            _points(scale),
            key=f"curve_{hash((criterion, scale.extent))}",
            hide_index=True,
            num_rows="fixed" if is_text else "dynamic",
            disabled=["Value"] if is_text else False,
            column_config={"Utility": st.column_config.NumberColumn(min_value=0, max_value=100, format="%g")},
        ).dropna()
        with st.container(horizontal=True):
            use = st.form_submit_button("Use this curve", key="use_curve")
            remove = criterion.points and st.form_submit_button("Remove the curve", key="remove_curve")
    if use or remove:
        utilities = (round(utility / 100, 10) for utility in edited["Utility"])
        scale.set(points=list(zip(as_text(edited["Value"]), utilities, strict=True)) if use else None)
        st.rerun()


def _points(scale: DirectionControls) -> pd.DataFrame:
    """The stated points, or else a straight line to start from."""
    criterion, ends = scale.criterion, scale.span or (0, 1)
    places = (
        scale.levels if scale.kind == "text" else [str(as_day(end) if scale.kind == "date" else end) for end in ends]
    )
    line = [round(step / max(len(places) - 1, 1), 2) for step in range(len(places))]
    line = line[::-1] if criterion.shape == "decreasing" else line
    points = pd.DataFrame(criterion.points or zip(places, line, strict=True), columns=["Value", "Utility"])
    points["Utility"] = (100 * points["Utility"]).round(8)
    numbers = pd.to_numeric(points["Value"], errors="coerce").astype(float)
    return points.assign(Value=numbers) if scale.kind == "number" and numbers.notna().all() else points
