"""The Guide's questions about levels, dates and empty cells, and how its ranking stands to that of Preferences."""

import io

import numpy as np
import pandas as pd
import pytest

from hci_core import Hierarchy, HierarchyError, stated_model
from hci_core.analysis.questions import Interview
from hci_core.projects import runs, store, table_changes
from tests.pages.tables import SUPPLIERS_TABLE, SUPPLIERS_TREE, suppliers
from tests.pages.visitor import Visitor

BIDS = """\
Supplier,Price,Certified,Risk,Start
Northern Industrial Supplies and Sons of Leeds,10,yes,high,2027-01-15
Northern Industrial Services and Sons of Leeds,30,no,low,2027-02-15
Cedar,,yes,medium,2027-04-01
Dune,80,yes,low,2027-03-01
"""


def table_of(text):
    return pd.read_csv(io.StringIO(text), parse_dates=["Start"])


def test_the_guide_writes_down_all_that_a_late_bid_could_move():
    app = Visitor("hierarchy", store.create("bids.csv", BIDS.encode()))
    app.set("guide_empty", "typical")
    assert app.widget("guide_1_best").options == ["Best: yes", "Best: no"]
    for key, value in {
        "0_direction": "decreasing",
        "1_best": "yes",
        "2_best": "low",
        "3_direction": "decreasing",
    }.items():
        app.set(f"guide_{key}", value)
    assert app.widget("guide_weights").disabled and "Still to do: empty cells of Price." in app.text
    app.set("guide_0_empty", "typical")
    app.click("guide_weights")
    assert "low" in app.text and "range: [2027-01-15, 2027-04-01]" in app.project.draft

    tree = app.project.hierarchy
    assert [criterion.missing for criterion in tree.criteria.values()] == ["30", "yes", "medium", "2027-02-22"]
    early, late = table_of(BIDS), table_of(BIDS + "Elm,500,,,\nFir,400,no,high,2030-01-01\n")
    assert stated_model(tree, late).predict(early).tolist() == stated_model(tree, early).predict(early).tolist()
    assert stated_model(tree, late).notes_ == []

    app.go_to("preferences")
    app.set("pick_0", [0, 1])
    assert "Supplies" in app.label("verdict_better") and "Services" in app.label("verdict_worse")


def test_with_a_panel_a_cell_is_empty_only_if_no_evaluator_has_filled_it():
    marks = "Name,Judge,Price\nA,x,10\nA,y,\nB,x,20\nB,y,40\nC,x,\nC,y,\nD,x,90\nD,y,90\n"
    tree = "tree: {Top: [Price]}\ncriteria: {Price: {shape: decreasing}}\nid: Name\nevaluator: Judge"
    app = Visitor("hierarchy", store.create("marks.csv", marks.encode(), hierarchy_text=tree))
    assert "1 empty cell" in app.text
    app.set("guide_0_empty", "typical")
    assert app.project.hierarchy.criteria["Price"].missing == "30"


def test_after_an_answer_the_guide_still_leads_to_the_stated_ranking():
    app = Visitor("hierarchy", suppliers((0, 1, "worse")))
    app.tab("hierarchy_tab", "Guide")
    app.click("guide_weights")
    assert "follows your weights alone. Your answers about pairs are kept" in app.text
    app.click("guide_ranking")
    app.finish_jobs()
    assert app.page == "ranking" and app.project.shown.stated and len(app.project.answers) == 1


@pytest.mark.parametrize(
    "group",
    ["weights: {Cost: 3, Days: 1, Quality: 2}", "weights: {Cost: 1, Days: 1, Quality: 2}, synergy: [[Cost, Days]]"],
)
def test_before_any_answer_preferences_has_the_stated_scores(group):
    table = pd.read_csv(io.StringIO(SUPPLIERS_TABLE))
    table.loc[0, "Days"], table.loc[1, "Cost"] = np.nan, 400
    tree = Hierarchy.from_yaml(f"{SUPPLIERS_TREE}\ngroups: {{Supplier score: {{{group}}}}}")
    assert Interview(table, tree).after().scores == pytest.approx(stated_model(tree, table).predict(table), abs=1e-4)


@pytest.mark.parametrize(
    ("pair", "cure"),
    [
        ("a, d", 'State it between "Cost" and "Fit", under "Top", or move'),
        ("c, d", 'children of "Fit"'),
        ("Cost, a", "part of"),
    ],
)
def test_a_rule_across_groups_is_told_where_it_can_stand(pair, cure):
    with pytest.raises(HierarchyError, match=cure):
        Hierarchy.from_yaml(f"tree: {{Top: [Cost: [a, b], Fit: [c, d]]}}\ngroups: {{Top: {{synergy: [[{pair}]]}}}}")


def test_one_answer_gives_the_open_numbers_a_direction_and_a_scale():
    app = Visitor("hierarchy", store.create("marks.csv", b"Name,Price,A,B,C\nx,10,1,5,7\ny,30,4,6,9\nz,20,2,2,8\n"))
    app.set("guide_0_direction", "decreasing")
    app.widget("rest_from").set_value(0.0)
    app.widget("rest_to").set_value(10.0)
    app.click("rest_set")
    found = [(criterion.shape, criterion.range) for criterion in app.project.hierarchy.criteria.values()]
    assert found == [("decreasing", (10, 30)), *[("increasing", (0, 10))] * 3]
    assert not app.widget("guide_weights").disabled


def test_a_stated_ranking_is_brought_up_to_date_in_one_click():
    tree = "tree: {Top: [Price]}\ncriteria: {Price: {shape: %s}}\nid: Supplier"
    project = store.create("bids.csv", BIDS.encode(), hierarchy_text=tree % "decreasing")
    runs.start_training(project)
    app = Visitor("ranking", project)
    app.finish_jobs()
    app.project.set_hierarchy(tree % "increasing")
    app.run()
    assert "out of date" in app.text and not app.widgets("next_explain")
    app.click("update_model")
    app.finish_jobs()
    assert "Dune comes first" in app.text and "out of date" not in app.text


def test_the_next_step_leads_through_the_guide_to_a_ranking_and_from_a_late_bid_to_the_new_one():
    project = store.create("suppliers.csv", SUPPLIERS_TABLE.encode())
    app = Visitor("hierarchy", project, tab="requirements")
    app.click("next_guide")
    for position, direction in enumerate(("decreasing", "decreasing", "increasing")):
        app.set(f"guide_{position}_direction", direction)
    app.click("guide_weights")
    assert "Step 2 of 2" in app.reloaded().text
    for _ in range(2):
        app.go_to("hierarchy")
        app.tab("hierarchy_tab", "Requirements")
        app.click("next_ranking")
        app.finish_jobs()
    assert app.page == "ranking" and len(project.runs) == 1

    late = (SUPPLIERS_TABLE + "Yew,88,4,97\n").encode()
    table_changes.replace_table(project, table_changes.propose_replacement(project, "late.csv", late, None))
    app.go_to("data")
    app.click("next_ranking")
    app.finish_jobs()
    assert "Yew comes first with 100" in app.text and "out of date" not in app.text
