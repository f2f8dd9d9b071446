"""What a row is, if it is no plain alternative, and the notes that say so."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, StrEnum

import pandas as pd

from hci_core.tables.notes import Note
from hci_core.tables.row_lists import row_ranges
from hci_core.tables.text import cell_text, listed, quoted

_NAMED_ROWS = 10  # In one note. Past them, only their numbers are given, to keep it short.


class Role(StrEnum):
    """What a row of the file is used for."""

    HEADER = "header"
    ALTERNATIVE = "alternative"
    WEIGHTS = "weights"
    DIRECTIONS = "directions"
    UNITS = "units"
    LEFT_OUT = "left out"


class Reason(Enum):
    """Why a row is no alternative, or may be none. Each value completes "Row 7 ..."."""

    WEIGHTS = "holds weights"
    DIRECTIONS = "holds directions"
    UNITS = "holds units"
    TOTALS = "seems to sum up the others"
    HEADING = "is a second header"
    TITLE = "comes before the table"
    FOOTNOTE = "seems to be a note after the table"
    REPEAT = "repeats the header"
    RULE = "is only a ruled line"
    SETTINGS = "seems to hold settings"
    WORDS = "has words where the others have numbers"
    UNLIKE = "is unlike the others in most columns"
    NO_VALUES = "has no values"
    SECOND_BLOCK = "seems to belong to another table"
    APART = "stands apart from the others"
    NAMELESS = "lacks a name, unlike the others"


SETTING_OPTIONS = {Reason.WEIGHTS: "weights_row", Reason.DIRECTIONS: "directions_row", Reason.UNITS: "units_row"}
ROLES = {
    Reason.WEIGHTS: Role.WEIGHTS,
    Reason.DIRECTIONS: Role.DIRECTIONS,
    Reason.UNITS: Role.UNITS,
    Reason.HEADING: Role.HEADER,
}


@dataclass(frozen=True)
class Finding:
    """A `doubted` finding needs the user's eye. A row that is `kept` stays an alternative all the same."""

    reason: Reason
    doubted: bool = False
    kept: bool = False

    @property
    def role(self) -> Role:
        return Role.ALTERNATIVE if self.kept else ROLES.get(self.reason, Role.LEFT_OUT)


def doubt(reason: Reason) -> Finding:
    """For a row that is kept with a warning."""
    return Finding(reason, doubted=True, kept=True)


@dataclass
class Layout:
    """The alternatives' cells by row number, and what was found in the other rows."""

    names: list[str]
    body: pd.DataFrame
    header_row: int = 0
    transposed: bool = False
    found: dict[int, Finding] = field(default_factory=dict)

    @property
    def place(self) -> str:
        """What the file's rows are called."""
        return "column" if self.transposed else "row"

    def add(self, found: dict[int, Finding]) -> None:
        self.found = dict(sorted((self.found | found).items()))
        gone = self.body.index.intersection([number for number, finding in found.items() if not finding.kept])
        if len(gone):
            self.body = self.body.drop(index=gone)


def notes_on(found: dict[int, Finding], cells: pd.DataFrame, place: str) -> list[Note]:
    """One note for all the rows of `cells` with the same finding."""
    groups = defaultdict(list)
    for number, finding in found.items():
        groups[finding].append(number)
    return [_note(finding, numbers, cells, place.capitalize()) for finding, numbers in groups.items()]


def _note(finding: Finding, numbers: list[int], cells: pd.DataFrame, place: str) -> Note:
    labels = {n: next(filter(None, map(cell_text, cells.loc[n])), "") for n in numbers[:_NAMED_ROWS]}
    named = [f"{n} ({quoted(label)})" if any(map(str.isalpha, label)) else str(n) for n, label in labels.items()]
    rows, reason = listed(named + row_ranges(numbers[_NAMED_ROWS:]), most=2 * _NAMED_ROWS), finding.reason.value
    if finding.kept and len(numbers) == 1:
        text = f"{place} {rows} {reason}, but was kept as an alternative. If it is none, leave it out."
    elif finding.kept:
        text = f"{place}s {rows} were kept as alternatives, but each {reason}. If they are none, leave them out."
    elif len(numbers) == 1:
        text = f"{place} {rows} {reason}, so it is not an alternative."
    else:
        text = f"{place}s {rows} are not alternatives: each {reason}."
    return Note(text, finding.doubted, "skip_rows" if finding.kept else "keep_rows", tuple(numbers))
