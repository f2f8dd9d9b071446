"""From the files named on the command line to a study, or to a scored table. They are read as the pages read them."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from hci_core.analysis.study import Study
from hci_core.cli.reader_flags import options_from_flags
from hci_core.cli.streams import tell
from hci_core.errors import DataError, HierarchyError, InputError
from hci_core.estimators import load
from hci_core.estimators.checks import check_table
from hci_core.explain.ranking import Ranking
from hci_core.files import read_file
from hci_core.hierarchy import Hierarchy, Target
from hci_core.tables import (
    ChoiceLayout,
    Reading,
    find_choices,
    find_column,
    read,
    read_pairs,
    unfold_choices,
)
from hci_core.tables.limits import MAX_BYTES
from hci_core.tables.pairs import Pair

_FLAGS = {"types": "--type", "empty_marks": "--empty-mark", "day_first": "--day-first and --month-first"}


def study_from(arguments: Namespace) -> Study:
    """Pairs come before the target column, and that before a survey's choices."""
    with _faults_in(arguments.hierarchy):
        hierarchy = Hierarchy.load(arguments.hierarchy)
    table, choices = _alternatives(arguments, hierarchy, {})
    if arguments.pairs:
        hierarchy = replace(hierarchy, target=Target()) if hierarchy.target.column else hierarchy
    with _faults_in(arguments.hierarchy):
        check_table(hierarchy, table)
    if hierarchy.target.column:
        return Study.of(table, hierarchy)
    if choices and hierarchy.id is None:
        hierarchy = replace(hierarchy, id=table.columns[0])  # "Choice 7, option 2"
    pairs: list[Pair] = []
    ties: list[Pair] = []
    if arguments.pairs:
        listed = read(read_file(arguments.pairs, DataError, most=MAX_BYTES), arguments.pairs.name)
        pairs, ties = read_pairs(_told(listed), table, hierarchy.id)
    if not (choices or pairs or ties):
        return Study.of(table, hierarchy)
    return Study.of(table, hierarchy, pairs=[*choices, *pairs], ties=ties)


def ranking_from(arguments: Namespace) -> Ranking:
    """The table is read the way the model's own was, and its names as written, so that "01" does not become 1."""
    model = load(arguments.model)
    name = model.hierarchy_.id
    table, _ = _alternatives(arguments, model.hierarchy_, model.formats_ | ({name: {"kind": "text"}} if name else {}))
    ranking = Ranking(model, table)
    if name and find_column(table, name) is None:
        tell(f'Note: The table has no column "{name}", so the alternatives go by their row number.')
    return ranking


def position_of(ranking: Ranking, name: str) -> int:
    """Where rows have no names, "7" means "Row 7"."""
    numbered = f"Row {name.strip()}"
    return ranking.find(numbered if name not in ranking.names.array and numbered in ranking.names.array else name)


@contextmanager
def _faults_in(path: Path) -> Iterator[None]:
    """A line number is of use only with its file's name."""
    try:
        yield
    except HierarchyError as error:
        raise (InputError(f"{path}, line {error.line}: {error.message}") if error.line else error) from None


def _alternatives(
    arguments: Namespace, hierarchy: Hierarchy, formats: Mapping[str, Any]
) -> tuple[pd.DataFrame, list[tuple[int, int]]]:
    """One row an alternative. A survey with one choice a row is unfolded, and gives its choices as pairs."""
    options = replace(options_from_flags(arguments), formats=dict(formats))
    content = read_file(arguments.data, DataError, most=MAX_BYTES)
    reading = read(content, arguments.data.name, options)
    if (survey := _survey(reading.table, hierarchy)) is None:
        return _told(reading), []
    if known := {column: formats[name] for name in formats for column in survey.attributes.get(name, ())}:
        reading = read(content, arguments.data.name, replace(options, formats=options.formats | known))
    table, choices = unfold_choices(_told(reading), survey)
    tell(f'Note: Each row was read as a choice among {len(survey.options)} options, made in "{survey.choice}".')
    return table, choices


def _survey(table: pd.DataFrame, hierarchy: Hierarchy) -> ChoiceLayout | None:
    """Only where the tree names columns that the table lacks as it stands."""
    return find_choices(table) if any(find_column(table, name) is None for name in hierarchy.criteria) else None


def _told(reading: Reading) -> pd.DataFrame:
    """The table, once what was guessed or left out has been said, with the flag that overrides a doubtful guess."""
    for note in reading.notes:
        flag = note.warning and note.option and _FLAGS.get(note.option, f"--{note.option.replace('_', '-')}")
        tell(f"{'Warning' if note.warning else 'Note'}: {note}" + (f" (See {flag}.)" if flag else ""))
    return reading.table
