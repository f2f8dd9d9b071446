"""The Preferences page, from a table with no target to an explained ranking."""

import re

from playwright.sync_api import expect

from hci_core.projects import answers, examples, opinions, runs, store
from pages.hierarchy_page.direction import DIRECTIONS

SUPPLIERS = {
    "Alder": (120, 9, 71),
    "Birch & <b>Co</b>": (95, 21, 64),
    "=Cedar": (150, 4, 93),
    "Elm $5 to $9": (88, 30, 55),
    "Hazel": (135, 14, 97),
    "Larch": (105, 6, 52),
    "Maple": (160, 25, 60),
    "Rowan": (110, 17, 82),
}
TABLE = "Supplier,Cost,Days,Quality\n" + "".join(f"{n},{c},{d},{q}\n" for n, (c, d, q) in SUPPLIERS.items())
TREE = """
tree: {Supplier score: [Cost, Days, Quality]}
criteria:
  Cost: {shape: decreasing, unit: €, label: Unit cost}
  Days: {shape: decreasing}
  Quality: {shape: increasing}
id: Supplier
"""


def worth(name):
    """A buyer who cares mostly about cost."""
    cost, days, quality = SUPPLIERS[name]
    return -cost - 0.3 * days + 0.2 * quality


def asked(app):
    return app.page.locator(".lens-pair thead th").all_inner_texts()


def answer_as_the_buyer(app):
    first, second = asked(app)
    app.click("verdict_better" if worth(first) > worth(second) else "verdict_worse")


def open_suppliers(app, *said, tree=TREE):
    project = store.create("suppliers.csv", TABLE.encode(), hierarchy_text=tree)
    for answer in said:
        opinions.answer(project, *answer)
    app.visit("preferences", ws=project.id)


def test_a_table_without_a_target_reaches_an_explained_ranking_through_answers(app):
    app.upload("suppliers.csv", TABLE)
    app.go_to("Preferences")
    app.sees("First, say which way is better")
    app.screenshot("preferences_directions")
    app.click("state_directions")
    for position, direction in enumerate(("decreasing", "decreasing", "increasing")):
        app.choose(f"guide_{position}_direction", DIRECTIONS[direction])
    app.go_to("Preferences")
    app.screenshot("preferences_first")
    seen = []
    while asked(app):
        assert set(asked(app)) not in seen
        seen.append(set(asked(app)))
        assert {"Maple", "Rowan"} not in seen  # Rowan is better on everything.
        expect(app.page.locator(".lens-pair .ahead").first).to_contain_text("ahead")
        answer_as_the_buyer(app)
        if len(seen) == 5:
            app.screenshot("preferences_asking")
    app.sees("Nothing useful is left to ask")
    app.screenshot("preferences_done")

    project = app.project
    assert [run.name for run in project.runs] == [answers.RUN_NAME]
    assert not project.changes_since(project.shown)
    scores = runs.OpenRun(project, project.shown).model.predict(project.table)
    best = max(SUPPLIERS, key=worth)
    assert project.names[scores.argmax()] == best
    app.click("explain")
    app.page.wait_for_url(re.compile("/explain"))
    app.sees(best)


def test_skip_undo_and_a_tie_survive_a_refresh_and_download(app):
    open_suppliers(app)
    app.sees("Unit cost")
    app.sees(re.compile(r"€\d+"))
    first = asked(app)
    app.click("skip")
    assert asked(app) != first
    app.click("undo")
    assert asked(app) == first
    app.click("verdict_equal")
    app.refresh()
    app.sees("Question 2")
    assert [answer.verdict for answer in app.project.answers] == ["equal"]
    header, row = app.download("download_answers").decode("utf-8-sig").splitlines()
    assert (header, row) == ("better,worse,about equal", ",".join([*first, "yes"]))
    app.click("undo")
    assert asked(app) == first
    assert not app.project.runs


def test_answers_that_do_not_fit_can_be_reversed_or_withdrawn(app):
    open_suppliers(app, (0, 1, "better"), (1, 2, "better"), (2, 0, "better"), (6, 7, "better"))
    app.sees("4 answers do not fit")
    app.sees("But Rowan is at least as good on every criterion.")
    app.sees("the rest put Alder above Birch & <b>Co</b> above =Cedar")
    app.widget("download_answers").scroll_into_view_if_needed()
    app.screenshot("preferences_conflicts")
    app.click("reverse_0")
    app.click("withdraw_0")
    assert [opinions.pair_of(answer) for answer in app.project.answers] == [(0, 1), (1, 2), (7, 6)]
    expect(app.main.get_by_text("That makes a circle")).to_have_count(0)


def test_a_pair_of_ones_own_is_learned_from_in_place_of_the_target(app):
    open_suppliers(
        app, tree=TREE.replace(", Quality]", "]").replace("  Quality: {shape: increasing}", "target: {column: Quality}")
    )
    app.sees("ignores the column “Quality”")
    assert app.project.inputs.source == "target"
    app.click("pick")
    for name in ("Hazel", "Alder"):
        app.widget("pick_0").get_by_role("combobox").fill(name)
        app.page.get_by_role("option", name=name, exact=True).click()
        app.idle()
    assert asked(app) == ["Hazel", "Alder"]
    app.screenshot("preferences_target")
    app.click("verdict_worse")
    assert opinions.pair_of(*app.project.answers) == (0, 4)
    assert app.project.shown.inputs.source == "pairs"


def test_stated_weights_are_said_to_hold_and_the_buttons_stay_in_view(app):
    app.visit("preferences", ws=examples.examples()["houses"].create().id)
    app.sees("The weights stated for House, Comfort and Location hold")
    app.click("verdict_better")
    app.screenshot("preferences_houses")
    expect(app.widget("verdict_equal")).to_be_in_viewport(ratio=1)
