import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from hci_core import DataError, DataWarning, HCIClassifier, HCIRanker, HCIRegressor, Hierarchy, InputError, read_table

EXAMPLES = Path(__file__).parents[2] / "hierarchies"
LEARNERS = [HCIRegressor, HCIClassifier, HCIRanker]
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.random((120, 3)), columns=list("abc"))
Y = TABLE["a"] + TABLE[["b", "c"]].min(axis=1) + RNG.normal(0, 0.02, 120)
CLASSES = np.digitize(Y, [0.6, 1.0])
SHUFFLED = KFold(3, shuffle=True, random_state=0)


def tree(target="{column: y}"):
    criteria = ", ".join(f"{name}: {{shape: increasing}}" for name in "abc")
    return Hierarchy.from_yaml(f"tree: {{T: [a, {{G: [b, c]}}]}}\ncriteria: {{{criteria}}}\ntarget: {target}")


def target_for(learner):
    return CLASSES if learner is HCIClassifier else Y


def test_importing_the_package_and_checking_a_table_load_neither_torch_nor_streamlit():
    code = "import sys, hci_core.estimators.checks; print(sorted({'torch', 'streamlit'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_the_car_tree_sorts_held_out_cars_into_four_classes():
    hierarchy, table = Hierarchy.load(EXAMPLES / "cars.yaml"), read_table(EXAMPLES / "cars.csv")
    assert cross_val_score(HCIClassifier(hierarchy), table, cv=SHUFFLED).mean() > 0.92


@pytest.mark.parametrize("learner", LEARNERS)
def test_an_estimator_works_in_scikit_learn(learner):
    y = target_for(learner)
    assert clone(learner(tree(), n_sigmoids=4)).get_params()["hierarchy"] == tree()
    on_arrays = make_pipeline(StandardScaler(), learner())
    by_name = make_pipeline(StandardScaler().set_output(transform="pandas"), learner(tree()))
    for pipeline in (on_arrays, by_name):
        assert cross_val_score(pipeline, TABLE, y, cv=SHUFFLED, error_score="raise").mean() > 0.85
    assert np.array_equal(pickle.loads(pickle.dumps(by_name.fit(TABLE, y))).predict(TABLE), by_name.predict(TABLE))
    with pytest.raises(NotFittedError):
        learner().predict(TABLE)
    with pytest.raises(InputError, match="set_output"):
        learner(tree()).fit(TABLE.to_numpy(), y)


@pytest.mark.parametrize("settings", [{"n_starts": 3}, {"optimizer": "adam", "max_steps": 20}], ids=["newton", "adam"])
def test_the_seed_alone_decides_the_result(settings):
    first, again, other = (HCIRanker(tree(), random_state=seed, **settings).fit(TABLE, Y) for seed in (1, 1, 2))
    assert np.array_equal(first.predict(TABLE), again.predict(TABLE))
    assert not np.array_equal(first.predict(TABLE), other.predict(TABLE))


@pytest.mark.parametrize("optimizer", ["newton", "adam"])
def test_the_callback_sees_the_loss_fall_and_can_stop_the_fit(optimizer):
    seen, y = [], Y - Y.mean()  # With values below 0, no floor improves on the fit.
    model = HCIRegressor(tree(), optimizer=optimizer, n_starts=4)
    model.fit(TABLE, y, callback=lambda progress: seen.append(progress) or len(seen) == 3)
    assert len(seen) == 3 and seen[-1].loss < seen[0].loss
    assert 1 - model.score(TABLE, y) == pytest.approx(seen[-1].loss, rel=1e-3)


def test_classes_are_sorted_for_scikit_learn_but_learned_in_their_declared_order():
    words = np.array(["weak", "fair", "strong"])[CLASSES]
    hierarchy = tree("{column: y, levels: [weak, fair, strong]}")
    model = HCIClassifier(hierarchy).fit(TABLE.assign(y=words))
    assert list(model.classes_) == ["fair", "strong", "weak"] and list(model.levels_) == ["weak", "fair", "strong"]
    assert np.array_equal(model.classes_[model.predict_proba(TABLE).argmax(axis=1)], model.predict(TABLE))
    assert np.array_equal(
        model.levels_[np.digitize(model.node_scores(TABLE)["T"], model.link_.cuts())], model.predict(TABLE)
    )

    def accuracy(table):
        chances = cross_val_predict(HCIClassifier(hierarchy), table, words, method="predict_proba", cv=SHUFFLED)
        return np.mean(model.classes_[chances.argmax(axis=1)] == words)

    assert accuracy(TABLE.assign(y=words)) > 0.85
    with pytest.warns(DataWarning, match="alphabetical"):
        assert accuracy(TABLE) > 0.85
    assert list(HCIClassifier(hierarchy).fit(TABLE.assign(y=words), CLASSES).levels_) == [0, 1, 2]
    assert list(HCIClassifier(hierarchy).fit(TABLE, CLASSES).levels_) == [0, 1, 2]


def test_the_order_of_text_classes_is_never_taken_from_the_alphabet():
    with pytest.raises(InputError, match="order of the classes"):
        HCIClassifier(tree()).fit(TABLE, np.array(["ant", "bee", "cow"])[CLASSES])
    model = HCIClassifier(tree()).fit(TABLE, np.array(["low", "medium", "high"])[CLASSES])
    assert list(model.levels_) == ["low", "medium", "high"]


@pytest.mark.parametrize("learner", LEARNERS)
def test_where_lower_is_better_the_score_still_rises_with_merit(learner):
    y = -target_for(learner)
    model = learner(tree("{column: y, better: lower}")).fit(TABLE.assign(y=y))
    assert model.node_scores(TABLE)["T"].corr(Y) > 0.9 and model.score(TABLE, y) > 0.9


def test_pairs_name_rows_by_label_and_ties_pull_scores_together():
    table = TABLE.set_axis([f"r{i}" for i in range(120)])
    pairs = [(f"r{i}", f"r{j}") for i, j in RNG.integers(120, size=(300, 2)) if Y[i] > Y[j]]
    assert HCIRanker(tree()).fit(table, pairs=pairs[:80]).score(table, pairs=pairs[80:]) > 0.9
    two = pd.DataFrame({"a": [1, 0, 0.5], "b": [0, 1, 0.5], "c": [0, 0, 0.5]})
    gaps = [np.diff(HCIRanker(tree()).fit(two, pairs=[(2, 1)], ties=ties).predict(two))[0] for ties in ([], [(0, 1)])]
    assert abs(gaps[1]) < abs(gaps[0]) / 3
    for bad, cause in [([("r1", "nobody")], "nobody"), ([("r1", "r1")], "itself"), (["r1"], "two"), ([], "no pair")]:
        with pytest.raises(DataError, match=cause):
            HCIRanker(tree()).fit(table, pairs=bad)


def test_the_rankers_score_counts_every_pair_with_a_tie_as_half():
    table, y = TABLE.round(0), Y.round(1).to_numpy()
    model = HCIRanker(tree()).fit(table, y)
    gaps = np.subtract.outer(*[model.predict(table)] * 2)[np.subtract.outer(y, y) > 0].round(12)
    assert model.score(table, y) == pytest.approx(np.mean(gaps > 0) + 0.5 * np.mean(gaps == 0))


@pytest.mark.parametrize(
    "setting", [{"utilities": "cubic"}, {"optimizer": "sgd"}, {"n_sigmoids": 0}, {"margin": -1}, {"random_state": "x"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        HCIRegressor(tree(), **setting).fit(TABLE, Y)
