"""No test touches the user's own projects, and none competes with itself for cores."""

import os

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """The folder that projects are kept in, for this process and the servers it starts."""
    folder = tmp_path_factory.mktemp("projects")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHOQUET_LENS_HOME", str(folder))
        yield folder
