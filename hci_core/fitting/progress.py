"""Progress reports to the caller of a fit, who may ask it to stop."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from hci_core.fitting.losses import Loss
from hci_core.model.network import Network

_CHUNK = 16_384  # Rows at a time, which keeps the features small.


@dataclass(frozen=True)
class Progress:
    """One step of one start, both counted from 1. Losses are means over the observations."""

    start: int
    step: int
    loss: float
    validation_loss: float | None = None
    stage: str = "fit"


Callback = Callable[[Progress], bool | None]


class Monitor:
    def __init__(self, callback: Callback | None = None) -> None:
        self.callback = callback
        self.validation: tuple[np.ndarray, Loss] | None = None  # Inputs and their loss: only watched, never fitted.
        self.start, self.step, self.stopped = 0, 0, False

    def next_start(self) -> None:
        self.start, self.step = self.start + 1, 0

    def report(
        self, loss: float, validate: Callable[[Loss, np.ndarray], float] | None = None, *, steps: int = 1
    ) -> None:
        """`validate` measures the current model on the validation loss, given that and its inputs."""
        self.step += steps
        if self.callback is not None and not self.stopped:
            held_out = None
            if validate and self.validation:
                inputs, validation_loss = self.validation
                held_out = validate(validation_loss, inputs)
            self.stopped = bool(self.callback(Progress(self.start, self.step, loss, held_out)))


@torch.no_grad()
def network_scores(network: Network, inputs: np.ndarray) -> np.ndarray:
    """(criteria, rows) -> (rows,)"""
    return np.concatenate([network(rows).numpy() for rows in torch.from_numpy(inputs).T.split(_CHUNK)])
