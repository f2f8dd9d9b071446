"""From the score in [0, 1] to a prediction."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from hci_core.hierarchy import Task


@dataclass(frozen=True)
class AffineLink:
    """The target, in its own units. The slope is negative where lower is better."""

    slope: float
    intercept: float

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return self.slope * scores + self.intercept


@dataclass(frozen=True)
class ClassLink:
    """Ordered logistic: `P(class <= k) = sigmoid(sharpness * (thresholds[k] - score))`."""

    sharpness: float
    thresholds: tuple[float, ...]

    def chances(self, scores: np.ndarray) -> np.ndarray:
        """(rows, classes), from worst to best."""
        return np.diff(expit(self.sharpness * (np.array(self.thresholds) - scores[:, None])), prepend=0, append=1)

    def predict(self, scores: np.ndarray) -> np.ndarray:
        """The position of the likeliest class, which never falls as the score rises."""
        return self.chances(scores).argmax(axis=1)

    def cuts(self) -> np.ndarray:
        """The scores at which each class after the worst begins. Equal cuts enclose a class never predicted."""
        wanted = np.arange(1, len(self.thresholds) + 1)
        low, high = np.zeros(len(wanted)), np.ones(len(wanted))
        for _ in range(50):
            middle = (low + high) / 2
            reached = self.predict(middle) >= wanted
            low, high = np.where(reached, low, middle), np.where(reached, middle, high)
        return high


@dataclass(frozen=True)
class GapLink:
    """The chance that one alternative is preferred to another, from the gap between their scores."""

    sharpness: float

    def chance(self, gaps: np.ndarray) -> np.ndarray:
        return expit(self.sharpness * gaps)


Link = AffineLink | ClassLink | GapLink
LINKS: dict[str, type[Link]] = {Task.REGRESSION: AffineLink, Task.CLASSIFICATION: ClassLink, Task.RANKING: GapLink}
