"""An untrained network, to put on top of another one."""

import numpy as np

from hci_core.errors import HierarchyError, InputError
from hci_core.estimators.building import new_network
from hci_core.estimators.checks import as_hierarchy
from hci_core.estimators.options import is_whole
from hci_core.estimators.scales import Scale
from hci_core.fitting.curves import Leaf
from hci_core.hierarchy import RULE_KINDS, Hierarchy
from hci_core.model.network import Network
from hci_core.model.node import as_array

_EXTRA_WEIGHT = 0.1  # Spread over each node, since a weight of exactly 0 would get no gradient.


def choquet_head(hierarchy: Hierarchy, *, n_sigmoids: int = 8) -> Network:
    """Build an untrained Choquet integral to put on top of another network, valid under any torch optimiser.

    Parameters
    ----------
    hierarchy : Hierarchy
        The tree, without weights or rules. `auto` counts as increasing, since the network below can turn its own
        outputs round. A fixed curve's `points` lie in [0, 1].
    n_sigmoids : int, default 8
        The sigmoids in each curve. 0 gives straight utilities.

    Returns
    -------
    torch.nn.Module
        From (rows, criteria), in tree order and each in [0, 1], to (rows,). It starts near the plain mean, in float32.

    Examples
    --------
    >>> import torch
    >>> from hci_core import Hierarchy, choquet_head
    >>> head = choquet_head(Hierarchy.from_yaml("tree: {Quality: [finish, fit]}"))
    >>> network = torch.nn.Sequential(torch.nn.Linear(5, 2), torch.nn.Sigmoid(), head)
    >>> network(torch.ones(3, 5)).shape
    torch.Size([3])
    """
    if not is_whole(n_sigmoids, 0):
        raise InputError(f"n_sigmoids must be a whole number from 0 (for straight utilities), not {n_sigmoids!r}.")
    for name, group in as_hierarchy(hierarchy).groups.items():
        if group.weights or any(getattr(group, kind) for kind in RULE_KINDS):
            message = (
                f'Another optimiser cannot keep the weights and rules of "{name}". Remove them, or use an estimator.'
            )
            raise HierarchyError(message, hierarchy.line("groups", name))
    for name, criterion in hierarchy.criteria.items():
        if any(np.isnan(Scale("number").encode_text(at)) for at, _ in criterion.points or ()):
            message = f'The inputs of a head run from 0 to 1, so the `points` of "{name}" must be at numbers.'
            raise HierarchyError(message, hierarchy.line("criteria", name, "points"))
    shapes = {name: criterion.shape.replace("auto", "increasing") for name, criterion in hierarchy.criteria.items()}
    leaves = {name: Leaf((shape,), sigmoids=n_sigmoids) for name, shape in shapes.items()}
    inputs = np.tile(np.linspace(0, 1, 1001), (len(leaves), 1))
    network = new_network(hierarchy, dict.fromkeys(leaves, Scale("number")), leaves, inputs)
    for node in map(network.node, network.names):
        node.set_weights(as_array(node.weights()) + _EXTRA_WEIGHT / len(node.raw))
    return network.float()
