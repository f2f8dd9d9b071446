"""Widgets that show something the project holds, and change it there, against what this tab had seen."""

import hashlib
import math
import time
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from hci_core.errors import InputError
from pages.common.changes import this_tab

# Seconds. A click on a page that is still being redrawn reports a widget's old value, which would undo an Undo. Longer
# suits slower pages, and ignores for longer a user who does choose that value again.
_ECHO = 2


def bound(key: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and calls `change` with a new one: `st.toggle("x", **bound(...))`.

    The project stays the only truth: after a refused change, an undo or a change made elsewhere, the widget follows it.
    """
    overruled = this_tab().overruled
    if key not in st.session_state:
        st.session_state[key] = value
    elif (shown := st.session_state[key]) != value:
        st.session_state[key], overruled[key] = value, (shown, time.monotonic())

    def changed() -> None:
        new = st.session_state[key]
        old, since = overruled.get(key, (None, -math.inf))
        if time.monotonic() - since > _ECHO or old != new:
            change(new)

    return {"key": key, "on_change": guarded(changed)}


def pressed(key: str, action: Callable[[], object], *, about: object) -> dict[str, Any]:
    """Keywords for a button whose meaning moves: `st.button("Remove", **pressed("remove", drop, about=rule))`.

    It acts once, and a late click meant for what it was `about` before does nothing.
    """
    unspent = [action]
    return {"key": keyed(key, about), "on_click": guarded(lambda: unspent and unspent.pop()())}


def keyed(key: str, about: object) -> str:
    """A key that makes the widget a new one whenever the `repr` of its subject is another."""
    return f"{key}--{hashlib.sha256(repr(about).encode()).hexdigest()[:10]}"


def guarded(action: Callable[[], object]) -> Callable[[], None]:
    """A widget callback whose refusal is shown at the top of the page.

    The router guards a page's own script, but not a rerun of a fragment or a dialog alone: change things there in this.
    """
    tab = this_tab()

    def callback() -> None:
        before = dict(tab.seen.revisions)
        try:
            with tab.changing():
                action()
        except InputError as error:
            tab.refusal = str(error)
        if (tab.refusal or tab.seen.revisions != before) and _is_fragment_run():
            st.rerun()  # Messages and Undo lie outside the fragment.

    return callback


def _is_fragment_run() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)
