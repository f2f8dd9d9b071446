"""The script that runs on every page, and the notice of typed text that could not be saved."""

import difflib
from functools import partial
from pathlib import Path

import streamlit as st

from hci_core.projects.project import Project
from hci_core.projects.revisions import ConflictError
from pages.common.changes import BrowserTab
from pages.common.controls import pressed
from pages.common.text import caption, notice_with_buttons
from pages.common.typed import KEY, Unsaved

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def run_script(tab: BrowserTab, unsaved: Unsaved | None) -> None:
    data = {
        "project": tab.project and tab.project.id,
        "revision": tab.project and tab.project.state.revision,
        "tab": tab.id,
        "settled": tab.settled_text,
        "retry": bool(unsaved and not isinstance(unsaved.error, ConflictError)),
    }
    mount = st.components.v2.component("hci_browser", js=_SCRIPT)
    mount(key=KEY, data=data, on_typed_change=lambda: None, on_outdated_change=lambda: None)


def show_unsaved(tab: BrowserTab, project: Project, unsaved: Unsaved) -> None:
    def give_up() -> None:
        tab.settled_text = unsaved.id

    def insist(over: str) -> None:
        project.type_hierarchy(unsaved.text, over=over)
        give_up()

    is_conflict = isinstance(unsaved.error, ConflictError)
    why = "The hierarchy was changed elsewhere." if is_conflict else f"{unsaved.error} It is retried every few seconds."
    with notice_with_buttons(
        f"Your typed hierarchy is not saved yet. This tab keeps it. {why}", "warning", key="unsaved"
    ):
        with st.popover("Differences", key="unsaved_differences"):
            caption("Lines with − are only in the saved text, and lines with + only in yours.")
            lines = difflib.unified_diff(project.draft.splitlines(), unsaved.text.splitlines(), lineterm="", n=1)
            st.code("\n".join(line for line in list(lines)[2:] if not line.startswith("@@")), language="diff")
        if is_conflict:
            keep = pressed("keep_typed", partial(insist, project.draft), about=unsaved.id)
            st.button("Save mine", help="Undo then brings the other text back.", **keep)
        st.button("Discard mine", **pressed("discard_typed", give_up, about=unsaved.id))
