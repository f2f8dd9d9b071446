"""The Model page's tabs. Each kind of model gets those that it has a use for."""

from collections.abc import Callable

import streamlit as st

from hci_core.hierarchy import Task
from hci_core.present.chances import cutoff_of, has_two_classes
from hci_core.present.class_quality import needs_cutoff
from hci_core.projects.cutoffs import obstacle
from hci_core.projects.runs import OpenRun
from pages.common import address, view
from pages.common.navigation import ONWARDS, next_step
from pages.model_page import body, calibration, curves, cutoff, subgroups


def offer_next_step(shown: OpenRun) -> None:
    """A model that predicts one class for nearly all is of no use until it has a cut-off."""
    model = shown.model
    is_due = _has_cutoff(shown) and needs_cutoff(model.quality_ or {}, cutoff_of(model))
    if is_due and address.get(address.TAB) != "cutoff" and not obstacle(shown.project, shown.run):
        st.button("Choose a cut-off", key="next_cutoff", on_click=address.put, args=(address.TAB, "cutoff"), **ONWARDS)
    else:
        next_step("ranking", "See the ranking")


def _has_cutoff(shown: OpenRun) -> bool:
    """A stopped fit may have missed a third class."""
    return has_two_classes(shown.model) and len(shown.study.outcome.levels) == 2


def show(shown: OpenRun) -> None:
    model = shown.model
    views: dict[str, tuple[str, Callable[[OpenRun], None]]] = {
        "matters": ("What matters", body.show),
        "curves": ("Every curve", curves.show),
    }
    if _has_cutoff(shown):
        views["cutoff"] = "Choose a cut-off", cutoff.show
    if model.kind == Task.CLASSIFICATION:
        views["chances"] = "Are the chances right?", calibration.show
    if model.kind in (Task.CLASSIFICATION, Task.REGRESSION):
        views["errors"] = "Where does it err?", subgroups.show
    tab, draw = view.open_tab(views, key="view")
    with tab:
        draw(shown)
