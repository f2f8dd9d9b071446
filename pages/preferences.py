"""Preferences: say which of two alternatives is better, and watch the ranking settle."""

from functools import partial

import streamlit as st

from hci_core.analysis.questions import Pair
from hci_core.present import settling
from hci_core.present.style import count
from hci_core.projects import answers, opinions
from hci_core.projects.answers import Questionnaire
from hci_core.projects.project import Project
from hci_core.tables.text import listed
from pages.common import text
from pages.common.charts import chart
from pages.common.controls import pressed
from pages.common.navigation import go_to, link
from pages.common.session import need_project
from pages.common.stated import undirected
from pages.hierarchy_page.edits import CONTROLS_TAB, GUIDE_TAB
from pages.preferences_page.pair import show_pair, verdict_buttons
from pages.preferences_page.review import say_what_is_set_aside, show_answers, show_conflicts

OWN_PAIR = "own_pair"  # The two alternatives that the user picked, and the state of the answers they were picked in.
MOST_TO_PICK_FROM = 1000  # A longer list makes every click slow.


@st.cache_resource(max_entries=4, show_spinner="Reading the table…")
def open_questionnaire(key: tuple[str | None, ...], _project: Project) -> Questionnaire:
    return Questionnaire(_project)


def ask_for_directions(project: Project) -> None:
    """Ends the page while directions are missing, unless the user has chosen to go on without them."""
    tree, missing = project.hierarchy, undirected(project)
    if not missing or project.answers or st.session_state.get("without_directions"):
        return
    text.sentence(f"First, say which way is better for {listed(missing)}.", lead=True)
    text.sentence("Then no answer is spent on teaching the model that, say, a lower price is better.")
    with st.container(horizontal=True):
        if st.button("State the directions", key="state_directions", type="primary"):
            go_to("hierarchy", tab=CONTROLS_TAB if tree.target.column else GUIDE_TAB)
        st.button("Go on without", key="go_on", on_click=st.session_state.update, kwargs={"without_directions": True})
    st.stop()


def say_what_else_counts(questionnaire: Questionnaire) -> None:
    project, tree = questionnaire.project, questionnaire.project.hierarchy
    lines = []
    if other := {"target", "ratings"} & set(project.sources):
        subject = f"the column “{tree.target.column}”" if "target" in other else "your ratings"
        lines.append(
            f"The model made here ignores {subject}. Once you answer, it is the one that the other pages show; "
            "earlier runs are kept, and “Learn from” on the Train page switches back."
        )
    if questionnaire.n_listed:
        lines.append(
            f"It also learns from the {count(questionnaire.n_listed, 'pair')} that you brought on the Data page."
        )
    if fixed := [tree.label(name) for name, group in tree.groups.items() if group.weights]:
        lines.append(
            f"The weights stated for {listed(fixed, most=4)} hold, so answers change only curves and interactions "
            "there. Remove them on the Hierarchy page to learn them too."
        )
    if not other and not questionnaire.n_listed and any(run.stated for run in project.runs):
        lines.append(
            "This page starts from your stated ranking. Once you answer, the other pages show the learned one, until "
            "you press “See the ranking” in the Guide."
        )
    if lines:
        text.notice(" ".join(lines))


def show_question(questionnaire: Questionnaire) -> None:
    project = questionnaire.project
    own, picked_after = st.session_state.get(OWN_PAIR, (None, None))
    pair = own if picked_after == (questionnaire, project.answers) else questionnaire.question(project.answers)
    if pair is None:
        nothing_left(project)
    else:
        text.heading(f"Question {len(opinions.given(project.answers)) + 1}: which is better?")
        show_pair(questionnaire, pair)
        verdict_buttons(questionnaire, pair, partial(answer, questionnaire, pair))
    with st.container(horizontal=True, horizontal_alignment="center"):
        if pair is not None:
            skip = pressed("skip", partial(answer, questionnaire, pair, "skipped"), about=pair)
            st.button("Skip", type="tertiary", icon=":material/skip_next:", **skip)
        pick_a_pair(questionnaire)


