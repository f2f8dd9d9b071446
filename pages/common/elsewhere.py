"""The downloads that score by themselves: the workbook of formulas, and SQL."""

import streamlit as st

from hci_core.errors import InputError
from hci_core.explain.ranking import Ranking
from hci_core.export.spreadsheet import WORKBOOK_TYPE
from hci_core.export.sql.dialects import DIALECTS
from hci_core.export.workbook.book import LiveWorkbook
from pages.common.text import caption

_TABLE = "alternatives"
_LONG_WAIT = 3  # Seconds. For less, the button's own spinner says enough.


def show(ranking: Ranking, stem: str) -> None:
    """Nothing is worked out until it is opened. `stem` starts the files' names."""
    section = st.expander("Live workbook and SQL: score without this app", key="takeaway_elsewhere", on_change="rerun")
    if section.open:
        with section:
            _workbook(ranking, stem)
            _query(ranking, stem)


def _workbook(ranking: Ranking, stem: str) -> None:
    try:
        workbook = LiveWorkbook(ranking)
    except InputError as error:
        caption(str(error))
        return
    st.download_button(
        "Live workbook",
        workbook.content,
        f"{stem}-live.xlsx",
        WORKBOOK_TYPE,
        key="download_live",
        on_click="ignore",
        icon=":material/function:",
    )
    wait = f" Making it takes about {workbook.seconds:.0f} seconds." * (workbook.seconds >= _LONG_WAIT)
    caption(f"The model as ordinary formulas: change a cell or copy a row, and scores and ranks follow.{wait}")


def _query(ranking: Ranking, stem: str) -> None:
    row = st.container(horizontal=True)
    button = row.container(width="content")
    dialect = row.selectbox(
        "Database",
        list(DIALECTS),
        format_func=lambda name: f"for {DIALECTS[name].title}",
        key="takeaway_dialect",
        label_visibility="collapsed",
        width=180,
    )
    try:
        query = ranking.model.to_sql(_TABLE, dialect)
    except InputError as error:
        caption(str(error))
        return
    button.download_button(
        "SQL",
        f"{query}\n",
        f"{stem}-{dialect}.sql",
        "application/sql",
        key="download_sql",
        on_click="ignore",
        icon=":material/database:",
    )
    caption(f'One query that scores a table where it lies. Put its name in place of "{_TABLE}", in the first FROM.')
