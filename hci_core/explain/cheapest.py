"""The cheapest way to lift a monotone function to a goal, by branch and bound.

Each coordinate has options 0, 1, 2... in which both the function and the cost rise. A box of options holds a solution
only if its top corner is one, and holds none cheaper than its bottom corner. So changes that help only together are
found like any others: nothing is judged by its effect alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

_BATCH = 1024  # Boxes examined at once.
_SAME = 1e-11  # Costs this close are equal.


@dataclass(frozen=True)
class CostProblem:
    """`costs` and `gains` are (coordinates, options), with the last option repeated where a coordinate has fewer.

    Option 0 is free and every other costs at least 1. No move between two options lifts the function by more than the
    difference of their `gains`.
    """

    evaluate: Callable[[np.ndarray], np.ndarray]  # (rows, coordinates) of options -> (rows,)
    goal: float
    costs: np.ndarray
    gains: np.ndarray
    top: np.ndarray  # Each coordinate's last option.

    def cost(self, options: np.ndarray) -> np.ndarray:
        return pick(self.costs, options).sum(axis=-1)


def pick(table: np.ndarray, options: np.ndarray) -> np.ndarray:
    """Each coordinate's entry for its option."""
    return table[np.arange(len(table)), options]


def trimmed(problem: CostProblem, solution: np.ndarray) -> np.ndarray:
    """Lower a solution an option at a time, where that saves most for what it loses, until nothing can be spared."""
    while len(raised := np.flatnonzero(solution)):
        lower = solution - np.eye(len(solution), dtype=int)[raised]
        values = problem.evaluate(np.vstack([solution, lower]))
        if not (enough := values[1:] >= problem.goal).any():
            break
        losses = (values[0] - values[1:]) / (problem.cost(solution) - problem.cost(lower) + _SAME)
        solution = lower[np.where(enough, losses, np.inf).argmin()]
    return solution


def cheapest(problem: CostProblem, solution: np.ndarray, budget: int) -> tuple[np.ndarray, bool]:
    """Improve on a known solution. Also says if the result is proven cheapest, within `budget` boxes."""
    best = trimmed(problem, solution)
    waiting = np.stack([np.zeros_like(problem.top), problem.top])[None]  # (boxes, bottom and top, coordinates)
    while len(waiting) and budget > 0:
        waiting, boxes = waiting[:-_BATCH], waiting[-_BATCH:]
        budget -= max(len(boxes), _BATCH // 8)
        low, high, slack = _affordable(problem, boxes, float(problem.cost(best)))
        lacking = problem.goal - problem.evaluate(low)
        if (solved := lacking <= 0).any():
            best = trimmed(problem, low[solved][problem.cost(low[solved]).argmin()])
        hopeful = ~solved & (_most_gain(problem, low, high, slack) >= lacking - _SAME)
        low, high = low[hopeful], high[hopeful]
        possible = (problem.evaluate(high) >= problem.goal) & (high > low).any(axis=1)
        waiting = np.concatenate([waiting, _halves(problem, low[possible], high[possible])])
    return best, not len(waiting)


def _affordable(problem: CostProblem, boxes: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parts of the boxes that cost less than `limit`, and how much each has left to spend."""
    slack = limit - _SAME - problem.cost(boxes[:, 0])
    low, high, slack = boxes[slack >= 0, 0], boxes[slack >= 0, 1], slack[slack >= 0]
    ceilings = (pick(problem.costs, low) + slack[:, None]).T
    within = [
        np.searchsorted(costs, most, side="right") - 1 for costs, most in zip(problem.costs, ceilings, strict=True)
    ]
    return low, np.minimum(high, np.array(within).T), slack


def _most_gain(problem: CostProblem, low: np.ndarray, high: np.ndarray, slack: np.ndarray) -> np.ndarray:
    """A bound on what a box can add to its bottom corner, as it can afford only so many more coordinates."""
    gains = pick(problem.gains, high) - pick(problem.gains, low)
    untouched = -np.sort(-gains * (low == 0), axis=1)
    affordable = np.arange(low.shape[1]) < np.floor(slack)[:, None]
    return (gains * (low > 0)).sum(axis=1) + (untouched * affordable).sum(axis=1)


def _halves(problem: CostProblem, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Settle which coordinates change before how far. The half that promises more comes last, and so is taken first."""
    gains, rows = pick(problem.gains, high) - pick(problem.gains, low), np.arange(len(low))
    widths = np.where(low == 0, 2 + gains, gains)
    along = np.where(high > low, widths, -1).argmax(axis=1)
    cut = np.where(low[rows, along] == 0, 0, (low[rows, along] + high[rows, along]) // 2)
    halves = np.stack([np.stack([low, high], axis=1)] * 2, axis=1)
    halves[rows, 0, 1, along], halves[rows, 1, 0, along] = cut, cut + 1
    return halves.reshape(-1, 2, low.shape[1])
