"""Data: bring a table, see what was read, and say what to learn."""

from functools import partial

import streamlit as st

from hci_core.present.style import count, shorten
from hci_core.projects import archive, store, table_changes
from hci_core.projects.project import Project
from hci_core.tables import ReadOptions
from hci_core.tables.text import listed
from pages.common import text, view
from pages.common.controls import bound
from pages.common.navigation import next_step
from pages.common.reading import show_reading, show_warnings
from pages.common.session import current_project
from pages.common.stated import ranking_button
from pages.data_page import evidence
from pages.data_page.columns import show_columns
from pages.data_page.entering import enter
from pages.data_page.goal import show_goal
from pages.data_page.panel import panel_in_question
from pages.data_page.replacing import is_replacing, set_replacing, show_replacing
from pages.data_page.rows import show_rows
from pages.data_page.welcome import welcome


def project_menu(project: Project) -> None:
    with st.popover("Project", icon=":material/folder:", key="project_menu"):
        st.text_input("Name", max_chars=80, **bound("project_name", project.name[:80], project.rename))
        st.download_button(
            "Download project",
            lambda: archive.pack(project),
            file_name=project.name + archive.SUFFIX,
            mime="application/zip",
            icon=":material/download:",
            on_click="ignore",
            key="download_project",
            width="stretch",
        )
        text.caption("Every change is saved as you go. This page's link opens the project again.")
        with st.expander("Delete this project", key="delete_menu"):
            text.sentence("Its table, hierarchy, answers and runs will be gone for good.")
            if st.button("Delete for good", key="delete_project", icon=":material/delete:"):
                store.delete(project.id)
                enter(None)
                st.rerun()


def how_it_was_read(project: Project) -> None:
    def reread(options: ReadOptions, label: str) -> None:
        table_changes.reread(project, options, label=label)

    show_reading(project.data.reading, project.state.table.options, reread, key="reading")


def offer_next_step(project: Project) -> None:
    """A stated model that only lacks the latest rows, such as a late bid, needs no further choice."""
    run = project.shown
    if run and run.stated and project.changes_since(run) == ["data"] and not project.draft_error:
        ranking_button(project, "Update the ranking", key="next_ranking")
    elif not panel_in_question(project):  # Otherwise its answer is the next step.
        next_step("hierarchy", "Arrange the criteria")


def show_project(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        top = st.container()
        st.button("Replace table", key="start_replacing", icon=":material/sync:", on_click=partial(set_replacing, True))
        project_menu(project)
        if st.button("New project", key="new_project", icon=":material/add:", help="This one stays saved."):
            enter(None)
            st.rerun()
        onwards = st.container(width="content")
    with top, st.spinner("Reading the file…"):
        (rows, columns), alternatives = project.table.shape, project.data.count(project.hierarchy)
    with onwards:
        offer_next_step(project)
    size = count(alternatives, "alternative") + (f" in {rows:,} rows" if alternatives < rows else "")
    with top:
        text.title(shorten(project.name, 24), f"{size}, {count(columns, 'column')}")
    notes, used = project.data.reading.notes, project.data.columns_used_by(project.hierarchy)
    unfilled = [name for name in dict(project.state.table.edits.added_columns) if name in used]
    unfilled = [name for name in unfilled if not project.data.columns[name].distinct]
    with st.container():
        show_warnings(notes, project.data.columns_of_interest(project.hierarchy))
        evidence.show_survey(project)
        if unfilled:
            text.notice(
                f"Fill in {listed([f'“{name}”' for name in unfilled])} under “Rows”. Each cell is saved at once."
            )
        else:
            show_goal(project)
        if notes and not notes[0].warning:
            text.caption(notes[0].text + (" There is more under “How it was read”." if notes[1:] else ""))
    tabs = {
        "columns": ("Columns", show_columns),
        "rows": ("Rows", show_rows),
        "reading": ("How it was read", how_it_was_read),
        "evidence": ("Rate a few, or bring pairs", evidence.show_evidence),
    }
    has_doubts = any(note.warning and note.rows and note.column is None for note in notes)
    tab, show = view.open_tab(
        tabs, key="data_view", first="rows" if unfilled else "reading" if has_doubts else "columns"
    )
    with tab:
        show(project)


if (opened := current_project()) is None:
    welcome()
elif is_replacing():
    show_replacing(opened)
else:
    show_project(opened)
