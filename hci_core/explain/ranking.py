"""A table under a model: each alternative's scores, rank and prediction, and what is doubtful about its cells."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import DataWarning, InputError, did_you_mean, warn
from hci_core.estimators.base import HCIModel, aggregate
from hci_core.estimators.caps import capped
from hci_core.estimators.codes import without_codes
from hci_core.estimators.columns import Table, as_table
from hci_core.estimators.ranks import NO_RANK, TIE, ranks_of
from hci_core.estimators.scales import Scale, dates_of
from hci_core.explain.bounds import extreme_scores
from hci_core.explain.requirements import Screening, reasons
from hci_core.model.node import as_tensor
from hci_core.tables import alternative_names, column_of, find_column
from hci_core.tables.preview import titles_of
from hci_core.tables.text import cell_text

UNKNOWN = ("empty", "unseen")  # The flags of a cell that the model fills in.
BEYOND = ("below", "above")
_CLEAR_GAP = 0.01  # One point: a nearer rival differs too little to be worth comparing.
_TIED_AT = 12  # Decimals to which contributions are kept, so that arithmetic noise orders no reasons.
_MOST_HINTED = 5000  # Names searched for one like a misspelt name. More would delay the message.


def ranked_rows(model: HCIModel, table: pd.DataFrame) -> np.ndarray:
    """Whether each row has a value in any criterion. The score of one that has none says nothing about it."""
    ranked = np.zeros(len(table), dtype=bool)
    for name, scale in model.scales_.items():
        ranked |= ~np.isnan(scale.encode(column_of(table, name)))
        if ranked.all():
            break
    return ranked


def predictions_of(model: HCIModel, scores: np.ndarray) -> np.ndarray:
    """What `model.predict` says of rows with these scores."""
    return scores if model.link_ is None else model.link_.labelled(scores, model.outcome_.levels)


def scores_of(model: HCIModel, utilities: np.ndarray) -> np.ndarray:
    """(rows, criteria) -> (rows,)"""
    return aggregate(model, as_tensor(utilities.T))[:, 0] if len(utilities) else np.empty(0)


def typed(scale: Scale, numbers: np.ndarray) -> list[Any]:
    """Numbers in a criterion's own units as its values: they are days since 1970 for a date."""
    return (dates_of(numbers) if scale.kind == "date" else numbers).tolist()


@dataclass(frozen=True, eq=False)
class Alternative:
    """One row, real or made up. A value is a float, a Timestamp, a level's text, or None for an empty cell."""

    model: HCIModel
    name: str  # As a sentence calls it: see `Ranking.titles`.
    values: dict[str, Any]
    flags: dict[str, str]  # Only the criteria that have one: "empty", "unseen", "below" or "above".
    scores: pd.Series  # By node.
    interval: tuple[float, float]  # The lowest and highest score that its unknown cells allow.
    rank: int | None  # None if it fails a requirement, or has no value in any criterion.
    among: int  # How many are ranked.
    tied: int  # How many others share its rank.
    actual: Any = None  # Its cell of the target column.
    position: int | None = None  # In the ranked table; None if it is made up.
    unmet: dict[str, str] = field(default_factory=dict)  # By column, why it fails each requirement that it does.
    id: str = ""  # As in `Ranking.names`; empty if it is made up.

    @property
    def excluded(self) -> str:
        """As in `Ranking.excluded`."""
        return "; ".join(self.unmet.values())

    @property
    def score(self) -> float:
        return float(self.scores.iloc[0])

    @property
    def utilities(self) -> np.ndarray:
        """By criterion. A skipped cell is NaN, so that it follows its siblings when they change."""
        return np.array([np.nan if name in self.skipped else self.scores[name] for name in self.model.scales_])

    @cached_property
    def skipped(self) -> list[str]:
        return [name for name in self.unknown if self.model.network_.utility(name).skip]

    @property
    def prediction(self) -> Any:
        return predictions_of(self.model, np.array([self.score])).tolist()[0]

    @property
    def unknown(self) -> list[str]:
        return [name for name, flag in self.flags.items() if flag in UNKNOWN]


