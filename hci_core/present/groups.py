"""Inside one group: how its children share the importance, and how they interact."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hci_core.analysis.intervals import interval
from hci_core.analysis.leading import count_level
from hci_core.analysis.stability import ZERO, Stability
from hci_core.estimators.base import HCIModel
from hci_core.hierarchy import Task
from hci_core.model import indices
from hci_core.present import style
from hci_core.present.alternative import is_neutral
from hci_core.present.curves import wrapped
from hci_core.present.wholes import rounded_parts, shown_within
from hci_core.tables.text import listed

MOST_DRAWN = 8  # Children in a matrix, beyond which its numbers cannot be read.
_LARGE = 5  # Children from which most pairs are expected not to interact.
NOTABLE = 0.05  # The weakest interaction that is put into words. In a large group, it is a share of
_NOTABLE_SHARE = 0.5  # the mean importance, if that is less.
NOTABLE_TRIPLE = 0.15
_STRONG = 0.3  # From here an interaction is worded "largely" instead of "partly".
_MOST_SAID = 3
_MOST_NAMED = 4  # Children whose names fit above the columns, and whose intervals fit in the cells.
_ACROSS, _OVERHANG = 46, 3  # Characters above all the columns, and those that a name may take from short neighbours.


@dataclass(frozen=True)
class Effect:
    """An interaction among two or three children. `clear` is False where its interval over refits spans zero."""

    members: tuple[str, ...]
    index: float
    clear: bool


def shares(model: HCIModel, group: str) -> pd.Series:
    """Each child's importance within its group, which is known even where the group itself has none."""
    return pd.Series(indices.shares(model.network_.aggregator(group)), list(model.hierarchy_.children(group)))


def pair_effects(model: HCIModel, group: str, stability: Stability | None = None) -> list[Effect]:
    """Every pair of children, strongest first."""
    matrix = model.interactions(group)
    found = [
        Effect(pair, matrix.at[pair], stability is None or stability.is_clear(group, *pair))
        for pair in combinations(matrix.index, 2)
    ]
    return sorted(found, key=lambda effect: -round(abs(effect.index), 9))


def interacting(model: HCIModel, group: str, stability: Stability | None = None) -> list[Effect]:
    """The pairs whose interaction is not 0, strongest first."""
    return [effect for effect in pair_effects(model, group, stability) if abs(effect.index) > ZERO]


def is_listed(model: HCIModel, group: str, stability: Stability | None = None) -> bool:
    """Whether a matrix would leave children out, hold little but zeros, or have no room for the intervals."""
    size = len(model.hierarchy_.children(group))
    if stability and size > _MOST_NAMED:
        return True
    return size > MOST_DRAWN or (size >= _LARGE and len(interacting(model, group)) <= size)


def _strong_triples(model: HCIModel, group: str, stability: Stability | None) -> list[Effect]:
    """The strongest three-way effect, if it is large enough to mention."""
    triples = indices.interactions_among(model.network_.aggregator(group), 3)
    triple = max(triples, key=lambda triple: abs(triples[triple]), default=())
    if abs(index := triples.get(triple, 0)) < NOTABLE_TRIPLE:
        return []
    refits = stability.aggregators(group) if stability else []
    found = [indices.interactions_among(refit, 3)[triple] for refit in refits] or [index]
    clear = interval(np.sign(index) * np.array(found))[0] > ZERO
    children = model.hierarchy_.children(group)
    return [Effect(tuple(children[i] for i in triple), index, bool(clear))]


def group_sentences(model: HCIModel, group: str, stability: Stability | None = None) -> list[str]:
    """Which child has the most importance, then the `interaction_sentences`."""
    hierarchy, said = model.hierarchy_, interaction_sentences(model, group, stability)
    if len(children := hierarchy.children(group)) == 1:
        return said
    refits = None
    if stability:
        refits = pd.DataFrame([indices.shares(refit) for refit in stability.aggregators(group)], columns=children)
    where = hierarchy.label(group) + ("" if model.kind == Task.STATED else ", over their whole ranges")
    within = shares(model, group)
    return [f"Within {where}: {leaders(model, within, shown_within(model, within), refits)}.", *said]


