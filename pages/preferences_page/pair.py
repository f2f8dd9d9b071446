"""Two alternatives side by side, and the buttons that say which is better."""

import html
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from hci_core.analysis.questions import Pair
from hci_core.estimators.scales import column_of
from hci_core.present import style
from hci_core.projects.answers import Questionnaire
from pages.common.controls import pressed
from pages.common.text import literal

_LOOK = Path(__file__).with_suffix(".css")
_LONGEST_NAME = 36  # Characters on a button. More takes further lines on a narrow screen.


def show_pair(questionnaire: Questionnaire, pair: Pair) -> None:
    """The criteria on which the two differ come first."""
    interview = questionnaire.interview
    rows = []
    for (name, criterion), lead in zip(
        interview.hierarchy.criteria.items(), interview.partial_order.leads(*pair), strict=True
    ):
        left, right = _texts(column_of(interview.table, name).iloc[list(pair)].tolist(), criterion.unit)
        label = html.escape(interview.hierarchy.label(name))
        label += "<small>(counts the same)</small>" if lead == 0 and left != right else ""
        cells = f'{_cell(left, lead)}<th scope="row">{label}</th>{_cell(right, -lead)}'
        rows.append((lead == 0, f'<tr class="{"level" if lead == 0 else ""}">{cells}</tr>'))
    first, second = map(html.escape, questionnaire.project.titles[list(pair)])
    head = f'<tr><th scope="col">{first}</th><td>or</td><th scope="col">{second}</th></tr>'
    body = "".join(row for _, row in sorted(rows, key=lambda row: row[0]))
    st.html(
        f"<style>{_LOOK.read_text(encoding='utf-8')}</style>"
        '<div class="lens-pair-frame">'
        f'<table class="lens-pair"><thead>{head}</thead><tbody>{body}</tbody></table></div>'
    )


def _texts(cells: list[Any], unit: str | None) -> list[str]:
    """With as many digits as it takes to tell the two apart."""
    for digits in (4, 7, 15):
        texts = [style.value(cell, unit, digits=digits).removesuffix(" 00:00:00") for cell in cells]
        if texts[0] != texts[1] or str(cells[0]) == str(cells[1]):
            break
    return texts


def _cell(value: str, lead: float) -> str:
    if lead > 0:
        return f'<td class="ahead">{html.escape(value)}<small>▲ ahead</small></td>'
    return f'<td class="{"differs" if np.isnan(lead) else ""}">{html.escape(value)}</td>'


def verdict_buttons(questionnaire: Questionnaire, pair: Pair, answer: Callable[[str], None]) -> None:
    first, second = map(literal, style.abridge(questionnaire.project.titles[list(pair)].tolist(), _LONGEST_NAME))
    buttons = {
        "better": (f"{first} is better", "primary"),
        "equal": ("About equal", "secondary"),
        "worse": (f"{second} is better", "primary"),
    }
    for column, (verdict, (label, kind)) in zip(st.container(key="verdicts").columns(3), buttons.items(), strict=True):
        say = pressed(f"verdict_{verdict}", partial(answer, verdict), about=pair)
        column.button(label, type=kind, width="stretch", wrap=True, **say)  # type: ignore[arg-type]
