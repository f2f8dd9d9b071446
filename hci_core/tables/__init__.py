"""Files in, typed columns out."""

from hci_core.tables.choices import ChoiceLayout, find_choices, unfold_choices
from hci_core.tables.durations import duration_text
from hci_core.tables.findings import Role
from hci_core.tables.notes import Note, Suggestions
from hci_core.tables.options import EDITION, ROW_OPTIONS, ReadOptions
from hci_core.tables.orders import familiar_order
from hci_core.tables.pairs import read_pairs
from hci_core.tables.preview import ColumnProfile, alternative_names, profile
from hci_core.tables.reading import Reading, read, read_table
from hci_core.tables.roles import RowRole, row_roles, with_role
from hci_core.tables.row_lists import parse_rows, row_ranges
from hci_core.tables.text import as_text, column_of, find_column, text_key
from hci_core.tables.values import as_numbers, column_kind

__all__ = [
    "EDITION",
    "ROW_OPTIONS",
    "ChoiceLayout",
    "ColumnProfile",
    "Note",
    "ReadOptions",
    "Reading",
    "Role",
    "RowRole",
    "Suggestions",
    "alternative_names",
    "as_numbers",
    "as_text",
    "column_kind",
    "column_of",
    "duration_text",
    "familiar_order",
    "find_choices",
    "find_column",
    "parse_rows",
    "profile",
    "read",
    "read_pairs",
    "read_table",
    "row_ranges",
    "row_roles",
    "text_key",
    "unfold_choices",
    "with_role",
]
