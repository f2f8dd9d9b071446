"""What takes a browser on the Data page: its grids and downloads. The rest is in tests/pages."""

from playwright.sync_api import expect

from hci_core.projects import store

SUPPLIERS = "Supplier,Quality,Price\nAlba,9,80\nBrio,7,30\nCedar,4,20\nDune,8,55\nEmber,3,70\nFjord,6,60\n"
NEXT = "Supplier,Quality,Price\n=Gum,5,40\nFjord,6,60\nDune,8,50\nCedar,4,20\nBrio,7,30\nAlba,9,80\n"


def click_cell(app, key, x, y, **options):
    """A grid that has lost the focus ignores clicks until it has seen the mouse move in, as a hand's always does."""
    grid = app.widget(key).locator(".dvn-scroller")
    grid.hover(position={"x": x, "y": y})
    app.idle()
    grid.click(position={"x": x, "y": y}, **options)


def enter(app, text):
    """Into the grid's current cell, without waiting for the server."""
    app.page.keyboard.press("Enter")
    app.page.locator(".gdg-input").fill(text)
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".gdg-input")).to_have_count(0)
    expect(app.widget("rows").locator("canvas:focus-within")).to_have_count(1)


def test_a_table_is_replaced_and_edited_in_a_hurry(app):
    app.upload("suppliers.csv", SUPPLIERS)
    app.click("start_replacing")
    app.send_file("replacement", "next.csv", NEXT)
    app.sees("1 added, 1 removed and 1 changed")
    app.screenshot("data-replace")
    app.click("replace")
    app.tab("Rows")
    click_cell(app, "rows", 20, 52)
    for key in ("ArrowRight", "ArrowRight"):
        app.page.keyboard.press(key, delay=50)
    for quality in ("1.5", "2", "3"):
        enter(app, quality)
    app.sees("3 edits")
    app.idle()
    app.screenshot("data-rows")
    assert app.project.table["Quality"].tolist() == [1.5, 2, 3, 4, 7, 9]
    expect(app.main.get_by_role("button", name="Download as CSV")).to_have_count(0)  # It would export a formula.

    app.click("undo")  # Edits that reached the server together are one step.
    undone = app.project.table["Quality"].tolist()
    assert undone[2] == 8
    click_cell(app, "rows", 450, 52 + 35 * 4)
    enter(app, "7.5")
    app.sees("Change “Quality” of “Brio”")
    app.refresh()
    app.tab("Rows")
    assert app.project.table["Quality"].tolist() == [*undone[:4], 7.5, 9]
    app.click("table_downloads")
    assert "'=Gum," in app.download("download_edited_csv").decode()
    assert app.download("download_upload") == NEXT.encode()


def test_a_misread_sheet_is_mended_by_clicking(app):
    app.upload("suppliers.csv", SUPPLIERS + "Sample,5,50\nTrial,6,45\nShare,2,35\n")
    app.sees("9 alternatives")
    app.tab("How it was read")
    click_cell(app, "reading_cells", 400, 49 + 28 * 7)
    click_cell(app, "reading_cells", 400, 49 + 28 * 8, modifiers=["Shift"])
    expect(app.widget("reading_rows").locator("input")).to_have_value("8-9")
    app.click("reading_left_out")
    click_cell(app, "reading_cells", 400, 49 + 28 * 9)
    expect(app.widget("reading_rows").locator("input")).to_have_value("10")
    app.click("reading_weights")
    app.sees("6 alternatives")
    app.screenshot("data-sheet")
    tree = app.project.hierarchy
    assert tree.groups[tree.root].weights == {"Quality": 2, "Price": 35}


def test_a_project_is_downloaded_deleted_opened_and_found_again(app):
    app.upload("suppliers.csv", SUPPLIERS)
    first, before = app.project.id, app.project.table
    app.click("project_menu")
    packed = app.download("download_project")
    app.page.get_by_text("Delete this project").click()
    app.click("delete_project")
    app.sees("Try an example")
    assert first not in [summary.id for summary in store.list_projects()]

    app.tab("Open a project file")
    app.send_file("open_file", "suppliers.lens", packed[:-30])
    app.sees("damaged")
    app.send_file("open_file", "suppliers.lens", packed)
    app.sees("6 alternatives")
    assert app.project.table.equals(before)

    second = app.project.id
    app.click("new_project")
    app.screenshot("welcome-back")
    app.click(f"recent_{second}")
    assert app.parameters["ws"] == second
