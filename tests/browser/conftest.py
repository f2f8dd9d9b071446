"""Real Chromium against a real server. Ask for the `app` fixture; see `Dashboard` for what it can do.

A test fails if its page asks for anything beyond the server, or shows an exception. Set SCREENSHOTS to a folder to keep
what `Dashboard.screenshot` takes. Each pytest worker starts one browser and one server, when a test first needs them.
"""

import pytest

from tests.browser.dashboard import THRIFTY, Dashboard, Server, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium(THRIFTY) as launched:
        yield launched


@pytest.fixture(scope="session")
def server(data_folder):
    # pytest's workers fill the cores already, so joblib's would only add the time that they take to load torch.
    with Server(LOKY_MAX_CPU_COUNT="1") as shared:
        yield shared


@pytest.fixture(scope="session")
def resting_tab(browser, server):
    """Stays open on a page with no script, so that the process which the tests' tabs share outlives each of them."""
    page = browser.new_page()
    page.goto(f"{server.url}/_stcore/health")
    return page


@pytest.fixture
def new_visitor(browser, server, resting_tab):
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
        if page is not resting_tab:
            page.close()
    assert not faults


@pytest.fixture
def app(new_visitor):
    """A visitor with no project yet."""
    return new_visitor()
