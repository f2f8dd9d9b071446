"""The paper's optimiser: back-propagation through softplus weights, which also moves and sharpens each sigmoid."""

from collections.abc import Collection, Mapping
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor

from hci_core.fitting.columns import empty_limits
from hci_core.fitting.losses import Loss, Squared
from hci_core.fitting.pair_losses import Pairwise
from hci_core.fitting.progress import Monitor, network_scores
from hci_core.fitting.quadratic import Programme
from hci_core.model.capacities import Constraints
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor

MAX_STEPS = 1000
_REPORT_EVERY = 10  # Steps between reports, and between copies of the best weights, which take time.
_LEAST_LINK = 1e-4  # Keeps the slope and the gaps between thresholds above 0, where they still have a gradient.
_LEAST_WEIGHT = 1e-4  # Left after a projection. More revives a weight sooner, and bends the rules more meanwhile.


def adam(
    network: Network,
    inputs: np.ndarray,
    loss: Loss,
    rules: Mapping[str, Constraints],
    monitor: Monitor,
    *,
    max_steps: int,
    learning_rate: float,
    margin: float,
    sparsity: float,
    empties: Collection[str] = (),
) -> float:
    """Train from the network's present weights. It is left at its best step, whose loss is returned.

    The utility of an empty cell is learned for the criteria in `empties`.
    """
    rows, ruled = torch.from_numpy(inputs).T, _ruled(network, rules)
    _project(network, ruled)
    link = torch.tensor(loss.start(network_scores(network, inputs)), requires_grad=True)
    places = {
        network.utility(name): as_tensor(network.utility(name).empty_place()).requires_grad_() for name in empties
    }
    optimiser = torch.optim.Adam([*network.parameters(), *places.values(), link], lr=learning_rate, fused=True)
    best, kept = np.inf, deepcopy(network.state_dict())

    def validate(other: Loss, other_inputs: np.ndarray) -> float:
        return _paper_loss(other, network_scores(network, other_inputs), fitted_link, margin)[0]

    with torch.enable_grad():
        for step in range(1, max_steps + 1):
            for utility, place in places.items():
                place.data.clamp_(*empty_limits(utility))
                utility.place_empty(place)
            scores = network(rows)
            fitted_link = loss.improve(as_array(scores), as_array(link).copy())
            value, by_score, by_link = _paper_loss(loss, as_array(scores), fitted_link, margin)
            penalty = sparsity * _entropy(network) if sparsity else scores.new_zeros(())
            if step % _REPORT_EVERY == 0 or step in (1, max_steps):
                if value + penalty.item() < best:
                    best, kept = value + penalty.item(), deepcopy(network.state_dict())
                monitor.report(value, validate, steps=step - monitor.step)
                if monitor.stopped:
                    break
            optimiser.zero_grad()
            (scores @ torch.from_numpy(by_score) + link @ torch.from_numpy(by_link) + penalty).backward()
            optimiser.step()
            link.data.clamp_(min=torch.from_numpy(np.where(loss.signed, -np.inf, _LEAST_LINK)))
            _project(network, ruled)
    for utility, place in places.items():
        utility.place_empty(place.detach().clone())
    network.load_state_dict(kept)
    network.zero_grad()
    return best


def _paper_loss(
    loss: Loss, scores: np.ndarray, link: np.ndarray, margin: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """The paper's hinge, squared error or cross-entropy as a mean, with its gradient by the scores and the link."""
    if isinstance(loss, Pairwise):  # The hinge. Tied rows should be no further apart than the margin.
        gaps, sides = loss.gaps(scores), 2 * loss.wins - 1
        excess = np.where(sides == 0, np.abs(gaps) - margin, margin - sides * gaps).clip(min=0)
        by_gap = (excess > 0) * np.where(sides == 0, np.sign(gaps), -sides) * loss.shares
        return float(loss.shares @ excess), loss.spread(by_gap), 0 * link
    value = loss.mean(scores, link)
    by_score, by_link = loss.gradient(scores, link)
    scale = (2 * value if isinstance(loss, Squared) else 1) / loss.size  # From log-likelihood to mean squared error.
    return value, scale * by_score, scale * by_link


def _entropy(network: Network) -> Tensor:
    weights = torch.cat([network.utility(name).weights() for name in network.criteria]) + 1e-9
    return -(weights * weights.log()).sum()


def _ruled(network: Network, rules: Mapping[str, Constraints]) -> dict[str, Programme]:
    """The groups with more constraints than their parametrisation keeps by itself."""
    return {
        name: Programme(limits)
        for name, limits in rules.items()
        if not limits.same_as(network.node(name).constraints())
    }


def _project(network: Network, ruled: Mapping[str, Programme]) -> None:
    """Projection can reach a weight of 0, where softplus has no gradient, so a trace of each weight is kept."""
    for name, programme in ruled.items():
        node = network.node(name)
        node.set_weights(programme.project(as_array(node.weights())).clip(min=_LEAST_WEIGHT))
