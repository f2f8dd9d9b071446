import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.optimize import approx_fprime, minimize

from hci_core.fitting.log_loss import Logarithmic
from hci_core.fitting.losses import Ordinal, Squared
from hci_core.fitting.pair_losses import Pairwise, Ranked
from hci_core.fitting.quadratic import Programme
from hci_core.model.capacities import Constraints

RNG = np.random.default_rng(0)
LOSSES = {
    "squared": Squared(RNG.normal(size=30), RNG.exponential(size=30)),
    "logarithmic": Logarithmic(RNG.poisson(1, 30).astype(float), -1, RNG.exponential(size=30)),
    "two classes": Ordinal(RNG.integers(2, size=30), 2),
    "four classes": Ordinal(RNG.integers(4, size=30), 4),
    "pairs and ties": Pairwise(np.arange(20)[::-1], np.arange(10, 30), np.tile([1, 0.5], 10), 30),
    "ranked": Ranked.of(RNG.normal(size=30), RNG),
    "weighted classes": Ordinal(RNG.integers(3, size=30), 3, RNG.exponential(size=30)),
    "weighted pairs": Ranked.of(RNG.normal(size=30), RNG, RNG.exponential(size=30)),
}


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_a_gradient_matches_finite_differences(loss):
    scores = np.random.default_rng(1).random(30)
    link = loss.start(scores) + 0.05
    expected = approx_fprime(np.concatenate([scores, link]), lambda x: loss.value(x[:30], x[30:]), 1e-7)
    assert np.concatenate(loss.gradient(scores, link)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("loss", list(LOSSES.values())[2:], ids=list(LOSSES)[2:])
def test_a_logistic_curvature_is_the_hessian_over_the_scores(loss):
    scores = np.random.default_rng(1).random(30)
    link = loss.start(scores)
    expected = approx_fprime(scores, lambda x: loss.gradient(x, link)[0], 1e-7)
    assert loss.curvature(scores, link).gram(np.eye(30)) == pytest.approx(expected, abs=1e-3)


def test_a_ranked_column_never_builds_every_pair_nor_pairs_equal_rows():
    target = (np.arange(5000) % 500 == 0).astype(float)
    loss = Ranked.of(target, np.random.default_rng(0))
    assert len(loss.first) <= 30 * len(target)
    assert np.array_equal(target[loss.first] - target[loss.second], 2 * loss.wins - 1) and 0.5 not in loss.wins


@pytest.mark.parametrize("seed", range(12))
def test_the_quadratic_programme_matches_a_general_solver(seed):
    rng = np.random.default_rng(seed)
    design, linear = rng.normal(size=(12, 10)), 5 * rng.normal(size=10)
    hessian = design.T @ design
    limits = Constraints.equalities(block_diag(np.ones(4), [1, 1, 1, 1, 1, 0]), np.ones(2))
    if seed % 2:
        limits &= Constraints.inequalities(np.eye(10)[[0, 5]] - np.eye(10)[[1, 6]], np.array([0.1, 0.2]))
    found = Programme(limits, np.arange(10) == 9).solve(hessian, linear, np.ones(10))
    conditions = [{"type": "eq", "fun": lambda x: limits.equal @ x - limits.equal_to}]
    conditions += [{"type": "ineq", "fun": lambda x: np.append(limits.above @ x - limits.at_least, x[:9])}]
    expected = minimize(lambda x: 0.5 * x @ hessian @ x - linear @ x, np.ones(10), constraints=conditions, tol=1e-12).x
    assert found == pytest.approx(expected, abs=1e-5)
    assert (found[np.abs(expected) < 1e-7] == 0).all()
