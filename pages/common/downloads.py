"""The downloads: the report, a letter, the workbook, the CSV and the model file. Each is made when asked for."""

import re
from collections.abc import Callable
from typing import Literal

import numpy as np
import streamlit as st

from hci_core.analysis.comparison_result import Comparison
from hci_core.estimators.base import REFERENCES
from hci_core.explain.ranking import Ranking
from hci_core.explain.robustness import SPREAD
from hci_core.export import results
from hci_core.export.spreadsheet import CSV_TYPE, WORKBOOK_TYPE
from hci_core.present import report
from hci_core.present.alternative import reference_name
from hci_core.present.cautions import reasons_caution
from hci_core.present.chances import has_two_classes
from hci_core.present.cutoffs import cutoff_sentence
from hci_core.present.letter import letter_html
from hci_core.projects import comparing
from hci_core.projects.records import source_of
from hci_core.projects.runs import OpenRun
from pages.common import address, elsewhere
from pages.common.checkup import checkup_of
from pages.common.text import caption, literal

WIDTH = 480  # Pixels, of a column of the menu.
_MOST_OFFERED = 2000  # A longer list makes every click slow.
_LOOKS: dict[str, Literal["primary", "tertiary"]] = {"report": "primary", "key": "tertiary"}
_TYPES = {
    "report": "text/html",
    "letter": "text/html",
    "workbook": WORKBOOK_TYPE,
    "csv": CSV_TYPE,
    "key": CSV_TYPE,
    "model": "application/json",
}


def show(shown: OpenRun, spread: float = SPREAD) -> None:
    """The results, and beside them or else below, the model to score with elsewhere."""
    ranking, stem = shown.ranking, _stem(shown.project.name) or "model"
    if caution := reasons_caution(shown.model, most=4):
        st.markdown(f":orange[:material/warning:] {literal(caution)} The CSV itself does not say so.")
    if has_two_classes(shown.model):
        caption(cutoff_sentence(shown.model))
    with st.container(horizontal=True):
        with st.container(width=WIDTH):
            _results(shown, ranking, spread, stem)
        with st.container(width=WIDTH):
            elsewhere.show(ranking, stem)


def _results(shown: OpenRun, ranking: Ranking, spread: float, stem: str) -> None:
    first, cut = _first_choice(ranking), f"The best {_MOST_OFFERED:,} are listed. To add another, open it on Explain."
    buttons = st.container(horizontal=True)  # Above the list, which would cover them when it opens.
    picked = st.container(key="takeaway_choice").multiselect(
        "Alternatives to explain in the report",
        list(dict.fromkeys([*first, *ranking.order[:_MOST_OFFERED].tolist()])),
        first,
        format_func=ranking.titles.array.__getitem__,
        max_selections=report.MOST_CHOSEN,
        select_all=False,
        help=cut if len(ranking) > _MOST_OFFERED else None,
        key=f"takeaway_{shown.id}_{'_'.join(map(str, first))}",
    )
    against = st.selectbox(
        "Contributions in the report, Excel and CSV are against",
        REFERENCES,
        format_func=lambda name: f"The {reference_name(shown.model, name).lower()} alternative",
        key="takeaway_against",
        persist_state="session",
    )
    _button(
        "Key to the CSV's columns",
        "key",
        lambda: results.key_csv(ranking),
        f"{stem}-key.csv",
        help="What the pages call each column, and what it holds. The Excel file has this as a sheet.",
        icon="list",
    )
    if too_large := results.workbook_refusal(ranking):
        caption(too_large)
    stability = comparing.stability_of(shown)
    with buttons:
        _button(
            "Report",
            "report",
            lambda: _report(shown, ranking, picked, against, spread),
            f"{stem}-report.html",
            help="One page that opens in any browser with no network, and prints.",
            icon="description",
        )
        _button(
            "Excel",
            "workbook",
            lambda: results.results_workbook(ranking, against=against, stability=stability),
            f"{stem}-scores.xlsx",
            help="Scores, contributions, importances, interactions and curves, as values without formulas.",
            icon="table_view",
            disabled=bool(too_large),
        )
        _button(
            "CSV",
            "csv",
            lambda: results.results_csv(ranking, against=against),
            f"{stem}-scores.csv",
            help="Every alternative's scores, reasons and contributions.",
            icon="csv",
        )
        _button(
            "Model",
            "model",
            lambda: results.model_json(shown.model),
            f"{stem}-model.json",
            help="For scoring new tables with `choquet-lens score`, or in Python.",
            icon="data_object",
        )


def letter_button(ranking: Ranking, position: int, rival: int | None = None, *, against: str = "typical") -> None:
    rows = [position] if rival is None else [position, rival]
    others = "no other alternative" if rival is None else "this rival's name and values, and no other alternative's"
    _button(
        "Letter" if rival is None else "Letter with this rival",
        "letter",
        lambda: letter_html(ranking, position, rival, against=against).encode(),
        _stem(f"letter {' against '.join(ranking.names.iloc[rows])}") + ".html",
        help=f"A page to send to this alternative, with its scores and reasons. It shows {others}.",
        icon="mail",
        disabled=rival is not None and not ranking.has_values[rows].all(),
    )


def _stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-").lower()[:60]


def _first_choice(ranking: Ranking) -> list[int]:
    """The first three, and the one that Explain last showed."""
    explained = np.flatnonzero(ranking.names == address.get("alternative", page="Explain"))
    return list(dict.fromkeys([*ranking.order[:3].tolist(), *explained[:1].tolist()]))


def _button(
    label: str, key: str, make: Callable[[], bytes], name: str, *, help: str, icon: str, disabled: bool = False
) -> None:
    st.download_button(
        label,
        make,
        name,
        _TYPES[key],
        key=f"download_{key}",
        help=help,
        on_click="ignore",
        type=_LOOKS.get(key, "secondary"),
        icon=f":material/{icon}:",
        disabled=disabled,
    )


def _report(shown: OpenRun, ranking: Ranking, picked: list[int], against: str, spread: float) -> bytes:
    """Runs outside the page's script, so it draws nothing."""
    return report.report_html(
        ranking,
        title=shown.project.name,
        chosen=picked,
        against=against,
        spread=spread,
        held_out=shown.held_out,
        study=None if shown.held_out is None else shown.study,
        source=source_of(shown),
        comparison=_comparison(shown),
        stability=comparing.stability_of(shown),
        checkup=checkup_of(shown),
    ).encode()


def _comparison(shown: OpenRun) -> Comparison | None:
    """The project's comparison, if it was made on this run's table, tree and evidence."""
    attached = shown.project.attachment(comparing.COMPARISON)
    is_about_it = attached and attached.fingerprint == shown.run.inputs.fingerprint
    return comparing.comparison_of(shown.project) if is_about_it else None
