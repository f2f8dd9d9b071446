"""What every model can do once it has a network: score, explain and save."""

import json
import warnings
from copy import deepcopy
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from hci_core.errors import DataError, DataWarning, InputError, did_you_mean
from hci_core.estimators import model_file
from hci_core.estimators.columns import as_table, is_unnamed
from hci_core.estimators.scales import Scale
from hci_core.estimators.targets import Outcome
from hci_core.files import write_atomically
from hci_core.hierarchy import Hierarchy, Task
from hci_core.model import contributions, indices
from hci_core.model.aggregators import Aggregator
from hci_core.model.links import Link
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.tables import column_of, find_column
from hci_core.tables.text import listed, quoted

REFERENCES = ("typical", "worst", "best")
_CHUNK = 4096  # Rows at a time, which keeps a large group's features small.


class HCIModel(BaseEstimator):
    """A hierarchical Choquet integral over utilities, with all that is needed to read a table."""

    kind: Task
    hierarchy: Hierarchy | None  # As it was given.
    hierarchy_: Hierarchy
    scales_: dict[str, Scale]
    network_: Network
    typical_: dict[str, float]  # Each criterion's median utility.
    outcome_: Outcome
    link_: Link | None
    quality_: dict[str, Any] | None  # On held-out rows, where it was measured.
    notes_: list[str]  # What the fit noticed, in plain words.

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "network_" not in vars(self):
            raise NotFittedError("This model is not fitted yet. Call fit first.")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    @property
    def shapes_(self) -> dict[str, str]:
        """Each criterion's shape: increasing, decreasing, peak, valley, unordered or fixed."""
        return {name: self.network_.utility(name).shape for name in self.network_.criteria}

    @property
    def positions_(self) -> dict[str, Any]:
        """Where each peak or valley lies, in the criterion's own units."""
        places = {name: self.network_.utility(name).turning_point() for name in self.network_.criteria}
        return {
            name: self.scales_[name].decode(np.array([place])).tolist()[0]
            for name, place in places.items()
            if place is not None
        }

    @property
    def formats_(self) -> dict[str, dict[str, Any]]:
        """How the columns were read in training, for `read_table(path, formats=...)`."""
        return {name: deepcopy(scale.format) for name, scale in self.scales_.items() if scale.format}

    def encode(self, table: Any) -> torch.Tensor:
        """(rows, criteria): the network's input, with each range scaled to [0, 1] and NaN for an empty cell.

        A level that training never saw counts as empty, with a DataWarning.
        """
        table, columns = as_table(table), []
        absent = [name for name in self.scales_ if find_column(table, name) is None]
        if is_unnamed(table):
            if self.hierarchy is None and not absent and table.shape[1] != len(self.scales_):
                raise DataError(
                    f"The model was fitted on {len(self.scales_)} columns, not {table.shape[1]}. Pass those."
                )
        elif len(absent) > 1:
            names = listed([*map(quoted, absent)], most=13)
            raise DataError(f"The table lacks the columns {names}. Add or rename them.")
        for name, scale in self.scales_.items():
            column = column_of(table, name)
            columns.append(scale.encode(column))
            if scale.levels and np.isnan(columns[-1]).any():
                _warn_of_unseen(name, column[scale.flags(column) == "unseen"])
        return torch.from_numpy(np.array(columns)).T

    def _scores(self, table: Any) -> np.ndarray:
        return aggregate(self, utilities_of(self, table))[:, 0].copy()

    def node_scores(self, table: Any) -> pd.DataFrame:
        """One column a node, root first, each in [0, 1]."""
        table = as_table(table)
        return pd.DataFrame(aggregate(self, utilities_of(self, table)), table.index, list(self.hierarchy_.nodes))

    def contributions(self, table: Any, *, against: str | pd.Series = "typical") -> pd.DataFrame:
        """The points that each node adds to the score, against "typical", "worst", "best" or one row.

        The root's is the gap between the two scores, and a group's is the sum of its children's. `attrs["estimated"]`
        lists the nodes, in very large trees, whose part was sampled.
        """
        table, utilities = as_table(table), utilities_of(self, table)
        parts = contributions.contributions(self.network_, utilities, reference_utilities(self, against).to(utilities))
        result = pd.DataFrame({node: as_array(parts[node]) for node in self.hierarchy_.nodes}, table.index)
        result.attrs["estimated"] = sorted(contributions.estimated_nodes(self.network_))
        return result

    def importances(self) -> pd.Series:
        """By node. The root's is 1, and a group's is the sum of its children's."""
        return pd.Series(indices.importances(self.network_), name="importance")[list(self.hierarchy_.nodes)]

    def _group(self, name: str) -> tuple[Aggregator, tuple[str, ...]]:
        if name not in self.network_.tree:
            raise InputError(f'"{name}" is not a group of this model.{did_you_mean(name, self.network_.tree)}')
        return self.network_.aggregator(name), self.network_.tree[name]

    def interactions(self, group: str) -> pd.DataFrame:
        """Children by children, with a diagonal of 0. Positive: both are needed. Negative: either will do."""
        aggregator, children = self._group(group)
        return pd.DataFrame(indices.interactions(aggregator), list(children), list(children))

    def mobius(self, group: str) -> pd.Series:
        """The group's Möbius values, keyed by tuples of children such as `("a",)` and `("a", "b")`."""
        aggregator, children = self._group(group)
        terms = [tuple(children[i] for i in term) for term in aggregator.family.terms]
        return pd.Series(indices.mobius(aggregator), pd.Index(terms, tupleize_cols=False), name="mobius")

    def utility(self, criterion: str) -> pd.Series:
        """A criterion's utility, indexed by its levels or by values across its range. Beyond it, the curve is flat."""
        if criterion not in self.scales_:
            raise InputError(f'"{criterion}" is not a criterion of this model.{did_you_mean(criterion, self.scales_)}')
        scale, curve = self.scales_[criterion], self.network_.utility(criterion)
        grid = scale.grid()
        if not scale.levels and len(grid) > 1:
            grid = np.union1d(grid, np.round(curve.landmarks(), 12).clip(0, 1))
        heights = as_array(curve(as_tensor(grid).to(curve.raw))).clip(0, 1)
        return pd.Series(heights, scale.decode(grid).rename(criterion), name="utility")

    def to_dict(self) -> dict[str, Any]:
        """The content of the model's file."""
        saved = model_file.SavedModel(
            kind=self.kind,
            parameters={name: value for name, value in self.get_params(deep=False).items() if name != "hierarchy"},
            hierarchy=self.hierarchy_,
            scales=self.scales_,
            network=self.network_,
            typical=self.typical_,
            outcome=self.outcome_,
            link=self.link_,
            quality=self.quality_,
            notes=self.notes_,
        )
        return model_file.describe(saved)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all. `hci_core.load` reads it back."""
        text = json.dumps(self.to_dict(), indent=1, ensure_ascii=False, allow_nan=False)
        write_atomically(Path(path).expanduser(), f"{text}\n".encode())


@torch.no_grad()
def utilities_of(model: HCIModel, table: Any) -> torch.Tensor:
    """(criteria, rows)"""
    return torch.cat([model.network_.utilities(rows) for rows in model.encode(table).split(8 * _CHUNK)], dim=1)


@torch.no_grad()
def aggregate(model: HCIModel, utilities: torch.Tensor) -> np.ndarray:
    """(criteria, rows) -> (rows, nodes), in the order of `hierarchy_.nodes`."""
    nodes, chunks = model.hierarchy_.nodes, []
    for part in utilities.split(_CHUNK, dim=1):
        scores = model.network_.aggregate(part)
        chunks.append(torch.stack([scores[node] for node in nodes]))
    return as_array(torch.cat(chunks, dim=1)).T


def reference_utilities(model: HCIModel, against: str | pd.Series) -> torch.Tensor:
    """(criteria,): the utilities of a named reference, or of one row."""
    if isinstance(against, pd.DataFrame) and len(against) == 1:
        return utilities_of(model, against)[:, 0]
    if isinstance(against, pd.Series):
        return utilities_of(model, pd.DataFrame([against.to_dict()]))[:, 0]
    if not isinstance(against, str) or against not in REFERENCES:
        raise InputError('`against` must be "typical", "worst", "best" or one row of a table, as a Series.')
    return as_tensor([{"worst": 0, "best": 1}.get(against, typical) for typical in model.typical_.values()])


def _warn_of_unseen(name: str, cells: pd.Series) -> None:
    if len(cells):
        levels = listed([*map(quoted, cells.unique())])
        message = f'Column "{name}" holds {levels}, which the model never saw. Such cells count as empty.'
        warnings.warn(message, DataWarning, stacklevel=3)
