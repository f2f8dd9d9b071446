"""What the Ranking page says, where that needs no browser."""

import json
import re

from hci_core import robustness, stated_model
from hci_core.present.style import percent
from hci_core.projects import runs, store
from hci_core.projects.examples import examples
from tests.pages.visitor import Visitor


def opened(project):
    runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})
    return Visitor("ranking", project)


def test_the_tender_is_a_close_call_among_those_who_pass():
    project = examples()["tender"].create()
    app, model = opened(project), stated_model(project.hierarchy, project.table)
    assert "Helvany Energy comes first with 69.9 out of 100, 0.6 points ahead of Brackmoor Solar." in app.text
    assert "It is a close call" in app.text
    ranked, excluded = (table.value for table in app.test.dataframe[:2])
    assert ranked["Rank"].tolist() == [1, 2, 3, 4, 5] and "Safety certificate" in excluded["Why"].iloc[0]
    app.tab("ranking_question", "How firm is it?")
    assert "raising Cost from 40% to 41.6% of Bid puts Brackmoor Solar ahead" in app.text
    app.set("spread", 10)
    chance = robustness(model, project.table, 0.1).set_index("id").loc["Helvany Energy", "first"]
    for question in ("How firm is it?", "Who comes first?"):
        app.tab("ranking_question", question)
        assert f"off by up to 10%, the chance of first place is {percent(chance)} for Helvany Energy" in app.text
    app.click("next_explain")
    assert app.page == "explain" and "Helvany Energy scores 69.9 out of 100, 1st of 5" in app.text


def test_every_question_has_an_answer_when_nobody_passes():
    tree = (
        "tree: {All: [a, b]}\ncriteria: {a: {shape: increasing}, b: {shape: increasing}}\nrequire: {a: {at_least: 9}}"
    )
    app = opened(store.create("t.csv", b"a,b\n1,4\n2,3\n3,5\n", hierarchy_text=tree))
    assert "No alternative meets the requirements" in app.text
    for question in [tab.label for tab in app.test.tabs]:
        app.tab("ranking_question", question)
        assert sum("lens-lead" in element.proto.body for element in app.test.main.get("html")) == 1
        assert not re.search("leads|comes first", app.text) and not app.test.error


def test_long_headings_of_parts_fit_a_projector_differ_and_are_whole_on_hover():
    names = [f"Share of households with {what}" for what in ("water", "power", "heating", "a car", "a phone")]
    table = ",".join(names) + "\n1,2,3,4,5\n2,1,1,1,1\n"
    tree = f"tree: {{Index: {names}}}\ncriteria: { {name: {'shape': 'increasing'} for name in names} }"
    app = opened(store.create("index.csv", table.encode(), hierarchy_text=tree))
    columns = json.loads(app.test.dataframe[0].proto.columns)
    parts = [columns[f"from {name}"] for name in names]
    assert [part["label"].split()[-1].lstrip("…") for part in parts] == ["water", "power", "heating", "car", "phone"]
    assert [part["help"] for part in parts] == [f"from {name}" for name in names]
    assert {part["width"] for part in parts} == {168} and max(len(part["label"]) for part in parts) <= 25


def test_the_chart_marks_a_change_of_leader_where_the_sentence_puts_it():
    table = b"Name,Cost,Quality\nA,60,60\nB,0,90\nC,80,0\n"  # B passes A below a third, and C above three quarters.
    tree = "tree: {Bid: [Cost, Quality]}\nid: Name\ncriteria:\n"
    tree += "".join(f"  {name}: {{shape: increasing, range: [0, 100]}}\n" for name in ("Cost", "Quality"))
    app = opened(store.create("bids.csv", table, hierarchy_text=tree))
    app.tab("ranking_question", "What if this mattered more?")
    assert "Raised to 76%, C takes over. Lowered to 33%, B takes over." in app.text
    assert app.chart("leaders_chart")["data"][-1]["x"] == [33, 76]
