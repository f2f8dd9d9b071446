"""Offer to count values such as −9 or 999 as empty."""

from functools import partial

import streamlit as st

from hci_core.estimators.notices import codes_sentence
from hci_core.projects import codes
from hci_core.projects.project import Project
from hci_core.tables.text import listed
from pages.common import text
from pages.common.controls import pressed


def offer_codes(project: Project) -> None:
    """The doubt, and the click that settles it."""
    if found := suspected(project):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.notice(codes_sentence(project.hierarchy, found), "warning")
            codes_button(project)


def codes_button(project: Project, only: str | None = None) -> None:
    """For every criterion with a suspected code, or `only` one. Nothing is drawn if there is none."""
    found = {name: values for name, values in suspected(project).items() if only in (None, name)}
    if values := list(dict.fromkeys(code.replace("-", "−") for column in found.values() for code in column)):
        st.button(
            f"Count {listed(values, most=4)} as empty",
            icon=":material/edit:",
            help=text.literal(
                f"Writes the codes into the hierarchy, for {listed([*map(project.hierarchy.label, found)])}."
            ),
            **pressed("state_codes", partial(codes.state_codes, project, found), about=found),
        )


def suspected(project: Project) -> codes.Codes:
    return {} if project.draft_error else _suspected(project.id, project.inputs.fingerprint, project)


@st.cache_data(max_entries=16, show_spinner=False)
def _suspected(project_id: str, fingerprint: dict[str, str], _project: Project) -> codes.Codes:
    return codes.suspected(_project)
