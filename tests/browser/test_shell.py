import psutil
from playwright.sync_api import expect

from hci_core.projects import runs, store

TABLE = b"name,size,cost\nA,1,5\nB,4,2\nC,3,3\n"


def test_a_cold_deep_link_without_a_project_says_what_to_do(app):
    app.visit("train")
    app.sees("There is no table yet")
    app.click("next_data")
    app.sees("Try an example")
    app.screenshot("welcome")
    listening = psutil.Process(app.server.process.pid).net_connections()
    assert {link.laddr.ip for link in listening if link.status == "LISTEN"} == {"127.0.0.1"}

    app.visit("train", ws="0" * 32)
    app.sees("There is no project at this link")


def test_the_link_keeps_the_project_and_other_parameters(app):
    project = store.create("linked.csv", TABLE)
    app.visit("train", ws=project.id, node="Price")
    app.sees("Build the stated model")
    assert app.parameters == {"ws": project.id, "node": "Price"}
    app.go_to("Data")
    app.refresh()
    app.sees("3 alternatives")


def test_two_visitors_at_once_each_get_their_own_example_trained(new_visitor):
    visitors = {"houses": new_visitor(), "computers": new_visitor()}
    for visitor in visitors.values():
        visitor.visit()
    for name, visitor in visitors.items():
        visitor.widget(f"example_{name}").locator("button").click()
    for name, visitor in visitors.items():
        visitor.page.wait_for_url("**/explain?*")
        visitor.idle()
        visitor.finish_jobs()
        project = visitor.project
        assert project.name.lower() == name and len(project.runs) == 1
        assert runs.OpenRun(project, project.shown).model.kind == ("stated" if name == "houses" else "regression")


def test_names_are_shown_as_they_were_written(app):
    project = store.create("t.csv", TABLE)
    for name in ("<b>x</b> ![a](b) $5 to $9 =1+1", ":smile: www.a.org -> *a* a@b.org", "http://a.org :red[x] `1`"):
        project.rename(name)
        app.visit(ws=project.id)
        title = app.page.get_by_role("heading", level=1)
        assert title.inner_text().replace("\u2060", "") == name
        expect(title.locator("a, b, img, em, code, .katex")).to_have_count(0)
