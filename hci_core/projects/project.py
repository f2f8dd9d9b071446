"""One decision and all the work on it. Every change is on disk before it is in memory, or it is not made at all."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import pandas as pd

from hci_core.errors import InputError
from hci_core.hierarchy import Hierarchy, differences
from hci_core.projects import evidence
from hci_core.projects.data import Data, load
from hci_core.projects.folder import from_json, read_part, to_json, write_part
from hci_core.projects.identities import positions_in
from hci_core.projects.inputs import Answer, Inputs, Opinions, parsed
from hci_core.projects.revisions import ConflictError, Revisions
from hci_core.projects.state import Attachment, Run
from hci_core.tables.preview import titles_of

if TYPE_CHECKING:
    from hci_core.analysis.study import Study

MAX_RUNS = 200
_SOURCES = {"target": "the target", "pairs": "pairs and answers", "ratings": "the ratings", "stated": "nothing"}


class Project(Revisions):
    """Get one from `store`. The tables that it hands out must not be changed.

    `table_changes` changes its table, `opinions` its answers and ratings, and `roles` the roles of its columns.
    """

    @property
    def name(self) -> str:
        return self.state.name

    def rename(self, name: str) -> None:
        with self.change("Rename the project"):
            self.update(name=name.strip() or self.name)

    # The table

    @property
    def data(self) -> Data:
        """The table as read and edited, with its notes, column profiles and starter hierarchy."""
        return load(self.folder, self.state.table)

    @property
    def table(self) -> pd.DataFrame:
        """One row an alternative, labelled from 0."""
        return self.data.table

    @property
    def names(self) -> pd.Series:
        """What to call each alternative."""
        return self.data.names(self.hierarchy.id)

    @property
    def titles(self) -> pd.Series:
        """As `names`, for use in a sentence."""
        return titles_of(self.names)

    @property
    def row_names(self) -> pd.Series:
        """As `names`, but the rows of a panel say whose marks they hold."""
        return self.data.row_names(self.hierarchy)

    # The hierarchy

    @property
    def hierarchy(self) -> Hierarchy:
        """The last tree that had no error."""
        return parsed(self.state.hierarchy_text)

    @property
    def draft(self) -> str:
        """The text in the editor, which may have an error."""
        return self.state.draft

    @property
    def draft_error(self) -> InputError | None:
        return self.data.fault(self.draft)

    def set_hierarchy(self, text: str, *, label: str | None = None) -> InputError | None:
        """Keep `text` as the draft and, unless it has an error, which is returned, as the hierarchy.

        The step is named after what differs unless it has a `label`, and says what else went with it.
        """
        with self.change():
            before, error = self.hierarchy, self.data.fault(text)
            after = before if error else parsed(text)
            with self.change(label or differences.described(before, after)):
                self.update(draft=text, hierarchy_text=self.state.hierarchy_text if error else text)
                self.note(*differences.dropped(before, after), *differences.turned_cutoff(before, after))
            return error

    def type_hierarchy(self, text: str, *, over: str) -> InputError | None:
        """Keep what was typed over the draft `over`. If the draft is another by now, that is a conflict."""
        with self.change("Edit the hierarchy's text"):
            if self.draft not in (over, text):
                raise ConflictError("the hierarchy")
            before, error = self.hierarchy, self.data.fault(text)
            self.update(draft=text, hierarchy_text=self.state.hierarchy_text if error else text)
            self.note(*differences.turned_cutoff(before, self.hierarchy))
            return error

    # The evidence

    @property
    def opinions(self) -> Opinions:
        """What has been said of the rows that the table now has, by their positions."""
        state = self.state
        data, tree = load(self.folder, state.table), parsed(state.hierarchy_text)
        return state.opinions.renumbered(positions_in(data, state.identities, tree))

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.opinions.answers

    @property
    def sources(self) -> list[str]:
        """What there is to learn from, of "target", "pairs", "ratings" and, always, "stated"."""
        state, said = self.state, self.opinions
        present = {
            "target": self.hierarchy.target.column,
            "pairs": state.pairs or state.table.survey or any(answer.verdict != "skipped" for answer in said.answers),
            "ratings": said.ratings,
            "stated": True,
        }
        return [source for source, found in present.items() if found]

    def learn_from(self, source: str | None) -> None:
        """Choose among `sources`. With None, or while the choice is not among them, the first is used."""
        with self.change(f"Learn from {_SOURCES.get(source or '', 'what there is')}"):
            self.update(source=source)

    @property
    def inputs(self) -> Inputs:
        """A snapshot of what would be learned from now. Take it when a job starts, and file its result under it."""
        with self.unchanging():
            state, sources = self.state, self.sources
            source = state.source if state.source in sources else sources[0]
            return Inputs(state.table, state.hierarchy_text, source, state.pairs, self.opinions)

    def study(self, inputs: Inputs | None = None) -> "Study":
        """What there is to learn from: now, or in a snapshot such as `run.inputs`."""
        return evidence.study(self.folder, inputs or self.inputs)

    # Runs

    @property
    def runs(self) -> tuple[Run, ...]:
        """Oldest first."""
        return self.state.runs

    @property
    def shown(self) -> Run | None:
        """The run that the pages show."""
        state = self.state
        return next((run for run in state.runs if run.id == state.shown), None)

    def run(self, run_id: int) -> Run:
        for run in self.runs:
            if run.id == run_id:
                return run
        raise InputError("That run has been deleted. Choose another.")

    def add_run(
        self,
        inputs: Inputs,
        results: Mapping[str, Any],
        settings: Mapping[str, Any],
        *,
        name: str | None = None,
        stopped: bool = False,
        show: bool = True,
    ) -> Run:
        """Keep a run whose `results` are JSON by part name. `runs.keep` makes them from a model."""
        with self.change():
            if len(self.runs) >= MAX_RUNS:
                raise InputError(f"A project keeps at most {MAX_RUNS} runs. Delete some on the Compare page.")
            number = self.state.last_run + 1
            parts = {key: write_part(self.folder, to_json(value)) for key, value in results.items()}
            created = datetime.now(UTC).isoformat(timespec="seconds")
            run = Run(number, name or f"Run {number}", created, inputs, dict(settings), parts, stopped)
            self.update(runs=(*self.runs, run), last_run=number, shown=number if show else self.state.shown or number)
            return run

    def show(self, run_id: int) -> None:
        with self.change():
            self.update(shown=self.run(run_id).id)

    def rename_run(self, run_id: int, name: str) -> None:
        with self.change(f"Rename “{self.run(run_id).name}”"):
            self._update_run(run_id, name=name.strip() or f"Run {run_id}")

    def _update_run(self, run_id: int, **changes: Any) -> None:
        changed = replace(self.run(run_id), **changes)
        self.update(runs=tuple(changed if run.id == run_id else run for run in self.runs))

    def delete_run(self, run_id: int) -> None:
        with self.change(f"Delete “{self.run(run_id).name}”"):
            self.discard_run(run_id)

    def discard_run(self, run_id: int) -> None:
        """Delete with no step to undo, which suits a run that can be made again at once."""
        with self.change():
            runs = tuple(run for run in self.runs if run.id != run_id)
            latest = runs[-1].id if runs else None
            self.update(runs=runs, shown=latest if self.state.shown == run_id else self.state.shown)

    def changes_since(self, result: Run | Attachment) -> list[str]:
        """Which of "data", "tree" and "evidence" have changed since; empty while the result is up to date."""
        then = result.inputs.fingerprint if isinstance(result, Run) else result.fingerprint
        return [what for what, now in self.inputs.fingerprint.items() if then.get(what, now) != now]

    # Attachments

    def attach(self, name: str, value: Any, *, run: Run | None = None, inputs: Inputs | None = None) -> None:
        """Store JSON on a run, or on the project under the `inputs` it came from. Not-a-number comes back as None."""
        with self.change():
            fingerprint = (inputs or (run.inputs if run else self.inputs)).fingerprint
            added = {name: Attachment(write_part(self.folder, to_json(value)), fingerprint)}
            self._set_attachments(run, self._attachments(run) | added)

    def detach(self, name: str, *, run: Run | None = None) -> None:
        with self.change():
            self._set_attachments(run, {key: item for key, item in self._attachments(run).items() if key != name})

    def _set_attachments(self, run: Run | None, attachments: dict[str, Attachment]) -> None:
        if run:
            self._update_run(run.id, attachments=attachments)
        else:
            self.update(attachments=attachments)

    def attachment(self, name: str, *, run: Run | None = None) -> Attachment | None:
        """Its `part` changes with its content, so it serves as a cache key; `read(part)` gives the JSON."""
        return self._attachments(run).get(name)

    def attached(self, name: str, *, run: Run | None = None) -> Any:
        """The JSON stored under `name`, or None."""
        with self.unchanging():
            found = self.attachment(name, run=run)
            return self.read(found.part) if found else None

    def _attachments(self, run: Run | None) -> dict[str, Attachment]:
        return self.run(run.id).attachments if run else self.state.attachments

    def read(self, part: str) -> Any:
        return from_json(read_part(self.folder, part))
