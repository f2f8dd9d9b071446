"""How badly scores explain the evidence, as a negative log-likelihood, with the link's parameters beside the scores."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

# The prior's centre. Higher fits clean data better, and overrates noisy data.
_USUAL_SHARPNESS, _BINARY_SHARPNESS = 20, 50
_RESTRAINT_ROWS, _ROWS_PER_RESTRAINT = 2000, 70  # A sharper link is resisted more with more rows, up to so many.
_FIRST_SLOPE, _FIRST_CLASS_SHARPNESS, _FIRST_PAIR_SHARPNESS = 4.0, 8.0, 10.0  # Soft, so that every row has a gradient.
_FULL_DETAIL = 10  # Squared thresholds at which classes earn as many sigmoids as numbers do.
_PARSIMONY, _PARSIMONY_ROWS = 2, 100  # In full from so many rows. More drops idle criteria, and weak real ones too.
_ROWS_PER_E_FOLD = 20  # The least noise believed falls by e with so many rows. More holds small tables to the prior.
_PAIRS_PER_ROW = 1.5  # The most independent pairs that a row is worth. More weakens the prior.
_PARTNERS, _PARTNERS_IF_MANY, _MANY_ROWS = 20, 8, 20_000  # More partners give a steadier loss, and a slower one.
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
        weighted = jacobian * np.sqrt(self.rows)
        gram = weighted @ weighted.T
        if self.pairs is not None:
            across = jacobian @ (self.pairs @ jacobian.T)
            gram -= across + across.T
        return gram

    def times(self, change: np.ndarray) -> np.ndarray:
        return self.rows * change - (0 if self.pairs is None else self.pairs @ change + change @ self.pairs)


class Loss(ABC):
    size: float  # How many independent observations the evidence is worth.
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

    def __init__(self, target: np.ndarray) -> None:
        self.target, self.size = target, len(target)
        self._floor = 1e-24 * self.size + np.exp(
            -self.size / _ROWS_PER_E_FOLD
        )  # A few rows fitted exactly do not prove no noise.

    def start(self, scores: np.ndarray) -> np.ndarray:
        return self.improve(scores, np.array([_FIRST_SLOPE, -_FIRST_SLOPE * scores.mean()]))

    def improve(self, scores: np.ndarray, link: np.ndarray) -> np.ndarray:
        centred = scores - scores.mean()
        slope = centred @ self.target / max(centred @ centred, 1e-300)
        return np.array([slope, self.target.mean() - slope * scores.mean()]) if 0 < slope < 1e6 else link

    def _residuals(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, float]:
        residuals = link[0] * scores + link[1] - self.target
        return residuals, (residuals @ residuals + self._floor) / self.size

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return 0.5 * self.size * float(np.log(self._residuals(scores, link)[1]))

    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        return float(np.mean(self._residuals(scores, link)[0] ** 2))

    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residuals, noise = self._residuals(scores, link)
        return link[0] / noise * residuals, np.array([scores @ residuals, residuals.sum()]) / noise

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        noise = self._residuals(scores, link)[1]
        by_link = np.column_stack([scores, np.ones(len(scores))])
        rows = np.full(len(scores), link[0] ** 2 / noise)
        return Curvature(rows, link[0] / noise * by_link, by_link.T @ by_link / noise)

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        rows = generator.permutation(len(self.target))[:count]
        return rows, Squared(self.target[rows])


def sharpness(link: np.ndarray) -> float:
    """A logistic link's slope. Its logarithm is the first parameter."""
    return float(np.exp(min(link[0], 30)))


