import io

import numpy as np
import pandas as pd
import pytest

from hci_core import DataError
from hci_core.tables import (
    ReadOptions,
    Role,
    alternative_names,
    parse_rows,
    read,
    read_pairs,
    row_ranges,
    row_roles,
    with_role,
)
from hci_core.tables.row_names import names_in_file

SHEET = b"""Vans,,,

Van,Price,Range,Load
,EUR,km,kg
Ash,31200,410,820
,27500,325,640
Elm,44900,520,1210
Fir,38100,365,990
Oak,29900,450,705
Paino,3,2,1
Kynnys,900,15,30
"""


def after(*clicks, data=SHEET):
    options = ReadOptions()
    for rows, role in clicks:
        options = with_role(options, read(data, "", options), rows, role)
    return read(data, "", options)


def roles(reading):
    return {number: found.role for number, found in row_roles(reading).items()}


def test_every_row_has_a_role_and_a_reason():
    found = row_roles(after())
    assert [row.role for row in found.values()] == [
        *("left out", "left out", "header", "units"),
        *["alternative"] * 5,
        *("left out", "left out"),
    ]
    assert (found[2].reason, found[10].reason) == ("is blank", "seems to hold settings")
    assert [number for number, row in found.items() if row.doubted] == [10, 11]
    assert list(row_roles(after(), range(9, 99))) == [9, 10, 11]


@pytest.mark.parametrize("role", [Role.ALTERNATIVE, Role.WEIGHTS, Role.DIRECTIONS, Role.LEFT_OUT])
@pytest.mark.parametrize("row", [1, 5, 7, 10, 11])
def test_a_click_gives_that_row_that_role_and_changes_no_other(row, role):
    reading = after(([row], role))
    assert roles(reading) == roles(after()) | {row: role}
    assert not row_roles(reading)[row].doubted


def test_a_row_given_a_role_is_read_as_such_under_any_label():
    hints = after(([10], Role.WEIGHTS)).suggestions
    assert hints.weights == {"Price": 3, "Range": 2, "Load": 1}
    moved = after(([10], Role.WEIGHTS), ([11], Role.WEIGHTS))
    assert (moved.suggestions.weights["Price"], roles(moved)[10]) == (900, Role.LEFT_OUT)
    flags = b"name,a,b\nx,3,4\nway,0,1\ny,5,2\n"
    assert after(([3], Role.DIRECTIONS), data=flags).suggestions.directions == {"a": "decreasing", "b": "increasing"}


def test_a_range_can_be_left_out_and_brought_back():
    assert after((range(5, 8), Role.LEFT_OUT)).row_numbers.tolist() == [8, 9]
    assert after((range(5, 8), Role.LEFT_OUT), (range(5, 8), Role.ALTERNATIVE)).row_numbers.tolist() == [5, 6, 7, 8, 9]


def test_the_header_can_be_moved_or_given_up():
    assert list(after(([5], Role.HEADER)).table.columns) == ["Ash", "31200", "410", "820"]
    assert after(([1], Role.ALTERNATIVE), data=b"a,b\nc,d\ne,f\n").row_numbers.tolist() == [1, 2, 3]
    with pytest.raises(DataError, match="Only one row"):
        after(([3, 4], Role.HEADER))


def test_in_a_transposed_table_a_click_means_a_column():
    data = b"Criteria,w,a,b,c\nprice,2,1,2,6\nspeed,1,4,3,2\n"
    reading = after(([2], Role.WEIGHTS), data=data)
    assert (reading.table["price"].tolist(), reading.suggestions.weights) == ([1, 2, 6], {"price": 2, "speed": 1})


def test_parquet_rows_take_any_role_but_the_header():
    file = io.BytesIO()
    pd.DataFrame({"name": ["w", "a", "b"], "x": [2, 5, 6], "y": [1, 7, 3]}).to_parquet(file)
    assert after(([1], Role.WEIGHTS), data=file.getvalue()).suggestions.weights == {"x": 2, "y": 1}
    with pytest.raises(DataError, match="Parquet"):
        after(([1], Role.HEADER), data=file.getvalue())


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"weights_row": 2}, "empty or past the end"), ({"weights_row": 10, "units_row": 10}, "two roles")],
)
def test_an_impossible_role_is_refused(options, cause):
    with pytest.raises(DataError, match=cause):
        read(SHEET, "", ReadOptions(**options))


def test_a_nameless_row_goes_by_its_number_in_the_file():
    reading = after()
    assert alternative_names(reading.table, "Van", names_in_file(reading)).tolist()[:2] == ["Ash", "File row 6"]
    pairs = pd.DataFrame({"better": ["File row 6"], "worse": ["Ash"]})
    assert read_pairs(pairs, reading.table, "Van", names_in_file(reading)) == ([(1, 0)], [])


def test_a_note_on_cells_knows_its_column_and_rows():
    (note,) = read(SHEET.replace(b"365", b"soon"), "", ReadOptions(skip_rows=(1, 4, 10, 11))).notes
    assert (note.column, note.rows) == ("Range", (8,))


def test_rows_are_parsed_as_people_type_them_and_written_back():
    assert parse_rows("38 – 41; 2, 40-42 7") == [2, 7, 38, 39, 40, 41, 42]
    rows = sorted(set(np.random.default_rng(0).integers(1, 60, 40).tolist()))
    assert parse_rows(", ".join(row_ranges(rows))) == rows


@pytest.mark.parametrize("text", ["0", "7-2", "3-", "-3", "x", "1-99999999", "²"])
def test_what_is_no_list_of_rows_is_refused(text):
    with pytest.raises(DataError, match="38-41"):
        parse_rows(text)


def test_a_total_and_a_second_block_stay_out_when_another_row_is_left_out():
    data = b"Van,Price,Range\nAsh,31200,410\nBay,27500,325\nElm,44900,520\nFir,38100,365\nSumma,141700,1620\n"
    assert after(([3], Role.LEFT_OUT), data=data).row_numbers.tolist() == [2, 4, 5]
    data += b"\nOsa,Hinta,Matka\nAkku,30000,400\nOvi,41000,350\n"
    assert after(([8], Role.LEFT_OUT), data=data).row_numbers.tolist() == [2, 3, 4, 5]
    assert read(data, "", ReadOptions(skip_rows=(6, 8))).row_numbers.tolist() == [2, 3, 4, 5, 9, 10]
