"""Undo, Redo, conflicts between two authors, and what a change says that it dropped."""

import subprocess
import sys
from dataclasses import replace

import pytest

from hci_core.errors import InputError
from hci_core.hierarchy import Rule, editing
from hci_core.projects import archive, cell_changes, history, opinions, roles, runs, store, table_changes, unfinished
from hci_core.projects.examples import examples
from hci_core.projects.folder import PARTS
from hci_core.projects.project import Project
from hci_core.projects.revisions import ConflictError
from hci_core.projects.state import WORK
from hci_core.tables import ReadOptions


def work_of(project):
    return {name: getattr(project.state, name) for name in WORK} | {"runs": [(r.id, r.name) for r in project.runs]}


def replace_with(project, content):
    table_changes.replace_table(project, table_changes.propose_replacement(project, "next.csv", content))


CHANGES = {
    "Rename the project": lambda p: p.rename("Mine"),
    "Remove “cost” from the tree": lambda p: p.set_hierarchy(editing.drop_criterion(p.draft, "cost")),
    "Make the group “Both”": lambda p: p.set_hierarchy(editing.make_group(p.draft, "Both", ["cost"])),
    "Rename “Overall” to “All”": lambda p: p.set_hierarchy(editing.rename(p.draft, "Overall", "All")),
    "Change the direction of “size”": lambda p: p.set_hierarchy(editing.set_criterion(p.draft, "size", shape="peak")),
    "Edit the hierarchy's text": lambda p: p.type_hierarchy("tree: [", over=p.draft),
    "Make “size” the target": lambda p: roles.choose_target(p, "size"),
    "Answer “item 2 is better than item 1”": lambda p: opinions.answer(p, 1, 2, "worse"),
    "Rate “item 3”": lambda p: opinions.rate(p, {3: 5}),
    "Bring the pairs in “p.csv”": lambda p: opinions.set_pairs(p, "p.csv", b"better,worse\nitem 1,item 2\n"),
    "Change how the file is read": lambda p: table_changes.reread(p, ReadOptions(skip_rows=(4,))),
    "Replace the table with “next.csv”": lambda p: replace_with(p, b"name,size,cost,worth\na,1,2,3\nb,3,1,4\n"),
    "Change “cost” of “item 4”": lambda p: cell_changes.set_cells(p, {(4, "cost"): 1000}),
    "Remove “item 0”": lambda p: cell_changes.remove_rows(p, [0]),
    "Rename “Run 1”": lambda p: p.rename_run(1, "First"),
    "Delete “Run 1”": lambda p: p.delete_run(1),
}


@pytest.mark.parametrize("label", CHANGES)
def test_each_change_is_one_named_step_that_is_undone_and_redone_after_a_restart(trained, label):
    before, steps = work_of(trained), len(trained.state.undo)
    CHANGES[label](trained)
    after = work_of(trained)
    assert after != before and [step.label for step in trained.state.undo[steps:]] == [label]
    (again := Project(trained.folder)).undo()
    assert work_of(again) == before and again.state.redo[-1].label == label
    assert len(runs.OpenRun(again, again.shown).node_scores) == 30
    (again := Project(trained.folder)).redo()
    assert work_of(again) == after and not again.state.redo


def test_undo_never_takes_a_result_and_a_result_never_takes_redo(trained, add_run):
    trained.set_hierarchy(editing.drop_criterion(trained.draft, "cost"))
    second = add_run(trained)
    trained.undo()
    assert trained.shown == second and "cost" in trained.hierarchy.criteria
    add_run(trained)
    trained.redo()
    assert len(trained.runs) == 3 and trained.changes_since(second) == []


def test_undoing_a_rename_keeps_what_was_measured_since(trained):
    trained.rename_run(1, "First")
    trained.attach("check", [1], run=trained.shown)
    trained.undo()
    assert trained.shown.name == "Run 1" and trained.attached("check", run=trained.shown) == [1]


def test_text_that_a_restored_run_replaced_comes_back_after_a_restart(trained):
    trained.type_hierarchy(typed := trained.draft + "# Half a thought\ngroups: [", over=trained.draft)
    table_changes.restore_run(trained, 1)
    assert trained.draft != typed and "replaces yours" in trained.state.undo[-1].notes[0]
    (again := Project(trained.folder)).undo()
    assert again.draft == typed


