"""Which dashboards are running on a data folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from hci_core.projects.folder import SaveError
from hci_core.projects.held_notes import HeldNote, is_abandoned, notes_in, remove

_SERVERS = "servers"


@contextmanager
def serving(home: Path, address: str) -> Iterator[None]:
    """Be listed by `addresses` meanwhile. A folder that cannot be written to is served all the same."""
    with ExitStack() as stack:
        with suppress(OSError, SaveError):
            home.mkdir(parents=True, exist_ok=True)
            stack.callback(HeldNote(home / _SERVERS, address).close)
        yield


def addresses(home: Path) -> list[str]:
    """It also clears away the notes of servers that were killed."""
    for path in filter(is_abandoned, notes_in(home / _SERVERS)):
        remove(path)
    return sorted(address for path, address in notes_in(home / _SERVERS).items() if not is_abandoned(path))