def interaction_sentences(model: HCIModel, group: str, stability: Stability | None = None) -> list[str]:
    """The strongest interactions that refits, if there are any, bear out."""
    hierarchy = model.hierarchy_
    if len(children := hierarchy.children(group)) == 1:
        return [f"{hierarchy.label(group)} holds only {hierarchy.label(children[0])}, and passes on its score."]
    effects = _strong_triples(model, group, stability)
    least = min(NOTABLE, _NOTABLE_SHARE / len(children))
    effects += [effect for effect in interacting(model, group, stability) if abs(effect.index) >= least - 1e-9]
    if effects:
        most = 1 if is_listed(model, group, stability) else _MOST_SAID  # The list has the others.
        said = []
        for _, (first, *alike) in groupby([effect for effect in effects if effect.clear][:most], _wording):
            said.append(_in_words(model, group, first))
            if others := [f"for {members_text(model, e.members)} ({index_text(e.index, small=True)})" for e in alike]:
                said.append(f"The same holds {', and '.join(others)}.")
        return said or ["The refits do not agree on any interaction here."]
    if model.mobius(group).iloc[len(children) :].abs().sum() > ZERO:
        return ["Its parts hardly interact, so it is close to a weighted average."]
    return ["Its parts do not interact: it is a plain weighted average."]


def leaders(model: HCIModel, weights: pd.Series, rounded: pd.Series, refits: pd.DataFrame | None = None) -> str:
    """'Safety matters most (31%), then Seats (22%)', with ties told as ties, and the `rounded` figures.

    A learned importance only "could" matter, and it ties with any that is close, or that passes it in some `refits`.
    """
    ranked, is_stated = weights.sort_values(ascending=False, kind="stable"), model.kind == Task.STATED
    labels, shown = [*map(model.hierarchy_.label, ranked.index)], [*map(style.percent, rounded[ranked.index])]
    level = shown.count(shown[0]) if is_stated else count_level(ranked)
    tied = level if is_stated else count_level(ranked, refits)
    verb = "could matter" if not is_stated else "matter" if tied > 1 else "matters"
    sizes = shown[0] if tied == 1 else f"{shown[0]} each"
    if shown[tied - 1] != shown[0]:
        sizes = listed(shown[:tied]) if tied <= _MOST_NAMED else f"{shown[tied - 1]} to {shown[0]}"
    how = "most" if tied == 1 or tied < len(ranked) else "equally" if is_stated else "about equally"
    if tied > level:
        how = "most, in an order on which the refits do not agree"
    rest = [*map(style.with_figure, labels, shown)][tied:3]
    return f"{listed(labels[:tied], most=_MOST_NAMED)} {verb} {how} ({sizes})" + (
        f", then {listed(rest)}" if rest else ""
    )


def members_text(model: HCIModel, members: Iterable[str]) -> str:
    """'Price and Safety'. Where a name is itself a list, quotes show where each ends."""
    labels = [*map(model.hierarchy_.label, members)]
    has_list = any(joint in label for label in labels for joint in (" and ", ", ", " + ", " & "))
    return listed([f"“{label}”" for label in labels] if has_list else labels)


def _wording(effect: Effect) -> tuple[int, bool, bool]:
    """Equal for pairs that `_in_words` would describe alike."""
    return len(effect.members), effect.index > 0, abs(effect.index) >= _STRONG


def _in_words(model: HCIModel, group: str, effect: Effect) -> str:
    members = list(effect.members)
    names, figure = members_text(model, members), f"({index_text(effect.index, small=True)})"
    good, much = "high" if is_neutral(model) else "good", "largely" if abs(effect.index) >= _STRONG else "partly"
    if len(members) == 2 and effect.index > 0:
        return f"{names} are both needed: a low score on one {much} cancels the other {figure}."
    if len(members) == 2:
        return f"Of {names}, either will do: a {good} score on one {much} makes up for the other {figure}."
    if effect.index < 0:
        return f"Of {names}, two {good} scores go most of the way, and the third adds little {figure}."
    if model.interactions(group).loc[members, members].to_numpy().sum() >= 0:
        return f"{names} are needed all three together, beyond what any two of them give {figure}."
    return f"Of {names}, any one will do: one {good} score makes up for both the others {figure}."


def index_text(index: float, *, small: bool = False) -> str:
    """An interaction on the scale of the hierarchy file's strengths: "+0.20". With `small`, only 0 reads as 0."""
    if small and ZERO < abs(index) < 0.005:
        return style.number(index, digits=1, signed=True)
    return f"{index:+.2f}".replace("-", "−") if abs(index) >= 0.005 else "0"


def interval_text(ends: Iterable[float]) -> str:
    """Of an importance: "19–27%"."""
    low, high = map(style.points, ends)
    return f"{low}%" if low == high else f"{low}–{high}%"


