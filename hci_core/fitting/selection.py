"""Which interactions the data support, and how far each is believed.

In each 2-additive group, some share of the pairs is taken to interact, with a normal spread in proportion to the two
children's importances; the others are 0 (a spike and slab: Mitchell and Beauchamp 1988). The share and the spread are
learned from the whole group, so a pair needs less evidence of its own where many interact. A pair is kept if its
expected interaction is worth having, and gets the ridge that shrinks it to that.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg.blas import dger
from scipy.special import expit

from hci_core.fitting.objective import Objective, Pass, Point
from hci_core.fitting.pair_losses import Pairwise, Ranked
from hci_core.fitting.quadratic import Posterior
from hci_core.fitting.terms import Pairs, members

_WORTHWHILE = 0.25  # The log-likelihood that a pair must be expected to gain. Less keeps more small pairs, and noise.
_NEGLIGIBLE = 1e-5  # An interaction that no data make worth reading.
# The spreads tried, against the geometric mean of the two importances. The least is divided by the number of children,
# since that many interactions must then fit within an importance. Lower keeps more pairs too small to matter.
_LEAST_SPREAD, _MOST_SPREAD, _SPREADS = 1.0, 2.0, 6
_SHARES = 8  # Tried, from about one pair to nearly all, evenly in their log-odds.
_MOST_ODDS = 3.0  # Those log-odds at their highest. More presumes that every pair interacts.
_SWEEPS = 4  # Over a group's pairs. Each lets correlated pairs give way to one another.
# The power of a noise ratio that is heeded. Not all of it, since residuals also hold what a pair would mend.
_DISTRUST = 0.5
# The limits of that ratio. A ranking counts its pairs cautiously already, so there it can only add evidence.
_RATIOS, _RATIOS_IN_RANKS = (1e-6, 1), (1, 16)
_SETTLED = 0.5  # A new selection that moves the fit by less log-likelihood than this is not worth a descent.


def select_pairs(objective: Objective, point: Point, sample: Objective | None = None) -> dict[str, Pairs] | None:
    """Each group's pairs in the light of this fit, or None if they stand. Curvature comes from `sample`, if given."""
    evidence, found, settled = _Evidence(objective, point, sample), dict(objective.assumptions.pairs), True
    for name, pairs in objective.assumptions.pairs.items():
        terms, weights = objective.terms[name], point.vector[objective.places[name]]
        shares, present = (terms.to_shares @ weights).clip(min=0), np.zeros(len(pairs.ridge))
        present[pairs.kept] = terms.to_interactions @ weights
        first, second = members(len(shares))
        sizes = np.sqrt(shares[first] * shares[second])
        tried = np.flatnonzero(pairs.open & (sizes > _NEGLIGIBLE))
        ridge = np.where(pairs.open, np.inf, pairs.ridge)
        if len(tried):
            curvature, gradient, trust = evidence.about(name, first[tried], second[tried])
            spreads = np.geomspace(_LEAST_SPREAD / len(shares), _MOST_SPREAD, _SPREADS)[:, None]
            pull = curvature @ present[tried] - gradient
            ridge[tried], expected = _choose(curvature, pull, spreads * sizes[tried], trust)
            move = expected - present[tried]
            settled &= bool(0.5 * move @ curvature @ move < _SETTLED)
        settled &= not present[np.isinf(ridge)].any()
        found[name] = replace(pairs, ridge=ridge)
    return None if settled else found


