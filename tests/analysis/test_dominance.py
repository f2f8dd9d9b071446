import numpy as np
import pandas as pd
import pytest

from hci_core import Hierarchy
from hci_core.analysis.questions import Interview

UNKNOWN = np.nan


def lead(settings, first, second, others):
    """Which of two cells of one criterion is ahead."""
    table = pd.DataFrame({"x": [first, second, *others]}).assign(y=lambda rows: rows.index)
    hierarchy = Hierarchy.from_yaml(f"tree: {{Root: [x, y]}}\ncriteria: {{x: {{{settings}}}}}")
    return Interview(table, hierarchy).partial_order.leads(0, 1)[0]


@pytest.mark.parametrize(
    ("settings", "first", "second", "expected"),
    [
        ("shape: increasing", 7, 3, 1),
        ("shape: decreasing", 7, 3, -1),
        ("shape: auto", 7, 3, UNKNOWN),
        ("shape: auto", 10, 0, UNKNOWN),
        ("shape: auto", 3, 3, 0),
        ("shape: peak", 5, 0, UNKNOWN),
        ("points: {0: 0, 4: 1, 10: 0}", 9, 3, -1),
        ("shape: increasing, range: [0, 5]", 7, 9, 0),
        ("shape: increasing", None, 3, UNKNOWN),
        ("shape: increasing", None, None, 0),
        ("shape: increasing", None, 10, -1),
        ("shape: decreasing, missing: worst", None, 9, -1),
        ("shape: decreasing, missing: 2", None, 3, 1),
    ],
)
def test_only_what_is_stated_puts_a_number_ahead(settings, first, second, expected):
    np.testing.assert_equal(lead(settings, first, second, [0, 10]), expected)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [("levels: [red, green, blue]", -1), ("levels: [blue, green, red]", 1), ("label: Colour", UNKNOWN)],
)
def test_only_listed_levels_put_a_text_ahead(settings, expected):
    np.testing.assert_equal(lead(settings, "red", "blue", ["green"]), expected)


@pytest.mark.parametrize("seed", range(3))
def test_no_answers_make_a_model_go_against_dominance(seed):
    generator = np.random.default_rng(seed)
    table = pd.DataFrame(generator.integers(0, 4, (40, 4)), columns=list("abcd")).mask(generator.random((40, 4)) < 0.15)
    hierarchy = Hierarchy.from_yaml("""
        tree: {Root: [a, {Group: [b, c]}, d]}
        criteria: {a: {shape: increasing}, b: {shape: decreasing, missing: worst}, c: {points: {0: 0, 1: 1, 3: 0.5}}}
    """)
    interview = Interview(table, hierarchy)
    scores = interview.after(generator.permutation(40).reshape(-1, 2)).scores
    better, worse = np.nonzero(interview.partial_order.dominance(np.arange(40)) & ~np.eye(40, dtype=bool))
    assert len(better) > 20
    assert (scores[better] >= scores[worse] - 1e-9).all()
