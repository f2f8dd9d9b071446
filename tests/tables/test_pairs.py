import pandas as pd
import pytest

from hci_core import DataError
from hci_core.tables import read, read_pairs

CARS = pd.DataFrame({"name": ["Audi", "Fiat", "Kia", "Seat", "Seat"]}, index=[10, 20, 30, 40, 50])


def pairs_of(text, id_column="name"):
    return read_pairs(read(text.encode(), "").table, CARS, id_column)


@pytest.mark.parametrize(
    "text",
    [
        "better,worse\nAudi,Fiat\nkia,AUDI\n",
        "who,Loser,Winner\nme,Fiat,Audi\nme,Audi,Kia\n",
        "this,that\nAudi,Fiat\nKia,Audi\n",
        "Audi,Fiat\nKia,Audi\n",
        "left,right,winner\nAudi,Fiat,Audi\nAudi,Kia,Kia\n",
        "A,B,choice\nAudi,Fiat,A\nAudi,Kia,B\n",
        "Audi,>,Fiat\nAudi,<,Kia\n",
    ],
)
def test_the_usual_forms_give_the_same_pairs(text):
    assert pairs_of(text) == ([(10, 20), (30, 10)], [])


@pytest.mark.parametrize(("header", "no", "yes"), [("tie", "", "x"), ("equal", "0", "1"), ("note", "", "tie")])
def test_a_column_marks_ties(header, no, yes):
    assert pairs_of(f"better,worse,{header}\nAudi,Fiat,{no}\nKia,Audi,{yes}\n") == ([(10, 20)], [(30, 10)])


def test_repeated_names_and_unnamed_rows_can_be_reached():
    assert pairs_of("better,worse\nSeat (2),Seat (1)\n") == ([(50, 40)], [])
    assert pairs_of("better,worse\n1,Row 3\n", None) == ([(10, 30)], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("better,worse\nAudi,Fait\n", 'Pair 1 names "Fait".*Did you mean "Fiat"'),
        ("better,worse\nAudi,Seat\n", r'"Seat \(1\)" and "Seat \(2\)"'),
        ("better,worse\nAudi,Kia\nAudi,audi\n", "Pair 2 compares"),
        ("better,worse\nAudi,\n", "lacks a name"),
        ("better\nAudi\n", "two columns"),
        ("left,right,winner\nAudi,Kia,\n", "has nothing"),
        ("better,worse,tie\nAudi,Kia,perhaps\n", '"perhaps"'),
    ],
)
def test_a_pair_that_cannot_be_placed_is_named(text, cause):
    with pytest.raises(DataError, match=cause):
        pairs_of(text)


def test_an_apostrophe_before_a_formula_is_no_part_of_a_name_unless_the_table_has_it():
    table = pd.DataFrame({"name": ["=1+1", "@home", "'@home", "-x"]})
    listed = pd.DataFrame({"better": ["'=1+1", "'@home"], "worse": ["'-x", "@home"]})
    assert read_pairs(listed, table, "name") == ([(0, 3), (2, 1)], [])
