"""What there is to learn from, and how it becomes a loss."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.estimators.targets import Outcome
from hci_core.fitting.log_loss import Logarithmic
from hci_core.fitting.losses import Loss, Ordinal, Squared, sharpness
from hci_core.fitting.pair_losses import Pairwise, Ranked
from hci_core.hierarchy import Task
from hci_core.model.links import AffineLink, ClassLink, FlooredLink, GapLink, Link, LogLink


def _no_pairs() -> np.ndarray:
    return np.empty((0, 2), dtype=int)


@dataclass(frozen=True)
class Evidence:
    """A table with a target for its rows, or with pairs of row positions: (better, worse), and about equal."""

    table: pd.DataFrame
    y: pd.Series | None = None
    pairs: np.ndarray = field(default_factory=_no_pairs)
    ties: np.ndarray = field(default_factory=_no_pairs)
    weights: np.ndarray | None = None  # For each row of the table: finite, from 0, and not all 0.

    def counted(self) -> "Evidence":
        """Without the rows of weight 0 and their pairs, and without weights if they are all the same."""
        if self.weights is None:
            return self
        kept = self.weights > 0
        weights = self.weights[kept] / self.weights.max() if kept.any() and np.ptp(self.weights[kept]) else None
        if kept.all():
            return replace(self, weights=weights)
        places = np.cumsum(kept) - 1
        pairs, ties = (places[both[kept[both].all(axis=1)]] for both in (self.pairs, self.ties))
        return Evidence(self.table[kept], None if self.y is None else self.y[kept], pairs, ties, weights)

    def weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.weights is None else self.weights[rows]


class LossReader:
    """Turns evidence into a loss, and the fitted link back into the target's units."""

    def __init__(
        self, task: Task, outcome: Outcome, training: Evidence, generator: np.random.Generator, *, log: bool = False
    ) -> None:
        self.task, self.outcome, self.generator, self.log = task, outcome, generator, log
        if task == Task.REGRESSION:
            values = outcome.encode(training.y)
            self.size = np.nanmax(np.abs(values))  # Dividing by it first keeps tiny targets from underflowing.
            self.mean, self.spread = np.nanmean(values), self.size * np.nanstd(values / self.size)
            self.never_negative = np.nanmin(outcome.sign * values) >= 0

    def read(self, evidence: Evidence) -> tuple[np.ndarray, Loss]:
        """The rows that the loss is about, and the loss."""
        found = self.read_if_any(evidence)
        if found is None:
            raise DataError("There is no pair to learn from. Give at least one.")
        return found

    def read_if_any(self, evidence: Evidence) -> tuple[np.ndarray, Loss] | None:
        if evidence.y is None:
            first, second = np.vstack([evidence.pairs, evidence.ties]).T
            wins, rows = np.repeat([1.0, 0.5], [len(evidence.pairs), len(evidence.ties)]), len(evidence.table)
            return (np.arange(rows), Pairwise(first, second, wins, rows, evidence.weights)) if len(wins) else None
        values = self.outcome.encode(evidence.y)
        known = np.flatnonzero(~np.isnan(values))
        values, weights = values[known], evidence.weights_of(known)
        if not len(known) or (self.task == Task.RANKING and values.min() == values.max()):
            return None
        if self.log:  # A held-out value below 0 counts as 0.
            return known, Logarithmic((values / self.mean).clip(min=0), self.outcome.sign, weights)
        if self.task == Task.REGRESSION:
            return known, Squared((values - self.mean) / self.spread, weights)
        if self.task == Task.CLASSIFICATION:
            return known, Ordinal(values.astype(int), len(self.outcome.levels), weights)
        return known, Ranked.of(values, self.generator.spawn(1)[0], weights)

    def link(self, fitted: np.ndarray) -> Link:
        if self.log:
            return LogLink(float(self.outcome.sign * fitted[0]), float(fitted[1] + np.log(abs(self.mean))))
        if self.task == Task.REGRESSION:
            slope, intercept = self.outcome.sign * (self.spread * fitted + [0, self.mean])
            floored = self.never_negative and min(intercept, intercept + slope) < 0
            return (FlooredLink if floored else AffineLink)(float(slope), float(intercept))
        if self.task == Task.CLASSIFICATION:
            return ClassLink(sharpness(fitted), tuple(Ordinal.thresholds(fitted).tolist()))
        return GapLink(sharpness(fitted))
