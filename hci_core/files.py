"""Reading a file with a plain refusal, and writing one whole or not at all."""

import contextlib
import os
import secrets
from pathlib import Path

from hci_core.errors import InputError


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
    """If this raises an OSError, whatever was at `path` is still there."""
    draft = path.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
