"""The project's one Undo and Redo, in the bar at the top of every page."""

from functools import partial

import streamlit as st

from hci_core.projects.project import Project
from hci_core.projects.state import State
from pages.common.changes import BrowserTab
from pages.common.controls import guarded
from pages.common.text import literal

# The fields of the state that a step can touch, and the page that shows each. The first that differs counts.
_SHOWN_ON = {
    "table": "Data",
    "pairs": "Data",
    "name": "Data",
    "runs": "Compare",
    "draft": "Hierarchy",
    "opinions": "Preferences",
    "source": "Train",
}


def undo_buttons(tab: BrowserTab, project: Project, page: str) -> None:
    """`page` is the title of the page on screen."""
    with st.container(horizontal=True, wrap=False, gap=None, vertical_alignment="center", key="history"):
        for way, steps in (("undo", project.state.undo), ("redo", project.state.redo)):
            named = literal(f"{way.title()}: {steps[-1].label}") if steps else way.title()
            st.button(
                named,
                key=way,
                type="tertiary",
                icon=f":material/{way}:",
                help=named if steps else f"There is nothing to {way}.",
                disabled=not steps,
                on_click=guarded(partial(_travel, tab, project, way, page)),
            )


def _travel(tab: BrowserTab, project: Project, way: str, page: str) -> None:
    with project.change():
        before = project.state
        getattr(project, way)()
        after = project.state
    step, home = (after.redo if way == "undo" else after.undo)[-1], _home(before, after)
    if home != page or step.notes:
        notes = " ".join(step.notes) if way == "redo" else "All that went with it is as it was." if step.notes else ""
        tab.tell(f"{way.title()}ne: {step.label}. {notes}", way)
    if before.opinions.answers != after.opinions.answers:
        from hci_core.projects.answers import follow_answers  # Loads torch, which the first page does without.

        follow_answers(project)


def _home(before: State, after: State) -> str | None:
    if before.opinions.ratings != after.opinions.ratings:
        return "Data"
    return next((page for name, page in _SHOWN_ON.items() if getattr(before, name) != getattr(after, name)), None)
