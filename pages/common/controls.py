"""Widgets that show something the project holds, and change it there, against what this tab had seen."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from hci_core.errors import InputError
from pages.common.changes import this_tab
from pages.common.typed import save_typed_text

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
        nonlocal value
        new = st.session_state.get(key, value)
        old, since = overruled.get(key, (None, -math.inf))
        # Streamlit also calls this for a widget that has gone, if the browser still reported it.
        if new != value and not (new == old and time.monotonic() - since < _ECHO):
            value = new
            change(new)

    return {"key": key, "on_change": guarded(changed)}


def pressed(key: str, action: Callable[[], object], *, about: object) -> dict[str, Any]:
    """Keywords for a button whose meaning moves: `st.button("Remove", **pressed("remove", drop, about=rule))`.

    It acts once, and a late click still goes to what it was `about` when the user saw it.
    """
    unspent = [action]
    return {"key": keyed(key, about), "on_click": guarded(lambda: unspent and unspent.pop()())}


def with_values(action: Callable[..., object], *keys: str) -> Callable[[], None]:
    """A callback that gives `action` the values of these widgets, unless a late click finds them gone."""

    def callback() -> None:
        if all(key in st.session_state for key in keys):
            action(*(st.session_state[key] for key in keys))

    return callback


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
            with _uninterrupted(), tab.changing():
                save_typed_text(tab)  # It came before the click, but Streamlit runs callbacks before the router.
                action()
        except InputError as error:
            tab.refusal = str(error)
        if (tab.refusal or tab.seen.revisions != before) and _is_fragment_run():
            st.rerun()  # Messages and Undo lie outside the fragment.

    return callback


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """After a newer click, Streamlit would end the callback as it reads the session's state, and never call it again.

    It has no public way to put that off. `test_router.py` tells if this one stops working.
    """
    context = get_script_run_ctx()
    attributes = vars(context.session_state) if context else {}
    check, attributes["_yield_callback"] = attributes.get("_yield_callback"), lambda: None
    try:
        yield
    finally:
        attributes["_yield_callback"] = check


def _is_fragment_run() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)
