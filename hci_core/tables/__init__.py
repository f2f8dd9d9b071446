"""Files in, typed columns out."""

from hci_core.tables.cells import as_numbers, column_kind
from hci_core.tables.notes import Note, Suggestions
from hci_core.tables.options import ReadOptions, add_flags, options_from_flags
from hci_core.tables.scales import familiar_order
from hci_core.tables.text import as_text, find_column, text_key

__all__ = [
    "Note",
    "ReadOptions",
    "Suggestions",
    "add_flags",
    "as_numbers",
    "as_text",
    "column_kind",
    "familiar_order",
    "find_column",
    "options_from_flags",
    "text_key",
]
