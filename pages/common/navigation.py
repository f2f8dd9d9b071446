"""The pages, and the ways from one to another. A page is named by its file: "data", "train" and so on."""

from pathlib import Path
from typing import Any, NoReturn

import streamlit as st

from pages.common import address
from pages.common.text import literal

PAGES = {
    "data": "table",
    "hierarchy": "account_tree",
    "preferences": "thumbs_up_down",
    "train": "model_training",
    "model": "tune",
    "ranking": "leaderboard",
    "explain": "lightbulb",
    "compare": "compare_arrows",
}
ONWARDS: dict[str, Any] = {"type": "primary", "icon": ":material/arrow_forward:", "icon_position": "right"}


def page(name: str) -> st.Page:
    return st.Page(_path(name), title=name.title(), icon=f":material/{PAGES[name]}:", default=name == "data")


def all_pages() -> list[st.Page]:
    return [page(name) for name in PAGES]


def go_to(name: str, **parameters: str) -> NoReturn:
    """Switch page now. `parameters` go in its URL."""
    st.switch_page(page(name), query_params=_with_project(parameters))


def link(name: str, label: str, **parameters: str) -> None:
    """A quiet link to a page. `parameters` go in its URL."""
    st.page_link(page(name), label=literal(label), query_params=_with_project(parameters))


def next_step(name: str, label: str, **parameters: str) -> None:
    """The page's one obvious next step, drawn as a primary button."""
    if st.button(literal(label), key=f"next_{name}", **ONWARDS):
        go_to(name, **parameters)


def _path(name: str) -> Path:
    return Path(__file__).resolve().parents[1] / f"{name}.py"


def _with_project(parameters: dict[str, str]) -> dict[str, str]:
    token = st.session_state.get(address.PROJECT)
    return {address.PROJECT: token, **parameters} if token else parameters
