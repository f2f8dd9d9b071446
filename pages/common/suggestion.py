"""A hierarchy suggested by the data, beside the user's own. The Compare and Hierarchy pages both offer it."""

from functools import partial

import streamlit as st

from hci_core.present.comparison import same_groups, suggestion_measures, suggestion_verdict
from hci_core.present.style import count
from hci_core.projects import comparing, jobs
from hci_core.projects.comparing import KeptSuggestion
from hci_core.projects.project import Project
from hci_core.projects.results import Result
from pages.common import text
from pages.common.controls import guarded
from pages.common.navigation import go_to
from pages.common.progress import offer_to_go_on, watch
from pages.common.shown import out_of_date
from pages.common.tree import show_tree

_OPEN = "suggestion_open"


def offer_suggestion(project: Project) -> None:
    """A button that opens the suggestion over the page, and starts the search if there is no result for this tree."""
    if project.inputs.source == "stated":
        return

    def open_it() -> None:
        st.session_state[_OPEN] = True
        attachment = project.attachment(comparing.SUGGESTION)
        if attachment is None or project.changes_since(attachment):
            comparing.start_suggestion(project)

    help = "Search the data for a way to group these criteria."
    st.button("Suggest", key="offer_suggestion", icon=":material/auto_awesome:", on_click=guarded(open_it), help=help)
    if st.session_state.get(_OPEN):
        st.dialog("A hierarchy suggested by the data", width="large", on_dismiss=_close)(show_suggestion)(project)


def _close() -> None:
    st.session_state.pop(_OPEN, None)


def show_suggestion(project: Project) -> None:
    if project.inputs.source == "stated":
        text.notice("Finding groups needs something to learn from: a target, some ratings, or choices between pairs.")
        return
    job = jobs.find(project.id, comparing.SUGGESTION)
    if watch(job, _status, key="suggest", share=lambda job: job.items[-1] if job.items else 0.0):
        return
    found, attachment = comparing.suggestion_of(project), project.attachment(comparing.SUGGESTION)
    start = partial(comparing.start_suggestion, project)
    stopped = offer_to_go_on(Result(project, comparing.SUGGESTION), "The search", "grouping", start, key="suggest")
    if found is None or attachment is None:
        text.sentence("Would another grouping of your criteria fit the data better?", lead=True)
        text.caption("The search tries many groupings. Its best is then judged on data that it never saw.")
        if not stopped:
            _start(project, "Suggest a hierarchy", primary=True)
        return
    changes = set(project.changes_since(attachment))
    adopted, is_new = same_groups(found.suggested, project.hierarchy), not same_groups(found.suggested, found.current)
    wins = found.comparison.winner == "suggested"
    stale = changes - ({"tree"} if adopted else set()) and out_of_date(project, attachment, "This suggestion")
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            text.sentence(suggestion_verdict(found.suggested, found.current, found.comparison), lead=True)
        if not stale and adopted and is_new:
            st.badge("This is your hierarchy now", icon=":material/check:", color="green")
        is_offered = not stale and not adopted
        if is_offered and st.button("Use this hierarchy", "use_suggestion", type="primary" if wins else "secondary"):
            _adopt(project, found)
        if not stopped:
            _start(project, "Search again", primary=bool(stale))
    if not is_new:  # There are no two trees to set against each other.
        text.caption("There is nothing to adopt. Groups may still help, by making the score easier to explain.")
        return
    for note in found.comparison.notes:
        text.notice(note, "warning")
    _trees(found)


def _status(job: jobs.Job) -> str:
    return f"Searching: {count(len(job.items), 'grouping')} tried" if job.items else "Starting the search…"


def _start(project: Project, label: str, *, primary: bool) -> None:
    start = guarded(partial(comparing.start_suggestion, project))
    st.button(
        label, "suggest", type="primary" if primary else "tertiary", icon=":material/auto_awesome:", on_click=start
    )


def _adopt(project: Project, found: KeptSuggestion) -> None:
    def adopt() -> None:
        _close()
        project.set_hierarchy(found.written_into(project.state.hierarchy_text), label="Use the suggested hierarchy")
        go_to("hierarchy")

    guarded(adopt)()


def _trees(found: KeptSuggestion) -> None:
    comparison = found.comparison
    text.caption(suggestion_measures(comparison, found.judged_on))
    sides = {"suggested": found.suggested, "current": found.current}
    for column, (name, tree) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
        with column:
            st.markdown(f"**{comparison.entry(name).label}**")
            show_tree(tree, key=f"{name}_tree")
