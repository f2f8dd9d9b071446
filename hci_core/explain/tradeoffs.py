"""What a step on one criterion is worth in each of the others, for one alternative."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from hci_core.explain.breakdown import NOTHING
from hci_core.explain.moves import Change, Moves, Step, scores_with
from hci_core.explain.ranking import Alternative

_DIVISIONS = 1000
_LEAST_SHARE = 0.02  # A criterion that can cancel less of the step than this is left out.


@dataclass(frozen=True)
class Offset(Change):
    """The shortest move that cancels a step or, where none does, the one that comes nearest."""

    gain: float  # In score, once the step has been taken. A move between levels may overshoot.
    enough: bool
    distance: float  # As a share of the criterion's range.


def offsets(alternative: Alternative, criterion_moves: Mapping[str, Moves], step: Step) -> list[Offset]:
    """For each other criterion with a known value that can work against `step`; those that suffice come first."""
    if abs(step.gain) < NOTHING:
        return []
    moves, scores = criterion_moves[step.criterion], alternative.scores.copy()
    scores[step.criterion] = moves.utilities(np.array([moves.place(step.after)]))[0]
    stepped = replace(alternative, scores=scores)  # Only its utilities are read.
    others = [moves for name, moves in criterion_moves.items() if name not in (step.criterion, *alternative.unknown)]
    found = filter(None, (_offset(stepped, other, alternative.score + step.gain, step.gain) for other in others))
    return sorted(
        found, key=lambda offset: (not offset.enough, offset.distance if offset.enough else -abs(offset.gain))
    )


def _offset(stepped: Alternative, moves: Moves, score: float, to_cancel: float) -> Offset | None:
    name, places = moves.criterion, moves.places(_DIVISIONS)
    gains, distances = scores_with(stepped, name, moves.utilities(places)) - score, moves.distances(stepped, places)
    back = -np.sign(to_cancel) * gains
    if back.max() < max(NOTHING, _LEAST_SHARE * abs(to_cancel)):
        return None
    candidates = np.flatnonzero(back >= min(abs(to_cancel), back.max()) - NOTHING)
    at = candidates[np.lexsort([back[candidates], distances[candidates]])[0]]
    enough = bool(back[at] >= abs(to_cancel) - NOTHING)
    return Offset(name, stepped.values[name], moves.values(places[[at]])[0], gains[at], enough, distances[at])
