"""What the pages say and keep after Stop, for each kind of job."""

import pickle
import threading
import time

import pytest

from hci_core.analysis.search import Search
from hci_core.projects import comparing, jobs, runs
from tests.pages.tables import OFFERS_TREE, offers
from tests.pages.visitor import PATIENCE, Visitor

FLAT = OFFERS_TREE.replace("Product: [quality, design]", "quality\n    - design").replace(
    "Service: [speed, support]", "speed\n    - support"
)
QUICK = {"n_starts": 1, "utilities": "linear", "random_state": 0}


class Jobs:
    """Runs jobs in this process, and holds one at a chosen item until Stop is pressed."""

    def __init__(self):
        self.hold_at, self.held, self.items = None, threading.Event(), []

    def converse(self, job, task):
        job.status, self.items = "running", job.items

        def callback(item):
            job.items.append(item)
            while len(job.items) == self.hold_at and not job.stopping:
                self.held.set()
                time.sleep(0.01)
            return job.stopping

        return "result", pickle.loads(task)(callback=callback)

    def stop(self, app, start, stop, *, after):
        self.hold_at = after
        self.held.clear()
        app.click(start)
        assert self.held.wait(PATIENCE)
        app.run()
        app.click(f"stop_{stop}")
        app.finish_jobs()
        self.hold_at = None

    def finish(self, app, start):
        app.click(start)
        app.finish_jobs()


@pytest.fixture
def work(monkeypatch):
    runner = Jobs()
    monkeypatch.setattr(jobs.Job, "_converse", lambda job, task: runner.converse(job, task))
    monkeypatch.setattr(comparing, "_REFITS", 14)
    monkeypatch.setattr(comparing, "_SPLITS", 3)
    return runner


def quick_run(project, name=None):
    return runs.keep(project, project.study().fit(**QUICK), project.inputs, QUICK, name=name)


def test_a_stopped_search_is_no_finding_and_can_be_run_again(work):
    project = offers(FLAT)
    app = Visitor("compare", project)
    app.tab("compare_tab", "Suggestion")
    work.stop(app, "suggest", "suggest", after=1)
    assert "The search was stopped after 1 grouping. It is unfinished" in app.text
    assert "support no groups" not in app.text and comparing.suggestion_of(project) is None
    work.stop(app, "go_on_suggest", "suggest", after=2)
    assert "after 2 groupings" in app.text
    app.click("drop_suggest")
    assert "stopped" not in app.text and app.widgets("suggest")


def test_a_search_that_finds_the_same_tree_does_not_set_it_against_itself(work, monkeypatch):
    monkeypatch.setattr(Search, "run", lambda search: search.original)
    app = Visitor("compare", offers(FLAT), tab="suggestion")
    app.click("suggest")
    app.finish_jobs()
    assert "The data support no groups." in app.text and "There is nothing to adopt." in app.text
    assert "Judged on" not in app.text and "your hierarchy now" not in app.text and not app.widgets("use_suggestion")


def test_a_stopped_comparison_has_no_verdict_can_go_on_and_replaces_no_finished_one(work):
    project = offers(FLAT)
    app = Visitor("compare", project)
    app.set("splits", 2)
    work.stop(app, "compare", "compare", after=1)
    assert "stopped after 1 of 2 splits" in app.text and "On held-out rows" not in app.text

    app = Visitor("compare", project)
    assert app.widget("splits").value == 2
    work.finish(app, "go_on_compare")
    finished = comparing.comparison_of(project)
    assert len(work.items) == 1 and finished.splits == 2 and "stopped" not in app.text
    assert "gradient boosting" in finished.verdict and finished.verdict in app.text and "Keep them" not in app.text
    assert len(app.chart("errors")["layout"]["yaxis"]["ticktext"]) == 4

    work.stop(app, "compare", "compare", after=1)
    assert comparing.comparison_of(project) == finished
    assert finished.verdict in app.text and "Below is the earlier one" in app.text
    project.set_hierarchy(OFFERS_TREE)
    app.run()
    assert not app.widgets("go_on_compare")


def test_a_stopped_uncertainty_gives_no_ranges_until_it_has_gone_on(work):
    project = offers()
    quick_run(project)
    app = Visitor("compare", project)
    app.tab("compare_tab", "Check-up")
    work.stop(app, "start_stability", "stability", after=12)
    assert "stopped after 12 of 14 refits" in app.text and "refits on resampled data" not in app.text
    assert app.label("start_stability") == "Go on measuring"
    work.finish(app, "start_stability")
    assert len(work.items) == 2 and "over 14 refits" in app.text and "stopped" not in app.text


def test_a_test_of_two_runs_goes_on_and_is_kept_whichever_is_first_and_whatever_their_names(work):
    project = offers(FLAT)
    quick_run(project, "Oldest")
    flat = quick_run(project, "Plain")
    project.set_hierarchy(OFFERS_TREE)
    grouped = quick_run(project, "Grouped")
    project.show(1)
    app = Visitor("compare", project)
    app.tab("compare_tab", "Side by side")
    assert (app.widget("first_run").value, app.widget("second_run").value) == (grouped.id, flat.id)
    work.stop(app, "duel", "duel", after=2)
    assert "The test was stopped after 2 of 3 splits" in app.text and "On held-out rows" not in app.text

    app.set("first_run", flat.id)
    app.set("second_run", grouped.id)
    work.finish(app, "go_on_duel")
    assert len(work.items) == 1 and "“Grouped” is better" in app.text
    project.rename_run(grouped.id, "Mine")
    app.run()
    assert "“Mine” is better" in app.text and not app.widgets("duel")
    assert app.chart("duel_errors")["layout"]["yaxis"]["ticktext"] == ["Plain", "Mine"]


def test_a_stopped_training_leaves_the_finished_run_shown_and_is_never_refitted(work):
    project = offers()
    finished = quick_run(project, "Whole")
    app = Visitor("train", project)
    work.stop(app, "train", "train", after=1)
    assert project.shown == finished and "“Run 2” is unfinished. “Whole” is still the one shown" in app.text
    app.click("show_unfinished")
    assert project.shown.stopped and "this model is unfinished" in app.text

    app.go_to("compare")
    app.tab("compare_tab", "Check-up")
    assert app.widget("start_stability").disabled and "Train it to the end" in app.text
    app.tab("compare_tab", "Side by side")
    assert app.widget("duel").disabled and "Train it to the end" in app.text
