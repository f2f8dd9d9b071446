"""How a project changes: one revision at a time, whole or not at all, and only over what its author had seen."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hci_core.errors import InputError
from hci_core.projects import history, manifest, unfinished, version_1
from hci_core.projects.folder import MANIFEST, PARTS, keep_only_parts, locked, read_manifest, write
from hci_core.projects.state import State, Step

# What two changes can clash over, in the words that tell the user so.
_ASPECTS: dict[str, tuple[str, Callable[[State], Any]]] = {
    "name": ("the project's name", lambda state: state.name),
    "table": ("the table", lambda state: state.table),
    "tree": ("the hierarchy", lambda state: state.draft),
    "answers": ("the answers", lambda state: state.opinions.answers),
    "ratings": ("the ratings", lambda state: (state.opinions.ratings, state.opinions.levels)),
    "pairs": ("the file of pairs", lambda state: state.pairs),
    "history": ("the project", lambda state: (state.undo, state.redo)),
}
_ABOUT_ROWS = {"answers", "ratings", "pairs"}  # These name rows as a table showed them, so they need that table too.


class ConflictError(InputError):
    """A change was made against something that has changed since, so it was not applied."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"That was not applied, because {what} had changed in the meantime, in another tab or by an earlier click. "
            "This page now shows the latest. Make the change again if you still want it."
        )


@dataclass
class Seen:
    """The revisions that someone was looking at. Their own changes move it on, and are listed in `steps`."""

    revisions: dict[str, int]
    steps: list[Step] = field(default_factory=list)


@dataclass
class _Transaction:
    state: State
    label: str | None = None
    notes: list[str] = field(default_factory=list)
    extends: Step | None = None


class _PerThread(threading.local):
    transaction: _Transaction | None = None
    seen: Seen | None = None


class Revisions:
    """A project's state on disk and in memory. Any number of threads and processes may each have one."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name
        self._guard, self._own, self._content = threading.RLock(), _PerThread(), b""
        self.refresh()

    def refresh(self) -> None:
        """Catch up with what another process has saved."""
        with self._guard:
            if (content := read_manifest(self.folder)) != self._content:
                self._state, self._content = version_1.settled(self.folder, manifest.parse(content)), content

    @property
    def state(self) -> State:
        """As last saved or, inside a change, as that has left it so far."""
        return self._own.transaction.state if self._own.transaction else self._state

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """Read several things from one state, which no other thread can change meanwhile."""
        with self._guard:
            yield

    def seen(self) -> Seen:
        """Take one when a page is drawn, and make that page's changes `against` it."""
        return Seen(dict(self.state.changed))

    @contextmanager
    def against(self, seen: Seen) -> Iterator[None]:
        """A change made in here raises ConflictError if what it touches has changed since `seen`."""
        outer, self._own.seen = self._own.seen, seen
        try:
            yield
        finally:
            self._own.seen = outer

    @contextmanager
    def change(self, label: str | None = None) -> Iterator[None]:
        """All that is saved in here is one revision, and with a label one step of Undo. The outermost label counts.

        `state` is up to date inside, and no one else can change it. Without a label, only results may change.
        """
        if transaction := self._own.transaction:
            transaction.label = transaction.label or label
            yield
            return
        with self._guard, locked(self.folder):
            self.refresh()
            transaction = self._own.transaction = _Transaction(self._state, label)
            try:
                yield
                self._commit(transaction)
            finally:
                self._own.transaction = None
                keep_only_parts(self.folder, self._state.parts | unfinished.parts_needed(self.folder))

    def update(self, **fields: Any) -> None:
        """Set fields of the state, inside a change."""
        self._open.state = replace(self._open.state, **fields)

    def note(self, *sentences: str) -> None:
        """Say what the change under way drops or brings back, beyond what its label says."""
        self._open.notes += sentences

    def extend(self, step: Step | None) -> None:
        """Make the change under way a part of `step`, if nothing has been done or undone since that."""
        self._open.extends = step

    def rely_on(self, aspect: str) -> None:
        """Refuse the change under way at once if `aspect` is not as its author saw it, even if it changes nothing."""
        self._refuse_if_unseen({aspect})

    @property
    def _open(self) -> _Transaction:
        assert self._own.transaction, "The state can only be changed inside `change`."
        return self._own.transaction

    def undo(self) -> None:
        self._travel(history.undone, "undo")

    def redo(self) -> None:
        self._travel(history.redone, "redo")

    def _travel(self, move: Callable[[Path, State], State], way: str) -> None:
        with self.change():
            self.rely_on("history")
            if not getattr(self.state, way):
                raise InputError(f"There is nothing to {way}.")
            self._open.state = move(self.folder, self.state)

    def _refuse_if_unseen(self, aspects: set[str]) -> None:
        seen = self._own.seen
        for aspect, (words, _) in _ASPECTS.items():
            if seen and aspect in aspects and seen.revisions.get(aspect) != self._state.changed.get(aspect):
                raise ConflictError(words)

    def _commit(self, transaction: _Transaction) -> None:
        before, after = self._state, transaction.state
        if replace(after, identities=before.identities) == before:  # An identity that nothing names is no change.
            return
        touched = _touched(before, after)
        self._refuse_if_unseen((touched - {"history"}) | ({"table"} if touched & _ABOUT_ROWS else set()))
        if not all((self.folder / PARTS / part).exists() for part in after.parts - before.parts):
            raise InputError("The table that this was made from is no longer in the project. Start it again.")
        if before.undo[-1:] == (transaction.extends,) and not before.redo:
            after = history.extended(self.folder, before, after)
        elif transaction.label:
            after = history.recorded(self.folder, before, after, transaction.label, transaction.notes)
        changed = dict.fromkeys(_touched(before, after), before.revision + 1)
        after = replace(after, revision=before.revision + 1, changed=before.changed | changed)
        write(self.folder / MANIFEST, content := manifest.dump(after))
        self._state, self._content = after, content
        if seen := self._own.seen:
            seen.revisions |= changed
            seen.steps += after.undo[-1:] if transaction.label else []


def _touched(before: State, after: State) -> set[str]:
    return {aspect for aspect, (_, value) in _ASPECTS.items() if value(before) != value(after)}
