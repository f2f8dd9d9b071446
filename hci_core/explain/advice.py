"""The smallest set of changes that takes an alternative to a goal: the fewest criteria, then the shortest moves."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from hci_core.errors import InputError
from hci_core.estimators.base import HCIModel
from hci_core.explain.breakdown import NOTHING
from hci_core.explain.cheapest import CostProblem, cheapest, pick
from hci_core.explain.moves import Change, Moves
from hci_core.explain.ranking import Alternative, Ranking, scores_of
from hci_core.hierarchy import Task
from hci_core.model import indices

DIVISIONS = 25  # The search tries round values, about this many across a number's range.
FINE_DIVISIONS = 250  # Each move is then cut back among these. More give shorter moves, to values that are less round.
_EFFORT = 2e7  # Boxes searched, times the size of the model: about a second's work.
_PER_CRITERION = 20  # What a criterion adds to the size of the model, counted in terms of a group.
_LEAST_GAIN = NOTHING / 1000  # A further value that adds less utility than this is not worth trying.
_SAFE = 1e-13  # The search aims this far past the goal, so that rescoring cannot fall short by a rounding.


@dataclass(frozen=True)
class Goal:
    """A score to rise to (`sign` 1) or to fall to (-1)."""

    score: float
    sign: int = 1

    @classmethod
    def of_score(cls, score: float, sign: int = 1) -> "Goal":
        return cls(score - sign * NOTHING, sign)

    @classmethod
    def of_rival(cls, rival: Alternative, sign: int = 1) -> "Goal":
        """To pass it; a tie is not enough."""
        return cls(rival.score + sign * NOTHING, sign)

    @classmethod
    def of_class(cls, model: HCIModel, label: Hashable, sign: int = 1) -> "Goal":
        """That class, or one beyond it."""
        link, levels = model.link_, model.outcome_.levels
        if link is None or model.kind != Task.CLASSIFICATION or label not in levels:
            raise InputError(f'"{label}" is not a class of this model. Aim for a score or a rival instead.')
        lowest, highest = link.predict(np.array([0.0, 1.0]))
        first = levels.index(label) + (sign < 0)  # The goal is where this class begins.
        if not lowest < first <= highest:
            return cls(np.inf if first > highest else -np.inf, sign)
        return cls(float(link.inverse(np.array(first))) + sign * _SAFE, sign)

    def undone(self) -> "Goal":
        """For one that meets this goal: to meet it no longer."""
        return Goal(self.score - 2 * self.sign * _SAFE, -self.sign)

    def is_met(self, score: float) -> bool:
        return self.sign * score >= self.sign * self.score


@dataclass(frozen=True)
class Advice:
    """`result` is the alternative after the changes, scored afresh. Out of reach, it is the nearest that it can get.

    A search too large to finish still gives changes that reach the goal and of which none can be spared; `fewest` and
    `shortest` then say what was proven.

    An excluded alternative must first meet the requirements. `required` has the least changes of criteria that do so,
    and `changes` and `result` start from there.
    """

    changes: tuple[Change, ...]
    result: Alternative
    reached: bool
    fewest: bool = True
    shortest: bool = True
    required: tuple[Change, ...] = ()


def advise(
    ranking: Ranking,
    criterion_moves: Mapping[str, Moves],
    alternative: Alternative,
    goal: Goal,
    *,
    locked: Collection[str] = (),
) -> Advice:
    """Moves are measured as shares of each criterion's range, and none breaks a requirement.

    `locked` criteria stay as they are, once they meet the requirements.
    """
    position, required = alternative.position, _required(alternative, criterion_moves, goal.sign)
    if alternative.unmet:
        alternative = _changed(ranking, alternative, required, position)
    if goal.is_met(alternative.score):
        return Advice((), alternative, True, required=required)
    options = [_options(alternative, criterion_moves[name], goal.sign, name in locked) for name in ranking.criteria]
    choice, fewest, shortest = _search(alternative, options, goal)
    options, choice = _cut_back(alternative, criterion_moves, options, choice, goal)
    changes = tuple(
        Change(name, alternative.values[name], found.values[at])
        for name, found, at in zip(ranking.criteria, options, choice, strict=True)
        if at
    )
    result = _changed(ranking, alternative, changes, position)
    return Advice(changes, result, goal.is_met(result.score), fewest, shortest, required)


def _changed(ranking: Ranking, alternative: Alternative, changes: tuple[Change, ...], row: int | None) -> Alternative:
    values = alternative.values | {change.criterion: change.after for change in changes}
    return ranking.imagine(values, alternative.name, instead_of=row, if_met=True)


def _required(alternative: Alternative, criterion_moves: Mapping[str, Moves], sign: int) -> tuple[Change, ...]:
    """For each criterion that fails, the nearest value that passes. Of two as near, the one that serves the goal."""
    changes = []
    for moves in (criterion_moves[name] for name in alternative.unmet if name in criterion_moves):
        places, before = moves.places(DIVISIONS), alternative.values[moves.criterion]
        nearest = places[np.lexsort([-sign * moves.utilities(places), moves.distances(alternative, places)])[:1]]
        if moves.meets(nearest).all() and (after := moves.values(nearest)[0]) != before:
            changes.append(Change(moves.criterion, before, after))
    return tuple(changes)


@dataclass(frozen=True)
class _Options:
    """The present value, then each that does more for the goal than every nearer one."""

    values: list[Any]
    utilities: list[float]
    distances: list[float]


def _options(alternative: Alternative, moves: Moves, sign: int, locked: bool, divisions: int = DIVISIONS) -> _Options:
    name, places = moves.criterion, moves.places(divisions)
    found = _Options(
        [alternative.values[name]], [alternative.utilities[alternative.model.network_.criteria.index(name)]], [0.0]
    )
    if locked or name in alternative.skipped:  # It does not apply, so no value is advised for it.
        return found
    values, utilities, distances = (
        moves.values(places),
        moves.utilities(places),
        moves.distances(alternative, places),
    )
    for at in np.lexsort([-sign * utilities, distances]):
        if sign * (utilities[at] - found.utilities[-1]) > _LEAST_GAIN:
            found.values.append(values[at])
            found.utilities.append(utilities[at])
            found.distances.append(distances[at])
    return found


def _cut_back(
    alternative: Alternative,
    criterion_moves: Mapping[str, Moves],
    options: list[_Options],
    choice: np.ndarray,
    goal: Goal,
) -> tuple[list[_Options], np.ndarray]:
    """Shorten each move in turn as far as the goal allows, among finer values than the search can afford."""
    options, choice, names = list(options), choice.copy(), alternative.model.network_.criteria
    for place in np.flatnonzero(choice):
        fine = _options(alternative, criterion_moves[names[place]], goal.sign, False, FINE_DIVISIONS)
        rows = np.tile([found.utilities[at] for found, at in zip(options, choice, strict=True)], (len(fine.values), 1))
        rows[:, place] = fine.utilities
        enough = goal.sign * scores_of(alternative.model, rows) >= goal.sign * goal.score + _SAFE
        shorter = np.flatnonzero(enough & (np.array(fine.distances) < options[place].distances[choice[place]]))
        if len(shorter):
            options[place], choice[place] = fine, shorter[0]
    return options, choice


def _search(alternative: Alternative, options: list[_Options], goal: Goal) -> tuple[np.ndarray, bool, bool]:
    """First which criteria, with each taken as far as it goes; then how far, over every set of that size."""
    model = alternative.model
    top = np.array([len(found.values) - 1 for found in options])
    padded = np.minimum(np.arange(max(top.max(), 1) + 1), top[:, None])
    utilities = np.array([np.take(found.utilities, row) for found, row in zip(options, padded, strict=True)])
    distances = np.array([np.take(found.distances, row) for found, row in zip(options, padded, strict=True)])
    furthest = goal.sign * scores_of(model, utilities[None, :, -1])[0]
    wanted = goal.sign * goal.score + _SAFE
    wanted = wanted if furthest >= wanted else furthest - NOTHING
    slopes = indices.slope_bounds(model.network_, alternative.skipped)[:, None]

    def problem(columns: list[int] | slice, costs: np.ndarray, last: np.ndarray) -> CostProblem:
        table = utilities[:, columns]
        gains = slopes * np.nan_to_num(np.abs(table - table[:, :1]))
        return CostProblem(lambda choice: goal.sign * scores_of(model, pick(table, choice)), wanted, costs, gains, last)

    size = sum(len(model.network_.aggregator(group).family.terms) for group in model.network_.tree)
    budget, movable = int(_EFFORT / (size + _PER_CRITERION * len(options))), np.minimum(top, 1)
    which, fewest = cheapest(problem([0, -1], np.outer(movable, [0.0, 1.0]), movable), movable, budget)
    costs = (padded > 0) + distances / (1 + distances[:, -1].sum())  # All the moves weigh less than one more criterion.
    choice, shortest = cheapest(problem(slice(None), costs, top), which * top, budget)
    return choice, fewest or shortest, shortest
