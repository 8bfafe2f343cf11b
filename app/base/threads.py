"""Using several cores for work that FFmpeg or NumPy does, with the GIL released."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

_THREADS = 3  # More would only wait for the GIL.
_MOST_DECODERS = 16


class _Closable(Protocol):
    def close(self) -> None: ...


class OpenOnEachThread[Item, Open: _Closable]:
    """Keeps open the file that each thread last asked for, since a long file is slow to open."""

    def __init__(self, open_one: Callable[[Item], Open]) -> None:
        self._open_one = open_one
        self._held: dict[int, tuple[Item, Open]] = {}

    def of(self, item: Item) -> Open:
        thread = threading.get_ident()
        if thread not in self._held or self._held[thread][0] is not item:
            self.close_current()
            self._held[thread] = item, self._open_one(item)
        return self._held[thread][1]

    def close_current(self) -> None:
        if held := self._held.pop(threading.get_ident(), None):
            held[1].close()

    def close(self) -> None:
        """Close every thread's file. Call it once the threads have ended."""
        while self._held:
            self._held.popitem()[1][1].close()


def decoding_threads() -> int:
    """One for each core that this process may use. Decoding a picture releases the GIL nearly throughout."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_DECODERS)


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in order. If the caller stops early, what has not started never does."""
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from pool.map(work, items)
