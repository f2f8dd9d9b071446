"""The examples that ship with the product: NAME.yaml, whose first line is "# Title: description", and NAME.csv."""

from dataclasses import dataclass
from pathlib import Path

from hci_core.projects import store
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


def examples() -> dict[str, Example]:
    found = {}
    for path in sorted((app_folder() / "hierarchies").glob("*.yaml")):
        first_line = path.read_text(encoding="utf-8").partition("\n")[0]
        title, _, description = first_line.removeprefix("# ").partition(": ")
        found[path.stem] = Example(path, title, description)
    return found
