"""The Preferences page, from a table with no target to an explained ranking."""

import html
import re

import pytest

from hci_core.export.spreadsheet import csv_bytes
from hci_core.projects import answers, opinions, runs, store, table_changes
from hci_core.tables import ReadOptions
from tests.pages.tables import SUPPLIERS, SUPPLIERS_TABLE, SUPPLIERS_TREE, suppliers
from tests.pages.visitor import Visitor


def worth(name):
    """A buyer who cares mostly about cost."""
    cost, days, quality = SUPPLIERS[name]
    return -cost - 0.3 * days + 0.2 * quality


def asked(app):
    markup = "".join(element.proto.body for element in app.test.get("html"))
    return [html.unescape(name) for name in re.findall('<th scope="col">(.*?)</th>', markup)]


def pairs(project):
    return [opinions.pair_of(answer) for answer in project.answers]


def test_a_table_without_a_target_reaches_an_explained_ranking_through_answers():
    app = Visitor("preferences", store.create("suppliers.csv", SUPPLIERS_TABLE.encode()))
    assert "First, say which way is better" in app.text
    app.click("state_directions")
    for position, direction in enumerate(("decreasing", "decreasing", "increasing")):
        app.set(f"guide_{position}_direction", direction)
    app.go_to("preferences")
    seen = []
    while pair := asked(app):
        assert set(pair) not in [*seen, {"Maple", "Rowan"}]  # Rowan is better on everything.
        seen.append(set(pair))
        assert "▲ ahead" in app.text
        app.click("verdict_better" if worth(pair[0]) > worth(pair[1]) else "verdict_worse")
    assert "Nothing useful is left to ask" in app.text

    project = app.project
    assert [run.name for run in project.runs] == [answers.RUN_NAME]
    assert not project.changes_since(project.shown)
    scores = runs.OpenRun(project, project.shown).model.predict(project.table)
    best = max(SUPPLIERS, key=worth)
    assert project.names[scores.argmax()] == best
    app.click("explain")
    assert app.page == "explain" and best in app.text


def test_a_skip_and_a_tie_survive_a_reload_and_are_undone_from_any_page():
    project = suppliers()
    app = Visitor("preferences", project)
    assert "Unit cost" in app.text and re.search(r"€\d+", app.text)
    first = asked(app)
    app.click("skip")
    assert asked(app) != first
    app.click("undo")
    assert asked(app) == first and not app.toasts
    app.click("verdict_equal")
    app = Visitor("preferences", project)
    assert "Question 2" in app.text
    assert [answer.verdict for answer in project.answers] == ["equal"]
    app.go_to("train")
    app.click("undo")
    assert not project.runs and "Undone: Answer" in app.toasts
    app.click("redo")
    assert project.shown.name == answers.RUN_NAME and not project.changes_since(project.shown)


def test_answers_that_do_not_fit_can_be_reversed_or_withdrawn():
    app = Visitor("preferences", suppliers((0, 1, "better"), (1, 2, "better"), (2, 0, "better"), (6, 7, "better")))
    assert "4 answers do not fit" in app.text
    assert "But Rowan is at least as good on every criterion." in app.text
    assert "the rest put Alder above Birch & <b>Co</b> above =Cedar" in app.text
    app.click("reverse_0")
    app.click("withdraw_0")
    assert pairs(app.project) == [(0, 1), (1, 2), (7, 6)]
    assert "That makes a circle" not in app.text


def test_the_chosen_answer_stays_chosen_when_reversed_and_undo_touches_no_other():
    app = Visitor("preferences", suppliers((0, 4, "better"), (1, 2, "better"), (3, 5, "better")))
    app.set("past", "1. Alder is better than Hazel")
    app.click("reverse_chosen")
    assert app.widget("past").value == "1. Hazel is better than Alder"
    app.click("withdraw_chosen")
    app.click("undo")
    assert pairs(app.project) == [(4, 0), (1, 2), (3, 5)]
    app.click("undo")
    assert pairs(app.project) == [(0, 4), (1, 2), (3, 5)]


def test_a_pair_of_ones_own_is_learned_from_in_place_of_the_target_and_a_skip_keeps_its_answer():
    tree = SUPPLIERS_TREE.replace(", Quality]", "]").replace("  Quality: {shape: increasing}", "target: Quality")
    app = Visitor("preferences", suppliers(tree=tree))
    assert "ignores the column “Quality”" in app.text
    assert app.project.inputs.source == "target"
    app.set("pick_0", [4, 0])
    assert asked(app) == ["Hazel", "Alder"]
    app.click("verdict_worse")
    assert app.project.shown.inputs.source == "pairs"
    app.set("pick_1", [4, 0])
    app.click("skip")
    assert pairs(app.project) == [(0, 4)] and asked(app) != ["Hazel", "Alder"]


def test_an_older_tab_answers_nothing_until_it_has_seen_the_newer_answers():
    project = suppliers()
    older, newer = Visitor("preferences", project), Visitor("preferences", project)
    newer.click("verdict_better")
    said = project.answers
    older.click("verdict_worse")
    assert project.answers == said and "the answers had changed" in older.text
    older.click("verdict_worse")
    assert project.answers[:-1] == said


def test_answers_about_a_row_that_is_left_out_are_said_to_be_set_aside():
    project = suppliers((0, 4, "better"), (1, 2, "better"))
    table_changes.reread(project, ReadOptions(skip_rows=(2,)))
    app = Visitor("preferences", project)
    assert "1 answer is set aside" in app.text
    app.click("undo")
    assert "set aside" not in app.text


@pytest.mark.parametrize(
    "names", [["=Cedar", "@home", "A, Inc.", "-x+1"], ["007", "7", "1.50", "1,5"], ["NA", "None", "Twin", "Twin"], None]
)
def test_downloaded_answers_read_back(names):
    rows = "".join(f'"{name}",{cost}\n' for name, cost in zip(names or "abcd", (4, 1, 3, 2), strict=True))
    tree = "tree: {Score: [Cost]}\n" + ("id: Name" if names else "")
    project = store.create("t.csv", f"Name,Cost\n{rows}".encode(), hierarchy_text=tree)
    for answer in ((0, 1, "better"), (2, 1, "worse"), (2, 3, "equal"), (3, 0, "better"), (0, 2, "skipped")):
        opinions.answer(project, *answer)
    content = csv_bytes(answers.as_pairs_table(project.answers, project.names))
    assert project.data.pairs_in(content, "answers.csv", project.hierarchy.id) == ([(0, 1), (1, 2), (3, 0)], [(2, 3)])


def test_a_name_that_is_a_number_is_asked_about_with_its_columns_name():
    table = b"Supplier,Cost,Days,Quality\n101,1,9,5\n102,9,1,5\n"
    app = Visitor("preferences", store.create("numbers.csv", table, hierarchy_text=SUPPLIERS_TREE))
    first, second = asked(app)
    assert {first, second} == {"Supplier 101", "Supplier 102"} and app.label("verdict_better") == f"{first} is better"
    app.click("verdict_better")
    assert app.widget("past").value == f"1. {first} is better than {second}"
