"""Arrange the criteria in a tree, as YAML or with controls, beside its drawing."""

import streamlit as st

from hci_core.present.stated import stated_cards
from pages.common import address
from pages.common.navigation import ONWARDS, next_step
from pages.common.session import need_project
from pages.common.stated import ranking_button, undirected
from pages.common.suggestion import offer_suggestion
from pages.common.text import caption, title
from pages.common.tree import show_tree
from pages.hierarchy_page.editor import error_notice, file_menu
from pages.hierarchy_page.edits import CONTROLS_TAB, GUIDE_TAB, Edits
from pages.hierarchy_page.panel import panel

heading, tools = st.columns([3, 2], vertical_alignment="center")
with heading:
    title("Hierarchy", "Group the criteria, and say what you know of them.")
edits = Edits(need_project())
with st.spinner("Checking the hierarchy against the table…"):
    error = edits.project.draft_error

drawing, side = st.columns(2, gap="medium")
with side:
    tab = panel(edits, error)

with tools, st.container(horizontal=True, horizontal_alignment="right"):
    file_menu(edits)
    offer_suggestion(edits.project)
    if not error and tab != GUIDE_TAB:
        if edits.project.inputs.source != "stated":
            next_step("train", "Train")
        elif undirected(edits.project):
            st.button(
                "On to the Guide", key="next_guide", on_click=address.put, args=(address.TAB, GUIDE_TAB), **ONWARDS
            )
        else:
            ranking_button(edits.project, "See the ranking", key="next_ranking")

with drawing:
    with st.container():
        if error:
            error_notice(edits, error)
        elif any(group.weights for group in edits.hierarchy.groups.values()):
            caption("Click a card to change it. A percentage is its stated weight within its group.")
        else:
            caption("Click a card to change it, or to group what is under it.")
    show_tree(
        edits.hierarchy,
        stated_cards(edits.hierarchy),
        key="hierarchy_tree",
        selected=edits.selected if tab == CONTROLS_TAB and not error else None,
        on_select=None if error else edits.select,
    )
