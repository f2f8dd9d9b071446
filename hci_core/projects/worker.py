"""The process that runs jobs, one after another. It ends, with its own children, when the server's pipe closes.

The pickles here pass only between the server and the process it started; none is ever read from or written to a file.
"""

import contextlib
import importlib
import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import IO, Any, NoReturn

from hci_core.errors import InputError


def send(pipe: IO[bytes], kind: str, content: Any = None) -> None:
    """Pickle before writing, so that a failure leaves no half message in the pipe."""
    pipe.write(pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def describe(error: Exception) -> str:
    """An error as a message for the user. The details of an unforeseen one go to the server's log."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try fewer rows or criteria, or smaller groups."
    traceback.print_exception(error)
    return f"Something unexpected went wrong ({type(error).__name__}: {error}). Your work is safe."


def _listen(pipe: IO[bytes], tasks: "queue.Queue[bytes]", stop: threading.Event) -> NoReturn:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            kind, content = pickle.load(pipe)
            if kind == "stop":
                stop.set()
            else:
                stop.clear()
                tasks.put(content)
    for child in multiprocessing.active_children():
        child.terminate()
    os._exit(0)


def _take_over_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes private, so that neither a stray `print` nor a child process can touch them."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to answer.
    incoming, outgoing = _take_over_standard_streams()
    tasks: queue.Queue[bytes] = queue.Queue()
    stop = threading.Event()
    threading.Thread(target=_listen, args=(incoming, tasks, stop), daemon=True).start()

    def tell(kind: str, content: Any = None) -> None:
        with contextlib.suppress(OSError):  # The server has gone, and the listener is ending this process.
            send(outgoing, kind, content)

    def callback(item: Any) -> bool:
        tell("item", item)
        return stop.is_set()

    for module in sys.argv[1:]:
        importlib.import_module(module)
    while True:
        task = tasks.get()
        try:
            tell("begun")
            tell("result", pickle.loads(task)(callback=callback))
        except Exception as error:
            tell("error", describe(error))


if __name__ == "__main__":
    main()
