"""Everything that a model is learned from. A run keeps its own copy, so later changes never mix with it."""

import json
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from hci_core.hierarchy import Hierarchy
from hci_core.projects.folder import digest
from hci_core.tables import ReadOptions

VERDICTS = ("better", "worse", "equal", "skipped")
SOURCES = ("target", "pairs", "ratings", "stated")


@dataclass(frozen=True)
class File:
    """An uploaded file: the name it had, and the part that holds its bytes."""

    name: str
    part: str


@dataclass(frozen=True)
class Answer:
    """How the row `first` compares with the row `second`: one of `VERDICTS`."""

    first: int
    second: int
    verdict: str


@dataclass(frozen=True)
class Opinions:
    """What the user has said about rows. Ratings are scores or, given `levels` from worst to best, classes."""

    answers: tuple[Answer, ...] = ()
    ratings: tuple[tuple[int, float | str], ...] = ()
    levels: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Opinions":
        return cls(
            tuple(Answer(**answer) for answer in values["answers"]),
            tuple((row, rating) for row, rating in values["ratings"]),
            tuple(values["levels"]),
        )


@dataclass(frozen=True)
class Inputs:
    """`source`, one of `SOURCES`, says which evidence is learned from."""

    table: File
    options: ReadOptions
    survey: dict[str, Any] | None
    hierarchy_text: str
    source: str
    pairs: File | None = None
    opinions: Opinions = field(default_factory=Opinions)

    @property
    def hierarchy(self) -> Hierarchy:
        return parsed(self.hierarchy_text)

    @cached_property
    def fingerprint(self) -> dict[str, str]:
        """A hash of each thing that can put a result out of date. Comments and unused evidence do not.

        Projects store these, so only what the user has set is hashed: an option added later changes none of them.
        """
        answers = [[a.first, a.second, a.verdict] for a in self.opinions.answers if a.verdict != "skipped"]
        evidence = {
            "pairs": [self.pairs and self.pairs.part, answers],
            "ratings": [self.opinions.ratings, self.opinions.levels],
        }
        return {
            "data": _hash([self.table.part, self.options.to_dict(), self.survey]),
            "tree": self.hierarchy.fingerprint(),
            "evidence": _hash([self.source, evidence.get(self.source)]),
        }

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Inputs":
        return cls(
            File(**values["table"]),
            ReadOptions.from_dict(values["options"]),
            values["survey"],
            values["hierarchy_text"],
            values["source"],
            values["pairs"] and File(**values["pairs"]),
            Opinions.from_dict(values["opinions"]),
        )


@lru_cache(maxsize=64)
def parsed(text: str) -> Hierarchy:
    return Hierarchy.from_yaml(text)


def _hash(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())
