"""The Compare page, as a user walks it."""

import re

from hci_core import stated_model
from hci_core.projects import comparing, runs, store, table_changes
from tests.pages.tables import offers
from tests.pages.visitor import Visitor

HOSTILE = "<b>x</b> $5 to $9"


def test_one_click_gives_a_verdict_and_two_runs_to_look_into(monkeypatch):
    monkeypatch.setattr(comparing, "_REFITS", 10)
    monkeypatch.setattr(comparing, "_SPLITS", 4)
    project = offers()
    app = Visitor("compare", project)
    app.set("splits", 5)
    app.click("compare")
    app.finish_jobs()
    assert "the hierarchy is better" in app.text and "Readability" in app.text
    assert comparing.comparison_of(project).splits == 5
    assert [run.name for run in project.runs] == ["Hierarchy", "Flat"]
    app = Visitor("compare", project)
    assert "the hierarchy is better" in app.text and app.widget("splits").value == 5

    app.tab("compare_tab", "Check-up")
    assert "The check-up looked for" in app.text and "and found none" in app.text
    app.click("start_stability")
    app.finish_jobs()
    assert "refits on resampled data" in app.text

    app.tab("compare_tab", "Runs")
    app.set("kept_run", 2)
    app.set("run_name", HOSTILE)
    assert app.widget("kept_run").options[app.widget("kept_run").index] == HOSTILE
    app.tab("compare_tab", "Side by side")
    assert "of all pairs of alternatives alike" in app.text and app.chart("curves")["data"]
    app.click("duel")
    app.finish_jobs()
    assert f"less squared error than “{HOSTILE}”" in app.text
    mover = next(button.key for button in app.test.button if button.key.startswith("explain_1_"))
    app.click(mover)
    assert app.page == "explain" and re.search(rf"Offer {mover.rpartition('_')[2]}\b", app.text)
    assert f"You are looking at “{HOSTILE}”, which was made with another hierarchy." in app.text
    assert "out of date" not in app.text
    app.click("way_back")
    assert project.shown.name == "Hierarchy"

    app.go_to("compare")
    app.tab("compare_tab", "Runs")
    app.set("kept_run", 2)
    app.click("restore_run")
    assert list(project.hierarchy.groups) == ["Offer"] and "Its hierarchy file replaces yours." in app.toasts
    app.click("delete_run")
    assert [run.name for run in project.runs] == ["Hierarchy"] and "Undo" in app.toasts
    app.click("undo")
    assert [run.name for run in project.runs] == ["Hierarchy", HOSTILE]
    app.tab("compare_tab", "Verdict")
    assert "This comparison is out of date" in app.text


def test_runs_on_different_tables_are_compared_on_the_alternatives_that_both_have():
    tree = "tree: {All: [size]}\ncriteria: {size: {shape: increasing, range: [0, 10]}}\nid: name"
    project = store.create("a.csv", b"name,size\nAsh,9\nBeech,6\nCedar,3\nGone,8\n", hierarchy_text=tree)
    runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})
    later = table_changes.propose_replacement(project, "b.csv", b"name,size\nLate,10\nCedar,7\nBeech,6\nAsh,9\n")
    table_changes.replace_table(project, later)
    runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})
    app = Visitor("compare", project)
    app.tab("compare_tab", "Side by side")
    assert "among the 3 alternatives in both" in app.text
    dots = app.chart("ranks")["data"][1]
    ranks = dict(zip(dots["text"], zip(dots["x"], dots["y"], strict=True), strict=True))
    assert ranks == {"Ash": (1, 1), "Cedar": (2, 3), "Beech": (3, 2)}
    app.click("explain_1_2")
    assert app.page == "explain" and project.shown.id == 1 and "Cedar scores 30" in app.text


def test_a_mover_whose_name_is_a_number_has_its_columns_name():
    table = b"Order,a,b\n679,1,3\n680,2,2\n681,3,1\n"
    tree = "tree: {All: [a, b]}\nid: Order\ncriteria: {a: {shape: increasing}, b: {shape: increasing}}\n"
    project = store.create("t.csv", table, hierarchy_text=tree)
    for weights in ("{a: 3, b: 1}", "{a: 1, b: 3}"):
        project.set_hierarchy(f"{tree}groups: {{All: {{weights: {weights}}}}}")
        runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})
    app = Visitor("compare", project, tab="sides")
    assert "Order 679" in app.text and "Order 681" in app.chart("ranks")["data"][-1]["text"]
