import numpy as np
import pytest
from scipy.linalg import block_diag

from hci_core import HCIRegressor, Hierarchy
from hci_core.fitting import adam, newton
from hci_core.fitting.losses import Ordinal, Squared
from hci_core.fitting.objective import Objective
from hci_core.fitting.pair_losses import Ranked
from tests import oracles

ROWS = 25
HIERARCHY = Hierarchy.from_yaml("""
tree: {Top: [a, {Left: [b, c, d]}, {Right: [e, f, {Sum: [g, h]}]}]}
criteria: {b: {shape: peak}, c: {shape: decreasing}, e: {shape: valley}}
groups: {Left: {aggregator: general}, Right: {aggregator: 3-additive}, Sum: {aggregator: weighted-sum}}
""")
LOSSES = {
    "squared": lambda target, rng: Squared(target),
    "ordinal": lambda target, rng: Ordinal(np.digitize(target, [-0.5, 0.5]), 3),
    "ranked": Ranked.of,
}


def differences(function, vector, step=1e-7):
    return np.array([function(vector + move) - function(vector - move) for move in step * np.eye(len(vector))]) / (
        2 * step
    )


def objective_and_point(kind):
    rng = np.random.default_rng(0)
    network, inputs = oracles.scrambled_network(rng, HIERARCHY), rng.random((8, ROWS))
    objective = Objective(network, inputs, LOSSES[kind](inputs.sum(axis=0) - 4, rng), {}, sparsity=0.01)
    return objective, objective.at(objective.start(objective.current_weights()).vector + 1e-3)


def test_the_jacobian_matches_finite_differences():
    objective, point = objective_and_point("squared")
    blocks = [node.family.to_mobius if hasattr(node, "family") else np.eye(len(node.raw)) for node in objective.nodes]
    expected = differences(lambda vector: objective.at(vector).scores, point.vector)[objective.weights]
    assert block_diag(*blocks).T @ objective.jacobian(point) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("kind", LOSSES)
def test_the_gradient_of_loss_and_prior_matches_finite_differences(kind):
    objective, point = objective_and_point(kind)
    expected = differences(lambda vector: objective.at(vector).value, point.vector)
    assert objective.gradient(point) == pytest.approx(expected, abs=1e-4)


@pytest.mark.filterwarnings("ignore::hci_core.DataWarning")
def test_adam_projects_only_the_groups_that_have_rules(monkeypatch):
    projected = set()
    monkeypatch.setattr(adam, "_project", lambda network, ruled: projected.update(ruled))
    hierarchy = Hierarchy.from_yaml("tree: {T: [a, {G: [b, c]}]}\ngroups: {G: {synergy: [[b, c]]}}")
    table = oracles.random_table(np.random.default_rng(0), hierarchy, 30)
    HCIRegressor(hierarchy, optimizer="adam", max_steps=2).fit(table, table.sum(axis=1))
    assert projected == {"G"}


@pytest.mark.parametrize("seed", range(20))
def test_the_best_link_separates_classes_that_the_scores_separate(seed):
    scores = np.random.default_rng(seed).normal(0.5, 0.15, 600)
    cuts = np.quantile(scores, [0.25, 0.5, 0.75])
    link = newton.best_link(Ordinal(np.digitize(scores, cuts), 4), scores)
    assert Ordinal.thresholds(link) == pytest.approx(cuts, abs=0.005)
