"""A network's loss as a function of one vector: the weights of its curves, groups and empty cells, then the link.

With the sigmoids fixed, each node is linear in its own weights. Rows are independent, so one backward pass gives
d score / d node for every row and node, and a node's block of the Jacobian is that times the node's features. A
skipped cell takes a mean weighted by the importances, which adds d score / d importance to its group's block.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
import torch
from scipy.linalg import cholesky, null_space, solve_triangular
from torch import Tensor

from hci_core.fitting.columns import Column, empty_limits, with_empty
from hci_core.fitting.losses import Curvature, Loss
from hci_core.fitting.prior import Assumptions, Prior
from hci_core.fitting.quadratic import Programme, block_diagonal
from hci_core.fitting.terms import Terms
from hci_core.model.capacities import Constraints
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.model.skipping import aggregate_skipping, counting

_CHUNK = 16_384  # Rows at a time. More hold more memory, and fewer take more calls.
_SINGLE_FROM = 3e8  # Multiplications in the Gauss-Newton matrix, from which single precision halves their time.
_SINGLE_ERROR = 2e-6  # Of its diagonal, then added so that rounding leaves it positive definite.


class Pass:
    """Some rows on their way through the network."""

    @torch.enable_grad()
    def __init__(self, objective: "Objective", vector: np.ndarray, rows: slice) -> None:
        self.rows, self._terms, network = rows, objective.terms, objective.network
        curves = [column.curve(vector[objective.places[name]], rows) for name, column in objective.columns.items()]
        self._by_empty = {}
        for i, (name, column) in enumerate(objective.columns.items()):
            if column.empty is not None:
                place = empty_limits(column.utility) @ vector[objective.empty_places[name]]
                curves[i], *self._by_empty[i] = with_empty(curves[i], column.empty[rows], place)
        self.utilities = np.array(curves)
        self._nodes = [torch.from_numpy(self.utilities).requires_grad_()]
        self.features: list[np.ndarray] = []  # Each group's, with its children's scores first.

        def combine(group: str, children: Tensor) -> Tensor:
            terms = objective.terms[group]
            features = terms.features(children)
            self.features.append(features.detach().numpy())
            self._nodes.append(torch.from_numpy(terms.to_coefficients @ vector[objective.places[group]]) @ features)
            return self._nodes[-1]

        self._shares: dict[str, Tensor] = {}  # Each row has its own copy, and so its own derivative.
        if objective.skips:
            for group, shares in objective.shares(vector).items():
                self._shares[group] = shares.repeat(1, self.utilities.shape[1]).requires_grad_()
            utilities = dict(zip(network.criteria, self._nodes[0], strict=True))
            scores = aggregate_skipping(network.tree, utilities, objective.skipped(rows), self._shares, combine)
        else:
            scores = network.aggregate(self._nodes[0], combine)
        self.scores = scores[network.root].detach().numpy()

    @cached_property
    def _derivatives(self) -> list[np.ndarray]:
        root, inputs = self._nodes[-1], [*self._nodes, *self._shares.values()]
        # Given ones to weigh the rows by, in place of the sum, torch would import sympy, which takes most of a second.
        return [slope.numpy() for slope in torch.autograd.grad(root.sum(), inputs)]

    @cached_property
    def slopes(self) -> np.ndarray:
        """(nodes, rows): d score / d node, in the order of `network.names`."""
        return np.vstack(self._derivatives[: len(self._nodes)])

    def curve_slopes(self) -> list[np.ndarray]:
        """d score / d curve, which is 0 for an empty cell that is learned."""
        slopes = enumerate(self.slopes[: len(self.utilities)])
        return [slope * self._by_empty[i][0] if i in self._by_empty else slope for i, slope in slopes]

    def other_blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The features and the slope of each group, and then of each empty cell's place."""
        by_shares = dict(zip(self._shares, self._derivatives[len(self._nodes) :], strict=True))
        for group, features, slope in zip(self._terms, self.features, self.slopes[len(self.utilities) :], strict=True):
            if group in by_shares:
                yield features * slope + self._terms[group].shares_of.T @ by_shares[group], np.ones(len(slope))
            else:
                yield features, slope
        for i, (_, by_place) in self._by_empty.items():
            yield by_place[None], self.slopes[i]


@dataclass
class Point:
    """The objective at one vector."""

    vector: np.ndarray
    link: np.ndarray
    scores: np.ndarray
    value: float
    kept: Pass | None  # Of all the rows, unless they are too many to hold.


