"""What a user can say about a file in place of the reader's guesses."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np

from hci_core.errors import DataError, did_you_mean
from hci_core.tables.text import quoted

KINDS = ("number", "date", "text")
EDITION = 2  # Of the reader's guesses. A change that gives some file other rows, columns or values needs a new one.
ROW_OPTIONS = ("header_row", "skip_rows", "keep_rows", "weights_row", "directions_row", "units_row")  # Row numbers.
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Overrides of the reader's guesses; None or empty means guess. Rows count from 1, as a spreadsheet shows them."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # 0 where the file has no header
    transpose: bool | None = None
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    weights_row: int | None = None
    directions_row: int | None = None
    units_row: int | None = None
    empty_marks: tuple[str, ...] = ()  # in place of the usual ones
    extra_empty_marks: tuple[str, ...] = ()  # beside them
    day_first: bool | None = None
    types: dict[str, str] = field(default_factory=dict)
    formats: dict[str, dict[str, Any]] = field(default_factory=dict)  # another table's attrs["formats"]
    edition: int | None = None  # of the guesses; None means the latest

    def __post_init__(self) -> None:
        for name in ("skip_rows", "keep_rows", "empty_marks", "extra_empty_marks"):
            value = getattr(self, name)
            if not isinstance(value, list | tuple | set | range | np.ndarray):
                value = () if value is None else (value,)
            object.__setattr__(self, name, tuple(value))
        for name in ROW_OPTIONS:
            value = getattr(self, name)
            object.__setattr__(self, name, tuple(map(_plain, value)) if isinstance(value, tuple) else _plain(value))
        for name in ("types", "formats"):
            object.__setattr__(self, name, getattr(self, name) or {})
        for name in ("sheet", "encoding", "separator", "decimal"):
            value = getattr(self, name)
            object.__setattr__(self, name, None if value is None or value == "" else str(value))
        object.__setattr__(self, "separator", _SEPARATORS.get(self.separator or "", self.separator))
        for name, valid, expected in self._checks():
            if not valid:
                raise DataError(f"The option {name} must be {expected}, not {getattr(self, name)!r}.")

    def _checks(self) -> list[tuple[str, bool, str]]:
        def is_row(value: Any, least: int = 1) -> bool:
            return type(value) is int and value >= least

        separator = self.separator or ","
        single = {name: getattr(self, name) for name in ("weights_row", "directions_row", "units_row")}
        return [
            ("separator", len(separator) == 1 and separator not in '"\r\n', 'one character, "tab" or "space"'),
            ("decimal", self.decimal in (None, ".", ","), '"." or ","'),
            ("header_row", self.header_row is None or is_row(self.header_row, 0), "a row number, or 0 for none"),
            ("transpose", self.transpose in (None, True, False), "True or False"),
            ("day_first", self.day_first in (None, True, False), "True or False"),
            (
                "edition",
                self.edition is None or (is_row(self.edition) and self.edition <= EDITION),
                f"a whole number up to {EDITION} (a later one needs a newer Choquet Lens)",
            ),
            ("skip_rows", all(map(is_row, self.skip_rows)), "row numbers, counted from 1"),
            ("keep_rows", all(map(is_row, self.keep_rows)), "row numbers, counted from 1"),
            *((name, row is None or is_row(row), "a row number, counted from 1") for name, row in single.items()),
            ("empty_marks", _are_texts(self.empty_marks), "a list of texts"),
            ("extra_empty_marks", _are_texts(self.extra_empty_marks), "a list of texts"),
            (
                "types",
                isinstance(self.types, dict) and all(kind in KINDS for kind in self.types.values()),
                '"number", "date" or "text" for each column',
            ),
            (
                "formats",
                isinstance(self.formats, dict) and all(map(_is_format, self.formats.values())),
                'the attrs["formats"] of a table that was read before',
            ),
        ]

    def to_dict(self) -> dict[str, Any]:
        """The options that are set, as JSON holds them."""
        chosen = {name: value for name, value in asdict(self).items() if value not in (None, (), {})}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in chosen.items()}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "ReadOptions":
        known = [option.name for option in fields(cls)]
        for name in values:
            if name not in known:
                hint = did_you_mean(name, known) or f" The options are {', '.join(known)}."
                raise DataError(f"{quoted(name)} is not an option for reading a table.{hint}")
        return cls(**values)


def _plain(number: Any) -> Any:
    """Row numbers often come from numpy, whose integers JSON cannot hold."""
    return int(number) if isinstance(number, np.integer) else number


def _is_format(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.get("kind") in KINDS
        and value.get("decimal", ".") in (".", ",")
        and value.get("day_first", True) in (True, False)
        and isinstance(value.get("unit", ""), str)
        and value.get("duration", "h:mm") in ("h:mm", "m:ss")
        and _are_texts(value.get("empty", []))
        and _are_texts(value.get("also_empty", []))
    )


def _are_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
