import pytest

from hci_core import DataError
from hci_core.tables import ReadOptions, read

HEADER, ROWS = "name,price,speed\n", "a,1,10\nb,2,30\nc,6,20\n"
CLEAN = {"name": ["a", "b", "c"], "price": [1, 2, 6], "speed": [10, 30, 20]}


def reading_of(text, **options):
    return read(text.encode(), "", ReadOptions(**options))


def doubts(reading):
    return [note.option for note in reading.notes if note.warning]


@pytest.mark.parametrize(
    "text",
    [
        "Offers 2024,,\nPrices in euros,,\n,,\n" + HEADER + ROWS,
        "# exported, by hand\n" + HEADER + ROWS,
        "Date:,2024-01-05\n\n" + HEADER + ROWS,
        "sep=;\n" + (HEADER + ROWS).replace(",", ";"),
        HEADER + ROWS + "\nAll prices are net\n",
        HEADER + ROWS + "* estimated,,\n",
        HEADER + ROWS + "Total,9,60\nAverage,3,20\n",
        HEADER + "a,1,10\n" + HEADER + "b,2,30\nc,6,20\n",
        HEADER + ",-,-\n" + ROWS,
        "".join(f",{line},,\n" for line in (HEADER + ROWS).split()),
        "| name | price | speed |\n|---|--:|--:|\n| a | 1 | 10 |\n| b | 2 | 30 |\n| c | 6 | 20 |\n",
        "name  price  speed\n   a      1     10\n   b      2     30\n   c      6     20\n",
    ],
)
def test_what_surrounds_a_table_is_left_out_without_doubt(text):
    reading = reading_of(text)
    assert reading.table.to_dict("list") == CLEAN
    assert not doubts(reading)


@pytest.mark.parametrize(
    "text",
    [
        ",0.75,0.25\n" + HEADER + ",min,max\n" + ROWS,
        HEADER + ROWS + "Weights,0.75,0.25\nType,-1,1\n",
        HEADER + "Weight,0.75,0.25\nDirection,cost,benefit\n" + ROWS,
        "weights,0.75,0.25\n,-,+\n" + HEADER + ROWS,
    ],
)
def test_rows_of_weights_and_directions_become_suggestions(text):
    reading = reading_of(text)
    assert reading.table.to_dict("list") == CLEAN
    assert reading.suggestions.weights == {"price": 0.75, "speed": 0.25}
    assert reading.suggestions.directions == {"price": "decreasing", "speed": "increasing"}
    assert len(reading.left_out) == 2


def test_headers_and_a_row_of_units_give_directions_and_units():
    hints = reading_of("name,price (min),mass [kg] (max),size\n,€,,m²\na,1,2,3\nb,4,5,6\n").suggestions
    assert hints.directions == {"price (min)": "decreasing", "mass [kg] (max)": "increasing"}
    assert hints.units == {"price (min)": "€", "mass [kg] (max)": "kg", "size": "m²"}


def test_minutes_and_measured_extremes_are_no_directions():
    assert reading_of("name,Travel time (min)\na,1\nb,2\n").suggestions.directions == {}
    assert reading_of("name,Heat (min),Heat (max)\na,1,2\nb,2,3\n").suggestions.directions == {}


@pytest.mark.parametrize(
    ("text", "column"),
    [("rank,Town,x\n1,Bern,4\n2,Chur,5\n", "Town"), ("id,grade\n1,A\n2,F\n", "id"), ("x,risk\n1,low\n2,high\n", None)],
)
def test_the_column_that_names_the_rows_is_suggested(text, column):
    assert reading_of(text).suggestions.id == column


def test_two_header_rows_make_one_name_a_column():
    table = reading_of("name,Buy,,Rent,\n,price,tax,price,term\na,1,2,3,4\nb,5,6,7,8\n").table
    assert list(table.columns) == ["name", "Buy price", "tax", "Rent price", "term"]


