"""Give a column its role, target or name, by editing the project's hierarchy file. What it had before comes back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from hci_core.errors import DataError, HierarchyError
from hci_core.hierarchy import Hierarchy, Task, editing
from hci_core.hierarchy.writing import settings_of
from hci_core.projects.data import MOST_LEVELS
from hci_core.projects.inputs import parsed
from hci_core.projects.project import Project
from hci_core.tables import as_text, familiar_order, find_column


def classes_of(project: Project, column: str) -> list[str]:
    """The classes in a text column, as first met; none for a column of numbers."""
    profile = project.data.columns[column]
    if profile.kind != "text":
        return []
    if profile.distinct > MOST_LEVELS:
        raise DataError(
            f"“{column}” holds {profile.distinct:,} different texts, too many for classes. If it should hold numbers, "
            "change its type under “How it was read”."
        )
    return as_text(project.table[column]).dropna().unique().tolist()


def choose_target(project: Project, column: str | None, levels: Sequence[str] | None = None) -> bool:
    """Returns False, and changes nothing, where the column's classes have no known order and `levels` gives none."""
    with project.change():
        former = project.hierarchy.target.column
        settings = {} if column is None else _target_settings(project, column, levels)
        if settings is None:
            return False
        if former not in (None, column):
            _remember(project, "target", former)
        text = _without_file_weights(project) if column else project.draft
        _give_role(project, editing.set_target(text, column=column, **settings), column, former)
        project.update(source=None)
        return True


def _target_settings(project: Project, column: str, levels: Sequence[str] | None) -> dict[str, Any] | None:
    """Those that it had when it was last the target, if they still fit. None if the order of its classes is unknown."""
    if not levels and (earlier := _recalled(project, "target", column)):
        settings = {key: value for key, value in settings_of(earlier.target).items() if key != "column"}
        if not project.data.fault(editing.set_target(project.draft, column=column, **settings)):
            return settings
    classes, declared = classes_of(project, column), project.hierarchy.criteria.get(column)
    if classes and not levels:
        levels = (declared.levels if declared else None) or familiar_order(classes)
        if not levels:
            return None
    return {"levels": levels or None, "unit": project.data.reading.suggestions.units.get(column)}


def describe_target(project: Project, **settings: Any) -> None:
    """Set the target's `task`, `better`, `scale` or `levels`. A cut-off goes with the task that it was for."""
    with project.change():
        if project.hierarchy.target.cutoff and settings.get("task") not in (None, Task.CLASSIFICATION):
            settings["cutoff"] = None
            project.note("The cut-off was dropped, as it chooses between two classes.")
        elif project.hierarchy.target.cutoff and _reorders(project, settings):
            settings["cutoff"] = None
            project.note("The cut-off was dropped, as it may now be about the other class. Choose it again on Model.")
        _apply(project, editing.set_target(project.draft, **settings))


def _reorders(project: Project, settings: dict[str, Any]) -> bool:
    old = project.hierarchy.target
    levels = tuple(settings.get("levels", old.levels) or ())
    return replace(old, better=settings.get("better", old.better), levels=levels or None).order != old.order


def choose_names(project: Project, column: str | None) -> None:
    with project.change():
        _give_role(project, editing.set_id(project.draft, column), column, project.hierarchy.id)


def choose_split(project: Project, column: str | None) -> None:
    with project.change():
        _apply(project, editing.set_split_by(project.draft, column))


def choose_row_weight(project: Project, column: str | None) -> None:
    with project.change():
        _give_role(project, editing.set_row_weight(project.draft, column), column, project.hierarchy.row_weight)


def choose_evaluator(project: Project, column: str | None) -> None:
    with project.change():
        _give_role(project, editing.set_evaluator(project.draft, column), column, project.hierarchy.evaluator)


def choose_panel(project: Project, names: str, evaluator: str) -> None:
    """The columns that name the alternatives and the evaluators, in one step."""
    with project.change(f"Name the evaluators by “{evaluator}”"):
        if names != project.hierarchy.id:
            choose_names(project, names)
        choose_evaluator(project, evaluator)


def role_of(project: Project, column: str) -> str:
    tree = project.hierarchy
    named = {
        **{find_column(project.table, requirement.column): "Required" for requirement in tree.require},
        tree.evaluator: "Evaluator",
        tree.split_by: "Keeps rows together",
        tree.row_weight: "Row weight",
        tree.id: "Name",
        tree.target.column: "Target",
    }
    return "Criterion" if column in tree.criteria else named.get(column, "Not used")


def state_weights(project: Project, group: str, stated: bool) -> None:
    """Switch a group's stated weights on or off. Those that it last had come back, and a new child gets their mean."""
    with project.change():
        children, weights = project.hierarchy.children(group), None
        if not stated:
            _remember(project, "weights", group)
        else:
            earlier = _recalled(project, "weights", group)
            known = (earlier.groups[group].weights if earlier else None) or {}
            mean = float(f"{sum(known.values()) / len(known):.4g}") if known else 1
            weights = {child: known.get(child, mean) for child in children}
            weights = weights if any(weights.values()) else dict.fromkeys(children, 1)
        _apply(project, editing.set_group(project.draft, group, weights=weights))


def _remember(project: Project, role: str, name: str | None) -> None:
    project.update(remembered=project.state.remembered | {f"{role} {name}": project.state.hierarchy_text})


def _recalled(project: Project, role: str, name: str) -> Hierarchy | None:
    """The hierarchy as it was when `name` last lost this role."""
    text = project.state.remembered.get(f"{role} {name}")
    return None if text is None else parsed(text)


def _without_file_weights(project: Project) -> str:
    """Weights that only came with the table would keep the model from learning its own."""
    tree, starter = project.hierarchy, parsed(project.data.starter_text)
    weights = tree.groups[tree.root].weights
    if weights and weights == starter.groups[starter.root].weights:
        _remember(project, "weights", tree.root)
        return editing.set_group(project.draft, tree.root, weights=None)
    return project.draft


def _give_role(project: Project, text: str, column: str | None, former: str | None) -> None:
    """`text` has `column` in the role that `former` had."""
    if column in project.hierarchy.criteria:
        _remember(project, "criterion", column)
        if len(project.hierarchy.groups) > 1:  # In a plain list of columns it had no place to be missed from.
            project.note(f"“{column}” left the tree, and goes back to its place if you choose another column.")
    if former is not None and former not in (*parsed(text).nodes, parsed(text).target.column, parsed(text).id):
        text = _with_former(project, text, former)
    _apply(project, text)


def _with_former(project: Project, text: str, column: str) -> str:
    """A column that loses its role goes back to its place. If it had none, it joins a tree that has no groups."""
    usual = parsed(project.data.starter_text).criteria
    with suppress(HierarchyError):
        if earlier := _recalled(project, "criterion", column):
            joined = editing.reinstate(text, column, earlier)
        elif column in usual and len(parsed(text).groups) == 1:
            joined = editing.set_criterion(editing.add_criterion(text, column), column, **settings_of(usual[column]))
        else:
            return text
        if not project.data.fault(joined):
            project.note(f"“{column}” is a criterion {'again' if earlier else 'now'}.")
            return joined
    project.note(f"“{column}” could not go back into the tree. Add it on the Hierarchy page.")
    return text


def _apply(project: Project, text: str) -> None:
    """The user never saw this text, so a fault in it is refused, without its line, and is not kept as a draft."""
    if error := project.data.fault(text):
        raise DataError(error.message if isinstance(error, HierarchyError) else str(error))
    project.set_hierarchy(text)
