import numpy as np
import pandas as pd
import pytest

from hci_core import Hierarchy, stated_model
from hci_core.analysis.movement import Movement
from hci_core.explain.ranking import Ranking
from hci_core.present.movement import movement_caption, movement_sentence, movement_table
from hci_core.tables.matching import NO_ROW, match_rows
from tests.oracles import random_hierarchy, random_table, trained_model, tree_scorer, winter_by_enumeration

TREE = """
id: Name
tree: {Bid: [Price, Quality]}
criteria: {Price: {shape: decreasing%s}, Quality: {shape: increasing, range: [0, 10]}}
"""


def bids(**rows):
    return pd.DataFrame([[name, *values] for name, values in rows.items()], columns=["Name", "Price", "Quality"])


def between(old, new, tree=TREE % ", range: [0, 100]", earlier_tree=None):
    trees = Hierarchy.from_yaml(earlier_tree or tree), Hierarchy.from_yaml(tree)
    sides = (Ranking(stated_model(own, table), table) for own, table in zip(trees, (old, new), strict=True))
    return Movement(*sides, match_rows(old, new, "Name"))


@pytest.mark.parametrize("seed", range(3))
def test_each_move_splits_exactly_into_own_criteria_and_the_rest(seed):
    rng = np.random.default_rng(seed)
    tree = random_hierarchy(rng, depth=2)
    (first, _), (second, _) = (trained_model(rng, tree, n_starts=1, max_steps=3) for _ in range(2))
    old, kept = random_table(rng, tree, 12), rng.permutation(12)[:9]
    new = pd.concat([random_table(rng, tree, 2), old.iloc[kept]], ignore_index=True)
    new = new.mask(rng.random(new.shape) < 0.25, random_table(rng, tree, 11))
    matches = np.full(12, NO_ROW)
    matches[kept] = np.arange(2, 11)
    found = Movement(Ranking(first, old), Ranking(second, new), matches)

    def scored(model, table):
        utilities = model.node_scores(table)[list(tree.criteria)].to_dict("records")
        return utilities, np.array([*map(tree_scorer(model.network_), utilities)])

    (_, was), (held, unchanged), (utilities, now) = scored(first, old), scored(second, old), scored(second, new)
    assert set(found.newcomers) == {0, 1} and set(found.departed) == set(range(12)) - set(kept)
    for index, (row, place) in enumerate(zip(found.earlier, found.later, strict=True)):
        move, others = found.move(index), np.delete(now, place)
        expected = winter_by_enumeration(second.network_, utilities[place], held[row])
        assert move.changed.reindex(expected, fill_value=0).to_dict() == pytest.approx(expected, abs=1e-8)
        assert all(old.at[row, name] != new.at[place, name] for name in move.changed.index)
        assert move.changed.sum() + move.refit == pytest.approx(now[place] - was[row], abs=1e-8)
        ahead = [np.sum(was > was[row] + 1e-10), *(np.sum(others > s + 1e-10) for s in (unchanged[row], now[place]))]
        assert (move.other_places, move.own_places) == (ahead[0] - ahead[1], ahead[1] - ahead[2])
        assert found.places[index] == ahead[0] - ahead[2]


def test_movers_newcomers_and_leavers_are_told_by_name():
    old = bids(Alba=(20, 8), Brio=(40, 8), Cedar=(60, 6), Dune=(90, 2), Elm=(95, 1))
    found = between(old, bids(Dune=(90, 2), Cedar=(10, 9), Fir=(30, 8), Brio=(40, 8), Alba=(20, 8)))
    assert movement_sentence(found) == (
        "Cedar is now first, where Alba stood. 4 of 4 alternatives changed rank, 1 is new and 1 has gone."
    )
    rows = movement_table(found).set_index("Alternative")
    assert list(rows.index) == ["Cedar", "Fir", "Brio", "Alba", "Dune"]
    why = "Price 60 → 10: +25.0; Quality 6 → 9: +15.0. Unchanged, it would have rank 4."
    assert rows.loc["Cedar"].tolist() == [1, 3, "▲ 2", "+40.0", why]
    assert rows.loc["Brio"].tolist() == [4, 2, "▼ 2", "0", "Others moved."]
    assert rows.at["Fir", "Why"] == "It scores 75.0." and movement_caption(found) == "Gone: Elm."


def test_a_range_that_follows_the_table_counts_as_the_new_model():
    old = bids(Alba=(10, 2), Brio=(20, 9))
    rows = movement_table(between(old, bids(Alba=(10, 2), Brio=(20, 9), Cedar=(110, 0)), TREE % ""))
    assert rows.set_index("Alternative").at["Brio", "Why"].startswith("The new model: +45.0")


def test_a_criterion_that_the_earlier_table_lacked_is_no_change_of_its_own():
    new = bids(Alba=(10, 2), Brio=(20, 9))
    earlier = "id: Name\ntree: {Bid: [Price]}\ncriteria: {Price: {shape: decreasing, range: [0, 100]}}"
    move = between(new[["Name", "Price"]], new, earlier_tree=earlier).move(0)
    assert move.changed.empty and move.refit == pytest.approx(0.55 - 0.9)


def test_tables_with_nothing_changed_or_nothing_in_common():
    old = bids(Alba=(10, 8), Brio=(20, 3))
    same, other = between(old, old.iloc[::-1]), between(old, bids(Fir=(1, 1), Gum=(2, 5)))
    assert movement_sentence(same) == "Alba is still first. No rank has changed." and movement_table(same).empty
    assert "none can be followed" in movement_sentence(other) and len(movement_table(other)) == 2
