"""Delimited text to a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hci_core.errors import DataError
from hci_core.tables.limits import MAX_COLUMNS, check_shape
from hci_core.tables.numbers import is_number, matches

_CHUNK_CELLS = 50_000  # Held as Python strings at a time. More is a little faster, and takes more memory.
_SAMPLE_CHARACTERS = 100_000  # From which the separator is guessed, as are the rows below. More is surer and slower.
_SAMPLE_ROWS = 200
_POOR_FIT = 0.5  # Below it, spaces are tried. More would part names at their spaces more often.
_NEAR_FIT = 0.9  # Of the best fit, which counts as a tie. Less favours tab and semicolon more over the comma.
_LONGEST_LINE = 2_000_000


class _BadQuoteError(DataError):
    """Quotation marks that do not follow the rules of CSV."""


def declared_separator(text: str) -> str | None:
    """The separator in the "sep=;" line that Excel understands."""
    found = re.match(r'"?sep=([^\r\n"])"?[\r\n]', text)
    return found[1] if found else None


def guess_separator(text: str) -> str:
    """The separator that parts most rows into the same number of cells. A comma loses ties: it is also a decimal."""
    sample = text[:_SAMPLE_CHARACTERS]
    fits = {separator: _fit(sample, separator) for separator in "\t;|,"}
    best = max(fits.values())
    if best < _POOR_FIT:
        rows = _sample_rows(sample, " ")
        if _fit(sample, " ") > _NEAR_FIT and sum(map(is_number, rows[-1])) >= max(len(rows[-1]) - 1, 2):
            return " "
    lines = sample.splitlines()[:_SAMPLE_ROWS]
    if lines[1:] and "," not in lines[0] and all(is_number(line) for line in lines[1:] if line):
        return "\t"  # One column of numbers, whose commas are their own.
    return next(separator for separator, fit in fits.items() if fit >= _NEAR_FIT * best) if best else ","


def _fit(sample: str, separator: str) -> float:
    rows = _sample_rows(sample, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    # A quote left inside a cell shows that the row was parted in the wrong places.
    broken = sum(any(cell.count('"') == 1 and cell.endswith('"') for cell in row) for row in rows)
    in_header = any(separator in line for line in sample.splitlines()[: max(len(rows) // 2, 1)])
    regular = 0.5 * max(widths.values()) + 0.5 * widths.total()
    return (regular - 0.2 * broken) / len(rows) * (1 if in_header else 0.5)


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    try:
        rows = (row for row in _reader(sample, separator, strict=False) if any(row))
        return list(islice(rows, _SAMPLE_ROWS))
    except csv.Error:
        return []


def _reader(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = _lines(text)
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _lines(text: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise DataError(f"A line is longer than {_LONGEST_LINE:,} characters. Save the table with one row a line.")
        yield line


def split_cells(text: str, separator: str) -> pd.DataFrame:
    """The cells as text, indexed by row number. A short row has NaN where it has no cell at all."""
    text = text.replace("\r\r\n", "\n")
    rows = _unquoted_rows(text, separator) or _quoted_rows(text, separator)
    starts, widths = rows.offsets.to_numpy()[:-1], rows.value_lengths().to_numpy()
    columns = {
        column: pd.array(rows.values.take(pa.array(starts + column, mask=widths <= column)), dtype="str")
        for column in range(widths.max(initial=0))
    }
    return pd.DataFrame(columns, index=np.arange(1, len(rows) + 1))


def _unquoted_rows(text: str, separator: str) -> pa.Array | None:
    """The rows of a text that has no quotation marks, which Arrow parts several times faster than `csv`."""
    if '"' in text or separator == " ":
        return None
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    check_shape(text.count("\n"), 1)
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    width = pc.max(pc.count_substring(lines, separator)).as_py() + 1
    if width > MAX_COLUMNS:  # It may be only padding, which the slower way drops.
        return None
    check_shape(len(lines), width)
    return pc.split_pattern(lines, separator)


def _quoted_rows(text: str, separator: str) -> pa.Array:
    try:
        return pa.concat_arrays(_chunks(text, separator, strict=True))
    except _BadQuoteError:
        rows = pa.concat_arrays(_chunks(text, separator, strict=False))
        if matches(rows.flatten(), r"[\r\n]").any():
            raise  # A quote that swallows rows; one that only sits oddly in its cell does no harm.
        return rows


def _chunks(text: str, separator: str, *, strict: bool) -> list[pa.Array]:
    """The rows, packed a few at a time, since Python's own strings take ten times the memory."""
    kind = pa.large_list(pa.large_string())
    chunks, rows, count, width = [], [], 0, 1
    try:
        for count, row in enumerate(_reader(text, separator, strict=strict), 1):
            while len(row) > MAX_COLUMNS and not row[-1]:  # Excel pads rows to its last formatted column.
                row.pop()
            rows.append(row)
            width = max(width, len(row))
            if len(rows) * width > _CHUNK_CELLS:
                check_shape(count, width)
                chunks.append(pa.array(rows, kind))
                rows = []
    except csv.Error:
        raise _BadQuoteError(
            f'Row {count + 1} has a quotation mark (") that is not closed, or a cell that is far too long. Correct '
            "that cell."
        ) from None
    check_shape(count, width)
    return [*chunks, pa.array(rows, kind)]
