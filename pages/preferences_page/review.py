"""The answers so far: those that do not fit, and all of them, each with a way to take it back."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from hci_core.analysis.conflicts import Conflict
from hci_core.export.spreadsheet import CSV_TYPE, csv_bytes
from hci_core.present import style
from hci_core.projects import answers, opinions
from hci_core.projects.answers import Questionnaire
from hci_core.projects.inputs import Answer
from hci_core.projects.project import Project
from pages.common import text
from pages.common.controls import bound, keyed, pressed

_MOST_CONFLICTS = 6  # More would make a list too long to act on.
_CHOSEN = "chosen_answer"  # The rows of the answer picked from the list, and how many answers there were then.


def say_what_is_set_aside(project: Project) -> None:
    if aside := opinions.set_aside(project)[0]:
        text.notice(
            f"{style.count(aside, 'answer is', 'answers are')} set aside, as the table lacks one of the pair. "
            "An answer counts again, and is listed and downloaded here, once both are back."
        )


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
        _take_back(questionnaire, _choose(project, said), "chosen")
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


def _choose(project: Project, said: tuple[Answer, ...]) -> Answer:
    """The choice stays with its pair, whichever is said to be better, until an answer is added or withdrawn."""
    labels = {f"{number}. {opinions.in_words(project, answer)}": answer for number, answer in enumerate(said, 1)}
    picked, newest_first = st.session_state.get(_CHOSEN), list(labels)[::-1]
    chosen = next((label for label, answer in labels.items() if (answer.rows, len(said)) == picked), newest_first[0])

    def pick(label: str) -> None:
        st.session_state[_CHOSEN] = labels[label].rows, len(said)

    st.selectbox("Answer", newest_first, label_visibility="collapsed", **bound(keyed("past", labels), chosen, pick))
    return labels[chosen]


def _take_back(questionnaire: Questionnaire, answer: Answer, key: str) -> None:
    def apply(change: Callable[[Project, Answer], None]) -> None:
        change(questionnaire.project, answer)
        answers.follow_answers(questionnaire.project, questionnaire)

    turn = pressed(f"reverse_{key}", partial(apply, opinions.reverse), about=answer)
    st.button("Reverse", icon=":material/swap_horiz:", disabled=answer.verdict == "equal", **turn)
    drop = pressed(f"withdraw_{key}", partial(apply, opinions.withdraw), about=answer)
    st.button("Withdraw", icon=":material/close:", **drop)


def _reason(questionnaire: Questionnaire, conflict: Conflict) -> str:
    names, pair = questionnaire.project.titles, list(conflict.pair)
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
