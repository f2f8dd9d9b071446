"""Several people mark the same alternatives: the choice of the column that names them, and the offer to make it."""

from functools import partial

import streamlit as st

from hci_core.projects import roles
from hci_core.projects.project import Project
from pages.common import text
from pages.common.controls import bound, guarded, keyed


def choose_evaluator(project: Project) -> None:
    """Drawn only where most names repeat, or it has been chosen."""
    tree = project.hierarchy
    if tree.id is None or not (tree.evaluator or project.data.repeats_names(tree.id)):
        return
    taken = (tree.id, tree.target.column, tree.row_weight, tree.split_by)
    st.selectbox(
        "Names of the evaluators",
        list(dict.fromkeys(["", tree.evaluator or "", *(name for name in project.data.columns if name not in taken)])),
        format_func=lambda name: name or "No panel",
        help="Where several people mark each alternative, a row each. It is then ranked once, on their mean marks.",
        **bound("evaluator", tree.evaluator or "", lambda name: roles.choose_evaluator(project, name or None)),
    )


def panel_in_question(project: Project) -> tuple[str, str] | None:
    """The columns of names and of evaluators, while the user has yet to say whether they are a panel's."""
    tree = project.hierarchy
    if project.draft_error or tree.evaluator or (found := project.data.likely_panel(tree.id)) is None:
        return None
    is_taken = set(found) & {tree.target.column, tree.row_weight, tree.split_by}
    return None if is_taken or st.session_state.get(_declined(project, found)) else found


def _declined(project: Project, columns: tuple[str, str]) -> str:
    return keyed("declined_panel", (project.id, columns))


def offer_panel(project: Project) -> None:
    if (found := panel_in_question(project)) is None:
        return
    (names, evaluator), declined = found, _declined(project, found)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.notice(
            f"The names in “{names}” repeat, once for each “{evaluator}”, and every row is now ranked on its own. "
            "Are these several people's marks for the same alternatives?"
        )
        accept = guarded(partial(roles.choose_panel, project, names, evaluator))
        st.button("Yes, rank on the mean marks", key="accept_panel", type="primary", on_click=accept)
        st.button("No", key="decline_panel", on_click=st.session_state.update, args=({declined: True},))
