"""The answers so far: those that do not fit, and all of them, each with a way to take it back."""

from collections.abc import Callable

import streamlit as st

from hci_core.analysis.conflicts import Conflict
from hci_core.export.spreadsheet import CSV_TYPE, csv_bytes
from hci_core.present import style
from hci_core.projects import answers, opinions
from hci_core.projects.answers import Questionnaire
from hci_core.projects.inputs import Answer
from pages.common import text
from pages.common.controls import guarded

_MOST_CONFLICTS = 6  # More would make a list too long to act on.


def changing(questionnaire: Questionnaire, change: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A callback that applies `change` to the project's answers, and makes their new model the one shown."""

    def apply() -> None:
        change(questionnaire.project, *arguments)
        with st.spinner("Learning from your answer…"):
            answers.follow_answers(questionnaire.project, questionnaire)

    return guarded(apply)


def show_conflicts(questionnaire: Questionnaire, conflicts: dict[Answer, Conflict]) -> None:
    if not conflicts:
        return
    text.heading("Answers that do not fit")
    text.caption("They still count. If you stand by them, the hierarchy may lack a criterion or have one turned round.")
    for place, (answer, conflict) in enumerate(list(conflicts.items())[:_MOST_CONFLICTS]):
        with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"conflict_{place}"):
            with st.container():
                text.sentence(
                    f"You said: {opinions.in_words(questionnaire.project, answer)}. {_reason(questionnaire, conflict)}"
                )
            _take_back(questionnaire, answer, str(place))
    if len(conflicts) > _MOST_CONFLICTS:
        text.caption(f"These are the latest {_MOST_CONFLICTS} of {len(conflicts)}.")


def show_answers(questionnaire: Questionnaire) -> None:
    project = questionnaire.project
    said = opinions.given(project.answers)
    if not said:
        return
    text.heading("All your answers")
    with st.container(horizontal=True, vertical_alignment="center"):
        labels = {
            f"{number}. {opinions.in_words(questionnaire.project, answer)}": answer
            for number, answer in enumerate(said, 1)
        }
        chosen = st.selectbox("Answer", list(labels)[::-1], key=f"past_{len(said)}", label_visibility="collapsed")
        _take_back(questionnaire, labels[chosen], "chosen")
        st.download_button(
            "Download",
            lambda: csv_bytes(answers.as_pairs_table(said, project.names)),
            "answers.csv",
            CSV_TYPE,
            key="download_answers",
            icon=":material/download:",
            help="A file of pairs, which the Data page and the command line can learn from.",
            on_click="ignore",
        )


def _take_back(questionnaire: Questionnaire, answer: Answer, key: str) -> None:
    turn, drop = (changing(questionnaire, change, answer) for change in (opinions.reverse, opinions.withdraw))
    st.button(
        "Reverse", f"reverse_{key}", on_click=turn, icon=":material/swap_horiz:", disabled=answer.verdict == "equal"
    )
    st.button("Withdraw", f"withdraw_{key}", on_click=drop, icon=":material/close:")


def _reason(questionnaire: Questionnaire, conflict: Conflict) -> str:
    names, pair = questionnaire.project.names, list(conflict.pair)
    scores = questionnaire.fit_after(opinions.given(questionnaire.project.answers)).scores[pair]
    first, second = (style.points(score, decimals=1) for score in scores)
    reasons = {
        "same": "But they count the same on every criterion.",
        "dominated": f"But {names[pair[1]]} is at least as good on every criterion.",
        "circle": f"That makes a circle, since the rest put {' above '.join(names[list(conflict.chain)])}.",
    }
    return reasons.get(
        conflict.kind, f"But the model that best fits all your answers scores them {first} and {second}."
    )
