import pytest

from hci_core.present import style
from hci_core.tables.text import listed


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
        (style.value(2499.5, digits=6), "2499.5"),
        (style.value(1982.0, "lb"), "1,982 lb"),
        (style.value(12500), "12,500"),
        (style.value(-1500, "€"), "−€1,500"),
        (style.value(None), "empty"),
        (listed(list("abcd"), most=3), "a, b and 2 more"),
        (style.escape("Order #000032"), "Order &#35;000032"),
        (style.escape("<b>$5 & %{x}"), "&lt;b&gt;&#36;5 &amp; &#37;{x}"),
    ],
)
def test_numbers_and_names_are_written_as_people_would(written, expected):
    assert written == expected


@pytest.mark.parametrize("form", ["{} as audited on site in the last year", "Assessment by the auditor of {} on site"])
def test_long_labels_are_cut_where_they_are_alike(form):
    topics = ["cost", "ethics", "speed"]
    cut = style.abridge([*map(form.format, topics), "Total"], 20)
    assert all(topic in label and len(label) <= 20 for topic, label in zip([*topics, "Total"], cut, strict=True))


def test_labels_that_differ_never_read_the_same():
    sites = ["Leeds", "Leith", "Lewes"]
    labels = [f"{firm} Industrial Supplies of {site} and its county Ltd" for firm in "AB" for site in sites]
    labels += [f"{'x' * 30}{digit}{'x' * 30}" for digit in "12"]
    cut = style.abridge([*labels, labels[0]], 18)
    assert len(set(cut)) == len(labels) and max(map(len, cut)) <= 18 and cut[0] == cut[-1]


def test_labels_that_fit_stay_whole():
    labels = ["Cost of fuel", "Cost of repairs"]
    assert style.abridge(labels, 15) == labels


def test_noise_does_not_decide_a_half_percent():
    assert style.percent(0.245 - 1e-13) == style.percent(0.245 + 1e-13) == "24.5%"
    assert [*map(style.percent, (0.125, 0.025, 0.126, 1 / 6))] == ["12.5%", "2.5%", "13%", "17%"]


def test_a_large_number_is_told_in_three_digits_and_a_word():
    amounts = [607_063_947, 1_007_914_812, 999_600_000, -2_500_000, 15_625.2, 0.1234]
    texts = ["607 million", "1.01 billion", "1 billion", "−2.5 million", "15,625", "0.123"]
    assert [*map(style.large_number, amounts)] == texts
