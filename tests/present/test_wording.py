"""What a client reads is free of doubled units, programmers' notation and hints to the author."""

import pandas as pd

from hci_core import Hierarchy
from hci_core.estimators.stated import stated_model
from hci_core.explain.ranking import Ranking
from hci_core.hierarchy import Task
from hci_core.hierarchy.editing import starter_text
from hci_core.present import style
from hci_core.present.alternative import named_values
from hci_core.present.comparison import error_text
from hci_core.present.report import report_html

UNITS = {"Lead time (weeks)": "weeks", "Load [kg]": "kg", "Load (m3)": "m3"}
COLUMNS = [*UNITS, "Quality (1-10)"]


def bids(more=""):
    text = starter_text(COLUMNS, directions=dict.fromkeys(COLUMNS, "increasing"), units=UNITS)
    table = pd.DataFrame([[20, 1, 2, 8], [10, 2, 1, 5]], columns=COLUMNS)
    return Ranking(stated_model(Hierarchy.from_yaml(f"# Agreed by the board.\n{text}{more}"), table), table)


def test_a_heading_with_brackets_gets_no_second_pair_and_keeps_a_unit_only_to_stay_distinct():
    assert [named_values(bids().alternative(0), [name]) for name in COLUMNS] == [
        "Lead time (20 weeks)",
        "Load [kg] at 1 kg",
        "Load (m3) at 2 m3",
        "Quality (1-10) at 8",
    ]


def test_a_reason_for_exclusion_gives_the_unit_once():
    ranking = bids("require: {Lead time (weeks): {at_most: 12}}")
    assert ranking.excluded[0] == "Lead time is 20 weeks, but must be at most 12 weeks"


def test_the_record_keeps_the_authors_comments_and_not_the_starters_hints():
    written = report_html(bids()).partition("<h3>The hierarchy</h3>")[2].partition("</pre>")[0]
    assert [line for line in written.splitlines() if "# " in line] == ["    <pre># Agreed by the board."]


def test_a_small_difference_is_written_as_the_errors_beside_it_are():
    assert error_text(Task.REGRESSION, 8.2e-7, signed=True) == "+0.00000082"


def test_one_of_a_unit_is_singular():
    cases = [(1, "weeks"), (1.5, "weeks"), (1, "ms")]
    assert [style.value(*case) for case in cases] == ["1 week", "1.5 weeks", "1 ms"]
