"""How firm is it? Each rank's range and each chance of first place, under other weights or other data."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.explain.robustness import SPREAD, Firmness, firmness
from hci_core.explain.sensitivity import turns
from hci_core.present import firmness as words
from hci_core.present.standings import winner_sentence
from hci_core.projects.comparing import stability_of
from hci_core.projects.runs import OpenRun
from pages.common import view
from pages.common.charts import chart
from pages.common.results_grid import show_ranking
from pages.common.stability import offer_stability, refit_firmness
from pages.common.text import caption, sentence

_WEIGHTS, _REFITS = "weights", "data"
_LEAST_SPREAD, _MOST_SPREAD = 5, 100  # Percent.


def usual_firmness(opened: OpenRun) -> Firmness:
    """From refits where they have been measured, since those know how far each weight is in doubt."""
    stability = stability_of(opened)
    return refit_firmness(opened, stability) if stability else _of_weights(opened)


def chosen_spread() -> float:
    return view.number_in("spread", round(100 * SPREAD), _LEAST_SPREAD, _MOST_SPREAD) / 100


def _of_weights(opened: OpenRun, top: int | None = words.MOST_DRAWN) -> Firmness:
    spread = chosen_spread()
    return opened.cached(("firmness", spread, top), lambda: firmness(opened.ranking, spread, top=top))


def show(opened: OpenRun, tools: DeltaGenerator) -> None:
    ranking = opened.ranking
    if ranking.ranked.sum() < 2:
        sentence(winner_sentence(ranking), lead=True)
        caption("It takes two alternatives with a rank for anything to move.")
        return
    source = _WEIGHTS
    if stability_of(opened):
        source = tools.segmented_control(
            "What differs",
            [_REFITS, _WEIGHTS],
            format_func=lambda what: f"With other {what}",
            required=True,
            label_visibility="collapsed",
            **view.choice("doubt", [_REFITS, _WEIGHTS]),
        )
    elif not opened.run.stated:
        with tools, st.container(width=380, horizontal_alignment="right"):
            offer_stability(opened, "Try other data too")
    lead = st.container()
    left, right = st.columns([6, 5], gap="large")
    with right:
        if source == _WEIGHTS:
            _spread()
        turning = st.container(gap="xsmall")
    with left, st.spinner("Ranking again and again…"):
        found = _of_weights(opened) if source == _WEIGHTS else usual_firmness(opened)
    with lead:
        sentence(words.sureness_sentence(ranking, found), lead=True)
    with left:
        chart(words.firmness_chart(ranking, found), key="firmness")
        caption(words.firmness_caption(found))
    if ranking.ranked.sum() > words.MOST_DRAWN:
        every = st.expander("The range of every alternative", **view.flag("every_range"))
        if every.open:
            with every, st.spinner("Ranking them all again and again…"):
                found = _of_weights(opened, None) if source == _WEIGHTS else found
                show_ranking(words.firmness_table(ranking, found), key="ranges")
    with turning:
        _turns(opened)


def _spread() -> None:
    st.slider(
        "How far may each weight be off?",
        _LEAST_SPREAD,
        _MOST_SPREAD,
        step=5,
        format="±%d%%",
        help="As a share of itself: at ±25%, a weight of 40 is anywhere from 30 to 50. All the weights vary at once, "
        "and each group is then rescaled to 100%.",
        **view.number("spread", round(100 * SPREAD), _LEAST_SPREAD, _MOST_SPREAD),
    )


def _turns(opened: OpenRun) -> None:
    ranking = opened.ranking
    with st.container(), st.spinner("Moving each weight in turn…"):
        found = opened.cached("turns", lambda: turns(ranking))
    sentence(words.turn_sentence(ranking, found))
    if len(found) > 1:
        show_ranking(words.turns_table(ranking, found), key="turns")
        caption("The smallest change for the weight's size comes first. The rest of its group shares what is left.")
