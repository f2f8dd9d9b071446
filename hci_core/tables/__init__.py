"""Files in, typed columns out."""

from hci_core.tables.cells import as_numbers, column_kind
from hci_core.tables.choices import ChoiceLayout, find_choices, unfold_choices
from hci_core.tables.notes import Note, Suggestions
from hci_core.tables.options import EDITION, ROW_OPTIONS, ReadOptions
from hci_core.tables.orders import familiar_order
from hci_core.tables.pairs import read_pairs
from hci_core.tables.preview import ColumnProfile, alternative_names, profile
from hci_core.tables.reading import Reading, read, read_table
from hci_core.tables.text import as_text, column_of, find_column, text_key

__all__ = [
    "EDITION",
    "ROW_OPTIONS",
    "ChoiceLayout",
    "ColumnProfile",
    "Note",
    "ReadOptions",
    "Reading",
    "Suggestions",
    "alternative_names",
    "as_numbers",
    "as_text",
    "column_kind",
    "column_of",
    "familiar_order",
    "find_choices",
    "find_column",
    "profile",
    "read",
    "read_pairs",
    "read_table",
    "text_key",
    "unfold_choices",
]
