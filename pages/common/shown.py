"""The run that the pages show."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.projects import jobs, runs
from hci_core.projects.project import Project
from hci_core.projects.runs import OpenRun
from hci_core.projects.state import Attachment, Run
from hci_core.tables.text import listed
from pages.common import address
from pages.common.controls import guarded
from pages.common.navigation import next_step
from pages.common.progress import watch
from pages.common.session import need_project
from pages.common.text import caption, literal, notice, title

_VIEWED = "viewed_run"
_CHANGED = {"data": "the table", "tree": "the hierarchy", "evidence": "what it learns from"}
_OTHER = {"data": "another table", "tree": "another hierarchy", "evidence": "something else to learn from"}


def need_run() -> OpenRun:
    """The shown run, under a notice if it is out of date. Without one, say what to do first and end the page."""
    project = need_project()
    training = watch(jobs.find(project.id, runs.TRAINING), "Training the model…", key="train")
    if (latest := project.shown) is None:
        if not training:
            notice("There is no model yet. Training one takes a click and a few seconds.")
            next_step("train", "Train a model")
        st.stop()
    run = _run_in_view(project, latest)
    if run.id != latest.id:
        linked = f"You are looking at “{run.name}”, which this link was made for."
        _way_to(latest, linked, "Show", partial(address.put, address.RUN, str(latest.id)))
    elif not training and project.changes_since(run) and not offer_way_back(project, run):
        with st.container(horizontal=True, vertical_alignment="center"):
            out_of_date(project, run, "This model")
            if run.stated and project.inputs.source == "stated":  # There is nothing to choose, or to wait for.
                update = guarded(partial(runs.start_training, project))
                st.button("Update it", key="update_model", type="primary", icon=":material/refresh:", on_click=update)
            else:
                next_step("train", "Train again")
    if run.stopped and not training:
        caption(f"You are looking at “{run.name}”, which is unfinished: its training was stopped.")
    return open_run(project, run)


def page_of_questions(name: str, ask: Callable[[OpenRun, DeltaGenerator], None]) -> None:
    """A page about the shown run. `ask` draws it, and gets the title's line for its own controls."""
    with st.container(gap=None):  # A projector has no height to spare.
        header = st.container(horizontal=True, vertical_alignment="center")
        with header, st.container(width="content"):
            title(name)
        with st.container():  # Always there, so that a notice moves no widget and resets none.
            opened = need_run()
        ask(opened, header)


def _run_in_view(project: Project, shown: Run) -> Run:
    """The run that the address names stays in view, from page to page, until the project turns to another."""
    viewed, shown_then = st.session_state.get(_VIEWED, (shown.id, shown.id))
    wanted = address.get(address.RUN) or str(viewed) if shown_then == shown.id else None
    run = next((run for run in project.runs if str(run.id) == wanted), shown)
    st.session_state[_VIEWED] = run.id, shown.id
    address.settle(address.RUN, str(run.id))
    return run


def offer_way_back(project: Project, run: Run) -> bool:
    """A run that differs from the project is not out of date while another matches it: it was picked for showing."""
    changes = [_OTHER[what] for what in project.changes_since(run)]
    current = next((other for other in reversed(project.runs) if not project.changes_since(other)), None)
    if not changes or current is None:
        return False
    differs = f"You are looking at “{run.name}”, which was made with {listed(changes)}."
    _way_to(current, differs, "Back to", partial(project.show, current.id))
    return True


def _way_to(run: Run, reason: str, verb: str, go: Callable[[], object]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="other_run"):
        st.markdown(f":material/visibility: {literal(reason)}", width="content")
        st.button(f":primary[{literal(f'{verb} “{run.name}”')}]", key="way_back", type="tertiary", on_click=guarded(go))


def open_run(project: Project, run: Run) -> OpenRun:
    """Any run, with what has been worked out for it on earlier clicks."""
    return _opened(project.id, run.id, runs.text_in_force(project, run), project, run)


@st.cache_resource(max_entries=6, show_spinner="Loading the model…")
def _opened(project_id: str, run_id: int, text: str, _project: Project, _run: Run) -> OpenRun:
    opened = OpenRun(_project, _run)
    opened.model  # noqa: B018  Read now, under the spinner.
    return opened


def out_of_date(project: Project, result: Run | Attachment, subject: str) -> bool:
    """If a result no longer matches the project, say so. `subject` starts the sentence: "This comparison"."""
    changes = [_CHANGED[what] for what in project.changes_since(result)]
    if changes:
        verb = "has" if len(changes) == 1 else "have"
        notice(f"{subject} is out of date: {listed(changes)} {verb} changed. It is shown as it was.", "warning")
    return bool(changes)
