"""All the alternatives at once: who wins and by how much, and the tables of the ranked and the excluded."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from hci_core.estimators.base import HCIModel
from hci_core.estimators.ranks import TIE
from hci_core.explain.breakdown import POINTS, Units, apportion_rows
from hci_core.explain.parts import top_parts
from hci_core.explain.ranking import Ranking
from hci_core.explain.results import results
from hci_core.hierarchy import Task
from hci_core.present import style
from hci_core.present.alternative import amount, is_neutral, score_text
from hci_core.present.rankings import marks
from hci_core.tables.text import cell_text, listed

MOST_PARTS = 6  # More columns of parts would push the notes off a projector's screen.
PART = "from "  # How the heading of each part starts.
PARTS_CAPTION = "The columns “from…” add up to the score: each is what that part adds to the lowest score possible."
_MOST_NAMED = 3


def winner_sentence(ranking: Ranking) -> str:
    """Who comes first and by how much, and whether a higher score was excluded."""
    order, names, is_out = ranking.order, ranking.titles, ranking.excluded != ""
    if not ranking.ranked.any():
        cause = "meets the requirements" if is_out.any() else "has a value in any criterion"
        return f"No alternative {cause}, so none has a rank."
    leaders, score = order[ranking.ranks[order] == 1], ranking.scores[order[0]]
    points = f"{score_text(score)} out of 100"
    if len(leaders) > 1:
        who = listed(names.iloc[leaders].tolist()) if len(leaders) <= _MOST_NAMED else f"{len(leaders):,} alternatives"
        start = f"{who} share {'the highest score,' if is_neutral(ranking.model) else 'first place with'} {points}"
    elif ranking.ranked.sum() == 1:
        only = "one that meets the requirements" if is_out.any() else "alternative with a rank"
        start = f"{names.iloc[order[0]]} is the only {only}, with {points}"
    else:
        start = (
            f"{names.iloc[order[0]]} {'scores highest' if is_neutral(ranking.model) else 'comes first'} with {points}"
        )
    if len(leaders) < ranking.ranked.sum():
        second = order[len(leaders)]
        gap = POINTS.level(score) - POINTS.level(ranking.scores[second])
        margin = amount(gap, unit=True) if gap else "less than 0.1 points"
        start += f", {margin} {'above' if is_neutral(ranking.model) else 'ahead of'} {names.iloc[second]}"
    return f"{start}. {_passed_over(ranking, score)}".strip()


def _passed_over(ranking: Ranking, score: float) -> str:
    is_higher = (ranking.excluded != "") & ranking.has_values & (ranking.scores > score + TIE)
    names = ranking.titles.iloc[ranking.order[is_higher[ranking.order]]].tolist()
    if len(names) == 1:
        return f"{names[0]} scores higher, but is excluded."
    who = listed(names) if len(names) <= _MOST_NAMED else f"{len(names):,} alternatives"
    return f"{who} score higher, but are excluded." if names else ""


def standings_table(ranking: Ranking) -> pd.DataFrame:
    """Those that are not excluded, best first and indexed by position.

    Figures stay numbers, so that they sort. `attrs["decimals"]` says how many each column of amounts is written with.
    """
    found, rows = results(ranking).reset_index(drop=True), ranking.order[ranking.excluded[ranking.order] == ""]
    points, units = _levels(found["score"], POINTS), Units.target(ranking.model)
    amounts = {name: (part, POINTS) for name, part in _parts(ranking, points).items()}
    if units:
        predicted = f"Predicted ({units.unit})" if units.unit else "Predicted"
        amounts = {predicted: (_levels(found["score"], units), units)} | amounts
    columns = {"Rank": found["rank"], "Alternative": found["id"], "Score": points} | _classes(ranking.model, found)
    table = pd.DataFrame(columns | {name: figures for name, (figures, _) in amounts.items()}).iloc[rows]
    if any(notes := marks(ranking, rows)):
        table["Note"] = notes
    table.attrs["decimals"] = {name: own.decimals for name, (_, own) in amounts.items()}
    return table


def excluded_table(ranking: Ranking) -> pd.DataFrame:
    """The highest score first, indexed by position."""
    rows = ranking.order[ranking.excluded[ranking.order] != ""]
    points = np.where(ranking.has_values[rows], _levels(ranking.scores[rows], POINTS), np.nan)
    return pd.DataFrame({"Excluded": ranking.names.array[rows], "Score": points, "Why": ranking.excluded[rows]}, rows)


def _levels(scores: Any, units: Units) -> np.ndarray:
    """As `Units.level` rounds each. NumPy's own rounding differs from it at a half."""
    levels = units.link.predict(np.asarray(scores))
    rounded, near_half = levels.round(units.decimals), np.abs(levels * 10.0**units.decimals % 1 - 0.5) < 1e-3
    rounded[near_half] = [round(level, units.decimals) for level in levels[near_half].tolist()]
    return rounded


def _classes(model: HCIModel, found: pd.DataFrame) -> dict[str, Any]:
    """The predicted level. Of two classes also the chance of the last, and of more that of the predicted one."""
    levels = model.outcome_.levels
    if not levels or model.kind not in (Task.CLASSIFICATION, Task.REGRESSION):
        return {}
    places = pd.Index(levels).get_indexer(pd.Index(found.get("predicted level", found["prediction"])))
    texts = [*map(cell_text, levels)]
    columns: dict[str, Any] = {"Predicted": np.array(texts)[places]}
    if model.kind == Task.CLASSIFICATION:
        chances = found[[f"chance:{text}" for text in texts]].to_numpy()
        if len(levels) == 2:
            columns[f"Chance of {texts[-1]}"] = chances[:, -1]
        else:
            columns["Chance of that"] = chances[np.arange(len(places)), places]
    return columns


def _parts(ranking: Ranking, points: np.ndarray) -> dict[str, np.ndarray]:
    """Rounded so that they add up to the score, as Explain's do. In a wide group the least important go together."""
    parts, model = top_parts(ranking), ranking.model
    if parts.shape[1] == 1:
        return {}
    rounded = pd.DataFrame(apportion_rows(100 * parts.to_numpy(), points, POINTS.decimals), columns=parts.columns)
    kept = len(parts.columns) if len(parts.columns) <= MOST_PARTS else MOST_PARTS - 1
    chief = model.importances()[parts.columns].round(9).nlargest(kept).index
    labels = {name: model.hierarchy_.label(name) for name in parts if name in chief}
    uses = Counter(labels.values())
    columns = {PART + (label if uses[label] == 1 else name): rounded[name].to_numpy() for name, label in labels.items()}
    if rest := len(parts.columns) - kept:
        others = rounded.drop(columns=chief).sum(axis=1).round(POINTS.decimals)
        columns[PART + style.count(rest, "other")] = others.to_numpy()
    return columns
