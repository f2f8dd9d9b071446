"""The role of each row of a file, and the options that give a row another one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hci_core.errors import DataError
from hci_core.tables.findings import ROLES, SETTING_OPTIONS, Reason, Role
from hci_core.tables.options import ReadOptions
from hci_core.tables.reading import Reading

_OPTIONS = {Role.HEADER: "header_row"} | {ROLES[reason]: option for reason, option in SETTING_OPTIONS.items()}


@dataclass(frozen=True)
class RowRole:
    """`reason` completes "Row 7 ...", and is empty for a plain alternative. A `doubted` row has a warning about it."""

    role: Role
    reason: str = ""
    doubted: bool = False


def row_roles(reading: Reading, rows: Iterable[int] | None = None) -> dict[int, RowRole]:
    """The role of each row of `reading.cells` by its number or, for a long table, of these `rows` only."""
    numbers = reading.source.columns + 1 if reading.options.transpose else reading.source.index
    numbers = numbers if rows is None else numbers.intersection(list(rows))
    doubted = {row for note in reading.notes if note.warning and note.column is None for row in note.rows}
    skipped, roles = set(reading.options.skip_rows), {}
    for number, is_alternative in zip(numbers.tolist(), np.isin(numbers, reading.row_numbers), strict=True):
        if finding := reading.found.get(number):
            role, reason = finding.role, finding.reason.value
        elif is_alternative:
            role, reason = Role.ALTERNATIVE, ""
        elif number == reading.options.header_row:
            role, reason = Role.HEADER, "names the columns"
        else:
            role, reason = Role.LEFT_OUT, "was left out on request" if number in skipped else "is blank"
        roles[number] = RowRole(role, reason, number in doubted)
    return roles


def with_role(options: ReadOptions, reading: Reading, rows: Iterable[int], role: Role) -> ReadOptions:
    """The `options` that gave `reading`, changed so that these rows have this role, whatever they look like.

    A blank row stays left out. A row that had the role of header, weights, directions or units gives it up.
    """
    chosen, role = set(map(int, rows)), Role(role)
    if role in _OPTIONS and len(chosen) != 1:
        raise DataError(f"Only one row can hold the {role}. Choose a single row.")
    if role is Role.HEADER and reading.options.header_row is None:
        raise DataError("A Parquet file names its columns itself, so none of its rows can be the header.")
    # Whether numbers count rows or columns must not be guessed anew.
    changes: dict[str, Any] = {"transpose": bool(reading.options.transpose)}
    skipped = set(options.skip_rows)
    block = {n for n, found in reading.found.items() if found.reason is Reason.SECOND_BLOCK and not found.kept}
    if chosen & block:  # The guess on its other rows may rest on these.
        skipped |= block - chosen
    changes |= {option: None for option in _OPTIONS.values() if getattr(options, option) in chosen}
    if role is Role.ALTERNATIVE and reading.options.header_row in chosen:
        changes["header_row"] = 0
    if role in _OPTIONS:
        (changes[_OPTIONS[role]],) = chosen
        if role is not Role.HEADER and (former := getattr(options, _OPTIONS[role])):
            skipped.add(former)
    kept = set(options.keep_rows)
    changes["skip_rows"] = sorted(skipped | chosen if role is Role.LEFT_OUT else skipped - chosen)
    changes["keep_rows"] = sorted(kept | chosen if role is Role.ALTERNATIVE else kept - chosen)
    return replace(options, **changes)