@pytest.mark.parametrize("change", [opinions.withdraw, opinions.reverse])
def test_undo_takes_back_a_withdrawal_or_reversal_and_no_other_answer(project, change):
    for first in range(3):
        opinions.answer(project, first, first + 1, "better")
    before = project.answers
    change(project, before[0])
    assert project.answers[-2:] == before[1:] and before[0] not in project.answers
    project.undo()
    assert project.answers == before


def test_skipping_a_pair_leaves_its_earlier_answer(project):
    opinions.answer(project, 0, 1, "better")
    before = project.state
    opinions.answer(project, 1, 0, "skipped")
    assert project.state == before


def test_the_history_is_bounded_and_frees_the_parts_of_its_oldest_steps(trained, monkeypatch):
    monkeypatch.setattr(history, "MAX_STEPS", 3)
    model = trained.shown.parts["model"]
    trained.delete_run(1)
    for number in range(3):
        assert (trained.folder / PARTS / model).exists()
        trained.rename(f"Name {number}")
    assert len(trained.state.undo) == 3 and not (trained.folder / PARTS / model).exists()


def test_a_download_holds_no_deleted_run(trained):
    model = trained.shown.parts["model"]
    trained.delete_run(1)
    assert model.encode() not in archive.pack(trained)


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("Remove “cost” from the tree", "Change the direction of “size”", "hierarchy"),
        ("Remove “cost” from the tree", "Edit the hierarchy's text", "hierarchy"),
        ("Answer “item 2 is better than item 1”", "Answer “item 2 is better than item 1”", "answers"),
        ("Change how the file is read", "Answer “item 2 is better than item 1”", "table"),
        ("Remove “item 0”", "Rate “item 3”", "table"),
        ("Remove “item 0”", "Remove “item 0”", "table"),
        ("Remove “item 0”", "Replace the table with “next.csv”", "table"),
        ("Remove “cost” from the tree", "Answer “item 2 is better than item 1”", None),
        ("Answer “item 2 is better than item 1”", "Rate “item 3”", None),
        ("Rename the project", "Change “cost” of “item 4”", None),
    ],
)
def test_a_change_is_refused_just_where_what_it_touches_has_changed_unseen(trained, first, second, clash):
    other = Project(trained.folder)
    seen = other.seen()
    CHANGES[first](trained)
    with other.against(seen):
        if clash:
            with pytest.raises(ConflictError, match=clash):
                CHANGES[second](other)
            assert other.state == trained.state
        else:
            CHANGES[second](other)
            assert [step.label for step in other.state.undo[-2:]] == [first, second]
            assert seen.steps == [other.state.undo[-1]]


def test_ones_own_changes_do_not_clash_but_an_undo_of_an_unseen_step_does(project):
    other, seen = Project(project.folder), project.seen()
    with project.against(seen):
        project.rename("One")
        project.rename("Two")
        project.undo()
        other.rename("Three")
        with pytest.raises(ConflictError):
            project.undo()
    assert project.name == "Three"


def test_text_typed_over_an_older_draft_is_refused(project):
    older = project.draft
    project.set_hierarchy(newer := editing.drop_criterion(older, "cost"))
    with pytest.raises(ConflictError):
        project.type_hierarchy(older + "# More\n", over=older)
    assert project.draft == newer


def test_a_change_joins_only_the_step_that_was_made_last_and_never_leaves_it_empty(project):
    def type_in(text, step):
        with project.change():
            project.extend(step)
            project.type_hierarchy(text, over=project.draft)
        return project.state.undo[-1]

    start = project.draft
    step = type_in(start + "# a", None)
    assert type_in(start + "# ab", step) == step and len(project.state.undo) == 1
    type_in(start, step)
    project.rename("Other")
    type_in(start + "# c", step)
    assert len(project.state.undo) == 4


def test_a_change_that_fails_halfway_leaves_nothing(project):
    before = project.state
    with pytest.raises(InputError), project.change("Two things"):
        project.rename("Half")
        opinions.answer(project, 0, 99, "better")
    assert project.state == before == Project(project.folder).state


