"""Data: bring a table, see what was read, and say what to learn."""

import streamlit as st

from hci_core.present.style import count, shorten
from hci_core.projects import archive, store
from hci_core.projects.project import Project
from pages.common import text
from pages.common.controls import bound
from pages.common.navigation import next_step
from pages.common.session import current_project, use_project
from pages.data_page import evidence, reading
from pages.data_page.goal import show_goal
from pages.data_page.welcome import welcome

MOST_WARNINGS = 3  # More would push the table itself down the page.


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
                use_project(None)
                st.rerun()


def show_project(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        top = st.container()
        project_menu(project)
        if st.button("New project", key="new_project", icon=":material/add:", help="This one stays saved."):
            use_project(None)
            st.rerun()
        next_step("hierarchy", "Arrange the criteria")
    with top, st.spinner("Reading the file…"):
        rows, columns = project.table.shape
    with top:
        text.title(shorten(project.name, 32), f"{count(rows, 'alternative')}, {count(columns, 'column')}")
    notes = project.data.reading.notes
    with st.container():
        for note in [note for note in notes if note.warning][:MOST_WARNINGS]:
            text.notice(note.text, "warning")
        evidence.show_survey(project)
        show_goal(project)
        if notes and not notes[0].warning:
            text.caption(notes[0].text + (" There is more under “How it was read”." if notes[1:] else ""))
    views = {
        "Columns": reading.show_columns,
        "Rows": reading.show_rows,
        "How it was read": reading.show_reading,
        "Bring pairs": evidence.show_pairs,
        "Rate a few": evidence.show_ratings,
    }
    for tab, show in zip(st.tabs(list(views), key="data_view", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                show(project)


if opened := current_project():
    show_project(opened)
else:
    welcome()
