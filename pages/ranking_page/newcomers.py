"""Score and explain a new file with the model as it is."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.errors import DataWarning, InputError
from hci_core.explain.breakdown import breakdown
from hci_core.explain.ranking import Ranking
from hci_core.export import spreadsheet
from hci_core.export.results import results_csv
from hci_core.present import rankings
from hci_core.projects.runs import OpenRun
from hci_core.tables import find_column, read
from hci_core.tables.carrying import CarriedReading, read_like
from hci_core.tables.row_names import names_in_file
from hci_core.tables.text import listed
from hci_core.tables.values import naming_rows
from pages.common.picker import MOST_LISTED, picker
from pages.common.reading import Brought, bring_file, brought, show_warnings
from pages.common.results_grid import show_ranking
from pages.common.text import bullets, caption, notice, sentence
from pages.explain_page import why
from pages.explain_page.focus import Focus

_FILE = "newcomers"


@dataclass
class _Scored:
    ranking: Ranking
    position: int  # Of the alternative that is explained.

    def choose(self, position: int) -> None:
        self.position = position


def show(opened: OpenRun, tools: DeltaGenerator) -> None:
    tree, lead = opened.hierarchy, st.container()
    needed = list(dict.fromkeys([*tree.criteria, *(requirement.column for requirement in tree.require)]))
    left, right = st.columns([7, 5], gap="medium")
    with right:
        bring_file("A file of new alternatives", key=_FILE, label_visibility="collapsed")
    if (file := brought(_FILE)) is None:
        with lead:
            sentence("Bring a file of new alternatives, and this model will score and explain them.", lead=True)
        with left:
            sentence(f"It needs the columns {listed(needed, most=40)}.")
            caption(
                "It is read as your table was. Nothing is retrained, and your table stays as it is. To rank a late "
                "entry with the others, add it to your own file and use Replace table on the Data page."
            )
        return
    try:
        with left, st.spinner("Reading the file…"):
            found = file.cached("reading", lambda: _read(opened, file), opened.id)
    except InputError as error:
        file.show_failure(error, key="unread")
        return
    scored = None
    with left:
        try:
            with st.spinner("Scoring…"):
                scored = file.cached("scores", lambda: _scored(opened, found), opened.id, opened.hierarchy)
        except InputError as error:
            notice(str(error), "error")
    with right:
        used = {find_column(found.reading.table, name) for name in (*needed, tree.id or "")}
        show_warnings([*found.notes, *found.reading.notes], used)
        caption(" ".join(note.text for note in found.notes if not note.warning))
    if (how := st.expander("How it was read", key="newcomers_how", on_change="rerun")).open:
        with how:
            file.show_reading(found.options, found.reading, found.notes, key="newcomers_reading")
    if scored:
        with lead:
            sentence(rankings.new_file_sentence(scored.ranking, opened.ranking), lead=True)
        _show_scores(scored, file.name, left, right)
        _explain(Focus(opened), scored.ranking, scored.position, scored.choose)


def _show_scores(scored: _Scored, name: str, left: DeltaGenerator, right: DeltaGenerator) -> None:
    new = scored.ranking
    with left:
        shown = new.order[:MOST_LISTED]
        table = rankings.ranking_table(new, shown)
        show_ranking(table, key="newcomers_table", pick=lambda row: scored.choose(int(shown[row])), rows=7)
    with right:
        st.download_button(
            "Download the scores",
            lambda: results_csv(new),
            f"{Path(name).stem} scores.csv",
            spreadsheet.CSV_TYPE,
            key="newcomers_scores",
            icon=":material/download:",
            on_click="ignore",
        )
        if notes := rankings.cell_notes(new):
            bullets(notes)


def _explain(focus: Focus, new: Ranking, position: int, choose: Callable[[int], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Explain**", width="content")
        picker(new, position, "New alternative", "newcomer", choose)
    why.answer(focus, breakdown(focus.ranking.join(new.alternative(position))))


def _read(opened: OpenRun, file: Brought) -> CarriedReading:
    """As the run's own table was read, unless the user has said otherwise."""
    if file.options:
        return CarriedReading(file.options, read(file.content, file.name, file.options), [])
    given = replace(opened.run.inputs.table.options, formats=opened.model.formats_)
    return read_like(file.content, file.name, opened.data.reading, given)


def _scored(opened: OpenRun, found: CarriedReading) -> _Scored:
    unnamed = names_in_file(found.reading)
    # The page lists the unseen levels itself.
    with warnings.catch_warnings(action="ignore", category=DataWarning), naming_rows(unnamed):
        ranking = Ranking(opened.model, found.reading.table, unnamed=unnamed)
    return _Scored(ranking, int(ranking.order[0]))
