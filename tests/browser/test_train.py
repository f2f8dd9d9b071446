from playwright.sync_api import expect

from hci_core.projects.examples import examples

CURVE = 'path[stroke-width="2.5"]'


def curves_are_live(app):
    expect(app.widget("live_loss").locator(CURVE).first).to_be_attached()


def curves_grow_in_place(app):
    drawing = app.widget("live_loss").locator("svg", has=app.page.locator(CURVE))
    first = drawing.element_handle()
    for _ in range(2):
        expect(drawing).not_to_have_js_property("innerHTML", drawing.inner_html())
    assert first.evaluate("drawing => drawing.isConnected")


def test_a_run_outlasts_a_page_switch_a_reload_and_a_double_stop_and_is_missed_when_the_server_is_killed(app):
    app.visit("train", ws=examples()["computers"].create().id)
    app.click("advanced")
    app.widget("optimizer").get_by_text("Adam").click()
    app.idle()
    app.fill("n_starts", "50")
    app.screenshot("train-advanced")
    app.click("advanced")
    app.widget("train").locator("button").click()
    curves_are_live(app)
    curves_grow_in_place(app)
    app.go_to("Data")
    app.page.go_back()
    curves_are_live(app)
    app.page.reload()
    curves_are_live(app)
    app.widget("advanced").locator("button").filter(visible=True).first.click()
    expect(app.widget("optimizer").get_by_role("radio", name="Adam")).to_be_checked()
    app.page.keyboard.press("Escape")
    app.screenshot("train-live")
    app.double_click("stop_train")
    app.sees("Training was stopped")
    expect(app.widget("loss").locator(".js-line").first).to_be_attached()
    app.screenshot("train-stopped")
    before = app.project.state
    assert app.project.shown.stopped and app.project.shown.settings["optimizer"] == "adam"

    app.widget("train").locator("button").click()
    curves_are_live(app)
    app.server.kill()
    app.server.start()
    app.refresh()
    app.sees("Training was stopped")
    app.sees("The training was lost")
    app.screenshot("train-lost")
    assert app.project.state == before
