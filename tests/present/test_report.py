"""The report, the workbook and the CSV, for every kind of model."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from hci_core import InputError
from hci_core.analysis.comparison_result import Comparison
from hci_core.analysis.gaps import Entry
from hci_core.analysis.stability import bootstrap
from hci_core.estimators import model_from_dict
from hci_core.explain.ranking import Ranking
from hci_core.export.results import results_csv, results_workbook
from hci_core.present.importances import chosen_shapes, mean_effects
from hci_core.present.report import MOST_CHOSEN, report_html
from tests.present.specimens import HOSTILE, KINDS, specimen


def ranking_of(kind):
    study, training = specimen(kind)
    return Ranking(model_from_dict(training.model.to_dict()), study.table)


def body(html):
    return html[html.index("<main>") : html.index("</main>")]


def words(html):
    return re.sub(r"<style>.*?</style>|<[^>]*>", " ", body(html), flags=re.DOTALL)


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_file_and_a_table_are_enough_for_a_report(kind):
    ranking = ranking_of(kind)
    text = words(report_html(ranking, chosen=[5]))
    assert f"scores {100 * ranking.scores[5]:.1f} out of 100" in text
    assert ("Stated, not learned" in text) == (kind == "stated")
    assert not re.search(r"\b(nan|None|inf)\b", text)
    if kind == "risk":
        ours = text[: text.rindex("The hierarchy")]
        assert not re.search(r"strength|weakness|improve|better|\bgood|\bbest|worst", ours, re.IGNORECASE)


def test_users_text_is_never_markup():
    html = report_html(ranking_of("rooms"), title=HOSTILE[4], chosen=[0, 4])
    assert "<b>x</b>" not in html
    assert "<script>window.broken" not in html
    assert "<h2>&lt;b&gt;x&lt;/b&gt;</h2>" in html
    assert "incomplete" in words(html)


def test_comparison_and_stability_appear_when_given():
    study = specimen("risk")[0]
    model = study.fit(utilities="linear", n_starts=1)
    entries = (
        Entry("hierarchical", "tree", "Hierarchy", "the hierarchy", errors=(1.0, 1.1, 0.9)),
        Entry("flat", "flat", "Flat", "the flat model", errors=(2.0, 2.1, 2.0)),
    )
    comparison, stability = Comparison(entries, "regression", "rows", 0.25, 9, 3), bootstrap(study, model, 10, n_jobs=1)
    ranking = Ranking(model, study.table)
    text = words(report_html(ranking, chosen=[], comparison=comparison, stability=stability))
    assert all(part in text for part in ("the hierarchy is better", "Range of ranks", "90% of 10 refits"))
    assert "Each dot is one of 3 splits" in text
    assert "over 10 refits on resampled data" in text and "each weight off" not in text
    stopped = words(report_html(ranking, chosen=[], comparison=replace(comparison, planned=30)))
    assert "unfinished, so it has no verdict" in stopped and "Parameters" in text and "Parameters" not in stopped
    sheets = pd.read_excel(io.BytesIO(results_workbook(ranking, stability=stability)), None, engine="calamine")
    assert (sheets["Scores"]["best rank"] <= sheets["Scores"]["worst rank"]).all()
    assert sheets["Importances"]["high"].tolist() == pytest.approx(stability.importances["high"].tolist())


def test_a_long_table_makes_no_long_report():
    short = ranking_of("stated")
    long = Ranking(short.model, short.table.sample(30_000, replace=True, random_state=0, ignore_index=True))
    page = report_html(long, chosen=[0])
    assert len(page) < len(report_html(short, chosen=[0])) + 20_000 and "The first 100 of 30,000" in page
    with pytest.raises(InputError, match="Choose fewer"):
        report_html(long, chosen=range(MOST_CHOSEN + 1))


@pytest.mark.parametrize("kind", KINDS)
def test_contributions_against_the_worst_add_up_to_the_score_in_csv_and_workbook(kind):
    ranking = ranking_of(kind)
    table = pd.read_csv(io.BytesIO(results_csv(ranking, against="worst")))
    sheets = pd.read_excel(io.BytesIO(results_workbook(ranking, against="worst")), None, engine="calamine")
    scores, criteria = ranking.model.node_scores(ranking.table).iloc[:, 0], ranking.criteria
    assert np.allclose(table[[f"contribution:{name}" for name in criteria]].sum(axis=1), scores)
    assert np.allclose(sheets["Contributions"][criteria].sum(axis=1), scores)
    assert np.allclose(sheets["Scores"]["score"], scores)


def test_a_mean_effect_in_a_weighted_sum_is_weight_times_mean_distance_from_typical():
    ranking = ranking_of("rooms")
    model, utilities = ranking.model, ranking.node_scores["size"]
    expected = model.importances()["size"] * (utilities - utilities.median()).abs().mean()
    assert mean_effects(model, ranking.table)["size"] == pytest.approx(expected, rel=0.1)


def test_only_shapes_left_to_the_data_count_as_chosen():
    def chosen(name):
        study, training = specimen(name)
        return chosen_shapes(training.model, mean_effects(training.model, study.table), training.model.checkup_)

    assert chosen("rooms") == {
        "temperature": "peak",
        "noise": "decreasing",
        "built": "increasing",
    }
    assert chosen("valley") == {"b": "increasing"}
