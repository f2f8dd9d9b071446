"""The projects in the user's data folder: start, open, list and delete them."""

import os
import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import platformdirs

from hci_core.errors import InputError
from hci_core.projects import archive, evidence, jobs, manifest, runs
from hci_core.projects.folder import MANIFEST, PARTS, SaveError, damaged, write, write_part
from hci_core.projects.inputs import File
from hci_core.projects.manifest import State
from hci_core.projects.project import Project
from hci_core.tables import ReadOptions

HOME_VARIABLE = "CHOQUET_LENS_HOME"
_TOKEN = re.compile(r"[0-9a-f]{32}")
_open: WeakValueDictionary[Path, Project] = WeakValueDictionary()
_lock = threading.Lock()
_parse = lru_cache(maxsize=32)(manifest.parse)


@dataclass(frozen=True)
class Summary:
    id: str
    name: str
    changed: datetime
    n_runs: int


def home() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_data_path("choquet-lens", appauthor=False))


def create(
    file_name: str,
    content: bytes,
    *,
    options: ReadOptions | None = None,
    hierarchy_text: str | None = None,
    name: str | None = None,
) -> Project:
    """A new project from a table's file. If the file cannot be read, nothing is left behind."""
    options = options or ReadOptions()
    with _new_folder() as folder:
        table = File(file_name, write_part(folder, content))
        survey = None if hierarchy_text else evidence.guess_survey(folder, table, options)
        text = hierarchy_text or evidence.load(folder, table, options, survey).starter_text
        state = State(name or Path(file_name).stem, table, options, text, text, survey)
        write(folder / MANIFEST, manifest.dump(state))
    return open_project(folder.name)


def import_project(content: bytes) -> Project:
    """A new project from a downloaded one, which must prove sound from its table to its last model."""
    with _new_folder() as folder:
        project = Project(folder, archive.unpack(content, folder))
        _verify(project)
        write(folder / MANIFEST, manifest.dump(project.state))
    return open_project(folder.name)


def _verify(project: Project) -> None:
    try:
        for inputs in (project.inputs, *(run.inputs for run in project.runs)):
            table, _ = evidence.table_and_tree(project.folder, inputs)
            if any(max(answer.first, answer.second) >= len(table) for answer in inputs.opinions.answers):
                raise InputError("an answer names a row that the table lacks")
        for run in project.runs:
            opened = runs.OpenRun(project, run)
            _ = opened.model, opened.curves, opened.held_out
    except (ValueError, TypeError) as error:
        raise damaged(str(error).rstrip(".")) from error


def open_project(project_id: str) -> Project:
    """Everyone in this process gets the same object, brought up to date with what another process may have saved."""
    folder = _folder(project_id)
    with _lock:
        if (project := _open.get(folder)) is None:
            project = _open[folder] = Project(folder, _state(folder))
            return project
    with project.lock:
        project.state = _state(folder)
    return project


def recent(most: int = 20) -> list[Summary]:
    """The latest changed first. Projects that do not open are passed over and left as they are."""
    changed = {}
    for path in home().glob(f"*/{MANIFEST}"):
        with suppress(OSError):
            changed[path.parent.name] = path.stat().st_mtime
    found: list[Summary] = []
    for project_id in sorted(changed, key=changed.__getitem__, reverse=True):
        with suppress(InputError):
            state = _state(_folder(project_id))
            found.append(Summary(project_id, state.name, datetime.fromtimestamp(changed[project_id]), len(state.runs)))
        if len(found) == most:
            break
    return found


def delete(project_id: str) -> None:
    folder = _folder(project_id)
    jobs.cancel_all(project_id)
    try:
        (folder / MANIFEST).unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(error) from error
    shutil.rmtree(folder, ignore_errors=True)


def _folder(project_id: str) -> Path:
    if not _TOKEN.fullmatch(project_id):
        raise _missing()
    return home() / project_id


def _state(folder: Path) -> State:
    try:
        return _parse((folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        raise _missing() from None
    except OSError as error:
        raise InputError(f"This project cannot be read ({error.strerror}). Check the data folder.") from error


def _missing() -> InputError:
    return InputError("There is no project at this link: it was deleted, or is on another computer.")


@contextmanager
def _new_folder() -> Iterator[Path]:
    """The folder's name is the secret in the project's link."""
    folder = home() / secrets.token_hex(16)
    try:
        folder.mkdir(mode=0o700, parents=True)
        (folder / PARTS).mkdir()
        yield folder
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise SaveError(error) from error
        raise
