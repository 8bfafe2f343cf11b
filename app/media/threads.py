"""Using several cores for work that FFmpeg or NumPy does, outside Python's lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_THREADS = 3  # More would only queue for the lock.
_MOST_DECODERS = 16

Item = TypeVar("Item")
Result = TypeVar("Result")


def decoding_threads() -> int:
    """One for each core that this process may use. Pictures take so long that the lock hardly counts."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_DECODERS)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in order. If the caller stops early, what has not started never does."""
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from pool.map(work, items)
