"""From a file's cells to the table's: the user's word on rows first, then the reader's guesses, stage by stage."""

from dataclasses import dataclass, replace

import pandas as pd

from hci_core.errors import DataError
from hci_core.tables.body import Body
from hci_core.tables.cells import Cells
from hci_core.tables.editions import Edition
from hci_core.tables.findings import SETTING_OPTIONS, Finding, Layout, Reason, notes_on
from hci_core.tables.grid import Grid
from hci_core.tables.layout import Finder
from hci_core.tables.notes import Note
from hci_core.tables.options import ReadOptions
from hci_core.tables.orientation import is_on_its_side, turned
from hci_core.tables.source import Source, transposed
from hci_core.tables.text import cell_text

_REVIEWED_TWICE = 5000  # Rows up to which skipped ones count as evidence. More is slower, and one row matters less.


@dataclass(frozen=True)
class Arranged:
    """`settings` are the cells of the rows of weights, directions and units. The rest goes by a column's position.

    `parsed` has the columns that were parsed on the way, and `stored` the fractions of those that show percentages.
    """

    layout: Layout
    settings: dict[Reason, list[str]]
    parsed: dict[int, Cells]
    stored: dict[int, pd.Series]


def arrange(source: Source, options: ReadOptions, edition: Edition, notes: list[Note]) -> Arranged:
    """Where the table lies in the source. In a transposed table, the row numbers of the options count its columns."""
    for prepare in edition.on_source:
        prepare(source)
    finder, cells = None, source.cells
    if source.typed:
        layout, above = _as_stated(cells, options), dict[int, Finding]()
    else:
        finder, cells, above = _finder(cells, options, edition, notes)
        layout = finder.layout()
    layout.add(above | _given(cells, options, layout.place))
    for adjust in edition.on_layout:
        adjust(source, layout)
    _review_as_saved(layout, cells, options, edition)
    parsed = _review(layout, options, edition)
    if finder:
        finder.check(layout)
        _doubt_orientation(layout, options, edition, notes)
    settings = _settings(layout, cells, options)
    notes.extend(notes_on(layout.found, cells, layout.place))
    return Arranged(layout, settings, parsed, _stored_columns(source, layout))


def _as_stated(records: pd.DataFrame, options: ReadOptions) -> Layout:
    body = _without(records, options)
    if body.empty:
        raise DataError("The table is empty. Check that you chose the right file.")
    return Layout(list(map(cell_text, body.columns)), body)


def _finder(
    cells: pd.DataFrame, options: ReadOptions, edition: Edition, notes: list[Note]
) -> tuple[Finder, pd.DataFrame, dict[int, Finding]]:
    """A finder for the table, the cells with an alternative in each row, and the settings that would mislead it."""
    if not options.transpose:
        grid = Grid(_without(cells, options))
        above = _before_header(grid, options, edition)
        settled = above or options.transpose is not None or options.header_row is not None
        if settled or not _is_transposed(grid, options, edition):
            grid = Grid(_without(cells, options, *above)) if above else grid
            return Finder(grid, options, notes, transposed=False), cells, above
        message = "The criteria seem to be in rows and the alternatives in columns, so the table was transposed."
        notes.append(Note(message, warning=True, option="transpose"))
    cells = turned(Grid(cells), notes)
    above = _before_header(Grid(_without(cells, options)), options, edition)
    return Finder(Grid(_without(cells, options, *above)), options, notes, transposed=True), cells, above


def _is_transposed(grid: Grid, options: ReadOptions, edition: Edition) -> bool:
    return is_on_its_side(grid, options) and not any(rule(grid, options) for rule in edition.against_transposing)


def _doubt_orientation(layout: Layout, options: ReadOptions, edition: Edition, notes: list[Note]) -> None:
    if options.transpose is not None or options.formats or any(note.option == "transpose" for note in notes):
        return
    if sign := next(filter(None, (rule(layout) for rule in edition.for_transposing)), ""):
        message = f"{sign} If each column is an alternative, transpose the table."
        notes.append(Note(message, warning=True, option="transpose"))


def _before_header(grid: Grid, options: ReadOptions, edition: Edition) -> dict[int, Finding]:
    return {number: finding for rule in edition.before_header for number, finding in rule(grid, options).items()}


