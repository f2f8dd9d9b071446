"""Whatever can be fitted and saved opens again, however odd."""

import numpy as np
import pandas as pd
import pytest
import yaml

from hci_core import HCIClassifier, HCIRegressor, load

pytestmark = pytest.mark.filterwarnings("ignore::hci_core.DataWarning")
SIZE = np.arange(9.0)
TWICE = pd.Categorical(["lo", "hi", "hi "] * 3, ["lo", "hi", "hi "], ordered=True)


@pytest.mark.parametrize(
    ("learner", "column", "y"),
    [
        (HCIRegressor, np.array(["2020-01-01", "1500-01-01", "9999-12-31"] * 3, dtype="datetime64[s]"), SIZE),
        (HCIRegressor, TWICE, SIZE),
        (HCIClassifier, SIZE**2, pd.Series(TWICE)),
    ],
    ids=["dates far from today", "levels that differ by a space", "classes that differ by a space"],
)
def test_it_scores_as_before_and_its_file_is_plain_data(learner, column, y, tmp_path):
    table = pd.DataFrame({"odd": column, "size": SIZE})
    model = learner().fit(table, y)
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert np.array_equal(loaded.predict(table), model.predict(table))
    assert {table["odd"].min(), table["odd"].max()} & set(loaded.utility("odd").index)
    assert yaml.safe_load(yaml.safe_dump(model.to_dict())) == loaded.to_dict()
