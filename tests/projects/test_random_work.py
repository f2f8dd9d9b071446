"""Random work on a project from two handles, against a plain reference that knows every row by a secret tag."""

import copy
import random

import pytest

from hci_core.projects import archive, cell_changes, opinions, store, table_changes
from hci_core.projects.project import Project
from hci_core.projects.revisions import ConflictError
from hci_core.tables import ReadOptions

TREE = "tree: {All: [size, cost]}\n"


def name_of(tag):
    return f"bid {chr(97 + tag % 26)}{tag}"


class Reference:
    """The table is its file's tags, less those left out or removed, then those added. `size` is ten times the tag."""

    def __init__(self, tags):
        self.file, self.skipped, self.removed, self.added = list(tags), set(), set(), []
        self.answers, self.ratings, self.text = [], {}, ""

    @property
    def tags(self):
        return [tag for tag in self.file if tag not in self.skipped | self.removed] + self.added

    def visible(self):
        answers = [answer for answer in self.answers if {*answer[:2]} <= {*self.tags}]
        return self.tags, answers, {tag: rating for tag, rating in self.ratings.items() if tag in self.tags}, self.text


def file_of(tags, named):
    rows = [f"{name_of(tag)}," * named + f"{10 * tag},{tag * tag % 17},{3 * tag % 13}" for tag in tags]
    return "\n".join(["name," * named + "size,cost,age", *rows]).encode()


def visible(project):
    tags = [round(size) // 10 for size in project.table["size"]]
    said = project.opinions
    answers = [(tags[answer.first], tags[answer.second], answer.verdict) for answer in said.answers]
    return tags, answers, {tags[row]: rating for row, rating in said.ratings}, project.draft.partition("#")[2]


class Author:
    """Each action is chosen from what its handle last showed, and returns the change and its effect on a reference."""

    def __init__(self, chance, named):
        self.chance, self.named, self.fresh = chance, named, iter(range(40, 1000))

    def answer(self, shown):
        (a, first), (b, second) = self.chance.sample(list(enumerate(shown.tags)), 2)
        verdict = self.chance.choice(["better", "worse", "equal"])

        def effect(now):
            now.answers = [old for old in now.answers if {*old[:2]} != {first, second}] + [(first, second, verdict)]

        return lambda p: opinions.answer(p, a, b, verdict), effect, {"table", "answers"}

    def rate(self, shown):
        (row, tag), rating = self.chance.choice(list(enumerate(shown.tags))), self.chance.random()
        return (
            lambda p: opinions.rate(p, {row: rating}),
            lambda now: now.ratings.update({tag: rating}),
            {"table", "ratings"},
        )

    def type(self, shown):
        text = str(self.chance.random())
        head = TREE + "id: name\n" * self.named

        def change(project):
            project.type_hierarchy(f"{head}#{text}", over=f"{head}#{shown.text}")

        return change, lambda now: setattr(now, "text", text), {"tree"}

    def leave_out(self, shown):
        skipped = set(self.chance.sample(shown.file, self.chance.randrange(3)))
        options = ReadOptions(skip_rows=sorted(2 + shown.file.index(tag) for tag in skipped))
        return lambda p: table_changes.reread(p, options), lambda now: setattr(now, "skipped", skipped), {"table"}

    def correct(self, shown):
        row, value = self.chance.randrange(len(shown.tags)), self.chance.random()
        return lambda p: cell_changes.set_cells(p, {(row, "cost"): value}), lambda now: None, {"table"}

    def add(self, shown):
        tag = next(self.fresh)
        row = {"size": 10 * tag, "cost": 1} | ({"name": name_of(tag)} if self.named else {})
        return lambda p: cell_changes.add_rows(p, [row]), lambda now: now.added.append(tag), {"table"}

    def remove(self, shown):
        if len(shown.tags) < 7:
            return self.add(shown)
        row, tag = self.chance.choice(list(enumerate(shown.tags)))

        def effect(now):
            now.added.remove(tag) if tag in now.added else now.removed.add(tag)

        return lambda p: cell_changes.remove_rows(p, [row]), effect, {"table"}

    def replace(self, shown):
        """Rows with no names cannot be recognised once they have been away, so only named ones come back."""
        present = [tag for tag in shown.file if tag not in shown.skipped | shown.removed]
        kept = self.chance.sample(shown.file if self.named else present, len(present) - self.chance.randrange(2))
        back = self.chance.sample(range(1, 12), 2) if self.named else []
        tags = list(dict.fromkeys([next(self.fresh), *kept, *back, next(self.fresh), next(self.fresh)]))

        def change(project):
            found = table_changes.propose_replacement(project, "next.csv", file_of(tags, self.named))
            table_changes.replace_table(project, found)

        def effect(now):
            now.removed = (now.removed - now.skipped) & set(tags)
            now.file, now.skipped = tags, now.skipped & set(tags)

        return change, effect, {"table"}


ACTIONS = ["answer"] * 4 + ["rate"] * 2 + ["replace"] * 2 + ["type", "leave_out", "correct", "add", "remove"]


@pytest.mark.parametrize(("seed", "named"), [(seed, seed % 3 > 0) for seed in range(9)])
def test_no_answer_ever_changes_owner(seed, named):
    chance = random.Random(seed)
    author, now = Author(chance, named), Reference(range(1, 12))
    text = TREE + "id: name\n" * named + "#"
    folder = store.create("bids.csv", file_of(now.file, named), hierarchy_text=text).folder
    earlier, later, conflicts = [], [], 0

    def looked(project):
        project.refresh()
        return project, project.seen(), copy.deepcopy(now), set()

    handles = [looked(Project(folder)) for _ in range(2)]
    for _ in range(70):
        which, kind = chance.randrange(2), chance.choice([*ACTIONS, "undo", "undo", "undo", "redo", "redo", "reopen"])
        if kind == "reopen" or chance.random() < 0.5:
            handles[which] = looked(Project(folder) if kind == "reopen" else handles[which][0])
        project, seen, shown, unseen = handles[which]
        source, target = (earlier, later) if kind == "undo" else (later, earlier)
        if kind == "reopen" or (kind in ("undo", "redo") and not source):
            continue
        if kind in ("undo", "redo"):
            change, effect, needs = getattr(Project, kind), None, {"history"}
        else:
            change, effect, needs = getattr(author, kind)(shown)
        revision = Project(folder).state.revision
        try:
            with project.against(seen):
                change(project)
        except ConflictError:
            assert needs & unseen, f"{kind} was refused, though nothing that it touches had changed"
            conflicts += 1
        if project.state.revision > revision:
            assert not needs & unseen - {"tree"}, f"{kind} was applied over an unseen change"
            if effect:
                touched = needs - {"table"} or needs
                earlier.append((copy.deepcopy(now), touched))
                later.clear()
                effect(now)
            else:
                target.append((now, source[-1][1]))
                now, touched = source.pop()
            handles[1 - which][3].update(touched | {"history"})
        handles[which] = looked(project)
        assert visible(project) == now.visible(), kind
    assert conflicts and now.answers
    assert visible(store.import_project(archive.pack(Project(folder)))) == now.visible()
