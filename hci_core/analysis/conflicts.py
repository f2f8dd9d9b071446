"""Answers that a model cannot reconcile: with the stated directions, with each other, or with its own scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import shortest_path

from hci_core.analysis.questions import Pair, PairFit, adjacency

_CLEAR_CHANCE = 0.95  # A model this sure that one is better does not take two alternatives for about equal.
_NO_GAP = 1e-9  # Scores this close differ only by rounding.


@dataclass(frozen=True)
class Conflict:
    """Why `pair`, a (better, worse) pair or a tie, does not fit.

    `kind` is "same" (the two are level on every criterion), "dominated" (the worse one is no worse on any), "circle"
    (`chain` leads from the worse one down to the better one), "reversed" (the model does not score the better one
    higher) or "apart" (it scores a tie far apart).
    """

    pair: Pair
    kind: str
    chain: tuple[int, ...] = ()


def find_conflicts(fit: PairFit, pairs: Sequence[Pair], ties: Sequence[Pair] = ()) -> list[Conflict]:
    """Check these answers, which are among those that `fit` was fitted to. Each gets its plainest reason only."""
    rows = np.unique(np.array(pairs, dtype=int))
    dominance = fit.interview.partial_order.dominance(rows)
    # An answer against dominance is a conflict by itself, and must not drag sound answers into circles.
    _, previous = shortest_path((adjacency(rows, fit.pairs) & ~dominance.T) | dominance, return_predecessors=True)
    found = []
    for pair in pairs:
        better, worse = np.searchsorted(rows, pair)
        if dominance[worse, better]:
            found.append(Conflict(pair, "same" if dominance[better, worse] else "dominated"))
        elif previous[worse, better] >= 0:
            chain = [better]
            while chain[-1] != worse:
                chain.append(previous[worse, chain[-1]])
            found.append(Conflict(pair, "circle", tuple(rows[chain[::-1]].tolist())))
        elif fit.scores[pair[0]] - fit.scores[pair[1]] < _NO_GAP:
            found.append(Conflict(pair, "reversed"))
    apart = (tie for tie in ties if fit.link.chance(np.ptp(fit.scores[list(tie)])) > _CLEAR_CHANCE)
    return found + [Conflict(tie, "apart") for tie in apart]
