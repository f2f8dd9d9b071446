"""A fit's arrays are small, so threads only slow it, and their number would change its last digits."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock, _limit = threading.Lock(), ExitStack()
_fits = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS has one limit for the whole process, so the first of several fits sets it and the last lifts it."""
    global _fits
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    with _lock:
        if not _fits:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _fits += 1
    try:
        yield
    finally:
        with _lock:
            _fits -= 1
            if not _fits:
                _limit.close()
        torch.set_num_threads(before)
