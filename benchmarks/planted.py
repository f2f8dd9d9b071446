"""Known models to draw data from, in plain NumPy, so that they owe nothing to the code they test."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import yaml

from hci_core import Hierarchy

Curve = Callable[[np.ndarray], np.ndarray]
Tree = Mapping[str, list[str]]  # Each group's children, the root first.


def grouped(*sizes: int) -> dict[str, list[str]]:
    """A root over groups of these sizes; with one size, a flat tree."""
    names = iter(f"c{i}" for i in range(sum(sizes)))
    groups = {f"G{i}": [next(names) for _ in range(size)] for i, size in enumerate(sizes)}
    return {"Root": groups["G0"]} if len(sizes) == 1 else {"Root": list(groups), **groups}


def rising_curve(generator: np.random.Generator) -> Curve:
    """A power or an S, from 0 to 1."""
    power, centre, slope = np.exp(generator.uniform(-0.8, 0.9)), generator.uniform(0.3, 0.7), generator.uniform(5, 12)
    shape = (lambda x: x**power) if generator.random() < 0.5 else (lambda x: 1 / (1 + np.exp(slope * (centre - x))))
    return lambda x: (shape(x) - shape(0.0)) / (shape(1.0) - shape(0.0))


@dataclass
class Planted:
    tree: Tree
    mobius: dict[str, dict[tuple[str, ...], float]]
    curves: dict[str, Curve]

    @classmethod
    def random(cls, tree: Tree, generator: np.random.Generator, *, curved: bool = True) -> "Planted":
        """Half of each group's weight goes to its children alone, and half to the min or the max of their pairs."""
        mobius = {}
        for group, children in tree.items():
            alone = 0.5 * generator.dirichlet(np.full(len(children), 4.0))
            values: dict[tuple[str, ...], float] = {(child,): w for child, w in zip(children, alone, strict=True)}
            pairs = list(combinations(children, 2))
            for pair, weight in zip(pairs, 0.5 * generator.dirichlet(np.ones(len(pairs))), strict=True):
                values[pair] = weight if generator.random() < 0.6 else -weight
                for child in pair:
                    values[child,] += max(-values[pair], 0)
            mobius[group] = values
        leaves = [child for children in tree.values() for child in children if child not in tree]
        return cls(tree, mobius, {leaf: rising_curve(generator) if curved else np.asarray for leaf in leaves})

    def hierarchy(self, shape: str = "increasing") -> Hierarchy:
        def nested(node: str) -> object:
            return {node: [nested(child) for child in self.tree[node]]} if node in self.tree else node

        criteria = {leaf: {"shape": shape, "range": [0, 1]} for leaf in self.curves}
        return Hierarchy.from_yaml(yaml.safe_dump({"tree": nested(next(iter(self.tree))), "criteria": criteria}))

    def table(self, rows: int, generator: np.random.Generator) -> pd.DataFrame:
        return pd.DataFrame(generator.random((rows, len(self.curves))), columns=list(self.curves))

    def scores(self, table: pd.DataFrame) -> np.ndarray:
        values = {leaf: curve(table[leaf].to_numpy()) for leaf, curve in self.curves.items()}
        for group in reversed(list(self.tree)):
            terms = self.mobius[group].items()
            values[group] = np.sum([m * np.min([values[child] for child in term], axis=0) for term, m in terms], axis=0)
        return values[next(iter(self.tree))]

    def importances(self) -> dict[str, float]:
        found = {next(iter(self.tree)): 1.0}
        for group, children in self.tree.items():
            for child in children:
                found[child] = found[group] * sum(m / len(t) for t, m in self.mobius[group].items() if child in t)
        return found
