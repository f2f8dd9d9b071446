"""Opening a model file."""

import json
from os import PathLike
from typing import Any

from hci_core.errors import FileFormatError
from hci_core.estimators import model_file
from hci_core.estimators.base import HCIModel
from hci_core.estimators.learners import LEARNERS
from hci_core.estimators.stated import StatedModel
from hci_core.files import read_file
from hci_core.hierarchy import Task

_CURE = "Use an undamaged copy, or fit the model again."


def load(path: str | PathLike[str]) -> HCIModel:
    """Read a model that `save` wrote. The file holds data only, never code."""
    text = read_file(path, FileFormatError)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        raise FileFormatError(f'"{path}" is damaged, or is no model file: it is not valid JSON. {_CURE}') from None
    return model_from_dict(content)


def model_from_dict(content: Any) -> HCIModel:
    if not isinstance(content, dict) or content.get("format") != model_file.FORMAT:
        raise FileFormatError("This is no Choquet Lens model. Choose a file made by `choquet-lens fit` or `save`.")
    version = content.get("version")
    if isinstance(version, int) and version > model_file.VERSION:
        raise FileFormatError(
            f"This model has format version {version}, which is newer than this release can read "
            f"({model_file.VERSION}). Upgrade Choquet Lens to open it."
        )
    try:
        if version != model_file.VERSION:
            raise ValueError("its format version is not valid")
        model = {**LEARNERS, Task.STATED: StatedModel}[content["kind"]](**content["parameters"])
        model_file.restore(model, content)
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, ArithmeticError) as error:
        fault = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise FileFormatError(f"This model file is damaged: {fault}. {_CURE}") from None
    return model.set_params(hierarchy=model.hierarchy_)
