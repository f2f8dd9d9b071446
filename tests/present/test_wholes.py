"""Shares that are shown as parts of a whole add up to it."""

import re
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from hci_core.explain.sensitivity import Lead, Sensitivity
from hci_core.present import importances, rankings, style
from hci_core.present.letter import letter_html
from hci_core.present.wholes import rounded_parts, rounded_tree
from tests.analysis.mixed import example
from tests.oracles import random_hierarchy


@pytest.mark.parametrize(
    ("shares", "texts"),
    [
        ([0.456, 0.337, 0.207], ["45%", "34%", "21%"]),
        ([0.454, 0.333, 0.213], ["46%", "33%", "21%"]),
        ([1 / 3] * 3, ["33%"] * 3),
        ([0.606, 0.387, 0.007, 0], ["60%", "39%", "0.7%", "0%"]),
        ([0.998, 0.002], ["99.8%", "0.2%"]),
        ([0, 0], ["0%", "0%"]),
    ],
)
def test_parts_are_rounded_together_but_equal_and_tiny_ones_keep_their_word(shares, texts):
    assert [*map(style.percent, rounded_parts(pd.Series(shares)))] == texts


@pytest.mark.parametrize("seed", range(10))
def test_in_any_tree_the_children_add_up_and_none_moves_by_a_whole_point(seed):
    rng = np.random.default_rng(seed)
    tree = random_hierarchy(rng, depth=2)
    sizes = pd.Series(1 + rng.random(len(tree.criteria)), list(tree.criteria))
    shares = pd.Series({node: sizes[list(tree.leaves(node))].sum() for node in tree.nodes}) / sizes.sum()
    shown = rounded_tree(tree, shares).map(lambda share: int(style.percent(share)[:-1]))
    assert shown[tree.root] == 100 and (shown - 100 * shares).abs().max() < 1
    assert all(shown[list(group.children)].sum() == shown[name] for name, group in tree.groups.items())


def test_the_headline_has_the_figures_of_the_cards():
    ranking = example("cars")
    model, names = ranking.model, ranking.criteria
    effects = pd.Series([0.404, 0.203, 0.103, 0.102, 0.094, 0.094], names)
    cards = importances.importance_cards(model, effects, by_effect=True)
    assert sum(int(cards[name].figure[:-1]) for name in names) == 100
    assert f"({cards[names[0]].figure} of all" in importances.headline(model, ranking.table, effects)


def test_the_letter_has_the_importances_of_the_cards():
    ranking = example("cars")
    cards = importances.importance_cards(ranking.model, pd.Series(1.0, ranking.criteria), by_effect=False)
    whole, *parts = (card.figure for card in cards.values())
    assert re.findall(r">(\d+%)<", letter_html(ranking, 0)) == [*parts, whole]


@pytest.mark.parametrize(("last", "shown"), [(0.3, "46%"), (0.45, "45.4%"), (0.46, "45%")])
def test_a_moved_importance_starts_from_the_model_pages_figure_unless_the_lead_changes_there(last, shown):
    ranking = example("cars")
    sensitivity = Sensitivity(ranking, ranking.model.hierarchy_.children(ranking.model.hierarchy_.root)[0])
    sensitivity.share = 0.454
    within = pd.Series([0.454, 0.333, 0.213], [sensitivity.node, "b", "c"])
    leads = [Lead(0, 0, 0.454), Lead(1, 0.46, 1)] if last == 0.46 else [Lead(1, 0, last), Lead(0, last + 0.004, 1)]
    with mock.patch.object(rankings, "shares", return_value=within):
        assert f"has {shown} of the importance" in rankings.leaders_sentence(sensitivity, leads)
