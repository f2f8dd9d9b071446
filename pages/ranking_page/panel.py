"""Do the evaluators agree? Each one's own ranking, and the marks on which they differ most."""

from typing import Any

import pandas as pd
import streamlit as st

from hci_core.explain.panel import OwnRankings
from hci_core.present import panel as words
from hci_core.projects.runs import OpenRun
from pages.common.charts import chart
from pages.common.text import caption, heading, sentence

_ROWS_IN_SIGHT = 5  # More would push the disputed marks off the screen.


def show(opened: OpenRun) -> None:
    ranking = opened.ranking
    if (panel := ranking.panel) is None:
        return
    with st.spinner("Ranking by each evaluator…"):
        own = opened.cached("own rankings", lambda: OwnRankings(ranking, panel))
        lead = opened.cached("panel sentences", lambda: f"{words.panel_sentence(own)} {words.sway_sentence(own)}")
    sentence(lead.strip(), lead=True)
    if len(own.evaluators) < 2 or not ranking.ranked.any():
        return
    left, right = st.columns(2, gap="large")
    with left:
        heading("Scores by evaluator", help="Where an evaluator left a cell empty, the panel's mean stands in.")
        chart(words.panel_figure(own), key="panel")
        for note in opened.cached("panel notes", lambda: words.panel_notes(ranking)):
            caption(note)
    with right:
        _own_ranks(opened, own)
    _disputes(opened, own)


def _own_ranks(opened: OpenRun, own: OwnRankings) -> None:
    heading(
        "Each one's own ranking",
        help="“Points apart” is the highest evaluator's score less the lowest. A rank in brackets rests on the "
        "others' marks, as that evaluator gave none.",
    )
    ranks = opened.cached("own ranks", lambda: words.own_ranks_table(own))
    height = 38 + 35 * min(len(ranks), _ROWS_IN_SIGHT)
    columns = {name: st.column_config.Column(alignment="right") for name in ranks.columns[2:-1]}
    st.dataframe(ranks, hide_index=True, height=height, column_config=columns | _points(ranks), key="own_ranks")


def _disputes(opened: OpenRun, own: OwnRankings) -> None:
    heading(
        "Where they disagree most",
        help="“Points at stake” is the alternative's score under the best of these marks less that under the worst, "
        "with the mean of all its other marks.",
    )
    disputes = opened.cached("disputes", lambda: words.disputes_table(own))
    if len(disputes):
        st.dataframe(disputes, hide_index=True, column_config=_points(disputes), key="disputes")
    else:
        caption("They differ on no mark that moves a ranked alternative's score.")


def _points(table: pd.DataFrame) -> dict[str, Any]:
    """The last column holds points."""
    return {table.columns[-1]: st.column_config.NumberColumn(format="%.1f")}
