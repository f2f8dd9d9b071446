import numpy as np
import pandas as pd
import pytest

from hci_core.projects import roles, runs, store


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(store.HOME_VARIABLE, str(tmp_path / "home"))


@pytest.fixture
def project():
    """Thirty named rows whose `worth` rises with `size` and falls with `cost`; no target is chosen yet."""
    size, cost = np.random.default_rng(0).integers(1, 100, (2, 30))
    table = pd.DataFrame(
        {"name": [f"item {n}" for n in range(30)], "size": size, "cost": cost, "worth": 2 * size - cost}
    )
    return store.create("items.csv", table.to_csv(index=False).encode())


@pytest.fixture
def add_run():
    """Fits in this process, which is quicker than starting a worker."""

    def add(project, **options):
        return runs.keep(project, project.study().fit(), project.inputs, {"random_state": 0}, **options)

    return add


@pytest.fixture
def trained(project, add_run):
    roles.choose_target(project, "worth")
    add_run(project)
    return project
