"""A sheet's values, and what its formats say about them. Rows and columns count from 0."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from python_calamine import CalamineWorkbook

Place = tuple[int, int]  # Row and column.

_SMALL_AREA = 200_000  # Cells that are laid out however few are filled. More keeps more blank rows, and is slower.
_SPARSE = 8  # Cells for each filled one, past which blank rows and columns are dropped. Less rewrites more sheets.
_BUILT_IN_PERCENTS = (9, 10)
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')


class TooLargeError(Exception):
    """Its arguments are the numbers of rows and of columns that hold something."""


@dataclass
class Sheet:
    """`values` has a list for each of the `rows`, with a value for each of the `columns`; "" where it is empty."""

    rows: Sequence[int] = ()
    columns: Sequence[int] = ()
    values: list[list[Any]] = field(default_factory=list)
    percents: list[Place] = field(default_factory=list)
    errors: list[Place] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # The first and the last cell.
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    formats_known: bool = True


def open_book(data: bytes) -> CalamineWorkbook:
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def is_sparse(rows: int, columns: int, filled: int) -> bool:
    """Whether a few far cells span an area that is not worth laying out."""
    return rows * columns > max(_SMALL_AREA, _SPARSE * filled)


def check_area(rows: int, columns: int, most_cells: int) -> None:
    if rows * columns > most_cells:
        raise TooLargeError(rows, columns)


def read_values(book: CalamineWorkbook, name: str, most_cells: int) -> Sheet:
    """A sheet from its first cell to its last, as the library lays it out."""
    found = book.get_sheet_by_name(name)
    if found.end is None:
        return Sheet()
    rows, columns = (last + 1 for last in found.end)
    check_area(rows, columns, most_cells)
    return Sheet(range(rows), range(columns), found.to_python(skip_empty_area=False))


def is_percent_format(number: int, codes: dict[int, str]) -> bool:
    """Whether Excel's number format shows a hundred times the value. A sign in quotation marks is only text."""
    return "%" in _LITERALS.sub("", codes[number]) if number in codes else number in _BUILT_IN_PERCENTS
