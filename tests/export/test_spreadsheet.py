import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from hci_core import InputError
from hci_core.export import spreadsheet

FORMULAS = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1+1", "\t=1+1"]


def rows_of(table):
    return list(csv.reader(io.StringIO(spreadsheet.csv_bytes(table).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("text", FORMULAS)
def test_no_cell_or_header_of_a_csv_is_a_formula(text, dtype):
    assert rows_of(pd.DataFrame({text: [text]}, dtype=dtype)) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_and_ordinary_text_are_left_alone():
    table = pd.DataFrame({"a": [-1.5, np.nan], "b": ["-2", "价格, a=b"], "c": [-3, "++"]})
    assert rows_of(table) == [["a", "b", "c"], ["-1.5", "-2", "-3"], ["", "价格, a=b", "++"]]


def test_a_line_break_in_a_name_starts_no_new_row():
    assert rows_of(pd.DataFrame({"a": ["x\r=1+1"]})) == [["a"], ["x\n=1+1"]]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    texts = ["=1+1", "{=A1}", "mailto:x", "007"]
    table = pd.DataFrame({"=name": texts, "x": [-1.5, np.nan, np.inf, 2], "day": pd.Timestamp("2020-02-03")})
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheet.workbook_bytes({"One": table})))["One"]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=name", *texts]
    ]
    assert [cell.value for cell in sheet["B"]] == ["x", -1.5, None, None, 2]
    assert sheet["C2"].value == pd.Timestamp("2020-02-03")


def test_a_table_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(InputError, match="CSV"):
        spreadsheet.workbook_bytes({"One": pd.DataFrame(index=range(spreadsheet.MAX_SHEET_ROWS + 1))})
