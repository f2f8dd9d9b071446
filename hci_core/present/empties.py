"""What an empty cell is worth, in words and on a criterion's curve."""

import plotly.graph_objects as go

from hci_core.estimators.base import HCIModel
from hci_core.estimators.empty_rows import NOTABLE_GAP, empty_gap
from hci_core.present import style
from hci_core.tables.text import listed


def empty_sentence(model: HCIModel, criterion: str) -> str:
    """Empty unless its worth was learned, or there are codes."""
    codes = listed([code.replace("-", "−") for code in model.scales_[criterion].codes], most=6)
    if not (rows := model.learned_empties_.get(criterion)):
        return codes and f"{codes} {'count' if len(model.scales_[criterion].codes) > 1 else 'counts'} as empty."
    subject = f"An empty cell, like {codes}," if codes else "An empty cell"
    worth, typical = style.points(empty_utility(model, criterion)), style.points(model.typical_[criterion])
    gap = empty_gap(model, criterion)
    against = "about the same as" if abs(gap) < NOTABLE_GAP else "more than" if gap > 0 else "less than"
    learned = f"as learned from {style.count(rows, 'row')}"
    return f"{subject} is worth {worth}, {learned}: {against} a typical value ({typical})."


def empty_utility(model: HCIModel, criterion: str) -> float:
    return model.network_.utility(criterion).empty.item()


def draw_empty(chart: go.Figure, model: HCIModel, criterion: str, interval: tuple[float, float] | None) -> None:
    """A dashed line across the chart, since an empty cell has no place on the axis. `interval` is over refits."""
    height, colour = 100 * empty_utility(model, criterion), style.PRIMARY
    if interval:
        low, high = interval
        chart.add_hrect(100 * low, 100 * high, fillcolor=style.tint(colour, 0.08), line_width=0, layer="below")
    chart.add_hline(height, line={"color": colour, "width": 1.5, "dash": "dash"})
    curve = model.utility(criterion)
    curve = curve.sort_values() if model.scales_[criterion].kind == "unordered" else curve
    is_left_clear = abs(100 * curve.iloc[0] - height) > abs(100 * curve.iloc[-1] - height)
    chart.add_annotation(
        x=0 if is_left_clear else 1,
        xref="paper",
        xanchor="left" if is_left_clear else "right",
        y=height,
        yanchor="bottom",
        text=f"empty: {height:.0f}",
        showarrow=False,
        font={"size": 13, "color": colour},
    )
