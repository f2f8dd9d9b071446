"""What an expert states holds exactly, in learned and in stated models."""

import numpy as np
import pandas as pd
import pytest

from hci_core import DataWarning, HCIRanker, HCIRegressor, Hierarchy, HierarchyError, stated_model

TABLE = pd.DataFrame(np.random.default_rng(0).random((200, 4)), columns=list("abcd"))
Y = 0.5 * TABLE[["a", "b"]].max(axis=1) + 0.3 * TABLE[["b", "c"]].min(axis=1) + 0.2 * TABLE[["a", "d"]].min(axis=1)


def hierarchy(rules, a="shape: increasing, range: [0, 1]"):
    others = ", ".join(f"{name}: {{shape: increasing, range: [0, 1]}}" for name in "bcd")
    return Hierarchy.from_yaml(
        f"tree: {{T: [a, b, c, d]}}\ncriteria: {{a: {{{a}}}, {others}}}\ngroups:\n  T: {{{rules}}}"
    )


@pytest.mark.parametrize("aggregator", ["2-additive", "3-additive", "general"])
@pytest.mark.parametrize("settings", [{}, {"optimizer": "adam", "max_steps": 40}], ids=["newton", "adam"])
def test_rules_hold_against_data_that_say_the_opposite(aggregator, settings):
    rules = "more_important: [[d, b]], synergy: [[a, b, 0.2]], redundancy: [[b, c]], independent: [[a, d]]"
    model = HCIRegressor(hierarchy(f"aggregator: {aggregator}, {rules}"), **settings).fit(TABLE, Y)
    shares, pairs = model.importances(), model.interactions("T")
    assert shares["d"] >= shares["b"] - 1e-9
    assert pairs.loc["a", "b"] >= 0.2 - 1e-9 and pairs.loc["b", "c"] <= -0.1 + 1e-9
    assert pairs.loc["a", "d"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("settings", [{}, {"optimizer": "adam", "max_steps": 150}], ids=["newton", "adam"])
def test_fixed_weights_and_curves_hold_while_the_rest_is_learned(settings):
    fixed = hierarchy("weights: {a: 3, b: 4, c: 2, d: 0}", a="points: {0: 0, 0.5: 0.8, 1: 1}")
    model = HCIRanker(fixed, **settings).fit(TABLE, Y)
    assert model.importances()[list("abcd")].tolist() == pytest.approx([3 / 9, 4 / 9, 2 / 9, 0], abs=1e-9)
    assert model.node_scores(TABLE)["a"].to_numpy() == pytest.approx(np.interp(TABLE["a"], [0, 0.5, 1], [0, 0.8, 1]))
    assert model.interactions("T").loc["a", "b"] < -0.2


def test_a_contradiction_names_its_statements_and_no_other():
    rules = "weights: {a: 1, b: 2, c: 2, d: 2}, more_important: [[c, d], [a, b]], synergy: [[c, d]]"
    with pytest.raises(HierarchyError, match=r'Line 4.*the weights; "a" more important than "b"\. Remove'):
        HCIRegressor(hierarchy(rules)).fit(TABLE, Y)


@pytest.mark.parametrize("aggregator", ["2-additive", "3-additive", "general"])
def test_a_stated_model_is_the_weighted_average_less_the_stated_imbalances(aggregator):
    rules = "weights: {a: 4, b: 3, c: 2, d: 1}, synergy: [[a, b, 0.3]], redundancy: [[c, d]]"
    model = stated_model(hierarchy(f"aggregator: {aggregator}, {rules}"), TABLE)
    a, b, c, d = TABLE.to_numpy().T
    expected = 0.4 * a + 0.3 * b + 0.2 * c + 0.1 * d - 0.15 * abs(a - b) + 0.05 * abs(c - d)
    assert model.predict(TABLE) == pytest.approx(expected, abs=1e-9)


def test_with_ranges_stated_removing_an_alternative_changes_no_score():
    stated = hierarchy("synergy: [[a, b]]")
    table = TABLE.iloc[:3].assign(d=[0.5, 0.5, 0.9])
    assert stated_model(stated, table.iloc[:2]).predict(table) == pytest.approx(
        stated_model(stated, table).predict(table)
    )


def test_a_stated_model_says_what_it_had_to_assume():
    table = pd.DataFrame({"size": [1, 2, 5], "garage": ["no", "yes", "no"]})
    with pytest.warns(DataWarning, match="higher counts as better"):
        model = stated_model(Hierarchy.of_columns(table), table)
    assert model.predict(table) == pytest.approx([0, 0.625, 0.5])
    assert "No range is stated" in model.notes_[1]
    with pytest.raises(HierarchyError, match="List its levels"):
        stated_model(Hierarchy.of_columns(table), table.assign(garage=["oak", "elm", "oak"]))
    with pytest.raises(HierarchyError, match="points"):
        stated_model(hierarchy("aggregator: general", a="shape: peak"), TABLE)


def test_the_worst_of_a_fixed_curve_is_its_lowest_point_in_training_and_in_scoring():
    table = TABLE.assign(a=TABLE["a"].mask(TABLE.index < 50))
    y = 0.6 + 0.4 * table["a"].fillna(0) + table["b"]
    model = HCIRegressor(hierarchy("aggregator: weighted-sum", a="points: {0: 0.6, 1: 1}, missing: worst")).fit(
        table, y
    )
    assert model.predict(table) == pytest.approx(y, abs=1e-4)
