import pytest

from hci_core.export import style


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (style.number(12345.678), "12,346"),
        (style.number(2.5), "2.5"),
        (style.number(100.0), "100"),
        (style.number(-0.012345), "−0.0123"),
        (style.number(1e300), "1e+300"),
        (style.points(-0.001, signed=True), "0"),
        (style.points(0.126, signed=True), "+13"),
        (style.percent(0.997), "99.7%"),
        (style.percent(0.0001), "<0.1%"),
        (style.value(1982.0), "1982"),
        (style.value(-1500, "€"), "−€1,500"),
        (style.value(None), "empty"),
        (style.listing(list("abcd"), most=3), "a, b and 2 more"),
        (style.escape("<b>$5 & %{x}"), "&lt;b&gt;&#36;5 &amp; &#37;{x}"),
    ],
)
def test_numbers_and_names_are_written_as_people_would(written, expected):
    assert written == expected
