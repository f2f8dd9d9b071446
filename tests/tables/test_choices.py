import pandas as pd
import pytest

from hci_core import DataError
from hci_core.tables import find_choices, unfold_choices


def survey(header, choices):
    rows = [[7, 10, 60, 20, 30, choices[0]], [8, 11, 61, 21, 31, choices[1]]]
    return pd.DataFrame(rows, columns=["respondent", *header.split(), "choice"])


@pytest.mark.parametrize(
    ("header", "choices"),
    [
        ("price1 time1 price2 time2", [1, 2]),
        ("price1 time1 price2 time2", ["choice1", "choice2"]),
        ("price_A time_A price_B time_B", ["a", "Option B"]),
        ("priceA timeA priceB timeB", [1, 2]),
        ("price.car time.car price.bus time.bus", ["car", "bus"]),
        ("A_price A_time B_price B_time", ["A", "B"]),
    ],
)
def test_each_choice_becomes_a_pair_of_the_options_offered(header, choices):
    table = survey(header, choices)
    layout = find_choices(table)
    unfolded, pairs = unfold_choices(table, layout)
    assert list(unfolded.columns) == [layout.name_column(table), "price", "time", "respondent"]
    assert unfolded.iloc[:, 0].is_unique
    values = unfolded.iloc[:, 1:].to_numpy().tolist()
    assert [(values[a], values[b]) for a, b in pairs] == [([10, 60, 7], [20, 30, 7]), ([21, 31, 8], [11, 61, 8])]


def test_options_not_offered_and_rows_without_a_choice_give_no_pair():
    table = pd.DataFrame({"p1": [1, 4, 6], "p2": [2, 5, 7], "p3": [3, None, 8], "choice": [3, 1, None]})
    table[["t1", "t2", "t3"]] = table[["p1", "p2", "p3"]]
    unfolded, pairs = unfold_choices(table, find_choices(table))
    assert [(unfolded["p"][a], unfolded["p"][b]) for a, b in pairs] == [(3, 1), (3, 2), (4, 5)]


def test_a_choice_that_is_no_option_is_named():
    layout = find_choices(survey("price1 time1 price2 time2", [1, 2]))
    with pytest.raises(DataError, match='"3" in row 2'):
        unfold_choices(survey("price1 time1 price2 time2", [1, 3]), layout)


def test_an_ordinary_table_is_no_survey():
    assert find_choices(survey("C1 C2 C3 C4", [1, 2])) is None
    assert find_choices(survey("price1 time1 price2 time2", ["good", "bad"])) is None
