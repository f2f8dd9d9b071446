"""A comparison as a table, a chart and plain text: the same on the page, in the report and at the command line."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hci_core.analysis.comparison_result import Comparison
from hci_core.analysis.gaps import Entry, Measure
from hci_core.hierarchy import Hierarchy, Task
from hci_core.present import style

_MAIN = ("tree", "flat")


def error_name(task: Task) -> str:
    names = {Task.REGRESSION: "Squared error", Task.CLASSIFICATION: "Share in the wrong class"}
    return names.get(task, "Share of pairs in the wrong order")


def error_text(task: Task, error: float, *, signed: bool = False) -> str:
    if task == Task.REGRESSION:
        return style.large_number(error, signed=signed)
    return f"{style.points(error, decimals=1, signed=signed)}%"


def measure_name(task: Task, measure: Measure) -> str:
    return {Measure.LOG_LOSS: "Log loss", Measure.AUC: "AUC"}.get(measure) or error_name(task)


def measure_text(task: Task, measure: Measure, amount: float, *, signed: bool = False) -> str:
    if measure == Measure.ERROR:
        return error_text(task, amount, signed=signed)
    return "–" if np.isnan(amount) else f"{amount:{'+' if signed else ''}z.3f}".replace("-", "−")


def measure_title(task: Task, measure: Measure) -> str:
    return f"{measure_name(task, measure)} ({'higher' if measure == Measure.AUC else 'lower'} is better)"


def tie_advice(comparison: Comparison) -> str:
    """What to make of a hierarchy that ties with its flat twin; empty for any other outcome."""
    tree, flat = comparison.rivals
    is_about_groups = (tree.role, flat.role) == _MAIN and not comparison.ungrouped
    if not is_about_groups or not comparison.finished or comparison.leads(tree, flat):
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


def suggestion_measures(comparison: Comparison, judged_on: int) -> str:
    """What the suggested tree, the user's and the flat one scored."""
    task, sentences = comparison.task, []
    for measure in comparison.measures:
        scores = (f"{e.label.lower()} {measure_text(task, measure, e.mean(measure))}" for e in comparison.entries)
        sentences.append(f"{measure_title(task, measure)}: {', '.join(scores)}.")
    return f"Judged on {judged_on:,} {comparison.held_out} that the search never saw. {' '.join(sentences)}"


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    """Text for people, a row a model. Each is set against the first, by the measure that decides between the two."""
    task, measures, first, rows = comparison.task, comparison.measures, comparison.entries[0], []
    for entry in comparison.distinct:
        means = [measure_text(task, measure, entry.mean(measure)) for measure in measures]
        against = _against(comparison, entry, first) if entry != first else ["", "", ""]
        rows.append([entry.label, *means, f"{entry.parameters:,}", *against])
    names = [measure_name(task, measure) for measure in measures]
    columns = ["Model", *names, "Parameters", "Difference", "95% interval", f"Against {first.phrase}"]
    return pd.DataFrame(rows, columns=columns)


def _against(comparison: Comparison, entry: Entry, first: Entry) -> list[str]:
    leads = comparison.leads(entry, first)
    gap = leads[0].gap if leads else comparison.gap(entry.name, first.name, comparison.measures[0])
    mean, low, high = (
        measure_text(comparison.task, gap.measure, x, signed=True) for x in (gap.difference, gap.low, gap.high)
    )
    if len(comparison.measures) > 1:
        mean += f" in {'AUC' if gap.measure == Measure.AUC else gap.measure.replace('_', ' ')}"
    reading = ["No clear difference", "Better" if gap.favours_first else "Worse", "Better and worse"][len(leads)]
    return [mean, "–" if np.isnan(gap.low) else f"{low} to {high}", reading if comparison.finished else "Unfinished"]


def comparison_text(comparison: Comparison) -> str:
    """For a terminal."""
    table = comparison_table(comparison)
    cells = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    exception = ", but for AUC" if Measure.AUC in comparison.measures else ""
    footer = f"Means over {style.count(comparison.splits, 'split')}; lower is better{exception}."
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
        "judged_by": [measure.value for measure in comparison.measures],
        "models": {name: row | {"errors": comparison.errors[name].tolist()} for name, row in models.items()},
    }


def errors_figure(comparison: Comparison, measure: Measure | None = None) -> go.Figure:
    """A bar for each model's mean, and a dot for each split. By default, of the measure to go by first."""
    entries, task, measure = comparison.distinct, comparison.task, measure or comparison.measures[0]
    chart = style.figure(height=errors_height(comparison), x_title=measure_title(task, measure))
    means = np.array([entry.mean(measure) for entry in entries])
    colours = [colour_of(comparison, entry) for entry in entries]
    places, base = list(range(len(entries))), 0.5 if measure == Measure.AUC else 0  # Guessing has an AUC of a half.
    chart.add_bar(
        x=(means - base).tolist(),
        y=places,
        base=base,
        orientation="h",
        width=0.7,
        marker_color=[style.tint(c, 0.3) for c in colours],
        hoverinfo="skip",
    )
    spread = np.linspace(-0.24, 0.24, comparison.splits + 2)[1:-1]
    for place, entry in enumerate(entries):
        values = entry.values(measure).tolist()
        chart.add_scatter(
            x=values,
            y=place + spread,
            mode="markers",
            marker={"color": colours[place], "size": 5},
            text=[f"Split {i}: {measure_text(task, measure, value)}" for i, value in enumerate(values, 1)],
            hoverinfo="text",
        )
        text = measure_text(task, measure, means[place])
        chart.add_annotation(x=1, xref="paper", xanchor="left", y=place, text=f"<b>{text}</b>", showarrow=False)
    labels = [style.escape(style.shorten(entry.label, 40)) for entry in entries]
    chart.update_yaxes(tickvals=places, ticktext=labels, range=[len(entries) - 0.5, -0.5], showgrid=False)
    is_share = measure == Measure.ERROR and task != Task.REGRESSION
    chart.update_xaxes(showgrid=True, rangemode="normal" if base else "tozero", tickformat="~%" if is_share else "")
    return chart.update_layout(showlegend=False, margin={"r": 84, "t": 4})


def errors_height(comparison: Comparison) -> int:
    return 70 + 38 * len(comparison.distinct)


def colour_of(comparison: Comparison, entry: Entry) -> str:
    """The two rivals have the colours that they keep in every other chart."""
    if entry.role not in _MAIN:
        return style.NEUTRAL
    main = [other for other in comparison.entries if other.role in _MAIN]
    return [style.PRIMARY, style.SECONDARY, style.NEUTRAL][min(main.index(entry), 2)]
