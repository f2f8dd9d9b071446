"""Durations and times of day, as people, spreadsheets and pandas write them. They count in minutes."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from hci_core.tables.cells import Cells

_UNITS = {
    "w|wks?|weeks?": 7 * 24 * 60,
    "d|days?": 24 * 60,
    "h|hrs?|hours?|std": 60,
    "mn|mins?|minutes?": 1,
    "s|secs?|sek|seconds?": 1 / 60,
    "ms": 1 / 60_000,
}
_FIGURE = r"[0-9]{1,9}(?:[.,][0-9]{1,2}|\.[0-9]{4,9})?"  # Three decimals could be thousands.
_CLOCK = re.compile(
    r"(?:(?P<days>-?[0-9]{1,9}) days?,? \+?|(?P<minus>-))?(?P<first>[0-9]{1,6}):(?P<second>[0-5][0-9])"
    r"(?::(?P<third>[0-5][0-9]))?(?P<fraction>[.,][0-9]{1,9})? ?(?:(?P<half>[ap])\.?m\.?|(?P<unit>h|hrs?|uhr|min))?"
)
_PART = rf"({_FIGURE}) ?({'|'.join(_UNITS)}|m)(?![a-z])\.?"
_WORDED = re.compile(rf"(?:p?t?{_PART},? ?)+")
_HOURS_AND_REST = re.compile(r"([0-9]{1,6}) ?h ?([0-5][0-9])")  # "1h30"


@dataclass(frozen=True)
class Durations:
    """Each cell's value in the format's unit, or NaN. `guessed` are cells such as "2:18" among "1:02:10"."""

    values: np.ndarray
    format: dict[str, Any]
    guessed: np.ndarray


def minutes_in(unit: str) -> float | None:
    """How many minutes a unit such as "h" is, if it is one of time."""
    return next((size for words, size in _UNITS.items() if re.fullmatch(words, unit.lower().rstrip("."))), None)


def read_durations(cells: Cells, before: dict[str, Any]) -> Durations | None:
    """The cells as durations, unless they are none or are plain numbers in one unit. `before` is training's format."""
    unit = before.get("unit", "")
    if before and (before.get("kind") != "number" or not minutes_in(unit)):
        return None
    if not cells.sample or 3 * sum(_parse(text) is not None for text in cells.sample) < len(cells.sample):
        return None
    parsed = [
        _parse(text) if filled else None for text, filled in zip(cells.texts.to_pylist(), cells.filled, strict=True)
    ]
    forms = np.array([cell[1] if cell else "" for cell in parsed])
    minutes = np.array([cell[0] if cell else np.nan for cell in parsed])
    minutes[cells.filled & cells.among({"0"})] = 0
    counts = Counter({form: cells.counts[forms == form].sum() for form in dict.fromkeys(forms.tolist()) if form})
    sizes = {minutes_in(form) for form in [*counts, unit or next(iter(counts))]}
    if (len(sizes) == 1 and None not in sizes) or not (before or cells.few_outside(~np.isnan(minutes))):
        return None
    short = forms == "x:xx"
    clock = _clock(minutes, forms, before)
    if clock == "m:ss":
        minutes[short] /= 60
    if not unit:
        commonest = counts.most_common(1)[0][0]
        unit = commonest if None not in sizes else "min"
    format = {"unit": unit} | ({"duration": clock} if unit == "min" and None in sizes else {})
    guessed = short & (len(counts) > 1 and "duration" not in before)
    return Durations(minutes / (minutes_in(unit) or 1), format, guessed)


def _clock(minutes: np.ndarray, forms: np.ndarray, before: dict[str, Any]) -> str:
    """Whether "2:18" has hours or minutes first: whichever lies nearer to the cells that leave no doubt, else hours."""
    short, sure = minutes[(forms == "x:xx") & (minutes > 0)], minutes[(forms != "x:xx") & (minutes > 0)]
    if "duration" in before or not len(sure):
        return before.get("duration", "h:mm")
    if not len(short):  # For a later file: times of under an hour that count seconds are written without the hours.
        return "m:ss" if np.median(sure) < 60 and (sure % 1 > 0).any() else "h:mm"
    return "m:ss" if np.median(short) / np.median(sure) > np.sqrt(60) else "h:mm"


def _parse(text: str) -> tuple[float, str] | None:
    """A cell's minutes, and its form: its one unit, "x:xx" if it may have hours or minutes first, or else "other"."""
    if text.replace(".", "").isdigit():  # Most cells are, and need no more time.
        return None
    text = text.lower()
    if found := _CLOCK.fullmatch(text):
        return _on_the_clock(found)
    if found := _HOURS_AND_REST.fullmatch(text):
        return 60 * int(found[1]) + int(found[2]), "other"
    text = text.replace("dt", "d ") if text.startswith("p") else text  # ISO 8601, as in P1DT2H.
    if len(text) > 60 or not _WORDED.fullmatch(text):
        return None
    parts = re.findall(_PART, text)
    alone = len(parts) == 1 and not text.startswith("pt")
    if alone and (parts[0][1] == "m" or not text[0].isdigit()):  # Metres or millions, and names such as "T2H".
        return None
    minutes = sum(float(figure.replace(",", ".")) * (minutes_in(unit) or 1) for figure, unit in parts)
    return minutes, parts[0][1] if alone else "other"


def _on_the_clock(found: re.Match[str]) -> tuple[float, str] | None:
    first, second = int(found["first"]), int(found["second"])
    fraction = float((found["fraction"] or "0").replace(",", "."))
    if found["half"]:
        if not 1 <= first <= 12:
            return None
        first = first % 12 + 12 * (found["half"] == "p")
    if found["third"] is None and (found["fraction"] or found["unit"] == "min"):
        minutes = first + (second + fraction) / 60
    else:
        minutes = 60 * first + second + (int(found["third"] or 0) + fraction) / 60
    sure = any(found[part] for part in ("days", "third", "fraction", "half", "unit"))
    return (-minutes if found["minus"] else minutes) + 24 * 60 * int(found["days"] or 0), "other" if sure else "x:xx"


def duration_text(minutes: float, format: dict[str, Any]) -> str | None:
    """A value as a clock shows it, such as "2:18", or None unless its column's `format` is that of a duration."""
    if "duration" not in format or not np.isfinite(minutes):
        return None
    sign, milliseconds = "-" if minutes < 0 else "", round(abs(minutes) * 60_000)
    hours, rest = divmod(milliseconds, 3_600_000)
    whole_minutes, rest = divmod(rest, 60_000)
    seconds = f"{rest / 1000:06.3f}".rstrip("0").rstrip(".")
    if format["duration"] == "m:ss" and not hours:
        return f"{sign}{whole_minutes}:{seconds}"
    return f"{sign}{hours}:{whole_minutes:02}" + (f":{seconds}" if rest or format["duration"] == "m:ss" else "")
