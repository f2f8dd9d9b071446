"""The losses of a ranking: pairs that were given, or that a column implies."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from hci_core.fitting.losses import Curvature, Loss, sharpness, sharpness_prior, softplus
from hci_core.fitting.weights import effective

_FIRST_SHARPNESS = 10.0  # Soft, so that every pair has a gradient.
_PAIRS_PER_ROW = 1.5  # The most independent pairs that a row is worth. More weakens the prior.
_PARTNERS, _PARTNERS_IF_MANY, _MANY_ROWS = 20, 8, 20_000  # More partners give a steadier loss, and a slower one.


class Pairwise(Loss):
    """Bradley-Terry: `P(first beats second) = sigmoid(sharpness * gap)`. A tie counts as half a win.

    A pair counts as the product of its rows' weights.
    """

    signed = np.array([True])

    def __init__(
        self, first: np.ndarray, second: np.ndarray, wins: np.ndarray, rows: int, weights: np.ndarray | None = None
    ) -> None:
        order = np.argsort(first, kind="stable")
        self.first, self.second, self.wins, self.rows = first[order], second[order], wins[order], rows
        self.weights = effective(weights, rows)
        counts = effective(self.weights[self.first] * self.weights[self.second], len(first))
        # Pairs that share rows repeat each other's evidence.
        self.size = float(min(counts.sum(), _PAIRS_PER_ROW * self.weights.sum()))
        self.shares = counts / counts.sum()
        self._starts = np.searchsorted(self.first, np.arange(rows + 1))

    def start(self, scores: np.ndarray) -> np.ndarray:
        return np.log([_FIRST_SHARPNESS])

    def in_use(self) -> np.ndarray:
        return self.spread(self.shares, +1) > 0

    def gaps(self, scores: np.ndarray) -> np.ndarray:
        return scores[self.first] - scores[self.second]

    def spread(self, by_gap: np.ndarray, sign: int = -1) -> np.ndarray:
        """From one number a pair to one a row."""
        return np.bincount(self.first, by_gap, self.rows) + sign * np.bincount(self.second, by_gap, self.rows)

    def mean(self, scores: np.ndarray, link: np.ndarray) -> float:
        logits = sharpness(link) * self.gaps(scores)
        return float(self.shares @ (softplus(logits) - self.wins * logits))

    def value(self, scores: np.ndarray, link: np.ndarray) -> float:
        return self.size * self.mean(scores, link) + sharpness_prior(link)[0]

    def gradient(self, scores: np.ndarray, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits = sharpness(link) * self.gaps(scores)
        errors = self.size * self.shares * (expit(logits) - self.wins)
        return sharpness(link) * self.spread(errors), np.array([errors @ logits + sharpness_prior(link)[1]])

    def curvature(self, scores: np.ndarray, link: np.ndarray) -> Curvature:
        logits = sharpness(link) * self.gaps(scores)
        chances = expit(logits)
        doubt = self.size * self.shares * chances * (1 - chances)
        edges = sharpness(link) ** 2 * doubt
        return Curvature(
            self.spread(edges, +1),
            sharpness(link) * self.spread(doubt * logits)[:, None],
            np.array([[doubt @ logits**2 + sharpness_prior(link)[2]]]),
            csr_array((edges, self.second, self._starts), shape=(self.rows, self.rows)),
        )

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        picked = generator.permutation(len(self.first))[: count // 2]
        rows = np.union1d(self.first[picked], self.second[picked])
        kept = np.isin(self.first, rows) & np.isin(self.second, rows)
        first, second = (np.searchsorted(rows, side[kept]) for side in (self.first, self.second))
        return rows, Pairwise(first, second, self.wins[kept], len(rows), self.weights[rows])


class Ranked(Pairwise):
    """The pairs implied by a column where higher is better: all for a few rows, else some partners for each row."""

    target: np.ndarray

    @classmethod
    def of(cls, target: np.ndarray, generator: np.random.Generator, weights: np.ndarray | None = None) -> Self:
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
        loss = cls(first, second, (1 + np.sign(target[first] - target[second])) / 2, rows, weights)
        loss.target = target
        return loss

    def sample(self, count: int, generator: np.random.Generator) -> tuple[np.ndarray, Loss]:
        rows = np.union1d(generator.permutation(self.rows)[:count], [self.target.argmin(), self.target.argmax()])
        return rows, Ranked.of(self.target[rows], generator, self.weights[rows])