class Objective:
    def __init__(
        self,
        network: Network,
        inputs: np.ndarray,
        loss: Loss,
        rules: Mapping[str, Constraints],
        assumptions: Assumptions | None = None,
        columns: Mapping[str, Column] | None = None,
    ) -> None:
        """`inputs` is (criteria, rows), with NaN only for the empty cells that are learned or skipped.

        `rules` holds each group's constraints. `columns`, of the same inputs, are used where their utility still is.
        """
        self.network, self.inputs, self.loss, self.rules = network, inputs, loss, rules
        self.assumptions = assumptions = assumptions or Assumptions()
        self.columns: dict[str, Column] = {}
        for name, values in zip(network.criteria, inputs, strict=True):
            column = (columns or {}).get(name)
            if column is None or column.utility is not network.utility(name):
                column = Column(network.utility(name), values, learns_empty=name in assumptions.empties)
            self.columns[name] = column
        self.terms = {
            name: Terms(network.aggregator(name), assumptions.pairs.get(name)) for name in reversed(network.tree)
        }
        self.skips = any(column.skipped.any() for column in self.columns.values())
        self._empties = {name: column.utility for name, column in self.columns.items() if column.empty is not None}
        sizes = [len(column.utility.raw) for column in self.columns.values()]
        sizes += [len(terms.columns) for terms in self.terms.values()] + [2] * len(self._empties)
        places = [slice(*span) for span in pairwise(accumulate(sizes, initial=0))]
        self.places = dict(zip(network.names, places, strict=False))
        self.empty_places = dict(zip(self._empties, places[len(self.places) :], strict=True))
        self.weights = slice(places[-1].stop)
        # The Jacobian is by coefficients: one for each of a group's terms, which have more weights, and a place.
        blocks = [terms.to_coefficients for terms in self.terms.values()]
        blocks += [empty_limits(utility)[None] for utility in self._empties.values()]
        self._to_coefficients = block_diagonal([*blocks, np.eye(len(loss.signed))])
        self.prior = Prior(self.columns, list(self.terms.values()), loss, assumptions)
        self.programme = self._programme()

    def _programme(self) -> Programme:
        parts = [column.utility.constraints() for column in self.columns.values()]
        parts += [
            terms.restricted(self.rules.get(name) or terms.aggregator.constraints())
            for name, terms in self.terms.items()
        ]
        parts += [Constraints.simplex(2)] * len(self._empties)
        link = np.empty((0, len(self.loss.signed)))
        joined = Constraints(
            block_diagonal([*(part.equal for part in parts), link]),
            np.concatenate([part.equal_to for part in parts]),
            block_diagonal([*(part.above for part in parts), link]),
            np.concatenate([part.at_least for part in parts]),
        )
        return Programme(joined, np.concatenate([np.zeros(self.weights.stop, dtype=bool), self.loss.signed]))

    def assuming(self, assumptions: Assumptions) -> "Objective":
        return Objective(self.network, self.inputs, self.loss, self.rules, assumptions, self.columns)

    def shares(self, vector: np.ndarray) -> dict[str, Tensor]:
        """For each group, its children's importances: (children, 1)."""
        found = {name: terms.to_shares @ vector[self.places[name]] for name, terms in self.terms.items()}
        return {name: as_tensor(shares.clip(min=0))[:, None] for name, shares in found.items()}

    def skipped(self, rows: slice) -> dict[str, Tensor]:
        return {name: torch.from_numpy(column.skipped[rows]) for name, column in self.columns.items()}

    def at_a_jump(self, vector: np.ndarray) -> np.ndarray:
        """Which weights cannot leave 0 without a jump in the loss.

        They are those of a child with no importance that is all that some row has of its group. Any importance at all
        lets it decide that group, which is now skipped.
        """
        found = np.zeros(len(vector), dtype=bool)
        if self.skips:
            counts = counting(self.network.tree, self.skipped(slice(None)), self.shares(vector))
            for group, terms in self.terms.items():
                alone = [bool((counts[child] & ~counts[group]).any()) for child in self.network.tree[group]]
                found[self.places[group]] = terms.to_shares[alone].sum(axis=0) > 0
        return found & (vector <= 0)

    def current_weights(self) -> np.ndarray:
        weights = [as_array(column.utility.weights()) for column in self.columns.values()]
        weights += [terms.weights() for terms in self.terms.values()]
        for utility in self._empties.values():
            share = np.interp(utility.empty_place(), empty_limits(utility), [0, 1])
            weights.append(np.array([1 - share, share]))
        return np.concatenate(weights)

    def install(self, vector: np.ndarray) -> None:
        for name, column in self.columns.items():
            column.utility.set_weights(vector[self.places[name]])
        for name, terms in self.terms.items():
            terms.install(vector[self.places[name]])
        for name, utility in self._empties.items():
            utility.place_empty(as_tensor(empty_limits(utility) @ vector[self.empty_places[name]]))

    def start(self, weights: np.ndarray, link: np.ndarray | None = None) -> Point:
        """The nearest weights that keep the rules, with this link or a first guess."""
        vector = self.programme.project(np.concatenate([weights, np.zeros(len(self.loss.signed))]))
        if link is not None:
            vector[self.weights.stop :] = link
        return self.at(vector, guess_link=link is None)

    def at(self, vector: np.ndarray, *, guess_link: bool = False) -> Point:
        kept = Pass(self, vector, slice(None)) if self.inputs.shape[1] <= _CHUNK else None
        scores = kept.scores if kept else np.concatenate([part.scores for part in self._chunks(vector)])
        link = self.loss.start(scores) if guess_link else self.loss.improve(scores, vector[self.weights.stop :])
        vector = np.concatenate([vector[self.weights], link])
        value = self.loss.value(scores, link) + self.prior.penalty(vector[self.weights])[0]
        return Point(vector, link, scores, value, kept)

    def _chunks(self, vector: np.ndarray) -> Iterator[Pass]:
        return (Pass(self, vector, slice(row, row + _CHUNK)) for row in range(0, self.inputs.shape[1], _CHUNK))

    def passes(self, point: Point) -> Iterator[Pass]:
        """Between them, they hold each row once."""
        return iter([point.kept]) if point.kept else self._chunks(point.vector)

    def whole_pass(self, point: Point) -> Pass:
        return point.kept or Pass(self, point.vector, slice(None))

    def by_weights(self, by_coefficients: np.ndarray) -> np.ndarray:
        """Derivatives by the coefficients and the link, along the first axis, as derivatives by the vector."""
        curves = self.prior.curves.stop
        return np.concatenate([by_coefficients[:curves], self._to_coefficients.T @ by_coefficients[curves:]])

    def to_coefficients(self, vectors: np.ndarray) -> np.ndarray:
        """The transpose of `by_weights`."""
        curves = self.prior.curves.stop
        return np.concatenate([vectors[:curves], self._to_coefficients @ vectors[curves:]])

    def gradient(self, point: Point) -> np.ndarray:
        by_score, by_link = self.loss.gradient(point.scores, point.link)
        totals = []
        for part in self.passes(point):
            errors, curves = by_score[part.rows], zip(self.columns.values(), part.curve_slopes(), strict=True)
            blocks = [column.times(slope * errors, part.rows) for column, slope in curves]
            totals.append(np.concatenate(blocks + [basis @ (slope * errors) for basis, slope in part.other_blocks()]))
        gradient = self.by_weights(np.concatenate([np.sum(totals, axis=0), by_link]))
        gradient[self.weights] += self.prior.penalty(point.vector[self.weights])[1]
        return gradient

    def jacobian(self, point: Point, *, quick: bool = False) -> np.ndarray:
        """(coefficients, rows). If `quick`, a large one is in single precision."""
        part = self.whole_pass(point)
        curves = zip((column.features(part.rows) for column in self.columns.values()), part.curve_slopes(), strict=True)
        blocks = [*curves, *part.other_blocks()]
        size, row = sum(len(basis) for basis, _ in blocks), 0
        single = quick and size**2 * len(point.scores) > _SINGLE_FROM
        jacobian = np.empty((size, len(point.scores)), np.float32 if single else float)
        for basis, slope in blocks:
            np.multiply(basis, slope, out=jacobian[row : row + len(basis)])
            row += len(basis)
        return jacobian

    def hessian(self, point: Point, scale: float = 1) -> np.ndarray:
        """The Gauss-Newton matrix. `scale` multiplies the loss's part, where these rows stand for more."""
        return self.hessian_of(self.jacobian(point, quick=True), self.loss.curvature(point.scores, point.link), scale)

    def hessian_of(self, jacobian: np.ndarray, curvature: Curvature, scale: float = 1) -> np.ndarray:
        size = len(jacobian)
        matrix = np.empty((size + len(curvature.link),) * 2)
        matrix[:size, :size], matrix[size:, size:] = curvature.gram(jacobian), curvature.link
        matrix[:size, size:] = jacobian @ curvature.cross.astype(jacobian.dtype)
        matrix[size:, :size] = matrix[:size, size:].T
        if jacobian.dtype == np.float32:
            matrix[np.diag_indices_from(matrix)] *= 1 + _SINGLE_ERROR
        hessian = np.ascontiguousarray(self.by_weights(self.by_weights(matrix).T).T)
        hessian *= scale
        self.prior.add_ridge(hessian)
        return hessian

    def score_spread(self, point: Point) -> np.ndarray:
        """(directions, rows): Z such that `Zᵀ Z` is the scores' covariance under the Laplace approximation."""
        jacobian, directions = self.jacobian(point), null_space(self.programme.constraints.equal)
        hessian = self.hessian_of(jacobian, self.loss.curvature(point.scores, point.link))
        factor = cholesky(directions.T @ hessian @ directions, lower=True)
        by_coefficient = np.vstack([jacobian, np.zeros((len(point.link), len(point.scores)))])
        return solve_triangular(factor, directions.T @ self.by_weights(by_coefficient), lower=True)
