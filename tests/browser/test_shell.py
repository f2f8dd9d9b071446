import psutil
from playwright.sync_api import expect

from hci_core.projects import servers, store

TABLE = b"name,size,cost\nA,1,5\nB,4,2\nC,3,3\n"


def test_a_cold_link_keeps_the_project_and_other_parameters(app):
    project = store.create("linked.csv", TABLE)
    app.visit("train", ws=project.id, node="Price")
    app.sees("Build the stated model")
    assert app.parameters == {"ws": project.id, "node": "Price"}
    app.go_to("Data")
    app.refresh()
    app.sees("3 alternatives")

    listening = psutil.Process(app.server.process.pid).net_connections()
    assert {link.laddr.ip for link in listening if link.status == "LISTEN"} == {"127.0.0.1"}
    assert servers.addresses(store.home()) == [app.server.url]


def test_names_are_shown_as_they_were_written(app):
    project = store.create("t.csv", TABLE)
    names = ("<b>x</b> ![a](b) =1+1", "$5 to $9 *a* a@b.org", ":smile: www.a.org -> b", "http://a.org :red[x] `1`")
    for name in names:
        project.rename(name)
    app.visit(ws=project.id)
    for name in reversed(names):
        title = app.page.get_by_role("heading", level=1)
        assert title.inner_text().replace("\u2060", "") == name
        expect(title.locator("a, b, img, em, code, .katex")).to_have_count(0)
        app.click("undo")
