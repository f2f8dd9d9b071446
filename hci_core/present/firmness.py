"""How firm a ranking is, in sentences, a chart and tables. The same for weights that are off and for refits."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hci_core.estimators.ranks import TIE
from hci_core.explain.doubted import behind_the_lead
from hci_core.explain.ranking import Ranking
from hci_core.explain.robustness import Firmness
from hci_core.explain.sensitivity import Turn
from hci_core.present import style
from hci_core.present.rankings import percent_apart
from hci_core.present.wholes import rounded_parts
from hci_core.tables.text import listed

FIRM, LIKELY = 0.95, 0.75  # The chances of first place from which a lead is called firm, and is no close call.
MOST_DRAWN = 10  # Rows of the chart, which then fits a projector.
_SOME_CHANCE = 0.005  # A smaller chance of first place is not worth a name or a row.


def _condition(firmness: Firmness) -> str:
    if firmness.spread is None:
        return f"over {firmness.count:,} refits on resampled data"
    return f"with each weight off by up to {style.number(100 * firmness.spread)}%"


def _likeliest(ranking: Ranking, firmness: Firmness) -> np.ndarray:
    """The rows that have some chance of first place, the likeliest first."""
    rows = ranking.order[firmness.first[ranking.order] >= _SOME_CHANCE]
    return rows[np.argsort(-firmness.first[rows].round(9), kind="stable")]


def _shown_chances(firmness: Firmness) -> pd.Series:
    """By position, for the rows that ever win. They are rounded together, so as to add up."""
    winners = np.flatnonzero(firmness.first)
    return rounded_parts(pd.Series(firmness.first[winners], winners))


def sureness_sentence(ranking: Ranking, firmness: Firmness) -> str:
    """How sure the first place is. Empty where fewer than two are ranked."""
    if ranking.ranked.sum() < 2:
        return ""
    leader, names, condition = ranking.order[0], ranking.titles, _condition(firmness)
    leaders = np.flatnonzero(ranking.ranks == 1)
    is_steady = np.allclose(firmness.first[leaders], 1 / len(leaders), 0, 1e-9) and firmness.high[leaders].max() == 1
    if is_steady and len(leaders) > 1:
        return f"The tie for first place holds {condition}."
    rows = list(dict.fromkeys([leader, *_likeliest(ranking, firmness)]))[:2]
    shown = _shown_chances(firmness).reindex(rows, fill_value=0)
    chances = listed([f"{style.percent(shown[row])} for {names.iloc[row]}" for row in rows])
    found = f"{names.iloc[leader]} came first every time" if is_steady else f"the chance of first place is {chances}"
    chance = round(100 * shown[leader]) / 100  # The words go by the figure that is written.
    if chance < LIKELY:
        return f"It is a close call: {condition}, {found}."
    if _empty_cells_could_decide(ranking):
        return f"Values for the empty cells could change the winner. As they are counted, and {condition}, {found}."
    if doubted := behind_the_lead(ranking):
        labels = listed([*map(ranking.model.hierarchy_.label, doubted)], most=3)
        return (
            f"The lead rests on {labels}, where the check-up doubts what was learned. "
            f"As it stands, and {condition}, {found}."
        )
    return f"The lead is {'firm' if chance >= FIRM else 'likely to hold'}: {condition}, {found}."


def _empty_cells_could_decide(ranking: Ranking) -> bool:
    leader, others = ranking.order[0], ranking.order[1 : ranking.ranked.sum()]
    return bool(ranking.intervals["highest"].iloc[others].max() > ranking.intervals["lowest"].iloc[leader] + TIE)


def turn_sentence(ranking: Ranking, turns: list[Turn]) -> str:
    """The smallest change of one weight that alters the winner. Its figure is one at which that was checked."""
    if ranking.ranked.sum() < 2 or np.sum(ranking.ranks == 1) > 1:
        return ""
    leader, hierarchy = ranking.titles.iloc[ranking.order[0]], ranking.model.hierarchy_
    if not turns:
        return f"No change of one weight alone, however large, puts another ahead of {leader}."
    turn = turns[0]
    move = f"{'raising' if turn.to > turn.share else 'lowering'} {hierarchy.label(turn.node)}"
    now, to = _percents(turn)
    return (
        f"The smallest change of one weight that alters the winner: {move} from {now} to {to} of "
        f"{hierarchy.label(hierarchy.path(turn.node)[-2])} puts {ranking.titles.iloc[turn.winner]} ahead of {leader}."
    )


def _percents(turn: Turn) -> tuple[str, str]:
    """The present importance and the new one."""
    return percent_apart(turn.share, [turn.to], 1), f"{round(100 * turn.to, 1):g}%"


def turns_table(ranking: Ranking, turns: list[Turn], *, top: int = 5) -> pd.DataFrame:
    label = ranking.model.hierarchy_.label
    rows = [(label(turn.node), *_percents(turn), ranking.titles.iloc[turn.winner]) for turn in turns[:top]]
    return pd.DataFrame(rows, columns=["Weight", "Now", "If it were", "First would be"])


def firmness_caption(firmness: Firmness) -> str:
    ranges = "A dot is the present rank, and its bar holds the middle 90% of the ranks"
    if firmness.spread is None:
        return f"{ranges} in {firmness.count:,} refits. Other data like yours could as well have given any of them."
    return f"{ranges} in {firmness.count:,} draws of all the weights. The values in the table are taken as exact."


def firmness_table(ranking: Ranking, firmness: Firmness) -> pd.DataFrame:
    """The ranked rows, best first and indexed by position."""
    rows = ranking.order[: ranking.ranked.sum()]
    columns = {"Rank": ranking.ranks[rows], "Alternative": ranking.names.array[rows]}
    columns |= {"From": firmness.low[rows], "To": firmness.high[rows], "Chance of first": firmness.first[rows]}
    return pd.DataFrame(columns, rows)


def firmness_chart(ranking: Ranking, firmness: Firmness) -> go.Figure:
    """The first few and any other that is likely to win: each one's range of ranks, and its chance of first place."""
    wanted = [ranking.order[0], *_likeliest(ranking, firmness), *ranking.order[: min(MOST_DRAWN, ranking.ranked.sum())]]
    rows = np.array(sorted(list(dict.fromkeys(wanted))[:MOST_DRAWN], key=ranking.ranks.__getitem__))
    low, high, first, places = firmness.low[rows], firmness.high[rows], firmness.first[rows], np.arange(len(rows))
    last = int(max(high.max(), ranking.ranks[rows].max()))
    chart = style.figure(
        height=80 + 34 * max(len(rows), 4), showlegend=False, barmode="overlay", margin_t=8, margin_r=32
    )
    ranges = [f"{a:,} to {b:,}" if a < b else f"{a:,}" for a, b in zip(low, high, strict=True)]
    bars = {"y": places, "orientation": "h", "width": 0.55}
    chart.add_bar(
        x=high - low + 0.6,
        base=low - 0.3,
        marker={"color": style.tint(style.PRIMARY, 0.3), "cornerradius": 9},
        hovertext=ranges,
        hoverinfo="text",
        **bars,
    )
    dots = {"color": style.PRIMARY, "size": 11}
    chart.add_scatter(x=ranking.ranks[rows], y=places, mode="markers", marker=dots, hoverinfo="skip")
    chart.add_bar(
        x=100 * first,
        xaxis="x2",
        marker_color=style.HIGHLIGHT,
        text=[*map(style.percent, _shown_chances(firmness).reindex(rows, fill_value=0))],
        textposition="outside",
        cliponaxis=False,
        constraintext="none",
        hoverinfo="skip",
        **bars,
    )
    names = [*map(style.escape, style.abridge(ranking.titles.iloc[rows].tolist(), 26))]
    chart.update_yaxes(tickvals=places, ticktext=names, range=[len(rows) - 0.5, -0.5], showgrid=False, fixedrange=True)
    ticks = np.unique(np.append(1, np.arange(0, last + 1, _tick(last))[1:]))
    chart.update_xaxes(domain=[0, 0.62], range=[0.5, last + 0.5], tickvals=ticks, title_text="Rank", showgrid=True)
    chance = {"domain": [0.7, 1], "range": [0, 125], "showticklabels": False, "showgrid": False, "zeroline": False}
    title = {"text": "Chance of<br>first place", "font_size": 14, "standoff": 12}
    return chart.update_layout(xaxis2=chance | {"title": title, "anchor": "y"}).update_xaxes(fixedrange=True)


def _tick(last: int) -> int:
    """The least round step that gives about a dozen ticks at most."""
    return next(step * 10**power for power in range(10) for step in (1, 2, 5) if last <= 12 * step * 10**power)
