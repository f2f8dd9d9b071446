"""A network's loss as a function of one vector: all its weights, then the link.

With the sigmoids fixed, each node is linear in its own weights. Rows are independent, so one backward pass gives
d score / d node for every row and node, and a node's block of the Jacobian is that times the node's features.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
import torch
from scipy.linalg import block_diag, cholesky, null_space, solve_triangular
from scipy.sparse import csr_array
from torch import Tensor

from hci_core.fitting.losses import Loss
from hci_core.fitting.prior import Prior
from hci_core.fitting.quadratic import Programme
from hci_core.model.capacities import Constraints
from hci_core.model.network import Network
from hci_core.model.node import as_array

_LARGE = 2e7  # Numbers in the curves' features, beyond which they are kept in single precision.
_SPARSE_FROM = 100  # Coefficients, from which a sparse product's savings exceed its overhead.


@dataclass
class Point:
    """The objective at one vector."""

    vector: np.ndarray
    link: np.ndarray
    scores: np.ndarray
    value: float
    utilities: Tensor  # (criteria, rows)
    groups: list[Tensor]  # Their scores, in the order of `network.names`; the last is the root's.
    features: list[np.ndarray]  # Every node's.

    @cached_property
    def slopes(self) -> list[np.ndarray]:
        """d score / d node, for every node."""
        root = self.groups[-1]
        utilities, *groups = torch.autograd.grad(root, [self.utilities, *self.groups], torch.ones_like(root))
        return [*utilities.numpy(), *(slope.numpy() for slope in groups)]


class Objective:
    def __init__(
        self, network: Network, inputs: np.ndarray, loss: Loss, rules: Mapping[str, Constraints], sparsity: float = 0
    ) -> None:
        """`inputs` is (criteria, rows), with no empty cell. `rules` holds each group's constraints."""
        self.network, self.inputs, self.loss, self.rules, self.sparsity = network, inputs, loss, rules, sparsity
        self.nodes = [network.node(name) for name in network.names]
        ends = list(accumulate((len(node.raw) for node in self.nodes), initial=0))
        self.places = {name: slice(*span) for name, span in zip(network.names, pairwise(ends), strict=True)}
        self.weights = slice(ends[-1])
        kept = torch.float32 if ends[len(inputs)] * inputs.shape[1] > _LARGE else torch.float64
        with torch.no_grad():
            columns = zip(self.nodes, torch.from_numpy(inputs), strict=False)
            self._curves = [utility.features(values).to(kept).numpy() for utility, values in columns]
        self._to_mobius = {group: network.aggregator(group).family.to_mobius for group in reversed(network.tree)}
        blocks = [np.eye(ends[len(inputs)]), *self._to_mobius.values(), np.eye(len(loss.signed))]
        dense = block_diag(*blocks)
        self._to_coefficients = dense if len(dense) < _SPARSE_FROM else csr_array(dense)
        self.prior = Prior(self.nodes, inputs, few_sigmoids=sparsity * loss.size, few_criteria=loss.parsimony)
        self.programme = self._programme()

    def _programme(self) -> Programme:
        parts = [self.rules.get(name) or self.network.node(name).constraints() for name in self.network.names]
        link = np.empty((0, len(self.loss.signed)))
        joined = Constraints(
            block_diag(*(part.equal for part in parts), link),
            np.concatenate([part.equal_to for part in parts]),
            block_diag(*(part.above for part in parts), link),
            np.concatenate([part.at_least for part in parts]),
        )
        return Programme(joined, np.concatenate([np.zeros(self.weights.stop, dtype=bool), self.loss.signed]))

    def on(self, inputs: np.ndarray, loss: Loss) -> "Objective":
        return Objective(self.network, inputs, loss, self.rules, self.sparsity)

    def current_weights(self) -> np.ndarray:
        return np.concatenate([as_array(node.weights()) for node in self.nodes])

    def install(self, vector: np.ndarray) -> None:
        for node, place in zip(self.nodes, self.places.values(), strict=True):
            node.set_weights(vector[place])

    def start(self, weights: np.ndarray, link: np.ndarray | None = None) -> Point:
        """The nearest weights that keep the rules, with this link or a first guess."""
        vector = self.programme.project(np.concatenate([weights, np.zeros(len(self.loss.signed))]))
        if link is not None:
            vector[self.weights.stop :] = link
        return self.at(vector, guess_link=link is None)

    @torch.enable_grad()
    def at(self, vector: np.ndarray, *, guess_link: bool = False) -> Point:
        features, groups = list(self._curves), []
        bases = zip(self.places.values(), self._curves, strict=False)
        curves = [vector[place].astype(basis.dtype) @ basis for place, basis in bases]
        utilities = torch.from_numpy(np.array(curves, dtype=float)).requires_grad_()

        def combine(group: str, children: Tensor) -> Tensor:
            minima = self.network.aggregator(group).features(children)
            features.append(minima.detach().numpy())
            groups.append(torch.from_numpy(self._to_mobius[group] @ vector[self.places[group]]) @ minima)
            return groups[-1]

        scores = self.network.aggregate(utilities, combine)[self.network.root].detach().numpy()
        link = self.loss.start(scores) if guess_link else self.loss.improve(scores, vector[self.weights.stop :])
        vector = np.concatenate([vector[self.weights], link])
        value = self.loss.value(scores, link) + self.prior.penalty(vector[self.weights])[0]
        return Point(vector, link, scores, value, utilities, groups, features)

    def gradient(self, point: Point) -> np.ndarray:
        by_score, by_link = self.loss.gradient(point.scores, point.link)
        nodes = zip(point.features, point.slopes, strict=True)
        blocks = [basis @ (slope * by_score).astype(basis.dtype, copy=False) for basis, slope in nodes]
        gradient = np.concatenate([*blocks, by_link]) @ self._to_coefficients
        gradient[self.weights] += self.prior.penalty(point.vector[self.weights])[1]
        return gradient

    def jacobian(self, point: Point) -> np.ndarray:
        """(coefficients, rows). Groups use their Möbius values, which are fewer than their weights."""
        jacobian, row = np.empty((sum(map(len, point.features)), len(point.scores))), 0
        for basis, slope in zip(point.features, point.slopes, strict=True):
            np.multiply(basis, slope, out=jacobian[row : row + len(basis)])
            row += len(basis)
        return jacobian

    def hessian(self, point: Point, scale: float = 1) -> np.ndarray:
        """The Gauss-Newton matrix. `scale` multiplies the loss's part, where these rows stand for more."""
        jacobian, curvature = self.jacobian(point), self.loss.curvature(point.scores, point.link)
        size = len(jacobian)
        matrix = np.empty((size + len(point.link),) * 2)
        matrix[:size, :size], matrix[size:, size:] = curvature.gram(jacobian), curvature.link
        matrix[:size, size:] = jacobian @ curvature.cross
        matrix[size:, :size] = matrix[:size, size:].T
        hessian = scale * (self._to_coefficients.T @ (self._to_coefficients.T @ matrix).T)
        hessian[self.weights, self.weights] += self.prior.ridge
        return hessian

    def score_spread(self, point: Point) -> np.ndarray:
        """(directions, rows): Z such that `Zᵀ Z` is the scores' covariance under the Laplace approximation."""
        directions = null_space(self.programme.constraints.equal)
        factor = cholesky(directions.T @ self.hessian(point) @ directions, lower=True)
        by_coefficient = np.vstack([self.jacobian(point), np.zeros((len(point.link), len(point.scores)))])
        return solve_triangular(factor, directions.T @ (self._to_coefficients.T @ by_coefficient), lower=True)
