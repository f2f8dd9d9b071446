"""Measure how stable a run is, in the background, and hand the result to the pages that draw it."""

from functools import partial

import streamlit as st

from hci_core.analysis.stability import Stability
from hci_core.projects import comparing, jobs
from hci_core.projects.runs import OpenRun
from pages.common.controls import guarded
from pages.common.progress import watch
from pages.common.text import caption


def offer_stability(opened: OpenRun, label: str = "Measure the uncertainty") -> Stability | None:
    """Return the result if there is one. If not, draw the button that starts it, or its progress. Once a page."""
    found = comparing.stability_of(opened)
    if found or opened.run.stated:
        return found
    job = jobs.find(opened.project.id, comparing.stability_job(opened.run))
    planned = comparing.refits_for(opened)
    if not watch(
        job,
        lambda job: f"Refit {len(job.items)} of {planned}",
        key="stability",
        share=lambda job: len(job.items) / planned,
    ):
        st.button(
            label,
            key="start_stability",
            icon=":material/query_stats:",
            on_click=guarded(partial(comparing.start_stability, opened)),
            help=f"Refits the model on {planned} resamples of your data (the bootstrap), to show what could as well "
            "have come out differently.",
        )
        if job and job.status == "done" and not job.result:
            caption("It was stopped before there were enough refits to go by.")
    return None
