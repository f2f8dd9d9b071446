"""What was planted in the data is found again."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.planted import Planted, grouped
from hci_core import HCIClassifier, HCIRanker, HCIRegressor, Hierarchy
from hci_core.fitting import fit
from tests import oracles


def planted(seed, rows, curved=True):
    rng = np.random.default_rng(seed)
    truth = Planted.random(grouped(3, 2, 2), rng, curved=curved)
    table = truth.table(rows, rng)
    return truth, table, truth.scores(table)


def uniform(names, rows=500, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.random((rows, len(names))), columns=list(names)), rng.normal(0, 0.03, rows)


def flat(names, aggregator):
    criteria = ", ".join(f"{name}: {{shape: increasing, range: [0, 1]}}" for name in names)
    groups = f"groups: {{T: {{aggregator: {aggregator}}}}}"
    return Hierarchy.from_yaml(f"tree: {{T: [{', '.join(names)}]}}\ncriteria: {{{criteria}}}\n{groups}")


@pytest.mark.parametrize("seed", range(4))
def test_a_noiseless_tree_gives_back_its_mobius_values(seed):
    truth, table, y = planted(seed, 400, curved=False)
    model = HCIRegressor(truth.hierarchy(), utilities="linear").fit(table, 3 + 20 * y)
    for group, values in truth.mobius.items():
        assert model.mobius(group).to_dict() == pytest.approx(values, abs=1e-6)
    assert model.predict(table) == pytest.approx(3 + 20 * y, abs=1e-6)


@pytest.mark.parametrize("learner", [HCIRegressor, HCIClassifier, HCIRanker])
@pytest.mark.parametrize("optimizer", ["newton", "adam"])
def test_every_task_and_optimiser_finds_the_importances(learner, optimizer):
    truth, table, y = planted(1, 600)
    y = np.digitize(y, np.quantile(y, [0.25, 0.5, 0.75])) if learner is HCIClassifier else y
    model = learner(truth.hierarchy(), optimizer=optimizer, max_steps=250).fit(table, y)
    assert model.importances().to_dict() == pytest.approx(truth.importances(), abs=0.06)
    assert model.score(table, y) > 0.88


@pytest.mark.parametrize("learner", [HCIRegressor, HCIClassifier, HCIRanker])
def test_a_large_table_is_fitted_on_all_its_rows_after_the_warm_up(learner, monkeypatch):
    truth, table, y = planted(2, 3000)
    noisy = y + np.random.default_rng(0).normal(0, 0.05, len(y))
    noisy = noisy > np.median(noisy) if learner is HCIClassifier else noisy
    whole = learner(truth.hierarchy()).fit(table, noisy).node_scores(table)["Root"]
    monkeypatch.setattr(fit, "_SAMPLE", 500)
    assert np.corrcoef(learner(truth.hierarchy()).fit(table, noisy).node_scores(table)["Root"], whole)[0, 1] > 0.998


def test_a_three_way_effect_needs_a_3_additive_group():
    table, _ = uniform("abcd")
    y = 0.8 * table[["a", "b", "c"]].min(axis=1) + 0.2 * table["d"]
    two, three = (HCIRegressor(flat("abcd", kind)).fit(table, y) for kind in ("2-additive", "3-additive"))
    assert np.mean((two.predict(table) - y) ** 2) > 1e-4
    assert np.abs(three.predict(table) - y).max() < 1e-6
    assert three.mobius("T")["a", "b", "c"] == pytest.approx(0.8)


@pytest.mark.parametrize(("seed", "names"), [(0, "abcd"), (1, "abcd"), (2, "abcd"), (3, "abcdef")])
def test_a_general_group_recovers_a_random_capacity(seed, names):
    rng, hierarchy = np.random.default_rng(seed), flat(names, "general")
    measure = oracles.capacity(oracles.scrambled_network(rng, hierarchy).aggregator("T"))
    table, _ = uniform(names, rows=800)
    model = HCIRegressor(hierarchy).fit(table, [oracles.choquet_by_sorting(measure, row) for row in table.to_numpy()])
    assert oracles.capacity(model.network_.aggregator("T")) == pytest.approx(measure, abs=1e-3)


def test_auto_finds_each_shape_and_where_it_turns():
    table, noise = uniform(["up", "down", "warmth", "dip"])
    y = table["up"] ** 2 - table["down"] - 2.5 * (table["warmth"] - 0.6) ** 2 + 1.5 * (table["dip"] - 0.35).abs()
    model = HCIRegressor().fit(table.assign(warmth=35 * table["warmth"]), y / 4 + noise)
    assert model.shapes_ == {"up": "increasing", "down": "decreasing", "warmth": "peak", "dip": "valley"}
    assert model.positions_ == {"warmth": pytest.approx(21, abs=0.03 * 35), "dip": pytest.approx(0.35, abs=0.03)}


def test_a_direction_is_chosen_with_the_other_criteria_in_the_model():
    table, noise = uniform(["size", "grade"])
    table["grade"] = 0.3 * table["grade"] - 0.7 * table["size"]
    y = table["size"] + 0.5 * table["grade"] + noise
    assert y.corr(table["grade"]) < -0.7
    for learner in (HCIRegressor, HCIRanker):
        assert learner().fit(table, y).shapes_ == {"size": "increasing", "grade": "increasing"}


def test_levels_are_ordered_with_the_other_criteria_in_the_model():
    table, noise = uniform(["size", "pick"])
    grade = np.digitize(0.4 * table["pick"] - table["size"], [-0.5, -0.1])
    y = table["size"] + 0.1 * grade + noise
    assert y.groupby(grade).mean().is_monotonic_decreasing
    model = HCIRegressor().fit(table[["size"]].assign(kind=np.array(["pear", "apple", "quince"])[grade]), y)
    assert list(model.utility("kind").sort_values().index) == ["pear", "apple", "quince"]


def test_a_rare_level_is_not_made_the_best_by_one_lucky_row():
    table, noise = uniform(["size", "pick"], rows=200)
    kind = np.where(table["pick"] > 0.5, "oak", "elm").astype(object)
    y = table["size"] + 0.3 * (kind == "oak") + 5 * noise
    kind[0], y[0] = "yew", table["size"][0] + 0.7
    model = HCIRegressor().fit(table[["size"]].assign(kind=kind), y)
    assert model.utility("kind")[["elm", "oak"]].tolist() == pytest.approx([0, 1])


def test_sparsity_leaves_fewer_sigmoids_in_use():
    truth, table, y = planted(0, 300)
    y += np.random.default_rng(0).normal(0, 0.05, 300)
    models = [HCIRegressor(truth.hierarchy(), sparsity=sparsity).fit(table, y) for sparsity in (0, 0.02)]
    plain, sparse = (sum(int((m.network_.utility(c).weights() > 0).sum()) for c in table) for m in models)
    assert sparse < plain / 2
