"""What if one group or criterion mattered more?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.explain.sensitivity import Sensitivity, adjustable
from hci_core.present import rankings
from hci_core.present.standings import winner_sentence
from hci_core.projects.runs import OpenRun
from pages.common import view
from pages.common.charts import chart
from pages.common.results_grid import show_ranking
from pages.common.text import caption, sentence


def show(opened: OpenRun, tools: DeltaGenerator) -> None:
    ranking, hierarchy = opened.ranking, opened.model.hierarchy_
    nodes, label = adjustable(hierarchy), hierarchy.label
    if not ranking.ranked.any():
        sentence(winner_sentence(ranking), lead=True)
        return
    if not nodes:
        sentence("There is only one criterion, so it has all the importance.", lead=True)
        return
    with tools:
        node = st.selectbox(
            "Group or criterion",
            nodes,
            format_func=lambda name: f"Importance of {label(name)}",
            label_visibility="collapsed",
            width=340,
            **view.choice("weighed", nodes),
        )
    with st.container(), st.spinner("Moving the importance…"):
        sensitivity = opened.cached(("sensitivity", node), lambda: Sensitivity(ranking, node))
        leads = opened.cached(("leads", node), sensitivity.leads)
    sentence(rankings.leaders_sentence(sensitivity, leads), lead=True)
    left, right = st.columns(2, gap="large")
    with right:
        now = round(100 * rankings.shown_share(sensitivity, leads))
        key = f"share_{opened.id}_{nodes.index(node)}"
        percent = st.slider("Try an importance", 0, 100, format="%d%%", **view.number("share", now, 0, 100, key=key))
        share = sensitivity.share if percent == now else percent / 100
        show_ranking(rankings.leaders_table(sensitivity, share), key="leaders")
        caption("The rest of the group shares what is left, in the same proportions. The model itself is not changed.")
    with left:
        chart(rankings.leaders_chart(sensitivity, leads, share), key="leaders_chart")
