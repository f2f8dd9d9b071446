"""Rows are told by their structure, so every label here is one that the reader does not know."""

import numpy as np
import pytest

from benchmarks.reading import random_table, wrapped
from hci_core.tables import ReadOptions, read

HEADER = "Van,Price,Range,Load\n"
VANS = "Ash,31200,410,820\nBay,27500,325,640\nElm,44900,520,1210\nFir,38100,365,990\nOak,29900,450,705\n"
NAMES = ["Ash", "Bay", "Elm", "Fir", "Oak"]
WEIGHTS = {"Price": 0.5, "Range": 0.3, "Load": 0.2}
DIRECTIONS = {"Price": "decreasing", "Range": "increasing", "Load": "increasing"}


def reading_of(text, **options):
    return read(text.encode(), "", ReadOptions(**options))


def warned_rows(reading):
    return sorted({row for note in reading.notes if note.warning for row in note.rows})


@pytest.mark.parametrize(
    "rows",
    [
        "Paino,3,2,1\nKynnys,900,15,30\nVeto,3000,40,90\n",
        "Osuus,50%,30%,20%\n",
        "Suunta,0,1,1\n",
        "Suunta,alas,ylös,ylös\n",
        ",2023,2024,2024\n",
        "Yhteensä,171600,2070,4365\n",
        "Keskiarvo,34320,414,873\n",
        "Pienin,27500,325,640\nSuurin,44900,520,1210\nKeskiarvo,34320,414,873\n",
        "Huomautus,,,\n",
    ],
)
@pytest.mark.parametrize("at_top", [False, True])
def test_odd_rows_at_either_end_are_left_out_and_never_silently_kept(rows, at_top):
    reading = reading_of(HEADER + (rows + VANS if at_top else VANS + rows))
    assert reading.table["Van"].tolist() == NAMES
    assert reading.table["Price"].dtype == np.int64
    first = 2 if at_top else 7
    assert warned_rows(reading) == list(range(first, first + rows.count("\n")))


@pytest.mark.parametrize(
    "block",
    [
        "\nVaraosa,Hinta,Määrä,Koko\nRengas,90,4,16\nAkku,7000,1,60\n",
        "\n,0.69,0.79,0.68\n,0.61,0.62,0.53\n",
        HEADER + "".join(f"{name},0.{n + 4}1,0.{n + 2}3,0.{9 - n}7\n" for n, name in enumerate(NAMES)),
        "\nAsetukset\nPaino,0.5,0.3,0.2\n",
    ],
)
def test_a_second_block_is_left_out(block):
    reading = reading_of(HEADER + VANS + block)
    assert reading.table["Van"].tolist() == NAMES
    assert reading.cells.index[-1] in warned_rows(reading)


def test_sections_lose_their_titles_and_subtotals_but_no_alternative():
    more = "Pine,52300,610,1430\nYew,48700,575,1305\nBox,61000,640,1555\n"
    reading = reading_of(f"{HEADER}Pienet,,,\n{VANS}Yht,171600,2070,4365\nSuuret,,,\n{more}Yht,162000,1825,4290\n")
    assert reading.table["Van"].tolist() == [*NAMES, "Pine", "Yew", "Box"]
    assert warned_rows(reading) == [2, 8, 9, 13]


def test_a_mean_in_its_place_in_a_ranking_is_found():
    lines = VANS.splitlines(keepends=True)
    assert 4 in warned_rows(reading_of("".join([HEADER, *lines[:2], "Keskiarvo,34320,414,873\n", *lines[2:]])))


@pytest.mark.parametrize(
    "row",
    [
        "Lorry,410000,2900,11800",
        "Typo,2990000,440,800",
        "Free,0,400,800",
        "Best,44900,520,1210",
        "Moped,19000,120,300",
        "Partial,,400,",
    ],
)
def test_a_real_outlier_stays_and_raises_no_alarm(row):
    for text in (HEADER + VANS + row, f"{HEADER}{row}\n{VANS}"):
        reading = reading_of(text)
        assert (len(reading.table), warned_rows(reading)) == (6, [])


@pytest.mark.parametrize("rows", [3, 4, 5, 9])
def test_evenly_spaced_numbers_are_no_totals(rows):
    reading = reading_of("name,a,b,c\n" + "".join(f"r{n},{100 * n},{7 * n},{3 * n}\n" for n in range(1, rows + 1)))
    assert (len(reading.table), warned_rows(reading)) == (rows, [])


