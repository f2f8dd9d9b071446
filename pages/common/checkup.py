"""The check-up of a run, in plain words."""

import streamlit as st

from hci_core.analysis.checkup import Finding, check_up
from hci_core.projects.comparing import stability_of
from hci_core.projects.runs import OpenRun
from pages.common.text import caption, literal


def findings_of(opened: OpenRun) -> list[Finding]:
    """Gravest first. Worked out once a run, and again when its stability has been measured."""
    stability = stability_of(opened)
    return opened.cached(("check-up", bool(stability)), lambda: check_up(opened.study, opened.model, stability))


def show_checkup(opened: OpenRun) -> None:
    """Each finding with its advice, or a line that says what was checked."""
    with st.spinner("Checking the model against the data…"):
        findings = findings_of(opened)
    for finding in findings:
        icon = ":orange[:material/warning:]" if finding.serious else ":gray[:material/info:]"
        with st.container(gap=None):
            st.markdown(f"{icon} {literal(finding.text)}")
            caption(finding.advice)
    if not findings:
        st.markdown(":green[:material/check_circle:] The check-up found nothing to worry about.")
    if opened.run.stated:
        caption("A stated model has no data to contradict it, so only near-duplicate criteria were looked for.")
    elif not findings:
        caption(
            "It looked for unused and near-duplicate criteria, needless groups, directions that the data contradict, "
            "a criterion that gives the answer away, and too few rows."
        )
