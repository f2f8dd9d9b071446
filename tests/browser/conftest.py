"""Real Chromium against a real server. Ask for the `app` fixture; see `Dashboard` for what it can do.

A test fails if its page asks for anything beyond the server, or shows an exception. Set SCREENSHOTS to a folder to keep
what `Dashboard.screenshot` takes.
"""

import pytest

from tests.browser.dashboard import Dashboard, Server, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(data_folder):
    with Server() as shared:
        yield shared


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors, each in a tab of its own."""
    visitors = []

    def make():
        visitors.append(Dashboard(browser, server))
        return visitors[-1]

    yield make
    faults = []
    for visitor in visitors:
        faults += visitor.outside_requests + visitor.page.get_by_test_id("stException").all_inner_texts()
    for page in browser.pages:
        page.close()
    assert not faults


@pytest.fixture
def app(new_visitor):
    """A visitor with no project yet."""
    return new_visitor()
