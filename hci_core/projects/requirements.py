"""Requirements for a page's controls: what a column can be required to hold, and whom the present ones exclude."""

from dataclasses import replace

import pandas as pd

from hci_core.estimators.codes import without_codes
from hci_core.estimators.columns import level_counts
from hci_core.estimators.conditions import Condition, with_synonyms
from hci_core.estimators.scales import criterion_kind
from hci_core.hierarchy import Criterion, Requirement
from hci_core.projects.data import MOST_LEVELS
from hci_core.projects.project import Project
from hci_core.tables import column_of, familiar_order, find_column
from hci_core.tables.text import cell_text, text_key

_MOST_OFFERED = 200  # Values of a column. A longer list delays the page.


def open_columns(project: Project) -> list[str]:
    """Those that could have a requirement and have none: the criteria, and then the others."""
    tree, table = project.hierarchy, project.table
    names = [tree.evaluator, tree.target.column, *(requirement.column for requirement in tree.require)]
    taken = {find_column(table, name) for name in names if name}
    criteria = {find_column(table, name): name for name in tree.criteria}
    others = {name: name for name, column in project.data.columns.items() if column.distinct and name not in criteria}
    return [name for label, name in (criteria | others).items() if label not in taken]


def _criterion(project: Project, column: str) -> Criterion:
    return project.hierarchy.criteria.get(column) or Criterion(column)


def _cells(project: Project, column: str) -> pd.Series:
    return without_codes(column_of(project.table, column), _criterion(project, column).codes or ())


def values_of(project: Project, column: str) -> list[str]:
    """To choose the accepted ones from, in their order if they have one."""
    if levels := _criterion(project, column).levels:
        return list(levels)
    found = [cell_text(level) for level, _ in level_counts(_cells(project, column)).values()][:_MOST_OFFERED]
    return (familiar_order(found) if len(found) <= MOST_LEVELS else None) or found


def accepted_among(condition: Condition, values: list[str]) -> list[str]:
    """Those of these values that pass."""
    passing = replace(condition, kind="text").passes(pd.Series(values, dtype="str"))
    return [value for value, passes in zip(values, passing, strict=True) if passes]


def is_among(value: str, condition: Condition, values: list[str]) -> bool:
    """Whether one of these is a spelling of a required value."""
    return bool(accepted_among(replace(condition, accepted=with_synonyms([value])), values))


def kind_of(project: Project, column: str) -> str:
    """One of "number", "date" and "text"."""
    return criterion_kind(_criterion(project, column), _cells(project, column))


def first_guess(project: Project, column: str) -> Requirement:
    """For a column of text: a yes where there is one, and otherwise every value, until the user tightens it."""
    values = values_of(project, column)
    return Requirement(column, tuple([value for value in values if text_key(value) == "yes"] or values))
