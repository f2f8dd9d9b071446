"""A model as plain JSON data, and back. The format is described in docs/model-file.md."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from hci_core.estimators.building import children_by_group
from hci_core.estimators.scales import Scale
from hci_core.estimators.targets import Outcome
from hci_core.hierarchy import Hierarchy
from hci_core.model.aggregators import make_aggregator
from hci_core.model.links import LINKS, ClassLink
from hci_core.model.network import Network
from hci_core.model.node import Node, as_array, as_tensor
from hci_core.model.utilities import make_utility

if TYPE_CHECKING:
    from hci_core.estimators.base import HCIModel

FORMAT = "choquet-lens-model"
VERSION = 1


def describe(model: "HCIModel") -> dict[str, Any]:
    network = model.network_
    parameters = {name: _plain(value) for name, value in model.get_params(deep=False).items() if name != "hierarchy"}
    return {
        "format": FORMAT,
        "version": VERSION,
        "kind": model.kind,
        "parameters": parameters,
        "hierarchy": model.hierarchy_.to_yaml().split("\n"),
        "criteria": {
            name: {"scale": _listed(scale), "utility": network.node(name).describe(), "typical": model.typical_[name]}
            for name, scale in model.scales_.items()
        },
        "groups": {name: network.node(name).describe() for name in network.tree},
        "target": _listed(model.outcome_),
        "link": model.link_ and _listed(model.link_),
        "quality": model.quality_ and dict(model.quality_),
        "notes": list(model.notes_),
    }


def _plain(parameter: Any) -> Any:
    """A random generator, given as the seed, cannot be stored."""
    parameter = parameter.item() if isinstance(parameter, np.generic) else parameter
    return parameter if isinstance(parameter, str | int | float) else None


def _listed(record: Any) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(record).items()}


def _tupled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}


def rebuilt(network: Network) -> Network:
    """The network just as its file would give it back, so that saving never changes a score."""
    return network_of(network.tree, parts_of(network))


def parts_of(network: Network) -> dict[str, dict[str, Any]]:
    return {name: network.node(name).describe() for name in network.names}


def network_of(tree: Mapping[str, tuple[str, ...]], parts: Mapping[str, Mapping[str, Any]]) -> Network:
    nodes: dict[str, Node] = {
        name: make_aggregator(part["aggregator"], len(tree[name]), part["weights"])
        if name in tree
        else make_utility(**part)
        for name, part in parts.items()
    }
    return Network(tree, nodes)


def restore(model: "HCIModel", content: Mapping[str, Any]) -> None:
    """Fill in a model from its file's content. Anything invalid raises a ValueError, or a lookup or type error."""
    hierarchy = model.hierarchy_ = Hierarchy.from_yaml("\n".join(content["hierarchy"]))
    criteria = {name: content["criteria"][name] for name in hierarchy.criteria}
    parts = {name: part["utility"] for name, part in criteria.items()}
    for name, group in hierarchy.groups.items():
        parts[name] = content["groups"][name]
        _require(parts[name]["aggregator"] == group.aggregator, f'the aggregator of "{name}" is not the hierarchy\'s')
    model.scales_ = {name: Scale(**_tupled(part["scale"])) for name, part in criteria.items()}
    model.typical_ = {name: float(part["typical"]) for name, part in criteria.items()}
    model.network_ = network_of(children_by_group(hierarchy), parts)
    model.outcome_ = Outcome(**_tupled(content["target"]))
    model.link_ = LINKS[model.kind](**_tupled(content["link"])) if model.kind in LINKS else None
    model.quality_, model.notes_ = content["quality"] and dict(content["quality"]), [*map(str, content["notes"])]
    for name, part in parts.items():
        node, weights = model.network_.node(name), np.array(part["weights"], dtype=float)
        valid = weights.shape == (node.constraints().equal.shape[1],) and (weights >= 0).all() and weights.any()
        _require(valid and np.isfinite(as_array(node.weights())).all(), f'the weights of "{name}" are not valid')
    for name in criteria:
        _check_criterion(model, name)
    _check_link(model)


def _check_criterion(model: "HCIModel", name: str) -> None:
    scale, utility = model.scales_[name], model.network_.utility(name)
    has_levels = {"number": False, "date": False, "ordered": True, "unordered": True}[scale.kind]
    sound = -np.inf < scale.low <= scale.high < np.inf and has_levels == bool(scale.levels)
    _require(sound and isinstance(scale.format, dict), f'the scale of "{name}" is not valid')
    values = np.append(as_array(utility(as_tensor([*scale.grid(), np.nan]))), model.typical_[name])
    fits = utility.shape != "unordered" or len(utility.raw) + 1 == len(scale.levels)
    _require(fits and (np.abs(values - 0.5) < 0.5 + 1e-9).all(), f'the utility of "{name}" is not valid')


def _check_link(model: "HCIModel") -> None:
    link = model.link_
    if link is not None:
        _require(np.isfinite(np.hstack(list(asdict(link).values()))).all(), "the link is not finite")
        _require(getattr(link, "sharpness", 1) > 0 and model.outcome_.sign in (1, -1), "the link is not increasing")
    if isinstance(link, ClassLink):
        ordered = (np.diff(link.thresholds) >= 0).all()
        _require(
            ordered and len(link.thresholds) + 1 == len(model.outcome_.levels), "the thresholds do not fit the classes"
        )


def _require(condition: Any, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
