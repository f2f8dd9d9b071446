"""The quadratic programme of each Newton step."""

from collections.abc import Sequence

import daqp
import numpy as np
from scipy.linalg import orth
from scipy.linalg.lapack import dposv, dpotrf, dtrtri, dtrtrs

from hci_core.model.capacities import Constraints

_PIVOTS = 25  # Before the quick method is taken to be cycling, and the sure one takes over.
_TOLERANCE = 1e-11
_JITTERS = (1e-12, 1e-9, 1e-6, 1e-3, 1)  # Tried in turn, where data without noise leave a matrix all but singular.
_INFINITY = 1e30  # DAQP's codes for no bound, and for an equality.
_EQUALITY = 5


def block_diagonal(blocks: Sequence[np.ndarray]) -> np.ndarray:
    """As scipy's `block_diag`, whose checks would take a tenth of a small fit."""
    matrix, row, column = np.zeros(np.sum([block.shape for block in blocks], axis=0)), 0, 0
    for block in blocks:
        matrix[row : row + len(block), column : column + block.shape[1]] = block
        row, column = row + len(block), column + block.shape[1]
    return matrix


def _factor(hessian: np.ndarray, chosen: np.ndarray, jitter: float = 0) -> np.ndarray | None:
    """The lower Cholesky factor of these rows and columns, with their diagonal raised by the share `jitter`."""
    part = hessian.take(chosen, 0).take(chosen, 1)
    if jitter:
        part[np.diag_indices_from(part)] += jitter * (part.diagonal() + _TOLERANCE * part.diagonal().mean())
    factor, failed = dpotrf(part.T, lower=True, overwrite_a=True)
    return None if failed else factor


class Posterior:
    """The normal distribution with precision `hessian` over the `free` variables, given that `equal @ x` is fixed."""

    def __init__(self, hessian: np.ndarray, equal: np.ndarray, free: np.ndarray) -> None:
        factors = (_factor(hessian, np.flatnonzero(free), jitter) for jitter in _JITTERS)
        self._factor = next(factor for factor in factors if factor is not None)
        rows = dtrtrs(self._factor, equal[:, free].T, lower=True)[0]
        self._fixed = orth(rows / np.linalg.norm(rows, axis=0).clip(min=1e-300))

    def whitened(self, vectors: np.ndarray | None = None) -> np.ndarray:
        """W such that `Wᵀ W` is `vectorsᵀ covariance vectors`, or without `vectors` the covariance."""
        solved = (dtrtri(self._factor, lower=True) if vectors is None else dtrtrs(self._factor, vectors, lower=True))[0]
        return solved - self._fixed @ (self._fixed.T @ solved)

    def solved(self, whitened: np.ndarray) -> np.ndarray:
        """`covariance @ vectors`, given those whitened."""
        return dtrtrs(self._factor, whitened, lower=True, trans=1)[0]


class Programme:
    """Minimises `½ x·Hx − c·x` for a positive definite H, under fixed constraints.

    Variables are non-negative unless marked `signed`, and the unused ones come out exactly 0.
    """

    def __init__(self, constraints: Constraints, signed: np.ndarray | None = None) -> None:
        self.constraints = constraints
        rows = constraints.equal
        self.signed = np.zeros(rows.shape[1], dtype=bool) if signed is None else signed
        # A sum of non-negative weights that must be 0 removes them, which the pivots could not discover.
        empty = (constraints.equal_to == 0) & (rows >= 0).all(axis=1)
        self.allowed = ~rows[empty].any(axis=0)
        self.rows, self.values = rows[~empty], constraints.equal_to[~empty]

    def solve(self, hessian: np.ndarray, linear: np.ndarray, guess: np.ndarray) -> np.ndarray | None:
        """`guess` hints at which variables are 0. None means that the problem is numerically too hard."""
        solution = self._pivot(hessian, linear, ((guess > 0) | self.signed) & self.allowed)
        if solution is None or not self._feasible(solution):
            solution = self._dual_active_set(hessian, linear)
        return solution if solution is not None and self._feasible(solution) else None

    def project(self, point: np.ndarray) -> np.ndarray:
        """The nearest point that meets the constraints."""
        if self._feasible(point, tolerance=1e-14):
            return point
        nearest = self.solve(np.eye(len(point)), point, point)
        if nearest is None:
            raise ArithmeticError("No weights meet the constraints.")
        return nearest

    def _feasible(self, x: np.ndarray, tolerance: float = 1e-9) -> bool:
        return self.constraints.violation(np.where(self.signed, 0, x)) <= tolerance

    def _pivot(self, hessian: np.ndarray, linear: np.ndarray, free: np.ndarray) -> np.ndarray | None:
        """Block principal pivoting: very quick from a good guess, but it can cycle, and it ignores inequalities."""
        scale = _TOLERANCE * hessian.diagonal()
        for _ in range(_PIVOTS):
            chosen = np.flatnonzero(free)
            if (factor := _factor(hessian, chosen)) is None:
                return None
            solved = dtrtrs(factor, np.vstack([linear[chosen], self.rows[:, chosen]]).T, lower=True)[0]
            reduced = solved[:, 1:].T @ solved
            _, multipliers, failed = dposv(reduced[:, 1:], reduced[:, 0] - self.values)
            if failed:
                return None
            x = np.zeros(len(free))
            x[chosen] = dtrtrs(factor, solved[:, 0] - solved[:, 1:] @ multipliers, lower=True, trans=1)[0]
            slopes = hessian @ x - linear + multipliers @ self.rows
            wrong = np.where(free, x < -_TOLERANCE, slopes < -scale) & self.allowed & ~self.signed
            if not wrong.any():
                return np.where(self.signed, x, x.clip(min=0))
            free = free ^ wrong
        return None

    def _dual_active_set(self, hessian: np.ndarray, linear: np.ndarray) -> np.ndarray | None:
        """DAQP (Arnström, Bemporad and Axehill 2022), on variables scaled to a unit diagonal."""
        keep, limits = np.flatnonzero(self.allowed), self.constraints
        scale = 1 / np.sqrt(hessian.diagonal()[keep] / hessian.diagonal().mean())
        rows = np.vstack([self.rows, limits.above])[:, keep] * scale
        lower = np.concatenate([np.where(self.signed[keep], -_INFINITY, 0), self.values, limits.at_least])
        upper = np.full(len(lower), _INFINITY)
        sense = np.zeros(len(lower), dtype=np.intc)
        equalities = slice(len(keep), len(keep) + len(self.values))
        upper[equalities], sense[equalities] = self.values, _EQUALITY
        size = hessian.diagonal().mean()
        scaled = np.ascontiguousarray(hessian[keep][:, keep] * np.outer(scale, scale) / size)
        found, _, status, _ = daqp.solve(
            scaled, -linear[keep] * scale / size, np.ascontiguousarray(rows), upper, lower, sense, primal_tol=1e-12
        )
        if status < 1:
            return None
        x = np.zeros(len(linear))
        x[keep] = found * scale
        return np.where(self.signed | (x > _TOLERANCE), x, 0)
