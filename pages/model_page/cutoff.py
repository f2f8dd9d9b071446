"""Choose a cut-off by what mistakes cost or by the share to accept, and see what it does to held-out rows."""

from collections import Counter
from dataclasses import asdict, replace
from functools import partial

import streamlit as st

from hci_core.analysis.cutoffs import Costs, Decisions, cutoff_for_share
from hci_core.present import cutoffs as words
from hci_core.present import quality
from hci_core.present.chances import cutoff_of
from hci_core.projects.cutoffs import obstacle, set_cutoff
from hci_core.projects.runs import OpenRun
from pages.common import address, text, view
from pages.common.charts import chart
from pages.common.controls import bound, keyed
from pages.model_page.tested import held_out_of

_TYPED = "costs"  # The hierarchy keeps only their ratio, and the address keeps them in the user's own unit.
_BY_SHARE = "priced"  # In the address: a cut-off that a share set after those costs were typed.
_FOLLOWED = "Predictions, advice and downloads follow the cut-off."


def show(shown: OpenRun) -> None:
    model, cutoff = shown.model, cutoff_of(shown.model)
    share, costs = shown.accepted_share, _typed(shown) or Costs.behind(cutoff)
    text.sentence(words.cutoff_sentence(model, share), lead=True)
    for warning in quality.measure_warnings(model)[:1]:
        text.notice(warning, "warning")
    controls, results = st.columns([1, 2], gap="large")
    with controls:
        _controls(shown, costs, share)
    with results:
        if held_out := held_out_of(shown, needs_chances=True):
            decisions = Decisions.of(held_out, cutoff, costs)
            left, right = st.columns(2, gap="medium")
            with left:
                chart(words.decisions_figure(model, decisions), key="confusion")
                text.sentence(words.confusion_sentence(model, held_out, decisions))
            with right:
                chart(words.cost_figure(model, decisions), key="cost")
                text.sentence(words.saving_sentence(model, decisions))


def _typed(shown: OpenRun) -> Costs | None:
    """The user's costs, unless the cut-off has since been set elsewhere."""
    cutoff = cutoff_of(shown.model)

    def read(given: str) -> Costs | None:
        accepting, refusing = map(view.read_number, given.split("_"))
        typed = Costs(accepting, refusing)
        return typed if typed.cutoff() == cutoff or address.get(_BY_SHARE) == repr(cutoff) else None

    return view.value(_TYPED, None, read)


def _controls(shown: OpenRun, costs: Costs, share: float) -> None:
    project, wording, typed = shown.project, words.Wording.of(shown.model), _typed(shown)
    # Each way of choosing renews the other's fields. Else a hurried browser reports their old values, as if typed.
    uses: Counter[str] = st.session_state.setdefault("cutoff_uses", Counter())

    def set_cost(mistake: str, amount: float) -> None:
        nonlocal costs  # A hurried user sends both before the page is drawn again.
        costs = replace(costs, **{mistake: amount})
        set_cutoff(project, shown.run, costs.cutoff())
        address.put(_TYPED, "_".join(map(view.number_text, (costs.accepting, costs.refusing))))
        uses["costs"] += 1

    def set_share(percent: float) -> None:
        cutoff = cutoff_for_share(shown.better_chances, shown.study.weights, percent / 100)
        set_cutoff(project, shown.run, cutoff)
        if typed:
            address.put(_BY_SHARE, repr(cutoff))
        uses["share"] += 1

    reason = obstacle(project, shown.run)
    field = partial(st.number_input, min_value=0.0, step=1.0, format="%.10g", disabled=bool(reason))
    with st.container(border=True):
        for (mistake, amount), name in zip(asdict(costs).items(), wording.mistakes, strict=True):
            key = keyed(f"cost_{mistake}", uses["share"])
            field(text.literal(f"Cost of {name}"), **bound(key, amount, partial(set_cost, mistake)))
        label, key = f"Or the share to {wording.accept} (%)", keyed("share_accepted", uses["costs"])
        field(label, max_value=100.0, **bound(key, round(100 * share, 1), set_share))
        text.caption(reason or f"{words.costs_sentence(shown.model, typed)} {_FOLLOWED}")
