"""Change what the user has said of rows: answers about pairs, ratings, and a file of pairs.

Rows are given by their positions in the table as it is now, and stored by identity.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from hci_core.errors import InputError
from hci_core.present.style import count
from hci_core.projects.folder import write_part
from hci_core.projects.identities import identified
from hci_core.projects.inputs import VERDICTS, Answer, PairsFile
from hci_core.projects.project import Project
from hci_core.projects.stored_table import File

Rating = float | str


def pair_of(answer: Answer) -> tuple[int, int]:
    """The better one first, if one is."""
    return (answer.second, answer.first) if answer.verdict == "worse" else (answer.first, answer.second)


def given(answers: Iterable[Answer]) -> tuple[Answer, ...]:
    """Without the skipped questions."""
    return tuple(answer for answer in answers if answer.verdict != "skipped")


def in_words(project: Project, answer: Answer) -> str:
    first, second = project.titles[list(pair_of(answer))]
    if answer.verdict == "skipped":
        return f"{first} or {second}"
    return f"{first} and {second} are about equal" if answer.verdict == "equal" else f"{first} is better than {second}"


def set_aside(project: Project) -> tuple[int, int]:
    """How many answers, and how many ratings, are about rows that the table now lacks. They return with their rows."""
    with project.unchanging():
        kept, present = project.state.opinions, project.opinions
        return len(given(kept.answers)) - len(given(present.answers)), len(kept.ratings) - len(present.ratings)


def answer(project: Project, first: int, second: int, verdict: str) -> None:
    """Say that the row `first` is "better" or "worse" than `second`, or "equal" to it, and learn from the answers.

    This takes the place of an earlier answer about the two. "skipped" leaves an earlier answer as it is.
    """
    with project.change():
        keys = _identities(project, (first, second))
        if verdict not in VERDICTS or first == second:
            raise InputError(f"An answer names two different rows and one of: {', '.join(VERDICTS)}.")
        project.rely_on("answers")
        new, said = Answer(keys[first], keys[second], verdict), project.state.opinions
        if verdict == "skipped" and any(old.rows == new.rows for old in said.answers):
            return
        verb = "Skip" if verdict == "skipped" else "Answer"
        with project.change(f"{verb} “{in_words(project, Answer(first, second, verdict))}”"):
            for old in given(project.answers):
                if old.rows == {first, second}:
                    project.note(f"It replaces your earlier answer, “{in_words(project, old)}”.")
            _keep_answers(project, [*(old for old in said.answers if old.rows != new.rows), new])
            if verdict != "skipped":
                project.learn_from("pairs")


def withdraw(project: Project, answer: Answer) -> None:
    with project.change():
        stored = _stored(project, answer)
        with project.change(f"Withdraw “{in_words(project, answer)}”"):
            _keep_answers(project, [other for other in project.state.opinions.answers if other != stored])


def reverse(project: Project, answer: Answer) -> None:
    """Prefer the other one of the pair. The answer keeps its place."""
    with project.change():
        stored = _stored(project, answer)
        turned = replace(stored, verdict={"better": "worse", "worse": "better"}.get(stored.verdict, stored.verdict))
        with project.change(f"Reverse “{in_words(project, answer)}”"):
            _keep_answers(project, [turned if other == stored else other for other in project.state.opinions.answers])


def _stored(project: Project, answer: Answer) -> Answer:
    project.rely_on("answers")
    keys = _identities(project, answer.rows)
    if answer not in project.answers:
        raise InputError("That answer is no longer among the answers. Choose another.")
    return Answer(keys[answer.first], keys[answer.second], answer.verdict)


def _keep_answers(project: Project, answers: Sequence[Answer]) -> None:
    project.update(opinions=replace(project.state.opinions, answers=tuple(answers)))


def _identities(project: Project, positions: Iterable[int]) -> dict[int, int]:
    project.rely_on("table")
    rows = [int(position) for position in positions]
    if not all(0 <= row < len(project.table) for row in rows):
        raise InputError("The table has no such row. Choose another.")
    identities, keys = identified(project.data, project.state.identities, rows, project.hierarchy)
    project.update(identities=identities)
    return keys


def rate(project: Project, ratings: Mapping[int, Rating | None]) -> None:
    """Give these rows scores or classes, and learn from the ratings. None clears one, and the others stay."""
    with project.change():
        keys, said = _identities(project, ratings), project.state.opinions
        _check_ratings([rating for rating in ratings.values() if rating is not None], said.levels)
        merged = dict(said.ratings) | {keys[row]: rating for row, rating in ratings.items()}
        kept = tuple(sorted((key, rating) for key, rating in merged.items() if rating is not None))
        before = dict(project.opinions.ratings)
        changed = [row for row, rating in ratings.items() if before.get(row) != rating]
        whom = f"“{project.names[changed[0]]}”" if len(changed) == 1 else count(len(changed), "alternative")
        if changed:
            with project.change(f"Rate {whom}"):
                project.update(opinions=replace(said, ratings=kept))
                project.learn_from("ratings")


def clear_ratings(project: Project) -> None:
    """Those of rows that the table lacks go too."""
    with project.change("Clear the ratings"):
        if aside := set_aside(project)[1]:
            project.note(f"That includes {count(aside, 'rating')} of alternatives that are not in this table.")
        project.update(opinions=replace(project.state.opinions, ratings=()))


def set_rating_classes(project: Project, levels: Sequence[str]) -> None:
    """Rate with these classes, from worst to best, or with none by scores."""
    if levels and (len(levels) < 2 or len(set(levels)) < len(levels)):
        raise InputError("Give at least two classes, each once, from worst to best.")
    with project.change("Change the classes for rating" if levels else "Rate with scores"):
        said = project.state.opinions
        _check_ratings([rating for _, rating in project.opinions.ratings], levels)
        kept = tuple((key, rating) for key, rating in said.ratings if _suits(rating, levels))
        if lost := len(said.ratings) - len(kept):
            project.note(f"That drops {count(lost, 'rating')} of alternatives that are not in this table.")
        project.update(opinions=replace(said, ratings=kept, levels=tuple(levels)))


def _suits(rating: Rating, levels: Sequence[str]) -> bool:
    return rating in levels if levels else isinstance(rating, int | float) and math.isfinite(rating)


def _check_ratings(ratings: Iterable[Rating], levels: Sequence[str]) -> None:
    for rating in ratings:
        if not _suits(rating, levels):
            wanted = "among the classes" if levels else "a number"
            raise InputError(f"The rating “{rating}” is not {wanted}. Change or clear that rating first.")


def set_pairs(project: Project, name: str, content: bytes) -> None:
    """Learn from a file of pairs. One that does not fit the table is refused."""
    with project.change(f"Bring the pairs in “{name}”"):
        id_column = project.hierarchy.id
        project.data.pairs_in(content, name, id_column, project.hierarchy.evaluator is not None)
        pairs = PairsFile(File(name, write_part(project.folder, content)), project.state.table, id_column)
        project.update(pairs=pairs, source="pairs")


def remove_pairs(project: Project) -> None:
    with project.change("Remove the file of pairs"):
        project.update(pairs=None)
