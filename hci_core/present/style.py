"""The one look of every chart and number, on the pages and in the report.

Each colour has one meaning. All are mid-tones that read on light and dark backgrounds, and those that appear together
stay apart for colour-blind readers. Even so, a chart gives a sign, a label or a dash as well as a colour.
"""

import html
import math
from collections import Counter
from collections.abc import Sequence
from numbers import Real
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from hci_core.tables.text import with_unit

PRIMARY = "#2F7ED8"  # the model: its scores, importances, curves and predictions
POSITIVE = "#12A08A"  # raises the score
NEGATIVE = "#E0662B"  # lowers the score
NEUTRAL = "#8A93A3"  # context: the data's distribution, references, baselines
HIGHLIGHT = "#E6A817"  # the thing in focus: the chosen alternative or node
SECONDARY = "#C06BB0"  # what is set against the first: a rival, a second model, validation rows
SYNERGY = "#7C6BD9"  # positive interaction: both are needed
REDUNDANCY = "#B8893A"  # negative interaction: either will do
SERIES = (PRIMARY, SECONDARY, HIGHLIGHT, POSITIVE, NEGATIVE, SYNERGY, "#56B4E9", NEUTRAL)  # categories without meaning
GRID = "rgba(138,147,163,0.22)"
CLEAR = "rgba(0,0,0,0)"
FONT = '"Source Sans", "Source Sans Pro", system-ui, -apple-system, "Segoe UI", sans-serif'

PLOTLY_CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}

_LAYOUT = {
    "template": "none",
    "margin": {"l": 8, "r": 16, "t": 28, "b": 8},
    "paper_bgcolor": CLEAR,
    "plot_bgcolor": CLEAR,
    "font": {"family": FONT, "size": 14},
    "colorway": SERIES,
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
    "hoverlabel": {"font": {"family": FONT, "size": 14}},
    "dragmode": False,
}


def figure(*, height: int = 320, x_title: str = "", y_title: str = "", **layout: Any) -> go.Figure:
    """An empty figure in the house style. Titles are escaped here; `layout` goes to `update_layout`."""
    axes = {"xaxis": _axis(grid=False, text=escape(x_title)), "yaxis": _axis(grid=True, text=escape(y_title))}
    # Plotly takes over ten times as long to update a layout as to make it.
    return go.Figure(layout=_LAYOUT | axes | {"height": height}).update_layout(**layout)


def styled(chart: go.Figure, *, height: int = 320) -> go.Figure:
    """Give the house style to a figure made elsewhere, such as by `make_subplots`.

    The background is clear and the text colour is left open, so the page or report around the chart decides both.
    """
    return chart.update_layout(_LAYOUT, height=height).update_xaxes(_axis(grid=False)).update_yaxes(_axis(grid=True))


def _axis(*, grid: bool, **title: str) -> dict[str, Any]:
    return {
        "automargin": True,
        "showgrid": grid,
        "gridcolor": GRID,
        "zeroline": False,
        "tickfont": {"size": 13},
        "title": {"standoff": 12, "font": {"size": 14}, **title},
    }


