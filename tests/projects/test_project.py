import errno
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hci_core.errors import DataError, HierarchyError, InputError
from hci_core.hierarchy import editing
from hci_core.projects import archive, evidence, manifest, opinions, roles, runs, store, table_changes
from hci_core.projects.examples import examples
from hci_core.projects.folder import MANIFEST, PARTS, SaveError
from hci_core.tables import ReadOptions


def on_disk(project):
    return manifest.parse((project.folder / MANIFEST).read_bytes())


def parts_on_disk(project):
    return {path.name for path in (project.folder / PARTS).iterdir()}


def test_every_change_is_on_disk_at_once(trained):
    for change in (
        lambda: trained.rename("Mine"),
        lambda: trained.set_hierarchy("tree: ["),
        lambda: opinions.answer(trained, 0, 1, "equal"),
        lambda: opinions.set_rating_classes(trained, ["bad", "good"]),
        lambda: opinions.rate(trained, {3: "good"}),
        lambda: opinions.set_pairs(trained, "p.csv", b"better,worse\nitem 1,item 2\n"),
        lambda: trained.rename_run(1, "First"),
        lambda: trained.attach("bootstrap", [1, 2], run=trained.shown),
        lambda: table_changes.reread(trained, ReadOptions(skip_rows=(4,))),
    ):
        before = trained.state
        change()
        assert before != trained.state == on_disk(trained)


@pytest.mark.parametrize("writes_that_succeed", [0, 1])
def test_a_full_disk_leaves_the_last_good_state_and_no_litter(trained, monkeypatch, writes_that_succeed):
    before, room = trained.state, iter(range(2 * writes_that_succeed))  # A file, then its folder.

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SaveError, match="No space left"):
        trained.attach("comparison", {"a": 1})
    assert trained.state == before == on_disk(trained)
    assert parts_on_disk(trained) == before.parts


@pytest.mark.parametrize("text", ["tree: [", "tree:\n  All: [size, cots]\n"])
def test_a_faulty_draft_is_kept_beside_the_last_good_tree(project, text):
    good = project.hierarchy
    assert isinstance(project.set_hierarchy(text), HierarchyError)
    assert project.draft == text and project.draft_error and project.hierarchy == good


def test_only_changes_of_meaning_put_a_run_out_of_date(trained):
    run = trained.shown
    trained.set_hierarchy("# A remark\n" + trained.draft)
    opinions.answer(trained, 0, 1, "better")
    trained.learn_from("target")
    assert trained.changes_since(run) == []
    trained.set_hierarchy(editing.drop_criterion(trained.draft, "cost"))
    assert trained.changes_since(run) == ["tree"]
    table_changes.reread(trained, ReadOptions(skip_rows=(2,)))
    trained.learn_from("stated")
    assert trained.changes_since(run) == ["data", "tree", "evidence"]

    then = runs.OpenRun(trained, run)
    assert (len(then.table), len(trained.table)) == (30, 29) and "cost" in then.node_scores
    table_changes.restore_run(trained, run.id)
    assert trained.changes_since(run) == []


def test_answers_become_pairs_and_can_be_undone(project):
    for answer in [(0, 1, "better"), (2, 3, "worse"), (4, 5, "equal"), (6, 7, "skipped"), (8, 9, "better")]:
        opinions.answer(project, *answer)
    project.undo()
    opinions.set_pairs(project, "p.csv", b"better,worse\nitem 11,item 10\n")
    found = project.study().evidence
    assert found.pairs.tolist() == [[11, 10], [0, 1], [3, 2]] and found.ties.tolist() == [[4, 5]]


def test_answers_never_slide_onto_other_rows(project):
    opinions.answer(project, 0, 1, "better")
    table_changes.reread(project, ReadOptions(skip_rows=(2,)))
    assert project.answers == ()
    table_changes.reread(project, ReadOptions())
    assert len(project.answers) == 1


