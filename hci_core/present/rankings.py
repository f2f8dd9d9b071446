"""Many alternatives at once: a ranking to read, a new file's doubtful cells, and who leads as an importance moves."""

import warnings
from itertools import compress, product

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hci_core.errors import DataWarning
from hci_core.estimators.base import unseen_as
from hci_core.estimators.ranks import TIE, ranks_of
from hci_core.estimators.scales import column_of
from hci_core.explain.breakdown import POINTS
from hci_core.explain.guesses import Guess, guesses
from hci_core.explain.ranking import BEYOND, Ranking, predictions_of
from hci_core.explain.sensitivity import Lead, Sensitivity
from hci_core.present import style
from hci_core.present.alternative import empty_text, is_neutral, ordinal, predicted_text, score_text
from hci_core.present.chances import has_two_classes
from hci_core.present.curves import range_text
from hci_core.present.empties import guess_notes
from hci_core.present.groups import shares
from hci_core.present.panel import panel_notes
from hci_core.present.wholes import shown_within
from hci_core.tables.text import listed, quoted

MOST_LINES = 6  # More show further contenders, and are harder to tell apart.
_MANY = 50  # Rows from which a flawless leader is passed over. Of fewer, people ask about the winner.
_LEAST_SPAN = 2  # Points on an axis. Any closer, and differences that no figure shows would look large.
_MOST_REASONS = 3  # Excluded alternatives that get a sentence each. More would crowd out the other notes.
_MOST_DECIMALS = 9  # Of a percentage. Stored weights have few more.
_MARKS = {"incomplete": "incomplete", "unseen": "unseen level", "stray": "beyond the range", "cap": "capped"}
_DASHES = ("solid", "dash", "dot", "dashdot", "14px,4px", "2px,2px")


