"""What a model says as a whole: what matters, over which range, and which shapes the data chose."""

import warnings

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from hci_core.analysis.intervals import LEVEL
from hci_core.analysis.leading import count_level, refitted_effects
from hci_core.analysis.stability import Stability
from hci_core.errors import DataWarning
from hci_core.estimators.base import HCIModel
from hci_core.estimators.checkup import unused
from hci_core.estimators.findings import REVERSAL, WEAK_LEVEL, CheckUp
from hci_core.explain.breakdown import Units
from hci_core.hierarchy import Task
from hci_core.present import style
from hci_core.present.alternative import is_neutral, part_text, target_name
from hci_core.present.curves import curve_sentence, range_text, turn_text
from hci_core.present.empties import empty_sentence
from hci_core.present.groups import interval_text, leaders
from hci_core.present.tree import Card
from hci_core.present.wholes import rounded_tree, shown_importances
from hci_core.tables.text import listed

_SAMPLE = 5000  # Rows, which give a mean to well within the tenth of a point shown.
_NO_EFFECT = 1e-9  # In score: what rounding leaves where nothing moves.
_MOST_NAMED = 4  # Leaders that a headline names.
_MOST_RIVALS = 8  # Criteria whose effects are followed through the refits. More take longer, and seldom lead.
_OVERRATED = 1.5  # An importance this many times a share of the effect is pointed out.
_MOST_BARS = 40  # More show the least important criteria too, in a chart taller than a page.


def mean_effects(model: HCIModel, table: pd.DataFrame) -> pd.Series:
    """By node: its mean absolute contribution against the typical alternative, over a sample of a large table."""
    rows = table.sample(_SAMPLE, random_state=0) if len(table) > _SAMPLE else table
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        return model.contributions(rows).abs().mean()


def effect_shares(model: HCIModel, effects: pd.Series) -> pd.Series:
    """By node: its criteria's part of all the criteria's mean effects. Each is 0 where no score moves."""
    total, leaves = effects[list(model.scales_)].sum(), model.hierarchy_.leaves
    sums = pd.Series({node: effects[list(leaves(node))].sum() for node in model.hierarchy_.nodes})
    return sums / total if total > _NO_EFFECT else 0 * sums


def _shown_effects(model: HCIModel, effects: pd.Series) -> pd.Series:
    return rounded_tree(model.hierarchy_, effect_shares(model, effects))


def _leaders(model: HCIModel, names: list[str]) -> str:
    return leaders(model, model.importances()[names], shown_importances(model))


def effects_within(model: HCIModel, group: str, effects: pd.Series) -> pd.Series:
    """Each child's part of its group's effect."""
    parts = effect_shares(model, effects)
    return parts[list(model.hierarchy_.children(group))] / (parts[group] or 1)


def has_effect(model: HCIModel, effects: pd.Series) -> bool:
    return bool(effects[list(model.scales_)].sum() > _NO_EFFECT)


def leads_by_effect(model: HCIModel, effects: pd.Series) -> bool:
    """Stated weights are their author's word. Learned ones depend on ranges, which one odd row can stretch."""
    return model.kind != Task.STATED and has_effect(model, effects)


def opens_on_effect(model: HCIModel, effects: pd.Series, stability: Stability | None) -> bool:
    """The tree has the headline's measure, until refits give the importances their intervals."""
    return leads_by_effect(model, effects) and not stability


def in_order(model: HCIModel, effects: pd.Series) -> list[str]:
    """The criteria as the headline ranks them."""
    sizes = effects if leads_by_effect(model, effects) else model.importances()
    return sizes[list(model.scales_)].round(9).sort_values(ascending=False, kind="stable").index.tolist()


def arbitrary_curves(model: HCIModel, effects: pd.Series) -> list[str]:
    """The criteria that a learned model makes next to no use of, so that any curve would fit them."""
    return [] if model.kind == Task.STATED else [n for n in unused(model, effects) if len(model.utility(n)) > 1]


def headline(model: HCIModel, table: pd.DataFrame, effects: pd.Series, stability: Stability | None = None) -> str:
    """What moves the scores in `table`, whose `mean_effects` are given; of a stated model, what it weighs most."""
    names = in_order(model, effects)
    if len(names) == 1:
        return f"The score rests on {model.hierarchy_.label(names[0])} alone."
    if model.kind == Task.STATED:
        return f"As stated, {_leaders(model, names)}."
    if not leads_by_effect(model, effects):
        return "The alternatives in this table are all typical, so no criterion moves their scores."
    shares = effect_shares(model, effects)[names]
    level = tied = count_level(shares)
    if stability:
        tied = count_level(shares, refitted_effects(stability, table, effects[names[:_MOST_RIVALS]]))
    labels = [*map(model.hierarchy_.label, names)]
    figures = [*map(style.percent, _shown_effects(model, effects)[names])]
    rest = [*map(style.with_figure, labels, figures)][tied:3]
    then = f", then {listed(rest)}" if rest else ""
    if tied == 1:
        return f"In this table, {labels[0]} moves the scores most ({figures[0]} of all the effect){then}."
    sizes = listed(figures[:tied]) if tied <= _MOST_NAMED else f"{figures[tied - 1]} to {figures[0]}"
    who, amounts = listed(labels[:tied], most=_MOST_NAMED), f"({sizes} of all the effect)"
    if tied > level:
        return f"In this table, {who} move the scores most {amounts}{then}. The refits do not agree on which leads."
    return f"In this table, {who} move the scores {'most, ' if tied < len(names) else ''}about equally {amounts}{then}."


