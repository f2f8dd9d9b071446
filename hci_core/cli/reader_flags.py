"""The flags that override the reader's guesses."""

import argparse
from dataclasses import fields

from hci_core.tables.options import KINDS, ReadOptions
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
    add("--empty-mark", metavar="TEXT", dest="empty_marks", action="append", help="what means empty; may be repeated")
    add("--day-first", action="store_const", const=True, help="01/02/2024 is 1 February")
    add("--month-first", dest="day_first", action="store_const", const=False, help="01/02/2024 is 2 January")
    add("--type", metavar="COLUMN=TYPE", dest="types", type=_type, action="append", help="number, date or text")


def options_from_flags(namespace: argparse.Namespace) -> ReadOptions:
    """The options that the flags of `add_flags` were given."""
    values = {option.name: getattr(namespace, option.name, None) for option in fields(ReadOptions)}
    return ReadOptions.from_dict(values | {"types": dict(values["types"] or ())})


def _rows(text: str) -> list[int]:
    rows: list[int] = []
    for part in text.split(","):
        first, _, last = (end.strip() for end in part.partition("-"))
        if not (first.isdecimal() and (last or first).isdecimal() and int(first) <= int(last or first) < 10**7):
            raise argparse.ArgumentTypeError(f"{quoted(text)} is not a list of rows such as 2,40-42")
        rows.extend(range(int(first), int(last or first) + 1))
    return rows


def _type(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind not in KINDS:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not COLUMN=number, COLUMN=date or COLUMN=text")
    return column, kind
