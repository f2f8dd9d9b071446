"""All that a project holds, as plain records."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hci_core.projects.identities import Identities, identities_from
from hci_core.projects.inputs import Inputs, Opinions, PairsFile
from hci_core.projects.stored_table import StoredTable


@dataclass(frozen=True)
class Attachment:
    """A stored JSON result, and the fingerprint of the inputs it came from."""

    part: str
    fingerprint: dict[str, str]


def attachments_from(values: Mapping[str, Any]) -> dict[str, Attachment]:
    return {name: Attachment(**item) for name, item in values.items()}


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

    @property
    def all_parts(self) -> set[str]:
        return {*self.parts.values(), *self.inputs.parts, *(item.part for item in self.attachments.values())}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Run":
        typed: dict[str, Any] = {
            "inputs": Inputs.from_dict(values["inputs"]),
            "attachments": attachments_from(values["attachments"]),
        }
        return cls(**values | typed)


@dataclass(frozen=True)
class Step:
    """One change that Undo, or Redo, can take back. `part` holds how, and that needs the parts in `uses`."""

    label: str
    notes: tuple[str, ...]  # What else the change dropped or brought back.
    part: str
    uses: tuple[str, ...]

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Step":
        return cls(values["label"], tuple(values["notes"]), values["part"], tuple(values["uses"]))


@dataclass(frozen=True)
class State:
    """`opinions` name rows by their place in `identities`."""

    # The user's work, which Undo covers.
    name: str
    table: StoredTable
    hierarchy_text: str
    draft: str
    pairs: PairsFile | None = None
    source: str | None = None
    opinions: Opinions = field(default_factory=Opinions)
    identities: Identities = ()
    remembered: dict[str, str] = field(default_factory=dict)  # Earlier hierarchy files, by what they can bring back.
    # Format 1 had a set of opinions for each layout of rows. These are the other sets: see `version_1`.
    unplaced: dict[str, Opinions] = field(default_factory=dict)  # Still by position, as their layout is not yet seen.
    kept_apart: dict[str, Opinions] = field(default_factory=dict)
    # Results.
    runs: tuple[Run, ...] = ()
    shown: int | None = None
    attachments: dict[str, Attachment] = field(default_factory=dict)
    # Counters, which never go back.
    last_run: int = 0
    last_row: int = 0
    revision: int = 0
    changed: dict[str, int] = field(default_factory=dict)  # The revision that last changed each aspect of the work.
    # The history, oldest first.
    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()

    @property
    def parts(self) -> set[str]:
        """Every part that this state refers to."""
        parts = Inputs(self.table, self.hierarchy_text, "stated", self.pairs).parts
        parts.update(item.part for item in self.attachments.values())
        parts.update(part for step in (*self.undo, *self.redo) for part in (step.part, *step.uses))
        return parts.union(*(run.all_parts for run in self.runs))


WORK = (
    *("name", "table", "hierarchy_text", "draft", "pairs", "source"),
    *("opinions", "identities", "remembered", "unplaced", "kept_apart"),
)
_RECORDS: dict[str, Callable[[Any], Any]] = {
    "table": StoredTable.from_dict,
    "pairs": PairsFile.from_dict,
    "opinions": Opinions.from_dict,
    "identities": identities_from,
    **dict.fromkeys(("unplaced", "kept_apart"), lambda sets: {key: Opinions.from_dict(sets[key]) for key in sets}),
    "runs": lambda values: tuple(map(Run.from_dict, values)),
    "attachments": attachments_from,
    **dict.fromkeys(("undo", "redo"), lambda values: tuple(map(Step.from_dict, values))),
}


def fields_from(values: Mapping[str, Any]) -> dict[str, Any]:
    """Any of a state's fields, from JSON."""
    return {name: _RECORDS[name](value) if name in _RECORDS else value for name, value in values.items()}
