"""Whether a number is learned on a linear or a logarithmic scale. Only the training rows decide."""

from collections.abc import Mapping

import numpy as np

from hci_core.estimators.evidence import Evidence, LossReader
from hci_core.estimators.targets import Outcome, check_scale
from hci_core.fitting.fit import Fit
from hci_core.fitting.problem import Settings
from hci_core.fitting.progress import network_scores
from hci_core.hierarchy import Hierarchy, Task

# A target that is less skewed, or varies by less of its mean, has little to gain from a second fit.
_LEAST_SKEW, _LEAST_VARIATION = 0.2, 0.1
# Zeros can only be approached, so many of them steepen the link until all other rows crowd into one end of the score.
_MOST_ZEROS, _STEEPEST = 0.5, 25
_CLEAR = 2.0  # The log-likelihood that the logarithm must gain, since a straight line is easier to read.
_NOISELESS = 1e-12  # Of the target's variance. Smaller errors are a tie.


def scales_to_try(
    hierarchy: Hierarchy, task: Task, outcome: Outcome, evidence: Evidence, settings: Settings
) -> list[bool]:
    """For each fit to make, whether its scale is logarithmic. `adam` keeps the paper's, unless another is stated."""
    if task != Task.REGRESSION or hierarchy.target.scale == "linear":
        return [False]
    values = outcome.sign * outcome.encode(evidence.y)
    known = np.flatnonzero(~np.isnan(values))
    values, weights = values[known], evidence.weights_of(known)
    if hierarchy.target.scale == "log":
        check_scale(hierarchy, values)
        return [True]
    if values.min() < 0 or values.min() == values.max() or outcome.levels or settings.optimizer == "adam":
        return [False]
    offsets = values / np.average(values, weights=weights) - 1
    variation = np.sqrt(np.average(offsets**2, weights=weights))
    skewed = variation > _LEAST_VARIATION and np.average(offsets**3, weights=weights) > _LEAST_SKEW * variation**3
    return [False, True] if skewed and np.average(values == 0, weights=weights) < _MOST_ZEROS else [False]


def better_scale(fits: Mapping[LossReader, Fit]) -> LossReader:
    """Of a linear fit and any logarithmic one, that with the smaller squared error in the target's units."""
    if len(fits) == 1:
        return next(iter(fits))
    (linear, first), (logarithmic, second) = fits.items()
    if second.point.link[0] > _STEEPEST:
        return linear
    target, weights = first.problem.loss.target[first.rows], first.loss.weights  # type: ignore[attr-defined]

    def error(reader: LossReader) -> float:
        network, link = fits[reader].drafted()
        predictions = reader.link(link).predict(network_scores(network, first.problem.filled(network, first.rows)))
        standardised = (reader.outcome.sign * predictions - reader.mean) / reader.spread
        return float(np.average((standardised - target) ** 2, weights=weights)) + _NOISELESS

    return logarithmic if 0.5 * first.loss.size * np.log(error(linear) / error(logarithmic)) > _CLEAR else linear
