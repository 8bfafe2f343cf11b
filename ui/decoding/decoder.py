"""Asking a decoding worker for pictures or sound, and trying again when it crashes or hangs."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from app.base.errors import CutawayError, MediaError
from app.base.log import note
from app.workflows.runtime.channel import Channel, ChannelLost, Reducers
from app.workflows.runtime.worker import Worker
from ui.decoding.pool import DecoderPool
from ui.decoding.quarantine import QUARANTINE_SECONDS, Place
from ui.decoding.readers import Readers
from ui.decoding.sent_once import sending_once

SHARED_TIMEOUT_SECONDS = 8.0
ISOLATED_TIMEOUT_SECONDS = 40.0  # The first try may have failed only because a drive was asleep.
ISOLATION_SECONDS = 30.0  # A worker costs 70 MB, so the decoder goes back to sharing one once all is well.
_CLOSING = "Cutaway is closing."


class _Connection(NamedTuple):
    worker: Worker
    channel: Channel
    reducers: Reducers


class Decoder:
    """One set of `Readers` in a decoding worker. For one thread at a time.

    Any decoder's file may have brought down a shared worker, so an unanswered call is made again in a worker
    that this decoder has to itself. If that fails too, this call is the cause, and its place is quarantined.
    """

    def __init__(self, pool: DecoderPool, open_files: int = 8) -> None:
        self._pool, self._make_readers = pool, partial(Readers, open_files)
        self._connection: _Connection | None = None
        self._is_isolated, self._isolated_until = False, 0.0

    def call[*Arguments, Answer](
        self,
        place: Place,
        method: Callable[[Readers, *Arguments], Answer],
        *arguments: *Arguments,
        timeout_factor: int = 1,
    ) -> Answer:
        """Raises only a `CutawayError`."""
        self._pool.quarantine.check(place)
        if self._is_isolated and time.monotonic() > self._isolated_until:
            self.close()
        while True:
            began, (worker, channel, reducers) = time.monotonic(), self._connect()
            timeout = ISOLATED_TIMEOUT_SECONDS if self._is_isolated else SHARED_TIMEOUT_SECONDS
            channel.set_timeout(timeout_factor * timeout)
            try:
                channel.send((self._make_readers, method, arguments), reducers)
                answer: Answer | CutawayError | None = channel.receive()
                break
            except ChannelLost as lost:
                self._isolate_or_give_up(place, "hung" if lost.timed_out or worker.stuck_on else "crashed")
        if time.monotonic() > began + SHARED_TIMEOUT_SECONDS / 2:  # Still too slow to risk a shared worker.
            self._isolated_until = time.monotonic() + ISOLATION_SECONDS
        if isinstance(answer, CutawayError):
            raise answer
        if answer is None:
            raise MediaError(f"{place.path} cannot be read here. Copy it from the camera again.")
        return answer

    def close(self) -> None:
        """Close the files. They open again when they are needed."""
        self._disconnect(kill=self._is_isolated)
        self._is_isolated = False

    def _connect(self) -> _Connection:
        if self._connection and self._connection.worker.has_died:  # While idle, so no call is to blame.
            self._disconnect(kill=True)
        if self._pool.is_stopped:
            raise MediaError(_CLOSING)
        if not self._connection:
            try:
                self._connection = _Connection(*self._pool.borrow(isolated=self._is_isolated), sending_once())
            except OSError as error:  # Out of memory, or of file descriptors.
                raise MediaError(f"A decoder cannot be started: {error.strerror or error}.") from error
        return self._connection

    def _isolate_or_give_up(self, place: Place, fate: str) -> None:
        if self._pool.is_stopped:
            raise MediaError(_CLOSING) from None
        note(f"The window's decoder {fate}", f"{place.path}, at {place.source_seconds:.1f} s")
        was_isolated, self._is_isolated = self._is_isolated, True
        self._isolated_until = time.monotonic() + ISOLATION_SECONDS + was_isolated * QUARANTINE_SECONDS
        self._disconnect(kill=True)
        if was_isolated:
            message = (
                f"The decoder {fate} on {place.path}, and your edit is unharmed. "
                "Check its drive, or copy it from the camera again."
            )
            self._pool.quarantine.add(place, message)
            raise MediaError(message) from None

    def _disconnect(self, *, kill: bool) -> None:
        if self._connection:
            (worker, channel, _), self._connection = self._connection, None
            if kill or worker.has_died:
                channel.close()
                self._pool.discard(worker)
            else:
                self._pool.give_back(worker, channel)