def importance_sentence(model: HCIModel, effects: pd.Series) -> str:
    """What comes after a learned model's headline: importance, and how that differs from effect."""
    if len(model.scales_) == 1 or not leads_by_effect(model, effects):
        return ""
    contrast = f"By that measure, {_leaders(model, list(model.scales_))}."
    lead = "Importance, by contrast, is how much a criterion could matter across its whole range."
    return f"{lead} {overrated_sentence(model, effects) or contrast}"


def overrated_sentence(model: HCIModel, effects: pd.Series) -> str:
    """Of the weightiest criterion, if any, that has far less effect than its importance suggests."""
    weights, shares = model.importances()[list(model.scales_)], effect_shares(model, effects)
    overrated = weights[(weights >= weights.max() / 2) & (weights > _OVERRATED * shares[weights.index])]
    if overrated.empty or not has_effect(model, effects):
        return ""
    name = overrated.idxmax()
    weight, share = shown_importances(model)[name], _shown_effects(model, effects)[name]
    return (
        f"The importance of {model.hierarchy_.label(name)} is {style.percent(weight)}, yet it has only "
        f"{style.percent(share)} of the effect in this table."
    )


def summary(model: HCIModel, table: pd.DataFrame, checkup: CheckUp) -> list[str]:
    """The sentences at the head of the Model page, for a terminal. Some may be empty."""
    effects = mean_effects(model, table)
    said = [headline(model, table, effects), importance_sentence(model, effects)]
    return [*said, shapes_sentence(model, effects, checkup), scale_sentence(model)]


def scale_sentence(model: HCIModel) -> str:
    """Empty unless the target is on a logarithmic scale."""
    units = Units.usual(model)
    if not units.in_percent:
        return ""
    why = "as the hierarchy states" if model.hierarchy_.target.scale == "log" else "which fits the table better"
    return (
        f"The model reads {target_name(model)} on a logarithmic scale, {why}. So effects are percentages: ten more "
        f"points of score change the prediction by {part_text(float(units.parts(np.array(0.1))), units)}."
    )


def importance_cards(
    model: HCIModel, effects: pd.Series, stability: Stability | None = None, *, by_effect: bool | None = None
) -> dict[str, Card]:
    """For `tree_html`, in one measure. An importance comes with its range."""
    if opens_on_effect(model, effects, stability) if by_effect is None else by_effect:
        shown = _shown_effects(model, effects)
        return {node: Card(style.percent(shown[node]), bar=bar) for node, bar in effect_shares(model, effects).items()}
    found, shown = {}, shown_importances(model)
    for node, weight in model.importances().items():
        notes = [range_text(model, node)] if node in model.scales_ else []
        if stability and node != model.hierarchy_.root:
            notes.insert(0, f"refits {interval_text(stability.importances.loc[node])}")
        found[node] = Card(style.percent(shown[node]), " · ".join(notes), bar=weight)
    return found


def tree_caption(
    model: HCIModel,
    table: pd.DataFrame,
    effects: pd.Series,
    stability: Stability | None = None,
    *,
    by_effect: bool | None = None,
) -> str:
    if opens_on_effect(model, effects, stability) if by_effect is None else by_effect:
        rows = f"{_SAMPLE:,} rows of this table" if len(table) > _SAMPLE else "this table"
        return f"Each percentage is a share of how far the criteria move the scores in {rows}."
    refits = f" It lay in its interval in {LEVEL:.0%} of {stability.refits} refits." if stability else ""
    return f"Each percentage is an importance: how much it can matter across the range shown.{refits}"


def criterion_sentences(
    model: HCIModel,
    criterion: str,
    effects: pd.Series,
    stability: Stability | None = None,
    checkup: CheckUp | None = None,
    *,
    with_size: bool = True,
) -> list[str]:
    """Its curve, then its effect and importance, in the headline's order."""
    weight, label = shown_importances(model)[criterion], model.hierarchy_.label(criterion)
    if criterion in arbitrary_curves(model, effects):
        return [f"{label} has next to no importance, so its curve is arbitrary."]
    refits = f" (refits: {interval_text(stability.importances.loc[criterion])})" if stability else ""
    moves = f"moves a score by {style.points(effects[criterion], decimals=1)} points on average"
    size = f"Its importance is {style.percent(weight)}{refits}, and it {moves}."
    if leads_by_effect(model, effects):
        over = "across its levels" if model.scales_[criterion].levels else f"over {range_text(model, criterion)}"
        size = f"Here it {moves}. Its importance is {style.percent(weight)}{refits}, {over}."
    doubt = _doubt(checkup, criterion) if checkup and len(model.utility(criterion)) > 1 else ""
    said = [curve_sentence(model, criterion), doubt, empty_sentence(model, criterion), size if with_size else ""]
    return [*filter(None, said)]


