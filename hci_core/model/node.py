"""What utilities and aggregators have in common."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.functional import softplus

from hci_core.model.capacities import Constraints

_DIGITS = 13  # Few enough to survive softplus and its inverse, so that a saved model scores to the same bit.
_ZERO = -1000.0  # Its softplus is exactly 0.


def as_tensor(values: ArrayLike) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float64))


def as_array(values: Tensor) -> np.ndarray:
    return values.detach().to("cpu", torch.float64).numpy()


def as_stored(values: Tensor) -> list[float]:
    return [float(f"{value:.{_DIGITS}g}") for value in values.tolist()]


class Node(nn.Module):
    """A value `coefficients() @ features(inputs)`, with weights that are valid whatever `raw` holds.

    Rows run along the last axis throughout, which keeps each feature contiguous.
    """

    def __init__(self, weights: ArrayLike) -> None:
        super().__init__()
        self.raw = nn.Parameter(as_tensor(weights))
        self.set_weights(weights)

    def features(self, inputs: Tensor) -> Tensor:
        """(..., rows) -> (features, rows)"""
        raise NotImplementedError

    def weights(self) -> Tensor:
        positive = softplus(self.raw)
        return positive / positive.sum()

    def coefficients(self) -> Tensor:
        return self.weights()

    def constraints(self) -> Constraints:
        """The linear conditions under which `set_weights` takes weights as they are."""
        return Constraints.simplex(len(self.raw))

    def set_weights(self, weights: ArrayLike) -> None:
        positive = as_tensor(weights).clamp(min=0)
        with torch.no_grad():
            self.raw.copy_((positive + (-(-positive).expm1()).log()).clamp(min=_ZERO))

    def describe(self) -> dict[str, Any]:
        """The constructor's arguments, as JSON."""
        return {"weights": as_stored(softplus(self.raw))}

    def forward(self, inputs: Tensor) -> Tensor:
        """(..., rows) -> (rows,)"""
        return self.coefficients() @ self.features(inputs)
