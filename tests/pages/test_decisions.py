"""From a panel's table to a ranking with a knock-out, by the controls alone."""

from datetime import date

from hci_core import stated_model
from hci_core.hierarchy import Requirement
from hci_core.projects import runs, store
from tests.pages.tables import bids, offers
from tests.pages.visitor import Visitor

TABLE = b"""Name,Judge,Fit,Sent,ISO
A,Ann,5,2024-03-01,yes
A,Bo,9,2024-03-01,yes
B,Ann,9,2024-03-02,no
B,Bo,9,2024-03-02,no
C,Ann,7,2024-03-09,yes
C,Bo,6,2024-03-09,yes
"""


def test_a_panel_is_offered_and_requirements_reach_the_shown_run():
    project = store.create("bids.csv", TABLE, hierarchy_text="tree: {Bid: [Fit]}\ncriteria: {Fit: {shape: increasing}}")
    app = Visitor("data", project)
    app.click("accept_panel")
    assert (project.hierarchy.id, project.hierarchy.evaluator) == ("Name", "Judge")
    assert "3 alternatives in 6 rows" in app.text and not app.widgets("accept_panel")
    runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})
    app.go_to("explain")
    assert "B scores 100" in app.text

    app.go_to("hierarchy")
    app.tab("hierarchy_tab", "Requirements")
    app.set("require_column", "ISO")
    assert "It excludes B." in app.text
    app.set("accepted", [])
    assert "needs a value" in app.text + app.toasts
    app.set("require_column", "Sent")
    assert len(project.hierarchy.require) == 1 and "Enter a limit" in app.text
    app.set("at_most", date(2024, 3, 9))
    assert project.hierarchy.require == (
        Requirement("ISO", ("yes",)),
        Requirement("Sent", at_most="2024-03-09"),
    )
    app.go_to("explain")  # It is still about B.
    assert "B is excluded: ISO is no, but must be yes." in app.text and "out of date" not in app.text
    app.go_to("ranking")
    app.tab("ranking_question", "Do the evaluators agree?")
    assert "A comes first on the mean marks, and for 1 of the 2 evaluators. Ann would choose C." in app.text


def test_a_requirement_has_only_the_limits_that_were_typed():
    app = Visitor("hierarchy", project := bids(), tab="requirements")
    app.set("require_column", "Staff")
    app.click("remove_requirement")
    assert not app.widgets("at_most")
    app.set("require_column", "Price")
    app.set("at_most", 13.0)
    assert project.hierarchy.require == (Requirement("Price", at_most="13"),) and "It excludes Cobalt." in app.text
    app.click("remove_requirement")
    assert not app.widgets("at_most")

    app.set("require_column", "Price")
    app.widget("at_least").set_value(10.0)  # Both arrive in one run.
    app.set("at_most", 13.0)
    assert project.hierarchy.require == (Requirement("Price", at_least="10", at_most="13"),)


def test_only_a_column_that_had_a_group_is_said_to_have_left_the_tree():
    app = Visitor("data", store.create("bids.csv", TABLE))
    app.click("accept_panel")
    assert not app.toasts
    app = Visitor("data", offers())
    app.set("target", "design")
    assert "“design” left the tree" in app.toasts


def test_the_question_about_a_panel_is_the_only_next_step_until_it_is_answered():
    app = Visitor("data", store.create("bids.csv", TABLE))
    assert not app.widgets("next_hierarchy")
    app.click("decline_panel")
    assert app.widgets("next_hierarchy")
