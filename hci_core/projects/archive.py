"""A project as one file: a zip of its manifest and parts."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from hci_core.errors import FileFormatError, InputError
from hci_core.projects import manifest
from hci_core.projects.folder import MANIFEST, PARTS, DamagedError, read_part, write_part
from hci_core.projects.project import Project
from hci_core.projects.state import State

SUFFIX = ".lens"
MAX_UNPACKED = 1000 * 2**20
MAX_PART = 250 * 2**20
MAX_MANIFEST = 50 * 2**20


def pack(project: Project) -> bytes:
    """Without its history, so that whoever gets the file cannot bring back a deleted run or an earlier table."""
    packed = io.BytesIO()
    with project.unchanging(), zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        project.refresh()
        state = _without_history(project.state)
        archive.writestr(MANIFEST, manifest.dump(state))
        for part in sorted(state.parts):
            archive.writestr(f"{PARTS}/{part}", read_part(project.folder, part))
    return packed.getvalue()


def unpack(content: bytes, folder: Path) -> State:
    """Write the parts into `folder`. Only those the manifest names are read, and no name in the zip becomes a path."""
    with _opened(content) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            raise _too_large(MAX_UNPACKED)
        state = _without_history(manifest.parse(_read(archive, MANIFEST, MAX_MANIFEST)))
        for part in state.parts:
            if write_part(folder, _read(archive, f"{PARTS}/{part}", MAX_PART)) != part:
                raise DamagedError("one of its parts has been altered")
    return state


def _without_history(state: State) -> State:
    return replace(state, undo=(), redo=())


@contextmanager
def _opened(content: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise FileFormatError(
            "This is not a Choquet Lens project, or it is damaged. Choose a file saved with “Download project”."
        ) from error


def _read(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > limit:
        raise _too_large(limit)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack without a bound.
        raise DamagedError("it is compressed in an unknown way")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _too_large(limit: int) -> FileFormatError:
    return FileFormatError(
        f"This project unpacks to more than the limit of {limit // 2**20:,} MB. Delete some runs and download it again."
    )
