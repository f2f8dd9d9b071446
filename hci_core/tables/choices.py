"""Survey data with one choice a row (price1, time1, price2, time2, choice), unfolded into alternatives and pairs."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.tables.text import as_text, column_of, listed, quoted, text_key, unique_names
from hci_core.tables.values import column_kind, row_name

_SPLITS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<attribute>.*?[^\d\s_.-])[\s_.-]*(?P<option>\d{1,2})",
        r"(?P<attribute>.+)[\s_.-]+\(?(?P<option>[^\W_]+)\)?",
        r"(?P<attribute>.*[a-z])(?P<option>[A-Z])",
        r"(?P<option>[^\W_]+)[\s_.-]+(?P<attribute>.+)",
    )
]
_CHOICE = re.compile(
    r"choi[cx]|chosen|chose|selected|selection|preferred|preference|winner|picked|decision|answer|mode"
)
_NO_CHOICE = {"", "none", "neither", "no choice", "opt out", "skip", "skipped", "tie", "equal"}


@dataclass(frozen=True)
class ChoiceLayout:
    """`attributes` gives each attribute's columns in the order of `options`; `choice` says which option was taken."""

    choice: str
    options: list[str]
    attributes: dict[str, list[str]]

    def name_column(self, table: pd.DataFrame) -> str:
        """What `unfold_choices` calls the column that names the alternatives."""
        return unique_names([*map(str, table.columns), *self.attributes, "Alternative"])[-1]


def find_choices(table: pd.DataFrame) -> ChoiceLayout | None:
    """The layout, if the same attributes are given for each option and a column names the one that was chosen."""
    names = [name for name in table.columns if isinstance(name, str)]
    choices = [name for name in names if _CHOICE.search(text_key(name))]
    for split in _SPLITS if choices else ():
        for options, attributes in _repeated_attributes(names, split):
            for choice in choices:
                is_attribute = any(choice in columns for columns in attributes.values())
                if not is_attribute and np.mean(_chosen(table[choice], options) >= 0) > 0.5:
                    return ChoiceLayout(choice, options, attributes)
    return None


def _repeated_attributes(names: list[str], split: re.Pattern[str]) -> list[tuple[list[str], dict[str, list[str]]]]:
    """Each set of options that two or more attributes share, with those attributes' columns; the largest first."""
    found: dict[str, dict[str, re.Match[str]]] = defaultdict(dict)
    for match in filter(None, map(split.fullmatch, names)):
        found[text_key(match["attribute"])][match["option"]] = match
    shared: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)
    for by_option in found.values():
        options = tuple(sorted(by_option, key=lambda option: option.zfill(3)))
        shared[options][by_option[options[0]]["attribute"]] = [by_option[option].string for option in options]
    sets = [(list(options), columns) for options, columns in shared.items() if len(options) > 1 and len(columns) > 1]
    return sorted(sets, key=lambda pair: -len(pair[0]) * len(pair[1]))


def _chosen(choices: pd.Series, options: list[str]) -> np.ndarray:
    """The position of each row's choice among the options; -1 for no choice, and -2 for what is no option."""
    codes, texts = pd.factorize(as_text(choices).fillna(""))
    keys = [text_key(text) for text in texts]
    places = {text_key(option): place for place, option in enumerate(options)}
    if all(len(option) == 1 and option.isalpha() for option in options):  # 2 stands for B.
        places |= {str(place + 1): place for place in range(len(options))}
    found = []
    for key in keys:
        ending = re.search(r"(?:(?<=\D)\d+|(?<=[\s_.-])[^\W_]+)$", key)  # As in "choice2" and "Option B".
        found.append(places.get(key, -1 if key in _NO_CHOICE else places.get(ending[0] if ending else key, -2)))
    return np.array(found, dtype=int)[codes]


def unfold_choices(
    table: pd.DataFrame, layout: ChoiceLayout, row_numbers: np.ndarray | None = None
) -> tuple[pd.DataFrame, list[tuple[int, int]]]:
    """One row for each option that was offered, and a (chosen, other) pair of rows for each option passed over.

    The first column names the rows. Columns such as the respondent are repeated; the choice itself is left out.
    With a reading's `row_numbers`, a message names the file's own row.
    """
    labels = table.index if row_numbers is None else row_numbers - 1
    chosen = _chosen(column_of(table, layout.choice), layout.options)
    if (chosen == -2).any():
        row = int((chosen == -2).argmax())
        raise DataError(
            f"Column {quoted(layout.choice)} has {quoted(table[layout.choice].iloc[row])} in "
            f"{row_name(labels[row])}, but the options are {listed(layout.options, most=11)}. "
            "Write one of those, or leave the cell empty where nothing was chosen."
        )
    count, rows = len(layout.options), np.arange(len(table))
    used = {layout.choice}.union(*layout.attributes.values())
    carried = table[[name for name in table.columns if name not in used]].iloc[rows.repeat(count)]
    attributes = pd.DataFrame({name: _stacked(table[columns]) for name, columns in layout.attributes.items()})
    names = [f"Choice {row + 1}, option {option}" for row in rows for option in layout.options]
    unfolded = pd.concat([pd.Series(names, dtype="str"), attributes, carried.reset_index(drop=True)], axis=1)
    unfolded.columns = unique_names([layout.name_column(table), *layout.attributes, *map(str, carried.columns)])
    offered = attributes.notna().any(axis=1).to_numpy().reshape(-1, count)
    absent = (chosen >= 0) & ~offered[rows, chosen]
    if absent.any():
        raise DataError(
            f"The option chosen in {row_name(labels[absent.argmax()])} has no values. Fill them in, or correct "
            f"{quoted(layout.choice)}."
        )
    label = offered.cumsum().reshape(-1, count) - 1
    made, other = np.nonzero(offered & (chosen[:, None] >= 0) & (chosen[:, None] != np.arange(count)))
    unfolded = unfolded[offered.ravel()].reset_index(drop=True)
    formats = table.attrs.get("formats", {})
    sources = {name: name for name in carried.columns} | {name: found[0] for name, found in layout.attributes.items()}
    unfolded.attrs["formats"] = {
        name: formats[source]
        for name, source in sources.items()
        if source in formats and formats[source]["kind"] == column_kind(unfolded[name].rename(None))
    }
    return unfolded, list(zip(label[made, chosen[made]].tolist(), label[made, other].tolist(), strict=True))


def _stacked(columns: pd.DataFrame) -> pd.Series:
    """The cells row by row, as text if any of the columns is."""
    parts = [series.reset_index(drop=True) for _, series in columns.items()]
    if any(column_kind(part) == "text" for part in parts):
        parts = list(map(as_text, parts))
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)
