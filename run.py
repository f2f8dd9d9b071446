"""Install what is needed into .venv, then open the dashboard or run the tests.

python3 run.py [ARGUMENTS]         the dashboard, or any `choquet-lens` command
python3 run.py test [ARGUMENTS]    the tests, on several cores; arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
# The headless shell comes first: it draws the same pages, and spends no time on a window around them.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# A worker with its server and browser takes about 2 GB and 20 s to start, so more than four gain little.
WORKERS = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")
NO_BROWSER = "The browser tests need Chromium or Chrome. Install one, and put it on PATH or its path in CHROMIUM."


def find_browser() -> "str | None":
    return next(filter(None, map(shutil.which, (os.environ.get("CHROMIUM", ""), *BROWSERS))), None)


def succeeds(*command: str) -> bool:
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def install(*, for_tests: bool) -> None:
    """Install once; a stamp of the dependency lists makes later starts immediate."""
    requirements = (ROOT / "requirements.txt").read_text(encoding="utf-8")
    wanted = hashlib.sha256(requirements.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / ("installed-for-tests" if for_tests else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. The first time takes a few minutes.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS) and not succeeds(sys.executable, "-m", "venv", str(VENV)):
        sys.exit("Could not create .venv. On Debian or Ubuntu, install the package python3-venv and try again.")
    torch = next(line for line in requirements.splitlines() if line.startswith("torch"))
    for packages in ([torch], ["-e", ".[test]" if for_tests else "."]):
        if not succeeds(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", *packages):
            sys.exit("The installation failed; pip's reason is above. Run this command again to resume.")
    stamp.write_text(wanted)


def install_browser() -> None:
    if find_browser():
        return
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "-n", "apt-get"]
        if shutil.which(apt[0]) and succeeds(*apt, "update"):
            for package in ("chromium-headless-shell", "chromium"):
                if succeeds(*apt, "install", "-y", "--no-install-recommends", package, "fonts-dejavu-core"):
                    break
    if not find_browser():
        sys.exit(NO_BROWSER)


def pytest_arguments(arguments: "list[str]") -> "list[str]":
    """Add parallel workers, unless tests are picked by file or name, or their output is to be seen as it comes."""
    picked = any(argument.endswith(".py") or "::" in argument or argument.startswith("-k") for argument in arguments)
    return arguments if picked or "-s" in arguments else [*WORKERS, *arguments]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Choquet Lens needs Python 3.11 or newer.")
    testing = arguments[:1] == ["test"]
    install(for_tests=testing)
    if testing:
        install_browser()
        return subprocess.call([PYTHON, "-m", "pytest", *pytest_arguments(arguments[1:])], cwd=ROOT)
    command = [str(PROGRAMS / "choquet-lens"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
