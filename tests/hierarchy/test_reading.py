import random
import re
from pathlib import Path

import pytest

from hci_core.errors import HierarchyError
from hci_core.hierarchy import Hierarchy, Rule, Target
from tests.hierarchy.samples import CAR

read = Hierarchy.from_yaml
TREE = "tree:\n  Top: [a, b]\n"


def wide(size, aggregator):
    return f"tree:\n  Top: [{', '.join(f'c{i}' for i in range(size))}]\ngroups:\n  Top: {{aggregator: {aggregator}}}"


def deep(levels):
    return "tree: " + "".join(f"{{G{i}: [" for i in range(levels - 1)) + "a" + "]}" * (levels - 1)


FAULTS = [
    ("# nothing", 1, "is empty"),
    ("id: a", 1, 'no "tree"'),
    ("name,price\nx,1", 1, "name: value"),
    ("tree: [a, b]", 1, "one group at the top"),
    ("tree:\n  A: [a]\n  B: [b]", 3, "one group at the top"),
    ("tree:\n  Top: [a, b\nid: c", 2, '"[" is not closed'),
    ("tree:\n  Top:\n    - a\n   - b", 4, "indentation"),
    ("tree:\n  Top:\n    - G\n      - a", 3, "A colon is missing. Write: - G:"),
    ("tree:\n  Top:\n    - 'a\n", 3, "quotation mark"),
    ("tree:\n  Top: a, b", 2, "must be a list"),
    ("tree:\n  Top:\n    - a\n    - G: [b, a]", 4, "used twice, first on line 3"),
    ("tree:\n  a: [a]", 2, "a name of its own"),
    ("tree:\n  Top:\n    - a\n    - G:", 4, '"G" is empty'),
    ("tree:\n  Top: [%share]", 2, "in quotes"),
    ("tree:\n  Top:\n    - G:\n        - a\n\t- b", 5, "Tabs and spaces"),
    (TREE + "critera: {}", 3, 'Did you mean "criteria"?'),
    (TREE + "id: x\nID: y", 4, "given twice, first on line 3"),
    (TREE + "criteria:\n  aa: {shape: peak}", 4, 'not in the tree. Did you mean "a"?'),
    (TREE + "criteria:\n  Top: {label: x}", 4, 'under "groups"'),
    (TREE + "criteria:\n  a:\n  shape: peak", 5, "indentation"),
    (TREE + "criteria:\n  a: {shape:peak}", 4, "a space after it. Write: a: {shape: peak}"),
    (TREE + "criteria:\n  a:\n    shape: decresing", 5, 'Did you mean "decreasing"?'),
    (TREE + "criteria:\n  a: {range: [5, 1]}", 4, "smaller number"),
    (TREE + "criteria:\n  a: {range: [0, inf]}", 4, "must be a number"),
    (TREE + "criteria:\n  a: {range: [0, 1,5]}", 4, "point for decimals"),
    (TREE + "criteria:\n  a: {points: {1: 0, 2: 0,5}}", 4, "decimals with a point"),
    (TREE + "criteria:\n  a: {points: {1: 0, 2: 7}}", 4, "from 0 to 1"),
    (TREE + "criteria:\n  a: {points: {1: 0, 1.0: 1}}", 4, "same value"),
    (TREE + "criteria:\n  a: {levels: [x, y, x]}", 4, "listed twice"),
    (TREE + "criteria:\n  a: {levels: [low, high], missing: lo}", 4, 'Did you mean "low"?'),
    (TREE + "groups:\n  Top: {weights: {a: 1}}", 4, '"b" has no weight'),
    (TREE + "groups:\n  Top: {weights: {a: 0, b: 0}}", 4, "cannot be rescaled"),
    (TREE + "groups:\n  Top: {weights: {a: 30%, b: 0.7}}", 4, "the same way"),
    (TREE + "groups:\n  Top:\n    synergy: [[a, z]]", 5, "not a child"),
    (TREE + "groups:\n  Top:\n    aggregator: weighted-sum\n    synergy: [[a, b]]", 6, "no interactions"),
    (TREE + "groups:\n  Top: {more_important: [[a, b, 0.2]]}", 4, "takes no strength"),
    (TREE + "target: a", 2, "is the target"),
    (TREE + "id: a", 2, "names the alternatives"),
    (TREE + "novelty: 1\nversion: 2", 4, "newer release"),
    (TREE + "x: &a [1, 1]\ny: [*a, *a]", 3, "aliases"),
    (TREE + "id: \x07", 3, "not text"),
    (wide(41, "2-additive"), 4, "at most 40"),
    (wide(9, "3-additive"), 4, "at most 8"),
    (wide(7, "general"), 4, "at most 6"),
    (wide(201, "weighted-sum"), 1, "limit is 200"),
    (deep(21), 1, "too deeply"),
    ("tree: " + "[" * 5000, 1, "too deeply"),
    ("tree: [" + "a," * 400_000 + "]", 1, "30,000 names and values"),
    ("#" * 1_000_001, None, "1 MB"),
]