def _sharpness_prior(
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

    def __init__(self, classes: np.ndarray, count: int) -> None:
        self.classes, self.count, self.size = classes, count, len(classes)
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
        shares = np.cumsum(np.bincount(self.classes, minlength=self.count) + 0.5) / (self.size + self.count / 2)
        slope = _FIRST_CLASS_SHARPNESS
        cuts = scores.mean() + logit(shares[:-1]) * np.hypot(1 / slope, scores.std() / _LOGIT_PER_PROBIT)
        return np.concatenate([[np.log(slope)], np.diff(cuts, prepend=0)])

    def _margins(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The logits of each row's upper and lower threshold, and the gap between them."""
        cuts = np.concatenate([[-1e3], self.thresholds(link), [1e3]]) * sharpness(link)
        scaled = sharpness(link) * scores
        return cuts[self.classes + 1] - scaled, cuts[self.classes] - scaled, np.diff(cuts).clip(1e-12, 600)

    def _total(self, scores: np.ndarray, link: np.ndarray) -> float:
        upper, lower, gaps = self._margins(scores, link)
        return float(np.sum(_softplus(-upper) + _softplus(lower) - np.log(-np.expm1(-gaps))[self.classes]))

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self._total(scores, link) + _sharpness_prior(link, *self._prior)[0]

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
        by_link = (below + apart) @ by_lower - (above + apart) @ by_upper
        by_link[0] += _sharpness_prior(link, *self._prior)[1]
        return sharpness(link) * (above - below), by_link

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        above, below, apart, by_upper, by_lower = self._local(scores, link)
        high, low, by_gap = above * (1 - above), below * (1 - below), by_upper - by_lower
        at_upper, at_lower = high[:, None] * by_upper, low[:, None] * by_lower
        matrix = at_upper.T @ by_upper + at_lower.T @ by_lower + (by_gap.T * apart * (1 + apart)) @ by_gap
        matrix[0, 0] += _sharpness_prior(link, *self._prior)[2]
        return Curvature(sharpness(link) ** 2 * (high + low), -sharpness(link) * (at_upper + at_lower), matrix)

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        order = generator.permutation(len(self.classes))
        rows = np.union1d(order[:count], order[np.unique(self.classes[order], return_index=True)[1]])
        return rows, Ordinal(self.classes[rows], self.count)


class Pairwise(Loss):
    """Bradley-Terry: `P(first beats second) = sigmoid(sharpness * gap)`. A tie counts as half a win."""

    signed = np.array([True])

    def __init__(self, first: np.ndarray, second: np.ndarray, wins: np.ndarray, rows: int) -> None:
        order = np.argsort(first, kind="stable")
        self.first, self.second, self.wins, self.rows = first[order], second[order], wins[order], rows
        self.size = min(len(first), _PAIRS_PER_ROW * rows)  # Pairs that share rows repeat each other's evidence.
        self._weight = self.size / len(first)
        self._starts = np.searchsorted(self.first, np.arange(rows + 1))

    def start(self, scores: np.ndarray) -> np.ndarray:
        return np.log([_FIRST_PAIR_SHARPNESS])

    def gaps(self, scores: np.ndarray) -> np.ndarray:
        return scores[self.first] - scores[self.second]

    def spread(self, by_gap: np.ndarray, sign: int = -1) -> np.ndarray:
        """From one number a pair to one a row."""
        return np.bincount(self.first, by_gap, self.rows) + sign * np.bincount(self.second, by_gap, self.rows)

    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        logits = sharpness(link) * self.gaps(scores)
        return float(_softplus(logits).sum() - self.wins @ logits) / len(logits)

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self.size * self.mean(scores, link) + _sharpness_prior(link)[0]

    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits = sharpness(link) * self.gaps(scores)
        errors = self._weight * (expit(logits) - self.wins)
        return sharpness(link) * self.spread(errors), np.array([errors @ logits + _sharpness_prior(link)[1]])

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        logits = sharpness(link) * self.gaps(scores)
        chances = expit(logits)
        doubt = self._weight * chances * (1 - chances)
        edges = sharpness(link) ** 2 * doubt
        return Curvature(
            self.spread(edges, +1),
            sharpness(link) * self.spread(doubt * logits)[:, None],
            np.array([[doubt @ logits**2 + _sharpness_prior(link)[2]]]),
            csr_array((edges, self.second, self._starts), shape=(self.rows, self.rows)),
        )

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        picked = generator.permutation(len(self.first))[: count // 2]
        rows = np.union1d(self.first[picked], self.second[picked])
        kept = np.isin(self.first, rows) & np.isin(self.second, rows)
        first, second = (np.searchsorted(rows, side[kept]) for side in (self.first, self.second))
        return rows, Pairwise(first, second, self.wins[kept], len(rows))


class Ranked(Pairwise):
    """The pairs implied by a column where higher is better: all for a few rows, else some partners for each row."""

    target: np.ndarray

    @classmethod
    def of(cls, target: np.ndarray, generator: np.random.Generator) -> Self:
        rows = len(target)
        partners = _PARTNERS if rows < _MANY_ROWS else _PARTNERS_IF_MANY
        if rows <= 2 * partners:
            first, second = np.nonzero(target[:, None] > target)
        else:
            order = np.argsort(target, kind="stable")
            below, upto = (np.searchsorted(target[order], target, side)[:, None] for side in ("left", "right"))
            # One draw from each of several equal strata of the rows with another value.
            strata = (np.arange(partners) + generator.random((rows, partners))) / partners
            draws = (strata * (rows - upto + below)).astype(int)
            first = np.repeat(np.arange(rows), partners)
            second = order[np.where(draws < below, draws, draws + upto - below).clip(max=rows - 1)].ravel()
        loss = cls(first, second, (1 + np.sign(target[first] - target[second])) / 2, rows)
        loss.target = target
        return loss

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        rows = np.union1d(generator.permutation(self.rows)[:count], [self.target.argmin(), self.target.argmax()])
        return rows, Ranked.of(self.target[rows], generator)


def _softplus(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.minimum(np.abs(x), 40)))