def _doubt(checkup: CheckUp, criterion: str) -> str:
    if criterion in checkup.about(REVERSAL):
        return "Taken alone, the column shows the opposite."
    if criterion in checkup.about(WEAK_LEVEL):
        return "The data barely support the place of a rare level."
    return "The data barely support this." if criterion in checkup.unsupported else ""


def importance_figure(model: HCIModel, effects: pd.Series, stability: Stability | None = None) -> go.Figure:
    """The criteria, or the first of very many: how much each does matter, and how much it can."""
    names = in_order(model, effects)[:_MOST_BARS]
    weights, places = model.importances()[names], list(range(len(names)))
    way = -1 if leads_by_effect(model, effects) else 1  # The headline's measure is on the left, and in colour.
    titles = ["Importance: how much it can matter", "Average effect here, in points"][::way]
    chart = make_subplots(cols=2, shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.04)
    style.styled(chart, height=50 + len(names) * (30 if len(names) <= 15 else 22)).update_annotations(font_size=14)
    ends, texts, whiskers = weights, [*map(style.percent, shown_importances(model)[names])], None
    if stability:
        low, high = (stability.importances.loc[names, end] for end in ("low", "high"))
        ends = high.clip(lower=weights)
        texts = [f"{text} ({interval_text(pair)})" for text, *pair in zip(texts, low, high, strict=True)]
        whiskers = {"array": (ends - weights).tolist(), "arrayminus": (weights - low).clip(lower=0).tolist()}
    first, second = (style.PRIMARY, style.NEUTRAL)[::way]
    pale = style.tint(first, 0.4 if whiskers else 0.85)
    sides = [
        (weights, ends, texts, pale, whiskers and whiskers | {"color": first}),
        (effects[names], effects[names], [style.points(x, decimals=1) for x in effects[names]], second, None),
    ]
    for column, (lengths, rights, labels, colour, error) in enumerate(sides[::way], 1):
        at = {"y": places, "hoverinfo": "skip", "row": 1, "col": column}
        chart.add_bar(x=lengths.tolist(), orientation="h", marker_color=colour, error_x=error, **at)
        spaced = [f"  {style.escape(label)}" for label in labels]
        chart.add_scatter(x=rights.tolist(), text=spaced, mode="text", textposition="middle right", **at)
        chart.update_xaxes(range=[0, (1.45 if error else 1.2) * (rights.max() or 1)], visible=False, col=column)
    ticks = [f"{style.escape(label)} " for label in style.abridge([*map(model.hierarchy_.label, names)], 44)]
    chart.update_yaxes(tickvals=places, ticktext=ticks, showgrid=False, range=[len(names) - 0.5, -0.5])
    return chart.update_layout(showlegend=False, bargap=0.3)


def chosen_shapes(model: HCIModel, effects: pd.Series, checkup: CheckUp) -> dict[str, str]:
    """The shapes that the fit chose for criteria left on `auto`, and that the data support."""
    doubted = {*checkup.unsupported, *checkup.about(REVERSAL)}
    return {name: shape for name, shape in _left_to_data(model, effects).items() if name not in doubted}


def _left_to_data(model: HCIModel, effects: pd.Series) -> dict[str, str]:
    """The shape of an unused criterion is no finding, nor that of one with a single value."""
    if model.kind == Task.STATED:
        return {}
    idle, criteria = unused(model, effects), model.hierarchy_.criteria
    return {
        name: shape
        for name, shape in model.shapes_.items()
        if criteria[name].shape == "auto"
        and shape not in ("unordered", "fixed")
        and name not in idle
        and len(model.scales_[name].grid(2)) > 1
    }


def shapes_sentence(model: HCIModel, effects: pd.Series, checkup: CheckUp) -> str:
    """Empty if no shape was chosen."""
    shapes, label = chosen_shapes(model, effects, checkup), model.hierarchy_.label
    said = [
        f"a {shapes[name]} for {label(name)} ({turn_text(model, name)})" for name in model.positions_ if name in shapes
    ]
    effect = "raises the score" if is_neutral(model) else "is better"
    for direction, end in (("increasing", "higher"), ("decreasing", "lower")):
        if names := [label(name) for name, shape in shapes.items() if shape == direction]:
            said.append(f"{end} {effect} for {listed(names, most=5)}")
    weak = [label(name) for name in _left_to_data(model, effects) if name not in shapes]
    sentences = [f"Shapes chosen from the data: {'; '.join(said)}."] if said else []
    sentences += [f"The data do not settle a shape for {listed(weak, most=4)}."] if weak else []
    return " ".join(sentences)
