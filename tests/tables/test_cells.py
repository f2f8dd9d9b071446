import datetime as dt

import numpy as np
import pandas as pd
import pytest

from hci_core import DataError, DataWarning
from hci_core.tables import as_numbers, as_text, column_kind, column_of, find_column, text_key


@pytest.mark.parametrize(
    ("series", "kind", "numbers"),
    [
        (pd.Series([1, None], dtype="Int64"), "number", [1, np.nan]),
        (pd.Series([1.234, "2,5", None]), "number", [1.234, 2.5, np.nan]),
        (pd.Series([3, 1, 3], dtype="category"), "number", [3, 1, 3]),
        (pd.Series([None, None]), "number", [np.nan, np.nan]),
        (pd.Series([True, False]), "text", [1, 0]),
        (pd.Series(pd.to_datetime(["1970-01-03 12:00Z", None])), "date", [2.5, np.nan]),
        (pd.Series([dt.date(1969, 12, 31), "3rd Feb 1970", "1970-01-01T19:00+01:00"]), "date", [-1, 33, 0.75]),
    ],
)
def test_any_dtype_has_a_kind_and_numbers(series, kind, numbers):
    assert column_kind(series) == kind
    np.testing.assert_array_equal(as_numbers(series), numbers)


@pytest.mark.parametrize("cell", ["soon", np.inf])
def test_a_cell_that_is_no_number_is_named_with_its_column_and_row(cell):
    with pytest.raises(DataError, match=f'Column "price" has "{cell}" in row 3'):
        as_numbers(pd.Series([1, 2, cell], name="price"))


def test_the_training_format_settles_doubt_and_guards_the_unit():
    with pytest.warns(DataWarning, match="thousands"):
        as_numbers(pd.Series(["1,234"]))
    assert as_numbers(pd.Series(["1,234"]), {"kind": "number", "decimal": ","}) == [1.234]
    with pytest.raises(DataError, match="in kg"):
        as_numbers(pd.Series(["5 lb"]), {"kind": "number", "unit": "kg"})


def test_text_is_shown_as_a_person_writes_it():
    shown = as_text(pd.Series([4.0, 2.5, True, "  very   high", "", None, [1]], index=list("abcdefg")))
    assert shown.dropna().to_dict() == {"a": "4", "b": "2.5", "c": "yes", "d": "very high", "g": "[1]"}


def test_spellings_share_a_key_and_different_things_do_not():
    same = [[4, 4.0, "4", " 4.00"], [True, "Yes", "TRUE"], ["Très  bon", "tre\u0300s\xa0bon"], ["5–9", "5-9"]]
    same += [["40"], ["04"], ["价格"], ["no", False, "N"], ["none"]]
    keys = [set(map(text_key, group)) for group in same]
    assert all(len(key) == 1 for key in keys)
    assert len(set().union(*keys)) == len(same)


def test_an_exact_column_name_wins_over_another_spelling():
    table = pd.DataFrame(columns=["PRICE", "Price", 2020])
    assert [find_column(table, name) for name in ("Price", " price", "2020", "cost")] == ["Price", "PRICE", 2020, None]
    with pytest.raises(DataError, match="Did you mean"):
        column_of(table, "prize")
