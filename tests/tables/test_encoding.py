import pytest

from hci_core import DataError
from hci_core.tables import ReadOptions, read


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Crème brûlée", "Øresund", "£5 shop", "Size m²"]),
        ("cp1250", ["Łódź", "Żywiec", "Wrocław"]),
        ("cp1250", ["Plzeň", "Přerov", "Děčín"]),
        ("mac_roman", ["Zürich", "Genève", "Neuchâtel"]),
        ("cp1251", ["Москва", "Новосибирск", "Екатеринбург", "Нижний Новгород"]),
        ("cp932", ["東京の会社", "おおさか商店", "サッポロ電気", "京都の工場"]),
    ],
)
def test_a_code_page_is_recognised_and_flagged(encoding, names):
    reading = read("\n".join(["name;price", *(f"{name};1" for name in names)]).encode(encoding), "")
    assert reading.table["name"].tolist() == names
    assert [note.option for note in reading.notes if note.warning] == ["encoding"]


def test_a_chosen_encoding_is_used_without_a_warning():
    reading = read("name,price\nŁódź,1\n".encode("iso8859_2"), "", ReadOptions(encoding="latin2"))
    assert (reading.table["name"][0], reading.notes) == ("Łódź", [])


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8", "not utf-8 text"), ("klingon", "not a known encoding")])
def test_an_encoding_that_cannot_be_used_is_refused(encoding, cause):
    with pytest.raises(DataError, match=cause):
        read(b"name,price\nCaf\xe9,1\n", "", ReadOptions(encoding=encoding))
