"""One alternative against a reference or a rival, divided down the tree, with figures that add up once rounded."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hci_core.estimators.base import HCIModel, aggregate, reference_utilities
from hci_core.explain.ranking import Alternative
from hci_core.model.aggregators import Balance
from hci_core.model.contributions import contributions, estimated_nodes
from hci_core.model.links import AffineLink
from hci_core.model.node import as_tensor

NOTHING = 1e-9  # A difference in score that is only arithmetic noise.
NOTABLE = 0.005  # A strength or weakness moves the score by half a point,
NOTABLE_SHARE = 0.1  # and by this share of what the largest one does.
_OUT_OF_100 = AffineLink(100.0, 0.0)


@dataclass(frozen=True)
class Units:
    """What scores are read in: points out of 100, or a regression's target."""

    link: AffineLink = _OUT_OF_100
    decimals: int = 1
    unit: str | None = None
    of_target: bool = False

    @classmethod
    def target(cls, model: HCIModel) -> "Units | None":
        """The target's units, about as fine as points are; None unless the model predicts a number."""
        link = model.link_
        if not isinstance(link, AffineLink) or model.outcome_.levels or not link.slope:
            return None
        decimals = max(0, 2 - math.floor(math.log10(abs(link.slope))))
        return cls(link, decimals, model.hierarchy_.target.unit, True)

    @property
    def slope(self) -> float:
        """What a whole score is worth in these units."""
        return self.link.slope

    def level(self, score: float) -> float:
        return round(float(self.link.predict(np.array(score))), self.decimals)

    def score_at(self, level: float) -> float:
        return float(self.link.inverse(np.array(level)))


POINTS = Units()


@dataclass(frozen=True)
class Ledger:
    """Rounded figures in which `start + parts[root] == end`, and each group's part is the sum of its children's."""

    start: float
    end: float
    parts: dict[str, float]


@dataclass(frozen=True, eq=False)
class Breakdown:
    alternative: Alternative
    against: str | Alternative  # "typical", "worst", "best" or a rival.
    reference_scores: pd.Series  # By node, as are the contributions.
    contributions: pd.Series
    estimated: frozenset[str]  # The nodes whose contribution was sampled.

    @property
    def model(self) -> HCIModel:
        return self.alternative.model

    @property
    def rival(self) -> Alternative | None:
        return None if isinstance(self.against, str) else self.against

    @property
    def gap(self) -> float:
        return float(self.contributions.iloc[0])

    def notable(self, sign: int) -> list[str]:
        """The criteria that really raise (1) or lower (-1) the score, largest first."""
        parts = sign * self.contributions[list(self.model.scales_)]
        least = max(NOTABLE, NOTABLE_SHARE * parts.abs().max())
        return parts[parts >= least].sort_values(ascending=False, kind="stable").index.tolist()

    def dominance(self) -> int:
        """1 if it is at least as good on every criterion and better on one, -1 if the other is, and otherwise 0."""
        gaps = (self.alternative.scores - self.reference_scores)[list(self.model.scales_)]
        return int((gaps > NOTHING).any()) - int((gaps < -NOTHING).any())

    def ledger(self, units: Units = POINTS) -> Ledger:
        hierarchy = self.model.hierarchy_
        start, end = units.level(self.reference_scores.iloc[0]), units.level(self.alternative.score)
        parts = {hierarchy.root: round(end - start, units.decimals)}
        for name, group in hierarchy.groups.items():
            amounts = units.slope * self.contributions[list(group.children)].to_numpy()
            parts.update(zip(group.children, apportion(amounts, parts[name], units.decimals), strict=True))
        return Ledger(start, end, parts)


def breakdown(alternative: Alternative, against: str | Alternative = "typical") -> Breakdown:
    """The same contributions as `model.contributions`, with all else that an explanation shows."""
    model, nodes = alternative.model, list(alternative.scores.index)
    reference = (
        as_tensor(against.utilities) if isinstance(against, Alternative) else reference_utilities(model, against)
    )
    parts = contributions(model.network_, as_tensor(alternative.utilities[:, None]), reference)
    return Breakdown(
        alternative,
        against,
        pd.Series(aggregate(model, reference[:, None])[0], nodes),
        pd.Series([parts[node].item() for node in nodes], nodes),
        frozenset(estimated_nodes(model.network_)),
    )


def balance(alternative: Alternative, group: str) -> Balance:
    """How a group's score departs from the weighted average of its children's."""
    network = alternative.model.network_
    return network.aggregator(group).balance(alternative.scores[list(network.tree[group])].to_numpy())


def apportion(amounts: np.ndarray, total: float, decimals: int) -> list[float]:
    """Round the amounts so that they sum to `total`, by largest remainder. An amount of nothing stays nothing."""
    exact = amounts * 10.0**decimals
    whole = np.round(exact)
    movable = np.abs(exact) > 1e-6
    movable |= ~movable.any()
    missing = round(total * 10**decimals - whole.sum())
    for _ in range(abs(missing)):
        whole[np.where(movable, np.sign(missing) * (exact - whole), -np.inf).argmax()] += np.sign(missing)
    return (whole / 10.0**decimals + 0.0).tolist()
