"""The variants of the model, and what they are measured against."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor

from benchmarks.protocol import Data
from hci_core import HCIClassifier, HCIRanker, HCIRegressor
from hci_core.hierarchy import Task

LEARNERS = {Task.REGRESSION: HCIRegressor, Task.CLASSIFICATION: HCIClassifier, Task.RANKING: HCIRanker}
VARIANTS: dict[str, tuple[bool, dict[str, Any]]] = {  # Whether it uses the tree, and its settings.
    "flat, linear": (False, {"utilities": "linear"}),
    "tree, linear": (True, {"utilities": "linear"}),
    "flat, every pair": (False, {"select_interactions": False}),
    "flat": (False, {}),
    "tree": (True, {}),
    "tree, adam": (True, {"optimizer": "adam"}),
}


def _linear(data: Data, seed: int) -> Any:
    return LogisticRegression() if data.task == Task.CLASSIFICATION else LinearRegression()


def _mlp(data: Data, seed: int) -> Any:
    """The paper's: one hidden layer of n² sigmoids. The usual tolerance would stop it while it is still linear."""
    kind = MLPClassifier if data.task == Task.CLASSIFICATION else MLPRegressor
    layers = (len(data.hierarchy.criteria) ** 2,)
    return kind(
        hidden_layer_sizes=layers, activation="logistic", solver="lbfgs", max_iter=500, tol=1e-7, random_state=seed
    )


def _boosting(data: Data, seed: int) -> Any:
    kind = HistGradientBoostingClassifier if data.task == Task.CLASSIFICATION else HistGradientBoostingRegressor
    return kind(monotonic_cst=data.directions(), random_state=seed)


BASELINES: dict[str, Callable[[Data, int], Any]] = {"linear": _linear, "MLP": _mlp, "boosting": _boosting}


def contender(name: str, data: Data, seed: int) -> tuple[Any, Any]:
    """An unfitted estimator, and its inputs for every row. A baseline ranks by regressing on the target."""
    if name in BASELINES:
        return BASELINES[name](data, seed), data.scaled()
    uses_tree, settings = VARIANTS[name]
    hierarchy = data.hierarchy if uses_tree else data.hierarchy.flat()
    return LEARNERS[data.task](hierarchy, random_state=seed, **settings), data.table


def held_out_error(model: Any, inputs: Any, data: Data, seed: int) -> float:
    training, test = data.split(seed)
    model.fit(inputs.take(training, axis=0), data.y[training])
    return data.error(np.asarray(model.predict(inputs.take(test, axis=0))), test)
