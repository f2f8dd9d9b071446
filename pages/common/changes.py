"""What one browser tab has seen of its project, and what it has yet to be told about its changes."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from hci_core.projects.project import Project
from hci_core.projects.revisions import Seen
from hci_core.projects.state import Step
from pages.common.session import current_project
from pages.common.text import literal, notice

_TAB = "browser_tab"
_MOST_NOTES = 4  # More would make a toast too long to read before it goes.


@dataclass
class BrowserTab:
    project: Project | None
    seen: Seen
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    refusal: str | None = None
    toasts: list[tuple[str, str]] = field(default_factory=list)
    # By key: a value that a widget lost in a run which has not finished, and when.
    overruled: dict[str, tuple[Any, float]] = field(default_factory=dict)
    settled_text: str | None = None  # The id of the last typed text that was saved or given up.
    typing: tuple[Step, float] | None = None  # The step of Undo that further typing joins, and when it began.

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A change made in here is refused if it touches what this tab has not seen. Its notes are told."""
        try:
            with self.project.against(self.seen) if self.project else nullcontext():
                yield
        finally:
            steps, self.seen.steps = self.seen.steps, []
            for step in (step for step in steps if step.notes):
                more = len(step.notes) - _MOST_NOTES
                self.tell(" ".join([*step.notes[:_MOST_NOTES], *([f"And {more} more."] if more > 0 else [])]))

    def tell(self, message: str, icon: str = "info") -> None:
        """Say something in a toast, when the page is next drawn."""
        self.toasts.append((message, icon))

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Around a page. A change made while it runs answers a click on the page as it was drawn before."""
        drawn = self.project.seen().revisions if self.project else {}
        if drawn != self.seen.revisions and not self.refusal:
            self.tell("This project has been changed in another tab.", "sync")
        try:
            with self.changing():
                yield
            self.overruled.clear()
        finally:
            own = self.seen.revisions
            own |= {aspect: max(revision, own.get(aspect, 0)) for aspect, revision in drawn.items()}

    def show_messages(self) -> None:
        if self.refusal:
            with st.container(key="refusal"):
                notice(self.refusal, "error")
            self.refusal = None
        while self.toasts:
            message, icon = self.toasts[0]
            st.toast(literal(message), icon=f":material/{icon}:", duration="long")
            del self.toasts[:1]


def this_tab() -> BrowserTab:
    project, tab = current_project(), st.session_state.get(_TAB)
    if tab is None or tab.project is not project:
        tab = st.session_state[_TAB] = BrowserTab(project, project.seen() if project else Seen({}))
    return tab
