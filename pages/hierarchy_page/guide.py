"""From a table with no target to a ranking: directions and ranges first, since a weight means little without them."""

from contextlib import suppress

import streamlit as st

from hci_core.errors import InputError
from hci_core.hierarchy import editing
from hci_core.present import style
from hci_core.projects import runs
from hci_core.tables.text import listed
from pages.common import navigation
from pages.common.text import caption, heading, literal
from pages.hierarchy_page.direction import DIRECTIONS, DirectionControls
from pages.hierarchy_page.edits import Edits
from pages.hierarchy_page.opinions import weight_inputs

_MONOTONE = ("increasing", "decreasing")


def guide(edits: Edits) -> None:
    scales = [
        DirectionControls(edits, name, f"guide_{position}") for position, name in enumerate(edits.hierarchy.criteria)
    ]
    if edits.memory.get("weighing") and all(_is_directed(scale) for scale in scales):
        _weights(edits, {scale.name: scale.span_text for scale in scales})
    else:
        _directions(edits, scales)


def _directions(edits: Edits, scales: list[DirectionControls]) -> None:
    heading("Step 1 of 2: what is better?")
    caption("Give each criterion a direction, and the lowest and highest value that you would consider.")
    with st.container(gap="xsmall"):
        for scale in scales:
            _row(scale)
    waiting = [edits.label(scale.name) for scale in scales if not _is_directed(scale)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "On to the weights",
            key="guide_weights",
            type="primary",
            disabled=bool(waiting),
            on_click=_keep_ranges,
            args=(edits, scales),
        )
        if waiting:
            caption(f"Still to do: {listed(waiting, most=3)}.")
        else:
            caption("With fixed ranges, removing an alternative never reorders the rest.")


def _is_directed(scale: DirectionControls) -> bool:
    """Whether a model can be built on this criterion with nothing to learn from."""
    criterion = scale.criterion
    is_ordered = scale.kind != "text" or criterion.levels
    return bool(criterion.points or (is_ordered and criterion.shape in _MONOTONE))


def _row(scale: DirectionControls) -> None:
    label, fields, drop = st.columns([4, 13, 1], vertical_alignment="center", gap="xsmall")
    label.text(scale.edits.label(scale.name))
    with fields:
        if scale.criterion.points and _turn(scale) is None:
            caption("Has a fixed curve, which you can change under Controls.")
        elif scale.kind == "text":
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
                scale.order(label_visibility="collapsed")
                scale.reverse_button()
        else:
            _number_fields(scale)
    drop.button(
        "",
        key=f"{scale.key}_drop",
        icon=":material/close:",
        type="tertiary",
        help="Leave this column out",
        on_click=scale.edits.callback(editing.drop_criterion, scale.name),
    )


def _number_fields(scale: DirectionControls) -> None:
    if scale.kind == "date":  # Dates need a line of their own.
        _direction(scale)
        ends = list(st.columns(2, gap="xsmall"))
    else:
        direction, *ends = st.columns([7, 5, 5], gap="xsmall", vertical_alignment="center")
        with direction:
            _direction(scale)
    if (turn := _turn(scale)) is not None:
        bound = scale.edits.bind(
            f"{scale.key}_turn", scale.name, turn, lambda at: _state(scale, scale.criterion.shape, at)
        )
        ends[0].number_input("At", step=1.0, format="%g", label_visibility="collapsed", **bound)
        ends[1].caption(f"is {'best' if scale.criterion.shape == 'peak' else 'worst'}")
        return
    for end, column in enumerate(ends):
        with column:
            scale.range_end(end, label_visibility="collapsed")


def _direction(scale: DirectionControls) -> None:
    options = [*_MONOTONE, *(("peak", "valley") if scale.kind == "number" and scale.span else ())]
    shape = scale.criterion.shape if _is_directed(scale) and scale.criterion.shape in options else None
    st.selectbox(
        "Direction",
        options,
        format_func=DIRECTIONS.__getitem__,
        placeholder="Choose",
        label_visibility="collapsed",
        **scale.edits.bind(f"{scale.key}_direction", scale.name, shape, lambda new: _state(scale, new)),
    )


def _state(scale: DirectionControls, shape: str, turn: float | None = None) -> None:
    """Write a direction with its range. No data can place a peak or valley, so it is written as three points."""
    if shape in _MONOTONE or scale.span is None:
        scale.set(shape=shape, range=scale.span, points=None)
        return
    low, high = scale.span
    turn = low / 2 + high / 2 if turn is None else turn
    if low < turn < high:
        top = float(shape == "peak")
        scale.set(shape=shape, range=scale.span, points={low: 1 - top, float(f"{turn:.12g}"): top, high: 1 - top})
    else:
        scale.edits.refuse(InputError(f"Give a value between {style.value(low)} and {style.value(high)}."))


def _turn(scale: DirectionControls) -> float | None:
    """Where a peak or valley of three points turns."""
    points = scale.criterion.points or ()
    if scale.kind == "number" and scale.criterion.shape in ("peak", "valley") and len(points) == 3:
        with suppress(ValueError):
            return float(points[1][0])
    return None


def _keep_ranges(edits: Edits, scales: list[DirectionControls]) -> None:
    open_ended = [scale for scale in scales if not (scale.criterion.range or scale.criterion.points)]
    ranges = {scale.name: {"range": scale.extent} for scale in open_ended}
    edits.memory["weighing"] = edits.apply(editing.set_criteria, ranges)


def _weights(edits: Edits, spans: dict[str, str]) -> None:
    heading("Step 2 of 2: how much does each matter?")
    caption("Think of going from the worst to the best of each range. Twice the number is twice the weight.")
    groups = [group for group in edits.hierarchy.groups.values() if len(group.children) > 1]
    for position, group in enumerate(groups):
        panel = st.expander(literal(f"Within {edits.label(group.name)}"), not position) if len(groups) > 1 else None
        with (panel or st).container(gap="xsmall"):
            weight_inputs(edits, group, spans)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", key="guide_back", on_click=edits.memory.update, kwargs={"weighing": False})
        if st.button("See the ranking", key="guide_ranking", type="primary"):
            runs.start_training(edits.project)
            navigation.go_to("explain")
        navigation.link("preferences", "Or choose between pairs")
