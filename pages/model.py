"""Model: what matters, how the parts combine, and what each value is worth."""

import streamlit as st

from pages.common import downloads
from pages.common.shown import need_run
from pages.common.text import title
from pages.model_page import views

heading, tools = st.columns([3, 2], vertical_alignment="center")
with heading:
    title("Model", "What matters, and how it adds up.")
shown = need_run()

with tools, st.container(horizontal=True, horizontal_alignment="right"):
    takeaway = st.popover("Download", icon=":material/download:", key="takeaway")
    views.offer_next_step(shown)
views.show(shown)
with takeaway, st.container(width=downloads.WIDTH):  # Last, since it scores the whole table.
    downloads.show(shown)
