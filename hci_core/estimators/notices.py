"""What a fit should say about its table: places, codes, and empty cells that mean something. No torch here."""

import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hci_core.errors import DataWarning
from hci_core.estimators.codes import suspected_codes
from hci_core.estimators.places import assumes_lower
from hci_core.estimators.scales import Scale
from hci_core.hierarchy import Hierarchy
from hci_core.tables import column_of
from hci_core.tables.text import listed, quoted

if TYPE_CHECKING:
    from hci_core.estimators.base import HCIModel

# Lower limits mention more empty cells, and more that hardly matter.
NOTABLE_GAP = 0.01  # In score, between an empty cell and a typical value.
_FEWEST_EMPTY = 10
_CLEAR_DIFFERENCE = 4  # In standard errors.


def add_notices(model: "HCIModel", table: pd.DataFrame, y: pd.Series | None = None) -> None:
    """Add to the notes of a model just fitted on `table`, and warn of those that may call for another hierarchy."""
    hierarchy, doubts = model.hierarchy_, []
    if y is not None and assumes_lower(y, hierarchy.target):
        doubts.append(f"{places_sentence(y.name)} If higher is better, say “better: higher” for the target.")
    if found := codes_in(hierarchy, model.scales_, table):
        name, codes = next(iter(found.items()))
        cure = f"If so, say “codes: [{', '.join(codes)}]” under {quoted(name)}{', and so on' * (len(found) > 1)}."
        doubts.append(f"{codes_sentence(hierarchy, found)} {cure} If not, state a range that holds it.")
    if y is not None:
        doubts += _unlearned_empties(model, table, y)
    model.notes_ += [*doubts, *_learned_empties(model)]
    for doubt in doubts:
        warnings.warn(doubt, DataWarning, stacklevel=4)


def places_sentence(column: object) -> str:
    return f"{quoted(column)} looks like places in a ranking, so lower counts as better."


def codes_in(hierarchy: Hierarchy, scales: Mapping[str, Scale], table: pd.DataFrame) -> dict[str, dict[str, int]]:
    """By criterion: the values that look like codes, with their rows. A stated range or curve vouches for its own."""
    found = {}
    for name, scale in scales.items():
        if scale.kind == "number":
            codes, criterion = suspected_codes(scale.numbers(column_of(table, name))), hierarchy.criteria[name]
            if criterion.range or criterion.points:
                codes = {code: rows for code, rows in codes.items() if not scale.low <= float(code) <= scale.high}
            if codes:
                found[name] = codes
    return found


def codes_sentence(hierarchy: Hierarchy, found: Mapping[str, Mapping[str, int]]) -> str:
    places = [
        f"{listed([code.replace('-', '−') for code in codes])} in {quoted(hierarchy.label(name))} "
        f"({sum(codes.values()):,} rows)"
        for name, codes in found.items()
    ]
    several = sum(map(len, found.values())) > 1
    verbs = "look like codes for “no value”, but count" if several else "looks like a code for “no value”, but counts"
    return f"{listed(places, most=4)} {verbs} as {'quantities' if several else 'a quantity'}."


def empty_gap(model: "HCIModel", criterion: str) -> float:
    """About how much more an empty cell adds to the score than a typical value does."""
    empty = model.network_.utility(criterion).empty.item()
    return float(model.importances()[criterion] * (empty - model.typical_[criterion]))


def _learned_empties(model: "HCIModel") -> Iterator[str]:
    """Where the score is neither good nor bad, either way may pay."""
    gaps = {quoted(model.hierarchy_.label(name)): empty_gap(model, name) for name in model.learned_empties_}
    is_neutral = model.hierarchy_.target.better == "neither"
    for sign, way in ((1, "higher"), (-1, "lower")):
        if names := [name for name, gap in gaps.items() if sign * gap >= NOTABLE_GAP]:
            note = f"Rows with no value for {listed(names, most=4)} differ: the model learned to score them {way}."
            if is_neutral:
                note += " Where people fill in their own values, they could steer the score by leaving a cell empty."
            elif sign > 0:
                note += " So leaving a cell empty can pay. Where people fill in their own values, say “missing: worst”."
            yield note


def _unlearned_empties(model: "HCIModel", table: pd.DataFrame, y: pd.Series) -> Iterator[str]:
    """Where the file says that an empty cell is typical, and the rows that have one are not."""
    names = [name for name, criterion in model.hierarchy_.criteria.items() if criterion.if_empty == "typical"]
    target = pd.Series(model.outcome_.encode(y)).rank().to_numpy() if names else np.empty(0)
    known, errors = ~np.isnan(target), None
    for name in names:
        empty = np.isnan(model.scales_[name].encode(column_of(table, name)))[known]
        if min(empty.sum(), (~empty).sum()) < _FEWEST_EMPTY:
            continue
        if errors is None:
            scores = model.node_scores(table).to_numpy()[known, 0]
            basis = np.vander(scores - scores.mean(), 4)
            errors = target[known] - basis @ np.linalg.lstsq(basis, target[known], rcond=None)[0]
        gap, sides = errors[empty].mean() - errors[~empty].mean(), (errors[empty], errors[~empty])
        if abs(gap) > _CLEAR_DIFFERENCE * np.sqrt(sum(side.var(ddof=1) / len(side) for side in sides)):
            yield (
                f"The {empty.sum():,} rows with no value for {quoted(model.hierarchy_.label(name))} do clearly "
                f"{'better' if gap > 0 else 'worse'} than the model expects, as it counts an empty cell as typical. "
                "To learn what one is worth, say “missing: learned”."
            )
