"""A large group with few interactions: its leading children as bars, and the interactions as a list."""

import pandas as pd
import plotly.graph_objects as go

from hci_core.analysis.intervals import LEVEL
from hci_core.analysis.stability import Stability
from hci_core.estimators.base import HCIModel
from hci_core.present import style
from hci_core.present.alternative_charts import labelled_rows
from hci_core.present.groups import MOST_DRAWN, index_text, interacting, interval_text, members_text, shares
from hci_core.present.importances import effects_within, leads_by_effect
from hci_core.present.wholes import rounded_parts, shown_within

MOST_LISTED = 12  # More name weaker pairs, in a list longer than the tree beside it.


def shares_figure(
    model: HCIModel,
    group: str,
    effects: pd.Series | None = None,
    stability: Stability | None = None,
    *,
    by_effect: bool | None = None,
) -> go.Figure:
    """The first children's shares of the group's `mean_effects`, or their importances. By default, a learned model's
    has both.

    With `stability`, each importance is followed by its range over the refits.
    """
    within = {} if by_effect else {"Importance": shares(model, group).round(9)}
    if effects is not None and (leads_by_effect(model, effects) if by_effect is None else by_effect):
        within = {"Effect here": effects_within(model, group, effects).round(9), **within}
    every, is_double = pd.DataFrame(within), len(within) > 1
    drawn = every.sort_values(list(within), ascending=False, kind="stable").head(MOST_DRAWN)
    title = f"{'Share' if is_double else 'Importance'} within the group"
    title = "Share of the group's effect" if by_effect else title
    if len(drawn) < len(every):
        title += f": the first {len(drawn)} of {len(every)}"
    height = 74 + 32 * len(drawn) if is_double else 44 + 26 * len(drawn)
    chart = style.figure(height=height, x_title=title, showlegend=is_double, margin_t=34 if is_double else 4)
    for (name, sizes), colour in zip(drawn.items(), (style.PRIMARY, style.tint(style.NEUTRAL, 0.5)), strict=False):
        rounded = shown_within(model, every[name]) if name == "Importance" else rounded_parts(every[name])
        texts = [*map(style.percent, rounded[drawn.index])]
        if stability and name == "Importance":
            ranges = map(interval_text, stability.shares(group).loc[drawn.index].to_numpy())
            texts = [f"{text} (refits: {ends})" for text, ends in zip(texts, ranges, strict=True)]
        chart.add_bar(
            name=name,
            y=list(range(len(drawn))),
            x=sizes.tolist(),
            text=[*map(style.escape, texts)],
            textposition="outside",
            textfont_size=11 if is_double else None,
            constraintext="none",
            orientation="h",
            marker_color=colour,
            hoverinfo="skip",
        )
    chart.update_layout(barmode="group", bargap=0.2 if is_double else 0.35)
    room = 2.1 if stability and not by_effect else 1.25  # For the text beside the longest bar.
    chart.update_xaxes(range=[0, room * (drawn.max(axis=None) or 1)], showticklabels=False, fixedrange=True)
    return labelled_rows(chart, [*map(model.hierarchy_.label, drawn.index)])


def interactions_table(model: HCIModel, group: str, stability: Stability | None = None) -> pd.DataFrame:
    """The pairs that interact, strongest first, as text."""
    rows = []
    for effect in interacting(model, group, stability)[:MOST_LISTED]:
        strength = index_text(effect.index, small=True)
        row = {
            "Pair": members_text(model, effect.members),
            "Meaning": "both needed" if effect.index > 0 else "either will do",
            "Strength": strength if effect.clear else f"({strength})",
        }
        if stability:
            ends = (index_text(end, small=True) for end in stability.interaction(group, *effect.members))
            row["Refits"] = " to ".join(dict.fromkeys(ends))
        rows.append(row)
    return pd.DataFrame(rows)


def list_caption(model: HCIModel, group: str, stability: Stability | None = None) -> str:
    size, found = len(model.hierarchy_.children(group)), interacting(model, group, stability)
    pairs = size * (size - 1) // 2
    if not found:
        return ""
    caption = f"{len(found):,} of the {pairs:,} pairs {'interacts' if len(found) == 1 else 'interact'}"
    caption += ", and the rest are exactly 0." if len(found) < pairs else "."
    if len(found) > MOST_LISTED:
        caption += f" The strongest {MOST_LISTED} are listed."
    if stability:
        caption += f" The ranges hold the middle {LEVEL:.0%} of {stability.refits} refits."
    if not all(effect.clear for effect in found[:MOST_LISTED]):
        caption += " One in brackets could as well be zero: too many refits do without it."
    return caption
