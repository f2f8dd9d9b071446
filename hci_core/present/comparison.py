"""A comparison as a table, a chart and plain text: the same on the page, in the report and at the command line."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hci_core.analysis.comparison_result import Comparison, Entry
from hci_core.hierarchy import Hierarchy, Task
from hci_core.present import style

_MAIN = ("tree", "flat")


def error_name(task: Task) -> str:
    names = {Task.REGRESSION: "Squared error", Task.CLASSIFICATION: "Share in the wrong class"}
    return names.get(task, "Share of pairs in the wrong order")


def error_text(task: Task, error: float, *, signed: bool = False) -> str:
    if task == Task.REGRESSION:
        return style.number(error, signed=signed)
    return f"{style.points(error, decimals=1, signed=signed)}%"


def tie_advice(comparison: Comparison) -> str:
    """What to make of a hierarchy that ties with its flat twin; empty for any other outcome."""
    tree, flat = comparison.rivals
    if comparison.winner or (tree.role, flat.role) != _MAIN:
        return ""
    smaller = ""
    if tree.parameters < flat.parameters:
        smaller = f", with {tree.parameters:,} parameters against {flat.parameters:,}"
    return f"The groups have no clear cost{smaller}. Keep them if they make the score easier to explain."


def same_groups(first: Hierarchy, second: Hierarchy) -> bool:
    """Whether two trees group the criteria alike, whatever they call the groups."""
    one, other = ({frozenset(tree.leaves(name)) for name in tree.groups} for tree in (first, second))
    return one == other


def suggestion_verdict(suggested: Hierarchy, current: Hierarchy, comparison: Comparison) -> str:
    if not same_groups(suggested, current):
        return comparison.verdict
    flat = len(current.groups) == 1
    return "The data support no groups." if flat else "The search found no better grouping than yours."


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    """Text for people, a row a model. Each is set against the first."""
    first, rows = comparison.entries[0], []
    for entry in comparison.entries:
        gap = comparison.gap(entry.name, first.name)
        mean, low, high = (error_text(comparison.task, x, signed=True) for x in (gap.difference, gap.low, gap.high))
        reading = ("Better" if gap.difference < 0 else "Worse") if gap.clear else "No clear difference"
        against = [mean, "–" if np.isnan(gap.low) else f"{low} to {high}", reading] if entry != first else ["", "", ""]
        rows.append([entry.label, error_text(comparison.task, entry.error), f"{entry.parameters:,}", *against])
    columns = [
        "Model",
        error_name(comparison.task),
        "Parameters",
        "Difference",
        "95% interval",
        f"Against {first.phrase}",
    ]
    return pd.DataFrame(rows, columns=columns)


def comparison_text(comparison: Comparison) -> str:
    """For a terminal."""
    table = comparison_table(comparison)
    cells = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    footer = f"Means over {style.count(comparison.splits, 'split')}; lower is better."
    return "\n".join([comparison.verdict, *comparison.findings, "", *lines, "", footer])


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    """For programs. `models` has each row of the summary by name, with its error on every split."""
    summary = comparison.summary
    models = summary.astype(object).where(summary.notna(), None).to_dict("index")
    return {
        "verdict": comparison.verdict,
        "winner": comparison.winner,
        "findings": comparison.findings,
        "task": comparison.task.value,
        "splits": comparison.splits,
        "models": {name: row | {"errors": comparison.errors[name].tolist()} for name, row in models.items()},
    }


def errors_figure(comparison: Comparison) -> go.Figure:
    """A bar for each model's mean error, and a dot for each split."""
    entries = comparison.entries
    chart = style.figure(height=70 + 38 * len(entries), x_title=f"{error_name(comparison.task)} (lower is better)")
    means = [entry.error for entry in entries]
    colours = [_colour(comparison, entry) for entry in entries]
    places = list(range(len(entries)))
    chart.add_bar(
        x=means,
        y=places,
        orientation="h",
        width=0.7,
        marker_color=[style.tint(c, 0.3) for c in colours],
        hoverinfo="skip",
    )
    spread = np.linspace(-0.24, 0.24, comparison.splits + 2)[1:-1]
    for place, entry in enumerate(entries):
        chart.add_scatter(
            x=entry.errors,
            y=place + spread,
            mode="markers",
            marker={"color": colours[place], "size": 5},
            text=[f"Split {i}: {error_text(comparison.task, error)}" for i, error in enumerate(entry.errors, 1)],
            hoverinfo="text",
        )
        text = error_text(comparison.task, means[place])
        chart.add_annotation(x=1, xref="paper", xanchor="left", y=place, text=f"<b>{text}</b>", showarrow=False)
    labels = [style.escape(style.shorten(entry.label, 40)) for entry in entries]
    chart.update_yaxes(tickvals=places, ticktext=labels, range=[len(entries) - 0.5, -0.5], showgrid=False)
    chart.update_xaxes(showgrid=True, rangemode="tozero", tickformat="" if comparison.task == Task.REGRESSION else "~%")
    return chart.update_layout(showlegend=False, margin={"r": 84, "t": 4})


def _colour(comparison: Comparison, entry: Entry) -> str:
    """The two rivals have the colours that they keep in every other chart."""
    if entry.role not in _MAIN:
        return style.NEUTRAL
    main = [other for other in comparison.entries if other.role in _MAIN]
    return [style.PRIMARY, style.SECONDARY, style.NEUTRAL][min(main.index(entry), 2)]
