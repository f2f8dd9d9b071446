import numpy as np
import pandas as pd
import pytest

from hci_core.tables import alternative_names, profile


def test_a_profile_counts_as_numpy_does():
    values = np.random.default_rng(0).normal(size=500)
    (column,) = profile(pd.DataFrame({"x": [*values, np.nan]}))
    assert (column.kind, column.empty, column.distinct) == ("number", 1, 500)
    assert (column.minimum, column.maximum) == (values.min(), values.max())
    assert column.histogram == np.histogram(values, len(column.histogram))[0].tolist()


def test_awkward_columns_have_a_profile():
    table = pd.DataFrame(
        {
            "constant": 0.5,
            "empty": np.nan,
            "huge": [-1.7e308, 0, 1.7e308],
            "stars": [1, 3, 3],
            "risk": ["high", "high", "low"],
            "since": pd.to_datetime(["2020-01-01", "2020-01-02", None]),
        }
    )
    constant, empty, huge, stars, risk, since = profile(table)
    assert (constant.histogram, empty.empty, sum(huge.histogram), stars.histogram) == ([3], 3, 3, [1, 0, 2])
    assert (risk.levels, risk.histogram) == (["low", "high"], [1, 2])
    assert since.maximum == pd.Timestamp("2020-01-02")


def test_every_alternative_has_a_name_of_its_own():
    table = pd.DataFrame({"Name": ["Fiat", "Fiat", None, "Fiat (2)"]}, index=[9, 7, 5, 3])
    assert alternative_names(table, "name").to_dict() == {9: "Fiat", 7: "Fiat (3)", 5: "Row 3", 3: "Fiat (2)"}
    assert alternative_names(table, None).tolist() == ["Row 1", "Row 2", "Row 3", "Row 4"]


@pytest.mark.parametrize("count", [1, 5, 13, 20, 30, 50, 100, 365])
def test_evenly_spread_whole_numbers_have_even_bars(count):
    (column,) = profile(pd.DataFrame({"x": np.arange(count).repeat(3) - 7}))
    *bars, last = column.histogram
    assert len(set(bars)) <= 1 and all(last >= 0.95 * bar for bar in bars)
    assert sum(column.histogram) == 3 * count and min(count, 5) <= len(column.histogram) <= 24
