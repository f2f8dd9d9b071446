"""Knock-outs: which alternatives fail a requirement, and why, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hci_core.errors import did_you_mean
from hci_core.estimators.codes import without_codes
from hci_core.estimators.columns import level_counts
from hci_core.estimators.conditions import Condition, conditions_of
from hci_core.estimators.panel import Panel
from hci_core.estimators.scales import Scale, dates_of
from hci_core.hierarchy import Hierarchy
from hci_core.tables.panel import NOBODY
from hci_core.tables.text import amount_text, as_text, cell_text, listed, quoted, with_unit

_DECIMALS = 2  # Of a number in a reason, unless it would then seem to pass.
_MOST_HINTED = 200  # A column's values that are searched for one like a required value. More would delay the note.


@dataclass(frozen=True, eq=False)
class Screening:
    """A table's alternatives, and what each of them fails. No scores are needed for that."""

    conditions: tuple[Condition, ...]
    table: pd.DataFrame  # One row an alternative.
    panel: Panel | None = None  # Whose mean marks `table` holds.

    @classmethod
    def of(cls, hierarchy: Hierarchy, table: pd.DataFrame, scales: dict[str, Scale]) -> "Screening":
        conditions = conditions_of(hierarchy, scales, table)
        read_as = {condition.column: condition.scale for condition in conditions if condition.has_limits} | scales
        if hierarchy.target.column and hierarchy.target.levels:
            read_as.setdefault(hierarchy.target.column, Scale("unordered"))  # The mean of two classes is no class.
        panel = Panel.of(hierarchy, table, read_as)
        return cls(conditions, table if panel is None else panel.means, panel)

    @cached_property
    def failures(self) -> list[np.ndarray]:
        """For each condition, each alternative's reason for failing it, or ""."""
        return [self._failures(condition) for condition in self.conditions]

    def _failures(self, condition: Condition) -> np.ndarray:
        """A limit applies to a panel's mean. A value must be accepted from every evaluator who gave one."""
        found = reasons(condition, condition.cells(self.table))
        if self.panel is None:
            return found
        panel, cells = self.panel, condition.cells(self.panel.table)
        if condition.has_limits:
            means = panel.differs(cells)
            found[means] = reasons(condition, condition.cells(self.table)[means], " on average")
            return found
        passes, is_given = condition.passes(cells), ~np.isnan(panel.marks(cells))
        found[panel.alternatives[passes]] = ""
        rows = np.flatnonzero(~passes & is_given)[::-1]  # Backwards, so that the first of an alternative's rows stays.
        found[panel.alternatives[rows]] = reasons(condition, cells.iloc[rows])
        for row in rows[np.isin(panel.alternatives[rows], panel.alternatives[passes])]:
            who = (
                "in one row" if (at := panel.evaluators[row]) == NOBODY else f"according to {panel.evaluator_names[at]}"
            )
            found[panel.alternatives[row]] = _reason(condition, f"{cell_text(cells.iloc[row])} {who}")
        return found

    @cached_property
    def excluded(self) -> np.ndarray:
        """For each alternative, all its reasons; "" if it passes."""
        joined = np.full(len(self.table), "", dtype=object)
        for found in self.failures:
            joined = np.where((joined != "") & (found != ""), joined + "; " + found, joined + found)
        return joined

    def unmet(self, position: int) -> dict[str, str]:
        """By column, the reason for each requirement that one alternative fails."""
        pairs = zip(self.conditions, self.failures, strict=True)
        return {condition.column: found[position] for condition, found in pairs if found[position]}

    @cached_property
    def notes(self) -> list[str]:
        """What suggests a slip in a requirement rather than a fault of the alternatives."""
        table = self.table if self.panel is None else self.panel.table
        notes = [note for condition in self.conditions for note in _absent_values(condition, condition.cells(table))]
        if len(self.table) and (self.excluded != "").all():
            pairs = zip(self.conditions, self.failures, strict=True)
            unmet = [f"{condition.name} is {condition.demand}" for condition, found in pairs if (found != "").all()]
            why = f" There is none whose {', or whose '.join(unmet)}." if unmet and not notes else ""
            notes.insert(0, f"No alternative meets all the requirements, so none is ranked.{why}")
        return notes


def reasons(condition: Condition, cells: pd.Series, remark: str = "") -> np.ndarray:
    """For each cell, why it fails; "" if it passes. `remark` follows the value."""
    found, failing = np.full(len(cells), "", dtype=object), ~condition.passes(cells)
    values: Sequence[str]
    if condition.accepted:
        codes, texts = pd.factorize(as_text(without_codes(cells, condition.codes)[failing]))
        values = [with_unit(text, None if condition.kind == "date" else condition.unit) for text in texts]
    else:
        codes, numbers = pd.factorize(condition.numbers(cells)[failing])
        values = [*map(cell_text, dates_of(numbers))] if condition.kind == "date" else _shown(condition, numbers)
    sentences = [*(_reason(condition, value + remark) for value in values), _reason(condition, "empty")]
    found[failing] = np.array(sentences, dtype=object)[codes]
    return found


def _reason(condition: Condition, value: str) -> str:
    return f"{condition.name} is {value}, but must be {condition.demand}"


def _shown(condition: Condition, numbers: np.ndarray) -> list[str]:
    rounded = numbers.round(_DECIMALS)
    misleads = ((condition.low <= rounded) & (rounded <= condition.high)) | (np.abs(numbers) < 1)
    return [amount_text(number, condition.unit) for number in np.where(misleads, numbers, rounded)]


def _absent_values(condition: Condition, cells: pd.Series) -> Iterator[str]:
    """One of a list that no row happens to have is no news, unless a value that fails looks much like it."""
    if condition.has_limits or not len(cells):
        return
    passes = condition.passes(cells)
    failing = [cell_text(level) for level, _ in level_counts(cells[~passes]).values()][:_MOST_HINTED]
    if not passes.any():
        hint = did_you_mean(condition.accepted[0], failing) if condition.kind == "text" else ""
        held = f" It holds {listed([*map(quoted, failing)])}." if failing else " It is empty."
        yield f"No alternative has {condition.demand} in {quoted(condition.name)}.{hint or held}"
    elif condition.kind == "text":
        for value in condition.accepted:
            is_absent = not Condition(condition.column, "text", "", "", (value,)).passes(cells).any()
            if is_absent and (hint := did_you_mean(value, failing)):
                yield f"No alternative has {value} in {quoted(condition.name)}.{hint}"
