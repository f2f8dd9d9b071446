import pytest

from hci_core import InputError
from hci_core.projects import runs, shapes, store
from tests.present.specimens import ROOMS, specimen

CHOSEN = {"temperature": "peak", "noise": "decreasing"}


@pytest.fixture
def project():
    study, training = specimen("rooms")
    made = store.create("rooms.csv", study.table.to_csv(index=False).encode(), hierarchy_text=f"# Mine{ROOMS}")
    made.attach("extra", [1], run=runs.keep(made, training.model, made.inputs, {}))
    return made


def test_stating_the_shapes_keeps_the_model_current_with_all_that_was_measured(project):
    before = runs.OpenRun(project, project.shown)
    shapes.state_shapes(project, project.shown, CHOSEN)
    after = runs.OpenRun(project, project.shown)
    assert project.draft.startswith("# Mine")
    assert project.hierarchy.criteria["temperature"].shape == "peak"
    assert project.changes_since(project.shown) == []
    assert after.model.hierarchy_ == project.hierarchy
    assert after.node_scores.equals(before.node_scores)
    assert project.attached("extra", run=project.shown) == [1]


def test_later_edits_win_and_an_old_run_stays_out_of_date(project):
    project.set_hierarchy(ROOMS.replace("{unit: dB}", "{shape: valley}"))
    shapes.state_shapes(project, project.shown, CHOSEN)
    assert [project.hierarchy.criteria[name].shape for name in CHOSEN] == ["peak", "valley"]
    assert project.changes_since(project.shown) == ["tree"]


def test_a_draft_with_an_error_is_not_overwritten(project):
    project.set_hierarchy("tree: [")
    with pytest.raises(InputError, match="Mend it"):
        shapes.state_shapes(project, project.shown, CHOSEN)
    assert project.draft == "tree: ["
