import datetime as dt
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from hci_core import DataError
from hci_core.tables import ReadOptions, as_numbers, column_kind, duration_text, familiar_order, find_column, read


def reading_of(cells, separator="\t", **options):
    lines = [f"name{separator}x", *(f'item {n}{separator}"{cell}"' for n, cell in enumerate(cells))]
    return read("\n".join(lines).encode(), "", ReadOptions(**options))


def parquet(values, **options):
    file = io.BytesIO()
    pd.DataFrame({"x": values}).to_parquet(file)
    return read(file.getvalue(), "", ReadOptions(**options))


def warned(reading):
    return " ".join(note.text for note in reading.notes if note.warning)


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (["2:18:00", "0:24:30", "26:00:00"], [138, 24.5, 1560], "min"),
        (["2:18", "0:05", "n/a"], [138, 5, np.nan], "min"),
        (["9:30 AM", "12:15 am", "1:00 p.m."], [570, 15, 780], "min"),
        (["1:30.6", "0:45.0"], [1.51, 0.75], "min"),
        (["1h30", "2 h 5 min", "45 min", "1h 2m 30s"], [90, 125, 45, 62.5], "min"),
        (["PT2H18M", "P1DT2H", "1 day, 2:00:00", "-1 days +23:00:00"], [138, 1560, 1560, -60], "min"),
        (["3 days", "2 weeks", "5 days"], [3, 14, 5], "days"),
    ],
)
def test_durations_and_times_of_day_are_quantities(cells, expected, unit):
    reading = reading_of(cells)
    np.testing.assert_allclose(reading.table["x"], expected)
    np.testing.assert_allclose(as_numbers(pd.Series(cells)), expected)
    assert (reading.suggestions.units["x"], column_kind(pd.Series(cells)), warned(reading)) == (unit, "number", "")


def test_race_times_are_minutes_first_beside_those_past_an_hour():
    reading = reading_of(["58:30", "1:02:00", "49:00"])
    assert reading.table["x"].tolist() == [58.5, 62, 49]
    assert "58:30" in warned(reading)
    assert reading_of(["55:00"], formats=reading.table.attrs["formats"]).table["x"].tolist() == [55]


@pytest.mark.parametrize("cells", [["16:9", "4:3", "21:9"], ["5 m", "3 h", "7 m", "2 km"], ["T2H", "P3D", "T4S"]])
def test_ratios_lengths_and_codes_are_no_durations(cells):
    assert reading_of(cells).table["x"].tolist() == cells


def test_durations_are_the_same_numbers_from_every_source():
    spans = pd.Series(pd.to_timedelta([138, 24, 600], "min"))
    times = pd.Series([dt.time(2, 18), dt.time(0, 24), dt.time(10)])
    for values in (spans, spans.astype(object), times):
        assert (column_kind(values), as_numbers(values).tolist()) == ("number", [138, 24, 600])
        assert parquet(values).table["x"].tolist() == [138, 24, 600]
    with pytest.raises(DataError, match="not a duration"):
        as_numbers(pd.Series(["2:18", "1:10", "soon"]))


def test_a_later_file_is_converted_to_the_unit_of_training():
    hours = reading_of(["2 h", "5 h"]).table.attrs["formats"]
    assert reading_of(["1:30:00", "30 min"], formats=hours).table["x"].tolist() == [1.5, 0.5]
    clock = reading_of(["2:00", "5:10"]).table.attrs["formats"]
    assert reading_of(["2 h"], formats=clock).table["x"].tolist() == [120]
    assert "plain numbers" in warned(reading_of(["2"], formats=clock))


def test_durations_that_a_model_learned_as_levels_stay_levels():
    formats = reading_of(["2:18:00", "0:24:00"], edition=1).table.attrs["formats"]
    assert reading_of(["2:18:00"], formats=formats).table["x"].tolist() == ["2:18:00"]


