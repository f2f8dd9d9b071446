"""Small models of every kind, each fitted once. Nothing that they hand out may be changed."""

from functools import cache

import numpy as np
import pandas as pd

from hci_core import Hierarchy
from hci_core.analysis.study import Study
from hci_core.analysis.training import train

HOSTILE = ["<b>x</b>", "![a](b)", "$5 to $9", "=1+1", "</script><script>window.broken=1</script>"]
ROOMS = """
tree:
  Room:
    - Climate: [temperature, noise]
    - Lease: [built, district]
    - size
criteria:
  temperature: {unit: °C}
  noise: {unit: dB}
  size: {points: {10: 0, 30: 0.8, 50: 1}, unit: m²}
groups:
  Lease: {aggregator: weighted-sum}
target: {column: rating}
id: name
"""
KINDS = ["rooms", "classes", "ranking", "risk", "stated", "valley"]


def rooms_table(rows=300):
    """A peak at 21 °C, a falling curve, a date, levels without an order, a fixed curve, and one empty cell."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "name": [*HOSTILE, *(f"Room {number}" for number in range(len(HOSTILE), rows))],
            "temperature": random.uniform(10, 30, rows).round(1),
            "noise": random.uniform(30, 80, rows).round(),
            "built": pd.Timestamp("2000-01-01") + pd.to_timedelta(random.integers(0, 7000, rows), unit="D"),
            "district": random.choice(["<b>x</b>", "=1+1", "4"], rows),
            "size": random.uniform(10, 50, rows).round(),
        }
    )
    climate = np.minimum(1 - (table["temperature"] - 21).abs() / 11, (80 - table["noise"]) / 50)
    lease = (table["built"].rank(pct=True) + table["district"].map({"<b>x</b>": 1, "=1+1": 0, "4": 0.5})) / 2
    size = np.interp(table["size"], [10, 30, 50], [0, 0.8, 1])
    table["rating"] = (10 * (0.6 * climate + 0.25 * lease + 0.15 * size) + random.normal(0, 0.1, rows)).round(2)
    table.loc[0, "noise"] = np.nan
    return table


def cube(function, text, rows=200, noise=0.0):
    """A study of `function(a, b, c)` over three increasing criteria, with more of the hierarchy file in `text`."""
    random = np.random.default_rng(1)
    table = pd.DataFrame(np.vstack([np.zeros(3), np.ones(3), random.random((rows, 3))]), columns=list("abc"))
    table["y"] = function(*table.to_numpy().T) + random.normal(0, noise, len(table))
    shapes = (
        ""
        if "criteria" in text
        else "criteria: {a: {shape: increasing}, b: {shape: increasing}, c: {shape: increasing}}"
    )
    return Study.of(table, Hierarchy.from_yaml(f"tree: {{Top: [a, b, c]}}\n{shapes}\n{text}"))


def _study(kind):
    if kind == "rooms":
        return Study.of(rooms_table(), Hierarchy.from_yaml(ROOMS))
    text = {
        "classes": "target: {column: y, task: classification}\ngroups: {Top: {aggregator: 3-additive}}",
        "ranking": "target: {column: y, task: ranking}\ngroups: {Top: {aggregator: general}}",
        "risk": "target: {column: y, better: neither}",
        "stated": "groups: {Top: {weights: {a: 5, b: 3, c: 2}, synergy: [[a, b, 0.4]], redundancy: [[b, c, 0.1]]}}",
        "valley": "target: {column: y, better: lower}\ncriteria: {a: {shape: valley}}",
    }[kind]
    functions = {
        "classes": lambda a, b, c: np.round(a + np.minimum(b, c)),
        "valley": lambda a, b, c: -2 * np.abs(a - 0.4) - b,
    }
    return cube(functions.get(kind, lambda a, b, c: np.maximum(a, b) + c), text)


@cache
def specimen(kind):
    """(study, training)"""
    study = _study(kind)
    return study, train(study, {"n_starts": 1})
