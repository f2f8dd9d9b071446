"""Comparisons, stability and suggested trees as background jobs, and their results as a project keeps them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from hci_core.projects import jobs
from hci_core.projects.manifest import Run
from hci_core.projects.runs import OpenRun

if TYPE_CHECKING:
    from hci_core.analysis.stability import Stability
    from hci_core.analysis.study import Study

STABILITY = "stability"
_LARGE = 20_000  # Rows from which a fit takes seconds, and its results vary little.
Callback = Callable[[Any], bool]


def stability_job(run: Run) -> str:
    return f"{STABILITY} {run.id}"


def refits_for(opened: OpenRun) -> int:
    return 100 if len(opened.table) < _LARGE and opened.run.settings.get("optimizer") != "adam" else 30


def start_stability(opened: OpenRun) -> jobs.Job:
    """The job has an item for each refit. Its result says whether there were enough to keep."""
    project, run = opened.project, opened.run

    def save(record: dict[str, Any] | None) -> bool:
        if record:
            project.attach(STABILITY, record, run=run)
        return bool(record)

    task = partial(_bootstrap, opened.study, opened.model.to_dict(), refits_for(opened))
    return jobs.start(project.id, stability_job(run), task, save=save)


def _bootstrap(study: "Study", model: dict[str, Any], refits: int, *, callback: Callback) -> dict[str, Any] | None:
    from hci_core.analysis.stability import bootstrap
    from hci_core.estimators import model_from_dict

    found = bootstrap(study, model_from_dict(model), refits, callback=callback)
    return found.to_dict() if found else None


def stability_of(opened: OpenRun) -> "Stability | None":
    attachment = opened.run.attachments.get(STABILITY)
    if attachment is None:
        return None
    from hci_core.analysis.stability import Stability

    return opened.cached(
        (STABILITY, attachment.part), lambda: Stability(opened.model, opened.project.read(attachment.part))
    )
