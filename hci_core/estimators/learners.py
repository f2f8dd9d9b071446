"""The scikit-learn estimators."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.metrics import r2_score

from hci_core.errors import DataError, DataWarning, InputError
from hci_core.estimators import targets
from hci_core.estimators.base import HCIModel
from hci_core.estimators.learning import Evidence, learn
from hci_core.estimators.links import AffineLink, ClassLink, GapLink
from hci_core.estimators.scales import as_table
from hci_core.fitting.fit import Settings
from hci_core.fitting.progress import Callback
from hci_core.hierarchy import Hierarchy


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
        learn(
            self,
            hierarchy,
            evidence,
            callback=callback,
            outcome=self._recoded(hierarchy, evidence) if y is not None else None,
        )
        return self

    def _recoded(self, hierarchy: Hierarchy, evidence: Evidence) -> targets.Outcome | None:
        return None

    def _known(self, table: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
        """The rows that have a target, and their targets."""
        table = as_table(table)
        column = targets.target_column(table, self.hierarchy_, y)
        return table[column.notna().to_numpy()], column.dropna()


def hierarchy_for(hierarchy: Hierarchy | None, table: pd.DataFrame, y: Any = None) -> Hierarchy:
    """Without a hierarchy, every column is a criterion, except one that is the target itself."""
    if hierarchy is None:
        target = [name for name in table if isinstance(y, pd.Series) and name == y.name and table[name].equals(y)]
        return Hierarchy.of_columns(name for name in table if name not in target)
    if not isinstance(hierarchy, Hierarchy):
        raise InputError(
            "hierarchy must be a Hierarchy or None. Use Hierarchy.load(path) or Hierarchy.from_yaml(text)."
        )
    return hierarchy


class HCIRegressor(RegressorMixin, Learner):
    """Predicts a number as an affine function of the score. Text levels count as 0, 1, 2... from the worst."""

    kind = "regression"
    link_: AffineLink

    def predict(self, table: Any) -> np.ndarray:
        """In the target's units."""
        return self.link_.predict(self._scores(table))

    def score(self, table: Any, y: Any = None) -> float:
        """R², on the rows that have a target."""
        table, column = self._known(table, y)
        return float(r2_score(self.outcome_.sign * self.outcome_.encode(column), self.predict(table)))


class HCIClassifier(ClassifierMixin, Learner):
    """Sorts alternatives into two or more ordered classes, by thresholds on the score."""

    kind = "classification"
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
        return float(np.mean(self.outcome_.encode(column) == self.link_.predict(self._scores(table))))

    def _recoded(self, hierarchy: Hierarchy, evidence: Evidence) -> targets.Outcome | None:
        """`cross_val_predict` replaces text classes by their places in the alphabet, which hides their order."""
        found = targets.alphabetical_order(evidence.table, hierarchy, evidence.y)
        if found is None or found[1]:
            return found and found[0]
        as_given = targets.Outcome(tuple(sorted(found[0].levels)))
        if found[0] == as_given or self._agreement(hierarchy, evidence, found[0]) < 0.1 + self._agreement(
            hierarchy, evidence, as_given
        ):
            return None
        message = "y looks like the target's levels numbered in alphabetical order, and was read so. Pass the labels to be sure."
        warnings.warn(message, DataWarning, stacklevel=3)
        return found[0]

    def _agreement(self, hierarchy: Hierarchy, evidence: Evidence, outcome: targets.Outcome) -> float:
        """How well a quick fit puts the rows in this order of the classes."""
        trial = clone(self).set_params(optimizer="newton", utilities="linear", n_starts=1, max_steps=5)
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            learn(trial, hierarchy, evidence, outcome=outcome)
        return targets.share_in_order(trial._scores(evidence.table), outcome.encode(evidence.y))


class HCIRanker(Learner):
    """Learns a score that puts alternatives in order, from a column or from pairs."""

    kind = "ranking"
    link_: GapLink

    def fit(
        self,
        table: Any,
        y: Any = None,
        *,
        pairs: targets.Pairs | None = None,
        ties: targets.Pairs | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Learn from the order of `y` or the target column, or else from `pairs` (better, worse) and `ties`.

        Pairs and ties name rows by their index labels.
        """
        if pairs is None and ties is None:
            return super().fit(table, y, callback=callback)
        if y is not None:
            raise DataError("Pass either y or pairs, not both.")
        table = as_table(table)
        evidence = Evidence(table, None, targets.pair_positions(table, pairs), targets.pair_positions(table, ties))
        learn(self, hierarchy_for(self.hierarchy, table), evidence, callback=callback)
        return self

    def predict(self, table: Any) -> np.ndarray:
        """The score, in [0, 1]. Higher is better."""
        return self._scores(table)

    def score(self, table: Any, y: Any = None, *, pairs: targets.Pairs | None = None) -> float:
        """The share of pairs in the right order, with equal scores counting half."""
        if pairs is not None:
            return targets.share_of_pairs_in_order(self._scores(table), targets.pair_positions(as_table(table), pairs))
        table, column = self._known(table, y)
        return targets.share_in_order(self._scores(table), self.outcome_.encode(column))


LEARNERS: dict[str, type[Learner]] = {learner.kind: learner for learner in (HCIRegressor, HCIClassifier, HCIRanker)}
