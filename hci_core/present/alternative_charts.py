"""One alternative's score in pictures: a group's waterfall, and its place among the others."""

import textwrap
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from hci_core.estimators.base import HCIModel
from hci_core.explain.breakdown import POINTS, Breakdown, Units
from hci_core.explain.ranking import Alternative
from hci_core.present import style
from hci_core.present.alternative import amount, part_text, reference_name, score_text, target_name
from hci_core.tables.text import cell_text

MOST_BARS = 9  # Beyond this, the smallest contributions, and all that are 0, share one bar.
_CLOSE = 0.15  # Steps within this share of the totals would be slivers on an axis from zero.
_LEAST_BAND = 6  # Characters of a class's name. Fewer could not tell long names apart; more run into the next.
_LONGEST_IN_LEGEND = 20  # Characters. Longer names would wrap the strip's legend onto its axis.
_LINE = 28  # Characters in a line of a row's name.


def labelled_rows(chart: go.Figure, labels: list[str]) -> go.Figure:
    """Name the rows 0, 1, 2... from the top. Rows are numbered because two labels may read alike."""
    roomy = chart.layout.height >= 36 + 30 * len(labels)
    most = 2 * _LINE - 6 if roomy else _LINE
    lines = [_halves(label) for label in style.abridge(style.without_opening(labels, _LINE), most)]
    texts = ["<br>".join(f"{style.escape(line)} " for line in parts) for parts in lines]
    size = 12 if any(len(parts) > 1 for parts in lines) else 14
    chart.update_yaxes(tickvals=list(range(len(labels))), ticktext=texts, showgrid=False, tickfont_size=size)
    return chart.update_yaxes(range=[len(labels) - 0.5, -0.5], fixedrange=True)


def _halves(label: str) -> list[str]:
    first, *rest = textwrap.wrap(label, _LINE) or [""]
    return [first, " ".join(rest)] if rest else [first]


def waterfall(explained: Breakdown, group: str, units: Units = POINTS) -> go.Figure:
    """The contributions of a group's children, which add or multiply up to its own.

    The root's runs from the reference's score to the alternative's. A bar's `customdata` is its index in `nodes`.
    """
    model, ledger = explained.model, explained.ledger(units)
    hierarchy, parts = model.hierarchy_, ledger.parts
    children, is_root = list(hierarchy.children(group)), group == hierarchy.root
    rest: list[str] = []
    if len(children) > MOST_BARS:
        children.sort(key=lambda child: -abs(parts[child]))
        drawn = min(MOST_BARS - 1, sum(bool(parts[child]) for child in children))
        children, rest = children[:drawn], children[drawn:]
    steps = [(hierarchy.label(child), parts[child], child) for child in children]
    steps += [(f"{len(rest)} others", units.total([parts[child] for child in rest]), group)] if rest else []
    steps += [("Never below 0", ledger.floor, group)] if is_root and ledger.floor else []
    level = ledger.start if is_root else 0.0
    bars = []  # label, from, to, text, colour, node
    if is_root:
        colour = style.SECONDARY if explained.rival else style.NEUTRAL
        bars.append((reference_name(model, explained.against), 0.0, level, amount(level, units), colour, group))
    for label, part, node in steps:
        text = part_text(part, units)
        if node in explained.estimated:
            text = f"≈{text}"
        colour = style.POSITIVE if part * units.slope > 0 else style.NEGATIVE
        reached = units.after(level, part) if is_root else units.total([level, part])
        bars.append((label, level, reached, text, colour, node))
        level = reached
    name = explained.alternative.name if is_root else f"{hierarchy.label(group)} in all"
    text = amount(ledger.end, units) if is_root else part_text(parts[group], units)
    bars.append((name, 0.0, level, text, style.PRIMARY, group))
    labels, starts, ends, texts, colours, nodes = map(list, zip(*bars, strict=True))
    title = "" if is_root else "Points added to the overall score"
    if units.of_target:
        title = f"{'Predicted' if is_root else 'Effect on'} {target_name(model)}"
        if unit := "%" if units.in_percent and not is_root else units.unit:
            title += f" ({unit})"
    chart = style.figure(
        height=(64 if title else 36) + 32 * len(bars), x_title=title, showlegend=False, margin_t=4, bargap=0.35
    )
    if is_root and np.ptp(ends) < _CLOSE * np.abs(ends).max():
        starts[0], starts[-1] = ends[0], ends[-1]  # A bar must start at zero, so the two totals become dots.
        symbols = ["diamond" if explained.rival else "circle", "circle"]
        marker = {"color": [colours[0], style.HIGHLIGHT], "symbol": symbols, "size": 12}
        chart.add_scatter(x=[ends[0], ends[-1]], y=[0, len(bars) - 1], mode="markers", marker=marker, hoverinfo="skip")
    places = [hierarchy.nodes.index(node) for node in nodes]
    _floating_bars(chart, np.array(starts), np.array(ends), texts, colours, places)
    return labelled_rows(chart, labels)


