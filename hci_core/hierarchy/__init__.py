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
    Group,
    Rule,
    Target,
)
from hci_core.hierarchy.tree import Hierarchy
from hci_core.hierarchy.values import did_you_mean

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
    "Group",
    "Hierarchy",
    "Rule",
    "Target",
    "did_you_mean",
]
