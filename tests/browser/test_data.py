import numpy as np
import pandas as pd
from playwright.sync_api import expect

from hci_core.projects import runs, store

SUPPLIERS = "Supplier,Quality,Price\nAlba,9,80\nBrio,7,30\nCedar,4,20\nDune,8,55\nEmber,3,70\nFjord,6,60\n"


def scores(app):
    project = app.project
    shown = runs.OpenRun(project, project.shown)
    return shown.node_scores.iloc[:, 0].set_axis(shown.names)


def test_a_guess_is_shown_and_can_be_overruled(app):
    app.upload("t.csv", "Prices of 2024;;\nName;Size;Price\nA;1,5;5\nB;4,5;2\nC;3,5;3\nD;2,5;9\n")
    app.sees("4 alternatives, 3 columns")
    app.main.get_by_test_id("stDataFrame").hover()
    expect(app.main.get_by_role("button", name="Search")).to_be_visible()
    expect(app.main.get_by_role("button", name="Download")).to_have_count(0)  # It would export =1+1 as a formula.
    app.tab("How it was read")
    expect(app.widget("reading_separator").get_by_role("combobox")).to_have_attribute("placeholder", "Found: Semicolon")
    skip = app.widget("reading_skip_rows").get_by_role("combobox")
    skip.fill("4")
    skip.press("Enter")
    skip.blur()
    app.click("reading_apply")
    app.sees("3 alternatives, 3 columns")
    app.choose("typed_column", "Price")
    app.choose("column_type", "Text")
    app.screenshot("data-reading")
    assert app.project.table.to_dict("list") == {"Name": [*"ACD"], "Size": [1.5, 3.5, 2.5], "Price": [*"539"]}


def test_an_unreadable_file_is_explained_and_pasted_cells_get_a_target_with_ordered_classes(app):
    app.visit()
    app.send_file("upload", "page.csv", "<html><table></table></html>")
    app.sees("not a table")
    app.tab("Paste cells")
    app.fill("paste", "x\ty\tmedal\n1\t2\ttin\n2\t3\tzinc\n3\t1\ttin\n4\t4\tiron\n5\t5\tzinc\n")
    app.click("use_paste")
    app.choose("target", "medal")
    app.sees("Pick every class")
    for medal in ("iron", "zinc", "tin"):
        app.choose("class_order", medal)
    app.page.keyboard.press("Escape")
    app.click("reverse_classes")
    app.screenshot("data-target")
    assert app.project.hierarchy.target.levels == ("tin", "zinc", "iron")


def test_a_file_of_pairs_ranks_a_table_without_a_target(app):
    app.upload("suppliers.csv", SUPPLIERS)
    app.tab("Bring pairs")
    app.send_file("pairs_file", "pairs.csv", "better,worse\nBrio,Albaa\n")
    app.sees("not in the table")
    app.send_file("pairs_file", "pairs.csv", "better,worse\nBrio,Alba\nCedar,Fjord\nDune,Ember\nBrio,Dune\n")
    app.sees("gives 4 pairs")
    app.screenshot("data-pairs")
    app.click("train_on_pairs")
    app.sees("too little to learn from")
    score = scores(app)
    assert score["Brio"] > score["Dune"] > score["Ember"] and score["Cedar"] > score["Fjord"]
    app.go_to("Explain")
    app.sees(score.idxmax())


def test_survey_choices_train_a_ranker(app):
    values = np.random.default_rng(0).integers(10, 60, (60, 4))
    survey = pd.DataFrame(values, columns=["price1", "time1", "price2", "time2"])
    survey["choice"] = np.where(values @ [2, 1, -2, -1] < 0, 1, 2)
    survey["person"] = np.arange(60) // 4
    app.upload("survey.csv", survey.to_csv(index=False))
    app.sees("120 alternatives")
    app.choose("split_by", "person")
    app.screenshot("data-survey")
    app.train()
    app.sees("pairs in the right order")
    app.screenshot("train-pairs")
    model = runs.OpenRun(app.project, app.project.shown).model
    assert model.shapes_ == {"price": "decreasing", "time": "decreasing"} and model.hierarchy_.split_by == "person"
    app.go_to("Explain")
    app.sees(scores(app).idxmax())


def test_a_few_typed_ratings_score_the_rest(app):
    app.upload("suppliers.csv", SUPPLIERS)
    app.tab("Rate a few")
    for row, rating in {0: 5, 1: 9, 4: 1, 5: 4}.items():
        app.widget("ratings").locator(".dvn-scroller").dblclick(position={"x": 40, "y": 52 + 35 * row}, delay=50)
        cell = app.page.locator(".gdg-input")
        cell.fill(str(rating))
        cell.press("Enter")
        app.sees(f"Clear {1 + [0, 1, 4, 5].index(row)} rating")
        app.idle()
    app.screenshot("data-ratings")
    assert app.project.opinions.ratings == ((0, 5), (1, 9), (4, 1), (5, 4))
    app.train()
    score = scores(app)
    assert score["Brio"] > score["Dune"] > score["Ember"]
    app.go_to("Explain")
    app.sees(score.idxmax())


def test_a_project_is_downloaded_deleted_opened_and_found_again(app):
    app.upload("suppliers.csv", SUPPLIERS)
    app.train()
    app.sees("stated, not learned")
    app.screenshot("train-stated")
    first, before = app.project.id, scores(app)
    app.go_to("Data")
    app.click("project_menu")
    packed = app.download("download_project")
    app.page.get_by_text("Delete this project").click()
    app.screenshot("data-project")
    app.click("delete_project")
    app.sees("Try an example")
    assert first not in [summary.id for summary in store.list_projects()]

    app.tab("Open a project file")
    app.send_file("open_file", "suppliers.lens", packed[:-30])
    app.sees("damaged")
    app.send_file("open_file", "suppliers.lens", packed)
    app.sees("6 alternatives")
    assert scores(app).equals(before)

    second = app.project.id
    app.click("new_project")
    app.screenshot("welcome-back")
    app.click(f"recent_{second}")
    assert app.parameters["ws"] == second
