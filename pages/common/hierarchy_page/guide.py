"""From a table with no target to a ranking: directions and ranges first, since a weight means little without them."""

import streamlit as st

from hci_core.export import style
from hci_core.hierarchy import editing
from hci_core.projects import runs
from pages.common import navigation
from pages.common.hierarchy_page.edits import Edits
from pages.common.hierarchy_page.opinions import weight_inputs
from pages.common.hierarchy_page.scale import Scale
from pages.common.text import caption, heading, literal

_WIDTHS = [6, 7, 4, 4]


def guide(edits: Edits) -> None:
    scales = [Scale(edits, name, f"guide_{position}") for position, name in enumerate(edits.hierarchy.criteria)]
    if edits.memory.get("weighing") and all(scale.is_directed for scale in scales):
        _weights(edits)
    else:
        _directions(edits, scales)


def _directions(edits: Edits, scales: list[Scale]) -> None:
    heading("Step 1 of 2: what is better?")
    caption("Give each criterion a direction, and the range of values that you would consider.")
    with st.container(gap="xsmall"):
        for scale in scales:
            _row(scale)
    waiting = [edits.label(scale.name) for scale in scales if not scale.is_directed]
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
            caption(f"Still to do: {style.listing(waiting, most=3)}.")
        else:
            caption("The ranges are saved, so removing an alternative never reorders the others.")


def _row(scale: Scale) -> None:
    is_numeric = scale.kind != "text" and not scale.criterion.points
    widths = _WIDTHS if is_numeric else [_WIDTHS[0], sum(_WIDTHS[1:]) + 0.5]
    label, first, *ends = st.columns(widths, vertical_alignment="center", gap="xsmall")
    label.text(scale.edits.label(scale.name))
    with first:
        if scale.criterion.points:
            caption("Has a fixed curve")
        elif is_numeric:
            scale.direction(required=True, label_visibility="collapsed")
        else:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
                scale.order(label_visibility="collapsed")
                scale.reverse_button()
    for end, column in enumerate(ends):
        with column:
            scale.range_end(end, label_visibility="collapsed")


def _keep_ranges(edits: Edits, scales: list[Scale]) -> None:
    criteria = edits.project.hierarchy.criteria  # A range may have been typed just before the click.
    open_ended = [scale for scale in scales if not (criteria[scale.name].range or scale.criterion.points)]
    ranges = {scale.name: {"range": scale.extent} for scale in open_ended}
    edits.memory["weighing"] = edits.apply(editing.set_criteria, ranges)


def _weights(edits: Edits) -> None:
    heading("Step 2 of 2: how much does each matter?")
    caption("Think of going from the worst to the best of each range. Twice the number is twice the weight.")
    groups = [group for group in edits.hierarchy.groups.values() if len(group.children) > 1]
    for position, group in enumerate(groups):
        panel = st.expander(literal(f"Within {edits.label(group.name)}"), not position) if len(groups) > 1 else None
        with (panel or st).container(gap="xsmall"):
            weight_inputs(edits, group)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", key="guide_back", on_click=edits.memory.update, kwargs={"weighing": False})
        if st.button("See the ranking", key="guide_ranking", type="primary"):
            runs.start_training(edits.project)
            navigation.go_to("explain")
        navigation.link("preferences", "Or choose between pairs")
