"""The questions about the whole table, as tabs. Only the open one is worked out."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.explain.ranking import Ranking
from hci_core.present.alternative import is_neutral
from hci_core.present.chances import has_two_classes
from hci_core.projects.runs import OpenRun
from pages.common import downloads, view
from pages.common.navigation import next_step
from pages.common.session import need_project
from pages.common.text import caption, refusals, sentence
from pages.ranking_page import everyone, firmness, frontier, importance, newcomers, panel
from pages.ranking_page.explaining import follow_click


def ask(opened: OpenRun, header: DeltaGenerator) -> None:
    """The open question's own controls go in `header`, followed by the next step."""
    follow_click()
    with st.container(), st.spinner("Scoring…"):
        ranking = opened.ranking
    with header, st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        tools = st.container(horizontal=True, vertical_alignment="center", width="content")
        if not need_project().changes_since(opened.run):  # Otherwise the notice holds the next step.
            _offer_explaining(ranking)
    questions: dict[str, tuple[str, Callable[[OpenRun, DeltaGenerator], None]]] = {
        "everyone": ("Who comes first?", everyone.show),
        "firmness": ("How firm is it?", firmness.show),
        **({"panel": ("Do the evaluators agree?", lambda opened, tools: panel.show(opened))} if ranking.panel else {}),
        "trade-off": ("What is the trade-off?", frontier.show),
        "importance": ("What if this mattered more?", importance.show),
        "new": ("And these new ones?", newcomers.show),
        "download": ("Can I take it with me?", _take_away),
    }
    tab, answer = view.open_tab(questions, key="ranking_question")
    with tab, refusals():
        answer(opened, tools)


def _offer_explaining(ranking: Ranking) -> None:
    if (ranking.ranks == 1).sum() == 1 and not (is_neutral(ranking.model) or has_two_classes(ranking.model)):
        next_step("explain", "Explain the winner", alternative=ranking.names.iloc[ranking.order[0]])
    else:
        next_step("explain", "Explain a score")


def _take_away(opened: OpenRun, tools: DeltaGenerator) -> None:
    sentence("Take a report that opens anywhere and prints, or the numbers behind it.", lead=True)
    downloads.show(opened, firmness.chosen_spread())
    caption("These name every alternative. For a letter to one alone, open it on the Explain page and press Letter.")
