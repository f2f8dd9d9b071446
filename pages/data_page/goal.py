"""What to learn, and what to call the rows. These controls edit the hierarchy file."""

from functools import partial

import streamlit as st

from hci_core.estimators.targets import infer_task
from hci_core.hierarchy import Task
from hci_core.projects import roles
from hci_core.projects.folder import digest
from hci_core.projects.project import Project
from pages.common import text
from pages.common.controls import bound, guarded
from pages.common.navigation import link

_NONE = ""  # No column has an empty name.
_AWAITING_ORDER = "target_awaiting_order"
_TASKS = {Task.REGRESSION: "A number", Task.CLASSIFICATION: "A class", Task.RANKING: "Only the order"}
_BETTER = {"higher": "Higher", "lower": "Lower", "neither": "Neither (a risk, a priority)"}


def show_goal(project: Project) -> None:
    if error := project.draft_error:
        _misfit(project, str(error))
        return
    tree, columns = project.hierarchy, [_NONE, *project.data.columns]
    column = st.session_state.get(_AWAITING_ORDER) or tree.target.column
    column = column if column in columns else None
    with st.container(border=True):
        with st.container(horizontal=True):
            st.selectbox(
                "Target: the column to learn from",
                [name for name in columns if name != tree.id],
                format_func=lambda name: name or "No target",
                help="A score, price, grade or verdict that the model should reproduce from the other columns.",
                **bound("target", column or _NONE, partial(_choose_target, project)),
            )
            if column and column == tree.target.column:
                _task_and_direction(project, column)
            st.selectbox(
                "Names of the alternatives",
                [name for name in columns if name != column],
                format_func=lambda name: name or "Row numbers",
                **bound("names", tree.id or _NONE, lambda name: roles.choose_names(project, name or None)),
            )
        if column:
            _class_order(project, column)
        elif project.inputs.source == "stated":
            text.caption(
                "No such column? Then state weights on the Hierarchy page, choose between pairs on the Preferences "
                "page, or use “Bring pairs” or “Rate a few” below."
            )


def _misfit(project: Project, error: str) -> None:
    text.notice(f"The hierarchy does not fit this table yet. {error}", "warning")
    with st.container(horizontal=True, vertical_alignment="center"):
        link("hierarchy", "Mend it on the Hierarchy page")
        with st.popover("Start the hierarchy again"):
            text.sentence("This replaces the hierarchy file with a flat one made from the columns. Runs keep theirs.")
            st.button("Replace it", on_click=guarded(lambda: project.set_hierarchy(project.data.starter_text)))


def _choose_target(project: Project, column: str, levels: list[str] | None = None) -> None:
    st.session_state[_AWAITING_ORDER] = None
    if not roles.choose_target(project, column or None, levels):
        st.session_state[_AWAITING_ORDER] = column


def _task_and_direction(project: Project, column: str) -> None:
    target = project.hierarchy.target
    task = target.task or infer_task(project.table[column], target.levels)
    st.selectbox(
        "What to predict",
        list(_TASKS),
        format_func=_TASKS.__getitem__,
        help="Regression, classification into ordered classes, or ranking.",
        **bound("task", task, lambda task: roles.describe_target(project, task=task)),
    )
    st.selectbox(
        "Which way is better",
        [way for way in _BETTER if way != "lower" or not target.levels or target.better == way],  # Levels say it.
        format_func=_BETTER.__getitem__,
        help="Choose “Lower” for a rank or a cost. The best alternatives get the highest scores.",
        **bound("better", target.better, lambda better: roles.describe_target(project, better=better)),
    )


def _class_order(project: Project, column: str) -> None:
    """The order is saved once every class has its place."""
    target = project.hierarchy.target
    saved = list(target.levels or ()) if column == target.column else []
    classes = saved or roles.classes_of(project, column)
    if not classes:
        return
    key = f"class_order_{digest(repr((column, saved)).encode())[:8]}"

    def save() -> None:
        if len(st.session_state[key]) == len(classes):
            _choose_target(project, column, st.session_state[key])

    with st.container(key="class_order", horizontal=True, vertical_alignment="bottom"):
        order = st.multiselect(
            "Classes, from worst to best",
            classes,
            saved,
            placeholder="Pick the worst class first",
            select_all=False,
            key=key,
            on_change=guarded(save),
        )
        if saved:
            turn = guarded(lambda: roles.describe_target(project, levels=saved[::-1]))
            st.button("Reverse", key="reverse_classes", icon=":material/swap_horiz:", on_click=turn)
    if len(order) < len(classes):
        text.notice("Pick every class, from worst to best. Until then this choice is not saved.")
