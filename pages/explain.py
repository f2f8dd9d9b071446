"""One alternative's score, down the tree, and the questions that people ask of it."""

import streamlit as st

from pages.common.shown import need_run
from pages.common.text import title
from pages.explain_page.questions import ask

with st.container(gap=None):  # A projector has no height to spare.
    header = st.container(horizontal=True, vertical_alignment="center")
    with header, st.container(width="content"):
        title("Explain")
    with st.container():  # Always there, so that a notice moves no widget and resets none.
        opened = need_run()
    ask(opened, header)
