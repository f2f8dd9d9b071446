"""What to learn, and what to call the rows. These controls edit the hierarchy file."""

from functools import partial

import streamlit as st

from hci_core.estimators.checks import counted_target
from hci_core.estimators.notices import places_sentence
from hci_core.estimators.places import assumes_lower
from hci_core.estimators.targets import infer_task
from hci_core.hierarchy import Task
from hci_core.projects import roles
from hci_core.projects.folder import digest
from hci_core.projects.project import Project
from hci_core.tables import column_of
from pages.common import text
from pages.common.codes import offer_codes
from pages.common.controls import bound, guarded, with_values
from pages.common.navigation import link
from pages.data_page.panel import choose_evaluator, offer_panel

_NONE = ""  # No column has an empty name.
_AWAITING_ORDER = "target_awaiting_order"
_TASKS = {Task.REGRESSION: "A number", Task.CLASSIFICATION: "A class", Task.RANKING: "Only the order"}
_SCALES = {"auto": "Chosen from the data", "linear": "Linear: effects add up", "log": "Logarithmic: effects multiply"}
_BETTER = {"higher": "Higher", "lower": "Lower", "neither": "Neither (a risk, a priority)"}


def show_goal(project: Project) -> None:
    if error := project.draft_error:
        _misfit(project, str(error))
        return
    tree, columns = project.hierarchy, [_NONE, *project.data.columns]
    column = st.session_state.get(_AWAITING_ORDER) or tree.target.column
    column = column if column in columns else None
    names = columns[1:] if tree.evaluator else columns  # A panel's rows belong together by their names.
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.selectbox(
                "Target: the column to learn from",
                [name for name in columns if name not in (tree.id, tree.row_weight, tree.evaluator)],
                format_func=lambda name: name or "No target",
                help="A score, price, grade or verdict that the model should reproduce from the other columns.",
                **bound("target", column or _NONE, partial(_choose_target, project)),
            )
            if column and column == tree.target.column:
                _task_and_direction(project)
            st.selectbox(
                "Names of the alternatives",
                [name for name in names if name not in (column, tree.row_weight, tree.evaluator)],
                format_func=lambda name: name or "Row numbers",
                **bound("names", tree.id or _NONE, lambda name: roles.choose_names(project, name or None)),
            )
            choose_evaluator(project)
            if project.inputs.source != "stated":
                _options(project)
        if column:
            _ask_of_places(project)
            _class_order(project, column)
        elif project.inputs.source == "stated" and not any(group.weights for group in tree.groups.values()):
            text.caption(
                "No such column? Then state weights on the Hierarchy page, choose between pairs on the Preferences "
                "page, or rate a few or bring pairs below."
            )
        if tree.row_weight:
            text.caption(f"Each row counts as much as its “{tree.row_weight}”, in training and in every test.")
    offer_panel(project)
    offer_codes(project)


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


def _task(project: Project) -> Task | None:
    target = project.hierarchy.target
    if target.column is None:
        return None
    return target.task or infer_task(counted_target(project.hierarchy, project.table), target.levels)


def _assumes_lower(project: Project) -> bool:
    target = project.hierarchy.target
    return target.column is not None and assumes_lower(column_of(project.table, target.column), target)


def _task_and_direction(project: Project) -> None:
    target, task = project.hierarchy.target, _task(project)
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
        **bound(
            "better",
            "lower" if _assumes_lower(project) else target.better,
            lambda better: roles.describe_target(project, better=better),
        ),
    )


def _ask_of_places(project: Project) -> None:
    """Either answer goes into the file, which ends the question."""
    if not _assumes_lower(project):
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.notice(f"{places_sentence(project.hierarchy.target.column)} Is that right?")
        for better, label in (("lower", "Yes, 1 is the best"), ("higher", "No, higher is better")):
            answer = guarded(partial(roles.describe_target, project, better=better))
            st.button(label, key=f"places_{better}", on_click=answer)


def _options(project: Project) -> None:
    tree = project.hierarchy
    numbers = [name for name, profile in project.data.columns.items() if profile.kind == "number"]
    offered = dict.fromkeys([_NONE, tree.row_weight or _NONE, *numbers])
    with st.popover("Options", icon=":material/tune:", key="goal_options"), st.container(width=340):
        if _task(project) == Task.REGRESSION and not tree.target.levels:
            st.selectbox(
                "Scale of the target",
                list(_SCALES),
                format_func=_SCALES.__getitem__,
                help="A logarithmic scale suits prices and other skewed amounts, where a criterion adds a percentage.",
                **bound("target_scale", tree.target.scale, lambda scale: roles.describe_target(project, scale=scale)),
            )
        st.selectbox(
            "Weigh the rows by",
            [name for name in offered if name not in (tree.id, tree.target.column, tree.evaluator)],
            format_func=lambda name: name or "Nothing: all count alike",
            help="A column that says how much each row counts, such as a survey's weights. It is then no criterion.",
            **bound(
                "row_weight", tree.row_weight or _NONE, lambda name: roles.choose_row_weight(project, name or None)
            ),
        )


def _class_order(project: Project, column: str) -> None:
    """The order is saved once every class has its place."""
    target = project.hierarchy.target
    saved = list(target.levels or ()) if column == target.column else []
    classes = saved or roles.classes_of(project, column)
    if not classes:
        return
    key = f"class_order_{digest(repr((column, saved)).encode())[:8]}"

    def save(picked: list[str]) -> None:
        if len(picked) == len(classes):
            _choose_target(project, column, picked)

    with st.container(key="class_order", horizontal=True, vertical_alignment="bottom"):
        order = st.multiselect(
            "Classes, from worst to best",
            classes,
            saved,
            placeholder="Pick the worst class first",
            select_all=False,
            key=key,
            on_change=guarded(with_values(save, key)),
        )
        if saved:
            turn = guarded(lambda: roles.describe_target(project, levels=saved[::-1]))
            st.button("Reverse", key="reverse_classes", icon=":material/swap_horiz:", on_click=turn)
    if len(order) < len(classes):
        text.notice("Pick every class, from worst to best. Until then this choice is not saved.")
