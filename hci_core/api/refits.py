"""The uncertainty of a model that was fitted in Python."""

from dataclasses import replace

import numpy as np

from hci_core.analysis.stability import REFITS, Stability, bootstrap, refitted
from hci_core.analysis.study import Study
from hci_core.errors import DataError, warn
from hci_core.estimators.base import HCIModel
from hci_core.estimators.columns import ColumnValues, Table
from hci_core.estimators.pairs import Pairs
from hci_core.explain.ranking import Ranking
from hci_core.hierarchy import Task

_OTHER_FIT = 0.02  # The mean gap in score from which a refit is another model. Less would doubt a mere change of seed.


def uncertainty(
    model: HCIModel,
    table: Table,
    y: ColumnValues | None = None,
    *,
    pairs: Pairs | None = None,
    ties: Pairs | None = None,
    sample_weight: ColumnValues | None = None,
    refits: int = REFITS,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Stability:
    """Refit a learned model on resamples of its own data, and give 90% intervals.

    Pass the evidence that `fit` had. There is a DataWarning if fitting it anew gives another model.

    Parameters
    ----------
    model : fitted model
        Its settings, ranges and scale are kept.
    table : DataFrame, dict of columns or 2-D array
        The table that it was fitted to.
    y : array-like, optional
        The target of each row, by position. None reads the hierarchy's target column.
    pairs, ties : iterable of pairs, optional
        A ranker's evidence, in place of `y`.
    sample_weight : array-like, optional
        How much each row counts. None reads the hierarchy's `row_weight` column, if it names one.
    refits : int, default 100
        How many. With fewer than 19, the intervals hold less than 90%.
    random_state : int or None, default 0
        The seed of the resamples.
    n_jobs : int, optional
        Worker processes. None starts them only where that pays.

    Returns
    -------
    Stability
        `importances` by node, `ranks` by row and `band(criterion)` by value have the columns `low` and `high`.
        `interaction(group, first, second)` gives both ends, and `notes` any reason to doubt them all.

    Examples
    --------
    >>> from hci_core import HCIRegressor, uncertainty
    >>> flats = {"size": range(30, 90, 3), "floor": [2, 1, 3, 1] * 5}
    >>> rents = [10 * size + 20 * floor + size % 7 for size, floor in zip(*flats.values())]
    >>> model = HCIRegressor(utilities="linear", n_starts=1).fit(flats, rents)
    >>> uncertainty(model, flats, rents, refits=19).importances.loc["size"].round(1).tolist()
    [0.9, 1.0]
    """
    ranking = Ranking(model, table)
    if model.kind == Task.STATED:
        raise DataError("A stated model is not learned, so resampling cannot change it. Use `robustness` instead.")
    study = Study.of(table, model.hierarchy_, y, model.kind, pairs=pairs, ties=ties, sample_weight=sample_weight)
    if study.task == Task.STATED:
        raise DataError("There is nothing to refit the model to. Pass the y, or the pairs, that it was fitted to.")
    doubts = []
    again = refitted(study, model).node_scores(ranking.table).iloc[:, 0]
    if (gap := np.abs(again - ranking.scores).mean()) > _OTHER_FIT:
        doubts.append(
            f"Fitting this evidence anew moves the scores by {100 * gap:.0f} points on average, so these intervals are "
            "not this model's. Pass the data that it was fitted to, and let its fit run to the end."
        )
        warn(doubts[0])  # Now, since the refits may take minutes.
    found = bootstrap(study, model, refits, random_state=random_state, n_jobs=n_jobs)
    assert found is not None  # Nothing can stop it.
    for note in found.notes:
        warn(note)
    found.record["notes"] += doubts
    return replace(found, ranking=ranking)
