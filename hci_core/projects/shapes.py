"""Write the shapes that a run chose into the hierarchy file, without putting that run out of date."""

from collections.abc import Mapping
from dataclasses import replace

from hci_core.errors import InputError
from hci_core.estimators.model_format import with_hierarchy
from hci_core.hierarchy.editing import write_shapes
from hci_core.projects.project import Project
from hci_core.projects.state import Run


def unwritten(project: Project, shapes: Mapping[str, str]) -> dict[str, str]:
    """Those whose criteria are still in the hierarchy, and still left to the data."""
    criteria = project.hierarchy.criteria
    free = {name for name, criterion in criteria.items() if criterion.shape == "auto" and not criterion.points}
    return {name: shape for name, shape in shapes.items() if name in free}


def state_shapes(project: Project, run: Run, shapes: Mapping[str, str]) -> None:
    """The model already has these shapes, so a run that matched the old text is kept again under the new one."""
    with project.change("Write the shapes into the hierarchy"):
        if project.draft_error:
            raise InputError("The hierarchy has an error. Mend it on the Hierarchy page first.")
        run, shapes = project.run(run.id), unwritten(project, shapes)
        if not shapes:
            return
        text = write_shapes(project.draft, shapes)
        if error := project.data.fault(text):
            raise error
        if not project.changes_since(run):
            _keep_again(project, run, shapes, text)
        project.set_hierarchy(text)


def _keep_again(project: Project, run: Run, shapes: Mapping[str, str], text: str) -> None:
    results = {name: project.read(part) for name, part in run.parts.items()}
    results["model"] = with_hierarchy(results["model"], lambda written: write_shapes(written, shapes))
    inputs = replace(run.inputs, hierarchy_text=text)
    again = project.add_run(inputs, results, run.settings, name=f"{run.name}, shapes stated", stopped=run.stopped)
    for name, attachment in run.attachments.items():
        project.attach(name, project.read(attachment.part), run=again)
