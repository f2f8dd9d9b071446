"""What a model says without a table: its curves, importances and interactions."""

from typing import Any

import numpy as np
import pandas as pd

from hci_core.errors import InputError, did_you_mean
from hci_core.estimators.scales import Scale
from hci_core.hierarchy import Hierarchy
from hci_core.model import indices
from hci_core.model.aggregators import Aggregator
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor


class Readable:
    """The part of a model that reads its network."""

    hierarchy_: Hierarchy
    scales_: dict[str, Scale]
    network_: Network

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

    def importances(self) -> pd.Series:
        """Give each node's importance: the product of the Shapley values on its path from the root.

        Returns
        -------
        Series
            By node. The root's is 1, and a group's is the sum of its children's.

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
        >>> model.importances().round(2).to_dict()
        {'Flat': 1.0, 'size': 0.75, 'rent': 0.25}
        """
        return pd.Series(indices.importances(self.network_), name="importance")[list(self.hierarchy_.nodes)]

    def _group(self, name: str) -> tuple[Aggregator, tuple[str, ...]]:
        if name not in self.network_.tree:
            raise InputError(f'"{name}" is not a group of this model.{did_you_mean(name, self.network_.tree)}')
        return self.network_.aggregator(name), self.network_.tree[name]

    def interactions(self, group: str) -> pd.DataFrame:
        """Give the interaction index of each two children of a group.

        Parameters
        ----------
        group : str
            The name of a group.

        Returns
        -------
        DataFrame
            Children by children, with a diagonal of 0. Positive: both are needed. Negative: either will do.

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
        >>> model.interactions("Flat").round(2)
              size  rent
        size   0.0   0.2
        rent   0.2   0.0
        """
        aggregator, children = self._group(group)
        return pd.DataFrame(indices.interactions(aggregator), list(children), list(children))

    def mobius(self, group: str) -> pd.Series:
        """Give a group's Möbius values. Its score is the sum of each times the least of its children's scores.

        Parameters
        ----------
        group : str
            The name of a group.

        Returns
        -------
        Series
            Keyed by tuples of children.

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
        >>> model.mobius("Flat").round(2).to_dict()
        {('size',): 0.65, ('rent',): 0.15, ('size', 'rent'): 0.2}
        """
        aggregator, children = self._group(group)
        terms = [tuple(children[i] for i in term) for term in aggregator.family.terms]
        return pd.Series(indices.mobius(aggregator), pd.Index(terms, tupleize_cols=False), name="mobius")

    def utility(self, criterion: str) -> pd.Series:
        """Give a criterion's curve.

        Parameters
        ----------
        criterion : str
            The name of a criterion.

        Returns
        -------
        Series
            Utilities, indexed by level or by values across the range. Beyond it, the curve is flat.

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
        >>> model.utility("rent").iloc[[0, -1]].round(2).to_dict()
        {500.0: 1.0, 900.0: 0.0}
        """
        if criterion not in self.scales_:
            raise InputError(f'"{criterion}" is not a criterion of this model.{did_you_mean(criterion, self.scales_)}')
        scale, curve = self.scales_[criterion], self.network_.utility(criterion)
        grid = scale.grid()
        if not scale.levels and len(grid) > 1:
            grid = np.union1d(grid, np.round(curve.landmarks(), 12).clip(0, 1))
        heights = as_array(curve(as_tensor(grid).to(curve.raw))).clip(0, 1)
        return pd.Series(heights, scale.decode(grid).rename(criterion), name="utility")
