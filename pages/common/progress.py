"""Watch a background job: live progress, Stop, and its error if it fails."""

import time
from collections.abc import Callable

import streamlit as st

from hci_core.projects.jobs import Job
from pages.common.text import literal, notice

_PATIENCE = 5  # seconds of a job before its clock is shown


def watch(
    job: Job | None,
    label: str | Callable[[Job], str],
    *,
    key: str,
    share: Callable[[Job], float] | None = None,
    draw: Callable[[Job], None] | None = None,
) -> bool:
    """Show `job` while it is active, and rerun the page when it ends. Returns whether it is active.

    `share` gives the part done, from 0 to 1, and `draw` shows the results so far. Both read `job.items`, which may be
    empty. The Stop button's key is `stop_KEY`.
    """
    if job is None:
        return False
    if not job.active:
        if job.error:
            notice(job.error, "error")
        return False

    @st.fragment(run_every=0.5)
    def live() -> None:
        if not job.active:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center", key=f"job_{key}"):
            st.progress(min(1.0, share(job)) if share else 0.0, literal(_status(job, label)))
            if job.stopping:
                st.button("Discard", key=f"cancel_{key}", on_click=job.cancel, help="End now and keep nothing.")
            else:
                st.button("Stop", key=f"stop_{key}", on_click=job.stop, icon=":material/stop_circle:")
        if draw:
            draw(job)

    live()
    return True


def _status(job: Job, label: str | Callable[[Job], str]) -> str:
    if job.status == "waiting":
        return "Waiting for other work to finish…"
    if job.stopping:
        return "Stopping, and keeping what is done…"
    seconds = time.monotonic() - job.started
    return (label(job) if callable(label) else label) + (f" ({seconds:.0f} s)" if seconds >= _PATIENCE else "")
