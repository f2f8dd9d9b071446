"""Save the text of the YAML editor, which the browser delivers wherever the user has gone."""

import time
from dataclasses import dataclass

import streamlit as st

from hci_core.errors import InputError
from pages.common.changes import BrowserTab

KEY = "browser"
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
