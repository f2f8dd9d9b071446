"""The first edition must go on giving what version 1.0.0 gave, right or wrong. These values are that version's."""

import io
from decimal import Decimal

import pandas as pd
import pytest

from hci_core.tables import ReadOptions, read

VANS = "Ash,31200,410\nBay,27500,325\nElm,44900,520\nFir,38100,365\n"


def decimals():
    file = io.BytesIO()
    pd.DataFrame({"x": [Decimal("1.250")]}).to_parquet(file)
    return file.getvalue()


CASES = [
    ("Van,x,y\n" + VANS + "Paino,3,2\nSumma,141700,1620\n", {}, "x", [31200, 27500, 44900, 38100, 3, 141700]),
    ("Van,x,y\nPienet,,\n" + VANS, {}, "Van", ["Pienet", "Ash", "Bay", "Elm", "Fir"]),
    ("Van,x,y\n" + VANS + "\nOsa,a,b\nAkku,1,2\n", {}, "Van", ["Ash", "Bay", "Elm", "Fir", "Osa", "Akku"]),
    ("Paino,0.6,0.4\nVan,x,y\n" + VANS, {}, "Column 1", ["Paino", "Van", "Ash", "Bay", "Elm", "Fir"]),
    ("Van,x,y,z\nA,100,2,30\nB,120,3,35\nC,90,1,20\nD,ui,vo,vo\n", {}, "Van", ["x", "y", "z"]),
    ("n,x\na,2:18:00\nb,0:24:00\n", {}, "x", ["2:18:00", "0:24:00"]),
    ("n,x\na,03504\nb,980\nc,4341\n", {}, "x", ["03504", "980", "4341"]),
    ("n\tx\na\t999 €\nb\t1.049 €\n", {}, "x", [999, 1.049]),
    ("No,x\n1,1\n2,2\n", {"types": {"N": "text"}}, "No", ["1", "2"]),
    (decimals(), {"decimal": ","}, "x", [1250]),
]


@pytest.mark.parametrize(("data", "options", "column", "released"), CASES, ids=range(len(CASES)))
def test_the_first_edition_keeps_what_the_second_mends(data, options, column, released):
    data = data.encode() if isinstance(data, str) else data
    assert read(data, "", ReadOptions(edition=1, **options)).table[column].tolist() == released
    if "types" not in options:  # The second refuses a type for a column that is not there.
        assert read(data, "", ReadOptions(**options)).table.to_dict("list").get(column) != released
