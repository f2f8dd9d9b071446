"""The projects in the user's data folder: start, open, list and delete them."""

import csv
import io
import os
import re
import secrets
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import platformdirs

from hci_core.errors import DataError, InputError
from hci_core.files import sync_folder
from hci_core.hierarchy.editing import starter_text
from hci_core.hierarchy.parts import unused_name
from hci_core.projects import archive, data, evidence, jobs, manifest, runs
from hci_core.projects.folder import (
    MANIFEST,
    PARTS,
    DamagedError,
    SaveError,
    locked,
    missing,
    read_manifest,
    write,
    write_part,
)
from hci_core.projects.project import Project
from hci_core.projects.state import State
from hci_core.projects.stored_table import File, StoredTable
from hci_core.projects.table_edits import TableEdits
from hci_core.tables import ReadOptions, text_key
from hci_core.tables.text import cell_text

HOME_VARIABLE = "CHOQUET_LENS_HOME"
_TOKEN = re.compile(r"[0-9a-f]{32}")
_open: WeakValueDictionary[Path, Project] = WeakValueDictionary()
_lock = threading.Lock()


@dataclass(frozen=True)
class Summary:
    """`fault` says why the project does not open, if that shows at a glance."""

    id: str
    name: str
    changed: datetime
    file: str = ""
    n_runs: int = 0
    fault: str | None = None

    def matches(self, search: str) -> bool:
        """Whether its name or its file's holds each word."""
        return all(word in f"{self.name} {self.file}".casefold() for word in search.casefold().split())


def home() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_data_path("choquet-lens", appauthor=False))


def create(
    file_name: str,
    content: bytes,
    *,
    options: ReadOptions | None = None,
    hierarchy_text: str | None = None,
    name: str | None = None,
    edits: TableEdits | None = None,
) -> Project:
    """A new project from a table's file. If the file cannot be read, nothing is left behind."""
    with _new_folder() as folder:
        file = File(file_name, write_part(folder, content))
        table = data.resolved(folder, StoredTable(file, options or ReadOptions(), edits=edits or TableEdits()))
        if not hierarchy_text:
            table = data.with_survey_guessed(folder, table)
        text = hierarchy_text or data.load(folder, table).starter_text
        write(folder / MANIFEST, manifest.dump(State(name or Path(file_name).stem, table, text, text)))
    return open_project(folder.name)


def create_blank(name: str, alternatives: Sequence[str], criteria: Sequence[tuple[str, str]]) -> Project:
    """A new project with an empty grid to fill in. Each criterion is a name and "number", "date" or "text"."""
    rows = [text for text in map(cell_text, alternatives) if text]
    columns = tuple((cell_text(column), kind) for column, kind in criteria if cell_text(column))
    if not rows or not columns:
        raise DataError("Name at least one alternative and one criterion. You can add more later.")
    if len({text_key(column) for column, _ in columns}) < len(columns):
        raise DataError("Two criteria have the same name. Rename one.")
    header, text = unused_name("Name", dict(columns)), io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([cell] for cell in (header, *rows))
    options = ReadOptions(encoding="utf-8", separator=",", header_row=1, transpose=False, types={header: "text"})
    return create(
        "Typed table.csv",
        text.getvalue().encode(),
        options=replace(options, keep_rows=tuple(range(2, len(rows) + 2))),
        hierarchy_text=starter_text(dict(columns), id=header),
        name=name.strip() or None,
        edits=TableEdits(added_columns=columns),
    )


def import_project(content: bytes) -> Project:
    """A new project from a downloaded one, which must prove sound from its table to its last model."""
    with _new_folder() as folder:
        write(folder / MANIFEST, manifest.dump(archive.unpack(content, folder)))
        _verify(folder)
    return open_project(folder.name)


def _verify(folder: Path) -> None:
    try:
        project = Project(folder)
        for inputs in (project.inputs, *(run.inputs for run in project.runs)):
            table, _ = evidence.table_and_tree(folder, inputs)
            if any(max(answer.rows) >= len(table) for answer in inputs.opinions.answers):
                raise InputError("an answer names a row that the table lacks")
        for run in project.runs:
            opened = runs.OpenRun(project, run)
            _ = opened.model, opened.curves, opened.held_out
    except DamagedError:
        raise
    except (ValueError, TypeError, OverflowError) as error:
        raise DamagedError(str(error).rstrip(".")) from error


def open_project(project_id: str) -> Project:
    """Everyone in this process gets the same object, brought up to date with what another process may have saved."""
    folder = _folder(project_id)
    with _lock:
        project = _open.get(folder)
    if project is not None:
        project.refresh()
        return project
    project = Project(folder)
    with _lock:
        return _open.setdefault(folder, project)


def list_projects(search: str = "") -> list[Summary]:
    """Every project whose name or file holds each word of `search`, the latest changed first."""
    found = []
    for path in home().glob(f"*/{MANIFEST}"):
        with suppress(OSError):  # It was deleted just now.
            if _TOKEN.fullmatch(path.parent.name):
                found.append(_summary(path.parent, path.stat().st_mtime_ns))
    matching = [summary for summary in found if summary.matches(search)]
    return sorted(matching, key=lambda summary: summary.changed, reverse=True)


@lru_cache(maxsize=4096)
def _summary(folder: Path, modified: int) -> Summary:
    """Reads no table and checks little, so that a long list is quick."""
    changed = datetime.fromtimestamp(modified / 1e9)
    try:
        values = manifest.values_of(read_manifest(folder))
        name, file, count = values["name"], values["table"]["file"]["name"], len(values["runs"])
    except InputError as error:
        return Summary(folder.name, "A project that does not open", changed, fault=str(error))
    except (LookupError, TypeError):
        return Summary(
            folder.name, "A project that does not open", changed, fault=str(DamagedError("it lacks an entry"))
        )
    return Summary(folder.name, str(name), changed, str(file), count)


def delete(project_id: str) -> None:
    folder = _folder(project_id)
    jobs.cancel_all(project_id)
    if not folder.is_dir():
        return
    try:
        with locked(folder):
            (folder / MANIFEST).unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(error) from error
    shutil.rmtree(folder, ignore_errors=True)


def _folder(project_id: str) -> Path:
    if not _TOKEN.fullmatch(project_id):
        raise missing()
    return home() / project_id


@contextmanager
def _new_folder() -> Iterator[Path]:
    """The folder's name is the secret in the project's link."""
    folder = home() / secrets.token_hex(16)
    try:
        folder.mkdir(mode=0o700, parents=True)
        (folder / PARTS).mkdir()
        sync_folder(folder.parent)
        yield folder
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise SaveError(error) from error
        raise
