"""The workers that decode for the window. Each has several channels, and serves each on its own thread."""

import sys
import threading
from contextlib import closing, suppress
from importlib import import_module
from typing import Any

from app.base.errors import CutawayError
from app.base.log import note_error
from app.workflows.runtime.channel import Channel, ChannelLost
from app.workflows.runtime.worker import Worker
from ui.decoding.quarantine import Quarantine
from ui.memory import keep_trimming

# After each call into Qt or NumPy, a thread may wait this long to get the GIL back. The default is 5 ms.
SWITCH_SECONDS = 0.0002
_CHANNELS_OF_SHARED_WORKER = 16


class DecoderPool:
    """Lends channels to `Decoder`s, on any thread. Whoever makes the window makes one, and stops it."""

    def __init__(self) -> None:
        self.quarantine = Quarantine()
        self.is_stopped = False
        self._workers: set[Worker] = set()
        self._lock = threading.RLock()

    def warm_up(self) -> None:
        """Start a worker now, so that it loads its libraries while the window loads its own."""
        self._start(_CHANNELS_OF_SHARED_WORKER)

    def borrow(self, *, isolated: bool) -> tuple[Worker, Channel]:
        """An `isolated` channel is the only one of a new worker."""
        with self._lock:
            for worker in [worker for worker in self._workers if worker.has_died]:
                self.discard(worker)
            with_room = (worker for worker in self._workers if worker.free_channels)
            worker = (
                self._start(1)
                if isolated
                else next(with_room, None) or self._start(_CHANNELS_OF_SHARED_WORKER)
            )
            return worker, worker.free_channels.pop()

    def give_back(self, worker: Worker, channel: Channel) -> None:
        """The worker closes the files that were open for this channel."""
        with suppress(ChannelLost):
            channel.send(None)
        with self._lock:
            if worker in self._workers:
                worker.free_channels.append(channel)
            else:
                channel.close()

    def discard(self, worker: Worker) -> None:
        with self._lock:
            self._workers.discard(worker)
        worker.close()

    def stop(self) -> None:
        """Kill the workers, so that no thread that waits for an answer can hold up the exit."""
        self.is_stopped = True
        for worker in list(self._workers):
            worker.kill()

    def _start(self, channel_count: int) -> Worker:
        self._workers.add(worker := Worker(_serve, channel_count=channel_count, killed_with_parent=True))
        return worker


def _serve(first: Channel, *others: Channel) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    import_module("ui.decoding.readers")  # Ahead of the first request.
    keep_trimming()
    for channel in others:
        threading.Thread(target=_answer_requests, args=(channel,), daemon=True).start()
    _answer_requests(first)


def _answer_requests(channel: Channel) -> None:
    """A request holds a function that makes the channel's `Readers`, one of their methods, and its arguments.
    A request of None closes the readers.

    The answer is the method's result, the `CutawayError` that it raised, or None after any other error.
    """
    readers: Any = None
    with suppress(ChannelLost), closing(channel):
        while True:
            if request := channel.receive():
                make_readers, method, arguments = request
                readers = readers or make_readers()
                try:
                    answer = method(readers, *arguments)
                except Exception as error:
                    if not isinstance(answer := error, CutawayError):
                        note_error(error)
                        answer = None
                    readers.close()  # So that the next request opens its files afresh.
                channel.send(answer)
                del answer  # An idle channel should not hold a picture in memory.
            elif readers:
                readers.close()
                readers = None
