"""From a project's stored inputs to tables and studies. What is slow to work out is remembered."""

import json
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hci_core.errors import DataError, InputError
from hci_core.estimators.checks import check_table
from hci_core.hierarchy import Hierarchy, Target, Task
from hci_core.hierarchy.editing import starter_text
from hci_core.hierarchy.parts import unused_name
from hci_core.projects.folder import read_part
from hci_core.projects.inputs import File, Inputs, Opinions, parsed
from hci_core.tables import (
    ChoiceLayout,
    ColumnProfile,
    Reading,
    ReadOptions,
    alternative_names,
    find_choices,
    profile,
    read,
    read_pairs,
    unfold_choices,
)

if TYPE_CHECKING:
    from hci_core.analysis.study import Study

Pairs = list[tuple[Hashable, Hashable]]
MOST_LEVELS = 30  # A text column with more is taken for names or remarks, and starts outside the tree.


@dataclass(frozen=True, eq=False)
class Data:
    """A file as read. `table` has one row an alternative, so a survey is unfolded and its choices are in `pairs`."""

    reading: Reading
    survey: ChoiceLayout | None
    table: pd.DataFrame
    pairs: Pairs

    @cached_property
    def columns(self) -> dict[str, ColumnProfile]:
        return {column.name: column for column in profile(self.table)}

    @cached_property
    def possible_survey(self) -> ChoiceLayout | None:
        return self.survey or find_choices(self.reading.table)

    @cached_property
    def starter_text(self) -> str:
        """A flat hierarchy over the columns that can serve as criteria or, if the file weights some, over those."""
        hints = self.reading.suggestions
        name = self.survey.name_column(self.reading.table) if self.survey else hints.id
        usable = [
            column.name
            for column in self.columns.values()
            if column.distinct and (column.kind != "text" or column.distinct <= MOST_LEVELS) and column.name != name
        ]
        weighted = [column for column in usable if column in hints.weights]
        criteria = list(self.survey.attributes) if self.survey else weighted if len(weighted) > 1 else usable
        return starter_text(
            criteria or list(self.columns),
            id=name if criteria else None,
            # A familiar scale gives the order of its levels, but not whether "high" is good.
            directions=dict.fromkeys(hints.levels, "auto") | hints.directions,
            levels=hints.levels,
            units=hints.units,
            weights=hints.weights,
        )

    def __post_init__(self) -> None:
        """Each table remembers its own answers, so that they are freed with it."""
        for method, size in (("names", 2), ("fault", 16), ("pairs_in", 2)):
            object.__setattr__(self, method, lru_cache(maxsize=size)(getattr(self, method)))

    def names(self, id_column: str | None) -> pd.Series:
        return alternative_names(self.table, id_column if id_column in self.table.columns else None)

    def fault(self, text: str) -> InputError | None:
        """What is wrong with `text` as a hierarchy for this table, if anything."""
        try:
            check_table(parsed(text), self.table)
        except InputError as error:
            return error.with_traceback(None)
        return None

    def pairs_in(self, content: bytes, name: str, id_column: str | None) -> tuple[Pairs, Pairs]:
        return read_pairs(read(content, name).table, self.table, id_column)


def load(folder: Path, file: File, options: ReadOptions, survey: dict[str, Any] | None) -> Data:
    return _load(folder, file, json.dumps(options.to_dict()), json.dumps(survey))


def data_of(folder: Path, inputs: Inputs) -> Data:
    return load(folder, inputs.table, inputs.options, inputs.survey)


@lru_cache(maxsize=4)
def _load(folder: Path, file: File, options: str, survey: str) -> Data:
    if layout := json.loads(survey):
        reading = _load(folder, file, options, "null").reading
        found = ChoiceLayout(**layout)
        needed = [column for columns in found.attributes.values() for column in columns]
        if not set(needed) <= set(reading.table.columns) or len(needed) != len(found.attributes) * len(found.options):
            raise DataError("Read this way, the table lacks the survey's columns. Turn off the survey layout first.")
        table, pairs = unfold_choices(reading.table, found)
        return Data(reading, found, table, list(pairs))
    reading = read(read_part(folder, file.part), file.name, ReadOptions.from_dict(json.loads(options)))
    return Data(reading, None, reading.table, [])


def guess_survey(folder: Path, file: File, options: ReadOptions) -> dict[str, Any] | None:
    """The layout of a table with one choice a row, if it is one and unfolds."""
    if layout := load(folder, file, options, None).possible_survey:
        with suppress(DataError):
            load(folder, file, options, asdict(layout))
            return asdict(layout)
    return None


def listed_pairs(folder: Path, inputs: Inputs) -> tuple[Pairs, Pairs]:
    """The pairs and ties in the file of pairs."""
    if inputs.pairs is None:
        return [], []
    content = read_part(folder, inputs.pairs.part)
    return data_of(folder, inputs).pairs_in(content, inputs.pairs.name, inputs.hierarchy.id)


def comparisons(folder: Path, inputs: Inputs) -> tuple[Pairs, Pairs]:
    """The (better, worse) pairs and the ties from survey, file and answers together."""
    listed, listed_ties = listed_pairs(folder, inputs)
    pairs, ties = [*data_of(folder, inputs).pairs, *listed], list(listed_ties)
    for answer in inputs.opinions.answers:
        if answer.verdict == "equal":
            ties.append((answer.first, answer.second))
        elif answer.verdict != "skipped":
            pairs.append((answer.first, answer.second) if answer.verdict == "better" else (answer.second, answer.first))
    return pairs, ties


def table_and_tree(folder: Path, inputs: Inputs) -> tuple[pd.DataFrame, Hierarchy]:
    """As the model sees them: ratings become the target column, and a target that is not learned from is dropped."""
    table, hierarchy = data_of(folder, inputs).table, inputs.hierarchy
    if inputs.source == "ratings":
        return _rated(table, hierarchy, inputs.opinions)
    if inputs.source != "target" and hierarchy.target.column:
        return table, replace(hierarchy, target=Target())
    return table, hierarchy


def _rated(table: pd.DataFrame, hierarchy: Hierarchy, said: Opinions) -> tuple[pd.DataFrame, Hierarchy]:
    column = unused_name("Your rating", [*table.columns, *hierarchy.groups])
    ratings = pd.Series(dict(said.ratings), dtype="str" if said.levels else float).reindex(table.index)
    target = Target(column, Task.CLASSIFICATION if said.levels else Task.REGRESSION, said.levels or None)
    return table.assign(**{column: ratings}), replace(hierarchy, target=target)


def study(folder: Path, inputs: Inputs) -> "Study":
    from hci_core.analysis.study import Study

    table, hierarchy = table_and_tree(folder, inputs)
    if inputs.source != "pairs":
        return Study.of(table, hierarchy)
    pairs, ties = comparisons(folder, inputs)
    return Study.of(table, hierarchy, pairs=pairs, ties=ties)
