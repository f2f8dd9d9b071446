"""What a hierarchy is made of. The field names are the keys of the file."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum
from itertools import count
from typing import Any

VERSION = 1
SHAPES = ("auto", "increasing", "decreasing", "peak", "valley")
AGGREGATORS = ("2-additive", "weighted-sum", "3-additive", "general")
BETTER = ("higher", "lower", "neither")
TARGET_SCALES = ("auto", "linear", "log")
MISSING = ("typical", "worst", "learned", "skip")  # Anything else given as `missing` is a value of the column.
COLUMN_ROLES = ("id", "split_by", "row_weight", "evaluator")  # The keys, beside `target`, that name a column.
LIMITS = ("at_least", "at_most")
INTERACTION_KINDS = ("synergy", "redundancy", "independent")
RULE_KINDS = ("more_important", *INTERACTION_KINDS)

DEFAULT_STRENGTH = 0.1  # The least interaction that a synergy or redundancy asks for, unless it states its own.
# Higher limits admit larger trees, and slower fits: a group has a weight for each set of children that may interact.
MAX_CHILDREN = {"2-additive": 40, "3-additive": 8, "general": 6}
MAX_CRITERIA = 200
MAX_DEPTH = 20

_EPOCH = date(1970, 1, 1)


class Task(StrEnum):
    """What a model is fitted for. Each member equals its word, as files and arguments give it."""

    REGRESSION = "regression"
    CLASSIFICATION = "classification"
    RANKING = "ranking"
    STATED = "stated"  # Nothing is learned, so no file or argument asks for it.


TASKS = (Task.REGRESSION, Task.CLASSIFICATION, Task.RANKING)


class Day(float):
    """An end of a range that was written as a date. It counts as its days since 1970."""

    @classmethod
    def of(cls, day: date) -> "Day":
        return cls((day - _EPOCH).days)

    def isoformat(self) -> str:
        return (_EPOCH + timedelta(self)).isoformat()


@dataclass(frozen=True)
class Criterion:
    """A column of the table, and what is known of its utility.

    `explicit` is no key. It holds "missing" where the file says `missing: typical`, which forbids learning it.
    """

    name: str
    shape: str = "auto"
    levels: tuple[str, ...] | None = None
    missing: str = "typical"
    label: str | None = None
    unit: str | None = None
    range: tuple[float, float] | None = None
    points: tuple[tuple[str, float], ...] | None = None
    codes: tuple[str, ...] | None = None
    explicit: tuple[str, ...] = ()

    @property
    def is_shape_open(self) -> bool:
        """Whether the shape is left to the data."""
        return self.shape == "auto" and not self.points

    @property
    def if_empty(self) -> str:
        """One of MISSING; "auto", to learn it where there is enough to tell; or "value", for the one in `missing`."""
        if self.missing == "typical" and "missing" not in self.explicit:
            return "auto"
        return self.missing if self.missing in MISSING and not self.fills_with_level else "value"

    def if_empty_among(self, levels: Iterable[str]) -> str:
        """As `if_empty`, for a column that holds these levels, whether or not the file lists them."""
        return replace(self, levels=self.levels or tuple(levels)).if_empty

    @property
    def fills_with_level(self) -> bool:
        """Whether `missing` is "learned" or "skip" as one of the column's own levels, and so no keyword."""
        word = self.missing.casefold()
        listed = self.levels or [at for at, _ in self.points or ()]
        return word in ("learned", "skip") and word in map(str.casefold, listed)


@dataclass(frozen=True)
class Rule:
    """A statement about two children of one group. `strength` is None where the file gives none."""

    first: str
    second: str
    strength: float | None = None


@dataclass(frozen=True)
class Group:
    """A node that aggregates its children. `weights` are as written, not yet rescaled to sum to 1."""

    name: str
    children: tuple[str, ...]
    aggregator: str = "2-additive"
    weights: dict[str, float] | None = None
    more_important: tuple[Rule, ...] = ()
    synergy: tuple[Rule, ...] = ()
    redundancy: tuple[Rule, ...] = ()
    independent: tuple[Rule, ...] = ()
    label: str | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.children))

    def with_children(self, children: Iterable[str]) -> "Group":
        """This group over other children, with only the settings that still apply."""
        names = tuple(children)
        aggregator = next(a for a in (self.aggregator, "2-additive", "weighted-sum") if fits(a, len(names)))
        rules: dict[str, Any] = {
            kind: tuple(rule for rule in getattr(self, kind) if rule.first in names and rule.second in names)
            for kind in RULE_KINDS
        }
        if aggregator == "weighted-sum":
            rules.update(dict.fromkeys(INTERACTION_KINDS, ()))
        weights = {name: weight for name, weight in (self.weights or {}).items() if name in names}
        complete = len(weights) == len(names) and any(weights.values())
        return replace(self, children=names, aggregator=aggregator, weights=weights if complete else None, **rules)


@dataclass(frozen=True)
class Target:
    """What is to be learned. `column` is None where the table holds nothing to learn from.

    `explicit` is no key. It holds "better" where the file says `better: higher`, which then holds even for places.
    """

    column: str | None = None
    task: Task | None = None
    levels: tuple[str, ...] | None = None
    label: str | None = None
    unit: str | None = None
    better: str = "higher"
    scale: str = "auto"
    explicit: tuple[str, ...] = ()
    cutoff: float | None = None  # Of two classes, the last is predicted from this chance on. None is a half.

    @property
    def order(self) -> tuple[object, ...]:
        """All that decides which class is the last, and so which one a cut-off is about."""
        return self.column, self.levels or self.better == "lower"


@dataclass(frozen=True)
class Requirement:
    """What a column must hold for an alternative to be ranked: one of `values`, or something within the limits.

    All are text, as written. Only the table tells whether they are numbers, dates or levels.
    """

    column: str
    values: tuple[str, ...] = ()
    at_least: str | None = None
    at_most: str | None = None

    @property
    def limits(self) -> dict[str, str]:
        """Those that are stated, by key."""
        return {key: limit for key in LIMITS if (limit := getattr(self, key)) is not None}


@dataclass(frozen=True)
class HierarchyFields:
    """All that a hierarchy file states, unchecked. `Hierarchy` adds reading, checking and writing."""

    root: str
    groups: dict[str, Group]
    criteria: dict[str, Criterion]
    target: Target = field(default_factory=Target)
    id: str | None = None
    split_by: str | None = None
    row_weight: str | None = None
    evaluator: str | None = None
    require: tuple[Requirement, ...] = ()


def fits(aggregator: str, n_children: int) -> bool:
    return n_children <= MAX_CHILDREN.get(aggregator, n_children)


def unused_name(wanted: str, taken: Iterable[str | None]) -> str:
    """`wanted`, numbered if need be so that it differs from every taken name, even in letter case."""
    used = {name.casefold() for name in taken if name}
    candidates = (wanted if n == 1 else f"{wanted} {n}" for n in count(1))
    return next(name for name in candidates if name.casefold() not in used)
