import json

import numpy as np
import pandas as pd
import pytest

from hci_core import DataError
from hci_core.tables import ReadOptions, as_numbers, column_kind, read

NAN = np.nan


def column_of(cells, separator="\t", **options):
    """How these cells read as the column "x": its values, its warnings, and the table."""
    lines = [f"name{separator}x", *(f'item {n}{separator}"{cell}"' for n, cell in enumerate(cells))]
    reading = read("\n".join(lines).encode(), "", ReadOptions(**options))
    return reading.table["x"], [note.text for note in reading.notes if note.warning], reading.table


def formats_of(cells, **options):
    return json.loads(json.dumps(column_of(cells, **options)[2].attrs["formats"]))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1,234", "1,234,567.5"], [1234, 1234567.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1 234,5", "1'000", "0,125"], [1234.5, 1000, 0.125]),
        (["1,23,456", "7"], [123456, 7]),
        (["25%", "7.5 %", "0"], [25, 7.5, 0]),
        (["$1,200.50", "-$5", "($7)", "$1.2M", "900k"], [1200.5, -5, -7, 1.2e6, 9e5]),
        (["12 kg", "3.5kg", "4 KG"], [12, 3.5, 4]),
        (["1 star", "2 stars"], [1, 2]),
        (["−3", "+4", "5-", "=39", ".5", "１２"], [-3, 4, -5, 39, 0.5, 12]),
        (["1e300", "-1.5E-3"], [1e300, -0.0015]),
        (["1", "N/A", "–", "?", "#DIV/0!", "2"], [1, NAN, NAN, NAN, NAN, 2]),
    ],
)
def test_reader_and_estimators_get_the_same_right_numbers(cells, expected):
    values, warned, _ = column_of(cells)
    np.testing.assert_array_equal(values, expected)
    np.testing.assert_array_equal(as_numbers(pd.Series(cells)), expected)
    assert not warned


@pytest.mark.parametrize(
    "cells",
    [
        ["256GB SSD + 1TB HDD", "128GB SSD", "512GB SSD"],
        ["256GB", "1TB", "512GB", "2TB"],
        ["None", "low", "high"],
        ["2", "3", "4", "5 or more"],
        ["5-9", "10-14", "15-19"],
        ["01234", "20095", "80331"],
        ["NA", "EU", "AS"],
        ["-", "+", "++"],
        ["33 : 67", "42 : 58"],
        ["1.2.3", "1.10.2"],
        ["M", "F", "F"],
        ["<b>x</b>", "=1+1", "$5 to $9"],
    ],
)
def test_what_is_no_number_stays_text_as_written(cells):
    assert column_of(cells)[0].tolist() == cells
    assert column_kind(pd.Series(cells)) == "text"


@pytest.mark.parametrize("stray", ["soon", "inf", "1e999", "3 lb", "none"])
def test_one_stray_cell_is_reported_with_its_row_and_leaves_the_column_numeric(stray):
    values, warned, _ = column_of(["1 kg", "2 kg", stray, "4 kg"] if "lb" in stray else ["1", "2", stray, "4"])
    np.testing.assert_array_equal(values, [1, 2, NAN, 4])
    assert f'"{stray}" in row 4' in warned[0]


@pytest.mark.parametrize(
    ("cells", "separator", "guess", "override", "overridden"),
    [
        (["1,234", "5,678"], ",", 1234, {"decimal": ","}, 1.234),
        (["1,234", "5,678"], ";", 1.234, {"decimal": "."}, 1234),
        (["1.200", "950"], ";", 1200, {"decimal": "."}, 1.2),
        (["1.200", "950"], ",", 1.2, {"decimal": ","}, 1200),
        (["01/02/2024"], ",", pd.Timestamp("2024-02-01"), {"day_first": False}, pd.Timestamp("2024-01-02")),
    ],
)
def test_an_ambiguous_cell_is_warned_of_until_the_user_decides(cells, separator, guess, override, overridden):
    values, warned, _ = column_of(cells, separator)
    assert values[0] == guess
    assert cells[0] in warned[0]
    values, warned, _ = column_of(cells, separator, **override)
    assert (values[0], warned) == (overridden, [])


def test_one_column_settles_another():
    assert read(b"a;b\n1.234;2,5\n5.678;1\n", "").table["a"].tolist() == [1234, 5678]


def test_mixed_conventions_are_warned_of():
    values, warned, _ = column_of(["1.5", "2,5"])
    assert values.tolist() == [1.5, 2.5]
    assert "2,5" in warned[0]
    assert "12/31/2024" in column_of(["31/12/2024", "12/31/2024"])[1][0]


def test_spellings_of_a_level_are_one_level():
    assert column_of(["Low", "low", "low", "HIGH", "n/a"])[0].fillna("").tolist() == ["low"] * 3 + ["HIGH", ""]
    assert column_of(["Y", "non", "TRUE", "No"])[0].tolist() == ["yes", "no", "yes", "no"]


def test_types_and_empty_marks_can_be_chosen():
    assert column_of(["1", "2"], types={"X": "text"})[0].tolist() == ["1", "2"]
    assert column_kind(column_of(["1", "2"], types={"x": "text"})[0]) == "text"
    assert column_of(["3", "=7", "201-225"], types={"x": "number"})[0].tolist() == [3, 7, 213]
    np.testing.assert_array_equal(column_of(["1", "-999", "-999.0"], empty_marks=["-999"])[0], [1, NAN, NAN])
    assert column_of(["red", "?"], empty_marks=["-"])[0].tolist() == ["red", "?"]
    with pytest.raises(DataError, match='Did you mean "name"'):
        column_of(["1"], types={"nme": "text"})


@pytest.mark.parametrize(
    ("training", "cell", "expected"),
    [
        (["1,5", "2,5"], "1,234", 1.234),
        (["1,234.5", "2.5"], "1,234", 1234),
        (["1,5", "2,5"], "1,234.5", 1234.5),
        (["12/31/2023", "01/05/2024"], "01/02/2024", pd.Timestamp("2024-01-02")),
        (["12/31/2023", "01/05/2024"], "25/02/2024", pd.Timestamp("2024-02-25")),
        (["2", "4", "more"], "4", "4"),
        (["Y", "N"], "N", "no"),
        (["NA", "EU"], "NA", "NA"),
    ],
)
def test_a_new_file_reads_as_in_training_unless_it_proves_otherwise(training, cell, expected):
    values, warned, _ = column_of([cell], formats=formats_of(training))
    assert (values[0], warned) == (expected, [])


def test_a_new_file_in_another_convention_is_not_read_by_the_old_one():
    formats = read(b"a;b\n1,5;2,5\n3,5;4,5\n", "").table.attrs["formats"]
    assert read(b"a,b\n1.234,2.5\n", "", ReadOptions(formats=formats)).table["a"][0] == 1.234


@pytest.mark.parametrize(("training", "cell"), [("5 kg", "5 lb"), ("25%", "0.25"), ("0.25", "25%")])
def test_a_change_of_unit_since_training_is_warned_of(training, cell):
    assert "training" in column_of([cell], formats=formats_of([training]))[1][0]
