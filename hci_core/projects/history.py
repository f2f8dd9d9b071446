"""Undo and Redo. A step holds the earlier value of whatever its change touched.

A result that arrives, such as a trained run, is no step: Undo never takes it away, and it leaves Redo as it is.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hci_core.projects.folder import from_json, read_part, to_json, write_part
from hci_core.projects.state import WORK, Run, State, Step, fields_from

MAX_STEPS = 200  # Each keeps what it replaced on disk, which may be a whole table.


def recorded(folder: Path, before: State, after: State, label: str, notes: Sequence[str]) -> State:
    """`after`, with a step that leads back to `before`."""
    step = _step_back(folder, before, after, label, notes)
    return replace(after, undo=(*after.undo, step)[-MAX_STEPS:], redo=())


def extended(folder: Path, before: State, after: State) -> State:
    """`after`, with the last step of `before` leading back from it. If that would undo nothing, with one more."""
    earlier, last = _taken(folder, before, before.undo[-1])
    if all(getattr(earlier, name) == getattr(after, name) for name in WORK):
        return recorded(folder, before, after, last.label, ())
    return recorded(folder, earlier, replace(after, undo=before.undo[:-1]), last.label, last.notes)


def undone(folder: Path, state: State) -> State:
    earlier, step = _taken(folder, state, state.undo[-1])
    return replace(earlier, undo=state.undo[:-1], redo=(*state.redo, step))


def redone(folder: Path, state: State) -> State:
    later, step = _taken(folder, state, state.redo[-1])
    return replace(later, undo=(*state.undo, step), redo=state.redo[:-1])


def _step_back(folder: Path, before: State, after: State, label: str, notes: Sequence[str]) -> Step:
    work = {name: getattr(before, name) for name in WORK if getattr(before, name) != getattr(after, name)}
    old, new = ({run.id: run.name for run in state.runs} for state in (before, after))
    runs = tuple(run for run in before.runs if new.get(run.id) != run.name)
    patch = {
        "work": work,
        "runs": runs,
        "without_runs": sorted(set(new) - set(old)),
        "shown": None if before.shown == after.shown else before.shown,
    }
    uses = replace(after, **work, runs=runs, attachments={}, undo=(), redo=()).parts
    return Step(label, tuple(notes), write_part(folder, to_json(patch)), tuple(sorted(uses)))


def _taken(folder: Path, state: State, step: Step) -> tuple[State, Step]:
    """The state after a step, and the step that leads back."""
    patch = from_json(read_part(folder, step.part))
    runs = {run.id: run for run in state.runs if run.id not in patch["without_runs"]}
    for run in map(Run.from_dict, patch["runs"]):
        runs[run.id] = replace(runs.get(run.id, run), name=run.name)  # It keeps what has been measured on it since.
    shown = next((number for number in (patch["shown"], state.shown) if number in runs), max(runs, default=None))
    result = replace(state, **fields_from(patch["work"]), runs=tuple(runs[key] for key in sorted(runs)), shown=shown)
    return result, _step_back(folder, state, result, step.label, step.notes)
