"""Replacing and editing a table on the Data page."""

import json

import pytest

from hci_core import stated_model
from hci_core.projects import cell_changes, opinions, runs, store
from pages.common.navigation import PAGES
from tests.pages.visitor import Visitor

BIDS = "Name,Price,Days\nAlpha,10,5\nBravo,20,4\nCharlie,30,3\nDelta,40,9\n"
NEXT = "Name,Price,Days,Stars\nEcho,25,2,1\nDelta,5,1,2\nBravo,20,4,3\nAlpha,10,5,4\n"
TREE = "id: Name\ntree: {Bid: [Price, Days]}\ncriteria: {Price: {shape: decreasing}, Days: {shape: decreasing}}\n"
RATINGS = "Rate a few, or bring pairs"


@pytest.fixture
def bids():
    return store.create("bids.csv", BIDS.encode(), hierarchy_text=TREE)


def on_tab(project, label):
    app = Visitor("data", project)
    app.tab("data_view", label)
    return app


def build(project):
    runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})


def grid(app):
    return app.test.data_editor[0]


def type_in(app, edits, editor=None):
    """As the browser does: all the edits since that grid was first drawn, by position."""
    states = app.test._tree.get_widget_states()
    states.widgets.add(id=(editor or grid(app)).proto.id, string_value=json.dumps({"edited_rows": edits}))
    app.test._run(states)
    assert not app.test.exception


def price(value):
    return {"value of Price": value}


def prices(project):
    return dict(zip(project.names, project.table["Price"], strict=True))


def propose(app, content):
    app.click("start_replacing")
    app.set("replacement", ("next.csv", content.encode(), "text/csv"))


def test_a_replacement_is_shown_first_and_its_movers_after_training(bids):
    opinions.rate(bids, {0: 1, 2: 3})
    bids.learn_from("stated")
    build(bids)
    app = Visitor("data", bids)
    propose(app, NEXT)
    assert "1 added, 1 removed and 1 changed" in app.text and "1 of your 2 ratings will be set aside" in app.text
    assert "“Stars”" in app.text and "The hierarchy fits" in app.text
    assert [table.value.to_numpy().tolist() for table in app.test.dataframe] == [
        [["Delta", "Price", "40", "5"], ["Delta", "Days", "9", "1"]],
        [["Echo"]],
        [["Charlie"]],
    ]
    assert bids.state.table.file.name == "bids.csv"
    app.click("replace")
    app.tab("data_view", RATINGS)
    assert "1 rating set aside" in app.text and grid(app).value["rating"].dropna().to_dict() == {3: 1}
    build(bids)
    app.go_to("train")
    assert "Delta is now first" in app.text and "Gone: Charlie" in app.text
    assert "Days 9 → 1" in app.test.dataframe[0].value["Why"][0]


def test_a_replacement_is_refused_if_the_table_changed_after_it_was_shown(bids):
    app = Visitor("data", bids)
    propose(app, NEXT)
    cell_changes.set_cells(bids, {(0, "Price"): 11})
    app.click("replace")
    assert "not applied" in app.text and bids.state.table.file.name == "bids.csv"
    assert "1 edit to the table will be carried over" in app.text
    app.click("replace")
    assert prices(bids) == {"Echo": 25, "Delta": 5, "Bravo": 20, "Alpha": 11}


def test_a_replacement_can_be_read_another_way_and_says_when_the_tree_does_not_fit(bids):
    app = Visitor("data", bids)
    propose(app, "Name,Price\nAlpha,10\nBravo,20\nSample,15\nDelta,40\n")
    assert "will need mending" in app.text and app.label("replace") == "Replace it anyway"
    app.tab("replacing_view", "How it was read")
    app.set("new_reading_rows", "4")
    app.click("new_reading_left_out")
    app.click("replace")
    assert bids.names.tolist() == ["Alpha", "Bravo", "Delta"]


