"""Rows at the top or the foot of a table whose numbers are unlike those of its body."""

import numpy as np

from hci_core.tables.body import Body
from hci_core.tables.findings import Finding, Reason, doubt
from hci_core.tables.likeness import Likeness, has_form_of_settings
from hci_core.tables.settings import held_in

LONGEST_SETTINGS = 10  # Rows in a block of settings. More finds longer ones, and takes longer.
_LEAST_BODY = 3  # Rows that show what an alternative looks like. With fewer, every table would seem odd.


def odd_ends(body: Body) -> dict[int, Finding]:
    """Rows with the form of settings are left out, with the odd ones beside them. Other odd rows are doubted."""
    rows = body.rows
    if not body.numeric:
        return {}
    # Either end may be odd, so the foot is first judged without the top, and then again.
    foot = _odd_end(body, rows[min(LONGEST_SETTINGS, len(rows) // 3) :][::-1]) or _odd_end(body, rows[::-1])
    top = _odd_end(body, rows[~np.isin(body.numbers[rows], list(foot))])
    if foot:
        foot = _odd_end(body, rows[~np.isin(body.numbers[rows], list(top))][::-1])
    return top | foot


def _odd_end(body: Body, rows: np.ndarray) -> dict[int, Finding]:
    """The findings on the longest odd block with which these rows start."""
    longest = min(LONGEST_SETTINGS, max(len(rows) - _LEAST_BODY, int(len(rows) == _LEAST_BODY)))
    formed = np.array([has_form_of_settings(body.values[row]) for row in rows[:longest]], dtype=bool)
    if not formed.any() and not (longest and Likeness(body, rows[longest:]).leans_away(rows[:longest]).any()):
        return {}  # The usual case, which is spared the search.
    doubts: dict[int, Finding] = {}
    for length in range(longest, 0, -1):
        block, likeness = rows[:length], Likeness(body, rows[length:])
        leaning = likeness.leans_away(block)
        anchors = [place for place, row in enumerate(block) if formed[place] and likeness.is_settings(row)]
        if anchors and (leaning[-1] or anchors[-1] == length - 1):
            leaning[anchors] = True
            if 2 * np.count_nonzero(leaning) >= length:
                # What lies between the body and the settings may be a real outlier, so it must be clearly odd.
                sure = leaning & ((np.arange(length) <= anchors[-1]) | likeness.is_unlike(block))
                return doubts | body.findings(block[~sure], doubt(Reason.UNLIKE)) | as_settings(body, block[sure])
        if not doubts and length <= max(1, len(rows) / 2) and len(rows) - length >= _LEAST_BODY:
            odd = likeness.is_unlike(block) | [
                formed[n] and likeness.may_be_settings(row) for n, row in enumerate(block)
            ]
            if odd[-1] and (odd | leaning).all():
                doubts = body.findings(block, doubt(Reason.UNLIKE))
    return doubts


def figures_among_levels(body: Body) -> dict[int, Finding]:
    """Criteria whose values are words have weights too, so a row at either end has numbers in their columns."""
    rows, found = body.rows, dict[int, Finding]()
    ends = np.union1d(rows[:LONGEST_SETTINGS], rows[-LONGEST_SETTINGS:])
    for row in ends[(body.figure_texts[ends] > 0) & (body.usual_texts[ends] == 0)].tolist():
        if reason := held_in(body.cells(row)):
            found |= body.findings([row], Finding(reason, doubted=True))
        elif body.figure_texts[row] > 1:
            found |= body.findings([row], doubt(Reason.UNLIKE))
    return found


def as_settings(body: Body, rows: np.ndarray) -> dict[int, Finding]:
    """Findings that leave these rows out, as weights or directions where they show that they are."""
    reasons = [held_in(body.cells(row)) for row in rows[:LONGEST_SETTINGS]] + [None] * len(rows[LONGEST_SETTINGS:])
    numbers = body.numbers[rows].tolist()
    return {n: Finding(reason or Reason.SETTINGS, doubted=True) for n, reason in zip(numbers, reasons, strict=True)}
