"""The drawing of the tree on a page."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st

from hci_core.hierarchy import Hierarchy
from hci_core.present.tree import Card, tree_html

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def show_tree(
    hierarchy: Hierarchy,
    cards: Mapping[str, Card] | None = None,
    *,
    key: str,
    selected: str | None = None,
    on_select: Callable[[str], object] | None = None,
) -> None:
    """Draw the tree. With `on_select` its cards can be clicked, and it gets the node's name before the page reruns."""
    nodes = hierarchy.nodes

    def report_click() -> None:
        clicked = st.session_state.get(key, {}).get("clicked")
        if on_select and clicked in nodes:
            on_select(clicked)

    data = {
        "html": tree_html(hierarchy, cards, selected=selected, clickable=on_select is not None),
        "nodes": nodes,
        "path": hierarchy.path(selected) if selected in nodes else (),
    }
    # Registered on each run, since the registry belongs to the running server and this module may outlive it.
    mount = st.components.v2.component("hci_tree", html='<div class="host"></div>', js=_SCRIPT)
    mount(key=key, data=data, on_clicked_change=report_click)
