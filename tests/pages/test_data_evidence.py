"""Saying on the Data page what to learn from."""

import numpy as np
import pandas as pd

from hci_core.projects import runs, store
from tests.pages.visitor import Visitor

SUPPLIERS = b"Supplier,Quality,Price\nAlba,9,80\nBrio,7,30\nCedar,4,20\nDune,8,55\nEmber,3,70\nFjord,6,60\n"


def test_an_unreadable_file_is_explained_and_pasted_cells_get_a_target_with_ordered_classes():
    app = Visitor()
    app.set("upload", ("page.csv", b"<html><table></table></html>", "text/csv"))
    assert "not a table" in app.text
    app.set("paste", "x\ty\tmedal\n1\t2\ttin\n2\t3\tzinc\n3\t1\ttin\n4\t4\tiron\n5\t5\tzinc\n")
    app.click("use_paste")
    app.set("target", "medal")
    assert "Pick every class" in app.text
    app.set(app.test.multiselect[0].key, ["iron", "zinc", "tin"])
    app.click("reverse_classes")
    assert app.project.hierarchy.target.levels == ("tin", "zinc", "iron")


def test_a_file_of_pairs_ranks_a_table_without_a_target():
    app = Visitor("data", store.create("suppliers.csv", SUPPLIERS))
    app.tab("data_view", "Rate a few, or bring pairs")
    app.set("pairs_file", ("pairs.csv", b"better,worse\nBrio,Albaa\n", "text/csv"))
    assert "not in the table" in app.text
    app.set("pairs_file", ("pairs.csv", b"better,worse\nBrio,Alba\nCedar,Fjord\nDune,Ember\nBrio,Dune\n", "text/csv"))
    assert "gives 4 pairs" in app.text and "Brio is better than Alba" in app.text
    app.click("train_on_pairs")
    app.finish_jobs()
    shown = runs.OpenRun(app.project, app.project.shown)
    score = shown.node_scores.iloc[:, 0].set_axis(shown.names)
    assert score["Brio"] > score["Dune"] > score["Ember"] and score["Cedar"] > score["Fjord"]


def test_survey_choices_train_a_ranker():
    values = np.random.default_rng(0).integers(10, 60, (60, 4))
    survey = pd.DataFrame(values, columns=["price1", "time1", "price2", "time2"])
    survey["choice"] = np.where(values @ [2, 1, -2, -1] < 0, 1, 2)
    survey["person"] = np.arange(60) // 4
    app = Visitor("data", store.create("survey.csv", survey.to_csv(index=False).encode()))
    assert "120 alternatives" in app.text
    app.set("split_by", "person")
    for tab in ("Rows", "How it was read", "Rate a few, or bring pairs"):
        app.tab("data_view", tab)
    app.go_to("train")
    app.click("train")
    app.finish_jobs()
    assert "pairs in the right order" in app.text
    model = runs.OpenRun(app.project, app.project.shown).model
    assert model.shapes_ == {"price": "decreasing", "time": "decreasing"} and model.hierarchy_.split_by == "person"
