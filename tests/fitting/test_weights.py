"""Row weights say how much rows count against one another, and nothing more."""

import numpy as np
import pandas as pd
import pytest

from hci_core import HCIClassifier, HCIRanker, HCIRegressor, Hierarchy
from hci_core.estimators.evidence import Evidence
from hci_core.estimators.learning import learn
from hci_core.fitting.weights import representative

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.random((300, 3)), columns=list("abc"))
Y = TABLE[["a", "b"]].min(axis=1) + 0.5 * TABLE["c"] ** 2 + RNG.normal(0, 0.05, 300)
WEIGHTS = RNG.exponential(size=300)
EVERY_FIT = [
    pytest.param(learner, settings, id=f"{learner.kind}-{settings.get('optimizer', 'newton')}")
    for learner in (HCIRegressor, HCIClassifier, HCIRanker)
    for settings in ({}, {"optimizer": "adam", "max_steps": 100})
]


def fitted(learner, weights, table=TABLE, y=Y, **settings):
    model, y = learner(**settings), (y > 0.5).astype(int) if learner is HCIClassifier else y
    learn(model, Hierarchy.of_columns(table), Evidence(table, y, weights=weights))
    return model


def scores(*arguments, **settings):
    return fitted(*arguments, **settings).node_scores(TABLE).to_numpy()


@pytest.mark.parametrize(("learner", "settings"), EVERY_FIT)
def test_equal_weights_are_none_and_a_weight_of_0_is_absence(learner, settings):
    kept = TABLE["a"].to_numpy() < 0.8
    absent = scores(learner, None, TABLE[kept], Y[kept], **settings)
    assert np.array_equal(scores(learner, 7.0 * kept, **settings), absent)


@pytest.mark.parametrize("learner", [HCIRegressor, HCIClassifier, HCIRanker])
def test_larger_weights_are_no_more_evidence(learner):
    assert scores(learner, 1e6 * WEIGHTS) == pytest.approx(scores(learner, WEIGHTS), abs=1e-6)


@pytest.mark.parametrize(("learner", "settings"), EVERY_FIT)
def test_the_heavier_rows_decide(learner, settings):
    first = np.arange(300) < 150
    y = TABLE["a"].where(first, TABLE["b"])
    for weights, sign in ((np.where(first, 30.0, 1), 1), (np.where(first, 1, 30.0), -1)):
        agreement = TABLE.corrwith(pd.Series(scores(learner, weights, TABLE, y, **settings)[:, 0]))
        assert sign * (agreement["a"] - agreement["b"]) > 0.6


def test_curves_are_placed_and_typical_values_found_where_the_weight_is():
    weights = np.where(TABLE["c"] > 0.7, 50.0, 1)
    plain, weighted = fitted(HCIRegressor, None), fitted(HCIRegressor, weights)
    assert (
        np.median(plain.network_.utility("c").landmarks()) < 0.6 < np.median(weighted.network_.utility("c").landmarks())
    )
    assert weighted.typical_["c"] > plain.typical_["c"] + 0.3


def test_representative_values_have_the_weighted_quantiles():
    found = representative(np.array([3.0, np.nan, 1, 2, 4]), np.array([4.0, 9, 2, 2, 1e-9]))
    assert found.tolist() == [1, 2, 3, 3]
