"""A target on a logarithmic scale, one held at 0, and empty cells that mean something, as people read them."""

import io
from copy import deepcopy
from functools import cache

import numpy as np
import pandas as pd
import pytest

from hci_core import HCIRegressor, Hierarchy, InputError
from hci_core.analysis.stability import bootstrap
from hci_core.analysis.study import Study
from hci_core.cli.explanation import explanation_json, explanation_text
from hci_core.explain.advice import Goal, advise
from hci_core.explain.breakdown import Units, apportion_percent, breakdown
from hci_core.explain.moves import criterion_moves
from hci_core.explain.ranking import Ranking
from hci_core.export.results import results_workbook
from hci_core.model.links import FlooredLink, LogLink
from hci_core.present import alternative, importances, rankings
from hci_core.present.alternative_charts import waterfall
from hci_core.present.curves import curve_figure
from hci_core.present.report import report_html


@cache
def houses(better="higher"):
    """Prices that multiply. A house with no stated age is worth as much as a new one."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((200, 3)), columns=["size", "view", "age"])
    table.loc[:29, "age"] = np.nan
    table["price"] = 100 * np.exp(2 * table["size"] + table["view"] - table["age"].fillna(0))
    target = f"target: {{column: price, unit: $, scale: log, better: {better}}}"
    tree = Hierarchy.from_yaml(f"tree: {{House: [size, Charm: [view, age]]}}\n{target}")
    return Ranking(HCIRegressor(tree, utilities="linear").fit(table), table)


def compound(percents):
    return 100 * (np.prod(1 + np.array(percents) / 100) - 1)


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_factors_are_the_true_ones_and_multiply_up_to_the_prediction(better):
    model, table = houses(better).model, houses(better).table
    factors = model.contributions(table, against=table.iloc[40], factors=True)
    predicted = model.predict(table)
    assert model.target_scale_ == "log"
    assert predicted[40] * factors[["size", "view", "age"]].prod(axis=1).to_numpy() == pytest.approx(predicted)
    assert factors["size"].to_numpy() == pytest.approx(np.exp(2 * (table["size"] - table["size"][40])), rel=0.03)


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_the_percentages_shown_multiply_down_the_tree(better):
    units = Units.usual(houses(better).model)
    for position in range(25, 45):
        explained = breakdown(houses(better).alternative(position))
        ledger = explained.ledger(units)
        parts = ledger.parts
        assert compound([parts["size"], parts["Charm"]]) == pytest.approx(parts["House"], abs=0.15)
        assert compound([parts["view"], parts["age"]]) == pytest.approx(parts["Charm"], abs=0.1)
        assert ledger.start * (1 + parts["House"] / 100) == pytest.approx(ledger.end, rel=0.01)
        bars = waterfall(explained, "House", units).data[-1]
        assert bars.base[-2] + bars.x[-2] == pytest.approx(ledger.end, rel=0.01)
        card = alternative.cards(explained, units)["size"]
        assert card.change_text.endswith("%") and card.change * explained.contributions["size"] > 0


def test_percentages_rounded_together_come_nearer_their_total_than_rounded_alone():
    random, misses = np.random.default_rng(0), []
    for _ in range(200):
        percents = np.append(random.normal(0, 8, 9), 0)
        rounded = apportion_percent(percents, total := round(compound(percents), 1))
        assert rounded[-1] == 0 and np.abs(rounded - percents).max() < 0.15
        misses.append([abs(compound(found) - total) for found in (rounded, percents.round(1))])
    together, alone = np.array(misses).T
    assert (together <= alone).all() and np.mean(together < 0.05) > 0.9 > 0.6 > np.mean(alone < 0.05)


def test_a_fall_of_nearly_all_keeps_the_digits_that_it_takes_to_multiply_up():
    model = deepcopy(houses().model)
    model.link_ = LogLink(12.0, 5.0)
    ranking, units = Ranking(model, houses().table), Units.usual(model)
    for position in ranking.order[::-10]:
        explained = breakdown(ranking.alternative(position), ranking.alternative(ranking.order[0]))
        texts = {node: card.change_text for node, card in alternative.cards(explained, units).items()}
        shown = {node: 1 + float(text.strip("%±").replace("−", "-")) / 100 for node, text in texts.items()}
        true = explained.alternative.prediction / explained.rival.prediction
        assert shown["House"] == pytest.approx(true, rel=0.005)
        assert shown["size"] * shown["view"] * shown["age"] == pytest.approx(true, rel=0.01)


def test_every_output_gives_the_same_percentages():
    ranking = houses()
    explained = breakdown(ranking.alternative(50))
    content, text = (
        explanation_json(explained),
        alternative.cards(explained, Units.usual(ranking.model))["size"].change_text,
    )
    assert content["reference_prediction"] * content["nodes"]["House"]["factor"] == pytest.approx(content["prediction"])
    assert float(text[:-1].replace("−", "-")) == pytest.approx(100 * content["nodes"]["size"]["factor"] - 100, abs=0.15)
    assert text in explanation_text(explained)
    report = report_html(ranking, chosen=[50])
    assert text in report and "logarithmic scale" in report
    sheet = pd.read_excel(io.BytesIO(results_workbook(ranking)), "Factors", engine="calamine")
    assert sheet["size"][50] == pytest.approx(content["nodes"]["size"]["factor"])


def test_advice_reaches_a_price():
    ranking = houses()
    one = ranking.alternative(ranking.order[-1])
    goal = Goal.of_score(Units.target(ranking.model).score_at(300))
    assert 300 <= advise(ranking, criterion_moves(ranking), one, goal).result.prediction < 330


def test_a_prediction_held_at_0_shows_that_as_a_step_of_its_own():
    model = deepcopy(houses().model)
    model.link_ = FlooredLink(1000.0, -400.0)
    ranking, units = Ranking(model, houses().table), Units.target(model)
    explained = breakdown(ranking.alternative(ranking.order[-1]))
    ledger = explained.ledger(units)
    assert ledger.start + ledger.parts["House"] + ledger.floor == ledger.end == 0 < ledger.floor
    assert ledger.parts["size"] == pytest.approx(1000 * explained.contributions["size"], abs=1.5)
    assert "Never below 0 " in waterfall(explained, "House", units).layout.yaxis.ticktext
    with pytest.raises(InputError, match="logarithmic"):
        model.contributions(ranking.table, factors=True)


def test_a_learned_empty_cell_is_drawn_told_and_warned_of():
    ranking = houses()
    model = ranking.model
    worth = 100 * ranking.node_scores["age"][0]
    assert model.learned_empties_ == {"age": 30} and worth > 90
    assert curve_figure(model, "age").layout.shapes[0].y0 == pytest.approx(worth)
    assert not curve_figure(model, "size").layout.shapes
    sentences = importances.criterion_sentences(model, "age", importances.mean_effects(model, ranking.table))
    assert f"worth {worth:.0f}, as learned from 30 rows: more than a typical value" in sentences[1]
    assert "leaving a cell empty can pay" in model.notes_[-1]
    assert "learned from 30 such rows" in rankings.cell_notes(ranking)[0]
    assert (ranking.intervals["lowest"] <= ranking.scores).all() and (
        ranking.scores <= ranking.intervals["highest"]
    ).all()


def test_refits_keep_the_scale_and_learn_the_empty_cell_again():
    model, table = houses().model, houses().table
    stability = bootstrap(Study.of(table, model.hierarchy_), model, 10, n_jobs=1)
    assert stability.empty("age")[0] > 0.9
    assert stability.importances.loc["size"].tolist() == pytest.approx([0.5, 0.5], abs=0.02)
