"""The quadratic programme of each Newton step."""

import daqp
import numpy as np
from scipy.linalg.lapack import dposv

from hci_core.model.capacities import Constraints

_PIVOTS = 25  # Before the quick method is taken to be cycling, and the sure one takes over.
_TOLERANCE = 1e-11
_INFINITY = 1e30  # DAQP's codes for no bound, and for an equality.
_EQUALITY = 5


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
            rows = self.rows[:, chosen]
            _, solved, failed = dposv(hessian[chosen][:, chosen], np.vstack([linear[chosen], rows]).T)
            if failed:
                return None
            reduced = rows @ solved
            _, multipliers, failed = dposv(reduced[:, 1:], reduced[:, 0] - self.values)
            if failed:
                return None
            x = np.zeros(len(free))
            x[chosen] = solved[:, 0] - solved[:, 1:] @ multipliers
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
