"""A slip of typing is blamed on its own line, with that line as it should be."""

import re

import pandas as pd
import pytest

from hci_core.errors import HierarchyError
from hci_core.estimators.checks import check_table
from hci_core.hierarchy import Hierarchy, editing

GOOD = """\
# Which flat: a comment, with [signs] and no:space?
tree:
  Flat:
    - Money: [rent, "Has garage?", "Room #"]
    - Place:
        - Travel: [walk, bus fare, "Area [m2]"]
        - "A1: Safety"
criteria:
  rent: {shape: decreasing, range: [400, 900], label: Monthly rent, unit: €}
  bus fare:
    shape: decreasing
    label: "Fare: one way"
  "A1: Safety": {levels: [low, high]}
  "Has garage?": {label: "Garage?", missing: worst}
  walk: {points: {2: 1, 30: 0}}
groups:
  Money: {weights: {rent: 3, "Has garage?": 1, "Room #": 1}}
  Travel:
    more_important: [[walk, bus fare], [walk, "Area [m2]"]]
  Place: {label: Where it is}
target: {column: rating, task: ranking}
id: address
"""
LINES = GOOD.split("\n")


def slips(pattern, replacement):
    """Each text with one match of the pattern replaced, and the number of that line."""
    for number, line in enumerate(LINES[1:], 2):
        masked = re.sub(r'"[^"]*"', lambda found: "x" * len(found[0]), line) if '"' not in pattern else line
        for found in re.finditer(pattern, masked):
            slipped = line[: found.start()] + found.expand(replacement) + line[found.end() :]
            yield pytest.param(number, slipped, id=slipped.strip())


@pytest.mark.parametrize(
    ("number", "slipped"),
    [*slips(": ", ":"), *slips(":", ""), *slips(",", ""), *slips("- ", "-"), *slips(r'"([^"]*)"', r"\1")],
)
def test_each_single_slip_is_blamed_on_its_line_unless_the_file_is_still_valid(number, slipped):
    text = "\n".join([*LINES[: number - 1], slipped, *LINES[number:]])
    try:
        Hierarchy.from_yaml(text)
    except HierarchyError as error:
        assert error.line == number, error
        if "Write: " in error.message:
            assert error.message.endswith(f"Write: {LINES[number - 1].strip()}")


@pytest.mark.parametrize(
    ("good", "slipped", "line", "cure"),
    [
        ("Travel: [", "Travel:[", 6, 'needs a space after it. Write: - Travel: [walk, bus fare, "Area [m2]"]'),
        ("- Place:", "- Place", 5, "A colon is missing. Write: - Place:"),
        ("[walk, bus fare, ", "[walk bus fare, ", 6, "A comma is missing"),
        ("decreasing, range", "decreasing range", 9, "A comma is missing"),
        ('"A1: Safety"', "A1: Safety", 7, 'in quotes. Write: - "A1: Safety"'),
        ('"Has garage?"', "Has garage?", 4, '"Has garage?"'),
        (": ", ":", 4, "needs a space"),
    ],
)
def test_the_cure_is_spelled_out_also_where_the_slip_is_a_habit(good, slipped, line, cure):
    with pytest.raises(HierarchyError, match=re.escape(cure)) as caught:
        Hierarchy.from_yaml(GOOD.replace(good, slipped).replace('"A1:Safety"', '"A1: Safety"'))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tree: {Top: [unit price, b, unit price]}", "used twice"),
        ("tree:\n  Top:\n    - A1: Safety\n    - A2: Cost", 'Line 3: .* must be a list.* If "A1: Safety" is one name'),
        ("tree: {Top: [sale price, b]}\ntarget: sale price", "is the target"),
        ("tree: {Top: [a, b]}\ncriteria: {a: {levels: [very high, very high]}}", "listed twice"),
        ("tree:\n  Top:\n    - ratio a:b\n    - c\ncriteria: {d: {shape: peak}}", "not in the tree"),
    ],
)
def test_another_fault_is_not_taken_for_a_slip(text, words):
    with pytest.raises(HierarchyError, match=words):
        Hierarchy.from_yaml(text)


@pytest.mark.parametrize("nothing", ["null", "~", "NULL"])
def test_null_means_none_unless_it_is_quoted_or_a_level(nothing):
    plain = "tree: {Top: [a, b]}\n"
    text = plain + "criteria: {a: {unit: N, label: N, range: N, missing: N}, b: N}\ngroups: N\ntarget: N\nid: N"
    assert Hierarchy.from_yaml(text := text.replace("N", nothing)) == Hierarchy.from_yaml(plain)
    assert Hierarchy.from_yaml(editing.set_criterion(text, "a", unit="kg")).criteria["a"].unit == "kg"
    said = f'criteria: {{a: {{unit: "{nothing}", levels: [{nothing}, some], missing: {nothing}}}}}'
    criterion = Hierarchy.from_yaml(plain + said).criteria["a"]
    assert (criterion.unit, criterion.levels[0], criterion.missing) == (nothing,) * 3


@pytest.mark.parametrize(
    ("item", "cure"),
    [
        ("Cost:[price, sea freight]", "A colon needs a space after it. Write: Cost: [price, sea freight]"),
        ("Cost [price, sea freight]", "A colon is missing. Write: Cost: [price, sea freight]"),
        ("Cost: [price sea freight, size]", "A comma is missing. Write: price, sea freight"),
        ("price, size", "needs brackets. Write: [price, size]"),
        ("unit price", 'Did you mean "price"?'),
    ],
)
def test_a_slip_that_leaves_a_valid_file_is_named_with_the_column_that_it_makes(item, cure):
    table = pd.DataFrame({name: [1, 2] for name in ("delay", "price", "sea freight", "size")})
    with pytest.raises(HierarchyError, match=re.escape(cure)) as caught:
        check_table(Hierarchy.from_yaml(f"tree:\n  Top:\n    - delay\n    - {item}\n"), table)
    assert caught.value.line == 4
