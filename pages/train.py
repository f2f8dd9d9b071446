"""Train: one button, the loss as it falls, and how good the model is on what it has not seen."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from hci_core.present import quality
from hci_core.present.live import loss_chart
from hci_core.present.style import count
from hci_core.projects import jobs, runs
from hci_core.projects.project import Project
from hci_core.projects.runs import OpenRun
from hci_core.tables.text import listed
from pages.common import text
from pages.common.charts import chart, live_chart
from pages.common.codes import codes_button
from pages.common.controls import bound, guarded
from pages.common.movement import show_movement
from pages.common.navigation import link, next_step
from pages.common.progress import watch
from pages.common.session import need_project
from pages.common.shown import offer_way_back, open_run, out_of_date

OPTIMIZERS = {"newton": "Fast (Newton steps)", "adam": "The paper's (Adam, slower)"}
STAGES = {
    "validation": "Learning, with some held out",
    "folds": "Testing on further held-out parts",
    "final": "Learning from everything",
}
# Setting: label, help, least, most, step. An empty box leaves the choice to the fit.
NUMBERS: dict[str, tuple[str, str, Any, Any, Any]] = {
    "n_starts": ("Starts", "The fit keeps the best of this many attempts.", 1, 50, 1),
    "max_steps": ("Most steps", "For each start.", 1, 100_000, 1),
    "n_sigmoids": ("Curve detail", "The most sigmoids in one utility curve.", 1, 200, 1),
    "random_state": ("Seed", "The same seed gives the same model.", 0, 2**31 - 1, 1),
    "sparsity": ("Sparsity", "Above 0, curves use fewer sigmoids.", 0.0, 10.0, 0.001),
    "learning_rate": ("Learning rate", "The size of Adam's steps.", 1e-6, 10.0, 0.01),
    "margin": ("Ranking margin", "The gap in score, from 0 to 1, that Adam asks of a pair.", 0.0, 1.0, 0.01),
}
ADAM_ONLY = ("learning_rate", "margin")
HEIGHT = 290  # Of each chart, in pixels.


def choose_source(project: Project) -> None:
    names = {
        "target": f"The column “{project.hierarchy.target.column}”",
        "pairs": "Pairs and choices",
        "ratings": f"Your {count(len(project.opinions.ratings), 'rating')}",
        "stated": "Nothing: use the stated weights",
    }
    chosen = bound("source", project.inputs.source, project.learn_from)
    st.selectbox("Learn from", project.sources, format_func=names.__getitem__, width=270, **chosen)


def choose_settings(latest: Mapping[str, Any]) -> dict[str, Any]:
    """A browser that is new to the project starts from the `latest` settings used."""
    start = {"optimizer": latest.get("optimizer", "newton"), "curved": latest.get("utilities") != "linear"}
    start["select_interactions"] = latest.get("select_interactions", True)
    for key, value in (start | {name: latest.get(name) for name in NUMBERS}).items():
        st.session_state.setdefault(key, value)
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.popover("Advanced", icon=":material/tune:", key="advanced"):
        optimizer = st.radio(
            "Method", OPTIMIZERS, format_func=OPTIMIZERS.__getitem__, key="optimizer", horizontal=True, **kept
        )
        curved = st.toggle("Learn the shape of each utility curve", key="curved", help="Off: straight.", **kept)
        settings: dict[str, Any] = {"optimizer": optimizer, "utilities": "learned" if curved else "linear"}
        help = "The others are exactly 0, which is easier to read. Off: every pair may interact, as in the paper."
        if not st.toggle(
            "Keep only the interactions that the data support", key="select_interactions", help=help, **kept
        ):
            settings["select_interactions"] = False
        columns = st.columns(2, width=440)
        offered = [name for name in NUMBERS if optimizer == "adam" or name not in ADAM_ONLY]
        for place, name in enumerate(offered):
            label, help, least, most, step = NUMBERS[name]
            form = "%g" if isinstance(step, float) else None
            settings[name] = columns[place % 2].number_input(
                label, least, most, None, step, form, key=name, help=help, placeholder="Default", **kept
            )
    return {name: value for name, value in settings.items() if value is not None}


def controls(project: Project, latest: Mapping[str, Any], *, busy: bool) -> None:
    stated = project.inputs.source == "stated"
    fresh = project.shown is not None and not project.changes_since(project.shown)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(project.sources) > 1:
            choose_source(project)
        settings = {} if stated else choose_settings(latest)
        pressed = st.button(
            "Build the stated model" if stated else "Train again" if fresh else "Train",
            key="train",
            type="secondary" if fresh else "primary",
            icon=":material/play_arrow:",
            disabled=busy,
        )
        if fresh and not busy:
            st.space("stretch")
            next_step("model", "See what it says" if stated else "See what it learned")
    if pressed:
        with st.spinner("Starting…"):
            guarded(lambda: runs.start_training(project, settings))()
        st.rerun()


def progress_label(job: jobs.Job) -> str:
    if not job.items:
        return "Getting ready…"
    last = job.items[-1]
    return f"{STAGES[last['stage']]}: start {last['start']}, step {last['step']:,}"


def progress_share(job: jobs.Job) -> float:
    """How many steps a fit will take is not known beforehand, so the bar counts stages."""
    return (list(STAGES).index(job.items[-1]["stage"]) + 1) / (len(STAGES) + 1) if job.items else 0.0


def live_curves(job: jobs.Job) -> None:
    live_chart(loss_chart(job.items[:]), height=HEIGHT + 90, key="live_loss")


def offer_unfinished(project: Project, job: jobs.Job | None) -> None:
    """A training that was stopped has not taken the place of the finished run."""
    run = next((run for run in project.runs if job and job.result and run.id == job.result.id), None)
    if run and run.stopped and project.shown and not project.shown.stopped:
        news = f"Training was stopped, so “{run.name}” is unfinished. “{project.shown.name}” is still the one shown."
        with text.notice_with_buttons(news, "warning"):
            st.button("Show it anyway", key="show_unfinished", on_click=guarded(partial(project.show, run.id)))


def results(shown: OpenRun) -> None:
    model, held_out, curves = shown.model, shown.held_out, shown.curves
    text.sentence(quality.quality_sentence(model), lead=True)
    for warning in quality.quality_warnings(model):
        text.notice(warning, "warning")
    codes_button(shown.project)
    show_movement(shown)
    if shown.run.stated:
        ways_forward()
    elif curves is None:
        text.caption("Training on this page holds some back for a test, if there is enough to learn from.")
    if curves is None:
        return
    left, right = st.columns(2, gap="large")
    with left:
        text.heading("How the error fell")
        chart(shown.cached("loss figure", lambda: quality.loss_figure(curves, height=HEIGHT)), key="loss")
        text.caption("Lower is better. Each start has its curves; validation is on what was held out.")
    if held_out is not None:
        with right:
            text.heading("On what it had not seen")
            chart(quality.held_out_figure(model, held_out, height=HEIGHT), key="held_out")
            text.caption(quality.held_out_caption(model, held_out))
    if shown.run.stopped:
        after = ""
    elif held_out is None:
        after = " There was too little to learn from to hold any back for a test."
    else:
        after = " After this test it was fitted again on everything; the other pages show that model."
    fixed = [shown.hierarchy.label(name) for name, group in shown.hierarchy.groups.items() if group.weights]
    if fixed:
        after += f" The weights within {listed(fixed)} are fixed by the hierarchy, not learned."
    text.caption(f"This is “{shown.run.name}”, with seed {shown.run.seed}.{after}")


def ways_forward() -> None:
    with st.container(horizontal=True):
        link("hierarchy", "State directions, ranges and weights")
        link("data", "Choose a target, or rate a few")
        link("preferences", "Choose between pairs")


project = need_project()
text.title("Train", "Learn the weights and curves, and test them on what the model has not seen.")
job = jobs.find(project.id, runs.TRAINING)
active = bool(job and job.active)
with st.container():
    if error := project.draft_error:
        text.notice(f"The hierarchy has an error, so its last good version is used. {error}", "warning")
        link("hierarchy", "Mend it on the Hierarchy page")
    if project.sources == ["stated"] and project.shown is None:
        text.notice("There is no target, pair or rating to learn from, so the model is built as the hierarchy states.")
        ways_forward()
controls(project, job.settings if job else project.shown.settings if project.shown else {}, busy=active)
if watch(job, progress_label, key="train", share=progress_share, draw=live_curves):
    st.stop()
if active:  # It ended while this page was being drawn, with its button disabled.
    st.rerun()
offer_unfinished(project, job)
if run := project.shown:
    if not offer_way_back(project, run):
        out_of_date(project, run, "This model")
    results(open_run(project, run))
elif project.inputs.source != "stated":
    text.caption("The defaults suit most tables. Training goes on if you leave this page, and every run is kept.")
