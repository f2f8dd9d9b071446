import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from hci_core import DataError, read_table
from hci_core.tables import ReadOptions, limits, read


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


BOOK = workbook(
    About=[["Offers for the new depot"], ["Collected in May"]],
    Offers=[["name", "price", "stocked"], ["a", 1.234, True], ["b", "2,5", False]],
    Old=[["name", "price"], ["c", 7], ["d", 8]],
)


def test_the_first_sheet_with_a_table_is_read_and_the_others_are_named():
    reading = read(BOOK, "offers.xlsx")
    assert (reading.options.sheet, reading.sheets) == ("Offers", ["About", "Offers", "Old"])
    assert any('"About" and "Old"' in note.text for note in reading.notes)


def test_stored_numbers_keep_their_value_beside_typed_decimal_commas():
    table = read(BOOK, "offers.xlsx").table
    assert table.to_dict("list") == {"name": ["a", "b"], "price": [1.234, 2.5], "stocked": ["yes", "no"]}


@pytest.mark.parametrize("sheet", ["Old", " old", 3])
def test_a_sheet_is_chosen_by_name_or_number(sheet):
    assert read(BOOK, "", ReadOptions(sheet=sheet)).table["price"].tolist() == [7, 8]


def test_an_unknown_sheet_lists_those_there_are():
    with pytest.raises(DataError, match=r'no sheet "New"\. Choose from "About", "Offers" and "Old"'):
        read(BOOK, "", ReadOptions(sheet="New"))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks"):
        read(BOOK, "")


def test_an_opendocument_sheet_is_read():
    def row(name, price):
        cells = f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>'
        return f"<table:table-row>{cells}<table:table-cell {price}/></table:table-row>"

    rows = row("name", 'office:value-type="string" office:string-value="price"')
    rows += "".join(row(name, f'office:value-type="float" office:value="{n}.5"') for n, name in enumerate("ab"))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        sheet = f'<table:table table:name="Blank"/><table:table table:name="Offers">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    assert read(file.getvalue(), "").table.to_dict("list") == {"name": ["a", "b"], "price": [0.5, 1.5]}


def test_an_old_excel_file_is_read_with_its_types():
    table = read_table(Path(__file__).with_name("offers.xls"))
    assert table.drop(columns="since").to_dict("list") == {
        "name": ["Łódź", "b"],
        "price": [1.234, 20],
        "stocked": ["yes", "no"],
    }
    assert table["since"].astype(str).tolist() == ["2024-01-31", "2023-02-01"]
