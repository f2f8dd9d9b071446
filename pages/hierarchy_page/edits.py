"""Changes to a project's hierarchy from the page: applied or refused whole, and open to undo."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

import streamlit as st

from hci_core.errors import InputError
from hci_core.projects.project import Project
from pages.common.text import literal

TAB = "hierarchy_tab"
YAML_TAB, CONTROLS_TAB, GUIDE_TAB = "YAML", "Controls", "Guide"
_UNDO_STEPS = 30  # Each keeps a copy of the text in memory.


class Edits:
    """Made anew on each run. Its methods serve as widget callbacks, so the page is drawn from their result."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.hierarchy = project.hierarchy
        self.memory: dict[str, Any] = st.session_state.setdefault(
            f"hierarchy_page_{project.id}", {"earlier": [], "shown": {}}
        )

    @property
    def selected(self) -> str:
        name = self.memory.get("selected")
        return name if name in self.hierarchy.nodes else self.hierarchy.root

    def label(self, name: str) -> str:
        """A node's label, with its name where another node has the same label: widgets tell options apart by text."""
        return self._labels.get(name, name)

    @cached_property
    def _labels(self) -> dict[str, str]:
        labels = {name: self.hierarchy.label(name) for name in self.hierarchy.nodes}
        uses = Counter(labels.values())
        return {name: label if uses[label] == 1 else f"{label} ({name})" for name, label in labels.items()}

    def select(self, name: str) -> None:
        self.memory["selected"] = name
        st.session_state[TAB] = CONTROLS_TAB

    def apply(self, edit: Callable[..., str], /, *arguments: Any, **options: Any) -> bool:
        """Run one of the functions of `hci_core.hierarchy.editing` on the text. False if it was refused."""
        try:
            text = edit(self.project.draft, *arguments, **options)
        except InputError as error:
            self.refuse(error)
            return False
        if fault := self.project.data.fault(text):
            self.refuse(fault)
        else:
            self.replace(text)
        return self.project.draft == text

    def callback(self, edit: Callable[..., str], /, *arguments: Any, **options: Any) -> Callable[[], None]:
        """`apply`, put off until a button is pressed."""

        def pressed() -> None:
            self.apply(edit, *arguments, **options)

        return pressed

    def replace(self, text: str) -> None:
        """Take a whole new text, even one with an error: the editor then shows where it is."""
        before = self.project.draft
        try:
            self.project.set_hierarchy(text)
        except InputError as error:
            self.refuse(error)
        if self.project.draft != before:
            self.memory["earlier"] = [*self.memory["earlier"], before][-_UNDO_STEPS:]

    @property
    def can_undo(self) -> bool:
        return bool(self.memory["earlier"])

    def undo(self) -> None:
        if earlier := self.memory["earlier"]:
            self.replace(earlier[-1])
            if self.project.draft == earlier[-1]:
                self.memory["earlier"] = earlier[:-1]

    def refuse(self, error: InputError) -> None:
        """Say why, in a toast since the control may be anywhere on a long page, and put the controls back."""
        self.memory["refusal"] = getattr(error, "message", str(error))
        self.memory["shown"].clear()

    def show_refusal(self) -> None:
        if refusal := self.memory.pop("refusal", None):
            st.toast(literal(f"Not changed. {refusal}"), icon=":material/error:", duration="long")

    def bind(self, key: str, node: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
        """The arguments that make a widget show `value`, as the text has it for `node`, and pass on a change.

        The widget is reset only when the text changes, so that input in progress is left alone.
        """
        if key not in st.session_state or self.memory["shown"].get(key) != (node, value):
            st.session_state[key] = value
            self.memory["shown"][key] = node, value
        return {"key": key, "on_change": lambda: change(st.session_state[key])}
