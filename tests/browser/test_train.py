from playwright.sync_api import expect

from hci_core.hierarchy import editing
from hci_core.projects.examples import examples


def start_a_long_run(app):
    app.choose("optimizer", "The paper's (Adam, slower)")
    app.click("advanced")
    app.fill("n_starts", "50")
    app.screenshot("train-advanced")
    app.click("advanced")
    app.widget("train").locator("button").click()
    expect(app.widget("live_loss").locator(".js-line").first).to_be_attached()


def test_an_uploaded_table_is_trained_tested_and_then_goes_out_of_date(app):
    app.upload("cars.csv", examples()["cars"].path.with_suffix(".csv").read_bytes())
    app.choose("target", "Verdict")
    app.train()
    app.sees("picks the right class")
    expect(app.widget("loss").locator(".js-line").first).to_be_attached()
    expect(app.widget("held_out")).to_contain_text("very good")
    app.screenshot("train")

    project = app.project
    project.set_hierarchy(editing.drop_criterion(project.draft, "Doors"))
    app.refresh()
    app.sees("out of date: the hierarchy has changed")


def test_a_run_survives_a_page_switch_and_a_refresh_and_stop_keeps_its_model(app):
    app.visit("train", ws=examples()["computers"].create().id)
    start_a_long_run(app)
    app.go_to("Data")
    app.go_to("Train")
    app.page.reload()
    expect(app.widget("live_loss").locator(".js-line").first).to_be_attached()
    expect(app.widget("optimizer").get_by_role("combobox")).to_have_value("The paper's (Adam, slower)")
    app.screenshot("train-live")
    app.widget("stop_train").locator("button").click()
    app.sees("Training was stopped")
    app.screenshot("train-stopped")
    assert app.project.shown.stopped and app.project.shown.settings["optimizer"] == "adam"


def test_work_is_found_again_after_the_server_is_killed_during_a_run(app):
    app.visit("train", ws=examples()["computers"].create().id)
    app.click("train")
    app.finish_jobs()
    before = app.project.state
    start_a_long_run(app)
    app.server.kill()
    app.server.start()
    app.refresh()
    app.sees("it had not seen, the model misses")
    assert app.project.state == before
