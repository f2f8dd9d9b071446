"""One alternative's score in pictures: a group's waterfall, and its place among the others."""

from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from hci_core.analysis.breakdown import POINTS, Breakdown, Units
from hci_core.analysis.scoring import Alternative
from hci_core.estimators.links import ClassLink
from hci_core.export import style
from hci_core.export.alternative import amount, reference_name, score_text, target_name
from hci_core.tables.text import cell_text

MOST_BARS = 9  # Beyond this, the smallest contributions share one bar.


def labelled_rows(chart: go.Figure, labels: list[str]) -> go.Figure:
    """Name the rows 0, 1, 2... from the top. Rows are numbered because two labels may read alike."""
    texts = [style.escape(style.shorten(label, 26)) + " " for label in labels]
    chart.update_yaxes(tickvals=list(range(len(labels))), ticktext=texts, showgrid=False, tickfont_size=14)
    return chart.update_yaxes(range=[len(labels) - 0.5, -0.5], fixedrange=True)


def waterfall(explained: Breakdown, group: str, units: Units = POINTS) -> go.Figure:
    """The contributions of a group's children, adding up to its own. A bar's `customdata` is its index in `nodes`.

    The root's runs from the reference's score to the alternative's.
    """
    model, ledger = explained.model, explained.ledger(units)
    hierarchy, parts = model.hierarchy_, ledger.parts
    children, is_root = list(hierarchy.children(group)), group == hierarchy.root
    rest: list[str] = []
    if len(children) > MOST_BARS:
        children.sort(key=lambda child: -abs(parts[child]))
        children, rest = children[: MOST_BARS - 1], children[MOST_BARS - 1 :]
    steps = [(hierarchy.label(child), parts[child], child) for child in children]
    steps += [(f"{len(rest)} others", sum(parts[child] for child in rest), group)] if rest else []
    level = ledger.start if is_root else 0.0
    bars = []  # label, from, to, text, colour, node
    if is_root:
        colour = style.SECONDARY if explained.rival else style.NEUTRAL
        bars.append((reference_name(model, explained.against), 0.0, level, amount(level, units), colour, group))
    for label, part, node in steps:
        text = "≈" * (node in explained.estimated) + amount(part, units, signed=True)
        colour = style.POSITIVE if part * units.slope > 0 else style.NEGATIVE
        bars.append((label, level, level + part, text, colour, node))
        level += part
    name = explained.alternative.name if is_root else f"{hierarchy.label(group)} in all"
    bars.append((name, 0.0, level, amount(level, units, signed=not is_root), style.PRIMARY, group))
    labels, starts, ends, texts, colours, nodes = map(list, zip(*bars, strict=True))
    title = "Score" if is_root else "Points added to the overall score"
    if units.of_target:
        title = f"{'Predicted' if is_root else 'Effect on'} {target_name(model)}" + f" ({units.unit})" * bool(
            units.unit
        )
    chart = style.figure(height=64 + 34 * len(bars), x_title=title, showlegend=False, margin_t=4, bargap=0.35)
    places = [hierarchy.nodes.index(node) for node in nodes]
    _floating_bars(chart, np.array(starts), np.array(ends), texts, colours, places)
    return labelled_rows(chart, labels)


def _floating_bars(
    chart: go.Figure, starts: np.ndarray, ends: np.ndarray, texts: list[str], colours: list[str], places: list[int]
) -> None:
    rows, rights = np.arange(len(starts)), np.maximum(starts, ends)
    steady = {"selected_marker_opacity": 1, "unselected_marker_opacity": 1, "hoverinfo": "none"}
    chart.add_bar(
        y=rows, base=starts, x=ends - starts, orientation="h", marker_color=colours, customdata=places, **steady
    )
    for row, right, text in zip(rows, rights, texts, strict=True):
        chart.add_annotation(x=right, y=row, text=text, showarrow=False, xanchor="left", xshift=3)
    for row, end in enumerate(ends[:-1]):
        line = {"color": style.NEUTRAL, "width": 1}
        chart.add_shape(type="line", x0=end, x1=end, y0=row - 0.32, y1=row + 1.32, line=line, layer="below")
    low, high = min(starts.min(), ends.min()), rights.max()
    span = high - low or 1
    chart.update_xaxes(range=[low - 0.02 * span, high + 0.2 * span], showgrid=True, fixedrange=True)


def standing(alternative: Alternative, scores: np.ndarray, other: Alternative | None = None) -> go.Figure:
    """Its score on the line from 0 to 100, over the spread of all `scores` and between the class thresholds."""
    model = alternative.model
    counts, edges = np.histogram(scores, bins=50, range=(0, 1))
    chart = style.figure(height=112, showlegend=False, bargap=0.12, margin={"l": 8, "r": 8, "t": 22, "b": 4})
    heights = 0.8 * np.sqrt(counts / max(counts.max(), 1))  # Roots keep a thin tail visible beside one tall bar.
    spread = style.tint(style.NEUTRAL, 0.4)
    chart.add_bar(x=100 * edges[:-1] + 1, y=heights, marker_color=spread, hoverinfo="skip")
    if isinstance(model.link_, ClassLink):
        _class_bands(chart, [0, *(100 * model.link_.cuts()), 100], [*map(cell_text, model.outcome_.levels)])
    if alternative.unknown:
        low, high = (100 * end for end in alternative.interval)
        line = {"color": style.tint(style.PRIMARY, 0.45), "width": 8}
        chart.add_scatter(x=[low, high], y=[0.35, 0.35], mode="lines", line=line, hoverinfo="skip")
    for one, colour, symbol in ((other, style.SECONDARY, "diamond"), (alternative, style.PRIMARY, "circle")):
        if one is not None:
            marker = {"color": colour, "size": 14, "symbol": symbol, "line": {"color": "white", "width": 1.5}}
            hover = f"{style.escape(one.name)}: {score_text(one.score)}"
            chart.add_scatter(x=[100 * one.score], y=[0.35], marker=marker, hovertext=hover, hoverinfo="text")
    text = f"<b>{score_text(alternative.score)}</b>"
    chart.add_annotation(x=100 * alternative.score, y=0.35, text=text, showarrow=False, yshift=17)
    chart.update_xaxes(range=[-5, 105], tickvals=[0, 25, 50, 75, 100], fixedrange=True)
    return chart.update_yaxes(visible=False, range=[0, 1], fixedrange=True)


def _class_bands(chart: go.Figure, cuts: list[float], classes: list[str]) -> None:
    """A name that is too long for its band drops to a second line of names, so that neighbours do not collide."""
    bands = [(name, low, high) for name, (low, high) in zip(classes, pairwise(cuts), strict=True) if high > low + 1e-6]
    taken = [-np.inf, -np.inf]
    for place, (name, low, high) in enumerate(bands):
        shade = style.tint(style.PRIMARY, 0.04 + 0.2 * place / max(len(bands) - 1, 1))
        chart.add_shape(type="rect", x0=low, x1=high, y0=0, y1=1, fillcolor=shade, line_width=0, layer="below")
        text, middle = style.shorten(name, 16), (low + high) / 2
        half = 0.75 * len(text) + 0.5
        middle = min(max(middle, half - 5), 105 - half)
        line = next((line for line, end in enumerate(taken) if middle - half >= end), None)
        if line is not None:
            taken[line] = middle + half
            spot = {"x": middle, "y": 1, "yanchor": "bottom", "yshift": 14 * line}
            chart.add_annotation(text=style.escape(text), showarrow=False, font_size=12, **spot)
    chart.update_layout(margin_t=36 if np.isfinite(taken[1]) else 22)
