"""Things to learn from when the table has no target: pairs, a survey's choices, or a few ratings."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from hci_core.present.style import count
from hci_core.projects import evidence, opinions, roles, runs, table_changes
from hci_core.projects.project import Project
from hci_core.tables.text import listed
from pages.common import text
from pages.common.controls import bound, guarded, with_values
from pages.common.grid import Cells, editable_grid
from pages.common.navigation import go_to

_MOST_TO_RATE = 1000  # Rows in the grid. More make every click slow.
_USUAL_CLASSES = ("poor", "fair", "good")


def show_survey(project: Project) -> None:
    layout = project.data.possible_survey
    if layout is None:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            unfold = bound(
                "survey",
                bool(project.state.table.survey),
                lambda on: table_changes.set_survey(project, layout if on else None),
            )
            st.toggle("Each row is a choice from a survey", **unfold)
            text.caption(
                f"Options {listed(layout.options)} are described by {listed(list(layout.attributes))}, and "
                f"“{layout.choice}” says which was taken. Each option becomes an alternative."
            )
        if project.state.table.survey and not project.draft_error:
            tree = project.hierarchy
            st.selectbox(
                "Who chose",
                ["", *(name for name in project.data.columns if name not in (tree.id, *layout.attributes))],
                format_func=lambda name: name or "Not recorded",
                help="One person's choices then stay together when some are held out to test the model.",
                width=240,
                **bound("split_by", tree.split_by or "", lambda name: roles.choose_split(project, name or None)),
            )


def show_evidence(project: Project) -> None:
    ratings, pairs = st.columns([5, 2], gap="large")
    with ratings:
        _show_ratings(project)
    with pairs:
        _show_pairs(project)


def _show_pairs(project: Project) -> None:
    def take(file: Any) -> None:
        if file:
            opinions.set_pairs(project, file.name, file.getvalue())

    if (file := project.state.pairs) is None:
        label = "Or bring pairs: two columns of names, “better” and “worse”"
        st.file_uploader(label, key="pairs_file", on_change=guarded(with_values(take, "pairs_file")))
        text.caption(f"Name the alternatives as this project does: {listed(_some_names(project))}, say.")
        return
    with text.refusals():
        pairs, ties = evidence.listed_pairs(project.folder, project.inputs)
        also = f" and {count(len(ties), 'tie')}" if ties else ""
        text.notice(f"{file.file.name} gives {count(len(pairs), 'pair')}{also}.", "success")
        if pairs:
            text.caption("The first says that {} is better than {}.".format(*project.titles[list(pairs[0])]))
        for note in evidence.notes_on_pairs(project.folder, file, project.data):
            text.notice(note, "warning")
    with st.container(horizontal=True):
        st.button("Remove", key="remove_pairs", on_click=guarded(lambda: opinions.remove_pairs(project)))
        _train_on(project, "pairs")


def _some_names(project: Project) -> list[str]:
    rows = project.data.leading_rows(project.hierarchy)
    return (project.names if rows is None else project.names.iloc[pd.unique(rows)]).head(2).tolist()


def _train_on(project: Project, source: str) -> None:
    if st.button(f"Train on these {source}", key=f"train_on_{source}", icon=":material/play_arrow:"):
        project.learn_from(source)
        with st.spinner("Starting…"):
            runs.start_training(project)
        go_to("train")


def _show_ratings(project: Project) -> None:
    said = project.opinions
    ratings = dict(said.ratings)

    def set_classes(classes: str) -> None:
        opinions.set_rating_classes(project, [name.strip() for name in classes.split(",") if name.strip()])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.radio(
            "Rate the ones you know, and the model scores the rest",
            [False, True],
            format_func=lambda classes: "With classes" if classes else "With scores (higher is better)",
            horizontal=True,
            disabled=bool(ratings),
            **bound(
                "rate_with", bool(said.levels), lambda on: opinions.set_rating_classes(project, _USUAL_CLASSES * on)
            ),
        )
        if said.levels:
            st.text_input("Classes, from worst to best", **bound("rating_classes", ", ".join(said.levels), set_classes))
        if ratings:
            clear = guarded(lambda: opinions.clear_ratings(project))
            st.button(f"Clear {count(len(ratings), 'rating')}", key="clear_ratings", on_click=clear)
            _train_on(project, "ratings")
    _rating_grid(project)
    if aside := opinions.set_aside(project)[1]:
        text.caption(f"{count(aside, 'rating')} set aside, until the table has those alternatives again.")


def _rating_grid(project: Project) -> None:
    said, table = project.opinions, project.table
    if project.hierarchy.evaluator and not project.draft_error:
        screening, _ = project.data.screening(project.state.hierarchy_text)
        table = screening.table.set_axis(screening.panel.first_rows) if screening.panel else table
    rows = table.index[:: math.ceil(len(table) / _MOST_TO_RATE)].union(pd.Index(list(dict(said.ratings)), dtype=int))
    criteria = [name for name in project.hierarchy.criteria if name in table.columns]
    grid = table.loc[rows, criteria].add_prefix("value of ")  # So that no column of the user's is called "rating".
    grid.insert(0, "name", project.names.loc[rows])
    grid.insert(0, "rating", pd.Series(dict(said.ratings), dtype="str" if said.levels else float))

    def save(cells: Cells) -> None:
        opinions.rate(project, {row: rating for (row, _), rating in cells.items()})

    config = st.column_config
    rating = (
        config.SelectboxColumn("Your rating", options=said.levels)
        if said.levels
        else config.NumberColumn("Your rating")
    )
    columns = {"rating": rating, "name": "Alternative", **{f"value of {name}": name for name in criteria}}
    editable_grid(grid, ["rating"], save, rows=(project.data.row_key, said.levels), key="ratings", columns=columns)
    if len(rows) < len(table):
        text.caption(f"{len(rows):,} rows from across the table are offered.")
