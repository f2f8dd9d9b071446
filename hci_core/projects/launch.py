"""Start the dashboard, from a checkout or from an installed wheel."""

import os
import socket
import subprocess
import sys
from pathlib import Path

from hci_core.errors import InputError
from hci_core.projects import servers, store


def app_folder() -> Path:
    """Where `app.py`, the theme and the examples are: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" if (package / "_app").is_dir() else package.parent


def serve(port: int | None = None) -> int:
    """Run the dashboard until it is interrupted. Without a port it takes the first free one from 8501."""
    _mention_others()
    if port is not None:
        _check_port(port)
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app_folder() / "app.py")]
    if port is not None:
        command += ["--server.port", str(port)]
    return _become(command)


def _mention_others() -> None:
    if others := servers.addresses(store.home()):
        print(
            f"Choquet Lens is already running on this data folder, at {' and '.join(others)}. You can carry on there. "
            "Running another is safe too: both show the same projects, and neither overwrites the other's changes.",
            file=sys.stderr,
            flush=True,
        )


def _check_port(port: int) -> None:
    if not 0 < port < 65536:
        raise InputError(f"There is no port {port}. Choose one from 1024 to 65535.")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(f"Port {port} is taken or not allowed. Choose another, or leave --port out.") from error


def _become(command: list[str]) -> int:
    """Replace this process where the system can, so that ending the command always ends the server."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0
