from itertools import combinations
from math import factorial

import numpy as np
import pytest
import torch

from hci_core import InputError
from hci_core.model import contributions, indices
from tests import oracles

pytestmark = pytest.mark.filterwarnings("ignore::hci_core.DataWarning")


def small_hierarchy(rng, depth):
    """Few enough orders to list them all."""
    while True:
        hierarchy = oracles.random_hierarchy(rng, depth)
        if np.prod([factorial(len(group.children)) for group in hierarchy.groups.values()]) <= 2000:
            return hierarchy


@pytest.mark.parametrize("seed", range(16))
def test_contributions_equal_the_enumeration_of_orders(seed):
    rng = np.random.default_rng(seed)
    hierarchy = small_hierarchy(rng, depth=3 + seed % 3)
    network = (
        oracles.scrambled_network(rng, hierarchy) if seed % 2 else oracles.trained_model(rng, hierarchy)[0].network_
    )
    utilities, reference = rng.random((len(network.criteria), 2)), rng.random(len(network.criteria))
    found = contributions.contributions(network, torch.tensor(utilities), torch.tensor(reference))
    for row in range(2):
        sides = (dict(zip(network.criteria, side, strict=True)) for side in (utilities[:, row], reference))
        expected = oracles.winter_by_enumeration(network, *sides)
        for node in hierarchy.nodes:
            assert found[node][row].item() == pytest.approx(sum(map(expected.get, hierarchy.leaves(node))), abs=1e-9)


def test_sampled_contributions_keep_exact_sums_and_are_marked(monkeypatch):
    rng = np.random.default_rng(3)
    model, table = oracles.trained_model(rng, oracles.random_hierarchy(rng, depth=4))
    exact = model.contributions(table)
    monkeypatch.setattr(contributions, "MAX_STATES", 1)
    sampled = model.contributions(table)
    sure = [node for node in table.columns.union(exact.columns) if node not in sampled.attrs["estimated"]]
    assert exact.attrs["estimated"] == [] and len(sure) == 1 + len(model.hierarchy_.children(model.hierarchy_.root))
    assert np.allclose(sampled[sure], exact[sure], rtol=0, atol=1e-12)
    assert 0 < (sampled - exact).abs().max().max() < 0.02


def test_the_root_holds_the_gap_to_each_reference():
    rng = np.random.default_rng(5)
    model, table = oracles.trained_model(rng, oracles.random_hierarchy(rng))
    scores, root = model.node_scores(table), model.hierarchy_.root
    typical = oracles.tree_scorer(model.network_)(scores[list(table)].median().to_dict())
    for against, level in [("worst", 0), ("best", 1), ("typical", typical), (table.iloc[7], scores[root][7])]:
        parts = model.contributions(table, against=against)
        assert list(parts) == list(scores) and next(iter(parts)) == root
        assert np.allclose(parts[root], scores[root] - level, rtol=0, atol=1e-12)
    assert model.contributions(table.iloc[:0]).shape == (0, scores.shape[1])
    with pytest.raises(InputError, match="typical"):
        model.contributions(table, against="average")


@pytest.mark.parametrize("seed", range(6))
def test_importances_and_interactions_follow_their_definitions_on_the_capacity(seed):
    rng = np.random.default_rng(seed)
    network = oracles.scrambled_network(rng, oracles.random_hierarchy(rng))
    overall = indices.importances(network)
    for group, children in network.tree.items():
        measure, n = oracles.capacity(network.aggregator(group)), len(children)
        for i, child in enumerate(children):
            shapley = sum(
                factorial(len(s)) * factorial(n - len(s) - 1) / factorial(n) * (measure[s | {i}] - measure[s])
                for s in measure
                if i not in s
            )
            assert overall[child] == pytest.approx(overall[group] * shapley)
        for i, j in combinations(range(n), 2):
            index = sum(
                factorial(len(s))
                * factorial(n - len(s) - 2)
                / factorial(n - 1)
                * (measure[s | {i, j}] - measure[s | {i}] - measure[s | {j}] + measure[s])
                for s in measure
                if not s & {i, j}
            )
            assert indices.interactions(network.aggregator(group))[j, i] == pytest.approx(index, abs=1e-12)
