"""Preferences between named alternatives: a table with one pair a row."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

import pandas as pd

from hci_core.errors import DataError, did_you_mean
from hci_core.tables.marks import yes_or_no
from hci_core.tables.options import ReadOptions
from hci_core.tables.preview import alternative_names
from hci_core.tables.reading import Reading, read
from hci_core.tables.text import as_text, column_of, listed, quoted, text_key

Pair = tuple[Hashable, Hashable]

_BETTER = r"better|best|winner|won|preferred|chosen|selected|meilleur|besser|mejor"
_WORSE = (
    r"worse|worst|loser|lost|rejected|other|(?:not|less|non)[ -]?(?:preferred|chosen|selected)|pire|schlechter|peor"
)
_TIE = r"(?:about |is )?(?:ties?|tied|equal|equally good|same|draw|indifferent|indifference)\??|[=~≈]"
_SIGNS = rf"{_TIE}|[<>]"
_VERDICT = r"relation|result|outcome|answer|verdict|preference|choice"


def read_pair_file(content: bytes, name: str) -> Reading:
    """With the first edition's guesses. Later ones doubt rows by their figures, which here are only names."""
    return read(content, name, ReadOptions(edition=1))


def read_pairs(
    pair_table: pd.DataFrame, table: pd.DataFrame, id_column: Hashable | None, unnamed: Sequence[str] | None = None
) -> tuple[list[Pair], list[Pair]]:
    """The (better, worse) pairs and the ties that `pair_table` names, as index labels of `table`.

    Without an id column, alternatives go by their row number, counted from 1. A row with no name also goes by its
    entry in `unnamed`, as in `alternative_names`.
    """
    names, others = (alternative_names(table, id_column, fallback).tolist() for fallback in (None, unnamed))
    pair_table = _with_lost_row(pair_table, [*names, *others])
    first, second, verdict = _columns(pair_table)
    rows = _Rows(table, id_column, names, others)
    answers = as_text(pair_table[verdict]).fillna("") if verdict is not None else [""] * len(pair_table)
    asks_tie = bool(re.fullmatch(_TIE, _header_key(verdict)))
    ordered = not re.fullmatch(_BETTER, _header_key(verdict)) and (
        re.fullmatch(_BETTER, _header_key(first)) or not re.fullmatch(_VERDICT, _header_key(verdict))
    )
    sides = (as_text(pair_table[column]).fillna("") for column in (first, second))
    pairs: list[Pair] = []
    ties: list[Pair] = []
    for number, (one, other, answer) in enumerate(zip(*sides, answers, strict=True), 1):
        pair = rows.find(one, number), rows.find(other, number)
        if pair[0] == pair[1]:
            raise DataError(f"Pair {number} compares {quoted(one)} with itself. Correct or remove it.")
        sign = _tie_sign(answer) if asks_tie else _sign(answer, (one, first), (other, second))
        if not answer and sign is None and (verdict is None or ordered):
            sign = 1
        if sign is None:
            raise DataError(
                f"Pair {number} has {quoted(answer) if answer else 'nothing'} under {quoted(verdict)}. Write "
                + ('"yes" for a tie, and "no" otherwise.' if asks_tie else 'the name of the better one, or "tie".')
            )
        (pairs if sign else ties).append(pair if sign >= 0 else (pair[1], pair[0]))
    if not pairs and not ties:
        raise DataError("The table of pairs has no rows. Give one pair a row: the better name, then the worse.")
    return pairs, ties


def _header_key(name: Hashable) -> str:
    return re.sub(r" (?:name|id|alternative|option)$", "", text_key(name).replace("_", " "))


