import copy

import numpy as np
import pytest
import torch

from hci_core import Hierarchy, HierarchyError, InputError, choquet_head
from hci_core.model.capacities import family
from tests import oracles

pytestmark = pytest.mark.filterwarnings("ignore::hci_core.DataWarning")


@pytest.fixture(scope="module", params=range(18))
def network(request):
    rng = np.random.default_rng(request.param)
    hierarchy = oracles.random_hierarchy(rng, depth=int(rng.integers(1, 5)))
    if request.param % 2:
        return oracles.scrambled_network(rng, hierarchy).requires_grad_(False)
    settings = {"optimizer": "adam", "max_steps": 15} if request.param % 6 == 0 else {}
    return oracles.trained_model(rng, hierarchy, **settings)[0].network_.requires_grad_(False)


def uniform(*shape):
    return torch.tensor(np.random.default_rng(0).random(shape))


def test_scores_stay_between_0_and_1_far_beyond_the_range_and_with_empty_cells(network):
    inputs = 5 * uniform(300, len(network.criteria)) - 2
    inputs[::7, 0] = np.nan
    scores = torch.stack(list(network.aggregate(network.utilities(inputs)).values()))
    assert scores.min() >= 0 and scores.max() <= 1


def test_each_utility_reaches_0_and_1_and_turns_as_its_shape_says(network):
    for name in network.criteria:
        utility = network.utility(name)
        turn = utility.describe().get("position", 1.0)
        sign = 1 if utility.shape in ("increasing", "peak") else -1
        before, after = (utility(torch.linspace(*ends, 400, dtype=torch.float64)) for ends in ((0, turn), (turn, 1)))
        assert (sign * before.diff()).min() > -1e-12 and (sign * after.diff()).max() < 1e-12
        values = torch.cat([before, after])
        assert (values.min().item(), values.max().item()) == pytest.approx((0, 1), abs=1e-9)


def test_the_score_never_falls_as_a_criterion_gets_better(network):
    inputs = uniform(100, len(network.criteria))
    for i in range(len(network.criteria)):
        moved = inputs.clone()
        moved[:, i] = inputs[:, i].flip(0)
        gain = (network.utilities(moved) - network.utilities(inputs))[i]
        assert ((network(moved) - network(inputs)) * gain.sign()).min() > -1e-12


def test_groups_are_idempotent(network):
    levels = torch.linspace(0, 1, 11, dtype=torch.float64)
    for group, children in network.tree.items():
        assert network.aggregator(group)(levels.expand(len(children), -1)).tolist() == pytest.approx(levels.tolist())


def test_the_score_is_the_sort_based_choquet_integral_even_with_ties(network):
    score = oracles.tree_scorer(network)
    for utilities in (uniform(len(network.criteria), 20), (3 * uniform(len(network.criteria), 20)).round() / 3):
        expected = [score(dict(zip(network.criteria, row, strict=True))) for row in utilities.T.tolist()]
        assert network.aggregate(utilities)[network.root].tolist() == pytest.approx(expected, abs=1e-12)


def test_every_capacity_is_monotone(network):
    for group in network.tree:
        measure = oracles.capacity(network.aggregator(group))
        assert all(measure[a] <= measure[b] + 1e-12 for a in measure for b in measure if a <= b)


def test_a_3_additive_group_of_three_mixes_all_18_zero_one_capacities():
    capacities = family("3-additive", 3)
    within = np.array([[set(term) <= set(whole) for term in capacities.terms] for whole in capacities.terms])
    vertices = {tuple(column) for column in (within @ capacities.to_mobius).T}
    assert len(vertices) == 18 and {value for vertex in vertices for value in vertex} == {0, 1}


HEAD = Hierarchy.from_yaml("""
tree: {Top: [a.b, {Inner: [c, d, e]}]}
criteria: {c: {shape: peak}, d: {shape: decreasing}}
groups: {Inner: {aggregator: general}}
""")


def test_a_head_passes_true_gradients_to_its_inputs():
    assert torch.autograd.gradcheck(choquet_head(HEAD).double(), uniform(5, 4).requires_grad_())


def test_an_empty_cell_gives_no_nan_gradient():
    head, inputs = choquet_head(HEAD), torch.tensor([[0.2, np.nan, 0.4, 0.9]], requires_grad=True)
    head(inputs).sum().backward()
    assert inputs.grad.isfinite().all() and all(p.grad.isfinite().all() for p in head.parameters())


def test_a_head_honours_to_state_dict_and_deepcopy():
    network, inputs = oracles.scrambled_network(np.random.default_rng(1), HEAD), uniform(20, 4)
    other = choquet_head(HEAD, n_sigmoids=4).double()
    assert not torch.allclose(other(inputs), network(inputs))
    other.load_state_dict(network.state_dict())
    assert torch.equal(other(inputs), network(inputs))
    single = copy.deepcopy(network).to(torch.float32)
    assert single(inputs.float()).dtype == torch.float32 and network(inputs).dtype == torch.float64
    assert torch.allclose(single(inputs.float()).double(), network(inputs), atol=1e-4)
    assert copy.deepcopy(network).to("meta")(inputs.to("meta")).shape == (20,)


def test_a_head_refuses_rules_that_it_could_not_keep():
    with pytest.raises(HierarchyError, match="cannot keep"):
        choquet_head(Hierarchy.from_yaml("tree: {T: [a, b]}\ngroups: {T: {synergy: [[a, b]]}}"))


@pytest.mark.parametrize("count", [None, 2.5, -1, True, "8"])
def test_a_head_refuses_what_is_no_number_of_sigmoids(count):
    with pytest.raises(InputError, match="n_sigmoids must be a whole number from 0"):
        choquet_head(HEAD, n_sigmoids=count)


def test_a_head_refuses_points_that_are_not_at_numbers():
    with pytest.raises(HierarchyError, match="must be at numbers"):
        choquet_head(Hierarchy.from_yaml("tree: {T: [a, b]}\ncriteria: {a: {points: {low: 0, high: 1}}}"))
