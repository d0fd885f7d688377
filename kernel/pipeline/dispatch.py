"""Calls that joblib hands out in the background, and that the caller can walk away from at any moment."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from queue import SimpleQueue
from threading import Event, Thread

from joblib import Parallel, delayed
from joblib.parallel import ThreadingBackend


class _Abandoned(Exception):
    pass


@contextmanager
def dispatched[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], slots: int
) -> Iterator[SimpleQueue[Result | Exception]]:
    """A queue that gets each item's result as it comes, or the first exception.

    The end of the block ends joblib's pool, without waiting for the calls under way. It must not be left to end later:
    Python's exit terminates every pool, and hangs for good if another thread closes that pool at the same moment.
    """
    results: SimpleQueue[Result | Exception] = SimpleQueue()
    left = Event()
    has_pool = ThreadingBackend().effective_n_jobs(2) > 1  # Without semaphores, joblib makes its calls one by one.

    def deliver(item: Item) -> None:
        if not left.is_set():
            results.put(function(item))

    def abort() -> None:
        """joblib can be stopped only by a call that raises. This one holds an extra thread until then."""
        left.wait()
        raise _Abandoned

    def hand_out() -> None:
        calls = chain([delayed(abort)()] if has_pool else [], map(delayed(deliver), items))
        try:
            # Threads suffice: each one waits for a worker process, here or on a cluster.
            Parallel(n_jobs=slots + 1, backend="threading", batch_size=1)(calls)
        except Exception as error:
            results.put(error)

    dispatcher = Thread(target=hand_out, daemon=True)
    dispatcher.start()
    try:
        yield results
    finally:
        left.set()
        if has_pool:
            dispatcher.join()
