"""The first screen: an example, a table of one's own, or earlier work."""

from pathlib import Path

import streamlit as st

from hci_core.errors import InputError
from hci_core.present.style import count, shorten
from hci_core.projects import archive, runs, store
from hci_core.projects.examples import examples
from hci_core.projects.project import Project
from hci_core.tables import ReadOptions
from pages.common import text
from pages.common.navigation import go_to
from pages.common.session import is_private_server, use_project
from pages.data_page.reading import options_form

_ICONS = {"cars": "directions_car", "fuel": "local_gas_station", "computers": "memory", "houses": "home"}


def welcome() -> None:
    st.title("Learn a score you can explain", anchor=False)
    text.sentence(
        "Bring a table of alternatives, such as cars, suppliers or houses, and arrange its columns in a tree. "
        "Choquet Lens scores each one and shows why, from the top of the tree down to a single cell.",
        lead=True,
    )
    text.heading("Try an example")
    _examples()
    own, earlier = st.columns([3, 2], gap="large")
    with own:
        text.heading("Or bring your own table")
        _own_table()
    with earlier:
        text.heading("Carry on with a project")
        _earlier_work()


def _examples() -> None:
    found = examples()
    for column, example in zip(st.columns(len(found)), found.values(), strict=True):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.markdown(
                f":primary[:material/{_ICONS.get(example.name, 'table')}:] **{text.literal(example.title)}**  \n"
                f":small[{text.literal(example.description)}]"
            )
            kind = "primary" if example.name == "cars" else "secondary"
            clicked = st.button(f"Open {example.title.lower()}", key=f"example_{example.name}", type=kind)  # type: ignore[arg-type]
        if clicked:
            with column, st.spinner("Opening…"):
                project = example.create()
                runs.start_training(project)
            use_project(project)
            go_to("explain")


def _own_table() -> None:
    upload, paste = st.tabs(["Upload a file", "Paste cells"])
    with upload:
        file = st.file_uploader("CSV, Excel, OpenDocument or Parquet, with one row for each alternative", key="upload")
        if file:
            _start(file.name, file.getvalue(), key="upload")
    with paste:
        cells = st.text_area("Copy cells from a spreadsheet, with their headers, and paste them here", key="paste")
        if st.button("Use these cells", key="use_paste"):
            st.session_state["pasted"] = cells
        if st.session_state.get("pasted") == cells:
            _start("Pasted table", cells.encode(), key="paste")


def _start(name: str, content: bytes, *, key: str) -> None:
    """Where the guesses fail, the user can overrule them and try again."""

    def create(options: ReadOptions) -> None:
        with st.spinner("Reading the file…"):
            is_project = name.lower().endswith(archive.SUFFIX)
            title = Path(name).stem.replace("_", " ").strip() or None
            project = (
                store.import_project(content)
                if is_project
                else store.create(name, content, options=options, name=title)
            )
        _enter(project)

    try:
        create(ReadOptions())
    except InputError as error:
        text.notice(str(error), "error")
        with st.expander("Say how to read it"):
            options_form(ReadOptions(), None, create, key=f"retry_{key}")


def _earlier_work() -> None:
    recent = store.list_projects() if is_private_server() else []
    tabs = st.tabs(["Recent", "Open a project file"] if recent else ["Open a project file"])
    with tabs[-1], text.refusals():
        if file := st.file_uploader(f"A {archive.SUFFIX} file saved with “Download project”", key="open_file"):
            with st.spinner("Checking the project…"):
                project = store.import_project(file.getvalue())
            _enter(project)
    if recent:
        with tabs[0], st.container(height=190 if len(recent) > 4 else "content", border=False, gap=None):
            for summary in recent:
                _recent(summary)


def _recent(summary: store.Summary) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", wrap=False):
        label = text.literal(shorten(summary.name, 30))
        chosen = st.button(label, key=f"recent_{summary.id}", type="tertiary", icon=":material/folder_open:")
        st.caption(f"{count(summary.n_runs, 'run')} · {summary.changed:%d %b, %H:%M}", width="content")
    if chosen:
        _enter(store.open_project(summary.id))


def _enter(project: Project) -> None:
    use_project(project)
    st.rerun()
