"""A hurried user: typing and leaving at once, double clicks, and two tabs."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.analysis.loans import loans
from tests.pages.tables import bids, suppliers
from tests.pages.test_cutoff import trained


def editor(app):
    return app.widget("yaml").locator("textarea")


def type_at_the_end(app, text):
    """It does not wait, and leaves the caret in the editor."""
    editor(app).press("Control+End")
    app.page.keyboard.insert_text(text)


def test_text_typed_just_before_leaving_is_kept_and_trained(app):
    project = suppliers((0, 1, "better"))
    app.visit("hierarchy", ws=project.id)
    type_at_the_end(app, "# tab\n")
    app.tab("Controls")
    app.tab("YAML")
    type_at_the_end(app, "# reload\n")
    app.refresh()
    type_at_the_end(app, "# page\n")
    app.go_to("Data")
    assert app.project.draft.endswith("# tab\n# reload\n# page\n")
    app.go_to("Hierarchy")
    for query in ("", f"?ws={project.id}"):  # As Streamlit does when the address reaches it in two parts.
        app.page.evaluate("address => history.pushState({}, '', address)", f"/hierarchy{query}")
    type_at_the_end(app, "# back\n")
    with app.server.paused():
        app.page.go_back()
        app.page.wait_for_function("!lensOutbox.timer")  # The pause after typing ends before the server answers.
    app.page.wait_for_function("!lensOutbox.entry")
    app.idle()
    assert editor(app).count() == 0
    app.sees("8 alternatives")
    app.go_to("Hierarchy")
    type_at_the_end(app, "groups: {Supplier score: {aggregator: weighted-sum}}\n")
    app.widget("next_train").locator("button").evaluate("button => button.click()")  # With no press and no blur.
    app.page.wait_for_url(re.compile("/train"))
    app.click("train")
    app.finish_jobs()
    assert app.project.shown.hierarchy_text.endswith("# back\ngroups: {Supplier score: {aggregator: weighted-sum}}\n")


def test_text_that_cannot_be_saved_is_kept_and_never_overwrites_another_tab_unasked(new_visitor):
    project, older, newer = suppliers((0, 1, "better")), new_visitor(), new_visitor()
    older.page.emulate_media(color_scheme="dark")
    older.page.add_init_script("BroadcastChannel = class { postMessage() {} }")  # As if in another browser.
    start = project.draft
    for app in (older, newer):
        app.visit("hierarchy", ws=project.id)
    newer.fill("yaml", f"{start}# newer\n")
    older.page.bring_to_front()
    older.fill("yaml", f"{start}# older\n")
    older.sees("was changed elsewhere")
    older.screenshot("unsaved-conflict")
    older.refresh()
    expect(editor(older)).to_have_value(f"{start}# older\n")
    assert older.project.draft == f"{start}# newer\n"
    older.click("keep_typed")
    assert older.project.draft == f"{start}# older\n"

    newer.page.bring_to_front()
    newer.fill("yaml", f"{start}# newer still\n")
    newer.click("discard_typed")
    expect(editor(newer)).to_have_value(f"{start}# older\n")

    lock = project.folder / "lock"
    lock.unlink(missing_ok=True)
    lock.mkdir()  # Now no change can be written, as on a full disk.
    newer.fill("yaml", f"{start}# no room\n")
    newer.sees("not saved yet")
    newer.screenshot("unsaved-disk")
    lock.rmdir()
    expect(newer.widget("unsaved")).to_have_count(0)
    assert newer.project.draft == f"{start}# no room\n"


def test_a_double_click_acts_once_while_steppers_and_quick_edits_all_count(app):
    app.visit("hierarchy", ws=bids().id)
    app.double_click("guide_0_drop", gap=300)
    assert list(app.project.hierarchy.criteria) == ["Lead time", "Support", "Founded", "Staff", "Phone"]
    app.widget("guide_0_from").locator("input").fill("1")
    app.widget("guide_0_to").locator("input").fill("30")
    app.fill("guide_3_to", "99")
    assert [app.project.hierarchy.criteria[name].range for name in ("Lead time", "Staff")] == [(1, 30), (10, 99)]
    app.page.set_viewport_size({"width": 1900, "height": 900})  # Narrow fields have no steppers.
    app.widget("guide_3_to").get_by_test_id("stNumberInputStepUp").click(click_count=3, delay=30)
    app.idle()
    assert app.project.hierarchy.criteria["Staff"].range == (10, 102)


def test_a_second_tab_follows_the_cutoff_so_its_download_is_not_stale(new_visitor):
    project, first, second = trained(loans()), new_visitor(), new_visitor()
    second.visit("ranking", ws=project.id, tab="download")
    first.visit("model", ws=project.id, tab="cutoff")
    first.fill("cost_accepting", "9")
    second.page.bring_to_front()
    second.sees("is at least 90%")
    second.idle()
    scores = pd.read_csv(io.BytesIO(second.download("download_csv")))
    assert scores["prediction"].eq("good").equals(scores["chance:good"] >= 0.9)
    assert "“good” where chance:good is at least 0.9," in second.download("download_key").decode()
