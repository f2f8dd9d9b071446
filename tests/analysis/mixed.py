"""Models with one of everything, for the tests of explanations: each shape, kind of column and aggregator."""

import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from hci_core import HCIClassifier, HCIRanker, HCIRegressor, Hierarchy, read_table, stated_model
from hci_core.explain.ranking import Ranking

EXAMPLES = Path(__file__).parents[2] / "hierarchies"
KINDS = ["regression", "classification", "ranking", "lower", "neither"]
TREE = """
tree:
  Site:
    - Climate: [heat, noise, soil]
    - Plot: [area, rent, built]
    - grade
    - slope
criteria:
  heat: {shape: peak, unit: °C}
  noise: {shape: valley}
  area: {shape: increasing, unit: m²}
  rent: {shape: decreasing, unit: $, missing: worst}
  built: {shape: increasing}
  grade: {levels: [poor, fair, fine]}
  slope: {points: {0: 0.2, 3.3: 0.9, 10: 0.1}}
groups:
  Climate: {aggregator: general}
  Plot: {aggregator: 3-additive}
id: name
"""


def mixed_table(rows=150):
    rng = np.random.default_rng(0)
    x = rng.random((8, rows))
    soil, grade = (x[2] * 3).astype(int), (x[6] * 3).astype(int)
    climate = np.minimum(4 * x[0] * (1 - x[0]), abs(2 * x[1] - 1)) + 0.5 * np.array([1, 0, 0.5])[soil]
    plot = np.median([x[3], 1 - x[4], x[5]], axis=0)
    slope = np.interp(10 * x[7], [0, 3.3, 10], [0.2, 0.9, 0.1])
    table = pd.DataFrame(
        {
            "name": [f"Site {row}" for row in range(rows)],
            "heat": (10 + 20 * x[0]).round(1),
            "noise": x[1].round(2),
            "soil": np.array(["clay", "rock", "sand"])[soil],
            "area": (50 + 400 * x[3]).round(),
            "rent": (500 + 2000 * x[4]).round(),
            "built": pd.Timestamp("2000-01-01") + pd.to_timedelta((7000 * x[5]).round(), unit="D"),
            "grade": np.array(["poor", "fair", "fine"])[grade],
            "slope": (10 * x[7]).round(1),
            "value": 10 * (climate + plot + np.minimum(climate, plot) + np.maximum(grade / 2, slope)),
        }
    )
    table.loc[1, ["rent", "slope", "soil"]] = None
    return table


def mixed_tree(kind):
    task = kind if kind in ("classification", "ranking") else "regression"
    better = kind if kind in ("lower", "neither") else "higher"
    return TREE + f"target: {{column: value, task: {task}, better: {better}, unit: kg}}"


@cache
def mixed(kind="regression"):
    table = mixed_table()
    if kind == "classification":
        table["value"] = pd.qcut(table["value"], 3, labels=False)
    if kind == "lower":
        table["value"] = 100 - table["value"]
    learner = {"classification": HCIClassifier, "ranking": HCIRanker}.get(kind, HCIRegressor)
    with warnings.catch_warnings(action="ignore"):
        return Ranking(learner(Hierarchy.from_yaml(mixed_tree(kind)), random_state=0).fit(table), table)


@cache
def example(name):
    """ "cars", learned, or "houses", stated."""
    table, hierarchy = read_table(EXAMPLES / f"{name}.csv"), Hierarchy.load(EXAMPLES / f"{name}.yaml")
    model = stated_model(hierarchy, table) if name == "houses" else HCIClassifier(hierarchy, random_state=0).fit(table)
    return Ranking(model, table)


def stated(columns, groups="{}", tree=None):
    """Rising straight utilities from 0 to 10, under a root called All."""
    criteria = ", ".join(f"{name}: {{shape: increasing, range: [0, 10]}}" for name in columns)
    text = f"tree: {{All: [{tree or ', '.join(columns)}]}}\ncriteria: {{{criteria}}}\ngroups: {groups}"
    table = pd.DataFrame(columns).astype(float)
    return Ranking(stated_model(Hierarchy.from_yaml(text), table), table)


def rescored(alternative, **changes):
    """By the model's own public face."""
    return alternative.model.node_scores(pd.DataFrame([alternative.values | changes])).iloc[0, 0]
