import re

from playwright.sync_api import expect

from hci_core.hierarchy import Hierarchy, Rule
from hci_core.projects import runs, store
from hci_core.projects.examples import examples

SUPPLIERS = """\
Supplier,Price,Lead time,Support,Founded,Staff,Phone
Acme,12.5,10,phone,2001-03-20,10,501
Birch,9.8,21,none,1995-07-14,90,502
Cobalt,15,4,on site,2015-01-31,35,503
Dune,11,14,phone,2010-11-25,60,504
"""
HOMES = "Surface,Garden,Garage,Price\n50,0,0,400\n110,150,1,500\n150,30,2,450\n"
HOMES_TREE = """\
tree: {Home: [{Comfort: [Surface, Garden, Garage]}, Price]}
criteria: {Surface: {label: Living area}}
groups: {Comfort: {weights: {Surface: 60, Garden: 25, Garage: 15}}}
"""


def open_page(app, example=None, table=None, text=None):
    project = examples()[example].create() if example else store.create("t.csv", table.encode(), hierarchy_text=text)
    app.visit("hierarchy", ws=project.id)
    return project


def select(app, label):
    app.card(label).click()
    app.idle()


def pick(app, key, *options):
    for option in options:
        box = app.widget(key).get_by_role("combobox")
        box.click()
        box.fill(option)
        app.page.get_by_role("option", name=option, exact=True).click()
        app.idle()
    app.page.keyboard.press("Escape")


def unfold(app, title):
    """Also waits out the animation and scrolls there, since a scroll closes any open list of options."""
    section = app.main.locator("details").filter(has=app.page.locator("summary", has_text=title))
    section.locator("summary").click()
    section.evaluate("part => Promise.allSettled(part.getAnimations().map(motion => motion.finished))")
    section.evaluate("part => part.scrollIntoView({block: 'center'})")
    app.idle()


def test_the_drawing_follows_the_text_and_outlasts_an_error(app):
    text = open_page(app, "cars").draft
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


def test_a_hierarchy_can_be_uploaded_downloaded_and_undone(app):
    before = open_page(app, "cars").draft
    text = "# mine, é\ntree:\n  Car: [Safety, Doors]\n"
    app.click("file_menu")
    app.send_file("upload_hierarchy", "mine.yaml", text.replace("\n", "\r\n").encode("utf-16"))
    expect(app.page.locator(".hci-card")).to_have_count(3)
    assert app.download("download_hierarchy").decode() == text
    app.page.keyboard.press("Escape")
    app.click("undo")
    expect(app.widget("yaml").locator("textarea")).to_have_value(before)


def test_controls_rearrange_the_tree_and_keep_the_comments(app):
    before = open_page(app, "cars").draft
    select(app, "Comfort")
    pick(app, "new_group_members", "Doors", "Seats")
    app.fill("new_group_name", "<b>Cabin</b> $5 to $9")
    app.screenshot("hierarchy-group")
    app.click("make_group")
    select(app, "Safety")
    app.choose("parent", "Car")
    app.click("criterion_reverse")
    app.choose("missing", "The worst value")
    app.screenshot("hierarchy-levels")
    select(app, "Boot size")
    app.click("drop_criterion")
    app.choose("add_criterion", "Boot")
    select(app, "Technical")
    unfold(app, "Name and place")
    app.fill("group_name", "Build")
    assert app.project.hierarchy.path("Doors") == ("Car", "Build", "Comfort", "<b>Cabin</b> $5 to $9", "Doors")
    app.click("dissolve")

    hierarchy = app.project.hierarchy
    assert hierarchy.children("Car") == ("Price", "Comfort", "Safety", "Boot")
    assert (hierarchy.criteria["Safety"].levels, hierarchy.criteria["Safety"].missing) == (
        ("high", "medium", "low"),
        "worst",
    )
    expect(app.card("<b>Cabin</b> $5 to $9")).to_be_visible()
    app.tab("YAML")
    assert re.findall("#.*", app.widget("yaml").locator("textarea").input_value()) == re.findall("#.*", before)


