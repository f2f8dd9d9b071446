"""Two models side by side: their importances, their curves and their ranks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hci_core.analysis.disagreement import Disagreement
from hci_core.estimators.base import HCIModel
from hci_core.estimators.ranks import NO_RANK
from hci_core.present import style
from hci_core.present.wholes import shown_importances

Side = tuple[str, HCIModel]  # A model under the name that people know it by.
_COLOURS = style.PRIMARY, style.SECONDARY
_MOST_BARS = 12  # More show smaller differences, in a taller chart.
_SAME_IMPORTANCE = 0.015  # A smaller difference could be one point after rounding, which is not worth a sentence.
_MOST_DOTS = 1500  # More fill in the cloud, and draw slowly.


def _legend(sides: Sequence[Side], name: str) -> str:
    names = [own for own, _ in sides]
    return style.escape(style.abridge(names, 28)[names.index(name)])


def importance_table(sides: Sequence[Side]) -> pd.DataFrame:
    """Criteria by side, numbered from 0, the largest difference first. A criterion that a model lacks has 0."""
    columns = [shown_importances(model)[list(model.hierarchy_.criteria)] for _, model in sides]
    table = pd.concat(columns, axis=1, keys=range(len(sides))).fillna(0)
    return table.loc[(table[0] - table[1]).abs().sort_values(ascending=False, kind="stable").index]


def criterion_label(sides: Sequence[Side], name: str) -> str:
    return next(model.hierarchy_.label(name) for _, model in sides if name in model.scales_)


def disagreement_sentence(sides: Sequence[Side], found: Disagreement) -> str:
    if not len(found.movers):
        ranks = "The two models rank the alternatives in the same order."
    elif np.isnan(found.agreement):
        ranks = f"“{sides[0][0]}” gives every alternative the same score."
    else:
        ranks = f"The two models order {style.percent(found.agreement)} of all pairs of alternatives alike."
    name, shares = next(importance_table(sides).iterrows())
    if abs(shares[0] - shares[1]) < _SAME_IMPORTANCE:
        return f"{ranks} They give each criterion about the same importance."
    first, second = map(style.percent, shares)
    return f"{ranks} They differ most on the importance of {criterion_label(sides, name)}: {first} against {second}."


def importances_figure(sides: Sequence[Side], *, height: int = 300) -> go.Figure:
    """Of many criteria, those on which the models differ most."""
    table = importance_table(sides).head(_MOST_BARS).sort_values(0, ascending=False, kind="stable")
    chart = style.figure(height=max(height, 60 + 34 * len(table)), barmode="group", bargap=0.25)
    places = list(range(len(table)))
    for side, (name, _) in enumerate(sides):
        chart.add_bar(
            x=table[side].tolist(),
            y=places,
            orientation="h",
            name=_legend(sides, name),
            marker_color=_COLOURS[side],
            text=[style.percent(round(share, 2)) for share in table[side]],
            textposition="outside",
            textfont_size=12,
            constraintext="none",
            cliponaxis=False,
            hoverinfo="skip",
        )
    labels = [*map(style.escape, style.abridge([criterion_label(sides, name) for name in table.index], 32))]
    chart.update_yaxes(tickvals=places, ticktext=labels, autorange="reversed", showgrid=False)
    return chart.update_xaxes(visible=False, range=[0, 1.15 * table.to_numpy().max()])


def curves_figure(sides: Sequence[Side], criterion: str, *, height: int = 300) -> go.Figure:
    """Both utilities of a criterion that both models have."""
    unit = sides[0][1].hierarchy_.criteria[criterion].unit
    chart = style.figure(height=height, x_title=unit or "", y_title="Utility")
    levels = list(dict.fromkeys(level for _, model in sides for level in model.scales_[criterion].levels))
    for side, (name, model) in enumerate(sides):
        curve, scale = model.utility(criterion), model.scales_[criterion]
        chart.add_scatter(
            x=[levels.index(level) for level in curve.index] if scale.levels else curve.index.tolist(),
            y=(100 * curve).round(1).tolist(),
            name=_legend(sides, name),
            mode={"ordered": "lines+markers", "unordered": "markers"}.get(scale.kind, "lines"),
            line={"color": _COLOURS[side], "width": 3, "dash": "dash" if side else "solid"},
            marker={"size": 10, "symbol": "square-open" if side else "circle"},
            hovertemplate="utility %{y:.0f}<extra></extra>",
        )
    if levels:
        step = -(-len(levels) // 24)
        texts = [*map(style.escape, style.abridge(levels, 14))]
        chart.update_xaxes(tickvals=list(range(len(levels)))[::step], ticktext=texts[::step])
    return chart.update_yaxes(range=[-5, 105], tickvals=[0, 25, 50, 75, 100])


def ranks_figure(sides: Sequence[Side], found: Disagreement, names: pd.Series, *, height: int = 300) -> go.Figure:
    """Rank against rank, best at the top right. Of a large table, a sample and the rows that move most."""
    titles = [f"Rank under {name}" for name in style.abridge([name for name, _ in sides], 22)]
    chart = style.figure(height=height, x_title=titles[0], y_title=titles[1], showlegend=False, margin_t=8)
    ranked = np.flatnonzero(found.ranks[:, 0] != NO_RANK)
    rows = len(ranked)
    chart.add_scatter(x=[1, rows], y=[1, rows], mode="lines", line_color=style.GRID, hoverinfo="skip")
    drawn = np.random.default_rng(0).permutation(ranked)[:_MOST_DOTS]
    crowd = {"color": style.tint(style.NEUTRAL, 0.5), "size": 8 if rows < 100 else 4}
    for positions, marker in ((drawn, crowd), (found.movers, {"color": style.HIGHLIGHT, "size": 10})):
        chart.add_scatter(
            x=found.ranks[positions, 0].tolist(),
            y=found.ranks[positions, 1].tolist(),
            mode="markers",
            marker=marker,
            text=[style.escape(name) for name in names.iloc[positions]],
            hovertemplate="%{text}: %{x:,} and %{y:,}<extra></extra>",
        )
    ticks = np.unique(np.round([1, *np.linspace(0, rows, 5)[1:]]).clip(1)).astype(int).tolist()
    axis = {"autorange": "reversed", "showgrid": False, "tickvals": ticks, "tickformat": ","}
    return chart.update_xaxes(**axis).update_yaxes(**axis)
