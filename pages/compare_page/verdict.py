"""One click, one verdict: the hierarchy against its flat twin and the baselines."""

from functools import partial

import streamlit as st

from hci_core.analysis.comparison_result import Comparison
from hci_core.hierarchy import Task
from hci_core.present.comparison import comparison_table, errors_figure, tie_advice
from hci_core.present.style import count
from hci_core.projects import comparing, jobs
from hci_core.projects.project import Project
from pages.common import text
from pages.common.charts import chart
from pages.common.controls import guarded
from pages.common.navigation import link
from pages.common.progress import watch
from pages.common.shown import out_of_date


def verdict_tab(project: Project) -> None:
    if watch_splits(jobs.find(project.id, comparing.COMPARISON), key="compare"):
        return
    attachment, comparison = project.attachment(comparing.COMPARISON), comparing.comparison_of(project)
    if attachment and comparison:
        stale = out_of_date(project, attachment, "This comparison")
        text.sentence(comparison.verdict, lead=True)
        left, right = st.columns([3, 2], gap="large")
        with left:
            show_errors(comparison, key="errors")
        with right:
            text.bullets([*filter(None, [tie_advice(comparison)]), *comparison.findings])
            if not stale:
                _finer_test(comparison)
            _controls(project, "Compare again", primary=stale)
        show_numbers(comparison)
    elif len(project.hierarchy.groups) == 1 and project.inputs.source != "stated":
        text.sentence("Your hierarchy has no groups yet, so it is the flat model.", lead=True)
        text.caption("Group some criteria to see if that predicts better, or test it as it is against a black box.")
        link("hierarchy", "Group the criteria")
        _controls(project, "Compare with the black box", primary=False)
    else:
        text.sentence("Do your groups predict better than the same criteria with no groups at all?", lead=True)
        text.caption(
            "Both are fitted many times, each time with a fifth of the data held out to test them. A linear model and "
            "a black box take the same tests, to show what a readable model gains or costs."
        )
        _controls(project, "Compare with the flat model", primary=True)


def _finer_test(comparison: Comparison) -> None:
    if comparison.task == Task.CLASSIFICATION and tie_advice(comparison):
        text.caption(
            "Counting wrong classes is a coarse test. To count how far each model misses, set “What to predict” to "
            "“A number” on the Data page and compare again."
        )


def _controls(project: Project, label: str, *, primary: bool) -> None:
    if project.inputs.source == "stated":
        text.notice("A test needs something to predict: a target, some ratings, or choices between pairs.")
        link("data", "Choose a target, or rate a few")
        link("preferences", "Choose between pairs")
        return
    row = st.container(horizontal=True)
    button = row.container(width="content")
    with row.popover("Options", icon=":material/tune:", key="compare_options"):
        help = "More splits give a steadier verdict, and take longer."
        splits = st.number_input("Splits", 5, 500, comparing.splits_for(project), 5, key="splits", help=help)
        seed = st.number_input("Seed", 0, 2**31 - 1, 0, key="compare_seed", help="The same seed gives the same splits.")
        mlp = st.toggle("Add a neural network (slow)", key="mlp", help="The multilayer perceptron of the paper.")
    start = guarded(partial(comparing.start_comparison, project, splits, mlp=mlp, seed=seed))
    kind = "primary" if primary else "secondary"
    button.button(label, key="compare", type=kind, icon=":material/play_arrow:", on_click=start)  # type: ignore[arg-type]


def watch_splits(job: jobs.Job | None, *, key: str) -> bool:
    """Progress, and the errors as they arrive. Returns whether the job is active."""

    def label(job: jobs.Job) -> str:
        if not job.items:
            return "Fitting the models on the first split…"
        return f"Tested on {job.items[-1].splits} of {job.items[-1].planned} splits"

    def draw(job: jobs.Job) -> None:
        if job.items:
            chart(errors_figure(job.items[-1]), key=f"live_{key}")

    def share(job: jobs.Job) -> float:
        return job.items[-1].splits / job.items[-1].planned if job.items else 0.0

    return watch(job, label, key=key, share=share, draw=draw)


def show_errors(comparison: Comparison, *, key: str) -> None:
    chart(errors_figure(comparison), key=key)
    text.caption(f"Each dot is one of {count(comparison.splits, 'split')}; the bar and the number are their mean.")


def show_numbers(comparison: Comparison) -> None:
    with st.expander("The numbers behind the verdict"):
        st.dataframe(comparison_table(comparison), hide_index=True)
        text.caption(
            "A difference is clear when its interval leaves out zero and it is at least 5% of the error. The interval "
            "allows for the splits sharing most of their rows (the corrected resampled t-test)."
        )
