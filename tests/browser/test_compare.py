"""The Compare page, as a user walks it."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from hci_core.projects import comparing, store

TREE = """# My own note.
tree:
  Offer:
    - Product: [quality, design]
    - Service: [speed, support]
target: {column: rating}
id: name
"""
HOSTILE = "<b>x</b> $5 to $9"


def offers(tree=TREE):
    """Ratings that need a good product and good service, where either member of a group will do."""
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.random((240, 4)).round(2), columns=["quality", "design", "speed", "support"])
    product, service = table[["quality", "design"]].max(axis=1), table[["speed", "support"]].max(axis=1)
    table["rating"] = (10 * np.minimum(product, service) + generator.normal(0, 0.2, len(table))).round(2)
    table["name"] = [f"Offer {number}" for number in table.index]
    return store.create("offers.csv", table.to_csv(index=False).encode(), hierarchy_text=tree)


def stop_after(app, key, progress, result):
    """Press Stop once the job has got far enough, unless it ends first, and wait for its result."""
    app.sees(re.compile(f"{progress}|{re.escape(result)}"))
    app.widget(f"stop_{key}").locator("button").evaluate_all("buttons => buttons[0]?.click()")
    app.sees(result)
    app.idle()


def test_one_click_gives_a_verdict_and_two_runs_to_look_into(app):
    app.visit("compare", ws=offers().id)
    app.click("compare_options")
    app.fill("splits", "5")
    app.page.keyboard.press("Escape")
    app.click("compare")
    app.sees("the hierarchy is better")
    app.sees(re.compile("Readability"))
    assert comparing.comparison_of(app.project).splits == 5
    assert [run.name for run in app.project.runs] == ["Hierarchy", "Flat"]
    app.refresh()
    app.sees("the hierarchy is better")
    app.screenshot("compare_verdict")

    app.tab("Check-up")
    app.sees("nothing to worry about")
    app.click("start_stability")
    stop_after(app, "stability", r"Refit [1-9]\d of", "Each range holds 90%")
    app.screenshot("compare_checkup")

    app.tab("Runs")
    app.choose("kept_run", "Flat")
    app.fill("run_name", HOSTILE)
    expect(app.widget("kept_run").get_by_role("combobox")).to_have_value(HOSTILE)
    app.screenshot("compare_runs")
    app.tab("Side by side")
    app.sees("of all pairs of alternatives alike")
    app.screenshot("compare_sides")
    app.widget("curves").scroll_into_view_if_needed()
    app.screenshot("compare_curves")
    app.click("duel")
    stop_after(app, "duel", r"Tested on ([5-9]|\d\d) of", f"less error than “{HOSTILE}”")
    mover = app.page.locator("[class*=st-key-explain_1_]").first
    row = re.search(r"st-key-explain_1_(\d+)", mover.get_attribute("class"))[1]
    mover.locator("button").first.click()
    app.page.wait_for_url(re.compile("/explain"))
    app.idle()
    app.sees(re.compile(rf"Offer {row}\b"))
    app.sees(f"You are looking at “{HOSTILE}”, which was made with another hierarchy.")
    expect(app.main).not_to_contain_text("out of date")
    app.click("way_back")
    assert app.project.shown.name == "Hierarchy"

    app.go_to("Compare")
    app.tab("Runs")
    app.choose("kept_run", HOSTILE)
    app.click("restore_run")
    assert list(app.project.hierarchy.groups) == ["Offer"]
    app.click("delete_run")
    assert [run.name for run in app.project.runs] == ["Hierarchy"]
    app.tab("Verdict")
    app.sees("This comparison is out of date")


def test_a_suggestion_goes_into_the_editor_and_can_be_undone(app):
    flat = TREE.replace("Product: [quality, design]", "quality\n    - design")
    app.visit("hierarchy", ws=offers(flat).id)
    app.screenshot("hierarchy_offer")
    app.click("offer_suggestion")
    expect(app.page.get_by_text("the suggested hierarchy is better")).to_be_visible()
    app.idle()
    app.screenshot("suggestion")
    app.click("use_suggestion")
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    assert app.project.hierarchy.children("Offer") == ("quality and design", "Service")
    assert "# My own note." in app.project.draft
    app.go_to("Compare")
    app.tab("Suggestion")
    app.sees("This is your hierarchy now")
    app.go_to("Hierarchy")
    app.click("undo")
    assert app.project.draft == flat
