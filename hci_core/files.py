"""Reading a file with a plain refusal, and writing one whole or not at all."""

import contextlib
import os
import secrets
import stat
import time
from pathlib import Path

from hci_core.errors import InputError

# Windows refuses to replace a file while a reader, often a virus scanner, holds it. These are the seconds to wait
# before each further try: longer outlasts more readers, and delays the refusal when the file really is out of bounds.
_WAITS = (0.01, 0.03, 0.1, 0.3, 1.0) if os.name == "nt" else ()


def read_file(path: str | os.PathLike[str], fault: type[InputError], *, most: int | None = None) -> bytes:
    """At most one byte more than `most`, so that the caller sees a file past its limit without holding all of it."""
    if not isinstance(path, str | os.PathLike):
        raise fault(f"Expected the path of a file, not a {type(path).__name__}.")
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(-1 if most is None else most + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise fault(f'Cannot read "{path}": {getattr(error, "strerror", error)}. Check the path.') from None


def write_atomically(path: Path, content: bytes) -> None:
    """If this raises an OSError, whatever was at `path` is still there. If it returns, the content is on the disk.

    A symbolic link is written through, and a file that is replaced keeps its permissions.
    """
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        mode = _permissions(target)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            with contextlib.suppress(OSError):  # Some file systems have no permissions.
                draft.chmod(mode)
        _replace(draft, target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut, where the system offers that."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _permissions(path: Path) -> int | None:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except FileNotFoundError:
        return None


def _replace(draft: Path, target: Path) -> None:
    for wait in _WAITS:
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)
