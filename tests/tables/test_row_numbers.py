import io

import pandas as pd
import pytest

from hci_core import DataError
from hci_core.tables import EDITION, ReadOptions, read


def test_alternatives_keep_the_numbers_of_their_rows():
    reading = read(b"Offers\n\nname,price,days\nA,1,2\nB,3,4\n\nC,5,6\nTotal,9,12\n", "", ReadOptions(skip_rows=(5,)))
    assert reading.row_numbers.tolist() == [4, 7]
    assert reading.cells.loc[[1, 2, 5, 7]].to_numpy().tolist() == [["Offers", "", ""], [""] * 3, [*"B34"], [*"C56"]]


def test_in_a_transposed_table_they_are_the_numbers_of_columns():
    reading = read(b"Criteria,A,,B\nprice,1,,2\ndays,3,,4\n", "")
    assert reading.row_numbers.tolist() == [2, 4]
    assert reading.cells.loc[4].tolist() == ["B", "2", "4"]


def test_parquet_records_count_from_one():
    file = io.BytesIO()
    pd.DataFrame({"name": ["A", None, "C"], "price": [1.5, 2.0, None]}).to_parquet(file)
    reading = read(file.getvalue(), "", ReadOptions(skip_rows=(1,)))
    assert reading.row_numbers.tolist() == [2, 3]
    assert reading.cells.to_dict("list") == {"name": ["A", "", "C"], "price": ["1.5", "2", ""]}


def test_the_edition_is_the_latest_unless_one_is_asked_for():
    assert [read(b"a,b\n1,2\n", "", ReadOptions(edition=n)).options.edition for n in (None, 1)] == [EDITION, 1]
    with pytest.raises(DataError, match="newer Choquet Lens"):
        ReadOptions(edition=EDITION + 1)
