"""A project's answers about pairs: what they teach, and the one run that follows them."""

from dataclasses import replace
from functools import cached_property, lru_cache

import pandas as pd

from hci_core.analysis.conflicts import Conflict, find_conflicts
from hci_core.analysis.questions import Interview, Pair, PairFit
from hci_core.projects import evidence, runs
from hci_core.projects.inputs import Answer, Opinions
from hci_core.projects.opinions import given, pair_of
from hci_core.projects.project import Project

RUN_NAME = "Your answers"  # The run of this name is replaced after each answer. Renaming it keeps it.
_STEPS_SHOWN = 8


class Questionnaire:
    """The questions on one table and hierarchy. It remembers recent fits, so a rerun or an undo costs nothing."""

    def __init__(self, project: Project) -> None:
        self.project, self.key = project, questionnaire_key(project)
        self._inputs = replace(project.inputs, source="pairs")
        self.interview = Interview(*evidence.table_and_tree(project.folder, self._inputs))
        self.fit_after = lru_cache(maxsize=2 * _STEPS_SHOWN)(self._fit_after)
        self.question = lru_cache(maxsize=2 * _STEPS_SHOWN)(self._question)

    @cached_property
    def n_listed(self) -> int:
        """The pairs that come from a file or a survey, and are learned from beside the answers."""
        return sum(map(len, self._comparisons(())))

    def _comparisons(self, answers: tuple[Answer, ...]) -> tuple[list, list]:
        return evidence.comparisons(self.project.folder, replace(self._inputs, opinions=Opinions(answers)))

    def _fit_after(self, answers: tuple[Answer, ...]) -> PairFit:
        return self.interview.after(*self._comparisons(answers))

    def _question(self, answers: tuple[Answer, ...]) -> Pair | None:
        skipped = [pair_of(answer) for answer in answers if answer.verdict == "skipped"]
        return self.fit_after(given(answers)).question(skipped)

    def steps(self, answers: tuple[Answer, ...]) -> dict[int, PairFit]:
        """The last few fits, by the number of answers that each had."""
        said = given(answers)
        return {n: self.fit_after(said[:n]) for n in range(max(0, len(said) - _STEPS_SHOWN), len(said) + 1)}

    def conflicts(self, answers: tuple[Answer, ...]) -> dict[Answer, Conflict]:
        said = given(answers)
        pairs, ties = ([pair_of(a) for a in said if (a.verdict == "equal") == tied] for tied in (False, True))
        found = {conflict.pair: conflict for conflict in find_conflicts(self.fit_after(said), pairs, ties)}
        return {answer: found[pair_of(answer)] for answer in reversed(said) if pair_of(answer) in found}

    def publish(self) -> None:
        """Make the answers what the project learns from, and their model the one shown. Other runs stay as they are."""
        if "pairs" in self.project.sources:
            self.project.learn_from("pairs")
        follow_answers(self.project, self)


def follow_answers(project: Project, questionnaire: Questionnaire | None = None) -> None:
    """Bring the run that follows the answers up to date, after they have changed or a change to them was undone.

    One that was made with another file stays, to show who has moved since and to bring that file back.
    """
    with project.change():
        file = project.state.table.file.part
        earlier = [run for run in project.runs if run.name == RUN_NAME and run.inputs.table.file.part == file]
        if project.inputs.source != "pairs":
            earlier = [] if "pairs" in project.sources else earlier
        elif earlier and not project.changes_since(earlier[-1]):
            project.show(earlier.pop().id)
        else:
            if questionnaire is None or questionnaire.key != questionnaire_key(project):
                questionnaire = Questionnaire(project)
            model = questionnaire.fit_after(given(project.answers)).model
            runs.keep(project, model, project.inputs, runs.DEFAULT_SETTINGS, name=RUN_NAME)
        for run in earlier:
            project.discard_run(run.id)


def questionnaire_key(project: Project) -> tuple[str | None, ...]:
    """Changes whenever the project needs a new `Questionnaire`."""
    inputs = project.inputs
    return (
        project.id,
        inputs.fingerprint["data"],
        inputs.hierarchy_text,
        inputs.pairs.file.part if inputs.pairs else None,
    )


def as_pairs_table(answers: tuple[Answer, ...], names: pd.Series) -> pd.DataFrame:
    """In the form that `read_pairs` takes."""
    said = given(answers)
    rows = [[_written(names, row) for row in pair_of(a)] + ["yes" if a.verdict == "equal" else "no"] for a in said]
    return pd.DataFrame(rows, columns=["better", "worse", "about equal"], dtype="str")


def _written(names: pd.Series, row: int) -> str:
    """The first of several rows with one name is numbered too, as the reader refuses to guess which is meant."""
    is_repeated = names.eq(f"{names[row]} (2)").any()
    return f"{names[row]} (1)" if is_repeated else names[row]
