"""What each value is worth: one criterion's curve, or them all."""

import plotly.graph_objects as go
import streamlit as st

from hci_core.analysis.stability import Stability
from hci_core.present.curves import curve_caption, curve_figure
from hci_core.present.importances import arbitrary_curves, criterion_sentences, in_order
from hci_core.projects.comparing import stability_of
from hci_core.projects.runs import OpenRun
from hci_core.tables.text import listed
from pages.common import text, view
from pages.common.charts import chart
from pages.common.checkup import checkup_of
from pages.model_page.effects import effects_of

_COLUMNS, _CURVES_A_PAGE = 3, 9  # More curves save paging, and each is a chart to draw.


def one(shown: OpenRun, name: str, stability: Stability | None) -> None:
    chart(_figure(shown, name, stability, 290), key="curve")
    text.sentence(" ".join(criterion_sentences(shown.model, name, effects_of(shown), stability, checkup_of(shown))))
    text.caption(curve_caption(stability is not None))


def show(shown: OpenRun) -> None:
    """In the headline's order, a page at a time. An arbitrary curve would only be misread, so it is left out."""
    model, effects, stability = shown.model, effects_of(shown), stability_of(shown)
    unused = arbitrary_curves(model, effects)
    names, start = [name for name in in_order(model, effects) if name not in unused], 0
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption(curve_caption(stability is not None))
        if len(names) > _CURVES_A_PAGE:
            start = _choose_page(len(names), key=f"curves_{shown.id}")
    names = names[start : start + _CURVES_A_PAGE]
    figures = shown.cached(
        ("curves", start, bool(stability)), lambda: [_figure(shown, name, stability, 230) for name in names]
    )
    for place, name in enumerate(names):
        if place % _COLUMNS == 0:
            columns = st.columns(_COLUMNS, gap="medium")
        with columns[place % _COLUMNS]:
            chart(figures[place], key=f"curve_{place}")
            text.sentence(" ".join(criterion_sentences(model, name, effects, None, checkup_of(shown), with_size=False)))
    if unused:
        labels = listed([*map(model.hierarchy_.label, unused)], most=len(unused))
        text.caption(f"Not drawn, for having next to no importance: {labels}.")


def _choose_page(count: int, *, key: str) -> int:
    """Returns the place of its first curve. `st.pagination` hides pages for want of room, and warns when it is set."""
    starts = dict(enumerate(range(0, count, _CURVES_A_PAGE), 1))

    def span(page: int) -> str:
        return "–".join(map(str, dict.fromkeys([starts[page] + 1, min(starts[page] + _CURVES_A_PAGE, count)])))

    chosen = view.choice("curves", starts, key=key)
    return starts[
        st.segmented_control("Curves", starts, format_func=span, required=True, label_visibility="collapsed", **chosen)
    ]


def _figure(shown: OpenRun, name: str, stability: Stability | None, height: int) -> go.Figure:
    return curve_figure(shown.model, name, shown.alternatives, stability=stability, height=height)
