"""Choosing each utility's shape, a peak's position and the order of levels, with the other criteria in the model.

Near a fit, the score is a sum of one curve for each criterion, times that criterion's slope in the row. Letting all
those curves be free gives a least-squares problem, in which any shape of one of them is quick to try.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, cholesky, solve_triangular
from scipy.optimize import nnls

from hci_core.fitting.curves import Leaf, knots, new_utility
from hci_core.fitting.losses import Loss
from hci_core.fitting.weights import representative
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.model.utilities import Turning, Unordered, Utility

_MONOTONE = {"increasing": 1, "decreasing": -1}
_TURNING = {"peak": 1, "valley": -1}
_CLEAR = 2.0  # A gain in log-likelihood below this is no reason to change a direction.
_REVERSAL = 0.12  # A peak's shorter side must fall by this share of its longer one, and by `_NOTICEABLE` in score.
_NOTICEABLE = 0.012
_PER_PARAMETER = 2.0  # The log-likelihood that each further bump in a mixture must gain.
_RARE = 5  # Rows, below which a level cannot be the best or the worst.
_LEAST_ROWS = 20  # A smaller table pays as much for a turn as one of this size, or noise would often buy one.
_LEAST_SIDE = 0.08  # Of the rows, on each side of a turn. Less finds turns near an end, and follows outliers.
_KNOTS_POWER, _KNOTS_IN_ALL, _KNOTS_RANGE = 0.52, 800, (4, 32)  # More knots see finer shapes, at a cubic cost.
_LEAST_REACH = 0.05  # Of an even share, added to each slope. More helps unused criteria, and blurs the used ones.
_LEVEL_SPREAD, _CURVE_SPREAD = 0.1, 0.3  # Expected in score. More lets the data suggest shapes sooner, and noise too.
_OFFSET_PRECISION, _INTERCEPT_PRECISION = 4.0, 0.01  # Weak priors that keep each curve's height determined.
_BETTER_ORDER = 0.1  # The log-likelihood that a new order of levels must promise to be worth a refit.
_LEAST_MOVE = 0.002  # Of the range. Moving a peak less is not worth a refit.
_FEW_KNOTS = 5  # With no more than this, a turn is at one of the values.
_POSITIONS = np.linspace(0.02, 0.98, 97)  # The quantiles tried for a turn: precision against time.
_BELL_WIDTHS = (0.1, 0.16, 0.25, 0.4)  # As shares of the range. Each suits more peaks, and slows every try.


@dataclass(frozen=True)
class Proposal:
    utility: Utility
    gain: float  # The log-likelihood it promises; 0 where only a position moves.


def is_undecided(leaf: Leaf) -> bool:
    return len(leaf.shapes) > 1 or not set(leaf.shapes) <= set(_MONOTONE)


def turning_cost(loss: Loss) -> float:
    """The log-likelihood that a peak or valley must gain to be preferred to a monotone shape."""
    return 1 + float(np.log(max(loss.size, _LEAST_ROWS)))


def propose(
    network: Network,
    leaves: Mapping[str, Leaf],
    inputs: np.ndarray,
    loss: Loss,
    fit: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray] | None = None,
) -> dict[str, Proposal]:
    """Better utilities for the undecided criteria. `fit` holds scores, link, utilities and their slopes, if any."""
    undecided = [name for name, leaf in leaves.items() if is_undecided(leaf)]
    additive = _Additive(leaves, inputs, loss, fit)
    proposals = {}
    for i, (name, leaf) in enumerate(leaves.items()):
        if name in undecided:
            current = None if fit is None else network.utility(name)
            curve = additive.curve(i)
            if leaf.shapes == ("unordered",):
                proposal = _order(curve, inputs[i][~np.isnan(inputs[i])], current)
            else:
                proposal = _shape(curve, leaf, representative(inputs[i], loss.weights), current, turning_cost(loss))
            if proposal is not None:
                proposals[name] = proposal
    return proposals


@dataclass(frozen=True)
class _Curve:
    """The loss as a function of one curve's steps between its knots: `½ |design @ steps − target|²`."""

    knots: np.ndarray
    design: np.ndarray
    target: np.ndarray
    lean: float  # Its sign is the direction with no other criterion in the model.

    def fit(self, basis: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss and the weights of the best non-negative mixture of `basis`: (steps, curves)."""
        weights, norm = nnls(self.design @ basis, self.target, maxiter=50 * basis.shape[1])
        return 0.5 * norm**2, weights

    def losses_alone(self, basis: np.ndarray) -> np.ndarray:
        """The loss of each curve of `basis` on its own, at its best positive size."""
        fitted = self.design @ basis
        return 0.5 * (
            self.target @ self.target - (self.target @ fitted).clip(min=0) ** 2 / (fitted**2).sum(0).clip(1e-300)
        )

    def signed(self, signs: np.ndarray) -> tuple[float, np.ndarray]:
        """The best curve whose steps have these signs, and the steps' sizes."""
        return self.fit(np.diag(signs * np.ones(len(self.target))))


class _Additive:
    def __init__(
        self, leaves: Mapping[str, Leaf], inputs: np.ndarray, loss: Loss, fit: tuple[np.ndarray, ...] | None
    ) -> None:
        if fit is None:
            scores = np.full(inputs.shape[1], 0.5)
            fit = scores, loss.start(scores), np.zeros_like(inputs), np.zeros_like(inputs)
        scores, link, utilities, slopes = fit
        self.knots, self.places, self.leans, priors = [], [], [], []
        blocks: list[np.ndarray] = []
        curvature, (by_score, _) = loss.curvature(scores, link), loss.gradient(scores, link)
        pull = curvature.times((utilities * slopes).sum(axis=0)) - by_score
        count = int(np.clip(min(len(scores) ** _KNOTS_POWER, _KNOTS_IN_ALL / len(leaves)), *_KNOTS_RANGE))
        for leaf, values, slope in zip(leaves.values(), inputs, slopes, strict=True):
            known, empty = representative(values, loss.weights), np.isnan(values)
            points = np.linspace(0, 1, leaf.levels) if leaf.levels > 1 else knots(known, count)
            ramps = ((values - points[:-1, None]) / np.diff(points).clip(min=1e-12)[:, None]).clip(0, 1)
            offsets = np.ones((1, len(values)))
            if empty.any():  # Empty cells get a height of their own, so that they do not bend the curve.
                ramps[:, empty] = ramps[:, ~empty].mean(axis=1, keepdims=True) if len(known) else 0
                offsets = np.array([empty, ~empty])
            reach = slope + _LEAST_REACH / len(inputs)  # A criterion with no weight is tried as a plain addition.
            reach /= reach.mean()
            start, trend = sum(map(len, blocks)), ramps.sum(axis=0) * reach
            blocks += [ramps * reach, offsets * reach]
            priors += [
                _step_precision(len(ramps), leaf.shapes == ("unordered",)),
                _OFFSET_PRECISION * np.eye(len(offsets)),
            ]
            self.knots.append(points)
            self.places.append(slice(start, start + len(ramps)))
            self.leans.append((trend - trend.mean()) @ pull)
        design = np.vstack([*blocks, np.ones(len(scores))])
        self.covariance = np.linalg.inv(curvature.gram(design) + block_diag(*priors, [[_INTERCEPT_PRECISION]]))
        self.steps = self.covariance @ (design @ pull)

    def curve(self, i: int) -> _Curve:
        own = self.places[i]
        factor = cholesky(self.covariance[own, own], lower=True)
        design = solve_triangular(factor, np.eye(len(factor)), lower=True)
        return _Curve(self.knots[i], design, design @ self.steps[own], self.leans[i])


def _step_precision(steps: int, unordered: bool) -> np.ndarray:
    """A prior in units of the score: levels vary on their own, a curve has a trend and wanders around it."""
    if unordered:
        differences = np.diff(np.eye(steps + 1), axis=0)
        return np.linalg.inv(_LEVEL_SPREAD**2 * differences @ differences.T)
    return np.linalg.inv(_CURVE_SPREAD**2 / steps**2 + _CURVE_SPREAD**2 / steps * np.eye(steps))


def _order(curve: _Curve, values: np.ndarray, current: Utility | None) -> Proposal | None:
    heights = np.cumsum([0, *np.linalg.solve(curve.design, curve.target)])
    common = np.bincount(np.rint(values * (len(heights) - 1)).astype(int), minlength=len(heights)) >= _RARE
    if common.sum() > 1:
        low, high = heights[common].min(), heights[common].max()
        heights = np.where(common, heights, heights.clip(low + 1e-9, high - 1e-9))
    utility = Unordered(np.argsort(heights, kind="stable").tolist())
    if not isinstance(current, Unordered):
        return Proposal(utility, np.inf)
    levels = as_tensor(curve.knots)
    old, new = (curve.fit(np.diff(as_array(u.features(levels))).T)[0] for u in (current, utility))
    return Proposal(utility, old - new) if old - new > _BETTER_ORDER else None


def _shape(curve: _Curve, leaf: Leaf, values: np.ndarray, current: Utility | None, cost: float) -> Proposal | None:
    losses = {shape: curve.signed(np.array(sign))[0] for shape, sign in _MONOTONE.items() if shape in leaf.shapes}
    if losses:
        losses["decreasing" if curve.lean > 0 else "increasing"] += _CLEAR / 2
    for shape in _TURNING:
        if leaf.shapes == (shape,):
            losses[shape] = 0
        elif shape in leaf.shapes and len(curve.knots) > 2 and min(losses.values()) > cost:
            losses[shape] = _turning_loss(curve, _TURNING[shape], values) + cost
    best = min(losses, key=losses.__getitem__)
    gain = np.inf if current is None else losses.get(current.shape, np.inf) - losses[best]
    if current is not None and gain < _CLEAR / 2:
        best, gain = current.shape, 0
    if best in _MONOTONE:
        return Proposal(new_utility(leaf, best, values), gain) if gain else None
    position, heights = _turn(curve, _TURNING[best], leaf)
    utility = new_utility(leaf, best, values, position)
    assert isinstance(utility, Turning)
    weights, split = as_array(utility.weights()), 1 + len(utility.left)
    weights[[0, split]] = heights / (1.001 - heights)
    utility.set_weights(weights)
    if not gain and isinstance(current, Turning):
        same_low_end = np.array_equal(current.constraints().equal[2, 0], utility.constraints().equal[2, 0])
        if same_low_end and abs(current.position.item() - position) < _LEAST_MOVE:
            return None
    return Proposal(utility, gain)


def _turning_loss(curve: _Curve, sign: int, values: np.ndarray) -> float:
    """Of the best curve that turns once, if it really turns: inside the data, and by a noticeable amount."""
    steps, best = np.arange(len(curve.target)), np.inf
    for turn in steps[1:]:
        if min(np.mean(values < curve.knots[turn]), np.mean(values > curve.knots[turn])) >= _LEAST_SIDE:
            loss, sizes = curve.signed(np.where(steps < turn, sign, -sign))
            short, long = sorted([sizes[:turn].sum(), sizes[turn:].sum()])
            if short > max(_REVERSAL * long, _NOTICEABLE):
                best = min(best, loss)
    return best


def _turn(curve: _Curve, sign: int, leaf: Leaf) -> tuple[float, np.ndarray]:
    """Where the curve turns, and its two ends' heights as a peak.

    A free curve has a flat top that locates the turn poorly. So the position is averaged over simple bumps, alone and
    mixed freely on each side, each weighed by its likelihood and its number of parameters.
    """
    x = curve.knots
    few = 2 < len(x) <= _FEW_KNOTS or leaf.levels > 2
    positions = x[1:-1] if few else np.interp(_POSITIONS, np.linspace(0, 1, len(x)), x)
    evidence, ends = [], []
    for position in positions:
        left, distance = x < position, np.abs(x - position)
        relative = distance / np.where(left, position, 1 - position)
        bells = [1 - np.exp(-((distance / width) ** 2)) for width in _BELL_WIDTHS]
        bumps = [distance, relative, distance**2, relative**2, 1 - np.cos(np.pi * relative), *bells]
        falls = np.array(bumps if leaf.sigmoids else bumps[:2]).T
        sides = np.hstack([falls * left[:, None], falls * ~left[:, None]])
        loss, weights = curve.fit(-sign * np.diff(sides, axis=0))
        mixture = -loss - _PER_PARAMETER * max(2, int(np.count_nonzero(weights)))
        alone = -curve.losses_alone(-sign * np.diff(falls, axis=0)) - _PER_PARAMETER
        evidence.append(np.logaddexp.reduce([mixture, *alone]))
        ends.append(sides[[0, -1]] @ weights + 1e-12)
    best = int(np.argmax(evidence))
    chances = np.eye(len(positions))[best] if few else np.exp(evidence - evidence[best]) * np.gradient(positions)
    return float(chances @ positions / chances.sum()), 1 - ends[best] / ends[best].max()
