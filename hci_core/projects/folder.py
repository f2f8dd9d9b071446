"""A project on disk: one small manifest, and parts named by the hash of their content.

Parts are written first and never change; the manifest is then replaced in one step. So whenever the power or the disk
gives out, the manifest on disk is whole and so is everything it names.
"""

import contextlib
import dataclasses
import hashlib
import json
import math
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from hci_core.errors import FileFormatError, InputError
from hci_core.files import write_atomically
from hci_core.tables import ReadOptions

MANIFEST = "project.json"
PARTS = "parts"
_LOCK = "lock"
_PATIENCE = 60  # Seconds to wait for another process's change. Reading a large table anew can take a good part of it.


class SaveError(InputError):
    """A change could not be written, so it was not made."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(
            f"This change could not be saved ({cause.strerror or cause}). Your earlier work is safe. "
            "Free some disk space, or check that the data folder can be written to, and try again."
        )


class DamagedError(FileFormatError):
    """A project's files are not as they were written."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"This project is damaged: {cause}. It was left untouched; open another copy of it.")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def to_json(value: Any, *, indent: int | None = None) -> bytes:
    """Strict JSON. Records become objects, arrays lists, and numbers that are not finite null."""
    return json.dumps(_plain(value), indent=indent, allow_nan=False).encode()


def from_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise DamagedError("part of it cannot be read") from error


def write_part(folder: Path, content: bytes) -> str:
    """Store `content` and return the name to read it by."""
    name = digest(content)
    if not (folder / PARTS / name).exists():
        write(folder / PARTS / name, content)
    return name


def read_part(folder: Path, name: str) -> bytes:
    try:
        content = (folder / PARTS / name).read_bytes()
    except OSError as error:
        raise DamagedError("one of its parts is missing") from error
    if digest(content) != name:
        raise DamagedError("one of its parts has been altered")
    return content


def keep_only_parts(folder: Path, names: Collection[str]) -> None:
    """Call it while `locked`, or another's part may go before the manifest that names it is written."""
    with contextlib.suppress(OSError):  # A leftover costs only space.
        for path in (folder / PARTS).iterdir():
            if path.name not in names:
                path.unlink()


def read_manifest(folder: Path) -> bytes:
    try:
        return (folder / MANIFEST).read_bytes()
    except FileNotFoundError:
        raise missing() from None
    except OSError as error:
        raise InputError(f"This project cannot be read ({error.strerror}). Check the data folder.") from error


def missing() -> InputError:
    return InputError("There is no project at this link: it was deleted, or is on another computer.")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep out every other thread and process. The system frees the lock of one that is killed."""
    if not folder.is_dir():  # Or taking the lock would make the folder again.
        raise missing()
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=_PATIENCE)
    except Timeout:
        raise InputError("Another tab or server is busy changing this project. Try again in a moment.") from None
    except OSError as error:
        raise SaveError(error) from error
    try:
        yield
    finally:
        lock.release()


def write(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise SaveError(error) from error


def _plain(value: Any) -> Any:
    if isinstance(value, ReadOptions):  # Those that are not set are left out, so that adding one changes no file.
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
