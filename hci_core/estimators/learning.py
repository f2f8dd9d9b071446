"""The steps of `fit`: read the evidence, train a network on it, and say what was noticed."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from hci_core.errors import DataError, DataWarning, InputError
from hci_core.estimators.base import HCIModel
from hci_core.estimators.building import idle_nodes, new_network, plan_leaf
from hci_core.estimators.model_file import rebuilt
from hci_core.estimators.notices import add_notices
from hci_core.estimators.options import Options
from hci_core.estimators.scales import Scale, learn_scale, range_without_strays
from hci_core.estimators.targets import Outcome, learn_outcome
from hci_core.fitting.fit import fit_network
from hci_core.fitting.losses import Loss, Ordinal, Squared, sharpness
from hci_core.fitting.objective import Objective
from hci_core.fitting.pair_losses import Pairwise, Ranked
from hci_core.fitting.problem import Problem, set_empty_utilities
from hci_core.fitting.progress import Callback, Monitor
from hci_core.fitting.rules import group_constraints
from hci_core.fitting.threads import one_thread
from hci_core.hierarchy import Hierarchy, Task
from hci_core.model.links import AffineLink, ClassLink, GapLink, Link
from hci_core.tables import column_of
from hci_core.tables.text import cell_text, quoted

_NOTHING_LEARNED = 0.997  # The share of a constant's loss from which a fit is reported to have learned nothing.
_FEW_ANSWERS = 10  # Fewer pairs than this may well clash, so they are spared that report.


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


def learn(
    model: HCIModel,
    hierarchy: Hierarchy,
    evidence: Evidence,
    *,
    callback: Callback | None = None,
    validation: Evidence | None = None,
    scales: dict[str, Scale] | None = None,
    outcome: Outcome | None = None,
) -> None:
    """Fit `model` in place. `scales` and `outcome` replace those that the evidence would give."""
    if callback is not None and not callable(callback):
        raise InputError(f"callback must be a function that takes the progress, not {callback!r}.")
    options, evidence = Options.checked(model.get_params(deep=False)), evidence.counted()
    scales = scales or {name: learn_scale(hierarchy, name, evidence.table) for name in hierarchy.criteria}
    outcome = outcome or (Outcome() if evidence.y is None else learn_outcome(evidence.y, hierarchy, model.kind))
    reader = LossReader(model.kind, outcome, evidence, options.generator)
    every_row = encode(scales, evidence.table)
    problem = _make_problem(options, hierarchy, scales, every_row, evidence.weights, *reader.read(evidence))
    watched = None
    if validation is not None and (found := reader.read_if_any(validation := validation.counted())):
        inputs = encode(scales, validation.table)[:, found[0]]
        watched = replace(problem, inputs=inputs, loss=found[1]).filled(problem.network), found[1]
    monitor = Monitor(callback, watched)
    with one_thread():
        network, link, unexplained = fit_network(problem, options.settings, options.generator, monitor)
        network = rebuilt(network)
        typical = set_empty_utilities(network, problem.leaves, every_row, evidence.weights)
    model.hierarchy_, model.scales_, model.network_, model.typical_ = hierarchy, scales, network, typical
    model.outcome_, model.link_, model.quality_ = outcome, reader.link(link), None
    model.learned_empties_, model.width_ = {}, len(scales) if model.hierarchy is None else 0
    model.notes_ = list(_range_notes(hierarchy, scales, every_row, idle_nodes(hierarchy, problem.inputs)))
    learned = unexplained < _NOTHING_LEARNED or (evidence.y is None and problem.loss.size < _FEW_ANSWERS)
    for warning in _warnings(evidence, outcome, model.kind, learned):
        model.notes_.append(warning)
        warnings.warn(warning, DataWarning, stacklevel=3)
    add_notices(model, evidence.table, evidence.y)


def score_spread(model: HCIModel, evidence: Evidence) -> np.ndarray:
    """(directions, rows): Z such that `Zᵀ Z` approximates the covariance of a ranker's scores, given its pairs."""
    assert isinstance(model.link_, GapLink)
    options = Options.checked(model.get_params(deep=False))
    reader = LossReader(model.kind, model.outcome_, evidence, options.generator)
    inputs = encode(model.scales_, evidence.table)
    problem = _make_problem(options, model.hierarchy_, model.scales_, inputs, evidence.weights, *reader.read(evidence))
    with one_thread():
        objective = Objective(model.network_, problem.filled(model.network_), problem.loss, problem.rules)
        return objective.score_spread(objective.start(objective.current_weights(), np.log([model.link_.sharpness])))


