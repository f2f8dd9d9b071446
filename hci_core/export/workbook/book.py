"""The live workbook, from a scored table to the bytes of its file."""

import io
from os import PathLike
from pathlib import Path
from typing import Any

import xlsxwriter

from hci_core.errors import InputError
from hci_core.explain.ranking import Ranking
from hci_core.export.formulas.groups import FAULT
from hci_core.export.formulas.model import formulas_of
from hci_core.export.workbook.about import curve_chart, write_about
from hci_core.export.workbook.blocks import BlockSheet, write_lists
from hci_core.export.workbook.grids import guard_inputs, mark_faults, write_grid
from hci_core.export.workbook.layout import layout_of
from hci_core.export.workbook.printer import LISTS, FormulaPrinter, Lists
from hci_core.export.workbook.styles import Styles

# Higher limits take larger tables, and give a file that is slow to write, to open and to recalculate. Each rank
# compares its row with all the others.
MAX_ROWS, MAX_FORMULAS = 10_000, 500_000
_FORMULAS_A_SECOND = 18_000  # Written. It only tells the user what to expect.


def check_name(path: str | PathLike[str]) -> None:
    """Excel opens such a file under no other ending."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"Expected the path of the workbook to write, not a {type(path).__name__}.")
    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f'The name of a workbook must end in .xlsx, and "{path}" does not.')


class LiveWorkbook:
    """Refuses at once what a workbook cannot hold. The slow part, writing the file, waits for `content`."""

    def __init__(self, ranking: Ranking) -> None:
        rows = len(ranking.table if ranking.panel is None else ranking.panel.table)
        if not rows:
            raise InputError("The table has no rows. A workbook needs one, whose formulas can be copied to others.")
        _refuse_beyond(MAX_ROWS, rows)
        self.model = ranking.model
        self.formulas = formulas_of(self.model, ranking.screening.conditions, is_panel=ranking.panel is not None)
        self.layout = layout_of(ranking, self.formulas)
        count = sum(grid.formulas * grid.values.rows for grid in self.layout.grids)
        _refuse_beyond(rows * MAX_FORMULAS // count, rows)
        self.seconds = count / _FORMULAS_A_SECOND  # Roughly, for `content`.
        self.layout.grids[0].values.of(self.formulas.score)  # A formula that would fail does so here.

    def content(self) -> bytes:
        with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
            self._write(book, Lists(), Styles(book))
        return content.getvalue()

    def _write(self, book: Any, lists: Lists, styles: Styles) -> None:
        sheets, columns = self._parameters(book, lists), self.formulas.columns
        places = {parameter: place for sheet in sheets for parameter, place in sheet.places.items()}
        letters = {grid.name: grid.letters for grid in self.layout.grids}

        def printer(sheet: str) -> FormulaPrinter:
            return FormulaPrinter(sheet, places, letters, lists, columns.name)

        for grid, check in zip(self.layout.grids, self.layout.checks, strict=True):
            page = book.add_worksheet(grid.name)
            write_grid(page, grid, printer(grid.name), styles)
            guard_inputs(page, grid, columns.scales, lists, styles)
            mark_faults(page, grid, check, FAULT, styles)
        for sheet in sheets:
            sheet.write(book.add_worksheet(sheet.name), printer(sheet.name), styles)
        write_about(book.add_worksheet("About"), self.model, self.layout, styles)
        write_lists(book.add_worksheet(LISTS), lists, printer(LISTS), styles)

    def _parameters(self, book: Any, lists: Lists) -> list[BlockSheet]:
        formulas = self.formulas
        charts = enumerate(curve_chart(book, self.model, name, lists) for name in formulas.leaves)
        sheets = [
            BlockSheet("Weights", [self.layout.verdict, *(weights.block for weights in formulas.weights.values())]),
            BlockSheet("Curves", [leaf.block for leaf in formulas.leaves.values()], {at: c for at, c in charts if c}),
            BlockSheet("Rules", [block for block in (formulas.link, formulas.requirements) if block.rows]),
        ]
        return [sheet for sheet in sheets if sheet.blocks]


def _refuse_beyond(most: int, rows: int) -> None:
    if rows > most:
        raise InputError(
            f"A workbook of this model's formulas takes at most {most:,} rows, and the table has {rows:,}. Export the "
            "rows that matter, or score them all with SQL or as a CSV."
        )
