"""From a table with no target to a ranking: directions and ranges first, since a weight means little without them."""

from contextlib import suppress

import streamlit as st

from hci_core.errors import InputError
from hci_core.hierarchy import editing
from hci_core.present import style
from hci_core.tables.text import listed
from pages.common import address, navigation
from pages.common.stated import ranking_button
from pages.common.text import caption, heading, literal
from pages.hierarchy_page import empties, the_rest
from pages.hierarchy_page.direction import MONOTONE, DirectionControls
from pages.hierarchy_page.edits import Edits
from pages.hierarchy_page.opinions import weight_inputs

_EVIDENCE = {"pairs": "answers about pairs", "ratings": "ratings"}
_COLUMNS = [4, 13, 1]  # A row's name, its fields, and the button that drops it.
_STEP, _WEIGHTS = "step", "weights"  # In the address.


def guide(edits: Edits) -> None:
    names = edits.hierarchy.criteria
    criteria = [DirectionControls(edits, name, f"guide_{position}") for position, name in enumerate(names)]
    with st.container(key="guide"):
        if address.get(_STEP) == _WEIGHTS and all(map(_is_done, criteria)):
            _weights(edits, {controls.name: controls.span_text for controls in criteria})
        else:
            _directions(edits, criteria)


def _directions(edits: Edits, criteria: list[DirectionControls]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        with st.container(width="content"):
            heading("Step 1 of 2: what is better?")
        the_rest.offer(edits, criteria)
    caption("Give each criterion a direction, and the lowest and highest value that you would consider.")
    with st.container(gap="xsmall", key="guide_rows"):
        for controls in criteria:
            _row(controls)
            if controls.n_empty:
                with st.columns(_COLUMNS, gap="xsmall")[1]:
                    empties.ask_of_column(controls)
        empties.ask_of_the_rest(edits, criteria)
    waiting = [
        ("empty cells of " if controls.is_directed else "") + edits.label(controls.name)
        for controls in criteria
        if not _is_done(controls)
    ]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "On to the weights",
            key="guide_weights",
            type="primary",
            disabled=bool(waiting),
            on_click=_write_down,
            args=(edits, criteria),
        )
        if waiting:
            caption(f"Still to do: {listed(waiting, most=3)}.")
        else:
            caption("From then on, a late entry never reorders the rest.")


def _is_done(controls: DirectionControls) -> bool:
    return controls.is_directed and not (controls.n_empty and empties.meaning_of(controls) is None)


def _row(controls: DirectionControls) -> None:
    label, fields, drop = st.columns(_COLUMNS, vertical_alignment="center", gap="xsmall")
    label.text(controls.edits.label(controls.name))
    with fields:
        if controls.criterion.points and _turning_point(controls) is None:
            caption("Has a fixed curve, which you can change under Controls.")
        elif controls.kind == "text" and len(controls.levels) <= 2:
            controls.best_end(label_visibility="collapsed")
        elif controls.kind == "text":
            best, order = st.columns([7, 10], gap="xsmall", vertical_alignment="center")
            with best:
                controls.best_end(label_visibility="collapsed")
            with order:
                controls.order(label_visibility="collapsed")
        else:
            _number_fields(controls)
    drop.button(
        "",
        icon=":material/close:",
        type="tertiary",
        help="Leave this column out",
        **controls.edits.button(f"{controls.key}_drop", editing.drop_criterion, controls.name),
    )


def _number_fields(controls: DirectionControls) -> None:
    if controls.kind == "date":  # Dates need a line of their own.
        _direction(controls)
        ends = list(st.columns(2, gap="xsmall"))
    else:
        direction, *ends = st.columns([7, 5, 5], gap="xsmall", vertical_alignment="center")
        with direction:
            _direction(controls)
    if (turn := _turning_point(controls)) is not None:
        bound = controls.edits.bind(
            f"{controls.key}_turn",
            controls.name,
            turn,
            lambda at: _set_direction(controls, controls.criterion.shape, at),
        )
        ends[0].number_input("At", step=1.0, format="%g", label_visibility="collapsed", **bound)
        ends[1].caption(f"is {'best' if controls.criterion.shape == 'peak' else 'worst'}")
        return
    for end, column in enumerate(ends):
        with column:
            controls.range_end(end, label_visibility="collapsed")


def _direction(controls: DirectionControls) -> None:
    options = [*MONOTONE, *(("peak", "valley") if controls.kind == "number" and controls.span else ())]
    shape = controls.criterion.shape if controls.is_directed and controls.criterion.shape in options else None
    st.selectbox(
        "Direction",
        options,
        format_func=controls.direction_text,
        placeholder="Choose",
        label_visibility="collapsed",
        **controls.edits.bind(
            f"{controls.key}_direction", controls.name, shape, lambda new: _set_direction(controls, new)
        ),
    )


def _set_direction(controls: DirectionControls, shape: str, turn: float | None = None) -> None:
    """Write a direction with its range. No data can place a peak or valley, so it is written as three points."""
    if shape in MONOTONE or controls.span is None:
        controls.set(shape=shape, range=controls.span, points=None)
        return
    low, high = controls.span
    turn = low / 2 + high / 2 if turn is None else turn
    if low < turn < high:
        top = float(shape == "peak")
        controls.set(shape=shape, range=controls.span, points={low: 1 - top, float(f"{turn:.12g}"): top, high: 1 - top})
    else:
        controls.edits.refuse(InputError(f"Give a value between {style.value(low)} and {style.value(high)}."))


def _turning_point(controls: DirectionControls) -> float | None:
    """Where a peak or valley of three points turns."""
    points = controls.criterion.points or ()
    if controls.kind == "number" and controls.criterion.shape in ("peak", "valley") and len(points) == 3:
        with suppress(ValueError):
            return float(points[1][0])
    return None


def _write_down(edits: Edits, criteria: list[DirectionControls]) -> None:
    """Fix all that the model would otherwise take from the table: ranges, and typical values."""
    settings = {controls.name: empties.written_down(controls) for controls in criteria if controls.is_directed}
    for controls in criteria:
        if controls.name in settings and not (controls.criterion.range or controls.criterion.points):
            settings[controls.name]["range"] = controls.extent
    if edits.apply(editing.set_criteria, {name: new for name, new in settings.items() if new}):
        address.put(_STEP, _WEIGHTS)


def _weights(edits: Edits, spans: dict[str, str]) -> None:
    heading("Step 2 of 2: how much does each matter?")
    caption("Think of going from the worst to the best of each range. Twice the number is twice the weight.")
    groups = [group for group in edits.hierarchy.groups.values() if len(group.children) > 1]
    rows = st.container(key="guide_shares")
    for position, group in enumerate(groups):
        panel = rows.expander(literal(f"Within {edits.label(group.name)}"), position == 0) if len(groups) > 1 else rows
        with panel.container(gap="xsmall"):
            weight_inputs(edits, group, spans)
    project = edits.project
    if evidence := _EVIDENCE.get(project.inputs.source):
        caption(
            f"This ranking follows your weights alone. Your {evidence} are kept, as is any model learned from them."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", key="guide_back", on_click=address.put, args=(_STEP,))
        ranking_button(project, "See the ranking", key="guide_ranking")
        navigation.link("preferences", "Or choose between pairs")
