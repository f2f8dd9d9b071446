"""Widgets that show something the project holds, and change it there."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from hci_core.errors import InputError
from pages.common.text import notice

_REFUSAL = "refusal"


def bound(key: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and calls `change` with a new one: `st.toggle("x", **bound(...))`.

    The project stays the only truth: after a refused change, or one made on another page, the widget follows it.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": guarded(lambda: change(st.session_state[key]))}


def guarded(action: Callable[[], object]) -> Callable[[], None]:
    """A widget callback whose refusal is shown at the top of the page."""

    def callback() -> None:
        try:
            action()
        except InputError as error:
            st.session_state[_REFUSAL] = str(error)

    return callback


def show_refusal() -> None:
    if message := st.session_state.pop(_REFUSAL, None):
        notice(message, "error")
