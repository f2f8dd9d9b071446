"""How badly scores explain the evidence, as a negative log-likelihood, with the link's parameters beside the scores."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from hci_core.fitting.weights import effective

# The prior's centre. Higher fits clean data better, and overrates noisy data.
_USUAL_SHARPNESS, _BINARY_SHARPNESS = 20, 50
_RESTRAINT_ROWS, _ROWS_PER_RESTRAINT = 2000, 70  # A sharper link is resisted more with more rows, up to so many.
_FIRST_SLOPE, _FIRST_SHARPNESS = 4.0, 8.0  # Soft, so that every row has a gradient.
_FULL_DETAIL = 10  # Squared thresholds at which classes earn as many sigmoids as numbers do.
_PARSIMONY, _PARSIMONY_ROWS = 2, 100  # In full from so many rows. More drops idle criteria, and weak real ones too.
_ROWS_PER_E_FOLD = 20  # The least noise believed falls by e with so many rows. More holds small tables to the prior.
_LOGIT_PER_PROBIT = 1.7  # A logistic curve this much steeper is close to the normal distribution function.


@dataclass(frozen=True)
class Curvature:
    """The Gauss-Newton matrix of a loss, over the scores and the link."""

    rows: np.ndarray  # (rows,): the diagonal.
    cross: np.ndarray  # (rows, link)
    link: np.ndarray  # (link, link)
    pairs: csr_array | None = None  # With `rows`, the Laplacian of the pair graph is `diag(rows) - pairs - pairs.T`.

    def gram(self, jacobian: np.ndarray) -> np.ndarray:
        """(parameters, rows) -> `J W Jᵀ`"""
        weighted = jacobian * np.sqrt(self.rows).astype(jacobian.dtype)
        gram = weighted @ weighted.T
        if self.pairs is not None:
            across = jacobian @ (self.pairs.astype(jacobian.dtype) @ jacobian.T)
            gram -= across + across.T
        return gram

    def times(self, changes: np.ndarray) -> np.ndarray:
        """(..., rows) -> `changes W`"""
        product = self.rows.astype(changes.dtype) * changes
        if self.pairs is not None:
            product -= ((self.pairs + self.pairs.T).astype(changes.dtype) @ changes.T).T
        return product


class Loss(ABC):
    size: float  # How many independent observations the evidence is worth.
    weights: np.ndarray  # How much each row counts.
    signed: np.ndarray  # Which of the link's parameters may be negative.
    detail = 1.0  # How much one row says about a curve, against a row with a number.
    parsimony = 0.0  # The strength of the preference for few criteria.
    clean = 0.0  # A fit that leaves less than this unexplained tends to gain from more starts.

    @abstractmethod
    def start(self, scores: np.ndarray) -> np.ndarray:
        """A first guess at the link."""

    @abstractmethod
    def value(self, scores: np.ndarray, link: np.ndarray) -> float: ...

    @abstractmethod
    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        """The loss of one observation, as shown on loss curves."""

    @abstractmethod
    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of `value`, by the scores and by the link."""

    @abstractmethod
    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature: ...

    @abstractmethod
    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, "Loss"]:
        """About `count` rows, and the loss on them alone."""

    def in_use(self) -> np.ndarray:
        """Which rows the evidence is about."""
        return np.ones(len(self.weights), dtype=bool)

    def improve(self, scores: np.ndarray, link: np.ndarray) -> np.ndarray:
        """The best link for these scores, where a formula gives it."""
        return link

    def unexplained(self, scores: np.ndarray, link: np.ndarray) -> float:
        """The loss as a share of a constant score's."""
        constant = np.full(len(scores), 0.5)
        return self.mean(scores, link) / self.mean(constant, self.start(constant))


