"""What an empty cell is worth is learned where the rows can tell."""

import numpy as np
import pandas as pd
import pytest

from hci_core import HCIClassifier, HCIRegressor, Hierarchy, load

RNG = np.random.default_rng(0)
A, B, NOISE, EMPTY = RNG.random(600), RNG.random(600), RNG.normal(0, 0.05, 600), RNG.random(600) < 0.2
SHAPES = {
    "increasing": (A, A),
    "decreasing": (A, 1 - A),
    "peak": (A, 1 - 2 * np.abs(A - 0.5)),
    "valley": (A, 2 * np.abs(A - 0.5)),
    "unordered": (np.array(["oak", "ash", "yew"], dtype=object)[(3 * A).astype(int)], (3 * A).astype(int) / 2),
}


def table_of(cells, empty=EMPTY):
    return pd.DataFrame({"a": pd.Series(cells).mask(empty), "b": B})


def hierarchy(a):
    return Hierarchy.from_yaml(f"tree: {{T: [a, b]}}\ncriteria: {{a: {{{a}}}}}")


@pytest.mark.parametrize("worth", [-1, 0.2, 2.5])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_empty_cell_can_lie_among_the_values_or_beyond_them_all(shape, worth):
    cells, utility = SHAPES[shape]
    table, truth = table_of(cells), np.where(EMPTY, worth, utility) + B - 2
    model = HCIRegressor().fit(table, truth + NOISE)
    assert model.shapes_["a"] == shape and model.learned_empties_ == {"a": EMPTY.sum()}
    assert np.abs(model.predict(table) - truth).max() < 0.12
    reach = max(worth, 1) - min(worth, 0)
    assert model.importances()["a"] == pytest.approx(reach / (reach + 1), abs=0.03)


@pytest.mark.parametrize("settings", [{}, {"optimizer": "adam", "max_steps": 300}], ids=["newton", "adam"])
def test_empty_rows_get_their_own_chance_and_no_valley_is_invented(settings, tmp_path):
    table, bad = table_of(A), np.random.default_rng(1).random(600) < np.where(EMPTY, 0.7, 0.15 - 0.1 * B)
    model = HCIClassifier(**settings).fit(table, bad)
    assert model.shapes_["a"] in ("increasing", "decreasing")
    assert model.predict_proba(table)[EMPTY, 1].mean() == pytest.approx(bad[EMPTY].mean(), abs=0.04)
    model.save(tmp_path / "model.json")
    assert np.array_equal(load(tmp_path / "model.json").predict_proba(table), model.predict_proba(table))


@pytest.mark.parametrize(
    ("missing", "rows", "learned"),
    [
        ("label: A", 5, False),
        ("missing: learned", 5, True),
        ("missing: learned", 0, False),
        ("missing: typical", 100, False),
    ],
)
@pytest.mark.filterwarnings("ignore::hci_core.DataWarning")
def test_it_is_typical_unless_stated_or_there_are_enough(missing, rows, learned):
    empty = np.arange(600) < rows
    model = HCIRegressor(hierarchy(f"shape: increasing, {missing}")).fit(
        table_of(A, empty), np.where(empty, 0, A) + B + NOISE
    )
    found = model.node_scores({"a": [np.nan], "b": [0.5]})["a"][0]
    assert bool(model.learned_empties_) == learned
    assert found == (pytest.approx(0, abs=0.1) if learned else model.typical_["a"])


def test_a_stated_curve_keeps_its_heights():
    table = table_of(A)
    model = HCIRegressor(hierarchy("points: {0: 0, 1: 1}")).fit(table, np.where(EMPTY, -1, A) + B + NOISE)
    assert model.node_scores(table)["a"].to_numpy() == pytest.approx(np.where(EMPTY, 0, A))


@pytest.mark.parametrize("worth", [-1, 1])
@pytest.mark.parametrize("mark", ["x", 1.0])
def test_a_column_that_is_only_ticked_or_empty_counts(mark, worth):
    table, truth = table_of([mark] * 600), worth * EMPTY + B - 2
    model = HCIRegressor().fit(table, truth + NOISE)
    assert np.abs(model.predict(table) - truth).max() < 0.06
    assert model.importances()["a"] == pytest.approx(0.5, abs=0.02) and "a" in model.learned_empties_
    assert not any("same in every row" in note for note in model.notes_)
