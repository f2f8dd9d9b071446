"""What a row with no name is called.

"File row 8" is the row that a spreadsheet numbers 8. "Row 7", and a bare 7, are the seventh alternative: that is all
that a table in memory knows, and what stored files of pairs, links and scripts say. So no name has two meanings.
"""

from collections.abc import Iterable, Sequence

from hci_core.tables.carrying import doubting_sheet
from hci_core.tables.notes import Note
from hci_core.tables.reading import Reading
from hci_core.tables.text import as_text, quoted


def names_in_file(reading: Reading, numbers: Iterable[int] | None = None) -> list[str]:
    """For the reading's alternatives, or for the rows with these `numbers`. A negative one was added to the file's."""
    place = "column" if reading.options.transpose else "row"
    numbers = reading.row_numbers.tolist() if numbers is None else numbers
    return [f"File {place} {number}" if number > 0 else f"New row {-number}" for number in numbers]


def pairs_notes(pairs: Reading, unnamed: Sequence[str] | None) -> list[Note]:
    """How a file of pairs was read. With the `unnamed` of a table without names, also what its numbers mean."""
    notes = list(map(doubting_sheet, pairs.notes))
    if not unnamed or all(name.endswith(f" {count}") for count, name in enumerate(unnamed, 1)):
        return notes
    if any(as_text(cells).str.fullmatch(r"(?i)(row )?\d+").any() for _, cells in pairs.table.items()):
        said = f'Its numbers count the alternatives, so 1 and "Row 1" are {quoted(unnamed[0])}.'
        notes.append(Note(f"{said} For the sheet's own numbers, write names such as that one.", warning=True))
    return notes
