import numpy as np
import pytest

from hci_core.explain.breakdown import POINTS, Units, apportion, balance, breakdown
from tests.analysis.mixed import KINDS, example, mixed, stated


def test_contributions_are_those_of_the_model():
    ranking = mixed()
    model, table, alternative = ranking.model, ranking.table, ranking.alternative(1)
    for ours, theirs in [("typical",) * 2, ("worst",) * 2, ("best",) * 2, (ranking.alternative(7), table.iloc[7])]:
        expected = model.contributions(table.iloc[[1]], against=theirs).iloc[0]
        np.testing.assert_allclose(breakdown(alternative, ours).contributions, expected, atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_rounded_figures_add_up_and_stay_within_one_last_digit(kind):
    ranking = mixed(kind)
    units = Units.target(ranking.model) or POINTS
    for row in range(15):
        explained = breakdown(ranking.alternative(row), ranking.alternative(row + 20) if row % 2 else "typical")
        ledger = explained.ledger(units)
        assert ledger.start + ledger.parts["Site"] == pytest.approx(ledger.end, abs=1e-9)
        for name, group in ranking.model.hierarchy_.groups.items():
            assert sum(ledger.parts[child] for child in group.children) == pytest.approx(ledger.parts[name], abs=1e-9)
        for node, part in ledger.parts.items():
            assert part == round(part, units.decimals)
            assert abs(part - units.slope * explained.contributions[node]) < 1.001 * 10**-units.decimals
        if units.of_target:
            assert ledger.end == round(explained.alternative.prediction, units.decimals)


def test_rounding_never_gives_a_share_to_what_contributes_nothing():
    assert apportion(np.array([0.0, 0.34, 0.33, 0.33]), 1.0, 0) == [0, 1, 0, 0]
    assert apportion(np.array([0.0, 2.0]), 3.0, 0) == [0, 3]


def test_every_kind_of_group_is_its_average_less_penalty_plus_credit():
    for ranking in (mixed(), example("houses")):
        for row in range(5):
            alternative = ranking.alternative(row)
            for group in ranking.model.hierarchy_.groups:
                split = balance(alternative, group)
                assert split.average - split.penalty + split.credit == pytest.approx(alternative.scores[group])
                assert min(split.penalty, split.credit) >= 0


def test_the_penalty_and_credit_are_half_the_interaction_times_the_difference():
    rules = "{All: {synergy: [[a, b, 0.2]], redundancy: [[b, c, 0.1]]}}"
    split = balance(stated({"a": [9], "b": [3], "c": [6]}, rules).alternative(0), "All")
    assert (split.average, split.penalty, split.credit) == pytest.approx((0.6, 0.1 * 0.6, 0.05 * 0.3))


def test_only_real_differences_are_notable_and_dominance_needs_every_criterion():
    ranking = stated({"a": [9, 2, 9, 1], "b": [5.05, 5, 1, 9], "c": [4, 4, 4, 4]})
    first, second, third, fourth = map(ranking.alternative, range(4))
    assert (breakdown(first, second).notable(1), breakdown(first, second).notable(-1)) == (["a"], [])
    pairs = [(first, second), (third, first), (third, fourth), (first, first)]
    assert [breakdown(*pair).dominance() for pair in pairs] == [1, -1, 0, 0]