def test_repeated_and_blank_headers_are_told_apart():
    table = reading_of(",x,x,x (2)\na,1,2,3\nb,4,5,6\n").table
    assert list(table.columns) == ["Column 1", "x", "x (3)", "x (2)"]


@pytest.mark.parametrize("text", [ROWS, "5,?,3\n4,2,1\n3,7,2\n", "low,red\nhigh,red\nlow,blue\n"])
def test_a_file_without_a_header_loses_no_row(text):
    reading = reading_of(text)
    assert (len(reading.table), reading.table.columns[0], doubts(reading)) == (3, "Column 1", ["header_row"])


def test_years_can_be_a_header():
    assert list(reading_of("Land,2022,2023\na,1,2\nb,3,4\n").table.columns) == ["Land", "2022", "2023"]


def test_the_header_can_be_chosen():
    assert reading_of("x,y,z\n" + HEADER + ROWS, header_row=2).table.to_dict("list") == CLEAN
    assert len(reading_of("x,y\nu,v\n", header_row=0).table) == 2
    with pytest.raises(DataError, match="Row 9 cannot be the header"):
        reading_of(HEADER + ROWS, header_row=9)


def test_a_row_that_may_be_an_alternative_is_left_out_loudly_and_can_be_kept():
    text = HEADER + ROWS + "Total,5,15\n"
    assert doubts(reading_of(text)) == ["keep_rows"]
    assert reading_of(text, keep_rows=[5]).table["name"].tolist() == ["a", "b", "c", "Total"]


def test_max_is_a_name_unless_it_holds_the_maxima():
    assert len(reading_of(HEADER + ROWS + "Max,5,15\n").table) == 4
    assert len(reading_of(HEADER + ROWS + "Max,6,30\n").table) == 3


def test_unrated_rows_at_the_end_stay():
    assert len(reading_of("name,rating\na,1\nb,2\nc,3\nThe big red one here,\n").table) == 4


@pytest.mark.parametrize("row", ["b,2", "Smith, J,2,", "Subtotal,1,10"])
def test_a_suspect_row_in_the_middle_is_pointed_out(row):
    assert "skip_rows" in doubts(reading_of(HEADER + ROWS + row + "\n" + ROWS))


def test_row_names_without_a_header_cell_do_not_shift_the_columns():
    assert reading_of("price,speed\n" + ROWS).table["price"].tolist() == CLEAN["price"]


def test_a_table_is_transposed_on_request_or_when_training_shows_it():
    text = "name,a,b,c\nprice,1,2,6\nspeed,10,30,20\n,,,\n"
    assert reading_of(text, transpose=True).table.to_dict("list") == CLEAN
    assert reading_of(text, transpose=True, skip_rows=[3]).table["name"].tolist() == ["a", "c"]
    formats = reading_of(HEADER + ROWS).table.attrs["formats"]
    assert reading_of(text, formats=formats).table.to_dict("list") == CLEAN


def test_a_guessed_transposition_can_be_refused():
    text = "name,a,b,c\nprice,1,2,6\ncolour,red,blue,red\n"
    assert reading_of(text).table["price"].tolist() == [1, 2, 6]
    assert list(reading_of(text, transpose=False).table.columns) == ["name", "a", "b", "c"]


@pytest.mark.parametrize(("rows", "step", "column"), [(200, 1, "Application"), (70, 1, None), (200, 2, None)])
def test_a_first_column_that_only_counts_many_rows_names_them(rows, step, column):
    text = "Application,Income\n" + "".join(f"{1950 + step * row},{row % 7}\n" for row in range(rows))
    assert reading_of(text).suggestions.id == column


@pytest.mark.parametrize(("heading", "options"), [("Term (months)", {}), ("Year (max)", {}), ("Loan", {"edition": 1})])
def test_a_counting_column_stays_a_criterion_if_described_as_one_or_read_by_the_first_edition(heading, options):
    text = f"{heading},Income\n" + "".join(f"{row},{row % 7}\n" for row in range(1, 361))
    assert reading_of(text, **options).suggestions.id is None
