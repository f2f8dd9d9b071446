"""Rows of settings whose numbers could be an alternative's, as weights of 3, 2 and 1 among ratings from 1 to 5 could.

Other evidence must tell them: a column that they explain, their name, or their neighbour.
"""

import re

import numpy as np
import pandas as pd

from hci_core.tables.body import Body
from hci_core.tables.findings import Finding, Reason, doubt
from hci_core.tables.headings import is_word
from hci_core.tables.likeness import are_whole_weights
from hci_core.tables.notes import Suggestions
from hci_core.tables.odd_rows import LONGEST_SETTINGS
from hci_core.tables.settings import are_shares, are_signs, names_weights, without_total
from hci_core.tables.summaries import precision
from hci_core.tables.text import name_key

_NEAR = 3  # Rows at each end that are tried. More only costs time.
_SAMPLE = 50  # Rows by which a column of totals or a pattern of names is known. More is surer and slower.
_EXPLAINED = 0.8  # Of the rows, whose totals the weights must give. Less forgives more odd rows, and more chance.
_LEAST_ROWS = 3  # That show a pattern. With fewer, chance does too.
_YARDSTICK = re.compile(
    r"(?:(?:anti|negative|positive)[- ]?)?ideal(?: (?:best|worst|solution|point))?|(?:target|threshold|veto)s?"
    r"|(?:max|min)(?:\.|imum|imal\w*)? (?:points?|punkt\w*|scores?|possible|values?|required)"
)


def _ends(body: Body) -> list[int]:
    """The first and last alternatives, doubted or not."""
    rows = np.searchsorted(body.numbers, body.layout.body.index)
    return np.union1d(rows[:_NEAR], rows[-_NEAR:]).tolist()


def labelled_rows(body: Body) -> dict[int, Finding]:
    """Weights under their name in another language, yardsticks such as "Target", and the numbers of the columns."""
    found, ends = dict[int, Finding](), _ends(body)
    for row in ends:
        cells = [cell for cell in body.cells(row) if cell]
        label = next(filter(is_word, cells), "")
        if names_weights(label) and body.has_number[row] and not body.usual_texts[row]:
            inside = bool(body.alive[:row].any() and body.alive[row + 1 :].any())
            found |= body.findings([row], Finding(Reason.WEIGHTS, doubted=True, kept=inside))
        elif _YARDSTICK.fullmatch(name_key(label)) and body.named[row] and not body.usual_texts[row]:
            found |= body.findings([row], doubt(Reason.SETTINGS))
        elif row == ends[0] and body.name_column in body.texts and _count_columns(cells):
            found |= body.findings([row], Finding(Reason.SETTINGS, doubted=True))
    return found


def _count_columns(cells: list[str]) -> bool:
    return len(cells) > _LEAST_ROWS and cells == [str(n + 1) for n in range(len(cells))]


def weights_behind_totals(body: Body) -> dict[int, Finding]:
    """A row holds weights if a column is the others' sum or mean, weighted by it."""
    sample = body.rows[:_SAMPLE]
    for row in _ends(body):
        if weighted_total(body.values[sample[sample != row]], body.values[row]) is not None:
            return body.findings([row], Finding(Reason.WEIGHTS, doubted=True))
    return {}


def weighted_total(values: np.ndarray, weights: np.ndarray) -> int | None:
    """The column that these weights give, and that equal weights do not."""
    if len(values) < _LEAST_ROWS or (weights < 0).any():
        return None
    for column in range(len(weights))[-_NEAR:]:
        terms, totals = ~np.isnan(weights) & (np.arange(len(weights)) < column), values[:, column]
        if np.count_nonzero(weights[terms]) < 2 or len(np.unique(totals[~np.isnan(totals)])) < 2:
            continue
        given = _gives(values[:, terms], weights[terms], totals)
        if given and not _gives(values[:, terms], np.ones(terms.sum()), totals):
            return column
    return None


def _gives(values: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> bool:
    sums = values @ weights
    # Whole totals may be rounded means, but so coarse a match proves nothing.
    margin = min(np.nanmin(precision(totals)), np.nanstd(totals) / 10)
    return any(np.mean(np.abs(made - totals) <= margin) >= _EXPLAINED for made in (sums, sums / weights.sum()))


def spare_the_total(table: pd.DataFrame, suggestions: Suggestions) -> None:
    """A row of weights often has their sum in the column of totals, which is no weight."""
    names = [name for name in suggestions.weights if table.attrs["formats"][name]["kind"] == "number"]
    weights = np.array([suggestions.weights[name] for name in names])
    if len(weights) > 2 and np.isclose(weights[-1], weights[:-1].sum(), rtol=0.011):
        values = table[names].head(_SAMPLE).to_numpy(dtype=float)
        if len(without_total(weights)) < len(weights) or weighted_total(values, weights) is not None:
            del suggestions.weights[names[-1]]


def unlike_names(body: Body) -> dict[int, Finding]:
    """Before or after "A1" to "A9", or rows 1 to 9, come a few that are called otherwise and could be settings."""
    rows = body.rows
    if len(rows) <= _LEAST_ROWS or len(body.numeric) < 2:
        return {}
    sample = rows if len(rows) <= 2 * _SAMPLE else np.concatenate([rows[:_SAMPLE], rows[-_SAMPLE:]])
    found: dict[int, Finding] = {}
    for column in {0, body.name_column or 0}:
        names = body.frame.iloc[sample, column].map(_pattern)
        usual = np.flatnonzero(names == names.mode().iloc[0])
        is_run = len(usual) == usual[-1] - usual[0] + 1 and len(usual) >= max(_LEAST_ROWS, len(sample) / 2)
        if is_run and "#" in names.iloc[usual[0]] and body.frame.iloc[sample[usual], column].is_unique:
            for block in (sample[: usual[0]], sample[usual[-1] + 1 :]):
                if len(block) <= LONGEST_SETTINGS and any(_could_be_settings(body, row) for row in block):
                    found |= body.findings(block, doubt(Reason.SETTINGS))
    return found


def _pattern(name: object) -> str:
    """A name with "#" for what counts it: "Bid #" for "Bid 12" and "Bid C"."""
    return re.sub(r"\d+|\b[^\W\d]$", "#", name_key(name))


def _could_be_settings(body: Body, row: int) -> bool:
    values = body.values[row]
    given = values[~np.isnan(values)]
    return (are_whole_weights(given) or are_signs(given) or are_shares(given)) and not body.usual_texts[row]


def weights_beside_directions(body: Body) -> dict[int, Finding]:
    """Directions seldom come without weights, so small whole numbers next to them are doubted if there are none."""
    found = {number: finding.reason for number, finding in body.layout.found.items()}
    if Reason.WEIGHTS in found.values() or Reason.SETTINGS in found.values() or len(body.rows) <= _LEAST_ROWS:
        return {}
    beside = [
        row
        for row in body.rows[[0, -1]].tolist()
        if {found.get(body.numbers[row] + step) for step in (-1, 1)} & {Reason.DIRECTIONS, Reason.WORDS}
        and _could_be_settings(body, row)
        and not _is_counted(body, row)
    ]
    return body.findings(beside, doubt(Reason.SETTINGS))


def _is_counted(body: Body, row: int) -> bool:
    return "#" in _pattern(body.frame.iloc[row, body.name_column or 0])
