"""Train in the background, keep the result as a run, and read a run back."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from hci_core.errors import HierarchyError
from hci_core.hierarchy import Hierarchy, editing
from hci_core.projects import background, evidence, jobs
from hci_core.projects.data import Data, load
from hci_core.projects.inputs import Inputs, parsed
from hci_core.projects.project import Project
from hci_core.projects.state import Run
from hci_core.tables.matching import match_rows

if TYPE_CHECKING:
    from hci_core.analysis.study import Study
    from hci_core.estimators.base import HCIModel
    from hci_core.explain.ranking import Ranking

TRAINING = "train"
DEFAULT_SETTINGS = {"random_state": 0}
_MOST_CACHED = 32  # Results kept for each open run. More saves working them out again, and takes memory.
T = TypeVar("T")


def start_training(project: Project, settings: Mapping[str, Any] | None = None, *, name: str | None = None) -> jobs.Job:
    """The job's items are `Progress` as dicts, and its result is the new run.

    That becomes the one shown, unless it was stopped and the shown one is finished and up to date.
    """
    inputs, chosen = project.inputs, DEFAULT_SETTINGS | dict(settings or {})

    def save(outcome: tuple[dict[str, Any], bool]) -> Run:
        results, stopped = outcome
        has_better = stopped and (shown := project.shown) and not shown.stopped and not project.changes_since(shown)
        return project.add_run(inputs, results, chosen, name=name, stopped=stopped, show=not has_better)

    work = partial(trained_parts, project.study(inputs), chosen)
    return background.start(project, TRAINING, work, title="training", inputs=inputs, save=save, settings=chosen)


def trained_parts(
    study: "Study", settings: dict[str, Any], *, callback: Callable[[Any], bool]
) -> tuple[dict[str, Any], bool]:
    """Runs in the worker, and hands back the run's parts as plain data."""
    from hci_core.analysis.training import train

    training = train(study, settings, lambda progress: callback(vars(progress)))
    curves = pd.DataFrame(map(vars, training.curves)) if training.curves else None
    return _results(training.model, curves=curves, held_out=training.held_out), training.stopped


def keep(
    project: Project,
    model: "HCIModel",
    inputs: Inputs,
    settings: Mapping[str, Any],
    *,
    name: str | None = None,
    show: bool = True,
) -> Run:
    """Keep a model that was fitted elsewhere on `inputs`."""
    return project.add_run(inputs, _results(model), settings, name=name, show=show)


def _results(model: "HCIModel", **frames: pd.DataFrame | None) -> dict[str, Any]:
    tables = {name: frame.to_dict("split") for name, frame in frames.items() if frame is not None}
    return {"model": model.to_dict(), **tables}


def text_in_force(project: Project, run: Run) -> str:
    """The run's hierarchy with the project's present requirements and cut-off, which need no refit.

    A run keeps its own where those do not fit its table.
    """
    text = _deciding_as(run.hierarchy_text, project.state.hierarchy_text)
    is_usable = text == run.hierarchy_text or not load(project.folder, run.inputs.table).fault(text)
    return text if is_usable else run.hierarchy_text


@lru_cache(maxsize=_MOST_CACHED)
def _deciding_as(text: str, other: str) -> str:
    then, now = parsed(text), parsed(other)
    if then.for_fitting() == now.for_fitting():
        return text if then == now else other
    has_same_classes = then.target.order == now.target.order
    try:
        return _with_decisions(text, now if has_same_classes else replace(now, target=then.target))
    except HierarchyError:
        return text


def _with_decisions(text: str, other: Hierarchy) -> str:
    own = parsed(text)
    text = text if own.require == other.require else editing.set_requirements(text, other.require)
    return text if own.target.cutoff == other.target.cutoff else editing.set_target(text, cutoff=other.target.cutoff)


class OpenRun:
    """A run with its model and its own table, as they were then. Each thing is worked out once; change none of them.

    Its requirements and cut-off are the project's, as they were on opening. Open it again if `text_in_force` changes.
    """

    def __init__(self, project: Project, run: Run) -> None:
        self.project, self.id, self._run = project, run.id, run
        self._inputs = replace(run.inputs, hierarchy_text=text_in_force(project, run))
        self.table, self.hierarchy = evidence.table_and_tree(project.folder, self._inputs)
        self._cache: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def run(self) -> Run:
        """The run's record, with its latest name and attachments."""
        return next((run for run in self.project.runs if run.id == self.id), self._run)

    @cached_property
    def model(self) -> "HCIModel":
        from hci_core.estimators import model_from_dict
        from hci_core.estimators.model_format import with_hierarchy

        content = self.project.read(self._run.parts["model"])
        if self._inputs != self._run.inputs:
            content = with_hierarchy(content, partial(_with_decisions, other=self.hierarchy))
        return model_from_dict(content)

    @cached_property
    def ranking(self) -> "Ranking":
        """With a panel, its positions are those of alternatives, while `table` and `names` have every row."""
        from hci_core.explain.ranking import Ranking

        return Ranking(self.model, self.table, unnamed=self.data.unnamed)

    @property
    def alternatives(self) -> pd.DataFrame:
        """The table, or a panel's mean marks."""
        return self.ranking.table if self.hierarchy.evaluator else self.table

    def matches_in(self, other: "OpenRun") -> np.ndarray:
        """For each alternative of `ranking`, its position in the other's, or `NO_ROW`."""
        if self.ranking.panel or other.ranking.panel:
            return match_rows(self.ranking.table, other.ranking.table, other.hierarchy.id)
        return self.data.matches_in(other.data, other.hierarchy.id)

    @cached_property
    def study(self) -> "Study":
        return self.project.study(self._inputs)

    @cached_property
    def better_chances(self) -> np.ndarray:
        """Of two classes, each row's chance of the better."""
        return self.study.chances(self.model)[:, 1]

    @cached_property
    def accepted_share(self) -> float:
        """Of two classes, the share of the rows that the cut-off gives the better."""
        from hci_core.analysis.cutoffs import share_accepted
        from hci_core.present.chances import cutoff_of

        return share_accepted(self.better_chances, self.study.weights, cutoff_of(self.model))

    @cached_property
    def data(self) -> Data:
        return load(self.project.folder, self._run.inputs.table)

    @cached_property
    def names(self) -> pd.Series:
        return self.data.names(self.hierarchy.id)

    @cached_property
    def node_scores(self) -> pd.DataFrame:
        return self.model.node_scores(self.table)

    @cached_property
    def curves(self) -> pd.DataFrame | None:
        return self._frame("curves")

    @cached_property
    def held_out(self) -> pd.DataFrame | None:
        return self._frame("held_out")

    def _frame(self, name: str) -> pd.DataFrame | None:
        part = self._run.parts.get(name)
        return pd.DataFrame(**self.project.read(part)) if part else None

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for this run under `key`, such as `("contributions", against)`."""
        with self._lock:
            if key in self._cache:
                self._cache.move_to_end(key)
                return self._cache[key]
        value = compute()
        with self._lock:
            self._cache[key] = value
            if len(self._cache) > _MOST_CACHED:
                self._cache.popitem(last=False)
        return value
