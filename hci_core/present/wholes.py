"""Shares as they are shown: rounded together, so that the parts add up to their whole."""

import numpy as np
import pandas as pd

from hci_core.estimators.base import HCIModel
from hci_core.explain.breakdown import apportion
from hci_core.hierarchy import Hierarchy, Task
from hci_core.present import style


def rounded_parts(shares: pd.Series, whole: float = 1.0) -> pd.Series:
    """For `style.percent`. Each becomes the whole percentage just below or above it.

    One that is shown with a decimal stays as it is. Equal shares stay equal, so three thirds still make 99%.
    """
    shares = shares.round(9)
    exact = 100 * shares[~shares.map(style.is_near_an_end).astype(bool)]
    wanted = round(100 * whole - (100 * shares.sum() - exact.sum()))
    total = np.clip(wanted, np.floor(exact.round(7)).sum(), np.ceil(exact.round(7)).sum())
    if not exact.any():
        return shares
    rounded = pd.Series(apportion(exact.to_numpy(), total, 0), exact.index)
    is_tie_split = rounded.groupby(exact).transform("nunique") > 1
    return (rounded.mask(is_tie_split, exact) / 100).reindex(shares.index).fillna(shares)


def rounded_tree(hierarchy: Hierarchy, shares: pd.Series) -> pd.Series:
    """By node, from the top down: each group's children add up to it."""
    shown = shares.round(9)
    for name, group in hierarchy.groups.items():
        children = list(group.children)
        shown[children] = rounded_parts(shares[children], shown[name])
    return shown


def shown_importances(model: HCIModel) -> pd.Series:
    """By node. Stated weights are their author's word, so each is left to be rounded alone."""
    weights = model.importances()
    return weights.round(9) if model.kind == Task.STATED else rounded_tree(model.hierarchy_, weights)


def shown_within(model: HCIModel, shares: pd.Series) -> pd.Series:
    """As `shown_importances`, for the importances within one group."""
    return shares.round(9) if model.kind == Task.STATED else rounded_parts(shares)
