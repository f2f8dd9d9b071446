"""The shipped tables are true to their sources, and the examples show what their cards promise."""

import numpy as np
import pandas as pd
import pytest

from hci_core import HCIClassifier, HCIRegressor, Hierarchy, robustness
from hci_core.analysis.metrics import log_loss
from hci_core.projects.examples import examples


def load(name):
    path = examples()[name].path
    return Hierarchy.load(path), pd.read_csv(path.with_suffix(".csv"))


@pytest.mark.parametrize("name", examples())
def test_each_example_is_listed_with_its_size_and_licence_and_credited(name):
    readme = examples()[name].path.with_name("README.md").read_text(encoding="utf-8")
    [row] = [line for line in readme.splitlines() if line.startswith(f"| `{name}` |")]
    _, rows, _, _, licence = (cell.strip() for cell in row.strip("|").split("|"))
    assert rows == f"{len(load(name)[1]):,}" and licence and f"**`{name}`**" in readme


def test_each_countrys_index_follows_from_its_row_by_the_published_formula():
    _, table = load("countries")

    def index(rounding):
        life, expected, mean = (table[name] + rounding for name in table.columns[1:4])
        health = (life.clip(upper=85) - 20) / 65
        education = (expected.clip(upper=18) / 18 + mean / 15) / 2
        income = np.log(table["Income"].clip(upper=75_000) / 100) / np.log(750)
        return np.cbrt(health * education * income)

    assert table["HDI"].between(index(-0.05) - 0.0005, index(0.05) + 0.0005).all()


def test_the_faults_of_vegas_copy_of_the_fuel_table_stay_mended():
    _, table = load("fuel")
    assert table["Name"].str.startswith("Honda Accord ").sum() == 4
    assert table["Model year"].value_counts()[[1980, 1981, 1982]].tolist() == [29, 30, 31]
    assert all(str(year) in name for name, year in zip(table["Name"], table["Model year"], strict=True))


def test_the_shortlist_is_the_cars_in_two_classes():
    (tree, shortlist), (cars_tree, cars) = load("shortlist"), load("cars")
    assert shortlist.pop("Acceptable").eq("no").equals(cars.pop("Verdict").eq("unacceptable"))
    assert shortlist.equals(cars) and tree.groups == cars_tree.groups


@pytest.mark.filterwarnings("error")
def test_the_lead_example_is_a_close_race_with_an_interaction_and_no_warning():
    tree, table = load("countries")
    model = HCIRegressor(tree, random_state=0).fit(table)
    leader = robustness(model, table).query("rank == 1").iloc[0]
    assert leader["id"] == "Iceland" and 0.3 < leader["first"] < 0.9
    assert model.interactions("Development").loc["Education", "Income"] > 0.03


def test_on_the_shortlist_the_tree_beats_the_flat_model():
    tree, table = load("shortlist")
    training = table.sample(frac=0.5, random_state=0)
    held_out = table.drop(training.index)
    classes = held_out["Acceptable"].eq("yes").to_numpy(int)
    with_groups, flat = (
        log_loss(classes, HCIClassifier(hierarchy, random_state=0).fit(training).predict_proba(held_out))
        for hierarchy in (tree, tree.flat())
    )
    assert with_groups < 0.8 * flat


def test_the_fuel_example_opens_with_no_doubt():
    tree, table = load("fuel")
    model = HCIRegressor(tree, random_state=0).fit(table.dropna(subset="Fuel economy"))
    assert model.shapes_["Weight"] == "decreasing" and not model.checkup_.lines(serious=True)