class _Evidence:
    """The loss near a fit as a quadratic in a group's interactions, with curves, importances and link refitted."""

    def __init__(self, objective: Objective, point: Point, sample: Objective | None) -> None:
        self.sample, near = (objective, point) if sample is None else (sample, sample.at(point.vector))
        self.objective, self.scale = objective, objective.loss.size / self.sample.loss.size
        self.part, self.jacobian = self.sample.whole_pass(near), self.sample.jacobian(near, quick=True)
        self.curvature = self.sample.loss.curvature(near.scores, near.link)
        self.errors = self.sample.loss.gradient(near.scores, near.link)[0]
        self.free = (point.vector > 0) | objective.programme.signed
        for name in objective.assumptions.pairs:
            place, terms = objective.places[name], objective.terms[name]
            self.free[place] = False
            self.free[place][: terms.aggregator.size] = terms.to_shares @ point.vector[place] > 0
        hessian = self.sample.hessian_of(self.jacobian, self.curvature, self.scale)
        self.others = Posterior(hessian, objective.programme.constraints.equal, self.free)
        self.others_gradient = self.others.whitened(objective.gradient(point)[self.free])
        self.gradients = self._pair_gradients(point)

    def _group(self, part: Pass, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Its children's scores, and d score / d group."""
        place, terms = list(self.objective.terms).index(name), self.objective.terms[name]
        return part.features[place][: terms.aggregator.size], part.slopes[len(part.utilities) + place]

    def _pair_gradients(self, point: Point) -> dict[str, np.ndarray]:
        """For each group, (children, children): the loss's derivative by each interaction, above the diagonal."""
        objective = self.objective
        errors = objective.loss.gradient(point.scores, point.link)[0]
        found = {name: np.zeros((objective.terms[name].aggregator.size,) * 2) for name in objective.assumptions.pairs}
        for part in objective.passes(point):
            for name, gradient in found.items():
                children, slope = self._group(part, name)
                for i, child in enumerate(children[:-1]):
                    gradient[i, i + 1 :] -= 0.5 * np.abs(children[i + 1 :] - child) @ (slope * errors[part.rows])
        return found

    def about(self, name: str, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, ...]:
        """The curvature, the gradient and the trust in them, for the pairs of these children."""
        children, slope = (values.astype(self.jacobian.dtype) for values in self._group(self.part, name))
        features = np.abs(children[first] - children[second]) * (-0.5 * slope)
        across = np.vstack([self.jacobian @ self.curvature.times(features).T, (features @ self.curvature.cross).T])
        explained = self.others.whitened(self.scale * self.objective.by_weights(across)[self.free])
        curvature = self.scale * self.curvature.gram(features).astype(float)
        # Rounding must not leave a pair that other terms duplicate with a curvature below 0.
        curvature[np.diag_indices_from(curvature)] *= 1 + np.finfo(features.dtype).eps ** 0.6
        curvature -= explained.T @ explained
        gradient = self.gradients[name][first, second] - self.others_gradient @ explained
        return curvature, gradient, self._trust(features, explained)

    def _trust(self, features: np.ndarray, explained: np.ndarray) -> np.ndarray:
        """For each pair, the noise that the loss assumes over that in the rows which tell of it (White 1980).

        Otherwise a few wild rows, or the noisy end of a price scale, would pass for interactions.
        """
        loss = self.sample.loss
        if isinstance(loss, Pairwise) and not isinstance(loss, Ranked):  # Its rows are not the observations.
            return np.ones(len(features))
        moves = np.zeros((len(self.free), len(features)))
        moves[self.free] = self.others.solved(explained)
        by_weights, by_link = np.split(self.objective.to_coefficients(moves), [len(self.jacobian)])
        own = features - by_weights.T.astype(features.dtype) @ self.jacobian  # What no other term can do.
        if isinstance(loss, Ranked):  # Its link stretches the scores, and only their gaps count.
            own = own - by_link.T * self.part.scores
            own -= own.mean(axis=1, keepdims=True)
        else:
            own = own - by_link.T @ (self.curvature.cross.T / self.curvature.rows.clip(min=1e-300))
        ratios = np.sum(own * self.curvature.times(own), axis=1) / (own**2 @ self.errors**2).clip(min=1e-300)
        return ratios.clip(*(_RATIOS_IN_RANKS if isinstance(loss, Ranked) else _RATIOS)) ** _DISTRUST


def _choose(
    curvature: np.ndarray, pull: np.ndarray, spreads: np.ndarray, trust: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's ridge and expected interaction, where their loss is `½ x·curvature x − pull·x`.

    `spreads` is (spreads, pairs): those that an interaction may have. A pair's evidence is multiplied by its `trust`.
    """
    fit = _Regression(curvature, pull)
    for _ in range(_SWEEPS):
        before = np.isfinite(fit.ridge)
        precisions, pulls = trust * np.array(fit.alone())
        prior = _SpikeAndSlab(precisions, pulls, spreads)
        worthwhile = np.isfinite(prior.ridge(precisions, pulls, spreads))
        order = np.argsort(-(pulls**2) / precisions, kind="stable")
        for pair in order[(worthwhile | before)[order]]:
            fit.set_ridge(pair, np.inf)
            precision, own_pull = trust[pair] * np.array(fit.alone([pair]))
            fit.set_ridge(pair, prior.ridge(precision, own_pull, spreads[:, [pair]])[0] / trust[pair])
        if np.array_equal(before, np.isfinite(fit.ridge)):
            break
    return fit.ridge, fit.coefficients()


class _SpikeAndSlab:
    """The prior on a group's interactions, from each pair's own precision and pull with the others in the model."""

    def __init__(self, precisions: np.ndarray, pulls: np.ndarray, spreads: np.ndarray) -> None:
        self.odds = np.linspace(-np.log(2 * len(pulls)), _MOST_ODDS, _SHARES)[:, None, None]
        evidence = self._slab(precisions, pulls, spreads)[0]
        fits = (np.logaddexp(0, self.odds + evidence) - np.logaddexp(0, self.odds)).sum(axis=2)
        self.chances = np.exp(fits - fits.max())  # (shares, spreads)
        self.chances /= self.chances.sum()

    @staticmethod
    def _slab(precisions: np.ndarray, pulls: np.ndarray, spreads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(spreads, pairs): the log Bayes factor of interacting, and the share of the estimate then believed."""
        signal = precisions * spreads**2
        believed = signal / (1 + signal)
        return 0.5 * (pulls**2 / precisions * believed - np.log1p(signal)), believed

    def ridge(self, precisions: np.ndarray, pulls: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        """That which shrinks each pair to its posterior mean, or infinity where that is not worth keeping."""
        evidence, believed = self._slab(precisions, pulls, spreads)
        kept = np.einsum("ij,ijk->k", self.chances, expit(self.odds + evidence) * believed).clip(1e-12, 1)
        expected = kept * pulls / precisions
        worthwhile = (0.5 * precisions * expected**2 > _WORTHWHILE) & (np.abs(expected) > _NEGLIGIBLE)
        return np.where(worthwhile, precisions * (1 - kept) / kept, np.inf)


class _Regression:
    """A ridge regression whose terms come and go one at a time, by the sweep operator (Goodnight 1979)."""

    def __init__(self, curvature: np.ndarray, pull: np.ndarray) -> None:
        self.ridge = np.full(len(pull), np.inf)
        self._table = np.asfortranarray(np.block([[curvature, pull[:, None]], [pull, 0]]))
        self._least = 1e-9 * curvature.diagonal().clip(min=0) + 1e-12

    def alone(self, terms: list[int] | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Each term's precision and pull, with all the others that are in the model refitted."""
        diagonal, last, ridge = self._table.diagonal()[:-1][terms], self._table[:-1, -1][terms], self.ridge[terms]
        inside = np.isfinite(ridge)
        factor = -1 / np.where(inside, diagonal, -1)
        precisions = np.where(inside, factor - ridge, diagonal)
        known = precisions > self._least[terms]
        return np.where(known, precisions, self._least[terms]), known * factor * last

    def coefficients(self) -> np.ndarray:
        return np.where(np.isfinite(self.ridge), self._table[:-1, -1], 0)

    def set_ridge(self, term: int, ridge: float) -> None:
        if np.isfinite(self.ridge[term]):
            self._sweep(term, -1)
            self._table[term, term] -= self.ridge[term]
        self.ridge[term] = ridge
        if np.isfinite(ridge):
            self._table[term, term] += ridge
            self._sweep(term, 1)

    def _sweep(self, term: int, sign: int) -> None:
        column, pivot = self._table[:, term].copy(), self._table[term, term]
        self._table = dger(-1 / pivot, column, column, a=self._table, overwrite_a=True)
        self._table[:, term] = self._table[term] = sign * column / pivot
        self._table[term, term] = -1 / pivot
