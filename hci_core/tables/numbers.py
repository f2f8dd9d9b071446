"""Numbers as people write them: either decimal mark, grouped thousands, currencies and units."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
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
    ".": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[,'’ ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]+)?"),
    ",": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[.'’ ][0-9]{3})+)(?:,[0-9]+)?"),
}
_TO_PYTHON = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:[.,][0-9]{1,20})?")
_BARE = r"^-?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?$"
_MAYBE_GROUPED = r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_BAND = re.compile(r"([0-9][0-9.,]*) ?(?:[-–]|to) ?([0-9].*)")
_POWERS = {"k": "e3", "thousand": "e3", "m": "e6", "mn": "e6", "mio": "e6", "million": "e6"}
_POWERS |= {"b": "e9", "bn": "e9", "billion": "e9"}
_NOT_UNITS = {"more", "plus", "less", "ormore", "orless"}


@dataclass(frozen=True)
class Numbers:
    """Cells read under each decimal mark, with NaN where that gives no number."""

    point: np.ndarray
    comma: np.ndarray
    units: np.ndarray

    @cached_property
    def found(self) -> np.ndarray:
        return np.isfinite(self.point) | np.isfinite(self.comma)

    @property
    def ambiguous(self) -> np.ndarray:
        """Cells such as "1,234", whose value depends on the mark."""
        return np.isfinite(self.point) & np.isfinite(self.comma) & (self.point != self.comma)

    @cached_property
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
        if counts[bare].sum() > counts[in_unit].sum() and not is_money(unit):
            return "", bare
        # Beside "1.2 M" or "25%", a bare number may be on another scale.
        scaled = unit_key(unit) in _POWERS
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
    digits, power, unit = match["digits"], match["power"] or "", match["unit"] or ""
    if not power and (unit == "k" or (match["money"] and unit.lower() in _POWERS)):
        power, unit = _POWERS[unit.lower()], ""
    point, comma = (
        float(sign + digits.translate(_TO_PYTHON[mark]) + power) if _FORMS[mark].fullmatch(digits) else np.nan
        for mark in ".,"
    )
    if match["power"] and point != comma and np.isfinite([point, comma]).all():  # Such numbers are never grouped.
        point, comma = (np.nan, comma) if "," in digits else (point, np.nan)
    return point, comma, f"{match['money'] or ''} {unit}".strip()


def parse_band(text: str) -> tuple[float, float, str]:
    """As `parse_number`, for the middle of a band such as "201-225"."""
    match = _BAND.fullmatch(text)
    low, high = (parse_number(match[end] if match else "") for end in (1, 2))
    point, comma = ((a + b) / 2 if a < b else np.nan for a, b in zip(low[:2], high[:2], strict=True))
    return point, comma, high[2]


def small_number(text: str) -> float:
    """A cell that is known to be small, such as a weight, so that "1,250" has a decimal comma."""
    return float(np.fmin(*parse_number(text)[:2]))


def is_number(text: str) -> bool:
    if _PLAIN.fullmatch(text):
        return True
    point, comma, _ = parse_number(text)
    return math.isfinite(point) or math.isfinite(comma)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which of the texts the regular expression finds."""
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def parse_numbers(texts: pa.Array, *, bands: bool = False) -> Numbers:
    """Read distinct cells. Bare numbers, which most are, never pass through Python one by one."""
    point, comma = np.full((2, len(texts)), np.nan)
    units = np.full(len(texts), "", dtype=object)
    bare = matches(texts, _BARE)
    plain = texts.filter(bare)
    has_point, has_comma = (pc.find_substring(plain, mark).to_numpy() >= 0 for mark in ".,")
    values = pc.cast(pc.replace_substring(plain, ",", ".") if has_comma.any() else plain, pa.float64()).to_numpy()
    grouped = np.where(matches(plain, _MAYBE_GROUPED), np.round(values.clip(-1000, 1000) * 1000), np.nan)
    point[bare], comma[bare] = np.where(has_comma, grouped, values), np.where(has_point, grouped, values)
    for cell, text in zip(np.flatnonzero(~bare), texts.filter(~bare).to_pylist(), strict=True):
        point[cell], comma[cell], units[cell] = (parse_band if bands and _BAND.fullmatch(text) else parse_number)(text)
    return Numbers(point, comma, units)


def exact_text(value: Any) -> str:
    """A stored number as text that reads back the same under either decimal mark."""
    text = "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return unambiguous(text)


def unambiguous(text: str) -> str:
    """A number with a decimal point, where "1.250" becomes "1.2500" so that it cannot be taken for 1250."""
    return text + "0" if text[-4:-3] == "." and re.match(_MAYBE_GROUPED, text) else text


def is_money(unit: str) -> bool:
    return bool(re.fullmatch(_MONEY, unit))
