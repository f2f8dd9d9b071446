"""The dashboard's router. Start it with `choquet-lens`."""

import streamlit as st

from pages.common import controls, navigation, session, shell
from pages.common.text import refusals


def main() -> None:
    shell.set_look()
    page = st.navigation(navigation.all_pages(), position="top")
    with st.container():  # Always there, so that a message moves no widget and resets none.
        session.attach_project()
        controls.show_refusal()
    with shell.slow_imports(needed=page.title != "Data"), refusals():
        page.run()


app = st.App(main, on_script_error=shell.explain_error)
