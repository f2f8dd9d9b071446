import itertools

import numpy as np
import pandas as pd
import pytest

from hci_core import Hierarchy, stated_model
from hci_core.errors import InputError
from hci_core.explain import advice as advice_module
from hci_core.explain.advice import DIVISIONS, FINE_DIVISIONS, Goal, advise
from hci_core.explain.moves import criterion_moves, steps
from hci_core.explain.ranking import Ranking
from tests.analysis.mixed import example, mixed, rescored, stated
from tests.oracles import random_hierarchy, trained_model


def advised(ranking, row, goal, **options):
    return advise(ranking, criterion_moves(ranking), ranking.alternative(row), goal, **options)


def test_advice_on_cars_matches_exhaustive_search():
    """The table holds every possible car, so it is the whole search space."""
    ranking, rng = example("cars"), np.random.default_rng(0)
    model, names = ranking.model, np.array(ranking.criteria)
    places, classes = model.encode(ranking.table).numpy(), model.link_.predict(ranking.scores)
    sizes = set()
    for row in rng.choice(len(ranking), 40, replace=False):
        wanted, locked = rng.integers(1, 4), rng.random(len(names)) < 0.15
        moves = np.abs(places - places[row])
        allowed = (classes >= wanted) & ~moves[:, locked].any(axis=1)
        found = advised(ranking, row, Goal.of_class(model, model.levels_[wanted]), locked=names[locked].tolist())
        assert found.reached == allowed.any()
        if found.reached:
            ours = np.abs(model.encode(pd.DataFrame([found.result.values])).numpy()[0] - places[row])
            least = min(zip((moves[allowed] > 0).sum(axis=1), moves[allowed].sum(axis=1), strict=True))
            assert (len(found.changes), ours.sum()) == pytest.approx(least)
            assert found.fewest and found.shortest and not ours[locked].any()
        sizes.add(len(found.changes) if found.reached else None)
    assert sizes >= {None, 0, 1, 2, 3}


@pytest.mark.parametrize("seed", range(4))
def test_advice_on_curves_of_any_shape_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    ranking = Ranking(*trained_model(rng, random_hierarchy(rng, depth=2)))
    free, sign = ranking.criteria[:3], (1, -1)[seed % 2]
    for row in range(3):
        now, allowed = ranking.alternative(row).values, criterion_moves(ranking)
        options = [[now[name], *allowed[name].places(DIVISIONS)] for name in free]
        every = pd.DataFrame(itertools.product(*options), columns=free)
        moves = (every - pd.Series(now)[free]).abs() / [np.ptp(allowed[name].places(1)) for name in free]
        scores = sign * ranking.model.node_scores(every.assign(**{c: v for c, v in now.items() if c not in free}))
        scores = scores.iloc[:, 0]
        goal = 0.15 * scores.iloc[0] + 0.85 * scores.max()
        found = advised(ranking, row, Goal.of_score(sign * goal, sign), locked=ranking.criteria[3:])
        enough = moves[scores >= goal - 1e-9]
        length = sum(abs(c.after - c.before) / np.ptp(allowed[c.criterion].places(1)) for c in found.changes)
        assert found.reached
        least = min(zip((enough > 0).sum(axis=1), enough.sum(axis=1), strict=True))
        assert len(found.changes) == least[0] and length <= least[1] + 1e-9
        for change in found.changes:  # No finer value on the way would do.
            places = allowed[change.criterion].places(FINE_DIVISIONS)
            nearer = places[np.abs(places - change.before) < abs(change.after - change.before) - 1e-9]
            tried = pd.DataFrame([found.result.values | {change.criterion: at} for at in [change.before, *nearer]])
            assert (sign * ranking.model.node_scores(tried).iloc[:, 0] < goal).all()


def test_changes_that_help_only_together_are_found():
    ranking = stated({"a": [0], "b": [0], "c": [0]}, "{Both: {synergy: [[a, b, 1]]}}", "{Both: [a, b]}, c")
    alternative, allowed = ranking.alternative(0), criterion_moves(ranking)
    assert [step.gain for name in "ab" for step in steps(alternative, allowed[name])] == pytest.approx([0, 0], abs=1e-9)
    found = advised(ranking, 0, Goal.of_score(0.3), locked=["c"])
    assert [(change.criterion, change.after) for change in found.changes] == [("a", 6), ("b", 6)]


def test_a_goal_out_of_reach_gives_the_nearest_result():
    found = advised(stated({"a": [2], "b": [2]}), 0, Goal.of_score(0.9), locked=["b"])
    assert (found.reached, found.result.score) == (False, pytest.approx(0.6))


def test_a_rival_must_be_passed_not_tied():
    ranking = stated({"a": [2, 6]})
    assert advised(ranking, 0, Goal.of_rival(ranking.alternative(1))).result.values == {"a": 7}


def test_every_kind_of_criterion_can_be_advised_to_its_best():
    ranking = mixed()
    found = advised(ranking, 1, Goal.of_score(2))
    assert found.result.score == pytest.approx(rescored(ranking.alternative(1), **found.result.values))
    assert found.result.score > ranking.scores.max()
    assert {"built", "rent", "soil"} <= {change.criterion for change in found.changes}


def test_a_class_can_be_reached_from_above():
    ranking = mixed("classification")
    assert advised(ranking, ranking.order[0], Goal.of_class(ranking.model, 1, -1)).result.prediction <= 1
    with pytest.raises(InputError, match="not a class"):
        Goal.of_class(ranking.model, "gold")


def test_a_search_cut_short_still_reaches_the_goal_and_claims_no_proof(monkeypatch):
    monkeypatch.setattr(advice_module, "_EFFORT", 0)
    found = advised(mixed(), mixed().order[-1], Goal.of_score(0.8))
    assert (found.reached, found.fewest, found.shortest) == (True, False, False)


def test_a_whole_number_moves_no_further_than_it_must():
    """The search itself tries every other month."""
    tree = Hierarchy.from_yaml("tree: {All: [months]}\ncriteria: {months: {shape: decreasing, range: [4, 72]}}")
    table = pd.DataFrame({"months": range(4, 73)})
    ranking = Ranking(stated_model(tree, table), table)
    [change] = advised(ranking, 44, Goal.of_score((72 - 43.5) / 68)).changes
    assert (change.before, change.after) == (48, 43)
