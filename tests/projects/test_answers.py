import csv
import io

import numpy as np
import pytest

from hci_core.export.spreadsheet import csv_bytes
from hci_core.projects import answers, evidence, opinions, runs, store, table_changes

TREE = "tree: {Root: [a, b]}\ncriteria: {a: {shape: increasing}, b: {shape: increasing}}\n"


def project_of(names=("p", "q", "r", "s"), more="id: name"):
    text = io.StringIO()
    csv.writer(text).writerows([("name", "a", "b", "y"), *((n, i, 9 - i * i, i) for i, n in enumerate(names))])
    return store.create("table.csv", text.getvalue().encode(), hierarchy_text=TREE + more)


def say(questionnaire, *answer):
    opinions.answer(questionnaire.project, *answer)
    questionnaire.publish()


def test_one_run_follows_the_answers_and_is_what_training_would_give():
    project = project_of()
    questionnaire = answers.Questionnaire(project)
    for answer in [(0, 1, "better"), (1, 2, "worse"), (0, 3, "skipped"), (2, 3, "equal")]:
        say(questionnaire, *answer)
        assert project.runs == (project.shown,)
        assert not project.changes_since(project.shown)
    shown, trained = runs.OpenRun(project, project.shown).model, project.study().fit()
    np.testing.assert_allclose(shown.predict(project.table), trained.predict(project.table))


def test_a_renamed_run_is_kept_and_shown_again_when_no_answer_is_left():
    project = project_of(more="target: {column: y}")
    questionnaire = answers.Questionnaire(project)
    say(questionnaire, 0, 1, "better")
    project.rename_run(project.shown.id, "Monday")
    say(questionnaire, 1, 2, "better")
    assert [run.name for run in project.runs] == ["Monday", answers.RUN_NAME]
    assert project.inputs.source == "pairs"
    for answer in project.answers:
        opinions.withdraw(project, answer)
    questionnaire.publish()
    assert (project.shown.name, len(project.runs), project.inputs.source) == ("Monday", 1, "target")


def test_an_answer_is_learned_under_the_hierarchy_of_the_moment():
    project = project_of()
    questionnaire = answers.Questionnaire(project)
    project.set_hierarchy(TREE.replace("increasing", "decreasing"))
    say(questionnaire, 0, 1, "better")
    assert runs.OpenRun(project, project.shown).model.shapes_ == {"a": "decreasing", "b": "decreasing"}


def test_a_second_answer_about_a_pair_replaces_the_first():
    project = project_of()
    opinions.answer(project, 0, 1, "better")
    opinions.answer(project, 1, 0, "better")
    assert [opinions.pair_of(answer) for answer in project.answers] == [(1, 0)]


def test_pairs_from_a_file_are_not_asked_again():
    project = project_of()
    opinions.set_pairs(project, "pairs.csv", b"better,worse\np,q\nq,r\nr,s\n")
    assert answers.Questionnaire(project).question(()) is None


@pytest.mark.parametrize(
    ("names", "more"),
    [
        (("=1+1", "@home", "-x, y", 'Café "<b>"'), "id: name"),
        (("Fiat", "Fiat", "", "yes"), "id: name"),
        (("007", "12", "1500", "3"), "id: name"),
        (("p", "q", "r", "s"), ""),
    ],
)
def test_downloaded_answers_are_no_formulas_and_read_back_as_the_same_pairs(names, more):
    project = project_of(names, more)
    for answer in [(0, 1, "better"), (1, 2, "worse"), (0, 3, "skipped"), (2, 3, "equal")]:
        opinions.answer(project, *answer)
    content = csv_bytes(answers.as_pairs_table(project.answers, project.names))
    assert not any(cell[0] in "=+-@" for row in csv.reader(io.StringIO(content.decode())) for cell in row)
    opinions.set_pairs(project, "answers.csv", content)
    assert evidence.listed_pairs(project.folder, project.inputs) == ([(0, 1), (2, 1)], [(2, 3)])


def test_the_answers_run_on_a_replaced_file_stays_to_be_compared_with(project):
    opinions.answer(project, 0, 1, "better")
    answers.follow_answers(project)
    first, content = project.shown, project.table[::-1].to_csv(index=False).encode()
    table_changes.replace_table(project, table_changes.propose_replacement(project, "next.csv", content))
    for row in (2, 3):
        opinions.answer(project, 0, row, "better")
        answers.follow_answers(project)
    assert len(project.runs) == 2 and table_changes.run_before_change(project, project.shown) == first
