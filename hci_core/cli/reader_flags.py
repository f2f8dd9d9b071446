"""The flags that override the reader's guesses."""

import argparse
from dataclasses import fields

from hci_core.errors import DataError
from hci_core.tables.options import KINDS, ReadOptions
from hci_core.tables.row_lists import parse_rows
from hci_core.tables.text import quoted


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Give a command one flag for each guess."""
    add = parser.add_argument_group("reading the table", "Whatever is left out is guessed.").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet, by name or counted from 1")
    add("--encoding", metavar="NAME", help="the text encoding, such as utf-8 or cp1250")
    add("--separator", metavar="CHAR", help='what parts the cells: a character, "tab" or "space"')
    add("--decimal", metavar="MARK", choices=[".", ","], help='the decimal mark, "." or ","')
    add("--header-row", metavar="N", type=int, help="the row that names the columns")
    add("--no-header", dest="header_row", action="store_const", const=0, help="no row names the columns")
    add("--transpose", action=argparse.BooleanOptionalAction, help="the alternatives are in columns")
    add("--skip-rows", metavar="ROWS", type=_rows, action="extend", help="rows to leave out, such as 2,40-42")
    add("--keep-rows", metavar="ROWS", type=_rows, action="extend", help="rows that are data, whatever they look like")
    for held in ("weights", "directions", "units"):
        add(f"--{held}-row", metavar="N", type=int, help=f"the row that holds {held}, under any label")
    add("--empty-mark", metavar="TEXT", dest="empty_marks", action="append", help="what means empty; may be repeated")
    add("--extra-empty-mark", metavar="TEXT", dest="extra_empty_marks", action="append", help="adds to the usual ones")
    add("--day-first", action="store_const", const=True, help="01/02/2024 is 1 February")
    add("--month-first", dest="day_first", action="store_const", const=False, help="01/02/2024 is 2 January")
    add("--type", metavar="COLUMN=TYPE", dest="types", type=_type, action="append", help="number, date or text")
    add("--edition", metavar="N", type=int, help="the edition of the guesses; by default the latest")


def options_from_flags(namespace: argparse.Namespace) -> ReadOptions:
    """The options that the flags of `add_flags` were given."""
    values = {option.name: getattr(namespace, option.name, None) for option in fields(ReadOptions)}
    return ReadOptions.from_dict(values | {"types": dict(values["types"] or ())})


def _rows(text: str) -> list[int]:
    try:
        return parse_rows(text)
    except DataError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _type(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind not in KINDS:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not COLUMN=number, COLUMN=date or COLUMN=text")
    return column, kind
