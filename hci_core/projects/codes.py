"""Find the values in a project's table that look like codes for an empty cell, and state them in its hierarchy."""

from hci_core.estimators.notices import codes_in
from hci_core.estimators.scales import learn_scale
from hci_core.hierarchy import editing
from hci_core.projects.project import Project

Codes = dict[str, dict[str, int]]  # By criterion: each code, and its number of rows.


def suspected(project: Project) -> Codes:
    """The hierarchy must fit the table."""
    tree, table = project.hierarchy, project.table
    return codes_in(tree, {name: learn_scale(tree, name, table) for name in tree.criteria}, table)


def state_codes(project: Project, found: Codes) -> None:
    """They join those that a criterion has."""
    with project.change():
        criteria = project.hierarchy.criteria
        settings = {
            name: {"codes": [*(criteria[name].codes or ()), *found[name]]} for name in found if name in criteria
        }
        project.set_hierarchy(editing.set_criteria(project.draft, settings))
