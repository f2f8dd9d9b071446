"""Weakly supported shapes on the Model page."""

import re

import numpy as np
import pandas as pd
import pytest
from streamlit.elements.lib import policies

from hci_core.analysis.training import train
from hci_core.export import results
from hci_core.projects import runs, store
from pages.model_page import curves
from tests.pages.visitor import Visitor, plain

WEAK = 'barely support the direction learned for "late"'


@pytest.fixture
def app():
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.random((300, 2)), columns=["a", "b"]).assign(late=3 * (np.arange(300) < 3))
    table["colour"] = generator.choice(list("uvwxyz"), 300)
    noise = np.where(table.late, [0.6, -0.1, 0.3] * 100, generator.normal(0, 0.4, 300))
    table["y"] = table.a - table.b + noise
    text = "tree: {Top: [a, b, late, colour]}\ntarget: {column: y}"
    project = store.create("loans.csv", table.to_csv(index=False).encode(), hierarchy_text=text, name="Loans")
    runs.keep(project, train(project.study()).model, project.inputs, {"random_state": 0})
    return Visitor("model", project)


def press(app, label):
    next(button for button in app.widgets("remedy") if plain(button.label) == label).click()
    app.run()


def test_a_weak_direction_is_stated_either_way_in_one_step(app):
    assert app.text.count(WEAK) == 1
    press(app, "Lower is better")
    assert app.project.hierarchy.criteria["late"].shape == "decreasing"
    assert app.project.changes_since(app.project.shown)
    app.click("undo")
    assert app.project.hierarchy.criteria["late"].shape == "auto"
    press(app, "Higher is better")
    assert app.project.hierarchy.criteria["late"].shape == "increasing"
    assert WEAK not in app.text and not app.project.changes_since(app.project.shown)
    app.click("undo")
    assert WEAK in app.text


def test_only_supported_shapes_are_written_unasked_and_an_order_can_be_kept(app):
    assert "do not settle a shape for late" in app.text
    app.click("write_shapes")
    criteria = app.project.hierarchy.criteria
    assert [criteria[name].shape for name in ("a", "b", "late")] == ["increasing", "decreasing", "auto"]
    assert WEAK in app.text
    curve = runs.OpenRun(app.project, app.project.shown).model.utility("colour")
    press(app, "Keep this order")
    assert curve[list(app.project.hierarchy.criteria["colour"].levels)].is_monotonic_increasing


def test_the_tree_has_one_measure_at_a_time_and_the_curves_a_tab(app):
    assert "is a share of" in app.text and "could matter" not in app.text
    app = Visitor("model", app.project, measure="importance")
    assert "is an importance" in app.text and "could matter" in app.text and "is a share of" not in app.text
    app.tab("view", "Every curve")
    assert "For b, lower is better" in app.text and WEAK not in app.text


def test_whoever_takes_the_csv_is_told_of_doubted_reasons_until_they_are_settled(app):
    def key():
        return results.key_csv(runs.OpenRun(app.project, app.project.shown).ranking).decode()

    doubt = re.compile("doubts what was learned of [^.]*late")
    assert doubt.search(Visitor("ranking", app.project, tab="download").text) and doubt.search(key())
    press(app, "Higher is better")
    assert not doubt.search(app.text) and not doubt.search(key())


def test_curves_are_paged_with_no_warning_in_the_log_and_arbitrary_ones_are_only_named(monkeypatch):
    table = pd.DataFrame(np.random.default_rng(0).random((200, 5)), columns=[*"abcd", "idle"])
    table["y"] = table[[*"abcd"]] @ [4, 3, 2, 1]
    text = "tree: {Top: [a, b, c, d, idle]}\ntarget: {column: y}"
    project = store.create("t.csv", table.to_csv(index=False).encode(), hierarchy_text=text)
    runs.keep(project, project.study().fit(utilities="linear", n_starts=1), project.inputs, {})
    monkeypatch.setattr(curves, "_CURVES_A_PAGE", 3)
    monkeypatch.setattr(policies, "_shown_default_value_warning", False)
    app = Visitor("model", project, tab="curves", curves="2")
    assert app.widget("curves_1").options == ["1–3", "4"] and len(app.test.get("plotly_chart")) == 1
    assert "For d, higher" in app.text and "Not drawn, for having next to no importance: idle." in app.text
    app.set("curves_1", 1)
    assert "For a, higher" in app.text and not policies._shown_default_value_warning
