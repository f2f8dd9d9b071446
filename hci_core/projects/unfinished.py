"""A note on disk for each job under way: it keeps the job's parts, and tells of a job that died with its server."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from hci_core.projects.held_notes import HeldNote, is_abandoned, notes_in, remove

_JOBS = "jobs"


class JobNote(HeldNote):
    """The server holds it for as long as the job lasts."""

    def __init__(self, folder: Path, title: str, parts: Collection[str]) -> None:
        super().__init__(folder / _JOBS, {"title": title, "parts": sorted(parts)})


@dataclass(frozen=True)
class LostJob:
    title: str
    path: Path

    def dismiss(self) -> None:
        remove(self.path)


def lost_jobs(folder: Path) -> list[LostJob]:
    """The jobs whose server ended before they did, until each is dismissed."""
    return [LostJob(note["title"], path) for path, note in notes_in(folder / _JOBS).items() if is_abandoned(path)]


def parts_needed(folder: Path) -> set[str]:
    return {part for note in notes_in(folder / _JOBS).values() for part in note["parts"]}