def test_changes_from_several_processes_are_all_kept(project):
    script = (
        "import sys; from hci_core.projects import opinions, store\n"
        "project, first = store.open_project(sys.argv[1]), int(sys.argv[2])\n"
        "print(flush=True); sys.stdin.readline()\n"
        "for row in range(2, 22): opinions.answer(project, first, row, 'better')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    others = [subprocess.Popen([sys.executable, "-c", script, project.id, first], **pipes) for first in "01"]
    for other in others:
        other.stdout.readline()
    for other in others:
        other.stdin.close()
    assert [other.wait() for other in others] == [0, 0]
    found = {(answer.first, answer.second) for answer in store.open_project(project.id).answers}
    assert found == {(first, row) for first in (0, 1) for row in range(2, 22)}


def test_a_criterion_that_was_the_target_goes_back_to_its_place_with_its_rules_and_weight():
    cars = examples()["cars"].create()
    cars.set_hierarchy(
        editing.set_group(
            cars.draft, "Technical", weights={"Comfort": 1, "Safety": 3}, synergy=[Rule("Comfort", "Safety", 0.2)]
        )
    )
    before = cars.hierarchy
    roles.choose_target(cars, "Safety")
    assert "Safety" not in cars.hierarchy.nodes
    assert any("both needed was dropped" in note for note in cars.state.undo[-1].notes)
    roles.choose_target(cars, "Verdict")
    assert cars.hierarchy == before


def test_a_group_that_went_with_its_only_criterion_comes_back_with_it(project):
    project.set_hierarchy("tree: {All: [{Outer: [{Inner: [cost]}]}, size]}\nid: name\ngroups: {Inner: {label: Money}}")
    before = project.hierarchy
    roles.choose_target(project, "cost")
    assert list(project.hierarchy.groups) == ["All"]
    roles.choose_target(project, None)
    assert project.hierarchy == before


def test_moving_a_criterion_says_which_rule_it_drops(project):
    project.set_hierarchy("tree: {All: [{Part: [size, cost]}, worth]}\ngroups: {Part: {more_important: [size, cost]}}")
    project.set_hierarchy(editing.move(project.draft, "cost", "All"))
    step = project.state.undo[-1]
    assert step.label == "Move “cost” to “All”"
    assert step.notes == ("The rule that “size” matters at least as much as “cost” was dropped.",)


def test_weights_that_are_switched_off_and_on_are_the_same(project):
    project.set_hierarchy(editing.set_group(project.draft, "Overall", weights={"size": 5, "cost": 2, "worth": 0}))
    before = project.hierarchy
    roles.state_weights(project, "Overall", False)
    assert project.hierarchy.groups["Overall"].weights is None
    roles.state_weights(again := Project(project.folder), "Overall", True)
    assert again.hierarchy == before


def test_a_job_keeps_its_table_and_is_reported_only_once_its_server_has_gone(trained):
    replace_with(trained, b"name,size,cost,worth\na,1,2,3\nb,3,1,4\n")
    inputs = trained.inputs
    note = unfinished.JobNote(trained.folder, "training", inputs.parts)
    trained.undo()
    trained.rename("Now no step needs that table")
    assert unfinished.lost_jobs(trained.folder) == []
    assert len(runs.OpenRun(trained, trained.add_run(inputs, {"model": {}}, {})).table) == 2
    note.close()
    script = (
        "import os, pathlib, sys; from hci_core.projects import unfinished\n"
        "note = unfinished.JobNote(pathlib.Path(sys.argv[1]), 'comparison', []); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", script, trained.folder])
    (lost,) = unfinished.lost_jobs(trained.folder)
    assert lost.title == "comparison"
    lost.dismiss()
    assert unfinished.lost_jobs(trained.folder) == []


def test_a_result_whose_table_has_gone_is_refused_and_the_project_stays_whole(trained):
    file = replace(trained.state.table.file, part="0" * 64)
    with pytest.raises(InputError, match="no longer in the project"):
        trained.add_run(replace(trained.inputs, table=replace(trained.state.table, file=file)), {"model": {}}, {})
    assert len(store.import_project(archive.pack(trained)).runs) == 1


def test_an_example_is_copied_again_only_once_the_last_copy_has_been_worked_on(add_run):
    example = examples()["computers"]
    first = example.open()
    add_run(first)
    assert example.open() is first and example.open(among=[]) is not first
    store.delete(store.list_projects()[0].id)
    opinions.rate(first, {0: 1})
    assert example.open() is not first and len(store.list_projects()) == 2
