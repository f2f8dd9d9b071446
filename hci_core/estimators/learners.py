"""The scikit-learn estimators."""

import warnings
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.metrics import r2_score

from hci_core.errors import DataError, DataWarning
from hci_core.estimators import targets
from hci_core.estimators.base import HCIModel
from hci_core.estimators.checks import as_hierarchy
from hci_core.estimators.columns import as_table
from hci_core.estimators.learning import Evidence, learn
from hci_core.estimators.pairs import Pairs, are_given, pair_positions, share_in_order, share_of_pairs_in_order
from hci_core.fitting.problem import Settings
from hci_core.fitting.progress import Callback
from hci_core.hierarchy import Hierarchy, Task
from hci_core.model.links import AffineLink, ClassLink, GapLink
from hci_core.tables import as_numbers
from hci_core.tables.text import listed, quoted


class Learner(HCIModel):
    """Learns a hierarchical Choquet integral and its utilities (Neur-HCI; Bresson and others 2020).

    Parameters
    ----------
    hierarchy : the tree of criteria. None puts every column under one root.
    utilities : "learned" curves, or "linear" ones.
    optimizer : "newton", or the paper's slower "adam".
    n_sigmoids : the most sigmoids in one curve. None chooses by the number of rows.
    n_starts : how many starts to keep the best of. None starts again only where that tends to help.
    max_steps : the most steps in one descent. None suits the optimizer.
    learning_rate : Adam's.
    margin : the gap in score that Adam's ranking loss asks for.
    sparsity : a penalty on the entropy of each curve's weights, which leaves fewer sigmoids in use.
    random_state : the seed. The same one gives the same model.
    """

    def __init__(
        self,
        hierarchy: Hierarchy | None = None,
        *,
        utilities: str = "learned",
        optimizer: str = Settings.optimizer,
        n_sigmoids: int | None = None,
        n_starts: int | None = None,
        max_steps: int | None = None,
        learning_rate: float = Settings.learning_rate,
        margin: float = Settings.margin,
        sparsity: float = Settings.sparsity,
        random_state: int | None = 0,
    ) -> None:
        self.hierarchy = hierarchy
        self.utilities = utilities
        self.optimizer = optimizer
        self.n_sigmoids = n_sigmoids
        self.n_starts = n_starts
        self.max_steps = max_steps
        self.learning_rate = learning_rate
        self.margin = margin
        self.sparsity = sparsity
        self.random_state = random_state

    def fit(self, table: Any, y: Any = None, *, callback: Callback | None = None) -> Self:
        """Learn from `y`, or from the hierarchy's target column. A row with an empty target is not trained on.

        `callback(progress)` is called as the fit goes. If it returns True, the fit stops at its best model so far.
        """
        table = as_table(table)
        hierarchy = hierarchy_for(self.hierarchy, table, y)
        evidence = Evidence(table, targets.target_column(table, hierarchy, y))
        outcome = None if y is None else self._recoded(hierarchy, evidence)
        learn(self, hierarchy, evidence, callback=callback, outcome=outcome)
        return self

    def _recoded(self, hierarchy: Hierarchy, evidence: Evidence) -> targets.Outcome | None:
        return None

    def _known(self, table: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
        """The rows that have a target, and their targets."""
        table = as_table(table)
        column = targets.target_column(table, self.hierarchy_, y)
        if column.isna().all():
            raise DataError("No row has a target, so there is nothing to measure the model against.")
        return table[column.notna().to_numpy()], column.dropna()


def hierarchy_for(hierarchy: Hierarchy | None, table: pd.DataFrame, y: Any = None) -> Hierarchy:
    """Without a hierarchy, every column is a criterion, except one that is the target itself."""
    if hierarchy is None:
        target = [name for name in table if isinstance(y, pd.Series) and name == y.name and table[name].equals(y)]
        return Hierarchy.of_columns(name for name in table if name not in target)
    return as_hierarchy(hierarchy)


class HCIRegressor(RegressorMixin, Learner):
    """Predicts a number as an affine function of the score. Text levels count as 0, 1, 2... from the worst."""

    kind = Task.REGRESSION
    link_: AffineLink

    def predict(self, table: Any) -> np.ndarray:
        """In the target's units."""
        return self.link_.predict(self._scores(table))

    def score(self, table: Any, y: Any = None) -> float:
        """R², on the rows that have a target."""
        table, column = self._known(table, y)
        actual = self.outcome_.sign * self.outcome_.encode(column)
        if np.isnan(
            actual
        ).any():  # Numbers in place of text levels are used as they are, and anything else is refused.
            actual = as_numbers(column)
        known = ~np.isnan(actual)
        return float(r2_score(actual[known], self.predict(table)[known]))


class HCIClassifier(ClassifierMixin, Learner):
    """Sorts alternatives into two or more ordered classes, by thresholds on the score."""

    kind = Task.CLASSIFICATION
    link_: ClassLink

    @property
    def levels_(self) -> np.ndarray:
        """The classes from worst to best."""
        levels = self.outcome_.levels
        return np.array(levels, dtype=object if any(isinstance(level, str) for level in levels) else None)

    @property
    def classes_(self) -> np.ndarray:
        """The classes in sorted order, as scikit-learn expects."""
        return self.levels_[self._sorted()]

    def _sorted(self) -> list[int]:
        levels = self.outcome_.levels
        return sorted(range(len(levels)), key=lambda i: (isinstance(levels[i], str), levels[i]))

    def predict(self, table: Any) -> np.ndarray:
        """The likeliest class."""
        return self.levels_[self.link_.predict(self._scores(table))]

    def predict_proba(self, table: Any) -> np.ndarray:
        """(rows, classes), in the order of `classes_`."""
        return self.link_.chances(self._scores(table))[:, self._sorted()]

    def score(self, table: Any, y: Any = None) -> float:
        """The share of rows put in the right class, of those that have a target."""
        table, column = self._known(table, y)
        classes, predicted = self.outcome_.encode(column), self.link_.predict(self._scores(table))
        as_written = self.levels_[predicted] == column.to_numpy(object)  # As in scikit-learn, True is 1.
        if len(unseen := column[np.isnan(classes) & ~column.astype(object).isin(self.outcome_.levels)].unique()):
            message = f"The target holds {listed([*map(quoted, unseen)])}, which the model never saw or predicts."
            warnings.warn(message, DataWarning, stacklevel=2)
        return float(np.mean((classes == predicted) | as_written))

    def _recoded(self, hierarchy: Hierarchy, evidence: Evidence) -> targets.Outcome | None:
        """`cross_val_predict` replaces text classes by their places in the alphabet, which hides their order."""
        found = targets.alphabetical_order(evidence.table, hierarchy, evidence.y)
        if found is None:
            return None
        outcome, is_certain = found
        if is_certain:
            return outcome
        as_given = targets.Outcome(tuple(sorted(outcome.levels)))
        agreement = partial(self._agreement, hierarchy, evidence)
        if outcome == as_given or agreement(outcome) < 0.1 + agreement(as_given):
            return None
        message = "y looks like the target's levels numbered in alphabetical order, and was read so."
        warnings.warn(f"{message} Pass the labels to be sure.", DataWarning, stacklevel=3)
        return outcome

    def _agreement(self, hierarchy: Hierarchy, evidence: Evidence, outcome: targets.Outcome) -> float:
        """How well a quick fit puts the rows in this order of the classes."""
        trial = clone(self).set_params(optimizer="newton", utilities="linear", n_starts=1, max_steps=5)
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            learn(trial, hierarchy, evidence, outcome=outcome)
        return share_in_order(trial.node_scores(evidence.table).to_numpy()[:, 0], outcome.encode(evidence.y))


class HCIRanker(Learner):
    """Learns a score that puts alternatives in order, from a column or from pairs."""

    kind = Task.RANKING
    link_: GapLink

    def fit(
        self,
        table: Any,
        y: Any = None,
        *,
        pairs: Pairs | None = None,
        ties: Pairs | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Learn from the order of `y` or the target column, or else from `pairs` (better, worse) and `ties`.

        Pairs and ties name rows by their index labels.
        """
        if not are_given(y, pairs, ties):
            return super().fit(table, y, callback=callback)
        table = as_table(table)
        evidence = Evidence(table, None, pair_positions(table, pairs), pair_positions(table, ties))
        learn(self, hierarchy_for(self.hierarchy, table), evidence, callback=callback)
        return self

    def predict(self, table: Any) -> np.ndarray:
        """The score, in [0, 1]. Higher is better."""
        return self._scores(table)

    def score(self, table: Any, y: Any = None, *, pairs: Pairs | None = None) -> float:
        """The share of pairs in the right order, with equal scores counting half."""
        if are_given(y, pairs):
            return share_of_pairs_in_order(self._scores(table), pair_positions(as_table(table), pairs))
        table, column = self._known(table, y)
        if column.nunique() < 2:
            return np.nan
        return share_in_order(
            self._scores(table), targets.learn_outcome(column, self.hierarchy_, self.kind).encode(column)
        )


LEARNERS: dict[str, type[Learner]] = {learner.kind: learner for learner in (HCIRegressor, HCIClassifier, HCIRanker)}