@pytest.mark.parametrize("cells", [["2:18", "26:05"], ["2:18:30", "-1:00:05"], ["1:30.6", "0:45.25"]])
def test_a_duration_is_shown_as_it_was_written(cells):
    table = reading_of(cells).table
    assert [duration_text(value, table.attrs["formats"]["x"]) for value in table["x"]] == cells
    assert duration_text(5, {"kind": "number", "unit": "min"}) is None


def test_a_stored_decimal_is_itself_after_training_on_decimal_commas():
    formats, stored = reading_of(["1,5", "2,25"]).table.attrs["formats"], [Decimal("1.250"), Decimal("2.000")]
    assert parquet(stored, formats=formats).table["x"].tolist() == [1.25, 2]
    assert as_numbers(pd.Series(stored), formats["x"]).tolist() == [1.25, 2]


def test_parquet_keeps_the_order_of_its_categories():
    order = ["tin", "zinc", "brass", "agate"]
    reading = parquet(pd.Categorical(["brass", "tin", None, "zinc"], order, ordered=True))
    assert list(reading.table["x"].cat.categories) == reading.suggestions.levels["x"] == order
    assert reading.table["x"].isna().tolist() == [False, False, True, False]


def test_one_zero_in_front_is_announced():
    slip, codes = reading_of(["3436", "03504", "980", "4341"]), reading_of(["20095", "01067", "80331", "50667"])
    assert (slip.table["x"].tolist(), slip.notes[0].rows) == ([3436, 3504, 980, 4341], (3,))
    assert (codes.table["x"][1], codes.notes[0].warning) == ("01067", True)


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1.049 €", "999 €"], "\t", 1049),
        (["1.049 €", "1.299 €"], ",", 1049),
        (["1.049", "999"], "\t", 1049),
        (["1.049", "999"], ",", 1.049),
    ],
)
def test_a_point_among_whole_hundreds_is_never_read_silently(cells, separator, expected):
    reading = reading_of(cells, separator)
    assert reading.table["x"][0] == expected
    assert cells[0] in warned(reading)


@pytest.mark.parametrize(
    "order",
    [
        ["Less than 20", "From 20 to 29", "From 30 to 39", "From 100 to 109"],
        ["Moins de 20 ans", "De 20 à 29 ans", "30 ans et plus"],
        ["0 bis 9.999", "10.000 bis 19.999", "ab 20.000"],
        ["(0, 5]", "(5, 10]", "(10, 20]"],
    ],
)
def test_bands_are_ordered_in_any_language(order):
    assert familiar_order(sorted(order, key=lambda level: level[::-1])) == order


@pytest.mark.parametrize(
    "levels",
    [
        ["1 to 3 months", "4 to 6 months", "1 year or more"],
        ["Series 3 v6", "Series 10 v12"],
        ["From 1 to 9", "From 5 to 12"],
    ],
)
def test_what_only_resembles_bands_has_no_order(levels):
    assert familiar_order(levels) is None


def test_extra_marks_add_to_the_usual_ones_also_in_a_later_file():
    table = reading_of(["1", "-9", "n/a", "4"], extra_empty_marks=["-9"]).table
    assert table["x"].isna().tolist() == [False, True, True, False]
    assert parquet([-9, 3], formats=table.attrs["formats"]).table["x"].isna().tolist() == [True, False]
    assert reading_of(["red", "?", "tbd"], extra_empty_marks=["TBD"]).table["x"].isna().tolist() == [False, True, True]


def test_a_column_is_found_by_its_own_name_only():
    table = pd.DataFrame(columns=["No", "Y", " Unit  Price"])
    assert [find_column(table, name) for name in ("N", "yes", "no", "unit price")] == [None, None, "No", " Unit  Price"]
    assert read(b"No,x\nA7,1\nB2,2\n", "", ReadOptions(formats={"N": {"kind": "number"}})).table["No"][0] == "A7"


def test_one_file_has_one_meaning_for_a_thousands_point():
    reading = read(b"n;least;most\na;256;6.000\nb;8.000;32.000\nc;512;3.500\n", "")
    assert reading.table["most"].tolist() == [6000, 32000, 3500]
    assert {note.column for note in reading.notes if note.warning} == {"least", "most"}
