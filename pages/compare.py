"""Compare: is this hierarchy worth it, and how far can it be trusted?"""

import streamlit as st

from pages.common.session import need_project
from pages.common.suggestion import show_suggestion
from pages.common.text import title
from pages.compare_page.differences import differences_tab
from pages.compare_page.kept import runs_tab
from pages.compare_page.trust import trust_tab
from pages.compare_page.verdict import verdict_tab

TABS = {
    "Verdict": verdict_tab,
    "Side by side": differences_tab,
    "Check-up": trust_tab,
    "Suggestion": show_suggestion,
    "Runs": runs_tab,
}

project = need_project()
title("Compare", "Is this hierarchy worth it, and how far can it be trusted?")
for draw, tab in zip(TABS.values(), st.tabs(list(TABS), key="compare_tab", on_change="rerun"), strict=True):
    if tab.open:
        with tab:
            draw(project)