def encode(scales: dict[str, Scale], table: pd.DataFrame) -> np.ndarray:
    """(criteria, rows)"""
    return np.array([scale.encode(column_of(table, name)) for name, scale in scales.items()])


def _make_problem(
    options: Options,
    hierarchy: Hierarchy,
    scales: dict[str, Scale],
    every_row: np.ndarray,
    weights: np.ndarray | None,
    rows: np.ndarray,
    loss: Loss,
) -> Problem:
    inputs = every_row if len(rows) == every_row.shape[1] else every_row[:, rows]
    sigmoids = options.sigmoids(loss.weights.sum() * loss.detail)
    leaves = {
        name: plan_leaf(criterion, scales[name], values, sigmoids)
        for (name, criterion), values in zip(hierarchy.criteria.items(), every_row, strict=True)
    }
    idle = idle_nodes(hierarchy, inputs)
    if hierarchy.root in idle:
        raise DataError("Every criterion is the same in all the rows to learn from. Add criteria or rows that differ.")
    rules = {name: group_constraints(hierarchy, name, idle=idle) for name in hierarchy.groups}
    return Problem(new_network(hierarchy, scales, leaves, every_row, weights), leaves, rules, inputs, loss)


class LossReader:
    """Turns evidence into a loss, and the fitted link back into the target's units."""

    def __init__(self, task: Task, outcome: Outcome, training: Evidence, generator: np.random.Generator) -> None:
        self.task, self.outcome, self.generator = task, outcome, generator
        if task == Task.REGRESSION:
            values = outcome.encode(training.y)
            self.size = np.nanmax(np.abs(values))  # Dividing by it first keeps tiny targets from underflowing.
            self.mean, self.spread = np.nanmean(values), self.size * np.nanstd(values / self.size)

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
        if self.task == Task.REGRESSION:
            return known, Squared((values - self.mean) / self.spread, weights)
        if self.task == Task.CLASSIFICATION:
            return known, Ordinal(values.astype(int), len(self.outcome.levels), weights)
        return known, Ranked.of(values, self.generator.spawn(1)[0], weights)

    def link(self, fitted: np.ndarray) -> Link:
        if self.task == Task.REGRESSION:
            slope, intercept = self.outcome.sign * (self.spread * fitted + [0, self.mean])
            return AffineLink(float(slope), float(intercept))
        if self.task == Task.CLASSIFICATION:
            return ClassLink(sharpness(fitted), tuple(Ordinal.thresholds(fitted).tolist()))
        return GapLink(sharpness(fitted))


def _range_notes(hierarchy: Hierarchy, scales: dict[str, Scale], inputs: np.ndarray, idle: set[str]) -> Iterator[str]:
    for (name, scale), values in zip(scales.items(), inputs, strict=True):
        label, beyond = quoted(hierarchy.label(name)), int(np.sum(np.abs(values - 0.5) > 0.5))
        if name in idle:
            yield f"{label} is the same in every row, so nothing can be learned about it."
        elif beyond:
            low, high = map(cell_text, scale.decode(np.array([0.0, 1.0])))
            yield (
                f"{label} lies beyond its range ({low} to {high}) in {beyond:,} of the rows. "
                "Such a value counts as the nearer end; check it, or state another range."
            )


def _warnings(evidence: Evidence, outcome: Outcome, task: Task, learned: bool) -> Iterator[str]:
    if task == Task.REGRESSION and evidence.y is not None:
        values = outcome.encode(evidence.y)
        low, high = range_without_strays(values[~np.isnan(values)])
        if len(wild := evidence.y[(values < low) | (values > high)]):
            yield (
                f"The target holds {quoted(wild.iloc[0])}, far from all its other values, which bends the fit. "
                "Correct that cell, or use ranking, which only needs the order."
            )
    if not learned:
        yield (
            "Nothing was learned: the score explains the data no better than a constant, so its importances mean "
            "nothing. Check that each criterion's direction and the order of the target are the right way round."
        )
