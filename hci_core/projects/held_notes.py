"""A note on disk whose writer holds its lock. The system frees the lock if the writer dies, which others can tell."""

import contextlib
import json
import secrets
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hci_core.projects.folder import SaveError, to_json, write


class HeldNote:
    def __init__(self, folder: Path, content: Any) -> None:
        self._path = folder / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self._path)
        try:
            folder.mkdir(exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            raise SaveError(error) from error
        try:
            write(self._path, to_json(content))
        except SaveError:
            self.close()
            raise

    def close(self) -> None:
        _remove(self._path, self._lock)


def notes_in(folder: Path) -> dict[Path, Any]:
    notes = {}
    for path in sorted(folder.glob("*.json")):
        with contextlib.suppress(OSError, ValueError):
            notes[path] = json.loads(path.read_bytes())
    return notes


def is_abandoned(path: Path) -> bool:
    with contextlib.suppress(Timeout, OSError), _lock_of(path).acquire(blocking=False):
        return path.exists()  # Or its writer has just closed it.
    return False


def remove(path: Path) -> None:
    _remove(path, _lock_of(path))


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), thread_local=False)


def _remove(path: Path, lock: FileLock) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
    lock.release()
    with contextlib.suppress(OSError):
        path.with_suffix(".lock").unlink()
