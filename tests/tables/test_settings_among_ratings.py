"""Rows whose numbers alone could be an alternative's, and clean tables whose rows could be settings."""

import pytest

from hci_core.tables import ReadOptions, read
from tests.tables.test_structure import HEADER, NAMES, VANS, reading_of, warned_rows

TOOLS = "Tool,Cost,Ease,Help\n"
RATINGS = "Ash,4,3,5\nBay,2,5,3\nElm,5,1,2\nFir,3,3,4\n"
WEIGHTS = {"Cost": 3, "Ease": 2, "Help": 1}


def at_both_ends(header, body, rows):
    """The readings with `rows` at the top and at the foot, each with the numbers that they have there."""
    for text, first in ((header + rows + body, 2), (header + body + rows, 2 + body.count("\n"))):
        yield reading_of(text), list(range(first, first + rows.count("\n")))


@pytest.mark.parametrize("label", ["Weging", "Bobot", "Вес", "权重", "Súly"])
def test_whole_weights_are_known_by_their_name_in_other_languages(label):
    for reading, rows in at_both_ends(TOOLS, RATINGS, f"{label},3,2,1\n"):
        assert (len(reading.table), reading.suggestions.weights, warned_rows(reading)) == (4, WEIGHTS, rows)


@pytest.mark.parametrize(
    ("totals", "own"), [([23, 19, 19, 19], ""), ([23, 19, 19, 19], 6), ([3.83, 3.17, 3.17, 3.17], "")]
)
def test_whole_weights_are_known_by_the_totals_that_they_give(totals, own):
    body = "".join(f"{row},{total}\n" for row, total in zip(RATINGS.split(), totals, strict=True))
    for reading, rows in at_both_ends(TOOLS.replace("\n", ",Zed\n"), body, f"Qux,3,2,1,{own}\n"):
        assert (len(reading.table), reading.suggestions.weights, warned_rows(reading)) == (4, WEIGHTS, rows)


@pytest.mark.parametrize("shares", [",50%,30%,20%,100%\n", "Qux,0.5,0.3,0.2,1\n"])
def test_shares_may_be_followed_by_their_sum_which_is_no_weight(shares):
    body = "Ash,2,4,3,2.8\nBay,1,3,4,2.2\nElm,4,5,2,3.9\nFir,5,2,3,3.7\n"
    for reading, _ in at_both_ends(TOOLS.replace("\n", ",Zed\n"), body, shares):
        assert (reading.table["Cost"].tolist(), list(reading.suggestions.weights)) == ([2, 1, 4, 5], list(WEIGHTS))


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("Bid 1,4,3,5\nBid 2,2,5,3\nBid 3,5,1,2\nBid 4,3,3,4\n", "Qux,3,2,1\n"),
        ("A,4,3,5\nB,2,5,3\nC,5,1,2\nD,3,3,4\n", "Qux,3,2,1\n"),
        ("Ash,7,6,8\nBay,6,9,7\nElm,9,7,6\nFir,8,6,9\nOak,7,9,8\nYew,6,8,8\n", "Qux,3,2,1\n"),
        (RATINGS, "Max. points,5,5,5\n"),
    ],
)
def test_a_row_that_its_name_or_its_form_sets_apart_is_named(body, rows):
    for reading, numbers in at_both_ends(TOOLS, body, rows):
        assert warned_rows(reading) == numbers


def test_small_whole_numbers_beside_the_directions_are_doubted_unless_there_are_weights():
    assert warned_rows(reading_of(TOOLS + RATINGS + "Qux,3,2,1\nType,min,max,max\n")) == [6]
    assert warned_rows(reading_of(TOOLS + "Weights,3,2,1\n" + RATINGS + "Type,min,max,max\n")) == []


@pytest.mark.parametrize(
    "rows",
    ["Qux,27500,325,640\nZed,44900,520,1210\n", "Qux,27500,520,1210\nZed,44900,325,640\n", "Qux,31200,410,820\n"],
)
def test_extremes_ideal_points_and_medians_are_named(rows):
    vans = "Ash,31200,450,640\nBay,27500,365,820\nElm,44900,410,990\nFir,38100,325,705\nOak,29900,520,1210\n"
    for reading, numbers in at_both_ends(HEADER, vans, rows):
        assert warned_rows(reading) == numbers


def test_a_row_that_numbers_the_columns_is_left_out_and_codes_are_no_units():
    assert reading_of(TOOLS + "1,2,3,4\n" + RATINGS).table["Tool"].tolist() == NAMES[:4]
    assert reading_of(HEADER + ",C1,C2,C3\n" + VANS).suggestions.units == {}


@pytest.mark.parametrize(
    "body",
    [
        "Ash,1,0,1,1\nBay,0,0,1,0\nElm,1,1,1,1\nFir,1,1,0,0\nOak,0,1,1,1\n",
        "Ash,0,0,0,0\nBay,1,-1,1,0\nElm,-1,1,1,1\nFir,1,1,-1,-1\n",
        "Nothing,0,0,0,0\nRepair,120,300,14,31\nRebuild,900,1500,80,77\nBypass,1400,2100,95,52\nTunnel,3100,2900,160,90\n",
        "WI,4.8,0.2,4.7,3\nWV,4.7,0.1,4.5,2\nVT,4.9,0.3,4.8,4\nUT,4.4,0.2,4.6,3\n",
    ],
)
def test_ticks_signs_and_doing_nothing_are_alternatives(body):
    reading = reading_of("Name,a,b,c,d\n" + body)
    assert (len(reading.table), warned_rows(reading)) == (body.count("\n"), [])


@pytest.mark.parametrize(
    "text",
    [
        "Qux,Waga,Ash,Bay,Elm\nCost,4,4,3,5\nEase,3,5,4,2\nHelp,2,3,5,4\n",
        "Qux,Zed,Ash,Bay,Elm\nCost,0.5,4,3,5\nEase,0.3,5,4,2\nHelp,0.2,3,5,4\n",
        "Qux,Zed,Ash,Bay\nCost,min,40,30\nEase,max,5,4\nHelp,max,3,5\n",
        ",Ash,Bay,Elm\nPrice,31000,18000,22000\nPower,150,90,110\nBoot,420,250,380\nFuel,6.1,4.9,5.5\n",
    ],
)
def test_a_table_that_may_lie_on_its_side_says_so_until_the_user_decides(text):
    def doubts(**options):
        return [note for note in read(text.encode(), "", ReadOptions(**options)).notes if note.option == "transpose"]

    assert [note.warning for note in doubts()] == [True]
    assert not doubts(transpose=False) + doubts(edition=1)


def test_a_corner_that_says_criteria_does_not_turn_a_table_whose_columns_keep_their_size():
    assert reading_of(HEADER.replace("Van", "Criteria") + VANS).table["Criteria"].tolist() == NAMES
