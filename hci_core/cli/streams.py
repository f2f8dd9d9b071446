"""Writing to stdout, stderr and files."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from hci_core.errors import InputError
from hci_core.files import write_atomically

_LOG_EVERY = 10  # Seconds between lines of progress in a log. A shorter run writes none.


def tell(*lines: object) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def print_bytes(content: bytes) -> None:
    """UTF-8 whatever the locale, so that a name never fails to print."""
    try:
        rest = memoryview(content)
        while rest:  # An unbuffered stream may take only a part.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        abandon_stdout()
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"The result cannot be written: {error.strerror}. Send it elsewhere.") from None


def abandon_stdout() -> None:
    """Python flushes it again on exit, which would print a second complaint."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_text(text: str) -> None:
    print_bytes(f"{text}\n".encode())


def print_json(content: Any) -> None:
    print_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False))


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Progress that overwrites itself on a terminal. Elsewhere, a long run writes a line now and then."""
    logged = time.monotonic()

    def show(text: str) -> None:
        nonlocal logged
        if sys.stderr.isatty():
            print(f"\r{text:<60}\r", end="", file=sys.stderr, flush=True)
        elif text and time.monotonic() - logged >= _LOG_EVERY:
            logged = time.monotonic()
            tell(text)

    try:
        yield show
    finally:
        show("")


def check_output(output: Path, inputs: Iterable[Path | None]) -> None:
    """Before any slow work: refuse a place that cannot be written, or that holds something we read."""
    with _writing(output):
        if any(path and path.exists() and output.exists() and output.samefile(path) for path in inputs):
            raise InputError(f'"{output}" is one of the inputs, and would be overwritten. Give -o another name.')
        if output.exists() and not output.is_file():
            raise InputError(f'"{output}" is a folder or a device. Give -o the name of a file.')
        if not (folder := Path(os.path.realpath(output)).parent).is_dir():
            raise InputError(f'There is no folder "{folder}". Create it, or give -o another name.')


def write_output(output: Path, content: bytes) -> None:
    """Whole or not at all. A link stays a link, and what it points to is replaced."""
    with _writing(output):
        write_atomically(Path(os.path.realpath(output)), content)


@contextlib.contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f'"{output}" cannot be written: {error.strerror}. Give -o another place.') from None
