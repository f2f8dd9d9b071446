"""The scikit-learn face of the model, and its file.

`checks`, `scales`, `targets` and what they import need no torch, so the names below are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hci_core.estimators.base import HCIModel
    from hci_core.estimators.head import choquet_head
    from hci_core.estimators.learners import HCIClassifier, HCIRanker, HCIRegressor
    from hci_core.estimators.loading import load, model_from_dict
    from hci_core.estimators.stated import stated_model

__all__ = [
    "HCIClassifier",
    "HCIModel",
    "HCIRanker",
    "HCIRegressor",
    "choquet_head",
    "load",
    "model_from_dict",
    "stated_model",
]

_HOMES = {
    "HCIModel": "base",
    "choquet_head": "head",
    "load": "loading",
    "model_from_dict": "loading",
    "stated_model": "stated",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'learners')}"), name)
