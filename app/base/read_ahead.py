"""Producing items on other threads while the caller works on earlier ones."""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import islice
from queue import Empty, Queue

_MOST_ITEMS = 64  # That one producer may queue before it has to wait for the caller.

# An item, wrapped so that it may be None itself; the producer's error; or None at the producer's end.
type _Entries[Item] = Queue[tuple[Item] | BaseException | None]


@contextmanager
def read_ahead[Item](
    producers: Iterable[Generator[Item]], *, threads: int = 1, ahead: int = 1
) -> Iterator[Iterator[Item]]:
    """All their items, in order. They start at once, and run at most `ahead` producers before the caller.

    A producer's error is raised in the caller.
    """
    waiting, stopped = iter(producers), threading.Event()
    queues: deque[_Entries[Item]] = deque()

    def produce(items: Generator[Item], queue: _Entries[Item]) -> None:
        try:
            with closing(items):
                for item in items:
                    queue.put((item,))
                    if stopped.is_set():
                        return
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    def start(count: int) -> None:
        for items in islice(waiting, count):
            queues.append(Queue(_MOST_ITEMS))
            pool.submit(produce, items, queues[-1])

    def consume() -> Iterator[Item]:
        while queues:
            while (entry := queues[0].get()) is not None:
                if isinstance(entry, BaseException):
                    raise entry
                yield entry[0]
            queues.popleft()
            start(1)

    with ThreadPoolExecutor(threads, "read ahead") as pool:
        try:
            start(ahead)
            yield consume()
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)
            for queue in queues:  # So that no producer stays blocked on a full one.
                with suppress(Empty):
                    while True:
                        queue.get_nowait()
