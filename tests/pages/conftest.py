import pytest


@pytest.fixture(autouse=True)
def one_core_for_jobs(monkeypatch):
    """pytest's workers fill the cores already, so joblib's would only add the time that they take to load torch."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
