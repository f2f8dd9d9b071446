"""Several models' errors on the same splits, and what can be concluded from them. No torch is needed to read one."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hci_core.analysis.folds import FOLDS
from hci_core.analysis.gaps import (
    SHARED_SIGNIFICANCE,
    SIGNIFICANCE,
    SMALLEST_GAP,
    Entry,
    Gap,
    Lead,
    Measure,
    corrected_t_test,
)
from hci_core.hierarchy import Task

# Of what ignoring the criteria loses. Two models that are both exact differ only by rounding, and two that both part
# the classes differ only in how sure of it they are. More calls more real gaps a tie.
_NEGLIGIBLE = {Measure.ERROR: 1e-5, Measure.LOG_LOSS: 0.01, Measure.AUC: 0.01}
_TESTED = ("difference", "low", "high", "p_value")


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found: several models' errors on the same splits, and what follows from them.

    An error is the mean squared error for regression, the share in the wrong class for classification, and the share
    of pairs in the wrong order for ranking. Classes are judged by log loss and AUC as well.

    Attributes
    ----------
    verdict : str
        One sentence on the hierarchy and its flat twin or, of several hierarchies, the best two. A hierarchy with no
        groups is set against the black box.
    winner : str or None
        The better of the two hierarchies on the splits so far, if a gap is significant and at least 5% of the larger
        loss, and no other measure says the opposite.
    finished : bool
        False until every split has been tried. Only then is there a verdict.
    findings : list of str
        What else there is to say, most important first.
    summary : DataFrame
        A row for each model: `error` and its `std` over the splits, `parameters`, and the `difference` from the first
        model's error with its 95% interval (`low`, `high`) and `p_value`. Classes add `log_loss` and `auc`, each with
        its own `_difference`, `_low`, `_high` and `_p_value`.
    errors : DataFrame
        A row for each split, and a column for each model.
    splits : int
        How many splits were measured.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> from hci_core import compare
    >>> table = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=["a", "b"])
    >>> result = compare(table, table["a"] + table["b"], splits=2, n_jobs=1)
    >>> list(result.summary.columns)
    ['error', 'std', 'parameters', 'difference', 'low', 'high', 'p_value']
    >>> result.finished, result.winner
    (True, None)
    """

    entries: tuple[Entry, ...]
    task: Task
    held_out: str  # "rows" or "pairs".
    overlap: float  # Held-out observations for each one trained on; 0 where the splits share one fit.
    trivial_error: float  # Of a model that knows no criterion.
    planned: int  # Splits.
    notes: tuple[str, ...] = ()
    skipped: int = 0  # Splits on which some model could not be fitted.
    units: int | None = None  # The rows, pairs or values of `split_by` that the splits were made of.
    trivial_log_loss: float = 0.0
    ungrouped: bool = False  # Whether the one hierarchy is its own flat twin.

    @property
    def splits(self) -> int:
        return len(self.entries[0].errors)

    @property
    def tried(self) -> int:
        return self.splits + self.skipped

    @property
    def finished(self) -> bool:
        return self.tried >= self.planned

    @cached_property
    def measures(self) -> list[Measure]:
        """Those that were taken, the one to go by first."""
        return [m for m in Measure if m == Measure.ERROR or not np.isnan(self.entries[0].mean(m))]

    @property
    def distinct(self) -> list[Entry]:
        """The entries, less a flat twin that only repeats the hierarchy, and the twin's own twins."""
        copies = {entry.name for entry in self.entries if self.ungrouped and entry.role == "flat"}
        return [entry for entry in self.entries if not copies & {entry.name, entry.twin}]

    @cached_property
    def errors(self) -> pd.DataFrame:
        """Splits by models."""
        splits = pd.RangeIndex(1, self.splits + 1, name="split")
        return pd.DataFrame({entry.name: entry.errors for entry in self.entries}, splits)

    @property
    def summary(self) -> pd.DataFrame:
        """`difference` is a model's error less the first model's; `low` and `high` are its 95% interval."""
        rows = {}
        for entry in self.entries:
            row = {"error": entry.error, "std": self.errors[entry.name].std(), "parameters": entry.parameters}
            for measure in [Measure.ERROR, *([Measure.LOG_LOSS, Measure.AUC] if entry.log_losses else [])]:
                gap = self.gap(entry.name, self.entries[0].name, measure)
                prefix = "" if measure == Measure.ERROR else f"{measure}_"
                row |= {measure.value: entry.mean(measure)} | {prefix + key: getattr(gap, key) for key in _TESTED}
            rows[entry.name] = row
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")

    def entry(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    def gap(self, first: str, second: str, measure: Measure = Measure.ERROR) -> Gap:
        return self._gap(measure, self.entry(first).values(measure), self.entry(second).values(measure))

    def _gap(self, measure: Measure, first: np.ndarray, second: np.ndarray) -> Gap:
        trivial = {Measure.ERROR: self.trivial_error, Measure.LOG_LOSS: self.trivial_log_loss, Measure.AUC: 0.5}
        return corrected_t_test(
            measure,
            first,
            second,
            overlap=self.overlap,
            units=self.units,
            negligible=_NEGLIGIBLE[measure] * trivial[measure],
            significance=SIGNIFICANCE if len(self.measures) == 1 else SHARED_SIGNIFICANCE,
        )

    def leads(self, first: Entry, second: Entry) -> list[Lead]:
        """For each of the two that is clearly ahead in something, the first measure in which it is."""
        found: dict[bool, Lead] = {}
        for gap in (self.gap(first.name, second.name, measure) for measure in self.measures):
            if gap.clear:
                better, worse = (first, second) if gap.favours_first else (second, first)
                found.setdefault(gap.favours_first, Lead(better, worse, gap))
        return list(found.values())

    def lead(self, first: Entry, second: Entry) -> Lead | None:
        """None if neither is clearly ahead, or each is in something."""
        leads = self.leads(first, second)
        return leads[0] if len(leads) == 1 else None

    def _best_first(self, *roles: str) -> list[Entry]:
        return sorted((entry for entry in self.entries if entry.role in roles), key=lambda e: e.mean(self.measures[0]))

    @property
    def rivals(self) -> tuple[Entry, Entry]:
        """The two best hierarchies or, if there is only one, it and its flat twin."""
        trees = self._best_first("tree")
        first, second = sorted([*trees, *self._best_first("flat")][:2], key=self.entries.index)
        return first, second

    @property
    def winner(self) -> str | None:
        lead = self.lead(*self.rivals)
        return lead.better.name if lead else None

    @property
    def verdict(self) -> str:
        if not self.finished:
            return (
                f"This comparison is unfinished, so it has no verdict: {self.tried} of {self.planned} splits are done."
            )
        first, second = (self.entries[0], self._best_first("black box")[0]) if self.ungrouped else self.rivals
        match self.leads(first, second):
            case [lead]:
                outcome = f"{lead.better.phrase} is better: it has {self._gain(lead)} than {lead.worse.phrase}"
            case []:
                outcome = f"there is no clear difference between {first.phrase} and {second.phrase}"
            case both:
                outcome = "neither is better: " + ", but ".join(f"{x.better.phrase} has {self._gain(x)}" for x in both)
        return f"On held-out {self.held_out}, {outcome}."

    @property
    def findings(self) -> list[str]:
        """What else there is to say, most important first: what readability, and each stated rule, costs."""
        if not self.finished:
            return [f"This rests on {self.splits} of the {self.planned} splits planned."]
        found = self._against_guessing(self._best_first("tree", "flat")[0])
        if not self.ungrouped:
            found += [self._readability(box) for box in self._best_first("black box")[:1]]
        found += [self._constraints(entry) for entry in self.entries if entry.role == "unconstrained"]
        found += [self._curves(entry) for entry in self.entries if entry.role == "straight"][:1]
        if self.ungrouped:
            found.append("The hierarchy has no groups, so it is its own flat model.")
        if self.skipped:
            found.append(f"Some model could not be fitted on {self.skipped} of the splits, which count for none.")
        return [*found, *self.notes]

    def _against_guessing(self, best: Entry) -> list[str]:
        useless = "No Choquet model here does clearly better than ignoring the criteria, so trust none of them."
        has_fewer_errors = best.error <= (1 - SMALLEST_GAP) * self.trivial_error
        if has_fewer_errors:
            return []
        if self.task != Task.CLASSIFICATION:
            return [useless]
        blunt = "Always guessing the commonest class is wrong about as seldom as these models"
        if not best.log_losses:
            return [f"{blunt}, which says little if a class is rare. Compare again, to judge by log loss and AUC too."]
        aucs = best.values(Measure.AUC)
        order = self._gap(Measure.AUC, aucs, np.full(len(aucs), 0.5))
        if order.clear and order.favours_first:
            auc = best.mean(Measure.AUC)
            return [
                f"{blunt}. Yet {best.phrase} tells the classes apart: its AUC is {auc:.2f}, where guessing has 0.5."
            ]
        if best.mean(Measure.LOG_LOSS) <= (1 - SMALLEST_GAP) * self.trivial_log_loss:
            return [f"{blunt}. Yet {best.phrase} gives better chances than guessing does, by their log loss."]
        return [useless]

    def _readability(self, box: Entry) -> str:
        ours, other = self.entry(self.winner or self.rivals[0].name), f"the black box ({box.phrase})"
        if not (lead := self.lead(ours, box)):
            return f"Readability has no clear cost: {other} does not do clearly better than {ours.phrase}."
        if lead.better == ours:
            return f"Readability costs nothing: {ours.phrase} has {self._gain(lead)} than {other}."
        return f"Readability has a cost: {other} has {self._gain(lead)} than {ours.phrase}."

    def _constraints(self, free: Entry) -> str:
        stated = self.entry(str(free.twin))
        subject = f"The rules, weights and curves stated in {stated.phrase}"
        if not (lead := self.lead(stated, free)):
            return f"{subject} have no clear cost in held-out error."
        if lead.better == stated:
            return f"{subject} help: there is {self._gain(lead)} with them than without."
        return f"{subject} have a cost: there is {self._gain(lead)} without them."

    def _curves(self, straight: Entry) -> str:
        if not (lead := self.lead(self.entry(str(straight.twin)), straight)):
            return "Learned utility curves make no clear difference against straight ones."
        if lead.worse == straight:
            return f"Learned utility curves pay off, with {self._gain(lead)} than straight ones."
        return f"Straight utilities do better here, with {self._gain(lead)} than learned curves."

    def _gain(self, lead: Lead) -> str:
        measure, share = lead.gap.measure, lead.gap.share
        if measure == Measure.AUC:
            return f"a higher AUC ({lead.better.mean(measure):.3f} against {lead.worse.mean(measure):.3f})"
        name = "squared error" if self.task == Task.REGRESSION else measure.replace("_", " ")
        return f"{'over 99%' if share > 0.99 else format(share, '.0%')} less {name}"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, which `from_dict` reads back."""
        return asdict(self) | {"task": self.task.value}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Comparison":
        values = values if "units" in values else _from_version_1(values)
        entries = tuple(map(Entry.from_dict, values["entries"]))
        typed: dict[str, Any] = {"entries": entries, "task": Task(values["task"]), "notes": tuple(values["notes"])}
        return cls(**values | typed)

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *self.findings, "", self.summary.to_string()])


def _from_version_1(values: dict[str, Any]) -> dict[str, Any]:
    """It told of a tree with no groups only in a note, and repeated the folds of five or fewer groups."""
    notes = [note for note in values["notes"] if not note.startswith("This hierarchy has no groups")]
    ungrouped = len(notes) < len(values["notes"])
    splits = list(zip(*(entry["errors"] for entry in values["entries"]), strict=True))
    folds = len(set(splits))
    is_repeated = all(len(set(part := splits[at : at + folds])) == len(part) for at in range(0, len(splits), folds))
    if is_repeated and 1 < folds <= min(FOLDS, len(splits) / 2):
        notes.append(f"This counts the same {folds} splits again and again, so it is too sure. Compare again.")
    return values | {"notes": notes, "ungrouped": ungrouped}
