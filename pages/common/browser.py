"""The script that runs on every page, and the text of the YAML editor that it delivers, wherever the user has gone."""

import difflib
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st

from hci_core.errors import InputError
from hci_core.projects.project import Project
from hci_core.projects.revisions import ConflictError
from pages.common.changes import BrowserTab
from pages.common.controls import pressed
from pages.common.text import caption, notice_with_buttons

KEY = "browser"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# Seconds of typing that make one step of Undo. Longer leaves room for more other steps, and makes Undo coarser.
_ONE_STEP = 60


@dataclass(frozen=True)
class Unsaved:
    id: str
    text: str
    error: InputError


def save_typed_text(tab: BrowserTab) -> Unsaved | None:
    """The browser repeats the text with every click until it is settled, so each run is another attempt."""
    typed = (st.session_state.get(KEY) or {}).get("typed")
    if not (tab.project and typed) or typed["tab"] != tab.id or typed["id"] == tab.settled_text:
        tab.typing = None  # The user has turned to something else.
        return None
    project, bases, now = tab.project, typed["bases"], time.monotonic()
    step, began = tab.typing if tab.typing and now - tab.typing[1] < _ONE_STEP else (None, now)
    try:
        with tab.changing(), project.change():
            revision = project.state.revision
            project.extend(step)
            project.type_hierarchy(typed["text"], over=project.draft if project.draft in bases else bases[0])
    except InputError as error:
        return Unsaved(typed["id"], typed["text"], error)
    state, tab.settled_text = project.state, typed["id"]
    tab.typing = (state.undo[-1], began) if state.revision == revision + 1 and state.undo else None
    return None


def run_script(tab: BrowserTab, unsaved: Unsaved | None) -> None:
    data = {
        "project": tab.project and tab.project.id,
        "tab": tab.id,
        "settled": tab.settled_text,
        "retry": bool(unsaved and not isinstance(unsaved.error, ConflictError)),
    }
    mount = st.components.v2.component("hci_browser", js=_SCRIPT)
    mount(key=KEY, data=data, on_typed_change=lambda: None)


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
