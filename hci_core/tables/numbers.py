"""Numbers as people write them: either decimal mark, grouped thousands, currencies and units."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_MONEY = r"(?:US|A|AU|C|CA|NZ|HK|R|S)?\$|[€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|PLN|SEK|NOK|DKK|Rs\.?|kr\.?"
_UNIT = r"(?:[^\W\d_]|[%‰°€$£¥₹₩₽₺₪฿\"″/])(?:[^\W\d_]|[%°$€£/·.]|(?<=/)100 ?|(?<=m)[23]$){0,14}|(?:sq|cu|fl)\.? \w\w"
_CELL = re.compile(
    rf"[='’]?(?P<sign>[-+]?) ?(?P<money>{_MONEY})? ?(?P<late_sign>[-+]?)"
    r"(?P<digits>[0-9](?:[0-9.,'’ ]*[0-9])?|[.,][0-9]+)(?:[.,]-|\.)?(?P<power>[eE][-+]?[0-9]+)?(?P<end_sign>-?)"
    rf" ?(?P<unit>{_UNIT})?"
)
_SIGNS = str.maketrans("−–‑０１２３４５６７８９．，％", "---0123456789.,%")
_FORMS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'’ ][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}(?![0-9,]))"
        rf"(?:[{mark}][0-9]+)?"
    )
    for mark, group in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
_BARE = r"^[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$"
_MAYBE_GROUPED = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"
# Beside "1.2k" or "25%", a bare number is on another scale, or might be.
_SCALES = {"k", "m", "mn", "mm", "b", "bn", "million", "billion", "mio", "thousand"}
_NOT_UNITS = {"more", "plus", "less", "ormore", "orless"}


@dataclass(frozen=True)
class Numbers:
    """Cells read under each decimal mark, with NaN where that gives no number."""

    point: np.ndarray
    comma: np.ndarray
    units: np.ndarray

    @property
    def found(self) -> np.ndarray:
        return np.isfinite(self.point) | np.isfinite(self.comma)

    @property
    def ambiguous(self) -> np.ndarray:
        """Cells such as "1,234", whose value depends on the mark."""
        return np.isfinite(self.point) & np.isfinite(self.comma) & (self.point != self.comma)

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        point, comma = np.isfinite(self.point), np.isfinite(self.comma)
        return {mark for mark, proof in ((".", point & ~comma), (",", comma & ~point)) if proof.any()}

    def values(self, decimal: str) -> np.ndarray:
        """The numbers, where `decimal` settles the cells that could be read either way."""
        first, second = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        values = np.where(np.isfinite(first), first, second)
        return np.where(np.isfinite(values), values, np.nan)

    def main_unit(self, counts: np.ndarray) -> tuple[str, np.ndarray]:
        """The column's unit, and the cells that are numbers in it. `counts` is how many rows hold each cell."""
        found = self.found
        bare = found & (self.units == "")
        spellings: Counter[str] = Counter()
        for cell in np.flatnonzero(found & ~bare):
            spellings[self.units[cell]] += counts[cell]
        if not spellings:
            return "", bare
        unit = spellings.most_common(1)[0][0]
        same = [spelling for spelling in spellings if unit_key(spelling) == unit_key(unit)]
        in_unit = found & np.isin(self.units, same)
        if counts[bare].sum() > counts[in_unit].sum() and not re.fullmatch(_MONEY, unit):
            return "", bare
        scaled = unit_key(unit.split()[-1]) in _SCALES
        fractions = unit == "%" and bare & (np.abs(self.values(".")) < 1) & (self.values(".") != 0)
        return unit, in_unit | (bare & ((self.point == 0) | ~(np.bool_(scaled) | fractions)))


def unit_key(unit: str) -> str:
    """The key that "Stars" and "star" share, but "ms" and "m" do not."""
    key = unit.casefold().rstrip(".")
    key = key.removesuffix("s") if len(key) > 2 and "/" not in key else key
    return {"eur": "€", "euro": "€", "usd": "$", "us$": "$", "gbp": "£"}.get(key, key)


def parse_number(text: str) -> tuple[float, float, str]:
    """One cell's value with a decimal point, its value with a decimal comma, and its unit."""
    text = text if text.isascii() else text.translate(_SIGNS)
    in_brackets = text.startswith("(") and text.endswith(")")  # Accountants write a loss so.
    match = _CELL.fullmatch(text[1:-1].strip() if in_brackets else text) if len(text) < 400 else None
    if not match or (match["unit"] or "").lower() in _NOT_UNITS:
        return np.nan, np.nan, ""
    sign = "-" if in_brackets or "-" in (match["sign"], match["late_sign"], match["end_sign"]) else ""
    point, comma = (
        float(sign + match["digits"].translate(_TO_PYTHON[mark]) + (match["power"] or ""))
        if _FORMS[mark].fullmatch(match["digits"])
        else np.nan
        for mark in ".,"
    )
    if match["power"] and np.isfinite(point) and np.isfinite(comma):  # Nobody groups thousands before an exponent.
        point, comma = (np.nan, comma) if "," in match["digits"] else (point, np.nan)
    return point, comma, " ".join(filter(None, (match["money"], match["unit"])))


def is_number(text: str) -> bool:
    return bool(np.isfinite(parse_number(text)[:2]).any())


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which of the texts the regular expression finds."""
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def parse_numbers(texts: pa.Array) -> Numbers:
    """Read distinct cells. Bare numbers, which most are, never pass through Python one by one."""
    point, comma = np.full((2, len(texts)), np.nan)
    units = np.full(len(texts), "", dtype=object)
    bare = matches(texts, _BARE)
    plain = texts.filter(bare)
    point[bare] = pc.cast(pc.utf8_ltrim(plain, "+"), pa.float64()).to_numpy()
    whole = pc.find_substring(plain, ".").to_numpy() < 0
    with np.errstate(over="ignore"):
        grouped = np.where(matches(plain, _MAYBE_GROUPED), np.round(point[bare] * 1000), np.nan)
    comma[bare] = np.where(whole, point[bare], grouped)
    for cell, text in zip(np.flatnonzero(~bare), texts.filter(~bare).to_pylist(), strict=True):
        point[cell], comma[cell], units[cell] = parse_number(text)
    return Numbers(point, comma, units)


def exact_text(value: Any) -> str:
    """A stored number as text that reads back the same under either decimal mark."""
    text = repr(float(value)).removesuffix(".0") if pd.notna(value) else ""
    return text + "0" if re.match(_MAYBE_GROUPED, text) else text
