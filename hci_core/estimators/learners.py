"""The scikit-learn estimators."""

import warnings
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.metrics import r2_score

from hci_core.errors import DataError, DataWarning
from hci_core.estimators import docstrings, targets
from hci_core.estimators.base import HCIModel
from hci_core.estimators.checks import as_hierarchy
from hci_core.estimators.columns import Table, Target, as_table
from hci_core.estimators.learning import Evidence, learn
from hci_core.estimators.pairs import Pairs, are_given, pair_positions, share_in_order, share_of_pairs_in_order
from hci_core.estimators.weights import row_weights
from hci_core.fitting.problem import Settings
from hci_core.fitting.progress import Callback
from hci_core.hierarchy import Hierarchy, Task
from hci_core.model.links import ClassLink, GapLink, NumberLink
from hci_core.tables import as_numbers
from hci_core.tables.text import listed, quoted

_CLEARLY_BETTER = 0.1  # The share of pairs by which a guessed order of classes must beat the given one.


class Learner(HCIModel):
    """What the three estimators share: their options, and fitting to a target."""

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
        select_interactions: bool = Settings.select_interactions,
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
        self.select_interactions = select_interactions
        self.random_state = random_state

    def fit(
        self,
        table: Table,
        y: Target | None = None,
        *,
        sample_weight: Target | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Learn the curves and weights. A row with an empty target is not trained on.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.
        y : array-like, optional
            The target of each row, by position. None reads the hierarchy's target column.
        sample_weight : array-like, optional
            How much each row counts, by position. None reads the hierarchy's `row_weight` column, if it names one.
        callback : callable, optional
            Called with the progress (`start`, `step`, `loss`). If it returns True, the fit stops at its best so far.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If an option, the hierarchy or the table cannot be used. The message gives the cause and the cure.

        Examples
        --------
        >>> from hci_core import HCIRegressor
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> rents = [500, 550, 750, 750, 900, 1050]
        >>> model = HCIRegressor(utilities="linear").fit(flats, rents)
        >>> model.shapes_
        {'size': 'increasing', 'floor': 'increasing'}
        """
        table = as_table(table)
        hierarchy = hierarchy_for(self.hierarchy, table, y)
        evidence = Evidence(
            table, targets.target_column(table, hierarchy, y), weights=row_weights(table, hierarchy, sample_weight)
        )
        outcome = None if y is None else self._recoded(hierarchy, evidence)
        learn(self, hierarchy, evidence, callback=callback, outcome=outcome)
        return self

    def _recoded(self, hierarchy: Hierarchy, evidence: Evidence) -> targets.Outcome | None:
        return None

    def _known(self, table: Table, y: Target | None) -> tuple[pd.DataFrame, pd.Series]:
        """The rows that have a target, and their targets."""
        table = as_table(table)
        column = targets.target_column(table, self.hierarchy_, y)
        if column.isna().all():
            raise DataError("No row has a target, so there is nothing to measure the model against.")
        return table[column.notna().to_numpy()], column.dropna()


def hierarchy_for(hierarchy: Hierarchy | None, table: pd.DataFrame, y: Target | None = None) -> Hierarchy:
    """Without a hierarchy, every column is a criterion, except one that is the target itself."""
    if hierarchy is None:
        target = [name for name in table if isinstance(y, pd.Series) and name == y.name and table[name].equals(y)]
        return Hierarchy.of_columns(name for name in table if name not in target)
    return as_hierarchy(hierarchy)


class HCIRegressor(RegressorMixin, Learner):
    __doc__ = f"""Predict a number with a score that can be explained.

    The prediction, or for a skewed target its logarithm, is an affine function of the score. Text levels count as
    0, 1, 2... from the worst.

    {docstrings.METHOD}

    Parameters
    ----------
    {docstrings.PARAMETERS}

    Attributes
    ----------
    {docstrings.ATTRIBUTES}

    References
    ----------
    {docstrings.REFERENCES}

    Examples
    --------
    >>> from hci_core import HCIRegressor
    >>> flats = {{"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}}
    >>> rents = [500, 550, 750, 750, 900, 1050]
    >>> model = HCIRegressor(utilities="linear").fit(flats, rents)
    >>> model.predict({{"size": [55], "floor": [2]}}).round(-1).tolist()
    [750.0]
    >>> model.importances()[["size", "floor"]].round(1).tolist()
    [0.8, 0.2]
    """

    kind = Task.REGRESSION
    link_: NumberLink

    def predict(self, table: Table) -> np.ndarray:
        """Predict the target.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.

        Returns
        -------
        ndarray of shape (rows,)
            In the target's units.

        Examples
        --------
        >>> from hci_core import HCIRegressor
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> rents = [500, 550, 750, 750, 900, 1050]
        >>> model = HCIRegressor(utilities="linear").fit(flats, rents)
        >>> model.predict({"size": [55], "floor": [2]}).round(-1).tolist()
        [750.0]
        """
        return self.link_.predict(self._scores(table))

    def score(self, table: Table, y: Target | None = None) -> float:
        """Measure R², on the rows that have a target.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.
        y : array-like, optional
            The target of each row, by position. None reads the hierarchy's target column.

        Returns
        -------
        float
            1 for a perfect fit, and 0 for one no better than the mean.

        Examples
        --------
        >>> from hci_core import HCIRegressor
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> rents = [500, 550, 750, 750, 900, 1050]
        >>> model = HCIRegressor(utilities="linear").fit(flats, rents)
        >>> round(model.score(flats, rents), 2)
        1.0
        """
        table, column = self._known(table, y)
        actual = self.outcome_.sign * self.outcome_.encode(column)
        # Numbers in place of text levels are used as they are, and anything else is refused.
        if np.isnan(actual).any():
            actual = as_numbers(column)
        known = ~np.isnan(actual)
        return float(r2_score(actual[known], self.predict(table)[known]))


class HCIClassifier(ClassifierMixin, Learner):
    __doc__ = f"""Sort alternatives into 2 to 30 ordered classes, by thresholds on a score that can be explained.

    The order of text classes comes from the hierarchy's `levels`, an ordered categorical, or a familiar scale such as
    low, medium, high. Chances follow an ordered logistic model.

    {docstrings.METHOD}

    Parameters
    ----------
    {docstrings.PARAMETERS}

    Attributes
    ----------
    classes_ : ndarray
        The classes in sorted order, which the columns of `predict_proba` follow.
    levels_ : ndarray
        The classes from worst to best.
    {docstrings.ATTRIBUTES}

    References
    ----------
    {docstrings.REFERENCES}

    Examples
    --------
    >>> from hci_core import HCIClassifier
    >>> flats = {{"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}}
    >>> grades = ["low", "low", "low", "high", "high", "high"]
    >>> model = HCIClassifier(utilities="linear").fit(flats, grades)
    >>> model.predict({{"size": [35, 75], "floor": [2, 2]}}).tolist()
    ['low', 'high']
    """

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

    def predict(self, table: Table) -> np.ndarray:
        """Predict the likeliest class.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.

        Returns
        -------
        ndarray of shape (rows,)
            Labels, of the type that they had in training.

        Examples
        --------
        >>> from hci_core import HCIClassifier
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> grades = ["low", "low", "low", "high", "high", "high"]
        >>> model = HCIClassifier(utilities="linear").fit(flats, grades)
        >>> model.predict({"size": [35, 75], "floor": [2, 2]}).tolist()
        ['low', 'high']
        """
        return self.levels_[self.link_.predict(self._scores(table))]

    def predict_proba(self, table: Table) -> np.ndarray:
        """Give the chance of each class.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes_`.

        Examples
        --------
        >>> from hci_core import HCIClassifier
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> grades = ["low", "low", "low", "high", "high", "high"]
        >>> model = HCIClassifier(utilities="linear").fit(flats, grades)
        >>> model.classes_.tolist()
        ['high', 'low']
        >>> model.predict_proba({"size": [80], "floor": [3]}).round(1).tolist()
        [[1.0, 0.0]]
        """
        return self.link_.chances(self._scores(table))[:, self._sorted()]

    def score(self, table: Table, y: Target | None = None) -> float:
        """Measure accuracy, on the rows that have a target.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.
        y : array-like, optional
            The target of each row, by position. None reads the hierarchy's target column.

        Returns
        -------
        float
            The share of them put in the right class.

        Examples
        --------
        >>> from hci_core import HCIClassifier
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> grades = ["low", "low", "low", "high", "high", "high"]
        >>> model = HCIClassifier(utilities="linear").fit(flats, grades)
        >>> model.score(flats, grades)
        1.0
        """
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
        if outcome == as_given or agreement(outcome) < _CLEARLY_BETTER + agreement(as_given):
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
    __doc__ = f"""Put alternatives in order with a score that can be explained.

    It learns from the order of a column, or from pairs of which one is the better.

    {docstrings.METHOD}

    Parameters
    ----------
    {docstrings.PARAMETERS}

    Attributes
    ----------
    {docstrings.ATTRIBUTES}

    References
    ----------
    {docstrings.REFERENCES}

    Examples
    --------
    >>> from hci_core import HCIRanker
    >>> flats = {{"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}}
    >>> model = HCIRanker(utilities="linear").fit(flats, pairs=[(5, 3), (5, 2), (4, 0), (2, 1)])
    >>> int(model.predict(flats).argmax())
    5
    """

    kind = Task.RANKING
    link_: GapLink

    def fit(
        self,
        table: Table,
        y: Target | None = None,
        *,
        pairs: Pairs | None = None,
        ties: Pairs | None = None,
        sample_weight: Target | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Learn from the order of a target, or else from pairs.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.
        y : array-like, optional
            The target of each row, by position. None reads the hierarchy's target column.
        pairs : iterable of (better, worse), optional
            Rows named by their index labels, in place of `y`.
        ties : iterable of pairs, optional
            Rows that are about equally good.
        sample_weight : array-like, optional
            How much each row counts, by position. None reads the hierarchy's `row_weight` column, if it names one.
        callback : callable, optional
            Called with the progress (`start`, `step`, `loss`). If it returns True, the fit stops at its best so far.

        Returns
        -------
        self

        Examples
        --------
        >>> from hci_core import HCIRanker
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> model = HCIRanker(utilities="linear").fit(flats, pairs=[(5, 3), (5, 2), (4, 0), (2, 1)])
        >>> model.shapes_['size']
        'increasing'
        """
        if not are_given(y, pairs, ties):
            return super().fit(table, y, sample_weight=sample_weight, callback=callback)
        table = as_table(table)
        hierarchy = hierarchy_for(self.hierarchy, table)
        weights = row_weights(table, hierarchy, sample_weight)
        evidence = Evidence(table, None, pair_positions(table, pairs), pair_positions(table, ties), weights=weights)
        learn(self, hierarchy, evidence, callback=callback)
        return self

    def predict(self, table: Table) -> np.ndarray:
        """Score each alternative.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.

        Returns
        -------
        ndarray of shape (rows,)
            In [0, 1]. Higher is better.

        Examples
        --------
        >>> from hci_core import HCIRanker
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> model = HCIRanker(utilities="linear").fit(flats, pairs=[(5, 3), (5, 2), (4, 0), (2, 1)])
        >>> int(model.predict(flats).argmax())
        5
        """
        return self._scores(table)

    def score(self, table: Table, y: Target | None = None, *, pairs: Pairs | None = None) -> float:
        """Measure the share of pairs in the right order, with equal scores counting half.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.
        y : array-like, optional
            The target of each row, by position. None reads the hierarchy's target column.
        pairs : iterable of (better, worse), optional
            Rows named by their index labels, in place of `y`.

        Returns
        -------
        float
            0.5 is no better than chance. NaN if no two rows differ in their target.

        Examples
        --------
        >>> from hci_core import HCIRanker
        >>> flats = {"size": [30, 40, 50, 60, 70, 80], "floor": [2, 1, 3, 1, 2, 3]}
        >>> model = HCIRanker(utilities="linear").fit(flats, pairs=[(5, 3), (5, 2), (4, 0), (2, 1)])
        >>> model.score(flats, pairs=[(5, 0), (4, 0)])
        1.0
        """
        if are_given(y, pairs):
            return share_of_pairs_in_order(self._scores(table), pair_positions(as_table(table), pairs))
        table, column = self._known(table, y)
        if column.nunique() < 2:
            return np.nan
        return share_in_order(
            self._scores(table), targets.learn_outcome(column, self.hierarchy_, self.kind).encode(column)
        )


LEARNERS: dict[str, type[Learner]] = {learner.kind: learner for learner in (HCIRegressor, HCIClassifier, HCIRanker)}
