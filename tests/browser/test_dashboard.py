"""The waiting that every other browser test relies on."""

import threading

import psutil

from hci_core.projects import store


def test_a_click_waits_for_a_server_that_is_slow_to_begin(app):
    app.visit(ws=store.create("t.csv", b"name,size,cost\nA,1,5\nB,4,2\nC,3,3\n").id)
    server = psutil.Process(app.server.process.pid)
    server.suspend()
    pause = threading.Timer(1.5, server.resume)
    pause.start()
    try:
        app.click("new_project")
        assert "ws" not in app.parameters
    finally:
        pause.join()
