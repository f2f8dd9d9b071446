"""The downloads that score by themselves."""

import re

from hci_core import stated_model
from hci_core.export.workbook import book
from hci_core.projects import runs, store
from tests.pages.visitor import Visitor


def test_what_cannot_be_exported_says_why_in_place_of_its_button(monkeypatch):
    tree = "tree: {All: [a]}\ncriteria: {a: {shape: increasing}}\nrequire: {grade: {at_least: good}}"
    project = store.create("t.csv", b"a,grade\n1,poor\n2,good\n3,excellent\n", hierarchy_text=tree)
    runs.keep(project, stated_model(project.hierarchy, project.table), project.inputs, {})
    app = Visitor("model", project)

    def offered():
        app.test.session_state["takeaway_elsewhere"] = True
        app.run()
        return {button.proto.label for button in app.test.get("download_button")} & {"Live workbook", "SQL"}

    assert offered() == {"Live workbook"}
    assert "List the values that are accepted" in app.text and "Making it takes" not in app.text
    monkeypatch.setattr(book, "_FORMULAS_A_SECOND", 1)
    assert offered() and re.search(r"Making it takes about \d\d seconds", app.text)
    monkeypatch.setattr(book, "MAX_ROWS", 2)
    assert not offered()
    assert "at most 2 rows" in app.text
