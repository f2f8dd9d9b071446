"""What every model can do once it has a network: score, explain and save."""

import json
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

from hci_core.errors import DataError, InputError, warn
from hci_core.estimators import model_file
from hci_core.estimators.columns import Table, are_made_up, as_table
from hci_core.estimators.conventions import named_as_in_training
from hci_core.estimators.findings import CheckUp
from hci_core.estimators.readable import Readable
from hci_core.estimators.shortcuts import Shortcuts
from hci_core.estimators.targets import Outcome
from hci_core.files import write_atomically
from hci_core.hierarchy import Hierarchy, Task
from hci_core.model import contributions
from hci_core.model.links import Link, LogLink
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.tables import column_of, find_column
from hci_core.tables.text import listed, quoted

REFERENCES = ("typical", "worst", "best")
_CHUNK = 4096  # Rows at a time, which keeps a large group's features small.


class HCIModel(Readable, Shortcuts, BaseEstimator):
    """A hierarchical Choquet integral over utilities, with all that is needed to read a table."""

    kind: Task
    hierarchy: Hierarchy | None  # As it was given.
    typical_: dict[str, float]  # Each criterion's median utility.
    learned_empties_: dict[str, int]  # By criterion, the rows from which the utility of an empty cell was learned.
    width_: int  # The columns that an array must have, where the tree was made from them all. Otherwise 0.
    outcome_: Outcome
    link_: Link | None
    quality_: dict[str, Any] | None  # On held-out rows, where it was measured.
    notes_: list[str]  # What the fit noticed, in plain words.
    checkup_: CheckUp | None  # None unless the fit was checked. Its graver findings are among the notes too.

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "network_" not in vars(self):
            raise NotFittedError("This model is not fitted yet. Call fit first.")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    @property
    def formats_(self) -> dict[str, dict[str, Any]]:
        """How the columns were read in training, for `read_table(path, formats=...)`."""
        return {name: deepcopy(scale.format) for name, scale in self.scales_.items() if scale.format}

    def encode(self, table: Table) -> torch.Tensor:
        """Turn a table into the input of `network_`.

        A level that training never saw is encoded as an empty cell is, with a DataWarning.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.

        Returns
        -------
        Tensor of shape (rows, criteria)
            Each range scaled to [0, 1], with NaN for an empty cell.

        Examples
        --------
        >>> from hci_core import Hierarchy, stated_model
        >>> tree = Hierarchy.from_yaml('''
        ... tree: {Flat: [size, rent]}
        ... criteria: {size: {shape: increasing}, rent: {shape: decreasing}}
        ... groups: {Flat: {weights: {size: 3, rent: 1}, synergy: [[size, rent, 0.2]]}}
        ... ''')
        >>> flats = {"size": [30, 50, 70], "rent": [500, 600, 900]}
        >>> model = stated_model(tree, flats)
        >>> model.encode(flats).tolist()
        [[0.0, 0.0], [0.5, 0.25], [1.0, 1.0]]
        """
        table, columns = as_table(table), []
        if are_made_up(table.columns):
            table = named_as_in_training(self, table, list(self.scales_)) if self.width_ else table
        elif len(absent := [name for name in self.scales_ if find_column(table, name) is None]) > 1:
            names = listed([*map(quoted, absent)], most=13)
            raise DataError(f"The table lacks the columns {names}. Add or rename them.")
        for name, scale in self.scales_.items():
            column = column_of(table, name)
            columns.append(scale.encode(column))
            if scale.levels and np.isnan(columns[-1]).any():
                _warn_of_unseen(name, column[scale.flags(column) == "unseen"], unseen_as(self, name))
        return torch.from_numpy(np.array(columns)).T

    def _scores(self, table: Table) -> np.ndarray:
        return aggregate(self, utilities_of(self, table))[:, 0].copy()

    def node_scores(self, table: Table) -> pd.DataFrame:
        """Score every group and criterion.

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.

        Returns
        -------
        DataFrame
            One column a node, root first, each in [0, 1]. What is skipped shows the mean of its filled siblings.

        Examples
        --------
        >>> from hci_core import Hierarchy, stated_model
        >>> tree = Hierarchy.from_yaml('''
        ... tree: {Flat: [size, rent]}
        ... criteria: {size: {shape: increasing}, rent: {shape: decreasing}}
        ... groups: {Flat: {weights: {size: 3, rent: 1}, synergy: [[size, rent, 0.2]]}}
        ... ''')
        >>> flats = {"size": [30, 50, 70], "rent": [500, 600, 900]}
        >>> model = stated_model(tree, flats)
        >>> model.node_scores(flats).round(2)
           Flat  size  rent
        0  0.15   0.0  1.00
        1  0.54   0.5  0.75
        2  0.65   1.0  0.00
        """
        table = as_table(table)
        return pd.DataFrame(aggregate(self, utilities_of(self, table)), table.index, list(self.hierarchy_.nodes))

    def contributions(
        self, table: Table, *, against: str | pd.Series = "typical", factors: bool = False
    ) -> pd.DataFrame:
        """Divide the gap between each score and a reference's among the nodes.

        The parts are Winter values: Shapley values that respect the tree (Labreuche and Fossier, IJCAI 2018).

        Parameters
        ----------
        table : DataFrame, dict of columns or 2-D array
            One row for each alternative, with a column for each criterion.
        against : {"typical", "worst", "best"} or Series, default "typical"
            The reference: every criterion at its median utility, at 0 or at 1; or one row of a table.
        factors : bool, default False
            For a target on a logarithmic scale: give what each node multiplies the reference's prediction by, so that
            1.2 adds 20%. A group's factor is the product of its children's.

        Returns
        -------
        DataFrame
            One column a node, root first. The root's is the gap, and a group's is the sum of its children's.
            `attrs["estimated"]` lists the nodes, in very large trees, whose part was sampled.

        Examples
        --------
        >>> from hci_core import Hierarchy, stated_model
        >>> tree = Hierarchy.from_yaml('''
        ... tree: {Flat: [size, rent]}
        ... criteria: {size: {shape: increasing}, rent: {shape: decreasing}}
        ... groups: {Flat: {weights: {size: 3, rent: 1}, synergy: [[size, rent, 0.2]]}}
        ... ''')
        >>> flats = {"size": [30, 50, 70], "rent": [500, 600, 900]}
        >>> model = stated_model(tree, flats)
        >>> model.contributions(flats, against="worst").iloc[2].round(2).to_dict()
        {'Flat': 0.65, 'size': 0.65, 'rent': 0.0}
        """
        if factors and not isinstance(self.link_, LogLink):
            raise InputError("Contributions multiply only on a logarithmic scale. Give the target `scale: log`.")
        table, utilities = as_table(table), utilities_of(self, table)
        parts = contributions.contributions(self.network_, utilities, reference_utilities(self, against).to(utilities))
        result = pd.DataFrame({node: as_array(parts[node]) for node in self.hierarchy_.nodes}, table.index)
        if factors and isinstance(self.link_, LogLink):
            result = result.apply(self.link_.factors)
        result.attrs["estimated"] = sorted(contributions.estimated_nodes(self.network_))
        return result

    def to_dict(self) -> dict[str, Any]:
        """Give the content of the model's file.

        Returns
        -------
        dict
            Plain JSON data.

        Examples
        --------
        >>> from hci_core import Hierarchy, stated_model
        >>> tree = Hierarchy.from_yaml('''
        ... tree: {Flat: [size, rent]}
        ... criteria: {size: {shape: increasing}, rent: {shape: decreasing}}
        ... groups: {Flat: {weights: {size: 3, rent: 1}, synergy: [[size, rent, 0.2]]}}
        ... ''')
        >>> flats = {"size": [30, 50, 70], "rent": [500, 600, 900]}
        >>> model = stated_model(tree, flats)
        >>> list(model.to_dict()["criteria"])
        ['size', 'rent']
        """
        saved = model_file.SavedModel(
            kind=self.kind,
            parameters={name: value for name, value in self.get_params(deep=False).items() if name != "hierarchy"},
            hierarchy=self.hierarchy_,
            scales=self.scales_,
            network=self.network_,
            typical=self.typical_,
            learned_empties=self.learned_empties_,
            width=self.width_,
            outcome=self.outcome_,
            link=self.link_,
            quality=self.quality_,
            notes=self.notes_,
            checkup=self.checkup_,
        )
        return model_file.describe(saved)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all. `hci_core.load` reads it back.

        Parameters
        ----------
        path : str or path
            The file to write or replace.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> from hci_core import Hierarchy, load, stated_model
        >>> tree = Hierarchy.from_yaml('''
        ... tree: {Flat: [size, rent]}
        ... criteria: {size: {shape: increasing}, rent: {shape: decreasing}}
        ... groups: {Flat: {weights: {size: 3, rent: 1}, synergy: [[size, rent, 0.2]]}}
        ... ''')
        >>> flats = {"size": [30, 50, 70], "rent": [500, 600, 900]}
        >>> model = stated_model(tree, flats)
        >>> with TemporaryDirectory() as folder:
        ...     model.save(f"{folder}/flats.json")
        ...     load(f"{folder}/flats.json").predict(flats).round(2).tolist()
        [0.15, 0.54, 0.65]
        """
        text = json.dumps(self.to_dict(), indent=1, ensure_ascii=False, allow_nan=False)
        write_atomically(Path(path).expanduser(), f"{text}\n".encode())


def utilities_of(model: HCIModel, table: Table) -> torch.Tensor:
    """(criteria, rows), with NaN for a skipped cell."""
    return utilities_under(model, table, [model.network_])[0]


@torch.no_grad()
def utilities_under(model: HCIModel, table: Table, networks: list[Network]) -> list[torch.Tensor]:
    """(criteria, rows) for each network, which is the model's own or a refit of it."""
    table = as_table(table)
    chunks = model.encode(table).split(4 * _CHUNK)
    found = [torch.cat([network.utilities(rows) for rows in chunks], dim=1) for network in networks]
    for place, (name, scale) in enumerate(model.scales_.items()):
        if scale.levels and unseen_as(model, name) == "typical":
            unseen = torch.from_numpy(scale.flags(column_of(table, name)) == "unseen")
            for utilities in found:
                utilities[place, unseen] = model.typical_[name]
        if scale.kind == "ordered":
            rows, shares = scale.pooled(column_of(table, name))
            for network, utilities in zip(networks, found, strict=True) if len(rows) else ():
                levels = network.utility(name)(utilities.new_tensor(scale.grid())).clamp(0, 1)
                utilities[place, rows] = utilities.new_tensor(shares) @ levels
    return found


def unseen_as(model: HCIModel, criterion: str) -> str:
    """What a level that training never saw counts as. What was learned of empty cells says nothing of a filled one."""
    return "typical" if criterion in model.learned_empties_ else "empty"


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


def _warn_of_unseen(name: str, cells: pd.Series, counted_as: str) -> None:
    if len(cells):
        levels = listed([*map(quoted, cells.unique())])
        message = f'Column "{name}" holds {levels}, which the model never saw. Such cells count as {counted_as}.'
        warn(message)