def opening(ranking: Ranking) -> int:
    """Whom to explain first: the leader, unless it is one of many, and flawless or merely the safest to accept.

    Such a leader leaves nothing to ask, so one with a real strength and a real weakness stands in: a good one, or of
    two classes one that narrowly misses the better.
    """
    model, good = ranking.model, ranking.order[: ranking.ranked.sum()]
    if len(good) < _MANY:
        return int(ranking.order[0])
    is_decision = has_two_classes(model) and not is_neutral(model)
    if is_decision and (is_refused := predictions_of(model, ranking.scores[good]) == model.outcome_.levels[0]).any():
        good = good[is_refused]
    elif POINTS.level(ranking.scores[good[0]]) < 100:
        return int(good[0])
    good = good[: 1 + len(good) // 4]
    good = good[:: 1 + len(good) // 500]
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        parts = ranking.model.contributions(ranking.table.iloc[good])[list(ranking.model.scales_)].to_numpy()
    return int(good[np.minimum(parts.max(axis=1), -parts.min(axis=1)).round(9).argmax()])


def marks(ranking: Ranking, positions: np.ndarray, *, with_caps: bool = True) -> list[str]:
    """For each of these rows, "" or what to know of it: "excluded", or "incomplete, beyond the range"."""
    found, is_stray = ranking.flags.iloc[positions], ranking.strays.iloc[positions].to_numpy().any(axis=1)
    flags = found.assign(stray=is_stray, cap=found["beyond"].to_numpy() & ~is_stray & with_caps)[
        list(_MARKS)
    ].to_numpy()
    texts = [", ".join(compress(_MARKS.values(), case)) for case in product([False, True], repeat=len(_MARKS))]
    doubts = np.array(texts)[np.ravel_multi_index(tuple(flags.T), [2] * len(_MARKS))]
    cases = [~ranking.has_values[positions], ranking.excluded[positions] != ""]
    return np.select(cases, ["no values", "excluded"], doubts).tolist()


def ranking_table(ranking: Ranking, positions: np.ndarray) -> pd.DataFrame:
    """These rows as people read them. A column with nothing to say is left out."""
    scores = ranking.scores[positions]
    columns = {
        "Rank": ranking.rank_column(ranking.ranks)[positions],
        "Alternative": ranking.names.iloc[positions].tolist(),
        "Score": [*map(POINTS.level, scores)],
    }
    predicted = [predicted_text(ranking.model, score) or "" for score in scores]
    texts = {"Predicted": predicted, "Note": marks(ranking, positions), "Fails": ranking.excluded[positions].tolist()}
    return pd.DataFrame(columns | {name: cells for name, cells in texts.items() if any(cells)})


def new_file_sentence(new: Ranking, known: Ranking) -> str:
    best = known.join(new.alternative(new.order[0]))
    if best.unmet and new.has_values.any():
        return (
            f"Scored {style.count(len(new), 'new alternative')}. None meets the requirements, so none would be ranked."
        )
    if best.rank is None:
        return "No row of this file has a value in any criterion, so there is nothing to rank."
    highest = "highest that qualifies" if new.excluded.any() else "highest"
    start = f"Scored {style.count(len(new), 'new alternative')}. The {highest} is {best.name} with"
    if len(new) == 1:
        start = f"{best.name} scores"
    rank = f"rank {best.rank:,} in your table of {best.among - 1:,}"
    place = f"{start} {score_text(best.score)}, which would take {rank}."
    field = known.scores[known.ranked]
    worst, top = (1 + int(np.sum(field > score + TIE)) for score in best.interval)
    if top == worst:
        return place
    cells = listed([*map(known.model.hierarchy_.label, best.unknown)], most=3)
    return f"{place} With a value for {cells}, it could be anywhere from {ordinal(top)} to {ordinal(worst)}."


def cell_notes(ranking: Ranking, *, with_caps: bool = True) -> list[str]:
    return [*column_notes(ranking, with_caps=with_caps), *row_notes(ranking)]


def column_notes(ranking: Ranking, *, with_caps: bool = True) -> list[str]:
    """By column: the levels that the model never saw, the values beyond its range, and the empty cells."""
    model, notes = ranking.model, []
    for name, flags in ranking.cell_flags.items():
        label = model.hierarchy_.label(name)
        if (unseen := (flags == "unseen").to_numpy()).any():
            levels = listed([*map(quoted, column_of(ranking.table, name)[unseen].unique())])
            rows = style.count(unseen.sum(), "row")
            notes.append(f"{label}: the model never saw {levels} ({rows}), counted as {unseen_as(model, name)}.")
        if beyond := (flags.isin(BEYOND) if with_caps else ranking.strays[name]).sum():
            found = f"{style.count(beyond, 'value')} beyond the model's range of {range_text(model, name)}"
            notes.append(f"{label}: {found}, counted as its nearer end.")
        if empty := (flags == "empty").sum():
            coded = " or coded" if model.scales_[name].codes else ""
            notes.append(f"{label}: {style.count(empty, f'empty{coded} cell')}, counted as {empty_text(model, name)}.")
    return notes


def exclusion_notes(ranking: Ranking) -> list[str]:
    """Any sign of a slip in a requirement, and who is excluded: with the reasons, if they are few."""
    rows = ranking.order[ranking.excluded[ranking.order] != ""]
    names, notes = ranking.titles.iloc[rows].tolist(), ranking.screening.notes
    if len(rows) > _MOST_REASONS:
        return [*notes, f"{len(rows):,} alternatives fail a requirement and take no rank: {listed(names, most=4)}."]
    return [*notes, *(f"{name} is excluded: {why}." for name, why in zip(names, ranking.excluded[rows], strict=True))]


def row_notes(ranking: Ranking, *, name_excluded: bool = True) -> list[str]:
    """The rows that have no rank, and those that may owe their place to an empty cell."""
    exclusions = exclusion_notes(ranking) if name_excluded else ranking.screening.notes
    notes = [*exclusions, *panel_notes(ranking)]
    if blank := ranking.titles[~ranking.has_values].tolist():
        verb, pronoun = ("has", "it gets") if len(blank) == 1 else ("have", "they get")
        notes.append(f"{listed(blank, most=4)} {verb} no value in any criterion, so {pronoun} no rank.")
    return [*notes, *_empty_cell_notes(ranking, guesses(ranking))]


def own_notes(ranking: Ranking, position: int) -> list[str]:
    """What `row_notes` has to say of one alternative, with no word of another."""
    notes = [*ranking.screening.notes] if ranking.excluded[position] else []
    notes += panel_notes(ranking, about=position)
    if not ranking.flags["incomplete"].iloc[position]:
        return notes
    found = [guess for guess in guesses(ranking) if guess.position == position]
    return notes + (_empty_cell_notes if position == ranking.order[0] else guess_notes)(ranking, found)


def _empty_cell_notes(ranking: Ranking, found: list[Guess]) -> list[str]:
    """Of these guesses, and of a leader whose place may rest on an empty cell."""
    notes, ranked = guess_notes(ranking, found), ranking.ranked
    is_told = bool(found) and found[0].position == ranking.order[0]
    if ranked.any() and not is_told and (leader := ranking.alternative(ranking.order[0])).unknown:
        lowest = ranking.scores.copy()
        lowest[ranking.order[0]] = leader.interval[0]
        if (rank := ranks_of(lowest, ranked)[ranking.order[0]]) > 1:
            names = listed([*map(ranking.model.hierarchy_.label, leader.unknown)], most=4)
            notes.append(
                f"{leader.name} comes first with no value for {names}. Filled in, it could fall to {ordinal(rank)}, "
                "so leaving a cell empty may have paid."
            )
    return notes


def percent_apart(share: float, others: list[float], decimals: int = 0) -> str:
    """A percentage with these decimals, or as many more as it takes to differ from each of the other shares."""
    while decimals < _MOST_DECIMALS and round(100 * share, decimals) in [round(100 * other, 1) for other in others]:
        decimals += 1
    return f"{round(100 * share, decimals):.12g}%"


def shown_share(sensitivity: Sensitivity, leads: list[Lead]) -> float:
    """The present importance as the Model page rounds it, unless the lead changes at that very figure."""
    model = sensitivity.ranking.model
    shown = shown_within(model, shares(model, sensitivity.group))[sensitivity.node]
    ends = {style.percent(end) for lead in leads for end in (lead.start, lead.end)}
    return sensitivity.share if ends & {style.percent(shown), style.percent(sensitivity.share)} else shown


def leaders_sentence(sensitivity: Sensitivity, leads: list[Lead]) -> str:
    """Who leads now, and the nearest importance on each side at which another takes over."""
    ranking, share = sensitivity.ranking, sensitivity.share
    label, names = ranking.model.hierarchy_.label, ranking.titles
    now = next(at for at, lead in enumerate(leads) if lead.start <= share <= lead.end)
    verb = "leads" if np.sum(ranking.ranks == 1) == 1 else "shares the lead"
    turning = [("Raised", lead.start, lead.position) for lead in leads[now + 1 :][:1]]
    turning += [("Lowered", lead.end, lead.position) for lead in leads[:now][-1:]]
    present, *others = style.percents_apart(shown_share(sensitivity, leads), *(at for _, at, _ in turning))
    start = f"{label(sensitivity.node)} has {present} of the importance in {label(sensitivity.group)}, "
    start += f"and {names.iloc[leads[now].position]} {verb}."
    turns = [
        f"{how} {'at all' if at == present else f'to {at}'}, {names.iloc[row]} takes over."
        for (how, _, row), at in zip(turning, others, strict=True)
    ]
    return " ".join([start, *(turns or ["Nothing overtakes it at any importance from 0% to 100%."])])


def leaders_chart(sensitivity: Sensitivity, leads: list[Lead], share: float) -> go.Figure:
    """Scores against the importance, for those that ever lead and today's runners-up."""
    ranking, label = sensitivity.ranking, sensitivity.ranking.model.hierarchy_.label
    nearest = sorted(leads, key=lambda lead: max(lead.start - sensitivity.share, sensitivity.share - lead.end))
    rows = list(dict.fromkeys([*(lead.position for lead in nearest), *ranking.order[:3]]))
    rows = [row for row in rows if ranking.ranked[row]][:MOST_LINES]
    curves = sensitivity.curves(np.array(rows))
    title = f"Importance of {style.shorten(label(sensitivity.node))} in {style.shorten(label(sensitivity.group))}"
    chart = style.figure(height=400, x_title=title, y_title="Score", hovermode="x unified", showlegend=True)
    names = style.abridge(ranking.titles.iloc[rows].tolist(), 30)
    for row, name, colour, dash in zip(rows, names, style.SERIES, _DASHES, strict=False):
        chart.add_scatter(
            x=100 * curves.index,
            y=100 * curves[row],
            name=style.escape(name),
            mode="lines",
            line={"color": colour, "dash": dash, "width": 3.5 if row == ranking.order[0] else 2.5},
            hovertemplate="%{y:.1f}",
        )
    others = [lead for lead in leads if not lead.start <= sensitivity.share <= lead.end]
    if turns := [lead.start if lead.start > sensitivity.share else lead.end for lead in others]:
        heights = [
            100 * sensitivity.scores(at, np.array([lead.position]))[0] for at, lead in zip(turns, others, strict=True)
        ]
        ring = {"symbol": "circle-open", "size": 13, "color": style.NEUTRAL, "line_width": 2}
        chart.add_scatter(
            x=[round(100 * at) for at in turns], y=heights, mode="markers", marker=ring, name="the lead changes"
        )
        chart.data[-1].hoverinfo = "skip"
    chart.add_vline(100 * sensitivity.share, line={"color": style.NEUTRAL, "width": 1})
    chart.add_annotation(x=100 * sensitivity.share, y=1, yref="paper", yanchor="bottom", text="now", showarrow=False)
    if share != sensitivity.share:
        chart.add_vline(100 * share, line={"color": style.HIGHLIGHT, "width": 2, "dash": "dash"})
    chart.update_xaxes(range=[-2, 102], ticksuffix="%", hoverformat=".0f", fixedrange=True)
    if 100 * np.ptp(curves.to_numpy()) < _LEAST_SPAN:
        top = 100 * curves.to_numpy().max()
        chart.update_yaxes(range=[top - _LEAST_SPAN, top + 0.1])
    return chart.update_layout(legend_y=1.07)


def leaders_table(sensitivity: Sensitivity, share: float, *, top: int = 6) -> pd.DataFrame:
    """The first few at this importance, with the places that each has moved."""
    ranking, scores = sensitivity.ranking, sensitivity.scores(share)
    ranks = ranks_of(scores, ranking.ranked)
    rows = np.lexsort([ranking.ranks, ranks, ~ranking.ranked])[: min(top, ranking.ranked.sum())]
    moved = [f"{'▲' if up > 0 else '▼'} {abs(up):,}" if up else "" for up in (ranking.ranks - ranks)[rows]]
    names, points = ranking.titles.iloc[rows].tolist(), [*map(POINTS.level, scores[rows])]
    return pd.DataFrame(
        {"Rank": ranking.rank_column(ranks)[rows], "Alternative": names, "Score": points, "Moved": moved}
    )