def test_controls_state_curves_weights_and_rules_and_refuse_a_contradiction(app):
    open_page(app, table=HOMES, text=HOMES_TREE)
    select(app, "Garden")
    app.choose("criterion_direction", "Lower is better")
    app.fill("criterion_to", "450")
    app.fill("unit", "sq m")
    unfold(app, "Fixed curve")
    app.screenshot("hierarchy-criterion")
    app.click("use_curve")
    garden = app.project.hierarchy.criteria["Garden"]
    assert (garden.shape, garden.unit, dict(garden.points)) == ("decreasing", "sq m", {"0": 1, "450": 0})

    select(app, "Comfort")
    unfold(app, "Weights")
    app.fill("weight_2", "160")
    expect(app.card("Living area")).to_contain_text("80%")
    unfold(app, "Rules and interactions")
    app.choose("rule_kind", "Either will do")
    app.click("add_rule")
    app.screenshot("hierarchy-rules")
    app.choose("rule_kind", "More important")
    app.choose("rule_first", "Garage")
    app.click("add_rule")
    app.sees("contradict")
    comfort = Hierarchy.from_yaml(app.project.draft).groups["Comfort"]
    assert (comfort.redundancy, comfort.more_important) == ((Rule("Surface", "Garden", 0.1),), ())
    app.click("remove_redundancy_0")
    app.choose("aggregator", "Nothing interacts (weighted sum)")
    expect(app.card("Comfort")).to_contain_text("weighted sum")


def test_a_table_with_no_target_is_guided_to_a_ranking(app):
    open_page(app, table=SUPPLIERS)
    expect(app.widget("guide_weights").locator("button")).to_be_disabled()
    app.screenshot("hierarchy-guide")
    app.choose("guide_0_direction", "Lower is better")
    app.fill("guide_0_to", "20")
    app.choose("guide_1_direction", "Lower is better")
    pick(app, "guide_2_order", "none", "phone", "on site")
    app.choose("guide_3_direction", "Higher is better")
    app.choose("guide_4_direction", "Best in between")
    app.fill("guide_4_turn", "40")
    app.click("guide_5_drop")
    app.screenshot("hierarchy-guide-done")
    app.click("guide_weights")
    app.fill("weight_2", "5")
    app.screenshot("hierarchy-weights")

    hierarchy = app.project.hierarchy
    assert [hierarchy.criteria[name].range for name in ("Price", "Lead time")] == [(9.8, 20), (4, 21)]
    assert hierarchy.criteria["Support"].levels == ("none", "phone", "on site")
    assert hierarchy.groups["Overall"].weights == {"Price": 1, "Lead time": 5, "Support": 1, "Founded": 1, "Staff": 1}
    assert hierarchy.criteria["Staff"].points == (("10", 0), ("40", 1), ("90", 0))
    app.click("guide_ranking")
    app.page.wait_for_url(re.compile("/explain"))
    app.idle()
    app.finish_jobs()
    opened = runs.OpenRun(app.project, app.project.shown)
    assert opened.names[opened.model.predict(opened.table).argmax()] == "Cobalt"
    app.sees("Cobalt")


def test_a_big_tree_starts_folded_and_works_by_keyboard(app):
    app.page.emulate_media(color_scheme="dark")
    groups = {
        f"Service in region {g}": [f"Share of late deliveries on route {g}{i}" for i in range(5)] for g in range(8)
    }
    columns = [name for names in groups.values() for name in names]
    table = "\n".join([",".join([*columns, "y"]), *(",".join([str(row)] * 41) for row in range(5))])
    tree = Hierarchy.of_columns(columns).regrouped({"Supplier": list(groups), **groups})
    open_page(app, table=table, text=tree.to_yaml() + "target: y\n")
    expect(app.page.locator(".hci-card").filter(visible=True)).to_have_count(9)

    app.card("Service in region 1").focus()
    for key in ("Tab", "Space", "Tab", "Enter"):
        app.page.keyboard.press(key)
    expect(app.card(columns[5])).to_have_attribute("aria-current", "true")
    expect(app.card(columns[5])).to_be_focused()
    expect(app.page.locator(".hci-card").filter(visible=True)).to_have_count(14)
    app.idle()
    app.screenshot("hierarchy-big")
