"""The loss of a target on a logarithmic scale."""

import numpy as np
from scipy.special import xlogy

from hci_core.fitting.losses import Curvature, Loss, Squared

_FIRST_SLOPE = 1.0  # Gentle, so that no row's first prediction is far too small.
_LINK_STEPS = 3  # Of the link alone, for each set of scores. More fit it better, and slow every step.
_LARGEST = 50  # Of a logarithm, against the mean's. Beyond it a trial step is hopeless, and would overflow.
_STEEPEST = 100  # Of the slope. Rows that are all 0 would steepen it without end.
_ROUNDING = 1e-14  # A share of the deviance below this is arithmetic noise.
_LEAST_UNIT = 1e-12  # Held-out rows may all be at the mean.


class Logarithmic(Squared):
    """A target from 0, with mean `exp(sign * slope * score + intercept)` and a variance in proportion to that.

    This quasi-likelihood (Wedderburn 1974) takes zeros as they are, and its predictions add up to the target's sum.
    The target is scaled to a mean of about 1. `sign` is -1 where lower is better.
    """

    def __init__(self, target: np.ndarray, sign: int, weights: np.ndarray | None = None) -> None:
        super().__init__(target, weights)
        self.sign, self._floor = sign, self._floor + _ROUNDING * self.size
        self._unit = max(self._deviance(np.ones(len(target))), _LEAST_UNIT)

    def _predictions(self, scores: np.ndarray, link: np.ndarray) -> np.ndarray:
        return np.exp((self.sign * link[0] * scores + link[1]).clip(-_LARGEST, _LARGEST))

    def start(self, scores: np.ndarray) -> np.ndarray:
        return self.improve(scores, self.improve(scores, np.array([_FIRST_SLOPE, 0])))

    def improve(self, scores: np.ndarray, link: np.ndarray) -> np.ndarray:
        """Newton steps for the slope, each with the intercept that gives the right sum."""
        link = self._summing(scores, link[0])
        value = self.mean(scores, link)
        for _ in range(_LINK_STEPS):
            mass = self.weights * self._predictions(scores, link)
            centred = self.sign * (scores - mass @ scores / mass.sum())
            slope = link[0] + (self.weights * self.target - mass) @ centred / max(mass @ centred**2, 1e-300)
            if (
                not 0 < slope < _STEEPEST
                or (found := self.mean(scores, trial := self._summing(scores, slope))) >= value
            ):
                break
            link, value = trial, found
        return link

    def _summing(self, scores: np.ndarray, slope: float) -> np.ndarray:
        logs = self.sign * slope * scores
        ratio = max(self._average(self.target), 1e-300) / self._average(np.exp(logs - logs.max()))
        return np.array([slope, np.log(ratio) - logs.max()])

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return super().value(scores, link) if link[0] < _STEEPEST else np.inf

    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        """The deviance as a share of the mean's, so that it can be read beside the loss of a linear fit."""
        return self._deviance(self._predictions(scores, link)) / self._unit

    def _deviance(self, predictions: np.ndarray) -> float:
        return max(2 * self._average(xlogy(self.target, self.target / predictions) - self.target + predictions), 0)

    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        errors = (
            self.weights * (self._predictions(scores, link) - self.target) / (self._unit * self._noise(scores, link))
        )
        return self.sign * link[0] * errors, np.array([self.sign * scores @ errors, errors.sum()])

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        precision = self.weights * self._predictions(scores, link) / (self._unit * self._noise(scores, link))
        by_link = np.column_stack([self.sign * scores, np.ones(len(scores))])
        weighted = precision[:, None] * by_link
        return Curvature(link[0] ** 2 * precision, self.sign * link[0] * weighted, by_link.T @ weighted)

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        rows = np.union1d(generator.permutation(len(self.target))[:count], self.target.argmax())
        return rows, Logarithmic(self.target[rows], self.sign, self.weights[rows])
