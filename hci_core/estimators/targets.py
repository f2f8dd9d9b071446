"""What there is to learn from: a column of numbers or ordered classes, or pairs."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataError, HierarchyError
from hci_core.estimators.scales import column_of, level_counts, refuse_undeclared
from hci_core.hierarchy import Hierarchy
from hci_core.tables import as_numbers, column_kind, familiar_order, find_column, text_key
from hci_core.tables.text import cell_text, distinct, listed, quoted

MAX_CLASSES = 30
Pairs = Iterable[tuple[Hashable, Hashable]]


@dataclass(frozen=True)
class Outcome:
    """How a target's cells map to numbers where higher is better."""

    levels: tuple[Any, ...] = ()  # The labels, from worst to best; none for a number.
    sign: int = 1  # -1 for a number where lower is better.

    def encode(self, column: pd.Series) -> np.ndarray:
        """A level's position, or the signed number. NaN where the cell is empty or no known level."""
        if not self.levels:
            return self.sign * as_numbers(column)
        places = {text_key(level): place for place, level in enumerate(self.levels)}
        codes, values = distinct(column)
        return np.array([*(places.get(text_key(value), np.nan) for value in values), np.nan])[codes]


def infer_task(column: pd.Series, levels: tuple[str, ...] | None = None) -> str:
    """Classes for text or two values, ranking for places counted from 1, and otherwise regression."""
    if levels or column_kind(column) == "text":
        return "classification"
    values = as_numbers(column)
    values = np.sort(values[~np.isnan(values)])
    if len(np.unique(values)) == 2 < len(values):
        return "classification"
    return "ranking" if len(values) > 10 and np.array_equal(values, 1 + np.arange(len(values))) else "regression"


def target_column(table: pd.DataFrame, hierarchy: Hierarchy, y: Any = None) -> pd.Series:
    """`y` by position or, if there is none, the hierarchy's target column."""
    if y is None:
        if hierarchy.target.column is None:
            raise DataError("There is nothing to learn from. Pass y, or name a target column in the hierarchy.")
        return column_of(table, hierarchy.target.column, hierarchy.line("target", "column"))
    if np.ndim(y) == 2 and np.shape(y)[1] == 1:
        y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) else np.ravel(y)
    if np.ndim(y) != 1 or len(y) != len(table):
        raise DataError(f"y must hold one value for each of the table's {len(table):,} rows, not shape {np.shape(y)}.")
    column = pd.Series(y).infer_objects()
    return column.set_axis(table.index).rename(column.name or "target")


def learn_outcome(column: pd.Series, hierarchy: Hierarchy, task: str) -> Outcome:
    """Refuses a target from which nothing can be learned, or whose order is not known."""
    target, is_text = hierarchy.target, column_kind(column) == "text"
    sign = -1 if target.better == "lower" and not target.levels else 1
    if is_text or task == "classification" or target.levels:
        outcome = _level_outcome(column, hierarchy, task, is_text, sign)
    else:
        outcome = Outcome(sign=sign)
    values = outcome.encode(column)
    values = values[~np.isnan(values)]
    if len(values) == 0 or values.min() == values.max():
        state = "has the same value in every row" if len(values) else "is empty in every row"
        raise DataError(
            f"The target {quoted(column.name)} {state}, so nothing can be learned. It needs at least two different "
            "values: choose another column, or add rows."
        )
    if np.abs(values).max() > 1e150:
        raise DataError(f"The target {quoted(column.name)} is too large to square. Divide it by a power of ten.")
    return outcome


def _level_outcome(column: pd.Series, hierarchy: Hierarchy, task: str, is_text: bool, sign: int) -> Outcome:
    found, declared = level_counts(column), hierarchy.target.levels or ()
    keys, line = [text_key(level) for level in declared], hierarchy.line("target", "levels")
    if keys and (set(found) <= set(keys) or (is_text and set(found) & set(keys))):
        refuse_undeclared(found, declared, str(column.name), line)
        if task == "regression" and not is_text:  # Numbers keep their units; the levels only say which end is best.
            return Outcome(sign=1 if np.diff(as_numbers(pd.Series(declared)))[0] > 0 else -1)
        if task != "classification":
            return Outcome(tuple(declared))
    elif not is_text:
        if task != "classification":
            return Outcome(sign=sign)
        numbers = as_numbers(pd.Series([label for label, _ in found.values()], name=column.name))
        keys = [list(found)[i] for i in np.argsort(sign * numbers) if not np.isnan(numbers[i])]
    elif isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        keys = [text_key(level) for level in column.cat.categories[::sign]]
    else:
        keys = (familiar_order(list(found)) or [])[::sign] if len(found) > 1 else list(found)
        if found and not keys:
            shown = listed([quoted(label) for label, _ in found.values()])
            cure = "List them from worst to best as the target's `levels`, or choose a column of numbers."
            raise HierarchyError(f"The order of the classes {shown} is not known. {cure}", line)
    labels = tuple(_plain(found[key][0]) for key in keys if key in found)
    if len(labels) > MAX_CLASSES:
        raise DataError(
            f"The target {quoted(column.name)} has {len(labels):,} different values, and classification takes at most "
            f"{MAX_CLASSES}. Use regression or ranking."
        )
    return Outcome(labels)


