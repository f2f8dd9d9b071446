"""What surrounds every page: its look, and the libraries loading behind it."""

import importlib
import threading
from pathlib import Path

import streamlit as st

from hci_core.errors import InputError
from hci_core.projects import jobs
from pages.common.text import notice

_HERE = Path(__file__).parent
_FIRST_PAINT = 1.0  # seconds left to the first page before the slow imports begin


def dress() -> None:
    icon = str(_HERE / "icon.svg")
    st.set_page_config(page_title="Choquet Lens", page_icon=icon, layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "look.css")


def explain_error(error: Exception) -> bool:
    """The last resort for a refusal that no page caught, as in a widget's callback."""
    if not isinstance(error, InputError):
        return False
    notice(str(error), "error")
    st.button("Back to the page")
    return True


@st.cache_resource(show_spinner=False)
def warm_up() -> None:
    """Once a server, load torch here and in a worker while the visitor reads the first page."""
    jobs.warm_up()
    timer = threading.Timer(_FIRST_PAINT, importlib.import_module, ["hci_core.analysis.training"])
    timer.daemon = True
    timer.start()
