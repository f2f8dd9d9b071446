"""Several models' errors on the same splits, and what can be concluded from them. No torch is needed to read one."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from hci_core.hierarchy import Task

CONFIDENCE = 0.95  # Higher names fewer false winners, and misses more real ones.
SMALLEST_GAP = 0.05  # Of the larger error. A smaller gap is no reason to prefer a model, however certain it is.
_NEGLIGIBLE = 1e-5  # Of the error of a constant. Two models that are both exact differ only by rounding.


@dataclass(frozen=True)
class Entry:
    """One model's record. `role` is "tree", "flat", "straight", "unconstrained", "linear" or "black box".

    `label` heads a row of a table, `phrase` names the model within a sentence, and `twin` is the model it varies.
    """

    name: str
    role: str
    label: str
    phrase: str
    twin: str | None = None
    parameters: int = 0
    errors: tuple[float, ...] = ()

    @property
    def error(self) -> float:
        """The mean over the splits."""
        return float(np.mean(self.errors))


@dataclass(frozen=True)
class Gap:
    """One model's error less another's, with its interval. `share` is its size against the larger error."""

    difference: float
    low: float
    high: float
    p_value: float
    share: float
    clear: bool


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found: several models' errors on the same splits, and what follows from them.

    An error is the mean squared error for regression, the share in the wrong class for classification, and the share
    of pairs in the wrong order for ranking.

    Attributes
    ----------
    verdict : str
        One sentence on the hierarchy and its flat twin or, of several hierarchies, the best two.
    winner : str or None
        The better of those two, if the gap is significant and at least 5% of the larger error.
    findings : list of str
        What else there is to say, most important first.
    summary : DataFrame
        A row for each model: `error` and its `std` over the splits, `parameters`, and the `difference` from the first
        model's error with its 95% interval (`low`, `high`) and `p_value`.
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
    >>> print(result.verdict)
    On held-out rows, there is no clear difference between the hierarchy and the flat model.
    """

    entries: tuple[Entry, ...]
    task: Task
    held_out: str  # "rows" or "pairs".
    overlap: float  # Held-out observations for each one trained on; 0 where the splits share one fit.
    trivial_error: float  # Of a model that knows no criterion.
    planned: int  # Splits. A comparison that was stopped has fewer.
    notes: tuple[str, ...] = ()

    @property
    def splits(self) -> int:
        return len(self.entries[0].errors)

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
            gap = self.gap(entry.name, self.entries[0].name)
            measured = {"error": entry.error, "std": self.errors[entry.name].std(), "parameters": entry.parameters}
            rows[entry.name] = measured | {key: getattr(gap, key) for key in ("difference", "low", "high", "p_value")}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")

    def entry(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[name]

    def gap(self, first: str, second: str) -> Gap:
        """The corrected resampled t-test (Nadeau and Bengio 2003).

        Splits share most of their training rows, so the variance of the mean difference is not s²/k but about
        s² (1/k + held out / trained on).
        """
        differences = (self.errors[first] - self.errors[second]).to_numpy()
        mean, count = float(differences.mean()), len(differences)
        share = abs(mean) / max(self.entry(first).error, self.entry(second).error) if mean else 0.0
        if count < 2:
            return Gap(mean, np.nan, np.nan, np.nan, share, False)
        size = np.abs(differences).max() or 1.0  # Dividing by it keeps the squares of huge errors finite.
        spread = float(size * np.sqrt((differences / size).var(ddof=1) * (1 / count + self.overlap)))
        reach = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * spread
        p_value = 2 * float(stdtr(count - 1, -abs(mean) / spread)) if spread else float(not mean)
        clear = abs(mean) > max(reach, _NEGLIGIBLE * self.trivial_error) and share >= SMALLEST_GAP
        return Gap(mean, mean - reach, mean + reach, p_value, float(share), bool(clear))

    def _best_first(self, *roles: str) -> list[Entry]:
        return sorted((entry for entry in self.entries if entry.role in roles), key=lambda entry: entry.error)

    @property
    def rivals(self) -> tuple[Entry, Entry]:
        """Whom the verdict is about: the two best hierarchies or, if there is only one, it and its flat twin."""
        trees = self._best_first("tree")
        first, second = sorted([*trees, *self._best_first("flat")][:2], key=self.entries.index)
        return first, second

    @property
    def winner(self) -> str | None:
        """The better of the rivals, if the gap is significant and at least 5% of the error."""
        first, second = self.rivals
        gap = self.gap(first.name, second.name)
        return None if not gap.clear else first.name if gap.difference < 0 else second.name

    @property
    def verdict(self) -> str:
        return self.verdict_on(*self.rivals)

    def verdict_on(self, first: Entry, second: Entry) -> str:
        gap = self.gap(first.name, second.name)
        if not gap.clear:
            return (
                f"On held-out {self.held_out}, there is no clear difference between {first.phrase} and {second.phrase}."
            )
        better, worse = (first, second) if gap.difference < 0 else (second, first)
        return f"On held-out {self.held_out}, {better.phrase} is better: it has {_less(gap)} than {worse.phrase}."

    @property
    def findings(self) -> list[str]:
        """What else there is to say, most important first: what readability, and each stated rule, costs."""
        best = self._best_first("tree", "flat")[0]
        found = []
        if best.error > (1 - SMALLEST_GAP) * self.trivial_error:
            found.append("No Choquet model here does clearly better than ignoring the criteria, so trust none of them.")
        found += [self._readability(box) for box in self._best_first("black box")[:1]]
        found += [self._constraints(entry) for entry in self.entries if entry.role == "unconstrained"]
        found += [self._curves(entry) for entry in self.entries if entry.role == "straight"][:1]
        if self.splits < self.planned:
            found.append(f"This rests on {self.splits} of the {self.planned} splits planned.")
        return [*found, *self.notes]

    def _readability(self, box: Entry) -> str:
        ours = self.entry(self.winner or self.rivals[0].name)
        gap, other = self.gap(ours.name, box.name), f"the black box ({box.phrase})"
        if not gap.clear:
            return f"Readability has no clear cost: {other} does not do clearly better than {ours.phrase}."
        if gap.difference < 0:
            return f"Readability costs nothing: {ours.phrase} has {_less(gap)} than {other}."
        return f"Readability has a cost: {other} has {_less(gap)} than {ours.phrase}."

    def _constraints(self, free: Entry) -> str:
        stated = self.entry(str(free.twin))
        gap, subject = self.gap(stated.name, free.name), f"The rules, weights and curves stated in {stated.phrase}"
        if not gap.clear:
            return f"{subject} have no clear cost in held-out error."
        if gap.difference < 0:
            return f"{subject} help: there is {_less(gap)} with them than without."
        return f"{subject} have a cost: there is {_less(gap)} without them."

    def _curves(self, straight: Entry) -> str:
        gap = self.gap(str(straight.twin), straight.name)
        if not gap.clear:
            return "Learned utility curves make no clear difference against straight ones."
        if gap.difference < 0:
            return f"Learned utility curves pay off, with {_less(gap)} than straight ones."
        return f"Straight utilities do better here, with {_less(gap)} than learned curves."

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, which `from_dict` reads back."""
        return asdict(self) | {"task": self.task.value}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Comparison":
        entries = tuple(Entry(**entry | {"errors": tuple(entry["errors"])}) for entry in values["entries"])
        typed: dict[str, Any] = {"entries": entries, "task": Task(values["task"]), "notes": tuple(values["notes"])}
        return cls(**values | typed)

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *self.findings, "", self.summary.to_string()])


def _less(gap: Gap) -> str:
    return "over 99% less error" if gap.share > 0.99 else f"{gap.share:.0%} less error"