class Ranking:
    """Scores a table once, so that any number of questions about its rows are cheap.

    `unnamed` says what to call each row that has no name, in place of "Row 7" for the seventh. With a panel,
    `table` holds the mean marks, and it and all positions are one row an alternative. With `bare`, the rows are only
    values of the criteria, to which no requirement or panel applies.
    """

    def __init__(
        self, model: HCIModel, table: Table, *, unnamed: Sequence[str] | None = None, bare: bool = False
    ) -> None:
        if not isinstance(model, HCIModel):
            raise InputError(f"Pass a fitted or stated model, not a {type(model).__name__}. `load` reads one's file.")
        table = as_table(table)
        self.screening = Screening((), table) if bare else Screening.of(model.hierarchy_, table, model.scales_)
        self.model, self.table, self.panel = model, self.screening.table, self.screening.panel
        self._unnamed = None if self.panel else unnamed
        if self.panel:
            model.encode(table)  # It warns of a level that it does not know, which a mean would hide.
        self.criteria = list(model.network_.criteria)
        self.node_scores = model.node_scores(self.table)
        self.scores = self.node_scores.iloc[:, 0].to_numpy()
        self.excluded = self.screening.excluded  # For each row the requirements that it fails, in words, or "".
        self.has_values = ranked_rows(model, self.table)
        self.ranked = self.has_values & (self.excluded == "")
        self.ranks = ranks_of(self.scores, self.ranked)  # NO_RANK for the others.
        self._contributions: dict[str, pd.DataFrame] = {}

    def __len__(self) -> int:
        return len(self.scores)

    def _label(self, column: str | None) -> Any:
        return None if column is None else find_column(self.table, column)

    @cached_property
    def names(self) -> pd.Series:
        return alternative_names(self.table, self._label(self.model.hierarchy_.id), self._unnamed)

    @cached_property
    def titles(self) -> pd.Series:
        """As `names`, for use in a sentence, where a bare number would not read as one: "Order 679" for "679"."""
        return titles_of(self.names)

    @cached_property
    def counted_names(self) -> pd.Series:
        """As `names`, but with "Row 7" for the seventh if it has none."""
        return alternative_names(self.table, self._label(self.model.hierarchy_.id))

    @cached_property
    def order(self) -> np.ndarray:
        """Positions, best first. Then come the excluded, by their scores, and last those that have no value."""
        return np.lexsort([ranks_of(self.scores, self.has_values), ~self.ranked, ~self.has_values])

    def rank_column(self, ranks: np.ndarray) -> Any:
        """A rank for each row, as a column of a table: empty where the row has none."""
        return ranks if self.ranked.all() else pd.arrays.IntegerArray(ranks.astype(np.int64), ~self.ranked)

    @cached_property
    def cell_flags(self) -> pd.DataFrame:
        """Rows by criteria: "", "empty", "unseen" (a level), "below" or "above" (the range)."""
        flags = {name: scale.flags(column_of(self.table, name)) for name, scale in self.model.scales_.items()}
        return pd.DataFrame(flags, self.table.index)

    @cached_property
    def flags(self) -> pd.DataFrame:
        """For each row, whether it is `incomplete`, has an `unseen` level, or has a value `beyond` the range."""
        kinds = {"incomplete": UNKNOWN, "unseen": ("unseen",), "beyond": BEYOND}
        return pd.DataFrame({name: self.cell_flags.isin(flags).any(axis=1) for name, flags in kinds.items()})

    @cached_property
    def strays(self) -> pd.DataFrame:
        """Rows by criteria: whether a value is beyond the range, and not merely `capped` as the hierarchy states."""
        found, criteria = self.cell_flags.isin(BEYOND), self.model.hierarchy_.criteria
        for name in found.columns[found.any()]:
            scale = self.model.scales_[name]
            found[name] &= ~capped(criteria[name], scale, scale.encode(column_of(self.table, name)))
        return found

    @cached_property
    def utilities(self) -> np.ndarray:
        """(rows, criteria), to aggregate anew. A skipped cell is NaN, so that it follows other weights or siblings."""
        found = self.node_scores[self.criteria].to_numpy(copy=True)
        for name in self.model.network_.skipping:
            found[self.cell_flags[name].isin(UNKNOWN).to_numpy(), self.criteria.index(name)] = np.nan
        return found

    @cached_property
    def intervals(self) -> pd.DataFrame:
        """Each row's `lowest` and `highest` score, whatever its unknown cells hold. Exact, as the model is monotone.

        A cell may also stay empty, which can be worth more or less than any value.
        """
        rows = np.flatnonzero(self.flags["incomplete"])
        unknown = self.cell_flags.iloc[rows][self.criteria].isin(UNKNOWN).to_numpy()
        ends = {"lowest": self.scores.copy(), "highest": self.scores.copy()}
        if len(rows):
            for scores, sign in zip(ends.values(), (-1, 1), strict=True):
                scores[rows] = extreme_scores(self.model, self.utilities[rows], unknown, sign)
        return pd.DataFrame(ends, self.table.index)

    def contributions(self, against: str = "typical") -> pd.DataFrame:
        """Rows by nodes."""
        if against not in self._contributions:
            with warnings.catch_warnings(action="ignore", category=DataWarning):  # Ranking the table has warned.
                found = self.model.contributions(self.table, against=against)
            self._contributions[against] = found.round(_TIED_AT) + 0.0
        return self._contributions[against]

    def find(self, name: str) -> int:
        """The position of the alternative with this name."""
        for matches in (
            lambda: self.names == name,
            lambda: self.counted_names == name,
            lambda: self.names.str.casefold() == name.strip().casefold(),
            lambda: self.titles.str.casefold() == name.strip().casefold(),
            lambda: self.counted_names.str.casefold() == name.strip().casefold(),
        ):
            if len(found := np.flatnonzero(matches())):
                return int(found[0])
        hint = did_you_mean(name, self.names.iloc[:_MOST_HINTED].tolist())
        example = f' Use a name such as "{self.names.iloc[0]}".' if len(self) else ""
        raise InputError(f'No alternative is called "{name}".{hint or example}')

    def search(self, text: str) -> np.ndarray:
        """The positions, best first, of the alternatives whose names hold `text`. That very name comes before all."""
        if not text.strip():
            return self.order
        found = self.order[self.names.str.contains(text.strip(), case=False, regex=False).to_numpy()[self.order]]
        is_longer = self.names.iloc[found].str.len().to_numpy() > len(text.strip())
        return found[np.argsort(is_longer, kind="stable")]

    def neighbour(self, position: int) -> int:
        """A rival worth comparing: the nearest that is a point or more ahead, else the best that is not level."""
        others = self.order[self.order != position]
        gaps = np.where(self.ranked[others], self.scores[others] - self.scores[position], 0)
        ahead, apart = others[gaps >= _CLEAR_GAP], others[np.abs(gaps) > TIE]
        if len(ahead):
            return int(ahead[-1])
        return int(apart[0] if len(apart) else others[0])

    def alternative(self, position: int) -> Alternative:
        row, target = self.table.iloc[[position]], self._label(self.model.hierarchy_.target.column)
        actual = None if target is None else row[target].tolist()[0]
        return Alternative(
            self.model,
            self.titles.iloc[position],
            {name: _value(scale, column_of(row, name)) for name, scale in self.model.scales_.items()},
            {name: flag for name, flag in self.cell_flags.iloc[position].items() if flag},
            self.node_scores.iloc[position],
            tuple(self.intervals.iloc[position]),
            *_standing(self.ranks, position),
            actual=None if pd.isna(actual) else actual,
            position=int(position),
            unmet=self.screening.unmet(position),
            id=self.names.iloc[position],
        )

    def imagine(
        self, values: Mapping[str, Any], name: str, *, instead_of: int | None = None, if_met: bool = False
    ) -> Alternative:
        """An alternative with these values, ranked as if it joined the table or took the place of one of its rows.

        In a row's place it fails what that row fails, but for values that differ. With `if_met`, or as a newcomer, it
        is taken to meet whatever its values do not show it to fail.
        """
        row = pd.DataFrame([{name: values.get(name) for name in self.criteria}])
        with warnings.catch_warnings(action="ignore", category=DataWarning):  # Its flags say the same.
            made = Ranking(self.model, row, bare=True).alternative(0)
        original, unmet = None if instead_of is None else self.alternative(instead_of), {}
        for condition in self.screening.conditions:
            column = condition.column
            if original and not if_met and made.values.get(column) == original.values.get(column):
                unmet[column] = original.unmet.get(column, "")
            elif column in row:
                unmet[column] = reasons(condition, row[column])[0]
        unmet = {column: reason for column, reason in unmet.items() if reason}
        made = replace(made, name=name, id="", unmet=unmet, rank=None if unmet else made.rank)
        return self.join(made, instead_of=instead_of)

    def join(self, made: Alternative, *, instead_of: int | None = None) -> Alternative:
        """An alternative from elsewhere, with the rank that it would have here."""
        ranked = np.append(self.ranked, made.rank is not None)
        if instead_of is not None:
            ranked[instead_of] = False
        rank, among, tied = _standing(ranks_of(np.append(self.scores, made.score), ranked), -1)
        return replace(made, rank=rank, among=among, tied=tied, position=None)


def ranking_with_warnings(model: HCIModel, table: Table) -> Ranking:
    """For Python, where no page shows it, any sign of a slip in a requirement is a DataWarning."""
    ranking = Ranking(model, table)
    for note in ranking.screening.notes:
        warn(note)
    return ranking


def _standing(ranks: np.ndarray, position: int) -> tuple[int | None, int, int]:
    """A row's rank, how many are ranked, and how many others share its rank."""
    rank, among = int(ranks[position]), int(np.sum(ranks != NO_RANK))
    return (None, among, 0) if rank == NO_RANK else (rank, among, int(np.sum(ranks == rank)) - 1)


def _value(scale: Scale, cell: pd.Series) -> Any:
    if not scale.levels:
        numbers = scale.numbers(cell)
        return None if np.isnan(numbers[0]) else typed(scale, numbers)[0]
    if scale.shares(cell.iloc[0]) is not None:
        return cell.iloc[0]
    encoded = scale.encode(cell)
    return (
        (cell_text(without_codes(cell, scale.codes).iloc[0]) or None)
        if np.isnan(encoded[0])
        else scale.decode(encoded)[0]
    )
