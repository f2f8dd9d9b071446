"""Who comes first? All the alternatives in one table, and the excluded in another."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.present import standings
from hci_core.present.chances import has_two_classes
from hci_core.present.cutoffs import cutoff_sentence
from hci_core.present.firmness import sureness_sentence
from hci_core.present.rankings import row_notes
from hci_core.present.style import count
from hci_core.projects.runs import OpenRun
from pages.common import view
from pages.common.controls import keyed
from pages.common.text import caption, sentence
from pages.ranking_page.explaining import show_rows
from pages.ranking_page.firmness import usual_firmness

_MOST_SHOWN = 200_000  # The browser holds and sorts every row. The rest are found by searching.
_IN_SIGHT = 9  # Rows that fit a projector. More get a search box.


def show(opened: OpenRun, tools: DeltaGenerator) -> None:
    ranking, decides, text = opened.ranking, has_two_classes(opened.model), ""
    if len(ranking) > _IN_SIGHT:
        text = tools.text_input(
            "Search",
            placeholder="Search by name",
            icon=":material/search:",
            label_visibility="collapsed",
            width=280,
            **view.words("search", key="ranking_search"),
        ).strip()
    with st.container(gap="xsmall"):
        winner = standings.winner_sentence(ranking)  # Of a yes or no, it matters less than how many get a yes.
        sentence(cutoff_sentence(opened.model, opened.accepted_share) if decides else winner, lead=True)
        sureness = st.empty()
        _notes(opened)
    with st.container(), st.spinner("Adding up…"):
        tables = opened.cached(
            "standings", lambda: (standings.standings_table(ranking), standings.excluded_table(ranking))
        )
    ranked, excluded = (table[table.index.isin(ranking.search(text))] if text else table for table in tables)
    with st.container(gap="xsmall"):
        if len(ranked):
            show_rows(
                ranking,
                ranked[:_MOST_SHOWN],
                key=keyed("everyone", (opened.id, text)),
                rows=6 if len(excluded) else _IN_SIGHT,
            )
            caption(_caption(ranked))
        if len(excluded):
            rows = max(5, _IN_SIGHT - len(ranked))
            show_rows(ranking, excluded[:_MOST_SHOWN], key=keyed("excluded", (opened.id, text)), rows=rows)
            if len(excluded) > rows:
                caption(f"{len(excluded):,} are excluded. Scroll the list for the rest.")
        elif not len(ranked):
            caption("No alternative has that in its name.")
    with sureness, st.spinner("Trying other weights…"):  # Last, since a long table takes a moment.
        sure = winner if decides else sureness_sentence(ranking, usual_firmness(opened))
    with sureness:
        sentence(sure)


def _caption(shown: pd.DataFrame) -> str:
    cut = f"The first {_MOST_SHOWN:,} of " if len(shown) > _MOST_SHOWN else ""
    parts = standings.PARTS_CAPTION if shown.columns.str.startswith(standings.PART).any() else ""
    return f"{cut}{count(len(shown), 'alternative')}. Click one to have it explained, or a heading to sort. {parts}"


def _notes(opened: OpenRun) -> None:
    """What a reader of the table must know about its rows. It may undo the winner, so it comes before the table."""
    for note in opened.cached("table notes", lambda: row_notes(opened.ranking, name_excluded=False)):
        caption(note)
