"""A project's table as it is stored: the file, how it is read, and the edits made to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hci_core.projects.table_edits import TableEdits
from hci_core.tables import Reading, ReadOptions


@dataclass(frozen=True)
class File:
    """An uploaded file: the name it had, and the part that holds its bytes."""

    name: str
    part: str


@dataclass(frozen=True)
class Resolved:
    """Where the reader found the table. Should it ever guess otherwise, it is held to this."""

    sheet: str | None
    encoding: str | None
    separator: str | None
    header_row: int | None
    transpose: bool | None
    rows: tuple[tuple[int, int], ...]  # The first and last number of each run of alternatives.

    @classmethod
    def of(cls, reading: Reading) -> "Resolved":
        found, numbers = reading.options, np.asarray(reading.row_numbers)
        breaks = np.flatnonzero(np.diff(numbers) != 1)
        rows = zip(numbers[[0, *breaks + 1]].tolist(), numbers[[*breaks, -1]].tolist(), strict=True)
        return cls(found.sheet, found.encoding, found.separator, found.header_row, found.transpose, tuple(rows))

    def layout(self, options: ReadOptions) -> ReadOptions:
        """The options with all stated but the rows."""
        return replace(options, **{name: value for name, value in vars(self).items() if name != "rows"})

    def holds(self, numbers: np.ndarray) -> np.ndarray:
        """Which of these rows are alternatives."""
        firsts, lasts = np.array(self.rows).T
        run = np.searchsorted(firsts, numbers, side="right") - 1
        return (run >= 0) & (numbers <= lasts[run])


@dataclass(frozen=True)
class StoredTable:
    """`options` are those that the user set, with the reader's edition. `survey` is a `ChoiceLayout`'s fields."""

    file: File
    options: ReadOptions
    survey: dict[str, Any] | None = None
    edits: TableEdits = field(default_factory=TableEdits)
    resolved: Resolved | None = None

    @property
    def identity(self) -> list[Any]:
        """All that decides the table's content, for a fingerprint. It is that of format 1 for a table of that age."""
        options = self.options.to_dict()
        if self.options.edition == 1:
            del options["edition"]
        return [self.file.part, options, self.survey, *([vars(self.edits)] if self.edits else [])]

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "StoredTable":
        found = values["resolved"]
        return cls(
            File(**values["file"]),
            ReadOptions.from_dict(values["options"]),
            values["survey"],
            TableEdits.from_dict(values["edits"]),
            found and Resolved(**found | {"rows": tuple(map(tuple, found["rows"]))}),
        )
