"""What is the trade-off? One node or column against another, with the efficient alternatives marked."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.explain.frontier import Axis, Measure, axis, efficient, first_measures, measures
from hci_core.present import frontier as words
from hci_core.projects.runs import OpenRun
from pages.common import view
from pages.common.charts import chart
from pages.common.controls import keyed, with_values
from pages.common.text import caption, sentence
from pages.ranking_page.explaining import explain


def show(opened: OpenRun, tools: DeltaGenerator) -> None:
    ranking, lead = opened.ranking, st.container()
    left, right = st.columns([9, 3], gap="large")
    with right:
        across, up = first_measures(ranking)
        x, y = _choose(opened, "Across", across), _choose(opened, "Up", up)
        caption(words.frontier_caption(ranking, x, y))
    best = efficient(ranking, x, y)
    with lead:
        sentence(words.frontier_sentence(ranking, x, y, best), lead=True)

    def clicked(state: Any) -> None:
        if rows := [point["customdata"] for point in state.selection.points if "customdata" in point]:
            explain(ranking, int(rows[0]))

    with left:
        figure = words.frontier_chart(ranking, x, y, best)
        chart(figure, key="frontier", on_select=with_values(clicked, "frontier"), selection_mode="points")


def _choose(opened: OpenRun, side: str, start: Measure) -> Axis:
    """The choice outlasts a visit to Explain, and a new run that has the same things to choose from."""
    ranking = opened.ranking
    offered = words.named_measures(ranking.model, measures(ranking))
    name, first = side.lower(), list(offered)[list(offered.values()).index(start)]
    measure = offered[st.selectbox(side, offered, **view.choice(name, offered, first, key=keyed(name, list(offered))))]
    found = axis(ranking, measure)
    if found.is_settled:
        return found
    lower = view.flag(f"{name}_lower", bool(found.sign < 0), key=keyed(f"{name}_lower", measure))
    is_lower = st.toggle("Lower is better", **lower)
    return found if is_lower == (found.sign < 0) else found.turned()