class Squared(Loss):
    """Gaussian noise of unknown size around `slope * score + intercept`, for a standardised target.

    The less noise the data show, the steeper this loss is, so a fixed ridge fades on clean tables.
    """

    signed, clean = np.array([False, True]), 0.02

    def __init__(self, target: np.ndarray, weights: np.ndarray | None = None) -> None:
        self.target, self.weights = target, effective(weights, len(target))
        self.size = float(self.weights.sum())
        # A few rows fitted exactly do not prove that there is no noise.
        self._floor = 1e-24 * self.size + np.exp(-self.size / _ROWS_PER_E_FOLD)

    def _average(self, values: np.ndarray) -> float:
        return float(self.weights @ values) / self.size

    def start(self, scores: np.ndarray) -> np.ndarray:
        return self.improve(scores, np.array([_FIRST_SLOPE, -_FIRST_SLOPE * self._average(scores)]))

    def improve(self, scores: np.ndarray, link: np.ndarray) -> np.ndarray:
        middle = self._average(scores)
        centred = self.weights * (scores - middle)
        slope = centred @ self.target / max(centred @ (scores - middle), 1e-300)
        return np.array([slope, self._average(self.target) - slope * middle]) if 0 < slope < 1e6 else link

    def _residuals(self, scores: np.ndarray, link: np.ndarray) -> np.ndarray:
        return link[0] * scores + link[1] - self.target

    def _noise(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self.mean(scores, link) + self._floor / self.size

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return 0.5 * self.size * float(np.log(self._noise(scores, link)))

    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self._average(self._residuals(scores, link) ** 2)

    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        errors = self.weights * self._residuals(scores, link) / self._noise(scores, link)
        return link[0] * errors, np.array([scores @ errors, errors.sum()])

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        precision = self.weights / self._noise(scores, link)
        by_link = np.column_stack([scores, np.ones(len(scores))])
        weighted = precision[:, None] * by_link
        return Curvature(link[0] ** 2 * precision, link[0] * weighted, by_link.T @ weighted)

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        rows = generator.permutation(len(self.target))[:count]
        return rows, Squared(self.target[rows], self.weights[rows])


def sharpness(link: np.ndarray) -> float:
    """A logistic link's slope. Its logarithm is the first parameter."""
    return float(np.exp(min(link[0], 30)))


def sharpness_prior(
    link: np.ndarray, usual: float = _USUAL_SHARPNESS, restraint: float = 0
) -> tuple[float, float, float]:
    """Value, slope and curvature of a log-normal prior, which keeps the link finite on evidence without noise."""
    offset = link[0] - np.log(usual)
    precision = 1 + restraint if offset > 0 else 1
    return 0.5 * precision * offset**2, precision * offset, precision


class Ordinal(Loss):
    """Ordered logistic (McCullagh 1980): `P(class <= k) = sigmoid(sharpness * (threshold_k - score))`.

    The link holds the sharpness's logarithm, the first threshold, and the gaps to the later ones.
    """

    clean = 0.3

    def __init__(self, classes: np.ndarray, count: int, weights: np.ndarray | None = None) -> None:
        self.classes, self.count, self.weights = classes, count, effective(weights, len(classes))
        self.size = float(self.weights.sum())
        self.signed = np.arange(count) < 2
        self.detail = min(1, (count - 1) ** 2 / _FULL_DETAIL)
        self.parsimony = _PARSIMONY * min(1, self.size / _PARSIMONY_ROWS) ** 2
        # With several thresholds, a very sharp link lets the fit crowd every score into one end of the scale. That
        # predicts a little better and reads far worse.
        restraint = min(self.size, _RESTRAINT_ROWS) / _ROWS_PER_RESTRAINT
        self._prior = (_USUAL_SHARPNESS, restraint) if count > 2 else (_BINARY_SHARPNESS, 0)
        gaps = np.arange(count - 1)
        self._in_upper, self._in_lower = gaps <= classes[:, None], gaps < classes[:, None]

    @staticmethod
    def thresholds(link: np.ndarray) -> np.ndarray:
        return np.cumsum(link[1:])

    def start(self, scores: np.ndarray) -> np.ndarray:
        shares = np.cumsum(np.bincount(self.classes, self.weights, self.count) + 0.5) / (self.size + self.count / 2)
        slope = _FIRST_SHARPNESS
        cuts = scores.mean() + logit(shares[:-1]) * np.hypot(1 / slope, scores.std() / _LOGIT_PER_PROBIT)
        return np.concatenate([[np.log(slope)], np.diff(cuts, prepend=0)])

    def _margins(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The logits of each row's upper and lower threshold, and the gap between them."""
        cuts = np.concatenate([[-1e3], self.thresholds(link), [1e3]]) * sharpness(link)
        scaled = sharpness(link) * scores
        return cuts[self.classes + 1] - scaled, cuts[self.classes] - scaled, np.diff(cuts).clip(1e-12, 600)

    def _total(self, scores: np.ndarray, link: np.ndarray) -> float:
        upper, lower, gaps = self._margins(scores, link)
        return float(self.weights @ (softplus(-upper) + softplus(lower) - np.log(-np.expm1(-gaps))[self.classes]))

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self._total(scores, link) + sharpness_prior(link, *self._prior)[0]

    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self._total(scores, link) / self.size

    def _local(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, ...]:
        """The chances beyond each margin, the pull that keeps the margins apart, and their derivatives by the link."""
        upper, lower, gaps = self._margins(scores, link)
        by_upper = np.column_stack([upper, sharpness(link) * self._in_upper])
        by_lower = np.column_stack([lower, sharpness(link) * self._in_lower])
        return expit(-upper), expit(lower), (1 / np.expm1(gaps))[self.classes], by_upper, by_lower

    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        above, below, apart, by_upper, by_lower = self._local(scores, link)
        by_link = (self.weights * (below + apart)) @ by_lower - (self.weights * (above + apart)) @ by_upper
        by_link[0] += sharpness_prior(link, *self._prior)[1]
        return sharpness(link) * self.weights * (above - below), by_link

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        above, below, apart, by_upper, by_lower = self._local(scores, link)
        high, low = self.weights * above * (1 - above), self.weights * below * (1 - below)
        by_gap, stiffness = by_upper - by_lower, self.weights * apart * (1 + apart)
        at_upper, at_lower = high[:, None] * by_upper, low[:, None] * by_lower
        matrix = at_upper.T @ by_upper + at_lower.T @ by_lower + (by_gap.T * stiffness) @ by_gap
        matrix[0, 0] += sharpness_prior(link, *self._prior)[2]
        return Curvature(sharpness(link) ** 2 * (high + low), -sharpness(link) * (at_upper + at_lower), matrix)

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        order = generator.permutation(len(self.classes))
        rows = np.union1d(order[:count], order[np.unique(self.classes[order], return_index=True)[1]])
        return rows, Ordinal(self.classes[rows], self.count, self.weights[rows])


def softplus(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.minimum(np.abs(x), 40)))
