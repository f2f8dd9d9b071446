"""Earlier projects: found, opened and deleted."""

import math
from functools import partial

import streamlit as st

from hci_core.present.style import count, shorten
from hci_core.projects import store
from pages.common import text
from pages.common.controls import guarded
from pages.data_page.entering import enter

_PER_PAGE = 5  # What fits beside the uploader.
_DOOMED = "project_to_delete"


def show_projects(projects: list[store.Summary]) -> None:
    if len(projects) > _PER_PAGE or st.session_state.get("project_search"):
        hint = f"Search {count(len(projects), 'project')} by name or file"
        search = st.text_input("Search", key="project_search", placeholder=hint, label_visibility="collapsed")
        projects = [summary for summary in projects if summary.matches(search)]
        if not projects:
            text.caption("No project has that in its name or its file's.")
    listing, first = st.container(gap=None), 0
    if (pages := math.ceil(len(projects) / _PER_PAGE)) > 1:
        first = (st.pagination(pages, key=f"project_page_of_{pages}") - 1) * _PER_PAGE
    with listing:
        for summary in projects[first : first + _PER_PAGE]:
            _line(summary)


def _line(summary: store.Summary) -> None:
    doom = partial(st.session_state.__setitem__, _DOOMED)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        chosen = st.button(
            text.literal(shorten(summary.name, 30)),
            key=f"recent_{summary.id}",
            type="tertiary",
            icon=":material/error:" if summary.fault else ":material/folder_open:",
        )
        st.space("stretch")
        runs = "" if summary.fault else f"{count(summary.n_runs, 'run')} · "
        st.caption(f"{runs}{summary.changed:%d %b %Y, %H:%M}", width="content")
        bin_icon = ":material/delete:"
        st.button(
            bin_icon, key=f"delete_{summary.id}", type="tertiary", help="Delete", on_click=doom, args=[summary.id]
        )
    if st.session_state.get(_DOOMED) == summary.id:
        with st.container(border=True):
            text.sentence(f"“{summary.name}” will be gone for good, with its table, hierarchy, answers and runs.")
            with st.container(horizontal=True):
                st.button("Delete for good", key="delete_for_good", on_click=guarded(partial(store.delete, summary.id)))
                st.button("Keep it", key="keep_project", on_click=doom, args=[None])
    if chosen:
        with text.refusals():
            enter(store.open_project(summary.id))
            st.rerun()