def _without(cells: pd.DataFrame, options: ReadOptions, *rows: int) -> pd.DataFrame:
    """The cells less these rows, and those that the user skipped or gave a role."""
    gone = [*rows, *options.skip_rows, *_given_rows(options)]
    return cells.drop(index=gone, errors="ignore") if gone else cells


def _given_rows(options: ReadOptions) -> dict[int, Reason]:
    return {row: reason for reason, option in SETTING_OPTIONS.items() if (row := getattr(options, option))}


def _given(cells: pd.DataFrame, options: ReadOptions, place: str) -> dict[int, Finding]:
    rows = [getattr(options, option) for option in SETTING_OPTIONS.values()]
    for number, reason in _given_rows(options).items():
        if rows.count(number) > 1 or number in (*options.skip_rows, *options.keep_rows):
            raise DataError(f"{place.capitalize()} {number} was given two roles. Choose one.")
        if number not in cells.index or not any(map(cell_text, cells.loc[number])):
            held = reason.name.lower()
            raise DataError(f"{place.capitalize()} {number} cannot hold the {held}: it is empty or past the end.")
    return {number: Finding(reason) for number, reason in _given_rows(options).items()}


def _review(layout: Layout, options: ReadOptions, edition: Edition) -> dict[int, Cells]:
    """Apply the rules on the body's rows. Gives the columns that this parsed, if they still are the body's."""
    if not edition.on_body:
        return {}
    body, rows_seen = Body(layout, options), dict[object, int]()
    for rule in edition.on_body:
        if body.alive.any() and rows_seen.get(rule) != body.alive.sum():  # A rule may come again.
            rows_seen[rule] = body.alive.sum()
            body.add(rule(body))
    return body.parsed if len(layout.body) == len(body.frame) else {}


def _review_as_saved(layout: Layout, cells: pd.DataFrame, options: ReadOptions, edition: Edition) -> None:
    """Judge the rows beside those that the user took out: a total does not become an alternative when a term goes."""
    taken = cells.index.intersection([*options.skip_rows, *_given_rows(options)])
    taken = taken[taken > layout.header_row]
    if not edition.on_body or taken.empty or len(taken) + len(layout.body) > _REVIEWED_TWICE:
        return
    rows = cells.loc[taken] if cells.shape[1] == layout.body.shape[1] else cells.loc[taken, layout.body.columns]
    rows = rows[rows.map(cell_text).ne("").any(axis=1)]
    found = {number: finding for number, finding in layout.found.items() if number not in taken}
    whole = replace(layout, body=pd.concat([layout.body, rows]).sort_index(), found=found)
    _review(whole, replace(options, skip_rows=()), edition)
    gone = layout.body.index.difference(whole.body.index)
    # To skip the header of a second block is how one says that the table goes on.
    found = {n: whole.found[n] for n in gone.tolist() if whole.found[n].reason is not Reason.SECOND_BLOCK}
    if len(found) < len(layout.body):
        layout.add(found)


def _settings(layout: Layout, cells: pd.DataFrame, options: ReadOptions) -> dict[Reason, list[str]]:
    """One row each gives weights, directions and units: the user's, or else the last of those that are surest."""
    settings = {}
    for reason, option in SETTING_OPTIONS.items():
        rows = [number for number, finding in layout.found.items() if finding.reason is reason and not finding.kept]
        if rows:
            chosen = getattr(options, option) or max(rows, key=lambda n: (not layout.found[n].doubted, n))
            row = cells.loc[chosen]
            settings[reason] = list(map(cell_text, row[layout.body.columns] if row.index.is_unique else row))
            layout.found |= {n: replace(layout.found[n], reason=Reason.SETTINGS) for n in rows if n != chosen}
    return settings


def _stored_columns(source: Source, layout: Layout) -> dict[int, pd.Series]:
    """The body's columns that show percentages, as the workbook stores them."""
    if source.stored is None:
        return {}
    pair = source.cells, source.stored
    shown, stored = map(transposed, pair) if layout.transposed else pair
    columns = {}
    for position, (label, column) in enumerate(layout.body.items()):
        if not shown[label].equals(stored[label]):
            differs = shown[label] != stored[label]
            fractions = dict(zip(shown[label][differs], stored[label][differs], strict=True))
            if (percents := column.isin(fractions)).any():
                columns[position] = column.mask(percents, column.map(fractions))
    return columns
