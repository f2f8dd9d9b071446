"""Which row an answer or a rating is about, whatever becomes of the table.

Each row that the user has spoken of gets an identity, which lists its number on every sheet where it has been found.
That number never changes, so leaving out, sorting, renaming or correcting rows gives no answer to another row.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from hci_core.projects.data import Data
from hci_core.tables import find_column
from hci_core.tables.matching import NO_ROW, name_columns, unique_name_keys


@dataclass(frozen=True)
class Identity:
    """`name` is what `column` last called the row, if it called no other so. It finds a row that comes back."""

    numbers: dict[str, int]  # By `Data.sheet`.
    column: str | None = None
    name: str | None = None


Identities = tuple[Identity, ...]  # Answers and ratings name a row by its identity's place here.


def identities_from(values: Iterable[Mapping[str, Any]]) -> Identities:
    return tuple(Identity(**identity) for identity in values)


def positions_in(data: Data, identities: Identities) -> dict[int, int]:
    """From each identity that the table has to its row's position."""
    placed = {key: row.numbers[data.sheet] for key, row in enumerate(identities) if data.sheet in row.numbers}
    positions = data.positions(list(placed.values())).tolist()
    return {key: position for key, position in zip(placed, positions, strict=True) if position != NO_ROW}


def identified(data: Data, identities: Identities, positions: Iterable[int]) -> tuple[Identities, dict[int, int]]:
    """The identities with one for each of these rows, and from each position to its identity."""
    keys = {position: key for key, position in positions_in(data, identities).items()}
    new = sorted(set(positions) - set(keys))
    keys |= {position: key for key, position in enumerate(new, len(identities))}
    return (*identities, *(Identity({data.sheet: int(data.numbers[position])}) for position in new)), keys


def followed(identities: Identities, old: Data, new: Data, id_column: str | None) -> Identities:
    """The identities after the table has changed: each is looked for on the new sheet if it has no number there."""
    if not identities:
        return identities
    rows, before = list(identities), positions_in(old, identities)
    if id_column is not None and not old.survey:
        names = unique_name_keys(old.table, id_column)
        for key, position in before.items():
            rows[key] = replace(rows[key], column=id_column, name=names.get(position))
    present = set(new.numbers[new.numbers < 0].tolist())
    for key, row in enumerate(rows):  # An added row that has gone can only return under another number.
        if (number := row.numbers.get(new.sheet, 0)) < 0 and number not in present and row.name:
            rows[key] = replace(row, numbers={sheet: at for sheet, at in row.numbers.items() if sheet != new.sheet})
    taken = {row.numbers[new.sheet] for row in rows if new.sheet in row.numbers}

    def place(key: int, position: int) -> None:
        if position != NO_ROW and new.sheet not in rows[key].numbers and new.numbers[position] not in taken:
            taken.add(number := int(new.numbers[position]))
            rows[key] = replace(rows[key], numbers=rows[key].numbers | {new.sheet: number})

    if before:
        matches = old.matches_in(new, id_column)
        for key, position in before.items():
            place(key, matches[position])
    absent = [key for key, row in enumerate(rows) if row.name and new.sheet not in row.numbers and not new.survey]
    heading = name_columns(old.table, new.table, id_column)[1] if absent else None  # For one that has been reworded.
    by_name = {
        column: unique_name_keys(new.table, str(find_column(new.table, column) or heading or column))
        for column in {str(rows[key].column) for key in absent}
    }
    positions = {column: dict(zip(names, names.index, strict=True)) for column, names in by_name.items()}
    for key in reversed(absent):  # Of two that have had the same name, the later takes the row.
        place(key, positions[str(rows[key].column)].get(rows[key].name, NO_ROW))
    return tuple(rows)
