"""What surrounds every page: its look, and the slow imports, done in the background."""

import importlib
import os
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit import net_util

from hci_core.errors import InputError
from hci_core.projects import jobs, servers, store
from pages.common.text import notice

_HERE = Path(__file__).parent
_SLOW_IMPORT = "hci_core.present.report"  # Brings in torch, scikit-learn, plotly and most of the core.


def set_look() -> None:
    icon = str(_HERE / "icon.svg")
    st.set_page_config(page_title="Choquet Lens", page_icon=icon, layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "look.css")


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Leave this server's address in the data folder while it runs, for the next `choquet-lens` to mention."""
    # To judge a connection from an unknown origin, Streamlit would ask an outside service for its public address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # Torch's threads wait for each other, so with the browser on one core they took three times as long as one does.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    host, port = st.get_option("server.address") or "localhost", st.get_option("server.port")
    with servers.serving(store.home(), f"http://{f'[{host}]' if ':' in host else host}:{port}"):
        yield


def explain_error(error: Exception) -> bool:
    """The last resort for a refusal that no page caught, as in a widget's callback."""
    if not isinstance(error, InputError):
        return False
    notice(str(error), "error")
    st.button("Back to the page")
    return True


@contextmanager
def slow_imports(*, needed: bool) -> Iterator[None]:
    """Draw a page with the slow imports done first or, if it needs none, begun in the background once it is drawn.

    Waiting here also keeps a page from importing a part of torch while the background thread is halfway through it.
    """
    if needed:
        _start_worker()
        with st.spinner("Getting ready…"):
            importlib.import_module(_SLOW_IMPORT)
    try:
        yield
    finally:
        _start_worker()
        _import_in_background()


_start_worker = cache(jobs.warm_up)


@cache
def _import_in_background() -> None:
    threading.Thread(target=importlib.import_module, args=[_SLOW_IMPORT], daemon=True).start()
