import copy
import pickle
import random
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml

from hci_core.errors import HierarchyError, did_you_mean
from hci_core.hierarchy import MAX_CHILDREN, Criterion, Group, Hierarchy, Rule, Target
from tests.hierarchy.samples import CAR, ODD_NAMES, random_text

car = Hierarchy.from_yaml(CAR)


def test_the_file_is_read_into_typed_parts():
    assert list(car.groups) == ["Car", "Price", "Technical", "Comfort"]
    assert list(car.criteria) == ["buying", "upkeep", "doors", "persons", "boot", "safety"]
    assert car.criteria["safety"] == Criterion("safety", "increasing", ("low", "med", "high"), "worst")
    assert car.criteria["boot"].range == (100, 700)
    assert car.criteria["doors"].points == (("2", 0), ("4", 0.9), ("5", 1))
    assert car.groups["Price"] == Group("Price", ("buying", "upkeep"), "weighted-sum", {"buying": 2, "upkeep": 1})
    assert car.groups["Technical"].synergy == (Rule("safety", "Comfort", 0.2),)
    assert car.target == Target("verdict", "classification", ("bad", "fair", "good"))
    assert (car.id, car.split_by) == ("model", "respondent")


def test_the_tree_can_be_walked():
    assert car.nodes == (
        "Car",
        "Price",
        "buying",
        "upkeep",
        "Technical",
        "Comfort",
        "doors",
        "persons",
        "boot",
        "safety",
    )
    assert car.path("boot") == ("Car", "Technical", "Comfort", "boot")
    assert car.leaves("Technical") == ("doors", "persons", "boot", "safety")
    assert (car.parent("Car"), car.children("boot"), car.leaves("boot")) == (None, (), ("boot",))
    assert (car.label("buying"), Hierarchy.of_columns(["top_speed"]).label("top_speed")) == (
        "Purchase price",
        "top speed",
    )
    with pytest.raises(HierarchyError, match='Did you mean "Price"'):
        car.children("prices")


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (("tree", "safety"), 8),
        (("criteria", "boot", "range"), 14),
        (("criteria", "boot", "levels"), 12),
        (("criteria", "persons", "levels"), 7),
        (("groups", "Technical", "synergy"), 20),
        (("target", "column"), 21),
        (("id",), 22),
        (("version",), None),
    ],
)
def test_an_entry_knows_its_line_or_the_nearest_one(keys, line):
    assert car.line(*keys) == line


def test_copies_keep_the_text_and_changed_ones_do_not():
    for twin in (copy.deepcopy(car), pickle.loads(pickle.dumps(car))):
        assert (twin, hash(twin), twin.to_yaml(), twin.line("id")) == (car, hash(car), CAR, 22)
    assert Hierarchy.from_yaml(replace(car, id="name").to_yaml()).id == "name"


def test_equality_and_fingerprint_follow_the_meaning():
    same = Hierarchy.from_yaml("\n" + CAR.replace("{buying: 2, upkeep: 1}", "{upkeep: 1.0, buying: 2}  "))
    other = Hierarchy.from_yaml(CAR.replace("0.2]", "0.3]"))
    assert (same, same.fingerprint()) == (car, car.fingerprint())
    assert other != car and other.fingerprint() != car.fingerprint()


@pytest.mark.parametrize("seed", range(20))
def test_generated_text_reads_back_equal(seed):
    hierarchy = Hierarchy.from_yaml(random_text(random.Random(seed)))
    assert Hierarchy.from_yaml(replace(hierarchy).to_yaml()) == hierarchy


def test_odd_names_survive_our_reader_and_another():
    text = Hierarchy.of_columns(ODD_NAMES).to_yaml()
    assert list(Hierarchy.from_yaml(text).criteria) == ODD_NAMES
    assert yaml.load(text, yaml.BaseLoader) == {"tree": {"Overall": ODD_NAMES}}


def test_flat_keeps_everything_but_the_groups():
    assert car.flat() == replace(car, groups={"Car": Group("Car", tuple(car.criteria))})


def test_a_flat_root_clashes_with_no_column_and_fits_any_width():
    columns = ["overall", *(f"c{i}" for i in range(MAX_CHILDREN["2-additive"]))]
    wide = Hierarchy.of_columns(columns)
    assert wide.root == "Overall 2"
    assert wide.groups[wide.root].aggregator == wide.flat().groups[wide.root].aggregator == "weighted-sum"
    assert Hierarchy.of_columns(columns[1:]).groups["Overall"].aggregator == "2-additive"


def test_regrouping_keeps_only_the_settings_that_still_apply():
    new = car.regrouped({"Price": ["buying", "upkeep", "doors"], "Car": ["Price", "persons", "boot", "safety"]})
    assert (new.root, new.criteria, new.target) == ("Car", car.criteria, car.target)
    assert new.groups["Price"] == Group("Price", ("buying", "upkeep", "doors"), "weighted-sum")


@pytest.mark.parametrize(
    "children", [{"A": ["x"], "B": ["y"]}, {"A": ["x", "x"]}, {"A": []}, {"A": ["x"], "B": ["B"]}, {"A": [""]}]
)
def test_regrouping_refuses_what_is_no_tree(children):
    with pytest.raises(HierarchyError):
        car.regrouped(children)


def test_a_suggestion_is_made_only_when_it_is_close():
    assert did_you_mean("SAFTY", car.nodes) == ' Did you mean "safety"?'
    assert did_you_mean("zzz", car.nodes) == ""


def test_the_hierarchy_loads_neither_pandas_nor_torch():
    code = "import sys, hci_core.hierarchy.editing; sys.exit(bool({'pandas', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