def matrix_figure(
    model: HCIModel, group: str, stability: Stability | None = None, *, effects: pd.Series | None = None
) -> go.Figure:
    """Importances on the diagonal and interactions off it (Bresson and others 2020, figure 4).

    The children's shares of the group's `effects` may take the place of the importances.
    """
    names = list(model.hierarchy_.children(group))
    size, indices = len(names), model.interactions(group).loc[names, names]
    within = shown_within(model, shares(model, group))
    cells = np.array([[_cell(model, group, a, b, within, indices, stability) for b in names] for a in names], object)
    if effects is not None:
        within = rounded_parts(effects[names])
        for place, name in enumerate(names):
            figure = style.percent(within[name])
            hover = style.escape(f"{model.hierarchy_.label(name)}: {figure} of the group's effect")
            cells[place, place] = within[name], f"<b>{style.escape(figure)}</b>", "", hover
    shades, texts, intervals, hovers = (cells[:, :, part] for part in range(4))
    chart = style.figure(height=60 + size * (60 if size <= 3 else 50 if size <= 5 else 30), margin_t=4)
    tiles = {"xgap": 3, "ygap": 3, "showscale": False, "hoverongaps": False, "hovertext": hovers, "hoverinfo": "text"}
    diagonal, reach = np.eye(size, dtype=bool), max(indices.abs().max().max(), _STRONG)
    both_ways = [style.tint(style.REDUNDANCY, 0.7), style.tint(style.NEUTRAL, 0.08), style.tint(style.SYNERGY, 0.7)]
    chart.add_heatmap(
        z=np.where(diagonal, np.nan, shades).tolist(), zmin=-reach, zmax=reach, colorscale=both_ways, **tiles
    )
    one_way = [style.tint(style.PRIMARY, 0.1), style.tint(style.PRIMARY, 0.55)]
    chart.add_heatmap(
        z=np.where(diagonal, shades, np.nan).tolist(), zmin=0, zmax=within.max(), colorscale=one_way, **tiles
    )
    if stability and size <= _MOST_NAMED:
        texts = texts + '<br><span style="font-size:11px">' + intervals + "</span>"
    rows, columns = np.indices((size, size)).reshape(2, -1).tolist()
    font = {"size": 15 if size <= _MOST_NAMED else 12 if size <= 6 else 10}
    chart.add_scatter(x=columns, y=rows, text=texts.ravel().tolist(), mode="text", textfont=font, hoverinfo="skip")
    return _name_axes(chart, [*map(model.hierarchy_.label, names)])


def _cell(
    model: HCIModel,
    group: str,
    first: str,
    second: str,
    within: pd.Series,
    indices: pd.DataFrame,
    stability: Stability | None,
) -> tuple[float, str, str, str]:
    """Its shade, figure, interval and hover text. An interaction that may be zero is blank and bracketed."""
    names, interval = " and ".join(dict.fromkeys(map(model.hierarchy_.label, (first, second)))), ""
    if first == second:
        shade, figure = within[first], style.percent(within[first])
        text, meaning = f"<b>{style.escape(figure)}</b>", f"importance {figure}"
        interval = interval_text(stability.shares(group).loc[first]) if stability else ""
    else:
        shade = indices.at[first, second]
        text, meaning = index_text(shade), f"interaction {index_text(shade)}"
        if stability:
            interval = " to ".join(dict.fromkeys(map(index_text, stability.interaction(group, first, second))))
            interval = "" if interval == text == "0" else interval
            if not stability.is_clear(group, first, second):
                shade, text = 0, text if text == "0" else f"({text})"
    if interval:
        meaning += f" (refits: {interval})"
    return shade, text, interval, style.escape(f"{names}: {meaning}")


def _name_axes(chart: go.Figure, labels: list[str]) -> go.Figure:
    size, places = len(labels), list(range(len(labels)))
    if size <= _MOST_NAMED:
        room = _ACROSS // size
        room += _OVERHANG if all(len(left + right) <= 2 * room for left, right in pairwise(labels)) else 0
        across, down = ([wrapped(label, width) for label in style.abridge(labels, 2 * width)] for width in (room, 18))
    else:  # Names would collide above narrow columns, so the rows are numbered.
        across = [str(place + 1) for place in places]
        down = [f"{style.escape(label)} · {n}" for n, label in enumerate(style.abridge(labels, 26), 1)]
    chart.update_xaxes(tickvals=places, ticktext=across, side="top", tickangle=0, range=[-0.5, size - 0.5])
    return chart.update_yaxes(tickvals=places, ticktext=down, showgrid=False, range=[size - 0.5, -0.5])


def matrix_caption(stability: Stability | None = None, *, by_effect: bool = False) -> str:
    brackets = " An interaction in brackets could as well be zero." if stability else ""
    size = "share of the group's effect" if by_effect else "importance within the group"
    return (
        f"The diagonal is each part's {size}. Elsewhere, + means both are needed and − means either will do.{brackets}"
    )
