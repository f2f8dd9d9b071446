"""Advice, trade-offs and sensitivity, as tables."""

import math
from collections.abc import Collection, Hashable
from dataclasses import asdict
from numbers import Real
from typing import Any

import pandas as pd

from hci_core.api.arguments import alternative_in, documented, one_of, sensitivity_of
from hci_core.errors import InputError, warn
from hci_core.estimators.base import HCIModel
from hci_core.estimators.columns import Table
from hci_core.explain.advice import Goal, advise
from hci_core.explain.breakdown import POINTS, Units
from hci_core.explain.moves import Step, criterion_moves
from hci_core.explain.ranking import Alternative, Ranking
from hci_core.explain.tradeoffs import offsets
from hci_core.hierarchy import Task
from hci_core.present import changes, goals, rankings


@documented
def advice(
    model: HCIModel,
    table: Table,
    row: Hashable,
    *,
    score: float | None = None,
    prediction: Hashable | None = None,
    rival: Hashable | None = None,
    locked: Collection[str] = (),
) -> pd.DataFrame:
    """Find the smallest set of changes that takes an alternative to a goal: the fewest, then the shortest.

    Give one goal. If it is out of reach, there is a DataWarning, and the changes are those that come nearest.

    Parameters
    ----------
    {MODEL_AND_TABLE}
    {ROW}
    score : float, optional
        A score to reach, from 0 to 1.
    prediction : class or float, optional
        A class to reach, or a value of a regression's target.
    rival : str, optional
        The `id` of an alternative to pass.
    locked : collection of str, default ()
        Criteria that must stay as they are.

    Returns
    -------
    DataFrame
        One row a change: `criterion`, `before`, `after`, and whether a knock-out makes it `required`. `attrs` holds
        `reached`, the `score` after the changes, whether they are `proven` the smallest, and the page's `sentence`.

    Examples
    --------
    {FLATS}
    >>> from hci_core import advice
    >>> advice(model, flats, "Loft", rival="Villa")
      criterion  before  after  required
    0      size    50.0   61.0     False
    """
    ranking = Ranking(model, table)
    alternative = alternative_in(ranking, row)
    locked = [one_of(name, ranking.criteria, "criterion") for name in ([locked] if isinstance(locked, str) else locked)]
    goal, aim = _goal(ranking, alternative, score, prediction, rival)
    found = advise(ranking, criterion_moves(ranking), alternative, goal, locked=locked)
    rows = [asdict(change) | {"required": change in found.required} for change in (*found.required, *found.changes)]
    result = pd.DataFrame(rows, columns=["criterion", "before", "after", "required"])
    sentence = changes.advice_sentence(alternative, found, aim, locked=bool(locked))
    proven = bool(found.fewest and found.shortest)
    result.attrs = {"reached": bool(found.reached), "score": found.result.score, "proven": proven, "sentence": sentence}
    if not found.reached or any(column not in result["criterion"].array for column in alternative.unmet):
        warn(sentence)
    return result


def _goal(
    ranking: Ranking, alternative: Alternative, score: float | None, prediction: Any, rival: Hashable | None
) -> tuple[Goal, str]:
    if sum(goal is not None for goal in (score, prediction, rival)) != 1:
        raise InputError("Advice needs one goal. Pass one of score, prediction and rival.")
    if rival is not None:
        if (other := alternative_in(ranking, rival)).position == alternative.position:
            raise InputError(f"{alternative.name} cannot pass itself. Name another rival.")
        return goals.rival_goal(alternative, other)
    if score is not None:
        if not _is_number(score) or not 0 <= score <= 1:
            raise InputError(f"score must be a number from 0 to 1, such as 0.8 for 80 points, not {score!r}.")
        return goals.number_goal(alternative, 100 * score, POINTS)
    if ranking.model.kind == Task.CLASSIFICATION:
        return goals.class_goal(alternative, prediction)
    if (units := Units.target(ranking.model)) is None:
        raise InputError("This model predicts neither a class nor an amount. Aim for a score or a rival instead.")
    if not _is_number(prediction):
        raise InputError(f"prediction must be a number in the target's units, not {prediction!r}.")
    return goals.number_goal(alternative, prediction, units)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


@documented
def tradeoffs(model: HCIModel, table: Table, row: Hashable, criterion: str, value: Any) -> pd.DataFrame:
    """Tell what a change of one criterion is worth in each of the others, for one alternative.

    Parameters
    ----------
    {MODEL_AND_TABLE}
    {ROW}
    criterion : str
        The criterion that changes.
    value : number, date or level
        What it changes to.

    Returns
    -------
    DataFrame
        One row for each other criterion that can work against the change: its shortest move from `before` to `after`,
        that move's `gain` in score, and whether it is `enough` to bring the score back. `attrs` holds the `gain` of the
        change itself, and the page's `sentence`.

    Examples
    --------
    {FLATS}
    >>> from hci_core import tradeoffs
    >>> tradeoffs(model, flats, "Loft", "size", 60).round(2)
      criterion  before  after  gain  enough
    0      rent   600.0  900.0 -0.15    True
    """
    ranking = Ranking(model, table)
    alternative, criterion = alternative_in(ranking, row), one_of(criterion, ranking.criteria, "criterion")
    changed = ranking.imagine(alternative.values | {criterion: value}, alternative.name)
    if criterion in changed.unknown:
        raise InputError(
            f'{value!r} is no value that "{criterion}" can take. `model.utility` lists its levels or range.'
        )
    step = Step(criterion, alternative.values[criterion], changed.values[criterion], changed.score - alternative.score)
    found = offsets(alternative, criterion_moves(ranking), step)
    result = pd.DataFrame(map(asdict, found), columns=["criterion", "before", "after", "gain", "enough"])
    result.attrs = {"gain": step.gain, "sentence": changes.offset_sentence(alternative, step, found)}
    return result


@documented
def sensitivity(model: HCIModel, table: Table, node: str | None = None) -> pd.DataFrame:
    """Score the alternatives at every importance that one node could have within its group.

    Parameters
    ----------
    {MODEL_AND_TABLE}
    node : str, optional
        A group or criterion. None takes the one that alters the winner with the smallest change.

    Returns
    -------
    DataFrame
        One row for each whole percentage of importance, and for the present one; one column for each alternative that
        takes a rank, best first. `attrs` holds the `node`, its present `importance`, and the page's `sentence`.

    Examples
    --------
    {FLATS}
    >>> from hci_core import sensitivity
    >>> sensitivity(model, flats, "rent").loc[[0.25, 0.5, 0.75]].idxmax(axis=1).to_dict()
    {{0.25: 'Villa', 0.5: 'Loft', 0.75: 'Attic'}}
    """
    moving = sensitivity_of(ranking := Ranking(model, table), node)
    rows = ranking.order[: ranking.ranked.sum()]
    result = moving.curves(rows).set_axis(ranking.names.iloc[rows].tolist(), axis=1).rename_axis("importance")
    sentence = rankings.leaders_sentence(moving, moving.leads())
    result.attrs = {"node": moving.node, "importance": moving.share, "sentence": sentence}
    return result
