"""A project on disk: one small manifest, and parts named by the hash of their content.

Parts are written first and never change; the manifest is then replaced in one step. So whenever the power or the disk
gives out, the manifest on disk is whole and so is everything it names.
"""

import contextlib
import hashlib
import json
import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from hci_core.errors import FileFormatError, InputError
from hci_core.files import write_atomically

MANIFEST = "project.json"
PARTS = "parts"


class SaveError(InputError):
    """A change could not be written, so it was not made."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(
            f"This change could not be saved ({cause.strerror or cause}). Your earlier work is safe. "
            "Free some disk space, or check that the data folder can be written to, and try again."
        )


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def to_json(value: Any, *, indent: int | None = None) -> bytes:
    """Strict JSON. Arrays become lists, and numbers that are not finite become null."""
    return json.dumps(_plain(value), indent=indent, allow_nan=False).encode()


def from_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise damaged("part of it cannot be read") from error


def damaged(cause: str) -> FileFormatError:
    return FileFormatError(f"This project is damaged: {cause}. It was left untouched; open another copy of it.")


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
        raise damaged("one of its parts is missing") from error
    if digest(content) != name:
        raise damaged("one of its parts has been altered")
    return content


def remove_parts(folder: Path, names: Collection[str]) -> None:
    for name in names:
        with contextlib.suppress(OSError):  # A leftover costs only space.
            (folder / PARTS / name).unlink()


def write(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise SaveError(error) from error


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
