"""Why this score, and why this one rather than another?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.estimators.base import REFERENCES
from hci_core.explain.breakdown import POINTS, Breakdown, Units, breakdown
from hci_core.present import alternative as words
from hci_core.present import style
from hci_core.present.rankings import own_notes
from hci_core.projects.comparing import stability_of
from pages.common import view
from pages.common.downloads import letter_button
from pages.common.stability import offer_stability
from pages.common.text import bullets, caption, literal, sentence
from pages.explain_page import drill
from pages.explain_page.focus import Focus


def score(focus: Focus, tools: DeltaGenerator) -> None:
    with tools:
        against = st.selectbox(
            "Compared with",
            REFERENCES,
            format_func=lambda name: f"Against {words.reference_name(focus.model, name).lower()}",
            label_visibility="collapsed",
            width=210,
            **view.choice("against", REFERENCES),
        )
        units = _units(focus)
        letter_button(focus.ranking, focus.position, against=against)
    explained = breakdown(focus.alternative, against)
    with answer(focus, explained, units):
        for note in focus.opened.cached(("notes", focus.position), lambda: own_notes(focus.ranking, focus.position)):
            caption(note)
        if focus.alternative.rank and (stability := stability_of(focus.opened)):
            low, high = stability.ranks.iloc[focus.position]
            caption(words.rank_range_sentence(low, high, stability.refits))


def answer(focus: Focus, explained: Breakdown, units: Units = POINTS) -> DeltaGenerator:
    """Returns the tree's column, for what else belongs under it."""
    sentence(words.headline(explained), lead=True)
    left, right = drill.sides()
    with left:
        drill.tree(focus, explained, units)
    with right, st.container(gap="xsmall", key="in_sight"):
        drill.detail(focus, explained, units)
        if lists := words.strengths_and_weaknesses(explained, units):
            with st.expander(" · ".join(lists), key="strengths"):
                for heading, lines in lists.items():
                    st.markdown(f"**{heading}**")
                    bullets(lines)
    return left


def rival(focus: Focus, tools: DeltaGenerator) -> None:
    if (other := focus.rival) is None:
        sentence("There is only one alternative, so there is none to set against it.", lead=True)
        return
    with tools:
        st.markdown("against", width="content")
        focus.offer_rivals()
    explained = breakdown(focus.alternative, other)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="rival_lead"):
        with st.container():
            sentence(words.headline(explained), lead=True)
        letter_button(focus.ranking, focus.position, other.position)
    left, right = drill.sides()
    with right, st.container(gap="xsmall", key="in_sight"):
        detail = st.container(gap="xsmall")
        with st.container(horizontal=True, vertical_alignment="center"):
            units, rows = _units(focus), focus.ranking.table.iloc
            if stability := offer_stability(focus.opened, "How often would it win?"):
                wins = stability.beats(rows[focus.position], rows[other.position])
                caption(words.wins_sentence(explained, wins, stability.refits))
        with detail:
            drill.detail(focus, explained, units)
    with left:
        drill.tree(focus, explained, units)


def _units(focus: Focus) -> Units:
    """Draw the switch from points to a regression's own units."""
    if (own := Units.target(focus.model)) is None:
        return POINTS
    if own.in_percent:
        help = "Read the contributions as percentages of the prediction, which multiply, instead of points."
        return own if st.toggle("In percent", help=help, **view.flag("in_percent", True)) else POINTS
    label = literal(f"In {style.shorten(own.unit, 16)}") if own.unit else "In target units"
    help = "Read the contributions in the target's own units instead of points."
    return own if st.toggle(label, help=help, **view.flag("in_units")) else POINTS