def _floating_bars(
    chart: go.Figure, starts: np.ndarray, ends: np.ndarray, texts: list[str], colours: list[str], places: list[int]
) -> None:
    rows, rights = list(range(len(starts))), np.maximum(starts, ends)
    steady = {"selected_marker_opacity": 1, "unselected_marker_opacity": 1, "hoverinfo": "none"}
    chart.add_bar(
        y=rows, base=starts, x=ends - starts, orientation="h", marker_color=colours, customdata=places, **steady
    )
    for row, right, text in zip(rows, rights, texts, strict=True):
        chart.add_annotation(x=right, y=row, text=text, showarrow=False, xanchor="left", xshift=7)
    for row, end in enumerate(ends[:-1]):
        line = {"color": style.NEUTRAL, "width": 1}
        chart.add_shape(type="line", x0=end, x1=end, y0=row - 0.32, y1=row + 1.32, line=line, layer="below")
    low, high = min(starts.min(), ends.min()), rights.max()
    span = high - low or 1
    chart.update_xaxes(range=[low - 0.04 * span, high + 0.2 * span], showgrid=True, fixedrange=True)


def standing(
    alternative: Alternative, scores: np.ndarray, rival: Alternative | None = None, *, before: Alternative | None = None
) -> go.Figure:
    """Its score on the line from 0 to 100, over the spread of all `scores`. It is a dot, a rival a diamond, and what
    it was `before` a change a ring.

    Each class gets a band of the same width, with its thresholds on the axis: a narrow one could not hold its name.
    """
    ticks, classes = _bands(alternative.model)
    places = np.linspace(0, 1, len(ticks))
    along = partial(np.interp, xp=ticks, fp=places)
    counts, edges = np.histogram(along(scores), bins=48, range=(0, 1))
    margin = {"l": 8, "r": 8, "t": 20 if classes else 0, "b": 32}
    chart = style.figure(height=88 + margin["t"], showlegend=False, bargap=0.12, margin=margin)
    heights = 0.55 * np.sqrt(counts / max(counts.max(), 1))  # Roots keep a thin tail visible beside one tall bar.
    spread = style.tint(style.NEUTRAL, 0.35)
    chart.add_bar(x=(edges[:-1] + edges[1:]) / 2, y=heights, marker_color=spread, hoverinfo="skip", showlegend=False)
    names = style.abridge(classes, max(64 // max(len(classes), 1), _LEAST_BAND))
    for name, (low, high) in zip(names, pairwise(places), strict=False):
        shade = style.tint(style.PRIMARY, 0.04 + 0.22 * low)
        chart.add_shape(type="rect", x0=low, x1=high, y0=0, y1=1, fillcolor=shade, line_width=0, layer="below")
        text = style.escape(name)
        chart.add_annotation(x=(low + high) / 2, y=1, yanchor="bottom", text=text, showarrow=False, font_size=13)
    if alternative.unknown:
        line = {"color": style.tint(style.PRIMARY, 0.45), "width": 8}
        chart.add_scatter(
            x=along(alternative.interval), y=[0.25, 0.25], mode="lines", line=line, hoverinfo="skip", showlegend=False
        )
    _markers(chart, along, alternative, rival, before)
    text = f"<b>{score_text(alternative.score)}</b>"
    chart.add_annotation(x=along(alternative.score), y=0.78, text=text, showarrow=False)
    every = -(-len(ticks) // 11)
    labels = [score_text(tick).removesuffix(".0") for tick in ticks[::every]]
    chart.update_xaxes(range=[-0.05, 1.05], tickvals=places[::every], ticktext=labels, fixedrange=True)
    chart.update_xaxes(showline=True, linecolor=style.GRID, automargin=False)
    return chart.update_yaxes(visible=False, range=[0, 1], fixedrange=True)


def _markers(
    chart: go.Figure,
    along: Callable[[float], Any],
    alternative: Alternative,
    rival: Alternative | None,
    before: Alternative | None,
) -> None:
    """With more than one, a legend says which is which."""
    white = {"color": "white", "width": 1.5}
    marks = [(alternative, alternative.name, {"color": style.HIGHLIGHT, "symbol": "circle", "line": white})]
    if before and score_text(before.score) != score_text(alternative.score):
        marks.append((before, "before", {"color": style.HIGHLIGHT, "symbol": "circle-open", "line": {"width": 2}}))
    if rival:
        marks.append((rival, rival.name, {"color": style.SECONDARY, "symbol": "diamond", "line": white}))
    names = style.abridge([name for _, name, _ in marks], _LONGEST_IN_LEGEND)
    for (one, name, marker), short in reversed(list(zip(marks, names, strict=True))):
        chart.add_scatter(
            x=[along(one.score)],
            y=[0.25],
            mode="markers",
            marker={**marker, "size": 14},
            name=style.escape(short),
            hovertext=f"{style.escape(name)}: {score_text(one.score)}",
            hoverinfo="text",
        )
    if len(marks) > 1:
        legend = {"y": 0, "yref": "container", "yanchor": "bottom", "traceorder": "reversed", "font_size": 13}
        legend |= {"itemclick": False, "itemdoubleclick": False}
        chart.update_layout(showlegend=True, legend=legend, margin_b=54, height=chart.layout.height + 22)


def _bands(model: HCIModel) -> tuple[list[float], list[str]]:
    """The scores to mark and, between them, the classes that are ever predicted."""
    if model.link_ is None or not len(cuts := model.link_.cuts()):
        return [0, 0.25, 0.5, 0.75, 1], []
    ends = pairwise([0, *cuts, 1])
    bands = [(low, level) for level, (low, high) in zip(model.outcome_.levels, ends, strict=True) if high - low > 1e-9]
    return [*(low for low, _ in bands), 1], [cell_text(level) for _, level in bands]
