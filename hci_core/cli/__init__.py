"""The `choquet-lens` command. Its result goes to stdout, and all else to stderr."""

import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence

from hci_core.cli.arguments import parse
from hci_core.cli.streams import abandon_stdout, tell
from hci_core.errors import DataWarning, InputError

BAD_INPUT = 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports of a program that these signals end.


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        try:
            return _run(parse(argv))
        finally:
            sys.stdout.flush()
    except InputError as error:
        tell(f"Error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        abandon_stdout()
        return _PIPE_CLOSED


def _run(arguments: Namespace) -> int:
    """Imports wait until here, so that help and mistakes in the arguments are answered at once."""
    if arguments.command is None:
        from hci_core.projects.launch import serve

        return serve(arguments.port)
    from hci_core.cli import commands

    with warnings.catch_warnings(action="ignore", category=DataWarning):  # The commands tell these in their own words.
        getattr(commands, arguments.command)(arguments)
    return 0
