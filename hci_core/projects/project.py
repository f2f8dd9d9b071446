"""One person's work on one table. Every change is on disk before it is in memory, or it is not made at all."""

import math
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hci_core.errors import InputError
from hci_core.hierarchy import Hierarchy
from hci_core.projects import evidence, manifest
from hci_core.projects.folder import (
    MANIFEST,
    digest,
    from_json,
    read_part,
    remove_parts,
    to_json,
    write,
    write_part,
)
from hci_core.projects.inputs import VERDICTS, Answer, File, Inputs, Opinions, parsed
from hci_core.projects.manifest import Attachment, Run, State
from hci_core.tables import ChoiceLayout, ReadOptions

if TYPE_CHECKING:
    from hci_core.analysis.study import Study

MAX_RUNS = 200


class Project:
    """Get one from `store`. It is safe to share between threads; the tables it hands out must not be changed."""

    def __init__(self, folder: Path, state: State) -> None:
        self.folder = folder
        self.id = folder.name
        self.state = state
        self.lock = threading.RLock()

    def _save(self, **changes: Any) -> None:
        with self.lock:
            old, new = self.state, replace(self.state, **changes)
            if new == old:
                return
            try:
                write(self.folder / MANIFEST, manifest.dump(new))
                self.state = new
            finally:
                spared = {old.pairs.part} if old.pairs else set()  # A job under way may yet file a run that needs it.
                remove_parts(self.folder, (old.parts | new.parts) - self.state.parts - spared)

    @property
    def name(self) -> str:
        return self.state.name

    def rename(self, name: str) -> None:
        self._save(name=name.strip() or self.name)

    # The table

    @property
    def data(self) -> evidence.Data:
        """The file as read, with its notes, column profiles and starter hierarchy."""
        state = self.state
        return evidence.load(self.folder, state.table, state.options, state.survey)

    @property
    def table(self) -> pd.DataFrame:
        """One row an alternative, labelled from 0."""
        return self.data.table

    @property
    def names(self) -> pd.Series:
        """What to call each alternative."""
        return self.data.names(self.hierarchy.id)

    def reread(self, options: ReadOptions) -> None:
        """Read the same file in another way. A way that fails is refused."""
        self._change_table(options, self.state.survey)

    def set_survey(self, layout: ChoiceLayout | None) -> None:
        """Read each row as a choice between alternatives, or with None as an alternative again."""
        self._change_table(self.state.options, asdict(layout) if layout else None)

    def _change_table(self, options: ReadOptions, survey: dict[str, Any] | None) -> None:
        with self.lock:
            text = evidence.load(self.folder, self.state.table, options, survey).starter_text
            tree = {"draft": text, "hierarchy_text": text} if self.draft == self.data.starter_text else {}
            self._save(options=options, survey=survey, **tree)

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

    def set_hierarchy(self, text: str) -> InputError | None:
        """Keep `text` as the draft and, unless it has an error, which is returned, as the hierarchy."""
        error = self.data.fault(text)
        self._save(draft=text, **({} if error else {"hierarchy_text": text}))
        return error

    # The evidence

    @property
    def opinions(self) -> Opinions:
        return self.state.opinions.get(self._layout(), Opinions())

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.opinions.answers

    def answer(self, first: int, second: int, verdict: str) -> None:
        """Record that the row `first` is "better" or "worse" than `second`, "equal" to it, or "skipped"."""
        if verdict not in VERDICTS or first == second or not all(row in self.table.index for row in (first, second)):
            raise InputError(f"An answer names two different rows and one of: {', '.join(VERDICTS)}.")
        with self.lock:
            self.set_answers([*self.answers, Answer(int(first), int(second), verdict)])

    def undo_answer(self) -> None:
        with self.lock:
            self.set_answers(self.answers[:-1])

    def set_answers(self, answers: Sequence[Answer]) -> None:
        self._say(answers=tuple(answers))

    def set_ratings(self, ratings: Mapping[int, float | str], *, levels: Sequence[str] = ()) -> None:
        """Scores by row or, given `levels` from worst to best, classes."""
        if levels and (len(levels) < 2 or len(set(levels)) < len(levels)):
            raise InputError("Give at least two classes, each once, from worst to best.")
        for rating in ratings.values():
            if not (rating in levels if levels else isinstance(rating, int | float) and math.isfinite(rating)):
                wanted = "among the classes" if levels else "a number"
                raise InputError(f"The rating “{rating}” is not {wanted}. Change or clear that rating first.")
        self._say(ratings=tuple(sorted((int(row), rating) for row, rating in ratings.items())), levels=tuple(levels))

    def _say(self, **changes: Any) -> None:
        with self.lock:
            self._save(opinions=self.state.opinions | {self._layout(): replace(self.opinions, **changes)})

    def _layout(self) -> str:
        used = self.data.reading.options
        return digest(to_json([len(self.table), used.sheet, bool(used.transpose), sorted(self.data.reading.left_out)]))

    def set_pairs(self, name: str, content: bytes) -> None:
        """Learn from a file of pairs. One that does not fit the table is refused."""
        self.data.pairs_in(content, name, self.hierarchy.id)
        with self.lock:
            self._save(pairs=File(name, write_part(self.folder, content)), source="pairs")

    def remove_pairs(self) -> None:
        self._save(pairs=None)

    @property
    def sources(self) -> list[str]:
        """What there is to learn from, of "target", "pairs", "ratings" and, always, "stated"."""
        state, said = self.state, self.opinions
        present = {
            "target": self.hierarchy.target.column,
            "pairs": state.pairs or state.survey or any(answer.verdict != "skipped" for answer in said.answers),
            "ratings": said.ratings,
            "stated": True,
        }
        return [source for source, found in present.items() if found]

    def learn_from(self, source: str | None) -> None:
        """Choose among `sources`. With None, or while the choice is not among them, the first is used."""
        self._save(source=source)

    @property
    def inputs(self) -> Inputs:
        """A snapshot of what would be learned from now. Take it when a job starts, and file its result under it."""
        with self.lock:
            state, sources = self.state, self.sources
            source = state.source if state.source in sources else sources[0]
            return Inputs(
                state.table, state.options, state.survey, state.hierarchy_text, source, state.pairs, self.opinions
            )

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
        with self.lock:
            if len(self.runs) >= MAX_RUNS:
                raise InputError(f"A project keeps at most {MAX_RUNS} runs. Delete some on the Compare page.")
            number = self.state.last_run + 1
            parts = {key: write_part(self.folder, to_json(value)) for key, value in results.items()}
            created = datetime.now(UTC).isoformat(timespec="seconds")
            run = Run(number, name or f"Run {number}", created, inputs, dict(settings), parts, stopped)
            self._save(runs=(*self.runs, run), last_run=number, shown=number if show else self.state.shown or number)
            return run

    def show(self, run_id: int) -> None:
        with self.lock:
            self._save(shown=self.run(run_id).id)

    def rename_run(self, run_id: int, name: str) -> None:
        self._change_run(run_id, name=name.strip() or f"Run {run_id}")

    def _change_run(self, run_id: int, **changes: Any) -> None:
        with self.lock:
            changed = replace(self.run(run_id), **changes)
            self._save(runs=tuple(changed if run.id == run_id else run for run in self.runs))

    def restore_run(self, run_id: int) -> None:
        """Show a run, and go back to its tree and its reading of the table. Answers and ratings stay as they are."""
        with self.lock:
            then = self.run(run_id).inputs
            tree = {"draft": then.hierarchy_text, "hierarchy_text": then.hierarchy_text}
            self._save(shown=run_id, options=then.options, survey=then.survey, source=then.source, **tree)

    def delete_run(self, run_id: int) -> None:
        with self.lock:
            runs = tuple(run for run in self.runs if run.id != run_id)
            latest = runs[-1].id if runs else None
            self._save(runs=runs, shown=latest if self.state.shown == run_id else self.state.shown)

    def changes_since(self, result: Run | Attachment) -> list[str]:
        """Which of "data", "tree" and "evidence" have changed since; empty while the result is up to date."""
        then = result.inputs.fingerprint if isinstance(result, Run) else result.fingerprint
        return [what for what, now in self.inputs.fingerprint.items() if then.get(what, now) != now]

    # Attachments

    def attach(self, name: str, value: Any, *, run: Run | None = None, inputs: Inputs | None = None) -> None:
        """Store JSON on a run, or on the project under the `inputs` it came from. Not-a-number comes back as None."""
        with self.lock:
            fingerprint = (inputs or (run.inputs if run else self.inputs)).fingerprint
            attached = self._attachments(run) | {name: Attachment(write_part(self.folder, to_json(value)), fingerprint)}
            if run:
                self._change_run(run.id, attachments=attached)
            else:
                self._save(attachments=attached)

    def attachment(self, name: str, *, run: Run | None = None) -> Attachment | None:
        """Its `part` changes with its content, so it serves as a cache key; `read(part)` gives the JSON."""
        return self._attachments(run).get(name)

    def attached(self, name: str, *, run: Run | None = None) -> Any:
        """The JSON stored under `name`, or None."""
        with self.lock:
            found = self.attachment(name, run=run)
            return self.read(found.part) if found else None

    def _attachments(self, run: Run | None) -> dict[str, Attachment]:
        return self.run(run.id).attachments if run else self.state.attachments

    def read(self, part: str) -> Any:
        return from_json(read_part(self.folder, part))
