"""Any two runs side by side: where they disagree, and which predicts better."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hci_core.analysis.disagreement import disagreement_between
from hci_core.present import comparison_sides as figures
from hci_core.present.style import abridge
from hci_core.projects import comparing, jobs
from hci_core.projects.project import Project
from hci_core.projects.runs import OpenRun
from hci_core.projects.state import Run
from pages.common import address, text, view
from pages.common.charts import chart
from pages.common.controls import guarded
from pages.common.navigation import go_to, link
from pages.common.progress import offer_to_go_on, watch
from pages.common.shown import open_run
from pages.compare_page.kept import run_labels
from pages.compare_page.verdict import show_errors, show_numbers, watch_splits


def differences_tab(project: Project) -> None:
    if len(project.runs) < 2:
        text.notice(
            "This needs two runs. Comparing with the flat model, under Verdict, keeps both; so does training again "
            "with another hierarchy."
        )
        link("train", "Train another model")
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        first, second = _choose(project)
    if first.id == second.id:
        text.notice("Choose two different runs.")
        return
    _paired_test(project, first, second, row)
    with text.refusals():
        _side_by_side(open_run(project, first), open_run(project, second))


def _paired_test(project: Project, first: Run, second: Run, row: DeltaGenerator) -> None:
    """Its button goes into `row`."""
    labels, job = run_labels(project), jobs.find(project.id, comparing.PAIRED_TEST)
    names = {run.id: labels[run.id] for run in (first, second)}
    start, obstacle = (
        partial(comparing.start_paired_test, project, first, second),
        comparing.paired_test_obstacle(first, second),
    )
    if job and set(job.settings["runs"]) == set(names):
        if watch_splits(job, key="duel", shown=partial(comparing.as_named, ids=job.settings["runs"], names=names)):
            return
    elif watch(job, "Testing two other runs…", key="duel"):
        return
    if tested := comparing.paired_test_between(project, first, second, names):
        text.sentence(tested.verdict, lead=True)
        for note in tested.notes:
            text.notice(note, "warning")
        show_errors(tested, key="duel_errors")
        show_numbers(tested)
    elif not offer_to_go_on(
        comparing.paired_test_result(project, first, second), "The test", "split", start, key="duel"
    ):
        help = "Refits both, each with its own hierarchy and settings, on the same splits."
        row.button("Test which predicts better", "duel", on_click=guarded(start), disabled=bool(obstacle), help=help)
        if obstacle:
            text.caption(obstacle)


def _choose(project: Project) -> tuple[Run, Run]:
    labels, pair = run_labels(project), comparing.default_pair(project)
    # The choice is kept, unless a run has come or gone, or a new comparison has brought a pair of its own.
    occasion = [project.attachment(comparing.COMPARISON), *labels]
    if st.session_state.get("pair_occasion", occasion) != occasion:
        address.forget("first_run", "second_run")
    st.session_state["pair_occasion"] = occasion
    chosen: list[Run] = []
    for key, default in zip(("first_run", "second_run"), pair, strict=True):
        if chosen:
            st.markdown("against", width="content")
        number = st.selectbox(
            key.replace("_", " "),
            labels,
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            width=240,
            **view.choice(key, labels, default.id),
        )
        address.settle(key, str(number))  # The default follows the project, and a link must not.
        chosen.append(project.run(number))
    return chosen[0], chosen[1]


def _side_by_side(first: OpenRun, second: OpenRun) -> None:
    labels = run_labels(first.project)
    sides = [(labels[opened.id], opened.model) for opened in (first, second)]
    matches = first.cached(("matches", second.id), lambda: first.matches_in(second))
    found = first.cached(
        ("disagreement", second.id), lambda: disagreement_between(first.ranking, second.ranking, matches)
    )
    if found is None:
        text.notice("These runs have fewer than two alternatives in common, so there are no ranks to compare.")
    else:
        text.sentence(figures.disagreement_sentence(sides, found), lead=True)
        if first.run.inputs.fingerprint["data"] != second.run.inputs.fingerprint["data"]:
            text.caption(f"Each run scores its own table. Ranks are among the {found.count:,} alternatives in both.")
        left, right = st.columns(2, gap="large")
        with left:
            text.heading("Rank against rank")
            chart(figures.ranks_figure(sides, found, first.ranking.titles, height=290), key="ranks")
        with right:
            text.heading("Who moves most", help="Click a rank to see the alternative explained under that model.")
            for row in found.movers:
                _mover((first, second), (row, matches[row]), found.ranks[row])
            if not len(found.movers):
                text.caption("No alternative changes its rank.")
    _importances_and_curves(sides)


def _importances_and_curves(sides: list[figures.Side]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        text.heading("Importances")
        chart(figures.importances_figure(sides, height=330), key="importances")
    shared = [name for name in figures.importance_table(sides).index if all(name in m.scales_ for _, m in sides)]
    if shared:
        with right:
            text.heading("Utility curves")
            label = partial(figures.criterion_label, sides)
            name = st.selectbox(
                "Criterion", shared, format_func=label, label_visibility="collapsed", **view.choice("curve", shared)
            )
            chart(figures.curves_figure(sides, name, height=275), key="curves")


def _mover(runs: tuple[OpenRun, OpenRun], rows: tuple[int, int], ranks: list[int]) -> None:
    """`rows` are one alternative's positions in the two runs' tables."""
    label, *cells = st.columns([3, 3, 3], vertical_alignment="center", gap="xsmall")
    label.text(abridge([runs[0].ranking.titles.iloc[rows[0]]], 30)[0])
    names = abridge([opened.run.name for opened in runs], 12)
    for side, (cell, opened, row, rank) in enumerate(zip(cells, runs, rows, ranks, strict=True)):
        if cell.button(
            text.literal(f"{names[side]}: rank {rank:,}"),
            key=f"explain_{side}_{row}",
            type="tertiary",
            icon=":material/arrow_forward:",
            icon_position="right",
        ):
            opened.project.show(opened.id)
            go_to("explain", alternative=str(opened.ranking.names.iloc[row]), run=str(opened.id))
