import numpy as np
import pandas as pd
import pytest

from hci_core import Hierarchy, InputError
from hci_core.analysis.complexity import summed
from hci_core.projects import comparing, opinions, store

TABLE = pd.DataFrame(np.random.default_rng(0).random((40, 3)).round(2), columns=list("abc"))
SCORES = TABLE.sum(axis=1)
TREE = "tree: {Top: [{G: [a, b]}, c]}  # Mine.\n"


def compared(project):
    job = comparing.start_comparison(project, 2)
    assert job.wait(300)
    assert job.error is None
    return comparing.comparison_of(project)


def test_answers_and_ratings_can_be_compared_and_no_run_is_kept_twice():
    project = store.create("table.csv", TABLE.to_csv(index=False).encode(), hierarchy_text=TREE)
    for row in range(20):
        opinions.answer(project, row, row + 20, "better" if SCORES[row] > SCORES[row + 20] else "worse")
    assert compared(project).held_out == "pairs"
    assert compared(project).splits == 2
    assert [(run.name, len(run.inputs.hierarchy.groups)) for run in project.runs] == [("Hierarchy", 2), ("Flat", 1)]

    opinions.rate(project, SCORES[:25].to_dict())
    project.learn_from("ratings")
    assert compared(project).task == "regression"
    assert [run.name for run in comparing.default_pair(project)] == ["Hierarchy 2", "Flat 2"]
    with pytest.raises(InputError, match="different data or targets"):
        comparing.start_paired_test(project, project.runs[0], project.runs[2])


def test_an_adopted_suggestion_keeps_comments_and_means_what_was_judged():
    current = Hierarchy.from_yaml(TREE)
    suggested = summed(current.regrouped({"Top": ["a", "b and c"], "b and c": ["b", "c"]}))
    text = comparing.KeptSuggestion(suggested, current, None, 0).written_into(TREE)
    assert Hierarchy.from_yaml(text) == suggested
    assert "# Mine." in text