@pytest.mark.parametrize(("text", "line", "words"), FAULTS, ids=[words for *_, words in FAULTS])
def test_a_fault_is_named_at_its_line(text, line, words):
    with pytest.raises(HierarchyError, match=re.escape(words)) as caught:
        read(text)
    assert caught.value.line == line


def test_files_at_the_limits_are_read():
    assert len(read(deep(20)).path("a")) == 20
    assert len(read(wide(40, "2-additive")).criteria) == 40
    assert len(read(wide(200, "weighted-sum")).criteria) == 200


SAVED = {
    **{encoding: CAR.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "crlf": CAR.replace("\n", "\r\n").encode(),
    "code fence": ("```yaml\n" + CAR.partition("\n")[2] + "```\n").encode(),
    "cr": CAR.replace("\n", "\r").encode(),
    "tabs for two spaces": CAR.replace("  ", "\t").encode(),
    "tabs for four spaces": CAR.replace("    ", "\t").encode(),
    "non-breaking spaces": CAR.replace(" ", "\u00a0").encode(),
    "curly quotes": CAR.replace("Purchase price", "“Purchase price”").replace("low", "‘low’").encode(),
    "capitals": re.sub("tree|shape|increasing|worst|classification|id", lambda word: word[0].upper(), CAR).encode(),
    "spaced keywords": CAR.replace("weighted-sum", "Weighted sum").replace("more_imp", "more imp").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_means_the_same_however_it_was_saved(form, tmp_path):
    (tmp_path / "car.yaml").write_bytes(SAVED[form])
    hierarchy = Hierarchy.load(tmp_path / "car.yaml")
    assert (hierarchy, hierarchy.line("id")) == (read(CAR), 22)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(HierarchyError, match=r"absent\.yaml"):
        Hierarchy.load(tmp_path / "absent.yaml")


def test_scalars_mean_what_a_person_meant():
    hierarchy = read("tree: {Top: [no, 010, Driver’s seat]}\ncriteria: {no: {range: [1e-3, 010], levels: }}")
    assert list(hierarchy.criteria) == ["no", "010", "Driver’s seat"]
    assert hierarchy.criteria["no"].range == (0.001, 10)


def test_shorthands_mean_the_same_as_the_long_forms():
    short = read("tree: {Top: {G: [a, b]}}\ngroups:\n  G:\n    synergy: [a, b, 20%]\ntarget: y")
    assert (short.nodes, short.target) == (("Top", "G", "a", "b"), Target("y"))
    assert short.groups["G"].synergy == (Rule("a", "b", 0.2),)


def test_a_damaged_file_is_read_or_refused_with_our_own_error():
    rng = random.Random(0)
    refused = 0
    for _ in range(400):
        start = rng.randrange(len(CAR))
        scrap = rng.choice([*"[]{}:,-#&*!|>'\"\t\n\\%?\0", "", ": ", "- ", "[]", "{}", '"\\U99999999"', "\n---\n"])
        try:
            read(CAR[:start] + scrap + CAR[start + rng.choice([0, 1, 5, 30]) :])
        except HierarchyError:
            refused += 1
    assert 100 < refused < 400


def test_the_example_in_the_manual_is_valid():
    manual = (Path(__file__).parents[2] / "docs" / "hierarchy.md").read_text(encoding="utf-8")
    assert read(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]).leaves("Cost") == ("price", "freight")
