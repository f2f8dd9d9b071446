"""Opening a model file."""

import json
from os import PathLike

from hci_core.errors import FileFormatError
from hci_core.estimators import model_file, model_format
from hci_core.estimators.base import HCIModel
from hci_core.estimators.learners import LEARNERS
from hci_core.estimators.stated import StatedModel
from hci_core.files import read_file
from hci_core.hierarchy import Task


def load(path: str | PathLike[str]) -> HCIModel:
    """Read a model that `save` wrote. The file holds data only, never code."""
    text = read_file(path, FileFormatError)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        message = f'"{path}" is damaged, or is no model file: it is not valid JSON. {model_format.CURE}'
        raise FileFormatError(message) from None
    return model_from_dict(content)


def model_from_dict(content: object) -> HCIModel:
    """The inverse of `to_dict`."""
    saved = model_file.read(content)
    model: HCIModel = StatedModel() if saved.kind == Task.STATED else LEARNERS[saved.kind]()
    for name in saved.parameters:
        if name == "hierarchy" or name not in model.get_params(deep=False):
            raise model_format.damaged(f'"{name}" is no option of this kind of model')
    model.hierarchy_, model.scales_, model.network_ = saved.hierarchy, saved.scales, saved.network
    model.typical_, model.outcome_, model.link_ = saved.typical, saved.outcome, saved.link
    model.quality_, model.notes_ = saved.quality, saved.notes
    return model.set_params(hierarchy=saved.hierarchy, **saved.parameters)