def test_edits_that_run_ahead_of_saving_are_each_saved_once(bids):
    app = on_tab(bids, "Rows")
    first = grid(app)
    type_in(app, {0: price(11.5)}, first)
    type_in(app, {0: price(11.5), 2: price(31)}, first)
    assert grid(app).proto.id == first.proto.id
    assert grid(app).value["edited"].tolist() == ["Price was 10", "", "Price was 30", ""]
    type_in(app, {2: price(31)}, first)  # The first was typed back.
    assert prices(bids) == {"Alpha": 10, "Bravo": 20, "Charlie": 31, "Delta": 40}
    assert [step.label for step in bids.state.undo] == [
        f"Change “Price” of “{n}”" for n in ("Alpha", "Charlie", "Alpha")
    ]


def test_an_undone_edit_stays_undone_and_a_removed_row_moves_no_edit(bids):
    app = on_tab(bids, "Rows")
    type_in(app, {1: price(21)})
    app.click("undo")
    assert grid(app).value["value of Price"][1] == 20
    type_in(app, {2: price(31)})
    app.widget("rows_to_remove").set_value(["Alpha"])
    app.click("remove_submit")
    type_in(app, {2: price(41)})
    assert prices(bids) == {"Bravo": 20, "Charlie": 31, "Delta": 41}
    assert grid(on_tab(bids, "Rows")).value["row"].tolist() == ["3", "✎ 4", "✎ 5"]


@pytest.mark.parametrize(("tab", "cell"), [("Rows", price(1)), (RATINGS, {"rating": 1})])
def test_a_cell_typed_in_an_outdated_grid_goes_to_no_other_row(bids, tab, cell):
    app = on_tab(bids, tab)
    cell_changes.remove_rows(bids, [0])
    type_in(app, {1: cell})
    assert "not applied" in app.text and len(bids.state.undo) == 1 and len(grid(app).value) == 3


def test_an_undone_rating_does_not_come_back_with_the_next(bids):
    app = on_tab(bids, RATINGS)
    before = grid(app).proto.id
    type_in(app, {0: {"rating": 5}})
    type_in(app, {0: {"rating": 5}, 1: {"rating": 7}})
    assert grid(app).proto.id == before
    app.click("undo")
    assert grid(app).proto.id != before
    type_in(app, {3: {"rating": 2}})
    assert bids.opinions.ratings == ((0, 5), (3, 2))


def test_an_added_alternative_and_column_are_filled_in_the_grid(bids):
    app = on_tab(bids, "Rows")
    app.widget("new_row_name").set_value("=Echo")
    app.click("add_row_submit")
    app.widget("new_column_name").set_value("Due")
    app.widget("new_column_kind").set_value("date")
    app.click("add_column_submit")
    before = grid(app).proto.id
    type_in(app, {0: price(7) | {"value of Due": "2025-03-01T00:00:00.000"}})
    assert grid(app).proto.id == before
    assert bids.table.iloc[4].dropna().astype(str).tolist() == ["=Echo", "7.0", "2025-03-01 00:00:00"]


def test_an_empty_grid_suits_every_page_and_becomes_a_model():
    app = Visitor()
    app.widget("blank_rows").set_value("Alba\nBrio\n\nTotal")
    app.widget("blank_columns").set_value("Price\nDays")
    app.click("use_blank")
    assert "Fill in “Price” and “Days”" in app.text and not app.test.warning
    for page in PAGES:
        app.go_to(page)
    app.go_to("train")
    app.click("train")
    assert "Fill it in" in app.text
    app.go_to("data")
    type_in(app, {row: price(row) | {"value of Days": 5 - row} for row in range(3)})
    assert app.project.draft_error is None and list(app.project.hierarchy.criteria) == ["Price", "Days"]
    assert prices(app.project) == {"Alba": 0, "Brio": 1, "Total": 2}


def test_the_list_of_runs_names_their_tables_once_those_differ(bids):
    build(bids)
    app = Visitor("compare", bids)
    app.tab("compare_tab", "Runs")
    assert "Table" not in app.test.dataframe[0].value
    cell_changes.set_cells(bids, {(0, "Price"): 11})
    build(bids)
    app.run()
    assert app.test.dataframe[0].value["Table"].tolist() == ["bids.csv, edited", "bids.csv"]