def test_the_study_follows_the_evidence(project):
    assert project.study().task == "stated"
    opinions.rate(project, {0: 1.0, 5: 7.5})
    assert project.study().task == "regression" and project.study().target[[0, 5]].tolist() == [1, 7.5]
    opinions.clear_ratings(project)
    opinions.set_rating_classes(project, ["meh", "ace"])
    opinions.rate(project, {0: "meh", 5: "ace"})
    assert project.study().outcome.levels == ("meh", "ace")
    roles.choose_target(project, "worth")
    assert project.study().size == 30
    project.learn_from("stated")
    assert project.study().task == "stated" and "Your rating" not in project.table


def test_a_survey_is_unfolded_and_can_be_folded_again():
    project = store.create(
        "s.csv", b"who,price1,time1,price2,time2,choice\n1,5,30,8,20,1\n1,9,10,4,40,2\n2,3,9,6,7,1\n"
    )
    assert list(project.hierarchy.criteria) == ["price", "time"]
    assert evidence.comparisons(project.folder, project.inputs) == ([(0, 1), (3, 2), (4, 5)], [])
    table_changes.set_survey(project, None)
    assert len(project.table) == 3 and project.draft_error is None


@pytest.mark.parametrize(
    "change",
    [
        lambda project: opinions.set_pairs(project, "p.csv", b"better,worse\nitem 1,nobody\n"),
        lambda project: table_changes.reread(project, ReadOptions(types={"absent": "text"})),
        lambda project: opinions.answer(project, 0, 99, "better"),
        lambda project: opinions.rate(project, {0: "ace"}),
        lambda project: opinions.rate(project, {0: float("inf")}),
        lambda project: project.show(7),
    ],
)
def test_a_refused_change_changes_nothing(project, change):
    before = project.state
    with pytest.raises(InputError):
        change(project)
    assert project.state == before == on_disk(project)


def test_deleting_runs_frees_their_parts_and_never_reuses_a_number(trained, add_run):
    trained.set_hierarchy(editing.drop_criterion(trained.draft, "cost"))
    second = add_run(trained, name="Without cost")
    trained.attach("check", {"x": np.array([1.0, np.nan])}, run=second)
    assert trained.attached("check", run=second) == {"x": [1.0, None]} and trained.attached("check") is None
    trained.delete_run(second.id)
    assert trained.shown.id == 1 and parts_on_disk(trained) == trained.state.parts
    assert add_run(trained, show=False).id == 3 and trained.shown.id == 1


def test_a_result_is_filed_under_the_inputs_it_came_from(project, add_run):
    opinions.set_pairs(project, "p.csv", b"better,worse\nitem 1,item 2\n")
    inputs, model = project.inputs, project.study().fit()
    opinions.remove_pairs(project)
    project.attach("comparison", {}, inputs=inputs)
    run = runs.keep(project, model, inputs, {})
    assert project.changes_since(project.attachment("comparison")) == project.changes_since(run) == ["evidence"]
    assert len(store.import_project(archive.pack(project)).study(run.inputs).evidence.pairs) == 1


def test_simultaneous_changes_are_all_kept(project):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: opinions.answer(store.open_project(project.id), 0, row, "better"), range(1, 21)))
    assert sorted(answer.second for answer in project.answers) == list(range(1, 21))


def test_training_in_the_background_keeps_a_run(project):
    roles.choose_target(project, "worth")
    job = runs.start_training(project, {"random_state": 3})
    assert job.wait(180) and job.error is None
    kept = runs.OpenRun(project, on_disk(project).runs[0])
    assert kept.run.seed == 3 and len(kept.held_out) == kept.model.quality_["count"]
    assert kept.curves["loss"].tolist() == [item["loss"] for item in job.items if item["stage"] != "folds"]
    assert np.corrcoef(kept.node_scores.iloc[:, 0], project.table["worth"])[0, 1] > 0.99


@pytest.mark.parametrize("name", examples())
def test_each_example_fits_its_table(name):
    example = examples()[name]
    assert example.title and example.description and example.create().draft_error is None


def test_an_unreadable_table_leaves_nothing_behind():
    with pytest.raises(DataError):
        store.create("empty.csv", b"")
    assert not list(store.home().iterdir())
