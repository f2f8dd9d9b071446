"""Section titles, rows with no values, and the blocks that follow the table."""

from itertools import pairwise

import numpy as np

from hci_core.tables.body import Body
from hci_core.tables.findings import Finding, Reason, doubt
from hci_core.tables.likeness import Likeness
from hci_core.tables.odd_rows import LONGEST_SETTINGS, as_settings
from hci_core.tables.settings import held_in, is_two_valued
from hci_core.tables.text import name_key

_MOST_BLOCKS = 50  # Past them, gaps are the file's way of spacing its rows. More only costs time.
_MOST_WORD_ROWS = 200  # That are examined one by one. More only costs time.
_FEW_ROWS = 3  # That are doubted for no more than a gap or a missing name. More warns about more real sections.
_SAME_NAMES = 0.8  # Of a block's names that came before, from which it repeats the table. Less doubts more sections.


def rows_without_values(body: Body) -> dict[int, Finding]:
    """A lone word is a title or a note, and is left out. A name beside marks for empty stays, but is doubted."""
    width = int(np.quantile(body.filled, 0.75, method="higher"))
    empty = body.alive & (body.said == 0)
    if width < 3:  # With one criterion, that is only an empty cell.
        unrated = empty & (body.filled < width)
        return body.findings(np.flatnonzero(unrated), doubt(Reason.NO_VALUES))
    # One familiar level is a value, and a row that goes by a number is no title.
    lone = (body.filled <= 1) & (body.usual_texts == 0)
    # Scraps of text in a row that has neither a name nor a number.
    scraps = ~body.named & (2 * body.filled <= width) & (body.name_column is not None and len(body.numeric) > 1)
    gone = body.alive & ~body.has_number & (lone | scraps)
    found = body.findings(np.flatnonzero(empty), doubt(Reason.NO_VALUES))
    found |= body.findings(np.flatnonzero(gone), Finding(Reason.NO_VALUES, doubted=True))
    # Past the last alternative and a gap, they are plainly notes.
    foot = np.arange(np.flatnonzero(~gone).max(initial=0) + 1, len(gone))
    apart = np.cumsum(body.numbers[foot] - body.numbers[foot - 1] > 1) > 0
    return found | body.findings(foot[apart], Finding(Reason.FOOTNOTE))


def rows_of_words(body: Body) -> dict[int, Finding]:
    """Words in place of numbers are directions, a repeated header or, after a gap, the header of another table."""
    rows = body.rows
    starts = rows[body.breaks()]
    words = body.words.sum(axis=1)
    odd = words + body.lone_texts
    # A header may hold a figure, such as a year, for a name.
    others = body.usual_texts + np.count_nonzero(~np.isnan(body.values), axis=1)
    suspects = body.alive & (odd > others) & (odd > 1)
    suspects &= (words > 1) | np.isin(np.arange(len(words)), starts)
    if len(body.numeric) == 1:
        suspects[starts] |= (words[starts] == 1) & (body.usual_texts[starts] == 0)
    header = list(map(name_key, body.layout.names[1:]))
    found: dict[int, Finding] = {}
    for position in np.flatnonzero(suspects)[:_MOST_WORD_ROWS].tolist():
        cells = body.cells(position)
        said = [cell for n, cell in enumerate(cells) if cell and n != body.name_column]
        if list(map(name_key, cells[1:])) == header:
            found |= body.findings([position], Finding(Reason.REPEAT))
        elif held_in(cells):
            found |= body.findings([position], Finding(Reason.DIRECTIONS, doubted=True))
        elif len(set(said)) == 1 < len(said) or (position not in starts and body.has_number[position]):
            continue  # Such as "on request" throughout, which the columns report.
        elif position in starts and position != rows[-1] and not is_two_valued(cells):
            return found | body.findings(rows[rows >= position], Finding(Reason.SECOND_BLOCK, doubted=True))
        elif words[position] > 1:
            found |= body.findings([position], Finding(Reason.WORDS, doubted=True))
    return found


