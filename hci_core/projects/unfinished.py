"""A note on disk for each job under way: it keeps the job's parts, and tells of a job that died with its server."""

import contextlib
import json
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hci_core.projects.folder import SaveError, to_json, write

_JOBS = "jobs"


class JobNote:
    """The server holds the note's lock while the job lasts, and the system frees it if the server dies."""

    def __init__(self, folder: Path, title: str, parts: Collection[str]) -> None:
        self._path = folder / _JOBS / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self._path)
        try:
            self._path.parent.mkdir(exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            raise SaveError(error) from error
        try:
            write(self._path, to_json({"title": title, "parts": sorted(parts)}))
        except SaveError:
            self.close()
            raise

    def close(self) -> None:
        _remove(self._path, self._lock)


@dataclass(frozen=True)
class LostJob:
    title: str
    path: Path

    def dismiss(self) -> None:
        _remove(self.path, _lock_of(self.path))


def lost_jobs(folder: Path) -> list[LostJob]:
    """The jobs whose server ended before they did, until each is dismissed."""
    lost = []
    for path, note in _notes(folder).items():
        with contextlib.suppress(Timeout, OSError), _lock_of(path).acquire(blocking=False):
            if path.exists():  # Or its job has just ended well.
                lost.append(LostJob(note["title"], path))
    return lost


def parts_needed(folder: Path) -> set[str]:
    return {part for note in _notes(folder).values() for part in note["parts"]}


def _notes(folder: Path) -> dict[Path, Any]:
    notes = {}
    for path in sorted((folder / _JOBS).glob("*.json")):
        with contextlib.suppress(OSError, ValueError):
            notes[path] = json.loads(path.read_bytes())
    return notes


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), thread_local=False)


def _remove(path: Path, lock: FileLock) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
    lock.release()
    with contextlib.suppress(OSError):
        path.with_suffix(".lock").unlink()
