"""Show text as it was written. Streamlit reads Markdown in nearly every label, and users' names are not Markdown."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from hci_core.errors import InputError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, e-mail addresses, emoji codes and arrows are found after backslashes are read; an invisible joiner stops them.
_FOUND_LATER = re.compile(r":(?=//|[\w+/-]+:)|www(?=\.)|@(?=\w)|<(?=-)|-(?=[->])|[<>~](?==)", re.IGNORECASE)
_ICONS = {"info": "info", "success": "check_circle", "warning": "warning", "error": "error"}


def literal(text: object) -> str:
    """Markdown that shows exactly `text`. Use it on users' text in any widget label, option, metric or help."""
    joined = _FOUND_LATER.sub("\\g<0>\u2060", str(text).strip())
    return re.sub(r"\s*\n\s*", "  \n", _PUNCTUATION.sub(r"\\\g<0>", joined))


def title(text: str, lead: str = "") -> None:
    """The top of a page: its title, and beside it a line on what the page is for."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="page_title"):
        st.title(literal(text), anchor=False, width="content")
        if lead:
            st.caption(literal(lead), width="content")


def heading(text: str, *, help: str | None = None) -> None:
    st.subheader(literal(text), anchor=False, help=help)


def sentence(text: str, *, lead: bool = False) -> None:
    """A paragraph. `lead` sets the one sentence that answers the page's question a size larger."""
    if lead:
        st.html(f'<p class="lens-lead">{html.escape(text)}</p>')
    else:
        st.markdown(literal(text))


def caption(text: str) -> None:
    st.caption(literal(text))


def bullets(lines: list[str]) -> None:
    st.markdown("\n".join(f"- {literal(line)}" for line in lines))


def notice(text: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    getattr(st, kind)(literal(text), icon=f":material/{_ICONS[kind]}:")


@contextmanager
def notice_with_buttons(text: str, kind: Literal["warning", "error"], *, key: str | None = None) -> Iterator[None]:
    """What is drawn in here stands beside the notice."""
    with st.container(horizontal=True, vertical_alignment="center", key=key):
        with st.container():
            notice(text, kind)
        yield


@contextmanager
def refusals() -> Iterator[None]:
    """Show bad input as a message here, and carry on with the rest of the page."""
    try:
        yield
    except InputError as error:
        notice(str(error), "error")