def later_blocks(body: Body) -> dict[int, Finding]:
    """A block after a gap, a title or a repeated header belongs to the table if it is like the rows before it."""
    rows, breaks = body.rows, body.breaks()
    if not len(breaks) or len(breaks) > min(_MOST_BLOCKS, len(rows) / 2):
        return {}
    found: dict[int, Finding] = {}
    table = rows[: breaks[0]]
    for start, stop in pairwise([*breaks, len(rows)]):
        block = rows[start:stop]
        found |= _judge(body, table, block) if len(table) > 1 else {}
        table = np.concatenate([table, block[~np.isin(body.numbers[block], list(found))]])
    return found


def _judge(body: Body, table: np.ndarray, block: np.ndarray) -> dict[int, Finding]:
    # The ends of what came before may be settings or totals, which are yet to be found.
    ends = min(_FEW_ROWS, len(table) // 4)
    likeness = Likeness(body, table[ends : len(table) - ends])
    unlike = 2 * np.count_nonzero(likeness.is_unlike(block)) > len(block)
    if likeness.is_settings(block[0]) and (len(block) <= LONGEST_SETTINGS or not unlike):
        odd = likeness.leans_away(block)
        odd[0] = True
        if 2 * np.count_nonzero(odd) <= len(block):  # It only heads a section, as a row of years may.
            return as_settings(body, block[:1])
        return body.findings(block[~odd], doubt(Reason.APART)) | as_settings(body, block[odd])
    nameless = body.named[table].all() and not body.named[block].any()
    elsewhere = _fills_other_columns(body, table, block)
    if elsewhere or (nameless and (unlike or len(block) > 1)) or (unlike and _repeats_names(body, table, block)):
        return body.findings(block, Finding(Reason.SECOND_BLOCK, doubted=True))
    if unlike or nameless or _repeats_names(body, table, block):
        return body.findings(block, doubt(Reason.SECOND_BLOCK))
    return {}


def _fills_other_columns(body: Body, table: np.ndarray, block: np.ndarray) -> bool:
    """Whether most of the numbers that one of the two has are where the other has none."""
    first, second = ((~np.isnan(body.values[rows])).any(axis=0) for rows in (table, block))
    unnamed = np.array([not body.layout.names[n] for n in body.numeric], dtype=bool)
    if first.any() and not second.any():
        return len(block) > 1 and first.sum() > 1
    return bool((second & ~first & unnamed).any() or (second & ~first).sum() > (second & first).sum())


def _repeats_names(body: Body, table: np.ndarray, block: np.ndarray) -> bool:
    if body.name_column is None or len(block) < 2:
        return False
    before, names = body.names(table), body.names(block)
    return bool(before.is_unique and names.isin(before).mean() >= _SAME_NAMES)


def loose_ends(body: Body) -> dict[int, Finding]:
    """Rows at either end that look like alternatives, but stand apart or are the only ones without a name."""
    rows, found = body.rows, dict[int, Finding]()
    named = np.flatnonzero(body.named[rows])
    if len(named) > 2 and named[-1] - named[0] + 1 == len(named) and 2 * len(named) >= len(rows):
        found |= body.findings(rows[~body.named[rows]], doubt(Reason.NAMELESS))
    breaks, numbers = body.breaks(), body.numbers[rows]
    if len(breaks) == 1:
        (start,) = breaks
        between = [body.layout.found.get(number) for number in range(numbers[start] - 2, numbers[start])]
        repeated = any(finding and finding.reason is Reason.REPEAT for finding in between)
        blank = numbers[start] - numbers[start - 1] > 2 if repeated else between[-1] is None
        if blank and (repeated or len(rows) - start <= min(_FEW_ROWS, start - 1)):
            found |= body.findings(rows[start:], doubt(Reason.APART))
    return found