@pytest.mark.parametrize("row", ["Kart,900,15,30", "Gum,n/a,?,-", ",33000,400,800", "\nGum,33000,400,800"])
def test_a_row_that_may_well_be_an_alternative_is_kept_and_named(row):
    reading = reading_of(HEADER + VANS + row)
    last = reading.cells.index[-1]
    assert (len(reading.table), warned_rows(reading)) == (6, [last])
    assert f"Row {last} " in reading.notes[0].text
    assert not warned_rows(reading_of(HEADER + VANS + row, keep_rows=[last]))


@pytest.mark.parametrize(
    "text",
    [
        "Paino,0.5,0.3,0.2\nSuunta,-1,1,1\n" + HEADER + VANS,
        ",c,b,b\nPaino,0.5,0.3,0.2\n" + HEADER + VANS,
        ",Hinta,Matka,Kuorma\nPaino,0.5,0.3,0.2\n,min,max,max\n\n" + HEADER + VANS,
        HEADER + ",down,up,up\nPaino,0.5,0.3,0.2\n" + VANS,
        HEADER + VANS + "Paino,0.5,0.3,0.2\nSuunta,nb,b,b\n",
        HEADER.replace("Van", "Criteria") + "Paino,0.5,0.3,0.2\nSuunta,-1,1,1\n" + VANS,
    ],
)
def test_weights_and_directions_are_found_under_any_label_and_never_transpose(text):
    reading = reading_of(text)
    assert reading.table.iloc[:, 0].tolist() == NAMES
    assert (reading.suggestions.weights, reading.suggestions.directions) == (WEIGHTS, DIRECTIONS)


def test_whole_weights_above_the_header_are_a_guess_and_unknown_directions_none():
    reading = reading_of("Suunta,alas,ylös,ylös\nPaino,5,3,2\n" + HEADER + VANS)
    assert (reading.suggestions.weights, reading.suggestions.directions) == ({"Price": 5, "Range": 3, "Load": 2}, {})
    assert warned_rows(reading) == [1, 2]


def test_weights_are_found_among_criteria_that_hold_words():
    levels = "Van,Price,Range,Load\nAsh,low,far,big\nBay,high,near,big\nElm,low,near,small\nFir,high,far,small\n"
    reading = reading_of(levels + "Paino,0.5,0.3,0.2\n")
    assert (len(reading.table), reading.suggestions.weights) == (4, WEIGHTS)
    assert warned_rows(reading_of(levels.replace("Ash", "Paino,5,3,2\nAsh"), transpose=False)) == [2]


def test_words_below_the_header_are_units_in_any_language():
    reading = reading_of(HEADER + ",euroa,kilometriä,kiloa\n" + VANS)
    assert reading.suggestions.units == {"Price": "euroa", "Range": "kilometriä", "Load": "kiloa"}


def test_a_transposed_table_with_a_row_of_shares_is_still_turned():
    text = "Van,Ash,Bay,Elm\nPrice,31200,27500,44900\nShare,50,30,20\nColour,red,blue,grey\nRange,410,325,520\n"
    assert reading_of(text).table["Share"].tolist() == [50, 30, 20]


@pytest.mark.parametrize("seed", [*range(60), 237])
def test_a_wrapped_table_comes_back_or_each_wrong_row_is_named(seed):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    clean = read(table.to_csv(index=False).encode(), "")
    assert not clean.found
    sheet = wrapped(table, rng)
    reading = read(sheet.data, "")
    assert list(reading.table.columns) == sheet.columns
    assert set(sheet.rows) <= set(reading.row_numbers.tolist())
    assert sheet.outcome(reading) in ("exact", "warned"), sheet.parts


def test_odd_rows_at_the_top_and_a_total_at_the_foot_do_not_hide_each_other():
    rng = np.random.default_rng(0)
    sheets = [wrapped(random_table(rng), rng) for _ in range(237)]
    for sheet in (sheets[20], sheets[236]):
        assert "thresholds below the header" in sheet.parts
        assert sheet.outcome(read(sheet.data, "")) in ("exact", "warned"), sheet.parts
