"""What of the Hierarchy page needs a browser: the editor and the drawing."""

import re

from playwright.sync_api import expect

from hci_core.hierarchy import Hierarchy
from hci_core.projects import store
from hci_core.projects.examples import examples


def test_the_drawing_follows_the_text_and_outlasts_an_error(app):
    app.visit("hierarchy", ws=examples()["cars"].create().id)
    text = app.project.draft
    area = app.widget("yaml").locator("textarea")
    app.screenshot("hierarchy")
    assert app.page.locator(".hci-tree").evaluate("tree => tree.scrollWidth <= tree.clientWidth")

    start = text.index("Comfort:")
    area.focus()
    area.evaluate(f"area => area.setSelectionRange({start}, {start + len('Comfort')})")
    app.page.keyboard.type("Ro")
    expect(app.card("Ro")).to_be_visible()
    app.page.keyboard.type("om")  # The redraw took neither the focus nor the caret.
    expect(app.card("Room")).to_be_visible()

    app.fill("yaml", text.replace("- Comfort:", "- Room:").replace("Safety", "Safty"))
    app.sees(re.compile(r"Line 9:.*Did you mean .Safety"))
    expect(app.widget("yaml").locator(".fault")).to_have_text("- Safty")
    app.screenshot("hierarchy-error")
    app.refresh()
    expect(area).to_have_value(re.compile("Safty"))
    expect(app.card("Safety")).to_be_visible()

    app.click("discard")
    expect(area).to_have_value(text.replace("- Comfort:", "- Room:"))
    app.click("file_menu")
    assert app.download("download_hierarchy").decode() == area.input_value()
    app.click("undo")
    expect(area).to_have_value(re.compile("Safty"))


def test_a_big_tree_starts_folded_and_works_by_keyboard(app):
    app.page.emulate_media(color_scheme="dark")
    groups = {
        f"Service in region {g}": [f"Share of late deliveries on route {g}{i}" for i in range(5)] for g in range(8)
    }
    columns = [name for names in groups.values() for name in names]
    table = "\n".join([",".join([*columns, "y"]), *(",".join([str(row)] * 41) for row in range(5))])
    tree = Hierarchy.of_columns(columns).regrouped({"Supplier": list(groups), **groups})
    app.visit("hierarchy", ws=store.create("t.csv", table.encode(), hierarchy_text=tree.to_yaml() + "target: y\n").id)
    expect(app.page.locator(".hci-card").filter(visible=True)).to_have_count(9)

    app.card("Service in region 1").focus()
    for key in ("Tab", "Space", "Tab", "Enter"):
        app.page.keyboard.press(key)
    expect(app.card(columns[5])).to_have_attribute("aria-current", "true")
    expect(app.card(columns[5])).to_be_focused()
    expect(app.page.locator(".hci-card").filter(visible=True)).to_have_count(14)
    app.idle()
    app.screenshot("hierarchy-big")
