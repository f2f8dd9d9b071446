"""Who moved, for a run that followed a change of the table."""

import pandas as pd
import streamlit as st

from hci_core.analysis.movement import Movement
from hci_core.present import movement
from hci_core.projects.runs import OpenRun
from hci_core.projects.table_changes import run_before_change
from pages.common import text
from pages.common.shown import open_run

_ROWS_IN_SIGHT = 6  # More would push the model's quality off the screen.
_HELP = (
    "Each changed value has the points that it added or took away under the new model. The rest of the change is due "
    "to the model itself: refitted weights and curves, or a range that follows the table."
)


def show_movement(shown: OpenRun) -> None:
    if (earlier := run_before_change(shown.project, shown.run)) is None:
        return
    with st.container(border=True, gap="xsmall", key="movement"), text.refusals():
        text.heading(f"Who moved since “{earlier.name}”, which had another table", help=_HELP)
        sentence, table, caption = shown.cached(
            ("movement", earlier.id), lambda: _described(open_run(shown.project, earlier), shown)
        )
        text.sentence(sentence)
        if len(table):
            narrow = {name: st.column_config.Column(width=60, alignment="right") for name in ("Rank", "Was")}
            narrow |= {name: st.column_config.Column(width=70, alignment="right") for name in ("Places", "Points")}
            columns = narrow | {"Why": st.column_config.Column(width=640)}
            height = 38 + 35 * min(len(table), _ROWS_IN_SIGHT)
            st.dataframe(table, hide_index=True, placeholder="", height=height, column_config=columns, key="movers")
        if earlier.inputs.fingerprint["tree"] != shown.run.inputs.fingerprint["tree"]:
            caption += " The hierarchy changed too, and that counts as the new model."
        if caption:
            text.caption(caption)


def _described(before: OpenRun, after: OpenRun) -> tuple[str, pd.DataFrame, str]:
    found = Movement(before.ranking, after.ranking, before.matches_in(after))
    return movement.movement_sentence(found), movement.movement_table(found), movement.movement_caption(found)
