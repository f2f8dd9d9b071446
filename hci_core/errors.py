"""What the product raises and warns of. Every message names the cause and the cure."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user supplied cannot be used."""


class HierarchyError(InputError):
    """A fault in a hierarchy. `line` counts from 1, and is None where the hierarchy has no text."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}: {message}")
        self.message = message
        self.line = line

    def __reduce__(self) -> tuple[type, tuple[str, int | None]]:
        return type(self), (self.message, self.line)


class DataError(InputError):
    """A table cannot be read, or does not hold what is asked of it."""


class FileFormatError(InputError):
    """A model or project file is damaged, invalid, or from a newer release."""


class DataWarning(UserWarning):
    """The result stands, but something in the data limits how far it can be trusted."""


def did_you_mean(word: object, choices: Iterable[object]) -> str:
    """A sentence to append to a message, with its leading space; empty when no choice is close."""
    folded = {str(choice).casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(word).casefold(), folded, n=1)
    return f' Did you mean "{folded[close[0]]}"?' if close else ""
