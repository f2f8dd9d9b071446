"""Tables as they come either work or are refused with the reason."""

import numpy as np
import pandas as pd
import pytest

from hci_core import DataWarning, HCIClassifier, HCIRanker, HCIRegressor, Hierarchy, HierarchyError, InputError
from hci_core.estimators.checks import check_table
from hci_core.estimators.scales import range_without_strays

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"a": RNG.random(60), "b": RNG.random(60), "t": RNG.choice(["low", "high"], 60)})
Y = TABLE["a"] + TABLE["b"] + 0.3 * (TABLE["t"] == "high")
LEARNERS = [HCIRegressor, HCIClassifier, HCIRanker]

WORKABLE = {
    "a constant column": TABLE.assign(b=7),
    "one level": TABLE.assign(t="low"),
    "three rows": TABLE.iloc[[Y.argmin(), Y.argmax(), 5]],
    "two rows": TABLE.iloc[[Y.argmin(), Y.argmax()]],
    "one criterion": TABLE[["a"]],
    "huge values": TABLE.assign(a=1.7e308 * (2 * TABLE["a"] - 1), b=1e300 * TABLE["b"]),
    "tiny values": TABLE.assign(a=1e-300 * TABLE["a"]),
    "empty cells": TABLE.mask(RNG.random(TABLE.shape) < 0.3),
    "odd names": TABLE.set_axis(["a.b", "x[0]", "价格"], axis=1).assign(no=TABLE["a"] > 0.5, Overall=TABLE["b"]),
    "numbered columns": TABLE.set_axis([10, 20, 30], axis=1),
    "dates": TABLE.assign(a=pd.Timestamp("2020-01-01") + pd.to_timedelta(1000 * TABLE["a"], unit="D")),
    "a repeated column": TABLE.assign(c=TABLE["a"]),
    "nullable types": TABLE.assign(
        a=(9 * TABLE["a"]).round().astype("Int64").shift(0), t=TABLE["t"].astype("category")
    ),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("table", WORKABLE.values(), ids=WORKABLE)
def test_an_awkward_table_gives_sound_scores(learner, table):
    y = Y[table.index] > Y.median() if learner is HCIClassifier else Y[table.index]
    model = learner().fit(table, y)
    scores = model.node_scores(table)
    assert scores.notna().all().all() and scores.iloc[:, 0].corr(Y) > 0.5
    assert model.contributions(table, against="worst").iloc[:, 0].to_numpy() == pytest.approx(scores.iloc[:, 0])
    assert all(model.utility(name).between(0, 1).all() for name in model.shapes_)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("table", "y", "cause"),
    [
        (TABLE, np.ones(60), "same value in every row"),
        (TABLE, np.full(60, np.nan), "empty in every row"),
        (TABLE, [0, 1], "one value for each"),
        (TABLE, [np.inf, *[0, 1] * 29, 0], "finite"),
        (TABLE.assign(a=np.inf), Y > 1, "finite"),
        (TABLE.assign(a=np.nan), Y > 1, "empty in every row"),
        (TABLE.assign(t=[f"name {i}x" for i in range(60)]), Y > 1, "looks like names"),
        (TABLE.assign(a=1, b=1, t="low"), Y > 1, "same in all"),
        (TABLE.set_axis(["a", "a", "t"], axis=1), Y > 1, "two columns"),
    ],
)
def test_a_hopeless_table_is_refused_with_the_cause(learner, table, y, cause):
    with pytest.raises(InputError, match=cause):
        learner().fit(table, y)


def test_a_class_with_one_row_is_kept():
    y = np.where(Y.max() == Y, 2, Y.median() < Y)
    assert list(HCIClassifier().fit(TABLE, y).classes_) == [0, 1, 2]


def test_a_constant_criterion_and_a_group_of_them_get_no_importance():
    hierarchy = Hierarchy.from_yaml("tree: {T: [a, b, c, {G: [d, e]}]}")
    model = HCIRegressor(hierarchy).fit(TABLE.assign(c=1, d=2, e="x"), Y)
    assert model.importances()[["c", "G"]].tolist() == [0, 0] and len(model.notes_) == 3


