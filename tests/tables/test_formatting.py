import io
import re
import zipfile

import numpy as np
import openpyxl
import pytest

from hci_core import DataError
from hci_core.sheets import process
from hci_core.tables import ReadOptions, as_numbers, read
from tests.tables.workbook_files import ERROR, Page, Percent, ods, ods_of, xls, xlsb, xlsx, zipped

FORMATS = pytest.mark.parametrize("save", [xlsx, xls, xlsb, ods])
ROWS = [["name", "price", "days"], ["a", 10, 3], ["b", 25, 7], ["c", 14, 2]]
CLEAN = {"name": ["a", "b", "c"], "price": [10, 25, 14], "days": [3, 7, 2]}
SHARES = Page([["name", "share"], ["a", Percent(0.25)], ["b", Percent(1.2)], ["c", Percent(0.07)]])


def warnings_of(reading):
    return {(note.column, note.rows): note.text for note in reading.notes if note.warning}


def with_sheet(data, change):
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {"xl/worksheets/sheet1.xml": change(parts["xl/worksheets/sheet1.xml"])})


@FORMATS
def test_what_a_sheet_shows_is_read_and_what_it_hides_is_reported(save):
    rows = [
        ["Offers", None, None, None],
        ["name", "region", "share", "price"],
        ["a", "North", Percent(0.25), 10],
        ["b", None, Percent(1.2), ERROR],
        ["c", None, Percent(0.07), 14],
        ["d", "South", Percent(0.01234), 12],
    ]
    data = save(S=Page(rows, merged=[(0, 0, 0, 3), (2, 1, 4, 1)], hidden_rows=[4], hidden_columns=[2]))
    reading = read(data, "")
    assert reading.table["region"].tolist() == ["North", "North", "North", "South"]
    assert reading.table["share"].tolist() == [25, 120, 7, 1.234]
    assert reading.cells.loc[3].tolist() == ["a", "North", "25%", "10"]
    warned = warnings_of(reading)
    assert set(warned) == {("price", (4,)), (None, (5,)), ("share", ())}
    assert "error" in warned["price", (4,)]
    assert "column C" in warned["share", ()]
    first = read(data, "", ReadOptions(edition=1)).table
    assert (first["share"].tolist(), first["region"].isna().sum()) == ([0.25, 1.2, 0.07, 0.01234], 2)


def test_a_transposed_sheet_fills_its_merged_cells_across():
    rows = [["Criteria", "a", "b", "c"], ["share", Percent(0.5), Percent(0.2), Percent(0.3)], ["days", 4, None, 9]]
    data = xlsx(S=Page(rows, merged=[(2, 1, 2, 2)], hidden_columns=[3]))
    reading = read(data, "", ReadOptions(transpose=True))
    assert reading.table.to_dict("list") == {"Criteria": ["a", "b", "c"], "share": [50, 20, 30], "days": [4, 4, 9]}
    assert list(warnings_of(reading)) == [(None, (4,))]


@pytest.mark.parametrize(
    ("training", "edition", "expected"),
    [
        (b"name,share\na,25%\nb,80%\n", 1, [25, 120, 7]),
        (b"name,share\na,25\nb,80\n", 2, [25, 120, 7]),
        (b"name,share\na,0.25\nb,0.8\n", 2, [0.25, 1.2, 0.07]),
        (xlsx(S=SHARES), 2, [25, 120, 7]),
        (xlsx(S=SHARES), 1, [0.25, 1.2, 0.07]),
    ],
    ids=["signs", "percentages", "fractions", "workbook", "workbook in edition 1"],
)
def test_percent_cells_give_a_model_the_numbers_it_was_trained_on(training, edition, expected):
    trained = read(training, "", ReadOptions(edition=edition)).table
    formats, span = trained.attrs["formats"], (trained["share"].min(), trained["share"].max())
    for options in (ReadOptions(formats=formats), ReadOptions()):
        column = read(xlsx(S=SHARES), "", options).table["share"]
        np.testing.assert_allclose(as_numbers(column, formats["share"], span=span), expected)
    assert read(xlsx(S=SHARES), "", ReadOptions(formats=formats)).table["share"].tolist() == expected


def test_fractions_after_percent_cells_are_warned_of_even_past_one():
    options = ReadOptions(formats=read(xlsx(S=SHARES), "").table.attrs["formats"])
    assert "fractions" in warnings_of(read(b"name,share\na,0.25\nb,1.2\nc,0.1\n", "", options))["share", ()]


def test_a_percent_sign_that_is_only_text_in_the_format_changes_nothing():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = '0"%"'
    book.save(file)
    assert read(file.getvalue(), "").table.to_dict("list") == CLEAN


def test_formulas_that_were_never_calculated_are_reported():
    rows = [["name", "price", "days"], ["a", 10, "=1+2"], ["b", 25, "=3+4"], ["c", 14, 2]]
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    for data in (file.getvalue(), xlsx(S=Page(rows))):  # The first stores no result, and the second 0.
        assert "never calculated in row 2-3" in warnings_of(read(data, ""))["days", (2, 3)]
    calculated = with_sheet(xlsx(S=Page(rows)), lambda xml: xml.replace(b"1+2</f><v>0", b"1+2</f><v>3"))
    assert not warnings_of(read(calculated, ""))


def test_a_sheet_without_addresses_and_with_a_prefix_is_read_alike():
    def reworded(xml):
        xml = re.sub(rb' r="\w+"', b"", xml).replace(b'xmlns="', b'xmlns:x="')
        return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml)

    assert read(with_sheet(xlsx(S=SHARES), reworded), "").table["share"].tolist() == [25, 120, 7]


@FORMATS
def test_a_far_cell_costs_neither_its_sheet_nor_the_book(save):
    far = Page(ROWS, far={(99_999, 16_000): "x"})
    reading = read(save(Offers=far, Other=far), "")
    assert reading.table.to_dict("list") == CLEAN
    assert reading.cells.shape == (5, 4)
    assert reading.cells.index[-1] in (65_536, 100_000)


def test_a_tiny_file_that_repeats_one_cell_past_the_limits_is_refused():
    cell = '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    rows = f'<table:table-row table:number-rows-repeated="50000">{cell}</table:table-row>'
    with pytest.raises(DataError, match="far more memory"):
        read(ods_of(f'<table:table table:name="S">{rows}</table:table>'), "")


def test_an_abort_for_want_of_memory_is_a_refusal():
    pytest.importorskip("resource")
    # A cell whose address its row does not announce escapes our own bounds, and the library asks for 2.6 GB.
    data = with_sheet(xlsx(S=Page(ROWS)), lambda xml: xml.replace(b'r="C4"', b'r="CA1048576"'))
    with pytest.raises(DataError, match="far more memory"):
        read(data, "")


def test_a_workbook_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(process, "_BASE_SECONDS", 0)
    monkeypatch.setattr(process, "_SECONDS_PER_BYTE", 1e-9)
    with pytest.raises(DataError, match="memory or time"):
        read(xlsx(S=Page(ROWS)), "")
