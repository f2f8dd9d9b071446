"""The dashboard with no browser, through Streamlit's AppTest. A step costs a fraction of a click in Chromium.

    app = Visitor("hierarchy", project)
    app.set("parent", "Car")
    app.click("undo")
    assert "Safety" in app.text

Each `Visitor` is a tab of its own. It runs no script of the browser's and no timer, and cannot click a chart or a card.
"""

import html
import json
import re
from pathlib import Path

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Widget
from streamlit.util import calc_hash

from hci_core.projects import jobs, store
from pages.common.navigation import PAGES

PATIENCE = 120  # seconds; generous, since only a failing test waits it out
_TEXTS = ("title", "subheader", "markdown", "caption", "text", "code", "info", "success", "warning", "error")


def plain(markdown):
    """Undo `literal`."""
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def _words(markup):
    return html.unescape(re.sub(r"(?s)<style.*?</style>|<.*?>", " ", markup))


class Visitor:
    """`test` is the AppTest. The methods that act also run the app, and fail if it shows an exception."""

    def __init__(self, page="data", project=None, **parameters):
        self.test = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=PATIENCE)
        self.test._bidi_component_manager = BidiComponentManager()  # Else it searches every package for components.
        self.test.query_params.update(parameters | ({"ws": project.id} if project else {}))
        self.go_to(page)

    def run(self):
        self.test.run()
        assert not self.test.exception, self.test.exception[0].stack_trace

    def go_to(self, page):
        self.test._page_hash = calc_hash(page)
        self.run()

    @property
    def project(self):
        return store.open_project(self.test.session_state["ws"])

    @property
    def page(self):
        return next(name for name in PAGES if calc_hash(name) == self.test._finished_page_script_hash)

    @property
    def text(self):
        """All that is written on the page, but for widgets, tables, charts and toasts."""
        written = [plain(element.value) for kind in _TEXTS for element in self.test.get(kind)]
        return "\n".join([*written, *(_words(element.proto.body) for element in self.test.get("html"))])

    @property
    def toasts(self):
        return " ".join(plain(toast.value) for toast in self.test.toast)

    def chart(self, key):
        """A plotly chart's figure, as JSON."""
        return json.loads(self._keyed("plotly_chart", key).spec)

    def drawn(self, key):
        """The words in the drawing of a tree."""
        return _words(json.loads(self._keyed("bidi_component", key).json)["html"])

    def _keyed(self, kind, key):
        return next(element.proto for element in self.test.get(kind) if element.proto.id.endswith(f"-{key}"))

    def widgets(self, key):
        """By their key, less any subject that `keyed` has added."""
        found = (element for element in self.test.main if isinstance(element, Widget))
        return [widget for widget in found if (widget.key or "").split("--")[0] == key]

    def widget(self, key):
        found = self.widgets(key)
        assert found, f"There is no widget {key!r} on this page:\n{self.text}"
        return found[0]

    def label(self, key):
        return plain(self.widget(key).label)

    def click(self, key):
        assert not self.widget(key).disabled
        self.widget(key).click()
        self.run()

    def set(self, key, value):
        """Give a widget a value: the option itself, not its label. An uploader takes (name, bytes, type)."""
        self.widget(key).set_value(value)
        self.run()

    def tab(self, key, label):
        """Open a tab of the `st.tabs` with this key. AppTest cannot, so it is reported as by a browser."""
        found = (block.proto.tab_container.id for block in self.test.get("tab_container"))
        states = self.test._tree.get_widget_states()
        states.widgets.add(id=next(name for name in found if name.endswith(f"-{key}")), string_value=label)
        self.test._run(states)
        assert not self.test.exception, self.test.exception[0].stack_trace

    def reloaded(self):
        """Another tab, opened at this one's address."""
        return Visitor(self.page, **self.test.query_params)

    def finish_jobs(self):
        for (owner, _), job in list(jobs._jobs.items()):
            if owner == self.project.id:
                assert job.wait(PATIENCE)
        self.run()
