"""The table of results. The Ranking page, `choquet-lens score`, `model.ranking` and every download show this one."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import InputError
from hci_core.estimators.base import HCIModel
from hci_core.explain.breakdown import NOTHING
from hci_core.explain.ranking import Ranking, predictions_of
from hci_core.hierarchy import Task
from hci_core.model.links import ClassLink
from hci_core.tables.text import cell_text


def results(ranking: Ranking, reasons: int = 0) -> pd.DataFrame:
    """One row an alternative, in the table's order, with the columns that docs/command-line.md lists for `score`."""
    if isinstance(reasons, bool) or not isinstance(reasons, Integral) or reasons < 0:
        raise InputError(f"The number of reasons must be a whole number from 0, not {reasons!r}.")
    model, scores, flags = ranking.model, ranking.scores, ranking.flags
    columns: dict[str, Any] = {"id": ranking.names.array, "score": scores, "rank": ranking.rank_column(ranking.ranks)}
    columns["prediction"] = predictions_of(model, scores)
    columns |= {f"score:{group}": ranking.node_scores[group].to_numpy() for group in list(model.hierarchy_.groups)[1:]}
    if isinstance(model.link_, ClassLink):
        chances = zip(model.outcome_.levels, model.link_.chances(scores).T, strict=True)
        columns |= {f"chance:{cell_text(level)}": chance for level, chance in chances}
    if model.hierarchy_.require:
        columns["excluded"] = pd.array([reason or None for reason in ranking.excluded], dtype="str")
    if flags["incomplete"].any():
        columns["incomplete"] = flags["incomplete"].to_numpy()
        columns["lowest score"], columns["highest score"] = ranking.intervals.to_numpy().T
    if reasons:
        columns |= _reasons(ranking, reasons)
    if (levels := nearest_levels(model, scores)) is not None:
        columns["predicted level"] = levels
    marks = {"unseen level": flags["unseen"], "beyond range": flags["beyond"]}
    columns |= {name: marked.to_numpy() for name, marked in marks.items() if marked.any()}
    return pd.DataFrame(columns, ranking.table.index)


def nearest_levels(model: HCIModel, scores: np.ndarray) -> np.ndarray | None:
    """A regression on levels predicts a position among them. This is the level nearest to it; None for other models."""
    levels = model.outcome_.levels
    if model.kind != Task.REGRESSION or not levels:
        return None
    places = np.floor(predictions_of(model, scores) + 0.5)  # A half goes up, as in the exported formulas.
    return pd.Index(levels).to_numpy()[places.clip(0, len(levels) - 1).astype(int)]


def _reasons(ranking: Ranking, count: int) -> dict[str, Any]:
    """The criteria that lower each score most, against the typical alternative. One that does not is no reason."""
    parts = ranking.contributions()[ranking.criteria].to_numpy()
    labels = np.array([*map(ranking.model.hierarchy_.label, ranking.criteria)], dtype=object)
    order = np.argsort(parts, axis=1, kind="stable")[:, :count]
    named = labels[order]
    named[np.take_along_axis(parts, order, axis=1) >= -NOTHING] = None
    return {f"reason {place}": pd.array(cells, dtype="str") for place, cells in enumerate(named.T, 1)}
