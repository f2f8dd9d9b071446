"""What of the Preferences page needs a browser: its layout, its download, and a hurried hand."""

from playwright.sync_api import expect

from hci_core.projects import examples, opinions


def test_a_double_click_gives_one_answer_and_the_buttons_stay_in_view(app):
    app.visit("preferences", ws=examples.examples()["houses"].create().id)
    app.sees("The weights stated for House, Comfort and Location hold")
    first = app.page.locator(".lens-pair thead th").all_inner_texts()
    app.double_click("verdict_equal", gap=300)
    assert [answer.verdict for answer in app.project.answers] == ["equal"]
    app.screenshot("preferences_houses")
    expect(app.widget("verdict_equal")).to_be_in_viewport(ratio=1)
    header, row = app.download("download_answers").decode("utf-8-sig").splitlines()
    assert (header, row) == ("better,worse,about equal", ",".join([*first, "yes"]))

    app.double_click("verdict_better", gap=150)
    app.click("reverse_chosen")
    reversed_answer = opinions.in_words(app.project, app.project.answers[-1])
    expect(app.widget("past").get_by_role("combobox")).to_have_value(f"2. {reversed_answer}")
