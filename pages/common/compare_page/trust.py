"""How far the shown run can be trusted: its check-up, and how firm its ranking is."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import streamlit as st

from hci_core.projects.project import Project
from hci_core.projects.runs import OpenRun
from pages.common import text
from pages.common.checkup import show_checkup
from pages.common.navigation import link
from pages.common.shown import need_run
from pages.common.stability import offer_stability

if TYPE_CHECKING:
    from hci_core.analysis.stability import Stability

_MOST_LISTED = 200


def trust_tab(_: Project) -> None:
    opened = need_run()
    left, right = st.columns(2, gap="large")
    with left:
        text.heading(f"Check-up of “{opened.run.name}”")
        show_checkup(opened)
    if opened.run.stated:
        return
    with right:
        text.heading("How firm is the ranking?")
        stability = offer_stability(opened)
        if stability is None:
            text.caption(
                "Other data like yours would give a slightly different model. See how far each rank could move."
            )
            return
        st.dataframe(_rank_ranges(opened, stability), hide_index=True, height=320)
        text.caption(f"Each range holds 90% of {stability.refits} refits on resampled data.")
        link("model", "See the ranges of the importances and curves")


def _rank_ranges(opened: OpenRun, stability: "Stability") -> pd.DataFrame:
    from hci_core.analysis.scoring import ranks_of

    ranks = ranks_of(opened.node_scores.iloc[:, 0].to_numpy())
    best = np.argsort(ranks, kind="stable")[:_MOST_LISTED]
    ranges = [f"{low:,} to {high:,}" if low < high else f"{low:,}" for low, high in stability.ranks.to_numpy()[best]]
    places = [f"{rank:,}" for rank in ranks[best]]
    return pd.DataFrame({"Rank": places, "Alternative": opened.names.to_numpy()[best], "Range of ranks": ranges})