def _with_lost_row(pair_table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A list of names without a header is all words, so the reader may have taken its first pair for one."""
    known = set(map(text_key, names))
    if sum(text_key(name) in known for name in pair_table.columns) < 2:
        return pair_table
    keys = map(_header_key, pair_table.columns)
    if any(re.fullmatch(rf"{_BETTER}|{_WORSE}|{_VERDICT}", key) for key in keys) or pair_table.columns.dtype == int:
        return pair_table
    lost = [None if re.fullmatch(r"Column \d+", str(name)) else name for name in pair_table.columns]
    return pd.DataFrame([lost, *pair_table.astype(object).to_numpy().tolist()]).add_prefix("Column ")


def _columns(pair_table: pd.DataFrame) -> tuple[Hashable, Hashable, Hashable | None]:
    """The two columns of names, and the one that says how each pair came out, if there is one."""

    def headed(words: str) -> Hashable | None:
        return next((name for name in pair_table.columns if re.fullmatch(words, _header_key(name))), None)

    better, worse, verdict = headed(_BETTER), headed(_WORSE), headed(_TIE) or headed(_VERDICT)
    if verdict is None:
        others = (name for name in pair_table.columns if name not in (better, worse))
        verdict = next((n for n in others if as_text(pair_table[n]).str.fullmatch(_SIGNS, case=False).any()), None)
    if better is not None and worse is not None:
        return better, worse, verdict
    rest = [name for name in pair_table.columns if name not in (better, worse, verdict)]
    if better is not None and len(rest) >= 2:  # As in "left, right, winner".
        return rest[0], rest[1], better
    sides = [
        name for name in (better, *rest[: 2 if better is None and worse is None else 1], worse) if name is not None
    ]
    if len(sides) < 2:
        raise DataError('A table of pairs needs two columns of names, such as "better" and "worse".')
    return sides[0], sides[1], verdict


def _tie_sign(answer: str) -> int | None:
    """0 if the cell marks a tie, 1 if it does not, None if it is unclear."""
    key = text_key(answer)
    said = (yes_or_no([key], expected=True) or {}).get(key)
    if said == "yes" or key == "x" or re.fullmatch(_TIE, key):
        return 0
    return 1 if said or not key else None


def _sign(answer: str, first: tuple[str, Hashable], second: tuple[str, Hashable]) -> int | None:
    """1 if the first side is better, -1 if the second is, 0 for a tie. A side is its name and its header."""
    key = text_key(answer)
    for words in (
        ({text_key(first[0])}, {text_key(second[0])}),
        ({text_key(first[1]), ">", "better", "first", "left"}, {text_key(second[1]), "<", "worse", "second", "right"}),
    ):
        if key in words[0] or key in words[1]:
            return 1 if key in words[0] else -1
    return 0 if re.fullmatch(_TIE, key) else None


class _Rows:
    """Finds a row by its name, however that is spelled."""

    def __init__(self, table: pd.DataFrame, id_column: Hashable | None, names: list[str], others: list[str]) -> None:
        self.labels = table.index.tolist()
        self.names = names
        self.by_name = id_column is not None
        given = as_text(column_of(table, id_column)) if self.by_name else range(1, len(table) + 1)
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, (name, shown) in enumerate(zip(given, self.names, strict=True)):
            for key in {text_key(name), text_key(shown), text_key(f"{name} (1)" if name == shown else shown)}:
                self.rows[key].append(row)
        for row, other in enumerate(others):
            self.rows.setdefault(text_key(other), [row])

    def find(self, name: str, pair: int) -> Hashable:
        if not name:
            raise DataError(f"Pair {pair} lacks a name. Fill it in or remove the pair.")
        if text_key(name) not in self.rows and re.match(r"'[=+\-@]", name):
            name = name[1:]  # The apostrophe that keeps a spreadsheet from running it as a formula.
        rows = self.rows.get(text_key(name), [])
        exact = [row for row in rows if self.names[row] == name]
        if len(rows) > 1 and exact and len({text_key(self.names[row]) for row in rows}) == 1:
            rows = exact  # Names that differ only in case.
        if len(rows) == 1:
            return self.labels[rows[0]]
        if rows:
            choices = listed([quoted(f"{name} (1)"), *(quoted(self.names[row]) for row in rows[1:])])
            raise DataError(
                f"Pair {pair} names {quoted(name)}, as {len(rows)} rows are called. Write one of {choices}."
            )
        hint = did_you_mean(name, self.names) if self.by_name else " Choose the column that names the alternatives."
        raise DataError(f"Pair {pair} names {quoted(name)}, which is not in the table.{hint or ' Check its spelling.'}")
