"""Give a column its role, target or name, by editing the project's hierarchy file."""

from collections.abc import Sequence
from typing import Any

from hci_core.errors import DataError, HierarchyError
from hci_core.hierarchy import editing
from hci_core.hierarchy.writing import settings_of
from hci_core.projects.evidence import MOST_LEVELS
from hci_core.projects.inputs import parsed
from hci_core.projects.project import Project
from hci_core.tables import as_text, familiar_order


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
    settings: dict[str, Any] = {}
    if column is not None:
        classes = classes_of(project, column)
        declared = project.hierarchy.criteria.get(column)
        levels = levels or (classes and declared and declared.levels) or familiar_order(classes)
        if classes and not levels:
            return False
        settings = {"levels": levels or None, "unit": project.data.reading.suggestions.units.get(column)}
    text = _without_file_weights(project) if column else project.draft
    text = editing.set_target(text, column=column, **settings)
    _apply(project, _with_former(project, text, project.hierarchy.target.column))
    project.learn_from(None)
    return True


def describe_target(project: Project, **settings: Any) -> None:
    """Set the target's `task`, `better` or `levels`."""
    _apply(project, editing.set_target(project.draft, **settings))


def choose_names(project: Project, column: str | None) -> None:
    _apply(project, _with_former(project, editing.set_id(project.draft, column), project.hierarchy.id))


def choose_split(project: Project, column: str | None) -> None:
    _apply(project, editing.set_split_by(project.draft, column))


def role_of(project: Project, column: str) -> str:
    tree = project.hierarchy
    named = {tree.split_by: "Keeps rows together", tree.id: "Name", tree.target.column: "Target"}
    return "Criterion" if column in tree.criteria else named.get(column, "Not used")


def _without_file_weights(project: Project) -> str:
    """Weights that only came with the table would keep the model from learning its own."""
    tree, starter = project.hierarchy, parsed(project.data.starter_text)
    weights = tree.groups[tree.root].weights
    if weights and weights == starter.groups[starter.root].weights:
        return editing.set_group(project.draft, tree.root, weights=None)
    return project.draft


def _with_former(project: Project, text: str, column: str | None) -> str:
    """A column that loses its role goes back among the criteria, unless the user has arranged those into groups."""
    tree, usual = parsed(text), parsed(project.data.starter_text).criteria
    if column not in usual or len(tree.groups) > 1 or column in (tree.target.column, tree.id, *tree.nodes):
        return text
    return editing.set_criterion(editing.add_criterion(text, column), column, **settings_of(usual[column]))


def _apply(project: Project, text: str) -> None:
    """The user never saw this text, so a fault in it is refused, without its line, and is not kept as a draft."""
    if error := project.data.fault(text):
        raise DataError(error.message if isinstance(error, HierarchyError) else str(error))
    project.set_hierarchy(text)
