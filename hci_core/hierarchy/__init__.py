"""The tree of criteria, its YAML file and its errors."""

from hci_core.hierarchy.parts import (
    AGGREGATORS,
    BETTER,
    DEFAULT_STRENGTH,
    MAX_CHILDREN,
    MAX_CRITERIA,
    RULE_KINDS,
    SHAPES,
    TASKS,
    Criterion,
    Day,
    Group,
    Rule,
    Target,
    Task,
)
from hci_core.hierarchy.tree import Hierarchy

__all__ = [
    "AGGREGATORS",
    "BETTER",
    "DEFAULT_STRENGTH",
    "MAX_CHILDREN",
    "MAX_CRITERIA",
    "RULE_KINDS",
    "SHAPES",
    "TASKS",
    "Criterion",
    "Day",
    "Group",
    "Hierarchy",
    "Rule",
    "Target",
    "Task",
]
