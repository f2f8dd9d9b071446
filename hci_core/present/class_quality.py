"""The held-out quality of a model of classes, in words. `quality` is its `quality_`, which may predate AUC."""

from collections.abc import Mapping
from typing import Any

from hci_core.model.links import EVEN
from hci_core.present import style
from hci_core.present.chances import cutoff_text

TERMS = (
    "AUC is how often a row of a better class gets the higher chance than one of a worse: 0.5 is guessing, and 1 is "
    "perfect. Log loss says how far the chances are from what happened: lower is better. Neither depends on a cut-off."
)
NO_GAIN = 0.95  # An error above this share of the trivial one is no real gain.
# An AUC must clearly exceed the first to count as better than guessing. Higher passes less noise, and doubts more weak
# models. One that may reach the second is untested, and not shown to be poor.
_LEAST_AUC, _USEFUL_AUC = 0.55, 0.7
_RARE = 0.2  # With less outside the commonest class, even a useful model seldom beats the trivial error rate.
# With fewer held out, the measure is called rough, and the AUC swings so far by luck that it must clear a higher bar.
_FEW_RARE, _LEAST_AUC_OF_FEW = 30, 0.65


def _rate_is_trivial(quality: Mapping[str, Any]) -> bool:
    return quality["error"] >= NO_GAIN * quality["trivial_error"]


def _orders_well(quality: Mapping[str, Any]) -> bool:
    return quality["auc_low"] > (_LEAST_AUC if quality["rare_count"] >= _FEW_RARE else _LEAST_AUC_OF_FEW)


def _span(quality: Mapping[str, Any]) -> str:
    return f"{_area(quality['auc_low'])} to {_area(quality['auc_high'])}"


def _area(auc: float) -> str:
    """Rounding claims no perfect order."""
    return f"{min(auc, 0.999):.3f}" if 0.995 <= auc < 1 else f"{auc:.2f}"


def findings(quality: Mapping[str, Any], cutoff: float, *, two_classes: bool) -> str:
    """Goes on from "On 200 rows it had not seen, the model". The error rate comes first only where it says much."""
    right, trivial = style.percent(1 - quality["error"]), style.percent(1 - quality["trivial_error"])
    at = "" if cutoff == EVEN else f" at a cut-off of 50%, not the {cutoff_text(cutoff)} now in force"
    rate = f"picks the right class {right} of the time{at}"
    guess = f"Always guessing the commonest class is right {trivial} of the time"
    if "auc" not in quality:
        return f"{rate}. {guess}."
    loss, trivial_loss = (style.number(quality[key]) for key in ("log_loss", "trivial_log_loss"))
    chances = (
        f"has an AUC of {_area(quality['auc'])} (90% interval {_span(quality)}) and a log loss of {loss}, "
        f"where guessing gets 0.5 and {trivial_loss}"
    )
    if cutoff != EVEN:  # The rate was measured at a half, so it says nothing of the decisions now made.
        return f"{chances}."
    if quality["trivial_error"] >= _RARE and not _rate_is_trivial(quality):
        return f"{rate}. {guess}. The model {chances}."
    cure = ", so choose a cut-off to put its chances to use" if two_classes and needs_cutoff(quality, cutoff) else ""
    return f"{chances}. It {rate}, and always naming the commonest gets {trivial}{cure}."


def needs_cutoff(quality: Mapping[str, Any], cutoff: float) -> bool:
    """Of two classes: whether the chances are useful, and the likelier class is not."""
    return cutoff == EVEN and "auc" in quality and _orders_well(quality) and _rate_is_trivial(quality)


def is_guessing(quality: Mapping[str, Any]) -> bool:
    """Whether the test shows the model to be poor. One that is too small to tell is among the `doubts`."""
    if "auc" in quality:
        return not _orders_well(quality) and quality["auc_high"] < _USEFUL_AUC
    return _rate_is_trivial(quality) and not 0 < quality["trivial_error"] < _RARE


def doubts(quality: Mapping[str, Any]) -> list[str]:
    """Reasons to doubt a model that `is_guessing` lets pass."""
    if "auc" not in quality:
        blind = "With one class so common, the share right cannot show whether this model is any use."
        return [f"{blind} Train it again to measure its AUC."] if _rate_is_trivial(quality) else []
    if not _orders_well(quality):
        return [
            "The model may be little or no better than guessing: the held-out rows allow any AUC from "
            f"{_span(quality)}. Bring more rows, above all of the rarer classes, before relying on it."
        ]
    found = []
    if quality["log_loss"] >= quality["trivial_log_loss"]:
        found.append(
            "The model puts rows in a useful order, but its chances are too confident: its log loss is no lower than "
            "that of the classes' plain shares. Rely on the order, and not on the chances."
        )
    if quality["rare_count"] < _FEW_RARE <= quality["count"]:
        rare = style.count(quality["rare_count"], "held-out row")
        found.append(f"With only {rare} outside the commonest class, these measures are rough.")
    return found
