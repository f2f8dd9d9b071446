"""The versioned JSON that holds a project's state. `docs/projects.md` describes the format."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from hci_core.errors import FileFormatError, InputError
from hci_core.projects import version_1
from hci_core.projects.folder import DamagedError, from_json, to_json
from hci_core.projects.inputs import parsed
from hci_core.projects.state import State, fields_from

FORMAT = "choquet-lens-project"
VERSION = 2


def dump(state: State) -> bytes:
    return to_json({"format": FORMAT, "version": VERSION, **vars(state)})


def values_of(content: bytes) -> dict[str, Any]:
    """The manifest's JSON in the present format, with nothing checked but its version."""
    values = from_json(content)
    if not isinstance(values, dict) or values.pop("format", None) != FORMAT:
        raise FileFormatError("This is not a Choquet Lens project. Choose a file saved with “Download project”.")
    version = values.pop("version", None)
    if type(version) is not int or version < 1:
        raise DamagedError("it has no valid format version")
    if version > VERSION:
        raise FileFormatError(
            f"This project was saved by a newer Choquet Lens (format {version}; this one reads up to {VERSION}). "
            "It was left untouched; upgrade to open it."
        )
    return version_1.upgraded(values) if version == 1 else values


def parse(content: bytes) -> State:
    """A state from format 1 still needs `version_1.settled`, which reads its table."""
    values = values_of(content)
    if fault := next(_validator().iter_errors(values), None):
        raise DamagedError(f"the entry {fault.json_path[:80]} is not valid")
    try:
        return _checked(State(**fields_from(values)))
    except InputError as error:
        raise DamagedError(str(error).rstrip(".")) from error


@cache
def _validator() -> Any:
    from jsonschema import Draft4Validator  # The draft in which 1.0 is not an integer.

    return Draft4Validator(json.loads(Path(__file__).with_name("schema.json").read_bytes()))


def _checked(state: State) -> State:
    ids = [run.id for run in state.runs]
    shows_one = state.shown in ids if ids else state.shown is None
    if len(set(ids)) < len(ids) or max(ids, default=0) > state.last_run or not shows_one:
        raise InputError("its runs are numbered wrongly")
    if any(row >= len(state.identities) for said in (state.opinions, *state.kept_apart.values()) for row in said.rows):
        raise InputError("an answer or a rating names no row")
    for text in {state.hierarchy_text, *state.remembered.values(), *(run.hierarchy_text for run in state.runs)}:
        parsed(text)
    return state
