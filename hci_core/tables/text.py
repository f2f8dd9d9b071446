"""Cells as text: how they are shown, and when two spellings are the same."""

import datetime as dt
import re
import unicodedata
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError, HierarchyError, did_you_mean
from hci_core.hierarchy.slips import slip_in_name

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u00ad"
_PLAIN = str.maketrans("‘’“”–—−‑", "''\"\"----", _INVISIBLE)
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")
ANSWERS = dict.fromkeys(("true", "y", "oui", "ja"), "yes") | dict.fromkeys(("false", "n", "non", "nein"), "no")

# In the `attrs` of a table whose columns also answer to x0, x1 and so on. The first release read Arrow tables as
# arrays, and the models and hierarchies made then still use those names.
ALSO_BY_POSITION = "columns also go by position"


def cell_text(value: Any) -> str:
    """One cell as a person would write it; "" if it is empty."""
    if isinstance(value, str):
        text = value if value.isascii() else unicodedata.normalize("NFC", value).strip(_INVISIBLE)
        return " ".join(text.split())
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating | Decimal):
        return str(int(value)) if abs(float(value)) < 1e15 and value == int(value) else str(value)
    if isinstance(value, dt.datetime | np.datetime64):
        return pd.Timestamp(value).isoformat(sep=" ").removesuffix(" 00:00:00")
    return str(value)


def text_key(value: Any) -> str:
    """The key that two spellings of a level share: those of `name_key`, and "Y", "true" and "yes"."""
    key = name_key(value)
    return ANSWERS.get(key, key)


def name_key(value: Any) -> str:
    """The key that two spellings of a column's name share: spaces, case, 4 and "4.0"."""
    key = cell_text(value)
    key = key.lower() if key.isascii() else unicodedata.normalize("NFKC", key).translate(_PLAIN).casefold()
    if "." in key and _DECIMAL.fullmatch(key):
        return key.rstrip("0").rstrip(".")
    if key.endswith(".") and len(key) > 3 and key[-4:-1].isalpha():
        key = key[:-1]
    return key


def distinct(series: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's code, and the values that the codes stand for. An empty cell has the code -1."""
    try:
        codes, values = pd.factorize(series)
    except (TypeError, NotImplementedError):  # Cells that hold lists have no hash.
        codes, values = pd.factorize(series.map(cell_text))
    return codes, values.tolist()


def as_text(series: pd.Series) -> pd.Series:
    """A column as display text, with NaN where it is empty."""
    codes, values = distinct(series)
    texts = pd.array([cell_text(value) or None for value in values], dtype="str")
    return pd.Series(texts.take(codes, allow_fill=True), index=series.index, name=series.name)


def find_column(table: pd.DataFrame, name: Hashable) -> Hashable | None:
    """The label of the column that `name` means: the exact one, or else the first with the same key."""
    if name in table.columns:
        return name
    key = name_key(name)
    found = next((label for label in table.columns if name_key(label) == key), None)
    if found is None and table.attrs.get(ALSO_BY_POSITION):
        return {f"x{place}": label for place, label in enumerate(table.columns)}.get(str(name))
    return found


def column_of(table: pd.DataFrame, name: Hashable, line: int | None = None) -> pd.Series:
    """The column that `name` means. Its absence is a fault at the hierarchy's `line`, or else of the table."""
    if (label := find_column(table, name)) is not None:
        return table[label]
    cure = did_you_mean(name, table.columns) or f" Its columns are {listed([*map(quoted, table.columns)], most=13)}."
    keys = set(map(name_key, table.columns))
    if line is not None and (slip := slip_in_name(str(name), lambda part: name_key(part) in keys)):
        cure = f" {slip}"
    if list(table.columns[:1]) == ["x0"]:
        cure = ' Pass a DataFrame; in a Pipeline, call set_output(transform="pandas").'
    message = f"The table has no column {quoted(name)}.{cure}"
    raise DataError(message) if line is None else HierarchyError(message, line)


def unique_names(names: Sequence[str]) -> list[str]:
    """The names, where a repeat becomes "name (2)", "name (3)" and so on."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    last: dict[str, int] = {}
    result = []
    for name in names:
        count = last.get(name, 0) + 1
        while count > 1 and f"{name} ({count})" in taken:
            count += 1
        last[name] = count
        result.append(name if count == 1 else f"{name} ({count})")
    return result


def with_unit(figure: str, unit: str | None) -> str:
    """A written number, where its unit puts it: "−£5", "5%", "5 kg", "1 week"."""
    if unit in ("$", "£", "€", "¥"):
        size = figure.lstrip("−-")
        return figure.removesuffix(size) + unit + size
    if figure == "1" and unit in ("seconds", "minutes", "hours", "days", "weeks", "months", "years", "miles", "points"):
        return f"1 {unit[:-1]}"
    return f"{figure}{'' if unit == '%' else ' '}{unit}" if unit else figure


def amount_text(amount: float, unit: str | None) -> str:
    """With all its digits. Four get no comma, which suits a year."""
    return with_unit(f"{amount:,.12g}" if abs(amount) >= 10_000 else f"{amount:.12g}", unit)


def quoted(value: Any) -> str:
    """A cell for use in a message, cut short if it is long."""
    text = cell_text(value)
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listed(items: Sequence[Any], *, most: int = 6) -> str:
    """'a, b and c' or, past `most`, 'a, b and 7 more'."""
    shown = len(items) if len(items) <= most else most - 1
    words = [str(item) for item in items[:shown]]
    if shown < len(items):
        words.append(f"{len(items) - shown:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)
