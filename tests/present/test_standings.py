"""The whole table at once: the winner, the table, the words for firmness, and the efficient rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from hci_core import HCIClassifier, Hierarchy, robustness, stated_model
from hci_core.analysis.stability import bootstrap
from hci_core.analysis.study import Study
from hci_core.explain.breakdown import POINTS, breakdown
from hci_core.explain.frontier import Measure, axis, efficient, measures
from hci_core.explain.ranking import Ranking
from hci_core.explain.robustness import firmness
from hci_core.explain.sensitivity import Turn, turns
from hci_core.present import firmness as words
from hci_core.present.frontier import frontier_chart, frontier_sentence, named_measures
from hci_core.present.rankings import marks, row_notes
from hci_core.present.standings import excluded_table, standings_table, winner_sentence
from tests.analysis.mixed import mixed, stated


def bids(a, b, ok="yyyy", names="ABCD"):
    """The score is 5 a + 5 b."""
    table = pd.DataFrame({"name": list(names)[: len(a)], "a": a, "b": b, "ok": list(ok)[: len(a)]})
    criteria = "{a: {shape: increasing, range: [0, 10]}, b: {shape: increasing, range: [0, 10]}}"
    text = f"tree: {{All: [a, b]}}\ncriteria: {criteria}\nrequire: {{ok: y}}\nid: name"
    return Ranking(stated_model(Hierarchy.from_yaml(text), table), table)


@pytest.mark.parametrize(
    ("a", "ok", "said"),
    [
        ([8, 9, 2], "yyy", "B comes first with 70.0 out of 100, 5.0 points ahead of A."),
        ([9, 9.001, 2], "yyy", "B comes first with 70.0 out of 100, less than 0.1 points ahead of A."),
        ([9, 9, 2], "yyy", "A and B share first place with 70.0 out of 100, 35.0 points ahead of C."),
        ([9, 9, 9, 9], "yyyy", "4 alternatives share first place with 70.0 out of 100."),
        (
            [8, 9, 2],
            "yny",
            "A comes first with 65.0 out of 100, 30.0 points ahead of C. B scores higher, but is excluded.",
        ),
        ([8, 7, 2], "ynn", "A is the only one that meets the requirements, with 65.0 out of 100."),
    ],
)
def test_the_sentence_says_who_wins_and_by_how_much(a, ok, said):
    assert winner_sentence(bids(a, [5] * len(a), ok)) == said


def test_the_table_rounds_a_half_as_the_sentences_do():
    marks = np.arange(1, 1000, 2) / 100  # Each score ends in a 5, in its second decimal.
    ranking = bids(marks, np.zeros(len(marks)), "y" * len(marks), [f"Bid {mark}" for mark in marks])
    expected = [*map(POINTS.level, ranking.scores)]
    assert expected != (100 * ranking.scores).round(1).tolist()
    assert standings_table(ranking)["Score"].sort_index().tolist() == expected


def test_the_excluded_are_listed_apart_and_take_no_part_in_the_draws():
    ranking = bids([8, 10, 4, 1], [4, 10, 7.9, np.nan], "ynyy")
    assert standings_table(ranking)[["Alternative", "Note"]].to_numpy().tolist() == [
        ["A", ""],
        ["C", ""],
        ["D", "incomplete"],
    ]
    assert excluded_table(ranking).to_dict("index") == {
        1: {"Excluded": "B", "Score": 100, "Why": "ok is n, but must be y"}
    }
    assert marks(ranking, np.arange(2)) == ["", "excluded"] and row_notes(ranking, name_excluded=False) == []
    found = robustness(ranking.model, ranking.table)
    assert found.loc[1, ["rank", "low", "high"]].isna().all() and found["high"].max() == 3
    assert found["first"][1] == 0 and found["first"][[0, 2]].sum() == 1
    nobody = Ranking(ranking.model, ranking.table.assign(ok="n"))
    assert winner_sentence(nobody) == "No alternative meets the requirements, so none has a rank."
    assert standings_table(nobody).empty and words.sureness_sentence(nobody, firmness(nobody)) == ""


def test_the_parts_in_the_table_are_those_that_explain_shows_against_the_worst():
    ranking = Ranking(mixed().model, mixed().table.iloc[:25])
    hierarchy, table = ranking.model.hierarchy_, standings_table(ranking)
    for position, row in table.iterrows():
        ledger = breakdown(ranking.alternative(position), "worst").ledger()
        assert row["Score"] == ledger.end
        assert all(row[f"from {hierarchy.label(n)}"] == ledger.parts[n] for n in hierarchy.children(hierarchy.root))


def test_in_a_wide_group_the_least_important_parts_go_together():
    columns = dict(zip("abcdefgh", np.random.default_rng(0).random((8, 20)) * 10, strict=True))
    weights = ", ".join(f"{name}: {place}" for place, name in enumerate(columns, 1))
    table = standings_table(stated(columns, f"{{All: {{weights: {{{weights}}}}}}}"))
    assert list(table)[3:] == [*(f"from {name}" for name in "defgh"), "from 3 others"]
    np.testing.assert_allclose(table.iloc[:, 3:].sum(axis=1), table["Score"])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_class_comes_with_its_chance(classes):
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.random((60, 2)), columns=["a", "b"])
    y = np.digitize(table.sum(axis=1) + generator.normal(0, 0.2, 60), [0.9, 1.3][: classes - 1])
    model = HCIClassifier(utilities="linear").fit(table, y)
    found, chances = standings_table(Ranking(model, table)).sort_index(), model.predict_proba(table)
    assert found["Predicted"].tolist() == [*map(str, model.predict(table))]
    name, expected = ("1", chances[:, 1]) if classes == 2 else ("that", chances[np.arange(60), model.predict(table)])
    np.testing.assert_allclose(found[f"Chance of {name}"], expected)


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        ([9, 2], [9, 2], "The lead is firm: with each weight off by up to 25%, A came first every time."),
        ([9, 9, 1], [9, 9, 1], "The tie for first place holds with each weight off by up to 25%."),
        (
            [9, 2],
            [2, 9],
            "It is a close call: with each weight off by up to 25%, "
            "the chance of first place is 50% for A and 50% for B.",
        ),
    ],
)
def test_the_sentence_says_how_sure_first_place_is(a, b, said):
    ranking = bids(a, b)
    assert words.sureness_sentence(ranking, firmness(ranking)) == said


def test_the_chances_of_first_place_add_up_and_agree_with_the_sentence():
    ranking = bids([9, 8, 7], [7, 7.5, 8], "yyy")
    found = replace(firmness(ranking), first=np.array([0.5355, 0.2658, 0.1987]))
    assert words.firmness_chart(ranking, found).data[2].text == ("53%", "27%", "20%")
    assert "53% for A and 27% for B" in words.sureness_sentence(ranking, found)


def test_a_lead_that_an_empty_cell_could_undo_is_not_called_firm():
    ranking = bids([np.nan, 7, 9], [9, 6, 1])
    assert firmness(ranking).first[0] == 1
    assert words.sureness_sentence(ranking, firmness(ranking)).startswith("Values for the empty cells could change")


def test_the_smallest_change_is_written_with_digits_that_tell_it_from_the_present():
    ranking = bids([8, 4], [4, 7.9])
    assert words.turn_sentence(ranking, turns(ranking)).endswith(
        "lowering a from 50% to 49.3% of All puts B ahead of A."
    )
    assert "from 33.28% to 33.3% of" in words.turn_sentence(ranking, [Turn("a", 0.33281, 0.333, 1)])
    assert words.turn_sentence(ranking, []).startswith("No change of one weight alone")


def test_refits_give_chances_of_first_place_that_agree_with_their_duels():
    generator = np.random.default_rng(0)
    table = pd.DataFrame(np.vstack([[1, 0.9], [0.9, 1], [1, 1], generator.random((20, 2)) * 0.8]), columns=["a", "b"])
    table["y"], table["ok"] = table.sum(axis=1) + generator.normal(0, 0.1, 23), table.index != 2
    text = "tree: {All: [a, b]}\ncriteria: {a: {shape: increasing}, b: {shape: increasing}}\ntarget: {column: y}"
    study = Study.of(table, Hierarchy.from_yaml(text + "\nrequire: {ok: yes}"))
    model = study.fit(utilities="linear")
    stability = bootstrap(study, model, 10, n_jobs=1)
    found, duel = stability.firmness(Ranking(model, table)), stability.beats(table.iloc[0], table.iloc[1])
    assert 0 < duel < 1 and found.first[:3] == pytest.approx([duel, 1 - duel, 0])
    assert (found.low[:3].tolist(), found.high[:3].tolist()) == ([1, 1, 0], [2, 2, 0])


def test_the_efficient_rows_are_those_that_no_other_dominates():
    generator = np.random.default_rng(0)
    for _ in range(10):
        table = pd.DataFrame(generator.integers(0, 5, (12, 2)), columns=["cost", "gain"]).astype(float)
        table.loc[0, "gain"], table["ok"] = np.nan, generator.random(12) < 0.8
        criteria = "{cost: {shape: decreasing, range: [1, 3]}, gain: {shape: increasing}}"
        tree = Hierarchy.from_yaml(f"tree: {{All: [cost, gain]}}\ncriteria: {criteria}\nrequire: {{ok: yes}}")
        ranking = Ranking(stated_model(tree, table), table)
        x, y = (axis(ranking, Measure("value", name)) for name in ("cost", "gain"))
        rows = table[table["ok"]].dropna()
        for across, sign in ((x, -1), (x.turned(), 1)):
            points = rows[["cost", "gain"]].to_numpy() * [sign, 1]
            kept = [not ((points >= own).all(axis=1) & (points > own).any(axis=1)).any() for own in points]
            assert sorted(efficient(ranking, across, y)) == rows.index[kept].tolist()


def test_every_kind_of_measure_can_be_plotted_and_a_peak_is_judged_by_its_curve():
    ranking = Ranking(mixed().model, mixed().table.iloc[:30])
    offered, score = named_measures(ranking.model, measures(ranking)), axis(ranking, measures(ranking)[0])
    assert len(offered) == len(measures(ranking))
    for measure in offered.values():
        if measure.kind != "score":
            x = axis(ranking, measure)
            best = efficient(ranking, x, score)
            assert list(frontier_chart(ranking, x, score, best).data[-1].customdata) == best.tolist()
            assert "efficient" in frontier_sentence(ranking, x, score, best)
    peak = next(name for name, shape in ranking.model.shapes_.items() if shape == "peak")
    first = efficient(ranking, axis(ranking, Measure("value", peak)), score)[0]
    assert ranking.node_scores[peak].iloc[first] == ranking.node_scores[peak].max()
