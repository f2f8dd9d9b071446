"""The scikit-learn estimators, by task."""

from hci_core.estimators.classifier import HCIClassifier
from hci_core.estimators.learner import Learner
from hci_core.estimators.ranker import HCIRanker
from hci_core.estimators.regressor import HCIRegressor

LEARNERS: dict[str, type[Learner]] = {learner.kind: learner for learner in (HCIRegressor, HCIClassifier, HCIRanker)}
