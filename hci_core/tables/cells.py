"""One column's distinct cells, and what kind of thing they are."""

import re
from collections.abc import Collection
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hci_core.tables.dates import Dates, is_date, parse_dates
from hci_core.tables.marks import EMPTY_AMONG_NUMBERS
from hci_core.tables.numbers import Numbers, exact_text, is_money, is_number, matches, parse_numbers, unambiguous
from hci_core.tables.orders import known_order
from hci_core.tables.text import cell_text, distinct, text_key

_STRAY_SHARE = 0.1  # Of a numeric column's cells that may be words. More forgives more slips, but empties real levels.
_SAMPLE = 200  # Cells tried before a whole column is parsed. More is surer and slower.
_MOST_STEPS = 20  # Distinct cells that may be ordered levels. More takes longer, and keeps more numbers as text.
_CODE_DIGITS = 17  # More than a float holds.
_CODE = rf"^(0[0-9]{{2,}}|[0-9]{{{_CODE_DIGITS},}})$"  # Postcodes and serial numbers, which lose digits as numbers.


def with_exact_decimals(series: pd.Series) -> pd.Series:
    """A column whose `Decimal` cells are written so that no decimal mark can change them."""
    if series.dtype != object or pd.api.types.infer_dtype(series) not in ("decimal", "mixed", "mixed-integer"):
        return series
    return series.map(lambda value: unambiguous(cell_text(value)) if isinstance(value, Decimal) else value)


def source_text(value: Any) -> str:
    """A typed cell as text, so that one parser serves every kind of file."""
    return exact_text(value) if isinstance(value, float | np.floating) else cell_text(value)


class Cells:
    """A column as its distinct texts, so that each is parsed once.

    `marks` replace the usual marks for empty, and `extra_marks` add to them. With `bands`, "10-20" counts as 15.
    """

    def __init__(
        self, series: pd.Series, marks: Collection[str] = (), extra_marks: Collection[str] = (), *, bands: bool = False
    ) -> None:
        if isinstance(series.dtype, pd.StringDtype):
            self.codes, values = pd.factorize(series.fillna(""))
            self.texts = _tidied(pa.chunked_array(pa.array(values, pa.large_string())).combine_chunks())
        else:
            codes, objects = distinct(series)
            self.codes = np.where(codes < 0, len(objects), codes)
            self.texts = pa.array([*map(source_text, objects), ""], pa.large_string())
        self.index, self.bands = series.index, bands
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.marks, self.extra_marks = set(map(text_key, marks)), set(map(text_key, extra_marks))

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
        empty = self.among({"", *(self.marks or EMPTY_AMONG_NUMBERS), *self.extra_marks})
        for mark in filter(is_number, self.marks | self.extra_marks):  # The mark -999 is also written -999.0.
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
    def sample(self) -> list[str]:
        rows = self.codes[self.filled[self.codes]]
        return self.texts.take(rows[:: len(rows) // _SAMPLE + 1]).to_pylist()

    @cached_property
    def looks_numeric(self) -> bool:
        """A quick test that spares the parsing of a column of words."""
        return 3 * sum(map(is_number, self.sample)) >= len(self.sample)

    @cached_property
    def looks_dated(self) -> bool:
        return 3 * sum(map(is_date, self.sample)) >= len(self.sample)

    @cached_property
    def are_codes(self) -> bool:
        return bool(matches(self.texts, _CODE).any() and matches(self.texts, "^[0-9]+$")[self.filled].all())

    @cached_property
    def padded(self) -> np.ndarray:
        """The cells with a zero in front, such as "03504"."""
        return matches(self.texts, "^0[0-9]+$")

    @cached_property
    def are_padded_by_mistake(self) -> bool:
        """Whether these look like codes only for a few zeros in front. Real codes are all equally long."""
        if not self.looks_numeric or not self.are_codes:
            return False
        lengths = pc.utf8_length(self.texts.filter(self.filled)).to_numpy()
        return bool(lengths.min() < lengths.max() < _CODE_DIGITS) and self.few_outside(self.filled & ~self.padded)

    @cached_property
    def likely_decimal(self) -> str | None:
        """The decimal mark under which "1.049" is 1049, where it stands among whole hundreds or is a price in euros."""
        numbers, good = self.numbers, self.unit[1]
        doubtful = good & numbers.ambiguous
        if numbers.marks or not doubtful.any():
            return None
        with_point = matches(self.texts, r"\.")[doubtful]
        if with_point.any() != with_point.all():
            return None
        others = np.abs(numbers.point[good & ~doubtful & (numbers.point != 0)])
        grouped = np.median(others) >= 100 if len(others) else self.are_prices and with_point.all()
        if not grouped:
            return None
        return "," if with_point.all() else "."

    @cached_property
    def are_prices(self) -> bool:
        """Whether a currency follows the figures. Who writes it there also writes a decimal comma."""
        unit, good = self.unit
        return is_money(unit) and bool(matches(self.texts, "^-?[0-9]")[good].all())

    @cached_property
    def are_steps(self) -> bool:
        """Whether the cells are ordered levels such as 2, 4, "5 or more", where the word is a level and no slip."""
        words = self.texts.filter(self.filled)
        return len(words) <= _MOST_STEPS and known_order(sorted({text_key(w) for w in words.to_pylist()})) is not None

    @cached_property
    def kind(self) -> str:
        """Numbers or dates if all but a few stray cells are; otherwise text."""
        if not self.filled.any():
            return "text" if self.among({"none", "unknown", "missing"}).any() else "number"
        if self.looks_numeric and not self.are_codes:
            good = self.unit[1]
            if good[self.filled].all() or (self.few_outside(good) and not self.are_steps):
                return "number"
        return "date" if self.looks_dated and self.few_outside(self.dates.found) else "text"

    def few_outside(self, good: np.ndarray) -> bool:
        strays, rest = self.counts[self.filled & ~good].sum(), self.counts[good].sum()
        return bool(strays <= _STRAY_SHARE * (strays + rest) or (strays == 1 and rest >= 2))


def _tidied(texts: pa.Array) -> pa.Array:
    untidy = matches(texts, r"[^ -~]|^ | $|  ")
    if not untidy.any():
        return texts
    tidy = pa.array([cell_text(text) for text in texts.filter(untidy).to_pylist()], texts.type)
    return pc.replace_with_mask(texts, pa.array(untidy), tidy)