def _plain(label: Any) -> str | int | float | bool:
    label = label.item() if isinstance(label, np.generic) else label
    return label if isinstance(label, str | int | float | bool) else cell_text(label)


def alphabetical_order(table: pd.DataFrame, hierarchy: Hierarchy, column: pd.Series) -> tuple[Outcome, bool] | None:
    """The order of classes 0, 1, 2... if they are the target's labels in sorted order, as `cross_val_predict` recodes.

    Also says whether that is certain, which it is when the table still holds the labels.
    """
    if not pd.api.types.is_integer_dtype(column.dtype) or column.hasnans:
        return None
    label = None if hierarchy.target.column is None else find_column(table, hierarchy.target.column)
    if label is None:
        levels, codes = hierarchy.target.levels or (), set(column.unique().tolist())
        if len(levels) < 2 or codes != set(range(len(levels))) or column_kind(pd.Series(levels)) != "text":
            return None
        return Outcome(tuple(sorted(levels).index(level) for level in levels)), False
    both = pd.DataFrame({"code": column.to_numpy(), "label": table[label].to_numpy()}).drop_duplicates()
    both = both.sort_values("code")
    if not (both["code"].is_unique and both["label"].is_unique and both["label"].is_monotonic_increasing):
        return None
    if both["code"].min() < 0 or (not hierarchy.target.levels and column_kind(table[label]) != "text"):
        return None
    code_of = dict(zip(map(text_key, both["label"]), both["code"].tolist(), strict=True))
    ordered = learn_outcome(table[label], hierarchy, "classification").levels
    return Outcome(tuple(code_of[text_key(level)] for level in ordered)), True


def pair_positions(table: pd.DataFrame, pairs: Pairs | None) -> np.ndarray:
    """(pairs, 2): from index labels to row positions."""
    listed_pairs = pairs.to_numpy() if isinstance(pairs, pd.DataFrame) else [] if pairs is None else pairs
    if isinstance(listed_pairs, np.ndarray) and listed_pairs.ndim == 2 and listed_pairs.shape[1] == 2:
        labels: Any = listed_pairs.ravel()
    else:
        listed_pairs = list(listed_pairs)
        if any(np.isscalar(pair) or len(pair) != 2 for pair in listed_pairs):
            raise DataError("Each pair must hold two of the table's index labels, the better one first.")
        labels = [label for pair in listed_pairs for label in pair]
    if not len(labels):
        return np.empty((0, 2), dtype=int)
    if not table.index.is_unique:
        raise DataError("Pairs name rows by index label, but the table repeats a label. Use reset_index(drop=True).")
    positions = table.index.get_indexer(labels)
    if (positions < 0).any():
        unknown = quoted(labels[int(positions.argmin())])
        raise DataError(f"A pair names {unknown}, which is not in the table's index. Use the index labels of its rows.")
    positions = positions.reshape(-1, 2)
    if (same := positions[:, 0] == positions[:, 1]).any():
        raise DataError(f"A pair compares {quoted(labels[2 * int(same.argmax())])} with itself. Remove that pair.")
    return positions


def share_in_order(scores: np.ndarray, target: np.ndarray) -> float:
    """Of the pairs whose targets differ, with equal scores counting half. NaN if there is no such pair."""
    from scipy.stats import kendalltau  # Slow to import, and the first page does not need it.

    scores = scores.round(12)
    untied = [(len(x) ** 2 - np.sum(np.unique(x, return_counts=True)[1] ** 2.0)) / 2 for x in (scores, target)]
    if not all(untied):
        return 0.5 if untied[1] else np.nan
    return float(0.5 + 0.5 * kendalltau(scores, target).statistic * np.sqrt(untied[0] / untied[1]))


def share_of_pairs_in_order(scores: np.ndarray, pairs: np.ndarray) -> float:
    gaps = (scores[pairs[:, 0]] - scores[pairs[:, 1]]).round(12)
    return float(np.mean((1 + np.sign(gaps)) / 2)) if len(gaps) else np.nan
