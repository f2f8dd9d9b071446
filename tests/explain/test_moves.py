import pandas as pd
import pytest

from hci_core.explain.moves import criterion_moves, steps
from hci_core.explain.tradeoffs import offsets
from tests.analysis.mixed import mixed, rescored, stated


def test_each_steps_gain_is_what_rescoring_gives():
    alternative = mixed().alternative(0)
    for name, moves in criterion_moves(mixed()).items():
        found = steps(alternative, moves)
        assert found
        for step in found:
            assert step.after != step.before
            assert step.gain == pytest.approx(rescored(alternative, **{name: step.after}) - alternative.score)


def test_steps_are_round_stay_in_range_and_need_a_known_value():
    allowed = criterion_moves(mixed())
    assert allowed["area"].neighbours(200.0).tolist() == [150, 250]
    assert allowed["slope"].neighbours(9.7).tolist() == [8.7, 10]
    assert allowed["grade"].values(allowed["grade"].neighbours("poor")) == ["fair"]
    assert all(day == day.normalize() for day in allowed["built"].values(allowed["built"].places(25)))
    assert steps(mixed().alternative(1), allowed["rent"]) == []


def test_a_column_of_few_values_moves_among_them():
    assert criterion_moves(stated({"a": [0, 4, 6, 10] * 10}))["a"].neighbours(6.0).tolist() == [4, 10]


def test_under_a_weighted_sum_the_rate_of_exchange_is_the_ratio_of_weights():
    ranking = stated({"a": [5.5], "b": [5.5], "c": [9.5]}, "{All: {weights: {a: 4, b: 2, c: 1}}}")
    alternative, allowed = ranking.alternative(0), criterion_moves(ranking)
    down, up = steps(alternative, allowed["a"])
    assert [(o.criterion, o.after, o.enough) for o in offsets(alternative, allowed, down)] == [
        ("b", 7.5, True),
        ("c", 10, False),
    ]
    assert [(o.criterion, o.after) for o in offsets(alternative, allowed, up)] == [("b", 3.5), ("c", 5.5)]


def test_an_offset_is_enough_exactly_when_rescoring_says_so():
    alternative, allowed, seen = mixed().alternative(0), criterion_moves(mixed()), set()
    for step in [step for name in ("heat", "grade", "rent") for step in steps(alternative, allowed[name])]:
        for offset in offsets(alternative, allowed, step):
            left = rescored(alternative, **{step.criterion: step.after, offset.criterion: offset.after})
            assert left - alternative.score == pytest.approx(step.gain + offset.gain, abs=1e-9)
            assert offset.enough == ((left - alternative.score) * step.gain <= 1e-9 * abs(step.gain))
            seen |= {offset.enough, type(offset.after)}
    assert seen >= {True, False, float, str, pd.Timestamp}
