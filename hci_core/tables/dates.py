"""Dates as people write them, with the day or the month first."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

_TIME = r"(?:,?[ T](?P<time>\d{1,2}:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(?P<half>[ap]m)? ?(?P<zone>z|utc|[-+]\d\d:?\d\d)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(_WEEKDAY + form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
        r"(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?(?P<year>\d{4})",
        r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)[-.](?P<second>\d\d)[-.](?P<year>\d\d)",
        _DAY + r"\.?[- /]?(?P<month>[a-z]{3,9})[.,]?[- /]?(?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]{3,9})\.? " + _DAY + r",? (?P<year>\d{4})",
        r"(?P<month>[a-z]{3,9})\.?[- ](?P<year>\d{4})",
    )
]
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_NO_DATE = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Dates:
    """Cells read with the day first and with the month first, with NaT where that gives no date."""

    day_first: np.ndarray
    month_first: np.ndarray

    @property
    def found(self) -> np.ndarray:
        return ~np.isnat(self.day_first) | ~np.isnat(self.month_first)

    @property
    def ambiguous(self) -> np.ndarray:
        return ~np.isnat(self.day_first) & ~np.isnat(self.month_first) & (self.day_first != self.month_first)

    @property
    def orders(self) -> set[bool]:
        """The answers to "is the day first?" that some cell proves."""
        day, month = ~np.isnat(self.day_first), ~np.isnat(self.month_first)
        return {order for order, proof in ((True, day & ~month), (False, month & ~day)) if proof.any()}

    def values(self, day_first: bool) -> np.ndarray:
        """The dates, where `day_first` settles the cells that could be read either way."""
        first, second = (self.day_first, self.month_first) if day_first else (self.month_first, self.day_first)
        return np.where(np.isnat(first), second, first)


def parse_date(text: str) -> tuple[np.datetime64, np.datetime64]:
    """One cell's date with the day first, and with the month first."""
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not match:
        return _NO_DATE, _NO_DATE
    parts = match.groupdict()
    if "first" in parts:
        return _moment(parts, parts["second"], parts["first"]), _moment(parts, parts["first"], parts["second"])
    moment = _moment(parts, str(_MONTHS.get(parts["month"].lower(), parts["month"])), parts.get("day", "1"))
    return moment, moment


def _moment(parts: dict[str, str], month: str, day: str) -> np.datetime64:
    year = parts["year"] if len(parts["year"]) == 4 else ("19" if parts["year"] >= "69" else "20") + parts["year"]
    hour, _, rest = (parts["time"] or "0:00").partition(":")
    hours = int(hour) % 12 + 12 * (parts["half"].lower() == "pm") if parts["half"] else int(hour)
    try:
        moment = np.datetime64(f"{year}-{month:0>2}-{day:0>2}T{hours:02}:{rest}", "us")
    except ValueError:
        return _NO_DATE
    zone = (parts["zone"] or "").replace(":", "")
    return moment - np.timedelta64(int(zone[:3]) * 60 + int(zone[0] + zone[3:]) if len(zone) == 5 else 0, "m")


def is_date(text: str) -> bool:
    return not np.isnat(parse_date(text)).all()


def parse_dates(texts: list[str]) -> Dates:
    both = np.array([parse_date(text) for text in texts], dtype="datetime64[us]").reshape(-1, 2)
    return Dates(both[:, 0], both[:, 1])


def days_since_1970(dates: pd.Series) -> np.ndarray:
    """Dates on the scale that the model uses, with NaN for empty."""
    moments = pd.to_datetime(dates, utc=True).dt.tz_localize(None).to_numpy(dtype="datetime64[us]")
    return (moments - np.datetime64(0, "us")) / np.timedelta64(1, "D")
