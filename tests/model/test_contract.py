"""What every aggregator, utility and link must do, so that fitting, saving and explaining can rely on it."""

import json

import numpy as np
import pytest
import torch

from hci_core.fitting.curves import Leaf, new_utility
from hci_core.hierarchy import AGGREGATORS, SHAPES
from hci_core.model import indices
from hci_core.model.aggregators import Aggregator, make_aggregator
from hci_core.model.contributions import contributions
from hci_core.model.links import LINKS, AffineLink, ClassLink, FlooredLink, GapLink, LogLink
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.model.utilities import Fixed, Monotone, make_utility
from tests import oracles


class Products(Aggregator):
    """The multilinear model, which gives nothing but its features."""

    def features(self, inputs):
        return torch.stack([inputs[list(term)].prod(0) for term in self.family.terms])


KINDS = [*AGGREGATORS, "products"]
UTILITIES = [*(shape for shape in SHAPES if shape != "auto"), "unordered", "fixed"]


def scrambled(node, rng):
    node.requires_grad_(False)
    for parameter in node.parameters():
        parameter.add_(as_tensor(rng.normal(0, 0.3 if parameter is not node.raw else 1.5, parameter.shape)))
    return node


def aggregator(kind, size, rng):
    return scrambled(Products("3-additive", size) if kind == "products" else make_aggregator(kind, size), rng)


def utility(shape, rng):
    if shape == "fixed":
        return Fixed([0, 0.3, 1], [0, 1, 0.4]).requires_grad_(False)
    leaf = Leaf((shape,), levels=4 if shape == "unordered" else 0, sigmoids=4)
    return scrambled(new_utility(leaf, shape, rng.random(50)), rng)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("kind", [*KINDS, *UTILITIES])
def test_a_node_is_linear_in_valid_weights_and_stays_between_0_and_1(kind, rng):
    node = aggregator(kind, 4, rng) if kind in KINDS else utility(kind, rng)
    inputs = as_tensor(rng.random((4, 200) if kind in KINDS else 200))
    values = node(inputs)
    assert torch.allclose(values, node.coefficients() @ node.features(inputs))
    assert values.min() > -1e-12 and values.max() < 1 + 1e-12
    assert node.constraints().violation(as_array(node.weights())) < 1e-12
    node.set_weights(as_array(node.weights()))
    assert torch.allclose(node(inputs), values)


@pytest.mark.parametrize("shape", UTILITIES)
def test_a_utility_is_rebuilt_from_its_description_and_has_its_extremes_at_corners_or_ends(shape, rng):
    node, grid = utility(shape, rng), as_tensor(np.linspace(0, 1, 301))
    assert torch.allclose(make_utility(**json.loads(json.dumps(node.describe())))(grid), node(grid))
    assert node(as_tensor([-3, 7, np.nan])).tolist() == pytest.approx(
        [*node(grid)[[0, -1]].tolist(), node.empty.item()]
    )
    extremes = node(as_tensor([0, 1, *node.corners()]))
    assert (extremes.min().item(), extremes.max().item()) == pytest.approx((0, 1), abs=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_an_aggregator_rises_with_each_child_within_its_bound(kind, rng):
    node, inputs = aggregator(kind, 4, rng), as_tensor(0.9 * rng.random((4, 200)))
    assert node(as_tensor([[0, 1]] * 4)).tolist() == pytest.approx([0, 1])
    for child, bound in enumerate(node.slope_bounds()):
        slopes = (node(inputs + 0.1 * as_tensor(np.eye(4)[:, [child]])) - node(inputs)) / 0.1
        assert slopes.min() > -1e-12 and slopes.max() < bound + 1e-12


@pytest.mark.parametrize("kind", KINDS)
def test_the_balance_of_a_group_adds_up_to_its_score(kind, rng):
    node, scores = aggregator(kind, 4, rng), rng.random(4)
    found = node.balance(scores)
    assert indices.shares(node).sum() == pytest.approx(1)
    assert found.average - found.penalty + found.credit == pytest.approx(node(as_tensor(scores[:, None])).item())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sampled", [False, True])
def test_contributions_add_up_and_equal_the_mean_over_all_orders(kind, sampled, rng, monkeypatch):
    if sampled:
        monkeypatch.setattr("hci_core.model.contributions.MAX_STATES", 1)
    tree = {"top": ["a", "middle", "b"], "middle": ["c", "low", "d"], "low": ["e", "f"]}
    nodes = {name: Monotone("increasing") for name in "abcdef"}
    network = Network(tree, nodes | {name: aggregator(kind, len(tree[name]), rng) for name in tree})
    alternative, reference = rng.random((2, 6))

    def score(switched):
        utilities = np.where([name in switched for name in network.criteria], alternative, reference)
        return network.aggregate(as_tensor(utilities[:, None]))["top"].item()

    found = contributions(network, as_tensor(alternative[:, None]), as_tensor(reference))
    assert found["top"].item() == pytest.approx(score("abcdef") - score(""), abs=1e-12)
    scores = {}
    for name in "ab" if sampled else "abcdef":
        steps = []
        for order in oracles.orders(tree, "top"):
            before = frozenset(order[: order.index(name)])
            scores |= {key: score(key) for key in (before, before | {name}) if key not in scores}
            steps.append(scores[before | {name}] - scores[before])
        assert found[name].item() == pytest.approx(np.mean(steps), abs=1e-12)


EXAMPLES = {
    "affine": AffineLink(-30.0, 7.0),
    "class": ClassLink(20.0, (0.3, 0.7)),
    "gap": GapLink(12.0),
    "floored": FlooredLink(30.0, -7.0),
    "log": LogLink(-3.0, 7.0),
}


@pytest.mark.parametrize("name", LINKS)
def test_a_link_is_rebuilt_from_its_name_and_parameters_and_its_inverse_gives_the_prediction(name):
    link, scores = EXAMPLES[name], np.linspace(0, 1, 41)
    link.check(levels=3)
    assert LINKS[link.name](**link.parameters()) == link
    predictions = link.predict(scores)
    assert link.predict(link.inverse(predictions)) == pytest.approx(predictions)
    assert (link.inverse(predictions) <= scores + 1e-12).all()


@pytest.mark.parametrize(
    "link",
    [AffineLink(np.nan, 0), LogLink(800, 0), GapLink(0), ClassLink(5, (0.7, 0.3)), ClassLink(5, (0.5,))],
    ids=repr,
)
def test_an_invalid_link_says_so(link):
    with pytest.raises(ValueError, match=r"link|thresholds"):
        link.check(levels=3)