def answer(questionnaire: Questionnaire, pair: Pair, verdict: str) -> None:
    project, before = questionnaire.project, questionnaire.project.answers
    opinions.answer(project, *pair, verdict)
    if verdict != "skipped":
        answers.follow_answers(project, questionnaire)
    if project.answers == before:  # A picked pair had its answer already, and keeps it.
        st.session_state.pop(OWN_PAIR, None)


def nothing_left(project: Project) -> None:
    text.heading("Nothing useful is left to ask")
    skipped = len(project.answers) - len(opinions.given(project.answers))
    text.sentence(
        "Every other pair is decided by the directions, follows from your answers, or is one that the model is already "
        f"sure of{f', apart from the {skipped:,} that you skipped' if skipped else ''}. "
        "If you disagree with the ranking, pick that pair yourself."
    )


def pick_a_pair(questionnaire: Questionnaire) -> None:
    project = questionnaire.project
    rows = questionnaire.fit_after(opinions.given(project.answers)).order[:MOST_TO_PICK_FROM].tolist()
    key = f"pick_{len(project.answers)}"

    def take() -> None:
        if len(picked := st.session_state.get(key, ())) == 2:
            pair: Pair = picked[0], picked[1]
            st.session_state[OWN_PAIR] = pair, (questionnaire, project.answers)
            st.session_state[key], st.session_state["pick"] = [], False

    with st.popover("Pick a pair yourself", type="tertiary", key="pick", on_change="rerun"):
        st.multiselect(
            "Two alternatives, listed best first",
            rows,
            format_func=project.titles.__getitem__,
            select_all=False,
            width=360,
            key=key,
            on_change=take,
        )


def show_ranking_so_far(questionnaire: Questionnaire, n_conflicts: int) -> None:
    project = questionnaire.project
    if not (ranked := questionnaire.interview.ranked).any():
        text.notice("No alternative meets all the requirements, so none is ranked.", "warning")
        return
    steps = {n: fit.scores[ranked] for n, fit in questionnaire.steps(project.answers).items()}
    names = project.titles[ranked].reset_index(drop=True)
    text.heading("The ranking so far", help="Each name is followed by its score, from 0 to 100.")
    text.caption(settling.settling_sentence(steps))
    chart(settling.settling_figure(steps, names, height=300), key="settling")
    with st.container(horizontal=True, vertical_alignment="center"):
        if "pairs" not in project.sources:
            link("train", "Build the model without answers")
        elif st.button(
            "Explain this ranking",
            key="explain",
            type="secondary" if questionnaire.question(project.answers) else "primary",
            icon=":material/arrow_forward:",
            icon_position="right",
        ):
            questionnaire.publish()
            best = questionnaire.fit_after(opinions.given(project.answers)).order[0]
            go_to("explain", alternative=project.names[best])
        if n_conflicts:
            misfits = f"{count(n_conflicts, 'answer does', 'answers do')} not fit: see below"
            st.badge(misfits, icon=":material/warning:", color="orange")


project = need_project()
text.title("Preferences", "Say which of two is better. The model learns from each answer.")
if error := project.draft_error:
    text.notice(f"The hierarchy has an error, so its last good version is used. {error}", "warning")
    link("hierarchy", "Mend it on the Hierarchy page")
say_what_is_set_aside(project)
ask_for_directions(project)
questionnaire = open_questionnaire(answers.questionnaire_key(project), project)
with st.spinner("Learning from your answers…"):
    questionnaire.steps(project.answers)
    conflicts = questionnaire.conflicts(project.answers)
say_what_else_counts(questionnaire)
question, ranking = st.columns([3, 2], gap="large")
with question:
    show_question(questionnaire)
with ranking:
    show_ranking_so_far(questionnaire, len(conflicts))
show_conflicts(questionnaire, conflicts)
show_answers(questionnaire)
