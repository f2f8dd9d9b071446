"""One column's distinct cells, and what kind of thing they are."""

import re
import warnings
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hci_core.errors import DataError, DataWarning
from hci_core.tables.dates import Dates, days_since_1970, is_date, parse_dates
from hci_core.tables.marks import EMPTY_AMONG_NUMBERS
from hci_core.tables.numbers import Numbers, exact_text, is_number, matches, parse_numbers, unit_key
from hci_core.tables.orders import familiar_order
from hci_core.tables.text import cell_text, distinct, quoted, text_key

_STRAY_SHARE = 0.1  # Of a numeric column's cells that may be words. More forgives more slips, but empties real levels.
_SAMPLE = 200  # Cells tried before a whole column is parsed. More is surer and slower.
_MOST_STEPS = 20  # Distinct cells that may be ordered levels. More takes longer, and keeps more numbers as text.
_CODE = r"^(0[0-9]{2,}|[0-9]{17,})$"  # Postcodes and serial numbers, which lose digits as numbers.


def source_text(value: Any) -> str:
    """A typed cell as text, so that one parser serves every kind of file."""
    return exact_text(value) if isinstance(value, float | np.floating) else cell_text(value)


class Cells:
    """A column as its distinct texts, so that each is parsed once.

    `marks` replace the usual marks for empty. With `bands`, "10-20" counts as the number 15.
    """

    def __init__(self, series: pd.Series, marks: Collection[str] = (), *, bands: bool = False) -> None:
        if isinstance(series.dtype, pd.StringDtype):
            self.codes, values = pd.factorize(series.fillna(""))
            self.texts = _tidied(pa.chunked_array(pa.array(values, pa.large_string())).combine_chunks())
        else:
            codes, objects = distinct(series)
            self.codes = np.where(codes < 0, len(objects), codes)
            self.texts = pa.array([*map(source_text, objects), ""], pa.large_string())
        self.index, self.bands = series.index, bands
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.marks = {text_key(mark) for mark in marks}

    def text(self, cell: int) -> str:
        return self.texts[int(cell)].as_py()

    def among(self, keys: Collection[str]) -> np.ndarray:
        """Which cells are one of these keys."""
        spellings = {*keys, *(("–", "—", "−") if "-" in keys else ())}
        return pc.is_in(self._lowered, pa.array(spellings, pa.large_string())).to_numpy(zero_copy_only=False)

    @cached_property
    def _lowered(self) -> pa.Array:
        return pc.utf8_lower(self.texts)

    @cached_property
    def filled(self) -> np.ndarray:
        """The cells that are not empty, if this is a column of numbers or dates."""
        empty = self.among({"", *(self.marks or EMPTY_AMONG_NUMBERS)})
        for mark in filter(is_number, self.marks):  # The mark -999 is also written -999.0.
            empty = empty | matches(self.texts, rf"^{re.escape(mark)}{'' if '.' in mark else '[.,]'}0+$")
        return ~empty

    @cached_property
    def numbers(self) -> Numbers:
        return parse_numbers(pc.if_else(self.filled, self.texts, ""), bands=self.bands)

    @cached_property
    def dates(self) -> Dates:
        return parse_dates(pc.if_else(self.filled, self.texts, "").to_pylist())

    @cached_property
    def unit(self) -> tuple[str, np.ndarray]:
        """The column's unit, and the cells that are numbers in it."""
        return self.numbers.main_unit(self.counts)

    @cached_property
    def _sample(self) -> list[str]:
        rows = self.codes[self.filled[self.codes]]
        return self.texts.take(rows[:: len(rows) // _SAMPLE + 1]).to_pylist()

    @cached_property
    def looks_numeric(self) -> bool:
        """A quick test that spares the parsing of a column of words."""
        return 3 * sum(map(is_number, self._sample)) >= len(self._sample)

    @cached_property
    def looks_dated(self) -> bool:
        return 3 * sum(map(is_date, self._sample)) >= len(self._sample)

    @cached_property
    def are_codes(self) -> bool:
        return bool(matches(self.texts, _CODE).any() and matches(self.texts, "^[0-9]+$")[self.filled].all())

    @cached_property
    def are_steps(self) -> bool:
        """Whether the cells are ordered levels such as 2, 4, "5 or more", where the word is a level and no slip."""
        words = self.texts.filter(self.filled)
        return (
            len(words) <= _MOST_STEPS and familiar_order(sorted({text_key(w) for w in words.to_pylist()})) is not None
        )

    @cached_property
    def kind(self) -> str:
        """Numbers or dates if all but a few stray cells are; otherwise text."""
        if not self.filled.any():
            return "text" if self.among({"none", "unknown", "missing"}).any() else "number"
        if self.looks_numeric and not self.are_codes:
            good = self.unit[1]
            if good[self.filled].all() or (self._few_outside(good) and not self.are_steps):
                return "number"
        return "date" if self.looks_dated and self._few_outside(self.dates.found) else "text"

    def _few_outside(self, good: np.ndarray) -> bool:
        strays, rest = self.counts[self.filled & ~good].sum(), self.counts[good].sum()
        return bool(strays <= _STRAY_SHARE * (strays + rest) or (strays == 1 and rest >= 2))


def _tidied(texts: pa.Array) -> pa.Array:
    untidy = matches(texts, r"[^ -~]|^ | $|  ")
    if not untidy.any():
        return texts
    tidy = pa.array([cell_text(text) for text in texts.filter(untidy).to_pylist()], texts.type)
    return pc.replace_with_mask(texts, pa.array(untidy), tidy)


def _stored_kind(series: pd.Series) -> str | None:
    """The kind that the dtype settles, if it does."""
    if pd.api.types.is_bool_dtype(series.dtype):
        return "text"
    if pd.api.types.is_datetime64_any_dtype(series.dtype):
        return "date"
    return "number" if pd.api.types.is_any_real_numeric_dtype(series.dtype) else None


def column_kind(series: pd.Series) -> str:
    """Whether a column holds a "number", a "date" or "text". Text cells are judged as the reader would judge them.

    A column that the reader made text stays text, since the user may have asked for that.
    """
    read_as = series.attrs.get("formats", {}).get(series.name, {}).get("kind")
    return _stored_kind(series) or ("text" if read_as == "text" else Cells(series).kind)


def as_numbers(series: pd.Series, format: dict[str, Any] | None = None) -> np.ndarray:
    """A column as floats, with NaN for empty and dates as days since 1970.

    `format` is the column's entry in a training table's attrs["formats"], and settles cells such as "1,234".
    """
    if _stored_kind(series) == "date":
        return days_since_1970(series)
    if _stored_kind(series) is not None:
        values = series.to_numpy(dtype=float, na_value=np.nan, copy=True)
        _refuse(series, np.isinf(values), "a finite number")
        return values
    format = format or {}
    cells = Cells(series, format.get("empty", ()), bands=format.get("bands") is True)
    if format.get("kind") == "date" or (format.get("kind") != "number" and cells.kind == "date"):
        return _dates_as_numbers(series, cells, format)
    unit, good = cells.unit
    _refuse(series, (cells.filled & ~good)[cells.codes], f"a number in {unit}" if unit else "a number")
    if unit and unit_key(format.get("unit", unit)) != unit_key(unit):
        _refuse(series, (cells.numbers.units != "")[cells.codes], f"a number in {format['unit']}, as in training")
    proven = cells.numbers.marks
    if len(proven) == 1:
        return cells.numbers.values(*proven)[cells.codes]
    if "decimal" not in format:
        _doubt(series, (cells.numbers.ambiguous & matches(cells.texts, ","))[cells.codes], "with a thousands comma")
    return cells.numbers.values(format.get("decimal", "."))[cells.codes]


def _dates_as_numbers(series: pd.Series, cells: Cells, format: dict[str, Any]) -> np.ndarray:
    _refuse(series, (cells.filled & ~cells.dates.found)[cells.codes], "a date")
    proven = cells.dates.orders
    if len(proven) != 1 and "day_first" not in format:
        _doubt(series, cells.dates.ambiguous[cells.codes], "with the day first")
    dates = cells.dates.values(proven.pop() if len(proven) == 1 else format.get("day_first", True))
    return days_since_1970(pd.Series(dates))[cells.codes]


def row_name(label: Any) -> str:
    """A table's row for use in a message, counted from 1."""
    return f"row {label + 1}" if isinstance(label, int | np.integer) else f"row {quoted(label)}"


def _first(series: pd.Series, which: np.ndarray) -> str:
    row = int(which.argmax())
    column = "A column" if series.name is None else f"Column {quoted(series.name)}"
    return f"{column} has {quoted(series.iloc[row])} in {row_name(series.index[row])}"


def _refuse(series: pd.Series, wrong: np.ndarray, expected: str) -> None:
    if wrong.any():
        others = f" ({wrong.sum():,} cells are like this)" if wrong.sum() > 1 else ""
        raise DataError(
            f"{_first(series, wrong)}, which is not {expected}{others}. Correct the cell or leave it empty."
        )


def _doubt(series: pd.Series, doubtful: np.ndarray, how: str) -> None:
    if doubtful.any():
        message = f"{_first(series, doubtful)}, which was read {how}. If that is wrong, convert the column first."
        warnings.warn(message, DataWarning, stacklevel=3)
