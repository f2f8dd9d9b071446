"""Reading a workbook in a process of its own, with bounds on its memory and time."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from hci_core.sheets.book import Book, read_book
from hci_core.sheets.sheet import TooLargeError

# Each bound is a base, and a part that grows with the unpacked file. More admits emptier sheets, at the server's cost.
_BASE_MEMORY, _MEMORY_PER_BYTE = 2**30, 24
_BASE_SECONDS, _SECONDS_PER_BYTE = 60, 2e-6
_BASE_CELLS, _CELLS_PER_BYTE = 3_000_000, 0.5


class DamagedError(Exception):
    """The file is no workbook that can be opened."""


class ExhaustedError(Exception):
    """Opening the workbook took more memory or time than a table of its size would."""


def read_apart(data: bytes, wanted: str | None, *, unpacked: int, most_cells: int) -> Book:
    """As `read_book`, but whatever the file holds, this process goes on. `unpacked` is its size in bytes."""
    most_cells = min(most_cells, _BASE_CELLS + int(_CELLS_PER_BYTE * unpacked))
    request = pickle.dumps((_BASE_MEMORY + _MEMORY_PER_BYTE * unpacked, data, wanted, most_cells))
    # The process finds what this one finds, but nothing in the working folder, and skips the slow `site` module.
    folders = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    command = [sys.executable, "-S", "-P", "-c", f"from {__name__} import serve; serve()"]
    try:
        done = subprocess.run(
            command,
            input=request,
            capture_output=True,
            timeout=_BASE_SECONDS + _SECONDS_PER_BYTE * unpacked,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ExhaustedError from None
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        # An abort leaves no traceback. Any other end is a fault of ours or of the installation, not of the file.
        raise RuntimeError(said) if "Traceback" in said and "MemoryError" not in said else ExhaustedError(said)
    answer = pickle.loads(done.stdout)
    if isinstance(answer, Exception):
        raise answer
    return answer


def serve() -> None:
    """Answer the one request on standard input."""
    memory, *arguments = pickle.load(sys.stdin.buffer)
    _limit_memory(memory)
    answer: Book | Exception
    try:
        answer = read_book(*arguments)
    except (TooLargeError, ImportError) as error:
        answer = error
    except MemoryError:
        answer = ExhaustedError()
    except BaseException as error:  # The library's panics on a damaged file are no Exception.
        answer = DamagedError(repr(error))
    pickle.dump(answer, sys.stdout.buffer)


def _limit_memory(most: int) -> None:
    """Windows has no such limit, and macOS may refuse it. A limit that is already lower stays."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (most if soft == resource.RLIM_INFINITY else min(most, soft), hard))
