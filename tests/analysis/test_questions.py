import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import shortest_path

from benchmarks.planted import Planted, grouped
from benchmarks.questions import trial
from hci_core import HCIRanker, Hierarchy
from hci_core.analysis import questions
from hci_core.analysis.conflicts import Conflict, find_conflicts
from hci_core.analysis.questions import Interview

TWO = """
tree: {Root: [a, b]}
criteria: {a: {shape: increasing, range: [0, 1]}, b: {shape: increasing, range: [0, 1]}}
"""


def interview_of(*rows, **options):
    return Interview(pd.DataFrame(rows, columns=["a", "b"]), Hierarchy.from_yaml(TWO), **options)


def planted(rows, seed=0):
    generator = np.random.default_rng(seed)
    person = Planted.random(grouped(3), generator)
    return person.table(rows, generator), person.hierarchy()


def test_the_papers_example_2_is_learned_from_its_two_preferences():
    fit = interview_of((0.4, 0.4), (0, 1), (1, 0), utilities="linear").after([(0, 1), (0, 2)])
    balanced, *specialists = fit.scores
    assert balanced == pytest.approx(0.4)
    assert max(specialists) < 0.4
    assert fit.model.interactions("Root").loc["a", "b"] > 0.2
    assert not find_conflicts(fit, [(0, 1), (0, 2)])


def test_the_model_is_the_one_that_the_ranker_learns_from_the_same_pairs():
    table, hierarchy = planted(30)
    order = table.sum(axis=1).argsort().tolist()
    pairs, ties = list(zip(order[-3:], order[:3], strict=True)), [(order[14], order[15])]
    expected = HCIRanker(hierarchy).fit(table, pairs=pairs, ties=ties).predict(table)
    np.testing.assert_allclose(Interview(table, hierarchy).after(pairs, ties).scores, expected)


def test_before_any_answer_the_criteria_count_alike():
    table, hierarchy = planted(30)
    np.testing.assert_allclose(Interview(table, hierarchy).after().model.importances()[1:], 1 / 3, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_no_question_is_repeated_or_follows_from_dominance_and_answers(seed):
    table, hierarchy = planted(14, seed)
    table = table.round(1).iloc[[*range(14), 0, 1]]  # With level cells, and two rows twice.
    generator, values = np.random.default_rng(seed), table.to_numpy()
    known = (values[:, None] >= values).all(axis=2)
    interview, said = Interview(table, hierarchy), {"pairs": [], "ties": [], "skipped": []}
    while pair := interview.after(said["pairs"], said["ties"]).question(said["skipped"]):
        steps = shortest_path(known)
        assert np.isinf([steps[pair], steps[pair[::-1]]]).all()
        assert {row % 14 for row in pair} not in [{row % 14 for row in old} for old in said["skipped"]]
        kind, pair = generator.choice(list(said), p=[0.6, 0.1, 0.3]), tuple(generator.permutation(pair))
        said[kind].append(pair)
        known[pair] |= kind != "skipped"
        known[pair[::-1]] |= kind == "ties"
    assert len(said["pairs"]) > 2


def test_nothing_is_asked_where_dominance_orders_everything():
    assert interview_of((0, 0), (0.5, 0.2), (0.5, 0.2), (1, 1)).after().question() is None


def test_nothing_is_asked_of_a_model_that_is_stated_in_full():
    hierarchy = Hierarchy.from_yaml("""
        tree: {Root: [a, b]}
        criteria: {a: {points: {0: 0, 1: 1}}, b: {points: {0: 0, 1: 1}}}
        groups: {Root: {aggregator: weighted-sum, weights: {a: 1, b: 1}}}
    """)
    fit = Interview(pd.DataFrame({"a": [0, 1, 0.3], "b": [1, 0, 0.6]}), hierarchy).after()
    assert fit.open_pairs().any()
    assert fit.question() is None


def test_a_long_table_is_scored_whole_but_fitted_and_asked_about_in_part(monkeypatch):
    table, hierarchy = planted(100_000)
    table["c2"] = np.where(table.index == 77_777, 1.0, np.nan)
    fitted, learn = [], questions.learn

    def watched(model, hierarchy, evidence, **options):
        fitted.append(len(evidence.table))
        learn(model, hierarchy, evidence, **options)

    monkeypatch.setattr(questions, "learn", watched)
    fit = Interview(table, hierarchy).after([(99_999, 5)])
    assert fitted[0] < 2100
    assert len(fit.candidates) < 310
    assert np.isfinite(fit.scores).sum() == 100_000
    assert fit.scores.argmax() in fit.candidates
    assert fit.open_pairs()[*np.searchsorted(fit.candidates, fit.question())]


def test_chosen_questions_teach_more_than_random_ones():
    before, at_random, _, chosen = np.mean([trial((6,), 0, seed) for seed in range(3)], axis=0)
    assert chosen > max(before, at_random) + 0.02


TRADE_OFFS = (0.1, 0.9), (0.5, 0.5), (0.9, 0.1), (0.4, 0.4), (0.5, 0.5)


def conflicts_of(pairs, ties=()):
    return find_conflicts(interview_of(*TRADE_OFFS).after(pairs, ties), pairs, ties)


def test_sound_answers_have_no_conflict():
    assert conflicts_of([(0, 1), (1, 2), (1, 3)], [(1, 4)]) == []


def test_answers_against_dominance_are_named_and_spoil_no_other():
    assert conflicts_of([(3, 1), (1, 4), (1, 0), (1, 2)]) == [Conflict((3, 1), "dominated"), Conflict((1, 4), "same")]


def test_a_circle_is_traced_through_answers_and_dominance():
    assert conflicts_of([(3, 0), (0, 1)]) == [
        Conflict((3, 0), "circle", (0, 1, 3)),
        Conflict((0, 1), "circle", (1, 3, 0)),
    ]


def test_an_answer_that_the_stated_weights_rule_out_is_named():
    hierarchy = Hierarchy.from_yaml(TWO + "groups: {Root: {aggregator: weighted-sum, weights: {a: 9, b: 1}}}")
    interview = Interview(pd.DataFrame({"a": [0, 1, 0.02], "b": [1, 0, 0.9]}), hierarchy, utilities="linear")
    assert find_conflicts(interview.after([(0, 1)]), [(0, 1)]) == [Conflict((0, 1), "reversed")]
    fit = interview.after([(1, 0)] * 20, [(1, 2)])
    assert find_conflicts(fit, [], [(1, 2)]) == [Conflict((1, 2), "apart")]


def test_a_row_with_no_value_gets_no_rank_and_no_question():
    fit = interview_of((0, 9), (np.nan, np.nan), (9, 0), (4, np.nan)).after()
    assert sorted(fit.order) == [0, 2, 3]
    assert fit.open_pairs().any(axis=0).tolist() == [True, False, True, True]
