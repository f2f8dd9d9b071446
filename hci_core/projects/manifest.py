"""The state of a project, and the versioned JSON that holds it. `docs/projects.md` describes the format."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from hci_core.errors import FileFormatError, InputError
from hci_core.projects.folder import damaged, from_json, to_json
from hci_core.projects.inputs import File, Inputs, Opinions, parsed
from hci_core.tables import ReadOptions

FORMAT = "choquet-lens-project"
VERSION = 1


@dataclass(frozen=True)
class Attachment:
    """A stored JSON result, and the fingerprint of the inputs it came from."""

    part: str
    fingerprint: dict[str, str]


@dataclass(frozen=True)
class Run:
    """One model and how it came about. `parts` names its "model" and, if it was learned, "curves" and "held_out"."""

    id: int
    name: str
    created: str
    inputs: Inputs
    settings: dict[str, Any]
    parts: dict[str, str]
    stopped: bool = False
    attachments: dict[str, Attachment] = field(default_factory=dict)

    @property
    def hierarchy_text(self) -> str:
        return self.inputs.hierarchy_text

    @property
    def seed(self) -> int | None:
        return self.settings.get("random_state")

    @property
    def stated(self) -> bool:
        """Whether the model was built from the hierarchy file alone."""
        return self.inputs.source == "stated"


@dataclass(frozen=True)
class State:
    """`opinions` are kept apart for each layout of rows, since row 7 of one sheet is not row 7 of another."""

    name: str
    table: File
    options: ReadOptions
    hierarchy_text: str
    draft: str
    survey: dict[str, Any] | None = None
    pairs: File | None = None
    source: str | None = None
    opinions: dict[str, Opinions] = field(default_factory=dict)
    runs: tuple[Run, ...] = ()
    shown: int | None = None
    last_run: int = 0
    attachments: dict[str, Attachment] = field(default_factory=dict)

    @property
    def parts(self) -> set[str]:
        """Every part that this state refers to."""
        files = [self.table, self.pairs, *(file for run in self.runs for file in (run.inputs.table, run.inputs.pairs))]
        attached = [*self.attachments.values(), *(item for run in self.runs for item in run.attachments.values())]
        named = {item.part for item in (*files, *attached) if isinstance(item, File | Attachment)}
        return named | {part for run in self.runs for part in run.parts.values()}


def dump(state: State) -> bytes:
    """Options that are not set are left out, so that a release which lacks them can still open the project."""
    values: dict[str, Any] = asdict(state) | {"options": state.options.to_dict()}
    for written, run in zip(values["runs"], state.runs, strict=True):
        written["inputs"]["options"] = run.inputs.options.to_dict()
    return to_json({"format": FORMAT, "version": VERSION, **values}, indent=1)


def parse(content: bytes) -> State:
    values = from_json(content)
    if not isinstance(values, dict) or values.pop("format", None) != FORMAT:
        raise FileFormatError("This is not a Choquet Lens project. Choose a file saved with “Download project”.")
    version = values.pop("version", None)
    if type(version) is int and version > VERSION:
        raise FileFormatError(
            f"This project was saved by a newer Choquet Lens (format {version}; this one reads up to {VERSION}). "
            "It was left untouched; upgrade to open it."
        )
    if version != VERSION:
        raise damaged("it has no valid format version")
    if fault := next(_validator().iter_errors(values), None):
        raise damaged(f"the entry {fault.json_path[:80]} is not valid")
    try:
        return _checked(_state(values))
    except InputError as error:
        raise damaged(str(error).rstrip(".")) from error


@cache
def _validator() -> Any:
    from jsonschema import Draft4Validator  # The draft in which 1.0 is not an integer.

    return Draft4Validator(json.loads(Path(__file__).with_name("schema.json").read_bytes()))


def _state(values: dict[str, Any]) -> State:
    runs = [run | {"inputs": Inputs.from_dict(run["inputs"]), "attachments": _attached(run)} for run in values["runs"]]
    typed: dict[str, Any] = {
        "table": File(**values["table"]),
        "options": ReadOptions.from_dict(values["options"]),
        "pairs": values["pairs"] and File(**values["pairs"]),
        "opinions": {layout: Opinions.from_dict(said) for layout, said in values["opinions"].items()},
        "runs": tuple(Run(**run) for run in runs),
        "attachments": _attached(values),
    }
    return State(**values | typed)


def _attached(owner: dict[str, Any]) -> dict[str, Attachment]:
    return {name: Attachment(**item) for name, item in owner["attachments"].items()}


def _checked(state: State) -> State:
    ids = [run.id for run in state.runs]
    shows_one = state.shown in ids if ids else state.shown is None
    if len(set(ids)) < len(ids) or max(ids, default=0) > state.last_run or not shows_one:
        raise InputError("its runs are numbered wrongly")
    for text in {state.hierarchy_text, *(run.hierarchy_text for run in state.runs)}:
        parsed(text)
    return state
