"""Score and explain a new file with the model as it is."""

import warnings
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.errors import DataWarning
from hci_core.explain.breakdown import breakdown
from hci_core.explain.ranking import Ranking
from hci_core.export import spreadsheet
from hci_core.present import rankings
from hci_core.tables import ReadOptions, read
from hci_core.tables.text import listed
from pages.common.text import bullets, caption, notice, sentence
from pages.explain_page import why
from pages.explain_page.focus import MOST_LISTED, Focus, picker, show_ranking

_FILE = "newcomers_file"


def show(focus: Focus, tools: DeltaGenerator) -> None:
    lead = st.container()
    left, right = st.columns([7, 5], gap="medium")
    with right:
        st.file_uploader("A file of new alternatives", key="newcomers", on_change=_keep, label_visibility="collapsed")
    if (kept := st.session_state.get(_FILE)) is None:
        with lead:
            sentence("Bring a file of new alternatives, and this model will score and explain them.", lead=True)
        with left:
            sentence(f"It needs the columns {listed(list(focus.hierarchy.criteria), most=40)}.")
            caption("Other columns are ignored. Nothing is retrained, and your table stays as it is.")
        return
    identity, name, content = kept
    with left, st.spinner("Scoring…"):
        new, doubts = focus.opened.cached(("newcomers", identity), lambda: _scored(focus, name, content))
    with lead:
        sentence(rankings.new_file_sentence(new, focus.ranking), lead=True)
    chosen = f"newcomer_{identity}"

    def choose(position: int) -> None:
        st.session_state[chosen] = position

    with left:
        shown = new.order[:MOST_LISTED]
        table = rankings.ranking_table(new, shown)
        show_ranking(table, key="newcomers_table", pick=lambda row: choose(int(shown[row])), rows=7)
    with right:
        st.download_button(
            "Download the scores",
            lambda: spreadsheet.csv_bytes(new.summary()),
            f"{Path(name).stem} scores.csv",
            spreadsheet.CSV_TYPE,
            key="newcomers_scores",
            icon=":material/download:",
            on_click="ignore",
        )
        for doubt in doubts:
            notice(doubt, "warning")
        if notes := rankings.cell_notes(new):
            bullets(notes)
    _explain(focus, new, st.session_state.get(chosen, int(new.order[0])), choose)


def _explain(focus: Focus, new: Ranking, position: int, choose: Callable[[int], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Explain**", width="content")
        picker(new, position, "New alternative", "newcomer", choose)
    why.answer(focus, breakdown(focus.ranking.join(new.alternative(position))))


def _keep() -> None:
    """The uploader forgets its file when another question is opened."""
    file = st.session_state["newcomers"]
    st.session_state[_FILE] = file and (file.file_id, file.name, file.getvalue())


def _scored(focus: Focus, name: str, content: bytes) -> tuple[Ranking, list[str]]:
    reading = read(content, name, ReadOptions.from_dict({"formats": focus.model.formats_}))
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # The page lists the unseen levels itself.
        return Ranking(focus.model, reading.table), [note.text for note in reading.notes if note.warning]
