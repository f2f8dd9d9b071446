"""The Model page's views of chances and errors."""

import re

from hci_core.hierarchy.editing import set_target
from hci_core.projects import opinions, roles, runs, store
from tests.analysis.loans import TREE, loans
from tests.pages.visitor import Visitor

CUTOFF, ERRORS = "Choose a cut-off", "Where does it err?"


def view(app, label):
    app.tab("view", label)


def trained(table, tree=TREE, dropped=0):
    """`dropped` columns go from the end of the held-out rows."""
    project = store.create("loans.csv", table.to_csv(index=False).encode(), hierarchy_text=tree)
    results, _ = runs.trained_parts(project.study(), {"utilities": "linear"}, callback=lambda _: False)
    frame = results["held_out"]
    kept = slice(len(frame["columns"]) - dropped)
    frame |= {"columns": frame["columns"][kept], "data": [row[kept] for row in frame["data"]]}
    project.add_run(project.inputs, results, {})
    return project


def test_costs_or_a_share_set_the_cutoff_in_one_step_with_no_refit():
    app = Visitor("model", trained(loans()), tab="cutoff")
    assert "chance of “good” is at least 50%" in app.text
    app.set("cost_accepting", 900.0)
    app.set("cost_refusing", 100.0)
    assert app.project.hierarchy.target.cutoff == 0.9 and app.widget("cost_accepting").value == 900
    assert "at least 90%" in app.text and "less than accepting all (90% interval" in app.text
    assert app.reloaded().widget("cost_accepting").value == 900
    app.set("share_accepted", 60.0)
    assert "accepts 60% of the table" in app.text and app.widget("cost_refusing").value == 100
    assert "your costs alone would set 90%" in app.text
    app.click("undo")
    assert "at least 90%" in app.text and len(app.project.runs) == 1 and "out of date" not in app.text
    app.set("cost_refusing", 0.0)
    assert "needs a cost above 0" in app.text and app.project.hierarchy.target.cutoff == 0.9
    view(app, ERRORS)
    assert re.search(r"Where region is north \(\d+ rows\), 8\d% are in fact “good”", app.text)
    assert "at the cut-off of 90%" in app.text


def test_the_class_accepted_is_the_better_and_a_run_without_chances_says_so():
    table = loans(200).assign(status=lambda table: 1 * (table["status"] == "bad"))
    tree = set_target(TREE, levels=None, better="lower")
    app = Visitor("model", trained(table, tree, dropped=2), tab="cutoff")
    assert app.label("cost_accepting") == "Cost of accepting a “status: 1”" and "Train again" in app.text
    view(app, ERRORS)
    assert "at the cut-off of 50%" in app.text
    app.project.set_hierarchy(set_target(tree, cutoff=0.8))
    view(app, ERRORS)
    assert "did not keep its held-out chances" in app.text
    app.project.set_hierarchy(set_target(tree, better="higher"))
    view(app, CUTOFF)
    assert app.widget("share_accepted").disabled and "The target has changed" in app.text


def test_a_cutoff_does_not_pass_to_the_other_class():
    tree = set_target(TREE, cutoff=0.9)
    project = store.create("loans.csv", loans(100).to_csv(index=False).encode(), hierarchy_text=tree)
    roles.describe_target(project, better="neither", levels=["bad", "good"])
    assert project.hierarchy.target.cutoff == 0.9
    roles.describe_target(project, levels=["good", "bad"])
    assert project.hierarchy.target.cutoff is None


def test_typing_the_classes_the_other_way_round_says_what_the_cutoff_now_means():
    tree = set_target(TREE, cutoff=0.9)
    project = store.create("loans.csv", loans(100).to_csv(index=False).encode(), hierarchy_text=tree)
    project.type_hierarchy(tree.replace("[bad, good]", "[good, bad]"), over=tree)
    assert project.state.undo[-1].notes == (
        "The cut-off of 0.9 is now the least chance of “bad”. If it was chosen for the other class, write 0.1.",
    )


def test_a_run_does_not_take_a_cutoff_that_is_about_its_other_class():
    table = loans(200).assign(status=lambda rows: 1 * (rows["status"] == "good"))
    tree = set_target(TREE, levels=None, task="classification")
    project = store.create("loans.csv", table.to_csv(index=False).encode(), hierarchy_text=tree)
    run = runs.keep(project, project.study().fit(utilities="linear"), project.inputs, {})
    project.set_hierarchy(set_target(tree, better="lower", cutoff=0.1))
    assert runs.OpenRun(project, run).model.link_.cutoff == 0.5


def test_a_rare_class_leads_to_the_cutoff_and_the_runs_say_that_their_error_ignores_it():
    app = Visitor("model", trained(loans()))
    assert app.label("next_cutoff") == CUTOFF and not app.widgets("next_ranking")
    app.click("next_cutoff")
    app.set("cost_accepting", 9.0)
    view(app, "What matters")
    assert app.widgets("next_ranking") and not app.widgets("next_cutoff")
    app.go_to("compare")
    app.tab("compare_tab", "Runs")
    assert "at a cut-off of 50%, and not at yours" in app.text and float(app.test.dataframe[0].value["AUC"][0]) > 0.7


def test_the_ranking_of_a_yes_or_no_leads_with_the_share_accepted():
    app = Visitor("model", trained(loans(200)), tab="cutoff")
    app.set("share_accepted", 60.0)
    app.go_to("ranking")
    assert "accepts 60% of the table" in app.text and "with each weight off" not in app.text
    assert app.widget("next_explain").label == "Explain a score"


def test_the_share_accepted_says_that_it_leaves_the_requirements_out():
    app = Visitor("ranking", trained(loans(200), TREE + "require: {region: [south, west]}"))
    assert "of the table, before the requirements." in app.text


def test_a_yes_or_no_from_a_few_ratings_has_its_share_of_the_whole_table():
    table = loans(40).drop(columns="status")
    project = store.create("loans.csv", table.to_csv(index=False).encode(), hierarchy_text=TREE.partition("target")[0])
    opinions.set_rating_classes(project, ["no", "yes"])
    opinions.rate(project, {row: "yes" if table.income[row] > 50 else "no" for row in range(8)})
    app = Visitor("train", project)
    app.click("train")
    app.finish_jobs()
    app.go_to("ranking")
    accepted = (app.test.dataframe[0].value["Predicted"] == "yes").mean()
    assert 0 < accepted < 1 and f"{100 * accepted:g}% of the table." in app.text
