import os
from itertools import count

import joblib
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

from hci_core import compare
from hci_core.analysis.repeats import repeat


def comparison(**options):
    table = pd.DataFrame(np.random.default_rng(0).random((60, 3)), columns=list("abc"))
    return compare(table, np.minimum(table.a, table.b) + table.c, splits=3, **options)


def test_stopping_draws_no_further_items():
    numbers = count()
    assert repeat(abs, numbers, 1000, on_results=lambda results: len(results) == 3) == [0, 1, 2]
    assert next(numbers) < 6


def test_quick_work_starts_no_process():
    assert set(repeat(lambda _: os.getpid(), range(5), 5)) == {os.getpid()}


def test_worker_processes_give_the_same_result():
    assert comparison(n_jobs=2) == comparison(n_jobs=1)


def test_a_dask_cluster_can_take_the_fits():
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    options |= {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster):
        with joblib.parallel_config(backend="dask"):
            found = comparison()
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) >= 3
    assert found == comparison(n_jobs=1)