def tint(colour: str, opacity: float) -> str:
    """A see-through form of one of the colours above, for bands and fills."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity:g})"


def whiskers(values: pd.Series, low: pd.Series, high: pd.Series, colour: str = PRIMARY) -> dict[str, Any]:
    """Intervals around markers, for `error_x` or `error_y`."""
    reach = {"array": (high - values).tolist(), "arrayminus": (values - low).tolist()}
    return {**reach, "color": tint(colour, 0.55), "thickness": 2.5, "width": 0}


def escape(text: object) -> str:
    """Users' text for a plotly label, which would otherwise render tags and, between dollar signs, formulas.

    Streamlit would also take "#000032" for one of its own colours, and swap it.
    """
    return html.escape(str(text), quote=False).replace("#", "&#35;").replace("$", "&#36;").replace("%{", "&#37;{")


def shorten(text: object, width: int = 28) -> str:
    """At most `width` characters, ending in an ellipsis if cut. Shorten first, then escape."""
    whole = str(text)
    return whole if len(whole) <= width else whole[: width - 1].rstrip() + "…"


def without_opening(labels: Sequence[str], width: int) -> list[str]:
    """Labels that stand together. If any is longer than `width`, the opening words that most of them share go."""
    openings = Counter(label[: at + 1] for label in labels for at, char in enumerate(label[:-1]) if char in " _")
    shared = max((words for words, uses in openings.items() if uses >= max(2, len(labels) / 2)), key=len, default="")
    if not shared or all(len(label) <= width for label in labels if label.startswith(shared)):
        return list(labels)
    return ["…" + label.removeprefix(shared) if label.startswith(shared) else label for label in labels]


def abridge(labels: Sequence[str], width: int) -> list[str]:
    """Each in at most `width` characters. What is too long even without a shared opening loses its middle.

    Those that would then read the same show where they differ instead, and failing that are numbered.
    """
    tail, distinct = width // 2 - 1, list(dict.fromkeys(labels))
    cuts = {
        label: rest if len(rest) <= width else shorten(rest, width - tail) + rest[-tail:].lstrip()
        for label, rest in zip(distinct, without_opening(distinct, width), strict=True)
    }
    for alike in _alike(cuts):
        differs = next(at for at in range(len(max(alike, key=len))) if len({label[at : at + 1] for label in alike}) > 1)
        start = max(alike[0].rfind(" ", 0, differs) + 1, differs - width // 4)
        cuts |= {label: shorten(shorten(label[:start] + "…", width // 3) + label[start:], width) for label in alike}
    for alike in _alike(cuts):
        cuts |= {label: shorten(cuts[label], width - len(f" ({n})")) + f" ({n})" for n, label in enumerate(alike, 1)}
    return [cuts[label] for label in labels]


def _alike(cuts: dict[str, str]) -> list[list[str]]:
    """The sets of labels that are cut to the same text."""
    repeated = [cut for cut, uses in Counter(cuts.values()).items() if uses > 1]
    return [[label for label in cuts if cuts[label] == cut] for cut in repeated]


def number(amount: float, *, digits: int = 3, signed: bool = False) -> str:
    """A number to about `digits` significant digits, with all its whole digits and no trailing zeros."""
    if math.isnan(amount):
        return "–"
    size = abs(amount)
    if size == 0:
        return "0"
    if not 1e-9 <= size < 1e15:
        text = f"{size:.{digits}g}"
    else:
        text = f"{size:,.{max(0, digits - 1 - math.floor(math.log10(size)))}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    return _sign(amount, signed) + text


def large_number(amount: float, *, signed: bool = False) -> str:
    """As `number`, but "607 million" for 607,063,947."""
    short = float(f"{amount:.3g}")
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= abs(short) < 1000 * size:
            return f"{number(short / size, signed=signed)} {word}"
    return number(amount, signed=signed)


def points(score: float, *, decimals: int = 0, signed: bool = False) -> str:
    """A score or contribution in [0, 1] as points out of 100."""
    rounded = round(100 * score, decimals)
    return "–" if math.isnan(rounded) else f"{_sign(rounded, signed)}{abs(rounded):.{decimals}f}"


def is_near_an_end(share: float) -> bool:
    return 0 < share < 0.0095 or 0.9905 < share < 1


def percent(share: float) -> str:
    """A share as a whole percentage, with a decimal for an exact half or where rounding would claim none or all."""
    is_half = round(100 * share, 5) % 1 == 0.5
    if not (is_half or is_near_an_end(share)):
        return "–" if math.isnan(share) else f"{points(share)}%"
    if share < 0.0005:
        return "<0.1%"
    return ">99.9%" if share > 0.9995 else f"{points(share, decimals=1)}%"


def percents_apart(*shares: float) -> list[str]:
    """As `percent`, with a decimal or two if it takes that for those that differ to read differently."""
    texts = [*map(percent, shares)]
    for decimals in (1, 2):
        if len(set(texts)) < len({round(share, 4) for share in shares}):
            texts = [f"{round(100 * share, decimals):g}%" for share in shares]
    return texts


def value(cell: Any, unit: str | None = None, *, digits: int = 4) -> str:
    """A cell of the user's table as they would write it: a level as it is, a number with its unit.

    Four digits without a unit get no comma, which suits a year and does a price no harm.
    """
    if pd.isna(cell):
        return "empty"
    if isinstance(cell, bool) or not isinstance(cell, Real):
        return str(cell)
    amount = float(cell)
    text = number(amount, digits=digits)
    return with_unit(text if unit or abs(amount) >= 10_000 else text.replace(",", ""), unit)


def with_figure(label: str, figure: str) -> str:
    """'Seats (4)', but 'Quality (1-10) at 8', since two brackets in a row read badly."""
    return f"{label} at {figure}" if label.endswith((")", "]")) else f"{label} ({figure})"


def count(amount: int, noun: str, plural: str | None = None) -> str:
    """'1 row', '1,728 rows'."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def _sign(amount: float, signed: bool) -> str:
    if amount < 0:
        return "−"
    return "+" if signed and amount > 0 else ""
