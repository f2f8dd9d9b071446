"""The key to a file of results: what the pages call each column, and what it holds."""

from collections.abc import Iterable

import pandas as pd

from hci_core.estimators.base import HCIModel
from hci_core.hierarchy import Task
from hci_core.present.alternative import target_name
from hci_core.present.cautions import reasons_caution
from hci_core.present.chances import cutoff_of, has_two_classes
from hci_core.tables.text import cell_text

_PLAIN = {
    "id": ("Alternative", "Its name."),
    "score": ("Score", "From 0 to 1. The pages show it times 100, as points."),
    "rank": ("Rank", "1 is the highest score, and ties share a rank. Empty if it is excluded or has no values."),
    "excluded": ("Excluded", "The requirements that it fails. It keeps its score, and takes no rank."),
    "incomplete": ("Incomplete", "Whether a cell is empty, or holds a level that the model never saw."),
    "lowest score": ("Lowest score", "What it could fall to, whatever those cells hold."),
    "highest score": ("Highest score", "What it could rise to, whatever those cells hold."),
    "predicted level": ("Predicted", "The level nearest to the prediction."),
    "unseen level": ("Unseen level", "Whether a cell holds a level that the model never saw."),
    "beyond range": ("Beyond the range", "Whether a value lies beyond the model's range, and counts as its end."),
    "best rank": ("Range of ranks, from", "The middle 90% of the refits rank it no better than this."),
    "worst rank": ("Range of ranks, to", "The middle 90% of the refits rank it no worse than this."),
    "against": ("Against", "The reference that the contributions are measured from."),
}


def column_key(model: HCIModel, columns: Iterable[str]) -> pd.DataFrame:
    """A row for each of these columns of the results."""
    rows = [(column, *_described(model, column)) for column in columns]
    return pd.DataFrame(rows, columns=["column", "on the pages", "holds"])


def _described(model: HCIModel, column: str) -> tuple[str, str]:
    kind, _, name = column.partition(":")
    if column == "prediction":
        return _prediction(model)
    if column in _PLAIN:
        return _PLAIN[column]
    if kind == "score":
        return model.hierarchy_.label(name), "This group's score, from 0 to 1."
    if kind == "contribution":
        return model.hierarchy_.label(name), "What it adds to the score, or takes from it, against the reference."
    if kind == "chance":
        return f"Chance of {name}", "From 0 to 1."
    holds = "A criterion that lowers the score, against a typical alternative. The first, most."
    return column.capitalize(), f"{holds} {reasons_caution(model)}".strip()


def _prediction(model: HCIModel) -> tuple[str, str]:
    target, levels = model.hierarchy_.target, model.outcome_.levels
    label = f"Predicted {target_name(model)}"
    if has_two_classes(model):
        worse, better = map(cell_text, levels)
        return label, f"“{better}” where chance:{better} is at least {cutoff_of(model)}, and else “{worse}”."
    if model.kind == Task.CLASSIFICATION:
        return label, "The class."
    if model.kind != Task.REGRESSION:
        return "Score", "The score again, since this model predicts nothing else."
    if levels:
        return label, f"A position among the levels, from 0 for {levels[0]} to {len(levels) - 1} for {levels[-1]}."
    return label, f"In {target.unit}." if target.unit else "In the target's own units."
