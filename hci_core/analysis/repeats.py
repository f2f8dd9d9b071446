"""Many fits at once, through joblib. Each carries its own seed, so the number of workers never changes a result."""

import contextlib
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice, takewhile
from multiprocessing.connection import Connection
from numbers import Integral
from typing import Any, TypeVar

import joblib
import numpy as np

from hci_core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
_WORKER_START = 5.0  # Seconds that a new process spends loading torch.


def repeat(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    count: int,
    *,
    n_jobs: int | None = None,
    on_results: Callable[[list[Result]], bool | None] | None = None,
) -> list[Result]:
    """`work` on the first `count` items, in order. `on_results` gets the results so far, and returns True to stop.

    With `n_jobs=None`, a surrounding `joblib.parallel_config` decides. Without one, all cores are used once the first
    result shows that the rest is worth starting them for.
    """
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of workers, -1 for all cores, or None, not {n_jobs!r}.")
    waiting, stopped = islice(items, count), False
    results: list[Result] = []

    def take(arriving: Iterable[Result]) -> None:
        nonlocal stopped
        for result in arriving:
            if not stopped:
                results.append(result)
                stopped = bool(on_results and on_results(results))

    if n_jobs is None and joblib.parallel.get_active_backend()[1] is None and joblib.effective_n_jobs(None) == 1:
        started = time.thread_time()  # Not the clock: on a busy computer, more workers would not help.
        take(map(work, islice(waiting, 1)))
        worth = int((time.thread_time() - started) * (count - 1) / (2 * _WORKER_START))
        n_jobs = max(1, min(worth, joblib.cpu_count()))
    if not stopped:
        tasks = (joblib.delayed(work)(item) for item in takewhile(lambda _: not stopped, waiting))
        pool = joblib.Parallel(n_jobs, return_as="generator", batch_size=1, pre_dispatch="n_jobs", **_worker_start())
        take(pool(tasks))
    return results


def _worker_start() -> dict[str, Any]:
    """Options that end joblib's own workers with this process, even if it is killed. They would otherwise stay."""
    backend = joblib.parallel.get_active_backend()[0]
    if not isinstance(backend, joblib.parallel.LokyBackend) or "initializer" in backend.backend_kwargs:
        return {}
    return {"initializer": _exit_with_parent, "initargs": (_parent_pipe()[0],)}


@cache
def _parent_pipe() -> tuple[Connection, Connection]:
    """Nothing is ever sent. Only this process holds the writing end, so the system closes it when the process ends."""
    return multiprocessing.Pipe(duplex=False)


def _exit_with_parent(pipe: Connection) -> None:
    def wait() -> None:
        with contextlib.suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def seed_of(random_state: Any) -> int:
    """One whole number from which every split and fit takes its own seed."""
    if random_state is None:
        return int(np.random.default_rng().integers(2**31))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return at_least(0, random_state, "random_state")


def at_least(least: int, value: Any, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least}, not {value!r}.")
    return int(value)
