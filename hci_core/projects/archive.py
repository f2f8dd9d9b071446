"""A project as one file: a zip of its manifest and parts."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hci_core.errors import FileFormatError, InputError
from hci_core.projects import manifest
from hci_core.projects.folder import MANIFEST, PARTS, damaged, read_part, write_part
from hci_core.projects.manifest import State
from hci_core.projects.project import Project

SUFFIX = ".lens"
MAX_UNPACKED = 1000 * 2**20
MAX_PART = 250 * 2**20
MAX_MANIFEST = 50 * 2**20


def pack(project: Project) -> bytes:
    packed = io.BytesIO()
    with project.lock, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.dump(project.state))
        for part in sorted(project.state.parts):
            archive.writestr(f"{PARTS}/{part}", read_part(project.folder, part))
    return packed.getvalue()


def unpack(content: bytes, folder: Path) -> State:
    """Write the parts into `folder`. Only those the manifest names are read, and no name in the zip becomes a path."""
    with _opened(content) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            raise _too_large(MAX_UNPACKED)
        state = manifest.parse(_read(archive, MANIFEST, MAX_MANIFEST))
        for part in state.parts:
            if write_part(folder, _read(archive, f"{PARTS}/{part}", MAX_PART)) != part:
                raise damaged("one of its parts has been altered")
    return state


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
        raise damaged("it is compressed in an unknown way")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _too_large(limit: int) -> FileFormatError:
    return FileFormatError(
        f"This project unpacks to more than the limit of {limit // 2**20:,} MB. Delete some runs and download it again."
    )