@pytest.mark.parametrize("learner", LEARNERS)
def test_with_every_direction_reversed_it_says_that_nothing_was_learned(learner):
    hierarchy = Hierarchy.from_yaml("tree: {T: [a, b]}\ncriteria: {a: {shape: decreasing}, b: {shape: decreasing}}")
    with pytest.warns(DataWarning, match="Nothing was learned"):
        learner(hierarchy).fit(TABLE, Y.median() < Y)


def test_a_wild_target_is_warned_of():
    with pytest.warns(DataWarning, match="9999"):
        HCIRegressor().fit(TABLE, Y.mask(Y.index == 3, 9999))


def test_a_row_without_a_target_is_scored_but_not_trained_on():
    model = HCIRegressor().fit(TABLE, Y.mask(Y.index % 2 == 0))
    assert model.predict(TABLE) == pytest.approx(Y, abs=0.1)


@pytest.mark.parametrize("missing", ["typical", "worst", "0.25"])
def test_an_empty_cell_counts_as_the_file_says(missing):
    table = TABLE.assign(a=TABLE["a"].mask(TABLE.index < 5))
    model = HCIRegressor(Hierarchy.from_yaml(f"tree: {{T: [a, b, t]}}\ncriteria: {{a: {{missing: {missing}}}}}"))
    utilities = model.fit(table, Y).node_scores(table)["a"]
    expected = {"typical": utilities[5:].median(), "worst": 0, "0.25": model.node_scores(TABLE.assign(a=0.25))["a"][0]}
    assert utilities[0] == pytest.approx(expected[missing])


def test_an_unseen_level_counts_as_empty_but_another_spelling_is_known():
    model = HCIRegressor().fit(TABLE, Y)
    with pytest.warns(DataWarning, match="medium"):
        assert np.array_equal(model.predict(TABLE.assign(t="medium")), model.predict(TABLE.assign(t=None)))
    respelled = TABLE.assign(t=" " + TABLE["t"].str.upper()).rename(columns={"a": "A "})
    assert np.array_equal(model.predict(respelled), model.predict(TABLE))


def test_a_stray_value_stays_out_of_the_range_but_a_long_tail_stays_in():
    assert range_without_strays(np.append(np.tile([1.0, 2, 3, 4, 5], 40), [55, -999])) == (1, 5)
    tails = np.random.default_rng(0).lognormal(0, 1.5, (200, 300))
    assert np.mean([range_without_strays(values)[1] == values.max() for values in tails]) > 0.98


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("tree:\n  T:\n    - a\n    - bb\n", 4, 'Did you mean "b"'),
        ("tree: {T: [a, t]}\ncriteria:\n  t: {levels: [low, mid, high]}\ntarget: b", 3, 'No row has "mid"'),
        ("tree: {T: [a, t]}\ncriteria:\n  t: {levels: [low, hihg]}", 3, '"high", which its levels do not list'),
        ("tree: {T: [a, t]}\ncriteria:\n  a: {missing: lots}", 3, "no value"),
        ("tree: {T: [a, t]}\ncriteria:\n  t: {range: [0, 1]}", 3, "no range"),
        ("tree: {T: [a]}\ntarget: {column: t, levels: [low, mid, high]}", 2, 'No row has "mid"'),
        ("tree: {T: [a]}\nid: name", 2, 'no column "name"'),
    ],
)
def test_checking_a_hierarchy_against_its_table_gives_the_line(text, line, words):
    with pytest.raises(HierarchyError, match=words) as caught:
        check_table(Hierarchy.from_yaml(text), TABLE)
    assert caught.value.line == line


def test_one_split_may_lack_a_declared_level():
    hierarchy = Hierarchy.from_yaml("tree: {T: [a, b, t]}\ncriteria: {t: {levels: [low, mid, high]}}")
    assert 0 < HCIRegressor(hierarchy).fit(TABLE, Y).utility("t")["mid"] < 1
