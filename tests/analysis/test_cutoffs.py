"""A rare class: how its model is judged, and how a cut-off is chosen and counted."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn import metrics as sk

from hci_core import FileFormatError, Hierarchy, InputError
from hci_core.analysis.cutoffs import Costs, Decisions, cutoff_for_share, share_accepted
from hci_core.analysis.held_out import HeldOut
from hci_core.analysis.study import Study
from hci_core.analysis.training import train
from hci_core.estimators import model_from_dict
from hci_core.hierarchy.editing import set_target
from hci_core.present import calibration, chances, cutoffs, quality
from tests.analysis.loans import TREE, loans


@cache
def trained(cutoff=None, weighted=False):
    table = loans().assign(weight=1 + np.arange(800) % 3).rename(index=lambda row: 7 * row)
    text = set_target(TREE, cutoff=cutoff) + "\nrow_weight: weight" * weighted
    study = Study.of(table, Hierarchy.from_yaml(text))
    return study, train(study, {"utilities": "linear"})


@pytest.mark.parametrize("weighted", [False, True])
def test_the_held_out_figures_equal_scikit_learns(weighted):
    study, training = trained(0.9, weighted)
    frame, found = training.held_out, training.model.quality_
    good, chance = frame["actual"] == "good", frame["chance:good"]
    weights = study.table["weight"][frame.index] ** weighted
    assert len(frame) == 800 and found["rare_count"] == (~good).sum() < 100  # So few take every fold.
    assert found["auc"] == pytest.approx(sk.roc_auc_score(good, chance, sample_weight=weights))
    assert found["log_loss"] == pytest.approx(sk.log_loss(good, chance, sample_weight=weights))
    assert found["error"] == pytest.approx(1 - sk.accuracy_score(good, chance >= 0.5, sample_weight=weights))
    decisions = Decisions.of(HeldOut.of(study, frame), 0.9, Costs(18, 2))
    shares = sk.confusion_matrix(good, chance >= 0.9, sample_weight=weights, normalize="all")
    assert np.allclose(decisions.confusion, 800 * shares)
    assert decisions.cost == pytest.approx(18 * shares[0, 1] + 2 * shares[1, 0])
    assert (decisions.accepting_all, decisions.accepting_none) == pytest.approx(shares.sum(axis=1) * [18, 2])
    assert 0 < decisions.saving[0] < decisions.accepting_all - decisions.cost < decisions.saving[1]


def test_a_useful_model_of_a_rare_class_is_not_called_guessing_and_its_figures_name_their_cutoff():
    training = trained(0.9)[1]
    model, frame = model_from_dict(training.model.to_dict()), training.held_out
    assert model.quality_["error"] > 0.95 * model.quality_["trivial_error"] and not quality.quality_warnings(model)
    assert f"has an AUC of {model.quality_['auc']:.2f}" in quality.quality_sentence(model)
    assert "picks the right class" not in quality.quality_sentence(model)  # That was measured at a half.
    refused = str(((frame["actual"] == "good") & (frame["chance:good"] < 0.9)).sum())
    assert refused in quality.held_out_figure(model, frame).data[1].text
    assert "of 90%" in quality.held_out_caption(model, frame)
    assert "of 50%" in quality.held_out_caption(model, frame[["actual", "predicted"]])


@pytest.mark.parametrize(("rows", "seed"), [(100, 1), (100, 2), (600, 3)])
def test_noise_is_called_no_better_than_guessing(rows, seed):
    model = train(Study.of(loans(rows, seed, signal=0), Hierarchy.from_yaml(TREE)), {"utilities": "linear"}).model
    assert "no better than guessing" in quality.quality_warnings(model)[0]


def test_a_file_may_lack_the_new_figures_but_not_some_of_them():
    content = trained(0.9)[1].model.to_dict()
    del content["quality"]["log_loss"]
    with pytest.raises(FileFormatError, match=r"quality\.log_loss"):
        model_from_dict(content)
    del content["quality"]["auc"]
    model = model_from_dict(content)
    assert "AUC" not in quality.quality_sentence(model) and "Train it again" in quality.quality_warnings(model)[0]


@pytest.mark.parametrize("times", [1, 1.5, 5, 19, 250, 9.9e8])
def test_costs_give_the_cutoff_of_least_cost_and_come_back_from_it(times):
    for costs in (Costs(times, 1), Costs(1, times)):
        cutoff = Hierarchy.from_yaml(set_target(TREE, cutoff=costs.cutoff())).target.cutoff
        assert (1 - cutoff) * costs.accepting == pytest.approx(cutoff * costs.refusing, rel=1e-3)
        assert Costs.behind(cutoff) == costs and chances.cutoff_text(cutoff) not in ("0%", "100%")


@pytest.mark.parametrize("costs", [(0, 1), (0, 0), (1e10, 1), (np.inf, np.inf)])
def test_costs_that_give_no_cutoff_are_refused(costs):
    with pytest.raises(InputError, match="cost above 0"):
        Costs(*costs).cutoff()


@pytest.mark.parametrize("share", [0, 0.013, 0.5, 0.8, 1])
def test_a_share_is_met_as_nearly_as_ties_allow(share):
    rng = np.random.default_rng(0)
    chance, weights = rng.choice(rng.beta(9, 1, 60), 300), rng.random(300)
    possible = np.array([weights[chance >= value].sum() for value in [*chance, 1]]) / weights.sum()
    cutoff = cutoff_for_share(chance, weights, share)
    assert 0 < cutoff < 1
    assert abs(share_accepted(chance, weights, cutoff) - share) == pytest.approx(np.abs(possible - share).min())


def test_a_saving_is_claimed_only_where_its_interval_shows_it():
    model, lucky = trained(0.9)[1].model, Decisions(np.eye(2), 0.8, 1, 3, (-0.1, 0.5))
    assert "20% less than accepting all, but that may be luck" in cutoffs.saving_sentence(model, lucky)
    assert "(90% interval 10% to 30%)" in cutoffs.saving_sentence(model, replace(lucky, saving=(0.1, 0.3)))


def test_chances_that_are_off_are_called_so():
    study, training = trained(0.9)
    held_out = HeldOut.of(study, training.held_out)
    assert "is in line" in calibration.calibration_sentence(training.model, held_out, 0)
    bad = held_out.chances[:, 0] / 4
    sentence = calibration.calibration_sentence(training.model, replace(held_out, chances=np.c_[bad, 1 - bad]), 0)
    assert sentence.startswith("Some chances of “bad” are too low")


def test_no_chance_is_written_as_certain_or_on_the_wrong_side_of_the_cutoff():
    model = model_from_dict(trained(0.9)[1].model.to_dict())
    model.link_ = replace(model.link_, sharpness=1e4, thresholds=(0.5,))
    assert chances.chances_sentence(model, 1.0).startswith("The chances are <0.1% for “bad” and >99.9% for “good”")
    just_below = 0.5 + np.log(0.898 / 0.102) / 1e4
    assert chances.chances_sentence(model, just_below).endswith("89.80% for “good”, which is below the cut-off of 90%.")


def test_chances_that_are_too_confident_throughout_are_called_so_and_right_ones_seldom():
    study, training = trained(0.9)
    held_out, rng = HeldOut.of(study, training.held_out), np.random.default_rng(0)
    bad = held_out.chances[:, 0]
    centre, odds = np.log(bad.mean() / (1 - bad.mean())) + 0.4, np.log(bad / (1 - bad))

    def verdicts(slope):
        truth = 1 / (1 + np.exp(-centre - slope * (odds - centre)))
        drawn = (replace(held_out, actual=1.0 * (rng.random(len(bad)) > truth)) for _ in range(40))
        return [calibration.calibration_sentence(training.model, one, 0) for one in drawn]

    assert sum("is in line" in said for said in verdicts(1)) >= 36
    flatter = verdicts(0.55)
    assert sum("too confident" in said for said in flatter) >= 5
    assert not any("too cautious" in said for said in flatter)
