import contextlib
import io
import json
import random
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pytest

from hci_core.errors import FileFormatError, InputError
from hci_core.hierarchy import Criterion, Hierarchy
from hci_core.projects import archive, cell_changes, comparing, runs, store
from hci_core.projects.folder import MANIFEST, PARTS
from hci_core.tables import ReadOptions

FROZEN = Path(__file__).with_name("version_1") / "every_source.lens"


def rezipped(packed, change):
    with zipfile.ZipFile(io.BytesIO(packed)) as source:
        files = {name: source.read(name) for name in source.namelist()}
    change(files)
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in files.items():
            target.writestr(name, content)
    return result.getvalue()


def with_manifest(packed, change):
    def edit(files):
        values = json.loads(files[MANIFEST])
        change(values)
        files[MANIFEST] = json.dumps(values)

    return rezipped(packed, edit)


def test_a_download_opens_elsewhere_with_identical_scores(trained, tmp_path, monkeypatch):
    expected, packed = trained.study().fit().node_scores(trained.table), archive.pack(trained)
    monkeypatch.setenv(store.HOME_VARIABLE, str(tmp_path / "elsewhere"))
    copy = store.import_project(packed)
    assert copy.id != trained.id and copy.state == replace(trained.state, undo=())
    pd.testing.assert_frame_equal(runs.OpenRun(copy, copy.shown).node_scores, expected, check_exact=True)


def test_the_first_format_still_opens_with_its_scores():
    project = store.import_project(FROZEN.read_bytes())
    assert [run.inputs.source for run in project.runs] == ["target", "pairs", "ratings", "stated", "target"]
    assert [answer.verdict for answer in project.answers] == ["better", "worse", "equal", "skipped"]
    assert project.changes_since(project.shown) == project.changes_since(project.attachment("remark")) == []
    assert comparing.comparison_of(project).errors.shape == (2, 6)
    stability = comparing.stability_of(runs.OpenRun(project, project.runs[0]))
    assert stability.beats(project.table.iloc[0], project.table.iloc[0]) == 0.5 and stability.refits == 10
    for run in project.runs:
        scores = runs.OpenRun(project, run).node_scores.iloc[:, 0]
        assert scores.tolist() == pytest.approx(project.attached("scores when saved", run=run), abs=1e-12)


def test_settings_that_a_later_release_adds_put_no_stored_result_out_of_date(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class LaterOptions(ReadOptions):
        comment_mark: str | None = None

    @dataclass(frozen=True)
    class LaterCriterion(Criterion):
        smoothness: float = 1.0

    project = store.import_project(FROZEN.read_bytes())
    monkeypatch.setattr("hci_core.hierarchy.reading.Criterion", LaterCriterion)
    monkeypatch.setattr("hci_core.projects.inputs.parsed", Hierarchy.from_yaml)
    table = replace(project.state.table, options=LaterOptions.from_dict(project.state.table.options.to_dict()))
    later = replace(project.inputs, table=table)
    assert later.hierarchy.criteria["size"].smoothness == 1
    assert later.fingerprint == project.attachment("remark").fingerprint


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda packed: packed[:-40], "damaged"),
        (lambda packed: b"a,b\n1,2\n", "not a Choquet Lens project"),
        (lambda packed: with_manifest(packed, lambda values: values.update(version=3)), "newer"),
        (lambda packed: with_manifest(packed, lambda values: values.update(shown=9)), "numbered wrongly"),
        (lambda packed: with_manifest(packed, lambda values: values["table"].update(part="../x")), "table.file.part"),
        (
            lambda packed: rezipped(packed, lambda files: files.update({max(files.keys() - {MANIFEST}): b"1"})),
            "altered",
        ),
        (lambda packed: rezipped(packed, lambda files: files.pop(max(files.keys() - {MANIFEST}))), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing_behind(spoil, message):
    with pytest.raises(FileFormatError, match=message):
        store.import_project(spoil(FROZEN.read_bytes()))
    assert not list(store.home().iterdir())


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 2**20)
    with pytest.raises(FileFormatError, match="limit of 1 MB"):
        store.import_project(rezipped(FROZEN.read_bytes(), lambda files: files.update(padding=bytes(2**21))))


@pytest.mark.parametrize("version", [1, 2])
def test_mutated_files_raise_only_our_own_errors(version):
    chance, packed = random.Random(0), FROZEN.read_bytes()
    if version == 2:
        project = store.import_project(packed)
        cell_changes.add_column(project, "extra")
        cell_changes.add_rows(project, [{"size": 3, "extra": 1}])
        cell_changes.remove_rows(project, [7])
        packed = archive.pack(project)
    part = json.loads(zipfile.ZipFile(io.BytesIO(packed)).read(MANIFEST))["runs"][0]["parts"]["model"]

    def mutate(values):
        owner, key = values, chance.choice(list(values))
        while isinstance(owner[key], dict | list) and owner[key] and chance.random() < 0.85:
            owner = owner[key]
            key = chance.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
        owner[key] = chance.choice([None, -1, 10**30, 1.5, "x", "", [], {}, True, [[]], part])

    for _ in range(100):
        flipped = bytearray(packed)
        flipped[chance.randrange(len(packed))] ^= 1 << chance.randrange(8)
        for content in (bytes(flipped), with_manifest(packed, mutate)):
            with contextlib.suppress(InputError):
                store.import_project(content).study()


def test_a_damaged_project_on_disk_is_refused_and_left_untouched(project):
    path = project.folder / MANIFEST
    path.write_bytes(cut := path.read_bytes()[:-20])
    with pytest.raises(FileFormatError, match="damaged"):
        store.open_project(project.id)
    assert "damaged" in store.list_projects()[0].fault and path.read_bytes() == cut


def test_an_altered_part_is_noticed(trained):
    (trained.folder / PARTS / trained.shown.parts["model"]).write_text("{}")
    with pytest.raises(FileFormatError, match="altered"):
        trained.read(trained.shown.parts["model"])


def test_projects_are_listed_reopened_and_deleted(project):
    other = store.create("other.csv", b"a,b\n1,2\n3,4\n")
    assert {summary.name for summary in store.list_projects()} == {"items", "other"}
    store.delete(other.id)
    assert [summary.id for summary in store.list_projects()] == [project.id] and not other.folder.exists()
    assert store.open_project(project.id) is project
    for link in (other.id, "", f"../home/{project.id}"):
        with pytest.raises(InputError, match="no project at this link"):
            store.open_project(link)
