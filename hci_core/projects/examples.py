"""The examples that ship with the product: NAME.yaml, whose first line is "# Title: description", and NAME.csv."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hci_core.errors import InputError
from hci_core.projects import store
from hci_core.projects.folder import digest
from hci_core.projects.launch import app_folder
from hci_core.projects.project import Project


@dataclass(frozen=True)
class Example:
    path: Path
    title: str
    description: str

    @property
    def name(self) -> str:
        return self.path.stem

    def create(self) -> Project:
        table = self.path.with_suffix(".csv")
        text = self.path.read_text(encoding="utf-8")
        return store.create(table.name, table.read_bytes(), hierarchy_text=text, name=self.title)

    def open(self, among: Collection[str] | None = None) -> Project:
        """A copy that nobody has worked on: an earlier one if there is one, else a new one.

        On a server that others use, pass the ids of the visitor's own projects, so that no link is handed to another.
        """
        for summary in store.list_projects(self.title):
            if summary.name == self.title and (among is None or summary.id in among):
                with suppress(InputError):
                    if self._is_untouched(project := store.open_project(summary.id)):
                        return project
        return self.create()

    def _is_untouched(self, project: Project) -> bool:
        """Opening an example trains it once, so one run is no work."""
        state, table = project.state, self.path.with_suffix(".csv").read_bytes()
        is_as_shipped = state.table.file.part == digest(table) and state.draft == self.path.read_text(encoding="utf-8")
        said = state.undo or state.redo or state.identities or state.unplaced or state.pairs or state.table.edits
        measured = state.last_run > 1 or state.attachments or any(run.attachments for run in state.runs)
        return is_as_shipped and not said and not measured and not any(map(project.changes_since, state.runs))


def examples() -> dict[str, Example]:
    found = {}
    for path in sorted((app_folder() / "hierarchies").glob("*.yaml")):
        first_line = path.read_text(encoding="utf-8").partition("\n")[0]
        title, _, description = first_line.removeprefix("# ").partition(": ")
        found[path.stem] = Example(path, title, description)
    return found
