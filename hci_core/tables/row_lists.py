"""Lists of row numbers as people type them: "2, 38-41"."""

import re
from collections.abc import Iterable

from hci_core.errors import DataError
from hci_core.tables.text import quoted

_LAST_ROW = 10**7  # Past every file's end, so that a slip of the finger cannot fill the memory.


def parse_rows(text: str) -> list[int]:
    """The rows that a text such as "2, 38-41" lists, each once. Commas, semicolons and spaces all part its items."""
    ranges = []
    for item in re.findall(r"[^,;\s]+", re.sub(r"\s*(?:[-–—:]|\.\.)\s*", "-", text)):
        found = re.fullmatch(r"([0-9]{1,8})(?:-([0-9]{1,8}))?", item)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) < _LAST_ROW:
            raise DataError(f"{quoted(text)} is not a list of rows. Write them as in 2, 38-41, counting from 1.")
        ranges.append((int(found[1]), int(found[2] or found[1])))
    rows: list[int] = []
    for first, last in sorted(ranges):
        rows.extend(range(max(first, rows[-1] + 1) if rows else first, last + 1))
    return rows


def row_ranges(rows: Iterable[int]) -> list[str]:
    """The rows as the items that `parse_rows` reads: ["2", "38-41"]."""
    runs: list[list[int]] = []
    for row in sorted(set(rows)):
        if runs and row == runs[-1][1] + 1:
            runs[-1][1] = row
        else:
            runs.append([row, row])
    return [str(first) if first == last else f"{first}-{last}" for first, last in runs]
