"""Write shapes into the hierarchy file. Those that a run already has do not put it out of date."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hci_core.errors import InputError
from hci_core.estimators.model_format import with_checkup, with_hierarchy
from hci_core.hierarchy.editing import drop_criterion, set_criterion, write_shapes
from hci_core.projects.project import Project
from hci_core.projects.state import Run
from hci_core.tables.text import quoted

_STATED = ", shapes stated"
_WRITE = "Write the shapes into the hierarchy"


def unwritten(project: Project, shapes: Mapping[str, str]) -> dict[str, str]:
    """Those whose criteria are still in the hierarchy, and still left to the data."""
    criteria = project.hierarchy.criteria
    free = {name for name, criterion in criteria.items() if criterion.is_shape_open}
    return {name: shape for name, shape in shapes.items() if name in free}


def state_shapes(project: Project, run: Run, shapes: Mapping[str, str], label: str = _WRITE) -> None:
    """The model already has these shapes, so a run that matched the old text is kept again under the new one."""
    with project.change(label):
        _need_sound_draft(project)
        run, shapes = project.run(run.id), unwritten(project, shapes)
        if not shapes:
            return
        text = write_shapes(project.draft, shapes)
        if error := project.data.fault(text):
            raise error
        if not project.changes_since(run):
            _keep_again(project, run, shapes, text)
        project.set_hierarchy(text)


def state(project: Project, name: str, settings: Mapping[str, Any] | None, label: str) -> None:
    """Give a criterion these settings, or with None take it out of the tree. The model must then be trained again."""
    with project.change(label):
        _need_sound_draft(project)
        if name not in project.hierarchy.criteria:
            raise InputError(f"{quoted(name)} is no longer in the hierarchy. Train again.")
        draft = project.draft
        text = drop_criterion(draft, name) if settings is None else set_criterion(draft, name, **settings)
        if error := project.data.fault(text):
            raise error
        project.set_hierarchy(text)


def _need_sound_draft(project: Project) -> None:
    if project.draft_error:
        raise InputError("The hierarchy has an error. Mend it on the Hierarchy page first.")


def _keep_again(project: Project, run: Run, shapes: Mapping[str, str], text: str) -> None:
    results = {name: project.read(part) for name, part in run.parts.items()}
    model = with_hierarchy(results["model"], lambda written: write_shapes(written, shapes))
    results["model"] = with_checkup(model, lambda checkup: checkup.stated(shapes))
    inputs = replace(run.inputs, hierarchy_text=text)
    name = f"{run.name.removesuffix(_STATED)}{_STATED}"
    again = project.add_run(inputs, results, run.settings, name=name, stopped=run.stopped)
    for kind, attachment in run.attachments.items():
        project.attach(kind, project.read(attachment.part), run=again)
