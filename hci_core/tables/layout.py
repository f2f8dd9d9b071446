"""Finding the table in a grid of cells: its header, and the titles, weights and footnotes around it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

from hci_core.errors import DataError
from hci_core.tables.headings import direction, is_unit, is_value, is_word, names_alternatives, row_label
from hci_core.tables.limits import check_shape
from hci_core.tables.notes import Note
from hci_core.tables.numbers import is_number, parse_number
from hci_core.tables.options import ReadOptions
from hci_core.tables.text import cell_text, listed, quoted, text_key

_EDGE = 60  # Rows at each end in which headings and footnotes are looked for.
_FOOTNOTE = re.compile(r"[*†#©(\[]|(?:sources?|notes?|quelle|n\.?b|generated|exported|printed|end of|page)\b", re.I)
_CORNER = re.compile(r"criteri(?:a|on)|critères?|kriteri(?:um|en)|criterios?")
_ROLES = {
    "weights": "holds weights",
    "directions": "holds directions",
    "units": "holds units",
    "totals": "sums up the other rows",
    "heading": "is a second header row",
    "title": "is above the header",
    "footnote": "is a note below the table",
    "repeat": "repeats the header",
    "rule": "is only a ruled line",
}


@dataclass
class Layout:
    """The data rows by row number, and what was found around them. `extras` are the rows of weights and the like."""

    names: list[str]
    body: pd.DataFrame
    header_row: int = 0
    transposed: bool = False
    extras: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[int, str] = field(default_factory=dict)


def find_layout(grid: pd.DataFrame, options: ReadOptions, notes: list[Note]) -> Layout:
    """Where the table lies in `grid`, whose cells are text and whose index is the row number."""
    finder = _Finder(grid, options, notes)
    transposed = finder.is_on_its_side() if options.transpose is None else options.transpose
    if transposed:
        finder = _Finder(finder.turned(), options, notes, rows_are_columns=True)
    layout = finder.layout()
    layout.transposed = transposed
    return layout


class _Finder:
    """Peels the rows that are no data off both ends of a grid."""

    def __init__(
        self, grid: pd.DataFrame, options: ReadOptions, notes: list[Note], *, rows_are_columns: bool = False
    ) -> None:
        self.options, self.notes = options, notes
        if rows_are_columns or not options.transpose:
            grid = grid.drop(index=list(set(options.skip_rows) - set(options.keep_rows)), errors="ignore")
        filled = grid.apply(lambda column: column.str.strip().str.len() > 0).to_numpy(dtype=bool)
        if not filled.any():
            raise DataError("The table is empty. Check that you chose the right file and sheet.")
        rows, columns = filled.any(axis=1), filled.any(axis=0)
        self.lengths = grid.notna().sum(axis=1)[rows]
        self.counts = pd.Series(filled.sum(axis=1), index=grid.index)[rows]
        # A column without a cell is kept if it has a header, and then counts as filled.
        self.grid = grid.loc[rows, columns]
        self.width = float(self.counts.quantile(0.75, interpolation="higher"))
        edge = self.grid if len(self.grid) <= 2 * _EDGE else self.grid.iloc[np.r_[:_EDGE, -_EDGE:0]]
        self.rows = {n: list(map(cell_text, row)) for n, row in zip(edge.index.tolist(), edge.to_numpy(), strict=True)}
        self.numeric = self._numeric_columns()
        self.roles: dict[int, str] = {}

    def _numeric_columns(self) -> list[int]:
        wide = [row for number, row in self.rows.items() if not self._is_caption(number)]
        body = [row for row in wide if any(map(is_value, row))][-30:]
        tallies = [(sum(map(is_value, column)), sum(map(is_word, column))) for column in zip(*body, strict=True)]
        return [n for n, (values, words) in enumerate(tallies) if values and values >= words]

    def _is_caption(self, number: int) -> bool:
        """Whether a row is a line of prose, which fills one cell of many."""
        return bool(self.counts[number] == 1 < self.width)

    def _is_wordy(self, row: list[str]) -> bool:
        """Whether a row has words where the others have numbers."""
        cells = [row[n] for n in self.numeric if row[n]]
        return sum(map(is_word, cells)) > sum(map(is_value, cells))

    def is_on_its_side(self) -> bool:
        """Whether each row keeps to words or to numbers while the columns mix them, or the corner says so."""
        rows = [row for number, row in self.rows.items() if not self._is_caption(number)]
        if len(rows) < 3 or len(self.grid) > 2 * _EDGE or self.options.header_row is not None:
            return False
        kinds = [{is_value(cell) for cell in row[1:] if is_value(cell) or is_word(cell)} for row in rows[1:]]
        first_value = kinds.index({True}) if {True} in kinds else len(kinds)
        header = [text_key(cell) for cell in rows[0]]
        known = {text_key(name) for name in self.options.formats}
        if known.intersection(header[1:]):
            return False
        mixed = len(header) > 3 and all(len(kind) < 2 for kind in kinds)
        wordy = [row for row, kind in zip(rows[1:][first_value:], kinds[first_value:], strict=True) if kind == {False}]
        turned = (
            (mixed and any(row[0] and not self._role(row) and row != rows[0] for row in wordy))
            or bool(_CORNER.fullmatch(header[0]))
            or len(known.intersection(text_key(row[0]) for row in rows[1:])) > 1
        )
        if turned:
            message = "The criteria seem to be in rows and the alternatives in columns, so the table was transposed."
            self.notes.append(Note(message, warning=True, option="transpose"))
        return turned

    def turned(self) -> pd.DataFrame:
        """The grid with rows for columns, less its titles and footnotes."""
        order = self.grid.index.tolist()
        for end in (0, -1):
            while len(order) > 1 and order[end] in self.rows and self._is_caption(order[end]):
                self.notes.append(Note(f"The line {quoted(''.join(self.rows[order.pop(end)]))} was left out."))
        check_shape(self.grid.shape[1], len(order))
        return pd.DataFrame(self.grid.loc[order].fillna("").to_numpy().T, index=self.grid.columns + 1, dtype="str")

    def layout(self) -> Layout:
        header = self._guess_header() if self.options.header_row is None else self.options.header_row
        if header and header not in self.grid.index:
            raise DataError(f"Row {header} cannot be the header: it is empty, skipped or past the end of the table.")
        if header and header not in self.rows:
            self.rows[header] = list(map(cell_text, self.grid.loc[header]))
        names = self._peel_top(header)
        self._peel_bottom(header)
        self._find_repeats(header)
        self.roles = {n: role for n, role in sorted(self.roles.items()) if n not in self.options.keep_rows}
        body = self.grid.drop(index=[header, *self.roles], errors="ignore")
        if body.empty:
            raise DataError("The table has a header but no rows. If its one row is data, say that there is no header.")
        names = self._check_lengths(header, names, body)
        self._report(header, body)
        extras = {role: self.rows[n] for n, role in self.roles.items() if role in ("weights", "directions", "units")}
        return Layout(names, body, header, extras=extras, left_out={n: _ROLES[role] for n, role in self.roles.items()})

    def _guess_header(self) -> int:
        top = [n for n in list(self.rows)[:_EDGE] if n not in self.options.keep_rows]
        wide = [n for n in top if not self._is_title(n)]
        wordy = [n for n in wide[:6] if self._is_wordy(self.rows[n]) and self._role(self.rows[n]) != "directions"]
        if wordy and all(self._may_precede_header(n, wordy[0]) for n in wide if n < wordy[0]):
            return wordy[0]
        if not wide or self._heads_its_columns(wide[0]):
            return wide[0] if wide else 0
        message = f"Row {wide[0]} looks like data, so the columns were numbered. If it names them, make it the header."
        self.notes.append(Note(message, warning=True, option="header_row"))
        return 0

    def _is_title(self, number: int) -> bool:
        row = [cell for cell in self.rows[number] if cell]
        if self._is_caption(number) or not row or re.match(r"#+ ?\w", row[0]) and len(row) < self.width:
            return not (self.width == 2 and not self.rows[number][0] and self._is_wordy(self.rows[number]))
        apart = number + 1 not in self.rows or self.lengths[number] < self.lengths.median() - 1
        return len(row) < self.width - 1 and (apart or row[0].endswith(":"))

    def _may_precede_header(self, number: int, header: int) -> bool:
        row = self.rows[number]
        labels = [cell for n, cell in enumerate(row) if cell and n not in self.numeric]
        return header - 1 not in self.rows or self.counts[number] < self.width or not labels or bool(self._role(row))

    def _heads_its_columns(self, number: int) -> bool:
        """For a first row that has no words above numbers: whether it is a header all the same."""
        row, below = self.rows[number], [other for n, other in self.rows.items() if n > number]
        if not below or {text_key(name) for name in self.options.formats} & set(map(text_key, filter(is_word, row))):
            return True
        if not self.numeric or any(is_word(row[n]) for n in self.numeric):
            recurring = sum(bool(cell) and any(cell == other[n] for other in below) for n, cell in enumerate(row))
            return (
                2 * recurring < len(row) or row in below or self._is_wordy(row)
                if self.numeric
                else (2 * recurring < len(row) or (row in below and len(set(row)) == len(row) and len(row) > 2))
            )
        values = [parse_number(row[n])[0] for n in self.numeric if row[n]]
        steps = {after - before for before, after in pairwise(values)}
        counting = len(values) > 2 and steps == {1} and values[0] in (0, 1) and len(values) >= len(row) - 1
        years = len(values) > 1 and all(v % 1 == 0 and 1900 <= v <= 2100 for v in values) and min(steps) > 0
        corner = 0 not in self.numeric and (not row[0] or (names_alternatives(row[0]) and row[0].isalpha()))
        if counting or years or corner:
            message = f"Row {number} was taken as the header, though it holds numbers. If it is data, say so."
            self.notes.append(Note(message, warning=True, option="header_row"))
        return counting or years or corner

    def _role(self, row: list[str]) -> str | None:
        """What a row at either end of the table holds, if it is no alternative."""
        cells = [cell for cell in row if cell]
        if not cells or all(re.fullmatch(r":?[-=_]{3,}:?", cell) for cell in cells):
            return "rule"
        label = row_label(cells[0])
        rest = cells[1:] if label or (row[0] and 0 not in self.numeric and not direction(row[0])) else cells
        stated = [direction(cell, numeric=label == "directions") for cell in rest]
        if rest and all(stated) and (label == "directions" or (set(rest) != {"-"} and self._has_no_value(row))):
            return "directions"
        if label in ("weights", "totals") and rest and all(is_number(cell) or not is_word(cell) for cell in rest):
            return label if self._stands_alone(row, cells[0]) else None
        units = [is_unit(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in rest if is_word(cell)]
        if self._is_wordy(row) and (label == "units" or 2 * sum(units) > len(units)):
            return "units"
        return None

    def _has_no_value(self, row: list[str]) -> bool:
        return bool(self.numeric) and not any(is_value(row[n]) for n in self.numeric)

    def _stands_alone(self, row: list[str], label: str) -> bool:
        """Whether a label such as "Average" is no level of its column."""
        return int((self.grid.iloc[:, row.index(label)].str.strip() == label).sum()) == 1

    def _peel_top(self, header: int) -> list[str]:
        """Mark the rows above and just below the header, and give the names that they make together."""
        names = self.rows[header] if header else [""] * self.grid.shape[1]
        for number in self.grid.index[self.grid.index < header].tolist():
            row = self.rows.get(number)
            unlabelled = row and self._are_weights(row) and number == header - 1
            self.roles[number] = "weights" if unlabelled else (row and self._role(row)) or "title"
        for number in [n for n in list(self.rows)[:_EDGE] if n > header][:-1]:
            row, role = self.rows[number], self._role(self.rows[number])
            if number in self.options.keep_rows:
                break
            if role and (role != "totals" or text_key(row[0]).endswith("total")):
                self.roles[number] = role
            elif not header and self._is_title(number) and self.width > 2 and is_word("".join(row)):
                self.roles[number] = "title"
            elif header and self._is_second_header(names, row):
                self.roles[number] = "heading"
                names = _joined(names, row) if self.options.header_row is None else names
            else:
                break
        return names

    def _are_weights(self, row: list[str]) -> bool:
        cells = [cell for cell in row if cell]
        return len(cells) > 1 and all(map(is_number, cells)) and abs(_total(cells) / 100 % 0.99 - 0.01) < 0.0002

    def _is_second_header(self, names: list[str], row: list[str]) -> bool:
        words = sum(is_word(row[n]) for n in self.numeric)
        return self._has_no_value(row) and row != names and (words > 1 or (words == 1 and not all(row + names)))

    def _peel_bottom(self, header: int) -> None:
        below = [n for n in list(self.rows)[-_EDGE:] if n > header and n not in self.roles][1:]
        for number in reversed(below):
            row = self.rows[number]
            role = self._role(row)
            if not role and self._is_footnote(number, below):
                role = "footnote"
            if role:
                self.roles[number] = role
            elif number not in self.options.keep_rows:
                break

    def _is_footnote(self, number: int, below: list[int]) -> bool:
        row = self.rows[number]
        first = next(cell for cell in row if cell)
        if not is_word(first) or any(is_value(row[n]) for n in self.numeric) and self.counts[number] >= self.width:
            return False
        apart = any(n - 1 not in self.rows and n - 2 in self.rows for n in below[-5:] if n <= number) and not any(
            self.counts[n] >= self.width for n in below if n >= number
        )
        if self._is_caption(number):
            return bool(row[0]) and (apart or bool(_FOOTNOTE.match(first)) or first.count(" ") > 3 or self.width > 2)
        prose = self._has_no_value(row) or (not self.numeric and self.counts[number] < self.width)
        return (prose and (apart or bool(_FOOTNOTE.match(first)))) or (apart and first.endswith(":"))

    def _find_repeats(self, header: int) -> None:
        """Mark the headers that came along when files were joined."""
        if header:
            rest = self.grid.loc[header:].iloc[1:]
            for column in rest.columns:
                rest = rest[rest[column].fillna("") == cell_text(self.grid.at[header, column])]
                if rest.empty:
                    return
            self.roles |= dict.fromkeys(rest.index.tolist(), "repeat")

    def _check_lengths(self, header: int, names: list[str], body: pd.DataFrame) -> list[str]:
        """Refuse rows whose cells have slid sideways, as a separator inside a cell makes them."""
        lengths = self.lengths[body.index]
        usual = int(self.lengths[header] if header else lengths.mode().iloc[0])
        beyond = body.loc[:, body.columns >= usual].fillna("").ne("").any(axis=1)
        if header and beyond.all() and (lengths == usual + 1).all() and is_word(cell_text(body.iat[0, 0])):
            if not any(
                is_word(cell) and n not in self.numeric
                for n, cell in enumerate(names[:1] * names_alternatives(names[0]))
            ):
                self.notes.append(
                    Note("The header is one cell short, so the first column was taken as row names.", True)
                )
                return ["", *names[:-1]]
        if beyond.any():
            row = beyond.idxmax()
            raise DataError(
                f"Row {row} has {lengths[row]} cells where {'the header has' if header else 'most have'} {usual}. If a "
                "cell holds the separator, put it in quotation marks; otherwise choose another separator or header "
                "row, or skip the row."
            )
        short = lengths.index[lengths < min(usual, self.grid.columns[-1] + 1)].tolist()
        if short:
            message = f"Fewer cells than the other rows in row {listed(short)}: the last columns were left empty there."
            self.notes.append(Note(message, warning=True, option="skip_rows"))
        return names

    def _report(self, header: int, body: pd.DataFrame) -> None:
        for role in Counter(self.roles.values()):
            numbers = [number for number, other in self.roles.items() if other == role]
            for number in numbers[:3]:
                start = next((cell for cell in self.rows.get(number, []) if cell), "")
                shown = f" ({quoted(start)})" if start else ""
                message = f"Row {number}{shown} {_ROLES[role]}, so it is not an alternative."
                self.notes.append(Note(message, self._is_doubtful(number, start), "keep_rows"))
            if numbers[3:]:
                self.notes.append(Note(f"Left out for the same reason: row {listed(numbers[3:])}.", option="keep_rows"))
        rows, columns = body.shape
        if self.options.transpose is None and columns > rows > 2 and len(self.numeric) >= columns - 1 > 9:
            message = "There are more columns than rows. If each column is an alternative, transpose the table."
            self.notes.append(Note(message, warning=not self.options.formats, option="transpose"))

    def _is_doubtful(self, number: int, start: str) -> bool:
        """Whether a row that was left out could have been an alternative."""
        role = self.roles[number]
        if role == "footnote":
            return number - 1 in self.rows and number - 1 not in self.roles and not _FOOTNOTE.match(start)
        if role == "title":
            return self.options.header_row is None and bool(self.counts[number] >= self.width)
        return role == "heading" or (role in ("totals", "weights") and len(start) < 4 and is_word(start))


def _total(cells: list[str]) -> float:
    return float(sum(np.nanmin(parse_number(cell)[:2]) for cell in cells))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Names from two header rows. An upper row with gaps or repeats names groups, and the lower one the columns."""
    if all(upper[1:]) and len(set(upper)) == len(upper):
        return [top or bottom for top, bottom in zip(upper, lower, strict=True)]
    groups = accumulate(upper, lambda last, cell: cell or last)
    uses = Counter(lower)
    return [
        f"{group} {name}".strip() if name and uses[name] > 1 else name or top
        for group, top, name in zip(groups, upper, lower, strict=True)
    ]
